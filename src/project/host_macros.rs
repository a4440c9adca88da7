//! The macros that a project's host seems to supply.

use std::path::Path;

use super::directives::{Directive, directives};
use super::{IncludeGraph, Report};
use crate::base::{OrderedMap, OrderedSet};
use crate::options::macro_requirement;
use crate::source::FileProvider;

/// A name that no file of the project defines as a macro.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct HostMacro {
    /// Whether only conditionals test it, so that the code may well compile without.
    pub is_optional: bool,
    pub name: String,
    /// The first `FILE:LINE` that leads to it.
    pub location: String,
}

impl IncludeGraph {
    /// The undeclared identifiers among the findings of `report`, and then the names that directives need, directly or
    /// through other macros.
    pub fn host_macros(&self, report: &Report, files: &dyn FileProvider) -> Vec<HostMacro> {
        let used = |name: &str, is_optional, path: &Path, line: usize| HostMacro {
            is_optional,
            name: name.into(),
            location: format!("{}:{line}", path.display()),
        };
        let mut uses = Vec::new();
        for finding in &report.findings {
            let Some((name, place)) = finding.undeclared.as_ref().zip(finding.place.as_ref()) else { continue };
            let is_misspelling = finding.fix.is_some() && name.contains(char::is_lowercase);
            uses.extend((!is_misspelling).then(|| used(name, false, &place.path, place.start.line)));
        }
        // For each macro, the identifiers in its replacement lists.
        let mut definitions = OrderedMap::<String, Vec<String>>::default();
        for path in self.files() {
            let (text, mut counted, mut line) = (files.read(path).unwrap_or_default(), 0, 1);
            for directive in directives(&text) {
                let passed = std::mem::replace(&mut counted, directive.offset)..directive.offset;
                line += memchr::memchr_iter(b'\n', &text[passed]).count();
                let is_test = directive.opens_conditional() || directive.continues_conditional();
                if is_test || directive.name() == "include" && !directive.operands().starts_with('<') {
                    let needed = directive.identifiers().take(if is_test { usize::MAX } else { 1 });
                    uses.extend(needed.map(|name| used(name, is_test, path, line)));
                } else if let Some((name, replacement)) = definition(&directive) {
                    definitions.entry(name.into()).or_default().extend(replacement.map(String::from));
                }
            }
        }
        uses.sort_by_key(|used| used.is_optional);
        undefined_among(uses, &definitions)
    }
}

/// The macro that a `#define` defines, and the identifiers of its replacement list that are no parameters.
fn definition(directive: &Directive) -> Option<(&str, impl Iterator<Item = &str>)> {
    let mut identifiers = directive.identifiers();
    let name = identifiers.next().filter(|_| directive.name() == "define")?;
    let parameters = directive.operands().strip_prefix(name)?.strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let is_parameter =
        move |word: &&str| parameters.is_some_and(|(list, _)| list.split(',').any(|it| it.trim() == *word));
    Some((name, identifiers.filter(move |word| !is_parameter(word))))
}

/// Follows the macros that conditionals test to the names that they expand to. The checker has done so for the others.
fn undefined_among(mut uses: Vec<HostMacro>, definitions: &OrderedMap<String, Vec<String>>) -> Vec<HostMacro> {
    let (mut seen, mut undefined) = (OrderedSet::default(), Vec::new());
    uses.reverse();
    while let Some(used) = uses.pop() {
        if is_predefined(&used.name) || !seen.insert(used.name.clone()) {
            continue;
        }
        match definitions.get(&used.name) {
            None => undefined.push(used),
            Some(replacement) if used.is_optional => {
                let inner = replacement.iter().filter(|name| !name.contains(char::is_lowercase));
                uses.extend(inner.map(|name| HostMacro { name: name.clone(), ..used.clone() }));
            }
            Some(_) => {}
        }
    }
    undefined.sort();
    undefined
}

fn is_predefined(name: &str) -> bool {
    ["true", "false"].contains(&name)
        || ["__", "cl_", "FP_FAST_FMA"].iter().any(|prefix| name.starts_with(prefix))
        || macro_requirement(name).is_some()
}
