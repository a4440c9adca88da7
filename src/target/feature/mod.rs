//! What the table says of a feature, and sets of features.

mod table;

use strum::VariantArray;
pub use table::Feature;
use table::ROWS;

use super::Version;
use crate::base::{list, nearest};

/// Real extensions differ from each other in as few as three letters, so only nearer names count as typos.
const MAX_TYPOS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureKind {
    /// An `__opencl_c_` feature.
    Feature,
    /// A Khronos or multi-vendor extension.
    Extension,
    /// The extension of one vendor or compiler, which is off by default.
    VendorExtension,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    pub name: &'static str,
    pub summary: &'static str,
    pub kind: FeatureKind,
    /// The first version in which it can be on.
    pub since: Version,
    /// The first and last version whose core language has what it offers, whether or not it is on.
    pub core: Option<(Version, Version)>,
    /// Whether `#pragma OPENCL EXTENSION` knows it.
    pub has_pragma: bool,
    /// From 3.0 on, it must be on exactly when this one is.
    pub equivalent: Option<Feature>,
    /// From 3.0 on, it can be on only if these are.
    pub prerequisites: &'static [Feature],
    /// It goes off by itself when one of these is switched off.
    pub bases: &'static [Feature],
    /// Whether it stays off, even under `+all`, until `-cl-ext` names it.
    pub by_name: bool,
}

/// Starts the row of a feature that can be on from the version `since`.
const fn feature(since: Version) -> Row {
    Row {
        name: "",
        summary: "",
        kind: FeatureKind::Feature,
        since,
        core: None,
        has_pragma: false,
        equivalent: None,
        prerequisites: &[],
        bases: &[],
        by_name: false,
    }
}

const fn extension(since: Version) -> Row {
    Row { kind: FeatureKind::Extension, ..feature(since) }
}

const fn vendor(since: Version) -> Row {
    Row { kind: FeatureKind::VendorExtension, ..feature(since) }
}

impl Row {
    const fn core(self, first: Version, last: Version) -> Self {
        Self { core: Some((first, last)), ..self }
    }

    const fn pragma(self) -> Self {
        Self { has_pragma: true, ..self }
    }

    const fn equals(self, other: Feature) -> Self {
        Self { equivalent: Some(other), ..self }
    }

    const fn needs(self, prerequisites: &'static [Feature]) -> Self {
        Self { prerequisites, ..self }
    }

    const fn on_doubles(self) -> Self {
        Self { bases: &[Feature::KhrFp64, Feature::Fp64], ..self }
    }

    const fn by_name(self) -> Self {
        Self { by_name: true, ..self }
    }

    pub const fn is_core(&self, version: Version) -> bool {
        matches!(self.core, Some((first, last)) if first as u8 <= version as u8 && version as u8 <= last as u8)
    }
}

impl Feature {
    pub const fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    pub const fn name(self) -> &'static str {
        self.row().name
    }

    /// The feature that an unknown `name` probably stands for: one that is spelled much like it, or that ends in it.
    pub fn nearest(name: &str) -> Option<Self> {
        let features = || Self::VARIANTS.iter().copied();
        let similar = features().map(Self::name).filter(|known| known.len().abs_diff(name.len()) <= MAX_TYPOS);
        let is_typo = |known: &&str| strsim::osa_distance(&name.to_ascii_lowercase(), known) <= MAX_TYPOS;
        let ends_in_it = |feature: &Self| feature.name().strip_suffix(name).is_some_and(|prefix| prefix.ends_with('_'));
        nearest(name, similar)
            .filter(is_typo)
            .and_then(|known| known.parse().ok())
            .or_else(|| features().rfind(ends_in_it))
    }

    /// The first of its [`Row::bases`] that is not in `switched_on`.
    pub fn missing_base(self, switched_on: FeatureSet) -> Option<Self> {
        self.row().bases.iter().copied().find(|&needed| !switched_on.contains(needed))
    }

    /// The feature that must be switched along with it in `version`.
    pub fn equivalent_in(self, version: Version) -> Option<Self> {
        self.row().equivalent.filter(|_| version >= Version::V3_0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FeatureSet(pub(super) u128);

/// The features whose row passes a test, computed at compile time.
macro_rules! features_where {
    (|$row:ident| $test:expr) => {{
        let (mut bits, mut index) = (0, 0);
        while index < ROWS.len() {
            let $row = &ROWS[index];
            bits |= ($test as u128) << index;
            index += 1;
        }
        FeatureSet(bits)
    }};
}

/// The same for each version.
macro_rules! features_by_version {
    (|$row:ident, $version:ident| $test:expr) => {
        const {
            let (mut sets, mut index) = ([FeatureSet::EMPTY; Version::VARIANTS.len()], 0);
            while index < sets.len() {
                let $version = Version::VARIANTS[index];
                sets[index] = features_where!(|$row| $test);
                index += 1;
            }
            sets
        }
    };
}

impl FromIterator<Feature> for FeatureSet {
    fn from_iter<I: IntoIterator<Item = Feature>>(features: I) -> Self {
        Self(features.into_iter().fold(0, |bits, feature| bits | 1 << feature as u32))
    }
}

impl FeatureSet {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self((1 << ROWS.len()) - 1);
    /// What `+all` turns on.
    pub const USUAL: Self = features_where!(|row| !row.by_name);
    /// What is on by default for SPIR and SPIR-V.
    pub const PORTABLE: Self = features_where!(|row| !row.by_name && !matches!(row.kind, FeatureKind::VendorExtension));
    pub const EXTENSIONS: Self = features_where!(|row| !matches!(row.kind, FeatureKind::Feature));
    /// Each of these provides the basic sub-group functions.
    pub const SUB_GROUP_PROVIDERS: Self =
        Self::of(&[Feature::Subgroups, Feature::KhrSubgroups, Feature::IntelSubgroups]);

    pub const fn of(mut features: &[Feature]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = features {
            (bits, features) = (bits | 1 << *first as u32, rest);
        }
        Self(bits)
    }

    /// The features that can be on in `version`.
    pub fn known_in(version: Version) -> Self {
        features_by_version!(|row, version| row.since as u8 <= version as u8)[version as usize]
    }

    /// The features that the core language of `version` includes.
    pub const fn core_in(version: Version) -> Self {
        features_by_version!(|row, version| row.is_core(version))[version as usize]
    }

    #[inline]
    pub const fn contains(self, feature: Feature) -> bool {
        self.0 >> feature as u32 & 1 != 0
    }

    pub fn set(&mut self, feature: Feature, is_on: bool) {
        self.0 = self.0 & !(1 << feature as u32) | u128::from(is_on) << feature as u32;
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// In the order of the table.
    pub fn iter(self) -> impl Iterator<Item = Feature> {
        Feature::VARIANTS.iter().copied().filter(move |&feature| self.contains(feature))
    }

    /// As in "`a`, `b` and `c`".
    pub fn list(self, conjunction: &str) -> String {
        list(self.iter().map(|feature| format!("`{feature}`")), conjunction)
    }
}
