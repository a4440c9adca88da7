//! What a kernel's signature may hold: only what a host can pass.

use rustc_hash::FxHashSet;

use crate::hir::{FunctionId, Linkage, Local};
use crate::sema::{Sema, rules};
use crate::syntax::ast::Word;
use crate::target::Version;
use crate::types::{Field, Kind, Opaque, RecordId, Scalar, Space, Type};

/// Why a host cannot pass a type.
struct Fault {
    reason: String,
    help: Option<&'static str>,
    /// The innermost member that is to blame.
    member: Option<Field>,
}

impl Sema<'_> {
    pub(super) fn kernel(&mut self, name: Word, id: FunctionId, parameters: Option<&[Local]>) {
        let function = &self.unit.functions[id];
        let (linkage, signature) = (function.linkage, self.types().signature(function.signature).clone());
        if linkage == Linkage::Internal {
            self.report(&rules::INVALID_KERNEL, name.span, "a kernel cannot be `static`");
        } else {
            self.unit.functions[id].linkage = Linkage::External;
        }
        if !self.types().is_void(signature.result) && !signature.result.is_error() {
            let message = format!("a kernel must return `void`, not {}", self.show(signature.result));
            self.report(&rules::INVALID_KERNEL, name.span, message).help("write the result through a `global` pointer");
        }
        let mut sound = FxHashSet::default();
        for (index, &ty) in signature.parameters.iter().enumerate() {
            let Some(fault) = self.parameter_fault(ty, false, &mut sound) else { continue };
            let span = parameters.map_or(name.span, |parameters| parameters[index].span);
            let message = format!("a kernel cannot take {}: {}", self.show(ty), fault.reason);
            let member = fault.member.map(|field| (field.span, format!("this member is {}", self.show(field.ty))));
            let error = self.report(&rules::KERNEL_PARAMETER, span, message);
            error.help = fault.help.map(str::to_owned);
            if let Some((span, text)) = member {
                error.label(span, text);
            }
        }
    }

    fn parameter_fault(&self, ty: Type, is_member: bool, sound: &mut FxHashSet<RecordId>) -> Option<Fault> {
        let fault = |reason: &str, help| Some(Fault { reason: reason.to_owned(), help, member: None });
        let shares_memory = self.options.version >= Version::V2_0;
        match self.kind(ty) {
            Kind::Pointer(_) if is_member && !shares_memory => {
                fault("it holds a pointer, which needs OpenCL C 2.0", Some("pass the buffer as a parameter of its own"))
            }
            Kind::Pointer(pointee) if matches!(pointee.space(), Some(Space::Private | Space::Generic)) => fault(
                "a pointer from the host must point to `global`, `constant` or `local` memory",
                Some("a buffer is `global`"),
            ),
            Kind::Pointer(pointee) if self.types().pointee(pointee).is_some() => match shares_memory {
                true => self.parameter_fault(pointee, false, sound),
                false => fault("a pointer to a pointer needs OpenCL C 2.0", None),
            },
            _ if self.is_address_sized(ty) => {
                fault("the size of `size_t` and its kin depends on the device", Some("use `uint` or `ulong`"))
            }
            Kind::Scalar(Scalar::Bool) => {
                fault("the size of `bool` depends on the device", Some("use `int` or `uchar`"))
            }
            Kind::Scalar(Scalar::Half) if !self.tables.pragmas.half_enabled => {
                fault("`half` needs `cl_khr_fp16` to be enabled", None)
            }
            Kind::Opaque(Opaque::Event | Opaque::ReserveId) => fault("the host has no such values", None),
            Kind::Array(element, _) => self.parameter_fault(element, true, sound),
            Kind::Record(id) if sound.insert(id) => {
                let found = self.types().records[id].fields.iter().find_map(|field| {
                    let fault = self.parameter_fault(field.ty, true, sound)?;
                    Some(Fault { member: fault.member.or(Some(*field)), ..fault })
                });
                found.inspect(|_| _ = sound.remove(&id))
            }
            _ => None,
        }
    }

    fn is_address_sized(&self, ty: Type) -> bool {
        let mut aliases =
            std::iter::successors(self.types().typedef_of(ty), |alias| self.types().typedef_of(alias.target));
        aliases.any(|alias| matches!(&self.cx.names[alias.name], "size_t" | "ptrdiff_t" | "intptr_t" | "uintptr_t"))
    }
}
