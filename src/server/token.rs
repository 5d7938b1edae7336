//! A player's secret. The id is a hash of it, so the server stores nothing that could stand in.

use crate::referee::PlayerId;
use sha2::{Digest, Sha256};
use std::str::FromStr;

/// Has no `Debug` or `Display`, so that it cannot reach a log.
pub struct Token([u8; 32]);

#[derive(Debug, PartialEq, Eq)]
pub struct BadToken;

impl Token {
    pub fn random() -> Self {
        Self(rand::random())
    }

    pub fn player(&self) -> PlayerId {
        PlayerId(self.digest(b"ninefold player"))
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
    type Err = BadToken;

    fn from_str(text: &str) -> Result<Self, BadToken> {
        let mut bytes = [0; 36];
        hex::decode_to_slice(text.trim(), &mut bytes).map_err(|_| BadToken)?;
        let token = Self(std::array::from_fn(|index| bytes[index]));
        (token.checksum() == bytes[32..]).then_some(token).ok_or(BadToken)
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
            assert_eq!(typo.parse::<Token>().err(), Some(BadToken));
        }
    }
}
