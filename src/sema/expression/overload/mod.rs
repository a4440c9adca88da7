//! Overload resolution, by the ranks that clang gives conversions. Each answer is kept for the next such call.

mod failure;

use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::call::Call;
use super::conversion::PointerFit;
use crate::base::Symbol;
use crate::builtins::{self, Overload};
use crate::hir::{Builtin, BuiltinId, ExprId, ExprKind, FunctionFlags, FunctionId};
use crate::sema::Sema;
use crate::source::Span;
use crate::target::Requirement;
use crate::types::{Kind, Opaque, Scalar, Signature, Type};

#[derive(Clone, Default)]
pub(super) struct Resolutions {
    overloads: FxHashMap<builtins::Function, Arc<[Overload]>>,
    answers: FxHashMap<(Symbol, Arguments), BuiltinId>,
    /// By function and the index of the overload.
    declared: FxHashMap<(Symbol, usize), BuiltinId>,
}

/// All that resolution asks of an argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Argument {
    ty: Type,
    is_null: bool,
}

type Arguments = SmallVec<[Argument; 4]>;

/// How well an argument fits a parameter, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Exact,
    /// A pointer gains this many qualifiers, of which becoming generic is one.
    Qualified(u8),
    Promotion,
    Conversion,
    /// A pointer becomes one to `void` or to a compatible type, and gains this many qualifiers.
    Repointed(u8),
    ToBool,
    /// A pointer to `void` becomes one to an object, and gains this many qualifiers.
    FromVoid(u8),
    Splat,
    /// What only C allows, with a warning or an error.
    Loose,
    Impossible,
}

struct Candidate<'a> {
    overload: &'a Overload,
    origin: Origin,
    ranks: SmallVec<[Rank; 6]>,
}

#[derive(Clone, Copy)]
enum Origin {
    Library(usize),
    Declared(FunctionId),
}

impl Candidate<'_> {
    fn is_viable(&self) -> bool {
        !self.ranks.contains(&Rank::Impossible)
    }

    /// No argument fits worse and one fits better. A declared function also beats a built-in that is as good.
    /// Before all that, a candidate loses if it takes an argument loosely that the other takes well.
    fn beats(&self, other: &Self) -> bool {
        let is_loose = |rank: &Rank| *rank == Rank::Loose;
        let looser = |a: &Self, b: &Self| a.ranks.iter().zip(&b.ranks).any(|(a, b)| is_loose(a) && !is_loose(b));
        if looser(self, other) || looser(other, self) {
            return !looser(self, other);
        }
        let mut orders = self.ranks.iter().zip(&other.ranks).map(|(own, other)| own.cmp(other));
        let hides = matches!((self.origin, other.origin), (Origin::Declared(_), Origin::Library(_)));
        !orders.clone().any(Ordering::is_gt) && (hides || orders.any(Ordering::is_lt))
    }
}

/// The viable candidate that beats all the others.
fn best<'a, 'b>(candidates: impl Iterator<Item = &'b Candidate<'a>> + Clone) -> Option<&'b Candidate<'a>> {
    let mut viable = candidates.filter(|candidate| candidate.is_viable());
    let best = viable.clone().reduce(|best, next| if next.beats(best) { next } else { best })?;
    viable.all(|other| std::ptr::eq(other, best) || best.beats(other)).then_some(best)
}

