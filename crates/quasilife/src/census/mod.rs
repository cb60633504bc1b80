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
mod geometry;
mod gliders;
mod islands;

use std::mem::take;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use counted::Recount;
pub(crate) use counts::{CensusCounts, ExampleSoup, Occurrences};
use geometry::{MAX_CORONA, TileView, outermost};
pub(crate) use geometry::{PatchGeometry, ShapeNumbers, TileGeometry};
pub use gliders::Glider;
pub(crate) use gliders::GliderCounts;
use islands::{DeadNeighbours, Islands, KnownIslands};

use crate::engine::lanes::Phases;
use crate::object::{Apgcodes, Cycle, Separator, Specimen};
use crate::settle::Ash;
use crate::soup::SoupSite;
use crate::tiling::{Index, Patch};
use crate::{Engine, Interrupt, Object, Result, Rule, RunOptions, Setting, World};

/// When the keys of one kind hold more numbers than this, they are forgotten.
const MAX_KEY_NUMBERS: usize = 16_000_000;
/// When there are more forms than this, they are forgotten too. Ten million hat soups leave about 190,000.
const MAX_FORMS: usize = 500_000;

/// Stands for the states of a tile whose period does not divide 4. No tile of a cycle is really always dead.
const OTHER_PERIOD: [u8; 4] = [0; 4];

/// What an object is counted as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Label {
    /// A place in [`Census::forms`].
    Form(u32),
    /// It touches a boundary or wraps a torus.
    AtEdge,
}

/// Where an ash lies.
pub(crate) struct AshPlace<'a> {
    pub site: &'a SoupSite,
    pub patch: &'a mut Patch,
    /// That of the patch, as this census has numbered its shapes.
    pub geometry: &'a mut PatchGeometry,
}

