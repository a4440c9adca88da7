//! What is on and off, and why.

use std::fmt;

use strum::VariantArray;

use super::extensions::ExtensionSwitch;
use super::{Options, Request};
use crate::target::{Feature, FeatureKind, Requirement, Version};

/// One line of `clspir features`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FeatureState {
    pub name: String,
    /// Whether what it offers may be used.
    pub is_on: bool,
    pub reason: Reason,
    pub summary: &'static str,
}

/// Displays as a short phrase.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The target has it, or lacks it, unless told otherwise.
    Default(&'static str),
    /// The device has it, or lacks it.
    Device(String),
    /// The last entry of `-cl-ext` that applies to it, with its sign.
    Switch(String),
    /// This version has it whatever `-cl-ext` says.
    Core(Version),
    /// It does not exist before this version.
    TooEarly(Version),
    /// It is off because this feature is.
    MissingBase(Feature),
    /// It is off until `-cl-ext` names it.
    NotNamed,
    /// This target cannot have it.
    Unsupported(&'static str),
}

impl Request {
    /// Every feature and extension under `options`, which are this request's, then the unknown extensions that are on.
    pub fn feature_states(&self, options: &Options) -> Vec<FeatureState> {
        let known = Feature::VARIANTS.iter().map(|&feature| FeatureState {
            name: feature.to_string(),
            is_on: options.meets(Requirement::of(feature)),
            reason: self.reason(feature, options),
            summary: feature.row().summary,
        });
        let unknown = options.unknown_extensions.iter().map(|name| FeatureState {
            name: name.clone(),
            is_on: true,
            reason: match &options.device {
                Some(device) if device.other_extensions().any(|own| own == name) => {
                    Reason::Device(device.name.to_string())
                }
                _ => Reason::Switch(format!("+{name}")),
            },
            summary: "An unknown extension; only its macro is defined.",
        });
        known.chain(unknown).collect()
    }

    fn reason(&self, feature: Feature, options: &Options) -> Reason {
        let (row, (supported, target)) = (feature.row(), options.supported());
        let decides = |switch: &&ExtensionSwitch| switch.applies_to(feature) && switch.is_on == options.has(feature);
        match self.extensions.iter().rfind(decides) {
            _ if let Some(device) = &options.device
                && row.is_core(options.version)
                && !options.meets(Requirement::of(feature)) =>
            {
                Reason::Device(device.name.to_string())
            }
            _ if row.is_core(options.version) => Reason::Core(options.version),
            _ if options.version < row.since && !options.has(feature) => Reason::TooEarly(row.since),
            _ if !supported.contains(feature) => Reason::Unsupported(target),
            _ if let Some(needed) = feature.missing_base(options.switched_on) => Reason::MissingBase(needed),
            Some(switch) => Reason::Switch(switch.to_string()),
            None if let Some(device) = &options.device => Reason::Device(device.name.to_string()),
            None if (row.by_name || row.kind == FeatureKind::VendorExtension) && !options.has(feature) => {
                Reason::NotNamed
            }
            None => Reason::Default(target),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Default(target) => write!(out, "default for {target}"),
            Self::Device(name) => write!(out, "as on the device {name}"),
            Self::Switch(entry) => write!(out, "-cl-ext={entry}"),
            Self::Core(version) => write!(out, "part of OpenCL C {version}"),
            Self::TooEarly(version) => write!(out, "needs OpenCL C {version}"),
            Self::MissingBase(feature) => write!(out, "{feature} is off"),
            Self::NotNamed => write!(out, "not named in -cl-ext"),
            Self::Unsupported(target) => write!(out, "not supported by {target}"),
        }
    }
}
