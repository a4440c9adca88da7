//! What the fuzz targets share.

#[path = "../../tests/command/mutations/mutate.rs"]
mod mutate;

use std::path::Path;

use clspir::internals::driver::{Settings, Source};
use clspir::internals::source::MemoryFiles;
use mutate::OPTIONS;

/// A source, a header for it to include, and options that its length picks.
pub fn input(text: &[u8]) -> (Settings, Source, MemoryFiles) {
    let settings = Settings::new(&OPTIONS[text.len() % OPTIONS.len()].parse().unwrap()).unwrap();
    let mut files = MemoryFiles::default();
    files.insert("header.h", "#pragma once\ntypedef float real;\n#define TWICE(x) ((x) + (x))\n");
    (settings, Source { path: Path::new("fuzz.cl").into(), text: text.to_vec().into(), origin: None }, files)
}

/// Mostly moves a piece of the text, and sometimes leaves the change to libFuzzer.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let Some(changed) = mutate::mutate(&data[..size], &mut random).filter(|_| random.u8(..4) > 0) else {
        return libfuzzer_sys::fuzzer_mutate(data, size, most);
    };
    let size = changed.len().min(most);
    data[..size].copy_from_slice(&changed[..size]);
    size
}
