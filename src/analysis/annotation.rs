//! Writing a review into its game, beside whatever the game's owner has written there.

use super::Review;
use crate::engine::DisplayedScore;
use crate::formats::{GameTree, Mark, Node, Record, Recorded, sgf};
use crate::game::Side;
use crate::search::Certainty;

const ANNOTATOR: &str = "Sigmacut analyze";
const EXACT: &str = " (exact)";
/// Begins a mark that is written in the comment.
const SIGN: &str = " (?";
const MISSED_WIN: &str = " Missed a forced win.";
const ADVICE: &str = " Best was ";

/// Gives every move its evaluation, and the bad ones a mark and a better line.
pub fn annotate<G: Recorded>(record: &mut Record<G>, review: &Review) {
    annotate_as(record, review, G::EXTENSION == "sgf");
}

/// The same, for a record that may be written as SGF whatever its game's own format is.
pub fn annotate_as<G: Recorded>(record: &mut Record<G>, review: &Review, is_sgf: bool) {
    let annotator_tag = if is_sgf { "AN" } else { G::ANNOTATOR_TAG };
    let earlier = record.tree.tag(annotator_tag).filter(|name| !matches!(*name, "" | "?"));
    let is_second_review = earlier.is_some_and(|names| names.ends_with(ANNOTATOR));
    let names = match earlier {
        Some(names) if is_second_review => names.to_owned(),
        Some(names) => format!("{names}; {ANNOTATOR}"),
        None => ANNOTATOR.to_owned(),
    };
    record.tree.lead_with_tags(&[(annotator_tag, &names)]);
    let (mut game, mut parent) = (record.start.clone(), GameTree::ROOT);
    for (turn, verdict) in record.turns.iter_mut().zip(&review.0) {
        let for_first =
            |score: DisplayedScore| if game.side_to_move() == Side::First { score } else { -score }.signed();
        if is_second_review {
            G::retract_suggestion(&mut record.tree, parent, turn.node);
        }
        let node = &mut record.tree[turn.node];
        remove_scores(node, is_second_review && verdict.score_after().is_some());
        turn.evaluation = Some(verdict.evaluation());
        if let Some(score) = verdict.score_after() {
            let mut comment = G::score_comment(&for_first(score));
            comment.extend((verdict.certainty == Certainty::Exact).then_some(EXACT));
            if let Some(mark) = verdict.mark() {
                let better = verdict.best_line();
                // A glyph of the owner's must not be pushed aside, nor later be taken for ours.
                let is_in_the_way =
                    |&glyph: &u8| glyph == mark.glyph() || is_sgf && sgf::is_move_glyph(glyph);
                if node.glyphs.iter().any(is_in_the_way) {
                    comment += &format!("{SIGN}{})", &mark.sign()[1..]);
                } else {
                    node.glyphs.push(mark.glyph());
                }
                comment.extend(verdict.misses_win().then_some(MISSED_WIN));
                comment +=
                    &format!("{ADVICE}{}, {}.", game.written_move(better[0]), for_first(verdict.best_score));
                game.suggest(&better, &mut record.tree, parent, turn.node);
            }
            record.tree[turn.node].comments.insert(0, comment.into());
        }
        game.replay(turn.mv);
        parent = turn.node;
    }
}

/// A reader would not know which of two scores holds.
fn remove_scores(node: &mut Node, is_second_review: bool) {
    let is_ours = |comment: &str| {
        let (score, advice) = comment.split_once(ADVICE).unwrap_or((comment, "."));
        let score = score.split_once(SIGN).map_or(score, |(before, _)| before);
        let score = score.trim_end_matches(MISSED_WIN).trim_end_matches(EXACT);
        let number = score.trim_start_matches("[%eval ").trim_end_matches(']').trim_start_matches('#');
        number.parse::<f64>().is_ok() && advice.ends_with('.') && advice.matches(' ').count() <= 1
    };
    if is_second_review
        && node.comments.first().is_some_and(|it| is_ours(it))
        && let ours = node.comments.remove(0)
        && ours.contains(ADVICE)
        && !ours.contains(SIGN)
    {
        node.glyphs.pop_if(|glyph| Mark::ALL.iter().any(|mark| mark.glyph() == *glyph));
    }
    node.comments.retain_mut(|comment| {
        let parts =
            comment.split_once("[%eval ").and_then(|(before, rest)| Some([before, rest.split_once(']')?.1]));
        let Some(rest) = parts.map(|parts| parts.concat()) else { return true };
        *comment = rest.trim().into();
        !comment.is_empty()
    });
}
