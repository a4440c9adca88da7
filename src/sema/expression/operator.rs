//! Unary and binary operators.

use crate::diagnostic::Diagnostic;
use crate::hir::{BinaryOp, Conversion, ExprId, ExprKind, UnaryOp, fold};
use crate::sema::report::wrap;
use crate::sema::{Sema, rules, warnings};
use crate::source::{Pos, Span};
use crate::syntax::ast;
use crate::target::Version;
use crate::types::{Kind, Opaque, Scalar, Type};

/// Why two operands have no common type.
#[derive(Clone, Copy)]
pub(super) enum Mismatch {
    /// The operator does not take such operands.
    Kinds,
    /// Two vectors differ.
    Vectors,
    /// A scalar outranks the other operand's lanes.
    Rank,
}

/// An operator, for messages.
#[derive(Clone, Copy)]
pub(super) struct Operation {
    pub op: Option<BinaryOp>,
    pub at: Pos,
    pub suffix: &'static str,
    pub operands: [ast::ExprId; 2],
}

impl Operation {
    fn spelling(self) -> String {
        format!("{}{}", self.op.map(|op| op.to_string()).unwrap_or_default(), self.suffix)
    }

    pub fn span(self) -> Span {
        self.at.spanning(if self.suffix == "?:" { 1 } else { self.spelling().len() })
    }
}

