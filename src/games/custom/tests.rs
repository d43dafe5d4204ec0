use std::fmt;
use std::time::Duration;

use super::{Custom, Ending, Rules};
use crate::engine::{Command, Engine, Event, Go, Playable, SessionRunner, Setup, Variant};
use crate::games::GAMES;
use crate::search::Limits;

/// A race to 30 by steps of 1 to 3, whose key breaks down at 13.
#[derive(Clone, Default)]
struct Unlucky(u16);

impl fmt::Display for Unlucky {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Rules for Unlucky {
    const NAME: &str = "unlucky";

    fn moves(&self, visit: impl FnMut(u16)) {
        (1..=3.min(30 - self.0)).for_each(visit);
    }

    fn play(&mut self, mv: u16) {
        self.0 += mv;
    }

    fn ending(&self) -> Option<Ending> {
        (self.0 == 30).then_some(Ending::Lost)
    }

    fn key(&self) -> u64 {
        assert_ne!(self.0, 13, "an unlucky number");
        self.0.into()
    }

    fn evaluate(&self) -> i32 {
        0
    }
}

#[test]
fn a_panic_in_any_search_thread_still_gives_one_legal_move_and_the_next_search_is_sound() {
    for (searcher, threads) in [("alphabeta", "1"), ("alphabeta", "3"), ("mcts", "3")] {
        let variant = Variant::usual(Custom::<Unlucky>::ENTRY);
        let Engine { commands, events, .. } =
            Engine::spawn(GAMES, variant, false, const { &[SessionRunner::of::<Custom<Unlucky>>()] })
                .unwrap();
        for (name, value) in [("ProbCut", "off"), ("Searcher", searcher), ("Threads", threads)] {
            commands.send(Command::SetOption { name: name.into(), value: value.into() }).unwrap();
        }
        let answer = |moves: &str| {
            commands
                .send(Command::SetPosition(Some(Setup { start: Some(moves.into()), moves: Vec::new() })))
                .unwrap();
            let limits = Limits { nodes: Some(20_000), ..Limits::default() };
            commands.send(Command::Go(Box::new(Go { limits, ..Go::default() }))).unwrap();
            let mut has_failed = false;
            loop {
                match events.recv_timeout(Duration::from_secs(60)).unwrap() {
                    Event::BestMove { mv, .. } => break (has_failed, mv.unwrap()),
                    event => has_failed |= matches!(event, Event::Error(_)),
                }
            }
        };
        assert_eq!(answer("3 3 3"), (true, "1".into()), "{searcher}");
        assert_eq!(answer("3 3 3 3 3 3 3 3"), (false, "2".into()), "{searcher}");
    }
}
