//! The macros that a project's host seems to supply.

use std::path::Path;

use super::{IncludeGraph, Report};
use crate::base::{OrderedMap, OrderedSet};
use crate::lex::directives;
use crate::options::macro_requirement;
use crate::source::FileProvider;

/// A name that no file of the project defines as a macro.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HostMacro {
    /// Whether only conditionals ask for it, so that the code may well compile without.
    pub is_optional: bool,
    pub name: String,
    /// The first `FILE:LINE` that has it.
    pub place: String,
}

impl IncludeGraph {
    /// The unknown names in capitals among the findings of `report`, and then the names that conditionals test.
    pub fn host_macros(&self, report: &Report, files: &dyn FileProvider) -> Vec<HostMacro> {
        let mut macros = OrderedMap::default();
        let mut add = |name: &str, is_optional, path: &Path, line: usize| {
            let new = || HostMacro { is_optional, name: name.into(), place: format!("{}:{line}", path.display()) };
            macros.entry(name.to_owned()).or_insert_with(new);
        };
        for finding in &report.findings {
            if let (Some(name), Some(place)) = (&finding.undeclared, &finding.place)
                && !name.contains(char::is_lowercase)
            {
                add(name, false, &place.path, place.start.line);
            }
        }
        let mut defined = OrderedSet::default();
        for path in self.files() {
            let (text, mut counted, mut line) = (files.read(path).unwrap_or_default(), 0, 1);
            for (offset, directive) in directives(&text) {
                line += memchr::memchr_iter(b'\n', &text[std::mem::replace(&mut counted, offset)..offset]).count();
                let directive = String::from_utf8_lossy(&directive);
                let mut words = names(&directive);
                match words.next() {
                    Some("define") => defined.extend(words.next().map(String::from)),
                    Some("if" | "ifdef" | "ifndef" | "elif") => {
                        words.filter(|name| !is_the_compilers(name)).for_each(|name| add(name, true, path, line));
                    }
                    _ => {}
                }
            }
        }
        let mut macros: Vec<_> = macros.into_values().filter(|found| !defined.contains(&found.name)).collect();
        macros.sort();
        macros
    }
}

/// The identifiers of a line, up to a character constant or a query such as `__has_include`, whose operand is no macro.
fn names(line: &str) -> impl Iterator<Item = &str> {
    let end = ["__has_", "'"].iter().filter_map(|stop| line.find(stop)).min().unwrap_or(line.len());
    let words = line[..end].split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()))
}

fn is_the_compilers(name: &str) -> bool {
    ["defined", "true", "false"].contains(&name)
        || ["__", "cl_", "FP_FAST_FMA"].iter().any(|prefix| name.starts_with(prefix))
        || macro_requirement(name).is_some()
}
