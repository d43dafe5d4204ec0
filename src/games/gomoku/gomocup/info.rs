//! What `INFO` has said, and the limits and the options that follow from it.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Reply;
use crate::engine::Command;
use crate::engine::options::{MAX_THREADS, Options};
use crate::games::gomoku::Rule;
use crate::protocol::split_word;
use crate::search::{Clock, Limits, MAX_DEPTH};

/// What a move takes where nothing limits it.
const UNTIMED_MOVE: Duration = Duration::from_secs(5);
/// Managers give this time, or more, for none.
const UNLIMITED_MILLISECONDS: u64 = i32::MAX as u64;
/// One part in so many of a move's time is kept back, since managers suspend the process and poll for its answer.
const RESERVE_PARTS: u32 = 50;
/// What the process needs beside its Hash, and for each thread, with room to spare.
const BASE_MEGABYTES: u64 = 24;
const THREAD_MEGABYTES: u64 = 2;
/// Unless a size is given, the Hash grows with the time of a move, up to this.
const MAX_USUAL_MEGABYTES: u64 = 256;
const MILLISECONDS_PER_USUAL_MEGABYTE: u64 = 30;
/// Memory is cleared on the first move's clock, and this is far longer than a megabyte takes.
const MILLISECONDS_PER_CLEARED_MEGABYTE: u64 = 4;
/// A game's clock is taken to be spread over this many moves, for the size of the Hash alone.
const MOVES_PER_GAME: u32 = 30;

const CONTINUOUS_BIT: u64 = 2;

#[derive(Default)]
pub struct Infos {
    /// Yixin-Board means renju by the rule 2.
    pub is_yixin: bool,
    pub may_ponder: bool,
    /// One asks for marks on the board while a search runs, and two for its win rates.
    pub detail: u64,
    usual_rule: Rule,
    rule_code: Option<u64>,
    turn: Option<Duration>,
    game: Option<Duration>,
    left: Option<Duration>,
    /// Whether `left` is the manager's word for the coming move, rather than our own count.
    is_left_told: bool,
    increment: Duration,
    depth: Option<u64>,
    nodes: Option<u64>,
    most_megabytes: Option<u64>,
    /// As the user chose it, if they did.
    hash_megabytes: Option<u64>,
    threads: u64,
    /// The Hash and the Threads that the engine has.
    applied: Option<[u64; 2]>,
    /// By key, why its last value was refused.
    complaints: BTreeMap<String, String>,
}

fn rule_of(code: u64) -> Option<Rule> {
    // Renju asks exactly five of Black, so some managers set that bit too.
    let code = if code & !CONTINUOUS_BIT == 5 { 4 } else { code & !CONTINUOUS_BIT };
    Rule::ALL.into_iter().find(|rule| u64::from(rule.code()) == code)
}

impl Infos {
    pub fn new(options: &Options) -> Self {
        Self {
            usual_rule: Rule::ALL[options.variant.rule],
            hash_megabytes: options.is_hash_chosen.then_some(options.hash_megabytes),
            threads: options.threads,
            ..Self::default()
        }
    }

    /// A value that cannot be taken changes nothing, and is complained of later.
    pub fn set(&mut self, text: &str) {
        let (key, value) = split_word(text);
        let key = key.to_ascii_lowercase();
        match self.take(&key, value) {
            Ok(()) => drop(self.complaints.remove(&key)),
            Err(cause) => drop(self.complaints.insert(key.clone(), format!("INFO {key} {value}: {cause}"))),
        }
    }

