//! A call of a plain `inline` function, for which no external definition exists.

use rustc_hash::FxHashSet;

use super::CallSites;
use crate::context::Context;
use crate::hir::{FunctionFlags, Linkage};
use crate::lint::Whole;
use crate::lint::call_graph::Facts;
use crate::lint::rules::INLINE_WITHOUT_DEFINITION;
use crate::source::{Pos, SourceMap, Span};

pub fn check(cx: &mut Context, whole: Whole) {
    let (mut sites, mut seen) = (CallSites::default(), FxHashSet::default());
    for (caller, body) in whole.reached() {
        for &id in &body.callees {
            let function = &whole.unit.functions[id];
            if function.linkage != Linkage::Inline
                || function.body.is_none()
                || function.flags.contains(FunctionFlags::ALWAYS_INLINE)
                || !seen.insert(id)
            {
                continue;
            }
            let message = format!("`{}` is `inline` with no external definition", &cx.names[function.name]);
            let warning = cx.diagnostics.report(&INLINE_WITHOUT_DEFINITION, function.span, message);
            let call = sites.first(whole.unit, caller, id);
            warning.label(call, "if this call is not inlined, the program fails to link");
            // `static` cannot follow a declaration without it.
            let has_prototype = whole.graph.facts(id).contains(Facts::HAS_PROTOTYPE);
            match keyword(&cx.sources, function.span).filter(|_| !has_prototype) {
                Some(keyword) => {
                    warning.auto_fix("make it `static inline`", [(keyword.spanning(0), "static ".to_owned())])
                }
                None => warning.help("make it `static inline`"),
            };
        }
    }
}

/// The `inline` among the plain words before a function's name.
fn keyword(sources: &SourceMap, name: Span) -> Option<Pos> {
    let range = sources.locate(name).filter(|_| !name.start.is_expanded())?;
    let file = &sources[range.file];
    let mut end = range.bytes.start;
    for word in file.text[..end].rsplit(|&byte| byte.is_ascii_whitespace() || byte == b'*') {
        if word == b"inline" {
            return Some(Pos(file.start.0 + (end - word.len()) as u32));
        } else if !word.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') {
            break;
        }
        end = end.checked_sub(word.len() + 1)?;
    }
    None
}
