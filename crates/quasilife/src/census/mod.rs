//! From ash to counts of objects. It is a stage after the soups have been run, and nothing in their running depends on it.
//!
//! Describing an object is slow, so each is remembered by a *key*: its tiles' shapes, places and states, as seen from its
//! outermost tile. A key is the whole object, not a hash of it.
//!
//! Over nine islands in ten are objects by themselves. Those of two states and four phases are known by a quicker
//! key, and only the rest are separated in full.

pub(crate) mod cache;
mod counted;
mod counts;
mod fates;
mod geometry;
mod gliders;
mod islands;
mod known_islands;
mod plane_fate;

use std::mem::take;
use std::num::NonZero;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use counted::Recount;
use counts::Totals;
pub(crate) use counts::{CensusCounts, ExampleSoup, FormKey, Occurrences};
pub(crate) use fates::FateTally;
use geometry::{MAX_CORONA, TileView, outermost};
pub(crate) use geometry::{PatchGeometry, ShapeNumbers, TileGeometry};
pub use gliders::Glider;
pub(crate) use gliders::GliderCounts;
use islands::{CycleIslands, DeadNeighbours, Islands};
use known_islands::KnownIslands;
pub(crate) use plane_fate::judge_on_plane;

use crate::engine::lanes::Phases;
use crate::object::{Apgcodes, Cycle, Separator, Specimen};
use crate::settle::Ash;
use crate::soup::SoupSite;
use crate::tiling::{Index, Patch};
use crate::{Engine, Interrupt, LargeOscillator, Object, Result, Rule, RunOptions, Setting, World};

/// When the keys of one kind hold more numbers than this, they are forgotten.
const MAX_KEY_NUMBERS: usize = 16_000_000;
/// When there are more forms than this, they are forgotten too. Ten million hat soups leave about 190,000.
const MAX_FORMS: usize = 500_000;
/// The islands of several soups are looked up together, once they have so many tiles.
const TILES_AT_ONCE: usize = 1000;

/// Stands for the states of a tile whose period does not divide 4. No tile of a cycle is really always dead.
const OTHER_PERIOD: [u8; 4] = [0; 4];

/// What an object is counted as: one of the forms, or else [`Label::AT_EDGE`].
#[derive(Clone, Copy, PartialEq, Eq)]
struct Label(NonZero<u32>);

impl Label {
    /// It touches a boundary or wraps a torus.
    const AT_EDGE: Label = Label(NonZero::<u32>::MIN);

    fn of_form(place: usize) -> Label {
        Label(Label::AT_EDGE.0.saturating_add(1 + place as u32))
    }

    /// A place in [`Census::forms`].
    fn form(self) -> Option<usize> {
        (self.0.get() as usize).checked_sub(2)
    }
}

/// Where an ash lies.
pub(crate) struct AshPlace<'a> {
    pub site: &'a SoupSite,
    pub patch: &'a mut Patch,
    /// That of the patch, as this census has numbered its shapes.
    pub geometry: &'a mut PatchGeometry,
    pub interrupt: &'a Interrupt,
}

/// The objects met so far under one rule and on one kind of tiling, and their counts in the present batch.
#[derive(Default)]
pub(crate) struct Census {
    forms: Vec<(FormKey, Arc<Object>)>,
    totals: Totals,
    /// The objects that are in no total yet.
    found: Vec<Label>,
    /// Their soups, each with the number of its objects.
    finders: Vec<(ExampleSoup, usize)>,
    // The ways to an object's label, from the quickest to the slowest.
    by_island: KnownIslands,
    by_key: FxHashMap<Box<[u32]>, Label>,
    by_apgcode: FxHashMap<String, Label>,
    by_form: FxHashMap<FormKey, Label>,
    by_description: FxHashMap<Object, Label>,
    /// How many numbers `by_key` holds.
    key_numbers: usize,
    shapes: ShapeNumbers,
    apgcodes: Apgcodes,
    // Working memory, kept from one soup to the next.
    islands: Islands,
    /// The soups whose cycles are in `islands`.
    walked: Vec<ExampleSoup>,
    island: Cycle,
    dead_neighbours: DeadNeighbours,
    cycle: Cycle,
    separator: Separator,
    tiles: Vec<TileGeometry>,
    /// Each with its number in its cycle.
    views: Vec<(TileView, u32)>,
    key: Vec<u32>,
}

