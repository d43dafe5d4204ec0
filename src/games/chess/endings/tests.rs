use super::*;
use crate::game::Notation;
use crate::games::chess::Chess;

/// White's score if the net gives White `lead`. The same position with the colours swapped must agree.
fn judged(fen: &str, lead: i32) -> i32 {
    let (rows, mover) = fen.split_once(' ').unwrap();
    let swap_case =
        |it: char| if it.is_uppercase() { it.to_ascii_lowercase() } else { it.to_ascii_uppercase() };
    let swapped = rows.rsplit('/').collect::<Vec<_>>().join("/").chars().map(swap_case).collect::<String>();
    let (sign, other) = if mover == "w" { (1, "b") } else { (-1, "w") };
    let [plain, swapped] = [format!("{fen} - -"), format!("{swapped} {other} - -")]
        .map(|fen| sign * judge(Chess::parse_position(&fen).unwrap().board(), Score(sign * lead)).0);
    assert_eq!(plain, swapped, "{fen}");
    plain
}

#[test]
fn a_lead_that_cannot_win_is_worth_nothing() {
    for fen in [
        "8/8/3k4/8/8/2NN4/8/4K3 w",
        "7k/8/7P/7P/8/8/4B3/6K1 w",
        "1k6/8/P6p/P7/8/8/8/6K1 b",
        "8/8/3k4/3p4/8/2B5/8/4K3 w",
        "8/8/3k4/3n4/8/2B1B3/8/4K3 w",
        "8/4k3/8/4K3/4P3/8/8/8 w",
    ] {
        assert_eq!(judged(fen, 500), 0, "{fen}");
    }
}

#[test]
fn a_lead_that_can_win_is_kept() {
    for fen in [
        "7k/8/7P/7P/8/8/3B4/6K1 w",
        "8/8/3k3P/7P/8/8/4B3/6K1 w",
        "7k/8/6pP/8/8/8/4B3/6K1 w",
        "8/8/3k4/3p4/8/2R5/8/4K3 w",
        "8/8/3k4/3nb3/8/1Q6/8/4K3 w",
    ] {
        assert_eq!(judged(fen, 500), 500, "{fen}");
    }
    assert_eq!(judged("8/8/3k4/3p4/8/2B5/8/4K3 w", -500), -500);
    assert_eq!(judged("8/8/3k4/3n4/8/2R5/8/4K3 w", 400), 100);
}

#[test]
fn known_wins_rise_as_the_mate_nears_whatever_the_net_says() {
    let in_order = [
        "3Q4/8/4kr2/8/7K/8/8/8 w",
        "8/4k3/8/4K3/4P3/8/8/8 b",
        "k7/8/8/8/8/1N2K3/1B6/8 w",
        "8/8/8/8/8/1N2K3/1B6/1k6 w",
        "8/8/8/4k3/8/8/8/R3K3 w",
        "4k3/8/4K3/8/8/8/8/R7 w",
    ];
    let scores = in_order.map(|fen| judged(fen, -100));
    assert!(scores[0] >= QUEEN_AGAINST_ROOK && scores.is_sorted(), "{scores:?}");
}
