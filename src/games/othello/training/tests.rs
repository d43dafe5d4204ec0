use rand::RngExt;

use super::*;
use crate::game::Game;
use crate::games::othello::{DISC, Square};
use crate::search::Evaluator;
use crate::search::alphabeta::{Settings, Techniques};
use crate::training::Shard;
use crate::training::datagen::Datagen;
use crate::training::train::{Dataset, Trainer, claim_checkpoint};
use crate::training::{Purpose, rng_for};

#[test]
fn training_lowers_the_held_out_loss_and_the_quantised_net_agrees_with_the_trainer() {
    let folder = tempfile::tempdir().unwrap();
    let (output, checkpoint) = (folder.path().join("games"), folder.path().join("checkpoint"));
    let datagen = Datagen {
        start: None,
        games: u64::MAX,
        shard: Shard::WHOLE,
        output: &output,
        positions: 20_000,
        nodes: 1,
        seed: 1,
        threads: 2,
        search: Settings::without_probcut(Techniques::all()),
    };
    datagen.run::<Othello>(&PatternNet::mobility(), |_| {}).unwrap();
    let recipe = Recipe { epochs: 25, ..Othello::RECIPE };
    let data = Dataset::<Othello>::load(&[output], &recipe).unwrap();
    let mut checkpoint = claim_checkpoint(&checkpoint).unwrap();
    let mut trainer = Trainer::resume(recipe, 0, None, &data, &mut checkpoint).unwrap();
    let untrained = trainer.held_out_loss();
    let losses: Vec<f64> =
        (0..recipe.epochs).map(|_| trainer.train_epoch(|_| {}).unwrap().held_out_loss).collect();
    assert!(losses[losses.len() - 1] < 0.7 * untrained, "{untrained} {losses:?}");

    let mut quantised = PatternNet::from_bytes(&trainer.export(None)).unwrap();
    let relabel = |&Sample { own, other, .. }: &Sample| {
        let board = Board { own, other };
        Sample::new(board, quantised.evaluate(&Othello::new(board, crate::game::Side::First)))
    };
    let samples: Vec<Sample> = data.held_out.iter().map(relabel).collect();
    let square_discs =
        Othello::loss(&recipe, &trainer.optimiser.weights, &samples, None) / samples.len() as f64;
    assert!(square_discs < 0.5, "{square_discs}");
}

#[test]
fn the_gradient_matches_finite_differences() {
    let mut rng = rng_for(Purpose::InitialWeights, 1, 0);
    let mut weights = Othello::initial_weights(&Othello::RECIPE, &mut rng);
    weights.iter_mut().for_each(|weight| *weight += 0.1 * (rng.random::<f32>() - 0.5));
    let (samples, mut slopes) = ([Sample::new(Board::START, Score(8 * DISC))], vec![0.0; weights.len()]);
    let objective = |[value, doubt]: gradient::Outputs, target: f32| {
        ((value - target).powi(2) + 3.0 * doubt, [2.0 * (value - target), 3.0])
    };
    gradient::run(&weights, &samples, objective, Some(&mut slopes));
    let steep: Vec<usize> = (0..weights.len()).filter(|&index| slopes[index].abs() > 0.01).collect();
    assert!(steep.len() > 100);
    for index in steep {
        let [lower, higher] = [-0.0005, 0.001].map(|step| {
            weights[index] += step;
            gradient::run(&weights, &samples, objective, None)
        });
        weights[index] -= 0.0005;
        let slope =
            f64::from(slopes[index]) * f64::from(crate::games::othello::evaluation::OUTPUT_DISCS.pow(2));
        assert!(((higher - lower) / 0.001 - slope).abs() < 0.1 + 0.02 * slope.abs(), "weight {index}");
    }
}

#[test]
fn a_target_looks_ahead_as_far_as_the_next_random_move_and_limits_each_swing() {
    let (game, recipe) = (Othello::default(), Recipe { result_weight: 0.5, ..Othello::RECIPE });
    let later =
        [Some(Score(-400)), Some(Score(800)), None, Some(Score(6400))].map(|score| (Square::PASS, score));
    let position = Labelled {
        game: &game,
        game_number: 0,
        mv: game.legal_moves()[0],
        score: Score(200),
        result: 0,
        later: &later,
    };
    assert_eq!({ Othello::sample(&position, &recipe).unwrap().target }, 200 / 2 + 400 / 4 + 800 / 4);

    let limited = Recipe { max_swing: Some(300.0 / DISC as f32), ..recipe };
    assert_eq!({ Othello::sample(&position, &limited).unwrap().target }, 200 / 2 + 400 / 4 + 700 / 4);
}

#[test]
fn imported_weights_are_exported_as_they_were() {
    let file = include_bytes!("../../../../weights/othello.net");
    let data = Dataset { training: Vec::new(), held_out: Vec::new(), held_out_games: 0, hash: 0 };
    assert!(Othello::export(&Othello::import(file).unwrap().0, &data, None) == file);
}

/// A checkpoint is continued if the weights that it knows of began alike.
#[test]
fn training_begins_with_the_weights_that_the_first_release_s_checkpoints_name() {
    const RELEASED_WEIGHTS: usize = 2_005_152;
    let folder = tempfile::tempdir().unwrap();
    let data = Dataset { training: Vec::new(), held_out: Vec::new(), held_out_games: 0, hash: 0 };
    let mut checkpoint = claim_checkpoint(&folder.path().join("checkpoint")).unwrap();
    let trainer = Trainer::<Othello>::resume(Othello::RECIPE, 0, None, &data, &mut checkpoint).unwrap();
    assert_eq!(
        xxhash_rust::xxh3::xxh3_64(&trainer.optimiser.to_bytes_of(RELEASED_WEIGHTS)),
        0xd9bb_f5ed_5a43_c842
    );
    assert!(trainer.optimiser.weights[RELEASED_WEIGHTS..].iter().all(|&later| later == 0.0));
}
