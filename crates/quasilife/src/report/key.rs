//! Keys to the colours on a page.

use maud::{Markup, html};

use crate::draw::Colour;
use crate::tiling::Shade;
use crate::{Palette, Rule};

/// A square of each colour, and what it means. Squares follow the dark theme as drawings do.
pub fn colour_key(title: &str, meanings: impl IntoIterator<Item = (Vec<Colour>, String)>) -> Markup {
    html! {
        p.key {
            (title) ":"
            @for (colours, meaning) in meanings {
                " " span { @for colour in colours { svg { rect width="100%" height="100%" fill=(colour) {} } } (meaning) }
            }
        }
    }
}

/// The meanings of the first few live colours.
fn tile_key(title: &str, live: &[&str]) -> Markup {
    let fill = |shade, state| Palette::Light.colours().fill(shade, state, 4);
    let live = live.iter().zip(1..).map(|(&meaning, state)| (vec![fill(Shade::Plain, state)], meaning.into()));
    let dead = [Shade::Plain, Shade::Shaded].map(|shade| fill(shade, 0));
    colour_key(title, live.chain([(dead.into(), "dead, shaded by shape".into())]))
}

/// For drawings of what stays in one place.
pub fn object_key() -> Markup {
    tile_key("An object's tiles", &["always alive, or of a spaceship", "alive now, but changing"])
}

/// For drawings of gliders, guns and collisions, under some rules.
pub fn flight_key(rules: impl IntoIterator<Item = impl ToString>) -> Markup {
    let states = rules.into_iter().filter_map(|rule| Some(rule.to_string().parse::<Rule>().ok()?.states())).max();
    let meanings: &[&str] = match states {
        Some(2) => &["alive"],
        Some(3) => &["alive, in state 1", "state 2"],
        _ => &["alive, in state 1", "state 2", "state 3 (with five states or more, the later ones fade from orange)"],
    };
    tile_key("Tiles in flight", meanings)
}
