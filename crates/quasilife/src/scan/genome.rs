//! Tables in a form that can be made and changed at random.

use std::fmt::Write;

use crate::Rule;
use crate::soup::Generator;

const MAX_ROWS: usize = 8;
const MAX_CONDITIONS: usize = 2;
/// Most conditions ask for at least so many neighbours, and the rest for exactly or at most so many.
const SIGNS: [&str; 6] = [">=", ">=", ">=", ">=", "=", "<="];
const BOUNDS: [usize; 8] = [1, 1, 1, 2, 2, 2, 3, 4];

/// The random choices of one lineage.
pub(super) struct Dice {
    generator: Generator,
    lineage: u64,
    throws: u64,
    /// Of the tables.
    states: usize,
}

impl Dice {
    pub fn new(generator: Generator, lineage: u64, states: usize) -> Dice {
        Dice { generator, lineage, throws: 0, states }
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.throws += 1;
        (self.generator.choice(self.lineage, self.throws) % end as u64) as usize
    }

    fn state(&mut self) -> usize {
        self.below(self.states)
    }

    fn condition(&mut self) -> GenomeCondition {
        let (counted, sign, bound) = (self.state(), self.below(SIGNS.len()), self.below(BOUNDS.len()));
        GenomeCondition { counted, sign: SIGNS[sign], bound: BOUNDS[bound] }
    }

    fn row(&mut self) -> GenomeRow {
        // Any state is one more choice, and so is the dead one again, since nothing moves without births.
        let state = match self.below(self.states + 2) {
            0 => None,
            choice => Some(choice.saturating_sub(2)),
        };
        let conditions = (0..self.below(2 * MAX_CONDITIONS + 1).div_ceil(2)).map(|_| self.condition()).collect();
        GenomeRow { state, conditions, next: self.state() }
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Genome {
    states: usize,
    rows: Vec<GenomeRow>,
}

#[derive(Clone, PartialEq, Eq)]
struct GenomeRow {
    /// None for any.
    state: Option<usize>,
    conditions: Vec<GenomeCondition>,
    next: usize,
}

#[derive(Clone, PartialEq, Eq)]
struct GenomeCondition {
    counted: usize,
    sign: &'static str,
    bound: usize,
}

impl Genome {
    pub fn random(dice: &mut Dice) -> Genome {
        Genome { states: dice.states, rows: (0..2 + dice.below(MAX_ROWS - 1)).map(|_| dice.row()).collect() }
    }

    /// It with one change, or a few.
    pub fn mutated(&self, dice: &mut Dice) -> Genome {
        let mut child = self.clone();
        for _ in 0..=dice.below(3) {
            child.mutate(dice);
        }
        child
    }

    fn mutate(&mut self, dice: &mut Dice) {
        let (count, place) = (self.rows.len(), dice.below(self.rows.len()));
        let conditions = &mut self.rows[place].conditions;
        match dice.below(7) {
            0 if count < MAX_ROWS => self.rows.insert(dice.below(count + 1), dice.row()),
            1 if count > 1 => drop(self.rows.remove(place)),
            2 => self.rows.swap(place, dice.below(count)),
            3 => self.rows[place].next = dice.state(),
            4 | 5 => {
                // A condition is added, dropped or replaced.
                let at = dice.below(MAX_CONDITIONS);
                if at < conditions.len() {
                    conditions.remove(at);
                }
                if dice.below(4) > 0 {
                    conditions.push(dice.condition());
                }
            }
            _ => self.rows[place] = dice.row(),
        }
    }

    /// Each table that lacks one of its rows, and then each that lacks one of its conditions.
    pub fn simpler(&self) -> Vec<Genome> {
        let mut simpler = Vec::new();
        for row in 0..self.rows.len() {
            let mut without = self.clone();
            without.rows.remove(row);
            simpler.push(without);
        }
        for (row, own) in self.rows.iter().enumerate() {
            for condition in 0..own.conditions.len() {
                let mut without = self.clone();
                without.rows[row].conditions.remove(condition);
                simpler.push(without);
            }
        }
        simpler
    }

    /// None if it has no rows, or empty space comes alive under it.
    pub fn rule(&self) -> Option<Rule> {
        let mut text = format!("states {}", self.states);
        for GenomeRow { state, conditions, next } in &self.rows {
            let _ = write!(text, "\n{}", state.map_or("*".into(), |state| state.to_string()));
            for GenomeCondition { counted, sign, bound } in conditions {
                let _ = write!(text, " n{counted}{sign}{bound}");
            }
            let _ = write!(text, " -> {next}");
        }
        Rule::from_table(&text).ok()
    }
}
