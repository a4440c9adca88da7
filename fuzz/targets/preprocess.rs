//! The preprocessor answers any text.

#![no_main]

use clspir::internals::driver::{Listing, preprocess};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let (settings, source, files) = clspir_fuzz::input(text);
    preprocess(Listing::Tokens { has_line_markers: true }, &settings, &[source], &files).unwrap();
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    clspir_fuzz::mutate(data, size, most, seed)
});
