//! A range of rules as a grid: births across and survivals down.
//!
//! Only the lowest few counts of each that the range leaves open choose a cell, so a cell may hold many rules.

use serde::{Deserialize, Serialize};

use super::tally::RuleTally;
use crate::rule::RuleEntry;
use crate::{FateCounts, RuleRange};

/// A side has at most 2 to this power of cells.
const MOST_COUNTS: usize = 5;

/// The rules of one cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct MapCell {
    pub rules: u64,
    pub with_gliders: u64,
    pub fates: FateCounts,
}

impl MapCell {
    pub(super) fn count(&mut self, rule: &RuleTally) {
        self.add(&MapCell { rules: 1, with_gliders: u64::from(!rule.gliders.is_empty()), fates: rule.fates.counts });
    }

    pub(super) fn add(&mut self, more: &MapCell) {
        self.rules += more.rules;
        self.with_gliders += more.with_gliders;
        self.fates.add(more.fates);
    }
}

/// The counts along one side, the lowest first, as their bits in a rule's number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MapAxis(Vec<usize>);

impl MapAxis {
    pub fn cells(&self) -> u32 {
        1 << self.0.len()
    }

    /// The lowest count changes most slowly along the side.
    fn place_of(&self, number: u64) -> u32 {
        self.0.iter().fold(0, |place, &bit| 2 * place + (number >> bit & 1) as u32)
    }

    /// The bits that the rules at a place have in their numbers.
    fn bits_at(&self, place: u32) -> u64 {
        self.0.iter().rev().enumerate().map(|(digit, &bit)| u64::from(place >> digit & 1) << bit).sum()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RangeMap {
    range: RuleRange,
    pub births: MapAxis,
    pub survivals: MapAxis,
}

impl RangeMap {
    pub(super) fn new(range: &RuleRange) -> RangeMap {
        let (mut births, mut survivals) = (Vec::new(), Vec::new());
        for (bit, &entry) in range.choices().iter().enumerate().rev() {
            match entry {
                RuleEntry::Birth(_) => births.push(bit),
                RuleEntry::Survival(_) => survivals.push(bit),
            }
        }
        births.truncate(MOST_COUNTS);
        survivals.truncate(MOST_COUNTS);
        RangeMap { range: range.clone(), births: MapAxis(births), survivals: MapAxis(survivals) }
    }

    /// Cells are numbered row by row.
    pub(super) fn cell_of(&self, rule: u64) -> u32 {
        self.survivals.place_of(rule) * self.births.cells() + self.births.place_of(rule)
    }

    /// The name of the rule in a cell that has the fewest counts.
    pub fn first_rule(&self, column: u32, row: u32) -> String {
        self.range.rule(self.births.bits_at(column) | self.survivals.bits_at(row)).to_string()
    }
}
