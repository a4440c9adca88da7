//! Makes a device from the output of clinfo.

mod json;
mod property;
mod text;

use property::{Properties, Property};
use strum::VariantArray;

use super::driver::{self, Driver};
use super::{Binaries, Device, Limits, built_in};
use crate::base::list;
use crate::source::{is_wide, without_bom};
use crate::target::{AMDGCN, Feature, FeatureSet, Processor, Version};

/// Why a report cannot be used.
#[derive(Debug)]
pub struct ReportError {
    pub cause: String,
    pub help: Option<String>,
}

impl ReportError {
    fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), help: None }
    }

    fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl Device {
    /// The only device in `report`, or the one with `number`, counted from zero through all platforms.
    pub fn from_clinfo(path: &str, report: &[u8], number: Option<usize>) -> Result<Self, ReportError> {
        if is_wide(report) {
            return Err(ReportError::new("it is in UTF-16 or UTF-32").with_help("save it as UTF-8"));
        }
        let report = String::from_utf8_lossy(without_bom(report)).replace('\u{a0}', " ");
        let devices = match json::start(&report) {
            Some(start) => {
                json::devices(start).ok_or_else(|| ReportError::new("its JSON is truncated or malformed"))?
            }
            None => text::devices(&report),
        };
        let cause = match (number.or((devices.len() == 1).then_some(0)), devices.len()) {
            (_, 0) => {
                let help = "it must hold the output of `clinfo` or `clinfo --json`";
                return Err(ReportError::new("it lists no device").with_help(help));
            }
            (Some(index), count) if index < count => return devices[index].device(path),
            (Some(index), _) => format!("it has no device with the number {index}"),
            (None, count) => format!("it lists {count} devices"),
        };
        let choice = |(index, device): (_, &Properties)| {
            format!("`{path}#{index}` for {}", device.get(Property::Name).unwrap_or("an unnamed device"))
        };
        let choices = list(devices.iter().enumerate().map(choice), "or");
        Err(ReportError::new(cause).with_help(format!("use {choices}")))
    }
}

