//! Seeded mutation tests of every parser: whatever the input, none may panic.
//!
//! `FUZZ_ROUNDS=200000 FUZZ_SEED=7 cargo test --lib fuzz` runs them for longer.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{env, fs, thread};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use xxhash_rust::xxh3::xxh3_64;

use crate::engine::options::Options;
use crate::engine::{Command, Event, Playable};
use crate::games::chess::Chess;
use crate::games::gomoku::Gomoku;
use crate::games::othello::Othello;
use crate::league::import::{Input, Kind, read_games, read_payoffs};
use crate::league::play::{LeagueFile, Refereed, merge_journals};
use crate::learning::records::{FORMAT, GameRecord, for_each_position};
use crate::learning::text::whole_text;
use crate::protocol::{Conversation, Protocol};
use crate::records::problems;
use crate::search::alphabeta::Settings;
use crate::search::alphabeta::Techniques;
use crate::search::alphabeta::probcut::{Mode, Plan, ProbCutTable};
use crate::search::{Limits, Pool, Unsupervised};

const USUAL_ROUNDS: u64 = 1500;
const TOKENS: [&str; 24] = [
    "0",
    "-1",
    "255",
    "65536",
    "2147483647",
    "-2147483648",
    "18446744073709551615",
    "1e308",
    "NaN",
    "é",
    "\u{feff}",
    "\n",
    "\r",
    "\t",
    "\0",
    "\"",
    "\\",
    "[",
    "]",
    "(;",
    ")",
    "{",
    "/",
    ",",
];

fn setting(name: &str, usual: u64) -> u64 {
    env::var(name).map_or(usual, |text| text.parse().unwrap())
}

fn mutated(samples: &[Vec<u8>], rng: &mut ChaCha8Rng) -> Vec<u8> {
    let mut bytes = samples.choose(rng).unwrap().clone();
    for _ in 0..rng.random_range(1..=4) {
        let start = rng.random_range(0..=bytes.len());
        let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let end = (start + if digits > 0 { digits } else { rng.random_range(0..4) }).min(bytes.len());
        let donor = samples.choose(rng).unwrap();
        let from = rng.random_range(0..donor.len());
        match rng.random_range(0..12) {
            0 => bytes.truncate(start),
            1..=2 => drop(bytes.drain(start..end)),
            3..=5 => drop(bytes.splice(start..end, TOKENS.choose(rng).unwrap().bytes())),
            6..=8 => {
                drop(bytes.splice(start..end, donor[from..].iter().copied().take(rng.random_range(1..20))))
            }
            9..=10 => drop(bytes.splice(start..end, [*b"123456789abcdefghKQRPp ".choose(rng).unwrap()])),
            _ => drop(bytes.splice(start..end, [rng.random()])),
        }
    }
    bytes
}

/// `parse` says whether it accepted the input. One round in `cost` is run.
fn fuzz(samples: &[impl AsRef<[u8]>], cost: u64, mut parse: impl FnMut(&[u8]) -> bool) {
    let samples: Vec<Vec<u8>> = samples.iter().map(|sample| sample.as_ref().into()).collect();
    let shown = |bytes: &[u8]| bytes[..bytes.len().min(2000)].escape_ascii().to_string();
    samples.iter().for_each(|sample| assert!(parse(sample), "a sample is refused: {}", shown(sample)));
    let mut rng = ChaCha8Rng::seed_from_u64(setting("FUZZ_SEED", 0));
    for _ in 0..setting("FUZZ_ROUNDS", USUAL_ROUNDS) / cost {
        let input = mutated(&samples, &mut rng);
        assert!(catch_unwind(AssertUnwindSafe(|| parse(&input))).is_ok(), "a panic on {}", shown(&input));
    }
}

/// Whatever is accepted is also searched, drawn and written, since a parser may let through what breaks those.
fn positions_and_games<G: Playable + Refereed>(samples: &[&[u8]]) {
    let mut pool =
        Pool::<G>::new(G::embedded_evaluator(), Settings::without_probcut(Techniques::all()), 1).unwrap();
    let mut exercise = |game: &G| {
        let report =
            pool.search(game, &Limits { nodes: Some(50), ..Limits::depth(2) }.into(), &mut Unsupervised);
        game.written_line(&report.lines[0].moves) + &game.board_for(game.side_to_move())
    };
    let like = G::default();
    fuzz(samples, 1, |bytes| {
        let text = whole_text(Cursor::new(bytes.to_vec())).unwrap();
        let _ = like.read_openings(&text);
        let games = G::read_binary_games(bytes).unwrap_or_else(|| like.read_games(&text)).unwrap_or_default();
        let games: Vec<_> = games.into_iter().filter_map(|(_, game)| game.ok()).collect();
        games.iter().for_each(|game| drop(G::write(game)));
        let suite = problems(&like, &text).into_iter().filter_map(|(_, problem)| Some(problem.ok()?.game));
        let positions = games.iter().map(|game| game.position()).chain(suite).chain(like.parse_alike(&text));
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
        b"(;GM[4]SZ[9:12]RU[standard]AB[aa][ab]AW[ba];W[ee];B[ef]C[x\\]])",
        b"Piskvorky 20x20, 11:11, 0\n8,8,0\n20,9,15\nA.zip\nB.zip\n-1\n1,Renju",
        b"id\tkind\tmoves\np\tVCF\th8i9",
    ]);
}

