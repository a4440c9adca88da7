//! Suits the heap to the size of the job. Page faults would take a fifth of the time for a large source, and a small
//! one would lose more by clearing a huge page than it gains.

#![allow(unsafe_code, reason = "it calls the C library")]

use std::sync::atomic::{AtomicUsize, Ordering};

/// How many bytes of source are worth huge pages.
const LARGE: usize = 12 << 10;

/// Hears of each source before it is read.
pub fn expect(bytes: usize) {
    static TOTAL: AtomicUsize = AtomicUsize::new(0);
    let before = TOTAL.fetch_add(bytes, Ordering::Relaxed);
    if (before..before.saturating_add(bytes)).contains(&LARGE) {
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
        // A block too large for what is left makes the heap grow. Then it is stretched, untouched, to where a huge
        // page can start.
        let filler = libc::malloc(HUGE_PAGE / 8);
        let start = filler.map_addr(|address| (address + HUGE_PAGE / 4).next_multiple_of(HUGE_PAGE));
        libc::madvise(start, RESERVE - 2 * HUGE_PAGE, libc::MADV_HUGEPAGE);
        std::hint::black_box(libc::realloc(filler, start.addr() - filler.addr()));
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn use_huge_pages() {}
