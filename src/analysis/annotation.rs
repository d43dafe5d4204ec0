//! Writing a review into its game, beside whatever the game's owner has written there.

use super::Review;
use crate::formats::{GameTree, Mark, Node, Record, Recorded};
use crate::game::Side;

const ANNOTATOR: &str = "Sigmacut analyze";
const ADVICE: &str = " Best was ";

/// Gives every move its evaluation, and the bad ones a mark and a better line.
pub fn annotate<G: Recorded>(record: &mut Record<G>, review: &Review) {
    let earlier = record.tree.tag(G::ANNOTATOR_TAG).filter(|name| !matches!(*name, "" | "?"));
    let is_second_review = earlier.is_some_and(|names| names.ends_with(ANNOTATOR));
    let names = match earlier {
        Some(names) if is_second_review => names.to_owned(),
        Some(names) => format!("{names}; {ANNOTATOR}"),
        None => ANNOTATOR.to_owned(),
    };
    record.tree.lead_with_tags(&[(G::ANNOTATOR_TAG, &names)]);
    let (mut game, mut parent) = (record.start.clone(), GameTree::ROOT);
    for (turn, verdict) in record.turns.iter_mut().zip(&review.0) {
        let [score, best_score] = [verdict.score, verdict.best_score]
            .map(|score| if game.side_to_move() == Side::First { score } else { -score }.signed());
        let (node, mut comment) = (&mut record.tree[turn.node], G::score_comment(&score));
        remove_scores(node, is_second_review);
        turn.evaluation = Some(verdict.evaluation());
        if let Some(mark) = verdict.mark() {
            let better = verdict.best_line();
            comment += &format!("{ADVICE}{}, {best_score}.", game.written_move(better[0]));
            node.glyphs.retain(|&glyph| glyph != mark.glyph());
            node.glyphs.push(mark.glyph());
            game.suggest(&better, &mut record.tree, parent, turn.node);
        }
        record.tree[turn.node].comments.insert(0, comment.into());
        game.replay(turn.mv);
        parent = turn.node;
    }
}

/// A reader would not know which of two scores holds.
fn remove_scores(node: &mut Node, is_second_review: bool) {
    let is_ours = |comment: &str| {
        let (score, advice) = comment.split_once(ADVICE).unwrap_or((comment, "."));
        let number = score.trim_start_matches("[%eval ").trim_end_matches(']').trim_start_matches('#');
        number.parse::<f64>().is_ok() && advice.ends_with('.') && advice.matches(' ').count() <= 1
    };
    if is_second_review
        && node.comments.first().is_some_and(|it| is_ours(it))
        && node.comments.remove(0).contains(ADVICE)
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
