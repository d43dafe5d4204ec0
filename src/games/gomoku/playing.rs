//! Gomoku for the engine: its variants and protocols, its files, and how its scores are shown.

use super::Rule::{self, Caro, Freestyle, LooseCaro, Renju, Standard};
use super::evaluation::{self, SCORE_UNIT, ShapeNet, Weights};
use super::{Gomoku, Size, gomocup, gtp};
use crate::engine::options::Options;
use crate::engine::{BoardSize, DisplayedScore, Level, Playable, RuleEntry, Variant};
use crate::game::{Dialect, Notation, Score};
use crate::protocol::gtp::GtpRules;
use crate::protocol::{GTP, Protocol, Spoken};
use crate::search::Depth;

pub fn rule_and_size(variant: Variant) -> (Rule, Size) {
    let size = variant.size.map(|size| Size::new(size.width, size.height).expect("it was checked when read"));
    (Rule::ALL[variant.rule], size.unwrap_or_default())
}

const fn entry(rule: Rule, help: &'static str) -> RuleEntry {
    RuleEntry { name: rule.name(), help }
}

struct Embedded {
    weights: &'static [u8],
    probcut_table: &'static str,
}

impl Embedded {
    /// Each kind of caro borrows from the rule that treats a six as it does.
    fn of(rule_index: usize) -> Self {
        macro_rules! named {
            ($name:literal) => {
                Self {
                    weights: include_bytes!(concat!("../../../weights/", $name, ".net")),
                    probcut_table: include_str!(concat!("../../../weights/", $name, "-probcut.toml")),
                }
            };
        }
        match Rule::ALL[rule_index] {
            Freestyle | LooseCaro => named!("gomoku"),
            Standard | Caro => named!("gomoku-standard"),
            Renju => named!("gomoku-renju"),
        }
    }
}

impl Spoken for Gomoku {
    const PROTOCOLS: &'static [&'static Protocol] = &[&GTP, &gomocup::GOMOCUP];
    const GTP_RULES: Option<&'static GtpRules> = Some(&gtp::RULES);
}

impl Playable for Gomoku {
    const BENCH_POSITIONS: &'static str = include_str!("bench.txt");
    const BENCH_DEPTH: Depth = 14;
    const LEVELS: &'static [Level] = &[
        Level { elo: 1320, nodes: 32.0, noise: 0.4, lapses: 0.0 },
        Level { elo: 2080, nodes: 1400.0, noise: 0.125, lapses: 0.0 },
        Level { elo: 2750, nodes: 65_000.0, noise: 0.02, lapses: 0.0 },
        Level { elo: 3190, nodes: 1_500_000.0, noise: 0.005, lapses: 0.0 },
    ];
    const RULES: &'static [RuleEntry] = &[
        entry(Freestyle, "Five or more in a row"),
        entry(Standard, "Exactly five"),
        entry(Renju, "Exactly five for Black, who has forbidden points; five or more for White"),
        entry(Caro, "Exactly five, unless the opponent has a stone at both ends"),
        entry(LooseCaro, "As caro, but six or more win too"),
    ];
    /// To cutechess, plain gomoku is the game of exactly five.
    const UCI_VARIANTS: &'static [(&'static str, &'static [usize])] = &[
        ("gomoku", &[Standard as usize]),
        ("gomokufreestyle", &[Freestyle as usize]),
        ("renju", &[Renju as usize]),
        ("caro", &[Caro as usize, LooseCaro as usize]),
    ];

    fn start_text(variant: Variant) -> Option<String> {
        let (rule, size) = rule_and_size(variant);
        ((rule, size) != Default::default()).then(|| Self::empty(rule, size).position_text(Dialect::Standard))
    }

    fn read_size(text: &str) -> Result<BoardSize, String> {
        text.parse().map(|size: Size| BoardSize { width: size.width(), height: size.height() })
    }

    fn rule_index(&self) -> usize {
        self.rule() as usize
    }

    fn embedded_evaluator(rule_index: usize) -> ShapeNet {
        Self::read_evaluator(Embedded::of(rule_index).weights).expect("the embedded weights are tested")
    }

    fn embedded_probcut_table(rule_index: usize) -> &'static str {
        Embedded::of(rule_index).probcut_table
    }

    fn read_evaluator(bytes: &[u8]) -> anyhow::Result<ShapeNet> {
        Ok(ShapeNet::new(Weights::from_bytes(bytes)?))
    }

    fn dialect(_options: &Options) -> Dialect {
        Dialect::Alternative
    }

    /// As in chess, 100 is worth three quarters of a point.
    fn show(&self, _evaluator: &ShapeNet, score: Score) -> DisplayedScore {
        let estimate = || {
            DisplayedScore::Centipawns((100.0 * score.0 as f32 / (SCORE_UNIT * 3_f32.ln())).round() as i32)
        };
        score.mate_in_moves().map_or_else(estimate, DisplayedScore::Mate)
    }

    /// The net tells a draw from an even chance no more than a score does.
    fn chances(&self, _evaluator: &ShapeNet, score: Score) -> Option<[u32; 3]> {
        let wins = (1000.0 * evaluation::expected_points(score)).round() as u32;
        Some([wins, 0, 1000 - wins])
    }
}
