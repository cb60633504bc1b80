//! Asking for memory before it is needed, since a failure to allocate would end the program without a word.

use crate::{Error, Result};

/// Fewer bytes than this are taken for granted.
const SURELY_THERE: usize = 64 << 20;

/// Whether the system would give so many more bytes. The memory is not touched, so asking is quick. It finds a cap such as
/// that of `ulimit -v`, but not one that is enforced only when memory is used.
fn is_available(bytes: u64) -> bool {
    let (bytes, mut trial) = (usize::try_from(bytes).unwrap_or(usize::MAX), Vec::<u8>::new());
    let is_given = bytes <= SURELY_THERE || std::hint::black_box(&mut trial).try_reserve_exact(bytes).is_ok();
    std::hint::black_box(&trial);
    is_given
}

/// Fails if the system would not give so many more bytes for each of some tiles.
pub(crate) fn check_room(tiles: usize, bytes_each: usize) -> Result<()> {
    check_room_for(tiles, "tiles one by one", bytes_each)
}

/// Fails if the system would not give so many more bytes for each of some things, which the error names.
pub(crate) fn check_room_for(count: usize, things: &str, bytes_each: usize) -> Result<()> {
    let bytes = count.saturating_mul(bytes_each);
    if is_available(bytes as u64) { Ok(()) } else { Err(shortage(count, things, bytes)) }
}

/// An empty list with room for so many things. Unlike a check, it is sure though other threads ask at the same time.
pub(crate) fn list_for<T>(count: usize, things: &str) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(count).map_err(|_| shortage(count, things, count.saturating_mul(size_of::<T>())))?;
    Ok(list)
}

fn shortage(count: usize, things: &str, bytes: usize) -> Error {
    Error::Limit(format!(
        "there is not enough memory for {count} {things}: it would take about {} MiB more",
        bytes >> 20
    ))
}

/// The memory that an engine may use unless it is told: `usual`, or under a lower cap, about half of what there is.
pub(crate) fn budget(usual: u64) -> u64 {
    if is_available(usual) {
        return usual;
    }
    let halves = std::iter::successors(Some(usual / 2), |bytes| Some(bytes / 2));
    halves.take_while(|&bytes| bytes > 0).find(|&bytes| is_available(bytes)).unwrap_or(0) / 2
}
