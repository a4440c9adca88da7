//! Reads a device from the output of `clinfo --json`.
//!
//! That has a list `devices` with an entry for each platform, whose list `online` holds the answers to each device's
//! queries. It tells nothing of a compiler's macros and dislikes, so those come from the built-in device with the same
//! driver.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use strum::VariantArray;

use super::{Binaries, Device, Limits, built_in};
use crate::base::list;
use crate::source::{is_wide, without_bom};
use crate::target::{Dialect, Feature, FeatureSet, Version};

/// Why a report cannot be used.
#[derive(Debug)]
pub struct ReportError {
    pub message: String,
    pub help: Option<String>,
}

impl ReportError {
    fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with the list `devices`")]
struct Report {
    devices: Vec<Platform>,
}

#[derive(Deserialize)]
struct Platform {
    #[serde(default)]
    online: Vec<Answers>,
}

/// Each field is `CL_DEVICE_` and its name. Those with a default are missing for old devices, or without images.
#[derive(Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
struct Answers {
    cl_device_name: String,
    cl_device_version: String,
    cl_device_profile: String,
    cl_device_extensions: String,
    cl_device_address_bits: u32,
    cl_device_image_support: bool,
    cl_device_local_mem_size: u64,
    cl_device_max_constant_buffer_size: u64,
    cl_device_max_constant_args: u64,
    cl_device_max_parameter_size: u64,
    cl_device_max_work_group_size: u64,
    cl_device_max_work_item_sizes: Option<Vec<u64>>,
    cl_device_max_read_image_args: Option<u64>,
    cl_device_max_write_image_args: Option<u64>,
    cl_device_max_read_write_image_args: Option<u64>,
    cl_device_max_samplers: Option<u64>,
    cl_device_endian_little: Option<bool>,
    cl_device_il_version: Option<String>,
    cl_device_opencl_c_version: Option<String>,
    #[serde(default)]
    cl_device_opencl_c_all_versions: Entries<Numbered>,
    #[serde(default)]
    cl_device_opencl_c_features: Entries<IgnoredAny>,
}

#[derive(Deserialize)]
struct Numbered {
    version: String,
}

/// The members of an object in order. Each version is listed under the same key, so a map would keep only the last.
struct Entries<T>(Vec<(String, T)>);

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

/// The only device in `text`, or the one with `number`, counted from zero through all platforms.
pub fn read(path: &str, text: &[u8], number: Option<usize>) -> Result<Device, ReportError> {
    let refusal = |cause: &dyn fmt::Display| ReportError {
        message: format!("cannot use `{path}` as a device: {cause}"),
        help: None,
    };
    let malformed = |cause: &dyn fmt::Display| refusal(cause).with_help("it must hold the output of `clinfo --json`");
    if is_wide(text) {
        return Err(refusal(&"it is in UTF-16 or UTF-32").with_help("save it as UTF-8"));
    }
    let text = String::from_utf8_lossy(without_bom(text));
    let report: Report = serde_json::from_str(&text).map_err(|error| malformed(&error))?;
    let devices: Vec<_> = report.devices.iter().flat_map(|platform| &platform.online).collect();
    let cause = match (number.or((devices.len() == 1).then_some(0)), devices.len()) {
        (_, 0) => return Err(refusal(&"it lists none")),
        (Some(index), count) if index < count => return devices[index].device().map_err(|cause| refusal(&cause)),
        (Some(index), _) => format!("it has none with the number {index}"),
        (None, count) => format!("it lists {count}"),
    };
    let choices = devices.iter().enumerate().map(|(index, one)| format!("`{path}#{index}` for {}", one.cl_device_name));
    Err(refusal(&cause).with_help(format!("use {}", list(choices, "or"))))
}

/// The major and minor number that `text` starts with, after `prefix`.
fn numbers(text: &str, prefix: &str) -> Option<(u8, u8)> {
    let mut parts = text.strip_prefix(prefix)?.split(['.', ' ']);
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

fn language_version(text: &str, prefix: &str) -> Option<Version> {
    numbers(text, prefix).and_then(|(major, minor)| format!("{major}.{minor}").parse().ok())
}

impl Answers {
    fn device(&self) -> Result<Device, String> {
        let (version, bits) = (&self.cl_device_version, self.cl_device_address_bits);
        let (major, minor) =
            numbers(version, "OpenCL ").ok_or_else(|| format!("`{version}` is not a version of OpenCL"))?;
        if bits != 32 && bits != 64 {
            return Err(format!("its addresses have {bits} bits, and not 32 or 64"));
        }
        if self.cl_device_endian_little == Some(false) {
            return Err("big-endian devices are not supported".into());
        }
        let (versions, kin) = (self.versions(), self.kin());
        let is_embedded = self.cl_device_profile == "EMBEDDED_PROFILE";
        let mut reported: FeatureSet = self.names().filter_map(|name| name.parse().ok()).collect();
        if versions.contains(&Version::V2_0) {
            reported = reported.union(FeatureSet::core_in(Version::V2_0));
        }
        reported.set(Feature::Images, self.cl_device_image_support);
        if !is_embedded || reported.contains(Feature::KhrEmbeddedInt64) {
            reported.set(Feature::Int64, true);
        }
        let mut others: Vec<_> = self.names().filter(|name| name.parse::<Feature>().is_err()).collect();
        others.retain(|name| name.starts_with("cl") || name.starts_with("__"));
        others.sort_unstable();
        others.dedup();
        Ok(Device {
            name: self.cl_device_name.trim().to_owned().into(),
            platform_version: u32::from(major) * 100 + u32::from(minor) * 10,
            default_version: versions.iter().copied().rfind(|&version| version < Version::V2_0).unwrap_or(versions[0]),
            versions: versions.into(),
            is_embedded,
            address_bits: Some(bits),
            reported,
            other_extensions: others.join(" ").into(),
            macros: kin.as_ref().map_or(&[], |kin| kin.macros),
            refuses: kin.as_ref().map_or(&[], |kin| kin.refuses),
            limits: self.limits(),
            loads: Some(self.binaries(kin.and_then(|kin| kin.loads))),
        })
    }

    /// Of its extensions and features.
    fn names(&self) -> impl Iterator<Item = &str> {
        let features = self.cl_device_opencl_c_features.0.iter().map(|(name, _)| name.as_str());
        self.cl_device_extensions.split_ascii_whitespace().chain(features)
    }

    fn has(&self, extension: &str) -> bool {
        self.names().any(|name| name == extension)
    }

    /// Never empty. Before OpenCL 3.0 a device names one version, and has the earlier ones too.
    fn versions(&self) -> Vec<Version> {
        let listed = self.cl_device_opencl_c_all_versions.0.iter();
        let listed: Vec<_> = listed.filter_map(|(_, entry)| language_version(&entry.version, "")).collect();
        let named = self.cl_device_opencl_c_version.as_ref().and_then(|text| language_version(text, "OpenCL C "));
        let is_had = |&version: &Version| {
            if listed.is_empty() { version <= named.unwrap_or(Version::V1_0) } else { listed.contains(&version) }
        };
        Version::VARIANTS.iter().copied().filter(is_had).collect()
    }

    /// The built-in device with the same driver.
    fn kin(&self) -> Option<Device> {
        match &self.cl_device_version.to_lowercase() {
            text if text.contains("pocl") && self.has("cl_khr_spir") => Some(built_in::POCL_3),
            text if text.contains("pocl") => Some(built_in::POCL),
            text if text.contains("oclgrind") => Some(built_in::OCLGRIND),
            text if text.contains("cuda") => Some(built_in::NVIDIA),
            _ => self.has("cl_intel_exec_by_local_thread").then_some(built_in::INTEL_CPU),
        }
    }

    fn limits(&self) -> Limits {
        let (least, sides) =
            (built_in::FULL_PROFILE, self.cl_device_max_work_item_sizes.as_deref().unwrap_or_default());
        Limits {
            local_memory: self.cl_device_local_mem_size,
            constant_memory: self.cl_device_max_constant_buffer_size,
            constant_arguments: self.cl_device_max_constant_args,
            read_images: self.cl_device_max_read_image_args.unwrap_or(least.read_images),
            write_images: self.cl_device_max_write_image_args.unwrap_or(least.write_images),
            read_write_images: self.cl_device_max_read_write_image_args.unwrap_or(least.read_write_images),
            samplers: self.cl_device_max_samplers.unwrap_or(least.samplers),
            parameter_size: self.cl_device_max_parameter_size,
            work_group_size: self.cl_device_max_work_group_size,
            work_group_sides: [0, 1, 2].map(|side| *sides.get(side).unwrap_or(&self.cl_device_max_work_group_size)),
        }
    }

    fn binaries(&self, of_kin: Option<Binaries>) -> Binaries {
        let languages = self.cl_device_il_version.iter().flat_map(|text| text.split_ascii_whitespace());
        let minors = languages.filter_map(|language| numbers(language, "SPIR-V_")).map(|(_, minor)| minor.min(6));
        let dialects = of_kin.map_or(&[Dialect::Khronos][..], |kin| kin.dialects);
        Binaries {
            dialects: if self.has("cl_khr_spir") { dialects } else { &[] },
            spirv_minor: minors.max(),
            native: of_kin.and_then(|kin| kin.native),
        }
    }
}
