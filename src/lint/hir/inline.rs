//! A call of a plain `inline` function, for which no external definition exists.

use std::collections::BTreeMap;

use super::call_sites::CallSites;
use crate::context::Context;
use crate::hir::{FunctionFlags, FunctionId, Linkage};
use crate::lint::Program;
use crate::lint::rules::INLINE_WITHOUT_DEFINITION;
use crate::source::{SourceLoc, SourceMap, Span};
use crate::target::Version;

/// How many of the other functions the note lists.
const MOST_NAMED: usize = 5;

/// Reports the first such function of a program, with a fix for all of them. `prototyped` lists, in order, the functions
/// that were declared before their definition.
pub fn check(cx: &mut Context, program: Program, prototyped: &[FunctionId]) {
    let functions = &program.unit.functions;
    let lacks_definition = |id: FunctionId| {
        let function = &functions[id];
        function.linkage == Linkage::Inline
            && function.body.is_some()
            && !function.flags.contains(FunctionFlags::ALWAYS_INLINE)
    };
    let mut callers = BTreeMap::new();
    for (caller, body) in program.reached() {
        for &callee in body.callees.iter().filter(|&&callee| lacks_definition(callee)) {
            callers.entry(callee).or_insert(caller);
        }
    }
    let Some((&first, &caller)) = callers.first_key_value() else { return };
    // `static` cannot follow a declaration without it.
    let edit = |&id: &FunctionId| {
        let has_prototype = prototyped.binary_search(&id).is_ok();
        Some((keyword(&cx.sources, functions[id].span).filter(|_| !has_prototype)?.spanning(0), "static ".to_owned()))
    };
    // A fix is machine-applicable only within one file. The next check reports the other files.
    let file = |id: FunctionId| cx.sources.locate(functions[id].span).map(|range| range.file);
    let edits: Vec<_> = callers.keys().filter(|&&id| file(id) == file(first)).filter_map(edit).collect();
    let message = format!("`{}` is `inline` with no external definition", &cx.names[functions[first].name]);
    let others: Vec<_> = callers.keys().skip(1).map(|&id| format!("`{}`", &cx.names[functions[id].name])).collect();
    let warning = cx.diagnostics.report(&INLINE_WITHOUT_DEFINITION, functions[first].span, message);
    let call = CallSites::default().first(program.unit, caller, first);
    warning.label(call, "if this call is not inlined, the program fails to link");
    let (named, unnamed) = others.split_at(others.len().min(MOST_NAMED));
    if !named.is_empty() {
        let rest = if unnamed.is_empty() { String::new() } else { format!(" and {} more", unnamed.len()) };
        warning.note(format!("the same holds for {}{rest}", named.join(", ")));
    }
    let advice = if others.is_empty() { "make it `static inline`" } else { "make them `static inline`" };
    // `static` came with OpenCL C 1.2.
    if edits.is_empty() || program.options.version < Version::V1_2 {
        warning.help(advice);
    } else if program.options.is_version_given || program.options.device.is_some() {
        warning.auto_fix(advice, edits);
    } else {
        warning.suggest(advice, edits);
    }
}

/// The `inline` among the plain words before a function's name.
fn keyword(sources: &SourceMap, name: Span) -> Option<SourceLoc> {
    let range = sources.locate(name).filter(|_| !name.start.is_expanded())?;
    let file = &sources[range.file];
    let mut end = range.bytes.start;
    for word in file.text[..end].rsplit(|&byte| byte.is_ascii_whitespace() || byte == b'*') {
        if word == b"inline" {
            return Some(SourceLoc(file.start.0 + (end - word.len()) as u32));
        } else if !word.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            break;
        }
        end = end.checked_sub(word.len() + 1)?;
    }
    None
}
