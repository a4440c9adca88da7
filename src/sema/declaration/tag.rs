//! Structs, unions and enums.

use std::sync::Arc;

use super::{Attributes, Specifiers};
use crate::base::{List, Symbol};
use crate::hir::Bits;
use crate::sema::{Entity, MAX_OBJECT_SIZE, Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{
    self, Declaration, DeclarationId, Specifier, SpecifierKind, TagBody, TagId, TagKeyword, Word,
};
use crate::types::{Enum, EnumId, Field, Kind, Opaque, Record, RecordId, Scalar, Type};

impl Sema<'_> {
    /// A definition takes the attributes that follow it off `rest`.
    pub(super) fn tag(&mut self, id: TagId, span: Span, rest: &mut &[Specifier], stands_alone: bool) -> Type {
        let tag = self.ast.tags[id];
        let ty = self.tagged_type(tag, span, stands_alone);
        let mut attributes = self.tables.declared_tags.get(&ty).copied().unwrap_or_default();
        self.attributes(tag.attributes, &mut attributes);
        let Some(body) = tag.body else {
            if !tag.attributes.is_empty() {
                self.tables.declared_tags.insert(ty, attributes);
            }
            return ty;
        };
        while let [next @ Specifier { kind: SpecifierKind::Attribute { .. }, .. }, after @ ..] = *rest {
            self.attribute(*next, &mut attributes);
            *rest = after;
        }
        match (body, self.kind(ty)) {
            (TagBody::Members(members), Kind::Record(id)) => self.define_record(id, members, &attributes, span),
            (TagBody::Enumerators(list), Kind::Enum(id)) => {
                if attributes.aligned.is_some() {
                    self.report(&rules::NOT_SUPPORTED, span, "clspir does not support `aligned` on an enum");
                }
                self.define_enum(id, ty, list, attributes.is_packed);
            }
            _ => {}
        }
        ty
    }

    /// The type that a tag refers to or declares.
    fn tagged_type(&mut self, tag: ast::Tag, span: Span, stands_alone: bool) -> Type {
        let tags = &self.tables.tags;
        let declares = tag.body.is_some() || stands_alone;
        let previous = tag
            .name
            .and_then(|name| if declares { tags.find_here(name.symbol) } else { tags.find(name.symbol).copied() });
        if let (Some(name), Some(previous)) = (tag.name, previous) {
            let keyword = match self.types().record(previous.meaning) {
                Some(record) if record.is_union => TagKeyword::Union,
                Some(_) => TagKeyword::Struct,
                None => TagKeyword::Enum,
            };
            if keyword != tag.keyword {
                let message = format!("{} is the tag of {}", self.quote(name.symbol), self.show(previous.meaning));
                self.report(&rules::CONFLICTING_DECLARATION, span, message).label(previous.span, "declared here");
                return Type::ERROR;
            }
            let is_open = self.open_tags.contains(&previous.meaning);
            if tag.body.is_none() || (self.types().layout(previous.meaning).is_none() && !is_open) {
                self.note_tag(name, previous.meaning, previous.span);
                return previous.meaning;
            }
            self.redefinition(name, previous.span);
        }
        let (name, span) = (tag.name.map(|name| name.symbol), tag.name.map_or(span, |name| name.span));
        let (types, has_tag) = (&mut self.unit.types, name.is_some());
        let kind = if tag.keyword == TagKeyword::Enum {
            Kind::Enum(types.enums.push(Enum { name, has_tag, span, scalar: None }))
        } else {
            let is_union = tag.keyword == TagKeyword::Union;
            Kind::Record(types.records.push(Record {
                is_union,
                name,
                has_tag,
                span,
                fields: Arc::default(),
                layout: None,
            }))
        };
        let ty = types.intern(kind);
        if let Some(name) = name {
            self.tables.tags.bind(name, ty, span);
            self.note_tag(Word { symbol: name, span }, ty, span);
        }
        ty
    }

    fn define_record(&mut self, id: RecordId, members: List<DeclarationId>, attributes: &Attributes, written: Span) {
        let ty = self.unit.types.intern(Kind::Record(id));
        self.open_tags.push(ty);
        let mut fields = Vec::new();
        for &member in &self.ast.declaration_lists[members] {
            self.member(member, attributes.is_packed, &mut fields);
        }
        self.open_tags.pop();
        let Record { is_union, span, .. } = self.types().records[id];
        let most = self.pragmas_at(written).pack.unwrap_or(u32::MAX);
        fields.iter_mut().for_each(|field| field.align = field.align.min(most));
        let last = fields.len().saturating_sub(1);
        for field in fields[..last].iter_mut().filter(|_| !is_union) {
            if matches!(self.kind(field.ty), Kind::Array(_, None)) {
                let message = "only the last member may be an array of open length";
                field.ty = self.reject_type(&rules::INVALID_MEMBER, field.span, message);
            }
        }
        let mut layout = self.types().lay_out_fields(&mut fields, is_union, attributes.aligned.unwrap_or(1));
        if layout.size > MAX_OBJECT_SIZE {
            self.too_large(span);
            layout.size = 0;
        }
        let holds_const = |field: &Field| match self.kind(self.types().innermost(field.ty)) {
            Kind::Record(inner) if self.tables.read_only_records.contains(&inner) => true,
            _ => field.ty.is_const(),
        };
        if fields.iter().any(holds_const) {
            self.tables.read_only_records.insert(id);
        }
        let record = &mut self.unit.types.records[id];
        (record.fields, record.layout) = (fields.into(), Some(layout));
        self.index_members(id);
        self.note_members(id);
    }

    /// Makes the members of a complete record known by name, and reports those that share one.
    pub fn index_members(&mut self, id: RecordId) {
        let fields = self.types().records[id].fields.clone();
        for (index, field) in (0..).zip(fields.iter()) {
            let mut pending = vec![*field];
            while let Some(Field { name, ty, span, .. }) = pending.pop() {
                match (name, self.types().record(ty)) {
                    (Some(symbol), _) => match *self.tables.members.entry((id, symbol)).or_insert(index) {
                        first if first == index => {}
                        first => self.redefinition(Word { symbol, span }, fields[first as usize].span),
                    },
                    (None, inner) => pending.extend(inner.into_iter().flat_map(|inner| inner.fields.iter())),
                }
            }
        }
    }

    fn member(&mut self, id: DeclarationId, is_packed: bool, fields: &mut Vec<Field>) {
        let Declaration::Names { specifiers, declarators, span } = self.ast.declarations[id] else {
            return self.declaration(id);
        };
        let specifiers = self.specifiers(specifiers, span, false);
        if let Some((class, span)) = specifiers.storage {
            self.report(&rules::INVALID_SPECIFIER, span, format!("a member cannot be `{class}`"));
        }
        if declarators.is_empty() {
            if specifiers.has_tag && self.types().record(specifiers.ty).is_some_and(|record| !record.has_tag) {
                fields.push(self.field(None, span, specifiers.ty, &specifiers.attributes, is_packed));
            } else if !specifiers.ty.is_error() {
                self.report(&warnings::MISSING_DECLARATIONS, span, "this declares no member");
            }
        }
        for entry in &self.ast.init_declarators[declarators] {
            fields.extend(self.named_member(&specifiers, entry, span, is_packed));
        }
    }

    fn named_member(
        &mut self,
        specifiers: &Specifiers,
        entry: &ast::InitDeclarator,
        whole: Span,
        is_packed: bool,
    ) -> Option<Field> {
        let mut declared = self.declarator(specifiers, entry.declarator);
        self.attributes(entry.attributes, &mut declared.attributes);
        self.apply_type_attributes(&mut declared);
        self.refuse_function_specifiers(specifiers, &declared.attributes);
        let span = declared.name.map_or(whole, |name| name.span);
        if entry.value.is_some() {
            self.report(&rules::INVALID_MEMBER, span, "OpenCL C has no bit-fields")
                .help("use masks and shifts on an integer");
        }
        Some(self.field(Some(declared.name?.symbol), span, declared.ty, &declared.attributes, is_packed))
    }

    fn field(&mut self, name: Option<Symbol>, span: Span, ty: Type, attributes: &Attributes, is_packed: bool) -> Field {
        let is_event = self.kind(ty) == Kind::Opaque(Opaque::Event);
        let ty = match (self.kind(ty), ty.space()) {
            (Kind::Error, _) => Type::ERROR,
            _ if is_event || self.is_handle(ty) => self.reject_type(
                &rules::RESTRICTED_TYPE,
                span,
                format!("a member cannot have the type {}", self.show(ty)),
            ),
            (_, Some(space)) => {
                let message = format!("a member is in the address space of the whole, so it cannot be `{space}`");
                self.reject_type(&rules::ADDRESS_SPACE, span, message)
            }
            (Kind::Array(_, None), _) => ty,
            _ if self.require_complete(ty, span, "a member") => ty,
            _ => Type::ERROR,
        };
        let natural = if is_packed || attributes.is_packed { 1 } else { self.types().align(ty) };
        let align = natural.max(attributes.aligned.unwrap_or(1));
        Field { name, ty, offset: 0, align, span }
    }

    fn define_enum(&mut self, id: EnumId, ty: Type, enumerators: List<ast::Enumerator>, is_packed: bool) {
        self.open_tags.push(ty);
        let (mut next, mut least, mut most, mut values) = ((0, Scalar::Int), 0, 0, Vec::new());
        for enumerator in &self.ast.enumerators[enumerators] {
            // Until the closing brace, one that no `int` holds has the type of its expression.
            let given = enumerator.value.and_then(|value| self.typed_integer_constant(value, "an enumerator's value"));
            let (value, scalar) = match given {
                Some((value, _)) if Scalar::Int.range().contains(&value) => (value, Scalar::Int),
                _ => given.unwrap_or(next),
            };
            (next, least, most) = (successor(value, scalar), value.min(least), value.max(most));
            let Word { symbol, span } = enumerator.name;
            if self.is_fresh(enumerator.name) {
                self.bind(symbol, Entity::Enumerator(Type::scalar(scalar), Bits::new(value as u64)), span);
                values.push((symbol, value));
            }
        }
        self.open_tags.pop();
        if enumerators.is_empty() {
            self.report(&rules::INVALID_TYPE, self.types().enums[id].span, "an enum needs at least one enumerator");
        }
        let sizes =
            [Scalar::Char, Scalar::Short, Scalar::Int, Scalar::Long].into_iter().skip(if is_packed { 0 } else { 2 });
        let mut candidates = sizes.map(|signed| if least < 0 { signed } else { signed.unsigned() });
        let scalar = candidates.find(|scalar| scalar.range().contains(&least) && scalar.range().contains(&most));
        let scalar = scalar.unwrap_or(Scalar::Long);
        self.unit.types.enums[id].scalar = Some(scalar);
        // Enumerators are of type `int`, unless one of them does not fit.
        if ![least, most].iter().all(|value| Scalar::Int.range().contains(value)) {
            for &(name, value) in &values {
                self.tables.names.amend(name, Entity::Enumerator(Type::scalar(scalar), Bits::new(value as u64)));
            }
        }
        self.tables.enumerators.insert(id, values.into());
    }
}

/// The value and type of an enumerator that follows `value` and gives no value of its own.
fn successor(value: i128, scalar: Scalar) -> (i128, Scalar) {
    let scalar = match scalar {
        _ if value < *scalar.range().end() => scalar,
        Scalar::Int => Scalar::Long,
        _ => Scalar::ULong,
    };
    (scalar.widen((value + 1) as u64), scalar)
}
