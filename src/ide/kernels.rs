//! What the analyses say about a kernel and its values.

use std::ops::Range;

use super::FileView;
use super::hover::truncate;
use super::tokens::collapse_whitespace;
use crate::base::OrderedMap;
use crate::driver::{MemoryUsage, memory_usage};
use crate::hir::{Body, ExprId, ExprKind, StmtKind};
use crate::lint::{ExpressionUniformity, global_races, race_verdicts, uniformity_of};
use crate::sema::index::{Reference, Referent};
use crate::source::Span;
use crate::types::Space;

/// The most characters of source that a sentence quotes.
const MAX_QUOTE_LENGTH: usize = 60;

pub struct KernelSummary {
    /// The kernel's name.
    pub bytes: Range<usize>,
    /// Its memory and its race verdict. `None` if its body has errors.
    pub text: Option<String>,
}

impl FileView<'_> {
    /// One for each kernel that this file defines.
    pub fn kernel_summaries(&self) -> Vec<KernelSummary> {
        let (model, functions) = (self.model, &self.model.unit.functions);
        let mut kernels = memory_usage(&model.unit);
        kernels.retain(|usage| self.locate(functions[usage.kernel].span).is_some());
        if kernels.is_empty() {
            return Vec::new();
        }
        let ids: Vec<_> = kernels.iter().map(|usage| usage.kernel).collect();
        let global = OrderedMap::from_iter(global_races(&model.cx, &model.unit, &model.options, &ids));
        let verdicts = race_verdicts(&model.cx, &model.unit, &model.options);
        let (verdicts, device) = (OrderedMap::from_iter(verdicts), model.options.device.as_ref());
        let amount = |bytes: u64, limit: Option<u64>| match limit {
            Some(limit) => format!("{bytes} of {limit} bytes"),
            None => format!("{bytes} bytes"),
        };
        let summarize = |usage: MemoryUsage| {
            let (kernel, types) = (&functions[usage.kernel], &model.unit.types);
            let mut pointees = types.signature(kernel.signature).parameters.iter().filter_map(|&ty| types.pointee(ty));
            let arguments = if pointees.any(|ty| ty.space() == Some(Space::Local)) { " + arguments" } else { "" };
            let local = amount(usage.local, device.map(|device| device.limits.local_memory));
            let constant = amount(usage.constant, device.map(|device| device.limits.constant_memory));
            let verdict =
                verdicts.get(&usage.kernel).filter(|_| kernel.body.as_ref().is_some_and(|body| !body.has_errors));
            let global =
                global.get(&usage.kernel).map(|witness| format!("global race: {witness} · ")).unwrap_or_default();
            let text =
                verdict.map(|verdict| format!("local: {local}{arguments} · constant: {constant} · {global}{verdict}"));
            Some(KernelSummary { bytes: self.locate(kernel.span)?, text })
        };
        kernels.into_iter().filter_map(summarize).collect()
    }

    /// A sentence on which work-items agree on the value that the name at `offset` stands for.
    pub(super) fn uniformity(&self, reference: &Reference, offset: usize) -> Option<String> {
        let model = self.model;
        let mut functions =
            model.unit.functions.iter().filter_map(|(id, function)| Some((id, function.body.as_deref()?)));
        let (function, body) = functions.rfind(|(_, body)| self.holds(body, offset))?;
        let value = value_named_by(reference, body)?;
        let (types, ty) = (&model.unit.types, body.exprs[value].ty);
        (types.components(ty).is_some() || types.pointee(ty).is_some()).then_some(())?;
        let (verdict, cause) = match uniformity_of(&model.cx, &model.unit, &model.options, function, value)? {
            ExpressionUniformity::Uniform => ("The same for the whole work-group, and in every work-group", None),
            ExpressionUniformity::PerWorkGroup(cause) => {
                ("The same for the whole work-group, but not in every work-group", cause)
            }
            ExpressionUniformity::PerSubGroup(cause) => ("The same only within a sub-group", cause),
            ExpressionUniformity::Varying(cause) => ("Can differ between the work-items of a work-group", cause),
        };
        Some(format!("{verdict}{}.", cause.and_then(|span| self.describe_cause(span)).unwrap_or_default()))
    }

    fn describe_cause(&self, span: Span) -> Option<String> {
        let sources = &self.model.cx.sources;
        let range = sources.locate(span)?;
        let code = collapse_whitespace(self.model.bytes(&range));
        let written = sources.as_written(range);
        let (file, is_here) = (&sources[written.file], self.locate(span).is_some());
        let line = file.line_index(written.bytes.start) + 1;
        let file_name = if is_here { String::new() } else { format!(" of `{}`", file.path.file_name()?.display()) };
        Some(format!(": it depends on `{}` on line {line}{file_name}", truncate(&code, MAX_QUOTE_LENGTH)))
    }
}

/// The expression whose value a name shows: a variable's initializer, the assignment to it, its use, or a call's result.
fn value_named_by(reference: &Reference, body: &Body) -> Option<ExprId> {
    if reference.is_declaration {
        return body.stmts.values().iter().find_map(|stmt| match stmt.kind {
            StmtKind::Declaration(local, initializer) if body.locals[local].span == reference.span => initializer,
            _ => None,
        });
    }
    let (named, _) = body.exprs.iter().find(|(_, expr)| match (reference.referent, expr.kind) {
        (
            Referent::Local(_) | Referent::Parameter(_) | Referent::Global(_),
            ExprKind::Local(_) | ExprKind::Global(_),
        ) => expr.span == reference.span,
        (Referent::Member(_) | Referent::Components(_), ExprKind::Field(..) | ExprKind::Swizzle(..)) => {
            expr.span.end == reference.span.end
        }
        (Referent::Function(_) | Referent::Undeclared, ExprKind::Call(..) | ExprKind::Builtin(..)) => {
            expr.span.start == reference.span.start
        }
        _ => false,
    })?;
    let assigns =
        |kind| matches!(kind, ExprKind::Assign(lvalue, _) | ExprKind::CompoundAssign { lvalue, .. } if lvalue == named);
    Some(body.exprs.iter().find(|(_, expr)| assigns(expr.kind)).map_or(named, |(id, _)| id))
}
