//! Checks that the options are free of contradictions.
//!
//! Nothing is changed silently to make them valid: a contradiction is an error, whose help says how to resolve it.

use super::resolve::NEWEST_CODE_OBJECT;
use super::unmet::{switches, switches_on, with_dependencies};
use super::{OptionError, Options, Request};
use crate::base::list;
use crate::diagnostic::Diagnostic;
use crate::source::FileProvider;
use crate::target::{AMDGCN, Abi, Dialect, Feature, FeatureSet, Format, Processor, Runtime, Version};

impl Request {
    /// The options, and warnings about them to which the `-W` options are yet to be applied.
    #[cfg(feature = "internals")]
    pub fn validate(&self) -> Result<(Options, Vec<Diagnostic>), OptionError> {
        self.validate_with(&crate::source::MemoryFiles::default())
    }

    /// The same, where `files` may hold the device.
    pub fn validate_with(&self, files: &dyn FileProvider) -> Result<(Options, Vec<Diagnostic>), OptionError> {
        let options = match self.device(files)? {
            Some(device) => self.completed_for(&device)?.resolve(Some(device)),
            None => self.resolve(None),
        };
        self.check_gpu_options(&options)?;
        options.check_target()?;
        if options.version >= Version::V3_0 {
            options.features.iter().try_for_each(|feature| options.check_dependencies(feature))?;
        }
        let warnings = self.extension_warnings(&options);
        Ok((options, warnings))
    }

    /// Refuses an option that the target has no use for.
    fn check_gpu_options(&self, options: &Options) -> Result<(), OptionError> {
        let (target, name) = (options.target, options.target.name);
        let (message, help) = match self.processor {
            _ if self.has_offloads() => {
                ("only `clspir build` takes `--offload`".to_owned(), "choose one with `--target` or `-mcpu`".to_owned())
            }
            Some(Processor { name: processor, target: own, .. }) if own != target => {
                (format!("`{processor}` is not a processor of `{name}`"), format!("pass `--target={}`", own.name))
            }
            Some(processor) if processor.is_generic() && options.code_object_version < NEWEST_CODE_OBJECT => (
                format!("`{}` needs code object version {NEWEST_CODE_OBJECT}", processor.name),
                "leave `-mcode-object-version` out".to_owned(),
            ),
            _ if *target != AMDGCN && (options.runtime == Runtime::Hip || self.code_object_version.is_some()) => {
                let option = if options.runtime == Runtime::Hip { "--runtime=hip" } else { "-mcode-object-version" };
                (format!("`{option}` is for `amdgcn`, not for `{name}`"), "pass `--target=amdgcn`".to_owned())
            }
            _ if target.abi != Abi::Spir && self.dialect == Some(Dialect::Khronos) && options.device.is_none() => {
                (format!("`{name}` has no `khronos` dialect"), "leave `--dialect` out".to_owned())
            }
            _ => return Ok(()),
        };
        Err(OptionError::new(message).with_help(help))
    }
}

impl Options {
    fn check_target(&self) -> Result<(), OptionError> {
        let ((supported, target), version) = (self.supported(), self.version);
        if self.spirv_minor.is_some() && self.target.format != Format::SpirV {
            let error = OptionError::new(format!("`--spirv-version` is for SPIR-V, and `{target}` is bitcode"));
            return Err(error.with_help("pass `--target=spirv64` or `--target=spirv32`"));
        }
        let missing = FeatureSet::core_in(version).without(supported);
        if missing != FeatureSet::EMPTY {
            let message =
                format!("OpenCL C {version} needs {}, which `{target}` does not support", missing.list("and"));
            return Err(OptionError::new(message).with_help("pass `-cl-std=CL1.2` or `-cl-std=CL3.0`"));
        }
        let unsupported = self.features.without(supported);
        match self.switches_off(unsupported) {
            Some(option) => Err(OptionError::new(format!("`{target}` does not support {}", unsupported.list("and")))
                .with_help(format!("pass `{option}`"))),
            None => Ok(()),
        }
    }

    /// Refuses `feature`, which is on, if its equivalent or a prerequisite is off.
    fn check_dependencies(&self, feature: Feature) -> Result<(), OptionError> {
        let missing = FeatureSet::of(feature.row().prerequisites).without(self.features);
        let message = match feature.equivalent_in(self.version) {
            Some(other) if !self.has(other) => {
                format!("`{feature}` is on and `{other}` is off, but in OpenCL C {} they must be equal", self.version)
            }
            _ if missing != FeatureSet::EMPTY => {
                let verb = if missing.iter().count() == 1 { "is" } else { "are" };
                format!("`{feature}` is on and needs {}, which {verb} off", missing.list("and"))
            }
            _ => return Ok(()),
        };
        let alone = FeatureSet::of(&[feature]);
        let off = with_dependencies(alone, self.version).without(self.features);
        let ways = [switches_on(alone, self.features, self.version), self.switches_off(off)];
        let ways = list(ways.into_iter().flatten().map(|option| format!("`{option}`")), "or");
        Err(OptionError::new(message).with_help(format!("add {ways}")))
    }

    /// The `-cl-ext` option that turns off whatever is on and is, or builds on, one of `unwanted`.
    fn switches_off(&self, unwanted: FeatureSet) -> Option<String> {
        if unwanted == FeatureSet::EMPTY {
            return None;
        }
        let builds_on = |&feature: &Feature| {
            with_dependencies(FeatureSet::of(&[feature]), self.version).intersection(unwanted) != FeatureSet::EMPTY
        };
        switches('-', self.features.iter().filter(builds_on).collect())
    }
}
