//! Finished games, whichever file or run they come from.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GameResult {
    /// Indices into the names: who had the side that opens a game, then the other.
    pub players: [usize; 2],
    /// Of `players[0]`: 0, 0.5 or 1.
    pub score: f64,
    /// Equal for the two games of one colour-swapped pair.
    pub pair: Option<u64>,
    /// A hash of the opening and the moves, by which a replayed game is known.
    pub fingerprint: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Results {
    pub names: Vec<String>,
    /// In schedule order, because short games finish first and are not typical.
    pub games: Vec<GameResult>,
}

/// One player's games.
#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Record {
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points; `None` without games.
    pub fn score(self) -> Option<f64> {
        (self.games() > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64)
    }
}

impl Results {
    pub fn records(&self) -> Vec<Record> {
        let mut records = vec![Record::default(); self.names.len()];
        for game in &self.games {
            for (player, score) in game.players.into_iter().zip([game.score, 1.0 - game.score]) {
                let record = &mut records[player];
                match score {
                    1.0 => record.wins += 1,
                    0.0 => record.losses += 1,
                    _ => record.draws += 1,
                }
            }
        }
        records
    }
}

/// What was read, and what had to be assumed or left out.
#[derive(Debug)]
pub struct Imported<T> {
    pub content: T,
    pub notes: Vec<String>,
}
