//! A short cut through what most of a large PGN is made of: numbers, bare moves and comments.

use arrayvec::ArrayVec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Run {
    Words,
    WholeLines,
}

/// How far `bytes` hold nothing else. The letters and digits of the moves up to there are added to `moves`.
pub fn plain_moves(bytes: &[u8], run: Run, moves: &mut ArrayVec<u8, 1024>) -> usize {
    let (mut rest, mut after_last_line) = (bytes, (0, 0));
    loop {
        rest = match rest {
            [b' ', after @ ..] => after,
            [b'\n', after @ ..] | [b'\r', b'\n', after @ ..] => {
                after_last_line = (bytes.len() - after.len(), moves.len());
                after
            }
            [b'1'..=b'9', b'.', after @ ..]
            | [b'1'..=b'9', b'0'..=b'9', b'.', after @ ..]
            | [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9', b'.', after @ ..] => {
                after.strip_prefix(b"..").unwrap_or(after)
            }
            [b'{', text @ ..] if let Some(after) = after_comment(text) => after,
            [b'O', b'-', b'O', b' ', after @ ..] if moves.try_extend_from_slice(b"OO").is_ok() => after,
            [b'A'..=b'h', ..] if let Some(after) = after_move(rest, moves) => after,
            _ if run == Run::Words => return bytes.len() - rest.len(),
            _ => {
                moves.truncate(after_last_line.1);
                return after_last_line.0;
            }
        };
    }
}

/// `None` for the `{book}` that ends the book, and for a comment that may have run into the next game.
fn after_comment(mut text: &[u8]) -> Option<&[u8]> {
    if text.trim_ascii_start().starts_with(b"book") {
        let after = text.strip_prefix(b"book}")?;
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b". \r\n".contains(byte);
        return after[after.iter().position(|byte| !is_plain(byte))?..]
            .starts_with(b"{book}")
            .then_some(after);
    }
    loop {
        text = match &text[memchr::memchr3(b'}', b'\n', b'\r', text)?..] {
            [b'}', after @ ..] => return Some(after),
            [b'\n', after @ ..] | [b'\r', b'\n', after @ ..]
                if !after.trim_ascii_start().starts_with(b"[") =>
            {
                after
            }
            _ => return None,
        };
    }
}

fn after_move<'a>(word: &'a [u8], moves: &mut ArrayVec<u8, 1024>) -> Option<&'a [u8]> {
    // Eight bytes are copied whatever the move's length, which spares the processor a guess.
    let start: &[u8; 8] = word.first_chunk()?;
    let length = alphanumeric_length(u64::from_le_bytes(*start));
    let after = word[length..].strip_prefix(b"+").unwrap_or(&word[length..]);
    (length > 1 && after.first()?.is_ascii_whitespace()).then_some(())?;
    moves.try_extend_from_slice(start).ok()?;
    moves.truncate(moves.len() - start.len() + length);
    Some(after.strip_prefix(b" ").unwrap_or(after))
}

/// How many of eight bytes are letters or digits before the first that is not. All are tested at once.
fn alphanumeric_length(bytes: u64) -> usize {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    let within = |ascii: u64, low: u8, high: u8| (ascii + each(0x80 - low)) & !(ascii + each(0x7F - high));
    let ascii = bytes & each(0x7F);
    let fits = (within(ascii, b'0', b'9') | within(ascii | each(0x20), b'a', b'z')) & !bytes;
    (!fits & each(0x80)).trailing_zeros() as usize / 8
}
