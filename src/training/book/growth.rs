//! Adding positions to a book: those of games, or those that drop-out expansion picks.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use anyhow::Result;

use super::Draft;
use crate::engine::book::file::Entry;
use crate::engine::book::{Booked, Canonical, after};
use crate::engine::options::Options;
use crate::engine::{Assets, DisplayedScore, Playable, Searcher};
use crate::search::Limits;
use crate::training::jobs;

/// A forced win counts as this many hundredths.
const WIN: i16 = 30_000;
/// Values go up the tree, and the book may be saved, after a round of searches. A large book takes longer rounds.
const ROUND: std::ops::RangeInclusive<u64> = 8..=128;
const POSITIONS_PER_SEARCH: u64 = 32;
const MAX_POSITIONS_PER_SEARCH: u64 = 2000;

/// How many games have reached each position.
pub struct Popularity<G> {
    counts: HashMap<u64, u32>,
    starts: HashMap<u64, G>,
}

impl<G: Booked> Popularity<G> {
    pub fn new() -> Self {
        Self { counts: HashMap::new(), starts: HashMap::new() }
    }

    /// Counts the game up to its first null move or foul.
    pub fn add(&mut self, start: &G, moves: impl Iterator<Item = G::Move>) {
        let (mut game, first) = (start.clone(), Canonical::of(start).key);
        self.starts.entry(first).or_insert_with(|| start.clone());
        let key_after = |mv| game.is_legal(mv).then(|| game.play(mv)).map(|()| Canonical::of(&game).key);
        for key in moves.map_while(key_after).chain([first]).collect::<HashSet<_>>() {
            *self.counts.entry(key).or_default() += 1;
        }
    }
}

pub struct Grower<'a, G: Playable> {
    pub draft: Draft,
    pub assets: &'a Assets<G>,
    /// Of a searcher with one thread.
    pub options: &'a Options,
    pub limits: Limits,
    pub threads: usize,
    /// Hears the book's size after each search, and says whether to go on.
    pub progress: &'a dyn Fn(u64) -> bool,
    /// Sees the book whenever its values are consistent.
    pub keep: &'a mut dyn FnMut(&Draft) -> Result<()>,
}

