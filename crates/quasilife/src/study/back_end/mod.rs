//! The ways to run many soups. Each takes a site and a range of soups, and gives back plain data. None knows of forms,
//! tallies or stores.

mod gliders;
mod gpu;
mod lanes;
mod one_by_one;
mod site_patch;

use std::ops::Range;
use std::rc::Rc;

use gliders::GlidersBackEnd;
pub(super) use gliders::PILOT_SIZE;
use gpu::GpuBackEnd;
use lanes::LanesBackEnd;
pub(super) use lanes::circuit_for;
pub(super) use one_by_one::Finisher;
use one_by_one::OneByOneBackEnd;
pub(crate) use site_patch::SitePatch;

use crate::engine::lanes::Checkpoint;
use crate::object::Cycle;
use crate::settle::gliders::Judgement;
use crate::settle::{Limit, Outcome};
use crate::soup::SoupSite;
use crate::{Measures, Result, RunOptions, Setting};

/// One way to run soups. A thread has one of each, and keeps it from batch to batch.
pub(super) trait BackEnd {
    /// The most soups that it should be given at once, or None if it cannot run this setting. For a usual rule they should be
    /// no more than a few seconds' work.
    fn batch_size(&self, setting: &Setting) -> Option<u64>;

    /// Takes on a batch, in place of any that it had. The site and the patch stay the same until the next.
    fn start(&mut self, site: &SoupSite, patch: &mut SitePatch, soups: Range<u64>) -> Result<()>;

    /// The soups of a new batch whose objects it has counted itself, if any. [`run`](Self::run) gives only the others.
    fn take_counted(&mut self) -> Option<CountedSoups> {
        None
    }

    /// Runs on until it is done with some soups, and gives them with their numbers. Each is given once, in any order.
    /// Indices of tiles hold until the next call.
    fn run(&mut self, site: &SoupSite, patch: &mut SitePatch) -> Result<Vec<(u64, SoupResult)>>;

    /// Ends a batch. It is told how that came out, so that it can run the next one faster. None is an unsettled soup.
    fn end(&mut self, _setting: &Setting, _measures: &[Option<Measures>]) {}
}

/// What a back end makes of one soup.
pub(super) enum SoupResult {
    /// Under a setting that takes off gliders, it has settled with none taken off.
    Finished(Outcome),
    /// It has finished in any way, under a setting that takes off gliders.
    Judged(Rc<Judgement>),
    /// The [`Finisher`] must run it on from here.
    Checkpoint(Checkpoint),
    /// The [`Finisher`] must run it from its start.
    Restart,
}

/// Some soups of a batch, with all their objects together.
#[derive(Default)]
pub(super) struct CountedSoups {
    pub soups: Vec<CountedSoup>,
    pub objects: Vec<CountedObject>,
    /// The tiles of all those objects. They are of many soups, so one may come many times.
    pub tiles: Cycle,
}

pub(super) struct CountedSoup {
    pub number: u64,
    pub end: Result<Measures, Limit>,
    /// How many it has left.
    pub objects: u64,
}

/// One of some objects that are alike.
pub(super) struct CountedObject {
    /// Its part of [`CountedSoups::tiles`].
    pub members: Range<u32>,
    pub count: u64,
    pub first_soup: u64,
}

/// What may run a batch.
#[derive(Clone, Copy)]
pub(super) enum Processors {
    Any,
    Cpu,
}

/// Every back end, the most favoured first. The first is the only one that uses a GPU.
pub(super) struct BackEnds<'a>(Vec<Box<dyn BackEnd + 'a>>);

impl<'a> BackEnds<'a> {
    pub fn new(options: &'a RunOptions) -> BackEnds<'a> {
        BackEnds(vec![
            Box::new(GpuBackEnd::new(options)),
            Box::new(LanesBackEnd::new(options)),
            Box::new(GlidersBackEnd::new(options)),
            Box::new(OneByOneBackEnd::new(options)),
        ])
    }

    /// The first that can run a setting.
    pub fn choose(&mut self, setting: &Setting, processors: Processors) -> &mut (dyn BackEnd + 'a) {
        let allowed = match processors {
            Processors::Any => &mut self.0[..],
            Processors::Cpu => &mut self.0[1..],
        };
        let able = allowed.iter_mut().find(|back_end| back_end.batch_size(setting).is_some());
        &mut **able.expect("the last back end runs anything")
    }

    /// The size of a batch for the back end that would be chosen.
    pub fn batch_size(&self, setting: &Setting) -> u64 {
        self.0.iter().find_map(|back_end| back_end.batch_size(setting)).expect("the last back end runs anything")
    }
}

/// The number of soups that have about so many tiles between them, as a power of two.
pub(super) fn soups_with_tiles(tiles: u64, setting: &Setting) -> u64 {
    (tiles / setting.region.size()).next_power_of_two()
}
