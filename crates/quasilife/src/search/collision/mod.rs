//! Every collision of a glider with a *target*: a second glider, a still life or an oscillator.
//!
//! The [meetings] are found from the [tracks](track) that each has alone. Each is then run to its [outcome], as `identify` would.

mod approach;
mod meetings;
mod outcome;
mod track;

use std::collections::BTreeMap;

use meetings::{Meeting, MeetingFinder, Target};
pub use outcome::CollisionKind;
use outcome::Products;
use serde::Serialize;

use super::{Piece, Scope};
use crate::count::with_noun;
use crate::error::{in_range, invalid};
use crate::settle::gliders::{Cut, FateFinder, GliderFlight};
use crate::soup::Generator;
use crate::{Catalogue, Fate, FlightLimits, Glider, Inventory, Limits, Pattern, Point, Result, RunOptions, Start};

/// At its other sites a collision is given up at this reach, unless a limit is given. An explosion takes ten times as long to pass the usual one.
const REACH_AT_OTHER_SITES: u64 = 20_000;

/// How much of an aperiodic tiling is tried, and how far each collision is followed.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CollisionOptions {
    /// For how many generations of the glider's flight it is met. By default 4 for a second glider, and otherwise 64.
    pub stretch: Option<u64>,
    /// At how many sites each collision is run. By default 4.
    pub sites: Option<u64>,
    /// See [`Start::with_limits`].
    pub max_generations: Option<u64>,
    /// See [`Start::with_limits`].
    pub max_reach: Option<u64>,
}

/// The collisions of one glider with one target.
///
/// ```
/// use quasilife::{Catalogue, Pattern, RunOptions};
/// let options = RunOptions::default();
/// let object = |name| Pattern::from_object(name, None, None, Default::default(), &options);
/// let (glider, block) = (object("glider")?, object("block")?);
/// let found = glider.collisions(&block, Default::default(), Catalogue::shipped(), &options, |_| {})?;
/// assert_eq!(found.collisions.len(), 6);
/// # Ok::<(), quasilife::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collisions {
    /// What the two are, where, and under what rule.
    pub description: String,
    /// Whether these are all that there are. On an aperiodic tiling they are not.
    pub is_complete: bool,
    /// For how many generations of the glider's flight it was met.
    pub stretch: u64,
    /// At how many sites each was to be run.
    pub sites: u64,
    /// In order of kind, and then those with the commonest outcomes first.
    pub collisions: Vec<Collision>,
}

/// One way in which a glider meets its target.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collision {
    /// The two, while they are still well apart.
    pub pattern: Pattern,
    /// The last generation of that pattern at which neither has affected the other.
    pub meets_at: u64,
    /// In whole degrees, between the headings of two straight gliders.
    pub angle: Option<u32>,
    /// In edges, how far the target's middle is to the right of a straight glider's when they meet.
    pub lane: Option<f64>,
    /// The generation of the stretch at which they meet.
    pub timing: u64,
    /// What it is good for.
    pub kind: CollisionKind,
    /// What comes out, as in `2 block + glider`.
    pub outcome: String,
    /// How many sites gave each outcome, its own among them.
    pub outcomes_by_site: BTreeMap<String, u64>,
    /// What [`Start::identify`] gives for the pattern.
    pub fate: Fate,
    /// The objects of that fate.
    pub inventory: Inventory,
    /// The gliders of that fate.
    pub gliders: Vec<Glider>,
    pub(crate) middle: Point,
}

/// The collisions that have one kind and one outcome.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CollisionGroup<'a> {
    /// See [`Collision::kind`].
    pub kind: CollisionKind,
    /// See [`Collision::outcome`].
    pub outcome: &'a str,
    /// How many they are.
    pub count: usize,
    /// How many of them had another outcome at some other site.
    pub varying: usize,
    /// The place of the first among all the collisions. The others follow it.
    pub first: usize,
}

impl Collisions {
    /// In the order of the collisions.
    pub fn groups(&self) -> Vec<CollisionGroup<'_>> {
        let mut next = 0;
        let group = |some: &'_ [Collision]| {
            let (first, varying) = (next, some.iter().filter(|own| own.outcomes_by_site.len() > 1).count());
            next += some.len();
            let Collision { kind, outcome, .. } = &self.collisions[first];
            CollisionGroup { kind: *kind, outcome, count: some.len(), varying, first }
        };
        self.collisions.chunk_by(|a, b| (a.kind, &a.outcome) == (b.kind, &b.outcome)).map(group).collect()
    }

    /// What was covered, and how the outcomes vary between sites.
    pub fn coverage(&self) -> String {
        if self.is_complete {
            return "These are all the ways in which the two can meet from afar.".into();
        }
        let runs = |own: &&Collision| own.outcomes_by_site.values().sum::<u64>();
        let repeated = Vec::from_iter(self.collisions.iter().filter(|own| runs(own) > 1));
        let varying = repeated.iter().filter(|own| own.outcomes_by_site.len() > 1).count();
        let sample = format!(
            "These are the meetings that were found along {} of one flight. The tiling never repeats, so a longer stretch may have more.",
            with_noun(self.stretch, "generation")
        );
        if self.sites == 1 {
            return sample;
        }
        format!(
            "{sample}\n{} of those that settle were run again at up to {} where the same tiles fit, and {varying} left something else there.",
            repeated.len(),
            with_noun(self.sites - 1, "far site")
        )
    }
}

