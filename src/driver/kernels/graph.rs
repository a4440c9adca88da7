//! The graph of references between functions and variables, from the kernels down.

use std::mem::take;

use super::visit_expressions;
use crate::base::OrderedSet;
use crate::hir::{Address, Base, Body, Conversion, ExprId, ExprKind, FunctionId, GlobalId, TranslationUnit, Value};
use crate::target::Requirement;

/// A function with up to this many edges is replaced by them in its callers.
const MAX_INLINED_EDGES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Item {
    Function(FunctionId),
    Variable(GlobalId),
    /// A constant sampler, by its value.
    Sampler(u64),
}

pub struct ReferenceGraph {
    items: OrderedSet<Item>,
    /// For each item, the indices of those that it refers to.
    edges: Vec<Vec<usize>>,
}

/// The graph with fewer edges, in which each function still reaches the same variables and samplers.
pub struct ResourceGraph(ReferenceGraph);

impl ReferenceGraph {
    pub fn new(unit: &TranslationUnit) -> Self {
        let (mut items, mut edges): (OrderedSet<_>, _) = (unit.kernels().map(Item::Function).collect(), Vec::new());
        while let Some(item) = items.get_index(edges.len()) {
            edges.push(item.references(unit).into_iter().map(|target| items.insert_full(target).0).collect());
        }
        Self { items, edges }
    }

    /// For each kernel in order, the union of `own` over all that it reaches. The kernels are the first items.
    pub fn requirements(&self, own: impl FnMut(Item) -> Requirement) -> Vec<Requirement> {
        let mut users = vec![Vec::new(); self.items.len()];
        for (user, targets) in self.edges.iter().enumerate() {
            targets.iter().for_each(|&target| users[target].push(user));
        }
        // An item returns to the worklist only when it gains a bit, of which there are few.
        let mut requirements: Vec<_> = self.items.iter().copied().map(own).collect();
        let mut worklist: Vec<_> = (0..self.items.len()).collect();
        while let Some(item) = worklist.pop() {
            for &user in &users[item] {
                if !requirements[user].includes(requirements[item]) {
                    requirements[user] = requirements[user].and(requirements[item]);
                    worklist.push(user);
                }
            }
        }
        requirements
    }

    /// Bypasses the functions that lead to few items, so that many kernels do not each walk one long call chain.
    pub fn into_resources(mut self) -> ResourceGraph {
        for item in self.postorder() {
            let mut targets = OrderedSet::default();
            for &target in &self.edges[item] {
                match &self.edges[target] {
                    inner if inner.len() <= MAX_INLINED_EDGES && !self.items[target].is_resource() => {
                        targets.extend(inner.iter().copied());
                    }
                    _ => _ = targets.insert(target),
                }
            }
            self.edges[item] = targets.into_iter().filter(|&target| target != item).collect();
        }
        ResourceGraph(self)
    }

    fn postorder(&self) -> Vec<usize> {
        let (mut order, mut is_new) = (Vec::new(), vec![true; self.items.len()]);
        let mut stack: Vec<_> = (0..self.items.len()).map(|item| (item, false)).collect();
        while let Some((item, is_finished)) = stack.pop() {
            if is_finished {
                order.push(item);
            } else if take(&mut is_new[item]) {
                stack.push((item, true));
                stack.extend(self.edges[item].iter().map(|&target| (target, false)));
            }
        }
        order
    }
}

impl ResourceGraph {
    /// The variables and samplers that `kernel` reaches, each once.
    pub fn resources(&self, kernel: FunctionId) -> Vec<Item> {
        let ReferenceGraph { items, edges } = &self.0;
        let (mut reached, mut next) = (OrderedSet::from_iter(items.get_index_of(&Item::Function(kernel))), 0);
        while let Some(&item) = reached.get_index(next) {
            reached.extend(edges[item].iter().copied());
            next += 1;
        }
        reached.into_iter().map(|item| items[item]).filter(|item| item.is_resource()).collect()
    }
}

impl Item {
    /// Whether it counts against a limit of the device.
    fn is_resource(self) -> bool {
        !matches!(self, Self::Function(_))
    }

    /// What its body or initializer refers to directly.
    fn references(self, unit: &TranslationUnit) -> Vec<Self> {
        let mut found = Vec::new();
        match self {
            Self::Function(id) if let Some(body) = &unit.functions[id].body => {
                visit_expressions(body, |id, _| found.extend(Self::referenced_by(id, body, unit)));
            }
            Self::Variable(id) => match unit.globals[id].initializer.as_deref() {
                Some(&Value::Int(mode)) if unit.types.is_sampler(unit.globals[id].ty) => {
                    found.push(Self::Sampler(mode))
                }
                value => value.into_iter().for_each(|value| Self::add_addresses(value, &mut found)),
            },
            _ => {}
        }
        found
    }

    fn referenced_by(id: ExprId, body: &Body, unit: &TranslationUnit) -> Option<Self> {
        let literal = |id| if let ExprKind::Int(mode) = body.exprs[id].kind { Some(mode.get()) } else { None };
        match body.exprs[id].kind {
            ExprKind::Global(variable) => Some(Self::Variable(variable)),
            ExprKind::Call(function, _) | ExprKind::Block(function, _) | ExprKind::CallBlock(function, _) => {
                Some(Self::Function(function))
            }
            ExprKind::Convert(Conversion::Sampler, mode) => literal(mode).map(Self::Sampler),
            _ => literal(id).filter(|_| unit.types.is_sampler(body.exprs[id].ty)).map(Self::Sampler),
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
