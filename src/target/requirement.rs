//! What a type, a function or a construct needs.
//!
//! A requirement is a set of bits: one for each feature, one for each version, two for things that can be had in
//! several ways, and one for a target. Validation computes the bits that the options offer, so a check is one mask.

use strum::VariantArray;

use super::{Feature, FeatureSet, Target, Version};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Requirement(u128);

const FIRST_VERSION_BIT: usize = Feature::VARIANTS.len();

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
    /// `atomic_size_t` and the like: 32-bit pointers, or both extensions for 64-bit atomics.
    pub const POINTER_SIZED_ATOMICS: Self = Self(Self::SUB_GROUPS.0 << 1);
    /// Met by the target `amdgcn`.
    pub const AMDGCN: Self = Self(Self::SUB_GROUPS.0 << 2);
    pub const LONG_ATOMICS: Self =
        Self::of(Feature::KhrInt64BaseAtomics).and(Self::of(Feature::KhrInt64ExtendedAtomics));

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
    pub fn offered_by(version: Version, features: FeatureSet, target: &Target) -> Self {
        let features = features.union(FeatureSet::core_in(version));
        let mut offered = Self(features.0).and(Self::since(version));
        if features.intersection(FeatureSet::SUB_GROUP_PROVIDERS) != FeatureSet::EMPTY {
            offered = offered.and(Self::SUB_GROUPS);
        }
        if target.address_bits == 32 || offered.includes(Self::LONG_ATOMICS) {
            offered = offered.and(Self::POINTER_SIZED_ATOMICS);
        }
        if *target == super::AMDGCN {
            offered = offered.and(Self::AMDGCN);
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

    /// The version that it names explicitly; its features may need a later one.
    pub fn version(self) -> Version {
        let asked = Version::VARIANTS.iter().rfind(|&&version| self.includes(Self::since(version)));
        asked.copied().unwrap_or(Version::V1_0)
    }
}
