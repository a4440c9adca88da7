//! Writes out the kernel that `build.rs` built. A real host would hand it to `clCreateProgramWithIL`.

use std::io::{self, Write};

static SCALE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/scale.spv"));

fn main() -> io::Result<()> {
    io::stdout().write_all(SCALE)
}
