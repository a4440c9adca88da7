//! What a program is compiled for: versions of OpenCL C, features, targets, processors and devices.
//!
//! All of it is immutable data. The options choose among it.

mod builtins;
mod device;
mod feature;
mod processor;
mod quirks;
mod requirement;
mod targets;
mod version;

pub use device::{Binaries, Device, Hints, Limits, ReportError};
pub use feature::{Feature, FeatureKind, FeatureSet};
pub use processor::Processor;
pub use quirks::Quirks;
pub use requirement::Requirement;
pub use targets::{AMDGCN, Abi, Dialect, Format, NVPTX64, R600, Runtime, SPIR, SPIR64, SPIRV32, SPIRV64, Target};
pub use version::Version;
