//! Writing tables as Rust source.

use std::collections::BTreeSet;
use std::hash::{Hash, RandomState};

use indexmap::{IndexMap, IndexSet};

/// The versions and features that something needs, as `headers/` spells them.
pub type Needs = BTreeSet<String>;

/// Values by name, in order of first use.
pub type Named<T> = IndexMap<String, T, RandomState>;

/// Distinct values, numbered in order of first use.
pub struct Numbered<T>(pub IndexSet<T, RandomState>);

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self(IndexSet::default())
    }
}

impl<T: Hash + Eq> Numbered<T> {
    pub fn number(&mut self, value: T) -> usize {
        self.0.insert_full(value).0
    }
}

pub fn array(name: &str, element: &str, items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    format!("pub(super) static {name}: [{element}; {}] = [\n{}\n];\n", items.len(), items.join(",\n"))
}

pub fn texts(name: &str, texts: &Numbered<String>) -> String {
    array(name, "&str", texts.0.iter().map(|text| format!("{text:?}")))
}

/// Defines a perfect hash set that gives the index of each name.
pub fn names<'a>(name: &str, names: impl Iterator<Item = &'a String>) -> String {
    let mut set = phf_codegen::OrderedSet::new();
    names.for_each(|name| _ = set.entry(name.as_str()));
    format!("pub(super) static {name}: phf::OrderedSet<&str> = {};\n", set.build())
}

/// Defines `REQUIREMENTS`. A misspelt feature stops the build when its constant is evaluated.
pub fn requirements(all: &Numbered<Needs>) -> String {
    let words: BTreeSet<_> = all.0.iter().flatten().collect();
    let constant = |word: &String| format!("NEEDS_{}", word.replace('.', "_").to_uppercase());
    let define = |word: &String| {
        let value = match word.as_str() {
            "sub_groups" | "pointer_sized_atomics" | "amdgcn" => format!("Requirement::{}", word.to_uppercase()),
            _ if word.contains('.') => format!("Requirement::since(Version::V{})", word.replace('.', "_")),
            _ => format!("Requirement::named({word:?})"),
        };
        format!("const {}: Requirement = {value};\n", constant(word))
    };
    let combine = |needs: &Needs| {
        needs.iter().fold("Requirement::NONE".to_owned(), |all, word| format!("{all}.and({})", constant(word)))
    };
    words.into_iter().map(define).collect::<String>() + &array("REQUIREMENTS", "Requirement", all.0.iter().map(combine))
}

pub fn camel_case(word: &str) -> String {
    word.split('_').map(|part| part[..1].to_uppercase() + &part[1..]).collect()
}
