//! The coloured graph that defines an object's class.

use serde::Serialize;

use super::ObjectTrial;
use crate::error::invalid;
use crate::{Pattern, Result, RunOptions};

/// The longest period for which a pattern is run to find its graph.
const MAX_PERIOD: u64 = 100_000;

/// The tiles that are ever alive in a still life or an oscillator, joined where they are neighbours.
///
/// Every form of one class gives the same states and edges, in the same order. Only the places differ.
///
/// ```
/// use quasilife::{Object, RunOptions};
/// let blinker: Object = "xp2_7".parse()?;
/// let graph = blinker.pattern()?.class_graph(&RunOptions::default())?;
/// assert_eq!((graph.vertices.len(), graph.edges.len(), &*graph.class), (5, 8, blinker.class()));
/// # Ok::<(), quasilife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClassGraph {
    /// See [`Object::class`](crate::Object::class).
    pub class: String,
    /// The class of the part that changes, taken by itself. A still life has none.
    pub rotor_class: Option<String>,
    /// The period of the whole object.
    pub period: u64,
    /// One for each tile.
    pub vertices: Vec<GraphVertex>,
    /// Each is two indices into `vertices`, the lower first.
    pub edges: Vec<[usize; 2]>,
}

/// One tile of a [`ClassGraph`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GraphVertex {
    /// Its states over its own least period. All vertices start at the same phase.
    pub states: Vec<u8>,
    /// Its centre, in edges from the middle of the object. y grows downwards.
    pub place: [f64; 2],
}

impl Pattern {
    /// The graph of this pattern, which must be a still life or an oscillator.
    pub fn class_graph(&self, options: &RunOptions) -> Result<ClassGraph> {
        let tiles: Vec<_> = self.tiles()?.collect();
        let graph = ObjectTrial::new(self.world(), self.rule(), options.engine, &options.interrupt)
            .graph(&tiles, MAX_PERIOD)?;
        graph.ok_or_else(|| {
            invalid!("only a still life or an oscillator has a graph, and this pattern does not come back as it is")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Catalogue, Object};

    fn graph(word: &str) -> ClassGraph {
        word.parse::<Object>().unwrap().pattern().unwrap().class_graph(&RunOptions::default()).unwrap()
    }

    fn without_places(graph: ClassGraph) -> (Vec<Vec<u8>>, Vec<[usize; 2]>) {
        (graph.vertices.into_iter().map(|vertex| vertex.states).collect(), graph.edges)
    }

    #[test]
    fn a_blinker_is_a_wheel_whose_rim_takes_turns() {
        let graph = graph("xp2_7");
        for (number, vertex) in graph.vertices.iter().enumerate() {
            let ends = graph.edges.iter().filter(|edge| edge.contains(&number));
            let others: Vec<_> = ends.map(|[a, b]| &graph.vertices[a + b - number].states).collect();
            if vertex.states == [1] {
                assert_eq!((others.len(), vertex.place), (4, [0.0, 0.0]));
            } else {
                assert!(others.len() == 3 && !others.contains(&&vertex.states), "{graph:?}");
            }
        }
    }

    #[test]
    fn every_variant_of_a_class_has_the_same_graph() {
        let variants = Catalogue::shipped().find("c1x47bxetegp0m").into_iter().flat_map(|entry| entry.variants());
        let graphs: Vec<_> = variants.map(|variant| without_places(graph(&variant.pattern))).collect();
        assert!(graphs.len() > 10 && graphs.iter().all(|own| *own == graphs[0]));
    }

    #[test]
    fn oscillators_that_differ_only_in_their_steady_tiles_share_a_rotor() {
        let rotor = |text: &str| text.parse::<Pattern>().unwrap().class_graph(&RunOptions::default()).unwrap();
        let [beacon, with_block, blinker] = ["2o$2o$2b2o$2b2o!", "2o6b2o$2o6b2o$2b2o$2b2o!", "3o!"].map(rotor);
        assert!(beacon.class != with_block.class && beacon.rotor_class == with_block.rotor_class);
        assert_ne!(beacon.rotor_class, blinker.rotor_class);
        assert_eq!(graph("xs4_33").rotor_class, None);
    }

    #[test]
    fn a_pattern_that_moves_or_has_not_settled_has_no_graph() {
        for text in ["bo$2bo$3o!", "2o$o!", "x = 0, y = 0\n!"] {
            assert!(text.parse::<Pattern>().unwrap().class_graph(&RunOptions::default()).is_err());
        }
    }
}
