//! Keeps Ctrl-C from ending the process in the middle of a write, or before a child's builds are recorded.

#![allow(unsafe_code, reason = "it calls the C library")]

use std::io;
use std::process::{Child, ExitStatus};

/// Defers SIGINT and the other terminating signals until `work` is done. Blocking them would only send them to another
/// thread. The handlers belong to the process, so threads take turns.
#[cfg(unix)]
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    use std::sync::atomic::{AtomicI32, Ordering};

    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    static HELD: AtomicI32 = AtomicI32::new(0);
    extern "C" fn hold(signal: libc::c_int) {
        HELD.store(signal, Ordering::SeqCst);
    }
    // SAFETY: A handler is `hold`, which only stores an atomic, or one that was in place before.
    let handle = |(signal, handler)| (signal, unsafe { libc::signal(signal, handler) });
    let signals = [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGXFSZ];
    let _turn = TURN.lock();
    let before = signals.map(|signal| handle((signal, hold as *const () as libc::sighandler_t)));
    let result = work();
    _ = before.map(handle);
    if let signal @ 1.. = HELD.swap(0, Ordering::SeqCst) {
        // SAFETY: This has no precondition.
        unsafe { libc::raise(signal) };
    }
    result
}

/// Waits for `child` and then runs `finish`, whatever terminating signal arrives. The terminal signals the child itself,
/// and what another process sends is passed on.
#[cfg(unix)]
pub fn supervise<T>(mut child: Child, finish: impl FnOnce(io::Result<ExitStatus>) -> T) -> T {
    use std::sync::atomic::{AtomicI32, Ordering};

    static CHILD: AtomicI32 = AtomicI32::new(0);
    extern "C" fn forward(signal: libc::c_int, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
        let child = CHILD.load(Ordering::SeqCst);
        // SAFETY: The kernel passes a valid `info`, and `kill` may be called in a handler.
        unsafe {
            if child != 0 && (*info).si_pid() != 0 {
                libc::kill(child, signal);
            }
        }
    }
    CHILD.store(child.id().cast_signed(), Ordering::SeqCst);
    for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM] {
        // SAFETY: Zeroes are a valid `sigaction`, and `forward` has the signature that `SA_SIGINFO` calls for.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = forward as *const () as libc::sighandler_t;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
            libc::sigaction(signal, &raw const action, std::ptr::null_mut());
        }
    }
    let status = child.wait();
    CHILD.store(0, Ordering::SeqCst);
    finish(status)
}

/// Waits for `child` and then runs `finish`. The console sends Ctrl-C to the child itself.
#[cfg(windows)]
pub fn supervise<T>(mut child: Child, finish: impl FnOnce(io::Result<ExitStatus>) -> T) -> T {
    uninterrupted(|| finish(child.wait()))
}

/// Ignores Ctrl-C during `work`.
#[cfg(windows)]
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn SetConsoleCtrlHandler(handler: Option<extern "system" fn(u32) -> i32>, add: i32) -> i32;
    }
    SetConsoleCtrlHandler(None, 1);
    let result = work();
    SetConsoleCtrlHandler(None, 0);
    result
}

#[cfg(all(test, unix))]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::mpsc;

    #[test]
    fn a_signal_to_another_thread_waits() {
        static ARRIVED: AtomicBool = AtomicBool::new(false);
        extern "C" fn arrive(_: libc::c_int) {
            ARRIVED.store(true, Ordering::SeqCst);
        }
        // SAFETY: The handler only stores an atomic.
        unsafe { libc::signal(libc::SIGHUP, arrive as *const () as libc::sighandler_t) };
        let (start, started) = mpsc::channel();
        // SAFETY: `raise` has no precondition.
        let worker = std::thread::spawn(move || started.recv().map(|()| unsafe { libc::raise(libc::SIGHUP) }));
        super::uninterrupted(|| {
            start.send(()).unwrap();
            assert_eq!((worker.join().unwrap(), ARRIVED.load(Ordering::SeqCst)), (Ok(0), false));
        });
        assert!(ARRIVED.load(Ordering::SeqCst));
    }
}
