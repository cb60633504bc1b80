//! Keys to the colours on a page.

use maud::{Markup, html};

use crate::Palette;
use crate::draw::Colour;
use crate::tiling::Shade;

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
    tile_key("A still life's or an oscillator's tiles", &["always alive", "alive now, but changing"])
}

/// For drawings of gliders, guns and collisions.
pub fn flight_key() -> Markup {
    tile_key(
        "Tiles in flight",
        &["alive, in state 1", "state 2", "state 3 (with five states or more, the later ones fade from orange)"],
    )
}
