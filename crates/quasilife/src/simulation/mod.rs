//! A pattern that is stepped, looked at and edited many times a second.

mod looking;
mod nearby;
mod territory;

use rustc_hash::FxHashMap;

pub use nearby::{Identity, NearbyObject};

use crate::engine::square::SquareJob;
use crate::pattern::check_tile;
use crate::pattern::tree::Tree;
use crate::settle::{RepeatSearch, RoamingRun};
use crate::{Address, Count, Engine, Interrupt, Limits, Pattern, Point, Result, Rule, RunOptions, World};

/// A pattern that changes in place. It keeps its engine from one step to the next, so a step costs only what changes in it.
///
/// ```
/// use quasilife::{Address, RunOptions, Simulation};
/// let mut blinker = Simulation::new(&"2o!".parse()?)?;
/// blinker.edit(&[(Address::cell(2, 0), 1)])?;
/// blinker.advance(1, &RunOptions::default())?;
/// assert_eq!((blinker.state(Address::cell(1, 1)), blinker.population()), (1, 3.into()));
/// # Ok::<(), quasilife::Error>(())
/// ```
pub struct Simulation {
    /// On the square grid's own engines it is the whole present. Otherwise it is the first generation without its tiles.
    pattern: Pattern,
    tiles: Option<Box<TileRun>>,
}

/// The tiles of a pattern that is run tile by tile.
struct TileRun {
    steps: u64,
    live: FxHashMap<Address, u8>,
    /// The centres of tiles that were lately alive.
    centres: FxHashMap<Address, Point>,
    run: RoamingRun,
    /// Whether `run` holds `live`.
    is_loaded: bool,
    /// Whether it seems to have come back to an earlier state since it was last edited.
    has_repeated: bool,
}

impl Simulation {
    /// It starts as a pattern is.
    pub fn new(pattern: &Pattern) -> Result<Simulation> {
        if !Simulation::goes_tile_by_tile(pattern) {
            return Ok(Simulation { pattern: pattern.clone(), tiles: None });
        }
        let (live, pattern) = (pattern.tiles()?.collect(), pattern.emptied()?);
        let search = RepeatSearch::FirstWithin(Limits::for_tiles(0).max_generations());
        let (run, centres) = (RoamingRun::new(&pattern, Engine::Sparse, search)?, FxHashMap::default());
        let tiles = TileRun { steps: 0, live, centres, run, is_loaded: false, has_repeated: false };
        Ok(Simulation { pattern, tiles: Some(Box::new(tiles)) })
    }

    /// Whether a pattern would cost time and memory for each live tile, since the square grid's own engines cannot run it.
    pub fn goes_tile_by_tile(pattern: &Pattern) -> bool {
        pattern.tree().and_then(|_| SquareJob::of(pattern)).is_none_or(|job| !job.rule.has_gates())
    }

    /// A pattern with its world, rule, name and comments, which costs nothing. It may have other tiles and another generation.
    pub fn heading(&self) -> &Pattern {
        &self.pattern
    }

    /// Gives it the name and comments of another pattern, or none.
    pub fn set_notes(&mut self, source: Option<&Pattern>) {
        let (name, comments) = (source.and_then(Pattern::name), source.map_or(&[][..], Pattern::comments));
        self.pattern = self.pattern.clone().with_notes(name, comments);
    }

    /// Where it lives.
    pub fn world(&self) -> &World {
        self.pattern.world()
    }

    /// How it changes.
    pub fn rule(&self) -> &Rule {
        self.pattern.rule()
    }

    /// How many steps it has come.
    pub fn generation(&self) -> Count {
        self.pattern.generation() + &self.tiles.as_ref().map_or(0, |tiles| tiles.steps).into()
    }

    /// How many tiles are not dead.
    pub fn population(&self) -> Count {
        self.tiles.as_ref().map_or_else(|| self.pattern.population(), |tiles| (tiles.live.len() as u64).into())
    }

    /// False only if it has not yet repeated. On the square grid spaceships may be leaving, so there it is always true.
    pub fn may_have_settled(&self) -> bool {
        self.tiles.as_ref().is_none_or(|tiles| tiles.has_repeated)
    }

    /// The state of a tile that is [in play](World::tile_in_play).
    pub fn state(&self, tile: Address) -> u8 {
        self.tiles
            .as_ref()
            .map_or_else(|| self.pattern.state(tile), |tiles| tiles.live.get(&tile).map_or(0, |&own| own))
    }

    /// The pattern that it is now.
    pub fn pattern(&self) -> Result<Pattern> {
        let Some(tiles) = &self.tiles else { return Ok(self.pattern.clone()) };
        self.pattern.successor_with(tiles.live.iter().map(|(&tile, &state)| (tile, state)), &tiles.steps.into())
    }

    /// Goes on by so many generations, or by one if it goes tile by tile, and says by how many. An interrupt leaves it as it was.
    pub fn advance(&mut self, most: u64, options: &RunOptions) -> Result<u64> {
        let Some(tiles) = self.tiles.as_mut().filter(|_| most > 0) else {
            self.pattern = self.pattern.advance(&most.into(), options)?;
            return Ok(most);
        };
        if !tiles.is_loaded {
            tiles.run.restart(tiles.live.iter().map(|(&tile, &state)| (tile, state)))?;
            tiles.is_loaded = true;
        }
        tiles.has_repeated |= tiles.run.step(&Interrupt::default())?.is_some();
        tiles.run.changes().for_each(|change| set(&mut tiles.live, change));
        tiles.steps += 1;
        Ok(1)
    }

    /// Puts some tiles that are in play in other states. If it fails, none has changed.
    pub fn edit(&mut self, changes: &[(Address, u8)]) -> Result<()> {
        let Some(tiles) = &mut self.tiles else {
            self.pattern = self.pattern.edited(changes.iter().copied())?;
            return Ok(());
        };
        changes
            .iter()
            .try_for_each(|&(tile, state)| check_tile(self.pattern.world(), self.pattern.rule(), tile, state))?;
        changes.iter().for_each(|&change| set(&mut tiles.live, change));
        (tiles.is_loaded, tiles.has_repeated) = (false, false);
        Ok(())
    }

    /// Its cells, if the square grid's own engines run it.
    fn tree(&self) -> Option<&Tree> {
        self.pattern.tree().filter(|_| self.tiles.is_none())
    }
}

fn set(live: &mut FxHashMap<Address, u8>, (tile, state): (Address, u8)) {
    match state {
        0 => live.remove(&tile),
        _ => live.insert(tile, state),
    };
}
