use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::fmt;
use std::str::FromStr;

const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/// The name of one game: 8 characters of Crockford's base 32.
///
/// Parsing ignores case, hyphens and spaces, and reads `O` as zero and `I` or `L` as one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoomCode([u8; 8]);

/// The text is not a room code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a room code is 8 letters and digits, such as 7GQ4M2KD")]
#[non_exhaustive]
pub struct BadRoomCode;

impl RoomCode {
    /// A code that cannot be guessed from earlier ones.
    pub fn random() -> Self {
        Self(rand::random::<[u8; 8]>().map(|byte| ALPHABET[usize::from(byte % 32)]))
    }

    /// The canonical spelling.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("the alphabet is ASCII")
    }
}

impl FromStr for RoomCode {
    type Err = BadRoomCode;

    fn from_str(text: &str) -> Result<Self, BadRoomCode> {
        let mut typed = text.chars().filter(|&c| c != '-' && !c.is_whitespace());
        let mut code = [0; 8];
        for slot in &mut code {
            let byte = typed.next().and_then(|c| u8::try_from(c).ok()).ok_or(BadRoomCode)?;
            *slot = match byte.to_ascii_uppercase() {
                b'O' => b'0',
                b'I' | b'L' => b'1',
                byte if ALPHABET.contains(&byte) => byte,
                _ => return Err(BadRoomCode),
            };
        }
        if typed.next().is_some() { Err(BadRoomCode) } else { Ok(Self(code)) }
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for RoomCode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for RoomCode {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forgives_how_a_code_is_typed() {
        for typed in ["7GQ401KD", "7gq4-o1kd", " 7GQ4 0lKD\r\n", "7GQ4OIKD"] {
            assert_eq!(typed.parse::<RoomCode>().unwrap().as_str(), "7GQ401KD");
        }
    }

    #[test]
    fn refuses_anything_else() {
        for typed in ["", "7GQ4M2K", "7GQ4M2KDD", "7GQ4M2KU", "7GQ4M2Ké", "7GQ4M2K🙂"] {
            assert_eq!(typed.parse::<RoomCode>(), Err(BadRoomCode), "{typed}");
        }
    }
}