impl<G: Playable> Grower<'_, G> {
    /// Adds the positions that at least `min_games` games have reached. `expect` hears the size that this will give.
    pub fn build(
        &mut self,
        popularity: Popularity<G>,
        min_games: u32,
        expect: impl FnOnce(u64),
    ) -> Result<()> {
        let Popularity { counts, starts } = popularity;
        let mut starts: Vec<_> = starts.into_iter().collect();
        starts.sort_by_key(|&(key, _)| key);
        let roots: Vec<G> = starts.into_iter().map(|(_, game)| game).collect();
        let mut unvisited =
            counts.into_iter().filter(|&(_, games)| games >= min_games).map(|(key, _)| key).collect();
        let mut positions = Vec::new();
        roots.iter().for_each(|root| list_from_the_leaves(&mut root.clone(), &mut unvisited, &mut positions));
        let coming: HashSet<u64> = positions.iter().map(|game| Canonical::of(game).key).collect();
        expect(self.draft.len() + coming.iter().filter(|key| !self.draft.0.contains_key(key)).count() as u64);
        // Each comes after all that follows it, so a book that is saved half-way lacks no position's best move.
        let mut rest = &positions[..];
        while let (round, later) = rest.split_at(self.round().min(rest.len()))
            && !round.is_empty()
        {
            let due =
                round.iter().filter(|game| self.needs_search(game, &coming)).map(|game| vec![game.clone()]);
            if !self.search_round(&due.collect::<Vec<_>>(), &coming, &roots)? {
                break;
            }
            rest = later;
        }
        Ok(())
    }

    /// Grows the book below the first of `roots` until it has `size` positions, or has no more exits.
    pub fn grow(&mut self, roots: &[G], size: u64, ply_cost: i32) -> Result<()> {
        while self.draft.len() < size {
            let count = self.round().min((size - self.draft.len()) as usize);
            let (tasks, coming) = self.cheapest_exits(&roots[0], count, ply_cost);
            if tasks.is_empty() || !self.search_round(&tasks, &coming, roots)? {
                break;
            }
        }
        Ok(())
    }

    fn round(&self) -> usize {
        let size = self.draft.len();
        let usual = (size / POSITIONS_PER_SEARCH).clamp(*ROUND.start(), *ROUND.end());
        (usual.max(size / MAX_POSITIONS_PER_SEARCH) as usize).max(self.threads)
    }

    /// Drop-out expansion, after Lincke. An exit costs what the moves on the way to it lose against the best ones, and
    /// `ply_cost` for each of them. Returns the positions to search for each of the cheapest, and the new ones' keys.
    fn cheapest_exits(&self, root: &G, count: usize, ply_cost: i32) -> (Vec<Vec<G>>, HashSet<u64>) {
        let (mut tasks, mut coming, mut seen) = (Vec::new(), HashSet::new(), HashSet::new());
        // Each step has the number of the one before it, and its move.
        let (mut steps, mut queue) = (vec![None], BinaryHeap::from([Reverse((0, 0))]));
        while tasks.len() < count
            && let Some(Reverse((cost, step))) = queue.pop()
        {
            let mut line: Vec<_> = std::iter::successors(steps[step], |&(before, _)| steps[before]).collect();
            let (mut game, mut parent) = (root.clone(), None);
            while let Some((_, mv)) = line.pop() {
                parent = line.is_empty().then(|| game.clone());
                game.play(mv);
                game.legal_moves().into_iter().filter(|&it| G::is_pass(it)).for_each(|pass| game.play(pass));
            }
            let key = Canonical::of(&game).key;
            if game.outcome().is_some() || !seen.insert(key) {
                continue;
            } else if !self.draft.0.contains_key(&key) {
                coming.insert(key);
                tasks.push([game].into_iter().chain(parent).collect());
                continue;
            } else if self.needs_search(&game, &HashSet::new()) {
                tasks.push(vec![game.clone()]);
            }
            let moves = self.draft.moves(&mut game);
            let best = moves.iter().filter_map(|it| it.score).max().unwrap_or_default();
            for found in moves {
                queue.push(Reverse((cost + ply_cost + best - found.score.unwrap_or(best), steps.len())));
                steps.push(Some((step, found.mv)));
            }
        }
        (tasks, coming)
    }

    fn exits(draft: &Draft, game: &G, coming: &HashSet<u64>) -> Vec<G::Move> {
        let (mut moves, mut game) = (game.legal_moves(), game.clone());
        moves.retain(|&mv| {
            let key = after(&mut game, mv, |child, _| Canonical::of(child).key);
            !draft.0.contains_key(&key) && !coming.contains(&key)
        });
        moves
    }

    /// Whether the position is new, or its exit now leads into the book.
    fn needs_search(&self, game: &G, coming: &HashSet<u64>) -> bool {
        let (canonical, exits) = (Canonical::of(game), Self::exits(&self.draft, game, coming));
        let is_exit = |bits| exits.iter().any(|&mv| canonical.is_stored_as(game, mv, bits));
        self.draft
            .0
            .get(&canonical.key)
            .is_none_or(|entry| !exits.is_empty() && !entry.exit.is_some_and(is_exit))
    }

    /// Returns whether to go on.
    fn search_round(&mut self, tasks: &[Vec<G>], coming: &HashSet<u64>, roots: &[G]) -> Result<bool> {
        let (draft, limits, progress) = (&self.draft, self.limits, self.progress);
        let (mut found, mut size, mut goes_on) = (Vec::new(), draft.len(), true);
        let work = |searcher: &mut Searcher<G>, task: u64| {
            // So that the book does not depend on which thread took a task.
            searcher.clear();
            let search = |game| search_exit(searcher, game, Self::exits(draft, game, coming), limits);
            tasks[task as usize].iter().map(search).collect::<Vec<_>>()
        };
        let take = |entries: Vec<(u64, Entry)>| {
            size += entries.iter().filter(|(key, _)| !draft.0.contains_key(key)).count() as u64;
            found.extend(entries);
            goes_on = progress(size);
            Ok(goes_on)
        };
        let searcher = || Searcher::new(self.assets, self.options.clone());
        jobs::run_in_order(0..tasks.len() as u64, self.threads.min(tasks.len()), searcher, work, take)?;
        if !found.is_empty() {
            self.draft.0.extend(found);
            self.draft.propagate(roots);
            (self.keep)(&self.draft)?;
        }
        Ok(goes_on)
    }
}

fn search_exit<G: Playable>(
    searcher: &mut Searcher<G>,
    game: &G,
    exits: Vec<G::Move>,
    limits: Limits,
) -> (u64, Entry) {
    let (canonical, has_exits) = (Canonical::of(game), !exits.is_empty());
    let report = searcher.search_only(game, exits, limits);
    let value = match searcher.show(game, report.lines[0].score) {
        DisplayedScore::Centipawns(hundredths) => hundredths.clamp((-WIN).into(), WIN.into()) as i16,
        DisplayedScore::Mate(moves) => {
            if moves > 0 {
                WIN
            } else {
                -WIN
            }
        }
    };
    let exit = has_exits.then(|| canonical.stored(game, report.lines[0].moves[0]));
    (canonical.key, Entry { value, exit, exit_value: value, depth: report.depth as u16 })
}

fn list_from_the_leaves<G: Booked>(game: &mut G, unvisited: &mut HashSet<u64>, positions: &mut Vec<G>) {
    if game.outcome().is_none() && unvisited.remove(&Canonical::of(game).key) {
        for mv in game.legal_moves() {
            after(game, mv, |child, _| list_from_the_leaves(child, unvisited, positions));
        }
        let mut position = game.clone();
        position.trim_history();
        positions.push(position);
    }
}