impl Sema<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: ast::ExprId, span: Span) -> ExprId {
        let operand = self.operand(operand);
        let ty = self.ty(operand);
        let result = match (op, self.types().components(ty)) {
            (UnaryOp::Complement, Some((scalar, _))) if scalar.is_float() => None,
            (UnaryOp::Not, Some((scalar, _))) if scalar.is_float() && self.options.version < Version::V1_2 => None,
            (UnaryOp::Not, Some((scalar, lanes))) if lanes > 1 => Some(self.unit.types.numeric(scalar.signed(), lanes)),
            (UnaryOp::Not, _) if self.is_scalar(ty) => Some(Type::INT),
            (_, Some((scalar, 1))) if scalar.promoted() != scalar => Some(Type::INT),
            (_, Some(_)) => Some(ty.unqualified()),
            _ => None,
        };
        let Some(result) = result.filter(|_| !ty.is_error()) else {
            return self.bad_operand(&op.to_string(), operand, span);
        };
        let operand = if op == UnaryOp::Not { operand } else { self.numeric(operand, result) };
        let scalar = self.types().scalar(self.ty(operand));
        match self.literal_value(operand).and_then(|value| fold::unary(op, scalar?, &value)?.literal()) {
            Some(kind) => self.push(kind, result, span),
            None => self.push(ExprKind::Unary(op, operand), result, span),
        }
    }

    /// The value of an operator's operand. An atomic stays as it is, so that the operator refuses it.
    #[inline]
    pub(super) fn operand(&mut self, id: ast::ExprId) -> ExprId {
        let operand = self.expr(id);
        if matches!(self.kind(self.ty(operand)), Kind::Atomic(_)) { operand } else { self.read(operand) }
    }

    #[cold]
    pub(super) fn bad_operand(&mut self, operator: &str, operand: ExprId, span: Span) -> ExprId {
        if !self.ty(operand).is_error() {
            let (message, help) = (
                format!("`{operator}` cannot be applied to {}", self.show_type_of(operand)),
                self.operand_help(operand),
            );
            self.report(&rules::INVALID_OPERAND, span, message).help = help;
        }
        self.invalid(span)
    }

    fn operand_help(&self, operand: ExprId) -> Option<String> {
        let is_atomic = matches!(self.kind(self.ty(operand)), Kind::Atomic(_));
        is_atomic.then(|| "use `atomic_load`, `atomic_store` or an `atomic_fetch_` function".to_owned())
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        at: Pos,
        left: ast::ExprId,
        right: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let operation = Operation { op: Some(op), at, suffix: "", operands: [left, right] };
        let (left, right) = (self.operand(left), self.operand(right));
        self.combine(op, operation, left, right, span)
    }

    #[inline(never)]
    fn combine(&mut self, op: BinaryOp, operation: Operation, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let (a, b) = (self.ty(left), self.ty(right));
        self.warn_about_operation(op, operation.at, operation.operands, [left, right]);
        if op.is_logical() && self.is_scalar(a) && self.is_scalar(b) {
            let has_float = [a, b].iter().any(|&ty| self.types().scalar(ty).is_some_and(Scalar::is_float));
            if has_float && self.options.version < Version::V1_2 {
                return self.bad_operands(operation, left, right, Mismatch::Kinds);
            }
            return self.push(
                ExprKind::Binary(op, left, right),
                if a.is_error() || b.is_error() { Type::ERROR } else { Type::INT },
                span,
            );
        }
        let common = match self.operation_type(op, a, b) {
            Ok(common) => common,
            Err(Mismatch::Kinds) => return self.pointer_operation(op, operation, left, right, span),
            Err(mismatch) => return self.bad_operands(operation, left, right, mismatch),
        };
        let (left, right) = (self.numeric(left, common), self.numeric(right, common));
        let ty = match self.kind(common) {
            _ if !(op.is_comparison() || op.is_logical()) => common,
            Kind::Vector(scalar, lanes) => self.unit.types.numeric(scalar.signed(), lanes),
            _ => Type::INT,
        };
        self.push(ExprKind::Binary(op, left, right), ty, span)
    }

    /// The type to which `op` converts two numbers.
    #[inline]
    pub(super) fn operation_type(&self, op: BinaryOp, a: Type, b: Type) -> Result<Type, Mismatch> {
        let (Some(left), Some(right)) = (self.types().components(a), self.types().components(b)) else {
            return Err(Mismatch::Kinds);
        };
        let needs_integers = op.is_bitwise()
            || op.is_shift()
            || op == BinaryOp::Rem
            || (op.is_logical() && self.options.version < Version::V1_2);
        if needs_integers && (left.0.is_float() || right.0.is_float()) {
            return Err(Mismatch::Kinds);
        }
        match (op.is_shift(), left.1, right.1) {
            (false, ..) => self.common_type(a, b),
            (true, 1, 1) => Ok(if left.0.promoted() == left.0 { a.unqualified() } else { Type::INT }),
            (true, lanes, counts) if counts == 1 || counts == lanes => Ok(a.unqualified()),
            (true, ..) => Err(Mismatch::Kinds),
        }
    }

    /// The usual arithmetic conversions. The result keeps an operand's typedef where it can.
    #[inline]
    pub(super) fn common_type(&self, a: Type, b: Type) -> Result<Type, Mismatch> {
        let (Some(left), Some(right)) = (self.types().components(a), self.types().components(b)) else {
            return Err(Mismatch::Kinds);
        };
        let common = match (left.1, right.1) {
            (1, 1) => {
                let common = Type::scalar(left.0.common(right.0));
                [a, b].into_iter().find(|&ty| self.types().same(ty, common)).unwrap_or(common)
            }
            (_, 1) if right.0 <= left.0 => a,
            (1, _) if left.0 <= right.0 => b,
            (1, _) | (_, 1) => return Err(Mismatch::Rank),
            _ if left == right => a,
            _ => return Err(Mismatch::Vectors),
        };
        Ok(common.unqualified())
    }

    fn pointer_operation(
        &mut self,
        op: BinaryOp,
        operation: Operation,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> ExprId {
        let (a, b) = (self.ty(left), self.ty(right));
        let (is_pointer, is_integer) =
            ([a, b].map(|ty| self.types().pointee(ty).is_some()), [a, b].map(|ty| self.types().is_integer(ty)));
        match (op, is_pointer) {
            (BinaryOp::Add | BinaryOp::Sub, [true, false]) if is_integer[1] => self.offset(op, left, right, span),
            (BinaryOp::Add, [false, true]) if is_integer[0] => self.offset(op, right, left, span),
            (BinaryOp::Sub, [true, true]) => {
                let [x, y] = [a, b].map(|ty| self.types().pointee(ty).unwrap_or(Type::ERROR).unqualified());
                let Some(common) = self.common_pointer(a, b).filter(|_| self.compatible(x, y)) else {
                    return self.bad_operands(operation, left, right, Mismatch::Kinds);
                };
                self.require_steppable(common, span);
                let (left, right) = (self.repointed(left, common), self.repointed(right, common));
                self.push(ExprKind::PointerDifference(left, right), Type::PTRDIFF, span)
            }
            _ if op.is_comparison() => match self.comparable(op, operation, left, right) {
                Some([left, right]) => self.push(ExprKind::Binary(op, left, right), Type::INT, span),
                None => self.bad_operands(operation, left, right, Mismatch::Kinds),
            },
            _ => self.bad_operands(operation, left, right, Mismatch::Kinds),
        }
    }

    fn offset(&mut self, op: BinaryOp, pointer: ExprId, count: ExprId, span: Span) -> ExprId {
        let ty = self.ty(pointer).unqualified();
        self.require_steppable(ty, span);
        self.push(ExprKind::PointerOffset(op, pointer, count), ty, span)
    }

    pub(super) fn require_steppable(&mut self, pointer: Type, span: Span) {
        if let Some(pointee) = self.types().pointee(pointer).filter(|&pointee| !self.types().is_void(pointee)) {
            self.require_complete(pointee, span, "what a moving pointer points to");
        }
    }

    fn comparable(&mut self, op: BinaryOp, operation: Operation, left: ExprId, right: ExprId) -> Option<[ExprId; 2]> {
        let is_equality = matches!(op, BinaryOp::Equal | BinaryOp::NotEqual);
        match (self.kind(self.ty(left)), self.kind(self.ty(right))) {
            (Kind::Opaque(a @ (Opaque::Queue | Opaque::DeviceEvent)), Kind::Opaque(b)) if is_equality && a == b => {
                Some([left, right])
            }
            (Kind::Opaque(Opaque::Queue), _) if self.is_null(right) => Some([left, self.null(right, self.ty(left))]),
            (_, Kind::Opaque(Opaque::Queue)) if self.is_null(left) => Some([self.null(left, self.ty(right)), right]),
            _ => self.unify_pointers(operation, left, right),
        }
    }

    /// Gives one pointer type to the operands of a comparison or the arms of `?:`.
    pub(super) fn unify_pointers(&mut self, operation: Operation, left: ExprId, right: ExprId) -> Option<[ExprId; 2]> {
        let (a, b, is_comparison) = (self.ty(left), self.ty(right), operation.op.is_some());
        let (rule, ty) = match (self.types().pointee(a), self.types().pointee(b)) {
            (Some(_), _) if self.is_null(right) => return Some([left, self.null(right, a)]),
            (_, Some(_)) if self.is_null(left) => return Some([self.null(left, b), right]),
            (Some(x), Some(y)) => {
                let (x, y) = (x.unqualified(), y.unqualified());
                let is_fitting = self.compatible(x, y) || self.types().is_void(x) || self.types().is_void(y);
                let rule = if is_comparison { &warnings::DISTINCT_POINTERS } else { &warnings::POINTER_ARMS };
                ((!is_fitting).then_some(rule), self.common_pointer(a, b)?)
            }
            (Some(_), None) | (None, Some(_)) if self.types().is_integer(a) || self.types().is_integer(b) => {
                let rule =
                    if is_comparison { &warnings::POINTER_INTEGER_COMPARE } else { &warnings::POINTER_INTEGER_ARMS };
                (Some(rule), if self.types().is_integer(a) { b } else { a })
            }
            _ => return None,
        };
        if let Some(rule) = rule {
            let message = format!(
                "`{}` mixes {} and {}",
                operation.spelling(),
                self.show_type_of(left),
                self.show_type_of(right)
            );
            self.report(rule, operation.span(), message);
        }
        Some([left, right].map(|id| match self.types().is_integer(self.ty(id)) {
            true => self.converted(Conversion::IntToPointer, id, ty),
            false => self.repointed(id, ty),
        }))
    }

    /// A pointer type to which both convert, if their address spaces overlap.
    fn common_pointer(&mut self, a: Type, b: Type) -> Option<Type> {
        let (x, y) = (self.types().pointee(a)?, self.types().pointee(b)?);
        let (first, second) = (x.space()?, y.space()?);
        let space = [(first, second), (second, first)].into_iter().find(|(outer, inner)| outer.contains(*inner))?.0;
        let pointee = if self.compatible(x.unqualified(), y.unqualified()) { x } else { Type::VOID };
        Some(self.unit.types.pointer(pointee.with(x.qualifiers() | y.qualifiers()).in_space(space)))
    }

    #[cold]
    pub(super) fn bad_operands(
        &mut self,
        operation: Operation,
        left: ExprId,
        right: ExprId,
        mismatch: Mismatch,
    ) -> ExprId {
        let (a, b, spans) = (self.ty(left), self.ty(right), operation.operands.map(|id| self.ast.exprs[id].span));
        let whole = spans[0].to(spans[1]);
        if a.is_error() || b.is_error() {
            return self.invalid(whole);
        }
        let shown = [self.show_type_of(left), self.show_type_of(right)];
        let message = format!("`{}` cannot be applied to {} and {}", operation.spelling(), shown[0], shown[1]);
        let mut error = Diagnostic::new(&rules::INVALID_OPERAND, operation.span(), message);
        match mismatch {
            Mismatch::Kinds => error.help = self.kinds_help(operation, left, right),
            Mismatch::Vectors => {
                error.note("vectors are never converted implicitly");
                let is_left_lesser = self.types().components(a) < self.types().components(b);
                let (lesser, to, span) = if is_left_lesser { (left, b, spans[0]) } else { (right, a, spans[1]) };
                if let Some((title, Some(edits))) = self.conversion_hint(lesser, to, span) {
                    error.suggest(title, edits);
                }
            }
            Mismatch::Rank => {
                let (vector, scalar, span) =
                    if self.types().is_vector(a) { (a, right, spans[1]) } else { (b, left, spans[0]) };
                let lane = self.types().components(vector).map_or(Scalar::Int, |(lane, _)| lane);
                error.note(format!("a scalar operand may not outrank the vector's lanes, which are `{lane}`"));
                match self.float_suffix(scalar).filter(|_| lane == Scalar::Float) {
                    Some(edit) => error.suggest("make it a `float` literal", [edit]),
                    None => {
                        error.suggest(format!("cast the scalar to `{lane}`"), wrap(span, format!("({lane})("), ")"))
                    }
                };
            }
        }
        for (span, shown) in spans.into_iter().zip(shown) {
            error.label(span, format!("this is {shown}"));
        }
        self.submit(error);
        self.invalid(whole)
    }

    fn kinds_help(&self, operation: Operation, left: ExprId, right: ExprId) -> Option<String> {
        let (a, b) = (self.ty(left), self.ty(right));
        if let (Some(x), Some(y)) = (self.types().pointee(a), self.types().pointee(b)) {
            let (x, y) = (x.space()?, y.space()?);
            return (!x.overlaps(y)).then(|| format!("{x} and {y} memory have no address in common"));
        }
        let are_numbers = self.types().components(a).is_some() && self.types().components(b).is_some();
        let help = match operation.op {
            Some(BinaryOp::Rem) if are_numbers => "use `fmod` for floating-point numbers",
            Some(op) if op.is_bitwise() && are_numbers => {
                "to reach the bits of a floating-point number, use `as_int` or its kin"
            }
            _ => return self.operand_help(left).or_else(|| self.operand_help(right)),
        };
        Some(help.to_owned())
    }
}
