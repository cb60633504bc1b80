//! Which patterns the square grid's own engines can run.

use super::bit_parallel::BitParallel;
use super::{Axis, auto, hashlife};
use crate::pattern::Body;
use crate::pattern::tree::Tree;
use crate::rule::LifeLike;
use crate::{Boundary, Count, Engine, Error, Neighbourhood, Pattern, Result, Rule, RunOptions, World};

/// The farthest from the origin that a cell may start. No run is long enough to carry one from there to 2^63.
const FARTHEST: i64 = 1 << 61;

/// Live cells under a Life-like rule, each with eight neighbours, on a plane or torus.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub tree: &'a Tree,
    pub rule: LifeLike,
    pub axes: [Axis; 2],
}

/// The rule and axes of a world, if its patterns are jobs.
pub(crate) fn grid_of(world: &World, rule: &Rule) -> Option<(LifeLike, [Axis; 2])> {
    let axes = |sizes: [u64; 2], axis: fn(i64) -> Axis| {
        sizes.map(|size| if size == 0 { Axis::Open } else { axis(size as i64) })
    };
    let axes = match world.boundary() {
        _ if !world.tiling().is_square() || world.neighbourhood() != Neighbourhood::Vertex => return None,
        Boundary::Open => [Axis::Open; 2],
        Boundary::Plane { width, height } => axes([width, height], Axis::Walled),
        Boundary::Torus { width, height } => axes([width, height], Axis::Wrapped),
        Boundary::Region { .. } => return None,
    };
    Some((rule.life_like()?, axes))
}

impl Job<'_> {
    pub fn of(pattern: &Pattern) -> Option<Job<'_>> {
        let Body::Tree(tree) = pattern.body() else { return None };
        grid_of(pattern.world(), pattern.rule()).map(|(rule, axes)| Job { tree, rule, axes })
    }

    pub fn is_open(&self) -> bool {
        self.axes == [Axis::Open; 2]
    }

    /// The cells, some generations later.
    pub fn advance(&self, generations: &Count, options: &RunOptions) -> Result<Tree> {
        match options.engine {
            Engine::HashLife => self.advance_by_hashlife(generations, options),
            Engine::Auto if self.is_open() => auto::advance(self, generations, options),
            _ => {
                let mut engine = BitParallel::new(self, options)?;
                engine.advance(generations, &options.interrupt)?;
                engine.to_tree()
            }
        }
    }

    pub(super) fn advance_by_hashlife(&self, generations: &Count, options: &RunOptions) -> Result<Tree> {
        hashlife::advance(self.tree, self.rule, generations, options.memory(), options.vector_level, &options.interrupt)
    }

    /// Fails if the cells are too far out for an engine that gives each one coordinates.
    pub fn check_near(&self) -> Result<()> {
        if 1u128 << self.tree.quadrants().1.min(127) > FARTHEST as u128 {
            return Err(Error::Limit(
                "the pattern has cells over 2^61 from the origin, where only HashLife reaches".into(),
            ));
        }
        Ok(())
    }
}
