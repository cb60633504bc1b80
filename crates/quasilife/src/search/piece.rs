//! Picking up some tiles, and finding where they fit again, turned or flipped.
//!
//! A *piece* fits where each of its live tiles falls on a tile of the same shape, and its objects and gliders still work. The
//! second does not follow from the first, since on an aperiodic tiling the dead tiles round them differ from place to place. So
//! each group of the piece is run alone where it came from, and again wherever the shapes fit.
//!
//! One tile of the piece is its *anchor*. For each [`Orientation`], that is laid on tile after tile, outwards from a point.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Orientation;
use super::similarity::Similarity;
use crate::error::invalid;
use crate::object::TileFinder;
use crate::settle::gliders::{Flyer, groups};
use crate::settle::{InPlace, Reach};
use crate::tiling::Patch;
use crate::{
    Address, Error, FlightLimits, Limits, Measures, Pattern, Point, Region, Result, Rule, RunOptions, Site, Soup, Tile,
    World,
};

const MAX_TILES: u64 = 2_000_000;
/// The groups of a larger piece are not run. Where so many tiles fit, the dead ones among them do too.
const MAX_RUN_TILES: usize = 2000;
/// Live tiles within so many steps of each other are in one group.
const GROUP_GAP: usize = 3;
const MAX_PERIOD: u64 = 10_000;
const MAX_REACH: u64 = 5000;
/// A glider must fly so many times as far as a soup's.
const FLIGHT_LENGTHS: u64 = 4;
/// Its heading must turn with it, to within the angle that has this cosine: 11°.
const HEADING_COSINE: f64 = 0.98;
/// Every way round of a tile occurs among so many.
const SAMPLE_TILES: u64 = 600;
/// No search goes further than so many tiles. That far out it has seen three million.
const FARTHEST: f64 = 1000.0;
/// In edges, how far from outside a boundary a piece is still drawn in.
const BOUNDARY_REACH: f64 = 50.0;

/// What a group of tiles does when it is run alone.
#[derive(Clone, Copy)]
enum Habit {
    /// It repeats from the start.
    Repeats(Measures),
    /// It is a glider, and goes this way.
    Flies([f64; 2]),
}

/// Some live tiles that are to be put down in a world.
pub struct Piece {
    /// With their centres and states. The anchor is first, and the others go outwards from it.
    tiles: Vec<(Tile, Point, u8)>,
    /// The mean of their centres.
    middle: Point,
    /// The groups that have a habit, as places in `tiles`.
    habits: Vec<(Vec<usize>, Habit)>,
    /// The ways round that the anchor occurs, and where each takes the unit vectors along x and y.
    axes: BTreeMap<Orientation, [[f64; 2]; 2]>,
    world: World,
    rule: Rule,
    finder: TileFinder,
    /// By the tile under the anchor: the headings of the gliders, or None if a group loses its habit there.
    trials: FxHashMap<(Address, Orientation), Option<Vec<Heading>>>,
}

/// Where a glider starts, and a vector along its way.
type Heading = (Point, [f64; 2]);

/// A piece, put down.
#[derive(Clone)]
pub struct Fit {
    /// With their states.
    pub tiles: Vec<(Address, u8)>,
    /// The mean of their centres.
    pub middle: Point,
    /// Which way round it lies.
    pub orientation: Orientation,
    /// For each of its gliders, where that starts, and a vector along its way.
    pub headings: Vec<Heading>,
}

/// Where a piece's middle may go.
#[derive(Clone, Copy)]
pub enum Scope {
    /// As far as it takes, within a limit.
    Anywhere,
    /// Within a rectangle.
    Within {
        /// Its middle.
        middle: Point,
        /// In edges.
        size: [f64; 2],
    },
}

impl Piece {
    /// The tiles of a pattern, for a world whose tiling has their shapes. Neither may be embedded.
    pub fn new(pattern: &Pattern, world: &World, options: &RunOptions) -> Result<Piece> {
        let mut piece = Piece::of_shapes(pattern, world)?;
        if piece.tiles.len() <= MAX_RUN_TILES {
            piece.habits = piece.find_habits(&pattern.world().unbounded(), options)?;
        }
        Ok(piece)
    }

