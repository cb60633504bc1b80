//! Random rules of every kind, for tests.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::{LifeLike, Rule, RuleKind};

/// A Life-like rule, a Generations rule or a table, with counts up to `most`. It counts only live neighbours.
pub(crate) fn any_rule(most: u32) -> impl Strategy<Value = Rule> {
    prop_oneof![life_like_rule(most), generations_rule(most), table_rule(most)]
}

fn counts(most: u32) -> impl Strategy<Value = LifeLike> {
    let set = |counts: Vec<u32>| counts.iter().fold(0, |set, count| set | 1 << count);
    (vec(1..=most, 1..5), vec(0..=most, 0..8))
        .prop_map(move |(birth, survival)| LifeLike { birth: set(birth), survival: set(survival) })
}

pub(crate) fn life_like_rule(most: u32) -> impl Strategy<Value = Rule> {
    counts(most).prop_map(Rule::from)
}

pub(crate) fn generations_rule(most: u32) -> impl Strategy<Value = Rule> {
    (counts(most), 2..10u8).prop_map(|(counts, last)| Rule(RuleKind::Generations(counts, last)))
}

pub(crate) fn table_rule(most: u32) -> impl Strategy<Value = Rule> {
    table_counting_from(1, most)
}

/// A table that has `n0`.
pub(crate) fn dead_counting_rule(most: u32) -> impl Strategy<Value = Rule> {
    table_counting_from(0, most).prop_filter("it must have n0", Rule::counts_dead)
}

/// A table whose sums are of the states from `lowest` up.
fn table_counting_from(lowest: u32, most: u32) -> impl Strategy<Value = Rule> {
    let table = move |states: u32| {
        let sum = (1..1u32 << (states - lowest)).prop_map(move |set| {
            let counted = (lowest..states).filter(|state| set >> (state - lowest) & 1 == 1);
            counted.map(|state| format!("n{state}")).collect::<Vec<_>>().join("+")
        });
        let condition = (sum, select(&["=", "!=", "<", "<=", ">", ">="][..]), prop_oneof![0..4u32, 0..=most])
            .prop_map(|(sum, comparison, bound)| format!("{sum}{comparison}{bound}"));
        let row = (0..=states, vec(condition, 0..3), 0..states).prop_map(move |(state, conditions, next)| {
            let state = if state == states { "*".into() } else { state.to_string() };
            format!("{state} {} -> {next}\n", conditions.join(" "))
        });
        vec(row, 2..9).prop_map(move |rows| format!("states {states}\n{}", rows.concat()))
    };
    (2..6u32).prop_flat_map(table).prop_filter_map("empty space must stay dead", |text| Rule::from_table(&text).ok())
}
