//! Carrying out commands, one after another.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::book::BookMove;
use super::inbox::{Awaited, Inbox};
use super::options::{Effect, Options};
use super::{Assets, Command, DisplayedScore, Event, Playable, Searcher, Setup, bench};
use crate::game::{Dialect, MAX_PLY, Side, divide};
use crate::search::{Depth, Evaluator};

const NO_POSITION: &str = "there is no position, because the last one was rejected";

pub struct Session<G: Playable> {
    pub(super) inbox: Inbox,
    pub(super) searcher: Searcher<G>,
    game: Option<G>,
    pub(super) debug: bool,
    /// A queued search's clock cannot have started before the one ahead of it ended.
    pub(super) last_answer: Instant,
    /// Gives each weakened move its own random numbers.
    pub(super) searches: u64,
    misfit: Option<String>,
}

impl<G: Playable> Session<G> {
    pub fn new(inbox: Inbox, options: Options) -> Result<Self> {
        let last_answer = Instant::now();
        let game = Some(options.variant.start());
        let searcher = Searcher::without_oracle(Assets::load(&options)?, options)?;
        let mut session =
            Self { inbox, searcher, game, debug: false, last_answer, searches: 0, misfit: None };
        session.open_oracle();
        Ok(session)
    }

    /// Until the input ends, or until the game is changed; then it hands over what the next session needs.
    pub fn run(mut self) -> Option<(Inbox, Options)> {
        while self.searcher.options.variant.game.name == G::NAME {
            let command = self.inbox.next().filter(|command| !matches!(command, Command::Quit(_)))?;
            if let Err(error) = self.carry_out(command) {
                self.inbox.send(Event::Error(format!("{error:#}")));
            }
            if let Some(game) = &self.game {
                self.searcher.adopt_rule_of(game);
            }
        }
        let Options { eval_file, probcut_file, book_file, .. } = &mut self.searcher.options;
        for path in [eval_file, probcut_file, book_file].map(std::mem::take) {
            if !path.is_empty() {
                self.inbox.send(Event::Warning(format!("{path} is for {} and is no longer used", G::NAME)));
            }
        }
        Some((self.inbox, self.searcher.options))
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        match command {
            Command::SetOption { name, value } => self.set_option(&name, &value)?,
            Command::NewGame => self.searcher.pool.clear(),
            Command::SetPosition(setup) => {
                self.game = None;
                let Some(setup) = setup else { return Ok(()) };
                if let Some(warning) = setup.start.as_deref().and_then(G::position_warning) {
                    self.inbox.send(Event::Warning(warning));
                }
                self.game = Some(set_up(&setup, self.searcher.options.variant.start())?);
            }
            Command::Go(go) => self.think(&go),
            Command::Perft(depth) => self.perft(depth)?,
            Command::Bench(depth) => self.bench(depth)?,
            Command::ShowBoard => self.inbox.send(Event::Text(self.game()?.diagram(self.dialect()))),
            Command::ShowEvaluation => self.inbox.send(Event::Text(self.evaluation_text()?)),
            Command::ShowBook => self.show_book()?,
            Command::Debug(on) => self.debug = on,
            Command::Relay(text) => self.inbox.send(Event::Relayed(text)),
            Command::Stop | Command::Quit(_) | Command::PonderHit | Command::Outlook(_) => {}
        }
        Ok(())
    }

    pub(super) fn game(&self) -> Result<G> {
        self.game.clone().context(NO_POSITION)
    }

    pub(super) fn dialect(&self) -> Dialect {
        G::dialect(&self.searcher.options)
    }

