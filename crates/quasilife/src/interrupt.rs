//! Stopping a long job from outside.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// A flag that long jobs look at often. Clones share it, so one thread can stop another's work.
#[derive(Clone, Debug, Default)]
pub struct Interrupt {
    flag: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Interrupt {
    /// Asks every job that holds this flag to stop.
    pub fn raise(&self) {
        self.flag.store(true, Ordering::Relaxed);
    }

    /// Whether [`raise`](Self::raise) has been called.
    pub fn is_raised(&self) -> bool {
        self.flag.load(Ordering::Relaxed) || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// What some work has given, or None if it was interrupted only by this one's time limit.
    pub(crate) fn in_time<T>(&self, given: Result<T>) -> Result<Option<T>> {
        match given {
            Err(Error::Interrupted) if self.is_raised() && !self.flag.load(Ordering::Relaxed) => Ok(None),
            given => given.map(Some),
        }
    }

    /// A clone that also counts as raised once any time limit has passed. It reads the clock, so it is not for inner loops.
    pub(crate) fn or_after(&self, time_limit: Option<Duration>) -> Interrupt {
        Interrupt { flag: self.flag.clone(), deadline: time_limit.and_then(|limit| Instant::now().checked_add(limit)) }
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
