//! Gomoku in SGF. As in Go, `aa` is the top left, which is a15 on 15x15.

use anyhow::{Context, Result, anyhow, ensure};

use super::{Content, Gomoku, Point, Rule, Size, Stones};
use crate::formats::{GameTree, Record, sgf};
use crate::game::{Game, Side};

/// SGF's number for the game.
pub const GAME_TYPE: &str = "4";
const PROGRAM: &str = concat!("Sigmacut:", env!("CARGO_PKG_VERSION"));
const GO_SIZE: &str = "19";
const SET_UP_KEYS: [&str; 2] = ["AB", "AW"];

impl Point {
    /// A pass is empty.
    pub fn sgf(self, size: Size) -> String {
        if self == Self::NOWHERE {
            return String::new();
        }
        let (x, y) = self.coordinates();
        sgf::point_name((x, size.height() - 1 - y))
    }

    fn of_coordinates((column, row): sgf::Coordinates, size: Size) -> Option<Self> {
        size.point(column, size.height().checked_sub(row + 1)?)
    }

    /// [`Self::NOWHERE`] is a pass.
    pub fn of_sgf(value: &str, size: Size) -> Result<Self> {
        let point = sgf::point(value).and_then(|coordinates| Self::of_coordinates(coordinates, size));
        let pass = matches!(value, "" | "tt").then_some(Self::NOWHERE);
        point.or(pass).with_context(|| format!("{value:?} is no point of a {size} board"))
    }
}

/// The position before the moves. What the record leaves open is as in `like`.
pub fn start_of(tree: &GameTree, like: &Gomoku) -> Result<Gomoku> {
    // Editors that were made for Go write its number, or none, whatever the game.
    let game = tree.tag("GM").filter(|&game| game != "1").unwrap_or(GAME_TYPE);
    ensure!(game == GAME_TYPE, "the game is GM[{game}], not Gomoku");
    let is_gogui = tree.tag("AP").is_some_and(|program| program.starts_with("GoGui"));
    let size = tree.tag("SZ").or(is_gogui.then_some(GO_SIZE)).map_or(Ok(like.size()), str::parse);
    let size: Size = size.map_err(|cause| anyhow!(cause))?;
    let is_named = |rule: &Rule| {
        tree.tag("RU")
            .is_some_and(|name| name.eq_ignore_ascii_case(rule.name()) || name == rule.code().to_string())
    };
    let mut stones = Stones::new(Rule::ALL.into_iter().find(is_named).unwrap_or(like.rule()), size);
    for (owner, coordinates) in sgf::set_up(tree)? {
        let point = Point::of_coordinates(coordinates, size).context("a stone is set up off the board")?;
        stones.set(point, Content::Stone(owner));
    }
    let [black, white] = [Side::First, Side::Second].map(|side| points_of(&stones, side).count());
    let by_count = if black > white { Side::Second } else { Side::First };
    Ok(Gomoku::new(stones, sgf::first_mover(tree).unwrap_or(by_count)))
}

fn points_of(stones: &Stones, side: Side) -> impl Iterator<Item = Point> {
    stones.size().points().filter(move |&point| stones.at(point) == Content::Stone(side))
}

pub fn read(tree: GameTree, like: &Gomoku) -> Result<Record<Gomoku>> {
    let (start, mut number) = (start_of(&tree, like)?, 0);
    Record::of_tree(start, tree, |game, node| {
        number += 1;
        let point = game.checked(Point::of_sgf(&node.mv, game.size())?, number)?;
        ensure!(node.side == Some(game.side_to_move()), "move {number} is out of turn");
        Ok(point)
    })
}

/// `how` follows the winner, as the `R` of a resignation does.
pub fn result(score: f64, how: &str) -> String {
    [format!("W+{how}"), "0".into(), format!("B+{how}")][(2.0 * score) as usize].clone()
}

pub fn write(record: &Record<Gomoku>) -> String {
    let (start, size) = (&record.start, record.start.size());
    let mut tree = record.spelled(|_, turn| turn.mv.sgf(size));
    for node in record.tree.main_line() {
        tree[node].properties.retain(|(key, _)| !matches!(key.as_str(), "AB" | "AW" | "AE" | "PL"));
    }
    let (width, height) = (size.width(), size.height());
    let lengths = if size.is_square() { width.to_string() } else { format!("{width}:{height}") };
    let rule = start.rule().name();
    tree.lead_with_tags(&[
        ("FF", "4"),
        ("GM", GAME_TYPE),
        ("CA", "UTF-8"),
        ("AP", PROGRAM),
        ("SZ", &lengths),
        ("RU", rule),
    ]);
    for side in [Side::First, Side::Second] {
        tree.add_tags(
            points_of(start.stones(), side).map(|point| (SET_UP_KEYS[side as usize], point.sgf(size))),
        );
    }
    let is_usual = start.points_played() == 0 && start.side_to_move() == Side::First;
    tree.add_tags((!is_usual).then_some(("PL", sgf::MOVE_KEYS[start.side_to_move() as usize])));
    sgf::write(&tree)
}