    /// An option that cannot take effect keeps its old value.
    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let mut options = self.searcher.options.clone();
        let (assets, pool) = (&mut self.searcher.assets, &mut self.searcher.pool);
        match options.set(name, value)? {
            Effect::Nothing => {}
            Effect::ChangeGame if options.variant == self.searcher.options.variant => {}
            Effect::ChangeGame => {
                self.game = (options.variant.game.name == G::NAME).then(|| options.variant.start());
            }
            Effect::Allocate => pool.allocate(options.searcher, options.hash_megabytes as usize)?,
            Effect::ClearTable => pool.clear(),
            Effect::SetThreads => pool.set_threads(options.threads as usize),
            Effect::OpenOracle => {
                self.searcher.options.clone_from(&options);
                self.open_oracle();
            }
            Effect::AdjustOracle => G::adjust_oracle(&mut pool.oracle, &options),
            Effect::LoadEvaluation => {
                Arc::make_mut(assets).evaluator = Assets::<G>::load_evaluator(&options, assets.rule_index)?;
                pool.set_evaluator(&assets.evaluator);
                pool.clear();
            }
            Effect::OpenBook => self.searcher.book = Assets::<G>::open_book(&options)?,
            Effect::LoadProbCutTable => {
                Arc::make_mut(assets).table = Assets::<G>::load_table(&options, assets.rule_index)?;
            }
        }
        (self.searcher.pool.settings, self.searcher.pool.monte_carlo) =
            (self.searcher.assets.settings(&options), options.monte_carlo());
        let misfit = self.searcher.assets.misfit(&options);
        if let Some(news) = misfit.clone().filter(|_| misfit != self.misfit) {
            self.inbox.send(Event::Warning(news));
        }
        (self.searcher.options, self.misfit) = (options, misfit);
        Ok(())
    }

    fn open_oracle(&mut self) {
        let (summary, faults) = self.searcher.open_oracle();
        for event in faults.into_iter().map(Event::Error).chain(summary.map(Event::Notice)) {
            self.inbox.send(event);
        }
    }

    fn show_book(&mut self) -> Result<()> {
        let game = self.game()?;
        let named = |it: BookMove<_>| {
            Some((game.move_text(it.mv, self.dialect()), DisplayedScore::Centipawns(it.score?), it.depth))
        };
        let moves = self.searcher.book_moves(&game).into_iter().filter_map(named).collect();
        self.inbox.send(Event::Book(moves));
        Ok(())
    }

    fn perft(&mut self, depth: u32) -> Result<()> {
        ensure!(depth as usize <= MAX_PLY, "perft goes to depth {MAX_PLY} at most");
        let (game, dialect) = (self.game()?, self.dialect());
        let mut lines = String::new();
        let total = divide(&game, depth, &mut until_stopped(&mut self.inbox), |mv, leaves| {
            lines += &format!("{}: {leaves}\n", game.move_text(mv, dialect));
        });
        self.send_result("perft", total.map(|total| format!("{lines}\nNodes searched: {total}")));
        Ok(())
    }

    fn bench(&mut self, depth: Option<Depth>) -> Result<()> {
        self.searcher.adopt_rule_of(&G::default());
        let mut pool = self.searcher.assets.pool(&bench::fixed_options(&self.searcher.options))?;
        let result =
            bench::run(&mut pool, depth.unwrap_or(G::BENCH_DEPTH), &mut until_stopped(&mut self.inbox));
        self.send_result("bench", result.map(|result| result.to_string()));
        Ok(())
    }

    fn send_result(&mut self, work: &str, result: Option<String>) {
        self.inbox.send(result.map_or_else(|| Event::Notice(format!("{work} was stopped")), Event::Text));
        self.last_answer = Instant::now();
    }

    fn evaluation_text(&self) -> Result<String> {
        let (game, mut evaluator) = (self.game()?, self.searcher.assets.evaluator.clone());
        evaluator.reset(&game);
        let for_mover = evaluator.evaluate(&game);
        let score = if game.side_to_move() == Side::First { for_mover } else { -for_mover };
        let DisplayedScore::Centipawns(centipawns) = game.show(&evaluator, score) else {
            unreachable!("it is undecided")
        };
        let chances = game.chances(&evaluator, score);
        let chances = chances.map(|[wins, draws, losses]| format!(", wdl {wins} {draws} {losses}"));
        let (units, side) = (f64::from(centipawns) / 100.0, G::SIDES[0]);
        Ok(format!("Evaluation: {units:+.2} ({side} side), raw {}{}", score.0, chances.unwrap_or_default()))
    }
}

/// Brief work is left undisturbed, because scripts wait for it with `isready`.
fn until_stopped(inbox: &mut Inbox) -> impl FnMut() -> bool {
    const BRIEF: Duration = Duration::from_millis(100);
    let started = Instant::now();
    move || started.elapsed() < BRIEF || !inbox.poll(Awaited::default()).stop
}

fn set_up<G: Playable>(setup: &Setup, start: G) -> Result<G> {
    let mut game = setup.start.as_deref().map(|text| start.parse_alike(text)).transpose()?.unwrap_or(start);
    for (index, text) in setup.moves.iter().enumerate() {
        game.play_text(text).with_context(|| format!("at ply {} of the move list", index + 1))?;
        game.trim_history();
    }
    Ok(game)
}
