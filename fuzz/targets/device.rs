//! Any text is read as the report of `clinfo` and serves as a device, or is refused.

#![no_main]

use clspir::{Compiler, Error};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let source = "kernel void k(global int *v) { local int tile[64]; v[0] = tile[v[1]] + __OPENCL_VERSION__; }";
    let built = Compiler::for_device("", text).and_then(|compiler| compiler.build("fuzz.cl", source));
    assert!(!matches!(built, Err(Error::Internal(_))));
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    clspir_fuzz::mutate(data, size, most, seed)
});
