//! The options of one compilation.
//!
//! A [`Request`] collects options as they are spelled for `clBuildProgram` and clang. Validating it gives [`Options`],
//! which are free of contradictions, so later stages only ask whether a [`Requirement`] is met.

mod device;
mod error;
mod extensions;
mod feature_states;
mod launch;
mod load;
mod macros;
mod offload;
mod overlay;
mod parse;
mod request;
mod resolve;
pub mod rules;
mod table;
mod unmet;
mod validate;

pub use error::OptionError;
pub use launch::{Launch, Launches};
pub use macros::macro_requirement;
pub use offload::Offload;
pub use parse::split_words;
pub use request::Request;
pub use table::{OptionSpec, SECTIONS, Section, Syntax, Values};

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use crate::diagnostic::Levels;
use crate::target::{Device, Dialect, Feature, FeatureSet, Processor, Quirks, Requirement, Runtime, Target, Version};

/// Validated options. `version`, `target` and `features` depend on each other: change them through a [`Request`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    pub version: Version,
    /// Without `-cl-std`, a driver takes the latest 1.x that it has.
    pub is_version_given: bool,
    pub target: &'static Target,
    pub processor: Option<Processor>,
    /// The name and value of each macro of the processor and of the device's driver.
    implementation_macros: Vec<(String, String)>,
    pub runtime: Runtime,
    /// That of AMD's code objects: 4, 5 or 6.
    pub code_object_version: u32,
    pub device: Option<Arc<Device>>,
    /// Always `Clang` for SPIR-V and GPUs, whose images and samplers are that dialect's.
    pub dialect: Dialect,
    pub quirks: Quirks,
    /// The `N` of SPIR-V 1.N. Without it a module gets the lowest version that it needs.
    pub spirv_minor: Option<u8>,
    /// The features and extensions whose macros are defined.
    pub features: FeatureSet,
    /// What `-cl-ext` leaves on, even if a dependency is off or it needs a later version.
    pub switched_on: FeatureSet,
    /// Every requirement that is met.
    pub offered: Requirement,
    /// Those, and what the vendors' extensions that nothing has turned on or off would add.
    allowed: Requirement,
    /// The names from `-cl-ext` that are not in the table. Each only defines its macro.
    pub unknown_extensions: Vec<String>,
    pub macros: Vec<MacroOption>,
    /// In the order of the search.
    pub include_folders: Vec<PathBuf>,
    pub forced_includes: Vec<PathBuf>,
    pub embedded_headers: Vec<crate::source::EmbeddedHeader>,
    /// Each start of a path, with what stands for it in the output.
    pub prefix_maps: Vec<(String, String)>,
    pub levels: Levels,
    pub launches: Launches,
    /// Whether no other module will be linked with this one, so that only its kernels need symbols.
    pub is_whole_program: bool,
    pub flags: Flags,
    /// The switches without those that they imply.
    given_flags: Flags,
    /// The options for a vendor's driver, as given.
    vendor_options: Vec<String>,
    /// The text for the `opencl.compiler.options` metadata.
    pub compile_options: String,
    /// The number of errors after which a compilation stops; 0 for no limit.
    pub error_limit: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MacroOption {
    /// `N`, `N=V` or `F(x)=x`.
    Define(String),
    Undefine(String),
}

impl MacroOption {
    pub fn name(&self) -> &str {
        let (Self::Define(text) | Self::Undefine(text)) = self;
        text.split(['=', '(', ' ']).next().unwrap_or_default()
    }
}

bitflags::bitflags! {
    /// The switches. In validated options, each has set those that it implies.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const SINGLE_PRECISION_CONSTANT = 1;
        const DENORMS_ARE_ZERO = 1 << 1;
        const FP32_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 2;
        const OPT_DISABLE = 1 << 3;
        const STRICT_ALIASING = 1 << 4;
        const UNIFORM_WORK_GROUP_SIZE = 1 << 5;
        const NO_SUBGROUP_IFP = 1 << 6;
        const MAD_ENABLE = 1 << 7;
        const NO_SIGNED_ZEROS = 1 << 8;
        const UNSAFE_MATH_OPTIMIZATIONS = 1 << 9;
        const FINITE_MATH_ONLY = 1 << 10;
        const FAST_RELAXED_MATH = 1 << 11;
        const KERNEL_ARG_INFO = 1 << 12;
        /// `-g`
        const DEBUG_INFO = 1 << 13;
    }
}

/// What `#pragma OPENCL EXTENSION` makes of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtensionStatus {
    /// It is on, and the pragma is accepted.
    Supported,
    /// It is off. The pragma is ignored with a warning.
    Unsupported,
    /// It has no pragma, whether it is on or off. The pragma is ignored with a warning.
    NeedsNoPragma,
    /// The pragma is ignored with a warning.
    Unknown,
}

impl Default for Options {
    fn default() -> Self {
        Request::default().resolve(None)
    }
}

impl Options {
    /// Whether the macro of `feature` is defined. To ask whether something may be used, see [`Options::meets`].
    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(feature)
    }

    /// What `-cl-ext` may turn on, and the name of the processor or target that sets this bound.
    pub fn supported(&self) -> (FeatureSet, &'static str) {
        self.processor.map_or((self.target.supported, self.target.name), |it| (it.supported(), it.name))
    }

    /// `path` as the output records it. Of several maps that fit, the last counts.
    pub fn recorded_path<'p>(&self, path: &'p str) -> Cow<'p, str> {
        let mapped = self.prefix_maps.iter().rev().find_map(|(old, new)| Some(new.clone() + path.strip_prefix(old)?));
        mapped.map_or(path.into(), Cow::Owned)
    }

    pub fn extension_status(&self, name: &str) -> ExtensionStatus {
        match name.parse::<Feature>() {
            Ok(feature) if !feature.row().has_pragma => ExtensionStatus::NeedsNoPragma,
            Ok(feature) if !self.has(feature) && !self.tolerates(Requirement::of(feature)) => {
                ExtensionStatus::Unsupported
            }
            Ok(_) => ExtensionStatus::Supported,
            Err(_) if self.has_unknown_extension(name) => ExtensionStatus::Supported,
            Err(_) => ExtensionStatus::Unknown,
        }
    }

    fn has_unknown_extension(&self, name: &str) -> bool {
        self.unknown_extensions.iter().any(|known| known == name)
    }
}
