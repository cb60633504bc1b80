//! First-match tables over neighbour counts.
//!
//! A row such as `0 n1>=1 n2+n3=2 -> 3` is a state, some conditions and the next state. Each different sum of states that
//! the table counts is a *counter*, and has six bits of the tally. A table's word is its rows with letters for signs.
//!
//! Dead neighbours add nothing to a tally. So for a sum that includes `n0`, the tally holds the neighbours that are *not* in
//! the sum, and those are taken from the number of neighbours when the table is evaluated.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::circuit::Transition;
use super::{LifeLike, MAX_STATES};
use crate::error::{invalid, quoted};
use crate::tiling::MAX_NEIGHBOURS;
use crate::{Error, Result};

const COUNTER_BITS: usize = 6;
const MAX_COUNTERS: usize = 64 / COUNTER_BITS;
const MAX_ROWS: usize = 1000;
const MAX_CONDITIONS: usize = 2 * MAX_COUNTERS;

/// The ways to write each sign. The first is that of the word.
const ANY: &[&str] = &["any", "*"];
const PLUS: &[&str] = &["p", "+"];
const ARROW: &[&str] = &["to", "->", "→"];
const AND: &[&str] = &["and", "if", "&&", "&", ",", ":"];
/// With whether each admits a count below, at and above its bound. No sign comes after one that it starts with.
const COMPARISONS: [(&[&str], [bool; 3]); 6] = [
    (&["ge", ">=", "≥"], [false, true, true]),
    (&["le", "<=", "≤"], [true, true, false]),
    (&["ne", "!=", "≠"], [true, false, true]),
    (&["eq", "==", "="], [false, true, false]),
    (&["gt", ">"], [false, false, true]),
    (&["lt", "<"], [true, false, false]),
];

#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct RuleTable {
    rows: Vec<TableRow>,
    counters: Vec<BTreeSet<u8>>,
    /// For each state.
    weights: Vec<u64>,
    /// A 1 in the place of each counter that includes the dead state.
    dead_counters: u64,
    /// The rows again, 64 to a block.
    blocks: Vec<RowBlock>,
    /// What it means, if it has two states and looks only at live neighbours.
    life_like: Option<LifeLike>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct TableRow {
    /// None for any.
    state: Option<u8>,
    conditions: Vec<Condition>,
    next: u8,
}

/// Up to 64 rows, with a bit for each, so that all are tried at once.
#[derive(Debug, PartialEq, Eq, Hash)]
struct RowBlock {
    /// For each state, the rows that are for it.
    by_state: Vec<u64>,
    /// For each counter and each count, the rows that admit it.
    by_count: Vec<[u64; MAX_NEIGHBOURS + 1]>,
    /// For each row, its next state.
    next: Vec<u8>,
}

impl RowBlock {
    fn new(rows: &[TableRow], states: usize, counters: usize) -> RowBlock {
        let rows_for = |state| (0..rows.len()).filter(|&row| rows[row].is_for(state as u8)).map(|row| 1 << row).sum();
        let mut by_count = vec![[u64::MAX; MAX_NEIGHBOURS + 1]; counters];
        for (place, row) in rows.iter().enumerate() {
            for condition in &row.conditions {
                for count in (0..=MAX_NEIGHBOURS).filter(|&count| !condition.admits(count)) {
                    by_count[condition.counter][count] &= !(1 << place);
                }
            }
        }
        let next = rows.iter().map(|row| row.next).collect();
        RowBlock { by_state: (0..states).map(rows_for).collect(), by_count, next }
    }

