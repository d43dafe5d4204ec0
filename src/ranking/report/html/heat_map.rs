//! The payoff matrix as a table coloured by value.

use maud::{Markup, html};

use super::super::words::{amount, counted, percent};
use super::shorten;
use crate::io::printable;
use crate::ranking::Evaluation;

/// Up to this many players, cells are large and columns are named; beyond it they are numbered.
const FEW_PLAYERS: usize = 8;
/// Beyond this many, cells are too small for a figure.
const MAX_WITH_FIGURES: usize = 36;
const LABEL_LENGTH: usize = 30;
/// Orange and blue, which stay apart in the common kinds of colour blindness.
const LOW_COLOUR: [f64; 3] = [240.0, 140.0, 60.0];
const HIGH_COLOUR: [f64; 3] = [85.0, 155.0, 225.0];

struct HeatMap<'a> {
    evaluation: &'a Evaluation,
    least: f64,
    most: f64,
}

pub fn section(evaluation: &Evaluation) -> Markup {
    let map = HeatMap { evaluation, least: evaluation.payoffs.min(), most: evaluation.payoffs.max() };
    let order = evaluation.standings();
    let label = |place: usize, is_named: bool| {
        let name = &evaluation.names[order[place]];
        html! {
            th title=(printable(name)) { span { (place + 1) @if is_named { ". " (shorten(name, LABEL_LENGTH)) } } }
        }
    };
    let size = match order.len() {
        ..=FEW_PLAYERS => "large",
        count if count <= MAX_WITH_FIGURES => "medium",
        _ => "small",
    };
    let meaning = match evaluation.measured {
        Some(_) => {
            "The row's mean score against the column, in percent. A frame marks each column's best so far; \
                    hatched players never met. Point at a cell for its interval."
        }
        None => "What the row earns against the column. A frame marks the best responses to each column.",
    };
    let [least, most] = [map.least, map.most].map(|payoff| map.figure(payoff));
    let shades = [-1.0, 0.0, 1.0].map(colour).join(",");
    html! {
        p.quiet { (meaning) }
        p.legend { (least) " " span.scale style={ "background:linear-gradient(to right," (shades) ")" } {} " " (most) }
        div.scroll { table class={ "heat " (size) } {
            thead { tr { th {} @for place in 0..order.len() { (label(place, order.len() <= FEW_PLAYERS)) } } }
            tbody {
                @for (place, &player) in order.iter().enumerate() {
                    tr { (label(place, true)) @for &opponent in &order { (map.cell(player, opponent)) } }
                }
            }
        } }
    }
}

/// From the low colour at -1 through white to the high one at 1.
fn colour(level: f64) -> String {
    let full = if level < 0.0 { LOW_COLOUR } else { HIGH_COLOUR };
    let [red, green, blue] = full.map(|channel| (255.0 + (channel - 255.0) * level.abs()).round() as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

impl HeatMap<'_> {
    fn figure(&self, payoff: f64) -> String {
        let decimals = usize::from(self.evaluation.names.len() <= FEW_PLAYERS);
        match self.evaluation.measured {
            Some(_) => format!("{:.decimals$}", 100.0 * (payoff + 0.5)),
            None => amount(payoff, self.most.max(-self.least)),
        }
    }

    fn cell(&self, player: usize, opponent: usize) -> Markup {
        let Evaluation { names, payoffs, best_dominating, measured, .. } = self.evaluation;
        let (entry, payoff) = ((player, opponent), payoffs[(player, opponent)]);
        let detail = match measured {
            None => payoff.to_string(),
            Some(_) if player == opponent => "even by definition".into(),
            Some(measured) => match measured.samples.count([player, opponent]) {
                0 => return html! { td.unmet title="never met" {} },
                samples => {
                    let [score, lower, upper] =
                        [payoff, measured.bounds.lower[entry], measured.bounds.upper[entry]]
                            .map(|payoff| percent(payoff + 0.5));
                    format!("{score}, from {lower} to {upper}, in {}", counted(samples, "sample"))
                }
            },
        };
        let half_range = (self.most - self.least) / 2.0;
        let shade = colour(if half_range > 0.0 { (payoff - self.least) / half_range - 1.0 } else { 0.0 });
        let class = best_dominating.estimate[(opponent, player)].then_some("best");
        let [player, opponent] = [player, opponent].map(|index| shorten(&names[index], LABEL_LENGTH));
        html! {
            td class=[class] style={ "background:" (shade) } title={ (player) " against " (opponent) ": " (detail) } {
                @if names.len() <= MAX_WITH_FIGURES { (self.figure(payoff)) }
            }
        }
    }
}
