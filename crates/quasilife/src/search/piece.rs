//! Picking up some tiles, and finding where they fit again, turned or flipped.
//!
//! A *piece* fits where each of its live tiles falls on a tile of the same shape, and its objects, gliders and guns still work. The
//! second does not follow from the first, since on an aperiodic tiling the dead tiles round them differ from place to place. So
//! its [habits](habit) are tried wherever the shapes fit. A whole pattern that is moved should keep its [future] too.
//!
//! One tile of the piece is its *anchor*. For each [`Orientation`], that is laid on tile after tile, outwards from a point.

mod future;
mod habit;
mod seam;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use self::future::{Future, boundary_of_squares};
use self::habit::{Behaviour, Habits};
use super::Orientation;
use super::similarity::Similarity;
use crate::error::invalid;
use crate::placement::{Outwards, TileFinder};
use crate::{
    Address, Boundary, Course, Error, Pattern, Point, Region, Result, RunOptions, Site, Soup, Tile, Tiling, World,
};

const MAX_TILES: u64 = 2_000_000;
/// How far a piece may reach from its middle, in edges. Tiles are laid with floats, which are precise enough that far.
const MAX_SPREAD: f64 = 1e12;
/// Points wrap round further out.
const MAX_ADDRESS: u64 = 1 << 55;
/// The groups of a larger piece are not run. Where so many tiles fit, the dead ones among them do too.
const MAX_RUN_TILES: usize = 2000;
/// Every way round of a tile occurs among so many.
const SAMPLE_TILES: u64 = 600;
/// No search goes further than so many tiles. That far out it has seen three million.
const FARTHEST: f64 = 1000.0;
/// In edges, how much further a search goes where a boundary or other tiles may be in the way.
const DETOUR: f64 = 50.0;

/// The ways round that an anchor occurs, and where each takes the unit vectors along x and y.
type AxesByOrientation = BTreeMap<Orientation, [[f64; 2]; 2]>;

/// Some live tiles that are to be put down in a world.
pub struct Piece {
    /// Its tiles, with their centres and states. The anchor is first, and the others go outwards from it.
    tiles: Vec<(Address, Point, u8)>,
    /// Where they came from.
    source: Tiling,
    /// The mean of their centres.
    middle: Point,
    /// None if it need only fit in shape.
    habits: Option<Habits>,
    /// If it must settle as it did before: how it did, and the tiles that it reached, with their centres.
    future: Option<(Future, Vec<(Tile, Point)>)>,
    axes: AxesByOrientation,
    world: World,
    finder: TileFinder,
    /// By the tile under the anchor. None if a group loses its habit there.
    trials: FxHashMap<(Address, Orientation), Option<Behaviour>>,
}

/// A piece, put down.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// Its tiles, with their states.
    pub tiles: Vec<(Address, u8)>,
    /// The mean of their centres.
    pub middle: Point,
    /// Which way round it lies.
    pub orientation: Orientation,
    /// Where its gliders will go.
    pub courses: Vec<Course>,
}

/// Where a piece may go. The default is anywhere, within the limit of a search.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    /// The middle, and the size in edges, of a rectangle that must hold the piece's middle.
    pub rectangle: Option<(Point, [f64; 2])>,
    /// Which tiles it may not cover, now or in another phase of one of its oscillators.
    pub is_taken: Option<&'a dyn Fn(Address) -> bool>,
}

impl Piece {
    /// The tiles of a pattern, for a world whose tiling has their shapes. Neither may be embedded.
    pub fn new(pattern: &Pattern, world: &World, options: &RunOptions) -> Result<Piece> {
        let mut piece = Piece::of_shapes(pattern, world)?;
        if piece.tiles.len() <= MAX_RUN_TILES {
            let tiles: Vec<_> = piece.tiles.iter().map(|&(tile, _, state)| (tile, state)).collect();
            piece.habits = Some(Habits::of(&tiles, pattern.world(), pattern.rule(), options)?);
        }
        Ok(piece)
    }

    /// The tiles of a pattern that is brought in from elsewhere. On kites and darts Goucher's glider makes another loop at each
    /// site, which is the point of placing it, so that alone fits wherever its shapes do.
    pub fn for_pasting(pattern: &Pattern, world: &World, options: &RunOptions) -> Result<Piece> {
        if pattern.is_goucher_glider() { Piece::of_shapes(pattern, world) } else { Piece::new(pattern, world, options) }
    }

