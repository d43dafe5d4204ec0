//! The runner's options that are conditions of a match, which other programs get too.

/// The others describe this engine, as its weights or its pruning do.
const SHARED: [&str; 6] = ["Threads", "Hash", "Ponder", "Move Overhead", "SyzygyPath", "SyzygyProbeLimit"];

/// Names match in any case, with or without their spaces.
pub fn is_same_option(one: &str, other: &str) -> bool {
    one.replace(' ', "").eq_ignore_ascii_case(&other.replace(' ', ""))
}

/// The last value that each of them was given, under its usual name.
pub fn among(options: &[(String, String)]) -> impl Iterator<Item = (&'static str, &str)> {
    SHARED.into_iter().filter_map(|shared| {
        options
            .iter()
            .rfind(|(name, _)| is_same_option(name, shared))
            .map(|(_, value)| (shared, value.trim()))
    })
}

pub fn turns_pondering_on(name: &str, value: &str) -> bool {
    is_same_option(name, "Ponder") && value.trim().eq_ignore_ascii_case("true")
}
