//! A canonical order for the vertices of a coloured graph.
//!
//! Colours are *refined* until any two vertices of one colour have equally many neighbours of each colour. The edges that
//! the colours then imply are dropped, which cuts most graphs into pieces that are ordered apart. In a piece that stays
//! whole, each vertex of its rarest colour is singled out in turn, and the least outcome wins. So the many independent
//! symmetries of a long object add to the work, and do not multiply it. Individualisation and refinement are McKay's
//! (*Practical Graph Isomorphism*, 1981).
//!
//! Classes are hashes of the outcome and are promised for good, so no choice that is made here may change. That is also why
//! no library makes them.

use smallvec::{SmallVec, smallvec};

use super::refinement::refined;

/// Most such lists are short.
pub(crate) type Vertices = SmallVec<[u32; 8]>;
/// A number for each vertex. Most graphs are small.
pub(super) type PerVertex = SmallVec<[u32; 32]>;

/// A graph without loops or repeated edges, whose vertices are numbered from 0.
pub(super) struct Graph<'a> {
    pub colours: PerVertex,
    pub neighbours: &'a [Vertices],
}

impl Graph<'_> {
    /// A list of numbers that two graphs share exactly when they are isomorphic, colours included.
    pub fn certificate(&self) -> Vec<u32> {
        self.written_in(&self.canonical_order())
    }

    /// For each vertex of an order: its colour, how many neighbours come before it, and their places.
    fn written_in(&self, order: &[u32]) -> Vec<u32> {
        let places = inverse(order);
        let mut text = Vec::with_capacity(4 * order.len());
        for (&vertex, place) in order.iter().zip(0..) {
            text.extend([self.colours[vertex as usize], 0]);
            let start = text.len();
            let neighbours = self.neighbours[vertex as usize].iter().map(|&other| places[other as usize]);
            text.extend(neighbours.filter(|&other| other < place));
            text[start..].sort_unstable();
            text[start - 1] = (text.len() - start) as u32;
        }
        text
    }

    pub fn canonical_order(&self) -> PerVertex {
        if self.colours.len() <= 1 {
            return smallvec![0; self.colours.len()];
        }
        let colours = refined(self);
        let mut sizes = PerVertex::from_elem(0, colours.len());
        colours.iter().for_each(|&colour| sizes[colour as usize] += 1);
        if !sizes.contains(&0) {
            // Each vertex has a colour of its own, which is its place. The rest would come to the same.
            return inverse(&colours);
        }
        let unimplied = |(neighbours, &own): (&Vertices, &u32)| {
            if sizes[own as usize] == 1 {
                // Its colour has split all others, so it is beside all of a colour or none.
                return Vertices::new();
            }
            let is_implied = |other: u32| {
                let colour = colours[other as usize];
                let alike = neighbours.iter().filter(|&&vertex| colours[vertex as usize] == colour).count();
                alike + usize::from(colour == own) == sizes[colour as usize] as usize
            };
            neighbours.iter().copied().filter(|&other| !is_implied(other)).collect()
        };
        let neighbours: Vec<Vertices> = self.neighbours.iter().zip(&colours).map(unimplied).collect();
        if neighbours.iter().all(Vertices::is_empty) {
            // Each vertex is a piece by itself. The rest would come to the same.
            let mut order = PerVertex::from_iter(0..colours.len() as u32);
            order.sort_by_key(|&vertex| colours[vertex as usize]);
            return order;
        }
        let reduced = Graph { colours, neighbours: &neighbours };
        let pieces = components(&neighbours);
        if pieces.len() > 1 {
            return reduced.order_by_pieces(&pieces);
        }
        let rarest = reduced.colours.iter().min_by_key(|&&colour| (sizes[colour as usize], colour));
        reduced.order_by_singling_out(*rarest.expect("there are vertices"))
    }

    fn order_by_pieces(&self, pieces: &[Vertices]) -> PerVertex {
        let mut places = PerVertex::from_elem(0, self.colours.len());
        pieces.iter().flat_map(|piece| piece.iter().zip(0..)).for_each(|(&vertex, at)| places[vertex as usize] = at);
        let ordered = |piece: &Vertices| -> (SmallVec<[u32; 8]>, Vertices) {
            if let [vertex] = piece[..] {
                return (smallvec![self.colours[vertex as usize], 0], smallvec![vertex]);
            }
            let renumbered = |&vertex: &u32| self.neighbours[vertex as usize].iter().map(|&to| places[to as usize]);
            let neighbours: Vec<_> = piece.iter().map(|vertex| renumbered(vertex).collect()).collect();
            let colours = piece.iter().map(|&vertex| self.colours[vertex as usize]).collect();
            let graph = Graph { colours, neighbours: &neighbours };
            let order = graph.canonical_order();
            (graph.written_in(&order).into(), order.iter().map(|&place| piece[place as usize]).collect())
        };
        let mut pieces: Vec<_> = pieces.iter().map(ordered).collect();
        pieces.sort_unstable();
        pieces.into_iter().flat_map(|(_, order)| order).collect()
    }

    fn order_by_singling_out(&self, colour: u32) -> PerVertex {
        // Links the vertices that are known to be alike under a symmetry. Only the first of each such set is tried.
        let mut symmetries = vec![Vertices::new(); self.colours.len()];
        let mut is_first = vec![true; self.colours.len()];
        let mut best: Option<(Vec<u32>, PerVertex)> = None;
        for chosen in (0..self.colours.len()).filter(|&vertex| self.colours[vertex] == colour) {
            if !is_first[chosen] {
                continue;
            }
            let colours = self.colours.iter().enumerate().map(|(vertex, own)| 2 * own + u32::from(vertex != chosen));
            let graph = Graph { colours: colours.collect(), neighbours: self.neighbours };
            let order = graph.canonical_order();
            let text = graph.written_in(&order);
            match &best {
                Some((least, _)) if *least < text => {}
                Some((least, other)) if *least == text => {
                    for (&from, &to) in order.iter().zip(other) {
                        symmetries[from as usize].push(to);
                    }
                    for orbit in components(&symmetries) {
                        orbit[1..].iter().for_each(|&vertex| is_first[vertex as usize] = false);
                    }
                }
                _ => best = Some((text, order)),
            }
        }
        best.expect("some vertex has the colour").1
    }
}

