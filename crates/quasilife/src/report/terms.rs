//! The words that pages explain, beside the parts that use them. They follow the manual's definitions.

use maud::{Markup, html};

use crate::Tiling;
use crate::soup::distinct;

/// A word and its meaning.
pub type Term = (&'static str, &'static str);

pub const SOUP: Term =
    ("soup", "a random start: some tiles round one place, each alive with a chance called the density");
pub const SETTING: Term = ("setting", "what some soups share: tiling, rule, size, density and so on");
pub const SITE: Term = ("site", "the place in the tiling where a soup is put");
pub const ASH: Term =
    ("ash", "what is left when a soup has settled, that is, begun to repeat. Its population is its live tiles");
pub const LIFETIME: Term = ("lifetime", "the generation at which a soup settles");
pub const REACH: Term = ("reach", "how many tiles were in a soup at its start, alive or dead, or ever came alive");
pub const ASH_DENSITY: Term = ("ash density", "the live tiles of the ash, over the reach");
pub const UNSETTLED: Term =
    ("unsettled", "still not repeating at the limit on time or reach, and so left out of all but the late figures");
pub const LATE_DENSITY: Term =
    ("late density", "the share of an unsettled soup's starting tiles that are alive late in its run");
pub const LATE_ACTIVITY: Term = ("late activity", "the share of them that then change in a generation");
pub const OBJECT: Term =
    ("object", "a part of the ash that lives by itself: a still life, an oscillator or a spaceship");
pub const PERIOD: Term = ("period", "the generations after which something is as it was");
pub const TRIVIAL: Term = ("trivial", "only oscillators of shorter periods that touch");
pub const CODE: Term = ("code", "an object's tiling, period, tiles ever alive and least population, as in kd-p4-14-6");
pub const CLASS: Term =
    ("class", "objects whose tiles touch alike and go through the same states, whatever their shapes");
pub const FORM: Term = ("form", "one exact shape. The forms of a class are its variants");
pub const ROTOR: Term = ("rotor", "the tiles of an oscillator that change");
pub const HEAT: Term = ("heat", "the mean number of tiles that change in a generation");
pub const GRAPH: Term = (
    "graph",
    "what defines a class. Each tile is a dial, filled for the generations in which it is alive, and lines join neighbours",
);

pub const FATE: Term = (
    "fate",
    "what becomes of a start. It has settled; or it ends in gliders, and settles once they are taken off; or its population grows in step with time, \
     which is linear, or faster, which is explosive; or a limit or a short cut leaves it undecided",
);
pub const SEED: Term = ("seeds", "the small random starts that each rule is tried on");

pub fn explained(terms: &[Term]) -> Markup {
    html! { p.terms { @for (word, meaning) in terms { span { dfn { (word) } ": " (meaning) ". " } } } }
}

/// What the names of some tilings stand for, each once.
pub fn tiling_titles<'a>(tilings: impl IntoIterator<Item = &'a Tiling>) -> Markup {
    let kinds = Vec::from_iter(tilings.into_iter().map(|tiling| (tiling.name(), tiling.kind().title())));
    // "Hats" says no more than "hat".
    let kinds = Vec::from_iter(kinds.into_iter().filter(|(name, title)| title.to_lowercase() != format!("{name}s")));
    html! { p { @for (name, title) in distinct(&kinds) { dfn { (name) } ": " (title) ". " } } }
}

pub fn where_to_paste() -> Markup {
    html! {
        p {
            "The " dfn { "word" } " under a drawing builds it again, and a click selects it. Paste it into the page that " code { "quasilife view" } " opens, or give it to "
            code { "quasilife run --object WORD -o object.gif" } "."
        }
    }
}
