//! Gomoku for players: SGF, Piskvork's files and lists of moves.

use anyhow::{Result, anyhow};

use super::notation::PASS;
use super::{Gomoku, Point, psq, sgf};
use crate::formats::{GameTree, Items, NodeId, Picture, Problem, Record, Recorded, Source, Syntax, epd};
use crate::game::{Game, Notation, Side};
use crate::io::Text;

const TRIANGLE: &str = "TR";
/// A private property, which tells the next review that a triangle is not the owner's.
const OUR_TRIANGLE: &str = "XT";

impl Recorded for Gomoku {
    const EXTENSION: &'static str = "sgf";
    const OWN_EXTENSIONS: &'static [&'static str] = &["psq", "sgf"];

    fn claims_sgf(tree: &GameTree) -> bool {
        tree.tag("GM").is_none_or(|game| game == sgf::GAME_TYPE)
    }

    fn replay(&mut self, point: Point) {
        match point {
            Point::NOWHERE => self.pass(),
            _ if self.is_legal(point) => self.play(point),
            _ => self.play_foul(point),
        }
    }

    fn foul(&self) -> Option<&'static str> {
        self.is_lost_by_foul().then_some("Black has lost by a forbidden move")
    }

    fn forbidden(&self) -> Vec<String> {
        self.forbidden_points().filter(|_| !self.is_lost()).map(Point::name).collect()
    }

    fn board_for(&self, _side: Side) -> String {
        let forbidden: Vec<Point> = self.forbidden_points().filter(|_| !self.is_lost()).collect();
        let board = self.marked_diagram('a'.., &forbidden);
        match forbidden.is_empty() {
            true => board,
            false => format!("{board}\nForbidden to Black (!): {}", self.forbidden().join(" ")),
        }
    }

    fn picture(&self) -> Picture {
        let mut rows = self.rows_text();
        for (x, y) in self.forbidden_points().filter(|_| !self.is_lost()).map(Point::coordinates) {
            rows[self.size().height() - 1 - y].replace_range(x..=x, "!");
        }
        Picture::Stones(rows)
    }

    fn written_move(&self, point: Point) -> String {
        if point == Point::NOWHERE { PASS.into() } else { point.name() }
    }

    fn read_line(&self, text: &str) -> Result<Record<Self>> {
        let (start, moves) = self.parse_line(text).map_err(|cause| anyhow!(cause))?;
        start.record_of(moves)
    }

    /// A puzzle lists its stones in any order, so any of them may seem to fall on a forbidden point.
    fn read_problem(&self, line: &str) -> Result<Problem<Self>> {
        let (position, operations) = epd::split(epd::without_comment(line));
        let game = self.parse_alike(position)?;
        let game = if game.is_lost_by_foul() { Self::new(game.stones().clone(), Side::Second) } else { game };
        Problem::with_operations(game, operations)
    }

    fn holds_games(head: &str) -> bool {
        psq::is_psq(head) || Syntax::of(head) == Some(Syntax::Sgf)
    }

    fn split_games(&self, text: Text) -> Items<'_, Source<Self>> {
        if psq::is_psq(text.head()) {
            Source::records(psq::read(text, self))
        } else if Self::holds_games(text.head()) {
            Source::trees(Syntax::Sgf, text)
        } else {
            Source::lines(text)
        }
    }

    fn read_tree(&self, _syntax: Syntax, tree: GameTree) -> Result<Record<Self>> {
        sgf::read(tree, self)
    }

    fn result_tag(&self, score: f64) -> Option<(&'static str, String)> {
        let how = if self.outcome().is_some() { "1" } else { "R" };
        Some(("RE", sgf::result(score, how)))
    }

    fn suggest(&self, better: &[Point], tree: &mut GameTree, _parent: NodeId, played: NodeId) {
        let Some(point) = better.first().map(|point| point.sgf(self.size())) else { return };
        if tree[played].values(TRIANGLE).all(|marked| marked != point) {
            let properties = &mut tree[played].properties;
            // The values of one key must stand together.
            let place = properties.iter().position(|(key, _)| key == TRIANGLE).unwrap_or(properties.len());
            properties
                .splice(place..place, [OUR_TRIANGLE, TRIANGLE].map(|key| (key.into(), (&point).into())));
        }
    }

    fn retract_suggestion(tree: &mut GameTree, _parent: NodeId, played: NodeId) {
        let Some(point) = tree[played].values(OUR_TRIANGLE).next().map(str::to_owned) else { return };
        tree[played]
            .properties
            .retain(|(key, value)| key != OUR_TRIANGLE && (key != TRIANGLE || *value != point));
    }

    fn write(record: &Record<Self>) -> String {
        sgf::write(record)
    }
}

impl Gomoku {
    /// The point, if it may be the next move of a record. A forbidden one may, and is then the last.
    pub(super) fn checked(&self, point: Point, number: usize) -> Result<Point> {
        let fault = |cause| anyhow!("move {number}, {}: {cause}", self.written_move(point));
        self.ensure_free(point).map(|()| point).map_err(fault)
    }

    pub(super) fn record_of(self, moves: Vec<Point>) -> Result<Record<Self>> {
        let mut game = self.clone();
        for (number, &point) in (1..).zip(&moves) {
            game.replay(game.checked(point, number)?);
        }
        Ok(Record::new(self, moves))
    }
}
