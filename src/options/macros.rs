//! The predefined macros.
//!
//! Nothing is defined at start-up. The preprocessor asks about each name when it first meets it, and the answer comes
//! from `headers/macros.txt`, the feature table or the target.

use std::borrow::Cow;

use strum::VariantArray;

use super::{Flags, Options};
use crate::target::{Feature, Requirement, Version};

/// A line of `headers/macros.txt`.
pub(super) struct Macro {
    /// An index into `REQUIREMENTS`.
    requirement: u16,
    /// An index into `BODIES`.
    body: u16,
}

// Defines `NAMES`, with `MACROS` in the same order, `BODIES` and `REQUIREMENTS`.
include!(concat!(env!("OUT_DIR"), "/macros.rs"));

/// The body of a macro whose value `Options::computed_macro` gives.
const COMPUTED: &str = " ?";

const ONE: Cow<str> = Cow::Borrowed(" 1");

/// What a predefined macro needs in order to be defined, for explaining one that is not.
pub fn macro_requirement(name: &str) -> Option<Requirement> {
    NAMES.get_index(name).map(|index| REQUIREMENTS[usize::from(MACROS[index].requirement)])
}

impl Options {
    /// What follows `name` in its `#define`: a space and the body, or for a function-like macro `(` and the rest.
    pub fn predefined_macro(&self, name: &str) -> Option<Cow<'static, str>> {
        let Some(index) = NAMES.get_index(name) else {
            let defined = self.implementation_macros.iter().find(|(known, _)| known == name);
            let defined = defined.map(|(_, value)| format!(" {value}").into());
            return self.defines_as_one(name).then_some(ONE).or(defined);
        };
        let Macro { requirement, body } = MACROS[index];
        match BODIES[usize::from(body)] {
            _ if !self.allows(REQUIREMENTS[usize::from(requirement)]) => None,
            COMPUTED => self.computed_macro(name),
            body => Some(body.into()),
        }
    }

    /// The names for which [`Options::predefined_macro`] has an answer.
    pub fn predefined_macro_names(&self) -> impl Iterator<Item = &str> {
        let fixed = NAMES.iter().copied().chain(Feature::VARIANTS.iter().map(|feature| feature.name()));
        let fixed = fixed.chain(self.target_macros().iter().copied());
        let fixed = fixed.filter(|name| self.predefined_macro(name).is_some());
        let owned = self.implementation_macros.iter().map(|(name, _)| name).chain(&self.unknown_extensions);
        fixed.map(|name| -> &str { name }).chain(owned.map(String::as_str))
    }

    fn target_macros(&self) -> &'static [&'static str] {
        self.device.as_ref().map_or(self.target.macros, |device| device.driver.target_macros(self.target))
    }

    fn defines_as_one(&self, name: &str) -> bool {
        let is_reserved = name.starts_with("cl") || name.starts_with("__");
        is_reserved && (name.parse().is_ok_and(|feature| self.has(feature)) || self.target_macros().contains(&name))
            || self.has_unknown_extension(name)
    }

    fn computed_macro(&self, name: &str) -> Option<Cow<'static, str>> {
        let number = |value: u32| Some(format!(" {value}").into());
        let by_width =
            |narrow: &'static str, wide| Some(if self.target.address_bits == 64 { wide } else { narrow }.into());
        match name {
            "__OPENCL_VERSION__" if let Some(device) = &self.device => number(device.platform_version),
            "__EMBEDDED_PROFILE__" if self.device.as_ref().is_some_and(|device| device.is_embedded) => Some(ONE),
            "__OPENCL_C_VERSION__" | "__OPENCL_VERSION__" => number(self.version.number()),
            "__EMBEDDED_PROFILE__" => (!self.has(Feature::Int64)).then_some(ONE),
            "__FAST_RELAXED_MATH__" => self.flags.contains(Flags::FAST_RELAXED_MATH).then_some(ONE),
            "__FINITE_MATH_ONLY__" => number(self.flags.contains(Flags::FINITE_MATH_ONLY).into()),
            "__OPTIMIZE__" => (!self.flags.contains(Flags::OPT_DISABLE)).then_some(ONE),
            "__opencl_c_named_address_space_builtins" => (!self.has(Feature::GenericAddressSpace)).then_some(ONE),
            "_LP64" | "__LP64__" => (self.target.address_bits == 64).then_some(ONE),
            "__POINTER_WIDTH__" => number(self.target.address_bits),
            "__SIZEOF_POINTER__" => number(self.target.address_bits / 8),
            "__SIZE_TYPE__" => by_width(" unsigned int", " long unsigned int"),
            "__SIZE_MAX__" => by_width(" 4294967295U", " 18446744073709551615UL"),
            "__PTRDIFF_TYPE__" => by_width(" int", " long int"),
            "__PTRDIFF_MAX__" => by_width(" 2147483647", " 9223372036854775807L"),
            _ => unreachable!("`{name}` is marked as computed and has no rule"),
        }
    }
}
