//! With glibc, Rust's own start-up reads `/proc/self/maps` and sets up a signal stack, which takes a fifth as long as
//! checking a small file. There the program starts as a C program does, and ends without tidying up.

#![cfg_attr(all(target_os = "linux", target_env = "gnu"), no_main)]

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[unsafe(no_mangle)]
extern "C" fn main() -> libc::c_int {
    // SAFETY: No handler is installed. As in any Rust program, a closed pipe is then an error and not the end.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    let status = clspir::cli::main().into();
    // SAFETY: This has no precondition, and all that was written has been flushed.
    unsafe { libc::_exit(status) }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn main() -> std::process::ExitCode {
    clspir::cli::main().into()
}
