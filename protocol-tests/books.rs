//! Making books, and playing from them in each protocol.

use std::collections::HashSet;
use std::fs;

use serde_json::{Value, json};

use crate::analysis::column;
use crate::folder::Folder;

/// The start, and the position after f5, each as its mover's discs and the others. Bit 0 is a1.
const BOARDS: [[u64; 2]; 2] = [[0x8_1000_0000, 0x10_0800_0000], [0x800_0000, 0x38_1000_0000]];

fn shown(folder: &Folder, arguments: &str) -> Vec<Value> {
    folder.json(&format!("book show {arguments}"))["moves"].as_array().unwrap().clone()
}

#[test]
fn the_built_in_book_knows_the_three_replies_to_f5() {
    let moves = shown(&Folder::default(), "--position f5");
    for (name, range) in [("d6", -100..=100), ("f6", -150..=150), ("f4", -1000..=-400)] {
        let found = moves.iter().find(|it| it["move"] == name).unwrap();
        assert!(range.contains(&found["score"].as_i64().unwrap()), "{found}");
    }
}

#[test]
fn a_book_is_built_from_games_and_played_only_when_asked() {
    let folder = Folder::with(&[("a.pgn", "1. a3 a6 2. b3 *\n\n1. a3 a6 2. c3 *\n\n1. h3 *\n")]);
    assert_eq!(folder.json("book build a.pgn -o a.book --min-games 2 --depth 3")["positions"], 3);
    let moves = shown(&folder, "a.book");
    assert_eq!((&moves[1]["move"], column(&moves, "leaves_book")), (&json!("a3"), json!([true, false])));
    folder.text("book grow a.book --positions 10 --depth 3");
    let searches = |flags: &str| {
        folder.converse(&format!("--set BookFile=a.book{flags}"), "go depth 4\n").contains("info depth 2")
    };
    assert!(searches("") && !searches(" --set OwnBook=true"));
    folder.expect_refusal("book grow a.pgn", 1, "a.pgn holds something else");
    folder.expect_refusal("book show a.book --game othello", 1, "the book is for \"chess\"");
}

#[test]
fn every_protocol_plays_a_book_s_move_without_a_search() {
    let folder = Folder::default();
    for (game, told) in [
        ("chess", "go depth 100\n"),
        ("othello", "time_settings 1000000 0 0\ngenmove black\n"),
        ("othello", "nboard 2\nset depth 60\ngo\n"),
        ("gomoku", "START 15\nINFO timeout_turn 1000000\nBEGIN\n"),
    ] {
        folder.text(&format!("book grow {game}.book --game {game} --positions 12 --depth 2"));
        let said =
            folder.converse(&format!("--game {game} --set OwnBook=true --set BookFile={game}.book"), told);
        let answer = regex_lite::Regex::new(r"(?m)^(bestmove \w+|= [C-F]\d|=== [C-F]\d|\d+,\d+)").unwrap();
        assert!(answer.is_match(&said), "{game}: {said}");
    }
    let hints = folder.converse("--protocol nboard", "nboard 2\nset depth 2\nmove f5\nhint 3\n");
    assert_eq!(hints.lines().filter(|line| line.starts_with("book ")).count(), 3, "{hints}");
}

#[test]
fn play_varies_its_openings_and_a_match_uses_no_book_unasked() {
    let folder = Folder::default();
    for (game, side) in [("othello", "white"), ("chess", "black")] {
        let opening = |seed| {
            let said = folder
                .converse(&format!("play --game {game} --side {side} --movetime 20 --seed {seed}"), "quit\n");
            said.split("Sigmacut plays ").nth(1).unwrap()[..2].to_owned()
        };
        assert!((1..=8).map(opening).collect::<HashSet<_>>().len() > 1, "{game}");
    }
    folder.text(
        "match --game othello --games 2 --depth 2 --random-plies 0 --journal j --first option.OwnBook=true",
    );
    let first_moves: Vec<_> = crate::analysis::json_lines(&folder.read("j"))
        .iter()
        .map(|it| it["moves"][0]["depth"] == 2)
        .collect();
    assert_eq!(first_moves, [false, true]);
}

#[test]
fn a_killed_growth_leaves_a_whole_book_and_goes_on() {
    let folder = Folder::default();
    folder.kill_midway("book grow a.book --game othello --positions 10000000 --depth 3", "a.book", 1);
    let size = folder.json("book show a.book")["entries"].as_u64().unwrap();
    let grown = folder.json(&format!("book grow a.book --positions {} --depth 3", size + 5));
    assert_eq!(grown, json!({ "positions": size + 5, "added": 5 }));
    let mut bytes = fs::read(folder.path("a.book")).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(folder.path("a.book"), bytes).unwrap();
    folder.expect_refusal("book grow a.book", 1, "damaged");
}

#[test]
fn the_books_of_edax_and_egaroucid_are_imported_alike() {
    let (no_move, d6) = (65_u8, 43);
    let mut edax = [&b"XADEKOOB\x04"[..], &[0; 29], &2_u32.to_le_bytes()].concat();
    let mut egaroucid = [&b"DICUORAGE\x03"[..], &2_u32.to_le_bytes()].concat();
    for (board, (value, exit)) in BOARDS.into_iter().zip([(1_i8, no_move), (-1, d6)]) {
        let byte = value as u8;
        edax.extend(board.iter().flat_map(|discs| discs.to_le_bytes()).chain([0; 16]));
        edax.extend(i16::from(value).to_le_bytes().into_iter().chain([0, 0, 0, 0, 0, 21, byte, exit]));
        egaroucid.extend(board.iter().flat_map(|discs| discs.reverse_bits().to_le_bytes()));
        egaroucid.extend([byte, 21, 0, 0, 0, 0, byte, 63_u8.wrapping_sub(exit), 21]);
    }
    let folder = Folder::default();
    for (name, bytes) in [("a.dat", edax), ("b.egbk3", egaroucid)] {
        fs::write(folder.path(name), &bytes[..bytes.len() - 1]).unwrap();
        folder.expect_refusal(&format!("book import {name}"), 1, "position 2: the file is cut short");
        fs::write(folder.path(name), bytes).unwrap();
        assert_eq!(folder.json(&format!("book import {name}"))["positions"], 2);
        let book = format!("{}.book", &name[..1]);
        assert_eq!(column(&shown(&folder, &book), "score"), json!([100, 100, 100, 100]));
        let reply = &shown(&folder, &format!("{book} --position e6"))[0];
        assert_eq!((&reply["move"], &reply["score"]), (&json!("f4"), &json!(-100)));
    }
}
