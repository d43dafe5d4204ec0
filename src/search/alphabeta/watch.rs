//! Deciding, between nodes and between iterations, whether a search goes on.

use std::time::{Duration, Instant};

use crate::search::clock::{Budget, Trend};
use crate::search::{Order, Supervisor};

/// About a third of a millisecond.
const NODES_BETWEEN_LOOKS: u64 = 512;
/// A search with no time at all still gets this many nodes for its first iteration.
pub(super) const NODES_OF_GRACE: u64 = 2048;

/// One thread's limits, and its line to the supervisor.
pub struct Watch<'a, M> {
    pub supervisor: &'a mut dyn Supervisor<M>,
    budget: Budget,
    node_limit: u64,
    started: Instant,
}

impl<'a, M> Watch<'a, M> {
    pub fn new(
        supervisor: &'a mut dyn Supervisor<M>,
        budget: Budget,
        node_limit: Option<u64>,
        started: Instant,
    ) -> Self {
        Self { supervisor, budget, node_limit: node_limit.unwrap_or(u64::MAX), started }
    }

    /// For a thread that only the shared flag stops.
    pub fn unlimited(supervisor: &'a mut dyn Supervisor<M>) -> Self {
        Self::new(supervisor, Budget::default(), None, Instant::now())
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// How many more nodes may be searched before the next look, or `None` if the search must stop.
    pub(super) fn allowance(&mut self, nodes: u64) -> Option<u64> {
        let has_time = self.while_on_clock(|budget, on_clock| !budget.is_spent(on_clock));
        (has_time && nodes < self.node_limit).then(|| NODES_BETWEEN_LOOKS.min(self.node_limit - nodes))
    }

    pub fn allows_iteration(&mut self, nodes: u64, trend: Trend) -> bool {
        let searched = self.elapsed();
        nodes < self.node_limit
            && self.while_on_clock(|budget, on_clock| budget.allows_iteration(searched, on_clock, trend))
    }

    fn while_on_clock(&mut self, may_go_on: impl FnOnce(&Budget, Duration) -> bool) -> bool {
        match self.supervisor.order() {
            Order::Stop => false,
            Order::Ponder => true,
            Order::Search(since) => may_go_on(&self.budget, since.unwrap_or(self.started).elapsed()),
        }
    }
}
