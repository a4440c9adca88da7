//! Declares the functions that the runtime or LLVM supplies.

use std::fmt::Write;

use super::functions::{Declaration, plain};
use super::types::scalar_type;
use super::{ModuleBuilder, rules};
use crate::base::Id;
use crate::diagnostic::Diagnostic;
use crate::hir;
use crate::ir::builtin::{self, Atomic, AtomicFamily, ImageFunction, Operation};
use crate::ir::{self, Attributes, Intrinsic, Parameter, Role, Sign, TypeKind};
use crate::options::Options;
use crate::source::Span;
use crate::target::Feature;
use crate::types::{Kind, Space, Type};

/// What a function of the runtime that is not in `headers/` implements.
#[derive(Clone, Copy)]
pub enum Callee {
    Intrinsic(hir::Intrinsic),
    Sampler,
    /// A part of `printf` in AMD's device library.
    DeviceLibrary,
}

impl Declaration {
    /// A function of the runtime whose symbol is not mangled.
    pub fn runtime(symbol: &str, callee: Callee, result: ir::Type, parameters: Vec<Parameter>) -> Self {
        let sign = |ty| if [ir::Type::I32, ir::Type::I64].contains(&ty) { Sign::Unsigned } else { Sign::None };
        let signs = parameters.iter().map(|parameter| sign(parameter.ty)).collect();
        let (name, operation, attributes) = match callee {
            Callee::Intrinsic(intrinsic) => (intrinsic.to_string(), intrinsic.operation(), intrinsic.attributes()),
            Callee::Sampler => (symbol.to_owned(), Operation::Sampler, builtin::Attributes::empty()),
            Callee::DeviceLibrary => (symbol.to_owned(), Operation::Vendor, builtin::Attributes::CONVERGENT),
        };
        let role = Role::Builtin(ir::Builtin { name, operation, attributes, result: sign(result), parameters: signs });
        let mut declaration = Self { role, ..Self::new(symbol.to_owned(), plain(result), parameters) };
        declaration.attributes.set(Attributes::CONVERGENT, attributes.contains(builtin::Attributes::CONVERGENT));
        declaration
    }
}

/// Whether a binary would depend on constants or types that `headers/` only stands in for. No binary is written for a
/// device that takes only source, so there it does not matter.
pub fn is_unpublished(builtin: &hir::Builtin, options: &Options) -> bool {
    let features = builtin.needs.features();
    (features.contains(Feature::QcomSubgroupShuffle) || features.contains(Feature::QcomAcceleratedImageOps))
        && options.check_loadable().is_ok()
}

