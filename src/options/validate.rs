//! From a request to options that are free of contradictions.
//!
//! The entries of `-cl-ext` are applied in order to the defaults of the device, or else of the target. Nothing is then
//! changed silently to make the result valid: a contradiction is refused, with both ways out.

use std::sync::Arc;

use strum::VariantArray;

use super::unmet::{switches, switches_on, with_dependencies};
use super::{Flags, OptionError, Options, Request, rules};
use crate::base::{OrderedSet, list, nearest};
use crate::diagnostic::{Diagnostic, LevelChange, Levels};
use crate::source::{FileProvider, MemoryFiles, Span};
use crate::target::{
    AMDGCN, Abi, Device, Dialect, Feature, FeatureSet, Format, Processor, Quirks, Requirement, Runtime, Version,
};

const DEFAULT_ERROR_LIMIT: usize = 20;
const NEWEST_CODE_OBJECT: u32 = 6;

/// Real extensions differ from each other in as few as three letters, so only nearer names count as slips.
const MOST_SLIPS: usize = 2;

impl Request {
    /// The options, and warnings about them to which the `-W` options are yet to be applied.
    pub fn validate(&self) -> Result<(Options, Vec<Diagnostic>), OptionError> {
        self.validate_with(&MemoryFiles::default())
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
        let misspelt = self.extensions.iter().filter_map(|(name, _)| warn_if_misspelt(name));
        let warnings = misspelt.chain(self.warn_if_int64_stays(&options)).collect();
        Ok((options, warnings))
    }

