//! The call graph of a translation unit, and a summary of each function with all that it calls.
//!
//! The summaries come from one pass over the typed tree. They decide what is lowered and inlined, and stand in for
//! the functions that are not.

use crate::base::Id;
use crate::hir::{Body, Expr, ExprId, ExprKind, FunctionFlags, FunctionId, TranslationUnit};
use crate::ir::builtin::{Attributes, Operation, WorkItem};
use crate::types::{Kind, Space, Type};

bitflags::bitflags! {
    /// What a function may do.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Effects: u16 {
        /// It calls a built-in whose result differs between work-items.
        const VARIES = 1;
        const ASKS_ID = 1 << 1;
        /// It calls a built-in that a whole work-group or sub-group must call.
        const COLLECTIVE = 1 << 2;
        /// It has an lvalue or a pointer in the local address space.
        const USES_LOCAL = 1 << 3;
        /// It has an lvalue or a pointer in the generic address space.
        const USES_GENERIC = 1 << 4;
        /// It writes to global memory other than atomically.
        const WRITES_GLOBAL = 1 << 5;
        const COPIES = 1 << 6;
        const WAITS = 1 << 7;
        /// It has inline assembly, or its body is missing or has errors.
        const UNKNOWN = 1 << 8;
        /// It has a subscript that is not a literal.
        const SUBSCRIPTS = 1 << 9;
        const WRITES_LOCAL = 1 << 10;
    }
}

#[derive(Clone, Copy, Default)]
pub struct Summary {
    pub effects: Effects,
    /// The number of expressions, with those of each callee once for each call.
    pub size: u32,
    /// Whether it has a body in which every type is known.
    pub can_be_lowered: bool,
}

pub struct CallGraph {
    /// Only the functions that were reached have one.
    summaries: Vec<Option<Summary>>,
    /// Those functions, each after those that it calls. The first `reached` are the kernels and all that they reach.
    order: Vec<FunctionId>,
    reached: usize,
    /// One for each function at which a cycle of calls closes.
    pub cycles: Vec<Cycle>,
}

/// `first` leads to `last`, which calls `first`.
pub struct Cycle {
    pub first: FunctionId,
    pub last: FunctionId,
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    OpenInCycle,
    Done,
}

impl CallGraph {
    /// Summarizes the functions that kernels or `other_roots` reach, and finds the cycles among all functions.
    pub fn new(unit: &TranslationUnit, other_roots: &[FunctionId]) -> Self {
        let count = unit.functions.len();
        let mut search = Search { unit, visits: vec![Visit::New; count], order: Vec::new(), cycles: Vec::new() };
        unit.kernels().for_each(|id| search.start(id));
        let reached = search.order.len();
        other_roots.iter().for_each(|&id| search.start(id));
        let mut summaries = vec![None; count];
        for &id in &search.order {
            summaries[id.index()] = Some(summarize(unit, id, &summaries));
        }
        let order = std::mem::take(&mut search.order);
        unit.definitions.iter().for_each(|&id| search.start(id));
        Self { summaries, order, reached, cycles: search.cycles }
    }

    /// The kernels and all that they reach, each function after those that it calls.
    pub fn reached(&self) -> &[FunctionId] {
        &self.order[..self.reached]
    }

    /// The same, and then the other roots with all that they reach.
    pub fn summarized(&self) -> &[FunctionId] {
        &self.order
    }

    pub fn summary(&self, id: FunctionId) -> Summary {
        self.summaries[id.index()].unwrap_or(Summary::UNKNOWN)
    }

    /// What an expression may do, apart from its operands.
    pub fn effects_of(&self, unit: &TranslationUnit, body: &Body, expr: &Expr) -> Effects {
        summarize_expr(unit, body, expr, &self.summaries).effects
    }
}

impl Summary {
    const UNKNOWN: Self = Self { effects: Effects::UNKNOWN, size: 0, can_be_lowered: false };
}

struct Search<'a> {
    unit: &'a TranslationUnit,
    visits: Vec<Visit>,
    /// In postorder.
    order: Vec<FunctionId>,
    cycles: Vec<Cycle>,
}

impl Search<'_> {
    /// A depth-first search with a stack of its own, as nothing limits a chain of calls.
    fn start(&mut self, root: FunctionId) {
        let unit = self.unit;
        let callees = |id| unit.functions[id].body.as_ref().map_or(&[][..], |body| &body.callees);
        let mut roots = smallvec::SmallVec::<[_; 4]>::from_elem(root, 1);
        let mut path = smallvec::SmallVec::<[_; 16]>::new();
        while let Some(root) = roots.pop() {
            if self.visits[root.index()] == Visit::New {
                self.visits[root.index()] = Visit::Open;
                path.push((root, callees(root).iter()));
            }
            while let Some((caller, rest)) = path.last_mut() {
                let caller = *caller;
                let Some(&callee) = rest.next() else {
                    self.visits[caller.index()] = Visit::Done;
                    self.order.push(caller);
                    path.pop();
                    continue;
                };
                match self.visits[callee.index()] {
                    Visit::OpenInCycle | Visit::Done => {}
                    // An enqueued block runs as a kernel of its own.
                    _ if !is_called(unit, caller, callee) => roots.push(callee),
                    Visit::New => {
                        self.visits[callee.index()] = Visit::Open;
                        path.push((callee, callees(callee).iter()));
                    }
                    Visit::Open => {
                        self.visits[callee.index()] = Visit::OpenInCycle;
                        self.cycles.push(Cycle { first: callee, last: caller });
                    }
                }
            }
        }
    }
}

