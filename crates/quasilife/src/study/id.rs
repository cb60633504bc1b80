//! Soup ids: `s1_TILING_REGION_DENSITY_SEED`, a field for each thing that is not the default, and `_nNUMBER`.
//!
//! The optional fields begin with a letter, so more can be added. `s1` names the scheme: the sites, the random bits and the
//! defaults.

use std::fmt;
use std::str::FromStr;

use super::setting::usual_limits;
use super::{Setting, Soup, Surroundings, Sweep};
use crate::error::{invalid, quoted};
use crate::{Error, Limits, Neighbourhood, Result, Rule, Tiling};

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "s1_{}_{}_{}_{}", self.tiling, self.region, self.density, self.seed)?;
        let has_own_offsets = self.tiling.name().parse().is_ok_and(|usual: Tiling| usual != self.tiling);
        let offsets = self.tiling.offsets().filter(|_| has_own_offsets);
        let usual = usual_limits(&self.tiling, self.neighbourhood, self.surroundings, &self.rule, self.region);
        let unusual =
            |limit: fn(Limits) -> u64| (limit(self.limits) != limit(usual)).then(|| limit(self.limits).to_string());
        let fields = [
            ('o', offsets.map(|offsets| offsets.to_string().replace('/', ".").replace(',', "x"))),
            ('h', (self.neighbourhood != Neighbourhood::default()).then(|| self.neighbourhood.to_string())),
            ('r', (self.rule != Rule::default()).then(|| self.rule.word())),
            ('y', (!self.symmetry.is_none()).then(|| self.symmetry.word())),
            ('b', (self.surroundings == Surroundings::Bounded).then(String::new)),
            ('t', (self.surroundings == Surroundings::Torus).then(String::new)),
            ('g', unusual(Limits::max_generations)),
            ('m', unusual(Limits::max_reach)),
            ('s', self.sites.map(|sites| sites.to_string())),
        ];
        fields.into_iter().try_for_each(|(letter, value)| value.map_or(Ok(()), |value| write!(f, "_{letter}{value}")))
    }
}

fn number(text: &str) -> Result<u64> {
    text.parse().map_err(|_| invalid!("found {} where a whole number should be", quoted(text)))
}

fn parse_setting(text: &str) -> Result<Setting> {
    let ["s1", name, region, density, seed, fields @ ..] = &text.split('_').collect::<Vec<_>>()[..] else {
        return Err(invalid!("it should begin as s1_kite-dart_1000_0.35_1 does, unless it is from a newer version"));
    };
    let (regions, densities) = (vec![region.parse()?], vec![density.parse()?]);
    let mut sweep = Sweep { tilings: vec![name.parse()?], regions, densities, seed: number(seed)?, ..Sweep::default() };
    for field in fields {
        match field.split_at_checked(1).unwrap_or_default() {
            ("o", value) => {
                sweep.tilings = vec![Tiling::new(name, Some(&value.replace('.', "/").replace('x', ",").parse()?))?];
            }
            ("h", value) => sweep.neighbourhood = value.parse()?,
            ("r", value) => sweep.rules = vec![Rule::from_word(value)?],
            ("y", value) => sweep.symmetries = vec![value.parse()?],
            ("b", "") => sweep.surroundings = Surroundings::Bounded,
            ("t", "") => sweep.surroundings = Surroundings::Torus,
            ("g", value) => sweep.max_generations = Some(number(value)?),
            ("m", value) => sweep.max_reach = Some(number(value)?),
            ("s", value) => sweep.sites = Some(number(value)?),
            _ => return Err(invalid!("this version knows no field {}", quoted(field))),
        }
    }
    Ok(sweep.settings()?.remove(0))
}

impl FromStr for Setting {
    type Err = Error;

    fn from_str(text: &str) -> Result<Setting> {
        parse_setting(text.trim()).map_err(|cause| invalid!("{} is not a setting: {cause}", quoted(text)))
    }
}

/// What comes between a setting and a number.
pub(super) const BEFORE_NUMBER: &str = "_n";

impl Setting {
    pub(super) fn soup_id(&self, number: u64) -> String {
        format!("{self}{BEFORE_NUMBER}{number}")
    }
}

impl fmt::Display for Soup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.setting().soup_id(self.number()))
    }
}

impl FromStr for Soup {
    type Err = Error;

    fn from_str(text: &str) -> Result<Soup> {
        let parse = || {
            let parts = text.trim().rsplit_once(BEFORE_NUMBER);
            let (setting, last) = parts.ok_or_else(|| invalid!("an id looks like s1_kite-dart_1000_0.35_1_n42"))?;
            parse_setting(setting)?.soup(number(last)?)
        };
        parse().map_err(|cause| invalid!("{} is not a soup id: {cause}", quoted(text)))
    }
}
