//! The keys of `clspir.toml`, as they are written. The doc comments are for users.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;

use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use super::spanned::Spanned;

pub type Table<T> = BTreeMap<Spanned<String>, T>;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Document {
    /// Compiler options for every source, as for `clBuildProgram`.
    pub options: Option<Spanned<Strings>>,
    /// Patterns for sources besides the `.cl` files.
    pub sources: Option<Spanned<Strings>>,
    /// Patterns for what is left out when a folder is searched.
    pub exclude: Option<Spanned<Strings>>,
    /// Patterns for files that are checked only through their includers.
    pub fragments: Option<Spanned<Strings>>,
    /// Lists of files that the host joins into one source.
    #[serde(default)]
    pub concatenations: Vec<Spanned<Vec<String>>>,
    /// Built-in devices or `clinfo` reports to compile for.
    pub devices: Option<Spanned<Strings>>,
    /// Named sets of options. Each table is an independent axis.
    pub variants: Option<Table<Spanned<VariantOrAxis>>>,
    /// The level of each warning.
    #[serde(default)]
    pub lints: Table<Level>,
    /// Settings for the files that match a pattern.
    #[serde(default)]
    pub files: Vec<FilesTable>,
    /// The programs that the host builds.
    #[serde(default)]
    pub programs: Vec<ProgramTable>,
    /// How the host launches each kernel, by the kernel's name.
    #[serde(default)]
    pub kernels: Table<KernelTable>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct KernelTable {
    /// Each work-group size that it runs with, in one to three dimensions.
    #[serde(default)]
    pub work_group_sizes: Vec<Spanned<Vec<NonZeroU32>>>,
    /// Sets of values of its integer arguments, by the arguments' names.
    #[serde(default)]
    pub arguments: Vec<Table<i64>>,
    /// The size in bytes of the buffer behind each `local` pointer argument.
    #[serde(default)]
    pub local_sizes: Table<u64>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct FilesTable {
    /// Patterns for the files that this table applies to.
    pub r#match: Spanned<Strings>,
    /// Compiler options, added to the earlier ones.
    pub options: Option<Spanned<Strings>>,
    /// Replaces the earlier devices.
    pub devices: Option<Spanned<Strings>>,
    /// Replaces the earlier variants.
    pub variants: Option<Table<Spanned<VariantOrAxis>>>,
    /// The level of each warning.
    #[serde(default)]
    pub lints: Table<Level>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ProgramTable {
    /// Names the program in messages, and its output files.
    pub name: Spanned<String>,
    /// Its source files in order. One may be a pattern, which gives a program for each file that matches.
    pub files: Spanned<Strings>,
    /// Text that the host puts before the files.
    pub prelude: Option<String>,
    /// Compiler options, added to the earlier ones.
    pub options: Option<Spanned<Strings>>,
    /// Replaces the earlier devices.
    pub devices: Option<Spanned<Strings>>,
    /// Replaces the earlier variants.
    pub variants: Option<Table<Spanned<VariantOrAxis>>>,
    /// The level of each warning.
    #[serde(default)]
    pub lints: Table<Level>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    #[serde(alias = "warn")]
    Warning,
    Error,
}

pub enum Strings {
    One(String),
    List(Vec<Spanned<String>>),
}

pub enum VariantOrAxis {
    /// A variant's options.
    Variant(Strings),
    /// The options of each variant on an axis.
    Axis(Table<Spanned<Strings>>),
}

/// Each string, with its location.
pub fn strings(value: &Spanned<Strings>) -> Vec<Spanned<String>> {
    match value.get_ref() {
        Strings::One(text) => vec![Spanned::new(value.span(), text.clone())],
        Strings::List(list) => list.clone(),
    }
}

/// The entries of a table in the order in which they are written.
pub fn in_order<T>(table: Table<T>) -> impl Iterator<Item = (Spanned<String>, T)> {
    let mut entries: Vec<_> = table.into_iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries.into_iter()
}

// `#[serde(untagged)]` would lose the spans, and give a vague message.
struct StringsVisitor;
struct VariantOrAxisVisitor;

impl<'de> Visitor<'de> for StringsVisitor {
    type Value = Strings;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a string or a list of strings")
    }

    fn visit_str<E>(self, text: &str) -> Result<Strings, E> {
        Ok(Strings::One(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Strings, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Strings::List)
    }
}

impl<'de> Visitor<'de> for VariantOrAxisVisitor {
    type Value = VariantOrAxis;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a variant's options, or a table of variants")
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<VariantOrAxis, E> {
        StringsVisitor.visit_str(text).map(VariantOrAxis::Variant)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<VariantOrAxis, A::Error> {
        StringsVisitor.visit_seq(list).map(VariantOrAxis::Variant)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<VariantOrAxis, A::Error> {
        Table::deserialize(MapAccessDeserializer::new(table)).map(VariantOrAxis::Axis)
    }
}

impl<'de> Deserialize<'de> for Strings {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(StringsVisitor)
    }
}

impl<'de> Deserialize<'de> for VariantOrAxis {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(VariantOrAxisVisitor)
    }
}
