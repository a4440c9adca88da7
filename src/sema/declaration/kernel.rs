//! The restrictions on a kernel's signature, which admit only what a host can pass (OpenCL C 6.9.1 and 6.11).

use rustc_hash::FxHashSet;

use crate::hir::{FunctionId, Linkage, Local};
use crate::sema::{Sema, rules};
use crate::syntax::ast::Ident;
use crate::target::Version;
use crate::types::{Field, Kind, Opaque, RecordId, Scalar, Space, Type};

/// Why a type cannot be that of a kernel parameter.
struct InvalidType {
    reason: &'static str,
    help: Option<&'static str>,
    /// The innermost member that has the invalid type.
    member: Option<Field>,
}

impl Sema<'_> {
    /// `parameters` is absent if the function type comes from a typedef.
    pub(super) fn check_kernel(&mut self, name: Ident, id: FunctionId, parameters: Option<&[Local]>) {
        let signature = self.types().signature(self.unit.functions[id].signature).clone();
        match &mut self.unit.functions[id].linkage {
            // OpenCL C 6.10.
            Linkage::Internal => _ = self.report(&rules::INVALID_KERNEL, name.span, "a kernel cannot be `static`"),
            linkage => *linkage = Linkage::External,
        }
        // OpenCL C 6.11 (l).
        if !self.types().is_void(signature.result) && !signature.result.is_error() {
            let message = format!("a kernel must return `void`, not {}", self.show(signature.result));
            self.report(&rules::INVALID_KERNEL, name.span, message).help("write the result through a `global` pointer");
        }
        let mut valid_records = FxHashSet::default();
        for (index, &ty) in signature.parameters.iter().enumerate() {
            let Some(invalid) = self.invalid_parameter_type(ty, false, &mut valid_records) else { continue };
            let span = parameters.map_or(name.span, |parameters| parameters[index].span);
            let message = format!("invalid kernel parameter type {}: {}", self.show(ty), invalid.reason);
            let member = invalid.member.map(|field| (field.span, format!("member of type {}", self.show(field.ty))));
            let error = self.report(&rules::KERNEL_PARAMETER, span, message);
            error.help = invalid.help.map(str::to_owned);
            if let Some((span, text)) = member {
                error.label(span, text);
            }
        }
    }

    /// `valid_records` keeps a struct from being visited once for each path to it.
    fn invalid_parameter_type(
        &self,
        ty: Type,
        is_member: bool,
        valid_records: &mut FxHashSet<RecordId>,
    ) -> Option<InvalidType> {
        let invalid = |reason, help| Some(InvalidType { reason, help, member: None });
        let has_shared_virtual_memory = self.options.version >= Version::V2_0;
        match self.kind(ty) {
            Kind::Pointer(_) if is_member && !has_shared_virtual_memory => {
                invalid("a pointer member requires OpenCL C 2.0", Some("pass the buffer as a parameter of its own"))
            }
            // OpenCL C 6.11 (a).
            Kind::Pointer(pointee) if matches!(pointee.space(), Some(Space::Private | Space::Generic)) => invalid(
                "a pointer must point to the `global`, `constant` or `local` address space",
                Some("a buffer is `global`"),
            ),
            Kind::Pointer(pointee) if self.types().pointee(pointee).is_some() => match has_shared_virtual_memory {
                true => self.invalid_parameter_type(pointee, false, valid_records),
                false => invalid("a pointer to a pointer requires OpenCL C 2.0", None),
            },
            // OpenCL C 6.11 (m).
            _ if self.is_pointer_sized_integer(ty) => invalid(
                "the size of `size_t`, `ptrdiff_t`, `intptr_t` and `uintptr_t` depends on the device",
                Some("use `uint` or `ulong`"),
            ),
            Kind::Scalar(Scalar::Bool) => {
                invalid("the size of `bool` depends on the device", Some("use `int` or `uchar`"))
            }
            Kind::Scalar(Scalar::Half) if !self.pragmas.at_start.half_enabled => {
                invalid("`half` requires the `cl_khr_fp16` extension to be enabled", None)
            }
            // OpenCL C 6.11 (r) and (s).
            Kind::Opaque(Opaque::Event | Opaque::ReserveId) => invalid("the host cannot create such a value", None),
            Kind::Array(element, _) => self.invalid_parameter_type(element, true, valid_records),
            Kind::Record(id) if !valid_records.contains(&id) => {
                for field in self.types().records[id].fields.iter() {
                    if let Some(invalid) = self.invalid_parameter_type(field.ty, true, valid_records) {
                        return Some(InvalidType { member: invalid.member.or(Some(*field)), ..invalid });
                    }
                }
                valid_records.insert(id);
                None
            }
            _ => None,
        }
    }

    fn is_pointer_sized_integer(&self, ty: Type) -> bool {
        let types = self.types();
        let mut typedefs = std::iter::successors(types.typedef_of(ty), |typedef| types.typedef_of(typedef.target));
        typedefs.any(|typedef| matches!(&self.names[typedef.name], "size_t" | "ptrdiff_t" | "intptr_t" | "uintptr_t"))
    }
}
