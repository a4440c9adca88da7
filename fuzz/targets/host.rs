//! The strings of any host file are found and checked, and each finding lies in that file.

#![no_main]

use std::path::Path;

use clspir::internals::options::Request;
use clspir::internals::{driver, host, report};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let (settings, source, files) = clspir_fuzz::input(text);
    for name in ["fuzz.cpp", "fuzz.py", "fuzz.rs"] {
        let strings = host::strings(Path::new(name), &source.text, &files).inspect_err(|error| {
            assert!(!error.to_string().contains("internal error"), "{error}");
        });
        for string in strings.iter().flatten().filter(|string| string.is_program) {
            let request = &Request::default();
            let input = host::Input { before: &[], string, after: &[], request, settings: &settings, files: &files };
            let verdict = driver::on_deep_stack(|| host::check(&input)).unwrap();
            let findings = verdict.other_logs.iter().chain([&verdict.checked.log]).flat_map(report::findings);
            for place in findings.filter_map(|finding| finding.place).filter(|place| *place.path == *name) {
                assert!(place.start.offset <= place.end.offset && place.end.offset <= text.len());
            }
        }
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    clspir_fuzz::mutate(data, size, most, seed)
});
