//! Moving a pattern between the square grid and the crossings of a multigrid tiling.

use rustc_hash::FxHashSet;

use super::Pattern;
use crate::error::invalid;
use crate::tiling::Chunk;
use crate::{Address, Boundary, Embedding, Error, Result, Tiling, World};

impl Pattern {
    /// This pattern of the square grid, played by the crossings of two families of a multigrid tiling's ribbons.
    /// With no families given, they are the two that are nearest to a right angle.
    ///
    /// ```
    /// use quasilife::{Pattern, RunOptions};
    /// let glider: Pattern = "bo$2bo$3o!".parse()?;
    /// let later = glider.embedded("rhomb".parse()?, None)?.advance(&400.into(), &RunOptions::default())?;
    /// assert_eq!(later.projected()?.state("101,100".parse()?), 1);
    /// # Ok::<(), quasilife::Error>(())
    /// ```
    pub fn embedded(&self, tiling: Tiling, families: Option<Embedding>) -> Result<Pattern> {
        let flat = self.projected()?;
        if !flat.world.tiling().is_square() || flat.world.boundary() != Boundary::Open {
            return Err(Error::Unsupported("only a pattern on the unbounded square grid can be embedded".into()));
        }
        let ribbons = tiling.ribbons()?;
        let embedding = families.unwrap_or(Embedding::usual(ribbons));
        let world =
            World::new(tiling.clone()).with_neighbourhood(flat.world.neighbourhood()).with_embedding(embedding)?;
        let tiles: Vec<_> = flat.tiles()?.map(|(cell, state)| (embedding.crossing(ribbons, cell), state)).collect();
        if !tiles.iter().all(|&(crossing, _)| world.contains(crossing)) {
            return Err(invalid!("a cell more than 1e14 from the origin cannot be embedded"));
        }
        self.remade_in(world, tiles)
    }

    /// An embedded pattern back on the square grid. Any other pattern stays as it is.
    pub fn projected(&self) -> Result<Pattern> {
        let Some((embedding, ribbons)) = self.world.embedded_in() else { return Ok(self.clone()) };
        let cells = self.tiles()?.filter_map(|(crossing, state)| Some((embedding.cell(ribbons, crossing)?, state)));
        self.remade_in(self.world.projected(), cells)
    }

    /// Every tile that does not look dead: its [`tiles`](Self::tiles) and, if it is embedded, those that show them.
    pub fn shown_tiles(&self) -> Result<Vec<Address>> {
        let own = self.tiles()?.map(|(address, _)| address);
        let Some((embedding, ribbons)) = self.world.embedded_in() else { return Ok(own.collect()) };
        let (tiling, within) = (self.world.tiling(), ribbons.shown_within(embedding.families()));
        let crossings = own.filter_map(|address| tiling.tile(address));
        let chunks: FxHashSet<_> = crossings.flat_map(|tile| Chunk::covering(tile.centre(), [within; 2])).collect();
        let mut shown = Vec::new();
        for chunk in chunks {
            tiling.tiles_in(chunk, |tile, _| {
                if self.state(tile.address()) != 0 {
                    shown.push(tile.address());
                }
            });
        }
        shown.sort_unstable();
        Ok(shown)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, BTreeSet};

    use super::*;
    use crate::engine::{Sparse, Stepper};
    use crate::tiling::{Index, Patch};
    use crate::{Format, Neighbourhood, Region, Rule, RunOptions, WriteOptions};

    const GOSPER_GUN: &str = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$\
                              11bo3bo$12b2o!";

    /// Two multigrid tilings, with every ordered pair of their families.
    fn every_embedding() -> Vec<(Tiling, Embedding)> {
        let pairs = |name: &str, offsets: &str, count: usize| {
            let tiling = Tiling::new(name, Some(&offsets.parse().unwrap())).unwrap();
            let pairs =
                (0..count * count).filter_map(move |both| format!("{},{}", both / count, both % count).parse().ok());
            pairs.map(move |pair| (tiling.clone(), pair))
        };
        pairs("rhomb", "0.101,0.207,0.333,-0.152,-0.489", 5).chain(pairs("ammann-beenker", "1/2", 4)).collect()
    }

