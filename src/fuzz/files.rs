//! Positions, games, results and league files.

use std::fs;
use std::io::Cursor;

use super::fuzz;
use crate::engine::Playable;
use crate::formats::problems;
use crate::games::chess::Chess;
use crate::games::gomoku::Gomoku;
use crate::games::othello::Othello;
use crate::games::{GAMES, REGISTRY};
use crate::io::Text;
use crate::search::alphabeta::{Settings, Techniques};
use crate::search::{Limits, Pool, Unsupervised};
use crate::tournament::Rulebook;
use crate::tournament::import::{Input, Kind, read_games, read_payoffs};
use crate::tournament::{LeagueFile, Refereed};

/// Whatever is accepted is also searched, drawn and written, since a parser may let through what breaks those.
fn positions_and_games<G: Playable + Refereed>(samples: &[&[u8]]) {
    let mut pool =
        Pool::<G>::new(G::embedded_evaluator(0), Settings::without_probcut(Techniques::all()), 1).unwrap();
    let mut exercise = |game: &G| {
        let report =
            pool.search(game, &Limits { nodes: Some(50), ..Limits::depth(2) }.into(), &mut Unsupervised);
        game.written_line(&report.lines[0].moves) + &game.board_for(game.side_to_move())
    };
    let like = G::default();
    fuzz(samples, 1, |bytes| {
        let text = || Text::new("file", Cursor::new(bytes.to_vec())).unwrap();
        let games: Vec<_> = like.read_games(text()).filter_map(|(_, game)| game.ok()).collect();
        games.iter().for_each(|game| drop(G::write(game)));
        let suite = problems(&like, text()).filter_map(|(_, problem)| Some(problem.ok()?.game));
        let positions =
            games.iter().map(|game| game.position()).chain(suite).chain(like.parse_alike(text().head()));
        positions.map(|game| exercise(&game)).filter(|text| !text.is_empty()).count() > 0
    });
}

#[test]
fn chess_positions_and_games() {
    positions_and_games::<Chess>(&[
        b"r3k2r/1P4p1/8/3pP3/8/2n5/1P1B1Q2/R3K1NR w KQkq d6 0 12",
        b"nrkb1rbq/pppppppp/8/8/8/8/PPPPPPPP/NRKB1RBQ b FBfb - bm e5 Nb6; am a6; dm 3; id \"a;b\";",
        b"[White \"A\"]\n[FEN \"4k3/P7/8/8/8/8/8/4K2R w K - 0 1\"]\n1. O-O {x} (1. a8=Q+) Kd7 $2 2. a8=N 1/2-1/2",
        b"startpos moves e2e4 d5 exd5 g8f6",
"1 e4 -- 2. ♘f3!? ± Z0 ½ - ½".as_bytes(),
    ]);
}

#[test]
fn othello_positions_and_games() {
    let wthor = [
        [20, 25, 1, 1, 1, 0, 0, 0, 0, 0, 0, 7, 8, 0, 22, 0, 1, 0, 2, 1, 3, 0, 40, 40, 56, 64].as_slice(),
        &[0; 58],
    ];
    positions_and_games::<Othello>(&[
        b"--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X; G8:+18; H1:+12;",
        b"f5d6c5f4e3c6d3f6e6b5 -2",
        b"(;GM[Othello]TI[1:00/2/]TY[8]BO[8 ---------------------------O*------*O--------------------------- *]B[F5/1.5/2]W[D6];)",
        b"(;GM[2]SZ[8]AB[ed][de]AW[dd][ee]PL[B];B[fe];W[df](;B[cc]))",
        &wthor.concat(),
    ]);
}

#[test]
fn gomoku_positions_and_games() {
    positions_and_games::<Gomoku>(&[
        b"renju 15x15 h8i9h9i8h10g7; bm h7; win",
        b"caro 5/1PPP1/2p*1/1pp2/5 b",
        b"0,0, 1,-1, 2,3",
        b"renju 1. h8 a1 2. i8 pass g9a5g10a7g8",
        b"(;GM[4]SZ[9:12]RU[standard]AB[aa][ab]AW[ba];W[ee];B[ef]C[x\\]])",
        b"Piskvorky 20x20, 11:11, 0\n8,8,0\n20,9,15\nA.zip\nB.zip\n-1\n1,Renju",
        b"id\tkind\tmoves\np\tVCF\th8i9",
    ]);
}

#[test]
fn results_and_league_files() {
    let player = r#"{"program":"0","protocol":"uci","args":[],"dir":null,"options":{},"files":{},"limits":{"tc":"1+0.1"}}"#;
    let journal = format!(
        r#"{{"format":"sigmacut-journal","version":1,"game":"chess","pair":1,"first":"a","second":"b","score":1.0,"ending":"x","started":"2026","opening":["e2e4"],"moves":[{{"move":"e7e5","score":3,"seconds":0.1}}],"first_player":{player},"second_player":{player},"conditions":{{}}}}"#
    );
    let pgn = "[White \"a\"]\n[Black \"b\"]\n[Round \"1\"]\n1. e4 {book} 1-0\n[White \"b\"]\n[Black \"a\"]\n1. e4 {book} 1/2-1/2";
    let league = "games = 8\n[limits]\ntc = '40/1+0.1'\n[[player]]\nnodes = 9\nvary = { Hash = [1, 2] }";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("results");
    fuzz(
        &[
            &journal,
            pgn,
            "(;GM[Othello]PB[a]PW[b]RE[+2.0:r]B[F5//0]W[D6/1/2];)",
            ",a,b\na,0.5,0.25\nb,0.75,0.5",
            league,
        ],
        1,
        |bytes| {
            fs::write(&path, bytes).unwrap();
            let is_results = Input::open(&path).is_ok_and(|input| match input.kind {
                Kind::Journal | Kind::Games(_) => {
                    read_games(vec![input], |entry| (Rulebook::of::<Chess>().written)(entry)).is_ok()
                }
                Kind::PayoffCsv => read_payoffs(input).is_ok(),
            });
            LeagueFile::read(&path, GAMES, REGISTRY).is_ok() || is_results
        },
    );
}
