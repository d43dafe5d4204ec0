//! `sigmacut explain`.

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::common::{Common, Usage, load_assets};
use crate::engine::{DisplayedScore, Playable};
use crate::game::{Dialect, Score};
use crate::search::{Bound, Depth, Line, MAX_DEPTH, Report};
use crate::training::probcut::Calibrated;
use crate::training::probcut::explain::{Culprit, Explanation, Verdict, explain};

/// Compare the search with and without ProbCut, and name the cut that hid a move
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  sigmacut explain --game othello --position f5d6c3d3c4 --move b3 --depth 10"
)]
pub struct Args {
    /// A FEN, an OBF line, or moves from the start [default: the start position]
    #[arg(long, allow_hyphen_values = true)]
    position: Option<String>,
    /// The move that was missed [default: the best one without ProbCut]
    #[arg(long = "move", value_name = "MOVE")]
    mv: Option<String>,
    /// The depth of both searches [default: the game's own, which takes a second or so]
    #[arg(long, value_parser = clap::value_parser!(i32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<Depth>,
}

impl Args {
    pub fn run<G: Playable + Calibrated>(self, common: &Common) -> Result<()> {
        let mut options = common.options()?.with_probcut();
        let game = common.position::<G>(self.position.as_deref())?;
        if game.count_moves() == 0 {
            bail!(Usage("--position: the game is over".into()));
        }
        let mv = self.mv.map(|text| game.read_move(&text)).transpose();
        let mv = mv.map_err(|error| Usage(format!("--move: {error}")))?;
        // Only then does a search make the same cuts when it is repeated.
        (options.threads, options.searcher) = (1, Default::default());
        let mut assets = load_assets::<G>(&options)?;
        assets.adopt_rule(game.rule_index(), &options);
        let mut pool = assets.pool(&options)?;
        ensure!(pool.settings.probcut.threshold().is_some(), "there is nothing to explain: ProbCut is off");
        let design = G::design(options.heuristic_pruning);
        let depth = self.depth.unwrap_or(design.sampled_height + design.search_surplus);
        // A search that reaches the end of the game finishes without any cuts.
        let depth = game.plies_to_end().map_or(depth, |plies| depth.min(plies as Depth - 1).max(1));
        let explanation = explain(&mut pool, &game, mv, depth);
        let (value, text) = Narrator { root: &game, evaluator: &assets.evaluator }.tell(&explanation, depth);
        common.print(&value, text)
    }
}

struct Narrator<'a, G: Playable> {
    root: &'a G,
    evaluator: &'a G::Evaluator,
}

impl<G: Playable> Narrator<'_, G> {
    fn tell(&self, explanation: &Explanation<G>, depth: Depth) -> (Value, String) {
        let Explanation { with_probcut, without_probcut, true_line, verdict } = explanation;
        let name = self.root.written_move(true_line.moves[0]);
        let of_search = |report: &Report<G::Move>| {
            let (mut value, text) = self.line(&report.lines[0]);
            value["nodes"] = report.nodes.into();
            (value, format!("{:>10} nodes {text}", report.nodes))
        };
        let ((with, with_text), (without, without_text)) =
            (of_search(with_probcut), of_search(without_probcut));
        let (line, line_text) = self.line(true_line);
        let side = G::SIDES[self.root.side_to_move() as usize];
        let mut text = format!(
            "Scores for {side}, at depth {depth}:\nwith ProbCut   {with_text}\nwithout ProbCut{without_text}\n"
        );
        if true_line.moves[0] != without_probcut.lines[0].moves[0] {
            text += &format!("{:31} {line_text}\n", format!("{name}, without ProbCut"));
        }
        let (word, cut, sentences) = match verdict {
            Verdict::Found => {
                ("found", Value::Null, format!("{name} is not missed: the search with ProbCut plays it."))
            }
            Verdict::NoBetter => (
                "no_better",
                Value::Null,
                format!(
                    "ProbCut did not hide {name}: at this depth the search without it finds {name} no better."
                ),
            ),
            Verdict::Hidden(None) => (
                "hidden",
                Value::Null,
                format!(
                    "{name} is missed, but no cut that bears on it was wrong. The cuts changed what the search \
                     remembered, and so the order of its moves and what else it pruned."
                ),
            ),
            Verdict::Hidden(Some(culprit)) => {
                let (cut, sentences) = self.culprit(culprit, &name);
                ("hidden", cut, sentences)
            }
        };
        let value = json!({
            "position": self.root.position_text(Dialect::Standard), "side": side, "depth": depth, "move": name,
            "with_probcut": with, "without_probcut": without, "line": line, "verdict": word, "cut": cut,
        });
        (value, format!("{text}\n{sentences}"))
    }

    fn line(&self, line: &Line<G::Move>) -> (Value, String) {
        let (score, pv) = (self.root.show(self.evaluator, line.score), self.root.written_moves(&line.moves));
        let value = json!({ "move": pv[0], "score": score.hundredths(), "mate": score.mate(), "pv": pv });
        (value, format!("{:>8}  {}", score.signed(), self.root.written_line(&line.moves)))
    }

    fn culprit(&self, culprit: &Culprit<G>, name: &str) -> (Value, String) {
        let &Culprit { ref game, height, cut, true_value, is_decisive, .. } = culprit;
        let (attempt, line) = (cut.attempt, self.way_to(culprit));
        let (claim, [edge, needed]) = match attempt.bound {
            Bound::Lower => ("at least", [cut.window.beta, attempt.window.beta]),
            _ => ("at most", [cut.window.alpha, attempt.window.alpha]),
        };
        let [edge, needed, shallow, sigma, truth]: [DisplayedScore; _] =
            [edge, needed, cut.shallow, Score::estimate(attempt.sigma.round() as i32), true_value]
                .map(|score| game.show(self.evaluator, score));
        let (side, depth, t) = (G::SIDES[game.side_to_move() as usize], attempt.depth, attempt.threshold);
        let value = json!({
            "line": line, "position": game.position_text(Dialect::Standard), "side": side, "height": height,
            "shallow_depth": depth, "claim": claim, "bound": edge.hundredths(), "needed": needed.hundredths(),
            "shallow_value": shallow.hundredths(), "sigma": sigma.hundredths(), "threshold": t,
            "true_value": truth.hundredths(), "true_mate": truth.mate(), "decisive": is_decisive,
        });
        let [edge, needed, shallow, truth] = [edge, needed, shallow, truth].map(DisplayedScore::signed);
        let ending = match is_decisive {
            true => format!("Without this one cut, the search plays {name}."),
            false => "The search misses it even without this cut, so others had a part too.".into(),
        };
        let text = format!(
            "A wrong cut hid {name}, after {}. Scores there are for {side}.\n  \
             pair           {height}:{depth}, a try of depth {depth} in place of a search of depth {height}\n  \
             bound          {edge}; the cut claims that the value is {claim} this\n  \
             σ              {sigma}; at t = {t:.2} the try had to find {claim} {needed}\n  \
             shallow value  {shallow}\n  \
             true value     {truth}\n{ending}",
            line.join(" ")
        );
        (value, text)
    }

    fn way_to(&self, culprit: &Culprit<G>) -> Vec<String> {
        let mut game = culprit.game.clone();
        let name_before = |mv: &Option<G::Move>| {
            game.undo();
            mv.map_or("--".into(), |mv| game.written_move(mv))
        };
        let mut names: Vec<String> = culprit.line.iter().rev().map(name_before).collect();
        names.reverse();
        names
    }
}
