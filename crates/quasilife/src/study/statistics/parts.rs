//! The parts from which a setting's description is made.

use crate::{FlightLimits, Neighbourhood, Setting, SettingSummary};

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

    /// Its title in a CSV file.
    pub fn column(self) -> &'static str {
        match self {
            SettingPart::Tiling => "tiling",
            SettingPart::Offsets => "offsets",
            SettingPart::Neighbourhood => "neighbourhood",
            SettingPart::Rule => "rule",
            SettingPart::StartStates => "start_states",
            SettingPart::Region => "region",
            SettingPart::Boundary => "boundary",
            SettingPart::Symmetry => "symmetry",
            SettingPart::Density => "density",
            SettingPart::Seeds => "seeds",
            SettingPart::MaxGenerations => "max_generations",
            SettingPart::MaxReach => "max_reach",
            SettingPart::Sites => "sites",
            SettingPart::Gliders => "gliders",
        }
    }

    /// Its cell in that column. Offsets are in brackets, so that a spreadsheet takes them for no formula or date.
    pub fn cell(self, setting: &SettingSummary) -> String {
        let optional = |number: Option<u64>| number.map(|number| number.to_string()).unwrap_or_default();
        match self {
            SettingPart::Tiling => setting.tiling.into(),
            SettingPart::Offsets => setting.offsets.as_ref().map(|offsets| format!("({offsets})")).unwrap_or_default(),
            SettingPart::Neighbourhood => setting.neighbourhood.clone(),
            SettingPart::Rule => setting.rule.clone(),
            SettingPart::StartStates => setting.start_states.to_string(),
            SettingPart::Region => setting.sides.clone().unwrap_or_else(|| optional(setting.tiles)),
            SettingPart::Boundary => setting.boundary.clone(),
            SettingPart::Symmetry => setting.symmetry.clone(),
            SettingPart::Density => setting.density.to_string(),
            SettingPart::Seeds => setting.seeds.iter().map(u64::to_string).collect::<Vec<_>>().join("+"),
            SettingPart::MaxGenerations => setting.max_generations.to_string(),
            SettingPart::MaxReach => setting.max_reach.to_string(),
            SettingPart::Sites => optional(setting.sites),
            SettingPart::Gliders => {
                let flight = setting.glider_distance.zip(setting.glider_cap);
                flight.map(|(distance, cap)| format!("{distance}x{cap}")).unwrap_or_default()
            }
        }
    }

    /// Those that are worth saying only because they differ from the default.
    pub fn unusual_in(setting: &Setting) -> Vec<SettingPart> {
        let usual = setting.usual_limits();
        let parts = [
            (SettingPart::Tiling, setting.samples_one_part_of_mesh()),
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
