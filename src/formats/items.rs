//! The games or positions of a file, one at a time. A bad one costs only itself.

use anyhow::{Error, Result};
use rayon::prelude::*;

/// A file of another kind would otherwise fill the screen.
const MAX_NAMED: u64 = 100;

/// Each with its line, or in a binary file its number.
pub type Items<'a, T> = Box<dyn Iterator<Item = (u64, Result<T>)> + 'a>;

/// The fault of the file rather than of one item.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct Unreadable(Error);

/// The items that `next` reads. They end at its first error.
pub fn items<'a, T>(mut next: impl FnMut() -> Result<Option<(u64, Result<T>)>> + 'a) -> Items<'a, T> {
    let mut has_failed = false;
    Box::new(std::iter::from_fn(move || {
        let item = if has_failed { Ok(None) } else { next() };
        has_failed = item.is_err();
        item.unwrap_or_else(|error| Some((0, Err(Unreadable(error).into()))))
    }))
}

/// Like `map`, on all cores. The next `batch` items are read while the last are worked on.
pub fn map_in_parallel<A: Send, B: Send>(
    mut items: impl Iterator<Item = A>,
    batch: usize,
    work: impl Fn(A) -> B + Sync,
) -> impl Iterator<Item = B> {
    let mut next: Vec<A> = items.by_ref().take(batch).collect();
    let next_batch = move || {
        let (current, mut done) = (std::mem::take(&mut next), Vec::new());
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| done = current.into_par_iter().map(&work).collect());
            next.extend(items.by_ref().take(batch));
        });
        Some(done).filter(|done| !done.is_empty())
    };
    std::iter::from_fn(next_batch).flatten()
}

/// Passes the sound items of a file on, and names and counts the others.
pub struct Sifter {
    /// Such as `games.pgn, line`.
    place: String,
    level: log::Level,
    pub sound: u64,
    pub bad: u64,
}

impl Sifter {
    /// `unit` is what the items' numbers count.
    pub fn new(file: &str, unit: &str, level: log::Level) -> Self {
        Self { place: format!("{file}, {unit}"), level, sound: 0, bad: 0 }
    }

    /// The next sound item. Fails only if the file cannot be read on.
    pub fn next<T>(
        &mut self,
        items: &mut impl Iterator<Item = (u64, Result<T>)>,
    ) -> Result<Option<(u64, T)>> {
        for (number, item) in items {
            match item {
                Ok(item) => {
                    self.sound += 1;
                    return Ok(Some((number, item)));
                }
                Err(error) if error.is::<Unreadable>() => return Err(error),
                Err(error) if self.bad < MAX_NAMED => {
                    log::log!(self.level, "{} {number}: {error:#}", self.place)
                }
                Err(_) if self.bad == MAX_NAMED => {
                    log::log!(self.level, "{} {number}: from here on, faults are only counted", self.place)
                }
                Err(_) => {}
            }
            self.bad += 1;
        }
        Ok(None)
    }
}
