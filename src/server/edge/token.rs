//! A player's secrets. The server stores only their hashes, which cannot stand in for them.

use crate::protocol::{ErrorCode, Refusal, RoomCode, chance, crockford};
use crate::referee::PlayerId;
use crate::server::common::{erased, signed_out};
use crate::store::{CodeHash, StoredPlayer};
use axum::http::HeaderMap;
use axum::http::header::AUTHORIZATION;
use sha2::{Digest, Sha256};
use std::str::FromStr;

/// Has no `Debug` or `Display`, so that it cannot reach a log.
#[derive(Clone)]
pub struct Token([u8; 32]);

/// Turns the `key` of a `create` into a code that only the token's holder could have chosen.
#[derive(Clone, Copy, Default)]
pub struct RoomSalt([u8; 16]);

/// Gives whoever types it a token for its player. It has no `Debug` either.
pub struct Code(Vec<u8>);

/// 50 random bits, which are enough for minutes of rationed guessing.
const TRANSFER_DIGITS: usize = 10;

/// 100, which are enough for good, and against someone who has the store.
const RECOVERY_DIGITS: usize = 20;

impl Token {
    pub fn random() -> Self {
        Self(chance::random())
    }

    /// Other schemes are passed over, since a proxy in front may ask for a password of its own.
    pub fn from_bearer(request: &HeaderMap) -> Result<Option<Self>, Refusal> {
        let bearer = (request.get(AUTHORIZATION))
            .and_then(|value| value.to_str().ok()?.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        bearer.map(|(_, token)| token.parse()).transpose()
    }

    pub fn player(&self) -> PlayerId {
        PlayerId(self.digest(b"ninefold player"))
    }

    pub fn room_salt(&self) -> RoomSalt {
        RoomSalt(self.digest(b"ninefold rooms"))
    }

    /// The secret and its checksum, in hexadecimal.
    pub fn reveal(&self) -> String {
        hex::encode(self.0) + &hex::encode(self.checksum())
    }

    fn checksum(&self) -> [u8; 4] {
        self.digest(b"ninefold checksum")
    }

    fn digest<const N: usize>(&self, purpose: &[u8]) -> [u8; N] {
        let hash = Sha256::new().chain_update(purpose).chain_update(self.0).finalize();
        std::array::from_fn(|index| hash[index])
    }
}

impl FromStr for Token {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let mut bytes = [0; 36];
        let decoded = hex::decode_to_slice(text.trim(), &mut bytes);
        let token = Self(std::array::from_fn(|index| bytes[index]));
        if decoded.is_err() || token.checksum() != bytes[32..] {
            let message = "That is not a token that a Ninefold server gave out.";
            return Err(Refusal::new(ErrorCode::BadToken, message));
        }
        Ok(token)
    }
}

impl RoomSalt {
    pub fn code(self, key: &str) -> RoomCode {
        let hash = Sha256::new().chain_update(self.0).chain_update(key).finalize();
        RoomCode::from_random(std::array::from_fn(|index| hash[index]))
    }
}

/// `player` is whom the store gave for a token's id.
pub fn check_in_force(player: &StoredPlayer) -> Result<(), Refusal> {
    match (player.sanctions.erased, player.token.signed_out) {
        (true, _) => Err(erased()),
        (_, true) => Err(signed_out()),
        _ => Ok(()),
    }
}

impl Code {
    pub fn for_transfer() -> Self {
        Self(crockford::random::<TRANSFER_DIGITS>().into())
    }

    pub fn for_recovery() -> Self {
        Self(crockford::random::<RECOVERY_DIGITS>().into())
    }

    pub fn reveal(&self) -> String {
        Vec::from_iter(self.0.chunks(5).map(String::from_utf8_lossy)).join("-")
    }

    pub fn hash(&self) -> CodeHash {
        Sha256::new().chain_update(b"ninefold transfer").chain_update(&self.0).finalize().into()
    }
}

impl FromStr for Code {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let message = "A transfer code is 10 letters and digits, such as 7GQ4M-2KD9X, and a \
            recovery code is 20.";
        let transfer = crockford::parse::<TRANSFER_DIGITS>(text).map(Vec::from);
        let code = transfer.or_else(|| crockford::parse::<RECOVERY_DIGITS>(text).map(Vec::from));
        code.map(Self).ok_or_else(|| Refusal::new(ErrorCode::BadCode, message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored games belong to ids, so the derivation can never change.
    #[test]
    fn a_token_always_names_the_same_player() {
        let text = format!("{}1b72553c", "07".repeat(32));
        assert_eq!(Token([7; 32]).reveal(), text);
        assert_eq!(
            text.parse::<Token>().unwrap().player().to_string(),
            "13d1a55137eaee1ed1f1dd7dd110f75e"
        );
    }

    #[test]
    fn a_mistyped_token_is_refused() {
        let text = Token([7; 32]).reveal();
        for typo in
            [text.replacen('7', "8", 1), text[1..].into(), text.clone() + "0", "é".repeat(36)]
        {
            assert_eq!(typo.parse::<Token>().err().unwrap().code, ErrorCode::BadToken);
        }
    }
}
