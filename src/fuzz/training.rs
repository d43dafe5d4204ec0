//! Weights, ProbCut tables and training data.

use std::fs;

use xxhash_rust::xxh3::xxh3_64;

use super::fuzz;
use crate::engine::Playable;
use crate::games::chess::Chess;
use crate::games::gomoku::Gomoku;
use crate::games::othello::Othello;
use crate::search::alphabeta::probcut::{Mode, Model, Plan, ProbCutTable, feature_names};
use crate::search::alphabeta::{Settings, Techniques};
use crate::search::{Limits, Pool, Unsupervised};
use crate::training::records::{FORMAT, GameRecord, for_each_position};

/// The heading is mutated and the checksum made right again, or nothing would get past it.
fn weights<G: Playable>(file: &[u8]) {
    let (heading, rest) = file.split_at(file.iter().position(|&byte| byte == b'\n').unwrap() + 64);
    fuzz(&[heading], 20, |heading| {
        let body = [heading, &rest[..rest.len() - 8]].concat();
        G::read_evaluator(&[&body[..], &xxh3_64(&body).to_le_bytes()].concat()).is_ok()
    });
}

#[test]
fn weights_files() {
    weights::<Chess>(include_bytes!("../../weights/chess.nnue"));
    weights::<Othello>(include_bytes!("../../weights/othello.net"));
    weights::<Gomoku>(include_bytes!("../../weights/gomoku.net"));
}

#[test]
fn probcut_tables() {
    let sample = "format='sigmacut-probcut'\nversion=1\ngame='othello'\nevaluation=''\n[[fit]]\nheuristic_pruning=false\n\
                  techniques=[]\nsingle_height=2\nscore_limit=900\nrows=[{stage=0,height=2,shallow=1,t=1.5,a=1.1,b=-2,sigma=60}]\n\
                  [[fit.position]]\nfamily='static'\nweights=[{feature='behind',shift=3,risk=0.02,skew=-0.01}]\n\
                  rows=[{stage=0,height=1,shallow=0,t=1.5,a=1.1,b=-2,sigma=60,skew=1.2}]";
    let mut pool =
        Pool::new(Othello::embedded_evaluator(0), Settings::without_probcut(Techniques::all()), 1).unwrap();
    fuzz(&[sample], 1, |bytes| {
        let fits =
            ProbCutTable::parse(&String::from_utf8_lossy(bytes)).map(|table| table.fits).unwrap_or_default();
        for fit in &fits {
            pool.settings.probcut =
                Plan::new(fit, Mode::Multi, Model::Position, None, &feature_names::<Othello>());
            pool.clear();
            pool.search(&Othello::default(), &Limits::depth(4).into(), &mut Unsupervised);
        }
        !fits.is_empty()
    });
}

#[test]
fn training_data() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games");
    fn replay<G: Playable>(path: &std::path::Path) {
        let mut game = G::default();
        let mut step = |score| {
            let mv = game.legal_moves()[0];
            game.play(mv);
            (mv, Some(crate::game::Score(score)))
        };
        let record = GameRecord { number: 0, result: 1, moves: (0..6).map(&mut step).collect() };
        fuzz(&[record.to_bytes()], 3, |bytes| {
            fs::write(path, FORMAT.file_with(&serde_json::json!({ "game": G::NAME }), bytes)).unwrap();
            for_each_position::<G>(&[path], |position| {
                assert!(position.blended(0.5, Some(100.0), |it| it.0 as f32).is_finite())
            })
            .is_ok()
        });
    }
    replay::<Chess>(&path);
    replay::<Othello>(&path);
    replay::<Gomoku>(&path);
}
