//! What stands behind one tab of the viewer: a pattern that is played and edited, its past, and the part of it in view.
//!
//! A page sends [`Message`]s and is sent [frames](Board::frame), never more than one ahead of what it has drawn. A *host* carries
//! those, and runs the board's [jobs](BoardJob): the server of `quasilife view`, or the workers of the static site. This crate serves
//! the hosts of its own version, and is no part of the promised API.

mod backup;
mod board;
mod clipping;
mod clock;
mod dots;
mod editing;
mod exporting;
mod forecast;
mod frame;
mod ghost;
mod hand;
mod history;
mod holding;
mod job;
mod label;
mod link;
mod loading;
mod looking;
mod menu;
mod news;
mod obeying;
mod order;
mod payload;
mod scene;
mod selecting;
mod sheet;
#[cfg(test)]
mod tests;
mod timeline;
mod undoing;
mod viewport;
mod visible;

pub use board::Board;
pub use job::{BoardJob, JobStarter, RunningJob};
pub use menu::{menu, thumbnail};
pub use order::Message;
