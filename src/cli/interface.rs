//! What a host sees of a program, for `info` and `build --header`.

use crate::driver::{Checked, Kernel, StructLayout};
use crate::options::Options;

#[derive(Default)]
pub struct Interface {
    pub kernels: Vec<Kernel>,
    pub structs: Vec<StructLayout>,
}

impl Interface {
    pub fn of(checked: &Checked) -> Self {
        Self { kernels: checked.kernels(), structs: checked.structs() }
    }

    /// The same, with each kernel's verdict on races.
    pub fn with_verdicts(checked: &Checked, options: &Options) -> Self {
        Self { kernels: checked.kernels_with_verdicts(options), structs: checked.structs() }
    }
}
