use std::path::PathBuf;

use tempfile::TempDir;

use super::tile::Tile;
use super::*;
use crate::game::Notation;
use crate::games::chess::Chess;
use crate::games::chess::nnue::Nnue;
use crate::games::chess::nnue::features::INPUTS;
use crate::search::Evaluator;
use crate::search::alphabeta::{Settings, Techniques};
use crate::training::Shard;
use crate::training::datagen::Datagen;
use crate::training::records::for_each_position;
use crate::training::train::{Dataset, Trainer, claim_checkpoint};
use crate::training::{Purpose, rng_for};

const RECIPE: Recipe = Recipe {
    shape: Shape { hidden: 64, input_buckets: 2 },
    epochs: 10,
    batch_size: 6000,
    learning_rate: 0.005,
    weight_decay: 0.1,
    result_weight: 0.0,
    max_swing: None,
};

fn games(positions: u64) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("games");
    let datagen = Datagen {
        start: None,
        games: u64::MAX,
        shard: Shard::WHOLE,
        output: &output,
        positions,
        nodes: 1,
        seed: 1,
        threads: 2,
        search: Settings::without_probcut(Techniques::all()),
    };
    datagen.run::<Chess>(&Nnue::new(Network::material()), |_| {}).unwrap();
    (folder, output)
}

#[test]
fn training_lowers_the_held_out_loss_and_the_engine_evaluates_as_the_trainer_does() {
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

    let network = Network::from_bytes(&trainer.export(None)).unwrap();
    let (mut engine, mut samples, mut by_engine) = (Nnue::new(network.clone()), Vec::new(), Vec::new());
    for_each_position::<Chess>(&[&file], |Labelled { game, .. }| {
        // Endings have rules of their own.
        if game.material() >= 66 {
            engine.reset(game);
            by_engine.push(engine.evaluate(game));
            samples.push(Sample::new(game, 0.5, 0));
        }
    })
    .unwrap();
    let mut by_trainer = Vec::new();
    Pass::new(&network).evaluate(&samples, |_, score| by_trainer.push(score));
    by_engine.sort();
    by_trainer.sort();
    assert!(by_engine.len() > Tile::SAMPLES && by_engine == by_trainer);
}

/// The loss in plain floating point, without rounding.
fn plain_loss(network: &FloatNetwork, sample: &Sample) -> f64 {
    let (mut inputs, mut relations) = (Vec::new(), Vec::new());
    sample.list_inputs(network.king_buckets, &mut inputs);
    sample.list_relations(&mut relations);
    let mut output = f64::from(network.values[network.output_biases()][sample.bucket()]);
    for side in 0..2 {
        for (unit, weight) in network.row(FloatNetwork::output_row(sample.bucket(), side)).iter().enumerate()
        {
            let of = |input| {
                network.row(input % INPUTS)[unit] + network.values[network.own_row(input).unwrap()][unit]
            };
            let sum: f64 = inputs.iter().map(|input| f64::from(of(usize::from(input[side])))).sum();
            let rows = network.values[network.relation_rows()].as_chunks::<BLOCK>().0;
            let related = relations.iter().filter_map(|input| rows[usize::from(input[side])].get(unit));
            let sum = sum + related.copied().map(f64::from).sum::<f64>();
            let sum = sum + f64::from(network.row(FloatNetwork::BIAS_ROW)[unit]);
            output += f64::from(*weight) * sum.clamp(0.0, 1.0).powi(2);
        }
    }
    (1.0 / (1.0 + (-output).exp()) - f64::from(sample.target(0.5))).powi(2)
}

#[test]
fn the_gradient_matches_finite_differences() {
    let fens = ["r3k2r/pp3ppp/8/8/8/2N5/PPP2PPP/R4RK1 b kq -", "8/5k2/8/3P4/8/2K5/8/7R w - -"];
    let samples = fens.map(|fen| Sample::new(&Chess::parse_position(fen).unwrap(), 0.9, 1));
    let mut rng = rng_for(Purpose::InitialWeights, 1, 0);
    let mut float = Chess::initial_weights(&RECIPE, &mut rng);
    float.values.fill_with(|| random_weight(0.2, &mut rng));
    let network = Network::quantise(&float, WdlModel::default());
    let (mut float, mut gradient) = (network.to_float(), FloatNetwork::zeroed(64, 2));
    Pass::new(&network).run(&samples, 0.5, Some(&mut gradient));
    let mut steep = 0;
    for index in (0..float.values.len()).step_by(7).chain(float.output_biases()) {
        let weight = float.values[index];
        let [lower, higher] = [-1e-4, 1e-4].map(|step| {
            float.values[index] = weight + step;
            samples.iter().map(|sample| plain_loss(&float, sample)).sum::<f64>()
        });
        float.values[index] = weight;
        let slope = f64::from(gradient.values[index]);
        assert!(((higher - lower) / 2e-4 - slope).abs() < 3e-4 + 0.02 * slope.abs(), "weight {index}");
        steep += usize::from(slope.abs() > 3e-3);
    }
    assert!(steep > 100, "{steep}");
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
    let (narrow, Shape { hidden, .. }) = Chess::import(&embedded.to_bytes()).unwrap();
    assert_eq!(Network::quantise(&narrow, embedded.wdl), embedded);

    let recipe = Recipe { shape: Shape { hidden: hidden + BLOCK, input_buckets: 8 }, ..RECIPE };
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
