//! Whatever the checker accepts lowers to IR that the verifier accepts, and every diagnostic can be shown.
//!
//! The lints run too, and under `-Weverything` so does the race proof.

#![no_main]

use clspir::internals::driver::{Built, Encoding, build};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let (settings, source, files) = clspir_fuzz::input(text);
    let Built { checked, output } = build(Encoding::Binary, &settings, &[source], &files).unwrap();
    assert!(output.is_some() || checked.log.has_errors());
    if let Some(output) = &output {
        clspir::internals::ir::verify(&output.module).unwrap();
    }
    for finding in clspir::internals::report::findings(&checked.log) {
        assert!(finding.to_string().contains(finding.code));
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    clspir_fuzz::mutate(data, size, most, seed)
});