    /// The next state, by the first row that matches.
    #[inline]
    fn next(&self, state: u8, counts: u64) -> Option<u8> {
        let mut matching = self.by_state[usize::from(state)];
        for (counter, admitting) in self.by_count.iter().enumerate() {
            matching &= admitting[count_in(counts, counter)];
        }
        self.next.get(matching.trailing_zeros() as usize).copied()
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct Condition {
    counter: usize,
    /// A place in `COMPARISONS`.
    comparison: usize,
    bound: usize,
}

impl Condition {
    fn admits(&self, count: usize) -> bool {
        COMPARISONS[self.comparison].1[(count.cmp(&self.bound) as isize + 1) as usize]
    }
}

impl TableRow {
    fn is_for(&self, state: u8) -> bool {
        self.state.is_none_or(|own| own == state)
    }

    fn admits(&self, counts: u64) -> bool {
        self.conditions.iter().all(|condition| condition.admits(count_in(counts, condition.counter)))
    }
}

/// `counts` has each counter's count in that counter's six bits.
#[inline]
fn count_in(counts: u64, counter: usize) -> usize {
    (counts >> (COUNTER_BITS * counter)) as usize & MAX_NEIGHBOURS
}

/// A bit for each count of neighbours that passes a test.
fn counts_where(passes: impl Fn(usize) -> bool) -> u64 {
    (0..=MAX_NEIGHBOURS).filter(|&count| passes(count)).map(|count| 1 << count).sum()
}

/// A 1 in the place of each counter that passes a test.
fn counters_where(counters: &[BTreeSet<u8>], passes: impl Fn(&BTreeSet<u8>) -> bool) -> u64 {
    (0..counters.len()).filter(|&counter| passes(&counters[counter])).map(|counter| 1 << (COUNTER_BITS * counter)).sum()
}

impl RuleTable {
    pub fn states(&self) -> usize {
        self.weights.len()
    }

    #[inline]
    pub fn weight(&self, state: u8) -> u64 {
        self.weights[usize::from(state)]
    }

    pub fn counts_dead(&self) -> bool {
        self.dead_counters != 0
    }

    #[inline]
    pub fn next(&self, state: u8, tally: u64, neighbours: usize) -> u8 {
        let left_out = tally & (self.dead_counters * MAX_NEIGHBOURS as u64);
        let counts = (tally - left_out) + (self.dead_counters * neighbours as u64 - left_out);
        self.blocks.iter().find_map(|block| block.next(state, counts)).unwrap_or(0)
    }

    pub fn life_like(&self) -> Option<LifeLike> {
        self.life_like
    }

    pub fn counters(&self) -> usize {
        self.counters.len()
    }

    pub fn counted_by(&self, state: u8) -> u32 {
        self.counters.iter().rev().fold(0, |bits, counted| 2 * bits + u32::from(counted.contains(&state)))
    }

    pub fn transitions(&self, state: u8) -> Vec<Transition> {
        let sums = |condition: &Condition| (condition.counter, counts_where(|count| condition.admits(count)));
        let transition =
            |row: &TableRow| Transition { conditions: row.conditions.iter().map(sums).collect(), next: row.next };
        self.rows.iter().filter(|row| row.is_for(state)).map(transition).collect()
    }

    pub fn word(&self) -> String {
        let mut word = format!("t{}", self.states());
        for row in &self.rows {
            let _ = write!(word, ".{}", row.state.map_or(ANY[0].into(), |state| state.to_string()));
            for Condition { counter, comparison, bound } in &row.conditions {
                let states: Vec<_> = self.counters[*counter].iter().map(u8::to_string).collect();
                let _ = write!(word, "n{}{}{bound}", states.join(PLUS[0]), COMPARISONS[*comparison].0[0]);
            }
            let _ = write!(word, "{}{}", ARROW[0], row.next);
        }
        word
    }

    /// Its rows, as a rule file has them.
    pub fn rows(&self) -> Vec<String> {
        let spelled = |row: &TableRow| {
            let mut line = row.state.map_or(ANY[0].into(), |state| state.to_string());
            for Condition { counter, comparison, bound } in &row.conditions {
                let counts: Vec<_> = self.counters[*counter].iter().map(|state| format!("n{state}")).collect();
                let _ = write!(line, " {}{}{bound}", counts.join(PLUS[1]), COMPARISONS[*comparison].0[1]);
            }
            format!("{line} {} {}", ARROW[1], row.next)
        };
        self.rows.iter().map(spelled).collect()
    }

    pub fn is_word(name: &str) -> bool {
        name.strip_prefix('t').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    }

    pub fn from_word(word: &str) -> Result<RuleTable> {
        RuleTable::parse(&format!("states {}", word[1..].replace('.', "\n"))).map_err(|error| match error {
            Error::Parse { line, message, .. } => invalid!("in its part {line}, {message}"),
            other => other,
        })
    }

    pub fn parse(text: &str) -> Result<RuleTable> {
        let text = text.replace("\r\n", "\n").to_ascii_lowercase();
        let mut reader = TableReader::default();
        for (whole, number) in text.split(['\n', '\r']).zip(1..) {
            let whole = whole.split('#').next().unwrap_or_default();
            let mut line = TableLine { rest: whole.trim_start() };
            if !line.rest.is_empty() {
                let column = |line: &TableLine| whole[..whole.len() - line.rest.len()].chars().count() + 1;
                reader.read(&mut line).map_err(|error| error.at(number, column(&line)))?;
            }
        }
        let TableReader { rows, counters, declared, highest, .. } = reader;
        if rows.is_empty() {
            return Err(invalid!("the table has no rows, such as 0 n1=3 -> 1"));
        }
        let states = declared.unwrap_or(usize::from(highest.max(1)) + 1);
        let weight = |state| counters_where(&counters, |counted| counted.contains(&state) != counted.contains(&0));
        let dead_counters = counters_where(&counters, |counted| counted.contains(&0));
        let weights = (0..states).map(|state| weight(state as u8)).collect();
        let blocks = rows.chunks(u64::BITS as usize).map(|rows| RowBlock::new(rows, states, counters.len())).collect();
        let mut table = RuleTable { rows, counters, weights, dead_counters, blocks, life_like: None };
        if table.states() == 2 && table.counters() == 1 && !table.counts_dead() {
            let lives = |state| counts_where(|count| table.next(state, count as u64, MAX_NEIGHBOURS) == 1);
            let [birth, survival] = [0, 1].map(lives);
            table.life_like = Some(LifeLike { birth, survival });
        }
        Ok(table)
    }
}

/// What is left of a line. An error leaves it at the place of the fault.
#[derive(Clone, Copy)]
struct TableLine<'a> {
    rest: &'a str,
}

impl TableLine<'_> {
    /// Passes one of these signs, if one comes next.
    fn takes(&mut self, signs: &[&str]) -> bool {
        let rest = signs.iter().find_map(|sign| self.rest.strip_prefix(sign));
        self.rest = rest.map_or(self.rest, str::trim_start);
        rest.is_some()
    }

