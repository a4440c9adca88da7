//! Declaration specifiers: the storage class (C99 6.7.1), the type specifiers (6.7.2) and function specifiers (6.7.4).

use super::Attributes;
use crate::base::List;
use crate::hir::FunctionFlags;
use crate::sema::reporter::suggest_spelling;
use crate::sema::{Entity, Sema, rules, warnings};
use crate::source::Span;
use crate::syntax::ast::{Basic, Ident, Modifier, Specifier, SpecifierKind, TypeOrExpr};
use crate::target::{Requirement, Version};
use crate::types::{Kind, Scalar, Space, Type};

#[derive(Clone, Copy)]
pub struct Specifiers {
    pub ty: Type,
    pub storage: Option<(Modifier, Span)>,
    pub inline: Option<Span>,
    pub kernel: Option<Span>,
    pub attributes: Attributes,
    /// Whether they contain a struct, union or enum specifier.
    pub has_tag: bool,
    /// `__auto_type`: the type comes from the initializer, and `ty` is `void` with the qualifiers.
    pub is_inferred: bool,
}

impl Specifiers {
    pub fn storage(&self) -> Option<Modifier> {
        self.storage.map(|(class, _)| class)
    }
}

/// The keywords of a basic type, such as `unsigned long int`, as far as they have been read.
#[derive(Default)]
struct TypeKeywords {
    base: Option<Basic>,
    sign: Option<Basic>,
    is_short: bool,
    longs: u8,
    span: Option<Span>,
}

impl TypeKeywords {
    /// Returns false for a second base type, or the opposite sign.
    fn add(&mut self, keyword: Basic, span: Span) -> bool {
        self.span = Some(self.span.map_or(span, |first| first.to(span)));
        match keyword {
            Basic::Signed | Basic::Unsigned => return self.sign.replace(keyword).is_none_or(|old| old == keyword),
            Basic::Short => self.is_short = true,
            Basic::Long => self.longs = self.longs.saturating_add(1),
            // `_Complex` overrides its real type, so that it gets a message of its own.
            _ if self.base == Some(Basic::Complex) => {}
            _ => return self.base.replace(keyword).is_none() || keyword == Basic::Complex,
        }
        true
    }

