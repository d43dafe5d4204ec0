//! Shallow scores against deep ones, with the fitted line and the band of ±t·σ, as SVG.

use maud::{Markup, html};

use super::calibrate::Samples;
use super::fit::points;
use crate::io::markup::svg_file;
use crate::search::alphabeta::probcut::{Fit, ProbCutTable, Row};

const SIDE: f64 = 240.0;
const MARGIN: f64 = 62.0;
const CELL: f64 = SIDE + MARGIN + 12.0;
const HEADING: f64 = 40.0;
/// More points than this would only blacken a panel.
const MAX_POINTS: usize = 400;
/// More stages than this would only shrink the panels.
const MAX_STAGES: usize = 6;

/// A row of panels for each fit's lowest and highest sampled pair, with a panel for each stage.
pub fn svg(table: &ProbCutTable, samples: &Samples) -> String {
    let mut panels = Vec::new();
    let (mut columns, mut lines) = (1, 0);
    for (fit, samples) in table.fits.iter().zip(samples) {
        let stages = fit.rows.chunk_by(|a, b| a.stage == b.stage).take(MAX_STAGES);
        for (column, rows) in stages.enumerate() {
            let mut sampled = rows.iter().filter(|row| !row.extrapolated);
            for (line, row) in [sampled.next(), sampled.next_back()].into_iter().flatten().enumerate() {
                let (x, y) =
                    (MARGIN + CELL * column as f64, HEADING + MARGIN - 20.0 + CELL * (lines + line) as f64);
                let drawing = panel(fit, row, &points(samples, row, fit.score_limit));
                panels.push(html! { g transform={ "translate(" (x) " " (y) ")" } { (drawing) } });
            }
            columns = columns.max(column + 1);
        }
        lines += 2;
    }
    let (width, height) = (CELL * columns as f64 + 10.0, HEADING + CELL * lines as f64 + 20.0);
    let content = html! {
        text x=(MARGIN) y="26" font-size="14" {
            "Deep against shallow scores, with the fitted line and ±t·σ; red points lie beyond it"
        }
        @for panel in panels { (panel) }
    };
    svg_file(width, height, content)
}

fn panel(fit: &Fit, row: &Row, points: &[(f64, f64)]) -> Markup {
    let &Row { stage, height, shallow, t, a, b, sigma, r, samples, .. } = row;
    let limit = f64::from(fit.score_limit);
    let place = |x: f64, y: f64| ((x + limit) / (2.0 * limit) * SIDE, (limit - y) / (2.0 * limit) * SIDE);
    let on_line = |x: f64, offset: f64| {
        let (x, y) = place(x, a * x + b + offset);
        format!("{x:.1},{y:.1}")
    };
    let margin = t * sigma;
    let band = [(-limit, margin), (limit, margin), (limit, -margin), (-limit, -margin)]
        .map(|(x, by)| on_line(x, by));
    let (band, line) = (band.join(" "), [-limit, limit].map(|x| on_line(x, 0.0)).join(" "));
    let dot = |&(shallow, deep): &(f64, f64)| {
        let (x, y) = place(shallow, deep);
        let colour = if (deep - a * shallow - b).abs() > margin { "#c22" } else { "#234" };
        html! { circle cx=(format!("{x:.1}")) cy=(format!("{y:.1}")) r="1.3" fill=(colour) {} }
    };
    let (half, below) = (SIDE / 2.0, SIDE + 14.0);
    html! {
        text y="-19" font-weight="bold" { "Stage " (stage) ", HeuristicPruning=" (fit.heuristic_pruning) }
        text y="-6" { (format!("a={a:.2} b={b:.0} σ={sigma:.0} t={t} r={r:.2} n={samples}")) }
        svg width=(SIDE) height=(SIDE) {
            path d=(format!("M{half} 0v{SIDE}M0 {half}h{SIDE}")) stroke="#ddd" {}
            polygon points=(band) fill="#49d" opacity="0.25" {}
            polyline points=(line) stroke="#27b" {}
            g opacity="0.7" { @for point in points.iter().take(MAX_POINTS) { (dot(point)) } }
        }
        rect width=(SIDE) height=(SIDE) fill="none" stroke="#888" {}
        text y=(below) { (-fit.score_limit) }
        text x=(SIDE) y=(below) text-anchor="end" { (fit.score_limit) }
        text x=(half) y=(below) text-anchor="middle" { "score at depth " (shallow) }
        text x="-4" y="9" text-anchor="end" { (fit.score_limit) }
        text x="-4" y=(SIDE) text-anchor="end" { (-fit.score_limit) }
        text transform={ "translate(-8 " (half) ") rotate(-90)" } text-anchor="middle" { "score at depth " (height) }
    }
}
