//! Running numbered jobs on several threads, with the results in order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::thread;

use anyhow::Result;
use parking_lot::Mutex;

use crate::search::STACK_BYTES;

/// Runs `work` on each job and hands the results to `take` in the jobs' order, while it returns `true`.
/// Each thread gets a state of its own from `prepare`.
pub fn run_in_order<State: Send, Output: Send>(
    jobs: Range<u64>,
    threads: usize,
    prepare: impl Fn() -> Result<State>,
    work: impl Fn(&mut State, u64) -> Output + Sync,
    mut take: impl FnMut(Output) -> Result<bool>,
) -> Result<()> {
    let mut next_to_take = jobs.start;
    let unclaimed = Mutex::new(jobs);
    let claim = || unclaimed.lock().next();
    thread::scope(|scope| {
        // Dropping the receiver, on any way out of here, ends the threads after their current job.
        let (sender, receiver) = crossbeam_channel::bounded(16 * threads);
        for _ in 0..threads {
            let (mut state, sender, work, claim) = (prepare()?, sender.clone(), &work, &claim);
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                while let Some(job) = claim()
                    && sender.send((job, work(&mut state, job))).is_ok()
                {}
            })?;
        }
        drop(sender);
        let mut early = BTreeMap::new();
        for (job, output) in receiver {
            early.insert(job, output);
            while let Some(output) = early.remove(&next_to_take) {
                next_to_take += 1;
                if !take(output)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    })
}
