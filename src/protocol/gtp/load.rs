//! `loadsgf`.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::board::{Board, GtpRules};
use crate::engine::Variant;
use crate::formats::{Syntax, sgf};
use crate::io::Text;

const MAX_MOVE_LIST_BYTES: usize = 1 << 20;

/// The arguments are a path, which may hold spaces, and perhaps the number of the move to stop before.
pub fn load(arguments: &str, rules: &GtpRules, variant: Variant) -> Result<Board> {
    let numbered = arguments.rsplit_once(char::is_whitespace).filter(|_| !Path::new(arguments).exists());
    let numbered = numbered.and_then(|(path, number)| Some((path.trim_end(), number.parse::<usize>().ok()?)));
    let (path, before) = numbered.unwrap_or((arguments, usize::MAX));
    let path = Path::new(path.trim_matches('"'));
    // Opening a pipe or a terminal could block for ever.
    ensure!(path.is_file(), "there is no such file");
    board_of(Text::open(path)?, before.saturating_sub(1), rules, variant)
}

fn board_of(text: Text, max_moves: usize, rules: &GtpRules, variant: Variant) -> Result<Board> {
    ensure!(!text.head().is_empty(), "it is empty");
    let (mut board, moves) = match Syntax::of(text.head()) {
        Some(Syntax::Sgf) => {
            (rules.read_sgf)(sgf::read(text).next().context("it holds no game")?.1?, max_moves, variant)
        }
        _ => (rules.read_move_list)(&text.whole(MAX_MOVE_LIST_BYTES)?, variant),
    }?;
    for (side, vertex) in moves.into_iter().take(max_moves) {
        let side = side.unwrap_or(board.position.mover());
        board.play(side, &vertex).map_err(|cause| anyhow!("{vertex}: {cause}"))?;
    }
    Ok(board)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Notation;
    use crate::games::othello::Othello;
    use crate::games::{GAMES, REGISTRY};
    use crate::protocol::gtp::Position;

    fn read(game: &str, text: &str, max_moves: usize) -> Result<Board> {
        let game = GAMES.game(game).unwrap();
        board_of(Text::of(text), max_moves, REGISTRY.gtp_rules(game).unwrap(), Variant::usual(game))
    }

    #[test]
    fn every_form_gives_the_same_gomoku_position() {
        for text in [
            "(;FF[4]GM[4]SZ[9]RU[4];B[ai];W[ia]C[x];B[ee])",
            "(;FF[4]GM[4]AP[Sigmacut]SZ[9]RU[renju];B[aa];W[ii];B[ee])",
            "renju 9x9 a1 i9 e5",
        ] {
            let board = read("gomoku", text, 2).unwrap();
            assert_eq!(board.occupied(), ["A1", "J9"]);
            assert!(board.position.drawing().starts_with("   A B C D E F G H J\n"));
            assert!(board.position.drawing().contains("Black (X) to move under the renju rule"));
        }
        for text in ["(;SZ[4])", "(;B[aa];W[aa])", "(;B[zz])", "what"] {
            assert!(read("gomoku", text, usize::MAX).is_err(), "{text}");
        }
    }

    #[test]
    fn every_form_gives_the_same_othello_position() {
        let expected = Othello::parse_position("f5d6").unwrap().rows();
        for text in [
            "(;GM[2]FF[4]SZ[8]AB[ed][de]AW[dd][ee]PL[B];B[fe]C[a \\] b];W[df](;B[cc])(;B[cd]))",
            "(;FF[4]SZ[8];B[fd];W[dc];B[cf])",
            "(;GM[Othello]B[F5//1]W[D6]B[C3];)",
            "F5 D6 C3",
        ] {
            assert_eq!(read("othello", text, 2).unwrap().position.rows(), expected, "{text}");
        }
        for text in ["(;SZ[10])", "(;SZ[8];B[aa])", "(;SZ[8];B[fe", "what"] {
            assert!(read("othello", text, usize::MAX).is_err(), "{text}");
        }
    }
}
