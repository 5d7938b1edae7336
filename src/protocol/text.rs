//! Text that strangers write and others read.

/// Why a name or a chat line is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {
    #[error("must not be empty")]
    Empty,
    #[error("has at most {max} characters")]
    TooLong { max: usize },
}

/// `text` without the characters that could move a cursor, start a line or reorder what follows.
pub fn printable(text: &str) -> String {
    let unsafe_to_show = |c: char| {
        c.is_control()
            || matches!(c, '\u{061C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}')
            || matches!(c, '\u{2066}'..='\u{2069}' | '\u{FEFF}')
    };
    text.chars().filter(|&c| !unsafe_to_show(c)).collect()
}

/// A name as others will see it: printable, trimmed, 1 to 32 characters.
pub fn clean_name(name: &str) -> Result<String, TextError> {
    clean(name, 32)
}

/// A chat line as others will see it: printable, trimmed, 1 to 200 characters.
pub fn clean_chat(text: &str) -> Result<String, TextError> {
    clean(text, 200)
}

fn clean(text: &str, max: usize) -> Result<String, TextError> {
    let text = printable(text);
    match text.trim() {
        "" => Err(TextError::Empty),
        text if text.chars().count() > max => Err(TextError::TooLong { max }),
        text => Ok(text.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removes_controls_and_direction_overrides() {
        let name = " \u{1b}[2Ja\r\n\u{9b}\u{202e}b\u{2066}\u{2028} ";
        assert_eq!(clean_name(name).unwrap(), "[2Jab");
        assert_eq!(clean_name("Zoë 👩‍💻 <b>").unwrap(), "Zoë 👩‍💻 <b>");
    }

    #[test]
    fn counts_characters_after_trimming() {
        assert_eq!(clean_name(&format!("  {}  ", "é".repeat(32))), Ok("é".repeat(32)));
        assert_eq!(clean_name(&"é".repeat(33)), Err(TextError::TooLong { max: 32 }));
        assert_eq!(clean_chat(&"é".repeat(200)), Ok("é".repeat(200)));
        assert_eq!(clean_chat(&"é".repeat(201)), Err(TextError::TooLong { max: 200 }));
        assert_eq!(clean_chat(" \u{7} "), Err(TextError::Empty));
    }
}
