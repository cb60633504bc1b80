//! Oscillators that are too large to be described in full, and so have only a code and a period.

use super::Object;
use super::specimen::{FORM_SCHEME, identifier};
use super::word::Code;
use crate::pattern::apgcode::Motion;
use crate::placement::{Trial, TrialLimits};
use crate::settle::gliders::groups;
use crate::tiling::{Index, Patch};
use crate::{Result, Rule, RunOptions};

/// The most that period times tiles may be, for all the objects of one ash that are described in full.
const MAX_STATES: u64 = 1 << 30;

/// An oscillator whose period times its tiles is over 2^30, as for the longest of Goucher's loops.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LargeOscillator {
    /// It is spelled as an [object's code](Object::code) is off the square grid.
    pub code: String,
    /// The least number of generations after which it is as it was.
    pub period: u64,
}

impl LargeOscillator {
    /// Takes out of the tiles of a final cycle its largest parts that run alone, until the rest can be described in full.
    pub(crate) fn take_all(
        patch: &mut Patch,
        rule: &Rule,
        tiles: &mut Vec<(Index, u8)>,
        whole_period: u64,
        options: &RunOptions,
    ) -> Result<Vec<LargeOscillator>> {
        if LargeOscillator::are_ruled_out(tiles.len(), whole_period) {
            return Ok(Vec::new());
        }
        let (mut trial, mut parts) = (Trial::new(patch.world(), rule, options), Vec::new());
        // No dead tile touches two of these clusters, so each runs alone. Its islands are its parts, unless one leans on another.
        for cluster in groups(patch, &std::mem::take(tiles), 2) {
            let islands = groups(patch, &cluster, 1);
            let mut code_of = |part: &[(Index, u8)]| code_if_alone(part, patch, whole_period, &mut trial);
            match islands.iter().map(|island| code_of(island)).collect::<Result<Option<Vec<_>>>>()? {
                Some(codes) => parts.extend(codes.into_iter().zip(islands)),
                None => parts.push((code_of(&cluster)?.expect("a cluster runs alone"), cluster)),
            }
        }
        let size = |code: &Code| states_recorded(code.tiles, code.period);
        parts.sort_by_key(|(code, _)| (size(code), code.period, code.population));
        let (mut large, mut states) = (Vec::new(), 0);
        for (code, part) in parts {
            states += size(&code);
            if states > MAX_STATES {
                large.push(LargeOscillator::with_code(&code));
            } else {
                tiles.extend(part);
            }
        }
        Ok(large)
    }

    pub(super) fn with_code(code: &Code) -> LargeOscillator {
        LargeOscillator { code: code.to_string(), period: code.period }
    }

    /// Whether a cycle of so many tiles and such a period is too small to hold any.
    pub(crate) fn are_ruled_out(tiles: usize, whole_period: u64) -> bool {
        states_recorded(tiles as u64, whole_period) <= MAX_STATES
    }

    /// What stands for it in a tally. Those of one code count as one form, which is never shown.
    pub(crate) fn into_object(self) -> Object {
        let LargeOscillator { code, period } = self;
        let form = identifier(FORM_SCHEME, code.as_bytes());
        let (motion, class) = (Motion::Stationary, String::new());
        Object { code, period, motion, class, form, word: None, trivial: false, changes: 0, rotor: 0 }
    }
}

/// A cycle is recorded until its first phase has come again.
fn states_recorded(tiles: u64, period: u64) -> u64 {
    tiles.saturating_mul(period + 1)
}

/// The code of some tiles of a final cycle, if they come back to their start when run alone.
fn code_if_alone(tiles: &[(Index, u8)], patch: &Patch, whole_period: u64, trial: &mut Trial) -> Result<Option<Code>> {
    let live = tiles.iter().filter(|&&(_, state)| state != 0).map(|&(tile, state)| (patch.address(tile), state));
    let (prefix, tiles) = (patch.world().tiling().code_prefix(), tiles.len() as u64);
    let found = trial.recurrence(&Vec::from_iter(live), TrialLimits { tiles, ..TrialLimits::period(whole_period) })?;
    Ok(found.map(|found| Code { prefix, period: found.period, tiles, population: found.least_population }))
}

impl Object {
    /// Whether it only stands for a [`LargeOscillator`], and has no class or form.
    pub(crate) fn is_undescribed(&self) -> bool {
        self.class.is_empty()
    }
}
