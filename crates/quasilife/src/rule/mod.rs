//! Rules: reading, printing and evaluating them.
//!
//! Every rule is a function of a tile's state and of one number, its *tally*: the sum of the weights of its neighbours'
//! states. State 0 is dead, weighs nothing and stays dead at a tally of 0, so empty space needs no work. A table that
//! counts dead neighbours also needs to know how many neighbours the tile has.
//!
//! Only this module and the engines know that. Everything else asks [`Rule::next_state`].

#[cfg(test)]
mod arbitrary;
pub(crate) mod circuit;
mod life_like;
mod names;
mod range;
mod table;

use std::fmt;
use std::io::Read;

use std::str::FromStr;
use std::sync::{Arc, LazyLock};

#[cfg(test)]
pub(crate) use arbitrary::{any_rule, dead_counting_rule, generations_rule, life_like_rule, table_rule};
use circuit::Transition;
pub(crate) use life_like::LifeLike;
pub(crate) use names::{is_spelled_rule, well_known_word};
pub(crate) use range::RuleEntry;
pub use range::RuleRange;
use table::RuleTable;

use crate::error::{invalid, quoted};
use crate::foreign::foreign_kind;
use crate::tiling::{Index, MAX_NEIGHBOURS, Patch};
use crate::{Error, Result};

/// A state fits a byte.
const MAX_STATES: usize = 256;
/// The most bytes in a rule file.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// What a tile becomes, given its neighbours: a Life-like rule, a Generations rule or a table.
/// The default is Conway's, B3/S23. Whatever a rule prints parses back to it.
///
/// ```
/// use quasilife::Rule;
/// assert_eq!("23/3".parse::<Rule>()?, Rule::default());
/// assert_eq!("b3s(10)32".parse::<Rule>()?.to_string(), "B3/S23(10)");
/// assert_eq!("/2/4".parse::<Rule>()?.to_string(), "B2/S/C4");
/// assert_eq!(Rule::from_table("0 n1>=2 -> 1 \n 1 -> 2")?.states(), 3);
/// # Ok::<(), quasilife::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule(RuleKind);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum RuleKind {
    LifeLike(LifeLike),
    /// With the last state, which is 2 or more. A tile that fails to survive ages through the states, and then is dead.
    Generations(LifeLike, u8),
    Table(Arc<RuleTable>),
}

impl Rule {
    /// Goucher's four-state rule, which has a glider on every tiling by quadrilaterals.
    pub fn goucher() -> Rule {
        static GOUCHER: LazyLock<Rule> =
            LazyLock::new(|| Rule::from_table(include_str!("goucher.rule")).expect("the shipped table is sound"));
        GOUCHER.clone()
    }

    /// The rule that the text of a rule file describes.
    pub fn from_table(text: &str) -> Result<Rule> {
        Ok(Rule(RuleKind::Table(Arc::new(RuleTable::parse(text)?))))
    }

    /// The text of a rule file that does what this rule does.
    ///
    /// ```
    /// assert_eq!("B3/S2".parse::<quasilife::Rule>()?.table(), "states 2\n0 n1==3 -> 1\n1 n1==2 -> 1\n");
    /// # Ok::<(), quasilife::Error>(())
    /// ```
    pub fn table(&self) -> String {
        let living = |rule: &LifeLike| -> Vec<_> {
            let cases =
                [0, 1].into_iter().flat_map(|state| (0..=MAX_NEIGHBOURS as u32).map(move |count| (state, count)));
            let cases = cases.filter(|&(state, count)| rule.lives(state == 1, count));
            cases.map(|(state, count)| format!("{state} n1=={count} -> 1")).collect()
        };
        let mut rows = match &self.0 {
            RuleKind::LifeLike(rule) => living(rule),
            RuleKind::Generations(rule, last) => {
                let ageing = (1..*last).map(|state| format!("{state} -> {}", state + 1));
                living(rule).into_iter().chain(ageing).collect()
            }
            RuleKind::Table(table) => table.rows(),
        };
        if rows.is_empty() {
            rows.push("any -> 0".into());
        }
        format!("states {}\n{}\n", self.states(), rows.join("\n"))
    }

