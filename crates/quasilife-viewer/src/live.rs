//! A pattern that is stepped, looked at and edited many times a second.

use quasilife::internal::{MAX_COORDINATE, NearbyObject, Rectangle, RepeatSearch, RoamingRun, Tree, object_near};
use quasilife::{Address, Count, Engine, Error, Interrupt, Limits, Pattern, Point, Result, Rule, RunOptions, World};
use rustc_hash::FxHashMap;

/// The most tiles that are not dead, in a pattern that is run tile by tile.
pub(super) const MAX_POPULATION: u64 = if cfg!(test) { 100_000 } else { 2_000_000 };
/// A larger tree's place is the middle of its bounds, and not the mean of its cells.
const MAX_AVERAGED: u64 = 10_000;

pub(super) enum LivePattern {
    /// The square grid's own engines take a whole pattern, and give another.
    Square(Box<Pattern>),
    Tiles(Box<TileRun>),
}

/// Any other pattern keeps its engine from one step to the next.
pub(super) struct TileRun {
    /// All but the tiles, as it was `steps` generations ago.
    blank: Pattern,
    steps: u64,
    live: FxHashMap<Address, u8>,
    /// Those of tiles that were lately alive.
    centres: FxHashMap<Address, Point>,
    run: RoamingRun,
    /// Whether `run` holds `live`.
    is_loaded: bool,
    /// Whether it seems to have come back to an earlier state since it was last edited.
    has_repeated: bool,
}

fn check_population(population: Option<u64>) -> Result<()> {
    if population.is_none_or(|population| population > MAX_POPULATION) {
        return Err(Error::Limit(format!(
            "the viewer runs at most {MAX_POPULATION} live tiles in this world; `quasilife run` takes more"
        )));
    }
    Ok(())
}

impl TileRun {
    fn step(&mut self) -> Result<()> {
        check_population(Some(self.live.len() as u64))?;
        if !self.is_loaded {
            self.run.restart(self.live.iter().map(|(&address, &state)| (address, state)))?;
            self.is_loaded = true;
        }
        // One step is never interrupted.
        self.has_repeated |= self.run.step(&Interrupt::default())?.is_some();
        for (address, state) in self.run.changes() {
            set(&mut self.live, address, state);
        }
        self.steps += 1;
        Ok(())
    }

