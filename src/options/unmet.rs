//! Tests requirements against the options, and explains those that are not met.

use super::Options;
use crate::base::list;
use crate::target::{Feature, FeatureSet, Requirement, Version};

/// The explanation of a requirement that the options do not meet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unmet {
    /// Completes "X requires ...".
    pub needs: String,
    /// Gives the options that provide it.
    pub help: String,
}

impl Options {
    #[inline]
    pub fn meets(&self, requirement: Requirement) -> bool {
        self.offered.includes(requirement)
    }

    /// Whether `requirement` is met, or [tolerated](Self::tolerates).
    #[inline]
    pub fn allows(&self, requirement: Requirement) -> bool {
        self.allowed.includes(requirement)
    }

    /// Whether `requirement` lacks only vendors' extensions that no device, GPU target or `-cl-ext` rules out. Their
    /// macros are undefined, so that portable branches are chosen, but their use is only a warning.
    pub fn tolerates(&self, requirement: Requirement) -> bool {
        self.allows(requirement) && !self.meets(requirement)
    }

    /// The part of `requirement` that is not met.
    pub fn missing(&self, mut requirement: Requirement) -> Requirement {
        if requirement.includes(Requirement::POINTER_SIZED_ATOMICS) && !self.meets(Requirement::POINTER_SIZED_ATOMICS) {
            requirement = requirement.and(Requirement::LONG_ATOMICS);
        }
        let version = Some(requirement.version()).filter(|&version| version > self.version);
        requirement.without(self.offered).and(version.map_or(Requirement::NONE, Requirement::since))
    }

    /// Explains a requirement that is not met.
    #[cold]
    pub fn explain_unmet(&self, requirement: Requirement) -> Unmet {
        let missing = self.missing(requirement);
        if missing.includes(Requirement::AMDGCN) {
            let help = "pass `--device=amd` or an AMD `-mcpu`, or test for it with `__has_builtin`";
            return Unmet { needs: "the target `amdgcn`".to_owned(), help: help.to_owned() };
        }
        if let Some(unmet) = self.explain_for_device(missing) {
            return unmet;
        }
        let lacks_sub_groups = missing.includes(Requirement::SUB_GROUPS);
        // An extension that is on already only needs its version. Otherwise Intel's needs the earliest.
        let waiting_providers = FeatureSet::SUB_GROUP_PROVIDERS.intersection(self.switched_on);
        let first_provider = waiting_providers.iter().map(|provider| provider.row().since).min();
        let first_provider = first_provider.unwrap_or(Feature::IntelSubgroups.row().since);
        let first_sub_groups = if lacks_sub_groups { first_provider } else { Version::V1_0 };
        let first_versions = missing.features().iter().map(|feature| feature.row().since);
        let version = first_versions.chain([missing.version(), first_sub_groups]).fold(self.version, Version::max);

        // A later version may bring some of the features with it. The rest have to be switched on.
        let brought = missing.features().intersection(FeatureSet::core_in(version));
        let mut wanted = missing.features().without(brought);
        let with_equivalent = |feature: Feature| [Some(feature), feature.equivalent_in(version)].into_iter().flatten();
        // What is switched on already, and only waits for the later version, is not the cause.
        let waiting = if version > self.version { self.switched_on } else { FeatureSet::EMPTY };
        let off = wanted.iter().flat_map(with_equivalent).filter(|&feature| !waiting.contains(feature));
        let mut needs: Vec<_> = off.map(|feature| format!("`{feature}`")).collect();
        let providers = FeatureSet::SUB_GROUP_PROVIDERS.intersection(FeatureSet::known_in(version));
        if lacks_sub_groups && providers.intersection(waiting) == FeatureSet::EMPTY {
            needs.push(FeatureSet::SUB_GROUP_PROVIDERS.list("or"));
            wanted = wanted.union(providers.iter().take(1).collect());
        }
        if version == Version::V2_0 && brought != FeatureSet::EMPTY {
            needs.push(format!("OpenCL C 2.0, or 3.0 with {}", brought.list("and")));
        } else if version > self.version {
            needs.insert(0, format!("OpenCL C {version} or later"));
        }
        // What this version's core language has may be optional in the later one.
        let lost = requirement
            .features()
            .intersection(FeatureSet::core_in(self.version))
            .without(FeatureSet::core_in(version));
        Unmet { needs: list(needs, "and"), help: self.help_to_enable(version, wanted.union(lost)) }
    }

    /// Explains what the device has in none of its versions, so that no option helps.
    fn explain_for_device(&self, missing: Requirement) -> Option<Unmet> {
        let device = self.device.as_ref()?;
        let (features, newest) = (device.features(), *device.versions.last()?);
        let mut absent = missing
            .features()
            .without(features)
            .without(FeatureSet::core_in(newest).without(FeatureSet::of(&[Feature::Images])));
        if missing.includes(Requirement::SUB_GROUPS)
            && features.intersection(FeatureSet::SUB_GROUP_PROVIDERS) == FeatureSet::EMPTY
        {
            absent.set(Feature::Subgroups, true);
        }
        let (needs, condition) = match absent.iter().next() {
            Some(Feature::Images) => ("support for images".to_owned(), "#ifdef __IMAGE_SUPPORT__".to_owned()),
            Some(first) => (absent.list("and"), format!("#ifdef {first}")),
            None if missing.version() > newest => {
                let version = missing.version();
                (format!("OpenCL C {version} or later"), format!("#if __OPENCL_C_VERSION__ >= {}", version.number()))
            }
            None => return None,
        };
        Some(Unmet { needs, help: format!("the device does not support it: put this under `{condition}`") })
    }

    /// The help that gives the options for `version` with `wanted` on.
    fn help_to_enable(&self, version: Version, wanted: FeatureSet) -> String {
        let (supported, target) = self.supported();
        if wanted.union(FeatureSet::core_in(version)).without(supported) != FeatureSet::EMPTY {
            return format!("choose another target: `{target}` does not support it");
        }
        let bases = wanted.iter().flat_map(|feature| feature.row().bases).copied().collect();
        // A later version may have stricter rules for what is on already.
        let switches = switches_on(wanted.union(bases).union(self.switched_on), self.switched_on, version);
        let standard = (version > self.version).then(|| format!("-cl-std=CL{version}"));
        format!("pass `{}`", standard.into_iter().chain(switches).collect::<Vec<_>>().join(" "))
    }
}

/// `features` with their equivalents and everything that they build on in `version`.
pub(super) fn with_dependencies(features: FeatureSet, version: Version) -> FeatureSet {
    let add = |set: FeatureSet, feature: Feature| {
        set.union(FeatureSet::of(feature.row().prerequisites))
            .union(FeatureSet::of(feature.equivalent_in(version).as_slice()))
    };
    match features.iter().fold(features, add) {
        wider if wider != features && version >= Version::V3_0 => with_dependencies(wider, version),
        _ => features,
    }
}

/// The `-cl-ext` option that turns on `wanted` and keeps the set valid, unless `on` has it all.
pub(super) fn switches_on(wanted: FeatureSet, on: FeatureSet, version: Version) -> Option<String> {
    switches('+', with_dependencies(wanted, version).without(on))
}

pub(super) fn switches(sign: char, features: FeatureSet) -> Option<String> {
    let names: Vec<_> = features.iter().map(|feature| format!("{sign}{feature}")).collect();
    (!names.is_empty()).then(|| format!("-cl-ext={}", names.join(",")))
}
