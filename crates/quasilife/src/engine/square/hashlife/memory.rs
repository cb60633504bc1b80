//! Two hints to the machine. HashLife spends its time waiting for memory, and neither hint can change a result.
#![allow(unsafe_code)]

/// Starts to bring `items[index]` into the cache. The index may be out of range.
#[inline(always)]
pub(super) fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, and it neither reads nor faults at any address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
        if size_of::<T>() > align_of::<T>() {
            // The item may straddle two cache lines.
            _mm_prefetch::<_MM_HINT_T0>(address.wrapping_add(1).cast::<i8>().wrapping_sub(1));
        }
    }
    let _ = address;
}

/// Asks for huge pages behind a vector's capacity, which saves most page faults and address translations.
pub(super) fn prefer_huge_pages<T>(items: &mut Vec<T>) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = items.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let length = (items.capacity() * size_of::<T>()).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        #[cfg(target_os = "linux")]
        // SAFETY: the range lies within the vector's allocation, and this advice leaves its contents as they are.
        unsafe {
            libc::madvise(start.add(skipped).cast(), length, libc::MADV_HUGEPAGE);
        }
    }
}
