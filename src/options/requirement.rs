//! What a type, a function or a construct needs, and how to tell a user who lacks it.
//!
//! A requirement is a set of bits: one for each feature, one for each version, and two for things that can be
//! had in several ways. Validation works out the bits that the options offer, so a check is one mask.

use strum::VariantArray;

use super::{Feature, FeatureSet, Options, Target, Version};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Requirement(u128);

const FIRST_VERSION_BIT: usize = Feature::VARIANTS.len();
const SUB_GROUP_PROVIDERS: FeatureSet =
    FeatureSet::of(&[Feature::Subgroups, Feature::KhrSubgroups, Feature::IntelSubgroups]);

impl Requirement {
    pub const NONE: Self = Self(0);
    pub const DOUBLE: Self = Self::of(Feature::KhrFp64);
    pub const HALF: Self = Self::of(Feature::KhrFp16);
    pub const INT64: Self = Self::of(Feature::Int64);
    pub const IMAGES: Self = Self::of(Feature::Images);
    pub const GENERIC_SPACE: Self = Self::of(Feature::GenericAddressSpace);
    pub const PROGRAM_SCOPE_VARIABLES: Self = Self::of(Feature::ProgramScopeGlobalVariables);
    pub const PIPES: Self = Self::of(Feature::Pipes);
    pub const BLOCKS: Self = Self::of(Feature::DeviceEnqueue);
    pub const READ_WRITE_IMAGES: Self = Self::of(Feature::ReadWriteImages);
    pub const IMAGE_3D_WRITES: Self = Self::of(Feature::Khr3dImageWrites);
    pub const SUB_GROUPS: Self = Self(1 << (FIRST_VERSION_BIT + Version::VARIANTS.len()));
    /// `atomic_size_t` and its kin: 32-bit pointers, or both extensions for 64-bit atomics.
    pub const POINTER_SIZED_ATOMICS: Self = Self(Self::SUB_GROUPS.0 << 1);
    const LONG_ATOMICS: Self = Self::of(Feature::KhrInt64BaseAtomics).and(Self::of(Feature::KhrInt64ExtendedAtomics));

    /// Met when `feature` is on, or is part of the version's core language.
    pub const fn of(feature: Feature) -> Self {
        Self(1 << feature as u32)
    }

    /// Met by `version` and later ones.
    pub const fn since(version: Version) -> Self {
        Self(((1 << version as u32) - 1) << FIRST_VERSION_BIT)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether whatever meets it also meets `other`.
    #[inline]
    pub const fn includes(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }

    /// The feature whose macro is `name`, for the tables generated from `headers/`.
    pub(crate) const fn named(name: &str) -> Self {
        let mut index = 0;
        while !Feature::VARIANTS[index].name().eq_ignore_ascii_case(name) {
            index += 1;
        }
        Self::of(Feature::VARIANTS[index])
    }

    /// Everything that `version` with `features` meets.
    pub(super) fn offered_by(version: Version, features: FeatureSet, target: &Target) -> Self {
        let features = features.union(FeatureSet::core_in(version));
        let mut offered = Self(features.0).and(Self::since(version));
        if features.intersection(SUB_GROUP_PROVIDERS) != FeatureSet::EMPTY {
            offered = offered.and(Self::SUB_GROUPS);
        }
        if target.address_bits == 32 || offered.includes(Self::LONG_ATOMICS) {
            offered = offered.and(Self::POINTER_SIZED_ATOMICS);
        }
        offered
    }

    pub fn features(self) -> FeatureSet {
        FeatureSet(self.0).intersection(FeatureSet::ALL)
    }

    /// The macros of its features. Where several features would do, one stands for them.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let sub_groups = if self.includes(Self::SUB_GROUPS) { Self::of(Feature::Subgroups) } else { Self::NONE };
        self.and(sub_groups).features().iter().map(Feature::name)
    }

    /// The version that it asks for in so many words; its features may need a later one.
    pub fn version(self) -> Version {
        let asked = Version::VARIANTS.iter().rfind(|&&version| self.includes(Self::since(version)));
        asked.copied().unwrap_or(Version::V1_0)
    }
}

/// What is missing from the options.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lack {
    /// Completes "X needs ...".
    pub needs: String,
    /// Gives the options that mend it.
    pub help: String,
}

impl Options {
    #[inline]
    pub fn meets(&self, requirement: Requirement) -> bool {
        self.offered.includes(requirement)
    }

