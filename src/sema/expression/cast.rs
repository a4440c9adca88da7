//! Casts, reinterpretation and compound literals.

use crate::hir::{Conversion, ExprId, ExprKind, Global, Linkage, Subobject};
use crate::sema::{Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{self, TypeNameId};
use crate::types::{Kind, Opaque, Scalar, Space, Type};

impl Sema<'_> {
    pub(super) fn cast(&mut self, name: TypeNameId, operand: ast::ExprId, span: Span) -> ExprId {
        let ty = self.type_name(name);
        let literal = self.literal_parenthesis(operand).filter(|_| self.types().is_vector(ty) || ty.is_error());
        let Some((parenthesis, inner)) = literal else {
            let value = if self.types().is_void(ty) { self.expr(operand) } else { self.value(operand) };
            return self.cast_value(value, ty, span, self.ast.exprs[operand].span);
        };
        let span = span.to(self.ast.exprs[parenthesis].span);
        let literal = match self.ast.exprs[inner].kind {
            ast::ExprKind::Comma(parts) if !ty.is_error() => self.vector_from(ty, &self.ast.expr_lists[parts], span),
            _ => {
                let mut value = self.value(inner);
                // A literal's one part becomes a lane first, so `true` is 1 there, and -1 only in a plain cast.
                if let (Some(Scalar::Bool), Kind::Vector(lane, _)) =
                    (self.types().scalar(self.ty(value)), self.kind(ty))
                {
                    value = self.numeric(value, Type::scalar(lane));
                }
                self.cast_value(value, ty, span, self.ast.exprs[parenthesis].span)
            }
        };
        self.frame.literal = Some((parenthesis, literal));
        self.expr(operand)
    }

    /// `span` is the whole cast, and `written` its operand.
    fn cast_value(&mut self, value: ExprId, to: Type, span: Span, written: Span) -> ExprId {
        let from = self.ty(value);
        let (is_number, is_integer) = (self.types().scalar(from).is_some(), self.types().is_integer(from));
        let cast = match (self.kind(from), self.kind(to)) {
            (Kind::Error, _) | (_, Kind::Error) => return self.invalid(span),
            (_, Kind::Void) => self.converted(Conversion::ToVoid, value, to),
            (_, Kind::Scalar(Scalar::Half)) if !self.require_half(span, "a cast to `half`") => {
                return self.invalid(span);
            }
            (_, Kind::Enum(_)) if !self.require_complete(to, span, "a value") => return self.invalid(span),
            (_, Kind::Scalar(_) | Kind::Enum(_) | Kind::Vector(..)) if is_number => self.requested_numeric(value, to),
            (Kind::Block(_), _) if self.types().same(from, to) => return value,
            (Kind::Vector(..) | Kind::Record(_), _) if self.types().same(from, to) => value,
            (_, Kind::Pointer(_)) if self.is_null(value) => self.null(value, to),
            (_, Kind::Opaque(Opaque::Event)) if self.is_zero(value) => self.null(value, to),
            (Kind::Pointer(source), Kind::Pointer(target)) => {
                if let Some((a, b)) = source.space().zip(target.space()).filter(|(a, b)| !a.overlaps(*b)) {
                    return self.cast_across_spaces(value, to, [a, b], span);
                }
                self.repointed(value, to)
            }
            (Kind::Pointer(_), Kind::Scalar(Scalar::Bool)) => self.converted(Conversion::PointerToBool, value, to),
            (Kind::Pointer(_), _) if self.types().is_integer(to) => {
                if self.types().size(to) < self.types().size(from) {
                    let message = format!("{} is too small to hold a pointer", self.show(to));
                    self.report(&warnings::POINTER_TO_INT_CAST, span, message).help("use `size_t` or `uintptr_t`");
                }
                self.converted(Conversion::PointerToInt, value, to)
            }
            (_, Kind::Pointer(_)) if is_integer => self.converted(Conversion::IntToPointer, value, to),
            (_, Kind::Record(id)) if self.types().records[id].is_union => {
                let fields = &self.types().records[id].fields;
                let Some(index) = fields.iter().position(|field| self.types().same(field.ty, from)) else {
                    return self.bad_cast(value, to, span, written);
                };
                let parts = self.frame.body.subobjects.add([Subobject { index: index as u32, value }]);
                let union = self.push(ExprKind::Aggregate(parts), to.unqualified(), span);
                self.held(union, to, span)
            }
            _ => return self.bad_cast(value, to, span, written),
        };
        // A cast gives a value of the type as written, even where it changes nothing.
        let cast = if self.node(cast).is_lvalue() { self.converted(Conversion::Identity, cast, to) } else { cast };
        let node = &mut self.frame.body.exprs[cast];
        (node.ty, node.span) = (to.unqualified(), span);
        cast
    }

    #[cold]
    fn cast_across_spaces(&mut self, value: ExprId, to: Type, [from, into]: [Space; 2], span: Span) -> ExprId {
        let message = format!("a cast cannot turn {} into {}", self.show_type_of(value), self.show(to.unqualified()));
        let is_implicit = into == self.types().default_space;
        let error = self.report(&rules::POINTER_SPACE, span, message);
        error.note(format!("a pointer to {from} memory cannot become a pointer to {into} memory"));
        if is_implicit {
            error.help(format!("write `{from}` in the cast"));
        }
        self.invalid(span)
    }

    #[cold]
    fn bad_cast(&mut self, value: ExprId, to: Type, span: Span, written: Span) -> ExprId {
        let message = format!("a cast cannot turn {} into {}", self.show_type_of(value), self.show(to.unqualified()));
        let hint = self.conversion_hint(value, to, written);
        let is_enclosed = self.cx.sources.snippet(written).is_some_and(|text| text.starts_with('('));
        let error = self.report(&rules::INVALID_CAST, span, message);
        match hint {
            Some((title, Some([(_, opening), closing]))) => {
                let cast = Span { start: span.start, end: written.start };
                let edits =
                    if is_enclosed { vec![(cast, opening.replace('(', ""))] } else { vec![(cast, opening), closing] };
                error.suggest(title, edits);
            }
            hint => error.help = hint.map(|(title, _)| title),
        }
        self.invalid(span)
    }

    /// `as_type(value)`
    pub(super) fn reinterpret(&mut self, value: ExprId, to: Type, span: Span) -> ExprId {
        let from = self.ty(value);
        if from.is_error() || to.is_error() {
            return self.invalid(span);
        }
        let sizes = [from, to].map(|ty| self.types().size(ty));
        let has_bits = |ty| {
            matches!(
                self.kind(ty),
                Kind::Scalar(_) | Kind::Enum(_) | Kind::Vector(..) | Kind::Pointer(_) | Kind::Opaque(_)
            )
        };
        if sizes[0] == sizes[1] && has_bits(from) && has_bits(to) {
            let value = if self.types().same(from, Type::BOOL) { self.numeric(value, Type::CHAR) } else { value };
            return self.push(ExprKind::Convert(Conversion::Reinterpret, value), to.unqualified(), span);
        }
        let message = format!("cannot reinterpret {} as {}", self.show_type_of(value), self.show(to));
        let error = self.report(&rules::INVALID_CAST, span, message);
        if sizes[0] != sizes[1] {
            error.note(format!("their sizes differ: {} and {} bytes", sizes[0], sizes[1]));
        }
        self.invalid(span)
    }

    pub(super) fn convert_vector(&mut self, operand: ast::ExprId, name: TypeNameId, span: Span) -> ExprId {
        let (value, to) = (self.value(operand), self.type_name(name));
        match (self.kind(self.ty(value)), self.kind(to)) {
            (Kind::Error, _) | (_, Kind::Error) => self.invalid(span),
            (Kind::Vector(_, a), Kind::Vector(_, b)) if a == b => self.converted(Conversion::Numeric, value, to),
            _ => self.reject(
                &rules::INVALID_CAST,
                span,
                "`__builtin_convertvector` takes two vectors with as many lanes",
            ),
        }
    }

    pub(super) fn compound_literal(&mut self, name: TypeNameId, braces: ast::ExprId, span: Span) -> ExprId {
        let ty = self.type_name(name);
        let is_open = matches!(self.kind(ty), Kind::Array(_, None));
        if !(is_open || self.require_complete(ty, span, "a compound literal")) {
            return self.invalid(span);
        }
        match ty.space() {
            None | Some(Space::Private) => {
                let (value, ty) = self.initializer(ty, braces);
                self.held(value, ty, span)
            }
            Some(Space::Constant | Space::Global) if self.frame.function.is_none() => {
                let (name, align) = (self.cx.names.intern(".literal"), self.types().align(ty));
                let (linkage, owner, initializer) = (Linkage::Internal, None, None);
                let id = self.unit.globals.push(Global {
                    name,
                    span,
                    ty,
                    align,
                    linkage,
                    owner,
                    is_defined: true,
                    is_used: true,
                    initializer,
                });
                self.initialize_global(id, braces);
                self.push(ExprKind::Global(id), self.unit.globals[id].ty, span)
            }
            Some(space) => {
                self.reject(&rules::ADDRESS_SPACE, span, format!("this compound literal cannot be `{space}`"))
            }
        }
    }

    /// A temporary that holds `value`.
    fn held(&mut self, value: ExprId, ty: Type, span: Span) -> ExprId {
        let local = self.temporary(ty, span);
        self.push(ExprKind::CompoundLiteral(local, value), self.frame.body.locals[local].ty, span)
    }
}
