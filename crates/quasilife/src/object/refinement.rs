//! Refining a graph's colours, for its [canonical order](super::labelling). No choice that is made here may change.
//!
//! The vertices are kept sorted by colour, and a colour is the place where its run starts. The least *waiting* colour splits
//! every colour into *parts*, by their vertices' numbers of neighbours in it. Then the parts wait in their turn.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::labelling::{Graph, PerVertex, inverse};
use crate::bits::bits;

/// The most vertices for which a set is one word. Nearly all objects have fewer tiles.
const SMALL: usize = u64::BITS as usize;

/// Each vertex's refined colour.
pub(super) fn refined(graph: &Graph) -> PerVertex {
    if graph.colours.len() <= SMALL { refined_by_words(graph) } else { refined_by_lists(graph) }
}

fn refined_by_lists(graph: &Graph) -> PerVertex {
    let size = graph.colours.len();
    let mut order: Vec<u32> = (0..size as u32).collect();
    order.sort_unstable_by_key(|&vertex| graph.colours[vertex as usize]);
    let mut places = inverse(&order);
    let (mut colours, mut ends, mut counts) = (PerVertex::from_elem(0, size), vec![0; size], vec![0u32; size]);
    let (mut waiting, mut is_waiting) = (BinaryHeap::with_capacity(size), vec![false; size]);
    for run in order.chunk_by(|&a, &b| graph.colours[a as usize] == graph.colours[b as usize]) {
        let start = places[run[0] as usize];
        run.iter().for_each(|&vertex| colours[vertex as usize] = start);
        ends[start as usize] = start + run.len() as u32;
        waiting.push(Reverse(start));
        is_waiting[start as usize] = true;
    }

    // Each waiting colour splits the others by their numbers of neighbours in it.
    let mut touched: Vec<(u32, u32, u32)> = Vec::with_capacity(size);
    while let Some(Reverse(splitter)) = waiting.pop() {
        is_waiting[splitter as usize] = false;
        touched.clear();
        for &vertex in &order[splitter as usize..ends[splitter as usize] as usize] {
            for &other in &graph.neighbours[vertex as usize] {
                let colour = colours[other as usize];
                // A colour of one vertex cannot split.
                if ends[colour as usize] > colour + 1 {
                    counts[other as usize] += 1;
                    if counts[other as usize] == 1 {
                        touched.push((colour, 0, other));
                    }
                }
            }
        }
        touched.iter_mut().for_each(|(_, count, vertex)| *count = std::mem::take(&mut counts[*vertex as usize]));
        touched.sort_unstable();
        for split in touched.chunk_by(|a, b| a.0 == b.0) {
            let start = split[0].0;
            let mut place = ends[start as usize] - split.len() as u32;
            let mut parts = SmallVec::<[_; 4]>::new();
            if place > start {
                parts.push(start..place);
            }
            for part in split.chunk_by(|a, b| a.1 == b.1) {
                let first = place;
                for &(_, _, vertex) in part {
                    let displaced = order[place as usize];
                    order.swap(place as usize, places[vertex as usize] as usize);
                    places.swap(vertex as usize, displaced as usize);
                    colours[vertex as usize] = first;
                    place += 1;
                }
                parts.push(first..place);
            }
            parts.iter().for_each(|part| ends[part.start as usize] = part.end);
            // A colour that has done its splitting leaves nothing for its largest part to do.
            let largest = parts.iter().max_by_key(|part| part.len()).filter(|_| !is_waiting[start as usize]);
            for part in parts.iter().filter(|&part| Some(part) != largest) {
                if !std::mem::replace(&mut is_waiting[part.start as usize], true) {
                    waiting.push(Reverse(part.start));
                }
            }
        }
    }
    colours
}

/// Refines the colours of a small graph, far sooner than the general way. Each set of vertices or of colours is the bits of a word.
fn refined_by_words(graph: &Graph) -> PerVertex {
    let (mut neighbours, mut wearers, mut waiting) = ([0u64; SMALL], [0u64; SMALL], 0u64);
    for (vertex, own) in graph.colours.iter().enumerate() {
        let colour = graph.colours.iter().filter(|&other| other < own).count();
        wearers[colour] |= 1 << vertex;
        waiting |= 1 << colour;
        neighbours[vertex] = graph.neighbours[vertex].iter().fold(0, |set, other| set | 1 << other);
    }
    let mut in_use = waiting;
    // A colour that several vertices wear is not followed at once by another.
    let before_last = (1 << graph.colours.len().saturating_sub(1)) - 1;
    let shared = |in_use: u64| in_use & !(in_use >> 1) & before_last;
    while let Some(splitter) = bits(waiting).next().filter(|_| shared(in_use) != 0) {
        waiting &= !(1 << splitter);
        // For each binary digit, the vertices that have it set in their number of neighbours among the splitter's.
        let mut digits = [0; SMALL.ilog2() as usize];
        for mut carry in bits(wearers[splitter]).map(|vertex| neighbours[vertex]) {
            digits.iter_mut().for_each(|digit| (*digit, carry) = (*digit ^ carry, *digit & carry));
        }
        let with_fewest =
            |set: u64| digits.iter().rev().fold(set, |set, digit| if set & !digit == 0 { set } else { set & !digit });
        for colour in bits(shared(in_use)) {
            let (mut rest, mut place, mut parts, mut largest) = (wearers[colour], colour, 0, (0, colour));
            while rest != 0 {
                wearers[place] = with_fewest(rest);
                rest &= !wearers[place];
                parts |= 1 << place;
                let size = wearers[place].count_ones() as usize;
                largest = largest.max((size, place));
                place += size;
            }
            in_use |= parts;
            waiting |= if waiting >> colour & 1 == 1 { parts } else { parts & !(1 << largest.1) };
        }
    }
    let mut colours = PerVertex::from_elem(0, graph.colours.len());
    for colour in bits(in_use) {
        bits(wearers[colour]).for_each(|vertex| colours[vertex] = colour as u32);
    }
    colours
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::labelling::Vertices;
    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

        /// A graph's complement has the highest numbers of neighbours.
        #[test]
        fn words_and_lists_refine_alike(
            size in prop_oneof![1..20usize, 60..=SMALL],
            colours in 1..4u32,
            picks in prop::collection::vec(any::<u32>(), SMALL),
            ends in prop::collection::vec(any::<[usize; 2]>(), 0..100),
            is_complement: bool,
        ) {
            let ends: Vec<_> = ends.iter().take(2 * size).map(|ends| ends.map(|end| end % size)).collect();
            let has_edge = |a, b| a != b && (ends.contains(&[a, b]) || ends.contains(&[b, a])) != is_complement;
            let beside = |a| (0..size).filter(|&b| has_edge(a, b)).map(|b| b as u32).collect();
            let neighbours: Vec<Vertices> = (0..size).map(beside).collect();
            let graph = Graph { colours: picks[..size].iter().map(|pick| pick % colours).collect(), neighbours: &neighbours };
            prop_assert_eq!(refined_by_words(&graph), refined_by_lists(&graph));
        }
    }
}
