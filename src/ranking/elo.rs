//! Bradley-Terry ratings with sandwich intervals, which unlike the plain ones allow for draws and pairs.

use std::f64::consts::LN_10;

use anyhow::{Context, Result};
use nalgebra::{DMatrix, DVector};

use super::graph::{self, Adjacency};
use super::samples::{mean_payoff, squared_error};
use super::{Samples, Z_95};

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;
/// With fewer samples than this, a normal interval is not to be trusted.
const RELIABLE_SAMPLES: usize = 30;
const MAX_NEWTON_STEPS: usize = 200;
const CONVERGED_STEP: f64 = 1e-10;

pub struct Ratings {
    /// A group comes before those that it beat.
    pub groups: Vec<Group>,
    group_of: Vec<usize>,
    logits: Vec<f64>,
    covariance: DMatrix<f64>,
    is_reliable: Vec<bool>,
}

/// Players who took points from one another, directly or not. Only they have finite differences.
pub struct Group {
    /// Best first.
    pub members: Vec<usize>,
    pub anchor: usize,
    pub anchor_elo: f64,
    /// How many players are beyond its reach: they beat it, directly or not, and never lost a point to it.
    pub players_above: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub elo: f64,
    pub standard_error: f64,
    /// False with few samples, or none that vary.
    pub is_reliable: bool,
}

impl Difference {
    /// Half the width of the 95% interval.
    pub fn margin(self) -> f64 {
        Z_95 * self.standard_error
    }
}

/// One pairing's samples, and its virtual draws.
#[derive(Clone, Copy)]
struct Meeting<'a> {
    players: [usize; 2],
    quarters: &'a [u8],
    prior: f64,
    weight: f64,
    /// Of the first player.
    score: f64,
}

impl<'a> Meeting<'a> {
    fn new(players: [usize; 2], quarters: &'a [u8], prior: f64) -> Self {
        let weight = quarters.len() as f64 + prior;
        let score = 0.5 + mean_payoff(quarters) * (quarters.len() as f64 / weight);
        Self { players, quarters, prior, weight, score }
    }

    fn lead(&self, logits: &DVector<f64>) -> f64 {
        logits[self.players[0]] - logits[self.players[1]]
    }
}

impl Ratings {
    /// A group that lacks `anchor` is anchored on its first player.
    pub fn fit(samples: &Samples, anchor: Option<usize>, prior: f64) -> Result<Self> {
        let count = samples.players;
        let meetings: Vec<Meeting> =
            samples.pairings().map(|(players, quarters)| Meeting::new(players, quarters, prior)).collect();
        let mut ratings = Self {
            groups: groups(count, &meetings, anchor),
            group_of: vec![0; count],
            logits: vec![0.0; count],
            covariance: DMatrix::zeros(count, count),
            is_reliable: vec![false; count],
        };
        for group in 0..ratings.groups.len() {
            ratings.fit_group(group, &meetings).context("the Elo fit is numerically singular")?;
        }
        Ok(ratings)
    }

    fn fit_group(&mut self, index: usize, meetings: &[Meeting]) -> Option<()> {
        let group = &mut self.groups[index];
        // The anchor goes last, where its coordinate is easily dropped.
        group.members.sort_by_key(|&player| player == group.anchor);
        let mut place = vec![None; self.logits.len()];
        group.members.iter().enumerate().for_each(|(local, &player)| place[player] = Some(local));
        let within_group =
            |meeting: &Meeting<'_>| Some([place[meeting.players[0]]?, place[meeting.players[1]]?]);
        let meetings =
            meetings.iter().filter_map(|all| Some(Meeting { players: within_group(all)?, ..*all }));
        let model = Model { free: group.members.len() - 1, meetings: meetings.collect() };
        let logits = model.likeliest_logits()?;
        let covariance = model.covariance(&logits)?;
        for (local, &player) in group.members.iter().enumerate() {
            self.group_of[player] = index;
            self.logits[player] = logits[local];
            self.is_reliable[player] = model.is_reliable(local);
            for (other_local, &other) in group.members.iter().enumerate() {
                self.covariance[(player, other)] =
                    covariance.get((local, other_local)).map_or(0.0, |&cell| cell);
            }
        }
        group.members.sort_by(|&a, &b| self.logits[b].total_cmp(&self.logits[a]).then(a.cmp(&b)));
        Some(())
    }

    /// Gives `anchor` this rating. The anchors of other groups stay at 0.
    pub fn anchored_at(mut self, anchor: usize, elo: f64) -> Self {
        self.groups[self.group_of[anchor]].anchor_elo = elo;
        self
    }

    pub fn group_of(&self, player: usize) -> usize {
        self.group_of[player]
    }

    /// Relative to the anchor of the player's group; `None` for a player alone in one.
    pub fn rating(&self, player: usize) -> Option<Difference> {
        let group = &self.groups[self.group_of[player]];
        let lead = self.difference([player, group.anchor]).filter(|_| group.members.len() > 1)?;
        Some(Difference { elo: group.anchor_elo + lead.elo, ..lead })
    }

