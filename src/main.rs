//! With glibc, Rust's own start-up reads `/proc/self/maps` and sets up a signal stack, which takes a fifth as long as
//! checking a small file. There the program starts as a C program does.

#![cfg_attr(all(target_os = "linux", target_env = "gnu"), no_main)]

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[unsafe(no_mangle)]
extern "C" fn main() -> libc::c_int {
    // SAFETY: No handler is installed. As in any Rust program, a closed pipe is then an error and not the end.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    prefer_huge_pages();
    clspir::cli::main().into()
}

/// Page faults would take a fifth of the time for a large source. The heap's start keeps small pages, as a small
/// source would lose more by clearing a huge one.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn prefer_huge_pages() {
    const HUGE_PAGE: usize = 2 << 20;
    const RESERVE: usize = 32 << 20;
    // SAFETY: These change only how memory is obtained, and if one fails the heap works as before.
    unsafe {
        let start = libc::sbrk(0);
        libc::mallopt(libc::M_TOP_PAD, RESERVE as libc::c_int);
        libc::mallopt(libc::M_MMAP_THRESHOLD, (RESERVE / 2) as libc::c_int);
        drop(std::hint::black_box(Vec::<u8>::with_capacity(HUGE_PAGE / 8)));
        let huge = start.map_addr(|address| (address + HUGE_PAGE / 8).next_multiple_of(HUGE_PAGE));
        libc::madvise(huge, RESERVE - 2 * HUGE_PAGE, libc::MADV_HUGEPAGE);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn main() -> std::process::ExitCode {
    clspir::cli::main().into()
}