impl Sema<'_> {
    /// Chooses among the overloads of `library` and, if `is_declared`, the declared functions of the name.
    pub(super) fn call_overloaded(
        &mut self,
        library: Option<builtins::Function>,
        is_declared: bool,
        call: Call,
    ) -> ExprId {
        // Evaluating every argument of every built-in would cost too much.
        let is_literal = |id| matches!(self.node(id).kind, ExprKind::Int(_) | ExprKind::Null);
        let describe = |&id: &ExprId| Argument {
            ty: self.types().canonical_unqualified(self.ty(id)),
            is_null: (is_declared || is_literal(id)) && self.is_null(id),
        };
        let key = (call.name.symbol, call.arguments.iter().map(describe).collect::<Arguments>());
        if key.1.iter().any(|argument| argument.ty.is_error()) {
            return self.invalid(call.span);
        }
        if let Some(&known) = self.tables.builtins.resolutions.answers.get(&key).filter(|_| !is_declared) {
            return self.call_builtin(known, call);
        }
        let overloads = library.map(|function| self.overloads(function)).unwrap_or_default();
        let declared = if is_declared { self.declared_overloads(call.name.symbol) } else { Vec::new() };
        let from_library = overloads.iter().enumerate().map(|(index, overload)| (overload, Origin::Library(index)));
        let all = declared.iter().map(|(overload, id)| (overload, Origin::Declared(*id))).chain(from_library);
        let is_exact = |overload: &Overload| {
            overload
                .parameters
                .iter()
                .map(|&ty| self.types().canonical_unqualified(ty))
                .eq(key.1.iter().map(|argument| argument.ty))
        };
        // A program's own functions may stand in for those of a vendor's extension that is off.
        let is_usable = |overload: &Overload| match is_declared {
            true => self.options.meets(overload.requirement),
            false => self.options.allows(overload.requirement),
        };
        let origin = match all.clone().find(|(overload, _)| is_exact(overload) && is_usable(overload)) {
            Some((_, origin)) => origin,
            None => {
                let candidates: Vec<_> =
                    all.map(|(overload, origin)| self.candidate(overload, origin, &key.1)).collect();
                match best(candidates.iter().filter(|candidate| is_usable(candidate.overload))) {
                    Some(chosen) => chosen.origin,
                    None => return self.failed_call(&call, &key.1, &candidates),
                }
            }
        };
        match (origin, library) {
            (Origin::Library(index), Some(function)) => {
                let id = self.declare_builtin(call.name.symbol, function, index, &overloads[index]);
                if !is_declared {
                    self.tables.builtins.resolutions.answers.insert(key, id);
                }
                self.call_builtin(id, call)
            }
            (Origin::Declared(id), _) => self.call_function(id, call),
            (Origin::Library(_), None) => self.invalid(call.span),
        }
    }

    fn call_builtin(&mut self, id: BuiltinId, mut call: Call) -> ExprId {
        let needs = self.unit.builtins[id].needs;
        if !self.options.meets(needs) {
            self.warn_about_vendor_extension(needs, &self.quote(call.name.symbol), call.name.span);
        }
        if needs.includes(Requirement::AMDGCN) && !self.fold_immediate_arguments(id, &mut call.arguments) {
            return self.invalid(call.span);
        }
        self.check_memory_orders(call.name.symbol, &call.arguments);
        self.finish_call(call, self.unit.builtins[id].signature, Span::NONE, |arguments| {
            ExprKind::Builtin(id, arguments)
        })
    }

    fn overloads(&mut self, function: builtins::Function) -> Arc<[Overload]> {
        let builtins = &mut self.tables.builtins;
        let expand =
            || builtins.library.overloads(function, self.options, &mut self.unit.types, &mut self.cx.names).into();
        builtins.resolutions.overloads.entry(function).or_insert_with(expand).clone()
    }

    /// Whether some overload is switched on.
    pub(super) fn is_offered(&mut self, function: builtins::Function) -> bool {
        self.overloads(function).iter().any(|overload| self.options.meets(overload.requirement))
    }

    fn declared_overloads(&self, name: Symbol) -> Vec<(Overload, FunctionId)> {
        let as_overload = |&id: &FunctionId| {
            let signature = self.types().signature(self.unit.functions[id].signature);
            (
                Overload {
                    result: signature.result,
                    parameters: signature.parameters[..].into(),
                    requirement: Requirement::NONE,
                },
                id,
            )
        };
        self.tables.functions.get(&name).into_iter().flatten().map(as_overload).collect()
    }

    fn declare_builtin(
        &mut self,
        name: Symbol,
        function: builtins::Function,
        index: usize,
        overload: &Overload,
    ) -> BuiltinId {
        *self.tables.builtins.resolutions.declared.entry((name, index)).or_insert_with(|| {
            let signature =
                Signature { result: overload.result, parameters: overload.parameters[..].into(), is_variadic: false };
            let mut flags = FunctionFlags::empty();
            flags.set(FunctionFlags::CONST, function.is_const());
            flags.set(FunctionFlags::PURE, function.is_pure());
            flags.set(FunctionFlags::CONVERGENT, function.is_convergent());
            self.unit.builtins.push(Builtin {
                name,
                signature: self.unit.types.intern_signature(signature),
                operation: function.operation(),
                attributes: function.attributes(),
                flags,
                needs: overload.requirement,
            })
        })
    }

    /// With the wrong number of arguments, none of them fits.
    fn candidate<'a>(&self, overload: &'a Overload, origin: Origin, arguments: &[Argument]) -> Candidate<'a> {
        let ranks = match overload.parameters.len() == arguments.len() {
            true => arguments
                .iter()
                .zip(&overload.parameters)
                .map(|(&argument, &parameter)| self.rank(argument, parameter))
                .collect(),
            false => smallvec::smallvec![Rank::Impossible; arguments.len() + 1],
        };
        Candidate { overload, origin, ranks }
    }

    fn rank(&self, Argument { ty, is_null }: Argument, parameter: Type) -> Rank {
        let types = self.types();
        if types.same(ty, parameter) {
            return Rank::Exact;
        }
        match (types.scalar(ty), self.kind(ty), self.kind(parameter)) {
            (Some(from), kind, Kind::Scalar(to)) => {
                let is_widened = if matches!(kind, Kind::Enum(_)) {
                    to == from.promoted()
                } else {
                    from < Scalar::Int && to == Scalar::Int
                };
                if is_widened || (from, to) == (Scalar::Float, Scalar::Double) {
                    Rank::Promotion
                } else {
                    Rank::Conversion
                }
            }
            (Some(_), _, Kind::Enum(_)) => Rank::Conversion,
            (Some(_), _, Kind::Vector(..)) => Rank::Splat,
            (Some(from), _, Kind::Opaque(Opaque::Sampler)) if from.is_integer() => Rank::Conversion,
            (Some(_), _, Kind::Opaque(Opaque::Event)) | (_, _, Kind::Pointer(_) | Kind::Opaque(Opaque::Queue))
                if is_null =>
            {
                Rank::Conversion
            }
            (_, Kind::Pointer(_), Kind::Scalar(Scalar::Bool)) => Rank::ToBool,
            (_, Kind::Pointer(from), Kind::Pointer(to)) => match self.pointer_fit(from, to) {
                PointerFit::Compatible => {
                    let added = (to.qualifiers() - from.qualifiers()).bits().count_ones() as u8
                        + u8::from(from.space() != to.space());
                    match from {
                        _ if types.same(from, to) => Rank::Qualified(added),
                        _ if types.is_void(from) => Rank::FromVoid(added),
                        _ => Rank::Repointed(added),
                    }
                }
                PointerFit::ChangesSpace => Rank::Impossible,
                _ => Rank::Loose,
            },
            _ => Rank::Impossible,
        }
    }
}
