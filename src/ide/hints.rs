//! The names of parameters, shown before the arguments of calls.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::FileView;
use super::catalog::Catalog;
use super::tokens::{Token, closers, tokens};
use crate::hir::ExprKind;

pub struct ParameterHint<'a> {
    /// Where the argument starts.
    pub offset: usize,
    pub name: &'a str,
}

impl<'a> FileView<'a> {
    /// The hints within `range`, in source order. Calls that a macro's body writes have none.
    pub fn parameter_hints(&self, range: Range<usize>) -> Vec<ParameterHint<'a>> {
        let (model, tokens) = (self.model, tokens(self.text));
        let closers = closers(&tokens);
        let (mut catalog, mut built_in_names, mut hints) = (Catalog::new(&model.options), FxHashMap::default(), vec![]);
        let overlaps = |bytes: &Range<usize>| bytes.start <= range.end && range.start <= bytes.end;
        let bodies = model.bodies().filter(|body| self.locate(body.span).as_ref().is_some_and(overlaps));
        for expr in bodies.flat_map(|body| body.exprs.values()) {
            let Some(call) = self.written(expr.span).filter(overlaps) else { continue };
            let names: Vec<&str> = match expr.kind {
                ExprKind::Call(id, _) => model.parameter_names(id).collect(),
                ExprKind::Builtin(id, _) => {
                    let names = || catalog.chosen_form(model, id).map(|(form, _)| form.parameter_names().collect());
                    built_in_names.entry(id).or_insert_with(names).clone().unwrap_or_default()
                }
                _ => continue,
            };
            // The specification's `x` and `y`, and the name of a built-in's only parameter, tell the reader nothing.
            let is_built_in = matches!(expr.kind, ExprKind::Builtin(..));
            let is_informative =
                |name: &str| name.len() > usize::from(is_built_in) && !(is_built_in && names.len() == 1);
            let callee = tokens.partition_point(|token| token.start < call.start);
            // The counts differ where a macro expands to several arguments.
            let arguments = arguments(&tokens, &closers, callee + 1).filter(|found| found.len() == names.len());
            for (argument, &name) in arguments.into_iter().flatten().zip(&names) {
                let offset = argument[0].start;
                if is_informative(name) && !argument[argument.len() - 1].is(name) && range.contains(&offset) {
                    hints.push(ParameterHint { offset, name });
                }
            }
        }
        hints.sort_by_key(|hint| hint.offset);
        hints.dedup_by_key(|hint| hint.offset);
        hints
    }
}

/// The tokens of each argument in the parentheses that open at `open`. `None` if one is empty or holds a directive.
fn arguments<'t, 'a>(tokens: &'t [Token<'a>], closers: &[usize], open: usize) -> Option<Vec<&'t [Token<'a>]>> {
    tokens.get(open).filter(|token| token.is("("))?;
    let (mut arguments, mut start, mut index) = (Vec::new(), open + 1, open + 1);
    while index <= closers[open] {
        tokens[index].directive.is_none().then_some(())?;
        if index == closers[open] || tokens[index].is(",") {
            arguments.push(Some(&tokens[start..index]).filter(|argument| !argument.is_empty())?);
            start = index + 1;
        }
        index = closers[index] + 1;
    }
    Some(arguments)
}
