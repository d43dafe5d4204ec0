//! One `Go`, from its limits to its one best move.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use super::inbox::{Awaited, Inbox};
use super::session::Session;
use super::{DisplayedLine, DisplayedScore, Event, Go, Info, Playable};
use crate::game::Dialect;
use crate::search::{Bound, Certainty, Clock, Depth, Limits, Line, Order, Report, Request, Supervisor};

impl<G: Playable> Session<G> {
    pub(super) fn think(&mut self, go: &Go) {
        let mut moves = match self.game() {
            Ok(game) => catch_unwind(AssertUnwindSafe(|| self.best_line(game.clone(), go)))
                .unwrap_or_else(|_| self.after_panic(&game, go)),
            Err(error) => {
                self.inbox.send(Event::Error(error.to_string()));
                self.inbox.wait_for_release(Awaited { stop: go.infinite, ponder_hit: go.ponder });
                Vec::new()
            }
        }
        .into_iter();
        self.inbox.send(Event::BestMove { mv: moves.next(), ponder: moves.next() });
        self.last_answer = Instant::now();
    }

    fn best_line(&mut self, game: G, go: &Go) -> Vec<String> {
        let limits = limits_for(&game, go);
        if let Some(mv) = self.book_answer(&game, go, limits) {
            return vec![mv];
        }
        let lines = go.lines.unwrap_or(self.searcher.options.multi_pv as usize);
        let request = Request {
            limits,
            only_moves: self.legal_among(&game, &go.only_moves),
            lines,
            contempt: if go.infinite { 0 } else { self.searcher.contempt(&game) },
            move_overhead: Duration::from_millis(self.searcher.options.move_overhead_ms),
            started: go.received.max(self.last_answer),
        };
        self.trace(|| format!("searching with {limits:?}"));
        let assets = self.searcher.assets.clone();
        let mut streamer = Streamer {
            game: game.clone(),
            evaluator: &assets.evaluator,
            dialect: self.dialect(),
            shows_wdl: self.searcher.options.show_wdl,
            lines,
            last_nodes: None,
            inbox: &mut self.inbox,
            awaited: awaited(go, limits),
        };
        self.searches += 1;
        let seed = self.searcher.options.seed << 32 ^ self.searches;
        let report = self.searcher.think(&game, request, &mut streamer, seed);
        // A weakened player's choice must be shown, though the search has reported these nodes.
        streamer.last_nodes.take_if(|_| self.searcher.options.handicap().is_some());
        streamer.progress(&report);
        streamer.inbox.wait_for_release(streamer.awaited);
        let line = streamer.game.line_text(&report.lines[0].moves, streamer.dialect);
        self.trace(|| {
            format!("searched {} nodes to depth {} in {:?}", report.nodes, report.depth, report.elapsed)
        });
        line
    }

    fn book_answer(&mut self, game: &G, go: &Go, limits: Limits) -> Option<String> {
        let awaited = awaited(go, limits);
        if awaited.stop || go.is_analysis || !go.only_moves.is_empty() || limits.mate.is_some() {
            return None;
        }
        let seed =
            Some(self.searcher.options.seed).filter(|&seed| seed != 0).map(|seed| seed << 32 ^ self.searches);
        let found = self.searcher.book_move(game, seed)?;
        self.searches += 1;
        let mv = game.move_text(found.mv, self.dialect());
        self.inbox.send(Event::Notice(format!("book move {mv}")));
        if let Some(score) = found.score.map(DisplayedScore::Centipawns) {
            let lines =
                vec![DisplayedLine { score, bound: Bound::Exact, wdl: None, moves: vec![mv.clone()] }];
            let depth = found.depth.into();
            self.inbox.send(Event::Info(Info {
                depth,
                selective_depth: depth as usize,
                lines,
                ..Info::default()
            }));
        }
        self.inbox.wait_for_release(awaited);
        Some(mv)
    }

    /// Any legal move serves a client better than none.
    fn after_panic(&mut self, game: &G, go: &Go) -> Vec<String> {
        self.inbox.send(Event::Error("the search failed, so this move is not a considered one".into()));
        self.searcher.pool.clear();
        self.inbox.wait_for_release(awaited(go, limits_for(game, go)));
        let wanted = go.only_moves.iter().filter_map(|name| game.parse_move(name).ok());
        wanted.chain(game.legal_moves()).take(1).map(|mv| game.move_text(mv, self.dialect())).collect()
    }

    fn legal_among(&mut self, game: &G, names: &[String]) -> Vec<G::Move> {
        let mut complain = |error| self.inbox.send(Event::Error(format!("searchmoves: {error}")));
        names.iter().filter_map(|name| game.parse_move(name).map_err(&mut complain).ok()).collect()
    }

    fn trace(&mut self, message: impl FnOnce() -> String) {
        if self.debug {
            self.inbox.send(Event::Notice(message()));
        }
    }
}

/// What a search with these limits cannot end without.
fn awaited(go: &Go, limits: Limits) -> Awaited {
    Awaited { stop: go.infinite || limits == Limits::default(), ponder_hit: go.ponder }
}

fn limits_for<G: Playable>(game: &G, go: &Go) -> Limits {
    if go.infinite {
        return Limits { move_time: None, ..go.limits };
    }
    let mover = G::colour_index(game.side_to_move());
    // With only the opponent's clock to go by, the safe guess is that ours has run out.
    let is_only_limit = go.limits == Limits::default() && go.remaining.iter().any(Option::is_some);
    let remaining = go.remaining[mover].or(is_only_limit.then_some(Duration::ZERO));
    let clock = |remaining| Clock { remaining, increment: go.increment[mover], moves_to_go: go.moves_to_go };
    Limits { clock: remaining.map(clock).or(go.limits.clock), ..go.limits }
}

/// Passes a search's reports on as events.
struct Streamer<'a, G: Playable> {
    game: G,
    evaluator: &'a G::Evaluator,
    dialect: Dialect,
    shows_wdl: bool,
    /// How many are shown.
    lines: usize,
    /// Tells a final report that repeats the last one.
    last_nodes: Option<(Depth, Certainty, u64)>,
    inbox: &'a mut Inbox,
    awaited: Awaited,
}

impl<G: Playable> Supervisor<G::Move> for Streamer<'_, G> {
    fn order(&mut self) -> Order {
        self.inbox.order(self.awaited)
    }

    fn progress(&mut self, report: &Report<G::Move>) {
        let &Report { depth, certainty, selective_depth, ref lines, nodes, oracle_hits, elapsed, table_fill } =
            report;
        if self.last_nodes.replace((depth, certainty, nodes)) != Some((depth, certainty, nodes)) {
            let shown = |line: &Line<G::Move>| DisplayedLine {
                score: self.game.show(self.evaluator, line.score),
                bound: line.bound,
                wdl: self.shows_wdl.then(|| self.game.chances(self.evaluator, line.score)).flatten(),
                moves: self.game.line_text(&line.moves, self.dialect),
            };
            let lines = lines.iter().take(self.lines).map(shown).collect();
            let info =
                Info { depth, certainty, selective_depth, lines, nodes, oracle_hits, elapsed, table_fill };
            self.inbox.send(Event::Info(info));
        }
    }

    fn current_move(&mut self, mv: G::Move, number: usize) {
        self.inbox.send(Event::CurrentMove { mv: self.game.move_text(mv, self.dialect), number });
    }
}
