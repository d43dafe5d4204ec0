//! The path of each tuned value, as SVG.

use maud::{Markup, html};

use super::Spsa;
use crate::io::markup::svg_file;

const COLUMNS: usize = 3;
const WIDTH: f64 = 300.0;
const HEIGHT: f64 = 110.0;
const MARGIN: f64 = 60.0;
const HEADING: f64 = 70.0;

pub fn svg(spsa: &Spsa) -> String {
    let count = spsa.parameters.len();
    let corner = |index: usize| {
        let (column, row) = ((index % COLUMNS) as f64, (index / COLUMNS) as f64);
        format!("translate({} {})", MARGIN + column * (WIDTH + MARGIN), HEADING + row * (HEIGHT + MARGIN))
    };
    let content = html! {
        text x=(MARGIN) y="26" font-size="14" {
            "Each value over " (2 * spsa.pairs_played) " of " (2 * spsa.pairs) " games. The band is a step to either side of its start."
        }
        @for index in 0..count { g transform=(corner(index)) { (panel(spsa, index)) } }
    };
    let height = HEADING + count.div_ceil(COLUMNS) as f64 * (HEIGHT + MARGIN) - MARGIN / 2.0;
    svg_file(MARGIN / 2.0 + count.clamp(2, COLUMNS) as f64 * (WIDTH + MARGIN), height, content)
}

fn panel(spsa: &Spsa, index: usize) -> Markup {
    let parameter = &spsa.parameters[index];
    let band = [
        (parameter.start - parameter.step).max(parameter.min),
        (parameter.start + parameter.step).min(parameter.max),
    ];
    let values = || spsa.path.iter().map(|(_, values)| values[index]);
    let (low, high) = (values().fold(band[0], f64::min), values().fold(band[1], f64::max));
    let y = |value: f64| (high - value) / (high - low) * HEIGHT;
    let point = |(pairs, values): &(u64, Vec<f64>)| {
        format!("{:.1},{:.1}", *pairs as f64 / spsa.pairs as f64 * WIDTH, y(values[index]))
    };
    html! {
        text y="-19" font-weight="bold" { (parameter.name) }
        text y="-6" { "from " (parameter.text(parameter.start)) " to " (parameter.text(spsa.values[index])) }
        rect y=(y(band[1])) width=(WIDTH) height=(y(band[0]) - y(band[1])) fill="#49d" opacity="0.12" {}
        path d={ "M0 " (y(parameter.start)) "h" (WIDTH) } stroke="#bbb" {}
        polyline points=(spsa.path.iter().map(point).collect::<Vec<_>>().join(" ")) fill="none" stroke="#27b" {}
        rect width=(WIDTH) height=(HEIGHT) fill="none" stroke="#888" {}
        text x="-4" y="9" text-anchor="end" { (parameter.text(high)) }
        text x="-4" y=(HEIGHT) text-anchor="end" { (parameter.text(low)) }
        text x=(WIDTH) y=(HEIGHT + 14.0) text-anchor="end" { (2 * spsa.pairs) " games" }
    }
}