/// Each vertex's place in an order.
pub(super) fn inverse(order: &[u32]) -> PerVertex {
    let mut places = PerVertex::from_elem(0, order.len());
    order.iter().zip(0..).for_each(|(&vertex, place)| places[vertex as usize] = place);
    places
}

/// The connected sets of vertices, each starting with its lowest.
pub(crate) fn components(neighbours: &[impl AsRef<[u32]>]) -> Vec<Vertices> {
    let mut seen = SmallVec::<[_; 32]>::from_elem(false, neighbours.len());
    let mut is_new = |vertex: u32| !std::mem::replace(&mut seen[vertex as usize], true);
    let mut components = Vec::with_capacity(neighbours.len().min(16));
    for first in 0..neighbours.len() as u32 {
        if !is_new(first) {
            continue;
        }
        let mut component: Vertices = smallvec![first];
        let mut next = 0;
        while let Some(&vertex) = component.get(next) {
            component.extend(neighbours[vertex as usize].as_ref().iter().copied().filter(|&other| is_new(other)));
            next += 1;
        }
        components.push(component);
    }
    components
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn certificate(colours: &[u32], edges: impl IntoIterator<Item = (u32, u32)>) -> Vec<u32> {
        let mut neighbours = vec![Vertices::new(); colours.len()];
        for (a, b) in edges {
            neighbours[a as usize].push(b);
            neighbours[b as usize].push(a);
        }
        Graph { colours: colours.into(), neighbours: &neighbours }.certificate()
    }

    /// How many certificates there are among all graphs on so many numbered vertices, in all colourings.
    fn distinct(size: u32, colours: u32) -> usize {
        let pairs: Vec<_> = (0..size).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
        let mut seen = BTreeSet::new();
        for colouring in 0..colours.pow(size) {
            let colours: Vec<_> = (0..size).map(|vertex| colouring / colours.pow(vertex) % colours).collect();
            for graph in 0..1u32 << pairs.len() {
                let edges = pairs.iter().zip(0..).filter(|(_, bit)| graph >> bit & 1 == 1).map(|(&edge, _)| edge);
                seen.insert(certificate(&colours, edges));
            }
        }
        seen.len()
    }

    #[test]
    fn certificates_count_the_unlabelled_graphs() {
        // OEIS A000088 and, for two colours, A000666.
        assert_eq!([1, 2, 3, 4, 5, 6].map(|size| distinct(size, 1)), [1, 2, 4, 11, 34, 156]);
        assert_eq!([1, 2, 3, 4, 5].map(|size| distinct(size, 2)), [2, 6, 20, 90, 544]);
    }

    #[test]
    fn a_long_ring_with_independent_symmetries_is_ordered_at_once() {
        // 500 diamonds, each of which can be flipped alone.
        let diamond = |at: u32| [(0, 1), (0, 2), (1, 3), (2, 3)].map(|(a, b)| (3 * at + a, (3 * at + b) % 1500));
        let scrambled = (0..500).flat_map(diamond).map(|(a, b)| (a * 7 % 1500, b * 7 % 1500));
        assert_eq!(certificate(&[0; 1500], (0..500).flat_map(diamond)), certificate(&[0; 1500], scrambled));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        /// Nearly every vertex has three neighbours, so that refinement alone tells little.
        #[test]
        fn a_certificate_survives_renumbering(
            matching in Just((0..14).collect::<Vec<u32>>()).prop_shuffle(),
            numbers in Just((0..14).collect::<Vec<u32>>()).prop_shuffle(),
        ) {
            let edges = (0..14).map(|at| (at, (at + 1) % 14)).chain(matching.chunks(2).map(|pair| (pair[0], pair[1])));
            let edges: BTreeSet<_> = edges.map(|(a, b)| (a.min(b), a.max(b))).collect();
            let renumbered = edges.iter().map(|&(a, b)| (numbers[a as usize], numbers[b as usize]));
            prop_assert_eq!(certificate(&[0; 14], renumbered), certificate(&[0; 14], edges));
        }
    }
}
