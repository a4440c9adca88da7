//! Moves glibc's heap to huge pages once the sources are large. Page faults would take a fifth of the time for a large
//! source, while a small one would lose more by clearing a huge page than it gains. mimalloc is slower at every size
//! and takes more memory.

#![allow(unsafe_code, reason = "it calls the C library")]

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The total size of the sources from which huge pages pay off.
const MIN_SOURCE_SIZE: usize = 12 << 10;

/// The command calls this with the size of each source before it is read. Each thread has its own part of the heap.
pub fn expect(bytes: usize) {
    static TOTAL: AtomicUsize = AtomicUsize::new(0);
    thread_local!(static HAS_HUGE_PAGES: Cell<bool> = const { Cell::new(false) });
    if TOTAL.fetch_add(bytes, Ordering::Relaxed) + bytes >= MIN_SOURCE_SIZE && !HAS_HUGE_PAGES.replace(true) {
        use_huge_pages();
    }
}

#[cfg(all(feature = "cli", target_os = "linux", target_env = "gnu"))]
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

#[cfg(not(all(feature = "cli", target_os = "linux", target_env = "gnu")))]
fn use_huge_pages() {}
