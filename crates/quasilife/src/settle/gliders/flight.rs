//! Running a group of tiles alone, to see whether it is a glider.

use super::form::LeastPhase;
use super::groups::groups;
use super::{FlightLimits, TileStates, addressed};
use crate::rule::LifeLike;
use crate::settle::plane::Ship;
use crate::settle::{RepeatSearch, Run};
use crate::tiling::{Index, Patch};
use crate::{Address, Interrupt, Point, Result, Rule, RunOptions, World};

/// A flight's place and width are measured once in so many generations.
const MEASURE_EVERY: u64 = 8;
/// A larger patch is made afresh, so a flight of any length takes bounded memory.
const MAX_PATCH: usize = 300_000;
/// The fewest generations for which gliders are run together, to see that they leave each other alone.
const SHORTEST_JOINT_FLIGHT: u64 = 64;

/// What was seen of one glider. Its start may hold tiles that soon die, so it is described by the later part of its flight:
/// on a periodic tiling one period, and on any other the last three quarters of the distance.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GliderFlight {
    /// The phase that names its species.
    pub form: TileStates,
    /// In edges, over `generations`.
    pub travel: [f64; 2],
    pub generations: u64,
    /// The least and the greatest.
    pub populations: [u64; 2],
    /// On a periodic tiling, every phase of its period. On any other, none.
    pub phases: Vec<TileStates>,
}

impl From<&Ship> for GliderFlight {
    fn from(ship: &Ship) -> GliderFlight {
        let tiles = |cells: &Vec<(i64, i64)>| cells.iter().map(|&(x, y)| (Address::cell(x, y), 1)).collect();
        let phases: Vec<TileStates> = ship.phases.iter().map(tiles).collect();
        let populations = || phases.iter().map(|phase| phase.len() as u64);
        GliderFlight {
            form: phases[0].clone(),
            travel: [ship.step.0 as f64, ship.step.1 as f64],
            generations: phases.len() as u64,
            populations: [populations().min(), populations().max()].map(Option::unwrap_or_default),
            phases,
        }
    }
}

/// Flies groups of tiles in one world, on a patch of its own.
pub(crate) struct Flyer {
    patch: Patch,
    run: Run,
    limits: FlightLimits,
    max_generations: u64,
    interrupt: Interrupt,
    population: usize,
    /// The generations of all its flights.
    pub generations_flown: u64,
}

impl Flyer {
    /// `max_generations` is the limit of the patterns that the gliders come from.
    pub fn new(world: &World, rule: &Rule, limits: FlightLimits, max_generations: u64, options: &RunOptions) -> Flyer {
        Flyer {
            patch: Patch::for_gliders(world),
            run: Run::new(options.engine.stepper(rule), RepeatSearch::Eventual),
            limits,
            max_generations: limits.max_generations(max_generations),
            interrupt: options.interrupt.clone(),
            population: 0,
            generations_flown: 0,
        }
    }

    pub fn set_rule(&mut self, rule: &Rule) {
        self.run.set_rule(rule);
    }

    pub fn take_consulted(&mut self) -> LifeLike {
        self.run.take_consulted()
    }

    pub fn cap(&self) -> u64 {
        self.limits.cap()
    }

    /// In edges, the furthest that a glider's tiles may be from their middle.
    pub fn greatest_radius(&self) -> f64 {
        2.0 * (self.limits.cap() as f64).sqrt() * self.patch.world().tiling().tile_width()
    }

    /// The gliders that a group is made of, or None if it is anything else. Those that only fly side by side are told apart.
    /// Its tiles are linked by gaps of at most `widest_gap` steps.
    pub fn gliders_in(&mut self, group: &[(Address, u8)], widest_gap: usize) -> Result<Option<Vec<GliderFlight>>> {
        let mut parts_tried = 1;
        for gap in (1..widest_gap).rev() {
            let tiles = self.indexed(group);
            let parts = groups(&mut self.patch, &tiles, gap);
            if parts.len() > parts_tried {
                parts_tried = parts.len();
                let parts: Vec<_> = parts.iter().map(|part| addressed(&self.patch, part)).collect();
                if let Some(flights) = self.fly_apart(group, parts, gap)? {
                    return Ok(Some(flights));
                }
            }
        }
        Ok(self.fly(group)?.map(|flight| vec![flight]))
    }

