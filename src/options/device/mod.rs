//! What a device has, refuses and loads.
//!
//! A [`Device`] is built in, or read from the output of `clinfo --json`. It supplies the defaults of a [`Request`]: the
//! version, the features to which `-cl-ext` is applied, and the kind of binary. What contradicts it is refused.

mod built_in;
mod clinfo;

use std::borrow::Cow;
use std::io::ErrorKind;
use std::sync::Arc;

use super::requirement::list;
use super::{Dialect, Feature, FeatureSet, Format, OptionError, Options, Request, Target, Version};
use crate::source::FileProvider;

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
    loads: Option<Binaries>,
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
struct Binaries {
    /// The dialects of SPIR, best first.
    dialects: &'static [Dialect],
    /// The `N` of the newest SPIR-V 1.N.
    spirv_minor: Option<u8>,
    /// The triple of its own target.
    native: Option<&'static str>,
}

impl Device {
    /// The device that `--device=value` names. `FILE#N` picks one of a file's several.
    fn find(value: &str, files: &dyn FileProvider) -> Result<Self, OptionError> {
        if let Some(device) = Self::built_in(value) {
            return Ok(device.clone());
        }
        let (path, number) = Self::split_number(value);
        match files.read(path.as_ref()) {
            Ok(text) => clinfo::read(path, &text, number),
            Err(error) if error.kind() == ErrorKind::NotFound && !Self::is_file(value) => {
                let names = Self::built_in_names().map(|name| format!("`{name}`"));
                let choices = list(names.chain(["a file with the output of `clinfo --json`".into()]), "or");
                Err(OptionError::new(format!("unknown device `{value}`")).with_help(format!("use {choices}")))
            }
            Err(error) => Err(OptionError::new(format!("cannot read the device `{path}`: {error}"))),
        }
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

    pub(super) fn other_extensions(&self) -> impl Iterator<Item = &str> {
        self.other_extensions.split_ascii_whitespace()
    }

    pub(super) fn macro_names(&self) -> impl Iterator<Item = &'static str> {
        self.macros.iter().map(|&(name, _)| name)
    }

    pub(super) fn macro_value(&self, name: &str, options: &Options) -> Option<u32> {
        self.macros.iter().find(|&&(known, _)| known == name).map(|(_, value)| match value {
            MacroValue::One => 1,
            MacroValue::LanguageVersion => options.version.number(),
            MacroValue::AddressBits => options.target.address_bits,
        })
    }

    /// Its own target if it has one. Otherwise SPIR for OpenCL C 1.x and SPIR-V later, or whichever of them it loads.
    fn target(&self, version: Version) -> &'static Target {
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
    pub(super) fn identifies_as(&self, target: &Target) -> bool {
        self.native().is_none_or(|triple| triple == target.triple)
    }
}

impl Request {
    /// The device that is asked for, if any.
    pub(super) fn device(&self, files: &dyn FileProvider) -> Result<Option<Arc<Device>>, OptionError> {
        match self.devices.as_slice() {
            [] => Ok(None),
            [value] => Ok(Some(Device::find(value, files)?.into())),
            _ => Err(OptionError::new("`--device` is given more than once")
                .with_help("only `clspir check` takes several devices")),
        }
    }

    /// This request with the choices that it leaves open made for `device`.
    pub(super) fn completed_for(&self, device: &Device) -> Result<Self, OptionError> {
        let (name, version) = (&device.name, self.version.unwrap_or(device.default_version));
        if !device.versions.contains(&version) {
            let choices = list(device.versions.iter().map(|version| format!("`CL{version}`")), "or");
            let refusal = OptionError::new(format!("the device `{name}` does not have OpenCL C {version}"));
            return Err(refusal.with_help(format!("give `-cl-std` {choices}")));
        }
        let target = self.chosen_target().unwrap_or_else(|| device.target(version));
        if let Some(bits) = device.address_bits.filter(|&bits| bits != target.address_bits) {
            let (target, width) = (target.name, target.address_bits);
            let message = format!("`{target}` has {width}-bit addresses, and the device `{name}` has {bits}-bit ones");
            return Err(OptionError::new(message).with_help("leave `--target` out"));
        }
        let newest = device.loads.and_then(|loads| loads.spirv_minor).filter(|_| target.format == Format::SpirV);
        Ok(Self {
            version: Some(version),
            target: Some(target),
            dialect: self.dialect.or_else(|| device.loads?.dialects.first().copied()),
            spirv_minor: self.spirv_minor.or(newest),
            ..self.clone()
        })
    }
}

impl Options {
    /// Refuses to write what the device cannot load.
    pub fn check_loadable(&self) -> Result<(), OptionError> {
        let Some(Device { name, loads: Some(loads), .. }) = self.device.as_deref() else { return Ok(()) };
        let (what, option) = match (self.target.format, loads.spirv_minor, self.spirv_minor) {
            _ if loads.native == Some(self.target.triple) => return Ok(()),
            (Format::SpirV, None, _) => ("SPIR-V".to_owned(), "--target"),
            (Format::SpirV, newest, Some(minor)) if newest < Some(minor) => {
                (format!("SPIR-V 1.{minor}"), "--spirv-version")
            }
            (Format::SpirV, ..) => return Ok(()),
            _ if loads.dialects.is_empty() || !self.target.is_spir() => (format!("`{}`", self.target.name), "--target"),
            _ if loads.dialects.contains(&self.dialect) => return Ok(()),
            _ => (format!("the `{}` dialect", self.dialect), "--dialect"),
        };
        let help = match loads.native {
            Some(triple) => format!("it needs the target `{triple}`"),
            None if loads.dialects.is_empty() && loads.spirv_minor.is_none() => {
                "it reports neither `cl_khr_spir` nor SPIR-V, so give it the source".to_owned()
            }
            None => format!("leave `{option}` out"),
        };
        Err(OptionError::new(format!("the device `{name}` does not load {what}")).with_help(help))
    }
}