    fn soup(rule: &str, neighbourhood: Neighbourhood, left: i64) -> Pattern {
        let rule: Rule = rule.parse().unwrap();
        let state = |n: i64| (n.pow(5) % 1009 % rule.states() as i64) as u8;
        let cells = (0..256).map(|n| (Address::cell(left + n % 16, n / 16 - 8), state(n)));
        Pattern::new(World::new(Tiling::square()).with_neighbourhood(neighbourhood), rule.clone(), cells).unwrap()
    }

    fn cells(pattern: &Pattern) -> BTreeMap<Address, u8> {
        pattern.tiles().unwrap().collect()
    }

    #[test]
    fn every_pair_of_families_equals_the_square_engine_in_every_generation() {
        let starts = [
            "bo$2bo$3o!".parse().unwrap(),
            GOSPER_GUN.parse().unwrap(),
            soup("Life", Neighbourhood::Vertex, -8),
            soup("Life", Neighbourhood::Vertex, 99_999_999_999_000),
            soup("B3/S234/C3", Neighbourhood::Vertex, 0),
            soup("B2/S12", Neighbourhood::Edge, 0),
        ];
        assert_eq!(every_embedding().len(), 20 + 12);
        // The last two, which differ only in their rules, take every fifth pair.
        for (start, stride) in starts.into_iter().zip([1, 1, 1, 1, 5, 5]) {
            let next = |last: &Pattern| last.advance(&1.into(), &RunOptions::default()).ok();
            let history: Vec<_> = std::iter::successors(Some(start), next).take(91).collect();
            assert!(history[90].population() > 4.into());
            for (tiling, families) in every_embedding().into_iter().step_by(stride) {
                let embedded = history[0].embedded(tiling, Some(families)).unwrap();
                let (mut patch, mut stepper) = (Patch::new(embedded.world()), Sparse::new(embedded.rule()));
                let tiles = embedded.indexed(&mut patch).unwrap();
                stepper.load(&mut patch, &tiles);
                for expected in &history {
                    let now = embedded.successor_in(&patch, &stepper.tiles(), expected.generation()).unwrap();
                    assert_eq!(now.population(), expected.population());
                    assert_eq!(cells(&now.projected().unwrap()), cells(expected), "{now:?} {families}");
                    stepper.step(&mut patch);
                }
            }
        }
    }