    fn take(&mut self, key: &str, value: &str) -> Reply<()> {
        let signed =
            || value.parse::<f64>().ok().filter(|number| number.is_finite()).ok_or("expected a number");
        // A negative number counts as zero.
        let number = || signed().map(|number| number as u64);
        let limit = || number().map(|number| Some(number).filter(|&number| number > 0));
        let time = |milliseconds: u64| Duration::from_millis(milliseconds.min(UNLIMITED_MILLISECONDS));
        let bounded = |milliseconds: &u64| *milliseconds < UNLIMITED_MILLISECONDS;
        match key {
            "timeout_turn" => self.turn = Some(time(number()?)),
            "timeout_match" => {
                self.game = Some(time(limit()?.unwrap_or(UNLIMITED_MILLISECONDS)));
                self.start_game();
                self.left = self.left.min(self.game);
            }
            "time_left" => (self.left, self.is_left_told) = (Some(number()?).filter(bounded).map(time), true),
            "time_increment" => self.increment = time(number()?),
            "max_depth" => self.depth = limit()?,
            "max_node" => self.nodes = limit()?,
            "max_memory" => match limit()?.map(|bytes| bytes >> 20) {
                Some(..=BASE_MEGABYTES) => return Err(format!("it takes over {BASE_MEGABYTES} MB to play")),
                megabytes => self.most_megabytes = megabytes,
            },
            "hash_size" => self.hash_megabytes = limit()?.map(|kilobytes| (kilobytes >> 10).max(1)),
            "thread_num" => self.threads = number()?.clamp(1, MAX_THREADS),
            "show_detail" => self.detail = number()?,
            "pondering" => self.may_ponder = number()? > 0,
            "rule" => {
                let code = value.parse().ok().filter(|&code| rule_of(code).is_some());
                self.rule_code = Some(code.ok_or("unsupported rule; the rules are 0, 1, 4, 8 and 9")?);
            }
            // Nothing is stored in the `folder`, and neither `game_type` nor `evaluate` changes the play.
            _ => {}
        }
        Ok(())
    }

    pub fn take_complaint(&mut self) -> Reply<()> {
        let complaints: Vec<String> = std::mem::take(&mut self.complaints).into_values().collect();
        if complaints.is_empty() { Ok(()) } else { Err(complaints.join("; ")) }
    }

    pub fn rule(&self) -> Rule {
        match self.rule_code {
            Some(CONTINUOUS_BIT) if self.is_yixin => Rule::Renju,
            code => code.and_then(rule_of).unwrap_or(self.usual_rule),
        }
    }

    /// Whether play goes on after a five, whose stones are then dead.
    pub fn is_continuous(&self) -> bool {
        self.rule_code
            .is_some_and(|code| code & CONTINUOUS_BIT != 0 && !(self.is_yixin && code == CONTINUOUS_BIT))
    }

    fn is_unlimited(&self) -> bool {
        self.game == Some(Duration::from_millis(UNLIMITED_MILLISECONDS))
    }

    /// Yixin-Board says what is left before the `START` with which it sets up each move.
    pub fn start_game(&mut self) {
        self.left = self.left.filter(|_| self.is_left_told).or(self.game);
    }

    /// For a manager that never says what is left.
    pub fn charge(&mut self, time: Duration) {
        const LAG: Duration = Duration::from_millis(10);
        self.left = self.left.map(|left| left.saturating_sub(time + LAG) + self.increment);
        self.is_left_told = false;
    }

    pub fn limits(&self) -> Limits {
        let clock = |remaining| Clock { remaining, increment: self.increment, moves_to_go: None };
        let limits = Limits {
            clock: self.left.filter(|_| !self.is_unlimited()).map(clock),
            move_time: self.turn.map(|turn| turn - turn / RESERVE_PARTS),
            depth: self.depth.map(|depth| depth.min(MAX_DEPTH as u64) as i32),
            nodes: self.nodes,
            ..Limits::default()
        };
        let move_time = if limits == Limits::default() { Some(UNTIMED_MOVE) } else { limits.move_time };
        Limits { move_time, answers_early: true, ..limits }
    }

    /// The Hash and the Threads, within the memory and the time allowed.
    fn resources(&self) -> [u64; 2] {
        let spare = self.most_megabytes.map_or(u64::MAX, |most| most - BASE_MEGABYTES);
        let threads = self.threads.min(1 + spare / 2 / THREAD_MEGABYTES);
        let by_game = self.game.filter(|_| !self.is_unlimited()).map(|game| game / MOVES_PER_GAME);
        let time = self.turn.into_iter().chain(by_game).min().unwrap_or(UNTIMED_MOVE).as_millis() as u64;
        let least = Options::default().hash_megabytes;
        let wanted = match self.hash_megabytes {
            Some(chosen) => chosen.min((time / MILLISECONDS_PER_CLEARED_MEGABYTE).max(least)),
            None => (time / MILLISECONDS_PER_USUAL_MEGABYTE).clamp(least, MAX_USUAL_MEGABYTES),
        };
        // An engine that is started late in a game cannot afford to clear much.
        let left = self.limits().clock.map(|clock| (clock.remaining / MOVES_PER_GAME).as_millis() as u64);
        let held = self.applied.map_or(least, |[hash, _]| hash.max(least));
        let affordable = left.map_or(u64::MAX, |left| (left / MILLISECONDS_PER_CLEARED_MEGABYTE).max(held));
        [wanted.min(affordable).min(spare - (threads - 1) * THREAD_MEGABYTES).max(1), threads]
    }

