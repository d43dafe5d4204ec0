//! Chess for players: standard algebraic notation, EPD and PGN.

use anyhow::{Context, Result};

use super::pgn::MainLine;
use super::{Items, Problem, Record, Recorded, Turn, has_pgn_tag, pgn_games, problems};
use crate::game::{Dialect, Game, Notation, NotationError, Side};
use crate::games::chess::Chess;

const LINE_WIDTH: usize = 79;
/// The tags that every game has, in their order, with what stands for an unknown value.
const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];
/// These follow from the start position.
const POSITION_TAGS: [&str; 3] = ["Variant", "SetUp", "FEN"];
/// By White's half points.
const RESULTS: [&str; 3] = ["0-1", "1/2-1/2", "1-0"];
/// By [`super::Mark`].
const GLYPHS: [&str; 3] = ["$6", "$2", "$4"];

impl Recorded for Chess {
    const EXTENSION: &'static str = "pgn";
    const PLAYER_TAGS: [&'static str; 2] = ["White", "Black"];
    const ANNOTATOR_TAG: &'static str = "Annotator";

    fn written_move(&self, mv: Self::Move) -> String {
        self.san(mv)
    }

    fn read_move(&self, text: &str) -> Result<Self::Move, NotationError> {
        let bare = text.replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
        // A lower-case b is a pawn's file unless only a bishop can be meant.
        let capitalised = bare.get(..1).map(|first| first.to_uppercase() + &bare[1..]).unwrap_or_default();
        let mut spellings =
            [&bare, &capitalised, &bare.to_uppercase()].map(|name| self.parse_bare_san(name)).into_iter();
        let in_any_spelling = self.parse_move(&bare).ok().or_else(|| spellings.find_map(Result::ok));
        in_any_spelling.ok_or_else(|| NotationError::Move(text.into()))
    }

    fn move_number(&self, _ply: usize) -> String {
        let dots = if self.side_to_move() == Side::First { "." } else { "..." };
        format!("{}{dots}", self.board().fullmove_number())
    }

    fn written_line(&self, moves: &[Self::Move]) -> String {
        let turns: Vec<_> = moves.iter().copied().map(Turn::from).collect();
        move_text(self.clone(), &turns).join(" ")
    }

    fn board_for(&self, side: Side) -> String {
        self.drawing(side)
    }

    /// A FEN, moves from the usual start, or both with `moves` between them.
    fn read_line(&self, text: &str) -> Result<Record<Self>> {
        let (position, moves) = match text.split_once("moves") {
            Some(parts) => parts,
            None if text.split_whitespace().next().is_some_and(|word| word.contains('/')) => (text, ""),
            None => ("", text),
        };
        let position = Some(position.trim()).filter(|text| !matches!(*text, "" | "startpos"));
        let is_move = |name: &&str| name.contains(char::is_alphabetic) || name.starts_with("0-0");
        let names = moves.split([' ', '\t', '.']).filter(is_move);
        replay(Self::after::<&str>(position, &[])?, names)
    }

    fn read_problem(&self, line: &str) -> Result<Problem<Self>> {
        let (position, operations) = if line.contains('/') { split_epd(line) } else { problems::split(line) };
        Problem::with_operations(self.read_position(position)?, operations)
    }

    fn holds_games(text: &str) -> bool {
        has_pgn_tag(text)
            || text.lines().any(|line| line.trim_start().starts_with("1.") || line.starts_with('{'))
    }

    fn read_games(&self, text: &str) -> Result<Items<Record<Self>>> {
        if Self::holds_games(text) {
            pgn_games(text, record_of)
        } else {
            Ok(super::games_by_line(self, text))
        }
    }

    fn result_tag(&self, score: f64) -> Option<(&'static str, String)> {
        Some(("Result", RESULTS[(2.0 * score) as usize].into()))
    }

    fn score_comment(score: &str) -> String {
        format!("[%eval {}]", score.replace('+', ""))
    }

    fn write(record: &Record<Self>) -> String {
        let mut words = move_text(record.start.clone(), &record.turns);
        words.extend(comment(&record.ending));
        words.push(record.tag("Result").filter(|result| RESULTS.contains(result)).unwrap_or("*").into());
        format!("{}\n{}\n\n", tag_section(record), wrapped(&words))
    }
}

/// An EPD has operations where a FEN has its two counters.
pub fn split_epd(line: &str) -> (&str, &str) {
    let mut rest = line;
    for field in 0..6 {
        let trimmed = rest.trim_start();
        let (word, after) = trimmed
            .split_at(trimmed.find(|it: char| it.is_whitespace() || it == ';').unwrap_or(trimmed.len()));
        if field >= 4 && word.parse::<u64>().is_err() {
            break;
        }
        rest = after;
    }
    line.split_at(line.len() - rest.len())
}

fn replay<'a>(start: Chess, names: impl Iterator<Item = &'a str>) -> Result<Record<Chess>> {
    let mut game = start.clone();
    let play = |name| {
        let mv =
            game.read_move(name).with_context(|| format!("at move {}", game.board().fullmove_number()))?;
        game.play(mv);
        Ok(mv)
    };
    Ok(Record::new(start, names.map(play).collect::<Result<Vec<_>>>()?))
}