impl Census {
    /// Finds the objects of some soups' ashes, which lie in one place. Soups may come in any order, each with its ash's period.
    pub fn count<'a>(
        &mut self,
        ashes: impl IntoIterator<Item = (ExampleSoup, &'a Ash, u64)>,
        place: &mut AshPlace,
        options: &RunOptions,
    ) -> Result<()> {
        let rule = &place.site.setting.rule;
        let (has_island_keys, has_two_states) = (has_island_keys(&place.site.setting), rule.states() == 2);
        for (soup, ash, period) in ashes {
            if let Ash::FourPhases { cycles, places } = ash
                && let tiles = &cycles[places.clone()]
                && has_island_keys
                && (has_two_states || tiles.iter().all(|(_, phases)| phases.has_two_states()))
            {
                self.walk(tiles, place);
                self.walked.push(soup);
                if self.islands.count_tiles() >= TILES_AT_ONCE {
                    self.count_walked(place);
                }
            } else {
                self.count_walked(place);
                let earlier = self.found.len();
                self.count_by_itself(ash, period, place, options)?;
                self.finders.push((soup, self.found.len() - earlier));
            }
        }
        self.count_walked(place);
        // After an interrupt, an object may have been left undescribed.
        place.interrupt.check()
    }

    /// Adds to the totals the objects of the soups that are numbered below `end`.
    pub fn add_up(&mut self, end: u64) {
        let (mut start, mut kept) = (0, 0);
        self.finders.retain(|&(example, objects)| {
            let own = start..start + objects;
            start = own.end;
            if example.number >= end {
                self.found.copy_within(own, kept);
                kept += objects;
                return true;
            }
            for &label in &self.found[own] {
                self.totals.add(label, Occurrences { count: 1, example });
            }
            false
        });
        self.found.truncate(kept);
    }

    /// Gives the totals, and starts them again.
    pub fn take_counts(&mut self) -> CensusCounts {
        let mut counts = CensusCounts { objects: Vec::new(), at_edge: None };
        for (label, total) in self.totals.drain() {
            match label.form() {
                Some(place) => {
                    let (form, object) = &self.forms[place];
                    counts.objects.push((*form, (object.clone(), total)));
                }
                None => counts.at_edge = Some(total),
            }
        }
        if self.key_numbers > MAX_KEY_NUMBERS {
            (self.by_key, self.key_numbers) = Default::default();
        }
        if self.by_island.numbers > MAX_KEY_NUMBERS {
            self.by_island = KnownIslands::default();
        }
        if self.forms.len() > MAX_FORMS && self.found.is_empty() {
            // The geometry of patches holds the numbers of the shapes.
            *self = Census { shapes: take(&mut self.shapes), ..Census::default() };
        }
        counts
    }

    /// Separates a cycle in full.
    fn count_cycle(&mut self, cycle: &Cycle, place: &mut AshPlace) {
        let mut separator = take(&mut self.separator);
        for members in separator.objects(place.patch, &place.site.setting.rule, cycle) {
            let label = self.recognise(cycle, members, place);
            self.found.push(label);
        }
        self.separator = separator;
    }

    fn count_by_itself(&mut self, ash: &Ash, period: u64, place: &mut AshPlace, options: &RunOptions) -> Result<()> {
        let (setting, mut cycle) = (&place.site.setting, take(&mut self.cycle));
        match ash {
            Ash::Tiles { tiles, .. } if !LargeOscillator::are_ruled_out(tiles.len(), period) => {
                let mut tiles = tiles.clone();
                for large in LargeOscillator::take_all(place.patch, &setting.rule, &mut tiles, period, options)? {
                    let label = self.label_of(large.into_object());
                    self.found.push(label);
                }
                cycle.trace(place.patch, &setting.rule, &tiles, place.interrupt)?;
                self.count_cycle(&cycle, place);
            }
            Ash::Tiles { tiles, changing_count, timelines } => {
                match timelines {
                    Some(timelines) => cycle.set_timelines(tiles, *changing_count, timelines),
                    None => {
                        cycle.trace_changing(place.patch, &setting.rule, tiles, *changing_count, place.interrupt)?
                    }
                }
                // Any other engine is for checking, so its ash is separated in full.
                if has_island_keys(setting) && setting.rule.states() == 2 && options.engine == Engine::Auto {
                    self.count_any_period(&mut cycle, place);
                } else {
                    self.count_cycle(&cycle, place);
                }
            }
            Ash::FourPhases { cycles, places } => {
                cycle.set_phases(cycles[places.clone()].iter().copied());
                self.count_cycle(&cycle, place);
            }
            Ash::Plane(ash) => {
                let mut apgcodes = take(&mut self.apgcodes);
                apgcodes.visit(ash, options, |code| self.count_apgcode(code, place.site, place.interrupt))?;
                self.apgcodes = apgcodes;
            }
        }
        self.cycle = cycle;
        Ok(())
    }

