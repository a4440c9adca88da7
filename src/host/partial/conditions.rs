//! Guesses the macros under which each group of a conditional is compiled.

use std::cell::LazyCell;

use super::compilation::{Compilation, Compiler};
use crate::diagnostic::Diagnostic;
use crate::host::detect;
use crate::host::scan::{Kind, Token};
use crate::options::MacroOption;

/// How deep the conditionals are that get guesses.
const MAX_DEPTH: usize = 32;
/// Words in the names of macros that select another language.
const OTHER_LANGUAGES: [&str; 6] = ["CUDA", "HIP", "METAL", "GLSL", "HLSL", "HOST"];

type Definitions<'a> = Vec<(&'a str, String)>;

/// A guess that brings in text which conditionals skip.
pub struct Condition {
    pub definitions: String,
    /// It has only the syntax errors.
    pub parsed: Compilation,
}

/// Tells whether the text that one of `conditions` brings in answers a warning of `base`, as a barrier answers a race.
/// `prelude` is that of `base`.
pub fn answers<'a>(
    conditions: &'a [Condition],
    compiler: &'a Compiler,
    base: &'a Compilation,
    prelude: &'a str,
) -> impl Fn(&Diagnostic) -> bool {
    let check = move |Condition { definitions, .. }: &'a Condition| {
        LazyCell::new(move || (!compiler.is_exhausted()).then(|| compiler.compile(&format!("{prelude}{definitions}"))))
    };
    let checked: Vec<_> = conditions.iter().map(check).collect();
    move |warning| {
        let mut between = conditions.iter().zip(&checked).filter(|(it, _)| base.spans_guess(warning, &it.parsed));
        between.any(|(_, checked)| checked.as_ref().is_none_or(|checked| !checked.agrees(base, warning)))
    }
}

/// For each group of each conditional, an offset in it and the directives that should bring it in. They leave the
/// macros of `options` alone.
pub fn guesses(tokens: &[Token], options: &[MacroOption]) -> Vec<(usize, String)> {
    // For each open conditional, what makes its current group's condition true, and what makes its earlier ones false.
    let mut open: Vec<[Definitions; 2]> = Vec::new();
    let mut guesses = Vec::new();
    for directive in tokens.iter().filter(|token| token.kind == Kind::Directive) {
        let (name, condition): (_, Vec<_>) = (directive.directive(), directive.operands().skip(1).collect());
        let [to_hold, to_fail] = [true, false].map(|holds| definitions(&condition, holds != name.ends_with("ndef")));
        match (name, open.last_mut()) {
            ("if" | "ifdef" | "ifndef", _) => open.push([to_hold, to_fail]),
            ("elif" | "elifdef" | "elifndef" | "else", Some([current, earlier])) if earlier.len() < MAX_DEPTH => {
                *current = [to_hold, earlier.clone()].concat();
                earlier.extend(to_fail);
            }
            ("endif", _) => {
                open.pop();
                continue;
            }
            _ => continue,
        }
        let innermost_first = open.iter().rev().take(MAX_DEPTH).flat_map(|[current, _]| current);
        let open_names = innermost_first.filter(|(name, _)| options.iter().all(|option| option.name() != *name));
        let prelude: String =
            open_names.map(|(name, value)| format!("#ifndef {name}\n#define {name} {value}\n#endif\n")).collect();
        guesses.extend((!prelude.is_empty()).then_some((directive.end() + 1, prelude)));
    }
    guesses
}

/// A value for each macro of `condition` under which its own term is `wanted`. A macro that should be undefined or zero
/// is left alone, unless it is compared.
fn definitions<'a>(condition: &[Token<'a>], wanted: bool) -> Definitions<'a> {
    let mut definitions = Vec::new();
    for (index, name) in condition.iter().enumerate().filter(|(_, token)| is_the_hosts(token)) {
        let mut before = condition[..index].iter().rev().skip_while(|token| token.is_any(&["(", "defined"]));
        let wanted = wanted != before.next().is_some_and(|token| token.is("!"));
        let after = &condition[index + 1..];
        let length = after.iter().take_while(|token| token.is_any(&["=", "!", "<", ">"])).count();
        let operator: String = after[..length].iter().map(Token::spelling).collect();
        let operand = after.get(length).filter(|token| matches!(token.kind, Kind::Name | Kind::Number));
        let value = match (operator.as_str(), wanted, operand.map(Token::spelling)) {
            _ if condition[..index].last().is_some_and(|before| before.is_any(&["=", "<", ">"])) => continue,
            ("==" | ">=" | "<=", true, Some(operand)) | ("!=" | "<" | ">", false, Some(operand)) => operand.into(),
            (">" | "!=", true, Some(operand)) | ("<=" | "==", false, Some(operand)) => format!("({operand} + 1)"),
            ("<", true, Some(operand)) | (">=", false, Some(operand)) => format!("({operand} - 1)"),
            (_, true, _) => "1".into(),
            (_, false, _) => continue,
        };
        definitions.push((name.spelling(), value));
    }
    definitions
}

/// Whether the host may define `token` for an OpenCL compiler.
fn is_the_hosts(token: &Token) -> bool {
    let name = token.spelling();
    let is_reserved = name == "defined" || ["_", "cl_", "CL_"].iter().any(|prefix| name.starts_with(prefix));
    let is_foreign = name.split('_').any(|word| OTHER_LANGUAGES.contains(&word));
    detect::is_placeholder(token) || token.kind == Kind::Name && !is_reserved && !is_foreign
}
