//! The course of games as SVG: the first player's expected points after each move.

use super::Review;
use crate::game::Side;
use crate::learning::text::escape;
use crate::records::{Mark, Record, Recorded};

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 160.0;
const LEFT: f64 = 56.0;
const TOP: f64 = 34.0;
const PANEL: f64 = TOP + HEIGHT + 34.0;
/// By [`Mark`].
const COLOURS: [&str; 3] = ["#c9a400", "#e06c00", "#c22"];
const MOST_LABELS: usize = 12;

/// A panel for each game.
pub fn svg<G: Recorded>(games: &[(Record<G>, Review)]) -> String {
    let placed = |(index, (record, review)): (usize, &(Record<G>, Review))| {
        let y = TOP + PANEL * index as f64;
        format!("<g transform=\"translate({LEFT} {y})\">\n{}</g>\n", panel(record, review))
    };
    let panels: String = games.iter().enumerate().map(placed).collect();
    let (width, height) = (LEFT + WIDTH + 24.0, PANEL * games.len() as f64);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="11">
<rect width="100%" height="100%" fill="white"/>
{panels}</svg>
"#
    )
}

fn panel<G: Recorded>(record: &Record<G>, review: &Review) -> String {
    let (plies, middle) = (record.turns.len().max(1), HEIGHT / 2.0);
    let (mut game, mut curve, mut signs) = (record.start.clone(), String::new(), String::new());
    for (ply, ((side, verdict), mv)) in review.by_side(game.side_to_move()).zip(record.moves()).enumerate() {
        let points = if side == Side::First { verdict.points } else { 1.0 - verdict.points };
        let (x, y) = (WIDTH * (ply + 1) as f64 / plies as f64, HEIGHT * (1.0 - points));
        let number = game.move_number(ply);
        curve += &format!(" {x:.1},{y:.1}");
        if ply % (2 * plies.div_ceil(2 * MOST_LABELS)) == 0 {
            let (below, label) = (HEIGHT + 15.0, number.trim_end_matches('.'));
            signs += &format!(r#"<text x="{x:.1}" y="{below}" text-anchor="middle">{label}</text>"#);
        }
        if let Some(mark) = verdict.mark() {
            let name = escape(&format!("{number} {}{}", game.written_move(mv), mark.sign()));
            let colour = COLOURS[mark as usize];
            signs += &format!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="{colour}"><title>{name}</title></circle>"#
            );
        }
        game.play(mv);
    }
    let ([first, second], side) = (record.players().map(|name| escape(&name)), G::SIDES[0]);
    let key = |mark: Mark| format!(r#" <tspan fill="{}">● {}</tspan>"#, COLOURS[mark as usize], mark.sign());
    let legend = Mark::ALL.map(key).concat();
    format!(
        r##"<text y="-10" font-size="13" font-weight="bold">{first} – {second}</text>
<text x="{WIDTH}" y="-10" text-anchor="end">expected points of {side}{legend}</text>
<polygon points="0,{middle}{curve} {WIDTH},{middle}" fill="#49d" opacity="0.25"/>
<path d="M0 {middle}h{WIDTH}" stroke="#bbb"/><polyline points="0,{middle}{curve}" fill="none" stroke="#27b" stroke-width="1.5"/>
<rect width="{WIDTH}" height="{HEIGHT}" fill="none" stroke="#888"/>
<g text-anchor="end"><text x="-6" y="8">1</text><text x="-6" y="{middle}" dy="4">½</text><text x="-6" y="{HEIGHT}">0</text></g>
{signs}
"##
    )
}