/// The heading is mutated and the checksum made right again, or nothing would get past it.
fn weights<G: Playable>(file: &[u8]) {
    let (heading, rest) = file.split_at(file.iter().position(|&byte| byte == b'\n').unwrap() + 64);
    fuzz(&[heading], 20, |heading| {
        let body = [heading, &rest[..rest.len() - 8]].concat();
        G::read_evaluator(&[&body[..], &xxh3_64(&body).to_le_bytes()].concat()).is_ok()
    });
}

#[test]
fn weights_files() {
    weights::<Chess>(include_bytes!("../weights/chess.nnue"));
    weights::<Othello>(include_bytes!("../weights/othello.net"));
    weights::<Gomoku>(include_bytes!("../weights/gomoku.net"));
}

#[test]
fn probcut_tables() {
    let sample = "format='sigmacut-probcut'\nversion=1\ngame='othello'\nevaluation=''\n[[fit]]\nheuristic_pruning=false\n\
                  techniques=[]\nsingle_height=2\nscore_limit=900\nrows=[{stage=0,height=2,shallow=1,t=1.5,a=1.1,b=-2,sigma=60}]";
    let mut pool =
        Pool::new(Othello::embedded_evaluator(), Settings::without_probcut(Techniques::all()), 1).unwrap();
    fuzz(&[sample], 1, |bytes| {
        let fits =
            ProbCutTable::parse(&String::from_utf8_lossy(bytes)).map(|table| table.fits).unwrap_or_default();
        for fit in &fits {
            pool.settings.probcut = Plan::new(fit, Mode::Multi, None);
            pool.clear();
            pool.search(&Othello::default(), &Limits::depth(4).into(), &mut Unsupervised);
        }
        !fits.is_empty()
    });
}

#[test]
fn training_data() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    fn replay<G: Playable>(path: &std::path::Path) {
        let mut game = G::default();
        let mut step = |score| {
            let mv = game.legal_moves()[0];
            game.play(mv);
            (mv, Some(crate::game::Score(score)))
        };
        let record = GameRecord { number: 0, result: 1, moves: (0..6).map(&mut step).collect() };
        fuzz(&[record.to_bytes()], 3, |bytes| {
            fs::write(path, FORMAT.file_with(&serde_json::json!({ "game": G::NAME }), bytes)).unwrap();
            for_each_position::<G>(path, |position| {
                assert!(position.blended(0.5, |it| it.0 as f32).is_finite())
            })
            .is_ok()
        });
    }
    replay::<Chess>(&path);
    replay::<Othello>(&path);
    replay::<Gomoku>(&path);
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
    fuzz(&[&journal, pgn, ",a,b\na,0.5,0.25\nb,0.75,0.5", league], 1, |bytes| {
        fs::write(&path, bytes).unwrap();
        let is_results = Input::open(&path).is_ok_and(|input| match input.kind {
            Kind::Journal => merge_journals(vec![input]).map(|tally| tally.results()).is_ok(),
            Kind::Pgn => read_games(vec![input]).is_ok(),
            Kind::PayoffCsv => read_payoffs(input).is_ok(),
        });
        LeagueFile::read(&path).is_ok() || is_results
    });
}

/// Only the front end is under test, so its engine answers every search at once with no move.
fn converse(protocol: Protocol, input: &[u8]) -> bool {
    let ((commands, received), (sender, events)) =
        (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
    let answer = |command| match command {
        Command::Go(_) => Some(Event::BestMove { mv: None, ponder: None }),
        Command::Relay(text) => Some(Event::Relayed(text)),
        _ => None,
    };
    let engine = thread::spawn(move || {
        received.into_iter().filter_map(answer).all(|event| sender.send(event).is_ok())
    });
    let (mut options, mut output) = (Options::default(), Vec::new());
    options.variant.game = protocol.games()[0];
    let conversation = Conversation::start(Cursor::new(input.to_vec()), &mut output, || false).unwrap();
    conversation.hold(protocol, (commands, events), options, Vec::new());
    engine.join().unwrap() && !output.is_empty()
}

#[test]
fn protocols() {
    for (protocol, sample) in [
        (
            Protocol::Uci,
            "uci\nsetoption name Hash value 8\nposition startpos moves e2e4\ngo wtime 100 winc 5 movestogo 3 searchmoves e7e5\n\
             go ponder depth 2 nodes 9 mate 1 movetime 5\nponderhit\ngo perft 2\nbench 1\nstop\nisready",
        ),
        (
            Protocol::Gtp,
            "1 boardsize 8\nplay b f5\ntime_settings 60 10 2\ntime_left w 30 1\ngenmove w\nundo\nfinal_score\nshowboard\n\
             set_game Gomoku\nboardsize 9\nplay w J9\nkgs-time_settings byoyomi 5 1 2\ngenmove b\ngogui-rules_legal_moves",
        ),
        (
            Protocol::Nboard,
            "nboard 2\nset depth 12\nset game (;GM[Othello]TI[5:00]B[F5//1.5];)\nmove D6/1.0/2\nhint 3\ngo\nping 1\nanalyze",
        ),
        (
            Protocol::Gomocup,
            "START 15\nINFO timeout_turn 100\nINFO time_left 900\nINFO max_memory 9000000\nINFO rule 4\nTURN 7,7\nTAKEBACK 7,7\n\
             BOARD\n1,1,1\n2,2,2\nDONE\nRECTSTART 9,12\nYXBOARD\n3,3,1\nDONE\nYXSHOWFORBID\nYXNBEST 2\nSWAP2BOARD\nDONE\nRESTART\nBEGIN",
        ),
    ] {
        fuzz(&[sample], 5, |input| converse(protocol, input));
    }
}
