//! Seeded mutation tests of every parser: whatever the input, none may panic.
//!
//! `FUZZ_ROUNDS=200000 FUZZ_SEED=7 cargo test --lib fuzz` runs them for longer.

mod files;
mod protocols;
mod training;

use std::env;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const USUAL_ROUNDS: u64 = 1500;
const TOKENS: [&str; 24] = [
    "0",
    "-1",
    "255",
    "65536",
    "2147483647",
    "-2147483648",
    "18446744073709551615",
    "1e308",
    "NaN",
    "é",
    "\u{feff}",
    "\n",
    "\r",
    "\t",
    "\0",
    "\"",
    "\\",
    "[",
    "]",
    "(;",
    ")",
    "{",
    "/",
    ",",
];

fn setting(name: &str, usual: u64) -> u64 {
    env::var(name).map_or(usual, |text| text.parse().unwrap())
}

fn mutated(samples: &[Vec<u8>], rng: &mut ChaCha8Rng) -> Vec<u8> {
    let mut bytes = samples.choose(rng).unwrap().clone();
    for _ in 0..rng.random_range(1..=4) {
        let start = rng.random_range(0..=bytes.len());
        let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let end = (start + if digits > 0 { digits } else { rng.random_range(0..4) }).min(bytes.len());
        let donor = samples.choose(rng).unwrap();
        let from = rng.random_range(0..donor.len());
        match rng.random_range(0..12) {
            0 => bytes.truncate(start),
            1..=2 => drop(bytes.drain(start..end)),
            3..=5 => drop(bytes.splice(start..end, TOKENS.choose(rng).unwrap().bytes())),
            6..=8 => {
                drop(bytes.splice(start..end, donor[from..].iter().copied().take(rng.random_range(1..20))))
            }
            9..=10 => drop(bytes.splice(start..end, [*b"123456789abcdefghKQRPp ".choose(rng).unwrap()])),
            _ => drop(bytes.splice(start..end, [rng.random()])),
        }
    }
    bytes
}

/// `parse` says whether it accepted the input. One round in `cost` is run.
fn fuzz(samples: &[impl AsRef<[u8]>], cost: u64, mut parse: impl FnMut(&[u8]) -> bool) {
    let samples: Vec<Vec<u8>> = samples.iter().map(|sample| sample.as_ref().into()).collect();
    let shown = |bytes: &[u8]| bytes[..bytes.len().min(2000)].escape_ascii().to_string();
    samples.iter().for_each(|sample| assert!(parse(sample), "a sample is refused: {}", shown(sample)));
    let mut rng = ChaCha8Rng::seed_from_u64(setting("FUZZ_SEED", 0));
    for _ in 0..setting("FUZZ_ROUNDS", USUAL_ROUNDS) / cost {
        let input = mutated(&samples, &mut rng);
        assert!(catch_unwind(AssertUnwindSafe(|| parse(&input))).is_ok(), "a panic on {}", shown(&input));
    }
}
