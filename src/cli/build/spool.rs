//! Holds the outputs of a run until it is known which of them to write.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

/// Beyond this many bytes, the outputs wait in a temporary file.
const IN_MEMORY: usize = 32 << 20;

#[derive(Default)]
pub struct Spool {
    size: AtomicUsize,
    file: Mutex<Option<File>>,
}

/// An output that waits in a [`Spool`].
pub enum Spooled {
    Memory(Vec<u8>),
    File { start: u64, len: usize },
}

impl Spool {
    pub fn put(&self, bytes: Vec<u8>) -> io::Result<Spooled> {
        if self.size.fetch_add(bytes.capacity(), Ordering::Relaxed) + bytes.capacity() <= IN_MEMORY {
            return Ok(Spooled::Memory(bytes));
        }
        self.with_file(|file| {
            let start = file.seek(SeekFrom::End(0))?;
            file.write_all(&bytes).map(|()| Spooled::File { start, len: bytes.len() })
        })
    }

    pub fn get<'a>(&self, spooled: &'a Spooled) -> io::Result<Cow<'a, [u8]>> {
        match *spooled {
            Spooled::Memory(ref bytes) => Ok(bytes.into()),
            Spooled::File { start, len } => self.with_file(|file| {
                let mut bytes = vec![0; len];
                file.seek(SeekFrom::Start(start))?;
                file.read_exact(&mut bytes).map(|()| bytes.into())
            }),
        }
    }

    fn with_file<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        match &mut *self.file.lock().unwrap_or_else(PoisonError::into_inner) {
            Some(file) => work(file),
            absent => work(absent.insert(tempfile::tempfile()?)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outputs_come_back_from_memory_and_from_the_file() {
        let (spool, outputs) = (Spool::default(), [vec![1; 10], vec![2; IN_MEMORY], vec![3; 10]]);
        let spooled = outputs.clone().map(|bytes| spool.put(bytes).unwrap());
        assert!(matches!(spooled, [Spooled::Memory(_), Spooled::File { .. }, Spooled::File { .. }]));
        assert!(spooled.iter().map(|output| spool.get(output).unwrap()).eq(outputs));
    }
}
