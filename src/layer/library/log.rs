//! Writes events.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Once, OnceLock};
use std::time::SystemTime;

use crate::protocol::{FOLDER_VARIABLE, LOADED, LOG_EXTENSION, encode};

static FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Tells the command that the layer is loaded. Returns false if no command is listening.
pub fn start() -> bool {
    let Some(folder) = std::env::var_os(FOLDER_VARIABLE) else { return false };
    File::create(FOLDER.get_or_init(|| folder.into()).join(LOADED)).is_ok()
}

/// The path of a file in the command's folder.
pub fn path(name: &str) -> PathBuf {
    FOLDER.get().map(|folder| folder.join(name)).unwrap_or_default()
}

/// The events of one program object. No file stays open, so the host may close descriptors or fork.
pub struct Log {
    pub name: String,
}

impl Log {
    /// The names sort in the order of creation.
    pub fn new() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let (process, count) = (std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        Self { name: format!("{time}-{process}-{count}.{LOG_EXTENSION}") }
    }

    pub fn append<'a>(&self, kind: &'a [u8], items: impl IntoIterator<Item = &'a [u8]>) {
        static WARNING: Once = Once::new();
        let event = encode([encode([kind].into_iter().chain(items))]);
        let file = File::options().create(true).append(true).open(path(&self.name));
        if let Err(error) = file.and_then(|mut file| file.write_all(&event)) {
            WARNING.call_once(|| _ = writeln!(io::stderr(), "clspir: warning: cannot log an event: {error}"));
        }
    }
}
