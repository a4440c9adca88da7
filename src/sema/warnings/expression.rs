//! Warnings about expressions that are valid, but probably not what was meant.

use super::*;
use crate::hir::{BinaryOp, Conversion, ExprId, ExprKind, FunctionFlags, LocalFlags, UnaryOp, Value, fold};
use crate::sema::Sema;
use crate::sema::report::wrap;
use crate::sema::rules::CHAINED_COMPARISON;
use crate::source::{Pos, Span};
use crate::syntax::ast::{self, ExprKind as Syntax};
use crate::types::{Scalar, Type};

/// How long a product of literals is followed, as in `4 * 1024 * 1024 * 1024`.
const MOST_FACTORS: u32 = 8;

impl Sema<'_> {
    pub fn warn_about_plain_atomic_read(&mut self, span: Span) {
        self.report(&PLAIN_ATOMIC_READ, span, "this reads an atomic object without an atomic operation")
            .help("use `atomic_load`");
    }

    pub fn warn_about_condition(&mut self, written: ast::ExprId) {
        if let ast::Expr { kind: Syntax::Assign { op: None, at, .. }, span } = self.ast.exprs[written] {
            let warning = self.report(&PARENTHESES, at.spanning(1), "this condition assigns; it does not compare");
            warning
                .label(span, "")
                .suggest("write `==`, or put it in parentheses if it is meant", [(at.spanning(1), "==".to_owned())]);
        }
    }

    /// A literal that changes when it is converted to `to` without a cast.
    pub fn warn_about_changed_constant(&mut self, id: ExprId, to: Type) {
        let (Some(from), Some((scalar, _))) = (self.types().scalar(self.ty(id)), self.types().components(to)) else {
            return;
        };
        let fits = |value| (*scalar.signed().range().start()..=*scalar.unsigned().range().end()).contains(&value);
        let (rule, before) = match self.node(id).kind {
            _ if scalar.is_float() || scalar == Scalar::Bool => return,
            ExprKind::Int(bits) if !fits(from.widen(bits.get())) => {
                (&CONSTANT_CONVERSION, from.widen(bits.get()).to_string())
            }
            ExprKind::Float(bits)
                if bits.float().fract() != 0.0 || !scalar.range().contains(&(bits.float() as i128)) =>
            {
                let value = bits.float();
                (
                    &LITERAL_CONVERSION,
                    if from == Scalar::Double { value.to_string() } else { (value as f32).to_string() },
                )
            }
            _ => return,
        };
        let Some(Value::Int(result)) = self.literal_value(id).and_then(|value| fold::convert(from, scalar, &value))
        else {
            return;
        };
        let result = scalar.widen(result);
        if self.unevaluated == 0 {
            self.report(rule, self.span(id), format!("converting to `{scalar}` changes {before} to {result}"));
        }
    }

    #[inline]
    pub fn warn_about_divisor(&mut self, op: BinaryOp, at: Pos, divisor: ExprId) {
        if matches!(op, BinaryOp::Div | BinaryOp::Rem)
            && self.unevaluated == 0
            && self.evaluator().integer(divisor) == Some(0)
        {
            let span = self.span(divisor);
            self.report(&DIVISION_BY_ZERO, at.spanning(1), "this divides by zero").label(span, "");
        }
    }

    #[inline]
    pub fn warn_about_self_assignment(&mut self, place: ExprId, value: ExprId, at: Pos) {
        if self.is_same_variable(place, value) && !at.is_expanded() {
            self.report(&SELF_ASSIGN, at.spanning(1), "this assigns a variable to itself");
        }
    }

    fn is_same_variable(&self, a: ExprId, b: ExprId) -> bool {
        let (a, b) = (self.node(a), self.node(b));
        matches!((a.kind, b.kind), (ExprKind::Local(x), ExprKind::Local(y)) if x == y) && !a.ty.is_volatile()
    }

    /// The operands are not yet converted. A macro's own operators are left alone, as it may serve many uses.
    #[inline]
    pub fn warn_about_operation(&mut self, op: BinaryOp, at: Pos, written: [ast::ExprId; 2], operands: [ExprId; 2]) {
        self.warn_about_divisor(op, at, operands[1]);
        if matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) {
            return self.warn_about_overflow(op, at, operands);
        }
        if op.is_ordering() && matches!(self.ast.exprs[written[0]].kind, Syntax::Binary { op, .. } if op.is_ordering())
        {
            let message = format!("this compares the 0 or 1 of another comparison, so `{op}` tests no range");
            let error = self.report(&CHAINED_COMPARISON, at.spanning(op.spelling().len()), message);
            error.help("join two comparisons with `&&`");
            return;
        }
        if at.is_expanded() || matches!(op, BinaryOp::Div | BinaryOp::Rem) {
            return;
        }
        for (side, operand) in written.into_iter().enumerate() {
            self.warn_about_precedence(op, self.ast.exprs[operand], side == 0, operands[1 - side]);
        }
        if op.is_logical() {
            self.warn_about_constant_operand(op, at.spanning(2), written[1], operands);
        } else if op.is_comparison() {
            self.warn_about_comparison(op, at.spanning(op.spelling().len()), operands);
        }
    }

    /// `flags && 4`
    fn warn_about_constant_operand(
        &mut self,
        op: BinaryOp,
        at: Span,
        written: ast::ExprId,
        [left, right]: [ExprId; 2],
    ) {
        let is_mask = matches!(self.node(right).kind, ExprKind::Int(bits) if bits.get() > 1)
            && !self.ast.exprs[written].span.start.is_expanded();
        if is_mask && self.types().is_integer(self.ty(left)) && !self.is_truth_value(left) {
            let bitwise = &op.spelling()[1..];
            let warning = self.report(
                &CONSTANT_LOGICAL_OPERAND,
                at,
                format!("the right operand of `{op}` is a constant, which counts only as true"),
            );
            warning.suggest(format!("for its bits, write `{bitwise}`"), [(at, bitwise.to_owned())]);
        }
    }

    /// `sizeof` of a parameter that is written as an array.
    pub fn warn_about_size_of(&mut self, operand: ExprId) {
        let ExprKind::Local(id) = self.node(operand).kind else { return };
        let local = self.frame.body.locals[id];
        if local.flags.contains(LocalFlags::WRITTEN_AS_ARRAY) {
            let warning = self.report(
                &SIZEOF_ARRAY_ARGUMENT,
                self.span(operand),
                "this is the size of a pointer, not of an array",
            );
            warning.label(local.span, "an array parameter is a pointer");
        }
    }

    /// Arithmetic on two signed literals whose result does not fit.
    fn warn_about_overflow(&mut self, op: BinaryOp, at: Pos, operands: [ExprId; 2]) {
        let is_constant = |id| matches!(self.node(id).kind, ExprKind::Int(_) | ExprKind::Binary(BinaryOp::Mul, ..));
        if !operands.into_iter().all(is_constant) || self.unevaluated > 0 {
            return;
        }
        let [a, b] = operands.map(|id| self.types().scalar(self.ty(id)).zip(self.literal_product(id, MOST_FACTORS)));
        let (Some((a, x)), Some((b, y))) = (a, b) else { return };
        let exact = match op {
            BinaryOp::Add => x + y,
            BinaryOp::Sub => x - y,
            _ => x.saturating_mul(y),
        };
        let scalar = a.common(b);
        if scalar.is_signed() && !scalar.range().contains(&exact) {
            let message = format!("the result, {exact}, does not fit in `{scalar}`");
            self.report(&INTEGER_OVERFLOW, at.spanning(1), message)
                .help("give the first number a wider type, as with the suffix `L` or `UL`");
        }
    }

    /// The value of an integer literal, or of a product of a few that has not overflowed.
    fn literal_product(&self, id: ExprId, factors: u32) -> Option<i128> {
        let scalar = self.types().scalar(self.ty(id))?;
        match self.node(id).kind {
            ExprKind::Int(bits) => Some(scalar.widen(bits.get())),
            ExprKind::Binary(BinaryOp::Mul, left, right) if factors > 1 => {
                let product = self.literal_product(right, 1)?.checked_mul(self.literal_product(left, factors - 1)?)?;
                scalar.range().contains(&product).then_some(product)
            }
            _ => None,
        }
    }

    fn warn_about_precedence(&mut self, outer: BinaryOp, operand: ast::Expr, is_left: bool, other: ExprId) {
        let (rule, inner) = match operand.kind {
            Syntax::Binary { op, at, .. } if !at.is_expanded() => match (outer, op) {
                (_, BinaryOp::Add | BinaryOp::Sub) if outer.is_shift() => (&SHIFT_PARENTHESES, op.spelling()),
                _ if outer.is_bitwise() && op.is_comparison() && !self.is_truth_value(other) => {
                    (&PARENTHESES, op.spelling())
                }
                (BinaryOp::Or, BinaryOp::And) => (&LOGICAL_PARENTHESES, op.spelling()),
                (BinaryOp::BitOr, BinaryOp::BitAnd | BinaryOp::BitXor) | (BinaryOp::BitXor, BinaryOp::BitAnd) => {
                    (&BITWISE_PARENTHESES, op.spelling())
                }
                _ => return,
            },
            Syntax::Unary(UnaryOp::Not, _)
                if is_left && (outer.is_comparison() || outer == BinaryOp::BitAnd) && !self.is_truth_value(other) =>
            {
                (&NOT_PARENTHESES, "!")
            }
            _ => return,
        };
        if self.cx.diagnostics.wants(rule) {
            let warning = self.report(
                rule,
                operand.span,
                format!("`{inner}` binds tighter than `{outer}`, so this is computed first"),
            );
            warning.suggest("if that is meant, put it in parentheses", wrap(operand.span, "(", ")"));
        }
    }

    /// Whether an expression is a comparison, a logical operation or a `bool`.
    fn is_truth_value(&self, id: ExprId) -> bool {
        match self.node(id).kind {
            ExprKind::Binary(op, left, right) if op.is_bitwise() => {
                self.is_truth_value(right) || self.types().same(self.ty(left), Type::BOOL)
            }
            ExprKind::Binary(op, ..) => op.is_comparison() || op.is_logical(),
            ExprKind::Unary(op, _) => op == UnaryOp::Not,
            _ => self.types().same(self.ty(id), Type::BOOL),
        }
    }

    fn warn_about_comparison(&mut self, op: BinaryOp, at: Span, [left, right]: [ExprId; 2]) {
        let (Some(a), Some(b)) = (self.types().scalar(self.ty(left)), self.types().scalar(self.ty(right))) else {
            return;
        };
        if a.is_float() || b.is_float() {
            return;
        }
        let outcome = |x: i128, y: i128| {
            fold::binary(op, Scalar::Long, &Value::Int(x as u64), &Value::Int(y as u64))
                .is_some_and(|value| value.is_true())
        };
        if self.is_same_variable(left, right) {
            self.report(
                &SELF_COMPARISON,
                at,
                format!("this compares a variable with itself, so it is always {}", outcome(0, 0)),
            );
            return;
        }
        let literal = |id, scalar: Scalar| {
            if let Some(Value::Int(value)) = self.literal_value(id) { Some(scalar.widen(value)) } else { None }
        };
        let (constant, varying, is_left) = match (literal(left, a), literal(right, b)) {
            (Some(constant), None) => (constant, b, true),
            (None, Some(constant)) => (constant, a, false),
            (None, None)
                if a.is_signed() != b.is_signed()
                    && !a.common(b).is_signed()
                    && self.cx.diagnostics.wants(&SIGN_COMPARE) =>
            {
                let message = format!("this compares `{a}` with `{b}`, so a negative value counts as a large one");
                self.report(&SIGN_COMPARE, at, message);
                return;
            }
            _ => return,
        };
        if a.common(b).is_signed() && !varying.range().contains(&constant) {
            let holds = if is_left { outcome(constant, 0) } else { outcome(0, constant) };
            self.report(&OUT_OF_RANGE_COMPARE, at, format!("no `{varying}` is {constant}, so this is always {holds}"));
        }
    }

    /// An expression statement that does nothing.
    #[inline]
    pub fn warn_about_discarded(&mut self, written: ast::ExprId, value: ExprId) {
        let (node, span) = (self.node(value), self.ast.exprs[written].span);
        let is_idle = match node.kind {
            ExprKind::Assign(..) | ExprKind::CompoundAssign { .. } | ExprKind::Call(..) => false,
            ExprKind::Builtin(id, _) => self.unit.builtins[id].flags.contains(FunctionFlags::CONST),
            ExprKind::Binary(op, ..) => !op.is_logical(),
            ExprKind::Convert(conversion, _) => conversion != Conversion::ToVoid,
            ExprKind::Comma(operands) => {
                return self.frame.body.expr_lists[operands]
                    .last()
                    .copied()
                    .into_iter()
                    .for_each(|last| self.warn_about_discarded(written, last));
            }
            ExprKind::Error
            | ExprKind::Intrinsic(..)
            | ExprKind::CallBlock(..)
            | ExprKind::StatementExpr(..)
            | ExprKind::Conditional(..) => false,
            _ => !node.ty.is_volatile(),
        };
        if !is_idle || span.start.is_expanded() || node.ty.is_error() {
            return;
        }
        match self.ast.exprs[written].kind {
            Syntax::Binary { op: BinaryOp::Equal, at, .. } => {
                let warning = self.report(&UNUSED_COMPARISON, at.spanning(2), "this compares, and ignores the result");
                warning.suggest("to assign, write `=`", [(at.spanning(2), "=".to_owned())]);
            }
            _ => _ = self.report(&UNUSED_VALUE, node.span, "this value is computed and never used"),
        }
    }
}
