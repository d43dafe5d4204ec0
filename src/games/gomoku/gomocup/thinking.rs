//! The searches that commands ask for, and the answers that follow from them.

use std::time::Duration;

use super::board::{Board, Owner};
use super::{FIVE_IS_MADE, Gomocup, Pending, Reply};
use crate::engine::{Command, DisplayedScore, Go, Info};
use crate::game::{Game, Outcome};
use crate::games::gomoku::{Gomoku, Point, Size};
use crate::protocol::Link;
use crate::search::Limits;

/// A Swap2 opening's third stone is the most level of so many.
const OPENING_CHOICES: usize = 40;
/// Yixin-Board offers no way to stop these: a step of Swap2, and the first of two balancing moves.
const MAX_STEP_TIME: Duration = Duration::from_secs(2);
/// The second of two balancing moves gets this long if the search for the first was stopped.
const HURRIED: Duration = Duration::from_millis(200);

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Move(Owner),
    /// The move after which its maker's score is nearest to `bias`. It ends a pair if it has a `first`.
    Balance {
        owner: Owner,
        bias: i32,
        first: Option<Point>,
    },
    FirstOfPair {
        owner: Owner,
        bias: i32,
    },
    /// The third stone of a Swap2 opening.
    Proposal(Asker),
    /// Whether to take Black in a Swap2 opening.
    Choice(Asker),
}

/// Gomocup's managers and Yixin-Board have their own words for Swap2.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asker {
    Manager,
    Yixin,
}

impl Gomocup {
    /// The board stands even if its game is over, so that the last move can be taken back.
    pub(super) fn think(
        &mut self,
        board: Board,
        purpose: Purpose,
        lines: Option<usize>,
        link: &mut Link,
    ) -> Reply {
        let limits = self.infos.limits();
        let limits = match purpose {
            Purpose::FirstOfPair { .. } => {
                within(Limits { move_time: limits.move_time.map(|it| it / 2), ..limits }, MAX_STEP_TIME)
            }
            Purpose::Proposal(Asker::Yixin) | Purpose::Choice(Asker::Yixin) => within(limits, MAX_STEP_TIME),
            _ => limits,
        };
        self.think_within(limits, board, purpose, lines, link)
    }

    fn think_within(
        &mut self,
        limits: Limits,
        board: Board,
        purpose: Purpose,
        lines: Option<usize>,
        link: &mut Link,
    ) -> Reply {
        let (mover, lines) = match purpose {
            Purpose::Move(owner) => (owner, lines),
            Purpose::Balance { owner, .. } | Purpose::FirstOfPair { owner, .. } => {
                (owner, Some(Size::MAX_POINTS))
            }
            Purpose::Proposal(_) => (Owner::Engine, Some(OPENING_CHOICES)),
            Purpose::Choice(Asker::Manager) => (Owner::Engine, Some(1)),
            Purpose::Choice(Asker::Yixin) => (board.next_owner(&self.infos), Some(1)),
        };
        let game = self.board.insert(board).game(&self.infos, mover);
        match game.outcome() {
            Some(_) if game.is_lost() => return Err(FIVE_IS_MADE.into()),
            Some(Outcome::Margin(_)) => return Err("the game is over: the board is full".into()),
            // Every point is forbidden, and the referee is left to say so.
            Some(Outcome::Loss) => return self.play(game.stones().empty_points().next(), mover).map(Some),
            None => {}
        }
        let go = Go {
            limits,
            lines,
            only_moves: self.unblocked(&game),
            is_analysis: lines.is_some(),
            ..Go::default()
        };
        let is_of_all_moves = matches!(purpose, Purpose::Proposal(_)) || lines == Some(Size::MAX_POINTS);
        self.pending = Some(Pending::Search {
            purpose,
            asked: go.received,
            is_of_all_moves,
            latest: None,
            is_stopped: false,
        });
        self.infos.changed_options().for_each(|command| link.send(command));
        link.send(Command::set_position(&game));
        link.send(Command::Go(go.into()));
        Ok(None)
    }