    /// The same, but it fits wherever its shapes do, whatever becomes of it there.
    pub fn of_shapes(pattern: &Pattern, world: &World) -> Result<Piece> {
        if pattern.population() > MAX_TILES.into() {
            return Err(Error::Limit(format!("at most {MAX_TILES} tiles can be moved at once")));
        }
        let source = pattern.world().tiling();
        let tiles = pattern.tiles()?.filter_map(|(address, state)| Some((source.tile(address)?, state)));
        let mut tiles: Vec<_> = tiles.map(|(tile, state)| (tile.clone(), tile.centre(), state)).collect();
        if tiles.is_empty() {
            return Err(invalid!("the pattern has no live tiles"));
        }
        let middle = Point::mean(&Vec::from_iter(tiles.iter().map(|&(_, centre, _)| centre)));
        // The bits of floats that are not negative are in the order of their values.
        let anchor =
            tiles.iter().map(|&(_, centre, _)| centre).min_by_key(|centre| centre.distance_to(middle).to_bits());
        tiles.sort_by_cached_key(|(_, centre, _)| centre.distance_to(anchor.unwrap_or(middle)).to_bits());
        Ok(Piece {
            axes: axes_of(&tiles[0].0, world)?,
            tiles,
            middle,
            habits: Vec::new(),
            world: world.clone(),
            rule: pattern.rule().clone(),
            finder: TileFinder::new(world.tiling()),
            trials: FxHashMap::default(),
        })
    }

    /// A piece with about so many of this one's tiles, spread evenly, and the same middle. None if it has no more than that.
    pub fn thinned(&self, most: usize) -> Option<Piece> {
        (self.tiles.len() > most).then(|| Piece {
            tiles: self.tiles.iter().step_by(self.tiles.len().div_ceil(most)).cloned().collect(),
            middle: self.middle,
            habits: Vec::new(),
            axes: self.axes.clone(),
            world: self.world.clone(),
            rule: self.rule.clone(),
            finder: TileFinder::new(self.world.tiling()),
            trials: FxHashMap::default(),
        })
    }

    /// The mean of its tiles' centres, where it came from.
    pub fn middle(&self) -> Point {
        self.middle
    }

    /// The ways round in which it might fit.
    pub fn orientations(&self) -> Vec<Orientation> {
        self.axes.keys().copied().collect()
    }

    /// The fit whose middle is nearest a point, of those that lie in one of some ways round.
    pub fn fit(
        &mut self,
        near: Point,
        orientations: &[Orientation],
        scope: Scope,
        options: &RunOptions,
    ) -> Result<Option<Fit>> {
        let ways: Vec<_> = orientations.iter().filter_map(|&way| Some((way, *self.axes.get(&way)?))).collect();
        let mut distances = 0.0..0.0;
        while distances.end < self.search_radius(near, scope) && !ways.is_empty() {
            distances = TileFinder::ring_after(distances);
            let mut nearest: Option<Fit> = None;
            for &(orientation, axes) in &ways {
                let anchor = self.tiles[0].1;
                let ideal = Similarity { from: self.middle, to: near, axes }.apply(anchor);
                for (centre, _) in self.finder.ring_with_centres(ideal, distances.clone()) {
                    options.interrupt.check()?;
                    if nearest.as_ref().is_some_and(|fit| fit.middle.distance_to(near) <= centre.distance_to(ideal)) {
                        break;
                    }
                    let laying = Similarity { from: anchor, to: centre, axes };
                    if scope.holds(laying.apply(self.middle))
                        && let Some(fit) = self.try_laying(&laying, orientation, options)?
                    {
                        nearest = Some(fit);
                        break;
                    }
                }
            }
            if nearest.is_some() {
                return Ok(nearest);
            }
        }
        Ok(None)
    }

    /// The same, anywhere, or else an error that says why there is none.
    pub fn nearest_fit(&mut self, near: Point, orientations: &[Orientation], options: &RunOptions) -> Result<Fit> {
        if let Some(fit) = self.fit(near, orientations, Scope::Anywhere, options)? {
            return Ok(fit);
        }
        let (tiling, radius) = (self.world.tiling(), self.search_radius(near, Scope::Anywhere).ceil());
        let place =
            if self.world.is_endless() { format!("within {radius} edges") } else { "inside the boundary".into() };
        Err(match orientations {
            [only] if !self.axes.contains_key(only) => {
                let turns: Vec<_> =
                    self.axes.keys().filter_map(|&way| Orientation::default().degrees_to(way)).collect();
                let turns: Vec<_> = turns.iter().map(f64::to_string).collect();
                let flips = if turns.len() == self.axes.len() { ", and cannot be flipped" } else { "" };
                invalid!(
                    "no tile of the {tiling} tiling lies {only}; it can be turned by {} degrees{flips}",
                    turns.join(", ")
                )
            }
            [only] => invalid!("the pattern fits nowhere {place}, {only}"),
            _ => invalid!("the pattern fits nowhere {place}"),
        })
    }

