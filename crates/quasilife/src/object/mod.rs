//! What an object is: how ash is divided into objects, what each is called, and the catalogue of those that are known.

mod alone;
mod apgcodes;
mod catalogue;
mod colouring;
mod cycle;
mod description;
mod edge;
mod figure;
mod graph;
mod inventory;
mod labelling;
mod large;
mod pose;
mod rebuilding;
mod refinement;
mod separation;
mod sites;
mod species;
mod specimen;
mod word;

pub(crate) use alone::ObjectTrial;
pub(crate) use apgcodes::{Apgcodes, ships_in};
pub use catalogue::{Catalogue, Entry, GliderEntry, Variant};
pub(crate) use cycle::Cycle;
pub use description::Object;
pub(crate) use edge::EdgeDetector;
pub(crate) use figure::{Figure, TileCopy};
pub use graph::{ClassGraph, GraphVertex};
pub use inventory::{Find, Inventory};
pub(crate) use labelling::components;
pub use large::LargeOscillator;
pub(crate) use pose::{Outline, Pose};
pub(crate) use separation::Separator;
pub(crate) use species::Species;
pub(crate) use specimen::Specimen;
