//! Reading Othello from SGF.

use anyhow::{Context, Result, ensure};

use super::{Board, Othello, Square};
use crate::formats::{GameTree, Record, sgf};
use crate::game::{Game, Side};

/// SGF's number for the game.
pub const GAME_TYPE: &str = "2";
/// The tags that mean the same in GGF.
const GAME_INFO: [&str; 4] = ["PC", "DT", "PB", "PW"];

pub fn read(tree: &GameTree) -> Result<Record<Othello>> {
    // GoGui writes Go's number or none, whatever the game.
    let game = tree.tag("GM").filter(|&game| game != "1").unwrap_or(GAME_TYPE);
    ensure!(game == GAME_TYPE, "the game is GM[{game}], not Othello");
    let size = tree.tag("SZ").unwrap_or("8");
    ensure!(size == "8", "the board's size is {size:?}; only 8 is supported");
    // Quarry counts rows from the top and GoGui from the bottom. From the usual start only one reading is legal.
    let is_flipped = tree.tag("AP").is_some_and(|program| program.starts_with("GoGui"));
    replay(tree, is_flipped).or_else(|cause| replay(tree, !is_flipped).map_err(|_| cause))
}

pub fn is_pass(name: &str) -> bool {
    matches!(name, "" | "tt") || Square::named(name) == Some(Square::PASS)
}

fn replay(tree: &GameTree, is_flipped: bool) -> Result<Record<Othello>> {
    let square = |(column, row): sgf::Coordinates| {
        (column < 8 && row < 8).then(|| Square::at(8 * if is_flipped { 7 - row } else { row } + column))
    };
    let mut discs = [0_u64; 2];
    for (owner, point) in sgf::set_up(tree)? {
        discs[owner as usize] |= 1 << square(point).context("a disc is set up off the board")?.index();
    }
    let (board, mover) =
        (Board { own: discs[0], other: discs[1] }, sgf::first_mover(tree).unwrap_or(Side::First));
    let mut game = match mover {
        _ if board == Board::default() => Othello::default(),
        Side::First => Othello::new(board, mover),
        Side::Second => Othello::new(board.swapped(), mover),
    };
    let mut record = Record::new(game.clone(), []);
    record.tree.add_tags(tree.tags(GAME_INFO));
    for node in tree.main_moves().map(|node| &tree[node]) {
        let mv = match node.mv.as_str() {
            name if is_pass(name) => Some(Square::PASS),
            name => sgf::point(name).and_then(square).or_else(|| Square::named(name)),
        };
        let is_move = record.extend(&mut game, mv.with_context(|| format!("{:?} is no square", node.mv))?)?;
        ensure!(!is_move || node.side != Some(game.side_to_move()), "{:?} is played out of turn", node.mv);
    }
    Ok(record)
}
