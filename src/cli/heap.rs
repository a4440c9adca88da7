//! Moves glibc's heap to huge pages once the sources are large. Page faults would take a fifth of the time for a large
//! source, while a small one would lose more by clearing a huge page than it gains. mimalloc is slower at every size
//! and takes more memory.

#![allow(unsafe_code, reason = "it calls the C library")]

use std::sync::atomic::{AtomicUsize, Ordering};

/// The total size of the sources from which huge pages pay off.
const MIN_SOURCE_SIZE: usize = 12 << 10;

/// Called with the size of each source before it is read.
pub fn expect(bytes: usize) {
    static TOTAL: AtomicUsize = AtomicUsize::new(0);
    let before = TOTAL.fetch_add(bytes, Ordering::Relaxed);
    if (before..before.saturating_add(bytes)).contains(&MIN_SOURCE_SIZE) {
        use_huge_pages();
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn use_huge_pages() {
    const HUGE_PAGE: usize = 2 << 20;
    const RESERVE: usize = 32 << 20;
    // SAFETY: These change only how memory is obtained, and if one fails the heap works as before.
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, RESERVE as libc::c_int);
        libc::mallopt(libc::M_MMAP_THRESHOLD, (RESERVE / 2) as libc::c_int);
        // Allocating a block larger than the free space grows the heap by `RESERVE`. The block is then extended,
        // without being touched, to the next huge page boundary, so that later allocations start there.
        let filler = libc::malloc(HUGE_PAGE / 8);
        let start = filler.map_addr(|address| (address + HUGE_PAGE / 4).next_multiple_of(HUGE_PAGE));
        libc::madvise(start, RESERVE - 2 * HUGE_PAGE, libc::MADV_HUGEPAGE);
        std::hint::black_box(libc::realloc(filler, start.addr() - filler.addr()));
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn use_huge_pages() {}
