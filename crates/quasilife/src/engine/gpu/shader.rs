//! The kernels' source, for one rule and one size of disc.

use std::collections::VecDeque;

use super::{DeviceLimits, Job, job, layout};
use crate::rule::LifeLike;
use crate::rule::circuit::{Circuit, Gate, SET};

const SOURCES: [&str; 5] = [
    include_str!("common.wgsl"),
    include_str!("fill.wgsl"),
    include_str!("settle.wgsl"),
    include_str!("separate.wgsl"),
    include_str!("count.wgsl"),
];

/// The threads in a workgroup of every kernel but `settle`.
pub(super) const SMALL_WORKGROUP: usize = 64;
/// A soup that is still running after so many is left to the host. This bounds the time of the smallest dispatch.
const MAX_GENERATIONS: usize = 4096;

/// All that the kernels are compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ShaderChoices {
    rule: LifeLike,
    width: usize,
    capacity: usize,
    threads: usize,
    pub max_members: usize,
}

impl ShaderChoices {
    pub fn of(job: &Job, limits: DeviceLimits) -> ShaderChoices {
        let (width, capacity) = (job.disc.width, job.disc.capacity);
        let threads = limits.threads.min(capacity);
        ShaderChoices { rule: job.rule, width, capacity, threads, max_members: limits.max_members(job.region) }
    }

    pub fn source(self) -> String {
        let constants = [
            ("WIDTH", self.width),
            ("CAPACITY", self.capacity),
            ("THREADS", self.threads),
            ("MAX_MEMBERS", self.max_members),
            ("SMALL_WORKGROUP", SMALL_WORKGROUP),
            ("MAX_GENERATIONS", MAX_GENERATIONS),
            ("ROLE_COLUMN", job::ROLE_COLUMN),
            ("SHAPE_COLUMN", job::SHAPE_COLUMN),
            ("PLACE_COLUMNS", job::PLACE_COLUMNS),
            ("DIRECTION_COLUMNS", job::DIRECTION_COLUMNS),
            ("NEIGHBOUR_COLUMNS", job::NEIGHBOUR_COLUMNS),
            ("HAS_SOURCE", job::HAS_SOURCE as usize),
            ("IN_REGION", job::IN_REGION as usize),
            ("ON_RIM", job::ON_RIM as usize),
            ("UNFINISHED", layout::UNFINISHED as usize),
            ("SETTLED", layout::SETTLED as usize),
            ("TOO_WIDE", layout::TOO_WIDE as usize),
            ("TOO_LONG", layout::TOO_LONG as usize),
            ("REPEATS", layout::REPEATS as usize),
            ("SLOT_SIZE", layout::SLOT_SIZE),
            ("OBJECT_HEAD", layout::OBJECT_HEAD),
        ];
        let mut lines: Vec<_> = constants.iter().map(|(name, value)| format!("const {name} = {value}u;")).collect();
        lines.push(next_state(self.rule, self.width));
        for line in SOURCES.iter().flat_map(|source| source.lines()) {
            let copies = if line.contains("$N") { self.width } else { 1 };
            lines.extend((0..copies).map(|neighbour| line.replace("$N", &neighbour.to_string())));
        }
        lines.join("\n")
    }
}

/// A function from a tile and its neighbours to its next state, in all lanes at once. It adds up the neighbours in binary, and
/// then goes through the gates of the rule's circuit.
fn next_state(rule: LifeLike, width: usize) -> String {
    let mut lines = vec!["fn next_state(alive: u32, around: array<u32, WIDTH>) -> u32 {".to_owned()];
    let mut define = |value: String| {
        let name = format!("value_{}", lines.len());
        lines.push(format!("let {name} = {value};"));
        name
    };
    // All the terms are worth the same, and their carries twice that.
    let mut terms: VecDeque<_> = (0..width).map(|neighbour| format!("around[{neighbour}]")).collect();
    let (mut digits, mut carries) = (Vec::new(), VecDeque::new());
    while let Some(a) = terms.pop_front() {
        let Some(b) = terms.pop_front() else {
            digits.push(a);
            terms = std::mem::take(&mut carries);
            continue;
        };
        let c = terms.pop_front().unwrap_or("0u".into());
        terms.push_back(define(format!("{a} ^ {b} ^ {c}")));
        carries.push_back(define(format!("({a} & {b}) | ({c} & ({a} | {b}))")));
    }
    let circuit = Circuit::new(&rule.into(), width).expect("a Life-like rule has few gates");
    let mut wires = vec!["0u".to_owned(); circuit.gate_wire(0)];
    (wires[SET], wires[circuit.plane_wire(0)]) = ("NONE".into(), "alive".into());
    digits.into_iter().enumerate().for_each(|(digit, name)| wires[circuit.digit_wire(0, digit)] = name);
    for &Gate { choice, if_set, if_clear } in &circuit.gates {
        wires.push(define(format!("({0} & {1}) | (~{0} & {2})", wires[choice], wires[if_set], wires[if_clear])));
    }
    lines.push(format!("return {};\n}}", wires[circuit.outputs[0]]));
    lines.join("\n")
}
