//! The call hierarchy.

use std::ops::Range;

use super::definition::CursorTarget;
use super::{Entity, FileView, PathRange, SemanticModel};
use crate::hir::{ExprKind, FunctionId};
use crate::sema::index::{Reference, Referent};

/// A node of the hierarchy.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct FunctionItem {
    pub name: String,
    pub signature: String,
    /// The name in its definition, or else in its first declaration.
    pub location: PathRange,
    /// From that name to the end of the body.
    pub extent: Range<usize>,
}

pub struct Call {
    pub caller: FunctionItem,
    pub callee: FunctionItem,
    /// The callee's name in the caller, or the use of the macro that makes the call.
    pub site: PathRange,
}

impl FileView<'_> {
    pub fn function_item(&self, offset: usize) -> Option<FunctionItem> {
        self.model.function_item(self.function_at(offset)?)
    }

    /// The calls that the function named at `offset` makes, other than to built-ins.
    pub fn outgoing_calls(&self, offset: usize) -> Vec<Call> {
        self.function_at(offset).into_iter().flat_map(|caller| self.model.calls(caller, |_| true)).collect()
    }

    fn function_at(&self, offset: usize) -> Option<FunctionId> {
        let (CursorTarget::Name(Reference { referent: Referent::Function(id), .. }), _) = self.target(offset)? else {
            return None;
        };
        Some(id)
    }
}

impl Entity {
    /// The calls of this function, in a model in which it occurs.
    pub fn incoming_calls(&self, model: &SemanticModel) -> Vec<Call> {
        let is_callee = |id: FunctionId| model.cx.names[model.unit.functions[id].name] == *self.name;
        model.unit.functions.iter().flat_map(|(caller, _)| model.calls(caller, is_callee)).collect()
    }
}

impl SemanticModel {
    fn function_item(&self, id: FunctionId) -> Option<FunctionItem> {
        let function = &self.unit.functions[id];
        let location = self.locate(function.span)?;
        let body = function.body.as_ref().and_then(|body| self.locate(body.span));
        let end = body.filter(|body| body.path == location.path).map_or(0, |body| body.bytes.end);
        Some(FunctionItem {
            name: self.cx.names[function.name].to_owned(),
            signature: self.signature(id).label,
            extent: location.bytes.start..end.max(location.bytes.end),
            location,
        })
    }

    fn calls(&self, caller: FunctionId, is_wanted: impl Fn(FunctionId) -> bool) -> impl Iterator<Item = Call> {
        let body = self.unit.functions[caller].body.as_deref();
        let body = body.filter(|body| body.callees.iter().any(|&callee| is_wanted(callee)));
        body.into_iter().flat_map(|body| body.exprs.values()).filter_map(move |expr| {
            let ExprKind::Call(id, _) = expr.kind else { return None };
            let callee = is_wanted(id).then(|| self.function_item(id))??;
            let site = self.locate(expr.span.start.spanning(callee.name.len()))?;
            Some(Call { caller: self.function_item(caller)?, callee, site })
        })
    }
}
