//! A [`Refereed`] game without its type, so that the rest of the tournament is compiled once for all games.

use std::any::Any;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;

use super::{Arbiter, Entry, Openings, Plan, Refereed};
use crate::engine::{Setup, Variant};
use crate::formats::Record;
use crate::game::{Dialect, Outcome, Side};
use crate::io::Text;
use crate::protocol::Protocol;
use crate::protocol::client::{GameResult, Position};

/// A pair's opening, with the position that it leads to.
type OpenedGame = (Setup, Rc<dyn Position>);

#[derive(Clone, Copy)]
pub struct Rulebook {
    /// What another program speaks unless the user says otherwise.
    pub usual_protocol: &'static Protocol,
    pub uci_options: fn(Variant, Dialect) -> Vec<(&'static str, &'static str)>,
    pub openings: fn(&Plan) -> Result<Openings>,
    pub opening: fn(&Openings, u64) -> OpenedGame,
    pub open_tablebases: fn(&Path) -> Result<Arbiter>,
    /// A game as `--record` writes it.
    pub written: fn(&Entry) -> Result<String>,
    /// Whether a text begins with this game, however it is spelt.
    pub is_written_in: fn(&Entry, Text) -> Result<bool>,
}

impl Rulebook {
    pub const fn of<G: Refereed>() -> Self {
        Self {
            usual_protocol: G::PROTOCOL,
            uci_options: G::uci_options,
            openings: |plan| Openings::load::<G>(&plan.openings, plan.variant, &plan.folder, plan.seed),
            opening: |openings, pair| {
                let opening = openings.of_pair::<G>(pair);
                (opening.clone(), position(opening.position::<G>(), openings.dialect))
            },
            open_tablebases: G::open_tablebases,
            written: |entry| G::record(entry).map(|record| G::write(&record)),
            is_written_in: is_written_in::<G>,
        }
    }
}

fn is_written_in<G: Refereed>(entry: &Entry, text: Text) -> Result<bool> {
    let record = G::record(entry)?;
    // SGF and GGF once lost some signs of a name.
    let letters =
        |game: &Record<G>| game.players().map(|it| it.replace(|sign: char| !sign.is_alphanumeric(), ""));
    let found = record.start.read_games(text).next().and_then(|(_, game)| game.ok());
    Ok(found.is_some_and(|game| game.moves().eq(record.moves()) && letters(&game) == letters(&record)))
}

/// Its moves are named in `dialect`.
pub fn position<G: Refereed>(game: G, dialect: Dialect) -> Rc<dyn Position> {
    Rc::new(PositionOf { game, dialect })
}

struct PositionOf<G> {
    game: G,
    dialect: Dialect,
}

impl<G: Refereed> Position for PositionOf<G> {
    fn game(&self) -> &dyn Any {
        &self.game
    }

    fn mover(&self) -> Side {
        self.game.side_to_move()
    }

    fn side_name(&self, side: Side) -> &'static str {
        G::SIDES[side as usize]
    }

    fn colour_index(&self, side: Side) -> usize {
        G::colour_index(side)
    }

    fn after(&self, mv: &str) -> Option<(Rc<dyn Position>, String)> {
        let (mv, mut next) = (self.game.parse_move(mv).ok()?, self.game.clone());
        next.play(mv);
        Some((position(next, self.dialect), self.game.move_text(mv, self.dialect)))
    }

    fn forced_pass(&self) -> Option<String> {
        self.game.forced_pass().map(|pass| self.game.move_text(pass, self.dialect))
    }

    fn spelled(&self, name: &str, protocol: &Protocol) -> String {
        self.game.spelled(name, protocol)
    }

    fn name_of_vertex(&self, vertex: String) -> String {
        self.game.name_of_vertex(vertex)
    }

    fn can_win(&self, side: Side) -> bool {
        self.game.can_win(side)
    }

    fn result(&self) -> Option<GameResult> {
        let (points, margin) = match self.game.outcome()? {
            Outcome::Loss => (0.0, None),
            Outcome::Margin(margin) => (f64::from(margin.0.signum() + 1) / 2.0, G::counted_margin(margin)),
        };
        Some(GameResult { points, margin, reason: self.game.ending() })
    }
}