/// The objects met so far under one rule and on one kind of tiling, and their counts in the present batch.
#[derive(Default)]
pub(crate) struct Census {
    forms: Vec<(Arc<Object>, Option<Occurrences>)>,
    at_edge: Option<Occurrences>,
    /// The objects that are in no total yet.
    found: Vec<Label>,
    /// Their soups, each with the number of its objects.
    finders: Vec<(ExampleSoup, usize)>,
    // The ways to an object's label, from the quickest to the slowest.
    by_island: KnownIslands,
    by_key: FxHashMap<Box<[u32]>, Label>,
    by_apgcode: FxHashMap<String, Label>,
    by_form: FxHashMap<String, Label>,
    by_description: FxHashMap<Object, Label>,
    /// How many numbers `by_key` holds.
    key_numbers: usize,
    shapes: ShapeNumbers,
    apgcodes: Apgcodes,
    // Working memory, kept from one soup to the next.
    islands: Islands,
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
    /// Finds the objects of a soup's ash. Soups may come in any order.
    pub fn count(&mut self, ash: &Ash, place: &mut AshPlace, soup: ExampleSoup, options: &RunOptions) -> Result<()> {
        let earlier = self.found.len();
        let Setting { tiling, rule, .. } = &place.site.setting;
        // An island's key does not say how many neighbours the dead tiles beside it have.
        let has_island_keys = tiling.geometry().max_neighbours() <= MAX_CORONA && !rule.counts_dead();
        match ash {
            Ash::Tiles { tiles, changing_count, timelines } => {
                let mut cycle = take(&mut self.cycle);
                match timelines {
                    Some(timelines) => cycle.set_timelines(tiles, *changing_count, timelines),
                    None => cycle.trace_changing(place.patch, rule, tiles, *changing_count)?,
                }
                // Any other engine is for checking, so its ash is separated in full.
                if has_island_keys && rule.states() == 2 && options.engine == Engine::Auto {
                    self.count_any_period(&mut cycle, place);
                } else {
                    self.count_cycle(&cycle, place);
                }
                self.cycle = cycle;
            }
            Ash::FourPhases { cycles, places } => {
                let tiles = &cycles[places.clone()];
                if has_island_keys && tiles.iter().all(|(_, phases)| phases.has_two_states()) {
                    self.count_four_phases(tiles, place);
                } else {
                    let mut cycle = take(&mut self.cycle);
                    cycle.set_phases(tiles.iter().copied());
                    self.count_cycle(&cycle, place);
                    self.cycle = cycle;
                }
            }
            Ash::Plane(ash) => {
                let mut apgcodes = take(&mut self.apgcodes);
                apgcodes.visit(ash, options, |code| self.count_apgcode(code, place.site))?;
                self.apgcodes = apgcodes;
            }
        }
        self.finders.push((soup, self.found.len() - earlier));
        Ok(())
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
                let total = match label {
                    Label::Form(form) => &mut self.forms[form as usize].1,
                    Label::AtEdge => &mut self.at_edge,
                };
                Occurrences { count: 1, example }.add_to(total);
            }
            false
        });
        self.found.truncate(kept);
    }

    /// Gives the totals, and starts them again.
    pub fn take_counts(&mut self) -> CensusCounts {
        let found =
            self.forms.iter_mut().filter_map(|(object, count)| count.take().map(|count| (object.clone(), count)));
        let counts = CensusCounts { objects: found.collect(), at_edge: self.at_edge.take() };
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

    /// Looks up each island, and separates only those that lean on others.
    fn count_four_phases(&mut self, tiles: &[(Index, Phases)], place: &mut AshPlace) {
        self.count_known_islands(tiles, place);
        if self.islands.count_unlabelled() == 0 {
            return;
        }
        let mut cycle = take(&mut self.cycle);
        cycle.set_phases(self.islands.unlabelled());
        if self.islands.count_unlabelled() == 2 {
            // One of them does not run alone, so it leans on the other.
            let label = self.recognise_whole(&cycle, place);
            self.found.push(label);
        } else {
            self.count_cycle(&cycle, place);
        }
        self.cycle = cycle;
    }

    /// The same for a cycle of any period. The islands that were looked up are taken out of it.
    fn count_any_period(&mut self, cycle: &mut Cycle, place: &mut AshPlace) {
        let phases = |member: u32| match cycle.timeline(member).len() {
            1 | 2 | 4 => Phases::new([0, 1, 2, 3].map(|phase| cycle.state(member, phase))),
            _ => Phases::new(OTHER_PERIOD),
        };
        let tiles: Vec<_> = (0..cycle.len() as u32).map(|member| (cycle.tile(member), phases(member))).collect();
        self.count_known_islands(&tiles, place);
        self.islands.drop_labelled_from(cycle);
        if self.islands.count_unlabelled() == 1 {
            // There is nothing to separate it from.
            let label = self.recognise_whole(cycle, place);
            self.found.push(label);
        } else {
            self.count_cycle(cycle, place);
        }
    }

    /// Counts the islands that are objects by themselves. The rest stay unlabelled in `self.islands`.
    #[inline]
    fn count_known_islands(&mut self, tiles: &[(Index, Phases)], place: &mut AshPlace) {
        let (mut islands, mut cycle, mut known) =
            (take(&mut self.islands), take(&mut self.island), take(&mut self.by_island));
        // Each stage is a loop of its own, so that its reads of distant memory overlap.
        tiles.iter().for_each(|&(tile, _)| place.geometry.learn_corona(&mut self.shapes, place.patch, tile));
        islands.find(place.patch, place.geometry, tiles);
        islands.label(&mut known, |tiles| {
            let has_four_phases = tiles.iter().all(|(_, phases)| phases.states() != OTHER_PERIOD);
            if !has_four_phases || !self.dead_neighbours.stay_dead(place.patch, &place.site.setting.rule, tiles) {
                return None;
            }
            cycle.set_phases(tiles.iter().copied());
            Some(self.recognise_whole(&cycle, place))
        });
        if islands.count_unlabelled() > 0 {
            islands.unlabel_those_beside_unlabelled(place.patch);
        }
        self.found.extend(islands.labels());
        (self.islands, self.island, self.by_island) = (islands, cycle, known);
    }

    fn recognise_whole(&mut self, cycle: &Cycle, place: &mut AshPlace) -> Label {
        self.recognise(cycle, &Vec::from_iter(0..cycle.len() as u32), place)
    }

    fn count_apgcode(&mut self, apgcode: &str, site: &SoupSite) -> Result<()> {
        let label = match self.by_apgcode.get(apgcode) {
            Some(&label) => label,
            None => {
                let label = self.label_of(Object::from_apgcode(&site.world, &site.setting.rule, apgcode)?);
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
            return Label::AtEdge;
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
                Some(figure) => Specimen::with_figure(patch, cycle, members, figure),
                None => Specimen::new(patch, cycle, members),
            };
            self.describe(patch.world(), rule, &specimen)
        };
        let label = place.geometry.edges.lay_flat(place.patch, cycle, members, describe).unwrap_or(Label::AtEdge);
        if self.key_numbers <= MAX_KEY_NUMBERS {
            self.key_numbers += self.key.len();
            self.by_key.insert(self.key[..].into(), label);
        }
        label
    }

    /// A form that is known, in another phase or as its mirror image, need not be described in full.
    #[cold]
    fn describe(&mut self, world: &World, rule: &Rule, specimen: &Specimen) -> Label {
        if world.tiling().is_from_file() {
            return self.describe_on_own_tiling(world, rule, specimen);
        }
        let form = specimen.form();
        match self.by_form.get(&form) {
            Some(&label) => label,
            None => self.label_of(Object::with_form(world, rule, specimen, form)),
        }
    }

    /// A file's coordinates are rough, so two objects of one form may differ a little in the rest of their descriptions. Each
    /// description has its own label, and tallies choose among them. So nothing depends on which was met first.
    fn describe_on_own_tiling(&mut self, world: &World, rule: &Rule, specimen: &Specimen) -> Label {
        let rough = Object::from_specimen(world, rule, specimen);
        if let Some(&label) = self.by_description.get(&rough) {
            return label;
        }
        let object = match world.tiling().geometry().mesh() {
            // Forms are seen from above, where different objects on a surface in space can look alike.
            Some(mesh) if !mesh.is_flat() => Some(rough.clone().with_class_in_form()),
            // If the search for its exact description fails, the rough one stands.
            Some(_) => Object::on_mesh(world, rule, specimen, &Interrupt::default()).ok(),
            None => None,
        };
        let label = self.new_label(object.unwrap_or_else(|| rough.clone()));
        self.by_description.insert(rough, label);
        label
    }

    fn label_of(&mut self, object: Object) -> Label {
        let form = object.form().to_owned();
        let label = self.by_form.get(&form).copied().unwrap_or_else(|| self.new_label(object));
        self.by_form.insert(form, label);
        label
    }

    fn new_label(&mut self, object: Object) -> Label {
        self.forms.push((Arc::new(object), None));
        Label::Form(self.forms.len() as u32 - 1)
    }
}
