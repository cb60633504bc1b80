//! The states in which a soup's live tiles start.

use std::str::FromStr;

use crate::error::{invalid, quoted};
use crate::{Error, Result, Rule};

/// The states in which a soup's live tiles start, each as likely as the others. The default is state 1 alone.
///
/// It parses from a number or from `all`.
///
/// ```
/// use quasilife::{StartStates, Sweep};
/// let mut sweep = Sweep::default();
/// (sweep.rules, sweep.start_states) = (vec!["goucher".parse()?], StartStates::All);
/// assert_eq!(sweep.settings()?[0].to_string(), "s1_kite-dart_1000_0.35_1_rgoucher_k3");
/// # Ok::<(), quasilife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StartStates {
    /// From state 1 to this one, which the rule must have.
    UpTo(u8),
    /// Every state of the rule but the dead one.
    All,
}

impl StartStates {
    /// The highest of them under a rule.
    pub(super) fn last(self, rule: &Rule) -> Result<u8> {
        let highest = (rule.states() - 1) as u8;
        match self {
            StartStates::All => Ok(highest),
            StartStates::UpTo(last) if (1..=highest).contains(&last) => Ok(last),
            StartStates::UpTo(last) => Err(invalid!(
                "soups cannot start in {last} states: besides the dead state, the rule {} has {highest}",
                quoted(&rule.to_string())
            )),
        }
    }
}

impl Default for StartStates {
    fn default() -> StartStates {
        StartStates::UpTo(1)
    }
}

impl FromStr for StartStates {
    type Err = Error;

    fn from_str(text: &str) -> Result<StartStates> {
        match text.trim().parse() {
            Ok(last @ 1..) => Ok(StartStates::UpTo(last)),
            _ if text.trim().eq_ignore_ascii_case("all") => Ok(StartStates::All),
            _ => Err(invalid!("give a number of start states from 1 to 255, or all, not {}", quoted(text))),
        }
    }
}