    /// Visits the address, the centre and the state of each tile that is not dead, in no particular order.
    pub fn visit(&mut self, mut visit: impl FnMut(Address, Point, u8)) {
        if self.centres.len() > 10_000 + 4 * self.live.len() {
            self.centres.retain(|address, _| self.live.contains_key(address));
        }
        let tiling = self.blank.world().tiling();
        for (&address, &state) in &self.live {
            let centre = || tiling.tile(address).map(|tile| tile.centre()).unwrap_or_default();
            visit(address, *self.centres.entry(address).or_insert_with(centre), state);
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

impl LivePattern {
    /// Fails if a pattern has too many tiles to be brought onto a board. One that has grown past the limit there can still be
    /// shown, edited and undone, though not run.
    pub fn check(pattern: &Pattern) -> Result<()> {
        if pattern.suits_square_engines() { Ok(()) } else { check_population(pattern.population().to_u64()) }
    }

    pub fn new(pattern: &Pattern) -> Result<LivePattern> {
        if pattern.suits_square_engines() {
            return Ok(LivePattern::Square(Box::new(pattern.clone())));
        }
        let blank = pattern.emptied()?;
        let search = RepeatSearch::FirstWithin(Limits::for_tiles(0).max_generations());
        Ok(LivePattern::Tiles(Box::new(TileRun {
            run: RoamingRun::new(&blank, Engine::Sparse, search)?,
            blank,
            steps: 0,
            live: pattern.tiles()?.collect(),
            centres: FxHashMap::default(),
            is_loaded: false,
            has_repeated: false,
        })))
    }

    /// A pattern with the right world, rule and notes, but not the right tiles or generation.
    pub fn heading(&self) -> &Pattern {
        match self {
            LivePattern::Square(pattern) => pattern,
            LivePattern::Tiles(tiles) => &tiles.blank,
        }
    }

    /// Gives it a name and comments, which are those of another pattern, or none.
    pub fn set_notes(&mut self, source: Option<&Pattern>) {
        let heading: &mut Pattern = match self {
            LivePattern::Square(pattern) => pattern,
            LivePattern::Tiles(tiles) => &mut tiles.blank,
        };
        *heading =
            heading.clone().with_notes(source.and_then(Pattern::name), source.map_or(&[][..], Pattern::comments));
    }

    pub fn world(&self) -> &World {
        self.heading().world()
    }

    pub fn rule(&self) -> &Rule {
        self.heading().rule()
    }

    pub fn tree(&self) -> Option<&Tree> {
        match self {
            LivePattern::Square(pattern) => pattern.tree(),
            LivePattern::Tiles(_) => None,
        }
    }

    pub fn generation(&self) -> Count {
        match self {
            LivePattern::Square(pattern) => pattern.generation().clone(),
            LivePattern::Tiles(tiles) => tiles.blank.generation() + &tiles.steps.into(),
        }
    }

    pub fn population(&self) -> Count {
        match self {
            LivePattern::Square(pattern) => pattern.population(),
            LivePattern::Tiles(tiles) => (tiles.live.len() as u64).into(),
        }
    }

    /// False only if it has not yet repeated. On the square grid spaceships may be leaving, so there it is always true.
    pub fn may_have_settled(&self) -> bool {
        match self {
            LivePattern::Square(_) => true,
            LivePattern::Tiles(tiles) => tiles.has_repeated,
        }
    }

    /// The state of a tile that is in play.
    pub fn state(&self, address: Address) -> u8 {
        match self {
            LivePattern::Square(pattern) => pattern.state(address),
            LivePattern::Tiles(tiles) => tiles.state(address),
        }
    }

    pub fn pattern(&self) -> Result<Pattern> {
        let LivePattern::Tiles(tiles) = self else { return Ok(self.heading().clone()) };
        tiles.blank.successor_with(tiles.live.iter().map(|(&address, &state)| (address, state)), &tiles.steps.into())
    }

    /// The live tiles whose centres lie in a rectangle, with those centres. It fails if they are more than `most`.
    pub fn tiles_within(&mut self, middle: Point, size: [f64; 2], most: usize) -> Result<Vec<(Address, Point)>> {
        let [[left, top], [right, bottom]] = [-0.5, 0.5].map(|side| middle.moved(size.map(|all| side * all)).floor());
        let mut found = Vec::new();
        match self {
            LivePattern::Square(pattern) => {
                let cells =
                    pattern.tree().into_iter().flat_map(|tree| tree.cells_in(Rectangle { left, top, right, bottom }));
                found.extend(
                    cells.take(most + 1).map(|(x, y)| (Address::cell(x, y), Point::whole(x, y).moved([0.5; 2]))),
                );
            }
            LivePattern::Tiles(tiles) => tiles.visit(|address, centre, _| {
                let [x, y] = centre.floor();
                if (left..=right).contains(&x) && (top..=bottom).contains(&y) {
                    found.push((address, centre));
                }
            }),
        }
        if found.len() > most {
            return Err(Error::Limit(format!("at most {most} tiles can be selected")));
        }
        Ok(found)
    }

    /// The object at or beside a tile that is in play.
    pub fn object_near(&self, tile: Address, options: &RunOptions) -> Result<Option<NearbyObject>> {
        object_near(tile, self.world(), self.rule(), &|tile| self.state(tile), options)
    }

    /// Goes on by so many generations, or by one if it is run tile by tile. Says by how many.
    pub fn advance(&mut self, most: u64, options: &RunOptions) -> Result<u64> {
        match self {
            LivePattern::Square(pattern) => {
                **pattern = pattern.advance(&most.into(), options)?;
                Ok(most)
            }
            LivePattern::Tiles(tiles) => {
                tiles.step()?;
                Ok(1)
            }
        }
    }

    /// The tiles must be in play, and the states the rule's.
    pub fn edit(&mut self, changes: &[(Address, u8)]) -> Result<()> {
        match self {
            LivePattern::Square(pattern) => **pattern = pattern.edited(changes.iter().copied())?,
            LivePattern::Tiles(tiles) => {
                changes.iter().for_each(|&(address, state)| set(&mut tiles.live, address, state));
                tiles.is_loaded = false;
                tiles.has_repeated = false;
            }
        }
        Ok(())
    }

    /// The mean of the centres of the tiles in state 1, if there are any.
    pub fn place(&mut self) -> Option<Point> {
        let mut centres = Vec::new();
        match self {
            LivePattern::Tiles(tiles) => tiles.visit(|_, centre, state| {
                if state == 1 {
                    centres.push(centre);
                }
            }),
            LivePattern::Square(pattern) if pattern.population() > MAX_AVERAGED.into() => {
                return Some(self.extent()?.0);
            }
            LivePattern::Square(_) => {
                centres.extend(self.tree()?.cells().ok()?.map(|(x, y)| Point::whole(x, y).moved([0.5; 2])));
            }
        }
        (!centres.is_empty()).then(|| Point::mean(&centres))
    }

    /// The [`extent`] of the centres of the tiles that are not dead.
    pub fn extent(&mut self) -> Option<(Point, [f64; 2])> {
        let mut centres = Vec::new();
        match self {
            LivePattern::Tiles(tiles) => tiles.visit(|_, centre, _| centres.push(centre)),
            LivePattern::Square(_) => {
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
    match pattern.tree() {
        Some(tree) => 2 * tree.stored_leaves(),
        None => 4 * pattern.population().to_u64().expect("a list of tiles fits in memory") as usize,
    }
}

/// Whether a world is the square grid, or an embedding of it.
pub(super) fn plays_square_life(world: &World) -> bool {
    world.tiling().is_square() || world.embedding().is_some()
}
