//! Any text is read as a record whose programs can be read and checked, or is refused.

#![no_main]

use std::path::Path;

use clspir::internals::project::Workspace;
use clspir::internals::source::MemoryFiles;
use clspir::internals::{driver, project, report};

/// What a record may point at. `fuzz/seeds/record.json` does.
const FILES: [(&str, &str); 3] = [
    ("a.cl", "#include \"a.h\"\nkernel void k(global real *p, local int *tile, int n) { BODY *p = tile[n] + N; }\n"),
    ("a.opencl", "R\"(tile[get_local_id(0)] = N;)\""),
    ("a.py", "common = 'typedef float real;'\nsource = f'kernel void k(global {real} *p) {{}}'\n"),
];

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let (folder, mut files) = (Path::new("/clspir-fuzz"), MemoryFiles::default());
    let record = folder.join("clspir-record.json");
    files.insert(&record, text);
    FILES.into_iter().for_each(|(name, text)| files.insert(folder.join(name), text));
    for program in Workspace::new(Default::default(), &files).programs(&record, &files).iter().flatten() {
        let Ok(task) = project::Task::new(program, &files, None) else { continue };
        let finished = driver::on_deep_stack(|| task.check()).unwrap().unwrap();
        report::findings(&finished.log);
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    clspir_fuzz::mutate(data, size, most, seed)
});
