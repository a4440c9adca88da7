//! Struct and union specifiers (C99 6.7.2.1), enum specifiers (6.7.2.2) and their tags (6.7.2.3).

use std::sync::Arc;

use super::{Attributes, Specifiers};
use crate::base::{List, Symbol};
use crate::hir::Bits;
use crate::sema::scope::Binding;
use crate::sema::{Entity, MAX_OBJECT_SIZE, Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{self, Declaration, DeclarationId, Specifier, SpecifierKind, TagBody, TagId, TagKeyword};
use crate::types::{Enum, EnumId, Field, Kind, Opaque, Record, RecordId, Scalar, Type};

impl Sema<'_> {
    /// `rest` holds the specifiers that follow. A definition takes the attributes after its closing brace from there.
    pub(super) fn tag_specifier(
        &mut self,
        id: TagId,
        span: Span,
        rest: &mut &[Specifier],
        has_no_declarator: bool,
    ) -> Type {
        let tag = self.ast.tags[id];
        let ty = self.tagged_type(tag, span, has_no_declarator);
        let mut attributes = self.tags.forward_attributes.get(&ty).copied().unwrap_or_default();
        self.attributes(tag.attributes, &mut attributes);
        let Some(body) = tag.body else {
            if !tag.attributes.is_empty() {
                self.tags.forward_attributes.insert(ty, attributes);
            }
            return ty;
        };
        while let [next @ Specifier { kind: SpecifierKind::Attribute { .. }, .. }, after @ ..] = *rest {
            self.attribute(*next, &mut attributes);
            *rest = after;
        }
        self.tags.being_defined.push(ty);
        match (body, self.kind(ty)) {
            (TagBody::Members(members), Kind::Record(id)) => self.define_record(id, members, &attributes, span),
            (TagBody::Enumerators(list), Kind::Enum(id)) => self.define_enum(id, list, &attributes, span),
            _ => {}
        }
        self.tags.being_defined.pop();
        ty
    }

    /// The type that a tag refers to, or else declares.
    fn tagged_type(&mut self, tag: ast::Tag, span: Span, has_no_declarator: bool) -> Type {
        let Some(name) = tag.name else { return self.new_tagged_type(tag.keyword, None, span) };
        let previous = match tag.body.is_some() || has_no_declarator {
            true => self.scopes.tags.find_in_current_scope(name.symbol),
            false => self.scopes.tags.find(name.symbol).copied(),
        };
        if let Some(Binding { meaning: ty, name: first, .. }) = previous {
            if self.tag_keyword(ty) != tag.keyword {
                let message =
                    format!("wrong kind of tag: {} is declared as {}", self.quote(name.symbol), self.show(ty));
                self.report(&rules::CONFLICTING_DECLARATION, span, message).label(first.span, "previous declaration");
                return Type::ERROR;
            }
            let is_defined = self.types().layout(ty).is_some() || self.tags.being_defined.contains(&ty);
            if tag.body.is_none() || !is_defined {
                self.indexer.tag(name, ty, first.span, self.scopes);
                return ty;
            }
            self.redefinition(name, first.span);
        }
        let ty = self.new_tagged_type(tag.keyword, Some(name.symbol), name.span);
        self.scopes.tags.bind(name, ty);
        self.indexer.tag(name, ty, name.span, self.scopes);
        ty
    }

    fn tag_keyword(&self, ty: Type) -> TagKeyword {
        match self.types().record(ty) {
            Some(record) if record.is_union => TagKeyword::Union,
            Some(_) => TagKeyword::Struct,
            None => TagKeyword::Enum,
        }
    }

    /// A new, incomplete type.
    fn new_tagged_type(&mut self, keyword: TagKeyword, name: Option<Symbol>, span: Span) -> Type {
        let (types, has_tag) = (&mut self.unit.types, name.is_some());
        let kind = if keyword == TagKeyword::Enum {
            Kind::Enum(types.enums.push(Enum { name, has_tag, span, scalar: None }))
        } else {
            let is_union = keyword == TagKeyword::Union;
            let record = Record { is_union, name, has_tag, span, fields: Arc::default(), layout: None };
            Kind::Record(types.records.push(record))
        };
        types.intern(kind)
    }

    fn define_record(&mut self, id: RecordId, members: List<DeclarationId>, attributes: &Attributes, whole: Span) {
        let mut fields = Vec::new();
        for &member in &self.ast.declaration_lists[members] {
            self.member_declaration(member, attributes.is_packed, &mut fields);
        }
        if let Some(max_align) = self.pragmas.at(whole.start, self.sources).pack {
            fields.iter_mut().for_each(|field| field.align = field.align.min(max_align));
        }
        let Record { is_union, span, .. } = self.types().records[id];
        let last = fields.len().saturating_sub(1);
        for field in &mut fields[..last] {
            if !is_union && matches!(self.kind(field.ty), Kind::Array(_, None)) {
                let message = "a flexible array member must be the last member of its struct";
                field.ty = self.reject_type(&rules::INVALID_MEMBER, field.span, message);
            }
        }
        let mut layout = self.types().lay_out_fields(&mut fields, is_union, attributes.alignment_over(1));
        if layout.size > MAX_OBJECT_SIZE {
            self.reject_oversized_type(span);
            layout.size = 0;
        }
        let record = &mut self.unit.types.records[id];
        (record.fields, record.layout) = (fields.into(), Some(layout));
        for (duplicate, first) in self.tags.add_members(id, &self.unit.types) {
            let message = format!("duplicate member {}", self.quote(duplicate.symbol));
            self.report(&rules::REDEFINITION, duplicate.span, message).label(first, "previous declaration");
        }
        self.indexer.members(id, &self.unit.types, self.scopes);
    }

    fn member_declaration(&mut self, id: DeclarationId, is_packed: bool, fields: &mut Vec<Field>) {
        let Declaration::Names { specifiers, declarators, span } = self.ast.declarations[id] else {
            return self.declaration(id);
        };
        let specifiers = self.specifiers(specifiers, span, false);
        self.forbid_storage_class(&specifiers, "on a member");
        if declarators.is_empty() {
            // An anonymous struct or union (C11 6.7.2.1).
            if specifiers.has_tag && self.types().record(specifiers.ty).is_some_and(|record| !record.has_tag) {
                fields.push(self.field(None, span, specifiers.ty, &specifiers.attributes, is_packed));
            } else if !specifiers.ty.is_error() {
                self.report(&warnings::MISSING_DECLARATIONS, span, "declaration declares no member");
            }
        }
        for entry in &self.ast.init_declarators[declarators] {
            fields.extend(self.member_declarator(&specifiers, entry, span, is_packed));
        }
    }

    fn member_declarator(
        &mut self,
        specifiers: &Specifiers,
        entry: &ast::InitDeclarator,
        whole: Span,
        is_packed: bool,
    ) -> Option<Field> {
        let declared = self.attributed_declarator(specifiers, entry.declarator, entry.attributes);
        self.forbid_function_specifiers(specifiers, &declared.attributes);
        let span = declared.name.map_or(whole, |name| name.span);
        // OpenCL C 6.11 (c).
        if entry.value.is_some() {
            self.report(&rules::INVALID_MEMBER, span, "bit-fields are not allowed in OpenCL C")
                .help("use masks and shifts on an integer");
        }
        Some(self.field(Some(declared.name?.symbol), span, declared.ty, &declared.attributes, is_packed))
    }

    fn field(&mut self, name: Option<Symbol>, span: Span, ty: Type, attributes: &Attributes, is_packed: bool) -> Field {
        let ty = match (self.kind(ty), ty.space()) {
            (Kind::Error, _) => Type::ERROR,
            // OpenCL C 6.11 (b) and (r).
            (kind, _) if kind == Kind::Opaque(Opaque::Event) || self.types().is_restricted(ty) => {
                let message = format!("a struct or union member cannot have the type {}", self.show(ty));
                self.reject_type(&rules::RESTRICTED_TYPE, span, message)
            }
            (_, Some(space)) => {
                let message = format!("a struct or union member cannot have the address space `{space}`");
                self.reject_type(&rules::ADDRESS_SPACE, span, message)
            }
            (Kind::Array(_, None), _) => ty,
            _ if self.require_complete(ty, span, "member has") => ty,
            _ => Type::ERROR,
        };
        let natural = if is_packed || attributes.is_packed { 1 } else { self.types().align(ty) };
        Field { name, ty, offset: 0, align: attributes.alignment_over(natural), span }
    }

    fn define_enum(&mut self, id: EnumId, enumerators: List<ast::Enumerator>, attributes: &Attributes, whole: Span) {
        if attributes.aligned.is_some() {
            self.report(&rules::NOT_SUPPORTED, whole, "the attribute `aligned` is not supported on an enum");
        }
        if enumerators.is_empty() {
            self.report(&rules::INVALID_TYPE, self.types().enums[id].span, "an enum must have at least one enumerator");
        }
        let enumerator_entity = |value, scalar| Entity::Enumerator(Type::scalar(scalar), Bits::new(value as u64));
        let (mut next, mut min, mut max, mut values) = ((0, Scalar::Int), 0, 0, Vec::new());
        for &ast::Enumerator { name, value, .. } in &self.ast.enumerators[enumerators] {
            // Until the closing brace, an enumerator that does not fit in `int` has the type of its expression.
            let (value, scalar) = match value.and_then(|it| self.typed_integer_constant(it, "an enumerator value")) {
                Some((value, _)) if Scalar::Int.range().contains(&value) => (value, Scalar::Int),
                given => given.unwrap_or(next),
            };
            let fitted = fits_64_bits(min, max);
            (next, min, max) = (successor(value, scalar), value.min(min), value.max(max));
            if fitted && !fits_64_bits(min, max) {
                let message = format!("no 64-bit type holds both {min} and {max}, so the values of this enum wrap");
                self.report(&warnings::ENUM_TOO_LARGE, name.span, message).note("clang gives such an enum 128 bits");
            }
            let value = scalar.widen(value as u64);
            if self.require_new_name(name) {
                self.declare(name, enumerator_entity(value, scalar));
                values.push((name.symbol, value));
            }
        }
        let scalar = underlying_type(min, max, attributes.is_packed);
        self.unit.types.enums[id].scalar = Some(scalar);
        // Enumerators have the type `int`, unless one of them does not fit.
        if !holds(Scalar::Int, min, max) {
            for &(name, value) in &values {
                self.scopes.ordinary.rebind(name, enumerator_entity(value, scalar));
            }
        }
        self.tags.enumerators.insert(id, values.into());
    }
}

fn holds(scalar: Scalar, min: i128, max: i128) -> bool {
    scalar.range().contains(&min) && scalar.range().contains(&max)
}

fn fits_64_bits(min: i128, max: i128) -> bool {
    holds(Scalar::Long, min, max) || holds(Scalar::ULong, min, max)
}

/// The smallest integer type for an enum with these values. As in GCC and clang, it is unsigned if it can be.
fn underlying_type(min: i128, max: i128, is_packed: bool) -> Scalar {
    let sizes = [Scalar::Char, Scalar::Short, Scalar::Int, Scalar::Long].into_iter();
    let mut candidates =
        sizes.filter(|&size| is_packed || size >= Scalar::Int).map(|size| if min < 0 { size } else { size.unsigned() });
    candidates.find(|&scalar| holds(scalar, min, max)).unwrap_or(if min < 0 { Scalar::Long } else { Scalar::ULong })
}

/// The value and type of an enumerator without `=` that follows one with `value`.
fn successor(value: i128, scalar: Scalar) -> (i128, Scalar) {
    let scalar = match scalar {
        _ if value < *scalar.range().end() => scalar,
        Scalar::Int => Scalar::Long,
        _ => Scalar::ULong,
    };
    (value + 1, scalar)
}
