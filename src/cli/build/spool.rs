//! Holds the outputs of a run until it is known which of them to write.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::SpooledTempFile;

/// Beyond this many bytes, the outputs wait in a temporary file.
const IN_MEMORY: usize = 32 << 20;

pub struct Spool(Mutex<SpooledTempFile>);

/// Where some bytes lie in a [`Spool`].
pub struct Spooled {
    start: u64,
    len: usize,
}

impl Spool {
    pub fn new() -> Self {
        Self(SpooledTempFile::new(IN_MEMORY).into())
    }

    pub fn put(&self, bytes: &[u8]) -> io::Result<Spooled> {
        let mut file = self.lock();
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes).map(|()| Spooled { start, len: bytes.len() })
    }

    pub fn get(&self, &Spooled { start, len }: &Spooled) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (self.lock(), vec![0; len]);
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }

    fn lock(&self) -> MutexGuard<'_, SpooledTempFile> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
