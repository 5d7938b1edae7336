//! Standard input as lines of text.

use std::io::{self, BufRead};
use tokio::sync::mpsc;

/// Room for the longest chat line in any script.
const MAX_LINE_BYTES: usize = 1024;

/// A line that is skipped, by its number.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LineError {
    #[error("Skipped line {0} of the input: it is not UTF-8 text.")]
    NotUtf8(u64),
    #[error("Skipped line {0} of the input: it is longer than {1} bytes.")]
    TooLong(u64, usize),
}

pub fn stdin_lines() -> mpsc::Receiver<Result<String, LineError>> {
    stdin_lines_up_to(MAX_LINE_BYTES)
}

/// Reads on a thread of its own, because a read of standard input cannot be cancelled.
pub fn stdin_lines_up_to(max_bytes: usize) -> mpsc::Receiver<Result<String, LineError>> {
    let (sender, receiver) = mpsc::channel(64);
    std::thread::spawn(move || {
        lines(io::stdin().lock(), max_bytes).try_for_each(|line| sender.blocking_send(line).ok())
    });
    receiver
}

/// Lines that end in LF, CRLF or CR. Input that cannot be read has ended.
fn lines(
    reader: impl BufRead,
    max_bytes: usize,
) -> impl Iterator<Item = Result<String, LineError>> {
    let mut bytes = reader.bytes().map_while(Result::ok).fuse();
    let (mut number, mut after_cr) = (0, false);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        loop {
            let Some(byte) = bytes.next() else {
                if line.is_empty() {
                    return None;
                }
                break;
            };
            match (byte, std::mem::replace(&mut after_cr, byte == b'\r')) {
                (b'\n', true) => {}
                (b'\n' | b'\r', _) => break,
                _ if line.len() <= max_bytes => line.push(byte),
                _ => {}
            }
        }
        number += 1;
        Some(match str::from_utf8(&line) {
            _ if line.len() > max_bytes => Err(LineError::TooLong(number, max_bytes)),
            Ok(text) => Ok(text.trim_start_matches('\u{FEFF}').to_owned()),
            Err(_) => Err(LineError::NotUtf8(number)),
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_line_ending_and_drops_a_byte_order_mark() {
        let read: Result<Vec<_>, _> = lines("\u{FEFF}a1\r\nb2\rc3\n\nd4".as_bytes(), 9).collect();
        assert_eq!(read.unwrap(), ["a1", "b2", "c3", "", "d4"]);
    }

    #[test]
    fn a_bad_line_costs_only_itself() {
        let input = [b"\xff\xfe\r\n", &[b'x'; 100_000][..], b"\na1\n"].concat();
        let expected =
            [Err(LineError::NotUtf8(1)), Err(LineError::TooLong(2, 9)), Ok("a1".to_owned())];
        assert_eq!(lines(&input[..], 9).collect::<Vec<_>>(), expected);
    }
}