    /// How far the first is above the second; `None` across groups.
    pub fn difference(&self, [a, b]: [usize; 2]) -> Option<Difference> {
        let variance = self.covariance[(a, a)] + self.covariance[(b, b)] - 2.0 * self.covariance[(a, b)];
        (self.group_of[a] == self.group_of[b]).then(|| Difference {
            elo: (self.logits[a] - self.logits[b]) * ELO_PER_LOGIT,
            standard_error: variance.max(0.0).sqrt() * ELO_PER_LOGIT,
            is_reliable: self.is_reliable[a] && self.is_reliable[b],
        })
    }

    pub fn expected_score(&self, players: [usize; 2]) -> Option<f64> {
        self.difference(players).map(|difference| logistic(difference.elo / ELO_PER_LOGIT))
    }
}

fn groups(count: usize, meetings: &[Meeting], anchor: Option<usize>) -> Vec<Group> {
    let mut took_points = Adjacency::from_element(count, count, false);
    let mut has_played = vec![false; count];
    for &Meeting { players: [a, b], score, .. } in meetings {
        (took_points[(a, b)], took_points[(b, a)]) = (score > 0.0, score < 1.0);
        (has_played[a], has_played[b]) = (true, true);
    }
    let reaches = graph::reachability(&took_points);
    let group = |members: Vec<usize>| Group {
        anchor_elo: 0.0,
        anchor: anchor.filter(|anchor| members.contains(anchor)).unwrap_or(members[0]),
        players_above: (0..count).filter(|&other| reaches[(other, members[0])]).count() - members.len(),
        members,
    };
    let components = graph::components(count, &graph::edges(&took_points)).members;
    let mut groups: Vec<Group> = components.into_iter().map(group).collect();
    groups.sort_by_key(|group| (!has_played[group.anchor], group.players_above));
    groups
}

fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

/// One group's meetings. Its players are numbered from 0 to `free`, and that last one is held at 0.
struct Model<'a> {
    free: usize,
    meetings: Vec<Meeting<'a>>,
}

impl Model<'_> {
    /// Newton's method, halving any step that overshoots.
    fn likeliest_logits(&self) -> Option<DVector<f64>> {
        let mut logits = DVector::zeros(self.free + 1);
        for _ in 0..MAX_NEWTON_STEPS {
            let mut gradient = DVector::<f64>::zeros(self.free + 1);
            for meeting in &self.meetings {
                let surplus = meeting.weight * (meeting.score - logistic(meeting.lead(&logits)));
                gradient[meeting.players[0]] += surplus;
                gradient[meeting.players[1]] -= surplus;
            }
            let mut step =
                self.information(&logits).cholesky()?.solve(&gradient.remove_row(self.free)).push(0.0);
            let likelihood = self.log_likelihood(&logits);
            while step.amax() > CONVERGED_STEP && self.log_likelihood(&(&logits + &step)) < likelihood {
                step /= 2.0;
            }
            logits += &step;
            if step.amax() <= CONVERGED_STEP {
                break;
            }
        }
        Some(logits)
    }

    fn log_likelihood(&self, logits: &DVector<f64>) -> f64 {
        let term = |meeting: &Meeting| {
            let lead = meeting.lead(logits);
            let softplus = lead.max(0.0) + (-lead.abs()).exp().ln_1p();
            meeting.weight * (meeting.score * lead - softplus)
        };
        self.meetings.iter().map(term).sum()
    }

    fn information(&self, logits: &DVector<f64>) -> DMatrix<f64> {
        self.laplacian(|meeting| {
            let lead = meeting.lead(logits);
            meeting.weight * logistic(lead) * logistic(-lead)
        })
    }

    fn covariance(&self, logits: &DVector<f64>) -> Option<DMatrix<f64>> {
        let bread = self.information(logits).cholesky()?.inverse();
        let filling = self.laplacian(|meeting| {
            let expected = logistic(meeting.lead(logits));
            squared_error(meeting.quarters, expected) + meeting.prior * (0.5 - expected).powi(2)
        });
        Some(&bread * filling * &bread)
    }

    /// The sum of weight · x xᵀ with x = e_a − e_b, without the anchor's row and column.
    fn laplacian(&self, weight: impl Fn(&Meeting) -> f64) -> DMatrix<f64> {
        let mut sum = DMatrix::zeros(self.free + 1, self.free + 1);
        for meeting in &self.meetings {
            let ([a, b], weight) = (meeting.players, weight(meeting));
            sum[(a, a)] += weight;
            sum[(b, b)] += weight;
            sum[(a, b)] -= weight;
            sum[(b, a)] -= weight;
        }
        sum.remove_row(self.free).remove_column(self.free)
    }

    fn is_reliable(&self, player: usize) -> bool {
        let own = self.meetings.iter().filter(|meeting| meeting.players.contains(&player));
        let varies = |meeting: &Meeting| meeting.quarters.iter().any(|&score| score != meeting.quarters[0]);
        let samples: usize = own.clone().map(|meeting| meeting.quarters.len()).sum();
        samples >= RELIABLE_SAMPLES && own.into_iter().any(varies)
    }
}