/// The major and minor number that `text` starts with, after `prefix`.
fn major_minor(text: &str, prefix: &str) -> Option<(u8, u8)> {
    let mut parts = text.strip_prefix(prefix)?.split(['.', ' ']);
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

fn language_version(text: &str, prefix: &str) -> Option<Version> {
    major_minor(text, prefix).and_then(|(major, minor)| format!("{major}.{minor}").parse().ok())
}

/// Reads `1.2.0` in JSON, or in text a `cl_version` such as `0x402000`: ten bits each of major and minor, then twelve.
fn listed_version(word: &str) -> Option<Version> {
    match word.strip_prefix("0x").and_then(|digits| u32::from_str_radix(digits, 16).ok()) {
        Some(bits) => format!("{}.{}", bits >> 22, bits >> 12 & 0x3ff).parse().ok(),
        None => language_version(word, ""),
    }
}

impl Properties {
    /// `path` names it if it has no name.
    fn device(&self, path: &str) -> Result<Device, ReportError> {
        self.check_completeness()?;
        let (version, bits) = (self.text(Property::Version), self.number(Property::AddressBits).unwrap_or_default());
        let (major, minor) = major_minor(version, "OpenCL ")
            .ok_or_else(|| ReportError::new(format!("`{version}` is not a version of OpenCL")))?;
        if bits != 32 && bits != 64 {
            return Err(ReportError::new(format!("its addresses have {bits} bits, and not 32 or 64")));
        }
        if self.flag(Property::IsLittleEndian) == Some(false) || self.text(Property::AddressBits).contains("Big") {
            return Err(ReportError::new("big-endian devices are not supported"));
        }
        let (versions, driver) = (self.versions(), self.driver());
        let mut others: Vec<_> = self.extensions().filter(|name| name.parse::<Feature>().is_err()).collect();
        others.sort_unstable();
        others.dedup();
        Ok(Device {
            name: self.get(Property::Name).unwrap_or(path).to_owned().into(),
            platform_version: u32::from(major) * 100 + u32::from(minor) * 10,
            default_version: versions.iter().copied().rfind(|&version| version < Version::V2_0).unwrap_or(versions[0]),
            is_embedded: self.is_embedded(),
            address_bits: Some(bits as u32),
            reported: self.features(&versions),
            versions: versions.into(),
            other_extensions: others.join(" ").into(),
            limits: self.limits(),
            driver,
            processor: self.processor().filter(|_| driver.native_target.is_some()).map(|processor| processor.name),
            loads: Some(self.binaries()),
        })
    }

    /// The other properties are absent for an old device or one without images, and have defaults.
    fn check_completeness(&self) -> Result<(), ReportError> {
        use Property::*;
        let texts = [Version, Profile, Extensions].map(|property| (property, self.get(property).is_some()));
        let numbers = [AddressBits, LocalMemory, ConstantMemory, ConstantArguments, ParameterSize, WorkGroupSize];
        let numbers = numbers.map(|property| (property, self.number(property).is_some()));
        let required = texts.into_iter().chain([(HasImages, self.flag(HasImages).is_some())]).chain(numbers);
        let missing = required.filter(|(_, is_given)| !is_given).map(|(property, _)| property.labels());
        match list(missing.map(|labels| format!("`{}` ({})", labels[1], labels[0])), "and") {
            none if none.is_empty() => Ok(()),
            missing => Err(ReportError::new(format!("it is missing {missing}"))
                .with_help("give all of clinfo's lines for the device, from its name to its extensions")),
        }
    }

    fn number(&self, property: Property) -> Option<u64> {
        self.numbers(property).next()
    }

    fn is_embedded(&self) -> bool {
        self.text(Property::Profile) == "EMBEDDED_PROFILE"
    }

    /// The names of its extensions and features.
    fn extensions(&self) -> impl Iterator<Item = &str> {
        let words = self.words(Property::Extensions).chain(self.words(Property::Features));
        words.filter(|word| word.starts_with("cl") || word.starts_with("__"))
    }

    fn has(&self, extension: &str) -> bool {
        self.extensions().any(|name| name == extension)
    }

    fn features(&self, versions: &[Version]) -> FeatureSet {
        let mut features: FeatureSet = self.extensions().filter_map(|name| name.parse().ok()).collect();
        if versions.contains(&Version::V2_0) {
            features = features.union(FeatureSet::core_in(Version::V2_0));
        }
        features.set(Feature::Images, self.flag(Property::HasImages) == Some(true));
        if !self.is_embedded() || features.contains(Feature::KhrEmbeddedInt64) {
            features.set(Feature::Int64, true);
        }
        features
    }

    /// Never empty. Before OpenCL 3.0 a device names one version, and has the earlier ones too.
    fn versions(&self) -> Vec<Version> {
        let listed: Vec<_> = self.words(Property::LanguageVersions).filter_map(listed_version).collect();
        let named = language_version(self.text(Property::LanguageVersion), "OpenCL C ").unwrap_or(Version::V1_0);
        let is_supported =
            |&version: &Version| if listed.is_empty() { version <= named } else { listed.contains(&version) };
        Version::VARIANTS.iter().copied().filter(is_supported).collect()
    }

    fn driver(&self) -> &'static Driver {
        match &self.text(Property::Version).to_lowercase() {
            version if version.contains("pocl") && self.has("cl_khr_spir") => &driver::POCL_3,
            version if version.contains("pocl") => &driver::POCL,
            version if version.contains("oclgrind") => &driver::OCLGRIND,
            version if version.contains("cuda") => &driver::NVIDIA,
            version if version.contains("neo") => &driver::INTEL_GPU,
            _ if self.has("cl_amd_device_attribute_query") && self.processor().is_some() => &driver::AMD,
            _ if self.has("cl_intel_exec_by_local_thread") => &driver::INTEL_CPU,
            _ if self.is_rusticl() => &driver::RUSTICL,
            _ => &driver::UNKNOWN,
        }
    }

    /// Only its platform has its name. A device has nothing after its version, and leaves `cl_khr_icd` to the platform.
    fn is_rusticl(&self) -> bool {
        self.words(Property::Version).count() == 2 && self.has("cl_khr_il_program") && !self.has("cl_khr_icd")
    }

    /// AMD's driver names a device by its target id, such as `gfx90a:xnack-`.
    fn processor(&self) -> Option<Processor> {
        let name = self.text(Property::Name).split([':', '+']).next()?.to_lowercase();
        Processor::find(&name).filter(|processor| *processor.target == AMDGCN)
    }

    fn limits(&self) -> Limits {
        let minimum = built_in::FULL_PROFILE;
        let limit = |property, default| self.number(property).unwrap_or(default);
        // AMD's driver reports a default, and allows more under `reqd_work_group_size`.
        let work_group_size =
            limit(Property::AmdWorkGroupSize, limit(Property::WorkGroupSize, minimum.work_group_size));
        let mut work_item_sizes = self.numbers(Property::WorkItemSizes);
        Limits {
            local_memory: limit(Property::LocalMemory, minimum.local_memory),
            constant_memory: limit(Property::ConstantMemory, minimum.constant_memory),
            constant_arguments: limit(Property::ConstantArguments, minimum.constant_arguments),
            read_images: limit(Property::ReadImages, minimum.read_images),
            write_images: limit(Property::WriteImages, minimum.write_images),
            read_write_images: limit(Property::ReadWriteImages, minimum.read_write_images),
            samplers: limit(Property::Samplers, minimum.samplers),
            parameter_size: limit(Property::ParameterSize, minimum.parameter_size),
            work_group_size,
            work_item_sizes: [(); 3].map(|()| work_item_sizes.next().unwrap_or(work_group_size)),
        }
    }

    fn binaries(&self) -> Binaries {
        let spirv = self.words(Property::IntermediateLanguages).filter_map(|name| major_minor(name, "SPIR-V_"));
        Binaries { has_spir: self.has("cl_khr_spir"), spirv_minor: spirv.map(|(_, minor)| minor.min(6)).max() }
    }
}
