//! Tables of players, and the bars that show their Elo intervals.

use maud::{Markup, html};

use super::super::tables::{Column, Kind, MARGIN_TITLE};
use super::one_decimal;
use crate::ranking::Evaluation;

const BAR_WIDTH: f64 = 200.0;
const BAR_INSET: f64 = 6.0;

/// `bars`, one for each row or none, go after the column of margins.
pub fn table(columns: &[Column], bars: &[Markup]) -> Markup {
    let class = |column: &Column| match column.kind {
        Kind::Name => "name",
        Kind::Number => "number",
        Kind::Verdict => "verdict",
    };
    html! {
        div.scroll { table.players {
            tr {
                @for column in columns {
                    th class=(class(column)) { (column.title) }
                    @if column.title == MARGIN_TITLE { th {} }
                }
            }
            @for row in 0..columns[0].cells.len() {
                tr {
                    @for column in columns {
                        @let cell = &column.cells[row];
                        td class=(class(column)) {
                            @if column.kind == Kind::Verdict { span class=(cell) { (cell) } } @else { (cell) }
                        }
                        @if column.title == MARGIN_TITLE { td.bar { (bars[row]) } }
                    }
                }
            }
        } }
    }
}

/// In the order of the standings, all to one scale.
pub fn interval_bars(evaluation: &Evaluation) -> Vec<Markup> {
    let Some(measured) = &evaluation.measured else { return Vec::new() };
    let ratings: Vec<_> =
        evaluation.standings().into_iter().map(|player| measured.ratings.rating(player)).collect();
    let ends = ratings
        .iter()
        .flatten()
        .flat_map(|rating| [rating.elo - rating.margin(), rating.elo + rating.margin()]);
    let anchor = evaluation.settings.anchor_elo;
    let (least, most) =
        ends.fold((anchor - 1.0, anchor + 1.0), |(least, most), end| (end.min(least), end.max(most)));
    let place = |elo: f64| BAR_INSET + (elo - least) / (most - least) * (BAR_WIDTH - 2.0 * BAR_INSET);
    let bar = |elo: f64, margin: f64| {
        let [zero, low, middle, high] = [anchor, elo - margin, elo, elo + margin].map(place).map(one_decimal);
        html! {
            svg width=(BAR_WIDTH) height="26" {
                path.axis d={ "M" (zero) " 0v26" } {}
                path d={ "M" (low) " 9v8m0-4H" (high) "m0-4v8" } {}
                circle cx=(middle) cy="13" r="3.5" {}
            }
        }
    };
    ratings
        .iter()
        .map(|rating| rating.map(|rating| bar(rating.elo, rating.margin())).unwrap_or_default())
        .collect()
}
