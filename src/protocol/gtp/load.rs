//! `loadsgf`.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::syntax::PASS;
use super::table::Table;
use crate::formats::{GameTree, Recorded, Syntax, sgf};
use crate::games::gomoku::{self, Gomoku, Point};
use crate::games::othello::Othello;
use crate::games::othello::records::read_ggf_or_sgf;
use crate::games::{GameName, Variant};
use crate::io::Text;

const MAX_MOVE_LIST_BYTES: usize = 1 << 20;

/// The arguments are a path, which may hold spaces, and perhaps the number of the move to stop before.
pub fn load(arguments: &str, variant: Variant) -> Result<Table> {
    let numbered = arguments.rsplit_once(char::is_whitespace).filter(|_| !Path::new(arguments).exists());
    let numbered = numbered.and_then(|(path, number)| Some((path.trim_end(), number.parse::<usize>().ok()?)));
    let (path, before) = numbered.unwrap_or((arguments, usize::MAX));
    let path = Path::new(path.trim_matches('"'));
    // Opening a pipe or a terminal could block for ever.
    ensure!(path.is_file(), "there is no such file");
    table_of(Text::open(path)?, before.saturating_sub(1), variant)
}

fn table_of(text: Text, max_moves: usize, variant: Variant) -> Result<Table> {
    ensure!(!text.head().is_empty(), "it is empty");
    let is_gomoku = variant.game == GameName::Gomoku;
    let (mut table, moves): (_, Vec<_>) = if Syntax::of(text.head()) == Some(Syntax::Sgf) {
        let mut tree = sgf::read(text).next().context("it holds no game")?.1?;
        if is_gomoku {
            // Either side may play at any time, so this need not be a record of a game.
            let start = gomoku::sgf::start_of(&tree, &variant.start())?;
            let read = |node| Ok((tree[node].side, vertex(Point::of_sgf(&tree[node].mv, start.size())?)));
            (Table::new(start.clone()), tree.main_moves().take(max_moves).map(read).collect::<Result<_>>()?)
        } else {
            let last = [GameTree::ROOT].into_iter().chain(tree.main_moves()).nth(max_moves);
            last.inspect(|&last| tree.cut_after(last));
            let record = read_ggf_or_sgf(&tree)?;
            (Table::new(record.start.clone()), record.moves().map(|mv| (None, mv.name())).collect())
        }
    } else if is_gomoku {
        let record = variant.start::<Gomoku>().read_line(&text.whole(MAX_MOVE_LIST_BYTES)?)?;
        (
            Table::new(record.start.clone()),
            record.moves().take(max_moves).map(|it| (None, vertex(it))).collect(),
        )
    } else {
        let record = Othello::default().read_line(text.whole(MAX_MOVE_LIST_BYTES)?.trim())?;
        (
            Table::new(record.start.clone()),
            record.moves().take(max_moves).map(|it| (None, it.name())).collect(),
        )
    };
    for (side, vertex) in moves {
        table
            .play(side.unwrap_or(table.position.mover()), &vertex)
            .map_err(|cause| anyhow!("{vertex}: {cause}"))?;
    }
    Ok(table)
}

fn vertex(point: Point) -> String {
    if point == Point::NOWHERE { PASS.into() } else { point.vertex() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Notation;
    use crate::protocol::gtp::table::Position;

    fn read(game: GameName, text: &str, max_moves: usize) -> Result<Table> {
        table_of(Text::of(text), max_moves, Variant { game, ..Variant::default() })
    }

    #[test]
    fn every_form_gives_the_same_gomoku_position() {
        for text in [
            "(;FF[4]GM[4]SZ[9]RU[4];B[ai];W[ia]C[x];B[ee])",
            "(;FF[4]GM[4]AP[Sigmacut]SZ[9]RU[renju];B[aa];W[ii];B[ee])",
            "renju 9x9 a1 i9 e5",
        ] {
            let table = read(GameName::Gomoku, text, 2).unwrap();
            assert_eq!(table.vertices(&table.position.occupied(), " ").unwrap(), "A1 J9");
            assert!(table.position.drawing().starts_with("   A B C D E F G H J\n"));
            assert!(table.position.drawing().contains("Black (X) to move under the renju rule"));
        }
        for text in ["(;SZ[4])", "(;B[aa];W[aa])", "(;B[zz])", "what"] {
            assert!(read(GameName::Gomoku, text, usize::MAX).is_err(), "{text}");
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
            assert_eq!(read(GameName::Othello, text, 2).unwrap().position.rows(), expected, "{text}");
        }
        for text in ["(;SZ[10])", "(;SZ[8];B[aa])", "(;SZ[8];B[fe", "what"] {
            assert!(read(GameName::Othello, text, usize::MAX).is_err(), "{text}");
        }
    }
}
