//! `=`, the compound assignments, `++` and `--`.

use super::Purpose;
use super::operator::{Mismatch, Operation};
use crate::hir::{BinaryOp, ExprId, ExprKind, LocalFlags};
use crate::sema::{Sema, rules};
use crate::source::{Pos, Span};
use crate::syntax::ast;
use crate::types::{Kind, Scalar, Space, Type};

impl Sema<'_> {
    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        at: Pos,
        left: ast::ExprId,
        right: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let operation = Operation { op, at, suffix: "=", operands: [left, right] };
        let place = match self.ast.exprs[left] {
            ast::Expr { kind: ast::ExprKind::Name(name), span } if op.is_none() => {
                self.name(name, span, LocalFlags::empty())
            }
            _ => self.expr(left),
        };
        let value = self.operand(right);
        let (ty, from) = (self.ty(place), self.ty(value));
        if ty.is_error() {
            return self.invalid(span);
        }
        if self.is_handle(ty) || [ty, from].iter().any(|&ty| matches!(self.kind(ty), Kind::Atomic(_))) {
            return self.bad_operands(operation, place, value, Mismatch::Kinds);
        }
        if !self.write_to(place, at.spanning(1)) {
            return self.invalid(span);
        }
        let Some(op) = op else {
            self.warn_about_self_assignment(place, value, at);
            let value = self.coerce(value, ty, Purpose::Assignment);
            return self.push(ExprKind::Assign(place, value), ty.unqualified(), span);
        };
        self.warn_about_divisor(op, at, value);
        let value = match self.operation_type(op, ty, from) {
            Ok(common) if self.types().is_vector(common) == self.types().is_vector(ty) => self.numeric(value, common),
            Ok(_) => return self.bad_operands(operation, place, value, Mismatch::Kinds),
            Err(_)
                if matches!(op, BinaryOp::Add | BinaryOp::Sub)
                    && self.types().pointee(ty).is_some()
                    && self.types().is_integer(from) =>
            {
                self.require_steppable(ty, span);
                value
            }
            Err(mismatch) => return self.bad_operands(operation, place, value, mismatch),
        };
        self.push(ExprKind::CompoundAssign { op, is_postfix: false, lvalue: place, value }, ty.unqualified(), span)
    }

    pub(super) fn step(&mut self, op: BinaryOp, is_postfix: bool, operand: ast::ExprId, span: Span) -> ExprId {
        let place = self.expr(operand);
        let ty = self.ty(place);
        let step = match (self.kind(ty), self.types().scalar(ty)) {
            (_, Some(scalar)) => Type::scalar(scalar.promoted()),
            (Kind::Vector(scalar, _), _) if scalar.is_integer() => ty,
            (Kind::Pointer(_), _) => {
                self.require_steppable(ty, span);
                Type::INT
            }
            _ => return self.bad_operand(&format!("{op}{op}"), place, span),
        };
        if !self.write_to(place, span) {
            return self.invalid(span);
        }
        let one = self.integer(1, Type::INT, span);
        let value = self.numeric(one, step);
        self.push(ExprKind::CompoundAssign { op, is_postfix, lvalue: place, value }, ty.unqualified(), span)
    }

    /// Notes a write to `place` by the operator at `at`, or reports why there can be none.
    pub fn write_to(&mut self, place: ExprId, at: Span) -> bool {
        let (node, whole) = (self.node(place), self.node(self.frame.body.base_object(place, self.unit)));
        let problem = match self.kind(node.ty) {
            _ if !node.is_lvalue() => "it is a value, not a variable or other object",
            _ if self.is_captured(place) => "a block has only a read-only copy of it",
            _ if node.ty.space() == Some(Space::Constant) => "it is in `constant` memory",
            _ if node.ty.is_const() => "it is `const`",
            Kind::Array(..) => "it is an array; assign its elements",
            Kind::Record(id) if self.tables.read_only_records.contains(&id) => "it has a `const` member",
            Kind::Scalar(Scalar::Half) if !self.require_half(at, "writing a `half`") => return false,
            Kind::Void | Kind::Record(_) | Kind::Enum(_) if !self.require_complete(node.ty, at, "what is assigned") => {
                return false;
            }
            _ if self.repeats_lanes(place) => "it names a lane twice",
            _ => {
                if let ExprKind::Local(id) = whole.kind {
                    self.frame.body.locals[id].flags |= LocalFlags::ASSIGNED;
                    self.frame.written.extend(matches!(node.kind, ExprKind::Local(_)).then_some(id));
                }
                return true;
            }
        };
        let declared = match whole.kind {
            ExprKind::Local(id) => self.frame.body.locals[id].span,
            ExprKind::Global(id) => self.unit.globals[id].span,
            _ => Span::NONE,
        };
        let message = format!("this {} cannot be changed, because {problem}", self.show(node.ty));
        self.report(&rules::NOT_ASSIGNABLE, at, message).label(node.span, "").label(declared, "declared here");
        false
    }
}
