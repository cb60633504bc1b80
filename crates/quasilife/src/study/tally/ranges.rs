//! Sets of soup numbers.

use std::fmt;
use std::ops::Range;

/// How many ranges a message names.
const MOST_NAMED: usize = 6;

/// In order, with none empty and a gap between each two.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ranges(Vec<Range<u64>>);

impl FromIterator<Range<u64>> for Ranges {
    fn from_iter<I: IntoIterator<Item = Range<u64>>>(ranges: I) -> Ranges {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let joins = next.start <= kept.end;
            if joins {
                kept.end = kept.end.max(next.end);
            }
            joins
        });
        Ranges(ranges)
    }
}

impl From<Range<u64>> for Ranges {
    fn from(range: Range<u64>) -> Ranges {
        std::iter::once(range).collect()
    }
}

impl Ranges {
    pub fn as_slice(&self) -> &[Range<u64>] {
        &self.0
    }

    pub fn iter(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.iter().cloned()
    }

    /// How many soups.
    pub fn count(&self) -> u64 {
        self.iter().map(|range| range.end - range.start).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, soup: u64) -> bool {
        self.0.get(self.0.partition_point(|range| range.end <= soup)).is_some_and(|range| range.start <= soup)
    }

    pub fn union(&self, other: &Ranges) -> Ranges {
        self.iter().chain(other.iter()).collect()
    }

    pub fn without(&self, other: &Ranges) -> Ranges {
        let mut left = Vec::new();
        for Range { mut start, end } in self.iter() {
            let later = &other.0[other.0.partition_point(|hole| hole.end <= start)..];
            for hole in later.iter().take_while(|hole| hole.start < end) {
                left.push(start..hole.start);
                start = hole.end;
            }
            left.push(start..end);
        }
        left.into_iter().collect()
    }

    pub fn intersection(&self, other: &Ranges) -> Ranges {
        self.without(&self.without(other))
    }

    pub fn is_within(&self, other: &Ranges) -> bool {
        self.without(other).is_empty()
    }
}

/// As in `0 to 99, 200 to 299`.
impl fmt::Display for Ranges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = self.iter().take(MOST_NAMED).map(|range| format!("{} to {}", range.start, range.end - 1));
        let rest = (self.0.len() > MOST_NAMED).then(|| format!("and {} more ranges", self.0.len() - MOST_NAMED));
        f.write_str(&named.chain(rest).collect::<Vec<_>>().join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_bits(bits: u64) -> Ranges {
        (0..6).rev().filter(|bit| bits >> bit & 1 == 1).map(|bit| bit..bit + 1).collect()
    }

    #[test]
    fn ranges_behave_as_sets_of_bits_do() {
        for (a, b) in (0..64).flat_map(|a| (0..64).map(move |b| (a, b))) {
            let (first, second) = (of_bits(a), of_bits(b));
            let found = [first.union(&second), first.without(&second), first.intersection(&second)];
            assert_eq!(found, [a | b, a & !b, a & b].map(of_bits));
            assert_eq!((first.count(), first.is_within(&second)), (a.count_ones().into(), a & !b == 0));
            assert_eq!(first.contains(b), a >> b & 1 == 1);
        }
        assert_eq!(of_bits(0b110111).to_string(), "0 to 2, 4 to 5");
    }
}
