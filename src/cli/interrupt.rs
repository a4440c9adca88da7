//! Keeps Ctrl-C from ending the process in the middle of a write, which would leave a temporary file behind.

#![allow(unsafe_code, reason = "it calls the C library")]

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
