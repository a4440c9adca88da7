//! Fills in the placeholders for which the user gives a value.

use std::sync::Arc;

use super::mapped::{MappedText, Replacement};
use crate::driver::Source;
use crate::host::scan::{is_name_byte, run_end};
use crate::host::{HostString, PLACEHOLDER_PREFIX};
use crate::options::MacroOption;
use crate::source::Origin;

/// How each kind of named placeholder opens and closes.
const DELIMITERS: [(&str, &str); 6] = [("${", "}"), ("{{", "}}"), ("{", "}"), ("%(", ")"), ("@", "@"), ("$", "")];

impl HostString {
    /// The string in which a placeholder such as `{real}` has the value of the macro `real`, if `macros` has that.
    pub fn filled(&self, macros: &[MacroOption]) -> Option<Self> {
        let values: Vec<_> = self.placeholders.iter().map(|word| fill(word, macros)).collect();
        let origin = self.source.origin.as_deref().filter(|_| values.iter().any(Option::is_some))?;
        let template = MappedText { text: self.source.text.to_vec(), segments: origin.segments.clone() };
        let MappedText { text, segments } = template.rewrite(|text, at| {
            let digits =
                text[at..].starts_with(PLACEHOLDER_PREFIX.as_bytes()).then(|| at + PLACEHOLDER_PREFIX.len())?;
            let end = run_end(text, digits, |byte| byte.is_ascii_digit());
            let index: usize = str::from_utf8(&text[digits..end]).ok()?.parse().ok()?;
            Replacement::synthetic(end, values.get(index)?.clone()?)
        });
        let origin = Some(Arc::new(Origin { segments, has_unseen_uses: true, ..origin.clone() }));
        let placeholders = if values.contains(&None) { self.placeholders.clone() } else { Vec::new() };
        Some(Self {
            source: Source { text: Arc::new(text), origin, ..self.source.clone() },
            placeholders,
            ..self.clone()
        })
    }
}

/// The value of a word such as `{real}4`, if all of its placeholders are macros.
fn fill(mut word: &str, macros: &[MacroOption]) -> Option<String> {
    let (mut value, mut is_filled) = (String::new(), false);
    loop {
        let (plain, rest) = word.split_at(run_end(word.as_bytes(), 0, |byte| is_name_byte(byte) || byte == b'.'));
        value += plain;
        if rest.is_empty() {
            return is_filled.then_some(value);
        }
        let (rest, (opening, closing)) =
            DELIMITERS.iter().find_map(|pair| Some((rest.strip_prefix(pair.0)?.trim_start(), pair)))?;
        let (name, rest) = rest.split_at(run_end(rest.as_bytes(), 0, is_name_byte));
        word = rest.trim_start().strip_prefix(closing)?;
        if *opening == "%(" {
            word = word.trim_start_matches(|flag: char| !flag.is_ascii_alphabetic()).get(1..)?;
        }
        let MacroOption::Define(definition) = macros.iter().rfind(|option| option.name() == name)? else { return None };
        value += definition.split_once('=').map_or("1", |(_, value)| value);
        is_filled = true;
    }
}
