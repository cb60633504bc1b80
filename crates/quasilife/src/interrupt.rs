//! Stopping a long job from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

/// A flag that long jobs look at often. Clones share it, so one thread can stop another's work.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Asks every job that holds this flag to stop.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`raise`](Self::raise) has been called.
    pub fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// It is raised when the result is dropped, so that workers stop however their caller's scope ends.
    pub(crate) fn raise_on_drop(&self) -> impl Drop {
        struct RaiseOnDrop<'a>(&'a Interrupt);
        impl Drop for RaiseOnDrop<'_> {
            fn drop(&mut self) {
                self.0.raise();
            }
        }
        RaiseOnDrop(self)
    }

    /// The least of some things that are slow to make, unless it is raised between two of them.
    pub(crate) fn least<T: Ord>(&self, things: impl Iterator<Item = T>) -> Result<Option<T>> {
        self.consume(things, |things| things.min())
    }

    /// What some work makes of many things, unless it is raised between two of them.
    pub(crate) fn consume<T, U>(
        &self,
        things: impl IntoIterator<Item = T>,
        work: impl FnOnce(&mut dyn Iterator<Item = T>) -> U,
    ) -> Result<U> {
        let made = work(&mut things.into_iter().take_while(|_| !self.is_raised()));
        self.check().map(|()| made)
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_raised() { Err(Error::Interrupted) } else { Ok(()) }
    }
}