    fn multigrids() -> impl Iterator<Item = &'static str> {
        crate::TilingKind::all().filter(|kind| kind.has_ribbons()).map(|kind| kind.name())
    }

    #[test]
    fn the_r_pentomino_ends_with_116_cells_in_every_multigrid() {
        for name in multigrids() {
            let embedded = "b2o$2o$bo!".parse::<Pattern>().unwrap().embedded(name.parse().unwrap(), None).unwrap();
            // This engine finds neighbours by walking along the ribbons.
            let (mut patch, mut stepper) = (Patch::new(embedded.world()), Sparse::new(embedded.rule()));
            let tiles = embedded.indexed(&mut patch).unwrap();
            stepper.load(&mut patch, &tiles);
            (0..1103).for_each(|_| stepper.step(&mut patch));
            assert_eq!(stepper.tiles().len(), 116, "{name}");
        }
    }

    /// The steps from neighbour to neighbour that it takes to reach all the goals.
    fn radius(patch: &mut Patch, from: Address, goals: &[Address]) -> usize {
        let mut ring = vec![patch.index(from)];
        let (mut seen, mut steps) = (BTreeSet::from([ring[0]]), 0);
        let goals: Vec<Index> = goals.iter().map(|&goal| patch.index(goal)).collect();
        while !goals.iter().all(|goal| seen.contains(goal)) {
            for tile in std::mem::take(&mut ring) {
                patch.complete(tile);
                ring.extend(patch.neighbours(tile).iter().filter(|&&next| seen.insert(next)));
            }
            steps += 1;
        }
        steps
    }

    #[test]
    fn the_automaton_is_local_and_looks_at_most_nine_steps_away() {
        let mut radii = Vec::new();
        let oblique = [("rhomb", "0,2"), ("ammann-beenker", "0,1")].map(|(name, pair)| (name, pair.parse().ok()));
        for (name, families) in multigrids().map(|name| (name, None)).chain(oblique) {
            let tiling: Tiling = name.parse().unwrap();
            let families = families.or(Embedding::usual_on(&tiling)).unwrap();
            let world = World::new(tiling.clone()).with_embedding(families).unwrap();
            let (mut tiles, mut crossings) = (Patch::new(&World::new(tiling.clone())), Patch::new(&world));
            let (mut playing, mut showing) = (0, 0);
            for tile in Region::nearest(10_000).unwrap().addresses(&tiling, "1e6,0".parse().unwrap()) {
                let crossing = world.tile_in_play(tile);
                let [x, y] = tiling.tile(tile).unwrap().centre().relative_to(tiling.tile(crossing).unwrap().centre());
                assert!(x.hypot(y) < tiling.ribbons().unwrap().shown_within(families.families()));
                showing = showing.max(radius(&mut tiles, tile, &[crossing]));
                if crossing == tile {
                    let index = crossings.index(tile);
                    crossings.complete(index);
                    let eight: Vec<_> =
                        crossings.neighbours(index).iter().map(|&next| crossings.address(next)).collect();
                    assert_eq!(eight.len(), 8);
                    playing = playing.max(radius(&mut tiles, tile, &eight));
                }
            }
            radii.push((playing, showing));
        }
        // For each tiling, the most steps from a crossing to its eight neighbours, and from any tile to its crossing.
        assert_eq!(
            radii,
            [(5, 3), (3, 2), (5, 3), (5, 4), (7, 5), (6, 6), (8, 6), (8, 7), (9, 8), (9, 8), (7, 6), (5, 3)]
        );
    }

    #[test]
    fn a_walk_goes_across_the_edges_of_its_family() {
        use crate::tiling::Side;
        for (tiling, _) in [&every_embedding()[0], &every_embedding()[31]] {
            let ribbons = tiling.ribbons().unwrap();
            for address in Region::nearest(500).unwrap().addresses(tiling, "-1e15,1".parse().unwrap()) {
                let mut edges: FxHashSet<_> = tiling.tile(address).unwrap().edges().collect();
                for family in ribbons.families(address) {
                    for (side, back) in [(Side::Left, Side::Right), (Side::Right, Side::Left)] {
                        let next = ribbons.across(address, family, side).unwrap();
                        assert!(tiling.tile(next).unwrap().edges().any(|(from, to)| edges.remove(&(to, from))));
                        assert_eq!(ribbons.across(next, family, back), Some(address));
                    }
                }
                assert!(edges.is_empty());
            }
        }
    }

    #[test]
    fn files_keep_the_families_and_a_snapshot_shows_whole_cells() {
        let flat = soup("Life", Neighbourhood::Vertex, 0);
        let embedded = flat.embedded("rhomb".parse().unwrap(), Some("4,2".parse().unwrap())).unwrap();
        let text = |pattern: &Pattern, format| {
            let mut bytes = Vec::new();
            pattern.write(format, &WriteOptions::default(), &mut bytes).unwrap();
            String::from_utf8(bytes).unwrap()
        };
        for format in [Format::Qlife, Format::Snapshot] {
            let again: Pattern = text(&embedded, format).parse().unwrap();
            assert_eq!((again.world(), cells(&again)), (embedded.world(), cells(&embedded)));
        }
        assert_eq!(text(&embedded, Format::Rle), text(&flat, Format::Rle));
        // The ten pairs of families make 5 (sin 72° + sin 36°) tiles where this pair makes sin 36° crossings.
        let shown = text(&embedded, Format::Snapshot).matches("\"state\":1").count() as f64;
        assert!((shown / cells(&flat).len() as f64 - 13.09).abs() < 0.5, "{shown}");
    }
}
