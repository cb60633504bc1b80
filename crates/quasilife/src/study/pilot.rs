//! Whether the soups of a setting may be cut short when they grow fast.
//!
//! Fast growth proves nothing: many soups of Conway's rule swell and then settle. But under a rule that explodes, following each
//! such soup to its limits takes hundreds of times as long. So a *pilot* follows a setting's first fast-growing soups much further,
//! and the others are cut short only if none of those settles. That depends on the setting alone.
//!
//! A study of the open square plane needs none, since its engine follows an explosion quickly.

use crate::settle::SettlingMethod;
use crate::{FateCounts, FateKind, Setting};

/// A rule does not explode if over one in so many of its fast-growing soups end in gliders.
const GLIDERS_ONE_IN: u64 = 4;

/// The fates of the fast-growing soups that have been followed.
#[derive(Clone, Copy)]
pub(crate) struct Pilot {
    /// How many it is to follow.
    size: u64,
    /// How many of them may end in gliders.
    most_with_gliders: u64,
    fates: FateCounts,
}

impl Pilot {
    pub fn new(setting: &Setting, size: u64) -> Pilot {
        // On the open square plane a soup with gliders settles even when they are not counted, so none may be lost.
        let most_with_gliders =
            if setting.settling_method() == SettlingMethod::InPlace { size / GLIDERS_ONE_IN } else { 0 };
        Pilot { size, most_with_gliders, fates: FateCounts::default() }
    }

    /// How many more soups it needs. It needs none once it has ruled out a short cut.
    pub fn soups_needed(self) -> u64 {
        if self.has_ruled_out_short_cut() { 0 } else { self.size - self.fates.total() }
    }

    /// Takes in the fate of the next fast-growing soup, if it needs another.
    pub fn note(&mut self, fate: FateKind) {
        if self.soups_needed() > 0 {
            self.fates.count(fate);
        }
    }

    /// The fate to give a fast-growing soup that is cut short, or None if it must be followed. It is that of most of the pilot's
    /// soups, if none was seen to have another.
    pub fn short_cut(self) -> Option<FateKind> {
        let undecided = self.fates.of(FateKind::Undecided);
        let is_shown =
            |&fate: &FateKind| self.fates.of(fate) + undecided == self.size && self.fates.of(fate) > undecided;
        let fate = [FateKind::Explosive, FateKind::Linear].into_iter().find(is_shown).unwrap_or(FateKind::Undecided);
        (self.fates.total() == self.size && !self.has_ruled_out_short_cut()).then_some(fate)
    }

    fn has_ruled_out_short_cut(self) -> bool {
        self.fates.of(FateKind::Settled) > 0 || self.fates.of(FateKind::Gliders) > self.most_with_gliders
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use FateKind::*;

    #[test]
    fn a_short_cut_needs_a_whole_pilot_with_no_soup_that_settles_and_claims_only_what_that_showed() {
        for (tiling, fates, expected) in [
            ("rhomb", &[Explosive; 3][..], None),
            ("rhomb", &[Explosive, Explosive, Explosive, Settled], None),
            ("rhomb", &[Explosive, Undecided, Explosive, Explosive], Some(Explosive)),
            ("rhomb", &[Explosive, Undecided, Explosive, Undecided], Some(Undecided)),
            ("rhomb", &[Linear; 4], Some(Linear)),
            ("rhomb", &[Explosive, Linear, Explosive, Explosive], Some(Undecided)),
            ("rhomb", &[Explosive, Gliders, Explosive, Explosive], Some(Undecided)),
            ("rhomb", &[Explosive, Gliders, Explosive, Gliders], None),
            ("square", &[Explosive, Gliders, Explosive, Explosive], None),
        ] {
            let mut pilot = Pilot::new(&format!("s1_{tiling}_12_0.3_1_e128x64").parse().unwrap(), 4);
            fates.iter().for_each(|&fate| pilot.note(fate));
            assert_eq!(pilot.short_cut(), expected, "{tiling} {fates:?}");
        }
    }
}
