//! The call expressions behind the edges of the call graph.

use rustc_hash::FxHashMap;

use crate::hir::{ExprKind, FunctionId, TranslationUnit};
use crate::source::Span;

/// Finds calls for labels, with one scan of each caller that is asked about.
#[derive(Default)]
pub struct CallSites(FxHashMap<FunctionId, FxHashMap<FunctionId, Span>>);

impl CallSites {
    pub fn first(&mut self, unit: &TranslationUnit, caller: FunctionId, callee: FunctionId) -> Span {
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