    /// A piece that fits wherever its shapes do, whatever becomes of it there.
    pub(super) fn of_shapes(pattern: &Pattern, world: &World) -> Result<Piece> {
        if pattern.population() > MAX_TILES.into() {
            return Err(Error::Limit(format!("at most {MAX_TILES} tiles can be moved at once")));
        }
        let (source, tiles) = (pattern.world().tiling(), seam::unwrapped(pattern)?);
        if tiles.iter().any(|(tile, _)| tile.x.unsigned_abs().max(tile.y.unsigned_abs()) > MAX_ADDRESS) {
            return Err(Error::Limit("the pattern is too far from the origin to be moved".into()));
        }
        let with_centre = |(address, state)| Some((address, source.geometry().centre(address)?, state));
        let mut tiles: Vec<_> = tiles.into_iter().filter_map(with_centre).collect();
        if tiles.is_empty() {
            return Err(invalid!("the pattern has no live tiles"));
        }
        let middle = Point::mean(&Vec::from_iter(tiles.iter().map(|&(_, centre, _)| centre)));
        if tiles.iter().any(|(_, centre, _)| centre.distance_to(middle) > MAX_SPREAD) {
            return Err(Error::Limit(format!("a pattern that reaches over {MAX_SPREAD:e} edges cannot be moved")));
        }
        // The bits of floats that are not negative are in the order of their values.
        let anchor =
            tiles.iter().map(|&(_, centre, _)| centre).min_by_key(|centre| centre.distance_to(middle).to_bits());
        tiles.sort_by_cached_key(|(_, centre, _)| centre.distance_to(anchor.unwrap_or(middle)).to_bits());
        let axes = axes_of(&source.tile(tiles[0].0).expect("it has a centre"), world)?;
        Ok(Piece::of_tiles(tiles, source, middle, axes, world))
    }

    fn of_tiles(
        tiles: Vec<(Address, Point, u8)>,
        source: &Tiling,
        middle: Point,
        axes: AxesByOrientation,
        world: &World,
    ) -> Piece {
        let (world, finder) = (world.clone(), TileFinder::new(world.tiling()));
        Piece {
            tiles,
            source: source.clone(),
            middle,
            habits: None,
            future: None,
            axes,
            world,
            finder,
            trials: FxHashMap::default(),
        }
    }

    /// A piece with about so many of this one's tiles, spread evenly, and the same middle. None if it has no more than that.
    pub fn thinned(&self, most: usize) -> Option<Piece> {
        let tiles = (self.tiles.len() > most).then(|| self.tiles.iter().step_by(self.tiles.len().div_ceil(most)))?;
        Some(Piece::of_tiles(tiles.copied().collect(), &self.source, self.middle, self.axes.clone(), &self.world))
    }

    /// Whether each of its groups, run alone, is a still life, an oscillator or a glider.
    fn is_all_objects_and_gliders(&self) -> bool {
        self.habits.as_ref().is_some_and(|habits| habits.count_tiles() == self.tiles.len())
    }

    /// The nearest fit at which it settles just as `pattern` does, from which it was made. None if there is none, or if the
    /// pattern does not settle or has settled already.
    fn fit_with_future(
        &mut self,
        pattern: &Pattern,
        near: Point,
        orientation: Orientation,
        options: &RunOptions,
    ) -> Result<Option<Fit>> {
        if matches!(boundary_of_squares(pattern.world()), Some(Boundary::Open | Boundary::Torus { .. })) {
            return Ok(None);
        }
        let future = Future::of_pattern(pattern, options)?;
        if future.measures.is_none_or(|measures| measures.lifetime == 0) {
            return Ok(None);
        }
        let reached = future.reached.iter().filter_map(|&address| pattern.world().tiling().tile(address));
        let reached = reached.map(|tile| (tile.clone(), tile.centre())).collect();
        self.future = Some((future, reached));
        let fit = self.fit(near, &[orientation], Scope::default(), options);
        self.future = None;
        fit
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
        let radius = self.search_radius(near, scope);
        Ok(self.fits((near, radius), orientations, scope, 1, options)?.pop())
    }

