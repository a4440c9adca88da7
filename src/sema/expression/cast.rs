//! Casts (C99 6.5.4, OpenCL C 6.4.2), reinterpretation (OpenCL C 6.4.4) and compound literals (C99 6.5.2.5).

use crate::hir::{Conversion, ExprId, ExprKind, Global, Linkage, Subobject};
use crate::sema::{Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{self, TypeNameId};
use crate::types::{Kind, Opaque, Scalar, Space, Type};

impl Sema<'_> {
    pub(super) fn cast(&mut self, name: TypeNameId, operand: ast::ExprId, span: Span) -> ExprId {
        let ty = self.type_name(name);
        if (self.types().is_vector(ty) || ty.is_error())
            && let Some(literal) = self.vector_literal_with_postfix(ty, operand, span)
        {
            return literal;
        }
        let value = if self.types().is_void(ty) { self.expression(operand) } else { self.rvalue(operand) };
        self.cast_value(value, ty, span, self.ast.exprs[operand].span)
    }

    /// `span` is the whole cast, and `operand_span` its operand with any parentheses.
    pub(super) fn cast_value(&mut self, value: ExprId, to: Type, span: Span, operand_span: Span) -> ExprId {
        let from = self.ty(value);
        let cast = match (self.kind(from), self.kind(to)) {
            (Kind::Error, _) | (_, Kind::Error) => return self.error_expr(span),
            (_, Kind::Void) => self.add_conversion(Conversion::ToVoid, value, to),
            (_, Kind::Scalar(Scalar::Half)) if !self.require_half(span, "a cast to `half`") => {
                return self.error_expr(span);
            }
            (_, Kind::Enum(_)) if !self.require_complete(to, span, "cast to") => return self.error_expr(span),
            (_, Kind::Scalar(_) | Kind::Enum(_) | Kind::Vector(..)) if self.types().scalar(from).is_some() => {
                self.cast_arithmetic(value, to)
            }
            (Kind::Block(_), _) if self.types().same(from, to) => return value,
            (Kind::Vector(..) | Kind::Record(_), _) if self.types().same(from, to) => value,
            (_, Kind::Pointer(_)) if self.is_null_pointer_constant(value) => self.add_null(value, to),
            // OpenCL C 6.15.11: a zero stands for no event.
            (_, Kind::Opaque(Opaque::Event)) if self.is_constant_zero(value) => self.add_null(value, to),
            // OpenCL C 6.4.5 and 6.7.9.
            (Kind::Pointer(source), Kind::Pointer(target)) => match source.space().zip(target.space()) {
                Some((a, b)) if !a.overlaps(b) => return self.cast_between_address_spaces(value, to, [a, b], span),
                _ => self.convert_pointer(value, to),
            },
            (Kind::Pointer(_), Kind::Scalar(Scalar::Bool)) => self.add_conversion(Conversion::PointerToBool, value, to),
            (Kind::Pointer(_), _) if self.types().is_integer(to) => {
                if self.types().size(to) < self.types().size(from) {
                    let message = format!("cast of a pointer to the smaller integer type {}", self.show(to));
                    self.report(&warnings::POINTER_TO_INT_CAST, span, message).help("use `size_t` or `uintptr_t`");
                }
                self.add_conversion(Conversion::PointerToInt, value, to)
            }
            (_, Kind::Pointer(_)) if self.types().is_integer(from) => {
                self.add_conversion(Conversion::IntToPointer, value, to)
            }
            _ => match self.cast_to_union(value, to, span) {
                Some(union) => union,
                None => return self.invalid_cast(value, to, span, operand_span),
            },
        };
        // A cast gives an rvalue of the type as written, even where it converts nothing.
        let cast = if self.expr(cast).is_lvalue() { self.add_conversion(Conversion::Identity, cast, to) } else { cast };
        let expr = &mut self.frame.body.exprs[cast];
        (expr.ty, expr.span) = (to.unqualified(), span);
        cast
    }

    /// GNU C casts a value to a union that has a member of its type.
    fn cast_to_union(&mut self, value: ExprId, to: Type, span: Span) -> Option<ExprId> {
        let union = self.types().record(to).filter(|record| record.is_union)?;
        let index = union.fields.iter().position(|field| self.types().same(field.ty, self.ty(value)))? as u32;
        let member = self.frame.body.subobjects.add([Subobject { index, value }]);
        let initializer = self.add_expr(ExprKind::Aggregate(member), to.unqualified(), span);
        Some(self.materialize(initializer, to, span))
    }

    #[cold]
    fn cast_between_address_spaces(&mut self, value: ExprId, to: Type, spaces: [Space; 2], span: Span) -> ExprId {
        let (from, to) = (self.show_type_of(value), self.show(to.unqualified()));
        let [source, target] = spaces;
        let is_target_implicit = target == self.types().default_space;
        let message = format!("cannot cast {from} to {to}: the address spaces differ");
        let error = self.report(&rules::POINTER_SPACE, span, message);
        error.note(format!("a pointer to {source} memory cannot become a pointer to {target} memory"));
        if is_target_implicit {
            error.help(format!("write `{source}` in the cast"));
        }
        self.error_expr(span)
    }

    #[cold]
    fn invalid_cast(&mut self, value: ExprId, to: Type, span: Span, operand_span: Span) -> ExprId {
        let message = format!("cannot cast {} to {}", self.show_type_of(value), self.show(to.unqualified()));
        let hint = self.vector_conversion_hint(value, to, operand_span);
        let error = self.reporter.report(&rules::INVALID_CAST, span, message);
        match hint {
            // The `convert_` call replaces the cast, and uses the operand's parentheses if it has any.
            Some((title, Some([(_, opening), closing]))) => {
                let type_span = Span { start: span.start, end: operand_span.start };
                match self.sources.snippet(operand_span).is_some_and(|text| text.starts_with('(')) {
                    true => error.suggest(title, [(type_span, opening.replace('(', ""))]),
                    false => error.suggest(title, [(type_span, opening), closing]),
                };
            }
            hint => error.help = hint.map(|(title, _)| title),
        }
        self.error_expr(span)
    }

    /// `as_type(value)`, which requires types of equal size.
    pub(super) fn reinterpret(&mut self, value: ExprId, to: Type, span: Span) -> ExprId {
        let from = self.ty(value);
        if from.is_error() || to.is_error() {
            return self.error_expr(span);
        }
        let [from_size, to_size] = [from, to].map(|ty| self.types().size(ty));
        let is_bit_pattern = |ty| {
            matches!(
                self.kind(ty),
                Kind::Scalar(_) | Kind::Enum(_) | Kind::Vector(..) | Kind::Pointer(_) | Kind::Opaque(_)
            )
        };
        if from_size == to_size && is_bit_pattern(from) && is_bit_pattern(to) {
            let is_bool = self.types().same(from, Type::BOOL);
            let value = if is_bool { self.convert_arithmetic(value, Type::CHAR) } else { value };
            return self.add_expr(ExprKind::Convert(Conversion::Reinterpret, value), to.unqualified(), span);
        }
        let message = format!("cannot reinterpret {} as {}", self.show_type_of(value), self.show(to));
        let error = self.report(&rules::INVALID_CAST, span, message);
        if from_size != to_size {
            error.note(format!("their sizes differ: {from_size} and {to_size} bytes"));
        }
        self.error_expr(span)
    }

    /// `__builtin_convertvector(operand, type)`
    pub(super) fn convert_vector(&mut self, operand: ast::ExprId, name: TypeNameId, span: Span) -> ExprId {
        let (value, to) = (self.rvalue(operand), self.type_name(name));
        match (self.kind(self.ty(value)), self.kind(to)) {
            (Kind::Error, _) | (_, Kind::Error) => self.error_expr(span),
            (Kind::Vector(_, a), Kind::Vector(_, b)) if a == b => self.add_conversion(Conversion::Numeric, value, to),
            _ => {
                let message = "`__builtin_convertvector` requires two vector types with the same number of components";
                self.reject(&rules::INVALID_CAST, span, message)
            }
        }
    }

    pub(super) fn compound_literal(&mut self, name: TypeNameId, braces: ast::ExprId, span: Span) -> ExprId {
        let ty = self.type_name(name);
        let is_unsized_array = matches!(self.kind(ty), Kind::Array(_, None));
        if !(is_unsized_array || self.require_complete(ty, span, "compound literal has")) {
            return self.error_expr(span);
        }
        match ty.space() {
            None | Some(Space::Private) => {
                let (value, ty) = self.initializer(ty, braces);
                self.materialize(value, ty, span)
            }
            // Outside a function it has static storage duration.
            Some(Space::Constant | Space::Global) if self.frame.function.is_none() => {
                let id = self.unit.globals.push(Global {
                    name: self.names.intern(".literal"),
                    span,
                    ty,
                    align: self.unit.types.align(ty),
                    linkage: Linkage::Internal,
                    owner: None,
                    is_defined: true,
                    is_used: true,
                    is_kept: false,
                    label: None,
                    initializer: None,
                });
                self.initialize_global(id, braces);
                self.add_expr(ExprKind::Global(id), self.unit.globals[id].ty, span)
            }
            Some(space) => {
                let message = format!("a compound literal cannot be in the `{space}` address space here");
                self.reject(&rules::ADDRESS_SPACE, span, message)
            }
        }
    }

    /// An lvalue for a new private object that is initialized with `value`.
    fn materialize(&mut self, value: ExprId, ty: Type, span: Span) -> ExprId {
        let local = self.add_temporary(ty, span);
        self.add_expr(ExprKind::CompoundLiteral(local, value), self.frame.body.locals[local].ty, span)
    }
}
