use super::*;
use crate::game::{Notation, Score};
use crate::games::gomoku::evaluation::{RATING_UNIT, SCORE_UNIT, ShapeNet, Weights};
use crate::search::Evaluator;
use crate::search::alphabeta::{Settings, Techniques};
use crate::training::Shard;
use crate::training::datagen::Datagen;
use crate::training::records::for_each_position;
use crate::training::train::{Dataset, Trainer, claim_checkpoint};
use crate::training::{Purpose, SelfPlay, rng_for};

const BY_COLOUR: Recipe = Recipe { shape: Shape { hidden: WIDTH, input_buckets: 2 }, ..Gomoku::RECIPE };

#[test]
fn training_lowers_the_held_out_loss_and_the_quantised_net_agrees_with_the_trainer() {
    let folder = tempfile::tempdir().unwrap();
    let (output, checkpoint) = (folder.path().join("games"), folder.path().join("checkpoint"));
    let datagen = Datagen {
        start: Some("renju".into()),
        games: u64::MAX,
        shard: Shard::WHOLE,
        output: &output,
        positions: 8000,
        nodes: 1,
        seed: 1,
        threads: 2,
        search: Settings::without_probcut(Techniques::all()),
    };
    datagen.run::<Gomoku>(&Gomoku::untrained_evaluator(), |_| {}).unwrap();
    let recipe = Recipe { epochs: 10, ..BY_COLOUR };
    let data = Dataset::<Gomoku>::load(std::slice::from_ref(&output), &recipe).unwrap();
    let mut checkpoint = claim_checkpoint(&checkpoint).unwrap();
    let mut trainer = Trainer::resume(recipe, 0, None, &data, &mut checkpoint).unwrap();
    let untrained = trainer.held_out_loss();
    let losses: Vec<f64> =
        (0..recipe.epochs).map(|_| trainer.train_epoch(|_| {}).unwrap().held_out_loss).collect();
    assert!(losses[losses.len() - 1] < 0.95 * untrained, "{untrained} {losses:?}");

    let mut quantised = ShapeNet::new(Weights::from_bytes(&trainer.export(None)).unwrap());
    let (mut value_errors, mut policy_errors) = (Vec::new(), Vec::new());
    for_each_position::<Gomoku>(&[&output], |Labelled { game, game_number, .. }| {
        let mut moves = Points::new();
        if game_number < 2 && !game.add_candidates(&mut moves) {
            let loss = |mv, expected| {
                gradient::run(&trainer.optimiser.weights, &[Sample::new(game, mv, expected)], None) as f32
            };
            let (ends, mut ratings) = ([moves[0], moves[moves.len() / 2]], [0; 2]);
            let (mut replayed, [last, own]) = (game.clone(), game.recent_moves());
            (0..2).for_each(|_| replayed.undo());
            quantised.reset(&replayed);
            for mv in [own, last] {
                replayed.play(mv);
                quantised.push(&replayed);
            }
            quantised.rate(game, &ends, &mut ratings);
            // The losses against a sure loss and a sure win differ by the value, and those of two moves by their ratings.
            let value = Score(((loss(ends[0], 0.0) - loss(ends[0], 1.0)) * SCORE_UNIT) as i32);
            value_errors.push((expected_points(quantised.evaluate(game)) - expected_points(value)).abs());
            let lead = (loss(ends[1], 0.5) - loss(ends[0], 0.5)) / gradient::POLICY_WEIGHT;
            policy_errors.push(((ratings[0] - ratings[1]) as f32 / RATING_UNIT as f32 - lead).abs());
        }
    })
    .unwrap();
    assert!(value_errors.len() > 10 && value_errors.iter().all(|&error| error < 0.03), "{value_errors:?}");
    assert!(policy_errors.iter().all(|&error| error < 0.1), "{policy_errors:?}");
}

#[test]
fn the_gradient_matches_finite_differences() {
    let mut rng = rng_for(Purpose::InitialWeights, 1, 0);
    let mut weights = Gomoku::initial_weights(&BY_COLOUR, &mut rng);
    let of_crowding = &mut weights[Layout::VALUES + Layout::HEAD..][Head::HIDDEN_OF_CROWDING * LANES..];
    of_crowding.fill_with(|| random_weight(INITIAL_HEAD_RANGE, &mut rng));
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
    let file = include_bytes!("../../../../weights/gomoku-renju.net");
    let data = Dataset { training: Vec::new(), held_out: Vec::new(), held_out_games: 0, hash: 0 };
    assert!(Gomoku::export(&Gomoku::import(file).unwrap().0, &data, None) == file);
}
