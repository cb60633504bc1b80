//! Any rule as logic gates, so that an engine can take each bit of a vector for a tile.
//!
//! A state is held as a *code*, with one bit in each of several *planes*. The first planes are the rule's *counters*: each says
//! whether the tile counts towards one of the sums that the rule looks at. The others tell apart the states that count alike.
//! The dead state's code is 0.
//!
//! The engine adds up each counter over a tile's neighbours. From the binary digits of those sums, and from the tile's own code,
//! the circuit gives its next code. There is one kind of gate, which chooses between two wires.

use rustc_hash::FxHashMap;

use super::{LifeLike, Rule};

/// The binary digits of a sum.
pub(crate) const DIGITS: usize = 5;
/// A rule that needs more gates is quicker tile by tile.
const MAX_GATES: usize = 4096;

/// The constants come first, then the planes, then the digits of each counter, lowest first, and then each gate's output.
pub(crate) type Wire = usize;
const CLEAR: Wire = 0;
pub(crate) const SET: Wire = 1;

/// It reads only earlier wires than its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Gate {
    pub choice: Wire,
    pub if_set: Wire,
    pub if_clear: Wire,
}

/// One of the ways in which a tile in some state can go. The first that holds is taken, and if none does, the tile dies.
pub(super) struct Transition {
    /// Counters, each with the sums that it may have: bit n is for a sum of n.
    pub conditions: Vec<(usize, u64)>,
    pub next: u8,
}

pub(crate) struct Circuit {
    /// By state.
    codes: Vec<u32>,
    states: FxHashMap<u32, u8>,
    pub planes: usize,
    pub counters: usize,
    pub gates: Vec<Gate>,
    /// For each plane, the wire that has its next bit.
    pub outputs: Vec<Wire>,
    /// A dead tile with fewer live neighbours than this stays dead. It is at least 1.
    pub least_for_birth: u8,
    /// The Life-like rule that it means, if any. An engine may know a shorter way for that.
    pub life_like: Option<LifeLike>,
}

impl Circuit {
    /// For tiles with no more than so many neighbours, which must fit [`DIGITS`]. None if it would be too large, or if the rule
    /// counts dead neighbours: no wire says how many neighbours a tile has.
    pub fn new(rule: &Rule, max_neighbours: usize) -> Option<Circuit> {
        if rule.counts_dead() {
            return None;
        }
        let codes = codes(rule);
        let every_bit = codes.iter().fold(0, |bits, code| bits | code);
        let mut circuit = Circuit {
            states: codes.iter().copied().zip(0..=u8::MAX).collect(),
            codes,
            planes: (u32::BITS - every_bit.leading_zeros()) as usize,
            counters: rule.counters(),
            gates: Vec::new(),
            outputs: Vec::new(),
            least_for_birth: least_for_birth(rule),
            life_like: rule.equivalent_life_like(),
        };
        let mut builder = CircuitBuilder { circuit: &mut circuit, max_neighbours, known: FxHashMap::default() };
        circuit.outputs = builder.outputs(rule)?;
        Some(circuit)
    }

    pub fn code(&self, state: u8) -> u32 {
        self.codes[usize::from(state)]
    }

    pub fn state(&self, code: u32) -> u8 {
        self.states[&code]
    }

    pub fn plane_wire(&self, plane: usize) -> Wire {
        SET + 1 + plane
    }

    pub fn digit_wire(&self, counter: usize, digit: usize) -> Wire {
        self.plane_wire(self.planes) + DIGITS * counter + digit
    }

    pub fn gate_wire(&self, gate: usize) -> Wire {
        self.digit_wire(self.counters, 0) + gate
    }
}

fn codes(rule: &Rule) -> Vec<u32> {
    let mut counted_alike = FxHashMap::default();
    let code = |state: usize| {
        let counted = rule.counted_by(state as u8);
        let so_far = counted_alike.entry(counted).or_insert(0);
        *so_far += 1;
        (*so_far - 1) << rule.counters() | counted
    };
    (0..rule.states()).map(code).collect()
}

fn least_for_birth(rule: &Rule) -> u8 {
    let least = |birth: Transition| birth.conditions.iter().map(|(_, sums)| sums.trailing_zeros()).fold(1, u32::max);
    let births = rule.transitions(0).into_iter().filter(|transition| transition.next != 0);
    births.map(least).fold(u64::BITS, u32::min) as u8
}

struct CircuitBuilder<'a> {
    circuit: &'a mut Circuit,
    max_neighbours: usize,
    /// No gate is made twice.
    known: FxHashMap<Gate, Wire>,
}

