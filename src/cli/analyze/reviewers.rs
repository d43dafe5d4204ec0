//! Threads that each review whole games, which gains more than sharing one search does.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender, bounded, unbounded};
use indicatif::ProgressBar;

use crate::analysis::Review;
use crate::engine::options::Options;
use crate::engine::{Assets, Playable, Searcher};
use crate::formats::Record;
use crate::search::{Limits, Order, STACK_BYTES, Supervisor};

/// When this is dropped, the threads leave their work.
pub struct Reviewers<G: Playable> {
    jobs: Sender<(Record<G>, Sender<Review>)>,
    dismissal: Dismissal,
}

#[derive(Clone, Default)]
struct Dismissal(Arc<AtomicBool>);

impl<M> Supervisor<M> for Dismissal {
    fn order(&mut self) -> Order {
        if self.0.load(Relaxed) { Order::Stop } else { Order::Search(None) }
    }
}

impl<G: Playable> Reviewers<G> {
    /// The options' threads are shared out among `count` reviewers.
    pub fn start(
        assets: &Assets<G>,
        options: &Options,
        count: usize,
        limits: Limits,
        bar: &ProgressBar,
    ) -> Result<Self> {
        let (jobs, waiting) = unbounded();
        let reviewers = Self { jobs, dismissal: Dismissal::default() };
        for _ in 0..count {
            let mut options = options.clone();
            options.threads /= count as u64;
            let mut searcher = Searcher::new(assets, options)?;
            let (waiting, mut dismissal, bar) = (waiting.clone(), reviewers.dismissal.clone(), bar.clone());
            thread::Builder::new().name("reviewer".into()).stack_size(STACK_BYTES).spawn(move || {
                waiting.iter().try_for_each(|(record, answer)| {
                    answer.send(searcher.review(&record, limits, &mut dismissal, || bar.inc(1))?).ok()
                })
            })?;
        }
        Ok(reviewers)
    }

    pub fn ask(&self, record: Record<G>) -> Receiver<Review> {
        let (answer, review) = bounded(1);
        // If no thread is left to take the job, the receiver says so.
        let _ = self.jobs.send((record, answer));
        review
    }
}

impl<G: Playable> Drop for Reviewers<G> {
    fn drop(&mut self) {
        self.dismissal.0.store(true, Relaxed);
    }
}