    /// The gliders among some parts of a group, if the group turns into just those. Its other parts may be sparks.
    fn fly_apart(
        &mut self,
        group: &[(Address, u8)],
        parts: Vec<TileStates>,
        gap: usize,
    ) -> Result<Option<Vec<GliderFlight>>> {
        let (mut gliders, mut flights) = (Vec::new(), Vec::new());
        for part in parts {
            if let Some(flight) = self.fly(&part)? {
                gliders.push(part);
                flights.push(flight);
            }
        }
        if gliders.is_empty() || !self.turns_into(group, &gliders, flights.iter())? {
            return Ok(None);
        }
        // A part may itself be several gliders.
        let mut all = Vec::new();
        for (part, flight) in gliders.iter().zip(flights) {
            let tiles = self.indexed(part);
            let is_one_island = groups(&mut self.patch, &tiles, 1).len() == 1;
            let several = if is_one_island { None } else { self.gliders_in(part, gap)? };
            all.extend(several.unwrap_or_else(|| vec![flight]));
        }
        Ok(Some(all))
    }

    /// Whether a whole becomes just what some parts of it become when each is run alone. `flights` are those of the parts.
    pub fn turns_into<'a>(
        &mut self,
        whole: &[(Address, u8)],
        parts: &[TileStates],
        flights: impl Iterator<Item = &'a GliderFlight>,
    ) -> Result<bool> {
        let generations = flights.map(|flight| flight.generations).fold(SHORTEST_JOINT_FLIGHT, u64::max);
        let most_tiles = (parts.len() as u64 + 1) * self.limits.cap();
        let mut apart = Vec::new();
        for part in parts {
            apart.extend(self.future(part, generations, most_tiles)?);
        }
        apart.sort_unstable();
        Ok(self.future(whole, generations, most_tiles)? == apart)
    }

    /// Some tiles so many generations later, or as they were when they grew too many.
    pub fn future(&mut self, tiles: &[(Address, u8)], generations: u64, most_tiles: u64) -> Result<TileStates> {
        self.load(tiles);
        while self.run.generation() < generations && self.population as u64 <= most_tiles {
            self.step()?;
        }
        Ok(self.tiles())
    }

    /// Some tiles as one glider.
    pub fn fly(&mut self, tiles: &[(Address, u8)]) -> Result<Option<GliderFlight>> {
        self.load(tiles);
        if !self.is_within_cap() {
            return Ok(None);
        }
        if self.patch.world().tiling().geometry().one_period().is_some() {
            self.fly_until_it_recurs()
        } else {
            self.fly_the_distance()
        }
    }

    fn fly_the_distance(&mut self) -> Result<Option<GliderFlight>> {
        let (distance, Some(start)) = (self.limits.distance() as f64, self.place()) else { return Ok(None) };
        let mut log: Option<FlightLog> = None;
        while self.flies_on()? {
            if let Some(log) = &mut log {
                log.note(self);
            }
            if !self.run.generation().is_multiple_of(MEASURE_EVERY) {
                continue;
            }
            let Some(place) = self.place() else { break };
            let so_far = place.distance_to(start);
            if let Some(log) = log.take_if(|_| so_far >= distance) {
                return Ok(Some(log.end(place, self.run.generation(), Vec::new())));
            }
            if log.is_none() && so_far >= distance / 4.0 {
                log = Some(FlightLog::new(place, self.run.generation()));
            }
        }
        Ok(None)
    }

    /// Each phase is compared with that of the last generation which is a power of two (Brent's method).
    fn fly_until_it_recurs(&mut self) -> Result<Option<GliderFlight>> {
        let (mut kept, mut kept_at) = (self.tiles(), 0);
        while self.flies_on()? {
            let generation = self.run.generation();
            if self.population == kept.len() {
                let now = self.tiles();
                if shape(&now).eq(shape(&kept)) {
                    return if now == kept { Ok(None) } else { self.fly_one_period(generation - kept_at) };
                }
            }
            if generation.is_power_of_two() {
                (kept, kept_at) = (self.tiles(), generation);
            }
            if generation.is_multiple_of(MEASURE_EVERY) && self.place().is_none() {
                break;
            }
        }
        Ok(None)
    }

    fn fly_one_period(&mut self, period: u64) -> Result<Option<GliderFlight>> {
        let Some(start) = self.place() else { return Ok(None) };
        let (mut log, mut phases) = (FlightLog::new(start, self.run.generation()), Vec::new());
        for _ in 0..period {
            self.step()?;
            log.note(self);
            phases.push(self.tiles());
        }
        Ok(self.place().map(|end| log.end(end, self.run.generation(), phases)))
    }

    fn indexed(&mut self, tiles: &[(Address, u8)]) -> Vec<(Index, u8)> {
        tiles.iter().map(|&(address, state)| (self.patch.index(address), state)).collect()
    }

    fn load(&mut self, tiles: &[(Address, u8)]) {
        let tiles = self.indexed(tiles);
        self.run.unload(&self.patch);
        self.run.load(&mut self.patch, &tiles);
        self.population = tiles.len();
    }

    fn tiles(&mut self) -> TileStates {
        addressed(&self.patch, &self.run.travelling_tiles())
    }

    /// Takes a step, and says whether the tiles have been seen to repeat in place.
    fn step(&mut self) -> Result<bool> {
        if self.patch.len() > MAX_PATCH + 100 * self.population {
            self.run.renew_patch(&mut self.patch);
        }
        let repeats = self.run.step(&mut self.patch, &self.interrupt)?.is_some();
        self.population = self.population.wrapping_add_signed(self.run.population_gain());
        self.generations_flown += 1;
        Ok(repeats)
    }

    /// Takes a step, and says whether the tiles may still be a glider.
    fn flies_on(&mut self) -> Result<bool> {
        let repeats = self.step()?;
        Ok(!repeats && self.is_within_cap() && self.run.generation() <= self.max_generations)
    }

    fn is_within_cap(&self) -> bool {
        (1..=self.limits.cap()).contains(&(self.population as u64))
    }

    /// The mean of the tiles' centres, or None if they have come apart or left something behind.
    fn place(&mut self) -> Option<Point> {
        let centres: Vec<_> =
            self.run.travelling_tiles().into_iter().map(|(tile, _)| self.patch.centre(tile)).collect();
        let (middle, radius) = (Point::mean(&centres), self.greatest_radius());
        centres.iter().all(|centre| centre.distance_to(middle) <= radius).then_some(middle)
    }
}

