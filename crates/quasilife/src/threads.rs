//! Threads. Without the feature of that name, all work is done on the caller's.

use crate::Result;

/// How many threads to use when so many are wanted. 0 wants one for each core.
pub(crate) fn count(wanted: usize) -> usize {
    match wanted {
        _ if cfg!(not(feature = "threads")) => 1,
        0 => std::thread::available_parallelism().map_or(1, std::num::NonZero::get),
        _ => wanted,
    }
}

/// The result of some work on each item, in order, from at most so many threads.
#[cfg(feature = "threads")]
pub(crate) fn map<T: Send, U: Send>(
    threads: usize,
    items: Vec<T>,
    work: impl Fn(T) -> Result<U> + Send + Sync,
) -> Result<Vec<U>> {
    use rayon::prelude::*;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(std::io::Error::other)?;
    pool.install(|| items.into_par_iter().map(work).collect())
}

#[cfg(not(feature = "threads"))]
pub(crate) fn map<T, U>(_threads: usize, items: Vec<T>, work: impl Fn(T) -> Result<U>) -> Result<Vec<U>> {
    items.into_iter().map(work).collect()
}

/// Does some work with a stack of so many bytes.
#[cfg(feature = "threads")]
pub(crate) fn with_stack<T: Send>(bytes: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work)?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The caller's stack has to do.
#[cfg(not(feature = "threads"))]
pub(crate) fn with_stack<T>(_bytes: usize, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work()
}