    fn search_radius(&self, near: Point, scope: Scope) -> f64 {
        let (tiling, spread) = (self.world.tiling(), self.tiles[self.tiles.len() - 1].1.distance_to(self.tiles[0].1));
        // Gliders and objects depend on more than their live tiles.
        let recurrence = tiling.recurs_within(2.0 * (spread + 8.0 * tiling.tile_width()));
        // A boundary may push it inwards by all its width.
        let needed = if self.world.is_endless() { recurrence } else { recurrence + 2.0 * spread + BOUNDARY_REACH };
        let allowed = match scope {
            Scope::Anywhere => f64::INFINITY,
            Scope::Within { middle, size } => near.distance_to(middle) + size[0].hypot(size[1]) / 2.0,
        };
        needed.min(allowed).min(FARTHEST * tiling.tile_width())
    }

    fn try_laying(
        &mut self,
        laying: &Similarity,
        orientation: Orientation,
        options: &RunOptions,
    ) -> Result<Option<Fit>> {
        let Some(tiles) = self.tiles_under(laying) else { return Ok(None) };
        let key = (tiles[0].0, orientation);
        if !self.trials.contains_key(&key) {
            self.trials.insert(key, self.headings_if_habits_hold(laying, &tiles, options)?);
        }
        let middle = laying.apply(self.middle);
        Ok(self.trials[&key].clone().map(|headings| Fit { tiles, middle, orientation, headings }))
    }

    /// Centres are much quicker to compare than shapes, so all of them come first.
    fn tiles_under(&mut self, laying: &Similarity) -> Option<Vec<(Address, u8)>> {
        let under = |&(_, centre, state): &(Tile, Point, u8)| {
            Some((self.finder.tile_at(laying.apply(centre)).filter(|&tile| self.world.encloses(tile))?, state))
        };
        let images: Vec<_> = self.tiles.iter().map(under).collect::<Option<_>>()?;
        let has_shape =
            |tile: &Tile, image| self.world.tiling().tile(image).is_some_and(|image| laying.takes(tile, &image));
        self.tiles.iter().zip(&images).all(|((tile, ..), &(image, _))| has_shape(tile, image)).then_some(images)
    }

    fn find_habits(&self, source: &World, options: &RunOptions) -> Result<Vec<(Vec<usize>, Habit)>> {
        let (mut patch, mut trial, mut habits) =
            (Patch::new(source), GroupTrial::new(source, &self.rule, options)?, Vec::new());
        let own: Vec<_> = self.tiles.iter().map(|(tile, _, state)| (tile.address(), *state)).collect();
        let indexed: Vec<_> = own.iter().map(|&(tile, state)| (patch.index(tile), state)).collect();
        let places: FxHashMap<_, _> = indexed.iter().map(|&(tile, _)| tile).zip(0..).collect();
        for group in groups(&mut patch, &indexed, GROUP_GAP) {
            let members: Vec<usize> = group.iter().map(|(tile, _)| places[tile]).collect();
            let tiles: Vec<_> = members.iter().map(|&member| own[member]).collect();
            if let Some(measures) = trial.repetition(&tiles)? {
                habits.push((members, Habit::Repeats(measures)));
            } else if let Some((_, way)) = trial.heading(&tiles)? {
                habits.push((members, Habit::Flies(way)));
            }
        }
        Ok(habits)
    }

    fn headings_if_habits_hold(
        &self,
        laying: &Similarity,
        images: &[(Address, u8)],
        options: &RunOptions,
    ) -> Result<Option<Vec<Heading>>> {
        let (mut trial, mut headings) = (GroupTrial::new(&self.world.unbounded(), &self.rule, options)?, Vec::new());
        for (members, habit) in &self.habits {
            let tiles: Vec<_> = members.iter().map(|&member| images[member]).collect();
            match habit {
                Habit::Repeats(measures) if trial.repetition(&tiles)? == Some(*measures) => {}
                Habit::Repeats(_) => return Ok(None),
                Habit::Flies(way) => match trial.heading(&tiles)? {
                    Some(heading) if are_alike(heading.1, laying.turn(*way)) => headings.push(heading),
                    _ => return Ok(None),
                },
            }
        }
        Ok(Some(headings))
    }
}

impl Scope {
    fn holds(self, point: Point) -> bool {
        let Scope::Within { middle, size } = self else { return true };
        (0..2).all(|axis| 2.0 * point.relative_to(middle)[axis].abs() <= size[axis])
    }
}

