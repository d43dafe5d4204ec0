//! These tests write their own small tables. `protocol-tests/clients` checks the real ones against python-chess.

use std::fs;

use tempfile::TempDir;

use super::*;
use crate::game::Notation;

/// A WDL table of king and queen against king: White to move always wins, and Black to move always loses.
fn queen_table() -> Vec<u8> {
    let mut file = vec![0x71, 0xe8, 0x23, 0x5d, 1, 0, 0x66, 0x55, 0xee, 0, 0x80, 4, 0x80, 0];
    file.resize(80, 0);
    file
}

fn folder_with(name: &str, bytes: &[u8]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    folder
}

fn open(folder: &TempDir) -> (Tablebases, Vec<String>) {
    Tablebases::open(folder.path().to_str().unwrap())
}

#[test]
fn a_table_serves_both_colours_and_a_capture_overrules_it() {
    let (mut tablebases, faults) = open(&folder_with("KQvK.rtbw", &queen_table()));
    assert_eq!(faults, [""; 0]);
    let probe =
        |tablebases: &Tablebases, fen| tablebases.probe(&mut Chess::parse_position(fen).unwrap(), 3, 2);
    let win = Score::proven_win_at(2);
    assert_eq!(probe(&tablebases, "7k/8/8/8/8/8/8/KQ6 w - -"), Some((win, Bound::Lower)));
    assert_eq!(probe(&tablebases, "kq6/8/8/8/8/8/8/7K w - -"), Some((-win, Bound::Upper)));
    assert_eq!(probe(&tablebases, "7k/6Q1/8/8/8/8/8/K7 b - -"), Some((Score::DRAW, Bound::Exact)));
    assert_eq!(probe(&tablebases, "7k/8/8/8/8/8/8/KQ6 w - - 1 1"), None);
    assert_eq!(probe(&tablebases, "7k/8/8/8/8/8/8/KR6 w - -"), None);
    for (max_pieces, min_depth, is_probed) in [(2, 1, false), (3, 4, false), (3, 3, true)] {
        tablebases.set_probing(Probing { max_pieces, min_depth, ..Probing::default() });
        assert_eq!(probe(&tablebases, "7k/8/8/8/8/8/8/KQ6 w - -").is_some(), is_probed);
    }
}

#[test]
fn a_cursed_win_is_a_win_only_without_the_fifty_move_rule() {
    let mut cursed = queen_table();
    (cursed[11], cursed[13]) = (3, 1);
    let (mut tablebases, _) = open(&folder_with("KQvK.rtbw", &cursed));
    let scores = [true, false].map(|keeps_fifty_move_rule| {
        tablebases.set_probing(Probing { keeps_fifty_move_rule, ..Probing::default() });
        tablebases.probe(&mut Chess::parse_position("7k/8/8/8/8/8/8/KQ6 w - -").unwrap(), 1, 0).unwrap().0
    });
    assert_eq!(scores, [Score::DRAW, Score::proven_win_at(0)]);
}

#[test]
fn a_table_cut_at_any_length_is_named_and_not_used() {
    for length in 0..queen_table().len() {
        let (tablebases, faults) = open(&folder_with("KQvK.rtbw", &queen_table()[..length]));
        assert!(faults[0].contains("KQvK.rtbw") && faults[0].contains("truncated"), "{faults:?}");
        assert_eq!(tablebases.summary(), None);
    }
}

#[test]
fn a_table_under_another_s_name_is_refused() {
    assert!(open(&folder_with("KRvK.rtbw", &queen_table())).1[0].contains("damaged"));
    assert!(open(&folder_with("KQvK.rtbz", &queen_table())).1[0].contains("not a Syzygy table"));
}

#[test]
fn a_table_that_another_leads_to_is_missed() {
    let mut file = vec![0x71, 0xe8, 0x23, 0x5d, 1, 0, 0x66, 0x55, 0xee, 0xcc, 0x80, 4, 0x80, 0];
    file.resize(80, 0);
    let (_, faults) = open(&folder_with("KQvKR.rtbw", &file));
    assert_eq!(faults, ["missing tablebases, which others lead to: KQvK.rtbw KRvK.rtbw"]);
}
