use std::collections::HashSet;

use super::*;
use crate::engine::options::Options;
use crate::engine::{Assets, Playable};
use crate::games::chess::Chess;
use crate::games::gomoku::Gomoku;
use crate::games::othello::Othello;
use crate::search::Limits;

fn made<G: Playable>(draft: Draft, threads: usize, work: impl FnOnce(&mut Grower<G>)) -> Draft {
    let mut options = Options::default();
    options.hash_megabytes = 1;
    let (assets, limits) = (&Assets::<G>::load(&options).unwrap(), Limits::depth(2));
    let mut grower = Grower {
        draft,
        assets,
        options: &options,
        limits,
        threads,
        progress: &|_| true,
        keep: &mut |_| Ok(()),
    };
    work(&mut grower);
    grower.draft
}

fn grown<G: Playable>(draft: Draft, size: u64, threads: usize) -> Draft {
    made::<G>(draft, threads, |it| it.grow(&[G::default()], size, 30).unwrap())
}

/// Returns how many positions can be reached.
fn assert_consistent<G: Booked>(draft: &Draft, game: &mut G, seen: &mut HashSet<u64>) -> u64 {
    let key = Canonical::of(game).key;
    if !seen.insert(key) {
        return 0;
    }
    let moves = draft.moves(game);
    assert_eq!(moves.iter().filter_map(|it| it.score).max(), Some(draft.0[&key].value.into()));
    let links = moves.iter().filter(|it| !it.is_exit);
    1 + links.map(|it| after(game, it.mv, |child, _| assert_consistent(draft, child, seen))).sum::<u64>()
}

#[test]
fn a_grown_book_is_one_consistent_tree_whatever_the_threads() {
    fn check<G: Playable>() {
        let draft = grown::<G>(Draft::default(), 40, 1);
        assert_eq!(assert_consistent(&draft, &mut G::default(), &mut HashSet::new()), 40);
        assert_eq!(draft.0, grown::<G>(Draft::default(), 40, 2).0);
    }
    check::<Chess>();
    check::<Othello>();
    check::<Gomoku>();
}

#[test]
fn the_embedded_book_is_consistent_and_small() {
    let draft = Draft::of(&Book::embedded::<Othello>().unwrap()).unwrap();
    assert_eq!(assert_consistent(&draft, &mut Othello::default(), &mut HashSet::new()), draft.len());
    assert!(Othello::EMBEDDED_BOOK.len() < 1_000_000);
}

#[test]
fn mirrored_games_are_the_same_positions_and_rare_ones_are_left_out() {
    use crate::formats::Recorded;
    let mut popularity = Popularity::new();
    for line in ["f5d6c3", "c4e3f6", "f5f6"] {
        let record = Othello::default().read_line(line).unwrap();
        popularity.add(&record.start, record.moves());
    }
    let draft = made::<Othello>(Draft::default(), 2, |it| {
        it.build(popularity, 2, |size| assert_eq!(size, 4)).unwrap()
    });
    assert_eq!(assert_consistent(&draft, &mut Othello::default(), &mut HashSet::new()), 4);
    let replies = draft.moves(&mut Othello::default().read_position("e6").unwrap());
    let linked: Vec<_> = replies.iter().filter(|it| !it.is_exit).map(|it| it.mv.name()).collect();
    assert_eq!((linked, replies.len()), (vec!["f4".to_owned()], 2));
}

#[test]
fn the_keys_of_stored_books_never_change() {
    let after_corner =
        |game: Gomoku| Canonical::of(&crate::formats::Recorded::read_position(&game, "b1").unwrap()).key;
    let keys = [
        Canonical::of(&Chess::default()).key,
        Canonical::of(&Othello::default()).key,
        after_corner(Gomoku::default()),
    ];
    assert_eq!(keys, [0x463b_9618_1691_fc9c, 0x8fb258647f36e28d, 0x190b5e46a59ca106]);
}
