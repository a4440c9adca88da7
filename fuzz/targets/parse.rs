//! The parser, with its repairs, gets to the end of any text.

#![no_main]

use clspir::internals::driver::{FrontEnd, on_deep_stack};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let (settings, source, files) = clspir_fuzz::input(text);
    let mut front_end = FrontEnd::new(&settings).with_sources(&[source]);
    on_deep_stack(|| while front_end.parse_item(&files).is_some() {}).unwrap();
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    clspir_fuzz::mutate(data, size, most, seed)
});
