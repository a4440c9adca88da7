//! A rule's page in the manual.

use super::printable_lines;
use crate::diagnostic::{Class, Rule};

/// The rule's title, its default level, its explanation and its examples, as Markdown.
pub fn explain(rule: &Rule) -> String {
    let Rule { code, name, class, explanation, bad, good } = rule;
    let status = match class {
        Class::Error => "An error.".to_owned(),
        Class::Strict => format!("An error, which `-Wno-error={name}` makes a warning and `-Wno-{name}` turns off."),
        Class::Warning => format!("A warning, which `-Wno-{name}` turns off."),
        Class::All => format!("A warning under `-Wall` or `-W{name}`."),
        Class::Optional => format!("A warning under `-W{name}`."),
    };
    let prose: String = explanation.lines().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect();
    let [bad, good] = [bad, good].map(|source| format!("```c\n{}```", printable_lines(source.trim_matches('\n'))));
    format!("{code}: {name}\n\n{status}\n\n{prose}\nBad:\n\n{bad}\n\nGood:\n\n{good}\n")
}