    /// Adds a cycle of two states and four phases to `self.islands`.
    #[inline]
    fn walk(&mut self, tiles: &[(Index, Phases)], place: &mut AshPlace) {
        place.geometry.learn_coronas(&mut self.shapes, place.patch, tiles.iter().map(|&(tile, _)| tile));
        self.islands.add(place.patch, place.geometry, tiles);
    }

    /// Looks up each island of the soups that have been walked, and separates only those that lean on others.
    fn count_walked(&mut self, place: &mut AshPlace) {
        if self.walked.is_empty() {
            return;
        }
        let (mut all, mut cycle) = (take(&mut self.islands), take(&mut self.cycle));
        all.look_up(&self.by_island);
        for turn in 0..self.walked.len() {
            let (mut islands, earlier) = (all.of_cycle(turn), self.found.len());
            let unlabelled = self.count_lone_islands(&mut islands, place);
            if unlabelled > 0 {
                cycle.set_phases(islands.unlabelled());
                if unlabelled == 2 {
                    // One of them does not run alone, so it leans on the other.
                    let label = self.recognise_whole(&cycle, place);
                    self.found.push(label);
                } else {
                    self.count_cycle(&cycle, place);
                }
            }
            self.finders.push((self.walked[turn], self.found.len() - earlier));
        }
        all.clear();
        self.walked.clear();
        (self.islands, self.cycle) = (all, cycle);
    }

    /// Counts one cycle of two states and any period. Its islands that are objects by themselves are looked up and taken out of
    /// it, and the rest are separated.
    fn count_any_period(&mut self, cycle: &mut Cycle, place: &mut AshPlace) {
        let phases = |member: u32| match *cycle.timeline(member) {
            [a] => Phases::new([a; 4]),
            [a, b] => Phases::new([a, b, a, b]),
            [a, b, c, d] => Phases::new([a, b, c, d]),
            _ => Phases::new(OTHER_PERIOD),
        };
        let tiles: Vec<_> = (0..cycle.len() as u32).map(|member| (cycle.tile(member), phases(member))).collect();
        self.walk(&tiles, place);
        let mut all = take(&mut self.islands);
        all.look_up(&self.by_island);
        let mut islands = all.of_cycle(0);
        let unlabelled = self.count_lone_islands(&mut islands, place);
        islands.drop_labelled_from(cycle);
        if unlabelled == 1 {
            // There is nothing to separate it from.
            let label = self.recognise_whole(cycle, place);
            self.found.push(label);
        } else {
            self.count_cycle(cycle, place);
        }
        all.clear();
        self.islands = all;
    }

    /// Counts the islands that are objects by themselves. The rest stay unlabelled, and it gives their number.
    #[inline]
    fn count_lone_islands(&mut self, islands: &mut CycleIslands, place: &mut AshPlace) -> usize {
        let mut unlabelled = islands.count_unlabelled();
        if unlabelled > 0 {
            self.learn_islands(islands, place);
            unlabelled = islands.count_unlabelled();
        }
        self.found.extend(islands.labels());
        unlabelled
    }

    /// Labels the new islands that run alone. Then only those that nothing may lean on keep their labels.
    fn learn_islands(&mut self, islands: &mut CycleIslands, place: &mut AshPlace) {
        let (mut cycle, mut known) = (take(&mut self.island), take(&mut self.by_island));
        islands.learn(&mut known, |tiles| {
            let has_four_phases = tiles.iter().all(|(_, phases)| phases.states() != OTHER_PERIOD);
            if !has_four_phases || !self.dead_neighbours.stay_dead(place.patch, &place.site.setting.rule, tiles) {
                return None;
            }
            cycle.set_phases(tiles.iter().copied());
            Some(self.recognise_whole(&cycle, place))
        });
        islands.unlabel_those_beside_unlabelled(place.geometry);
        (self.island, self.by_island) = (cycle, known);
    }

    fn recognise_whole(&mut self, cycle: &Cycle, place: &mut AshPlace) -> Label {
        self.recognise(cycle, &SmallVec::<[_; 32]>::from_iter(0..cycle.len() as u32), place)
    }

    fn count_apgcode(&mut self, apgcode: &str, site: &SoupSite, interrupt: &Interrupt) -> Result<()> {
        let label = match self.by_apgcode.get(apgcode) {
            Some(&label) => label,
            None => {
                let label = self.label_of(Object::from_apgcode(&site.world, &site.setting.rule, apgcode, interrupt)?);
                self.by_apgcode.insert(apgcode.to_owned(), label);
                label
            }
        };
        self.found.push(label);
        Ok(())
    }

