//! A pattern that is stepped, looked at and edited many times a second.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::square::Job;
use crate::engine::{Fingerprint, Sparse, Stepper};
use crate::pattern::Body;
use crate::pattern::tree::{Rectangle, Tree};
use crate::tiling::{MAX_COORDINATE, Patch};
use crate::{Address, Count, Error, Limits, Pattern, Point, Result, Rule, RunOptions, World};

/// The most tiles that are not dead, in a pattern that is run tile by tile.
const MAX_POPULATION: u64 = 2_000_000;
/// A larger tree's place is the middle of its bounds, and not the mean of its cells.
const MAX_AVERAGED: u64 = 10_000;

pub(super) enum Run {
    /// The square grid's own engines take a whole pattern, and give another.
    Square(Box<Pattern>),
    Tiles(Box<Tiles>),
}

/// Any other pattern keeps its engine from one step to the next.
pub(super) struct Tiles {
    /// All but the tiles, as it was `steps` generations ago.
    blank: Pattern,
    steps: u64,
    live: FxHashMap<Address, u8>,
    /// Those of tiles that were lately alive.
    centres: FxHashMap<Address, Point>,
    patch: Patch,
    /// The size of the patch when it was first loaded.
    fresh_size: usize,
    stepper: Sparse,
    /// Whether the stepper holds `live`.
    is_loaded: bool,
    recurrence: Recurrence,
}

/// Notices when a run seems to come back to an earlier state.
#[derive(Default)]
struct Recurrence {
    fingerprint: Fingerprint,
    seen: FxHashSet<Fingerprint>,
    is_found: bool,
}

fn check_population(population: Option<u64>) -> Result<()> {
    if population.is_none_or(|population| population > MAX_POPULATION) {
        return Err(Error::Limit(format!(
            "the viewer runs at most {MAX_POPULATION} live tiles in this world; `quasilife run` takes more"
        )));
    }
    Ok(())
}

impl Tiles {
    fn step(&mut self) -> Result<()> {
        check_population(Some(self.live.len() as u64))?;
        // Tiles that a moving pattern has left behind are let go.
        if self.patch.len() > 100_000 + (4 * self.fresh_size).max(50 * self.live.len()) {
            (self.patch, self.fresh_size, self.is_loaded) = (Patch::new(self.blank.world()), 0, false);
        }
        if !self.is_loaded {
            let indexed = |(&address, &state)| self.patch.check_size().map(|()| (self.patch.index(address), state));
            let tiles = self.live.iter().map(indexed).collect::<Result<Vec<_>>>()?;
            self.stepper.load(&mut self.patch, &tiles);
            self.is_loaded = true;
            if self.fresh_size == 0 {
                self.fresh_size = self.patch.len();
            }
        }
        self.patch.check_size()?;
        self.stepper.step(&mut self.patch);
        for change in self.stepper.changes() {
            set(&mut self.live, self.patch.address(change.tile), change.to);
        }
        let Recurrence { fingerprint, seen, is_found } = &mut self.recurrence;
        if !*is_found && (seen.len() as u64) < Limits::for_tiles(0).max_generations() {
            seen.insert(*fingerprint);
            fingerprint.update(&self.patch, self.stepper.changes());
            *is_found = seen.contains(fingerprint);
        }
        self.steps += 1;
        Ok(())
    }

    /// Visits the centre and the state of each tile that is not dead, in no particular order.
    pub fn visit(&mut self, mut visit: impl FnMut(Point, u8)) {
        if self.centres.len() > 10_000 + 4 * self.live.len() {
            self.centres.retain(|address, _| self.live.contains_key(address));
        }
        let tiling = self.blank.world().tiling();
        for (&address, &state) in &self.live {
            let centre = || tiling.tile(address).map(|tile| tile.centre()).unwrap_or_default();
            visit(*self.centres.entry(address).or_insert_with(centre), state);
        }
    }

    pub fn state(&self, address: Address) -> u8 {
        self.live.get(&address).copied().unwrap_or(0)
    }
}

fn set(live: &mut FxHashMap<Address, u8>, address: Address, state: u8) {
    match state {
        0 => live.remove(&address),
        _ => live.insert(address, state),
    };
}

impl Run {
    pub fn new(pattern: &Pattern) -> Result<Run> {
        if Job::of(pattern).is_some() {
            return Ok(Run::Square(Box::new(pattern.clone())));
        }
        check_population(pattern.population().to_u64())?;
        Ok(Run::Tiles(Box::new(Tiles {
            blank: pattern.emptied()?,
            steps: 0,
            live: pattern.tiles()?.collect(),
            centres: FxHashMap::default(),
            patch: Patch::new(pattern.world()),
            fresh_size: 0,
            stepper: Sparse::new(pattern.rule()),
            is_loaded: false,
            recurrence: Recurrence::default(),
        })))
    }

    /// A pattern with the right world, rule and notes, but not the right tiles or generation.
    pub fn heading(&self) -> &Pattern {
        match self {
            Run::Square(pattern) => pattern,
            Run::Tiles(tiles) => &tiles.blank,
        }
    }

    pub fn forget_name(&mut self) {
        let heading: &mut Pattern = match self {
            Run::Square(pattern) => pattern,
            Run::Tiles(tiles) => &mut tiles.blank,
        };
        *heading = heading.clone().with_notes(None, [""; 0]);
    }

