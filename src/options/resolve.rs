//! Fills in the defaults of a request, and derives what follows from its choices.

use std::sync::Arc;

use super::extensions::FeatureSelection;
use super::{Flags, Options, Request};
use crate::diagnostic::{LevelChange, Levels};
use crate::target::{Device, Dialect, Processor, Quirks};

const DEFAULT_ERROR_LIMIT: usize = 20;
pub(super) const NEWEST_CODE_OBJECT: u32 = 6;

impl Request {
    pub(super) fn resolve(&self, device: Option<Arc<Device>>) -> Options {
        let (version, target) = (self.version.unwrap_or_default(), self.target());
        let FeatureSelection { switched_on, features, offered, allowed, unknown_extensions } =
            self.select_features(device.as_deref());
        let mut implementation_macros = self.processor.map(Processor::macros).unwrap_or_default();
        let of_driver = device.iter().flat_map(|device| device.driver.macros(version, target));
        implementation_macros.extend(of_driver.map(|(name, value)| (name.to_owned(), value.to_string())));
        let dialect = if target.is_spir() { self.dialect.unwrap_or_default() } else { Dialect::Clang };
        let mut flags = with_implied(self.flags);
        flags.set(Flags::DEBUG_INFO, self.debug_info.unwrap_or_default());
        let switches = || self.flags.spellings().collect::<Vec<_>>().join(" ");
        Options {
            version,
            is_version_given: self.version.is_some(),
            target,
            processor: self.processor,
            implementation_macros,
            runtime: self.runtime.unwrap_or_default(),
            code_object_version: self.code_object_version.unwrap_or(NEWEST_CODE_OBJECT),
            dialect,
            quirks: Quirks::of_output(target, dialect),
            spirv_minor: self.spirv_minor,
            features,
            switched_on,
            offered,
            allowed,
            unknown_extensions,
            macros: self.macros.clone(),
            include_folders: [&self.include_folders[..], &self.system_folders, &self.after_folders].concat(),
            forced_includes: self.forced_includes.clone(),
            embedded_headers: self.embedded_headers.clone(),
            prefix_maps: self.prefix_maps.clone(),
            levels: self.levels(device.as_deref()),
            flags,
            is_whole_program: self.whole_program.unwrap_or_default(),
            launches: self.launches.clone(),
            given_flags: self.flags,
            vendor_options: self.vendor_options.clone(),
            compile_options: self.compile_options.clone().unwrap_or_else(switches),
            error_limit: self.error_limit.unwrap_or(DEFAULT_ERROR_LIMIT),
            device,
        }
    }

    fn levels(&self, device: Option<&Device>) -> Levels {
        let accepted = device.into_iter().flat_map(|device| device.driver.accepts);
        let defaults = accepted.map(|&name| (name.to_owned(), LevelChange::Disable));
        Levels {
            silent: self.suppress_warnings,
            warnings_are_errors: self.warnings_are_errors.unwrap_or_default(),
            refused: device.map_or(&[], |device| device.driver.refuses),
            changes: defaults.chain(self.level_changes.iter().cloned()).collect(),
        }
    }
}

/// OpenCL API, "Optimization Options".
fn with_implied(mut flags: Flags) -> Flags {
    if flags.contains(Flags::FAST_RELAXED_MATH) {
        flags |= Flags::FINITE_MATH_ONLY | Flags::UNSAFE_MATH_OPTIMIZATIONS;
    }
    if flags.contains(Flags::UNSAFE_MATH_OPTIMIZATIONS) {
        flags |= Flags::NO_SIGNED_ZEROS | Flags::MAD_ENABLE | Flags::DENORMS_ARE_ZERO;
    }
    flags
}
