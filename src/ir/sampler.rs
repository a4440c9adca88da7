//! The bits of a sampler's initializer (OpenCL C 6.15.15.1), named as the `CLK_` macros are.

pub const NORMALIZED_COORDS_TRUE: u64 = 1;

pub const ADDRESS_MASK: u64 = 0xe;
pub const ADDRESS_NONE: u64 = 0;
pub const ADDRESS_CLAMP_TO_EDGE: u64 = 2;
pub const ADDRESS_CLAMP: u64 = 4;
pub const ADDRESS_REPEAT: u64 = 6;
pub const ADDRESS_MIRRORED_REPEAT: u64 = 8;

pub const FILTER_NEAREST: u64 = 0x10;
pub const FILTER_LINEAR: u64 = 0x20;
