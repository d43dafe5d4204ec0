//! `solve` in Gomoku.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Args, Means};
use crate::cli::common::Common;
use crate::engine::{Assets, Playable};
use crate::formats::{Problem, Recorded, problems};
use crate::game::{Game, Notation};
use crate::games::gomoku::Gomoku;
use crate::games::gomoku::proof::{Proof, prove_by_fours, prove_by_threats};
use crate::io::{Interrupt, Interrupted, printable};

const USUAL_TIME: Duration = Duration::from_secs(10);

pub fn solve(args: &Args, common: &Common) -> Result<()> {
    let options = common.options()?;
    let (like, mut assets): (Gomoku, _) = (options.variant.start(), Assets::<Gomoku>::load(&options)?);
    let time = args
        .movetime
        .map(|it| Duration::from_millis(it.into()))
        .or(args.nodes.is_none().then_some(USUAL_TIME));
    let (mut counts, began) = ([0; 3], Instant::now());
    let bad = args.for_each(
        |line| like.read_problem(line),
        |text| problems(&like, text),
        |line, Problem { id, game, .. }| {
            if counts == [0; 3] {
                common.say(" line  result        nodes  seconds  winning line")?;
            }
            assets.adopt_rule(game.rule_index(), &options);
            let (interrupt, started) = (Interrupt::catch()?, Instant::now());
            let may_go_on = |nodes| {
                args.nodes.is_none_or(|most| nodes < most)
                    && time.is_none_or(|it| started.elapsed() < it)
                    && !interrupt.has_come()
            };
            let (proof, nodes) = match args.by.unwrap_or(Means::Vct) {
                Means::Vcf => prove_by_fours(&game, &may_go_on),
                Means::Vct => prove_by_threats(&game, &mut assets.evaluator, &may_go_on),
            };
            let (kind, pv) = match proof {
                Proof::Win(moves) => (0, game.written_moves(&moves)),
                Proof::None => (1, Vec::new()),
                Proof::Unknown => (2, Vec::new()),
            };
            counts[kind] += 1;
            let (result, seconds) = (["win", "none", "unknown"][kind], started.elapsed().as_secs_f64());
            let value = json!({
                "line": line, "id": id, "side": Gomoku::SIDES[game.side_to_move() as usize], "result": result,
                "move": pv.first(), "pv": pv, "nodes": nodes, "seconds": seconds,
            });
            let name = id.map(|id| format!("  ({})", printable(&id))).unwrap_or_default();
            common.print(
                &value,
                format!("{line:5}  {result:7} {nodes:11} {seconds:8.3}  {}{name}", pv.join(" ")).trim_end(),
            )?;
            ensure!(!interrupt.has_come(), Interrupted(String::new()));
            Ok(())
        },
    )?;
    let ([wins, without, unknown], seconds) = (counts, began.elapsed().as_secs_f64());
    common
        .say(format!("{wins} won, {without} without such a win and {unknown} unknown, in {seconds:.3} s"))?;
    ensure!(bad == 0, "{bad} lines could not be read");
    Ok(())
}
