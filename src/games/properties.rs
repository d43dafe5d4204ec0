//! The `KEY[value]` items that GGF and SGF records are made of.

/// The items of a record's main line, in order. A key with several values comes once for each.
pub fn properties(text: &str) -> Result<Vec<(&str, String)>, String> {
    let (mut items, mut key, mut rest) = (Vec::new(), "", text);
    loop {
        rest = rest.trim_start_matches(|letter: char| letter.is_whitespace() || "(;".contains(letter));
        // Whatever follows the end of a line is another variation or another game.
        if rest.is_empty() || rest.starts_with(')') {
            return Ok(items);
        }
        let (name, after) =
            rest.split_at(rest.find(|it: char| !it.is_ascii_alphanumeric()).unwrap_or(rest.len()));
        key = if name.is_empty() { key } else { name };
        let Some(value) = after.trim_start().strip_prefix('[').filter(|_| !key.is_empty()) else {
            return Err(format!("expected KEY[value] at {:?}", rest.chars().take(12).collect::<String>()));
        };
        let (value, after) = unescaped(value).ok_or_else(|| format!("the value of {key} has no end"))?;
        items.push((key, value));
        rest = after;
    }
}

/// The text up to the closing bracket, and what follows it.
fn unescaped(text: &str) -> Option<(String, &str)> {
    let (mut value, mut letters) = (String::new(), text.chars());
    loop {
        match letters.next()? {
            ']' => return Some((value, letters.as_str())),
            '\\' => value.push(letters.next()?),
            letter => value.push(letter),
        }
    }
}

/// Text that cannot end its value or its line. Most readers of GGF know no escapes, so none is used.
pub fn escaped(text: &str) -> String {
    let harmless = |letter: char| match letter {
        '[' => '{',
        ']' => '}',
        '\\' => '/',
        ';' => ',',
        _ if letter.is_control() => ' ',
        _ => letter,
    };
    text.chars().map(harmless).collect()
}
