//! The OpenCL layer that `clspir record` and `clspir run` load into a host program.
//!
//! The command is linked statically, and must work from one installed file. So `build/layer.rs` compiles `library/` to a
//! shared library, and the command embeds that. Only [`protocol`] is compiled into both.

pub mod device;
pub mod kernel;
#[path = "library/protocol.rs"]
pub mod protocol;

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use protocol::{LOADED, LOG_EXTENSION, decode};

/// Empty if the toolchain cannot make a shared library for the target.
pub static LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/layer.bin"));

/// What the layer has logged in all the processes of one run.
pub struct Logs {
    pub has_loaded_layer: bool,
    /// By name, which is the order of creation.
    logs: BTreeMap<Vec<u8>, Vec<u8>>,
}

impl Logs {
    pub fn read(folder: &Path) -> io::Result<Self> {
        let mut logs = BTreeMap::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.path().extension().is_some_and(|extension| extension == LOG_EXTENSION) {
                logs.insert(entry.file_name().into_encoded_bytes(), fs::read(entry.path())?);
            }
        }
        Ok(Self { has_loaded_layer: folder.join(LOADED).exists(), logs })
    }

    /// The name and the events of each log.
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], Vec<Vec<&[u8]>>)> {
        self.logs.iter().map(|(name, log)| (name.as_slice(), decode(log).into_iter().map(decode).collect()))
    }

    /// How many events of this kind there are.
    pub fn count(&self, kind: &[u8]) -> usize {
        self.iter().flat_map(|(_, events)| events).filter(|event| event.first() == Some(&kind)).count()
    }
}
