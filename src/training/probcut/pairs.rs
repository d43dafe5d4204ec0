//! Which shallow depths are tried at which heights.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::search::{Depth, MAX_DEPTH};

/// For each height, the depths of its tries in rising order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairs(BTreeMap<Depth, Vec<Depth>>);

impl Pairs {
    pub fn by_rule(heights: RangeInclusive<Depth>, depths: impl Fn(Depth) -> Vec<Depth>) -> Self {
        Self(heights.map(|height| (height, depths(height))).collect())
    }

    /// Each try, as its height and its depth.
    pub fn iter(&self) -> impl Iterator<Item = (Depth, Depth)> {
        self.0.iter().flat_map(|(&height, depths)| depths.iter().map(move |&depth| (height, depth)))
    }

    /// The height that is nearest to `wanted`.
    pub fn nearest_height(&self, wanted: Depth) -> Depth {
        self.0.keys().copied().min_by_key(|height| height.abs_diff(wanted)).unwrap_or(wanted)
    }
}

impl FromStr for Pairs {
    type Err = String;

    /// Reads the customary form, such as `3:1 4:2 9:3,5`.
    fn from_str(text: &str) -> Result<Self, String> {
        let read_pair = |pair: &str| {
            let (height, depths) = pair.split_once(':')?;
            let height: Depth = height.parse().ok().filter(|&height| height <= MAX_DEPTH)?;
            let depths: Vec<Depth> =
                depths.split(',').map(|depth| depth.parse().ok()).collect::<Option<_>>()?;
            let is_sound =
                depths.is_sorted_by(|a, b| a < b) && depths.iter().all(|depth| (0..height).contains(depth));
            is_sound.then_some((height, depths))
        };
        let fault =
            |pair| format!("{pair:?} is not HEIGHT:DEPTH[,DEPTH] with rising depths below the height");
        let pairs = text.split_whitespace().map(|pair| read_pair(pair).ok_or_else(|| fault(pair)));
        let pairs: BTreeMap<_, _> = pairs.collect::<Result<_, _>>()?;
        if pairs.is_empty() { Err(fault(text)) } else { Ok(Self(pairs)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_customary_form_is_read_and_nonsense_is_refused() {
        let pairs: Pairs = "3:1 9:3,5".parse().unwrap();
        assert_eq!(pairs.iter().collect::<Vec<_>>(), [(3, 1), (9, 3), (9, 5)]);
        for bad in ["", "3", "3:3", "9:5,3", "4:-1", "x:1"] {
            assert!(bad.parse::<Pairs>().is_err(), "{bad}");
        }
    }
}
