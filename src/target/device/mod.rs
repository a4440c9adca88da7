//! What a device has, refuses and loads.
//!
//! A [`Device`] is built in, or read from the output of `clinfo --json`.

mod built_in;
mod clinfo;

use std::borrow::Cow;

pub use clinfo::ReportError;

use super::{Dialect, Feature, FeatureSet, Target, Version};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Device {
    pub name: Cow<'static, str>,
    /// The value of `__OPENCL_VERSION__`.
    pub platform_version: u32,
    /// The versions of OpenCL C that it compiles, oldest first.
    pub versions: Cow<'static, [Version]>,
    /// The one that it takes without `-cl-std`.
    pub default_version: Version,
    pub is_embedded: bool,
    /// Absent if it stands for devices of either width.
    pub address_bits: Option<u32>,
    /// As it reports them. See [`Device::features`].
    reported: FeatureSet,
    /// The extensions that are not in the table, with spaces between them. Each only defines its macro.
    other_extensions: Cow<'static, str>,
    /// The names and values of its driver's own macros.
    macros: &'static [(&'static str, MacroValue)],
    /// The names or codes of the warnings about what its compiler refuses.
    pub refuses: &'static [&'static str],
    pub limits: Limits,
    /// Absent if it stands for many drivers.
    pub loads: Option<Binaries>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum MacroValue {
    One,
    LanguageVersion,
    AddressBits,
}

/// The most that one kernel may have. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limits {
    pub local_memory: u64,
    pub constant_memory: u64,
    pub constant_arguments: u64,
    pub read_images: u64,
    pub write_images: u64,
    /// Of `write_only` and `read_write` images together, in a kernel with one of the latter.
    pub read_write_images: u64,
    pub samplers: u64,
    pub parameter_size: u64,
    pub work_group_size: u64,
    pub work_group_sides: [u64; 3],
}

/// The binaries that a driver loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binaries {
    /// The dialects of SPIR, best first.
    pub dialects: &'static [Dialect],
    /// The `N` of the newest SPIR-V 1.N.
    pub spirv_minor: Option<u8>,
    /// The triple of its own target.
    pub native: Option<&'static str>,
}

impl Device {
    /// The device in the output of `clinfo` that was read from `path`. `number` picks one of several.
    pub fn from_clinfo(path: &str, report: &[u8], number: Option<usize>) -> Result<Self, ReportError> {
        clinfo::read(path, report, number)
    }

    /// The path in `FILE` or `FILE#N`, and the number.
    pub fn split_number(value: &str) -> (&str, Option<usize>) {
        let numbered = value.rsplit_once('#').and_then(|(path, number)| Some((path, Some(number.parse().ok()?))));
        numbered.unwrap_or((value, None))
    }

    pub fn built_in(name: &str) -> Option<&'static Self> {
        built_in::ALL.iter().find(|device| device.name == name)
    }

    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        built_in::ALL.iter().map(|device| &*device.name)
    }

    /// Whether the value of `--device` looks like a path.
    pub fn is_file(value: &str) -> bool {
        value.contains(std::path::is_separator) || value.contains(".json")
    }

    /// What it reports, with each pair of an extension and a feature completed.
    pub fn features(&self) -> FeatureSet {
        let twins = self.reported.iter().filter_map(|feature| feature.twin(Version::LATEST)).collect();
        let paired = self.reported.union(twins);
        let is_founded = |feature: Feature| feature.row().prerequisites.iter().all(|&base| paired.contains(base));
        paired
            .iter()
            .filter(|&feature| is_founded(feature) && feature.twin(Version::LATEST).is_none_or(is_founded))
            .collect()
    }

    pub fn other_extensions(&self) -> impl Iterator<Item = &str> {
        self.other_extensions.split_ascii_whitespace()
    }

    pub fn macro_names(&self) -> impl Iterator<Item = &'static str> {
        self.macros.iter().map(|&(name, _)| name)
    }

    pub fn macro_value(&self, name: &str, version: Version, target: &Target) -> Option<u32> {
        self.macros.iter().find(|&&(known, _)| known == name).map(|(_, value)| match value {
            MacroValue::One => 1,
            MacroValue::LanguageVersion => version.number(),
            MacroValue::AddressBits => target.address_bits,
        })
    }

    /// Its own target if it has one. Otherwise SPIR for OpenCL C 1.x and SPIR-V later, or whichever of them it loads.
    pub fn target(&self, version: Version) -> &'static Target {
        let prefers_spirv = version >= Version::V2_0;
        let is_spirv = self
            .loads
            .map_or(prefers_spirv, |loads| loads.spirv_minor.is_some() && (prefers_spirv || loads.dialects.is_empty()));
        self.native().and_then(Target::find).unwrap_or(match (is_spirv, self.address_bits) {
            (false, Some(32)) => &super::SPIR,
            (false, _) => &super::SPIR64,
            (true, Some(32)) => &super::SPIRV32,
            (true, _) => &super::SPIRV64,
        })
    }

    fn native(&self) -> Option<&'static str> {
        self.loads?.native
    }

    /// Whether its driver's compiler would say that it compiles for `target`.
    pub fn identifies_as(&self, target: &Target) -> bool {
        self.native().is_none_or(|triple| triple == target.triple)
    }
}
