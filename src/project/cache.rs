//! Avoids reading a header again only to learn that it has not changed.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, SystemTime};

use crate::base::OrderedMap;
use crate::source::{FileKind, FileProvider, Metadata, Text};

/// The coarsest resolution of a file system's time stamps. A younger file could change again and keep its time.
const TIME_RESOLUTION: Duration = Duration::from_secs(2);

/// Whether any later change to the file will change `metadata`.
pub fn identifies_contents(metadata: &Metadata) -> bool {
    let is_old = |time: SystemTime| time.elapsed().is_ok_and(|age| age > TIME_RESOLUTION);
    metadata.kind == FileKind::File && metadata.modified.is_some_and(is_old)
}

/// While a text is in use and its file keeps its size and modification time, reading the file gives that text again.
pub struct CachedFiles<P> {
    inner: P,
    /// Whether files may change.
    checks_metadata: bool,
    texts: Mutex<OrderedMap<PathBuf, Entry>>,
}

type Entry = (Option<Metadata>, Weak<Vec<u8>>);

impl<P> CachedFiles<P> {
    pub fn new(inner: P) -> Self {
        Self { inner, checks_metadata: true, texts: Mutex::default() }
    }

    /// For one run of a command, which need not see a change to a file that it has read.
    pub fn for_one_run(inner: P) -> Self {
        Self { checks_metadata: false, ..Self::new(inner) }
    }
}

impl<P: FileProvider> FileProvider for CachedFiles<P> {
    fn read(&self, path: &Path) -> io::Result<Text> {
        let metadata = self.checks_metadata.then(|| self.inner.metadata(path)).transpose()?;
        if metadata.is_some_and(|metadata| !identifies_contents(&metadata)) {
            return self.inner.read(path);
        }
        let texts = || self.texts.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = texts().get(path).filter(|(known, _)| *known == metadata).and_then(|(_, text)| text.upgrade());
        if let Some(text) = cached {
            return Ok(text);
        }
        let text = self.inner.read(path)?;
        texts().insert(path.into(), (metadata, Arc::downgrade(&text)));
        Ok(text)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.inner.identity(path)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.inner.metadata(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        self.inner.list(folder)
    }
}

impl<P: FileProvider + ?Sized> FileProvider for &P {
    fn read(&self, path: &Path) -> io::Result<Text> {
        P::read(self, path)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        P::identity(self, path)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        P::metadata(self, path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        P::list(self, folder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its files have no time of modification.
    struct Undated;

    impl FileProvider for Undated {
        fn read(&self, _: &Path) -> io::Result<Text> {
            Ok(Text::default())
        }

        fn metadata(&self, _: &Path) -> io::Result<Metadata> {
            Ok(Metadata { kind: FileKind::File, size: 0, modified: None })
        }
    }

    #[test]
    fn only_one_run_trusts_a_file_that_may_have_changed() {
        let reads_once = |files: CachedFiles<_>| {
            let [first, second] = ["a.h"; 2].map(|name| files.read(name.as_ref()).unwrap());
            Arc::ptr_eq(&first, &second)
        };
        assert!(reads_once(CachedFiles::for_one_run(Undated)));
        assert!(!reads_once(CachedFiles::new(Undated)));
    }
}