    /// The part of `requirement` that is not met.
    pub fn missing(&self, mut requirement: Requirement) -> Requirement {
        if requirement.includes(Requirement::POINTER_SIZED_ATOMICS) && !self.meets(Requirement::POINTER_SIZED_ATOMICS) {
            requirement = requirement.and(Requirement::LONG_ATOMICS);
        }
        let version = Some(requirement.version()).filter(|&version| version > self.version);
        Requirement(requirement.0 & !self.offered.0).and(version.map_or(Requirement::NONE, Requirement::since))
    }

    /// Explains a requirement that is not met.
    #[cold]
    pub fn lack(&self, requirement: Requirement) -> Lack {
        let missing = self.missing(requirement);
        if let Some(lack) = self.lack_of_device(missing) {
            return lack;
        }
        let lacks_sub_groups = missing.includes(Requirement::SUB_GROUPS);
        let first_sub_groups = if lacks_sub_groups { Feature::IntelSubgroups.row().since } else { Version::V1_0 };
        let firsts = missing.features().iter().map(|feature| feature.row().since);
        let version = firsts.chain([missing.version(), first_sub_groups]).fold(self.version, Version::max);

        // A later version may bring some of the features with it. The rest have to be switched on.
        let brought = missing.features().intersection(FeatureSet::core_in(version));
        let mut wanted = missing.features().without(brought);
        let with_twin = |feature: Feature| [Some(feature), feature.twin(version)].into_iter().flatten();
        let mut needs: Vec<_> = wanted.iter().flat_map(with_twin).map(|feature| format!("`{feature}`")).collect();
        if lacks_sub_groups {
            needs.push(SUB_GROUP_PROVIDERS.list("or"));
            let usable = SUB_GROUP_PROVIDERS.intersection(FeatureSet::known_in(version));
            wanted = wanted.union(usable.iter().take(1).collect());
        }
        if version == Version::V2_0 && brought != FeatureSet::EMPTY {
            needs.push(format!("OpenCL C 2.0, or 3.0 with {}", brought.list("and")));
        } else if version > self.version {
            needs.insert(0, format!("OpenCL C {version} or later"));
        }
        Lack { needs: list(needs, "and"), help: self.way_to(version, wanted) }
    }

    /// Explains what the device has in none of its versions, so that no option helps.
    fn lack_of_device(&self, missing: Requirement) -> Option<Lack> {
        let device = self.device.as_ref()?;
        let (features, newest) = (device.features(), *device.versions.last()?);
        let mut absent = missing
            .features()
            .without(features)
            .without(FeatureSet::core_in(newest).without(FeatureSet::of(&[Feature::Images])));
        if missing.includes(Requirement::SUB_GROUPS) && features.intersection(SUB_GROUP_PROVIDERS) == FeatureSet::EMPTY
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
        Some(Lack { needs, help: format!("the device lacks it: put this under `{condition}`") })
    }

    /// Tells how to have `version` with `wanted` on.
    fn way_to(&self, version: Version, wanted: FeatureSet) -> String {
        let (supported, target) = self.supported();
        if wanted.union(FeatureSet::core_in(version)).without(supported) != FeatureSet::EMPTY {
            return format!("choose another target: `{target}` cannot support it");
        }
        let bases = wanted.iter().flat_map(|feature| feature.row().lapses_without).copied().collect();
        // A later version may have stricter rules for what is on already.
        let switches = switches_on(wanted.union(bases).union(self.switched_on), self.switched_on, version);
        let standard = (version > self.version).then(|| format!("-cl-std=CL{version}"));
        format!("pass `{}`", standard.into_iter().chain(switches).collect::<Vec<_>>().join(" "))
    }
}

impl FeatureSet {
    /// As in "`a`, `b` and `c`".
    pub(super) fn list(self, conjunction: &str) -> String {
        list(self.iter().map(|feature| format!("`{feature}`")), conjunction)
    }
}

/// `features` with their twins and everything that they build on in `version`.
pub(super) fn with_dependencies(features: FeatureSet, version: Version) -> FeatureSet {
    let add = |set: FeatureSet, feature: Feature| {
        set.union(FeatureSet::of(feature.row().prerequisites)).union(FeatureSet::of(feature.twin(version).as_slice()))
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

/// As in "a, b and c".
pub(super) fn list(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<_> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}
