use super::*;
use crate::game::{Notation, Score};
use crate::games::gomoku::evaluation::ShapeNet;
use crate::search::Evaluator;
use crate::search::alphabeta::Techniques;
use crate::training::Shard;
use crate::training::datagen::Datagen;
use crate::training::records::for_each_position;
use crate::training::train::{Dataset, Trainer, claim_checkpoint};
use crate::training::{Purpose, SelfPlay, rng_for};

#[test]
fn training_lowers_the_held_out_loss_and_the_quantised_net_agrees_with_the_trainer() {
    let folder = tempfile::tempdir().unwrap();
    let (output, checkpoint) = (folder.path().join("games"), folder.path().join("checkpoint"));
    let datagen = Datagen {
        games: u64::MAX,
        shard: Shard::WHOLE,
        output: &output,
        positions: 8000,
        nodes: 1,
        seed: 1,
        threads: 2,
        techniques: Techniques::all(),
    };
    datagen.run::<Gomoku>(&Gomoku::untrained_evaluator(), |_| {}).unwrap();
    let recipe = Recipe { epochs: 10, ..Gomoku::RECIPE };
    let data = Dataset::<Gomoku>::load(std::slice::from_ref(&output), &recipe).unwrap();
    let mut checkpoint = claim_checkpoint(&checkpoint).unwrap();
    let mut trainer = Trainer::resume(recipe, 0, None, &data, &mut checkpoint).unwrap();
    let untrained = trainer.held_out_loss();
    let losses: Vec<f64> =
        (0..recipe.epochs).map(|_| trainer.train_epoch(|_| {}).unwrap().held_out_loss).collect();
    assert!(losses[losses.len() - 1] < 0.85 * untrained, "{untrained} {losses:?}");

    // The value's loss against a sure loss and against a sure win differ by the value itself.
    let (mut quantised, mut errors) =
        (ShapeNet::new(Weights::from_bytes(&trainer.export(None)).unwrap()), Vec::new());
    for_each_position::<Gomoku>(&[&output], |Labelled { game, mv, game_number, .. }| {
        if game_number < 2 {
            let loss = |expected| {
                gradient::run(&trainer.optimiser.weights, &[Sample::new(game, mv, expected)], None)
            };
            let exact = Score(
                ((loss(0.0) - loss(1.0)) * f64::from(crate::games::gomoku::evaluation::SCORE_UNIT)) as i32,
            );
            quantised.reset(game);
            errors.push((expected_points(quantised.evaluate(game)) - expected_points(exact)).abs());
        }
    })
    .unwrap();
    assert!(errors.len() > 10 && errors.iter().all(|&error| error < 0.03), "{errors:?}");
}

#[test]
fn the_gradient_matches_finite_differences() {
    let mut weights = Gomoku::initial_weights(&Gomoku::RECIPE, &mut rng_for(Purpose::InitialWeights, 1, 0));
    let game = Gomoku::parse_position("h8i9j7").unwrap();
    let (samples, mut slopes) = ([Sample::new(&game, Point::at(9, 7), 0.9)], vec![0.0; weights.len()]);
    gradient::run(&weights, &samples, Some(&mut slopes));
    let steep: Vec<usize> =
        (0..weights.len()).filter(|&index| slopes[index].abs() > 0.01).step_by(2).collect();
    let of_shapes = steep.iter().filter(|&&index| index < Layout::KINDS).count();
    assert!(of_shapes > 10 && steep.len() > 100, "{of_shapes} of {}", steep.len());
    for index in steep {
        let [lower, higher] = [-0.0002, 0.0004].map(|step| {
            weights[index] += step;
            gradient::run(&weights, &samples, None)
        });
        weights[index] -= 0.0002;
        let (slope, measured) = (f64::from(slopes[index]), (higher - lower) / 0.0004);
        assert!(
            (measured - slope).abs() < 0.005 + 0.05 * slope.abs(),
            "weight {index}: {slope} and {measured}"
        );
    }
}

#[test]
fn imported_weights_are_exported_as_they_were() {
    let file = include_bytes!("../../../../weights/gomoku.net");
    let data = Dataset { training: Vec::new(), held_out: Vec::new(), held_out_games: 0, hash: 0 };
    assert!(Gomoku::export(&Gomoku::import(file).unwrap().0, &data, None) == file);
}