impl ModuleBuilder<'_> {
    pub fn builtin(&mut self, id: hir::BuiltinId, span: Span) -> ir::FunctionId {
        if let Some(known) = self.builtins[id.index()] {
            return known;
        }
        let source = &self.unit.builtins[id];
        let (name, signature) = (&self.cx.names[source.name], self.types.signature(source.signature));
        if is_unpublished(source, self.options) && !self.is_for_analysis() {
            let message = format!("cannot compile `{name}`, as Qualcomm does not publish its binary interface");
            let error = self.errors.push_mut(Diagnostic::new(&rules::UNPUBLISHED_BUILTIN, span, message));
            error.help("give the driver the source, and check that with `--device=adreno`");
        }
        let linked = self.linked_name(name, source.operation, signature.parameters.first());
        let intrinsic = self.options.target.builtin(name).map(|builtin| builtin.intrinsic.to_owned());
        let symbol = intrinsic.unwrap_or_else(|| self.mangle(&linked, source.signature, false));
        let mut declaration = self.declaration(symbol, source.signature, source.flags, None, false);
        let result = self.types.is_aggregate(signature.result).then_some(Sign::None);
        let parameters = result.into_iter().chain(signature.parameters.iter().map(|&ty| self.sign(ty))).collect();
        let hir::Builtin { operation, attributes, .. } = *source;
        if matches!(operation, Operation::Image(ImageFunction::Read | ImageFunction::Write)) {
            declaration.attributes.set(Attributes::NOINLINE, self.hints().keep_images_out_of_line);
        }
        let builtin = ir::Builtin {
            name: name.to_owned(),
            operation,
            attributes,
            result: self.sign(signature.result),
            parameters,
        };
        declaration.role = Role::Builtin(builtin);
        let function = self.declare(declaration, span);
        *self.builtins[id.index()].insert(function)
    }

    /// The unmangled name under which runtimes define a built-in. Records the extension that an `atom_*` function
    /// belongs to.
    fn linked_name(&mut self, name: &str, operation: Operation, first: Option<&Type>) -> String {
        let (Operation::Atomic(AtomicFamily::Extension, atomic), Some(object)) =
            (operation, first.and_then(|&ty| self.types.pointee(ty)))
        else {
            return name.to_owned();
        };
        let extensions = match (self.types.size(object), object.space()) {
            (8, _) => ["cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"],
            (_, Some(Space::Local)) => ["cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics"],
            _ => ["cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics"],
        };
        let is_extended = matches!(atomic, Atomic::Min | Atomic::Max | Atomic::And | Atomic::Or | Atomic::Xor);
        self.used.insert(extensions[usize::from(is_extended)]);
        if !self.options.quirks.rename_int32_atoms || self.types.size(object) == 8 {
            name.to_owned()
        } else {
            name.replacen("atom", "atomic", 1)
        }
    }

    pub fn sign(&self, ty: Type) -> Sign {
        match (self.types.kind(ty), self.components(ty)) {
            (Kind::Pointer(pointee), _) => self.sign(pointee),
            (_, Some((scalar, _))) if scalar.is_signed() => Sign::Signed,
            (_, Some((scalar, _))) if scalar.is_integer() => Sign::Unsigned,
            _ => Sign::None,
        }
    }

    /// The overload of `intrinsic` whose first two operands have these types.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, operands: [ir::Type; 2]) -> ir::FunctionId {
        if let Some(&known) = self.intrinsics.get(&(intrinsic, operands)) {
            return known;
        }
        let ([first, second], size) = (operands, scalar_type(self.size_scalar()));
        let block = vec![first, second, size, ir::Type::I32, ir::Type::I1];
        let (name, overloaded, result, parameters, attributes) = match intrinsic {
            Intrinsic::Memcpy => ("memcpy", vec![first, second, size], ir::Type::VOID, block, Attributes::empty()),
            Intrinsic::Memset => ("memset", vec![first, size], ir::Type::VOID, block, Attributes::empty()),
            Intrinsic::Fmuladd => ("fmuladd", vec![first], first, vec![first; 3], Attributes::READNONE),
            Intrinsic::Trap => ("trap", vec![], ir::Type::VOID, vec![], Attributes::NORETURN),
        };
        let mut name = format!("llvm.{name}");
        for ty in overloaded {
            name.push('.');
            self.write_overload(ty, &mut name);
        }
        let mut declaration = Declaration::new(name, plain(result), parameters.into_iter().map(plain).collect());
        declaration.role = Role::Intrinsic(intrinsic);
        declaration.attributes |= attributes;
        let function = self.declare(declaration, Span::NONE);
        *self.intrinsics.entry((intrinsic, operands)).or_insert(function)
    }

    /// Appends the suffix for `ty` in the name of an overloaded intrinsic.
    fn write_overload(&self, ty: ir::Type, name: &mut String) {
        let (letter, number, inner) = match self.module.types[ty] {
            TypeKind::Pointer(pointee, space) => ('p', space.into(), Some(pointee)),
            TypeKind::Vector(element, components) => ('v', components.into(), Some(element)),
            TypeKind::Int(bits) => ('i', bits.into(), None),
            _ => ('f', self.module.types.bits(ty).unwrap_or(0), None),
        };
        _ = write!(name, "{letter}{number}");
        inner.into_iter().for_each(|inner| self.write_overload(inner, name));
    }
}
