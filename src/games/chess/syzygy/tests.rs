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
    let probe = |tablebases: &Tablebases, fen| tablebases.probe(&mut Chess::parse_position(fen).unwrap(), 2);
    let win = Score::proven_win_at(2);
    assert_eq!(probe(&tablebases, "7k/8/8/8/8/8/8/KQ6 w - -"), Some((win, Bound::Lower)));
    assert_eq!(probe(&tablebases, "kq6/8/8/8/8/8/8/7K w - -"), Some((-win, Bound::Upper)));
    assert_eq!(probe(&tablebases, "7k/6Q1/8/8/8/8/8/K7 b - -"), Some((Score::DRAW, Bound::Exact)));
    assert_eq!(probe(&tablebases, "7k/8/8/8/8/8/8/KQ6 w - - 1 1"), None);
    assert_eq!(probe(&tablebases, "7k/8/8/8/8/8/8/KR6 w - -"), None);
    tablebases.limit_to(2);
    assert_eq!(probe(&tablebases, "7k/8/8/8/8/8/8/KQ6 w - -"), None);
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