fn record_of(line: MainLine) -> Result<Record<Chess>> {
    let start = Chess::after::<&str>(line.position.as_deref(), &[])?;
    let mut record = Record { tags: line.tags, ..replay(start, line.moves.split_whitespace())? };
    let result = line.score.filter(|_| record.tag("Result").is_none());
    record.add_tags(result.and_then(|score| record.start.result_tag(score)));
    Ok(record)
}

fn tag_section(record: &Record<Chess>) -> String {
    let mut tags: Vec<_> = ROSTER.map(|(name, unknown)| (name, record.tag(name).unwrap_or(unknown))).into();
    let is_chess960 = record.start.is_chess960();
    let fen = record.start.position_text(if is_chess960 { Dialect::Chess960 } else { Dialect::Standard });
    tags.extend(record.tag("Variant").or(is_chess960.then_some("Chess960")).map(|name| ("Variant", name)));
    if fen != Chess::default().position_text(Dialect::Standard) {
        tags.extend([("SetUp", "1"), ("FEN", &fen)]);
    }
    let mut placed = ROSTER.map(|(name, _)| name).to_vec();
    placed.extend(POSITION_TAGS);
    let others =
        record.tags.iter().filter(|(name, _)| !placed.iter().any(|it| it.eq_ignore_ascii_case(name)));
    tags.extend(others.map(|(name, value)| (name.as_str(), value.as_str())));
    let line = |(name, value): (&str, &str)| {
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
        format!("[{name} \"{value}\"]\n")
    };
    tags.into_iter().map(line).collect()
}

fn comment(text: &str) -> Option<String> {
    let harmless = text.replace(|letter: char| letter.is_control() || "{}".contains(letter), " ");
    (!text.is_empty()).then(|| format!("{{{harmless}}}"))
}

/// The pieces between which a line may be broken.
fn move_text(mut game: Chess, turns: &[Turn<<Chess as Game>::Move>]) -> Vec<String> {
    let (mut words, mut follows_a_move) = (Vec::new(), false);
    for turn in turns {
        let name = game.san(turn.mv);
        let is_numbered = !follows_a_move || game.side_to_move() == Side::First;
        words.push(if is_numbered { format!("{} {name}", game.move_number(0)) } else { name });
        let length = words.len();
        words.extend(turn.mark.map(|mark| GLYPHS[mark as usize].into()));
        words.extend(comment(&turn.comment));
        if !turn.better.is_empty() {
            words.extend(format!("({})", game.written_line(&turn.better)).split(' ').map(String::from));
        }
        follows_a_move = words.len() == length;
        game.play(turn.mv);
    }
    words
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
