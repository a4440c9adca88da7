//! The targets. What differs between them is data.

use std::hash::{Hash, Hasher};

use super::FeatureSet;

#[derive(Debug)]
pub struct Target {
    /// As `--target` takes it.
    pub name: &'static str,
    pub triple: &'static str,
    pub data_layout: &'static str,
    pub address_bits: u32,
    pub address_spaces: AddressSpaces,
    pub format: Format,
    /// What `-cl-ext` may turn on.
    pub supported: FeatureSet,
    /// What is on without `-cl-ext`.
    pub default_features: FeatureSet,
    /// The macros that identify it, each defined as 1.
    pub macros: &'static [&'static str],
}

/// The number of each address space in LLVM IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddressSpaces {
    pub private: u32,
    pub global: u32,
    pub constant: u32,
    pub local: u32,
    pub generic: u32,
}

/// What a build writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Bitcode,
    SpirV,
}

/// Whose conventions the bitcode follows for symbols, images, samplers and kernel metadata.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Dialect {
    /// The SPIR 1.2 specification's.
    #[default]
    Khronos,
    Clang,
}

macro_rules! spir_layout {
    ($pointer:literal) => {
        concat!(
            "e-p:",
            $pointer,
            "-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32",
            "-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024"
        )
    };
}

pub static SPIR: Target = Target {
    name: "spir",
    triple: "spir-unknown-unknown",
    data_layout: spir_layout!("32:32:32"),
    address_bits: 32,
    address_spaces: AddressSpaces { private: 0, global: 1, constant: 2, local: 3, generic: 4 },
    format: Format::Bitcode,
    supported: FeatureSet::ALL,
    default_features: FeatureSet::USUAL,
    macros: &["__SPIR", "__SPIR__", "__SPIR32", "__SPIR32__"],
};

pub static SPIR64: Target = Target {
    name: "spir64",
    triple: "spir64-unknown-unknown",
    data_layout: spir_layout!("64:64:64"),
    address_bits: 64,
    macros: &["__SPIR", "__SPIR__", "__SPIR64", "__SPIR64__"],
    ..SPIR
};

pub static SPIRV32: Target = Target {
    name: "spirv32",
    triple: "spirv32-unknown-unknown",
    format: Format::SpirV,
    macros: &["__SPIRV", "__SPIRV__", "__SPIRV32", "__SPIRV32__"],
    ..SPIR
};

pub static SPIRV64: Target = Target {
    name: "spirv64",
    triple: "spirv64-unknown-unknown",
    format: Format::SpirV,
    macros: &["__SPIRV", "__SPIRV__", "__SPIRV64", "__SPIRV64__"],
    ..SPIR64
};

impl Target {
    pub const ALL: &[&Target] = &[&SPIR, &SPIR64, &SPIRV32, &SPIRV64];

    /// Whether it writes SPIR, and not SPIR-V or a vendor's bitcode.
    pub fn is_spir(&self) -> bool {
        [&SPIR, &SPIR64].contains(&self)
    }

    /// The target with this name, or with this triple however many of its `unknown` parts are left out.
    pub fn find(name: &str) -> Option<&'static Self> {
        let short = name.trim_end_matches('-').trim_end_matches("-unknown");
        Self::ALL.iter().copied().find(|target| short == target.name || short == target.triple)
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Target {}

impl Hash for Target {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}
