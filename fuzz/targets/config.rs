//! Any text is read as a config or a compilation database, or refused.

#![no_main]

use std::path::Path;

use clspir::internals::project::Workspace;
use clspir::internals::source::MemoryFiles;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let name = match text.first() {
        Some(b'[') if text.contains(&b'{') => "compile_commands.json",
        Some(b'-') => "compile_flags.txt",
        _ => "clspir.toml",
    };
    let (folder, mut files) = (Path::new("/clspir-fuzz"), MemoryFiles::default());
    files.insert(folder.join(name), text);
    if let Err(error) = Workspace::new(Default::default(), &files).programs(&folder.join("a.cl"), &files) {
        assert!(!error.is_crash && !error.to_string().is_empty());
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    clspir_fuzz::mutate(data, size, most, seed)
});
