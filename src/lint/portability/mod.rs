//! What the specification forbids or leaves open, and compilers built on clang let through.

pub mod inline;
pub mod irreducible;
pub mod recursion;
pub mod subscript;

use rustc_hash::FxHashMap;

use crate::hir::{ExprKind, FunctionId, TranslationUnit};
use crate::source::Span;

/// Finds calls for labels, with one scan of each caller that is asked about.
#[derive(Default)]
struct CallSites(FxHashMap<FunctionId, FxHashMap<FunctionId, Span>>);

impl CallSites {
    fn first(&mut self, unit: &TranslationUnit, caller: FunctionId, callee: FunctionId) -> Span {
        let sites = self.0.entry(caller).or_insert_with(|| {
            let exprs = unit.functions[caller].body.iter().flat_map(|body| body.exprs.values());
            let calls = exprs.rev().filter_map(|expr| match expr.kind {
                ExprKind::Call(callee, _) => Some((callee, expr.span)),
                _ => None,
            });
            calls.collect()
        });
        sites.get(&callee).copied().unwrap_or(Span::NONE)
    }
}
