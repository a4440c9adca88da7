//! What a device has, refuses and loads.
//!
//! A [`Device`] is built in, or read from the output of clinfo.

mod built_in;
mod clinfo;
mod driver;

use std::borrow::Cow;

pub use clinfo::ReportError;
pub use driver::{Driver, Hints};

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
    pub limits: Limits,
    pub driver: &'static Driver,
    /// The name of its processor, if its driver has a native target.
    pub processor: Option<&'static str>,
    /// Absent if it stands for many drivers.
    pub loads: Option<Binaries>,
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
    /// In each dimension.
    pub work_item_sizes: [u64; 3],
}

/// The binaries that a driver loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binaries {
    pub has_spir: bool,
    /// The `N` of the newest SPIR-V 1.N.
    pub spirv_minor: Option<u8>,
}

impl Device {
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
        value.contains(std::path::is_separator) || value.contains('.') && Self::built_in(value).is_none()
    }

    /// What it reports, with each pair of an extension and a feature completed.
    pub fn features(&self) -> FeatureSet {
        let equivalents = self.reported.iter().filter_map(|feature| feature.equivalent_in(Version::LATEST)).collect();
        let paired = self.reported.union(equivalents);
        let has_prerequisites =
            |feature: Feature| feature.row().prerequisites.iter().all(|&base| paired.contains(base));
        paired
            .iter()
            .filter(|&feature| {
                has_prerequisites(feature) && feature.equivalent_in(Version::LATEST).is_none_or(has_prerequisites)
            })
            .collect()
    }

    /// The features of each extension that it reports without any of them, as Intel's CPU runtime does. Their macros
    /// are undefined, and any of their functions may exist.
    pub fn unreported_parts(&self) -> FeatureSet {
        const PREFIXES: [(Feature, &str); 3] = [
            (Feature::KhrKernelClock, "__opencl_c_kernel_clock_"),
            (Feature::KhrIntegerDotProduct, "__opencl_c_integer_dot_product_"),
            (Feature::ExtFloatAtomics, "__opencl_c_ext_fp"),
        ];
        let parts = |prefix| FeatureSet::ALL.iter().filter(move |feature| feature.name().starts_with(prefix));
        let is_bare = |&(extension, prefix): &(Feature, &'static str)| {
            self.reported.contains(extension) && !parts(prefix).any(|part| self.reported.contains(part))
        };
        PREFIXES.into_iter().filter(is_bare).flat_map(|(_, prefix)| parts(prefix)).collect()
    }

    pub fn other_extensions(&self) -> impl Iterator<Item = &str> {
        self.other_extensions.split_ascii_whitespace()
    }

    /// The dialects of SPIR that it loads, best first.
    pub fn dialects(&self) -> &'static [Dialect] {
        if self.loads.is_none_or(|loads| loads.has_spir) { self.driver.dialects } else { &[] }
    }

    /// Its native target if it has one. Otherwise SPIR for OpenCL C 1.x and SPIR-V later, or whichever it loads.
    pub fn target(&self, version: Version) -> &'static Target {
        let prefers_spirv = version >= Version::V2_0;
        let is_spirv =
            self.loads.map_or(prefers_spirv, |loads| loads.spirv_minor.is_some() && (prefers_spirv || !loads.has_spir));
        let native = self.driver.native_target.filter(|native| Some(native.address_bits) == self.address_bits);
        native.unwrap_or(match (is_spirv, self.address_bits) {
            (false, Some(32)) => &super::SPIR,
            (false, _) => &super::SPIR64,
            (true, Some(32)) => &super::SPIRV32,
            (true, _) => &super::SPIRV64,
        })
    }
}