    /// What becomes of a vector when the piece is put in one of its ways round.
    pub(super) fn turned(&self, vector: [f64; 2], orientation: Orientation) -> [f64; 2] {
        Similarity { axes: self.axes[&orientation], ..Similarity::identity(self.middle) }.turn(vector)
    }

    /// At most so many fits in a disc, or a little beyond it. The nearest to its middle come first.
    pub(super) fn fits(
        &mut self,
        (near, radius): (Point, f64),
        orientations: &[Orientation],
        scope: Scope,
        most: usize,
        options: &RunOptions,
    ) -> Result<Vec<Fit>> {
        let ways: Vec<_> = orientations.iter().filter_map(|&way| Some((way, *self.axes.get(&way)?))).collect();
        let (anchor, radius) = (self.tiles[0].1, if ways.is_empty() { 0.0 } else { radius });
        // For each way round, where the anchor would lie if the middle were at that point.
        let ideals = ways.iter().map(|&(_, axes)| Similarity { from: self.middle, to: near, axes }.apply(anchor));
        let (mut outwards, mut fits) = (Outwards::from(ideals), Vec::new());
        while fits.len() < most
            && let Some(found) = outwards.next(&mut self.finder, radius, &options.interrupt)?
        {
            let (orientation, axes) = ways[found.middle];
            let laying = Similarity { from: anchor, to: found.centre, axes };
            if scope.holds(laying.apply(self.middle)) {
                fits.extend(self.try_laying(&laying, orientation, scope, options)?);
            }
        }
        Ok(fits)
    }

    /// The [fit](Self::fit) that is nearest a point, or else an error that says why there is none.
    pub fn nearest_fit(
        &mut self,
        near: Point,
        orientations: &[Orientation],
        scope: Scope,
        options: &RunOptions,
    ) -> Result<Fit> {
        if let Some(fit) = self.fit(near, orientations, scope, options)? {
            return Ok(fit);
        }
        let (possible, radius) = (self.possible_orientations(options)?, self.search_radius(near, scope).ceil());
        let boundary = if self.world.is_endless() { "" } else { "inside the boundary " };
        Err(match orientations {
            [only] if !possible.contains(only) => {
                let turns = possible.iter().filter_map(|&way| Orientation::default().degrees_to(way));
                let turns: Vec<_> = turns.map(|degrees| degrees.to_string()).collect();
                let flips = if turns.len() == possible.len() { ", and cannot be flipped" } else { "" };
                let (tiling, turns) = (self.world.tiling(), turns.join(", "));
                invalid!(
                    "the {tiling} tiling does not hold the pattern {only}; it can be turned by {turns} degrees{flips}"
                )
            }
            [only] => invalid!("the pattern fits nowhere {boundary}within {radius} edges of that place, {only}"),
            _ => invalid!("the pattern fits nowhere {boundary}within {radius} edges of that place"),
        })
    }

    /// On a periodic tiling, the orientations in which it fits somewhere. On any other, those in which its anchor does.
    fn possible_orientations(&mut self, options: &RunOptions) -> Result<Vec<Orientation>> {
        if !self.world.is_endless() || self.world.tiling().geometry().one_period().is_none() {
            return Ok(self.orientations());
        }
        let mut possible = Vec::new();
        for orientation in self.orientations() {
            if self.fit(self.middle, &[orientation], Scope::default(), options)?.is_some() {
                possible.push(orientation);
            }
        }
        Ok(possible)
    }

    fn search_radius(&self, near: Point, scope: Scope) -> f64 {
        let reached = self.future.iter().flat_map(|(_, reached)| reached).map(|&(_, centre)| centre);
        let outer = reached.chain([self.tiles[self.tiles.len() - 1].1]);
        let (tiling, spread) =
            (self.world.tiling(), outer.map(|centre| centre.distance_to(self.tiles[0].1)).fold(0.0, f64::max));
        // Gliders and objects depend on more than their live tiles.
        let recurrence = tiling.recurs_within(2.0 * (spread + 8.0 * tiling.tile_width()));
        let is_clear = self.world.is_endless() && scope.is_taken.is_none();
        let needed = if is_clear { recurrence } else { recurrence + 2.0 * spread + DETOUR };
        let allowed = scope.rectangle.map(|(middle, size)| near.distance_to(middle) + size[0].hypot(size[1]) / 2.0);
        needed.min(allowed.unwrap_or(needed)).min(FARTHEST * tiling.tile_width())
    }