impl CircuitBuilder<'_> {
    fn outputs(&mut self, rule: &Rule) -> Option<Vec<Wire>> {
        // For each plane: each code, with the wire that has the next bit of a tile which has that code.
        let mut cases = vec![Vec::new(); self.circuit.planes];
        for state in (0..rule.states()).map(|state| state as u8) {
            let mut next = vec![CLEAR; self.circuit.planes];
            for transition in rule.transitions(state).iter().rev() {
                let (holds, code) = (self.all_hold(&transition.conditions), self.circuit.code(transition.next));
                for (plane, wire) in next.iter_mut().enumerate() {
                    *wire = self.choose(holds, if code >> plane & 1 == 1 { SET } else { CLEAR }, *wire);
                }
                if self.circuit.gates.len() > MAX_GATES {
                    return None;
                }
            }
            cases.iter_mut().zip(next).for_each(|(cases, wire)| cases.push((self.circuit.code(state), wire)));
        }
        let first_plane = self.circuit.plane_wire(0);
        Some(cases.into_iter().map(|cases| self.look_up(first_plane, cases)).collect())
    }

    fn all_hold(&mut self, conditions: &[(usize, u64)]) -> Wire {
        conditions.iter().fold(SET, |so_far, &(counter, sums)| {
            let case = |sum: u32| (sum, if sums >> sum & 1 == 1 { SET } else { CLEAR });
            let cases = (0..=self.max_neighbours as u32).map(case).collect();
            let holds = self.look_up(self.circuit.digit_wire(counter, 0), cases);
            self.choose(holds, so_far, CLEAR)
        })
    }

    /// Given a number in the wires from `lowest_digit` on, gives the wire of the case that has that number. There must be one.
    fn look_up(&mut self, lowest_digit: Wire, cases: Vec<(u32, Wire)>) -> Wire {
        if cases.iter().all(|case| case.1 == cases[0].1) {
            return cases[0].1;
        }
        // Deciding by the highest digit last needs the fewest gates.
        let highest = cases.iter().fold(0, |digits, case| digits | case.0).ilog2();
        let [high, low] = [1, 0].map(|digit| {
            let fitting = cases.iter().filter(|(number, _)| number >> highest == digit);
            let rest: Vec<_> = fitting.map(|&(number, wire)| (number ^ digit << highest, wire)).collect();
            (!rest.is_empty()).then(|| self.look_up(lowest_digit, rest))
        });
        match (high, low) {
            (Some(high), Some(low)) => self.choose(lowest_digit + highest as usize, high, low),
            _ => high.or(low).expect("a digit is 1 or 0"),
        }
    }

    fn choose(&mut self, choice: Wire, if_set: Wire, if_clear: Wire) -> Wire {
        match (choice, if_set, if_clear) {
            (SET, ..) => if_set,
            (CLEAR, ..) => if_clear,
            (_, SET, CLEAR) => choice,
            _ if if_set == if_clear => if_set,
            _ => *self.known.entry(Gate { choice, if_set, if_clear }).or_insert_with_key(|&gate| {
                self.circuit.gates.push(gate);
                self.circuit.gate_wire(self.circuit.gates.len() - 1)
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::rule::any_rule;

    fn next(circuit: &Circuit, state: u8, neighbours: &[u8]) -> u8 {
        let bit = |state: u8, plane: usize| circuit.code(state) >> plane & 1 == 1;
        let mut wires = vec![false, true];
        wires.extend((0..circuit.planes).map(|plane| bit(state, plane)));
        for counter in 0..circuit.counters {
            let sum = neighbours.iter().filter(|&&state| bit(state, counter)).count();
            wires.extend((0..DIGITS).map(|digit| sum >> digit & 1 == 1));
        }
        for gate in &circuit.gates {
            wires.push(wires[if wires[gate.choice] { gate.if_set } else { gate.if_clear }]);
        }
        circuit.state(circuit.outputs.iter().rev().fold(0, |code, &wire| 2 * code + u32::from(wires[wire])))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, ..Default::default() })]

        #[test]
        fn a_circuit_is_the_rule_that_it_was_made_from(rule in any_rule(24), draws in vec(0..1000usize, 0..=24)) {
            let circuit = Circuit::new(&rule, draws.len()).unwrap();
            // Half are in state 1, so that high sums occur.
            let state = |draw: usize| if draw < 500 { 1 } else { (draw % rule.states()) as u8 };
            let neighbours: Vec<_> = draws.into_iter().map(state).collect();
            for some in (0..=neighbours.len()).map(|count| &neighbours[..count]) {
                let tally = some.iter().map(|&state| rule.weight(state)).sum();
                for state in (0..rule.states()).map(|state| state as u8) {
                    prop_assert_eq!(next(&circuit, state, some), rule.by_tally(state, tally, some.len()));
                }
                prop_assert!(some.len() >= circuit.least_for_birth.into() || rule.by_tally(0, tally, some.len()) == 0);
            }
        }
    }

    #[test]
    fn a_table_that_means_life_gets_the_short_way() {
        let is_conway =
            |table| Circuit::new(&Rule::from_table(table).unwrap(), 11).unwrap().life_like == Some(LifeLike::CONWAY);
        assert!(is_conway("* n1=3 -> 1\n1 n1=2 -> 1") && !is_conway("* n1=3 -> 1\n1 n1=2 -> 1\n1 n1=9 -> 1"));
    }

    #[test]
    fn the_longest_generations_rule_fits_and_a_vast_table_does_not() {
        let circuit = Circuit::new(&"B2/S/C256".parse().unwrap(), 24).unwrap();
        assert_eq!([1, 127, 254, 255].map(|state| next(&circuit, state, &[1, 1])), [2, 128, 255, 0]);
        let row = |row: usize| format!("1 n1={} n2={} n3={} -> {}\n", row % 10, row / 10 % 10, row / 100, row % 251);
        assert!(Circuit::new(&Rule::from_table(&(0..1000).map(row).collect::<String>()).unwrap(), 24).is_none());
    }
}
