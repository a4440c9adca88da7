//! The words before a declarator: base type, qualifiers, storage class and function specifiers.

use super::Attributes;
use crate::base::{List, Symbol};
use crate::hir::FunctionFlags;
use crate::sema::report::suggest_spelling;
use crate::sema::{Entity, Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{Basic, Modifier, Specifier, SpecifierKind, TypeOrExpr};
use crate::target::{Requirement, Version};
use crate::types::{Access, Image, Kind, Qualifiers, Scalar, Space, Type};

#[derive(Clone, Copy)]
pub struct Specifiers {
    pub ty: Type,
    pub storage: Option<(Modifier, Span)>,
    pub inline: Option<Span>,
    pub kernel: Option<Span>,
    pub attributes: Attributes,
    /// Whether they hold `struct`, `union` or `enum`.
    pub has_tag: bool,
    /// `__auto_type`: the type comes from the initialiser, and `ty` holds only qualifiers.
    pub is_inferred: bool,
}

impl Specifiers {
    pub fn storage(&self) -> Option<Modifier> {
        self.storage.map(|(class, _)| class)
    }
}

/// The keywords of a basic type, as far as they have been read.
#[derive(Default)]
struct Words {
    base: Option<Basic>,
    sign: Option<Basic>,
    shorts: u8,
    longs: u8,
    span: Option<Span>,
}

impl Words {
    fn add(&mut self, word: Basic, span: Span) -> bool {
        self.span = Some(self.span.map_or(span, |first| first.to(span)));
        match word {
            Basic::Signed | Basic::Unsigned => return self.sign.replace(word).is_none_or(|old| old == word),
            Basic::Short => self.shorts = 1,
            Basic::Long => self.longs = (self.longs + 1).min(3),
            _ if self.base == Some(Basic::Complex) => {}
            _ => return self.base.replace(word).is_none() || word == Basic::Complex,
        }
        true
    }

    fn resolve(&self) -> Option<Type> {
        let scalar = match (self.base, self.shorts, self.longs) {
            (Some(Basic::Void | Basic::AutoType), 0, 0) => return self.sign.is_none().then_some(Type::VOID),
            (Some(Basic::Bool), 0, 0) => Scalar::Bool,
            (Some(Basic::Char), 0, 0) => Scalar::Char,
            (Some(Basic::Half), 0, 0) => Scalar::Half,
            (Some(Basic::Float), 0, 0) => Scalar::Float,
            (Some(Basic::Double), 0, 0 | 1) => Scalar::Double,
            (Some(Basic::Int) | None, 0, 0) => Scalar::Int,
            (Some(Basic::Int) | None, 1, 0) => Scalar::Short,
            (Some(Basic::Int) | None, 0, 1 | 2) => Scalar::Long,
            _ => return None,
        };
        match self.sign {
            Some(_) if !scalar.is_signed() => None,
            Some(Basic::Unsigned) => Some(Type::scalar(scalar.unsigned())),
            _ => Some(Type::scalar(scalar)),
        }
    }
}

impl Sema<'_> {
    /// `stands_alone` says that no declarator follows, so that `struct s;` declares a new type.
    pub(super) fn specifiers(&mut self, list: List<Specifier>, whole: Span, stands_alone: bool) -> Specifiers {
        let list = &self.ast.specifiers[list];
        let (storage, inline, kernel, attributes, has_tag, is_inferred) = Default::default();
        let mut found = Specifiers { ty: Type::ERROR, storage, inline, kernel, attributes, has_tag, is_inferred };
        let (mut words, mut named, mut is_qualified) = (Words::default(), None, false);
        let mut rest = list;
        while let [Specifier { kind, span }, after @ ..] = rest {
            let (span, had_type) = (*span, named.is_some() || words.span.is_some());
            rest = after;
            let ty = match *kind {
                SpecifierKind::Basic(word) if named.is_none() && words.add(word, span) => continue,
                SpecifierKind::Basic(_) => Type::ERROR,
                SpecifierKind::Named(name) => self.named_type(name, span),
                SpecifierKind::Tag(tag) => {
                    found.has_tag = true;
                    self.tag(tag, span, &mut rest, stands_alone)
                }
                SpecifierKind::Typeof(operand) => self.type_of(operand),
                SpecifierKind::Atomic(_) => self.reject_type(
                    &rules::INVALID_TYPE,
                    span,
                    "OpenCL C has no `_Atomic`; use `atomic_int` or its kin",
                ),
                SpecifierKind::Modifier(modifier) => {
                    if modifier == Modifier::Pipe && had_type {
                        self.report(&rules::INVALID_TYPE, span, "`pipe` stands before the type of its packets");
                    }
                    is_qualified |= !self.declaration_modifier(modifier, span, list, &mut found);
                    continue;
                }
                SpecifierKind::AlignAs(_) | SpecifierKind::Attribute { .. } => {
                    is_qualified = true;
                    self.attribute(Specifier { kind: *kind, span }, &mut found.attributes);
                    continue;
                }
            };
            if had_type && named != Some(Type::ERROR) {
                let error = self.report(&rules::INVALID_TYPE, span, "this declaration already has a type");
                if found.has_tag {
                    error.help("is a `;` missing after the definition before it?");
                }
            }
            named = Some(if had_type { Type::ERROR } else { ty });
        }
        found.is_inferred = words.base == Some(Basic::AutoType);
        found.ty = match (named, words.span) {
            (Some(ty), _) => ty,
            (None, Some(span)) => self.basic_type(&words, span),
            (None, None) if stands_alone => Type::VOID,
            (None, None) => self.reject_type(&rules::INVALID_TYPE, whole, "this declaration has no type"),
        };
        if is_qualified || matches!(self.kind(found.ty), Kind::Image(..)) {
            found.ty = self.with_access(found.ty, list, whole);
            found.ty = self.qualify(found.ty, list);
        }
        found
    }

    /// Takes a word that speaks of the declaration. Returns false for one that qualifies the type.
    fn declaration_modifier(
        &mut self,
        modifier: Modifier,
        span: Span,
        list: &[Specifier],
        found: &mut Specifiers,
    ) -> bool {
        match modifier {
            Modifier::Inline => found.inline = Some(span),
            Modifier::Kernel => found.kernel = Some(span),
            Modifier::NoReturn => found.attributes.flags |= FunctionFlags::NO_RETURN,
            Modifier::Auto | Modifier::Register => {
                let error =
                    self.report(&rules::INVALID_SPECIFIER, span, format!("OpenCL C has no `{modifier}` storage class"));
                // Without a type, `auto x = 1;` would become an assignment.
                if list.iter().any(|other| {
                    matches!(other.kind, SpecifierKind::Basic(_) | SpecifierKind::Named(_) | SpecifierKind::Tag(_))
                }) {
                    error.auto_fix("remove it", [(span, String::new())]);
                }
            }
            Modifier::Typedef | Modifier::Extern | Modifier::Static => {
                if modifier != Modifier::Typedef {
                    self.require(Requirement::since(Version::V1_2), span, |_| format!("`{modifier}`"));
                }
                match found.storage() {
                    None => found.storage = Some((modifier, span)),
                    Some(old) if old == modifier => self.repeated(modifier, span),
                    Some(old) => {
                        _ = self.report(&rules::INVALID_SPECIFIER, span, format!("`{modifier}` cannot go with `{old}`"))
                    }
                }
            }
            _ => return false,
        }
        true
    }

    fn repeated(&mut self, modifier: Modifier, span: Span) {
        let warning = self.report(&warnings::DUPLICATE_SPECIFIER, span, format!("`{modifier}` is repeated"));
        warning.auto_fix("remove it", [(span, String::new())]);
    }

    fn basic_type(&mut self, words: &Words, span: Span) -> Type {
        let Some(ty) = words.resolve() else {
            let complex = words.base == Some(Basic::Complex);
            let message = if complex { "OpenCL C has no complex types" } else { "these words name no type together" };
            return self.reject_type(&rules::INVALID_TYPE, span, message);
        };
        if words.longs == 2 || (words.longs == 1 && ty == Type::DOUBLE) {
            self.warn_about_reserved_type(if words.longs == 2 { "long long" } else { "long double" }, ty, span);
        }
        let requirement = match self.types().scalar(ty) {
            Some(Scalar::Double) => Requirement::DOUBLE,
            Some(Scalar::Long | Scalar::ULong) => Requirement::INT64,
            _ => return ty,
        };
        self.require(requirement, span, |sema| sema.show(ty));
        ty
    }

    fn named_type(&mut self, name: Symbol, span: Span) -> Type {
        self.note_name(name, span);
        match self.tables.names.find(name).map(|binding| (binding.meaning, binding.span)) {
            Some((Entity::Typedef(ty), _)) => ty,
            Some((Entity::Invalid, _)) => Type::ERROR,
            Some((_, declared)) => {
                let message = format!("{} is not a type", self.quote(name));
                let hides = crate::builtins::is_type_name(&self.cx.names[name]);
                let label = if hides { "this hides the built-in type" } else { "it is declared here" };
                self.report(&rules::UNKNOWN_TYPE, span, message).label(declared, label);
                Type::ERROR
            }
            None => self.builtin_type(name, span).unwrap_or_else(|| self.unknown_type(name, span)),
        }
    }

    #[cold]
    pub(super) fn unknown_type(&mut self, name: Symbol, span: Span) -> Type {
        if self.is_newly_unknown(name) {
            let tagged = self.tables.tags.find(name).map(|tag| self.types().display(tag.meaning, &self.cx.names));
            let spelling = tagged.or_else(|| self.similar_name(name, true));
            let message = format!("unknown type {}", self.quote(name));
            let identifier = self.cx.names[name].to_owned();
            suggest_spelling(self.report(&rules::UNKNOWN_TYPE, span, message).undeclared(identifier), span, spelling);
        }
        Type::ERROR
    }

    /// The type of a variable loses its implicit `private`, so that `typeof` can declare one elsewhere.
    pub fn type_of(&mut self, operand: TypeOrExpr) -> Type {
        match operand {
            TypeOrExpr::Type(name) => self.type_name(name),
            TypeOrExpr::Expr(operand) => {
                let operand = self.unevaluated(operand);
                let ty = self.ty(operand);
                if ty.space() == Some(Space::Private) { ty.unqualified().with(ty.qualifiers()) } else { ty }
            }
        }
    }

    /// Applies `pipe` and the access qualifiers in `list`.
    fn with_access(&mut self, mut ty: Type, list: &[Specifier], whole: Span) -> Type {
        let mut given: Option<(Access, Span)> = None;
        let mut is_named = self.types().typedef_of(ty).is_some();
        for &Specifier { kind, span } in list {
            let (modifier, access) = match kind {
                SpecifierKind::Modifier(word @ Modifier::ReadOnly) => (word, Access::ReadOnly),
                SpecifierKind::Modifier(word @ Modifier::WriteOnly) => (word, Access::WriteOnly),
                SpecifierKind::Modifier(word @ Modifier::ReadWrite) => (word, Access::ReadWrite),
                SpecifierKind::Modifier(Modifier::Pipe) => {
                    (ty, is_named) = (self.pipe_of(ty, span), false);
                    continue;
                }
                _ => continue,
            };
            match given.replace((access, span)) {
                Some((old, _)) if old == access => self.repeated(modifier, span),
                Some((old, _)) => {
                    return self.reject_type(
                        &rules::ACCESS_QUALIFIER,
                        span,
                        format!("`{access}` cannot go with `{old}`"),
                    );
                }
                None => {}
            }
        }
        let (access, span) = given.unwrap_or((Access::ReadOnly, whole));
        let kind = match self.kind(ty) {
            Kind::Error => return ty,
            Kind::Image(_, old) | Kind::Pipe(_, old) if is_named => {
                if given.is_some() && old != access {
                    let message = format!("{} is already `{old}`", self.show(ty));
                    self.report(&rules::ACCESS_QUALIFIER, span, message)
                        .help("put the access qualifier in the typedef");
                }
                return ty;
            }
            Kind::Image(image, _) => {
                let is_allowed = access != Access::ReadWrite
                    || self.require(Requirement::READ_WRITE_IMAGES, span, |_| "a `read_write` image".to_owned());
                if is_allowed && image == Image::D3 && access == Access::WriteOnly {
                    self.require(Requirement::IMAGE_3D_WRITES, span, |_| "a `write_only image3d_t`".to_owned());
                }
                Kind::Image(image, access)
            }
            Kind::Pipe(..) if access == Access::ReadWrite => {
                return self.reject_type(
                    &rules::ACCESS_QUALIFIER,
                    span,
                    "a pipe is either `read_only` or `write_only`",
                );
            }
            Kind::Pipe(packet, _) => Kind::Pipe(packet, access),
            _ => {
                if given.is_some() {
                    self.misplaced_access(ty, span);
                }
                return ty;
            }
        };
        self.unit.types.intern(kind)
    }

    pub(super) fn misplaced_access(&mut self, ty: Type, span: Span) {
        let message = format!("an access qualifier applies only to an image or a pipe, not to {}", self.show(ty));
        self.report(&rules::ACCESS_QUALIFIER, span, message).help("a buffer that is only read is `global const`");
    }

    fn pipe_of(&mut self, packet: Type, span: Span) -> Type {
        if !self.require(Requirement::PIPES, span, |_| "`pipe`".to_owned()) || packet.is_error() {
            return Type::ERROR;
        }
        self.unit.types.intern(Kind::Pipe(packet.unqualified(), Access::ReadOnly))
    }

    /// Applies the qualifiers and address spaces in `list`.
    pub(super) fn qualify(&mut self, mut ty: Type, list: &[Specifier]) -> Type {
        let mut written = Qualifiers::empty();
        for &Specifier { kind, span } in list {
            let modifier = match kind {
                SpecifierKind::Modifier(modifier) => modifier,
                SpecifierKind::Attribute { name, .. } => match super::attributes::space_of(&self.cx.names[name]) {
                    Some(modifier) => modifier,
                    None => continue,
                },
                _ => continue,
            };
            let (qualifier, space) = match modifier {
                Modifier::Const => (Qualifiers::CONST, None),
                Modifier::Volatile => (Qualifiers::VOLATILE, None),
                Modifier::Restrict => (Qualifiers::RESTRICT, None),
                Modifier::Global => (Qualifiers::empty(), Some(Space::Global)),
                Modifier::Local => (Qualifiers::empty(), Some(Space::Local)),
                Modifier::Constant => (Qualifiers::empty(), Some(Space::Constant)),
                Modifier::Private => (Qualifiers::empty(), Some(Space::Private)),
                Modifier::Generic => (Qualifiers::empty(), Some(Space::Generic)),
                _ => continue,
            };
            if ty.is_error() {
                break;
            } else if written.intersects(qualifier) || (space.is_some() && space == ty.space()) {
                self.repeated(modifier, span);
            } else if let Some(space) = space {
                ty = self.placed_in(ty, space, span);
            } else if modifier == Modifier::Restrict && self.types().pointee(self.types().innermost(ty)).is_none() {
                let message = format!("`restrict` applies only to a pointer, not to {}", self.show(ty.unqualified()));
                self.report(&rules::INVALID_SPECIFIER, span, message).help("write it after the `*`");
            } else {
                (ty, written) = (ty.with(qualifier), written | qualifier);
            }
        }
        ty
    }

    fn placed_in(&mut self, ty: Type, space: Space, span: Span) -> Type {
        if let Some(old) = ty.space() {
            return self.reject_type(
                &rules::ADDRESS_SPACE,
                span,
                format!("a type cannot be both `{old}` and `{space}`"),
            );
        }
        if matches!(self.kind(ty), Kind::Function(_)) {
            return self.reject_type(&rules::ADDRESS_SPACE, span, "a function type cannot have an address space");
        }
        if space == Space::Generic && !self.require(Requirement::GENERIC_SPACE, span, |_| "`generic`".to_owned()) {
            return Type::ERROR;
        }
        ty.in_space(space)
    }
}
