//! Chess for the referee: EPD and PGN openings, and PGN records.

use std::fmt::Write;

use anyhow::{Context, Result};

use super::Refereed;
use crate::game::{Dialect, Game, Notation, Side};
use crate::games::chess::Chess;
use crate::league::import::{MainLine, main_lines};
use crate::league::play::entry::{Entry, Offence, Played};
use crate::league::play::openings::{Opening, by_line};
use crate::protocol::Protocol;

const LINE_WIDTH: usize = 79;

impl Refereed for Chess {
    const PROTOCOL: Protocol = Protocol::Uci;
    const RANDOM_PLIES: usize = 4;

    fn read_openings(&self, text: &str) -> Result<Vec<Opening>> {
        let is_pgn = |line: &str| line.starts_with(['[', '{']) || line.starts_with("1.");
        if text.lines().map(str::trim_start).any(is_pgn) {
            let placed =
                |game: MainLine| opening_of(&game).with_context(|| format!("the game of line {}", game.line));
            return main_lines(text.as_bytes())?.into_iter().map(placed).collect();
        }
        by_line(text, |line| {
            // An EPD has operations where a FEN has its two counters.
            let words: Vec<&str> = line.split(';').next().unwrap_or_default().split_whitespace().collect();
            let counters =
                words.iter().skip(4).take(2).take_while(|word| word.parse::<u64>().is_ok()).count();
            Opening::new(&Self::parse_position(&words[..words.len().min(4 + counters)].join(" "))?, &[])
        })
    }

    fn dialect(&self) -> Dialect {
        if self.is_chess960() { Dialect::Chess960 } else { Dialect::Standard }
    }

    fn ending(&self) -> &'static str {
        self.ending_rule()
    }

    fn record(entry: &Entry) -> Result<String> {
        let mut game = Self::after::<&str>(entry.start.as_deref(), &[])?;
        let result = ["0-1", "1/2-1/2", "1-0"][(2.0 * entry.score) as usize];
        let mut text = String::new();
        for (name, value) in tags(entry, &game, result) {
            let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
            writeln!(text, "[{name} \"{value}\"]")?;
        }
        let comments =
            entry.opening.iter().map(|_| "book".to_owned()).chain(entry.moves.iter().map(Played::remark));
        let mut words = Vec::new();
        for (name, comment) in entry.all_moves().zip(comments) {
            let mv = game.parse_move(name).context("the game cannot be replayed")?;
            // Black's move has a number too, since a comment comes before it.
            let dots = if game.side_to_move() == Side::First { "." } else { "..." };
            words.push(format!("{}{dots} {}", game.board().fullmove_number(), game.san(mv)));
            words.push(format!("{{{comment}}}"));
            game.play(mv);
        }
        let forfeit = entry.forfeit.map(|offence| format!("forfeit by {}: ", offence.description()));
        let ending = entry.ending.replace(|letter: char| letter.is_control() || "{}".contains(letter), " ");
        words.extend([format!("{{{}{ending}}}", forfeit.unwrap_or_default()), result.into()]);
        Ok(format!("{text}\n{}\n\n", wrapped(&words)))
    }
}

fn opening_of(line: &MainLine) -> Result<Opening> {
    let start = Chess::after::<&str>(line.position.as_deref(), &[])?;
    let mut game = start.clone();
    let play = |name| game.parse_bare_san(name).inspect(|&mv| game.play(mv));
    Opening::new(&start, &line.moves.split_whitespace().map(play).collect::<Result<Vec<_>, _>>()?)
}

fn tags(entry: &Entry, start: &Chess, result: &str) -> Vec<(&'static str, String)> {
    let mut tags = vec![
        ("Event", "Sigmacut match".into()),
        ("Site", "?".into()),
        ("Date", entry.started.get(..10).unwrap_or("????-??-??").replace('-', ".")),
        ("Round", entry.pair.to_string()),
        ("White", entry.first.clone()),
        ("Black", entry.second.clone()),
        ("Result", result.into()),
    ];
    tags.extend(start.is_chess960().then(|| ("Variant", "Chess960".into())));
    tags.extend(entry.start.iter().flat_map(|fen| [("SetUp", "1".into()), ("FEN", fen.clone())]));
    let [white, black] = entry.players().map(|(_, it)| it.limits.tc.map_or("-".into(), |tc| tc.to_string()));
    if white == black {
        tags.push(("TimeControl", white));
    } else {
        tags.extend([("WhiteTimeControl", white), ("BlackTimeControl", black)]);
    }
    let termination = match entry.forfeit {
        Some(Offence::Time) => "time forfeit",
        Some(Offence::Crash | Offence::Hang) => "abandoned",
        Some(_) => "rules infraction",
        None if entry.ending == "adjudication" => "adjudication",
        None => "normal",
    };
    tags.extend([("PlyCount", entry.all_moves().count().to_string()), ("Termination", termination.into())]);
    tags
}

fn wrapped(words: &[String]) -> String {
    let (mut text, mut line_start) = (String::new(), 0);
    for word in words {
        if text.len() - line_start + 1 + word.len() > LINE_WIDTH && !text.is_empty() {
            text.push('\n');
            line_start = text.len();
        } else if !text.is_empty() {
            text.push(' ');
        }
        text += word;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_book_is_read_from_pgn_and_from_epd() {
        let pgn = "[Event \"?\"]\n\n1. e4 {best} e5 (1... c5) 2.Nf3! Nf6 3. Bc4 Bc5 4. O-O *\n\n\
                   [FEN \"4k3/P7/8/8/8/8/8/4K3 w - - 0 1\"]\n1. a8=Q+ *\n";
        let book = Chess::default().read_openings(pgn).unwrap();
        assert_eq!(book[0].moves.join(" "), "e2e4 e7e5 g1f3 g8f6 f1c4 f8c5 e1g1");
        assert_eq!(
            (book[0].start.is_some(), book[1].start.is_some(), &book[1].moves[0][..]),
            (false, true, "a7a8q")
        );
        let epd = Chess::default()
            .read_openings("# a comment\n4k3/P7/8/8/8/8/8/4K3 w - - bm a8=Q; id \"x\";")
            .unwrap();
        assert_eq!(epd[0].start, book[1].start);
    }

    #[test]
    fn a_bad_opening_is_named_with_its_line() {
        for text in ["1. e4 *\n1. e5 *", "\n8/8/8/8/8/8/8/8 w - -", "1. e4 *\n1. f3 e5 2. g4 Qh4# 0-1"] {
            assert!(
                Chess::default().read_openings(text).unwrap_err().to_string().ends_with("line 2"),
                "{text}"
            );
        }
    }
}