    pub(super) fn resolve(&self, device: Option<Arc<Device>>) -> Options {
        let (version, target) = (self.version.unwrap_or_default(), self.target());
        let (mut switched_on, vendor_extensions) = self.apply_extensions(device.as_deref());
        // Only the embedded profile, with 32-bit pointers, can lack 64-bit integers. Before 3.0 no feature says so.
        let is_embedded = device.as_ref().is_some_and(|device| device.is_embedded);
        if target.address_bits == 64 || version < Version::V3_0 && !is_embedded {
            switched_on.set(Feature::Int64, true);
        }
        // A driver defines the extensions that it reports in every version, but the features only from 2.0 or 3.0 on.
        let of_device = device.as_ref().map_or(FeatureSet::EMPTY, |device| device.features().extensions());
        let available = FeatureSet::known_in(version).union(of_device);
        let features: FeatureSet =
            switched_on.intersection(available).iter().filter(|feature| feature.lapse(switched_on).is_none()).collect();
        let mut offered = Requirement::offered_by(version, features, target);
        let mut allowed = offered;
        if device.is_none() && target.abi == Abi::Spir {
            let tolerated = self.undecided_vendor_extensions().intersection(available);
            allowed = Requirement::offered_by(version, features.union(tolerated), target);
        } else if device.is_some() && !switched_on.contains(Feature::Images) {
            offered = offered.without(Requirement::IMAGES);
            allowed = offered;
        }
        let mut implementation_macros = self.processor.map(Processor::macros).unwrap_or_default();
        let of_driver = device.iter().flat_map(|device| device.driver.macros(version, target));
        implementation_macros.extend(of_driver.map(|(name, value)| (name.to_owned(), value.to_string())));
        let dialect = if target.is_spir() { self.dialect.unwrap_or_default() } else { Dialect::Clang };
        let mut flags = with_implied(self.flags);
        flags.set(Flags::DEBUG_INFO, self.debug_info.unwrap_or_default());
        let switches = || self.flags.spellings().collect::<Vec<_>>().join(" ");
        Options {
            version,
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
            vendor_extensions,
            macros: self.macros.clone(),
            include_folders: [&self.include_folders[..], &self.system_folders, &self.after_folders].concat(),
            forced_includes: self.forced_includes.clone(),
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

    /// The vendors' extensions that `+all` would turn on, and that no entry of `-cl-ext` turns off.
    fn undecided_vendor_extensions(&self) -> FeatureSet {
        let is_ruled_out = |feature: &Feature| {
            self.extensions.iter().any(|(name, is_on)| !is_on && (name == "all" || name == feature.name()))
        };
        FeatureSet::USUAL.without(FeatureSet::PORTABLE).iter().filter(|feature| !is_ruled_out(feature)).collect()
    }

    fn apply_extensions(&self, device: Option<&Device>) -> (FeatureSet, Vec<String>) {
        let target = self.target();
        let supported = self.processor.map_or(target.supported, Processor::supported);
        let additions = self.processor.map_or(FeatureSet::EMPTY, Processor::additions);
        let core = FeatureSet::core_in(self.version.unwrap_or_default());
        let defaults = target.default_features.union(additions).union(core).intersection(supported);
        let mut features = device.map_or(defaults, Device::features);
        let mut vendors: OrderedSet<_> = device.into_iter().flat_map(Device::other_extensions).collect();
        for (name, is_on) in &self.extensions {
            match (name.as_str(), name.parse(), *is_on) {
                ("all", _, true) => features = features.union(supported.intersection(FeatureSet::USUAL)),
                ("all", _, false) => {
                    features = features.intersection(FeatureSet::of(&[Feature::Int64]));
                    vendors.clear();
                }
                (_, Ok(feature), _) => features.set(feature, *is_on),
                (_, Err(_), true) => _ = vendors.insert(name.as_str()),
                (_, Err(_), false) => _ = vendors.swap_remove(name.as_str()),
            }
        }
        (features, vendors.into_iter().map(str::to_owned).collect())
    }

    /// Refuses an option that the target has no use for.
    fn check_gpu_options(&self, options: &Options) -> Result<(), OptionError> {
        let (target, name) = (options.target, options.target.name);
        let (message, help) = match self.processor {
            _ if self.has_offloads() => {
                ("only `clspir build` takes `--offload`".to_owned(), "choose one with `--target` or `-mcpu`".to_owned())
            }
            Some(Processor { name: processor, target: own, .. }) if own != target => {
                (format!("`{processor}` is no processor of `{name}`"), format!("pass `--target={}`", own.name))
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

    fn warn_if_int64_stays(&self, options: &Options) -> Option<Diagnostic> {
        let name = Feature::Int64.name();
        let &(_, is_on) = self.extensions.iter().rfind(|(entry, _)| entry == name)?;
        (!is_on && options.has(Feature::Int64)).then(|| {
            let mut warning = Diagnostic::new(&rules::FEATURE_STAYS_ON, Span::NONE, format!("`{name}` stays on"));
            warning.note("it can be off only from OpenCL C 3.0 on, for a target with 32-bit pointers");
            warning
        })
    }
}

impl Options {
    fn check_target(&self) -> Result<(), OptionError> {
        let ((supported, target), version) = (self.supported(), self.version);
        if self.spirv_minor.is_some() && self.target.format != Format::SpirV {
            let refusal = OptionError::new(format!("`--spirv-version` is for SPIR-V, and `{target}` is bitcode"));
            return Err(refusal.with_help("pass `--target=spirv64` or `--target=spirv32`"));
        }
        let lacking = FeatureSet::core_in(version).without(supported);
        if lacking != FeatureSet::EMPTY {
            let message = format!("OpenCL C {version} needs {}, which `{target}` cannot support", lacking.list("and"));
            return Err(OptionError::new(message).with_help("pass `-cl-std=CL1.2` or `-cl-std=CL3.0`"));
        }
        let unsupported = self.features.without(supported);
        match self.switches_off(unsupported) {
            Some(option) => Err(OptionError::new(format!("`{target}` cannot support {}", unsupported.list("and")))
                .with_help(format!("pass `{option}`"))),
            None => Ok(()),
        }
    }

    /// Refuses `feature`, which is on, if its twin or a prerequisite is off.
    fn check_dependencies(&self, feature: Feature) -> Result<(), OptionError> {
        let lacking = FeatureSet::of(feature.row().prerequisites).without(self.features);
        let message = match feature.twin(self.version) {
            Some(twin) if !self.has(twin) => {
                format!("`{feature}` is on and `{twin}` is off, but in OpenCL C {} they must be equal", self.version)
            }
            _ if lacking != FeatureSet::EMPTY => {
                let verb = if lacking.iter().count() == 1 { "is" } else { "are" };
                format!("`{feature}` is on and needs {}, which {verb} off", lacking.list("and"))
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

fn with_implied(mut flags: Flags) -> Flags {
    if flags.contains(Flags::FAST_RELAXED_MATH) {
        flags |= Flags::FINITE_MATH_ONLY | Flags::UNSAFE_MATH_OPTIMIZATIONS;
    }
    if flags.contains(Flags::UNSAFE_MATH_OPTIMIZATIONS) {
        flags |= Flags::NO_SIGNED_ZEROS | Flags::MAD_ENABLE | Flags::DENORMS_ARE_ZERO;
    }
    flags
}

fn warn_if_misspelt(name: &str) -> Option<Diagnostic> {
    if name == "all" || name.parse::<Feature>().is_ok() {
        return None;
    }
    let likely = Feature::nearest(name)?;
    let mut warning = Diagnostic::new(&rules::MISSPELT_EXTENSION, Span::NONE, format!("unknown extension `{name}`"));
    warning.help(format!("did you mean `{likely}`?"));
    Some(warning)
}

impl Feature {
    /// The feature that an unknown `name` probably stands for: one that is spelt much like it, or that ends in it.
    pub fn nearest(name: &str) -> Option<Self> {
        let features = || Self::VARIANTS.iter().copied();
        let similar = features().map(Self::name).filter(|known| known.len().abs_diff(name.len()) <= MOST_SLIPS);
        let is_slip = |known: &&str| strsim::osa_distance(&name.to_ascii_lowercase(), known) <= MOST_SLIPS;
        let ends_in_it = |feature: &Self| feature.name().strip_suffix(name).is_some_and(|prefix| prefix.ends_with('_'));
        nearest(name, similar)
            .filter(is_slip)
            .and_then(|known| known.parse().ok())
            .or_else(|| features().rfind(ends_in_it))
    }
}
