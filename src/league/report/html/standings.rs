//! Tables of players, and the bars that show their Elo intervals.

use super::super::tables::{Column, Kind, MARGIN_TITLE};
use super::escape;
use crate::league::evaluation::Evaluation;

const BAR_WIDTH: f64 = 200.0;
const BAR_INSET: f64 = 6.0;

/// `bars`, one for each row or none, go after the column of margins.
pub fn table(columns: &[Column], bars: &[String]) -> String {
    let mut rows = vec![String::new(); 1 + columns[0].cells.len()];
    for column in columns {
        let class = match column.kind {
            Kind::Name => "name",
            Kind::Number => "number",
            Kind::Verdict => "verdict",
        };
        rows[0] += &format!(r#"<th class="{class}">{}</th>"#, escape(&column.title));
        for (row, cell) in rows[1..].iter_mut().zip(&column.cells) {
            let cell = escape(cell);
            let cell = if column.kind == Kind::Verdict {
                format!(r#"<span class="{cell}">{cell}</span>"#)
            } else {
                cell
            };
            *row += &format!(r#"<td class="{class}">{cell}</td>"#);
        }
        if column.title == MARGIN_TITLE {
            rows[0] += "<th></th>";
            rows[1..]
                .iter_mut()
                .zip(bars)
                .for_each(|(row, bar)| *row += &format!(r#"<td class="bar">{bar}</td>"#));
        }
    }
    format!(
        "<div class=\"scroll\"><table class=\"players\">\n<tr>{}</tr>\n</table></div>",
        rows.join("</tr>\n<tr>")
    )
}

/// In the order of the standings, all to one scale.
pub fn interval_bars(evaluation: &Evaluation) -> Vec<String> {
    let Some(measured) = &evaluation.measured else { return Vec::new() };
    let ratings: Vec<_> =
        evaluation.standings().into_iter().map(|player| measured.ratings.rating(player)).collect();
    let ends = ratings
        .iter()
        .flatten()
        .flat_map(|rating| [rating.elo - rating.margin(), rating.elo + rating.margin()]);
    let (least, most) = ends.fold((-1.0, 1.0), |(least, most), end| (end.min(least), end.max(most)));
    let place = |elo: f64| BAR_INSET + (elo - least) / (most - least) * (BAR_WIDTH - 2.0 * BAR_INSET);
    let bar = |elo: f64, margin: f64| {
        let [zero, low, middle, high] = [0.0, elo - margin, elo, elo + margin].map(place);
        format!(
            r#"<svg width="{BAR_WIDTH}" height="26"><path class="axis" d="M{zero:.1} 0v26"/><path d="M{low:.1} 9v8m0-4H{high:.1}m0-4v8"/><circle cx="{middle:.1}" cy="13" r="3.5"/></svg>"#
        )
    };
    ratings
        .iter()
        .map(|rating| rating.map(|rating| bar(rating.elo, rating.margin())).unwrap_or_default())
        .collect()
}