fn are_alike(one: [f64; 2], other: [f64; 2]) -> bool {
    one[0] * other[0] + one[1] * other[1] > HEADING_COSINE * one[0].hypot(one[1]) * other[0].hypot(other[1])
}

/// The ways round in which a world has tiles of the kind, shape and size of one. A hat's mirror image is of another kind.
fn axes_of(anchor: &Tile, world: &World) -> Result<BTreeMap<Orientation, [[f64; 2]; 2]>> {
    let (tiling, mut axes) = (world.tiling(), BTreeMap::new());
    axes.insert(Orientation::default(), Similarity::identity(anchor.centre()).axes);
    let sample = Region::nearest(SAMPLE_TILES)?.addresses(tiling, tiling.middle());
    for image in sample.into_iter().filter_map(|tile| tiling.tile(tile)).filter(|image| image.kind() == anchor.kind()) {
        for way in Similarity::all_between(anchor, &image).filter(|way| way.keeps_size() && way.takes(anchor, &image)) {
            axes.entry(Orientation::of_axes(way.axes)).or_insert(way.axes);
        }
    }
    Ok(axes)
}

/// Runs groups of tiles alone, in a world that has no boundary.
struct GroupTrial {
    patch: Patch,
    settler: InPlace,
    flyer: Flyer,
}

impl GroupTrial {
    fn new(world: &World, rule: &Rule, options: &RunOptions) -> Result<GroupTrial> {
        let usual = FlightLimits::for_soups(world.tiling());
        let distance = (FLIGHT_LENGTHS * usual.distance()).min(FlightLimits::MAX_DISTANCE);
        let limits = usual.with(Some(distance), Some(FlightLimits::for_pattern(0).cap()))?;
        let flyer = Flyer::new(world, rule, limits, 0, options);
        Ok(GroupTrial { patch: Patch::new(world), settler: InPlace::new(rule, options), flyer })
    }

    /// Those of tiles that repeat from the start.
    fn repetition(&mut self, tiles: &[(Address, u8)]) -> Result<Option<Measures>> {
        let limits = Limits::for_tiles(0).with(Some(MAX_PERIOD), Some(MAX_REACH))?;
        let tiles: Vec<_> = tiles.iter().map(|&(tile, state)| (self.patch.index(tile), state)).collect();
        let outcome = self.settler.settle(&mut self.patch, &tiles, Reach::default(), limits)?;
        Ok(outcome.measures().filter(|measures| measures.lifetime == 0))
    }

    /// That of tiles that are a glider.
    fn heading(&mut self, tiles: &[(Address, u8)]) -> Result<Option<Heading>> {
        let world = self.patch.world();
        let flight = if world.is_endless() { self.flyer.fly(tiles)? } else { None };
        let centres: Vec<_> = tiles.iter().filter_map(|&(tile, _)| world.tiling().geometry().centre(tile)).collect();
        Ok(flight.map(|flight| (Point::mean(&centres), flight.travel)))
    }
}

impl Pattern {
    /// This pattern moved, turned or flipped: at the site nearest a place, or its own, where its tiles fit that way round and its
    /// objects and gliders still work. The place is that of the mean of its tiles' centres.
    ///
    /// ```
    /// use quasilife::{Orientation, Pattern, RunOptions};
    /// let options = RunOptions::default();
    /// let bat = Pattern::from_object("bat", None, None, "0,0".parse()?, &options)?;
    /// let moved = bat.placed(Some("1e9,0".parse()?), Orientation::default().turned(72.0), &options)?;
    /// assert!(moved.advance(&4.into(), &options)?.tiles()?.eq(moved.tiles()?));
    /// # Ok::<(), quasilife::Error>(())
    /// ```
    pub fn placed(&self, near: Option<Site>, orientation: Orientation, options: &RunOptions) -> Result<Pattern> {
        if self.world().embedding().is_some() {
            return Err(Error::Unsupported(
                "an embedded pattern cannot be moved; move it before it is embedded".into(),
            ));
        }
        let mut piece = Piece::new(self, self.world(), options)?;
        let fit = piece.nearest_fit(near.map_or(piece.middle(), Site::point), &[orientation], options)?;
        // A soup's id would no longer make it.
        let name =
            self.name().filter(|name| Soup::parse_on(name, std::slice::from_ref(self.world().tiling())).is_err());
        Ok(self.emptied()?.edited(fit.tiles)?.with_notes(name, self.comments()))
    }
}
