//! Expressions. Each function returns the typed node, or an error node after reporting why there is none.

mod assignment;
mod block;
mod call;
mod cast;
mod compiler_builtin;
mod conditional;
mod conversion;
mod intrinsic;
mod literal;
mod measure;
mod name;
mod operator;
mod overload;
mod place;
mod vector;

pub(super) use conversion::Purpose;
pub(super) use name::Builtins;

pub use intrinsic::requirement as intrinsic_requirement;

use smallvec::SmallVec;

use super::{Sema, rules};
use crate::base::List;
use crate::hir::{Bits, Conversion, ExprId, ExprKind, LocalFlags};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind as Syntax};
use crate::types::{Kind, Scalar, Type};

type Operands = SmallVec<[ExprId; 8]>;

impl Sema<'_> {
    /// Checks an expression, which may turn out to be a place.
    pub(super) fn expr(&mut self, id: ast::ExprId) -> ExprId {
        let ast::Expr { kind, span } = self.ast.exprs[id];
        match kind {
            Syntax::Name(name) => return self.name(name, span, LocalFlags::READ),
            Syntax::Number(text) => return self.number(text, span),
            _ if !self.descend(span) => return self.invalid(span),
            _ => {}
        }
        let checked = match kind {
            Syntax::Paren(inner) => match self.frame.literal.take_if(|(paren, _)| *paren == id) {
                Some((_, literal)) => literal,
                None => self.expr(inner),
            },
            Syntax::Binary { op, at, left, right } => self.binary(op, at, left, right, span),
            Syntax::Assign { op, at, left, right } => self.assignment(op, at, left, right, span),
            Syntax::Index { base, index } => self.index(base, index, span),
            Syntax::Call { callee, arguments } => self.call(callee, arguments, span),
            Syntax::Member { base, name, at, is_arrow } => self.member_access(base, name, at, is_arrow, span),
            Syntax::Cast(ty, operand) => self.cast(ty, operand, span),
            _ => self.rarer_expr(kind, span),
        };
        self.depth -= 1;
        checked
    }

    /// Apart from `expr`, so that the frame of a long chain of operators stays small.
    #[inline(never)]
    fn rarer_expr(&mut self, kind: Syntax, span: Span) -> ExprId {
        match kind {
            Syntax::Char(text) => self.character(text, span),
            Syntax::Bool(value) => self.integer(value.into(), Type::BOOL, span),
            Syntax::String(pieces) => self.string(pieces, span),
            Syntax::Comma(operands) => self.comma(operands, span),
            Syntax::Unary(op, operand) => self.unary(op, operand, span),
            Syntax::AddressOf(operand) => self.address_of(operand, span),
            Syntax::Deref(operand) => self.dereference(operand, span),
            Syntax::IncDec { op, is_postfix, operand } => self.step(op, is_postfix, operand, span),
            Syntax::Conditional { at, condition, then, otherwise } => {
                self.conditional(at, condition, then, otherwise, span)
            }
            Syntax::CompoundLiteral(ty, braces) => self.compound_literal(ty, braces, span),
            Syntax::TypeTrait(measure, operand) => self.measure(measure, operand, span),
            Syntax::Statements(block) => self.statement_expression(block, span),
            Syntax::Block { head, body } => self.block_literal(head, body, span),
            Syntax::Generic { selector, associations } => self.generic_selection(selector, associations, span),
            Syntax::AsType(operand, ty) => {
                let (operand, ty) = (self.value(operand), self.type_name(ty));
                self.reinterpret(operand, ty, span)
            }
            Syntax::ConvertVector(operand, ty) => self.convert_vector(operand, ty, span),
            Syntax::OffsetOf(ty, path) => self.offset_of(ty, path, span),
            Syntax::TypesCompatible(a, b) => {
                let (a, b) = (self.type_name(a), self.type_name(b));
                self.integer(self.compatible(a.unqualified(), b.unqualified()).into(), Type::INT, span)
            }
            Syntax::Braces(_) | Syntax::Designated(..) => {
                self.reject(&rules::INVALID_INITIALIZER, span, "a list cannot stand here")
            }
            _ => {
                self.frame.body.has_errors = true;
                self.invalid(span)
            }
        }
    }

    /// Checks an expression whose value is wanted.
    #[inline]
    pub(super) fn value(&mut self, id: ast::ExprId) -> ExprId {
        let checked = self.expr(id);
        self.read(checked)
    }

    /// Makes a value of an expression: an array becomes a pointer, and any other place stays, as reads are implicit.
    #[inline]
    pub(super) fn read(&mut self, id: ExprId) -> ExprId {
        match self.kind(self.ty(id)) {
            Kind::Array(..) | Kind::Scalar(Scalar::Half) | Kind::Atomic(_) | Kind::Record(_) | Kind::Enum(_) => {
                self.read_special(id)
            }
            _ => id,
        }
    }

    fn read_special(&mut self, id: ExprId) -> ExprId {
        let node = self.node(id);
        let is_allowed = match self.kind(node.ty) {
            Kind::Array(..) => return self.decay(id),
            Kind::Atomic(value) => {
                self.warn_about_plain_atomic_read(node.span);
                return self.converted(Conversion::Identity, id, value);
            }
            Kind::Scalar(_) => !node.is_lvalue() || self.require_half(node.span, "reading a `half`"),
            _ => self.require_complete(node.ty, node.span, "a value"),
        };
        if is_allowed { id } else { self.invalid(node.span) }
    }

    /// Checks an expression that is never run.
    pub(super) fn unevaluated(&mut self, id: ast::ExprId) -> ExprId {
        self.unevaluated += 1;
        let checked = self.expr(id);
        self.unevaluated -= 1;
        checked
    }

    /// Checks what controls a statement or a logical operator.
    pub(super) fn condition(&mut self, id: ast::ExprId) -> ExprId {
        let condition = self.value(id);
        self.warn_about_condition(id);
        if self.is_scalar(self.ty(condition)) {
            return condition;
        }
        let span = self.ast.exprs[id].span;
        let message = format!("a condition must be a number or a pointer, not {}", self.show_type_of(condition));
        let is_vector = self.types().is_vector(self.ty(condition));
        let error = self.report(&rules::INVALID_CONDITION, span, message);
        if is_vector {
            error.suggest("reduce the lanes with `any` or `all`", super::report::wrap(span, "any(", ")"));
        }
        self.invalid(span)
    }

    /// Whether a value can be compared with zero. The error type can.
    fn is_scalar(&self, ty: Type) -> bool {
        matches!(self.kind(ty), Kind::Scalar(_) | Kind::Enum(_) | Kind::Pointer(_) | Kind::Error)
    }

    fn comma(&mut self, operands: List<ast::ExprId>, span: Span) -> ExprId {
        let Some((&last, rest)) = self.ast.expr_lists[operands].split_last() else { return self.invalid(span) };
        let mut checked: Operands = rest.iter().map(|&operand| self.value(operand)).collect();
        let last = self.value(last);
        checked.push(last);
        if let Some(&handle) = checked.iter().find(|&&operand| self.is_handle(self.ty(operand))) {
            return self.bad_operand(",", handle, self.span(handle));
        }
        let operands = self.frame.body.expr_lists.add(checked);
        self.push(ExprKind::Comma(operands), self.ty(last).unqualified(), span)
    }

    pub(super) fn integer(&mut self, value: u64, ty: Type, span: Span) -> ExprId {
        self.push(ExprKind::Int(Bits::new(value)), ty, span)
    }

    /// The expression inside any parentheses.
    pub(super) fn bare(&self, mut id: ast::ExprId) -> ast::Expr {
        while let Syntax::Paren(inner) = self.ast.exprs[id].kind {
            id = inner;
        }
        self.ast.exprs[id]
    }

    /// Checks an expression that must be an integer known at compile time.
    pub(super) fn integer_constant(&mut self, id: ast::ExprId, what: &str) -> Option<i128> {
        self.typed_integer_constant(id, what).map(|(value, _)| value)
    }

    pub(super) fn typed_integer_constant(&mut self, id: ast::ExprId, what: &str) -> Option<(i128, Scalar)> {
        let value = self.value(id);
        let ty = self.ty(value);
        if !self.types().is_integer(ty) {
            if !ty.is_error() {
                let message = format!("{what} must be an integer, not {}", self.show_type_of(value));
                self.report(&rules::NOT_CONSTANT, self.ast.exprs[id].span, message);
            }
            return None;
        }
        let constant = self.evaluator().integer(value).filter(|_| !matches!(self.node(value).kind, ExprKind::Comma(_)));
        if constant.is_none() {
            self.report_not_constant(value, what);
        }
        constant.zip(self.types().scalar(ty))
    }

    /// Points at the first part of `value` that keeps it from being constant, unless an error does.
    pub(super) fn report_not_constant(&mut self, value: ExprId, what: &str) {
        let (mut pending, mut culprit) = (vec![value], None::<ExprId>);
        while let Some(id) = pending.pop() {
            let node = self.node(id);
            if node.ty.is_error() {
                return;
            }
            let is_call = matches!(node.kind, ExprKind::Call(..) | ExprKind::Builtin(..) | ExprKind::Intrinsic(..));
            let is_variable =
                matches!(node.kind, ExprKind::Local(_) | ExprKind::Global(_)) && !self.types().is_aggregate(node.ty);
            if is_call || (is_variable && self.evaluator().value(id).is_none()) {
                culprit = Some(culprit.map_or(id, |other| other.min(id)));
            }
            self.frame.body.operands(id, |operand| pending.push(operand));
        }
        let span = self.span(culprit.unwrap_or(value));
        self.report(&rules::NOT_CONSTANT, span, format!("{what} must be known at compile time"))
            .caption("this is not a constant");
    }
}