    /// Empty if any move may be played, as it may if all are blocked.
    fn unblocked(&self, game: &Gomoku) -> Vec<String> {
        if !self.blocked.iter().any(|&point| game.is_legal(point)) {
            return Vec::new();
        }
        game.legal_moves()
            .into_iter()
            .filter(|point| !self.blocked.contains(point))
            .map(Point::name)
            .collect()
    }

    fn play(&mut self, point: Option<Point>, owner: Owner) -> Reply<String> {
        let point = point.ok_or("the search found no move")?;
        self.board = Some(self.board()?.with(point, owner)?);
        Ok(point.numbers())
    }

    /// `None` if a further search has been started.
    pub(super) fn conclude(
        &mut self,
        purpose: Purpose,
        best: Option<String>,
        info: &Info,
        was_stopped: bool,
        link: &mut Link,
    ) -> Reply {
        let board = self.board()?;
        let named = |name: &String| Point::named(name, board.size);
        let nearest_to = |bias: i32| {
            let line = info.lines.iter().min_by_key(|line| lead(line.score).abs_diff(bias));
            line.and_then(|line| line.moves.first()).and_then(named)
        };
        let takes_black = lead(info.lines[0].score) < 0;
        Ok(Some(match purpose {
            Purpose::Move(owner) => self.play(best.as_ref().and_then(named), owner)?,
            Purpose::Balance { owner, bias, first } => {
                let last = self.play(nearest_to(bias), owner)?;
                first.map_or(last.clone(), |first| format!("{} {last}", first.numbers()))
            }
            Purpose::FirstOfPair { owner, bias } => {
                let (first, limits) = (nearest_to(bias), self.infos.limits());
                self.play(first, owner)?;
                let limits = if was_stopped {
                    within(limits, HURRIED)
                } else {
                    Limits { move_time: limits.move_time.map(|it| it / 2), ..limits }
                };
                let second = Purpose::Balance { owner: owner.other(), bias: -bias, first };
                return self.think_within(limits, self.board()?, second, None, link);
            }
            Purpose::Choice(Asker::Yixin) => {
                let step = if board.stones() < 5 { 1 } else { 2 };
                format!("MESSAGE SWAP2 SWAP{step} {}", if takes_black { "YES" } else { "NO" })
            }
            Purpose::Choice(Asker::Manager) if takes_black => {
                self.board = Some(board.swapped());
                "SWAP".into()
            }
            Purpose::Choice(Asker::Manager) => self.play(best.as_ref().and_then(named), Owner::Engine)?,
            Purpose::Proposal(asker) => {
                self.play(nearest_to(0), Owner::Engine)?;
                let stones = self.board()?.points().map(Point::numbers).collect::<Vec<_>>();
                let step = |(number, point): (u8, &String)| {
                    format!("MESSAGE SWAP2 MOVE{number} {}", point.replace(',', " "))
                };
                match asker {
                    Asker::Manager => stones.join(" "),
                    Asker::Yixin => (1..).zip(&stones).map(step).collect::<Vec<_>>().join("\n"),
                }
            }
        }))
    }

    /// Searching the opponent's position fills the table, or the tree, for the next move.
    pub(super) fn ponder(&mut self, link: &mut Link) {
        let game = self.board.as_ref().map(|board| board.game(&self.infos, Owner::Opponent));
        if let Some(game) = game.filter(|game| self.infos.may_ponder && game.outcome().is_none()) {
            link.send(Command::set_position(&game));
            link.send(Command::Go(Go { infinite: true, lines: Some(1), ..Go::default() }.into()));
            (self.is_pondering, self.unwanted_searches) = (true, self.unwanted_searches + 1);
        }
    }
}

fn within(limits: Limits, most: Duration) -> Limits {
    Limits { move_time: Some(limits.move_time.map_or(most, |time| time.min(most))), ..limits }
}

fn lead(score: DisplayedScore) -> i32 {
    match score {
        DisplayedScore::Centipawns(lead) => lead,
        DisplayedScore::Mate(1..) => i32::MAX,
        DisplayedScore::Mate(_) => -i32::MAX,
    }
}
