//! A variable that is modified and accessed again with no sequence point in between (C99 6.5, paragraph 2).

use super::*;
use crate::hir::{ExprKind, LocalId};

/// Each variable costs a walk of the expression, so one that modifies more is not checked.
const MAX_VARIABLES: usize = 8;

/// Whether to check the full expression `root`, which modifies these variables.
#[inline]
pub fn may_be_unsequenced(body: &Body, root: ExprId, modified: &[LocalId]) -> bool {
    // An assignment at the root is sequenced after the evaluation of its operands.
    let at_root = usize::from(modified_variable(body, root).is_some());
    (at_root + 1..=MAX_VARIABLES).contains(&modified.len())
}

impl Warnings<'_, '_> {
    pub fn unsequenced_modification(&mut self, root: ExprId, modified: &[LocalId]) {
        let conflict = modified.iter().find_map(|&local| Some((local, accesses(self.body, root, local).err()?)));
        let Some((local, Conflict { modification, other })) = conflict else { return };
        let name = self.body.locals[local].name.map_or("", |name| &self.names[name]);
        let (modification, other) = (self.expr(modification).span, self.expr(other).span);
        self.warn(&UNSEQUENCED, modification, format!("unsequenced modification and use of `{name}`"))
            .label(other, "the other use")
            .help("split the statement");
    }
}

/// The variable that `id` assigns, increments or decrements as a whole.
fn modified_variable(body: &Body, id: ExprId) -> Option<LocalId> {
    let (ExprKind::Assign(lvalue, _) | ExprKind::CompoundAssign { lvalue, .. }) = body.exprs[id].kind else {
        return None;
    };
    if let ExprKind::Local(local) = body.exprs[lvalue].kind { Some(local) } else { None }
}

/// How an expression accesses one variable.
#[derive(Clone, Copy, Default)]
struct Accesses {
    /// The first read or modification.
    any: Option<ExprId>,
    modification: Option<ExprId>,
    /// Whether the modification may be incomplete when the value of the expression is known.
    is_pending: bool,
}

struct Conflict {
    modification: ExprId,
    other: ExprId,
}

fn accesses(body: &Body, id: ExprId, local: LocalId) -> Result<Accesses, Conflict> {
    use ExprKind::*;
    let kind = body.exprs[id].kind;
    let sequences_operands = match kind {
        Local(found) => return Ok(Accesses { any: (found == local).then_some(id), ..Accesses::default() }),
        Assign(_, value) | CompoundAssign { value, .. } if modified_variable(body, id) == Some(local) => {
            return match accesses(body, value, local)? {
                Accesses { modification: Some(modification), is_pending: true, .. } => {
                    Err(Conflict { modification, other: id })
                }
                _ => Ok(Accesses { any: Some(id), modification: Some(id), is_pending: true }),
            };
        }
        Binary(op, ..) => op.is_logical(),
        Conditional(..) | Comma(_) | Aggregate(_) | Vector(_) => true,
        _ => false,
    };
    let mut operands = smallvec::SmallVec::<[ExprId; 4]>::new();
    body.operands(id, |operand| operands.push(operand));
    let mut all = Accesses::default();
    for operand in operands {
        let next = accesses(body, operand, local)?;
        if !sequences_operands
            && let Some((modification, other)) = all.modification.zip(next.any).or(next.modification.zip(all.any))
        {
            return Err(Conflict { modification, other });
        }
        all = Accesses {
            any: all.any.or(next.any),
            modification: all.modification.or(next.modification),
            is_pending: next.is_pending || (all.is_pending && !sequences_operands),
        };
    }
    // There is a sequence point before a call (C99 6.5.2.2).
    all.is_pending &= !matches!(kind, Call(..) | Builtin(..) | Intrinsic(..));
    Ok(all)
}
