//! Which functions have a subscript that their own comparisons may let out of its array.

use rustc_hash::FxHashMap;

use crate::analysis::call_graph::Effects;
use crate::base::Id;
use crate::context::Context;
use crate::hir::{BinaryOp, Conversion, ExprId, ExprKind, FunctionId};
use crate::ir::builtin::{Operation, WorkItem};
use crate::lint::hir::context::{FunctionContext, unconverted};
use crate::lint::{Program, valid_body};
use crate::types::Kind;

/// How many variables an index is followed through.
const DEPTH: u32 = 6;
/// Stands for an index whose limits only the analysis can tell.
const UNKNOWN: i64 = 1 << 40;

pub fn may_leave_arrays(cx: &mut Context, program: Program) -> Vec<FunctionId> {
    let (unit, mut found) = (program.unit, Vec::new());
    // The highest subscript of a pointer in each function, with its callees.
    let mut reaches = FxHashMap::default();
    let has_subscripts = |&&id: &&FunctionId| program.calls.summary(id).effects.contains(Effects::SUBSCRIPTS);
    for (id, body) in
        program.calls.summarized().iter().filter(has_subscripts).filter_map(|&id| Some((id, valid_body(unit, id)?)))
    {
        let function = FunctionContext::new(cx, unit, body, program.options.version);
        let has_size =
            unit.functions[id].kernel_attributes.required_size.is_some() || !program.options.launches.is_empty();
        let mut scan = Scan { function: &function, limits: vec![None; body.locals.len()], has_size };
        let length = |array: ExprId| {
            if let Kind::Array(_, length) = unit.types.kind(function.ty(array)) { length } else { None }
        };
        let (mut reach, mut is_suspect) = (None, false);
        for expr in body.exprs.values() {
            match expr.kind {
                ExprKind::Binary(op, left, right) if op.is_comparison() => scan.note_comparison(op, left, right),
                ExprKind::CompoundAssign { op: BinaryOp::Add, lvalue, value, .. } => _ = scan.note_step(lvalue, value),
                ExprKind::Index(_, index) if matches!(function.kind(index), ExprKind::Int(_)) => {}
                ExprKind::Index(base, index) => match (length(base), scan.highest(index, DEPTH)) {
                    (Some(length), highest) => {
                        is_suspect |= highest.is_some_and(|it| it >= length.into()) && function.integer(index).is_none()
                    }
                    (None, highest) => reach = reach.max(highest.filter(|&highest| highest < UNKNOWN)),
                },
                ExprKind::Call(callee, arguments) if let Some(&highest) = reaches.get(&callee) => {
                    for &argument in &body.expr_lists[arguments] {
                        let mut array = argument;
                        while let ExprKind::Convert(Conversion::Decay | Conversion::Pointer, inner) =
                            function.kind(array)
                        {
                            array = inner;
                        }
                        is_suspect |= length(array).is_some_and(|length| highest == i64::from(length));
                    }
                }
                _ => {}
            }
        }
        reaches.extend(reach.map(|reach| (id, reach)));
        found.extend(is_suspect.then_some(id));
    }
    found
}

struct Scan<'a> {
    function: &'a FunctionContext<'a>,
    /// The highest value that the last comparison of each variable with a constant lets through.
    limits: Vec<Option<i64>>,
    has_size: bool,
}

impl Scan<'_> {
    fn constant(&self, id: ExprId) -> Option<i64> {
        self.function.integer(id).map(|value| value.clamp((-UNKNOWN).into(), UNKNOWN.into()) as i64)
    }

    fn note_comparison(&mut self, op: BinaryOp, left: ExprId, right: ExprId) {
        let variable = |id| {
            if let ExprKind::Local(local) = self.function.kind(unconverted(self.function.body, id)) {
                Some(local)
            } else {
                None
            }
        };
        let (local, limit) = match (op, variable(left), variable(right)) {
            (BinaryOp::Equal | BinaryOp::NotEqual, ..) => return,
            (BinaryOp::Less, Some(local), _) => (local, self.highest(right, DEPTH).map(|limit| limit - 1)),
            (BinaryOp::LessEqual, Some(local), _) => (local, self.highest(right, DEPTH)),
            // A loop that counts down, or a guard that leaves.
            (_, Some(local), _) => (local, self.constant(right).map(|_| UNKNOWN)),
            (_, None, Some(local)) => (local, self.constant(left).map(|_| UNKNOWN)),
            _ => return,
        };
        self.limits[local.index()] = limit;
    }

    /// Lowers the limit of a counter that goes up from a constant in larger steps to the last value that it takes.
    fn note_step(&mut self, counter: ExprId, step: ExprId) -> Option<()> {
        let ExprKind::Local(local) = self.function.kind(counter) else { return None };
        let limit = self.limits[local.index()].filter(|&limit| limit < UNKNOWN)?;
        let step = self.constant(step).filter(|&step| step > 1)?;
        let start = self.constant(self.function.initializer(local)?)?;
        self.limits[local.index()] = Some(limit - (limit - start).rem_euclid(step));
        Some(())
    }

    /// About the highest value of an index. `None` if nothing in the function bounds it.
    fn highest(&self, id: ExprId, depth: u32) -> Option<i64> {
        let (function, id) = (self.function, unconverted(self.function.body, id));
        let inner = |id| self.highest(id, depth.checked_sub(1)?);
        let highest = match function.kind(id) {
            ExprKind::Int(bits) => bits.get() as i64,
            ExprKind::Local(local) => self.limits[local.index()].or_else(|| inner(function.only_value(local)?))?,
            ExprKind::Binary(BinaryOp::Add, left, right) => inner(left)? + inner(right)?,
            ExprKind::Binary(BinaryOp::Mul, left, right) => inner(left)?.saturating_mul(inner(right)?),
            ExprKind::Binary(BinaryOp::Sub, left, right) => {
                self.constant(id).or_else(|| inner(left).and(inner(right)).map(|_| UNKNOWN))?
            }
            ExprKind::Conditional(_, then, otherwise) => inner(then).max(inner(otherwise))?,
            ExprKind::Builtin(builtin, arguments) => match function.unit.builtins[builtin].operation {
                Operation::Clamp => inner(*function.body.expr_lists[arguments].last()?)?,
                Operation::Min => function.body.expr_lists[arguments].iter().filter_map(|&it| inner(it)).min()?,
                Operation::WorkItem(WorkItem::LocalId) if self.has_size => UNKNOWN,
                _ => return None,
            },
            ExprKind::Binary(..) | ExprKind::Global(_) => self.constant(id)?,
            _ => return None,
        };
        Some(highest.clamp(-UNKNOWN, UNKNOWN))
    }
}
