//! The operators that designate an object or take its address: `*`, `&`, `[]`, `.` and `->`.

use crate::hir::{BinaryOp, Conversion, ExprId, ExprKind, LocalFlags};
use crate::sema::reporter::suggest_spelling;
use crate::sema::tags::MemberPath;
use crate::sema::{Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{self, Ident};
use crate::types::{Kind, RecordId, Space, Type};

impl Sema<'_> {
    /// C99 6.5.3.2, OpenCL C 6.5.13.
    pub(super) fn indirection(&mut self, operand: ast::ExprId, span: Span) -> ExprId {
        let pointer = self.rvalue(operand);
        match self.types().pointee(self.ty(pointer)) {
            Some(pointee) => self.add_expr(ExprKind::Deref(pointer), pointee, span),
            None => self.invalid_operand("*", pointer, span),
        }
    }

    /// C99 6.5.3.2, OpenCL C 6.5.14.
    pub(super) fn address_of(&mut self, operand: ast::ExprId, span: Span) -> ExprId {
        let lvalue = self.expression(operand);
        let expr = self.expr(lvalue);
        let target = match expr.kind {
            _ if expr.ty.is_error() || self.types().is_restricted(expr.ty) => {
                return self.invalid_operand("&", lvalue, span);
            }
            // OpenCL C 6.3.7.
            ExprKind::Swizzle(..) | ExprKind::Component(..) => "a vector component",
            _ if self.is_captured(lvalue) => "a block's captured variable",
            _ if !expr.is_lvalue() => "an rvalue",
            _ => {
                self.mark_address_taken(lvalue);
                let ty = self.unit.types.pointer(expr.ty);
                return self.add_expr(ExprKind::AddressOf(lvalue), ty, span);
            }
        };
        self.reject(&rules::NO_ADDRESS, span, format!("cannot take the address of {target}"))
    }

    /// Converts an array to a pointer to its first element (C99 6.3.2.1).
    pub(super) fn decay(&mut self, array: ExprId) -> ExprId {
        self.mark_address_taken(array);
        let element = self.types().element(self.ty(array)).unwrap_or(Type::ERROR);
        let ty = self.unit.types.pointer(element.in_space(element.space().unwrap_or(Space::Private)));
        self.add_conversion(Conversion::Decay, array, ty)
    }

    fn mark_address_taken(&mut self, lvalue: ExprId) {
        let object = self.frame.body.base_object(lvalue, self.unit);
        if let ExprKind::Local(id) | ExprKind::CompoundLiteral(id, _) = self.expr(object).kind {
            self.frame.body.locals[id].flags |= LocalFlags::ADDRESS_TAKEN;
        }
    }

    /// C99 6.5.2.1. An array does not decay here, so that it need not count as having its address taken.
    pub(super) fn subscript(&mut self, base: ast::ExprId, index: ast::ExprId, span: Span) -> ExprId {
        let (mut base, mut index) = (self.expression(base), self.expression(index));
        // `i[a]` is `a[i]`.
        if self.types().is_integer(self.ty(base))
            && matches!(self.kind(self.ty(index)), Kind::Pointer(_) | Kind::Array(..))
        {
            (base, index) = (index, base);
        }
        let (base_type, index_type) = (self.ty(base), self.ty(index));
        if base_type.is_error() || index_type.is_error() {
            return self.error_expr(span);
        }
        let (kind, ty) = match self.kind(base_type) {
            Kind::Array(element, _) => (ExprKind::Index(base, index), element.qualified_as(base_type)),
            // GNU C's arithmetic on a `void` pointer, as in `&bytes[i]`.
            Kind::Pointer(pointee) if self.types().is_void(pointee) => {
                let address = ExprKind::PointerOffset(BinaryOp::Add, base, index);
                (ExprKind::Deref(self.add_expr(address, base_type.unqualified(), span)), pointee)
            }
            Kind::Pointer(pointee) if !self.require_complete(pointee, span, "subscript of a pointer to") => {
                return self.error_expr(span);
            }
            Kind::Pointer(pointee) => (ExprKind::Index(base, index), pointee),
            Kind::Vector(element, _) => {
                (ExprKind::Component(base, index), Type::scalar(element).qualified_as(base_type))
            }
            _ => {
                let message =
                    format!("subscripted value of type {} is not an array or a pointer", self.show_type_of(base));
                return self.reject(&rules::INVALID_INDEX, span, message);
            }
        };
        if !self.types().is_integer(index_type) {
            let message = format!("an array subscript must have an integer type, not {}", self.show_type_of(index));
            return self.reject(&rules::INVALID_INDEX, self.span(index), message);
        }
        self.add_expr(kind, ty, span)
    }

    /// `.` and `->` on a struct or union (C99 6.5.2.3) or on a vector (OpenCL C 6.3.7).
    pub(super) fn member_access(&mut self, base: ast::ExprId, name: Ident, is_arrow: bool, span: Span) -> ExprId {
        let operator = Span { start: self.ast.exprs[base].span.end, end: name.span.start };
        let mut base = if is_arrow { self.rvalue(base) } else { self.expression(base) };
        let pointee = self.types().pointee(self.ty(base));
        let ty = pointee.unwrap_or(self.ty(base));
        if !matches!(self.kind(ty), Kind::Record(_) | Kind::Vector(..)) {
            if !ty.is_error() {
                let (member, shown) = (self.quote(name.symbol), self.show_type_of(base));
                let message = format!("no member {member} in {shown}, which is not a struct, union or vector type");
                self.report(&rules::UNKNOWN_MEMBER, name.span, message);
            }
            return self.error_expr(span);
        }
        if pointee.is_some() != is_arrow {
            let (written, verb, correct) = if is_arrow { ("->", "is not", ".") } else { (".", "is", "->") };
            let message =
                format!("member access with `{written}` on {}, which {verb} a pointer", self.show_type_of(base));
            self.report(&rules::UNKNOWN_MEMBER, name.span, message)
                .suggest(format!("write `{correct}`"), [(operator, correct.to_owned())]);
        }
        if pointee.is_some() {
            base = self.add_expr(ExprKind::Deref(base), ty, self.span(base));
        }
        let Kind::Record(id) = self.kind(ty) else { return self.swizzle(base, name, span) };
        let Some(path) = self.member_path(id, name) else { return self.error_expr(span) };
        for member in &path {
            let (record, ty) = (self.expr(base), member.field.ty);
            let ty = if record.is_lvalue() { ty.qualified_as(record.ty) } else { ty.unqualified() };
            base = self.add_expr(ExprKind::Field(base, member.index), ty, span);
        }
        base
    }

    /// Looks up a member, and reports it if there is none.
    pub fn member_path(&mut self, record: RecordId, name: Ident) -> Option<MemberPath> {
        let path = self.tags.find_member(record, name.symbol, &self.unit.types);
        self.indexer.member(name, record, path.as_ref().and_then(|path| path.last()), self.scopes);
        if path.is_none() {
            self.unknown_member(record, name);
        }
        path
    }

    #[cold]
    fn unknown_member(&mut self, id: RecordId, name: Ident) {
        let ty = self.unit.types.intern(Kind::Record(id));
        if !self.require_complete(ty, name.span, "member access into")
            || self.reporter.may_be_dropped(name.symbol, self.names)
        {
            return;
        }
        let message = format!("no member {} in {}", self.quote(name.symbol), self.show(ty));
        let (record, names) = (&self.unit.types.records[id], &*self.names);
        let members = record.fields.iter().filter_map(|field| Some(&names[field.name?]));
        let spelling = self.reporter.similar_name(&names[name.symbol], members);
        let error = self.reporter.report(&rules::UNKNOWN_MEMBER, name.span, message).label(record.span, "defined here");
        suggest_spelling(error, name.span, spelling);
    }
}
