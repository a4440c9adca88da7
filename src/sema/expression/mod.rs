//! Expressions (C99 6.5). Each function returns the typed node, or an error node after reporting why there is none.

mod assignment;
mod block;
mod call;
mod cast;
mod compiler_builtin;
mod conditional;
mod constant;
mod conversion;
mod identifier;
mod intrinsic;
mod invalid_operands;
mod literal;
mod lvalue;
mod operator;
mod overload;
mod type_trait;
mod vector;

pub(super) use compiler_builtin::CompilerBuiltin;
pub(super) use conversion::ConversionContext;
pub use intrinsic::requirement as intrinsic_requirement;
pub(super) use literal::LiteralCache;
pub(super) use overload::ResolutionCache;

use smallvec::SmallVec;

use self::invalid_operands::Operator;
use super::reporter::wrap;
use super::{Sema, rules, warnings};
use crate::base::List;
use crate::hir::{Bits, Conversion, ExprId, ExprKind, LocalFlags};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind as Syntax, Ident};
use crate::types::{Kind, Scalar, Type};

type Operands = SmallVec<[ExprId; 8]>;

impl Sema<'_> {
    /// Checks an expression, which may be an lvalue or an array.
    #[inline]
    pub fn expression(&mut self, id: ast::ExprId) -> ExprId {
        let ast::Expr { kind, span } = self.ast.exprs[id];
        match kind {
            Syntax::Name(symbol) => self.identifier(Ident { symbol, span }, LocalFlags::READ),
            Syntax::Number(text) => self.number(text, span),
            _ => self.nested_expression(id),
        }
    }

    /// Not inlined, so that the leaves, which are most nodes, do without its large stack frame.
    #[inline(never)]
    fn nested_expression(&mut self, id: ast::ExprId) -> ExprId {
        let ast::Expr { kind, span } = self.ast.exprs[id];
        if !self.enter_nested(span) {
            return self.error_expr(span);
        }
        let checked = match kind {
            Syntax::Paren(inner) => match self.frame.vector_literal.take_if(|(operands, _)| *operands == id) {
                Some((_, literal)) => literal,
                None => self.expression(inner),
            },
            Syntax::Binary { op, at, left, right } => self.binary(op, at, [left, right], span),
            Syntax::Assign { op, at, left, right } => self.assignment(op, at, [left, right], span),
            Syntax::Index { base, index } => self.subscript(base, index, span),
            Syntax::Call { callee, arguments } => self.call(callee, arguments, span),
            Syntax::Member { base, name, at, is_arrow } => {
                let member = Ident { symbol: name, span: Span { start: at, end: span.end } };
                self.member_access(base, member, is_arrow, span)
            }
            Syntax::Cast(ty, operand) => self.cast(ty, operand, span),
            _ => self.other_expression(kind, span),
        };
        self.nesting -= 1;
        checked
    }

    /// Not inlined, so that each operator of a long chain takes little stack.
    #[inline(never)]
    fn other_expression(&mut self, kind: Syntax, span: Span) -> ExprId {
        match kind {
            Syntax::Char(text) => self.character_constant(text, span),
            Syntax::Bool(value) => self.add_integer(value.into(), Type::BOOL, span),
            Syntax::String(pieces) => self.string_literal(pieces, span),
            Syntax::Comma(operands) => self.comma(operands, span),
            Syntax::Unary(op, operand) => self.unary(op, operand, span),
            Syntax::AddressOf(operand) => self.address_of(operand, span),
            Syntax::Deref(operand) => self.indirection(operand, span),
            Syntax::IncDec { op, is_postfix, operand } => self.increment_or_decrement(op, is_postfix, operand, span),
            Syntax::Conditional { at, condition, then, otherwise } => {
                self.conditional(at, condition, then, otherwise, span)
            }
            Syntax::CompoundLiteral(ty, braces) => self.compound_literal(ty, braces, span),
            Syntax::TypeTrait(operator, operand) => self.type_trait(operator, operand, span),
            Syntax::Statements(block) => self.statement_expression(block, span),
            Syntax::Block { head, body } => self.block_literal(head, body, span),
            Syntax::Generic { selector, associations } => self.generic_selection(selector, associations, span),
            Syntax::AsType(operand, ty) => {
                let (operand, ty) = (self.rvalue(operand), self.type_name(ty));
                self.reinterpret(operand, ty, span)
            }
            Syntax::ConvertVector(operand, ty) => self.convert_vector(operand, ty, span),
            Syntax::OffsetOf(ty, designators) => self.offset_of(ty, designators, span),
            Syntax::TypesCompatible(a, b) => {
                let [a, b] = [a, b].map(|name| self.type_name(name).unqualified());
                self.add_integer(self.types().compatible(a, b).into(), Type::INT, span)
            }
            Syntax::Braces(_) | Syntax::Designated(..) => {
                self.reject(&rules::INVALID_INITIALIZER, span, "expected an expression, not an initializer list")
            }
            // What the parser inserted for a missing expression.
            _ => {
                self.reporter.set_has_errors();
                self.error_expr(span)
            }
        }
    }

    /// Checks an expression whose value is needed.
    #[inline]
    pub fn rvalue(&mut self, id: ast::ExprId) -> ExprId {
        let checked = self.expression(id);
        self.lvalue_conversion(checked)
    }

    /// The conversions of C99 6.3.2.1. An array decays to a pointer. Any other lvalue keeps its node, since loads are
    /// implicit in the tree.
    #[inline(always)]
    pub fn lvalue_conversion(&mut self, id: ExprId) -> ExprId {
        match self.kind(self.ty(id)) {
            Kind::Array(..) | Kind::Scalar(Scalar::Half) | Kind::Atomic(_) | Kind::Record(_) | Kind::Enum(_) => {
                self.checked_lvalue_conversion(id)
            }
            _ => id,
        }
    }

    fn checked_lvalue_conversion(&mut self, id: ExprId) -> ExprId {
        let expr = self.expr(id);
        let is_valid = match self.kind(expr.ty) {
            Kind::Array(..) => return self.decay(id),
            Kind::Atomic(value) => {
                self.warnings().plain_atomic_read(expr.span);
                return self.add_conversion(Conversion::Identity, id, value);
            }
            Kind::Scalar(Scalar::Half) => !expr.is_lvalue() || self.require_half(expr.span, "loading a `half`"),
            _ => self.require_complete(expr.ty, expr.span, "expression has"),
        };
        if is_valid { id } else { self.error_expr(expr.span) }
    }

    /// Checks an expression that is not evaluated, such as the operand of `sizeof`.
    pub fn unevaluated_operand(&mut self, id: ast::ExprId) -> ExprId {
        self.unevaluated_operands += 1;
        let checked = self.expression(id);
        self.unevaluated_operands -= 1;
        checked
    }

    /// The controlling expression of `if` or of a loop has scalar type (C99 6.8.4.1 and 6.8.5).
    pub fn condition(&mut self, id: ast::ExprId) -> ExprId {
        let condition = self.rvalue(id);
        self.warnings().assignment_as_condition(id);
        if self.types().is_scalar(self.ty(condition)) {
            return condition;
        }
        let span = self.ast.exprs[id].span;
        let message = format!("a condition must have a scalar type, not {}", self.show_type_of(condition));
        let is_vector = self.types().is_vector(self.ty(condition));
        let error = self.report(&rules::INVALID_CONDITION, span, message);
        if is_vector {
            error.suggest("reduce the components with `any` or `all`", wrap(span, "any(", ")"));
        }
        self.error_expr(span)
    }

    /// C99 6.5.17, OpenCL C 6.5.12.
    fn comma(&mut self, operands: List<ast::ExprId>, span: Span) -> ExprId {
        let operands: Operands = self.ast.expr_lists[operands].iter().map(|&operand| self.rvalue(operand)).collect();
        if let Some(&operand) = operands.iter().find(|&&operand| self.types().is_restricted(self.ty(operand))) {
            return self.invalid_operand(",", operand, self.span(operand));
        }
        let ty = operands.last().map_or(Type::ERROR, |&last| self.ty(last).unqualified());
        let operands = self.frame.body.expr_lists.add(operands);
        self.add_expr(ExprKind::Comma(operands), ty, span)
    }

    /// The sequence point after a full expression (C99 6.8).
    #[inline]
    pub fn end_full_expression(&mut self, root: ExprId) {
        if warnings::may_be_unsequenced(&self.frame.body, root, &self.frame.modified) {
            let modified = std::mem::take(&mut self.frame.modified);
            self.warnings().unsequenced_modification(root, &modified);
        }
        self.frame.modified.clear();
    }

    pub fn add_integer(&mut self, value: u64, ty: Type, span: Span) -> ExprId {
        self.add_expr(ExprKind::Int(Bits::new(value)), ty, span)
    }

    pub fn skip_parentheses(&self, mut id: ast::ExprId) -> ast::Expr {
        while let Syntax::Paren(inner) = self.ast.exprs[id].kind {
            id = inner;
        }
        self.ast.exprs[id]
    }
}
