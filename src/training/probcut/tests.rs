use std::collections::BTreeSet;

use super::audit::{Audit, Findings, Reach};
use super::calibrate::Samples;
use super::fit::Fitter;
use super::sampling::Sample;
use super::*;
use crate::engine::options::Options;
use crate::engine::{Assets, Playable};
use crate::games::chess::Chess;
use crate::games::othello::Othello;
use crate::search::alphabeta::Techniques;
use crate::search::alphabeta::probcut::{ProbCutTable, Row, feature_names};

/// Audits the embedded table with each σ multiplied by `factor`.
fn audit<G: Calibrated + Playable>(heuristic_pruning: bool, max_height: Depth, factor: f64) -> Findings {
    let mut options = Options::default().with_probcut();
    options.heuristic_pruning = heuristic_pruning;
    let mut assets = Assets::<G>::load(&options).unwrap();
    for fit in &mut assets.table.fits {
        let rows = fit.rows.iter_mut().chain(fit.position.iter_mut().flat_map(|it| &mut it.rows));
        rows.for_each(|row| row.sigma *= factor);
    }
    let (settings, fit) = (&assets.settings(&options), assets.fit(&options).unwrap());
    let audit =
        Audit::<G> { start: G::default(), evaluator: &assets.evaluator, settings, fit, seed: 0, threads: 2 };
    audit.run(Reach::up_to(max_height), 2500, |_| {}).unwrap()
}

#[test]
fn the_embedded_table_passes_its_audit() {
    for findings in
        [audit::<Chess>(true, 8, 1.0), audit::<Chess>(false, 3, 1.0), audit::<Othello>(true, 5, 1.0)]
    {
        assert!(findings.passed && findings.pooled.cuts >= 2500, "{:?}", findings.pooled);
    }
}

#[test]
fn a_table_with_sigma_halved_fails() {
    for findings in [audit::<Chess>(true, 6, 0.5), audit::<Othello>(true, 4, 0.5)] {
        assert!(!findings.tails_passed && !findings.passed, "{:?}", findings.pooled);
    }
}

#[test]
fn a_table_with_sigma_quadrupled_fails() {
    let findings = audit::<Chess>(false, 2, 4.0);
    assert!(findings.cuts_passed && !findings.passed, "{:?}", findings.pooled);
}

/// Scores that drift further from the first with each ply, up to depth 4.
fn drifting_samples() -> Vec<Sample> {
    let sample = |index: i32| {
        let scores = (0..=4).map(|depth| index % 101 * 5 + depth * (index % 7 - 3) * 10).collect();
        Sample { stage: (index % 3) as usize, scores, ..Sample::default() }
    };
    (0..3 * 7 * 101).map(sample).collect()
}

fn fit(samples: &Samples) -> (ProbCutTable, BTreeSet<usize>) {
    let overrule =
        |design| Design { linear: Thresholds::new(1.5, &[]), pairs: "4:0 16:0".parse().unwrap(), ..design };
    fitter::<Chess>(Chess::designs().into_iter().map(overrule).collect()).fit(samples)
}

fn fitter<G: Calibrated>(designs: Vec<Design>) -> Fitter<G> {
    Fitter::new(String::new(), Techniques::all(), designs)
}

#[test]
fn rows_beyond_the_samples_are_marked_and_wider() {
    let (table, _) = fit(&vec![drifting_samples(), drifting_samples()]);
    let [sampled, beyond] = [0, 1].map(|row| table.fits[0].rows[row]);
    assert_eq!((sampled.samples, sampled.extrapolated, beyond.extrapolated), (707, false, true));
    assert!((sampled.a - 1.0).abs() < 1e-9 && (sampled.sigma - 80.0).abs() < 1.0, "{sampled:?}");
    assert!((beyond.sigma / sampled.sigma - 2.0).abs() < 1e-9, "{beyond:?}");
}

#[test]
fn a_row_beyond_thin_ones_is_their_mean() {
    let sample = |index: i32| {
        let scores = [0, 0, 30, 60, 120].map(|rise| index % 101 * 5 + rise).into();
        Sample { stage: (index % 3) as usize, scores, ..Sample::default() }
    };
    let intercept = |count| fit(&vec![(0..3 * count).map(sample).collect(); 2]).0.fits[0].rows[1].b.round();
    assert_eq!([500, 300, 100].map(intercept), [120.0, 90.0, 70.0]);
}

#[test]
fn a_stage_with_too_few_samples_gets_no_rows_and_not_a_guess() {
    let (table, short_stages) = fit(&vec![drifting_samples(), drifting_samples()[..30].to_vec()]);
    assert_eq!((table.fits[1].rows.len(), short_stages), (0, [0, 1, 2].into()));
}

#[test]
fn no_row_is_extrapolated_from_a_depth_against_itself() {
    let shallow = |sample: Sample| Sample { scores: sample.scores[..2].to_vec(), ..sample };
    let design = Design { pairs: "3:1".parse().unwrap(), endgame: None, ..Othello::design(false) };
    let (table, _) =
        fitter::<Othello>(vec![design]).fit(&vec![drifting_samples().into_iter().map(shallow).collect()]);
    assert_eq!(table.fits[0].rows, []);
}

#[test]
fn an_extrapolated_row_keeps_the_swing_of_its_own_parity() {
    let sample = |index: i32| {
        let scores =
            (0..=5).map(|depth| index % 101 * 5 + depth * (index % 7 - 3) + depth % 2 * 200).collect();
        Sample { stage: (index % 5) as usize, scores, ..Sample::default() }
    };
    let design = Design { pairs: "12:4 13:5 14:5".parse().unwrap(), endgame: None, ..Othello::design(false) };
    let (table, _) = fitter::<Othello>(vec![design]).fit(&vec![(0..5 * 7 * 101).map(sample).collect()]);
    let intercepts: Vec<f64> = table.fits[0].rows[..3].iter().map(|row| (row.b / 100.0).round()).collect();
    assert_eq!(intercepts, [0.0, 0.0, -2.0]);
}

#[test]
fn the_position_model_has_every_stage_that_the_linear_one_has() {
    let features = vec![0; feature_names::<Chess>().len()];
    let high_in_stage_1 = |sample: Sample| Sample {
        height: if sample.stage == 1 { 6 } else { 1 },
        features: features.clone(),
        ..sample
    };
    let design = Design { pairs: "1:0 4:2".parse().unwrap(), ..Chess::design(false) };
    let (table, _) = fitter::<Chess>(vec![design])
        .fit(&vec![drifting_samples().into_iter().map(high_in_stage_1).collect()]);
    let stages = |rows: &[Row]| rows.iter().map(|row| row.stage).collect::<BTreeSet<_>>();
    assert_eq!(table.fits[0].position.len(), 2);
    for rows in table.fits[0].position.iter().map(|it| &it.rows).chain([&table.fits[0].rows]) {
        assert_eq!(stages(rows), [0, 1, 2].into());
    }
}
