//! Kernel attributes and argument information.

use super::ModuleBuilder;
use super::types::{access_of, space_of};
use crate::hir::{self, FunctionFlags};
use crate::ir::{self, ArgumentQualifiers};
use crate::types::{Kind, Qualifiers, Space, Type};

/// Argument info counts address spaces as SPIR does, whatever the target.
fn spir_number(space: Space) -> ir::AddressSpace {
    match space {
        Space::Private => 0,
        Space::Global => 1,
        Space::Constant => 2,
        Space::Local => 3,
        Space::Generic => 4,
    }
}

impl ModuleBuilder<'_> {
    pub fn kernel(&mut self, function: &hir::Function, body: &hir::Body) -> ir::Kernel {
        let literal = function.flags.contains(FunctionFlags::BLOCK).then(|| ir::Argument {
            name: "block_literal".to_owned(),
            space: spir_number(Space::Generic),
            access: None,
            type_name: "void*".to_owned(),
            base_type_name: "void*".to_owned(),
            qualifiers: ArgumentQualifiers::empty(),
        });
        let parameters = body.parameters.iter().map(|&local| self.argument(&body.locals[local]));
        let (arguments, hints) = (literal.into_iter().chain(parameters).collect(), function.kernel_attributes);
        ir::Kernel {
            arguments,
            required_size: hints.required_size,
            size_hint: hints.size_hint,
            vector_type: hints.vector_type.map(|ty| (self.value_type(ty), self.sign(ty) == ir::Sign::Signed)),
            sub_group_size: hints.sub_group_size,
            is_exported: !self.options.is_whole_program && !function.flags.contains(FunctionFlags::BLOCK),
        }
    }

    fn argument(&self, parameter: &hir::Local) -> ir::Argument {
        let ty = parameter.ty;
        let mut qualifiers = ArgumentQualifiers::empty();
        // `shown` is the type that is named, and `qualified` the one whose `const` and `volatile` count, which
        // `CL_KERNEL_ARG_TYPE_QUALIFIER` reports only for what a pointer points to.
        let (space, access, shown, qualified) = match self.types.kind(ty) {
            Kind::Pointer(pointee) => {
                qualifiers.set(ArgumentQualifiers::RESTRICT, ty.qualifiers().contains(Qualifiers::RESTRICT));
                (space_of(pointee), None, pointee, pointee)
            }
            Kind::Image(_, access) => (Space::Global, Some(access), self.types.canonical_unqualified(ty), Type::VOID),
            Kind::Pipe(packet, access) => {
                qualifiers |= ArgumentQualifiers::PIPE;
                (Space::Global, Some(access), packet, Type::VOID)
            }
            kind => {
                // Runtimes know a sampler by the name of its type, so no typedef may hide it.
                let shown = if matches!(kind, Kind::Opaque(_)) { self.types.canonical_unqualified(ty) } else { ty };
                (Space::Private, None, shown, Type::VOID)
            }
        };
        qualifiers.set(ArgumentQualifiers::CONST, qualified.is_const() || space == Space::Constant);
        qualifiers.set(ArgumentQualifiers::VOLATILE, qualified.is_volatile());
        let spell = |shown: Type| match self.types.kind(ty) {
            Kind::Image(image, _) => image.to_string(),
            Kind::Pointer(_) => self.types.display(shown.unqualified(), &self.cx.names) + "*",
            _ => self.types.display(shown.unqualified(), &self.cx.names),
        };
        // The Khronos generator makes up a tag from the typedef of a record that has none.
        let made_up_tag = match self.types.record(shown) {
            Some(record) if self.is_khronos() && !record.has_tag && record.name.is_some() => {
                if record.is_union {
                    "union __"
                } else {
                    "struct __"
                }
            }
            _ => "",
        };
        ir::Argument {
            name: parameter.name.map_or("", |name| &self.cx.names[name]).to_owned(),
            space: spir_number(space),
            access: access.map(access_of),
            type_name: spell(shown),
            base_type_name: made_up_tag.to_owned() + &spell(self.types.canonical_unqualified(shown)),
            qualifiers,
        }
    }
}
