//! The work behind each request, for one game.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::request::{Action, Request};
use super::{Asker, Desk};
use crate::analysis::{annotate, description};
use crate::engine::options::Options;
use crate::engine::{Assets, Playable, Searcher};
use crate::formats::Record;
use crate::game::{Dialect, Side};
use crate::io::Text;
use crate::search::{self, Limits, Order, Report, Supervisor};

const POSITION_TIME: Duration = Duration::from_millis(1000);
const MOVE_TIME: Duration = Duration::from_millis(200);
/// Two players with options of their own can take turns without either being set up again.
const KEPT_SEARCHERS: usize = 2;

/// The searchers that were used last, the latest first.
pub struct GameDesk<G: Playable>(pub Vec<Searcher<G>>);

impl<G: Playable> Desk for GameDesk<G> {
    fn answer(&mut self, request: &Request, options: Options, asker: &Asker) -> Result<Value> {
        let record = read_record(request, options.variant.start())?;
        let mut game: G = record.position();
        match (request.action, &request.mv) {
            (Action::Analyze, _) => self.analyze(request, options, asker, &game),
            (Action::Review, _) => self.review(request, options, asker, record),
            (Action::LegalMoves, _) => Ok(state(&game)),
            (Action::Play, name) => {
                ensure!(game.count_moves() > 0, "the game is over");
                let mv = match name {
                    Some(name) => game.read_move(name)?,
                    None => self.choose(request, options, asker, &game)?,
                };
                let name = game.written_move(mv);
                game.play(mv);
                let mut value = state(&game);
                value["move"] = name.into();
                Ok(value)
            }
        }
    }
}

impl<G: Playable> GameDesk<G> {
    /// With an empty table, so that no answer depends on the requests before it.
    fn searcher(&mut self, options: Options) -> Result<&mut Searcher<G>> {
        let is_alike = |known: &Searcher<G>| {
            let mut known = known.options.clone();
            (known.seed, known.variant) = (options.seed, options.variant);
            known == options
        };
        let mut searcher = match self.0.iter().position(is_alike) {
            Some(place) => self.0.remove(place),
            None => {
                self.0.truncate(KEPT_SEARCHERS - 1);
                let assets = Assets::load(&options)?;
                assets.misfit(&options).inspect(|misfit| log::warn!("{misfit}"));
                Searcher::new(&assets, options.clone())?
            }
        };
        searcher.options = options;
        searcher.clear();
        Ok(self.0.insert_mut(0, searcher))
    }

    fn analyze(&mut self, request: &Request, options: Options, asker: &Asker, game: &G) -> Result<Value> {
        let only_moves = request.only_moves.iter().map(|name| game.read_move(name));
        let only_moves = only_moves.collect::<Result<_, _>>().context("only_moves")?;
        let lines = request.lines.unwrap_or(options.multi_pv as usize);
        let searcher = self.searcher(options)?;
        let evaluator = request.progress.then(|| searcher.evaluator().clone());
        let search = search::Request { lines, only_moves, ..request.limits(POSITION_TIME).into() };
        let report = searcher.analyse(game, search, &mut Watcher { asker, game, evaluator });
        Ok(description::of_search(searcher.evaluator(), game, &report))
    }

    /// As in a game: from the book, or as weakly as the options ask.
    fn choose(&mut self, request: &Request, options: Options, asker: &Asker, game: &G) -> Result<G::Move> {
        let (seed, limits) = (options.seed, Limits { answers_early: true, ..request.limits(POSITION_TIME) });
        let searcher = self.searcher(options)?;
        if let Some(found) = searcher.book_move(game, Some(seed).filter(|&seed| seed != 0)) {
            return Ok(found.mv);
        }
        let search = search::Request { contempt: searcher.contempt(game), ..limits.into() };
        let report = searcher.think(game, search, &mut Watcher { asker, game, evaluator: None }, seed);
        report.lines[0].moves.first().copied().context("the game is over")
    }

    fn review(
        &mut self,
        request: &Request,
        options: Options,
        asker: &Asker,
        mut record: Record<G>,
    ) -> Result<Value> {
        let (mut watcher, mut reviewed) = (Watcher { asker, game: &record.start, evaluator: None }, 0);
        let progress = || {
            reviewed += 1;
            if request.progress {
                asker.tell_progress(json!({ "reviewed": reviewed, "plies": record.turns.len() }));
            }
        };
        let review =
            self.searcher(options)?.review(&record, request.limits(MOVE_TIME), &mut watcher, progress);
        let review = review.context("the review was stopped")?;
        let mut value = description::of_review(&record, &review);
        annotate(&mut record, &review);
        value["record"] = G::write(&record).into();
        Ok(value)
    }
}

fn read_record<G: Playable>(request: &Request, start: G) -> Result<Record<G>> {
    let mut record = match (&request.record, request.position.as_deref().map(str::trim)) {
        (Some(text), _) => {
            let mut games = start.read_games(Text::of(text));
            let record = games.next().context("record holds no game")?.1.context("record")?;
            ensure!(games.next().is_none(), "record holds more than one game");
            record
        }
        (None, None | Some("" | "startpos")) => Record::new(start, []),
        (None, Some(text)) => start.read_line(text).context("position")?,
    };
    let mut game = record.position();
    for (place, name) in request.moves.iter().enumerate() {
        let mv = game.read_move(name).with_context(|| format!("moves[{place}]"))?;
        game.play(mv);
        record.push(mv);
    }
    Ok(record)
}

/// A position with what its rules say.
fn state<G: Playable>(game: &G) -> Value {
    let legal_moves: Vec<_> = game.legal_moves().into_iter().map(|mv| game.written_move(mv)).collect();
    let for_mover = game.outcome().map(|outcome| f64::from(outcome.score(0).0.signum() + 1) / 2.0);
    let result =
        for_mover.map(|points| if game.side_to_move() == Side::First { points } else { 1.0 - points });
    json!({
        "position": game.position_text(Dialect::Standard), "side": G::SIDES[game.side_to_move() as usize],
        "legal_moves": legal_moves, "result": result, "forbidden": game.forbidden(), "foul": game.foul(),
    })
}

struct Watcher<'a, G: Playable> {
    asker: &'a Asker,
    game: &'a G,
    /// For the scale of the scores, if progress is wanted.
    evaluator: Option<G::Evaluator>,
}

impl<G: Playable> Supervisor<G::Move> for Watcher<'_, G> {
    fn order(&mut self) -> Order {
        if self.asker.has_said_stop() { Order::Stop } else { Order::Search(None) }
    }

    fn progress(&mut self, report: &Report<G::Move>) {
        if let Some(evaluator) = &self.evaluator {
            self.asker.tell_progress(description::of_search(evaluator, self.game, report));
        }
    }
}
