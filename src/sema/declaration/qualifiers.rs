//! Type qualifiers (C99 6.7.3), address space qualifiers (OpenCL C 6.7) and access qualifiers (OpenCL C 6.8).

use super::attributes::address_space_qualifier;
use crate::base::List;
use crate::sema::{Sema, rules};
use crate::source::Span;
use crate::syntax::ast::{Modifier, Specifier, SpecifierKind};
use crate::target::Requirement;
use crate::types::{Access, Image, Kind, Qualifiers, Space, Type};

fn type_qualifier(modifier: Modifier) -> Option<Qualifiers> {
    match modifier {
        Modifier::Const => Some(Qualifiers::CONST),
        Modifier::Volatile => Some(Qualifiers::VOLATILE),
        Modifier::Restrict => Some(Qualifiers::RESTRICT),
        _ => None,
    }
}

fn address_space(modifier: Modifier) -> Option<Space> {
    match modifier {
        Modifier::Global => Some(Space::Global),
        Modifier::Local => Some(Space::Local),
        Modifier::Constant => Some(Space::Constant),
        Modifier::Private => Some(Space::Private),
        Modifier::Generic => Some(Space::Generic),
        _ => None,
    }
}

fn access_qualifier(modifier: Modifier) -> Option<Access> {
    match modifier {
        Modifier::ReadOnly => Some(Access::ReadOnly),
        Modifier::WriteOnly => Some(Access::WriteOnly),
        Modifier::ReadWrite => Some(Access::ReadWrite),
        _ => None,
    }
}

impl Sema<'_> {
    /// Applies the qualifiers that follow a `*`, or stand in the brackets of an array parameter.
    pub(super) fn qualify_pointer(&mut self, ty: Type, list: List<Specifier>) -> Type {
        let list = &self.ast.specifiers[list];
        for specifier in list.iter().filter(|_| !ty.is_error()) {
            if matches!(specifier.kind, SpecifierKind::Modifier(modifier) if access_qualifier(modifier).is_some()) {
                self.misplaced_access_qualifier(ty, specifier.span);
            }
        }
        self.apply_qualifiers(ty, list)
    }

    /// Applies the type qualifiers and address space qualifiers in `list`.
    pub(super) fn apply_qualifiers(&mut self, mut ty: Type, list: &[Specifier]) -> Type {
        // Repeating a typedef's qualifier is no duplicate.
        let mut written = Qualifiers::empty();
        for &Specifier { kind, span } in list {
            let modifier = match kind {
                _ if ty.is_error() => break,
                SpecifierKind::Modifier(modifier) => modifier,
                SpecifierKind::Attribute { name, .. } if let Some(it) = address_space_qualifier(&self.names[name]) => {
                    it
                }
                _ => continue,
            };
            match (type_qualifier(modifier), address_space(modifier)) {
                (Some(qualifier), _) if written.contains(qualifier) => self.duplicate_specifier(modifier, span),
                (Some(Qualifiers::RESTRICT), _) if self.types().pointee(self.types().innermost(ty)).is_none() => {
                    let message = format!("`restrict` requires a pointer type, not {}", self.show(ty.unqualified()));
                    self.report(&rules::INVALID_SPECIFIER, span, message).help("write it after the `*`");
                }
                (Some(qualifier), _) => (ty, written) = (ty.with(qualifier), written | qualifier),
                (_, Some(space)) if ty.space() == Some(space) => self.duplicate_specifier(modifier, span),
                (_, Some(space)) => ty = self.apply_address_space(ty, space, span),
                (None, None) => {}
            }
        }
        ty
    }

    fn apply_address_space(&mut self, ty: Type, space: Space, span: Span) -> Type {
        if let Some(old) = ty.space() {
            let message = format!("conflicting address spaces `{old}` and `{space}`");
            return self.reject_type(&rules::ADDRESS_SPACE, span, message);
        }
        if matches!(self.kind(ty), Kind::Function(_)) {
            return self.reject_type(&rules::ADDRESS_SPACE, span, "a function type cannot have an address space");
        }
        let construct = |_: &Self| "the `generic` address space".to_owned();
        if space == Space::Generic && !self.require(Requirement::GENERIC_SPACE, span, construct) {
            return Type::ERROR;
        }
        ty.in_space(space)
    }

    /// Applies `pipe` and the access qualifier in `list`. The default is `read_only`.
    pub(super) fn apply_access_qualifiers(&mut self, mut ty: Type, list: &[Specifier], whole: Span) -> Type {
        let mut written: Option<(Access, Span)> = None;
        for &Specifier { kind, span } in list {
            let SpecifierKind::Modifier(modifier) = kind else { continue };
            if modifier == Modifier::Pipe {
                ty = self.pipe_type(ty, span);
            }
            let Some(access) = access_qualifier(modifier) else { continue };
            match written.replace((access, span)) {
                Some((old, _)) if old == access => self.duplicate_specifier(modifier, span),
                Some((old, _)) => {
                    let message = format!("conflicting access qualifiers `{old}` and `{access}`");
                    return self.reject_type(&rules::ACCESS_QUALIFIER, span, message);
                }
                None => {}
            }
        }
        let (access, span) = written.unwrap_or((Access::ReadOnly, whole));
        match self.kind(ty) {
            Kind::Error => ty,
            // A typedef fixes the access qualifier.
            Kind::Image(_, old) | Kind::Pipe(_, old) if self.types().typedef_of(ty).is_some() => {
                if written.is_some() && old != access {
                    let message = format!("the typedef {} already has the access qualifier `{old}`", self.show(ty));
                    self.report(&rules::ACCESS_QUALIFIER, span, message)
                        .help("put the access qualifier in the typedef");
                }
                ty
            }
            Kind::Image(image, _) => self.image_type(image, access, span),
            // OpenCL C 6.15.18.
            Kind::Pipe(..) if access == Access::ReadWrite => {
                self.reject_type(&rules::ACCESS_QUALIFIER, span, "a pipe must be `read_only` or `write_only`")
            }
            Kind::Pipe(packet, _) => self.unit.types.intern(Kind::Pipe(packet, access)),
            _ => {
                if written.is_some() {
                    self.misplaced_access_qualifier(ty, span);
                }
                ty
            }
        }
    }

    fn image_type(&mut self, image: Image, access: Access, span: Span) -> Type {
        match (access, image) {
            (Access::ReadWrite, _) => {
                self.require(Requirement::READ_WRITE_IMAGES, span, |_| "a `read_write` image".to_owned());
            }
            (Access::WriteOnly, Image::D3) => {
                self.require(Requirement::IMAGE_3D_WRITES, span, |_| "a `write_only image3d_t`".to_owned());
            }
            _ => {}
        }
        self.unit.types.intern(Kind::Image(image, access))
    }

    fn pipe_type(&mut self, packet: Type, span: Span) -> Type {
        if !self.require(Requirement::PIPES, span, |_| "`pipe`".to_owned()) || packet.is_error() {
            return Type::ERROR;
        }
        self.unit.types.intern(Kind::Pipe(packet.unqualified(), Access::ReadOnly))
    }

    fn misplaced_access_qualifier(&mut self, ty: Type, span: Span) {
        let message = format!("an access qualifier requires an image or pipe type, not {}", self.show(ty));
        self.report(&rules::ACCESS_QUALIFIER, span, message).help("a buffer that is only read is `global const`");
    }
}