    /// The label of the object that some members of a cycle make.
    #[inline]
    fn recognise(&mut self, cycle: &Cycle, members: &[u32], place: &mut AshPlace) -> Label {
        self.tiles.clear();
        self.tiles.extend(
            members.iter().map(|&member| place.geometry.tile(&mut self.shapes, place.patch, cycle.tile(member))),
        );
        if self.tiles.iter().any(|tile| tile.touches_boundary) {
            return Label::AT_EDGE;
        }
        let viewer = outermost(&self.tiles);
        self.views.clear();
        self.views.extend(self.tiles.iter().zip(members).map(|(tile, &member)| (viewer.view_of(tile), member)));
        // By x and then y. One wide number is compared without a branch.
        self.views.sort_unstable_by_key(|&([x, y, ..], _)| (i64::from(x) << 32) + i64::from(y));
        self.key.clear();
        for &(view, member) in &self.views {
            let timeline = cycle.timeline(member);
            self.key.extend(view.map(i32::cast_unsigned));
            self.key.push(timeline.len() as u32);
            let four_states_in_one =
                |states: &[u8]| states.iter().fold(0, |packed, &state| packed << u8::BITS | u32::from(state));
            self.key.extend(timeline.chunks(4).map(four_states_in_one));
        }
        if let Some(&label) = self.by_key.get(&self.key[..]) {
            return label;
        }
        let rule = &place.site.setting.rule;
        let figure = self.shapes.figure(place.patch.world(), &self.tiles);
        let describe = |patch: &Patch, cycle: &Cycle, members: &[u32]| {
            let specimen = match figure {
                Some(figure) => Specimen::with_figure(patch, cycle, members, figure, place.interrupt)?,
                None => Specimen::new(patch, cycle, members, place.interrupt)?,
            };
            self.describe(patch.world(), rule, &specimen)
        };
        let label = place.geometry.edges.lay_flat(place.patch, cycle, members, describe).unwrap_or(Ok(Label::AT_EDGE));
        // Only an interrupt fails a description, and then the whole count is given up.
        let Ok(label) = label else { return Label::AT_EDGE };
        if self.key_numbers <= MAX_KEY_NUMBERS {
            self.key_numbers += self.key.len();
            self.by_key.insert(self.key[..].into(), label);
        }
        label
    }

    /// A form that is known, in another phase or as its mirror image, need not be described in full.
    #[cold]
    fn describe(&mut self, world: &World, rule: &Rule, specimen: &Specimen) -> Result<Label> {
        if world.tiling().is_from_file() {
            return self.describe_on_own_tiling(world, rule, specimen);
        }
        let form = specimen.form()?;
        Ok(match self.by_form.get(&FormKey::of(&form)) {
            Some(&label) => label,
            None => self.label_of(Object::with_form(world, rule, specimen, form)?),
        })
    }

    /// A file's coordinates are rough, so two objects of one form may differ a little in the rest of their descriptions. Each
    /// description has its own label, and tallies choose among them. So nothing depends on which was met first.
    fn describe_on_own_tiling(&mut self, world: &World, rule: &Rule, specimen: &Specimen) -> Result<Label> {
        let rough = Object::from_specimen(world, rule, specimen)?;
        if let Some(&label) = self.by_description.get(&rough) {
            return Ok(label);
        }
        let object = match world.tiling().geometry().mesh() {
            // Forms are seen from above, where different objects on a surface in space can look alike.
            Some(mesh) if !mesh.is_flat() => Some(rough.clone().with_class_in_form()),
            // If the search for its exact description fails, the rough one stands.
            Some(_) => Object::on_mesh(world, rule, specimen).ok(),
            None => None,
        };
        specimen.interrupt.check()?;
        let label = self.new_label(object.unwrap_or_else(|| rough.clone()));
        self.by_description.insert(rough, label);
        Ok(label)
    }

    fn label_of(&mut self, object: Object) -> Label {
        let form = FormKey::of(object.form());
        let label = self.by_form.get(&form).copied().unwrap_or_else(|| self.new_label(object));
        self.by_form.insert(form, label);
        label
    }

    fn new_label(&mut self, object: Object) -> Label {
        self.forms.push((FormKey::of(object.form()), Arc::new(object)));
        Label::of_form(self.forms.len() - 1)
    }
}

/// An island's key does not say how many neighbours the dead tiles beside it have.
fn has_island_keys(setting: &Setting) -> bool {
    setting.tiling.geometry().max_neighbours() <= MAX_CORONA && !setting.rule.counts_dead()
}