    /// The commands that bring the engine's options up to date.
    pub fn changed_options(&mut self) -> impl Iterator<Item = Command> + use<> {
        let wanted = self.resources();
        let applied = self.applied.replace(wanted).unwrap_or_default();
        let changes =
            ["Hash", "Threads"].into_iter().zip(wanted).zip(applied).filter(|((_, new), old)| new != old);
        changes.map(|((name, value), _)| Command::SetOption { name: name.into(), value: value.to_string() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(lines: &[&str]) -> Infos {
        let mut infos = Infos::new(&Options::default());
        lines.iter().for_each(|line| infos.set(line));
        infos
    }

    fn times(lines: &[&str]) -> [Option<u128>; 2] {
        let Limits { move_time, clock, .. } = told(lines).limits();
        [move_time, clock.map(|clock| clock.remaining)].map(|time| time.map(|time| time.as_millis()))
    }

    #[test]
    fn zero_means_at_once_for_a_move_and_no_limit_for_a_game() {
        assert_eq!(times(&["timeout_turn 0"]), [Some(0), None]);
        assert_eq!(times(&["timeout_turn 1000", "timeout_match 0", "time_left 0"]), [Some(980), None]);
        assert_eq!(times(&["timeout_match 9000"]), [None, Some(9000)]);
        assert_eq!(times(&["timeout_match 9000", "time_left -5"]), [None, Some(0)]);
        assert_eq!(times(&["time_left 2147483647"]), [Some(5000), None]);
        assert_eq!(times(&["max_depth 3"]), [None, None]);
    }

    #[test]
    fn a_new_game_keeps_the_time_that_was_told_for_its_move_but_not_our_own_count() {
        for lines in [["timeout_match 9000", "time_left 400"], ["time_left 400", "timeout_match 9000"]] {
            let mut infos = told(&lines);
            infos.start_game();
            assert_eq!(infos.left, Some(Duration::from_millis(400)));
            infos.charge(Duration::ZERO);
            infos.start_game();
            assert_eq!(infos.left, Some(Duration::from_millis(9000)));
        }
    }

    #[test]
    fn the_hash_and_the_threads_fit_the_memory() {
        for megabytes in [25, 30, 70, 350] {
            let memory = format!("max_memory {}", megabytes << 20);
            let [hash, threads] =
                told(&[&memory, "hash_size 99999999", "thread_num 64", "timeout_turn 30000"]).resources();
            assert_eq!(BASE_MEGABYTES + hash + (threads - 1) * THREAD_MEGABYTES, megabytes);
        }
    }

    #[test]
    fn the_hash_does_not_grow_on_a_short_clock_nor_shrink_for_one() {
        let mut infos = told(&["timeout_turn 6000", "timeout_match 900000"]);
        let hashes = [100, 900_000, 100].map(|left| {
            infos.set(&format!("time_left {left}"));
            infos.changed_options().count();
            infos.resources()[0]
        });
        assert_eq!(hashes, [16, 200, 200]);
    }

    #[test]
    fn a_chosen_hash_stands_even_if_it_is_the_default() {
        let mut options = Options::default();
        options.set("hash", "16").unwrap();
        assert_eq!([&options, &Options::default()].map(|it| Infos::new(it).resources()[0]), [16, 166]);
    }

    #[test]
    fn a_refused_value_is_complained_of_once_unless_it_is_mended() {
        let mut infos = told(&["rule 1", "rule 12", "timeout_turn x", "timeout_turn 5"]);
        assert!(infos.take_complaint().unwrap_err().ends_with("8 and 9"));
        assert_eq!((infos.take_complaint(), infos.rule()), (Ok(()), Rule::Standard));
    }
}
