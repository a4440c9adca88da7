//! Overload resolution, for built-in functions and for functions with `__attribute__((overloadable))`.
//!
//! OpenCL C 6.15 overloads its built-ins, but gives no rule for choosing among them. As in clang, the choice is that of
//! C++17 [over.match.viable] and [over.match.best], with the ranks of `rank`.

mod failure;
mod rank;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::rank::{Argument, Origin, Prototype, Rank, best_viable};
use super::call::Call;
use crate::base::Symbol;
use crate::builtins::{self, Entry, Overload};
use crate::hir::{BuiltinId, ExprId, ExprKind, FunctionId};
use crate::sema::Sema;
use crate::sema::builtins::Predefined;
use crate::sema::linkage::OverloadSet;
use crate::source::Span;
use crate::target::Requirement;

/// The result of each successful resolution so far.
#[derive(Clone, Default)]
pub struct ResolutionCache(FxHashMap<Query, Callee>);

/// All that the result of a resolution depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Query {
    name: Symbol,
    /// How many declared functions take part. An overload set only grows, so this identifies them.
    declared_count: usize,
    arguments: SmallVec<[Argument; 4]>,
}

#[derive(Clone, Copy)]
enum Callee {
    Builtin(BuiltinId),
    Declared(FunctionId),
}

impl Sema<'_> {
    /// A call of a built-in function whose name no declaration has.
    pub(super) fn call_builtin(&mut self, function: builtins::Function, call: Call) -> ExprId {
        self.call_overloaded(Some(function), 0, call)
    }

    /// A call of a name with an overload set. The built-in function of that name joins the set.
    pub(super) fn call_overload_set(&mut self, call: Call) -> ExprId {
        let builtin = match self.builtins.lookup(call.name.symbol, self.names) {
            Some(Predefined::Library(Entry::Function(function))) => Some(function),
            _ => None,
        };
        let declared_count = self.linked.overload_set(call.name.symbol).map_or(0, |set| set.iter().len());
        self.call_overloaded(builtin, declared_count, call)
    }

    fn call_overloaded(
        &mut self,
        builtin: Option<builtins::Function>,
        declared_count: usize,
        mut call: Call,
    ) -> ExprId {
        // Evaluating every argument of every built-in would be slow, so there only a literal is a null pointer constant.
        let may_be_null = |id| declared_count > 0 || matches!(self.expr(id).kind, ExprKind::Int(_) | ExprKind::Null);
        let argument = |&id: &ExprId| Argument {
            ty: self.types().canonical_unqualified(self.ty(id)),
            is_null_pointer_constant: may_be_null(id) && self.is_null_pointer_constant(id),
        };
        let query =
            Query { name: call.name.symbol, declared_count, arguments: call.arguments.iter().map(argument).collect() };
        if query.arguments.iter().any(|argument| argument.ty.is_error()) {
            return self.error_expr(call.span);
        }
        match self.resolutions.0.get(&query).copied().or_else(|| self.resolve(builtin, query, &call)) {
            Some(Callee::Builtin(id)) => {
                if !self.check_builtin_call(id, call.name, &mut call.arguments) {
                    return self.error_expr(call.span);
                }
                let signature = self.unit.builtins[id].signature;
                self.finish_call(call, signature, Span::NONE, |arguments| ExprKind::Builtin(id, arguments))
            }
            Some(Callee::Declared(id)) => self.call_function(id, call),
            None => self.error_expr(call.span),
        }
    }

    /// Resolves a query that is not in the cache, or reports why it fails.
    fn resolve(&mut self, builtin: Option<builtins::Function>, query: Query, call: &Call) -> Option<Callee> {
        let overloads = builtin.map(|it| self.builtins.overloads(it, self.options, &mut self.unit.types, self.names));
        let overloads = overloads.as_deref().unwrap_or_default();
        let callee = match self.select_overload(overloads, &query) {
            Some(Origin::Declared(id)) => Callee::Declared(id),
            Some(Origin::Builtin(index)) => {
                Callee::Builtin(self.builtins.declare(query.name, builtin?, index, self.unit))
            }
            None => {
                self.report_failed_resolution(call, overloads, &query);
                return None;
            }
        };
        self.resolutions.0.insert(query, callee);
        Some(callee)
    }

    /// Takes an exact match if there is one. Otherwise ranks as few of the declared functions as it can.
    fn select_overload(&self, overloads: &[Overload], query: &Query) -> Option<Origin> {
        let (types, arguments, set) = (self.types(), &query.arguments[..], self.declared_overloads(query));
        let argument_types = || arguments.iter().map(|argument| argument.ty);
        if let Some(id) = set.and_then(|set| set.exact_match(argument_types())) {
            return Some(Origin::Declared(id));
        }
        let builtins = || self.available_prototypes(overloads, query);
        if let Some(exact) = builtins().find(|prototype| prototype.matches_exactly(arguments, types)) {
            return Some(exact.origin);
        }
        let best_with = |declared: Vec<FunctionId>| {
            best_viable(declared.into_iter().map(|id| self.declared_prototype(id)).chain(builtins()), arguments, types)
        };
        // Each function that narrowing leaves out needs an incompatible pointer conversion at best, and so loses to a
        // candidate that needs none.
        let narrowed = set.and_then(|set| set.narrowed(argument_types(), types)).and_then(best_with);
        let best = narrowed
            .filter(|best| best.is_within(Rank::IncompatiblePointer))
            .or_else(|| best_with(set.into_iter().flat_map(OverloadSet::iter).collect()))?;
        Some(best.prototype.origin)
    }

    fn declared_overloads(&self, query: &Query) -> Option<&OverloadSet> {
        self.linked.overload_set(query.name).filter(|_| query.declared_count > 0)
    }

    fn declared_prototype(&self, id: FunctionId) -> Prototype<'_> {
        let signature = self.types().signature(self.unit.functions[id].signature);
        let (result, parameters) = (signature.result, &signature.parameters[..]);
        Prototype { origin: Origin::Declared(id), result, parameters, requirement: Requirement::NONE }
    }

    /// The overloads of a built-in function that the options allow. Those of a vendor's extension that is not enabled
    /// give way to declared functions, which may be there to replace them.
    fn available_prototypes<'o>(
        &self,
        overloads: &'o [Overload],
        query: &Query,
    ) -> impl Iterator<Item = Prototype<'o>> {
        builtin_prototypes(overloads).filter(|prototype| match query.declared_count {
            0 => self.options.allows(prototype.requirement),
            _ => self.options.meets(prototype.requirement),
        })
    }
}

fn builtin_prototypes(overloads: &[Overload]) -> impl Iterator<Item = Prototype<'_>> {
    overloads.iter().enumerate().map(|(index, overload)| Prototype {
        origin: Origin::Builtin(index),
        result: overload.result,
        parameters: &overload.parameters,
        requirement: overload.requirement,
    })
}
