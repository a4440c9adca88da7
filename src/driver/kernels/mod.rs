//! What each kernel takes, uses and needs.
//!
//! Each function and variable is read once for what it names directly. A kernel's use is the sum over all that it
//! reaches, with each variable counted once. `limits` holds that against a device, and `info` describes it.

mod info;
mod limits;
mod needs;
pub mod rules;

pub use info::{Argument, Kernel};
pub use limits::check_limits;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::OrderedSet;
use crate::hir::{
    Address, Base, Body, Conversion, ExprId, ExprKind, Function, FunctionId, GlobalId, Node, TranslationUnit, Value,
};
use crate::types::{Kind, Opaque, Space, Type};

/// Something that a kernel may reach.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Function(FunctionId),
    Variable(GlobalId),
    /// A constant sampler, by its value.
    Sampler(u64),
}

struct Reach<'a> {
    unit: &'a TranslationUnit,
    /// What each part that has been met names directly.
    named: FxHashMap<Part, Vec<Part>>,
}

/// All that one kernel reaches, and the kernel itself.
struct Usage<'a> {
    unit: &'a TranslationUnit,
    kernel: &'a Function,
    parts: OrderedSet<Part>,
}

fn kernels(unit: &TranslationUnit) -> impl Iterator<Item = FunctionId> {
    unit.functions.iter().filter(|(_, function)| function.is_kernel() && function.body.is_some()).map(|(id, _)| id)
}

/// Visits each expression of `body` that is evaluated, with the expression that it is an operand of.
fn visit_expressions(body: &Body, mut visit: impl FnMut(ExprId, Option<ExprId>)) {
    let mut pending: Vec<_> = body.stmt_lists[body.statements].iter().map(|&id| (Node::Stmt(id), None)).collect();
    while let Some((node, parent)) = pending.pop() {
        let expression = if let Node::Expr(id) = node { Some(id) } else { None };
        expression.into_iter().for_each(|id| visit(id, parent));
        body.children(node, |child| pending.push((child, expression)));
    }
}

fn is_sampler(ty: Type, unit: &TranslationUnit) -> bool {
    unit.types.kind(ty) == Kind::Opaque(Opaque::Sampler)
}

impl<'a> Reach<'a> {
    fn new(unit: &'a TranslationUnit) -> Self {
        Self { unit, named: FxHashMap::default() }
    }

    /// Forgets the parts that lead to no memory and no sampler, so that many kernels do not each go through them.
    fn prune(&mut self) {
        let mut users: FxHashMap<Part, Vec<Part>> = FxHashMap::default();
        let mut kept = self.parts(kernels(self.unit));
        for (&user, named) in &self.named {
            named.iter().for_each(|&part| users.entry(part).or_default().push(user));
        }
        kept.retain(|part| !matches!(part, Part::Function(_)));
        let mut next = 0;
        while let Some(part) = kept.get_index(next) {
            kept.extend(users.remove(part).unwrap_or_default());
            next += 1;
        }
        self.named.values_mut().for_each(|named| named.retain(|part| kept.contains(part)));
    }

    fn usage(&mut self, kernel: FunctionId) -> Usage<'a> {
        Usage { unit: self.unit, kernel: &self.unit.functions[kernel], parts: self.parts([kernel]) }
    }

    /// `functions`, and all that they reach.
    fn parts(&mut self, functions: impl IntoIterator<Item = FunctionId>) -> OrderedSet<Part> {
        let (unit, mut next) = (self.unit, 0);
        let mut parts: OrderedSet<_> = functions.into_iter().map(Part::Function).collect();
        while let Some(&part) = parts.get_index(next) {
            parts.extend(self.named.entry(part).or_insert_with(|| part.names(unit)).iter().copied());
            next += 1;
        }
        parts
    }
}

impl Part {
    fn names(self, unit: &TranslationUnit) -> Vec<Self> {
        let mut found = Vec::new();
        match self {
            Self::Function(id) if let Some(body) = &unit.functions[id].body => {
                visit_expressions(body, |id, _| found.extend(Self::named_by(id, body, unit)));
            }
            Self::Variable(id) => match unit.globals[id].initializer.as_deref() {
                Some(&Value::Int(mode)) if is_sampler(unit.globals[id].ty, unit) => found.push(Self::Sampler(mode)),
                value => value.into_iter().for_each(|value| Self::add_addresses(value, &mut found)),
            },
            _ => {}
        }
        let mut seen = FxHashSet::default();
        found.retain(|&part| seen.insert(part));
        found
    }

    fn named_by(id: ExprId, body: &Body, unit: &TranslationUnit) -> Option<Self> {
        let literal = |id| if let ExprKind::Int(mode) = body.exprs[id].kind { Some(mode.get()) } else { None };
        match body.exprs[id].kind {
            ExprKind::Global(variable) => Some(Self::Variable(variable)),
            ExprKind::Call(function, _) | ExprKind::Block(function, _) | ExprKind::CallBlock(function, _) => {
                Some(Self::Function(function))
            }
            ExprKind::Convert(Conversion::Sampler, mode) => literal(mode).map(Self::Sampler),
            _ => literal(id).filter(|_| is_sampler(body.exprs[id].ty, unit)).map(Self::Sampler),
        }
    }

    fn add_addresses(value: &Value, found: &mut Vec<Self>) {
        match value {
            &Value::Address(Address { base: Base::Global(variable), .. }) => found.push(Self::Variable(variable)),
            &Value::Block(function) => found.push(Self::Function(function)),
            Value::Aggregate(members) => members.iter().for_each(|(_, member)| Self::add_addresses(member, found)),
            _ => {}
        }
    }
}

/// The bytes of `space` that a variable takes.
fn size_in(space: Space, variable: GlobalId, unit: &TranslationUnit) -> u64 {
    let ty = unit.globals[variable].ty;
    if ty.space() == Some(space) && !is_sampler(ty, unit) { unit.types.size(ty) } else { 0 }
}

impl Usage<'_> {
    fn parameters(&self) -> &[Type] {
        &self.unit.types.signature(self.kernel.signature).parameters
    }

    fn count_parameters(&self, test: impl Fn(Kind) -> bool) -> u64 {
        self.parameters().iter().filter(|&&ty| test(self.unit.types.kind(ty))).count() as u64
    }

    fn parameter_size(&self) -> u64 {
        self.parameters().iter().map(|&ty| self.unit.types.size(ty)).fold(0, u64::saturating_add)
    }

    /// The variables in `space`, with their sizes.
    fn variables(&self, space: Space) -> impl Iterator<Item = (GlobalId, u64)> {
        let ids = self.parts.iter().filter_map(|&part| if let Part::Variable(id) = part { Some(id) } else { None });
        ids.map(move |id| (id, size_in(space, id, self.unit))).filter(|&(_, size)| size > 0)
    }

    fn memory(&self, space: Space) -> u64 {
        self.variables(space).map(|(_, size)| size).fold(0, u64::saturating_add)
    }

    /// Its arguments, and the distinct constants.
    fn samplers(&self) -> u64 {
        let constants = self.parts.iter().filter(|part| matches!(part, Part::Sampler(_))).count() as u64;
        constants + self.count_parameters(|kind| kind == Kind::Opaque(Opaque::Sampler))
    }
}
