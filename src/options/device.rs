//! `--device`: the device supplies the defaults of a request, and what contradicts it is refused.

use std::io::ErrorKind;
use std::sync::Arc;

use super::{OptionError, Options, Request};
use crate::base::list;
use crate::source::FileProvider;
use crate::target::{Device, Format, Processor, ReportError};

impl Request {
    /// The device that is asked for, if any.
    pub(super) fn device(&self, files: &dyn FileProvider) -> Result<Option<Arc<Device>>, OptionError> {
        match self.devices.as_slice() {
            [] => Ok(None),
            [value] => Ok(Some(find_device(value, files)?.into())),
            _ => Err(OptionError::new("`--device` is given more than once")
                .with_help("only `check`, `build` and `info` take several devices")),
        }
    }

    /// This request with the choices that it leaves open made for `device`.
    pub(super) fn completed_for(&self, device: &Device) -> Result<Self, OptionError> {
        let (name, version) = (&device.name, self.version.unwrap_or(device.default_version));
        if !device.versions.contains(&version) {
            let choices = list(device.versions.iter().map(|version| format!("`CL{version}`")), "or");
            let error = OptionError::new(format!("the device `{name}` does not have OpenCL C {version}"));
            return Err(error.with_help(format!("give `-cl-std` {choices}")));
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
            processor: self.processor.or_else(|| Processor::find(device.processor?).filter(|it| it.target == target)),
            dialect: self.dialect.or_else(|| device.dialects().first().copied()),
            spirv_minor: self.spirv_minor.or(newest),
            ..self.clone()
        })
    }
}

impl Options {
    /// Refuses to write what the device cannot load.
    pub fn check_loadable(&self) -> Result<(), OptionError> {
        let Some(device @ Device { name, loads: Some(loads), .. }) = self.device.as_deref() else { return Ok(()) };
        let native = device.driver.native_target;
        let (what, option) = match (self.target.format, loads.spirv_minor, self.spirv_minor) {
            _ if native == Some(self.target) => return Ok(()),
            (Format::SpirV, None, _) => ("SPIR-V".to_owned(), "--target"),
            (Format::SpirV, newest, Some(minor)) if newest < Some(minor) => {
                (format!("SPIR-V 1.{minor}"), "--spirv-version")
            }
            (Format::SpirV, ..) => return Ok(()),
            _ if !loads.has_spir || !self.target.is_spir() => (format!("`{}`", self.target.name), "--target"),
            _ if device.dialects().contains(&self.dialect) => return Ok(()),
            _ => (format!("the `{}` dialect", self.dialect), "--dialect"),
        };
        let help = match native {
            Some(target) => format!("it needs the target `{}`", target.triple),
            None if !loads.has_spir && loads.spirv_minor.is_none() => {
                "it reports neither `cl_khr_spir` nor SPIR-V, so give it the source".to_owned()
            }
            None => format!("leave `{option}` out"),
        };
        Err(OptionError::new(format!("the device `{name}` does not load {what}")).with_help(help))
    }
}

/// The device that `--device=value` names. `FILE#N` picks one of a file's several.
fn find_device(value: &str, files: &dyn FileProvider) -> Result<Device, OptionError> {
    if let Some(device) = Device::built_in(value) {
        return Ok(device.clone());
    }
    let (path, number) = Device::split_number(value);
    match files.read(path.as_ref()) {
        Ok(text) => Device::from_clinfo(path, &text, number).map_err(|ReportError { cause, help }| OptionError {
            message: format!("cannot use `{path}` as a device: {cause}"),
            help,
        }),
        Err(error) if error.kind() == ErrorKind::NotFound && !Device::is_file(value) => {
            let names = Device::built_in_names().map(|name| format!("`{name}`"));
            let choices = list(names.chain(["a file with the output of clinfo".into()]), "or");
            Err(OptionError::new(format!("unknown device `{value}`")).with_help(format!("use {choices}")))
        }
        Err(error) => Err(OptionError::new(format!("cannot read the device `{path}`: {error}"))),
    }
}