/// Whether `caller` calls a function that it names, which a block need not be.
fn is_called(unit: &TranslationUnit, caller: FunctionId, callee: FunctionId) -> bool {
    let mut exprs = unit.functions[caller].body.iter().flat_map(|body| body.exprs.values());
    !unit.functions[callee].flags.contains(FunctionFlags::BLOCK)
        || exprs.any(|expr| matches!(expr.kind, ExprKind::CallBlock(block, _) if block == callee))
}

/// A callee without a summary is part of a cycle, and counts as unknown.
fn summarize(unit: &TranslationUnit, id: FunctionId, summaries: &[Option<Summary>]) -> Summary {
    let function = &unit.functions[id];
    let Some(body) = function.body.as_deref().filter(|body| !body.has_errors) else { return Summary::UNKNOWN };
    let is_broken = |ty| has_error(unit, ty);
    let has_broken_signature = |id: FunctionId| {
        let signature = unit.types.signature(unit.functions[id].signature);
        is_broken(signature.result) || signature.parameters.iter().any(|&ty| is_broken(ty))
    };
    if body.locals.values().iter().any(|local| is_broken(local.ty))
        || body.callees.iter().chain([&id]).any(|&id| has_broken_signature(id))
    {
        return Summary::UNKNOWN;
    }
    let (mut effects, mut size) = (Effects::empty(), body.exprs.len() as u32);
    effects.set(Effects::UNKNOWN, !body.asms.is_empty());
    for local in body.locals.values() {
        effects |= unit.types.pointee(local.ty).map_or(Effects::empty(), use_of_space);
    }
    for expr in body.exprs.values() {
        if expr.ty.is_error() || matches!(expr.kind, ExprKind::Error) {
            return Summary::UNKNOWN;
        }
        let summary = summarize_expr(unit, body, expr, summaries);
        (effects, size) = (effects | summary.effects, size.saturating_add(summary.size));
    }
    Summary { effects, size, can_be_lowered: true }
}

#[inline(always)]
fn summarize_expr(unit: &TranslationUnit, body: &Body, expr: &Expr, summaries: &[Option<Summary>]) -> Summary {
    let call = |operation, attributes, arguments| {
        call_of(operation, attributes) | pointer_arguments(unit, body, &body.expr_lists[arguments], operation)
    };
    let effects = match expr.kind {
        ExprKind::Assign(lvalue, _) | ExprKind::CompoundAssign { lvalue, .. } => write_to(body.exprs[lvalue].ty),
        ExprKind::Index(_, index) if !matches!(body.exprs[index].kind, ExprKind::Int(_)) => Effects::SUBSCRIPTS,
        ExprKind::Call(callee, _) | ExprKind::CallBlock(callee, _) => {
            return summaries[callee.index()].unwrap_or(Summary::UNKNOWN);
        }
        ExprKind::Builtin(id, arguments) => call(unit.builtins[id].operation, unit.builtins[id].attributes, arguments),
        ExprKind::Intrinsic(intrinsic, arguments) => call(intrinsic.operation(), intrinsic.attributes(), arguments),
        _ => Effects::empty(),
    };
    Summary { effects: effects | use_of_space(expr.ty), size: 0, can_be_lowered: true }
}

fn has_error(unit: &TranslationUnit, mut ty: Type) -> bool {
    loop {
        ty = match unit.types.kind(ty) {
            Kind::Pointer(inner) | Kind::Array(inner, _) => inner,
            kind => return kind == Kind::Error,
        }
    }
}

#[inline]
fn use_of_space(ty: Type) -> Effects {
    match ty.space() {
        Some(Space::Local) => Effects::USES_LOCAL,
        Some(Space::Generic) => Effects::USES_GENERIC,
        _ => Effects::empty(),
    }
}

fn write_to(ty: Type) -> Effects {
    match ty.space() {
        Some(Space::Global) => Effects::WRITES_GLOBAL,
        Some(Space::Local) => Effects::WRITES_LOCAL,
        Some(Space::Generic) => Effects::WRITES_GLOBAL | Effects::WRITES_LOCAL,
        _ => Effects::empty(),
    }
}

fn pointer_arguments(unit: &TranslationUnit, body: &Body, arguments: &[ExprId], operation: Operation) -> Effects {
    let pointees = arguments.iter().filter_map(|&argument| unit.types.pointee(body.exprs[argument].ty));
    let writes = match operation {
        Operation::VectorLoad(..) => Effects::empty(),
        Operation::VectorStore(..) => Effects::all(),
        _ => Effects::WRITES_LOCAL,
    };
    pointees.map(|ty| use_of_space(ty) | write_to(ty) & writes).collect()
}

fn call_of(operation: Operation, attributes: Attributes) -> Effects {
    use WorkItem::{GlobalId, GlobalLinearId, GroupId, LocalId, LocalLinearId};
    let mut effects = match operation {
        Operation::WorkItem(LocalId | GlobalId | GroupId | LocalLinearId | GlobalLinearId) => Effects::ASKS_ID,
        Operation::AsyncCopy(_) => Effects::COPIES,
        Operation::WaitGroupEvents => Effects::WAITS,
        _ => Effects::empty(),
    };
    effects.set(Effects::VARIES, attributes.contains(Attributes::VARYING));
    effects.set(Effects::COLLECTIVE, attributes.scope().is_some());
    effects
}
