//! Whether the work-items of a kernel may meet in global memory.

use crate::analysis::call_graph::Effects;
use crate::base::Id;
use crate::hir::{BinaryOp, ExprId, ExprKind, FunctionId, LocalId};
use crate::ir::builtin::{Integer, Operation, WorkItem};
use crate::lint::Program;
use crate::lint::hir::context::{FunctionContext, unconverted};
use crate::lint::ir::analyzer::MEDIUM_FUNCTION;
use crate::types::Space;

/// How deep an index is followed, through operators and variables.
const DEPTH: u32 = 8;

/// False if the kernel uses each buffer that it writes at just one index, which is made of all its global ids.
pub fn may_share_elements(function: &FunctionContext, program: Program, kernel: FunctionId) -> bool {
    let (body, unit) = (function.body, function.unit);
    let helper_writes = |&callee: &FunctionId| program.calls.summary(callee).effects.contains(Effects::WRITES_GLOBAL);
    let is_small = program.calls.summary(kernel).size <= MEDIUM_FUNCTION;
    if is_small && body.callees.iter().any(helper_writes) {
        return true;
    }
    // For each variable: how often it is named other than at its first index, that index, and whether it is written.
    let mut uses: Vec<(i32, Option<ExprId>, bool)> = vec![(0, None, false); body.locals.len()];
    let mut dimensions = 0;
    for (id, expr) in body.exprs.iter() {
        match expr.kind {
            ExprKind::Local(local) => uses[local.index()].0 += 1,
            ExprKind::Index(..) if let Some((buffer, index)) = element(function, id) => {
                let (others, first, _) = &mut uses[buffer.index()];
                *others -= i32::from(is_same(function, *first.get_or_insert(index), index, DEPTH));
            }
            ExprKind::Assign(lvalue, _) | ExprKind::CompoundAssign { lvalue, .. }
                if matches!(function.ty(lvalue).space(), Some(Space::Global | Space::Generic)) =>
            {
                let Some((buffer, _)) = element(function, body.base_object(lvalue, unit)) else { return true };
                uses[buffer.index()].2 = true;
            }
            ExprKind::Builtin(builtin, _) => match unit.builtins[builtin].operation {
                Operation::VectorStore(..) if is_small => return true,
                _ => dimensions |= global_ids(function, id, 1).unwrap_or_default().all,
            },
            _ => {}
        }
    }
    let is_own = |index| dimensions != 0 && global_ids(function, index, DEPTH).is_some_and(|ids| ids.all == dimensions);
    uses.iter().any(|&(others, index, is_written)| is_written && (others > 0 && is_small || !index.is_some_and(is_own)))
}

/// The parameter and the index of `parameter[index]`.
fn element(function: &FunctionContext, lvalue: ExprId) -> Option<(LocalId, ExprId)> {
    let ExprKind::Index(base, index) = function.kind(lvalue) else { return None };
    let ExprKind::Local(local) = function.kind(base) else { return None };
    function.is_fixed_parameter(local).then_some((local, index))
}

/// The global ids in an index, as a bit for each dimension.
#[derive(Clone, Copy, Default)]
struct GlobalIds {
    all: u8,
    /// Those that are multiplied by nothing.
    unscaled: u8,
}

impl GlobalIds {
    /// Fails for `x + y`, which is the same for many work-items.
    fn plus(self, other: Self) -> Option<Self> {
        let sum = Self { all: self.all | other.all, unscaled: self.unscaled | other.unscaled };
        (sum.unscaled.count_ones() <= 1).then_some(sum)
    }

    /// Fails for `x * y`.
    fn times(self, other: Self) -> Option<Self> {
        (self.all == 0 || other.all == 0).then_some(Self { all: self.all | other.all, unscaled: 0 })
    }
}

/// For a linear combination of global ids, with parameters, sizes and constants as factors.
fn global_ids(function: &FunctionContext, id: ExprId, depth: u32) -> Option<GlobalIds> {
    let inner = |id| global_ids(function, id, depth.checked_sub(1)?);
    match function.kind(unconverted(function.body, id)) {
        ExprKind::Int(_) => Some(GlobalIds::default()),
        ExprKind::Local(local) if function.is_fixed_parameter(local) => Some(GlobalIds::default()),
        ExprKind::Local(local) => inner(function.only_value(local)?),
        ExprKind::Binary(BinaryOp::Add, left, right) => inner(left)?.plus(inner(right)?),
        ExprKind::Binary(BinaryOp::Mul, left, right) => inner(left)?.times(inner(right)?),
        ExprKind::Builtin(builtin, arguments) => {
            match (function.unit.builtins[builtin].operation, &function.body.expr_lists[arguments]) {
                (Operation::WorkItem(WorkItem::GlobalId), &[dimension]) => {
                    let bit = 1 << function.integer(dimension)?.clamp(0, 3);
                    Some(GlobalIds { all: bit, unscaled: bit })
                }
                (Operation::WorkItem(WorkItem::GlobalSize), _) => Some(GlobalIds::default()),
                (Operation::Integer(Integer::Mul24), &[a, b]) => inner(a)?.times(inner(b)?),
                (Operation::Integer(Integer::Mad24), &[a, b, c]) => inner(a)?.times(inner(b)?)?.plus(inner(c)?),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Whether two indices are written alike.
fn is_same(function: &FunctionContext, a: ExprId, b: ExprId, depth: u32) -> bool {
    let (body, inner) = (function.body, |a, b| depth > 0 && is_same(function, a, b, depth - 1));
    match (function.kind(unconverted(body, a)), function.kind(unconverted(body, b))) {
        (ExprKind::Int(a), ExprKind::Int(b)) => a == b,
        (ExprKind::Local(a), ExprKind::Local(b)) => a == b,
        (ExprKind::Binary(op, a, c), ExprKind::Binary(other, b, d)) => op == other && inner(a, b) && inner(c, d),
        (ExprKind::Builtin(builtin, a), ExprKind::Builtin(other, b)) => {
            builtin == other && body.expr_lists[a].iter().zip(&body.expr_lists[b]).all(|(&a, &b)| inner(a, b))
        }
        _ => false,
    }
}
