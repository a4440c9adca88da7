//! What the fuzz targets share.

use std::path::Path;

use clspir::driver::{Settings, Source};
use clspir::source::MemoryFiles;

const OPTIONS: [&str; 8] = [
    "-Wall",
    "-cl-std=CL2.0 --dialect=clang",
    "-cl-std=CL3.0 --target=spir -Weverything",
    "-cl-std=CL3.0 --target=spirv64",
    "-cl-std=CL2.0 --target=spirv32 -g",
    "-cl-std=CL3.0 -cl-ext=-all -cl-fast-relaxed-math",
    "--device=minimal-3.0",
    "--dialect=clang -Wno-int-conversion -Wno-return-mismatch -cl-kernel-arg-info",
];

/// A source, a header for it to include, and options that its length picks.
pub fn input(text: &[u8]) -> (Settings, Source, MemoryFiles) {
    let settings = Settings::new(&OPTIONS[text.len() % OPTIONS.len()].parse().unwrap()).unwrap();
    let mut files = MemoryFiles::default();
    files.insert("header.h", "#pragma once\ntypedef float real;\n#define TWICE(x) ((x) + (x))\n");
    (settings, Source { path: Path::new("fuzz.cl").into(), text: text.to_vec().into() }, files)
}

/// Mostly puts one word, bracketed group or line of the text in the place of another, which keeps far more programs
/// valid than changing bytes does.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let text = &data[..size];
    let pieces = match random.u8(..8) {
        0..3 => runs(text, |byte| byte.is_ascii_alphanumeric() || b"_.".contains(&byte)),
        3 => runs(text, |byte| b"+-*/%&|^<>=!".contains(&byte)),
        4 => runs(text, |byte| byte != b'\n'),
        5 => groups(text),
        _ => Vec::new(),
    };
    let (Some(from), Some(to)) = (random.choice(&pieces), random.choice(&pieces)) else {
        return libfuzzer_sys::fuzzer_mutate(data, size, most);
    };
    let changed = [&text[..to.start], &text[from.clone()], &text[to.end..]].concat();
    let size = changed.len().min(most);
    data[..size].copy_from_slice(&changed[..size]);
    size
}

type Piece = std::ops::Range<usize>;

fn runs(text: &[u8], belongs: impl Fn(u8) -> bool) -> Vec<Piece> {
    let mut start = 0;
    let place = |run: &[u8]| {
        start += run.len() + 1;
        start - 1 - run.len()..start - 1
    };
    text.split(|&byte| !belongs(byte)).map(place).filter(|run| !run.is_empty()).collect()
}

fn groups(text: &[u8]) -> Vec<Piece> {
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for (at, byte) in text.iter().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => open.push(at + 1),
            b')' | b']' | b'}' => found.extend(open.pop().map(|start| start..at)),
            _ => {}
        }
    }
    found
}
