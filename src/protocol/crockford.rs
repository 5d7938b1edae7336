//! Codes that survive being read out and typed: Crockford's base 32.

const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

pub fn random<const N: usize>() -> [u8; N] {
    from_random(super::chance::random())
}

pub fn from_random<const N: usize>(bytes: [u8; N]) -> [u8; N] {
    bytes.map(|byte| ALPHABET[usize::from(byte % 32)])
}

/// Ignores case, hyphens and spaces, and reads `O` as zero and `I` or `L` as one.
pub fn parse<const N: usize>(text: &str) -> Option<[u8; N]> {
    let mut typed = text.chars().filter(|&c| c != '-' && !c.is_whitespace());
    let mut code = [0; N];
    for slot in &mut code {
        let byte = u8::try_from(typed.next()?).ok()?.to_ascii_uppercase();
        *slot = *CANONICAL.get(usize::from(byte)).filter(|&&digit| digit != 0)?;
    }
    typed.next().is_none().then_some(code)
}

/// What each character stands for, or 0. Every move has a code, and branches on one mispredict.
const CANONICAL: [u8; 128] = {
    let mut table = [0; 128];
    let mut index = 0;
    while index < ALPHABET.len() {
        table[ALPHABET[index] as usize] = ALPHABET[index];
        index += 1;
    }
    (table[b'O' as usize], table[b'I' as usize], table[b'L' as usize]) = (b'0', b'1', b'1');
    table
};
