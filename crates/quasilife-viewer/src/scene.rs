//! Ready-made things to start from.

use quasilife::{Error, Orientation, Pattern, Result, RunOptions, Site, Soup};
use serde::Serialize;

const GOSPER_GUN: &str =
    "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";

#[derive(Serialize)]
pub(super) struct Scene {
    id: &'static str,
    title: &'static str,
    caption: &'static str,
    /// From a random number.
    #[serde(skip)]
    make: fn(u64) -> Result<Pattern>,
    /// Generations a second.
    pub rate: f64,
    #[serde(skip)]
    pub framing: Framing,
}

/// What the view holds.
#[derive(Clone, Copy)]
pub(super) enum Framing {
    Pattern,
    /// So many edges round its start.
    Around(f64),
    /// So many edges round the pattern, wherever it goes.
    Following(f64),
    /// The trail of so many generations.
    WholeTrail(u64),
}

fn soup(id: &str) -> Result<Pattern> {
    id.parse::<Soup>()?.pattern()
}

fn object(name: &str) -> Result<Pattern> {
    Pattern::from_object(name, None, None, Site::default(), &RunOptions::default())
}

fn glider(tiling: &str, site: &str) -> Result<Pattern> {
    Pattern::from_object("goucher-glider", Some(&tiling.parse()?), None, site.parse()?, &RunOptions::default())
}

fn collision() -> Result<Pattern> {
    let (glider, options) = (object("Imai glider")?, RunOptions::default());
    let later = glider.advance(&39.into(), &options)?;
    glider.joined(&later.placed(None, Orientation::default().turned(180.0), &options)?)
}

pub(super) const SCENES: &[Scene] = &[
    Scene {
        id: "rosette",
        title: "Rosette",
        caption: "Conway's rule on Penrose's rhombs, from a soup with five mirrors.",
        make: |_| soup("s1_rhomb_2500_0.3_1_yfive-fold-mirror_n51"),
        rate: 8.0,
        framing: Framing::Pattern,
    },
    Scene {
        id: "soup",
        title: "Soup",
        caption: "Random kites and darts. Each time it is another.",
        make: |seed| soup(&format!("s1_kite-dart_4000_0.35_1_n{}", seed % 1_000_000)),
        rate: 15.0,
        framing: Framing::Pattern,
    },
    Scene {
        id: "two-state-glider",
        title: "A two-state Penrose glider",
        caption: "Its rule sees the kinds of tiles, and whether they share an edge. It is proved to fly straight for ever.",
        make: |_| object("two-state rhomb glider"),
        rate: 15.0,
        framing: Framing::Following(22.0),
    },
    Scene {
        id: "penrose-gun",
        title: "A Penrose gun",
        caption: "Under a rule of three states on rhombs, it fires four gliders every 54 generations.",
        make: |_| object("three-state rhomb gun"),
        rate: 15.0,
        framing: Framing::Around(70.0),
    },
    Scene {
        id: "bat",
        title: "The bat",
        caption: "An oscillator of period 4 on kites and darts.",
        make: |_| object("bat"),
        rate: 4.0,
        framing: Framing::Pattern,
    },
    Scene {
        id: "fireworks",
        title: "The fireworks",
        caption: "An oscillator of period 12 on rhombs.",
        make: |_| object("fireworks"),
        rate: 4.0,
        framing: Framing::Pattern,
    },
    Scene {
        id: "glider",
        title: "Goucher's glider",
        caption: "Under a rule of four states, it follows one ribbon of rhombs for ever.",
        make: |_| glider("rhomb", "0,0"),
        rate: 15.0,
        framing: Framing::Following(22.0),
    },
    Scene {
        id: "loop",
        title: "Goucher's loop",
        caption: "On kites and darts the same glider comes home, here after 100 tiles.",
        make: |_| glider("kite-dart", "1,2"),
        rate: 30.0,
        framing: Framing::WholeTrail(200),
    },
    Scene {
        id: "long-loop",
        title: "A fractal loop",
        caption: "This glider comes home after 3,700 tiles.",
        make: |_| glider("kite-dart", "34,2"),
        rate: 500.0,
        framing: Framing::WholeTrail(7400),
    },
    Scene {
        id: "hat-glider",
        title: "A glider on the hat",
        caption: "Edmond's glider, under a rule of four states, on the aperiodic tiling by hats.",
        make: |_| object("Edmond hat glider 1"),
        rate: 8.0,
        framing: Framing::Following(70.0),
    },
    Scene {
        id: "collision",
        title: "Two gliders meet",
        caption: "Imai's glider on rhombs, and a copy that was turned to face it. Only one flies on.",
        make: |_| collision(),
        rate: 8.0,
        framing: Framing::Pattern,
    },
    Scene {
        id: "gun",
        title: "The embedded gun",
        caption: "Gosper's gun, played where two families of ribbons cross.",
        make: |_| GOSPER_GUN.parse::<Pattern>()?.embedded("rhomb".parse()?, None),
        rate: 15.0,
        framing: Framing::Pattern,
    },
];

impl Scene {
    pub fn first() -> &'static Scene {
        &SCENES[0]
    }

    pub fn find(id: &str) -> Result<&'static Scene> {
        SCENES.iter().find(|scene| scene.id == id).ok_or_else(|| Error::Invalid(format!("there is no scene {id:?}")))
    }

    /// Whether a pattern's comments are a scene's caption.
    pub fn has_captioned(pattern: &Pattern) -> bool {
        SCENES.iter().any(|scene| pattern.comments() == [scene.caption])
    }

    /// A soup keeps its id as its name.
    pub fn pattern(&self, seed: u64) -> Result<Pattern> {
        let pattern = (self.make)(seed)?;
        let id = pattern.name().filter(|name| name.parse::<Soup>().is_ok()).map(String::from);
        Ok(pattern.with_notes(Some(id.as_deref().unwrap_or(self.title)), [self.caption]))
    }
}
