//! The versions of OpenCL C.

/// In order of age. Displays as `1.2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString, strum::VariantArray)]
#[rustfmt::skip]
pub enum Version {
    #[strum(serialize = "1.0")] V1_0,
    #[strum(serialize = "1.1")] V1_1,
    #[default]
    #[strum(serialize = "1.2")] V1_2,
    #[strum(serialize = "2.0")] V2_0,
    #[strum(serialize = "3.0")] V3_0,
    #[strum(serialize = "3.1")] V3_1,
}

impl Version {
    pub const LATEST: Self = Self::V3_1;

    /// The value of `__OPENCL_C_VERSION__`.
    pub const fn number(self) -> u32 {
        [100, 110, 120, 200, 300, 310][self as usize]
    }
}
