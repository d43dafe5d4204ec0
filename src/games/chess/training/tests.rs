use std::path::PathBuf;

use tempfile::TempDir;

use super::*;
use crate::games::chess::Chess;
use crate::games::chess::nnue::Nnue;
use crate::search::Evaluator;
use crate::search::alphabeta::Techniques;
use crate::training::Shard;
use crate::training::datagen::Datagen;
use crate::training::records::for_each_position;
use crate::training::train::{Dataset, Trainer, claim_checkpoint};
use crate::training::{Purpose, rng_for};

const RECIPE: Recipe =
    Recipe { hidden: 32, epochs: 10, learning_rate: 0.005, weight_decay: 0.1, result_weight: 0.0 };

fn games(positions: u64) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("games");
    let datagen = Datagen {
        games: u64::MAX,
        shard: Shard::WHOLE,
        output: &output,
        positions,
        nodes: 1,
        seed: 1,
        threads: 2,
        techniques: Techniques::all(),
    };
    datagen.run::<Chess>(&Nnue::new(Network::material()), |_| {}).unwrap();
    (folder, output)
}

#[test]
fn training_lowers_the_held_out_loss_and_the_quantised_net_agrees_with_the_trainer() {
    let (folder, file) = games(100_000);
    let (data, checkpoint) = (
        Dataset::<Chess>::load(std::slice::from_ref(&file), &RECIPE).unwrap(),
        folder.path().join("checkpoint"),
    );
    let mut checkpoint = claim_checkpoint(&checkpoint).unwrap();
    let mut trainer = Trainer::resume(RECIPE, 1, None, &data, &mut checkpoint).unwrap();
    let untrained = trainer.held_out_loss();
    let losses: Vec<f64> =
        (0..RECIPE.epochs).map(|_| trainer.train_epoch(|_| {}).unwrap().held_out_loss).collect();
    assert!(losses[losses.len() - 1] < untrained / 2.0, "{untrained} {losses:?}");

    let (mut quantised, mut pass) =
        (Nnue::new(Network::from_bytes(&trainer.export(None)).unwrap()), Pass::new(RECIPE.hidden));
    let (mut error, mut size) = (0.0, 0.0);
    for_each_position::<Chess>(&[&file], |position| {
        quantised.reset(position.game);
        let float = pass.score(&trainer.optimiser.weights, &Sample::new(position.game, 0.5, 0));
        error += (quantised.evaluate(position.game).0 as f32 - float).abs();
        size += float.abs();
    })
    .unwrap();
    // Output weights are rounded to 64ths, which is coarse for a net this small and this briefly trained.
    assert!(error < 0.05 * size, "{error} of {size}");
}

#[test]
fn the_gradient_matches_finite_differences() {
    let samples = [Sample::new(&Chess::default(), 0.7, 1)];
    let network = Chess::initial_weights(&RECIPE, &mut rng_for(Purpose::InitialWeights, 1, 0));
    let (mut pass, mut gradient) = (Pass::new(32), FloatNetwork::zeroed(32));
    pass.run(&network, &samples, 0.5, Some(&mut gradient));
    let steep: Vec<usize> =
        (0..network.values.len()).filter(|&index| gradient.values[index].abs() > 1e-3).collect();
    assert!(steep.len() > 100);
    for index in steep {
        let [lower, higher] = [-0.004, 0.004].map(|step| {
            let mut moved = network.clone();
            moved.values[index] += step;
            pass.run(&moved, &samples, 0.5, None)
        });
        let slope = f64::from(gradient.values[index]);
        assert!(((higher - lower) / 0.008 - slope).abs() < 4e-4 + 0.02 * slope.abs(), "weight {index}");
    }
}

#[test]
fn restarts_and_threads_do_not_change_the_weights() {
    let (folder, file) = games(20_000);
    let (data, recipe) = (Dataset::<Chess>::load(&[file], &RECIPE).unwrap(), Recipe { epochs: 3, ..RECIPE });
    let train = |name: &str, threads, epochs| {
        let checkpoint = folder.path().join(name);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut checkpoint = claim_checkpoint(&checkpoint).unwrap();
            let mut trainer = Trainer::resume(recipe, 1, None, &data, &mut checkpoint).unwrap();
            for _ in 0..epochs {
                trainer.train_epoch(|_| {}).unwrap();
            }
            trainer.optimiser.to_bytes()
        })
    };
    train("interrupted", 3, 1);
    assert!(train("interrupted", 2, 2) == train("straight", 1, 3));
    let mut checkpoint = claim_checkpoint(&folder.path().join("straight")).unwrap();
    let other = Trainer::resume(recipe, 2, None, &data, &mut checkpoint).map(drop);
    assert!(other.unwrap_err().to_string().contains("seed = 1, not 2"));
}

#[test]
fn imported_weights_evaluate_as_before_however_wide_they_are_made() {
    let embedded = Network::embedded();
    let (narrow, hidden) = Chess::import(&embedded.to_bytes()).unwrap();
    assert_eq!(Network::quantise(&narrow, embedded.wdl), embedded);

    let recipe = Recipe { hidden: hidden + BLOCK, ..RECIPE };
    let wide = Chess::widened(narrow, &recipe, &mut rng_for(Purpose::InitialWeights, 1, 0));
    let mut nets = [Network::quantise(&wide, embedded.wdl), embedded].map(Nnue::new);
    let (_folder, file) = games(2000);
    for_each_position::<Chess>(&[&file], |Labelled { game, .. }| {
        let [wide, narrow] = nets.each_mut().map(|net| {
            net.reset(game);
            net.evaluate(game)
        });
        assert_eq!(wide, narrow);
    })
    .unwrap();
}