    /// The rule that the bytes of a rule file describe.
    pub fn read_table(source: impl Read) -> Result<Rule> {
        let mut bytes = Vec::new();
        if source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
            return Err(Error::Limit(format!("a rule file holds at most {} MiB", MAX_FILE_BYTES >> 20)));
        }
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        Rule::from_table(&text).map_err(|error| match foreign_kind(&text, &bytes) {
            Some(kind) => {
                Error::Unsupported(format!("this is not a table with rows such as 0 n1=3 -> 1: it is {kind}"))
            }
            None => error,
        })
    }

    /// The rule of this name or, if there is none, the table in the file of this name. A file also comes before a
    /// well-known name such as `maze`, other than Life's.
    #[cfg(feature = "files")]
    pub fn named_or_loaded(text: &str) -> Result<Rule> {
        let path = std::path::Path::new(text);
        let has_extension = path.extension().is_some_and(|end| end == "rule" || end == "txt" || end == "table");
        let load = || Rule::read_table(std::fs::File::open(path)?);
        let has_nickname = well_known_word(text).is_some_and(|word| word != Rule::default().word());
        match text.parse() {
            Ok(_) if has_nickname && path.is_file() => load().map_err(|error| error.in_file(path)),
            Err(_) if has_extension || path.exists() => load().map_err(|error| error.in_file(path)),
            named => named,
        }
    }

    /// This rule as one word of lower-case letters, digits and dots, such as `b3s23`.
    pub fn word(&self) -> String {
        let counts = |rule: &LifeLike| {
            let [birth, survival] = rule.spelled([".", ""]);
            format!("b{birth}s{survival}")
        };
        match &self.0 {
            RuleKind::LifeLike(rule) => counts(rule),
            RuleKind::Generations(rule, _) => format!("{}c{}", counts(rule), self.states()),
            RuleKind::Table(_) if *self == Rule::goucher() => "goucher".into(),
            RuleKind::Table(table) => table.word(),
        }
    }

    /// The rule whose [`word`](Self::word) this is.
    pub fn from_word(word: &str) -> Result<Rule> {
        let rule: Rule = word.parse()?;
        if rule.word() == word { Ok(rule) } else { Err(invalid!("{} is not the word for a rule", quoted(word))) }
    }

    /// Its name in Golly's files. Golly 3 reads a Generations rule only as survivals, births and states: `/2/4`.
    pub(crate) fn golly_name(&self) -> String {
        let spelled = self.generations().map(|rule| rule.spelled(["(", ")"]));
        spelled.map_or_else(|| self.to_string(), |[birth, survival]| format!("{survival}/{birth}/{}", self.states()))
    }

    /// This rule for tiles with at most so many neighbours, spelled without the counts that they cannot have.
    pub(crate) fn without_counts_above(&self, most: u32) -> Rule {
        let possible = (2 << most) - 1;
        let limited = |rule: LifeLike| LifeLike { birth: rule.birth & possible, survival: rule.survival & possible };
        match self.0 {
            RuleKind::LifeLike(rule) => limited(rule).into(),
            RuleKind::Generations(rule, last) => Rule(RuleKind::Generations(limited(rule), last)),
            RuleKind::Table(_) => self.clone(),
        }
    }

    /// How many states a tile can be in, the dead one included.
    pub fn states(&self) -> usize {
        match &self.0 {
            RuleKind::LifeLike(_) => 2,
            RuleKind::Generations(_, last) => usize::from(*last) + 1,
            RuleKind::Table(table) => table.states(),
        }
    }

    /// The birth and survival sets, if they are the whole rule.
    pub(crate) fn life_like(&self) -> Option<LifeLike> {
        match self.0 {
            RuleKind::LifeLike(rule) => Some(rule),
            _ => None,
        }
    }

    /// The Life-like rule that it means, even if it is written as a table.
    pub(crate) fn equivalent_life_like(&self) -> Option<LifeLike> {
        match &self.0 {
            RuleKind::Table(table) => table.life_like(),
            _ => self.life_like(),
        }
    }

    /// The birth and survival sets of a Generations rule with three states or more.
    pub(crate) fn generations(&self) -> Option<LifeLike> {
        match self.0 {
            RuleKind::Generations(rule, _) => Some(rule),
            _ => None,
        }
    }

    /// The next state of a tile that is complete in its patch, from the present state of any tile.
    #[inline]
    pub(crate) fn next_state(&self, patch: &Patch, tile: Index, state_of: impl Fn(Index) -> u8) -> u8 {
        let states = patch.neighbours(tile).iter().map(|&neighbour| state_of(neighbour));
        let tally = match &self.0 {
            RuleKind::Table(table) => states.map(|state| table.weight(state)).sum(),
            _ => states.map(|state| u64::from(state == 1)).sum(),
        };
        self.by_tally(state_of(tile), tally, patch.neighbours(tile).len())
    }

    /// Bit n says whether n neighbours in state 1 and no other live ones bring a tile alive. None if that depends on the tile.
    pub(crate) fn birth_counts(&self, most: usize) -> Option<u64> {
        let bit = |count: u64| u64::from(self.by_tally(0, count * self.weight(1), most) != 0) << count;
        (!self.counts_dead()).then(|| (0..=most as u64).map(bit).sum())
    }

    /// No dead tile with fewer neighbours than this that are not dead comes alive.
    pub(crate) fn fewest_for_birth(&self) -> usize {
        match &self.0 {
            RuleKind::LifeLike(rule) | RuleKind::Generations(rule, _) => rule.birth.trailing_zeros() as usize,
            RuleKind::Table(_) => 1,
        }
    }

    /// What a neighbour in `state` adds to a tile's tally.
    #[inline]
    pub(crate) fn weight(&self, state: u8) -> u64 {
        match &self.0 {
            RuleKind::LifeLike(_) | RuleKind::Generations(..) => u64::from(state == 1),
            RuleKind::Table(table) => table.weight(state),
        }
    }

    /// Whether it has `n0`. Then what a dead tile beside a live one becomes depends on how many neighbours it has.
    #[inline]
    pub(crate) fn counts_dead(&self) -> bool {
        matches!(&self.0, RuleKind::Table(table) if table.counts_dead())
    }

    /// A tile's next state, from its tally. Its number of neighbours matters only if the rule [counts dead ones](Self::counts_dead).
    #[inline]
    pub(crate) fn by_tally(&self, state: u8, tally: u64, neighbours: usize) -> u8 {
        match &self.0 {
            RuleKind::LifeLike(rule) => u8::from(rule.lives(state == 1, tally as u32)),
            RuleKind::Generations(rule, _) if state < 2 && rule.lives(state == 1, tally as u32) => 1,
            RuleKind::Generations(_, last) if state == 0 || state == *last => 0,
            RuleKind::Generations(..) => state + 1,
            RuleKind::Table(table) => table.next(state, tally, neighbours),
        }
    }

    /// How many different sums of neighbours it looks at.
    fn counters(&self) -> usize {
        match &self.0 {
            RuleKind::LifeLike(_) | RuleKind::Generations(..) => 1,
            RuleKind::Table(table) => table.counters(),
        }
    }

    /// A bit for each of those sums that counts a neighbour in `state`.
    fn counted_by(&self, state: u8) -> u32 {
        match &self.0 {
            RuleKind::LifeLike(_) | RuleKind::Generations(..) => u32::from(state == 1),
            RuleKind::Table(table) => table.counted_by(state),
        }
    }

    /// What [`by_tally`](Self::by_tally) gives, in the form that circuits are made from.
    fn transitions(&self, state: u8) -> Vec<Transition> {
        let (rule, last) = match (&self.0, self.equivalent_life_like()) {
            (RuleKind::Table(table), None) => return table.transitions(state),
            (RuleKind::Generations(rule, last), _) => (*rule, *last),
            (_, rule) => (rule.expect("the other kinds are Life-like"), 1),
        };
        let lives_at = |sums| Transition { conditions: vec![(0, sums)], next: 1 };
        let ages = Transition { conditions: Vec::new(), next: if state == last { 0 } else { state + 1 } };
        match state {
            0 => vec![lives_at(rule.birth)],
            1 => vec![lives_at(rule.survival), ages],
            _ => vec![ages],
        }
    }
}

