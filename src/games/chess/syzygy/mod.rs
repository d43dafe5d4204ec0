//! Ronald de Man's Syzygy endgame tablebases.
//!
//! The reader is our own because pyrrhic-rs, the one permissive crate, keeps global state that a bad path
//! spoils for good, prints to standard output, and goes on to map a file that it has found truncated.

mod bytes;
mod compression;
mod indexing;
mod material;
mod probe;
mod repetition;
mod tablebase;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use cozy_chess::{Board, CastleRights, Color};

use self::material::Material;
use self::probe::{Wdl, after};
use self::tablebase::{Kind, Tablebase};
use super::Chess;
use super::moves::ChessMove;
use super::position::FIFTY_MOVE_PLIES;
use crate::game::{Game, Outcome, Ply, Score};
use crate::search::{Bound, Depth, Oracle, RootVerdict};

/// Greater than any distance in any table.
const BEST_RANK: i32 = 1 << 16;
const EXTENSIONS: [(&str, Kind); 2] = [("rtbw", Kind::Wdl), ("rtbz", Kind::Dtz)];

/// The tables found on a path.
#[derive(Default)]
pub struct Tablebases {
    tables: HashMap<(Material, Kind), Tablebase>,
    /// Positions with more pieces than this are not probed.
    most_pieces: u32,
    probing: Probing,
}

/// When the tables are asked, and what their answers mean.
#[derive(Clone, Copy, Debug)]
pub struct Probing {
    pub max_pieces: u32,
    /// The largest tables are the slowest to read, and are asked only with this depth left.
    pub min_depth: Depth,
    /// Whether a win that takes too long for the fifty-move rule is a draw.
    pub keeps_fifty_move_rule: bool,
}

impl Default for Probing {
    fn default() -> Self {
        Self { max_pieces: u32::MAX, min_depth: 1, keeps_fifty_move_rule: true }
    }
}

impl Tablebases {
    /// Opens every sound table in `folders`, a list like the `PATH` variable, and describes each fault.
    pub fn open(folders: &str) -> (Self, Vec<String>) {
        let mut tablebases = Self::default();
        let mut faults = Vec::new();
        for folder in std::env::split_paths(folders).filter(|folder| !folder.as_os_str().is_empty()) {
            if let Err(error) = tablebases.add_folder(&folder, &mut faults) {
                faults.push(format!("cannot use the tablebase folder {}: {error}", folder.display()));
            }
        }
        let missing = tablebases.missing_tables();
        if !missing.is_empty() {
            faults.push(format!("missing tablebases, which others lead to: {}", missing.join(" ")));
        }
        tablebases.set_probing(Probing::default());
        (tablebases, faults)
    }

    fn add_folder(&mut self, folder: &Path, faults: &mut Vec<String>) -> std::io::Result<()> {
        let mut is_empty = true;
        for entry in std::fs::read_dir(folder)? {
            let path = entry?.path();
            let Some((material, kind)) = identify(&path) else { continue };
            is_empty = false;
            match Tablebase::open(&path, material, kind) {
                Ok(table) => drop(self.tables.insert((material, kind), table)),
                Err(error) => faults.push(format!("cannot use the tablebase {}: {error}", path.display())),
            }
        }
        if is_empty { Err(std::io::Error::other("it holds no .rtbw or .rtbz file")) } else { Ok(()) }
    }

    /// The WDL tables without which some table that is present cannot be probed.
    fn missing_tables(&self) -> Vec<String> {
        let needed =
            self.tables.keys().flat_map(|&(material, _)| material.after_captures().chain([material]));
        let missing =
            needed.filter(|&material| material.pieces() > 2 && self.find(material, Kind::Wdl).is_none());
        let stronger_first = |material: Material| {
            let strength =
                |side: &[u8; 6]| (side.iter().sum::<u8>(), side.iter().rev().copied().collect::<Vec<_>>());
            if strength(&material.0[0]) < strength(&material.0[1]) { material.swapped() } else { material }
        };
        let names: BTreeSet<String> =
            missing.map(|material| format!("{}.rtbw", stronger_first(material))).collect();
        names.into_iter().collect()
    }

    pub fn set_probing(&mut self, probing: Probing) {
        (self.probing, self.most_pieces) = (probing, self.largest().min(probing.max_pieces));
    }

    fn largest(&self) -> u32 {
        self.tables.keys().map(|(material, _)| material.pieces() as u32).max().unwrap_or(0)
    }

    /// What was found, if anything was.
    pub fn summary(&self) -> Option<String> {
        let [wdl, dtz] =
            [Kind::Wdl, Kind::Dtz].map(|kind| self.tables.keys().filter(|key| key.1 == kind).count());
        (wdl + dtz > 0)
            .then(|| format!("found {wdl} WDL and {dtz} DTZ tablebases of up to {} men", self.largest()))
    }

