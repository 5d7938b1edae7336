//! Who is let in, and how often an address may be wrong.

use super::keys::Keys;
use super::password::Password;
use crate::protocol::{ErrorCode, Refusal};
use crate::server::common::{Address, Allowance, Allowances, Guess, Storage, clock, secret};
use crate::store::StoreError;
use std::sync::{Arc, OnceLock};

/// A client from before clubs shows this, and cannot ask for a password.
const PASSWORD_NEEDED: &str = "This server is a private club, and needs its password. If you are \
    not asked for it, upgrade ninefold, or open the server's address in a browser.";
const WRONG_PASSWORD: &str = "That is not this club's password.";
const WRONG_PASS: &str = "That pass does not work: the club's password may have changed.";

pub struct Club {
    password: Password,
    storage: Arc<Storage>,
    allowances: Arc<Allowances>,
    keys: OnceLock<Keys>,
}

/// What a visitor shows. One that is blank counts as absent.
#[derive(Clone, Copy)]
pub struct Credentials<'a> {
    pub password: Option<&'a str>,
    pub pass: Option<&'a str>,
}

impl Club {
    pub fn new(password: Password, storage: Arc<Storage>, allowances: Arc<Allowances>) -> Self {
        Self { password, storage, allowances, keys: OnceLock::new() }
    }

    /// Gives the pass, if either credential is right.
    pub async fn admit(&self, address: Address, shown: Credentials<'_>) -> Result<&str, Refusal> {
        let [password, pass] =
            [shown.password, shown.pass].map(|it| it.filter(|text| !text.trim().is_empty()));
        if password.or(pass).is_none() {
            return Err(Refusal::new(ErrorCode::PasswordNeeded, PASSWORD_NEEDED));
        }
        let keys = self.keys().await?;
        // No limit holds back a right pass, or one guesser could shut out all at their address.
        if pass.is_some_and(|pass| keys.is_pass(pass)) {
            return Ok(&keys.pass);
        }
        // They count apart, so that a class's old passes do not delay its typing the new password.
        let (guess, complaint) = match password {
            Some(_) => (Guess::Password, WRONG_PASSWORD),
            None => (Guess::Pass, WRONG_PASS),
        };
        self.allowances.take_or_name_wait(Allowance::Guesses(guess), address, clock::now())?;
        if !password.is_some_and(|password| keys.is_password(password)) {
            self.allowances.missed(guess, address);
            return Err(Refusal::new(ErrorCode::BadPassword, complaint));
        }
        self.allowances.refund(Allowance::Guesses(guess), address);
        Ok(&keys.pass)
    }

    /// To be stored with whatever is to last only as long as this password.
    pub async fn stamp(&self) -> Result<&[u8], StoreError> {
        Ok(&self.keys().await?.stamp)
    }

    /// Callers do not queue here, or each would wait out a failing store in turn.
    async fn keys(&self) -> Result<&Keys, StoreError> {
        if let Some(keys) = self.keys.get() {
            return Ok(keys);
        }
        let secret = secret::load(&self.storage).await?;
        Ok(self.keys.get_or_init(|| Keys::new(&self.password, &secret)))
    }
}
