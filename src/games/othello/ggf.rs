//! GGF, the game records of NBoard and of the game servers.

use std::fmt;
use std::time::Duration;

use super::{Othello, Square};
use crate::game::{Game, Side};
use crate::games::properties::{escaped, properties};

/// A year: no time is longer, so that no sum of times overflows.
const MOST_SECONDS: f64 = 31_536_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RecordedMove {
    pub square: Square,
    /// In discs, for the mover.
    pub evaluation: Option<f64>,
    pub time: Duration,
}

impl RecordedMove {
    pub fn bare(square: Square) -> Self {
        Self { square, evaluation: None, time: Duration::ZERO }
    }

    /// Reads `SQUARE[/EVALUATION[/TIME]]`. Only the square has to make sense.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parts = text.split('/').map(str::trim);
        let square = parts.next().and_then(Square::named).ok_or_else(|| format!("{text:?} is no move"))?;
        let evaluation = parts.next().and_then(|it| it.parse().ok()).filter(|it: &f64| it.is_finite());
        Ok(Self { square, evaluation, time: parts.next().and_then(parse_time).unwrap_or_default() })
    }
}

impl fmt::Display for RecordedMove {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let evaluation = self.evaluation.map(|discs| format!("{discs:.2}")).unwrap_or_default();
        write!(out, "{}/{evaluation}/{:.3}", self.square.short_name(), self.time.as_secs_f64())
    }
}

/// A player's time at the start of a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Allowance {
    pub main: Duration,
    pub increment: Duration,
}

impl Allowance {
    /// Reads `MAIN[/INCREMENT[/GRACE]]`. No main time means no clock.
    fn parse(text: &str) -> Result<Option<Self>, String> {
        let part = |text: &str| match text.split(',').next().unwrap_or_default().trim() {
            "" => Ok(Duration::ZERO),
            time => parse_time(time).ok_or_else(|| format!("{time:?} is no time")),
        };
        let mut parts = text.split('/').chain([""]).map(part);
        let (main, increment) = (parts.next().transpose()?, parts.next().transpose()?);
        Ok(main
            .zip(increment)
            .map(|(main, increment)| Self { main, increment })
            .filter(|it| !it.main.is_zero()))
    }
}

impl fmt::Display for Allowance {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [main, increment] = [self.main, self.increment].map(|time| {
            let seconds = (time.as_millis() % 60_000) as f64 / 1000.0;
            format!("{:02}:{}{seconds}", time.as_secs() / 60, if seconds < 10.0 { "0" } else { "" })
        });
        write!(out, "{main}/{increment}/00:00")
    }
}

/// `[[HOURS:]MINUTES:]SECONDS`.
fn parse_time(text: &str) -> Option<Duration> {
    let seconds = text.split(':').try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?))?;
    (seconds >= 0.0).then(|| Duration::from_secs_f64(seconds.min(MOST_SECONDS)))
}

/// A game whose moves are legal, with every pass among them.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// What is written besides the game itself, such as the players and the result. It is not read back.
    pub remarks: Vec<(&'static str, String)>,
    /// By side.
    pub clocks: [Option<Allowance>; 2],
    pub start: Othello,
    pub moves: Vec<RecordedMove>,
}

impl Record {
    pub fn parse(text: &str) -> Result<Self, String> {
        let body = text.trim().strip_prefix("(;").and_then(|rest| rest.strip_suffix(')'));
        let mut record = Self::default();
        for (key, value) in properties(body.ok_or("a GGF record stands between (; and ;)")?)? {
            record.take(key, value.trim()).map_err(|cause| format!("{key}: {cause}"))?;
        }
        Ok(record)
    }

    fn take(&mut self, key: &str, value: &str) -> Result<(), String> {
        let is_othello = |name: &str| ["othello", "reversi"].iter().any(|it| it.eq_ignore_ascii_case(name));
        match key {
            "GM" if !is_othello(value) => return Err(format!("the game is {value:?}, not Othello")),
            "TY" if value.contains(['a', 'A']) => return Err("anti-Othello is not supported".into()),
            "TY" if !matches!(
                value.replace(char::is_alphabetic, " ").split_whitespace().next(),
                None | Some("8")
            ) =>
            {
                return Err(format!("the board is of type {value:?}; only 8 is supported"));
            }
            "BO" if !self.moves.is_empty() => return Err("the board comes after a move".into()),
            "BO" => match value.split_once(char::is_whitespace) {
                Some(("8", board)) => self.start = Othello::parse_board(board)?,
                _ => return Err("only boards of size 8 are supported".into()),
            },
            "TI" => self.clocks = [Allowance::parse(value)?; 2],
            "TB" => self.clocks[0] = Allowance::parse(value)?,
            "TW" => self.clocks[1] = Allowance::parse(value)?,
            "B" | "W" => {
                self.push(RecordedMove::parse(value)?)?;
                let (game, side) = (self.position(), if key == "B" { Side::First } else { Side::Second });
                if game.side_to_move() == side && game.outcome().is_none() {
                    return Err(format!("{value:?} is played out of turn"));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds a move, and the pass before it if that was left out. A refused move changes nothing.
    pub fn push(&mut self, mv: RecordedMove) -> Result<(), String> {
        let played = self.position().play_recorded(mv.square).map_err(|error| error.to_string())?;
        self.moves
            .extend(played.into_iter().map(|it| if it == mv.square { mv } else { RecordedMove::bare(it) }));
        Ok(())
    }

    pub fn squares(&self) -> impl Iterator<Item = Square> {
        self.moves.iter().map(|mv| mv.square)
    }

    /// After the last move.
    pub fn position(&self) -> Othello {
        let mut game = self.start.clone();
        self.squares().for_each(|mv| game.play(mv));
        game
    }

    /// What `side` has left, if it has a clock.
    pub fn time_left(&self, side: Side) -> Option<Duration> {
        let Allowance { main, increment } = self.clocks[side as usize]?;
        let own = self.moves.iter().skip(usize::from(side != self.start.side_to_move())).step_by(2);
        Some(own.fold(main, |left, mv| left.saturating_sub(mv.time) + increment))
    }
}

impl fmt::Display for Record {
    /// On one line.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "(;GM[Othello]")?;
        for (key, value) in &self.remarks {
            write!(out, "{key}[{}]", escaped(value))?;
        }
        match self.clocks {
            [Some(black), Some(white)] if black == white => write!(out, "TI[{black}]")?,
            clocks => {
                let named =
                    ["TB", "TW"].into_iter().zip(clocks).filter_map(|(key, clock)| Some((key, clock?)));
                named.into_iter().try_for_each(|(key, clock)| write!(out, "{key}[{clock}]"))?;
            }
        }
        let (squares, first) = (self.start.squares_text(['*', 'O', '-']), self.start.side_to_move() as usize);
        write!(out, "TY[8]BO[8 {squares} {}]", ['*', 'O'][first])?;
        for (ply, mv) in self.moves.iter().enumerate() {
            write!(out, "{}[{mv}]", ['B', 'W'][(first + ply) % 2])?;
        }
        write!(out, ";)")
    }
}
