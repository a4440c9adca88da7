//! Reports each finding once, in the terms of the source.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::graph::{Declaration, Graph, ObjectId, Site};
use crate::base::{Id, Symbol};
use crate::context::Context;
use crate::diagnostic::{Diagnostic, Rule};
use crate::hir::{Body, Expr, ExprKind, FunctionId, Local, TranslationUnit};
use crate::source::Span;
use crate::types::Type;

pub struct Reporter<'a> {
    pub cx: &'a mut Context,
    pub unit: &'a TranslationUnit,
    /// A helper is analyzed with each kernel and launch that reaches it.
    reported: FxHashSet<(&'static str, Span)>,
    /// For the functions that have been asked about, the first argument of each call of a built-in, by their spans.
    first_arguments: FxHashMap<FunctionId, FxHashMap<Span, Span>>,
}

/// The declaration of an object.
#[derive(Clone, Copy)]
pub struct Variable {
    pub name: Symbol,
    pub span: Span,
    /// For the buffer behind a parameter, the type of the pointer.
    pub ty: Type,
}

impl<'a> Reporter<'a> {
    pub fn new(cx: &'a mut Context, unit: &'a TranslationUnit) -> Self {
        Self { cx, unit, reported: FxHashSet::default(), first_arguments: FxHashMap::default() }
    }

    /// Whether `rule` has not been reported for `span`. From now on it has.
    pub fn is_new(&mut self, rule: &Rule, span: Span) -> bool {
        self.reported.insert((rule.code, span))
    }

    /// That of the call of a built-in at `site`.
    pub fn first_argument(&mut self, graph: &Graph, site: Site) -> Option<Span> {
        let body = body_at(self.unit, graph, site)?;
        let of_call = |expr: &Expr| match expr.kind {
            ExprKind::Builtin(_, arguments) => Some((expr.span, body.exprs[*body.expr_lists[arguments].first()?].span)),
            _ => None,
        };
        let calls = self.first_arguments.entry(graph.frames[site.frame].function);
        calls.or_insert_with(|| body.exprs.values().iter().filter_map(of_call).collect()).get(&site.span).copied()
    }

    /// Starts a diagnostic, with a label on the call in the root function if `site` is in a helper.
    pub fn report(
        &mut self,
        rule: &'static Rule,
        graph: &Graph,
        site: Site,
        message: String,
    ) -> Option<&mut Diagnostic> {
        self.is_new(rule, site.span).then(|| {
            let call = graph.call_chain(site).skip(1).last().map_or(Span::NONE, |call| call.span);
            self.cx.diagnostics.report(rule, site.span, message).label(call, "called from here")
        })
    }
}

/// The body that a site is in.
pub fn body_at<'a>(unit: &'a TranslationUnit, graph: &Graph, site: Site) -> Option<&'a Body> {
    unit.functions[graph.frames[site.frame].function].body.as_deref()
}

/// A parameter of the root function.
pub fn parameter<'a>(unit: &'a TranslationUnit, graph: &Graph, index: u32) -> Option<&'a Local> {
    let body = unit.functions[graph.frames[Id::new(0)].function].body.as_deref()?;
    Some(&body.locals[*body.parameters.get(index as usize)?])
}

/// A temporary or a literal has none.
pub fn variable(unit: &TranslationUnit, graph: &Graph, object: ObjectId) -> Option<Variable> {
    let local = match graph.objects[object].declaration {
        Declaration::Global(id) => {
            let global = &unit.globals[id?];
            return Some(Variable { name: global.name, span: global.span, ty: global.ty });
        }
        Declaration::Parameter(index) => parameter(unit, graph, index)?,
        Declaration::Variable(site) => {
            body_at(unit, graph, site)?.locals.values().iter().find(|it| it.span == site.span)?
        }
    };
    Some(Variable { name: local.name?, span: local.span, ty: local.ty })
}

impl Variable {
    /// The element that holds a byte, such as `tile[2][0]`.
    pub fn element(self, cx: &Context, unit: &TranslationUnit, mut offset: i64) -> String {
        let types = &unit.types;
        let elements =
            std::iter::successors(types.pointee(self.ty).or(types.element(self.ty)), |&ty| types.element(ty));
        let subscript = |element| {
            let size = types.size(element).max(1) as i64;
            let index = offset.div_euclid(size);
            offset = offset.rem_euclid(size);
            format!("[{index}]")
        };
        format!("`{}{}`", &cx.names[self.name], elements.map(subscript).collect::<String>())
    }
}
