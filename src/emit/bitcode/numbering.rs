//! The position of each type, value and piece of metadata in the file.

use crate::base::{Arena, Id};
use crate::ir::{
    AsmId, Constant, ConstantKind, FunctionId, GlobalId, Metadata, MetadataId, Module, Op, Type, TypeKind,
};

const UNSEEN: u32 = u32::MAX;
/// A named struct whose fields are being numbered.
const OPEN: u32 = u32::MAX - 1;

/// The order of types is: the module's own, `metadata`, then a pointer for each piece of assembly. The order of values
/// is: globals, functions, the `i32 1` that counts an `alloca`, constants, assembly. All constants belong to the
/// module, not to a body.
pub struct Numbering<'m> {
    module: &'m Module,
    pub type_order: Vec<Type>,
    types: Vec<u32>,
    /// The constants that something uses, without the addresses of globals and functions.
    pub constant_order: Vec<Constant>,
    constants: Vec<u32>,
    first_asm: u32,
    metadata: Arena<MetadataId, u32>,
}

impl<'m> Numbering<'m> {
    pub fn new(module: &'m Module) -> Self {
        let mut count = 0;
        let metadata = module.metadata.iter().map(|(_, metadata)| {
            let number = count;
            count += u32::from(!matches!(metadata, Metadata::Constant(_)));
            number
        });
        let mut numbering = Self {
            module,
            type_order: Vec::with_capacity(module.types.iter().len()),
            types: vec![UNSEEN; module.types.iter().len()],
            constant_order: Vec::new(),
            constants: vec![UNSEEN; module.constants.iter().len()],
            first_asm: 0,
            metadata: metadata.collect(),
        };
        module.types.iter().for_each(|(ty, _)| numbering.add_type(ty));
        numbering.add_constants();
        numbering
    }

    /// Numbers a type after its parts. Only a named struct may be mentioned ahead of its record.
    fn add_type(&mut self, ty: Type) {
        if self.types[ty.index()] != UNSEEN {
            return;
        }
        let types = &self.module.types;
        match &types[ty] {
            &(TypeKind::Vector(part, _) | TypeKind::Array(part, _) | TypeKind::Pointer(part, _)) => self.add_type(part),
            TypeKind::Function(signature) => {
                signature.parameters.iter().chain([&signature.result]).for_each(|&part| self.add_type(part));
            }
            TypeKind::Named(_) => self.types[ty.index()] = OPEN,
            _ => {}
        }
        types.fields(ty).iter().flat_map(|fields| &fields.types).for_each(|&field| self.add_type(field));
        // A cycle through a struct may have come back to this type and numbered it.
        if self.types[ty.index()] >= OPEN {
            self.types[ty.index()] = self.type_order.len() as u32;
            self.type_order.push(ty);
        }
    }

    fn add_constants(&mut self) {
        let (module, used) = (self.module, used_constants(self.module));
        let mut next = self.one() as u32 + 1;
        for (constant, _, kind) in module.constants.iter() {
            self.constants[constant.index()] = match *kind {
                ConstantKind::Global(global) => self.global(global) as u32,
                ConstantKind::Function(function) => self.function(function) as u32,
                _ if !used[constant.index()] => continue,
                _ => {
                    self.constant_order.push(constant);
                    next += 1 + half_data(module, constant).map_or(0, |halves| halves.len() as u32);
                    next - 1
                }
            };
        }
        self.first_asm = next;
    }

    #[inline]
    pub fn ty(&self, ty: Type) -> u64 {
        self.types[ty.index()].into()
    }

    pub fn metadata_type(&self) -> u64 {
        self.types.len() as u64
    }

    pub fn asm_type(&self, asm: AsmId) -> u64 {
        self.metadata_type() + 1 + asm.index() as u64
    }

    pub fn global(&self, global: GlobalId) -> u64 {
        global.index() as u64
    }

    #[inline]
    pub fn function(&self, function: FunctionId) -> u64 {
        (self.module.globals.len() + function.index()) as u64
    }

    pub fn one(&self) -> u64 {
        (self.module.globals.len() + self.module.functions.len()) as u64
    }

    #[inline]
    pub fn constant(&self, constant: Constant) -> u64 {
        self.constants[constant.index()].into()
    }

    /// The numbers of a constant's type and of the constant.
    pub fn typed(&self, constant: Constant) -> [u64; 2] {
        [self.ty(self.module.constants.type_of(constant)), self.constant(constant)]
    }

    pub fn asm(&self, asm: AsmId) -> u64 {
        u64::from(self.first_asm) + asm.index() as u64
    }

    /// The number of a function's first parameter.
    #[inline]
    pub fn first_local(&self) -> u64 {
        u64::from(self.first_asm) + self.module.asms.len() as u64
    }

    pub fn metadata(&self, metadata: MetadataId) -> u64 {
        self.metadata[metadata].into()
    }
}

/// The elements of a `Data` array of `half`. LLVM 3.2 has no record for one, so each becomes a constant of its own,
/// numbered just before the array.
pub fn half_data(module: &Module, constant: Constant) -> Option<&[[u8; 2]]> {
    let ConstantKind::Data(bytes) = &module.constants[constant] else { return None };
    matches!(module.types[module.constants.type_of(constant)], TypeKind::Array(Type::HALF, _))
        .then(|| bytes.as_chunks().0)
}

fn used_constants(module: &Module) -> Vec<bool> {
    let mut used = vec![false; module.constants.iter().len()];
    let mut mark = |constant: Constant| used[constant.index()] = true;
    module.globals.values().iter().filter_map(|global| global.initializer).for_each(&mut mark);
    for (_, metadata) in module.metadata.iter() {
        if let Metadata::Constant(constant) = *metadata {
            mark(constant);
        }
    }
    for body in module.functions.values().iter().filter_map(|function| function.body.as_ref()) {
        for inst in body.insts.values() {
            body.operands(inst.op, |value| value.constant().into_iter().for_each(&mut mark));
            if let Op::Switch(_, switch) = inst.op {
                body.switches[switch].cases.iter().for_each(|&(case, _)| mark(case));
            }
        }
    }
    for index in (0..used.len()).rev() {
        match &module.constants[Constant::new(index)] {
            _ if !used[index] => {}
            ConstantKind::Aggregate(parts) | ConstantKind::Gep(parts) => {
                parts.iter().for_each(|part| used[part.index()] = true);
            }
            ConstantKind::Cast(_, operand) => used[operand.index()] = true,
            _ => {}
        }
    }
    used
}
