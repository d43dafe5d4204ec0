//! Which child a simulation goes on to.

use super::node::Node;

/// An untried move is taken to be worth this much less than its siblings' mean, times the root of their priors.
const UNTRIED_DISCOUNT: f32 = 0.15;

/// The first of the greatest.
#[inline]
fn most_urgent<'a>(children: impl Iterator<Item = (&'a Node, f32)>) -> Option<&'a Node> {
    let keep_better = |best: (Option<&'a Node>, f32), (child, urgency)| {
        if urgency > best.1 { (Some(child), urgency) } else { best }
    };
    children.fold((None, f32::MIN), keep_better).0
}

/// UCB1: w/n + C·√(ln N / n), and an untried child before any other.
fn upper_confidence_bound(child: &Node, log_parent_visits: f32, exploration: f32) -> f32 {
    match child.visits() {
        0 => f32::INFINITY,
        visits => (child.points() + exploration * (log_parent_visits * visits as f32).sqrt()) / visits as f32,
    }
}

pub fn by_ucb1<'a>(
    children: impl Iterator<Item = &'a Node>,
    visits: u32,
    exploration: f32,
) -> Option<&'a Node> {
    let log_visits = (visits.max(1) as f32).ln();
    most_urgent(children.map(|child| (child, upper_confidence_bound(child, log_visits, exploration))))
}

/// Upper confidence bounds with a predictor (PUCT): w/n + C·P·√N / (1 + n), among the children that are not
/// proven won or lost. `mean` is what the parent has been worth to the mover.
#[inline]
pub fn by_puct<'a>(
    children: impl Iterator<Item = &'a Node>,
    visits: u32,
    mean: f32,
    exploration: f32,
) -> Option<&'a Node> {
    let (weight, mut tried_priors, mut untried) =
        (exploration * (visits as f32).sqrt(), 0.0_f32, None::<&Node>);
    let urgency = |child: &Node, worth: f32| worth + weight * child.prior() / (1.0 + child.visits() as f32);
    let tried =
        most_urgent(children.filter(|child| !child.is_lost() && !child.is_won()).filter_map(|child| {
            match child.mean() {
                Some(_) => tried_priors += child.prior(),
                None => untried = untried.filter(|best| best.prior() >= child.prior()).or(Some(child)),
            }
            child.mean().map(|worth| (child, urgency(child, worth)))
        }));
    let guess = mean - UNTRIED_DISCOUNT * tried_priors.sqrt();
    most_urgent(
        tried.into_iter().chain(untried).map(|child| (child, urgency(child, child.mean().unwrap_or(guess)))),
    )
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroU16;

    use super::*;

    fn child(wins: u32, visits: u32) -> Node {
        let node = Node::default();
        node.start(NonZeroU16::MIN, 0.0);
        for visit in 0..visits {
            node.enter();
            node.leave(Some(if visit < wins { 1.0 } else { 0.0 }));
        }
        node
    }

    #[test]
    fn the_textbook_s_example_scores_as_it_says() {
        let children = [child(7, 10), child(5, 8), child(0, 3)];
        for (child, (mean, bonus)) in children.iter().zip([(0.70, 0.55), (0.625, 0.62), (0.0, 1.01)]) {
            for exploration in [0.0, 1.0, 1.4] {
                let score = upper_confidence_bound(child, 21_f32.ln(), exploration);
                assert!((score - (mean + bonus * exploration)).abs() < 0.005, "{score}");
            }
        }
        let chosen = |exploration| by_ucb1(children.iter(), 21, exploration).unwrap().visits();
        assert_eq!([0.5, 1.4, 2.0].map(chosen), [10, 8, 3]);
    }

    #[test]
    fn every_child_is_tried_before_any_is_tried_again() {
        assert_eq!(by_ucb1([child(1, 1), child(0, 0)].iter(), 1, 100.0).unwrap().visits(), 0);
    }
}