    fn find(&self, material: Material, kind: Kind) -> Option<&Tablebase> {
        self.tables.get(&(material, kind)).or_else(|| self.tables.get(&(material.swapped(), kind)))
    }

    fn table(&self, board: &Board, kind: Kind) -> Option<&Tablebase> {
        self.find(Material::of(board), kind)
    }

    fn covers(&self, board: &Board) -> bool {
        self.most_pieces > 0
            && board.occupied().len() <= self.most_pieces
            && Color::ALL.iter().all(|&color| *board.castle_rights(color) == CastleRights::EMPTY)
    }

    /// Wins with time to spare rank alike, so that the search may pick the shortest mate among them.
    /// As the fifty-move rule nears, or once a position has repeated, only the quickest progress will do.
    fn judge_by_distance(&self, game: &mut Chess, mv: ChessMove, is_spoilt: bool) -> Option<RootVerdict> {
        let distance = if is_spoilt || self.draws_at_once(game, mv) { 0 } else { self.dtz_by(game, mv)? };
        let spare_plies =
            i32::from(FIFTY_MOVE_PLIES) - i32::from(game.board().halfmove_clock()) - distance.abs();
        let has_time = distance > 0 && spare_plies > 0 && !game.has_repeated();
        let rank = if has_time { BEST_RANK } else { distance.signum() * BEST_RANK - distance };
        // A table may round a distance down by a ply.
        let is_in_time = spare_plies > 0 || distance.abs() == 1 || !self.probing.keeps_fifty_move_rule;
        let score = if is_in_time { Score::proven_win_at(0).0 * distance.signum() } else { 0 };
        Some(RootVerdict { rank, score: Score(score), ensures_progress: true })
    }

    fn judge_by_result(&self, game: &mut Chess, mv: ChessMove, is_spoilt: bool) -> Option<RootVerdict> {
        let is_draw = is_spoilt || self.draws_at_once(game, mv);
        let wdl = if is_draw { Wdl::Draw } else { -after(game, mv, |game| self.wdl(game))? };
        Some(RootVerdict { rank: wdl as i32, score: self.value(wdl, 0).0, ensures_progress: false })
    }

    fn draws_at_once(&self, game: &mut Chess, mv: ChessMove) -> bool {
        after(game, mv, |game| match self.probing.keeps_fifty_move_rule {
            true => game.outcome() == Some(Outcome::DRAW),
            false => game.is_repetition(0),
        })
    }

    /// A win is only a lower bound, since a search may find the mate.
    fn value(&self, wdl: Wdl, ply: Ply) -> (Score, Bound) {
        match wdl {
            Wdl::Draw => (Score::DRAW, Bound::Exact),
            Wdl::CursedWin | Wdl::BlessedLoss if self.probing.keeps_fifty_move_rule => {
                (Score::DRAW, Bound::Exact)
            }
            Wdl::Win | Wdl::CursedWin => (Score::proven_win_at(ply), Bound::Lower),
            Wdl::Loss | Wdl::BlessedLoss => (-Score::proven_win_at(ply), Bound::Upper),
        }
    }
}

fn identify(path: &Path) -> Option<(Material, Kind)> {
    let (_, kind) = EXTENSIONS.into_iter().find(|(name, _)| path.extension() == Some(name.as_ref()))?;
    Some((Material::named(path.file_stem()?.to_str()?)?, kind))
}

impl Oracle<Chess> for Tablebases {
    /// A result holds only while the fifty-move count is fresh.
    #[inline]
    fn probe(&self, game: &mut Chess, depth: Depth, ply: Ply) -> Option<(Score, Bound)> {
        let board = game.board();
        let is_too_dear = || depth < self.probing.min_depth && board.occupied().len() == self.most_pieces;
        if !self.covers(board) || board.halfmove_clock() != 0 || is_too_dear() {
            return None;
        }
        self.wdl(game).map(|wdl| self.value(wdl, ply))
    }

    fn judge_root(&self, game: &mut Chess, moves: &[ChessMove]) -> Option<Vec<RootVerdict>> {
        if !self.covers(game.board()) {
            return None;
        }
        let spoilt = self.spoilt_wins(game, moves);
        let mut judge_all = |judge: fn(&Self, &mut Chess, ChessMove, bool) -> Option<RootVerdict>| {
            moves
                .iter()
                .zip(&spoilt)
                .map(|(&mv, &is_spoilt)| judge(self, game, mv, is_spoilt))
                .collect::<Option<_>>()
        };
        judge_all(Self::judge_by_distance).or_else(|| judge_all(Self::judge_by_result))
    }
}
