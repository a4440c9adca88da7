//! Whatever the checker accepts lowers to IR that the verifier accepts, and every diagnostic can be shown.

#![no_main]

use clspir::internals::driver::{Goal, run};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let (settings, source, files) = clspir_fuzz::input(text);
    let outcome = run(Goal::Binary, &settings, &[source], &files).unwrap();
    assert_ne!(outcome.output.is_some(), outcome.has_errors());
    if let Some(module) = &outcome.module {
        clspir::internals::ir::verify(module).unwrap();
    }
    for diagnostic in outcome.diagnostics {
        let finding = clspir::internals::report::resolve(diagnostic, &outcome.cx);
        assert!(finding.to_string().contains(finding.code));
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    clspir_fuzz::mutate(data, size, most, seed)
});