    pub fn world(&self) -> &World {
        self.heading().world()
    }

    pub fn rule(&self) -> &Rule {
        self.heading().rule()
    }

    pub fn tree(&self) -> Option<&Tree> {
        match (self, self.heading().body()) {
            (Run::Square(_), Body::Tree(tree)) => Some(tree),
            _ => None,
        }
    }

    pub fn generation(&self) -> Count {
        match self {
            Run::Square(pattern) => pattern.generation().clone(),
            Run::Tiles(tiles) => tiles.blank.generation() + &tiles.steps.into(),
        }
    }

    pub fn population(&self) -> Count {
        match self {
            Run::Square(pattern) => pattern.population(),
            Run::Tiles(tiles) => (tiles.live.len() as u64).into(),
        }
    }

    /// False only if it has not yet repeated. On the square grid spaceships may be leaving, so there it is always true.
    pub fn may_have_settled(&self) -> bool {
        match self {
            Run::Square(_) => true,
            Run::Tiles(tiles) => tiles.recurrence.is_found,
        }
    }

    /// The state of a tile that is in play.
    pub fn state(&self, address: Address) -> u8 {
        match self {
            Run::Square(pattern) => pattern.state(address),
            Run::Tiles(tiles) => tiles.state(address),
        }
    }

    pub fn pattern(&self) -> Result<Pattern> {
        let Run::Tiles(tiles) = self else { return Ok(self.heading().clone()) };
        let body = match tiles.blank.body() {
            Body::List(_) => Body::List(tiles.live.iter().map(|(&address, &state)| (address, state)).collect()),
            Body::Tree(_) => Body::Tree(Tree::from_cells(tiles.live.keys().map(|cell| (cell.x, cell.y)))?),
        };
        Ok(tiles.blank.successor(body, &tiles.steps.into()))
    }

    /// Goes on by so many generations, or by one if it is run tile by tile. Says by how many.
    pub fn advance(&mut self, most: u64, options: &RunOptions) -> Result<u64> {
        match self {
            Run::Square(pattern) => pattern.advance(&most.into(), options).map(|next| **pattern = next).map(|()| most),
            Run::Tiles(tiles) => tiles.step().map(|()| 1),
        }
    }

    /// The tiles must be in play, and the states the rule's.
    pub fn edit(&mut self, changes: &[(Address, u8)]) -> Result<()> {
        match self {
            Run::Square(pattern) => **pattern = pattern.edited(changes.iter().copied())?,
            Run::Tiles(tiles) => {
                changes.iter().for_each(|&(address, state)| set(&mut tiles.live, address, state));
                (tiles.is_loaded, tiles.recurrence) = (false, Recurrence::default());
            }
        }
        Ok(())
    }

    /// The mean of the centres of the tiles in state 1, if there are any.
    pub fn place(&mut self) -> Option<Point> {
        let mut centres = Vec::new();
        match self {
            Run::Tiles(tiles) => tiles.visit(|centre, state| centres.extend((state == 1).then_some(centre))),
            Run::Square(pattern) if pattern.population() > MAX_AVERAGED.into() => return Some(self.extent()?.0),
            Run::Square(_) => {
                centres.extend(self.tree()?.cells().ok()?.map(|(x, y)| Point::whole(x, y).moved([0.5; 2])));
            }
        }
        (!centres.is_empty()).then(|| Point::mean(&centres))
    }

    /// The [`extent`] of the centres of the tiles that are not dead.
    pub fn extent(&mut self) -> Option<(Point, [f64; 2])> {
        let mut centres = Vec::new();
        match self {
            Run::Tiles(tiles) => tiles.visit(|centre, _| centres.push(centre)),
            Run::Square(_) => {
                let Rectangle { left, top, right, bottom } = self.tree()?.bounds().ok()??;
                let near = |at: i64| at.clamp(-MAX_COORDINATE, MAX_COORDINATE - 1);
                centres.extend(
                    [(left, top), (right, bottom)].map(|(x, y)| Point::whole(near(x), near(y)).moved([0.5; 2])),
                );
            }
        }
        extent(centres)
    }
}

/// The middle and the size of the least rectangle that holds some points, if there are any.
pub(super) fn extent(points: impl IntoIterator<Item = Point>) -> Option<(Point, [f64; 2])> {
    let mut points = points.into_iter();
    let (origin, mut low, mut high) = (points.next()?, [0.0; 2], [0.0; 2]);
    for at in points.map(|point| point.relative_to(origin)) {
        low = [0, 1].map(|axis| at[axis].min(low[axis]));
        high = [0, 1].map(|axis| at[axis].max(high[axis]));
    }
    let middle = origin.moved([0, 1].map(|axis| low[axis].midpoint(high[axis])));
    Some((middle, [0, 1].map(|axis| high[axis] - low[axis])))
}

/// Roughly the memory that a pattern takes, in tens of bytes.
pub(super) fn weight(pattern: &Pattern) -> usize {
    match pattern.body() {
        Body::List(tiles) => 4 * tiles.len(),
        Body::Tree(tree) => 2 * tree.stored_leaves(),
    }
}
