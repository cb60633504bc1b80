//! The parts from which a setting's description is made.

use crate::{FlightLimits, Neighbourhood, Setting};

/// A part of a setting's description.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SettingPart {
    Tiling,
    Offsets,
    Neighbourhood,
    Rule,
    StartStates,
    Region,
    Boundary,
    Symmetry,
    Density,
    Seeds,
    MaxGenerations,
    MaxReach,
    Sites,
    Gliders,
}

impl SettingPart {
    pub const ALL: [SettingPart; 14] = {
        use SettingPart::*;
        [
            Tiling,
            Offsets,
            Neighbourhood,
            Rule,
            StartStates,
            Region,
            Boundary,
            Symmetry,
            Density,
            Seeds,
            MaxGenerations,
            MaxReach,
            Sites,
            Gliders,
        ]
    };
    pub const TILING: &[SettingPart] = &[SettingPart::Tiling, SettingPart::Offsets];

    /// Those that are worth saying only because they differ from the default.
    pub fn unusual_in(setting: &Setting) -> Vec<SettingPart> {
        let usual = setting.usual_limits();
        let parts = [
            (SettingPart::Offsets, setting.has_own_offsets()),
            (SettingPart::Neighbourhood, setting.neighbourhood != Neighbourhood::default()),
            (SettingPart::StartStates, setting.start_states > 1),
            (SettingPart::Symmetry, !setting.symmetry.is_none()),
            (SettingPart::MaxGenerations, setting.limits.max_generations() != usual.max_generations()),
            (SettingPart::MaxReach, setting.limits.max_reach() != usual.max_reach()),
            (SettingPart::Gliders, setting.flight.is_some_and(|own| own != FlightLimits::for_soups(&setting.tiling))),
        ];
        parts.into_iter().filter(|&(_, is_unusual)| is_unusual).map(|(part, _)| part).collect()
    }
}

/// With commas between those that are not empty.
pub(crate) fn listed<'a>(parts: impl IntoIterator<Item = &'a String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join(", ")
}