impl Default for Rule {
    fn default() -> Rule {
        LifeLike::CONWAY.into()
    }
}

impl From<LifeLike> for Rule {
    fn from(rule: LifeLike) -> Rule {
        Rule(RuleKind::LifeLike(rule))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            RuleKind::LifeLike(rule) => rule.fmt(f),
            RuleKind::Generations(rule, _) => write!(f, "{rule}/C{}", self.states()),
            RuleKind::Table(_) => f.write_str(&self.word()),
        }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rule> {
        let name: String = text.split_whitespace().collect();
        let name = name.to_ascii_lowercase();
        // Golly takes an underscore for the slash.
        let spelled = if names::starts_with_counts(&name) { name.replace('_', "/") } else { name.clone() };
        parse(well_known_word(&name).unwrap_or(&spelled)).map_err(|error| {
            let cause = names::foreign_notation(&spelled).map_or_else(|| error.to_string(), String::from);
            invalid!("the rule {} is not supported: {cause}", quoted(text.trim()))
        })
    }
}

fn parse(name: &str) -> Result<Rule> {
    if name == "goucher" {
        return Ok(Rule::goucher());
    }
    if RuleTable::is_word(name) {
        return Ok(Rule(RuleKind::Table(Arc::new(RuleTable::from_word(name)?))));
    }
    let (counts, states) = split_off_states(name);
    let rule = parse_life_like(counts)?;
    match states.parse::<usize>() {
        Ok(2) => Ok(rule.into()),
        Ok(states @ 3..=MAX_STATES) => Ok(Rule(RuleKind::Generations(rule, (states - 1) as u8))),
        _ => Err(invalid!("the number of states must be from 2 to {MAX_STATES}")),
    }
}