    fn try_laying(
        &mut self,
        laying: &Similarity,
        orientation: Orientation,
        scope: Scope,
        options: &RunOptions,
    ) -> Result<Option<Fit>> {
        let Some(tiles) = self.tiles_under(laying, scope) else { return Ok(None) };
        if let Some((future, reached)) = &self.future {
            let mut fits = |(tile, centre): &(Tile, Point)| {
                let image =
                    self.finder.tile_at(laying.apply(*centre)).and_then(|image| self.world.tiling().tile(image));
                image.is_some_and(|image| self.world.encloses(image.address()) && laying.takes(tile, &image))
            };
            // A tile that stayed dead may differ, and come alive.
            if !reached.iter().all(&mut fits)
                || Future::of(&tiles, &self.world, &future.rule, options)?.measures != future.measures
            {
                return Ok(None);
            }
        }
        let key = (tiles[0].0, orientation);
        let behaviour = match (&self.habits, self.trials.get(&key)) {
            (None, _) => Some(Behaviour::default()),
            (_, Some(known)) => known.clone(),
            (Some(habits), None) => {
                let behaviour = habits.behaviour_if_kept(&tiles, laying, &self.world, options)?;
                self.trials.insert(key, behaviour.clone());
                behaviour
            }
        };
        let with_room = behaviour.filter(|behaviour| behaviour.reached.iter().all(|&tile| scope.is_free(tile)));
        let middle = laying.apply(self.middle);
        Ok(with_room.map(|Behaviour { courses, .. }| Fit { tiles, middle, orientation, courses }))
    }

    /// Centres are much quicker to compare than shapes, so all of them come first.
    fn tiles_under(&mut self, laying: &Similarity, scope: Scope) -> Option<Vec<(Address, u8)>> {
        let is_free = |&tile: &Address| self.world.encloses(tile) && scope.is_free(tile);
        let under = |&(_, centre, state): &(Address, Point, u8)| {
            Some((self.finder.tile_at(laying.apply(centre)).filter(is_free)?, state))
        };
        let images: Vec<_> = self.tiles.iter().map(under).collect::<Option<_>>()?;
        let has_shape = |(&(tile, ..), &(image, _)): (&(Address, Point, u8), &(Address, u8))| {
            self.source
                .tile(tile)
                .zip(self.world.tiling().tile(image))
                .is_some_and(|(tile, image)| laying.takes(&tile, &image))
        };
        self.tiles.iter().zip(&images).all(has_shape).then_some(images)
    }
}

impl Scope<'_> {
    fn is_free(self, tile: Address) -> bool {
        !self.is_taken.is_some_and(|is_taken| is_taken(tile))
    }

    fn holds(self, point: Point) -> bool {
        self.rectangle
            .is_none_or(|(middle, size)| (0..2).all(|axis| 2.0 * point.relative_to(middle)[axis].abs() <= size[axis]))
    }
}

/// The ways round in which a world has tiles of the kind, shape and size of one. A hat's mirror image is of another kind.
fn axes_of(anchor: &Tile, world: &World) -> Result<AxesByOrientation> {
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

impl Pattern {
    /// This pattern moved, turned or flipped: at the site nearest a place, or its own, where its tiles fit that way round and its
    /// objects and gliders still work. The place is that of the mean of its tiles' centres. A pattern that settles goes where it
    /// settles just as before, if there is such a site; [`warning_after_move`](Self::warning_after_move) tells if there was none.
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
        let near = near.map_or(piece.middle(), Site::point);
        let fit = match piece.fit_with_future(self, near, orientation, options)? {
            Some(fit) => fit,
            None => piece.nearest_fit(near, &[orientation], Scope::default(), options)?,
        };
        // A soup's id would no longer make it.
        let name =
            self.name().filter(|name| Soup::parse_on(name, std::slice::from_ref(self.world().tiling())).is_err());
        Ok(self.emptied()?.edited(fit.tiles)?.with_notes(name, self.comments()))
    }
}
