//! The strings of any host file are found and checked, and each finding lies in that file.

#![no_main]

#[path = "../../tests/command/mutations/host.rs"]
mod host;

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    for name in ["fuzz.cpp", "fuzz.py", "fuzz.rs"] {
        host::check_host_file(name, text);
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    clspir_fuzz::mutate(data, size, most, seed)
});