impl Pattern {
    /// Every way in which this glider can meet a target, each once. The target is put under this one's rule. A catalogue names what comes out.
    /// `progress` is told how many collisions there are, each time that one has been run.
    pub fn collisions(
        &self,
        target: &Pattern,
        choices: CollisionOptions,
        catalogue: &Catalogue,
        options: &RunOptions,
        progress: impl Fn(u64) + Sync,
    ) -> Result<Collisions> {
        let (world, rule, tiling) = (self.world(), self.rule(), self.world().tiling());
        Limits::WIDEST.with(choices.max_generations, choices.max_reach)?;
        if [self, target].iter().any(|own| !own.world().is_endless() || own.world().embedding().is_some()) {
            return Err(invalid!("what collides must be on an endless tiling, with no boundary, and not be embedded"));
        } else if target.world().tiling().name() != tiling.name() {
            return Err(invalid!(
                "the first pattern is on the {tiling} tiling, and the second on {}",
                target.world().tiling()
            ));
        }
        let target = target.clone().with_neighbourhood_and_rule(world.neighbourhood(), rule.clone())?;
        let mut finder = MeetingFinder::new(self, &target, options)?;
        let usual_stretch = if let Target::Flies(_) = finder.habit { 4 } else { 64 };
        let stretch = in_range("the stretch", choices.stretch.unwrap_or(usual_stretch), [1, 100_000])?;
        let sites = in_range("the number of sites", choices.sites.unwrap_or(4), [1, 1000])?;
        let (stretch, sites) = finder.period().map_or((stretch, sites), |period| (period, 1));

        let meetings = finder.meetings(stretch)?;
        let count = meetings.len() as u64;
        let run =
            CollisionRun { glider: self, habits: (&finder.flight, &finder.habit), choices, sites, catalogue, options };
        let mut collisions = crate::threads::map(options.threads, meetings, |meeting| {
            run.collision(&meeting).inspect(|_| progress(count))
        })?;
        let mut counts = BTreeMap::<_, usize>::new();
        collisions.iter().for_each(|own| *counts.entry((own.kind, own.outcome.clone())).or_default() += 1);
        collisions.sort_by_cached_key(|own| {
            let group = (own.kind, own.outcome.clone());
            let place = (own.angle, own.lane.map(|lane| (lane * 100.0).round() as i64), own.timing);
            (own.kind, std::cmp::Reverse(counts[&group]), group.1, own.outcomes_by_site.len(), place)
        });
        let description = format!("{}, {tiling}, {rule}", finder.names());
        Ok(Collisions { description, is_complete: finder.period().is_some(), stretch, sites, collisions })
    }
}

/// Runs meetings to their outcomes.
struct CollisionRun<'a> {
    glider: &'a Pattern,
    habits: (&'a GliderFlight, &'a Target),
    choices: CollisionOptions,
    sites: u64,
    catalogue: &'a Catalogue,
    options: &'a RunOptions,
}

impl CollisionRun<'_> {
    fn collision(&self, meeting: &Meeting) -> Result<Collision> {
        let (world, options) = (self.glider.world(), self.options);
        let pattern_of = |tiles| Pattern::new(world.clone(), self.glider.rule().clone(), tiles);
        let pattern = pattern_of(meeting.parts.concat())?;
        let start = Start::from(pattern.clone()).with_limits(self.choices.max_generations, self.choices.max_reach)?;
        let products = Products::of(start.identify(options)?, options)?;
        let (outcome, kind) =
            (products.in_words(self.catalogue), products.kind(meeting, &pattern, self.habits, options)?);
        let mut outcomes_by_site = BTreeMap::from([(outcome.clone(), 1)]);
        if self.sites > 1 && products.has_ended() {
            let limits = start.limits().with(None, self.choices.max_reach.or(Some(REACH_AT_OTHER_SITES)))?;
            let flight = FlightLimits::for_pattern(world.tiling(), meeting.parts.concat().len() as u64);
            let mut finder = FateFinder::new(world, pattern.rule(), limits, flight, options);
            let mut piece = Piece::new(&pattern, world, options)?;
            for number in 1..self.sites {
                let site = Generator::new(1, world.tiling()).site(number).point();
                if let Some(fit) = piece.fit(site, &piece.orientations(), Scope::default(), options)? {
                    let there = Products::of(finder.fate_of(&pattern_of(fit.tiles)?, &[], Cut::Never)?, options)?;
                    let unsettled = || CollisionKind::Unsettled.to_string();
                    let words = if there.has_ended() { there.in_words(self.catalogue) } else { unsettled() };
                    *outcomes_by_site.entry(words).or_default() += 1;
                }
            }
        }
        let (&Meeting { generations: meets_at, lane, timing, middle, .. }, angle) = (meeting, meeting.angle());
        let Products { fate, inventory, gliders } = products;
        Ok(Collision {
            pattern,
            meets_at,
            angle,
            lane,
            timing,
            kind,
            outcome,
            outcomes_by_site,
            fate,
            inventory,
            gliders,
            middle,
        })
    }
}
