//! Spares reading a header again only to learn that it has not changed.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use crate::base::OrderedMap;
use crate::source::{FileProvider, Text};

/// The coarsest clock of a file system. A younger file could change again and keep its time.
const TICK: Duration = Duration::from_secs(2);

/// Wraps a provider that reads the disk. While a text is in use and its file keeps its size and time, it is given again.
pub struct Recall<P> {
    disk: P,
    texts: Mutex<OrderedMap<PathBuf, Recalled>>,
}

/// The time at which a file was last changed, and its text.
type Recalled = (SystemTime, Weak<Vec<u8>>);

impl<P> Recall<P> {
    pub fn new(disk: P) -> Self {
        Self { disk, texts: Mutex::default() }
    }
}

impl<P: FileProvider> FileProvider for Recall<P> {
    fn read(&self, path: &Path) -> io::Result<Text> {
        let metadata = fs::metadata(path)?;
        let settled = metadata.modified().ok().filter(|time| time.elapsed().is_ok_and(|age| age > TICK));
        let Some(time) = settled.filter(|_| metadata.is_file()) else { return self.disk.read(path) };
        let texts = || self.texts.lock().unwrap_or_else(PoisonError::into_inner);
        let known = texts().get(path).filter(|(known, _)| *known == time).and_then(|(_, text)| text.upgrade());
        if let Some(text) = known.filter(|text| text.len() as u64 == metadata.len()) {
            return Ok(text);
        }
        let text = self.disk.read(path)?;
        texts().insert(path.into(), (time, Arc::downgrade(&text)));
        Ok(text)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.disk.identity(path)
    }

    fn metadata(&self, path: &Path) -> std::io::Result<crate::source::Metadata> {
        self.disk.metadata(path)
    }

    fn list(&self, folder: &Path) -> std::io::Result<Vec<(std::ffi::OsString, crate::source::FileKind)>> {
        self.disk.list(folder)
    }
}
