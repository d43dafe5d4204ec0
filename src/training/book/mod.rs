//! A book in the making. A position's value is the best of its exit's and those of the positions that follow it.

mod growth;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use anyhow::Result;
pub use growth::{Grower, Popularity};

use crate::engine::book::file::{self, Entry};
use crate::engine::book::{Book, BookMove, Booked, Canonical, Imported, after, valued_moves};

#[derive(Default)]
pub struct Draft(HashMap<u64, Entry>);

impl Draft {
    pub fn of(book: &Book) -> Result<Self> {
        Ok(Self(book.records().entries()?.into_iter().collect()))
    }

    pub fn len(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn write<G: Booked>(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut entries: Vec<_> = self.0.iter().map(|(&key, &entry)| (key, entry)).collect();
        entries.sort_unstable_by_key(|&(key, _)| key);
        file::write(G::NAME, &entries, out)
    }

    /// A position that the book has already stays as it is.
    pub fn import<G: Booked>(&mut self, Imported { game, value, exit, depth }: Imported<G>) {
        let canonical = Canonical::of(&game);
        let (exit, exit_value) =
            exit.map_or((None, 0), |(mv, value)| (Some(canonical.stored(&game, mv)), value));
        self.0.entry(canonical.key).or_insert(Entry { value, exit, exit_value, depth });
    }

    fn moves<G: Booked>(&self, game: &mut G) -> Vec<BookMove<G::Move>> {
        valued_moves(game, &|key| self.0.get(&key).copied())
    }

    /// Negamax over all that follows each of `roots`.
    pub fn propagate<G: Booked>(&mut self, roots: &[G]) {
        let (mut done, mut line) = (HashSet::new(), HashSet::new());
        roots.iter().for_each(|root| _ = self.value(&mut root.clone(), &mut done, &mut line));
    }

    /// `None` for a position that is not in the book, or that repeats one of `line`.
    fn value<G: Booked>(
        &mut self,
        game: &mut G,
        done: &mut HashSet<u64>,
        line: &mut HashSet<u64>,
    ) -> Option<i32> {
        let key = Canonical::of(game).key;
        let stored = self.0.get(&key).filter(|_| !line.contains(&key))?.value.into();
        if !done.insert(key) {
            return Some(stored);
        }
        line.insert(key);
        let moves = self.moves(game);
        let value_of = |BookMove { mv, score, is_exit, .. }| match is_exit {
            true => score,
            false => after(game, mv, |child, sign| Some(sign * self.value(child, done, line)?)),
        };
        let best = moves.into_iter().filter_map(value_of).max().unwrap_or(stored);
        line.remove(&key);
        self.0.entry(key).and_modify(|entry| entry.value = best as i16);
        Some(best)
    }
}
