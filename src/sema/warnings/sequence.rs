//! A variable that one expression changes and also uses, with nothing to say which comes first.

use super::UNSEQUENCED;
use crate::hir::{Body, ExprId, ExprKind, LocalId};
use crate::sema::Sema;

/// Each variable costs a walk of the expression, so one that changes more is left alone.
const MOST_VARIABLES: usize = 8;

impl Sema<'_> {
    /// For a whole expression. Only one with a write inside it needs a look.
    #[inline]
    pub fn warn_about_sequence(&mut self, root: ExprId) {
        let at_root = usize::from(target(&self.frame.body, root).is_some());
        if self.frame.written.len() > at_root && self.frame.written.len() <= MOST_VARIABLES {
            self.find_unsequenced(root);
        }
        self.frame.written.clear();
    }

    fn find_unsequenced(&mut self, root: ExprId) {
        let body = &self.frame.body;
        let clash = self.frame.written.iter().find_map(|&local| Some((local, uses(body, root, local).err()?)));
        if let Some((local, [write, other])) = clash {
            let name = body.locals[local].name.map(|name| self.quote(name)).unwrap_or_default();
            let (message, other) = (format!("{name} is changed and used in no fixed order"), self.span(other));
            self.report(&UNSEQUENCED, self.span(write), message)
                .label(other, "the other use")
                .help("split the statement");
        }
    }
}

/// The variable that `id` assigns or steps as a whole.
fn target(body: &Body, id: ExprId) -> Option<LocalId> {
    let (ExprKind::Assign(place, _) | ExprKind::CompoundAssign { lvalue: place, .. }) = body.exprs[id].kind else {
        return None;
    };
    if let ExprKind::Local(local) = body.exprs[place].kind { Some(local) } else { None }
}

/// What an expression does to one variable.
#[derive(Clone, Copy, Default)]
struct Uses {
    any: Option<ExprId>,
    write: Option<ExprId>,
    /// Whether the write may be outstanding when the expression's value is known.
    is_pending: bool,
}

/// Fails with a write and another use that are not sequenced.
fn uses(body: &Body, id: ExprId, local: LocalId) -> Result<Uses, [ExprId; 2]> {
    use ExprKind::*;
    let kind = body.exprs[id].kind;
    let is_ordered = match kind {
        Local(found) => return Ok(Uses { any: (found == local).then_some(id), ..Uses::default() }),
        Assign(_, value) | CompoundAssign { value, .. } if target(body, id) == Some(local) => {
            return match uses(body, value, local)? {
                Uses { write: Some(write), is_pending: true, .. } => Err([write, id]),
                _ => Ok(Uses { any: Some(id), write: Some(id), is_pending: true }),
            };
        }
        Binary(op, ..) => op.is_logical(),
        Conditional(..) | Comma(_) | Aggregate(_) | Vector(_) => true,
        _ => false,
    };
    let mut all = Ok(Uses::default());
    body.operands(id, |operand| {
        all = all.and_then(|before| {
            let next = uses(body, operand, local)?;
            match before.write.zip(next.any).or(next.write.zip(before.any)) {
                Some((write, other)) if !is_ordered => Err([write, other]),
                _ => Ok(Uses {
                    any: before.any.or(next.any),
                    write: before.write.or(next.write),
                    is_pending: next.is_pending || (before.is_pending && !is_ordered),
                }),
            }
        });
    });
    all.map(|all| Uses { is_pending: all.is_pending && !matches!(kind, Call(..) | Builtin(..) | Intrinsic(..)), ..all })
}
