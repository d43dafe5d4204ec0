//! The small parts of PGN: tags, results, move numbers and annotation signs.

use compact_str::CompactString;

use super::{RESULTS, UNFINISHED};

/// The signs that people type for glyphs. None comes after a shorter one that ends it.
const GLYPH_SIGNS: [(&str, u8); 32] = [
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("‼", 3),
    ("⁇", 4),
    ("⁉", 5),
    ("⁈", 6),
    ("!", 1),
    ("?", 2),
    ("□", 7),
    ("∞", 13),
    ("+/=", 14),
    ("+=", 14),
    ("⩲", 14),
    ("=/+", 15),
    ("=+", 15),
    ("⩱", 15),
    ("+/-", 16),
    ("±", 16),
    ("-/+", 17),
    ("∓", 17),
    ("+-", 18),
    ("+−", 18),
    ("-+", 19),
    ("−+", 19),
    ("=", 10),
    ("⨀", 22),
    ("↑", 36),
    ("→", 40),
    ("⇆", 132),
    ("∆", 140),
];

/// The name of the tag that `text` begins with, and what follows the quote that opens its value.
pub fn tag_start(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start().strip_prefix('[')?.trim_start();
    let length =
        text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-+".contains(byte)).count();
    let (name, rest) = text.split_at(length);
    Some((name, rest.trim_start().strip_prefix('"')?)).filter(|_| length > 0)
}

pub fn begins_with_tag(line: &str) -> bool {
    tag_start(line).is_some()
}

/// A tag's name and value, and what follows it. Some programs do not escape quotes or backslashes, so only a
/// quote before the bracket ends the value.
pub fn tag(text: &str) -> Option<(&str, CompactString, &str)> {
    let (name, mut rest) = tag_start(text)?;
    let mut value = CompactString::default();
    loop {
        let (plain, special) = rest.split_at(rest.bytes().position(|byte| byte == b'"' || byte == b'\\')?);
        value += plain;
        let (kept, after) = match special.as_bytes() {
            [b'"', ..] if let Some(after) = special[1..].trim_start().strip_prefix(']') => {
                return Some((name, value, after));
            }
            [b'\\', b'"' | b'\\', ..] if special.trim_end() != "\\\"]" => special[1..].split_at(1),
            _ => special.split_at(1),
        };
        value += kept;
        rest = after;
    }
}

/// The result that `text` begins with, in its standard spelling, and what follows it.
pub fn result(text: &str) -> Option<(&'static str, &str)> {
    fn half_points(text: &str) -> Option<(usize, &str)> {
        let spellings = [("1/2", 1), ("½", 1), ("0.5", 1), ("0,5", 1), ("1", 2), ("0", 0)];
        spellings.into_iter().find_map(|(spelling, halves)| Some((halves, text.strip_prefix(spelling)?)))
    }
    if let Some(rest) = text.strip_prefix(UNFINISHED) {
        return Some((UNFINISHED, rest));
    }
    let (white, rest) = text.starts_with(['0', '1', '½']).then(|| half_points(text))??;
    let black =
        rest.trim_start().strip_prefix(['-', '–', '—', '−', ':']).and_then(|it| half_points(it.trim_start()));
    let (black, rest) = black.unwrap_or((1, rest));
    (white + black == 2 && !rest.starts_with(char::is_alphanumeric)).then_some((RESULTS[white], rest))
}

/// The word that `text` begins with, and what follows it.
pub fn word(text: &str) -> (&str, &str) {
    let ends_word =
        |sign: char| !sign.is_ascii_alphanumeric() && (sign.is_whitespace() || "{();[$,*".contains(sign));
    text.split_at(
        text.char_indices().skip(1).find(|&(_, sign)| ends_word(sign)).map_or(text.len(), |it| it.0),
    )
}

/// The move number that `text` begins with, dots and all, and what follows it.
pub fn move_number(text: &str) -> Option<(&str, &str)> {
    let after_digits = text.trim_start_matches(|sign: char| sign.is_ascii_digit());
    let rest = after_digits.trim_start_matches(['.', '…']);
    let number = &text[..text.len() - rest.len()];
    // Zeros alone are castling or a null move.
    let is_bare = !number.starts_with('0') && rest.chars().next().is_none_or(char::is_whitespace);
    (rest.len() < after_digits.len() || is_bare && !number.is_empty()).then_some((number, rest))
}

/// A word without the signs at its end, and their glyphs.
pub fn split_glyphs(mut word: &str) -> (&str, Vec<u8>) {
    const NOVELTY: u8 = 146;
    let mut glyphs = Vec::new();
    if word == "N" {
        return ("", vec![NOVELTY]);
    }
    while !word.ends_with(|sign: char| sign.is_ascii_alphanumeric())
        && let Some((rest, glyph)) =
            GLYPH_SIGNS.iter().find_map(|&(sign, glyph)| Some((word.strip_suffix(sign)?, glyph)))
    {
        glyphs.push(glyph);
        word = rest;
    }
    glyphs.reverse();
    (word, glyphs)
}