    /// The combinations of C99 6.7.2, with the types of OpenCL C 6.3.1.
    fn resolve(&self) -> Option<Type> {
        let scalar = match (self.base, self.is_short, self.longs) {
            (Some(Basic::Void | Basic::AutoType), false, 0) => return self.sign.is_none().then_some(Type::VOID),
            (Some(Basic::Bool), false, 0) => Scalar::Bool,
            (Some(Basic::Char), false, 0) => Scalar::Char,
            (Some(Basic::Half), false, 0) => Scalar::Half,
            (Some(Basic::Float), false, 0) => Scalar::Float,
            (Some(Basic::Double), false, 0 | 1) => Scalar::Double,
            (Some(Basic::Int) | None, false, 0) => Scalar::Int,
            (Some(Basic::Int) | None, true, 0) => Scalar::Short,
            (Some(Basic::Int) | None, false, 1 | 2) => Scalar::Long,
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
    /// `has_no_declarator` makes `struct s;` declare a new type (C99 6.7.2.3), and allows the type to be missing.
    pub(super) fn specifiers(&mut self, list: List<Specifier>, whole: Span, has_no_declarator: bool) -> Specifiers {
        let list = &self.ast.specifiers[list];
        let mut result = Specifiers {
            ty: Type::ERROR,
            storage: None,
            inline: None,
            kernel: None,
            attributes: Attributes::default(),
            has_tag: false,
            is_inferred: false,
        };
        let mut keywords = TypeKeywords::default();
        // The type from a specifier that stands alone, such as a typedef name.
        let mut named_type = None;
        let mut may_have_qualifiers = false;
        let mut rest = list;
        while let [specifier, after @ ..] = rest {
            rest = after;
            let (span, had_type) = (specifier.span, named_type.is_some() || keywords.span.is_some());
            let ty = match specifier.kind {
                SpecifierKind::Basic(keyword) if named_type.is_none() && keywords.add(keyword, span) => continue,
                // C has neither keyword, so ported code may use them as names.
                SpecifierKind::Basic(keyword @ (Basic::Half | Basic::Bool))
                    if had_type && rest.is_empty() && !result.has_tag =>
                {
                    self.report(
                        &rules::INVALID_TYPE,
                        span,
                        format!("`{keyword}` is a keyword and cannot be used as a name"),
                    );
                    named_type = Some(Type::ERROR);
                    continue;
                }
                SpecifierKind::Basic(_) => Type::ERROR,
                SpecifierKind::Named(symbol) => self.typedef_name(Ident { symbol, span }),
                SpecifierKind::Tag(tag) => {
                    result.has_tag = true;
                    self.tag_specifier(tag, span, &mut rest, has_no_declarator)
                }
                SpecifierKind::Typeof(operand) => self.type_of(operand),
                // OpenCL C 6.15.12.10.
                SpecifierKind::Atomic(_) => {
                    self.report(&rules::INVALID_TYPE, span, "`_Atomic` is not supported in OpenCL C")
                        .help("use a type such as `atomic_int`");
                    Type::ERROR
                }
                SpecifierKind::Modifier(modifier) => {
                    if modifier == Modifier::Pipe && had_type {
                        self.report(&rules::INVALID_TYPE, span, "`pipe` must come before its packet type");
                    }
                    may_have_qualifiers |= !self.storage_or_function_specifier(modifier, span, list, &mut result);
                    continue;
                }
                SpecifierKind::AlignAs(_) | SpecifierKind::Attribute { .. } => {
                    may_have_qualifiers = true;
                    self.attribute(*specifier, &mut result.attributes);
                    continue;
                }
            };
            if had_type && named_type != Some(Type::ERROR) {
                let error = self.report(&rules::INVALID_TYPE, span, "more than one type in a declaration");
                if result.has_tag {
                    error.help("is a `;` missing after the definition before it?");
                }
            }
            named_type = Some(if had_type { Type::ERROR } else { ty });
        }
        result.is_inferred = keywords.base == Some(Basic::AutoType);
        result.ty = match (named_type, keywords.span) {
            (Some(ty), _) => ty,
            (None, Some(span)) => self.basic_type(&keywords, span),
            (None, None) if has_no_declarator => Type::VOID,
            (None, None) => self.reject_type(&rules::INVALID_TYPE, whole, "missing type specifier in a declaration"),
        };
        if may_have_qualifiers || matches!(self.kind(result.ty), Kind::Image(..)) {
            result.ty = self.apply_access_qualifiers(result.ty, list, whole);
            result.ty = self.apply_qualifiers(result.ty, list);
        }
        result
    }

    /// Records a storage class (OpenCL C 6.10) or a function specifier. Returns false for a qualifier.
    fn storage_or_function_specifier(
        &mut self,
        modifier: Modifier,
        span: Span,
        list: &[Specifier],
        into: &mut Specifiers,
    ) -> bool {
        match modifier {
            Modifier::Inline => into.inline = Some(span),
            Modifier::Kernel => into.kernel = Some(span),
            Modifier::NoReturn => into.attributes.flags |= FunctionFlags::NO_RETURN,
            Modifier::Auto | Modifier::Register => {
                let message = format!("the storage class `{modifier}` is not allowed in OpenCL C");
                let error = self.report(&rules::INVALID_SPECIFIER, span, message);
                // Without a type specifier, `auto x = 1;` would become an assignment.
                if list.iter().any(|it| {
                    matches!(it.kind, SpecifierKind::Basic(_) | SpecifierKind::Named(_) | SpecifierKind::Tag(_))
                }) {
                    error.auto_fix("remove it", [(span, String::new())]);
                }
            }
            Modifier::Typedef | Modifier::Extern | Modifier::Static => {
                if modifier != Modifier::Typedef {
                    self.require(Requirement::since(Version::V1_2), span, |_| {
                        format!("the storage class `{modifier}`")
                    });
                }
                match into.storage() {
                    None => into.storage = Some((modifier, span)),
                    Some(old) if old == modifier => self.duplicate_specifier(modifier, span),
                    Some(old) => {
                        let message = format!("conflicting storage classes `{old}` and `{modifier}`");
                        self.report(&rules::INVALID_SPECIFIER, span, message);
                    }
                }
            }
            _ => return false,
        }
        true
    }

    pub(super) fn duplicate_specifier(&mut self, modifier: Modifier, span: Span) {
        self.report(&warnings::DUPLICATE_SPECIFIER, span, format!("duplicate `{modifier}` specifier"))
            .auto_fix("remove it", [(span, String::new())]);
    }

    fn basic_type(&mut self, keywords: &TypeKeywords, span: Span) -> Type {
        let Some(ty) = keywords.resolve() else {
            let message = match keywords.base {
                Some(Basic::Complex) => "complex types are not supported in OpenCL C",
                _ => "invalid combination of type specifiers",
            };
            return self.reject_type(&rules::INVALID_TYPE, span, message);
        };
        match keywords.longs {
            2 => self.warnings().reserved_type("long long", ty, span),
            1 if ty == Type::DOUBLE => self.warnings().reserved_type("long double", ty, span),
            _ => {}
        }
        let requirement = match self.types().scalar(ty) {
            Some(Scalar::Double) => Requirement::DOUBLE,
            Some(Scalar::Long | Scalar::ULong) => Requirement::INT64,
            _ => return ty,
        };
        self.require(requirement, span, |sema| format!("the type {}", sema.show(ty)));
        ty
    }

    /// A typedef name (C99 6.7.7), or the name of a built-in type.
    fn typedef_name(&mut self, name: Ident) -> Type {
        self.index_identifier(name);
        let Some(&binding) = self.scopes.ordinary.find(name.symbol) else {
            return self.builtin_type(name).unwrap_or_else(|| self.unknown_type(name));
        };
        match binding.meaning {
            Entity::Typedef(ty) => ty,
            Entity::Invalid => Type::ERROR,
            _ => {
                let hides_builtin = crate::builtins::is_type_name(&self.names[name.symbol]);
                let label = if hides_builtin { "this declaration hides the built-in type" } else { "declared here" };
                let message = format!("{} is not a type name", self.quote(name.symbol));
                self.report(&rules::UNKNOWN_TYPE, name.span, message).label(binding.name.span, label);
                Type::ERROR
            }
        }
    }

    #[cold]
    pub(super) fn unknown_type(&mut self, Ident { symbol, span }: Ident) -> Type {
        if self.reporter.should_report_undeclared(symbol, self.names) {
            let with_keyword = self.scopes.tags.find(symbol).map(|tag| self.types().display(tag.meaning, self.names));
            let spelling = with_keyword.or_else(|| self.similar_identifier(symbol, true));
            let name = &self.names[symbol];
            let error = self.reporter.report(&rules::UNKNOWN_TYPE, span, format!("unknown type name `{name}`"));
            suggest_spelling(error.undeclared(name.to_owned()), span, spelling);
        }
        Type::ERROR
    }

    /// `typeof`. It drops the implicit `private` of a variable, so that the type can be used in another address space.
    fn type_of(&mut self, operand: TypeOrExpr) -> Type {
        match operand {
            TypeOrExpr::Type(name) => self.type_name(name),
            TypeOrExpr::Expr(operand) => {
                let operand = self.unevaluated_operand(operand);
                let ty = self.ty(operand);
                if ty.space() == Some(Space::Private) { ty.without_space() } else { ty }
            }
        }
    }
}
