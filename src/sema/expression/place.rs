//! Places: `*`, `&`, `[]`, `.` and `->`.

use smallvec::SmallVec;

use crate::base::{Symbol, nearest};
use crate::hir::{Conversion, ExprId, ExprKind, LocalFlags};
use crate::sema::report::suggest_spelling;
use crate::sema::{Sema, rules};
use crate::source::{Pos, Span};
use crate::syntax::ast::{self, Word};
use crate::types::{Kind, RecordId, Space, Type};

impl Sema<'_> {
    pub(super) fn dereference(&mut self, operand: ast::ExprId, span: Span) -> ExprId {
        let pointer = self.value(operand);
        match self.types().pointee(self.ty(pointer)) {
            Some(pointee) => self.push(ExprKind::Deref(pointer), pointee, span),
            None => self.bad_operand("*", pointer, span),
        }
    }

    pub(super) fn address_of(&mut self, operand: ast::ExprId, span: Span) -> ExprId {
        let place = self.expr(operand);
        let node = self.node(place);
        let problem = match node.kind {
            _ if node.ty.is_error() || self.is_handle(node.ty) => return self.bad_operand("&", place, span),
            ExprKind::Swizzle(..) | ExprKind::Component(..) => "the lanes of a vector have no address",
            _ if self.is_captured(place) => "a block has only a read-only copy of this, which has no address",
            _ if !node.is_lvalue() => "this is a value, not a variable or other object, so it has no address",
            _ => {
                self.take_address(place);
                let ty = self.unit.types.pointer(node.ty);
                return self.push(ExprKind::AddressOf(place), ty, span);
            }
        };
        self.reject(&rules::NO_ADDRESS, span, problem)
    }

    pub(super) fn decay(&mut self, array: ExprId) -> ExprId {
        self.take_address(array);
        let element = self.types().element(self.ty(array)).unwrap_or(Type::ERROR);
        let ty = self.unit.types.pointer(element.in_space(element.space().unwrap_or(Space::Private)));
        self.converted(Conversion::Decay, array, ty)
    }

    fn take_address(&mut self, place: ExprId) {
        if let ExprKind::Local(id) | ExprKind::CompoundLiteral(id, _) =
            self.node(self.frame.body.base_object(place, self.unit)).kind
        {
            self.frame.body.locals[id].flags |= LocalFlags::ADDRESS_TAKEN;
        }
    }

    pub(super) fn index(&mut self, base: ast::ExprId, index: ast::ExprId, span: Span) -> ExprId {
        let (mut base, mut index) = (self.expr(base), self.expr(index));
        if self.types().is_integer(self.ty(base))
            && matches!(self.kind(self.ty(index)), Kind::Pointer(_) | Kind::Array(..))
        {
            (base, index) = (index, base);
        }
        let (whole, index_type) = (self.ty(base), self.ty(index));
        let (kind, ty) = match self.kind(whole) {
            _ if index_type.is_error() => return self.invalid(span),
            Kind::Array(element, _) => (ExprKind::Index(base, index), element.qualified_as(whole)),
            Kind::Pointer(pointee) if self.require_complete(pointee, span, "an element") => {
                (ExprKind::Index(base, index), pointee)
            }
            Kind::Vector(scalar, _) => (ExprKind::Component(base, index), Type::scalar(scalar).qualified_as(whole)),
            Kind::Error | Kind::Pointer(_) => return self.invalid(span),
            _ => {
                let message = format!("only an array or a pointer can be indexed, not {}", self.show_type_of(base));
                return self.reject(&rules::INVALID_INDEX, span, message);
            }
        };
        if !self.types().is_integer(index_type) {
            return self.reject(
                &rules::INVALID_INDEX,
                self.span(index),
                format!("an index must be an integer, not {}", self.show_type_of(index)),
            );
        }
        self.push(kind, ty, span)
    }

    pub(super) fn member_access(
        &mut self,
        base: ast::ExprId,
        name: Symbol,
        at: Pos,
        is_arrow: bool,
        span: Span,
    ) -> ExprId {
        let name = Word { symbol: name, span: Span { start: at, end: span.end } };
        let operator = Span { start: self.ast.exprs[base].span.end, end: at };
        let mut base = if is_arrow { self.value(base) } else { self.expr(base) };
        let pointee = self.types().pointee(self.ty(base));
        let whole = pointee.unwrap_or(self.ty(base));
        if whole.is_error() {
            return self.invalid(span);
        }
        if !matches!(self.kind(whole), Kind::Record(_) | Kind::Vector(..)) {
            let message =
                format!("{} has no members, so it has no {}", self.show_type_of(base), self.quote(name.symbol));
            self.report(&rules::UNKNOWN_MEMBER, name.span, message);
            return self.invalid(span);
        }
        if pointee.is_some() != is_arrow {
            let (verb, right) = if is_arrow { ("is not", ".") } else { ("is", "->") };
            let message =
                format!("{} {verb} a pointer, so its members are reached with `{right}`", self.show_type_of(base));
            self.report(&rules::UNKNOWN_MEMBER, name.span, message)
                .suggest(format!("write `{right}`"), [(operator, right.to_owned())]);
        }
        if pointee.is_some() {
            base = self.push(ExprKind::Deref(base), whole, self.span(base));
        }
        let Kind::Record(id) = self.kind(whole) else { return self.swizzle(base, name, span) };
        let Some(path) = self.member_path(id, name) else { return self.invalid(span) };
        path.into_iter().fold(base, |whole, (index, ty)| {
            let outer = self.node(whole);
            self.push(
                ExprKind::Field(whole, index),
                if outer.is_lvalue() { ty.qualified_as(outer.ty) } else { ty.unqualified() },
                span,
            )
        })
    }

    /// The index and type of each member on the way to `name`, through anonymous members. Reports it if there is none.
    pub fn member_path(&mut self, mut id: RecordId, name: Word) -> Option<SmallVec<[(u32, Type); 2]>> {
        self.note_member(id, name);
        let mut path = SmallVec::new();
        while let Some(&index) = self.tables.members.get(&(id, name.symbol)) {
            let field = self.types().records[id].fields[index as usize];
            path.push((index, field.ty));
            match self.kind(field.ty) {
                Kind::Record(inner) if field.name.is_none() => id = inner,
                _ => return Some(path),
            }
        }
        self.unknown_member(id, name);
        None
    }

    #[cold]
    fn unknown_member(&mut self, id: RecordId, name: Word) {
        let ty = self.unit.types.intern(Kind::Record(id));
        if !self.require_complete(ty, name.span, "what is left of `.` or `->`") || self.may_be_dropped(name.symbol) {
            return;
        }
        let search = self.spend_suggestion();
        let (record, names) = (&self.types().records[id], &self.cx.names);
        let members = record.fields.iter().filter_map(|field| Some(&names[field.name?]));
        let (spelling, declared) =
            (search.and_then(|()| nearest(&names[name.symbol], members)).map(str::to_owned), record.span);
        let message = format!("{} has no member {}", self.show(ty), self.quote(name.symbol));
        suggest_spelling(
            self.report(&rules::UNKNOWN_MEMBER, name.span, message).label(declared, "defined here"),
            name.span,
            spelling,
        );
    }
}
