//! Showing users' text without letting it act.

/// `text` with whatever could move a terminal's cursor, reorder a line or break an XML file spelt out as an escape.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for sign in text.chars() {
        let reorders = matches!(
            sign,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        );
        if sign.is_control() || reorders || matches!(sign, '\u{fffe}' | '\u{ffff}') {
            shown.extend(sign.escape_default());
        } else {
            shown.push(sign);
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_could_act_is_spelt_out() {
        assert_eq!(
            printable("Zoë \"曹\"\u{1b}[2J\u{202e}\u{ffff}\n"),
            r#"Zoë "曹"\u{1b}[2J\u{202e}\u{ffff}\n"#
        );
    }
}
