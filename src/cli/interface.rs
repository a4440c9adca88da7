//! What a host sees of a program, for `info` and `build --header`.

use crate::driver::{Checked, Kernel, StructLayout};

#[derive(Default)]
pub struct Interface {
    pub kernels: Vec<Kernel>,
    pub structs: Vec<StructLayout>,
}

impl Interface {
    pub fn of(checked: &Checked) -> Self {
        Self { kernels: checked.kernels(), structs: checked.structs() }
    }
}