/// The later part of a flight, while it goes on.
struct FlightLog {
    start: Point,
    first_generation: u64,
    least: LeastPhase,
    most_tiles: usize,
}

impl FlightLog {
    fn new(start: Point, first_generation: u64) -> FlightLog {
        FlightLog { start, first_generation, least: LeastPhase::default(), most_tiles: 0 }
    }

    fn note(&mut self, flyer: &mut Flyer) {
        self.most_tiles = self.most_tiles.max(flyer.population);
        if self.least.could_be(flyer.population) {
            self.least.offer(&mut flyer.patch, &flyer.run.travelling_tiles());
        }
    }

    fn end(self, place: Point, generation: u64, phases: Vec<TileStates>) -> GliderFlight {
        GliderFlight {
            populations: [self.least.tiles.len() as u64, self.most_tiles as u64],
            form: self.least.tiles,
            travel: place.relative_to(self.start),
            generations: generation - self.first_generation,
            phases,
        }
    }
}

/// Tiles of a periodic tiling, moved by whole periods so that the first is at 0,0.
fn shape(tiles: &[(Address, u8)]) -> impl Iterator<Item = (Address, u8)> {
    tiles.iter().map(|&(tile, state)| (Address { x: tile.x - tiles[0].0.x, y: tile.y - tiles[0].0.y, ..tile }, state))
}