/// A name without its number of states, and that number: from `b2/s/c4`, `b2sg4`, `/2/4` or `g4b2s`.
fn split_off_states(name: &str) -> (&str, &str) {
    let is_digit = |c: char| c.is_ascii_digit();
    if let Some(rest) = name.strip_prefix(['g', 'c']).filter(|rest| rest.starts_with(is_digit)) {
        let (states, counts) = rest.split_at(rest.find(|c| !is_digit(c)).unwrap_or(rest.len()));
        return (counts.trim_start_matches('/'), states);
    }
    let (before, states) = name.split_at(name.trim_end_matches(is_digit).len());
    match (before.strip_suffix(['c', 'g']), before.strip_suffix('/')) {
        (Some(counts), _) if !states.is_empty() => (counts.strip_suffix('/').unwrap_or(counts), states),
        (_, Some(counts)) if counts.contains(['/', 'b']) => (counts, states),
        _ => (name, "2"),
    }
}

fn parse_life_like(name: &str) -> Result<LifeLike> {
    let halves = |rest, letter| str::split_once(rest, letter).map(|(a, b)| (a.strip_suffix('/').unwrap_or(a), b));
    let counts = if let Some(rest) = name.strip_prefix('b') {
        halves(rest, 's')
    } else if let Some(rest) = name.strip_prefix('s') {
        halves(rest, 'b').map(|(survival, birth)| (birth, survival))
    } else {
        name.split_once('/').map(|(survival, birth)| (birth, survival))
    };
    let (birth, survival) = counts.ok_or_else(|| invalid!("expected a rule such as B3/S23, B2/S/C4 or goucher"))?;
    LifeLike::from_counts(birth, survival)
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_rules_table_does_what_the_rule_does(
            rule in proptest::prop_oneof![any_rule(12), dead_counting_rule(12)],
            draws in proptest::collection::vec(0..600usize, 12),
        ) {
            let table = Rule::from_table(&rule.table()).unwrap();
            let neighbours: Vec<_> = draws.iter().map(|&draw| if draw < 300 { 1 } else { (draw % rule.states()) as u8 }).collect();
            for (state, count) in (0..rule.states()).flat_map(|state| (1..=12).map(move |count| (state as u8, count))) {
                let next = |rule: &Rule| rule.by_tally(state, neighbours[..count].iter().map(|&own| rule.weight(own)).sum(), count);
                proptest::prop_assert_eq!(next(&table), next(&rule));
            }
        }
    }

    #[test]
    fn every_common_spelling_of_life_is_life() {
        for text in ["B3/S23", "b3s23", "23/3", "S23/B3", "s32b3", "Life", " B3 / S23 "] {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), "B3/S23", "{text}");
        }
    }

    #[test]
    fn a_count_above_nine_stands_in_brackets() {
        let bracketed: Rule = "B3/S23(10)".parse().unwrap();
        let plain: Rule = "B3/S2310".parse().unwrap();
        assert_eq!([0, 1, 2, 10].map(|tally| bracketed.by_tally(1, tally, 12)), [0, 0, 1, 1]);
        assert_eq!([0, 1, 2, 10].map(|tally| plain.by_tally(1, tally, 12)), [1, 1, 1, 0]);
    }

    #[test]
    fn b0_is_refused_with_the_reason() {
        assert!("B03/S23".parse::<Rule>().unwrap_err().to_string().contains("empty space comes alive"));
    }

    #[test]
    fn a_malformed_rule_is_refused_by_name() {
        for text in ["", "B3", "3", "B3/S2x", "B3/S(10", "B3/S(64)", "B3/S()", "B2a/S12", "WireWorld", "B3/Sé"] {
            assert!(text.parse::<Rule>().unwrap_err().to_string().contains(text), "{text}");
        }
    }

    #[test]
    fn every_common_spelling_of_a_generations_rule_is_that_rule() {
        for text in ["B2/S345/C4", "345/2/4", "b2s345c4", "B2/S345/4", "B2/S345/G4", "g4b2s345", "S345/B2/C4"] {
            assert_eq!(text.parse::<Rule>().unwrap().to_string(), "B2/S345/C4", "{text}");
        }
        assert_eq!("23/3/2".parse::<Rule>().unwrap(), Rule::default());
        for text in ["/2/1", "/2/257", "/2/", "B2/S/C", "/02/4", "g4", "/2/4/4"] {
            assert!(text.parse::<Rule>().is_err(), "{text}");
        }
    }

    #[test]
    fn under_generations_only_state_one_counts_and_the_rest_age() {
        let rule: Rule = "B2/S3/C4".parse().unwrap();
        assert_eq!([0, 1, 2, 3].map(|state| rule.weight(state)), [0, 1, 0, 0]);
        assert_eq!([0, 1, 2, 3].map(|state| rule.by_tally(state, 2, 8)), [1, 2, 3, 0]);
        assert_eq!([0, 1, 2, 3].map(|state| rule.by_tally(state, 3, 8)), [0, 1, 3, 0]);
        assert_eq!([254, 255].map(|state| "/2/256".parse::<Rule>().unwrap().by_tally(state, 2, 8)), [255, 0]);
    }

    #[test]
    fn every_kind_of_rule_has_a_shell_safe_word_that_gives_it_back() {
        let table = Rule::from_table("states 5\n* n1+n2 != 0, n3 < 2 -> 1\n1 n2=3 -> 2\n2 -> 0").unwrap();
        let named = ["Life", "B3(12)/S23(10)(11)", "B/S", "B2/S(10)/C4", "Goucher"].map(|name| name.parse().unwrap());
        let words = ["b3s23", "b3.12s23.10.11", "bs", "b2s.10c4", "goucher", "t5.anyn1p2ne0n3lt2to1.1n2eq3to2.2to0"];
        for (rule, word) in named.into_iter().chain([table]).zip(words) {
            assert_eq!(Rule::word(&rule), word);
            assert_eq!(Rule::from_word(word).unwrap(), rule);
            assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
        }
        assert!(Rule::from_word("b3s32").is_err());
    }
}
