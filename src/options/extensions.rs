//! `-cl-ext`: its entries are applied in order to the defaults of the device, or else of the target.

use super::{Options, Request, rules};
use crate::base::OrderedSet;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::target::{Abi, Device, Feature, FeatureSet, Processor, Requirement, Version};

/// An entry of `-cl-ext`. Displays as it is written, with its sign.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ExtensionSwitch {
    name: ExtensionName,
    pub(super) is_on: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum ExtensionName {
    All,
    Known(Feature),
    Unknown(String),
}

impl ExtensionSwitch {
    pub(super) fn new(name: &str, is_on: bool) -> Self {
        let name = match name.parse() {
            Ok(feature) => ExtensionName::Known(feature),
            Err(_) if name == "all" => ExtensionName::All,
            Err(_) => ExtensionName::Unknown(name.to_owned()),
        };
        Self { name, is_on }
    }

    pub(super) fn applies_to(&self, feature: Feature) -> bool {
        match self.name {
            ExtensionName::All if self.is_on => FeatureSet::USUAL.contains(feature),
            ExtensionName::All => feature != Feature::Int64,
            ExtensionName::Known(named) => named == feature,
            ExtensionName::Unknown(_) => false,
        }
    }

    fn warn_if_misspelled(&self) -> Option<Diagnostic> {
        let ExtensionName::Unknown(name) = &self.name else { return None };
        let likely = Feature::nearest(name)?;
        let mut warning =
            Diagnostic::new(&rules::MISSPELT_EXTENSION, Span::NONE, format!("unknown extension `{name}`"));
        warning.help(format!("did you mean `{likely}`?"));
        Some(warning)
    }
}

impl std::fmt::Display for ExtensionSwitch {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let name = match &self.name {
            ExtensionName::All => "all",
            ExtensionName::Known(feature) => feature.name(),
            ExtensionName::Unknown(name) => name,
        };
        write!(out, "{}{name}", if self.is_on { '+' } else { '-' })
    }
}

/// The fields of [`Options`] with these names.
pub(super) struct FeatureSelection {
    pub switched_on: FeatureSet,
    pub features: FeatureSet,
    pub offered: Requirement,
    pub allowed: Requirement,
    pub unknown_extensions: Vec<String>,
}

impl Request {
    pub(super) fn select_features(&self, device: Option<&Device>) -> FeatureSelection {
        let (version, target) = (self.version.unwrap_or_default(), self.target());
        let (mut switched_on, unknown_extensions) = self.apply_switches(device);
        // Only the embedded profile, with 32-bit pointers, can lack 64-bit integers. Before 3.0 no feature says so.
        if target.address_bits == 64 || version < Version::V3_0 && !device.is_some_and(|device| device.is_embedded) {
            switched_on.set(Feature::Int64, true);
        }
        // A driver defines the extensions that it reports in every version, but the features only from 2.0 or 3.0 on.
        let reported = device.map_or(FeatureSet::EMPTY, Device::features).intersection(FeatureSet::EXTENSIONS);
        let available = FeatureSet::known_in(version).union(reported);
        let has_base = |feature: &Feature| feature.missing_base(switched_on).is_none();
        let features: FeatureSet = switched_on.intersection(available).iter().filter(has_base).collect();

        let unreported = device.map_or(FeatureSet::EMPTY, Device::unreported_parts).intersection(available);
        let mut offered = Requirement::offered_by(version, features.union(unreported), target);
        // Images are core before 3.0, and yet a device may lack them.
        if device.is_some() && !switched_on.contains(Feature::Images) {
            offered = offered.without(Requirement::IMAGES);
        }
        let allowed = if device.is_none() && target.abi == Abi::Spir {
            let tolerated = self.undecided_vendor_extensions().intersection(available);
            Requirement::offered_by(version, features.union(tolerated), target)
        } else {
            offered
        };
        FeatureSelection { switched_on, features, offered, allowed, unknown_extensions }
    }

    /// The features that are switched on, and the names that are and that the table does not have.
    fn apply_switches(&self, device: Option<&Device>) -> (FeatureSet, Vec<String>) {
        let target = self.target();
        let supported = self.processor.map_or(target.supported, Processor::supported);
        let additions = self.processor.map_or(FeatureSet::EMPTY, Processor::additions);
        let core = FeatureSet::core_in(self.version.unwrap_or_default());
        let defaults = target.default_features.union(additions).union(core).intersection(supported);
        let mut features = device.map_or(defaults, Device::features);
        let mut unknown: OrderedSet<_> = device.into_iter().flat_map(Device::other_extensions).collect();
        for ExtensionSwitch { name, is_on } in &self.extensions {
            match (name, *is_on) {
                (ExtensionName::All, true) => features = features.union(supported.intersection(FeatureSet::USUAL)),
                (ExtensionName::All, false) => {
                    features = features.intersection(FeatureSet::of(&[Feature::Int64]));
                    unknown.clear();
                }
                (&ExtensionName::Known(feature), _) => features.set(feature, *is_on),
                (ExtensionName::Unknown(name), true) => _ = unknown.insert(name.as_str()),
                (ExtensionName::Unknown(name), false) => _ = unknown.swap_remove(name.as_str()),
            }
        }
        (features, unknown.into_iter().map(str::to_owned).collect())
    }

    /// The vendors' extensions that `+all` would turn on, and that no entry turns off.
    fn undecided_vendor_extensions(&self) -> FeatureSet {
        let is_ruled_out = |feature| self.extensions.iter().any(|switch| !switch.is_on && switch.applies_to(feature));
        FeatureSet::USUAL.without(FeatureSet::PORTABLE).iter().filter(|&feature| !is_ruled_out(feature)).collect()
    }

    pub(super) fn extension_warnings(&self, options: &Options) -> Vec<Diagnostic> {
        let mut warnings: Vec<_> = self.extensions.iter().filter_map(ExtensionSwitch::warn_if_misspelled).collect();
        let int64 = self.extensions.iter().rfind(|switch| switch.name == ExtensionName::Known(Feature::Int64));
        if int64.is_some_and(|switch| !switch.is_on) && options.has(Feature::Int64) {
            let message = format!("`{}` cannot be turned off here", Feature::Int64);
            let warning = warnings.push_mut(Diagnostic::new(&rules::FEATURE_STAYS_ON, Span::NONE, message));
            warning.note("it can be off only from OpenCL C 3.0 on, for a target with 32-bit pointers");
        }
        warnings
    }
}