    fn expected(&self, what: &str) -> Error {
        match self.rest.split_whitespace().next() {
            Some(word) => invalid!("found {} where {what} should be", quoted(word)),
            None => invalid!("the line ends where {what} should be"),
        }
    }

    fn number(&mut self, what: &str, range: std::ops::RangeInclusive<usize>) -> Result<usize> {
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = self.rest[..self.rest.len() - rest.len()].parse().ok().filter(|number| range.contains(number));
        let number =
            number.ok_or_else(|| self.expected(&format!("{what} from {} to {}", range.start(), range.end())))?;
        self.rest = rest.trim_start();
        Ok(number)
    }
}

#[derive(Default)]
struct TableReader {
    rows: Vec<TableRow>,
    counters: Vec<BTreeSet<u8>>,
    declared: Option<usize>,
    highest: u8,
    /// Bit n says whether a row has already said what becomes of a dead tile with n neighbours, all dead.
    space_is_decided: u64,
}

impl TableReader {
    fn read(&mut self, line: &mut TableLine) -> Result<()> {
        let start = *line;
        if self.rows.is_empty() && self.declared.is_none() && line.takes(&["states"]) {
            line.takes(&[":", "="]);
            self.declared = Some(line.number("a number of states", 2..=MAX_STATES)?);
        } else {
            let row = self.row(line)?;
            if row.is_for(0) {
                let dead_counters = counters_where(&self.counters, |counted| counted.contains(&0));
                let matches = counts_where(|neighbours| row.admits(dead_counters * neighbours as u64));
                let decides = matches & !self.space_is_decided != 0;
                self.space_is_decided |= matches;
                if decides && row.next != 0 {
                    *line = start;
                    return Err(invalid!("by this row empty space comes alive, so the whole plane would fill at once"));
                }
            }
            self.rows.push(row);
        }
        if line.rest.is_empty() { Ok(()) } else { Err(line.expected("the end of the line")) }
    }

