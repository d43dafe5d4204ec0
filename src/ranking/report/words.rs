//! Names and numbers as they read in a sentence or a table.

use crate::io::printable;

/// A sentence lists at most this many things, and counts the rest.
const MAX_LISTED: usize = 12;

/// The players' names, looked up by index.
#[derive(Clone, Copy)]
pub struct Names<'a>(pub &'a [String]);

impl<'a> Names<'a> {
    /// In quotes if it could be taken for several.
    pub fn one(self, player: usize) -> String {
        let name = printable(&self.0[player]);
        if name.contains([',', ' ']) { format!("“{name}”") } else { name }
    }

    pub fn list(self, players: &[usize]) -> String {
        list(players.iter().map(|&player| self.one(player)))
    }

    /// Each player with its share.
    pub fn shares(self, shares: &[(usize, f64)]) -> String {
        list(shares.iter().map(|&(player, share)| format!("{} {}", self.one(player), percent(share))))
    }

    /// As they are, for JSON.
    pub fn raw(self, players: &[usize]) -> Vec<&'a str> {
        players.iter().map(|&player| &self.0[player][..]).collect()
    }
}

/// "a, b and c".
pub fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let count = items.len();
    let mut items: Vec<String> = items.take(MAX_LISTED).collect();
    if count > MAX_LISTED {
        items.push(format!("{} more", count - MAX_LISTED));
    }
    match &items[..] {
        [] => "none".into(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

/// "1 game", "2 games".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// The confidence that goes with an error rate, without needless zeros.
pub fn confidence(error: f64) -> String {
    format!("{}%", without_zeros(format!("{:.8}", 100.0 * (1.0 - error))))
}

/// To three digits of `scale`, the size of the largest number that it stands among.
pub fn amount(number: f64, scale: f64) -> String {
    if scale > 0.0 && !(1e-3..1e6).contains(&scale) {
        return format!("{number:.1e}");
    }
    let decimals = (2.0 - scale.log10().floor()).clamp(0.0, 5.0) as usize;
    without_zeros(format!("{number:.decimals$}"))
}

fn without_zeros(number: String) -> String {
    let short =
        if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { &number };
    if short == "-0" { "0" } else { short }.into()
}
