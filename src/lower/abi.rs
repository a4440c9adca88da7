//! How each target calls functions and passes structs and unions.
//!
//! The rules are clang's, so that the output links with libraries and modules that it has built. SPIR passes every
//! aggregate in memory. NVIDIA does too, but returns it as a value. AMD passes what fits in sixteen registers as
//! values.

use super::ModuleBuilder;
use super::functions::plain;
use crate::ir::{self, Convention, Parameter, ParameterAttributes};
use crate::options::Flags;
use crate::target::{AMDGCN, Abi, Version};
use crate::types::{Kind, RecordId, Signature, Space, Type};

/// The 32-bit registers that AMD has for the arguments of a function, and as many for its result.
const REGISTERS: u64 = 16;

/// How a parameter or a result is passed, in the terms of clang's `ABIArgInfo`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    /// Direct for a scalar, and indirect for an aggregate: through a `byval` or `sret` pointer.
    Default,
    /// An empty record is left out.
    Ignore,
    /// Its bytes, as one value of this type.
    Coerce(ir::Type),
    /// One value for each field of its IR struct.
    Expand(RecordId),
    /// Through a pointer into this space, from which the callee makes its own copy.
    IndirectAliased(Space),
}

impl ModuleBuilder<'_> {
    pub fn convention(&self, is_kernel: bool) -> Convention {
        match (self.options.target.abi, is_kernel) {
            (Abi::Spir, false) => Convention::SpirFunc,
            (Abi::Spir, true) => Convention::SpirKernel,
            (Abi::Amd, true) => Convention::AmdgpuKernel,
            (Abi::Nvidia, true) => Convention::PtxKernel,
            (_, false) => Convention::C,
        }
    }

    /// How `function` passes its result (slot 0) or a parameter (from slot 1 on). A block's first parameter is its
    /// literal.
    #[inline]
    pub fn passing(&self, function: ir::FunctionId, slot: usize) -> Passing {
        self.passings.get(&function).and_then(|slots| slots.get(slot).copied()).unwrap_or(Passing::Default)
    }

    /// Each slot's [`Passing`], or an empty list if the target always uses `Default`.
    pub fn classify(&mut self, signature: &Signature, is_block: bool, is_kernel: bool) -> Vec<Passing> {
        let abi = self.options.target.abi;
        if abi == Abi::Spir || self.is_for_analysis() {
            return Vec::new();
        }
        let mut slots = vec![self.result_passing(signature.result)];
        if abi == Abi::Amd {
            slots.extend(is_block.then_some(Passing::Default));
            let mut free = REGISTERS - if is_block { 2 } else { 0 };
            slots.extend(signature.parameters.iter().map(|&ty| match is_kernel {
                true => self.amd_kernel_argument(ty),
                false => self.amd_argument(ty, &mut free),
            }));
        }
        slots
    }

    fn result_passing(&mut self, ty: Type) -> Passing {
        let is_amd = self.options.target.abi == Abi::Amd;
        match self.types.record(ty) {
            None => Passing::Default,
            Some(_) if is_amd && let Some(small) = self.small_record(ty) => small,
            Some(_) if is_amd && self.registers(ty) > REGISTERS || self.may_lose_bytes(ty) => Passing::Default,
            Some(_) => Passing::Coerce(self.memory_type(ty)),
        }
    }

    fn amd_kernel_argument(&mut self, ty: Type) -> Passing {
        match self.types.record(ty).map(|_| self.only_scalar(ty)) {
            None => Passing::Default,
            Some(Some(scalar)) => Passing::Coerce(self.memory_type(scalar)),
            Some(None) => Passing::IndirectAliased(Space::Constant),
        }
    }

    fn amd_argument(&mut self, ty: Type, free: &mut u64) -> Passing {
        let needed = self.registers(ty);
        let Kind::Record(id) = self.types.kind(ty) else {
            *free = free.saturating_sub(needed);
            return Passing::Default;
        };
        if let Some(small) = self.small_record(ty) {
            if self.only_scalar(ty).is_none() {
                *free = free.saturating_sub(self.types.size(ty).div_ceil(4));
            }
            return small;
        }
        if needed > *free || self.may_lose_bytes(ty) {
            return Passing::IndirectAliased(Space::Private);
        }
        *free -= needed;
        Passing::Expand(id)
    }

    /// How AMD passes a record that wraps one scalar or has at most eight bytes.
    fn small_record(&mut self, ty: Type) -> Option<Passing> {
        Some(Passing::Coerce(match (self.only_scalar(ty), self.types.size(ty)) {
            (_, 0) => return Some(Passing::Ignore),
            (Some(scalar), _) => self.memory_type(scalar),
            (_, ..=2) => ir::Type::I16,
            (_, ..=4) => ir::Type::I32,
            (_, ..=8) => self.array_type(ir::Type::I32, 2),
            _ => return None,
        }))
    }

    /// The one scalar, vector or pointer that fills `ty`.
    fn only_scalar(&self, ty: Type) -> Option<Type> {
        let element = self.types.innermost(ty);
        let only = match self.types.record(element) {
            None => element,
            Some(record) => {
                let mut members = record.fields.iter().filter(|member| self.types.size(member.ty) > 0);
                self.only_scalar(members.next().filter(|_| members.next().is_none())?.ty)?
            }
        };
        (self.types.size(only) == self.types.size(ty)).then_some(only)
    }

    /// How many of AMD's registers a value of the type takes. The count stops once it is known to be too high.
    fn registers(&self, ty: Type) -> u64 {
        match (self.types.record(ty), self.types.components(ty)) {
            (Some(_), _) if self.types.size(ty) == 0 => 0,
            (Some(record), _) => {
                let mut counts = record.fields.iter().map(|member| self.registers(member.ty));
                counts
                    .try_fold(0, |sum, count| Some(sum + count).filter(|&sum| sum <= REGISTERS))
                    .unwrap_or(REGISTERS + 1)
            }
            (_, Some((scalar, components))) if scalar.size() == 2 => components.div_ceil(2).into(),
            (_, Some((scalar, components))) => u64::from(scalar.size().div_ceil(4)) * u64::from(components),
            _ => self.types.size(ty).div_ceil(4),
        }
    }

    /// A value has no padding, and the padding of one member of a union can be the bytes of another. So a record with
    /// such a union stays in memory, although clang passes it as a value.
    pub fn may_lose_bytes(&mut self, ty: Type) -> bool {
        let Kind::Record(id) = self.types.kind(self.types.innermost(ty)) else { return false };
        self.record_layout(id).may_lose_bytes
    }

    /// Appends the IR parameters for one source parameter.
    pub fn passed_as(&mut self, ty: Type, passing: Passing, parameters: &mut Vec<Parameter>) {
        match passing {
            Passing::Default => parameters.push(self.parameter(ty)),
            Passing::Ignore => {}
            Passing::Coerce(coerced) => parameters.push(plain(coerced)),
            Passing::Expand(id) => parameters.extend(self.record_layout(id).fields.types.iter().copied().map(plain)),
            Passing::IndirectAliased(space) => {
                let (usual, ty) = (self.parameter(ty), self.address_type(ty, space));
                parameters.push(Parameter { ty, attributes: ParameterAttributes::BYREF, ..usual });
            }
        }
    }

    /// The string attributes that a GPU's back end needs on a function definition.
    pub fn properties(&self, role: &ir::Role) -> Vec<(&'static str, String)> {
        let options = self.options;
        let mut properties = Vec::new();
        if options.target.abi == Abi::Spir {
            return properties;
        }
        properties.extend(options.processor.map(|processor| ("target-cpu", processor.name.to_owned())));
        if options.flags.contains(Flags::DENORMS_ARE_ZERO) {
            properties.push(("denormal-fp-math-f32", "preserve-sign,preserve-sign".to_owned()));
        }
        let ir::Role::Kernel(kernel) = role else { return properties };
        let is_uniform = options.version < Version::V2_0 || options.flags.contains(Flags::UNIFORM_WORK_GROUP_SIZE);
        properties.push(("uniform-work-group-size", is_uniform.to_string()));
        if options.target.abi == Abi::Amd {
            let required = kernel.required_size.map(|sides| sides.into_iter().fold(1, u32::saturating_mul));
            let range = required.map_or("1,256".to_owned(), |size| format!("{size},{size}"));
            properties.push(("amdgpu-flat-work-group-size", range));
        }
        if *options.target == AMDGCN {
            // The address of the buffer for `printf` is among these.
            let bytes = if options.code_object_version < 5 { 56 } else { 256 };
            properties.push(("amdgpu-implicitarg-num-bytes", bytes.to_string()));
        }
        properties
    }
}