    fn row(&mut self, line: &mut TableLine) -> Result<TableRow> {
        if self.rows.len() == MAX_ROWS {
            return Err(invalid!("a table has at most {MAX_ROWS} rows"));
        }
        let state = if line.takes(ANY) { None } else { Some(self.state(line, "a state")?) };
        let mut conditions = Vec::new();
        loop {
            while line.takes(AND) {}
            if line.takes(ARROW) {
                return Ok(TableRow { state, conditions, next: self.state(line, "the next state")? });
            }
            if conditions.len() == MAX_CONDITIONS {
                return Err(invalid!("a row has at most {MAX_CONDITIONS} conditions"));
            }
            conditions.push(self.condition(line)?);
        }
    }

    fn state(&mut self, line: &mut TableLine, what: &str) -> Result<u8> {
        let state = line.number(what, 0..=self.declared.unwrap_or(MAX_STATES) - 1)? as u8;
        self.highest = self.highest.max(state);
        Ok(state)
    }

    fn condition(&mut self, line: &mut TableLine) -> Result<Condition> {
        let start = *line;
        if !line.takes(&["n"]) {
            return Err(line.expected("-> or a condition such as n1>=2"));
        }
        let mut counted = BTreeSet::from([self.state(line, "a counted state")?]);
        while line.takes(PLUS) {
            line.takes(&["n"]);
            let before = *line;
            if !counted.insert(self.state(line, "a counted state")?) {
                *line = before;
                return Err(invalid!("this state is already in the sum"));
            }
        }
        let counter = self.counters.iter().position(|known| *known == counted).unwrap_or(self.counters.len());
        if counter == MAX_COUNTERS {
            *line = start;
            return Err(invalid!("a table counts at most {MAX_COUNTERS} different states or sums of states"));
        }
        if counter == self.counters.len() {
            self.counters.push(counted);
        }
        let comparison = COMPARISONS.iter().position(|(signs, _)| line.takes(signs));
        let comparison = comparison.ok_or_else(|| line.expected("one of = != < <= > >="))?;
        Ok(Condition { counter, comparison, bound: line.number("a count", 0..=MAX_NEIGHBOURS)? })
    }
}

#[cfg(test)]
mod tests {
    use crate::Rule;
    use crate::tiling::MAX_NEIGHBOURS;

    fn next(rule: &Rule, state: u8, counts: &[u64]) -> u8 {
        let tally = counts.iter().zip(1..).map(|(count, state)| count * rule.weight(state)).sum();
        rule.by_tally(state, tally, MAX_NEIGHBOURS)
    }

    #[test]
    fn gouchers_table_is_the_published_rule() {
        for (n1, n2, n3) in (0..64).map(|all| (all & 3, all >> 2 & 3, all >> 4)) {
            let ground = if n1 >= 1 && n2 >= 1 { 3 } else { u8::from(n1 >= 1 && n3 >= 2) };
            let found = [0, 1, 2, 3].map(|state| next(&Rule::goucher(), state, &[n1, n2, n3]));
            assert_eq!(found, [ground, if n3 >= 1 { 2 } else { 1 }, 3, 0]);
        }
    }

    #[test]
    fn life_as_a_table_is_life_however_it_is_typed() {
        for text in [
            "* n1=3 -> 1\n1 n1=2 -> 1",
            "# Life\r\n\r\n States: 2\r\n\t1 if N1 ≥ 2 and n1 ≤ 3 → 1 # survival\r\n0, n1 == 3, -> 1\r\n",
            "* n1>3 -> 0\r* n1<2 -> 0\r0 n1!=3 -> 0\r* -> 1",
        ] {
            let table = Rule::from_table(text).unwrap();
            for (state, count) in (0..128).map(|both| (both as u8 & 1, both >> 1)) {
                assert_eq!(next(&table, state, &[count]), next(&Rule::default(), state, &[count]), "{text}");
            }
        }
    }

    #[test]
    fn a_sum_counts_each_of_its_states_and_full_counters_do_not_spill() {
        let rule = Rule::from_table("0 n1+n2=63 n2=0 -> 1\n0 n1+n2=3 n1>0 -> 2").unwrap();
        assert_eq!([[63, 0], [1, 2], [0, 3], [2, 2]].map(|counts| next(&rule, 0, &counts)), [1, 2, 0, 0]);
    }

    #[test]
    fn a_sum_with_n0_counts_all_the_neighbours_that_are_in_no_other_state() {
        let rule = Rule::from_table("1 n0=60 n2=2 n0+n2=62 -> 2\n1 n0+n1+n2=63 -> 1").unwrap();
        assert_eq!([[1, 2], [2, 1], [63, 0], [0, 0]].map(|counts| next(&rule, 1, &counts)), [2, 1, 1, 1]);
        assert_eq!(rule.word(), "t3.1n0eq60n2eq2n0p2eq62to2.1n0p1p2eq63to1");
        assert_eq!(Rule::from_word(&rule.word()).unwrap(), rule);
    }

    #[test]
    fn the_first_row_that_matches_decides_however_long_the_table() {
        // Row k holds if n1 + 20 n2 is k, and a later row holds for everything.
        let row = |row: u64| format!("1 n1={} n2={} -> {}\n", row % 20, row / 20, row + 1);
        let rule = Rule::from_table(&((0..192).map(row).collect::<String>() + "1 -> 255")).unwrap();
        for row in 0..200 {
            assert_eq!(u64::from(next(&rule, 1, &[row % 20, row / 20])), if row < 192 { row + 1 } else { 255 });
            assert_eq!(next(&rule, 2, &[row % 20, row / 20]), 0);
        }
    }

    #[test]
    fn earlier_rows_can_keep_empty_space_dead_between_them() {
        assert!(Rule::from_table("0 n0>=5 -> 0\n0 n0<5 n1=0 -> 0\n0 -> 1").is_ok());
    }

    #[test]
    fn a_bad_table_gets_the_place_and_the_cause() {
        let eleven_counters: String = (1..=11).map(|state| format!("1 n{state}>0 -> 1\n")).collect();
        for (text, message) in [
            ("1 -> 1\n0 n1<2 -> 1", "line 2, column 1: by this row empty space comes alive"),
            ("* -> 1", "empty space comes alive"),
            ("states 3\n\n1 n1>=1 -> 3", "line 3, column 12: found \"3\" where the next state from 0 to 2"),
            ("0 n0=63 -> 1", "line 1, column 1: by this row empty space comes alive"),
            ("0 n0>=1 -> 0\n0 n1=0 -> 1", "line 2, column 1: by this row empty space comes alive"),
            ("1 nx=1 -> 1", "column 4: found \"x=1\" where a counted state"),
            ("1 n1~2 -> 1", "column 5: found \"~2\" where one of"),
            ("1 n1≥64 -> 1", "column 6: found \"64\" where a count from 0 to 63"),
            ("1 n1+n1=2 -> 1", "already in the sum"),
            ("1 n1=2", "column 7: the line ends where ->"),
            ("1 -> 1 2", "column 8: found \"2\" where the end"),
            ("256 -> 1", "a state from 0 to 255"),
            ("# nothing", "no rows"),
            (&eleven_counters, "line 11, column 3: a table counts at most 10"),
            (&"1 -> 1\n".repeat(1001), "line 1001"),
        ] {
            let error = Rule::from_table(text).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
