//! The blocks of a module, in the order that LLVM 3.2 reads them.

use std::iter::once;

use super::attributes::{self, Positions};
use super::numbering::{Numbering, half_data};
use super::records::{self, Block, Records, alignment, characters, constant, metadata, signed, ty};
use crate::base::OrderedSet;
use crate::ir::{Constant, ConstantKind, Linkage, Metadata, Module, Type, TypeKind};

pub(super) const LOOP_KIND: &str = "llvm.loop";

pub(super) struct Writer<'m> {
    pub module: &'m Module,
    pub records: Records,
    pub numbers: Numbering<'m>,
    pub attributes: Positions,
    /// The names under which metadata is attached.
    pub kinds: OrderedSet<&'static str>,
    /// The number of each instruction of the current body.
    pub locals: Vec<u32>,
}

pub fn write(module: &Module) -> Vec<u8> {
    const RELATIVE_OPERANDS: u64 = 1;
    let mut records = Records::new();
    let block = records.enter(Block::Module);
    records.plain(records::module::VERSION, [RELATIVE_OPERANDS]);
    records.block_info();
    let kinds = module.functions.values().iter().flat_map(|function| {
        let has_loops = function.body.as_ref().is_some_and(|body| !body.loops.is_empty());
        function.metadata.iter().map(|&(kind, _)| kind).chain(has_loops.then_some(LOOP_KIND))
    });
    let (numbers, attributes) = (Numbering::new(module), Positions::default());
    let mut writer = Writer { module, records, numbers, attributes, kinds: kinds.collect(), locals: Vec::new() };
    // LLVM 3.2 has the attributes first, but later ones can name types.
    if module.is_spir() {
        writer.attributes();
        writer.types();
    } else {
        writer.types();
        writer.attributes();
    }
    writer.declarations();
    writer.constants();
    writer.metadata();
    writer.symbols();
    for function in module.functions.values() {
        function.body.iter().for_each(|body| writer.body(function, body));
    }
    writer.records.leave(block);
    writer.records.stream.finish()
}

impl Writer<'_> {
    fn attributes(&mut self) {
        self.attributes = attributes::write(&mut self.records, self.module, &self.numbers);
    }

    fn types(&mut self) {
        let Self { module, records, numbers, .. } = self;
        let block = records.enter(Block::Types);
        records.plain(ty::COUNT, [numbers.metadata_type() + 1 + module.asms.len() as u64]);
        for &ty in &numbers.type_order {
            let fields = module
                .types
                .fields(ty)
                .map(|fields| once(fields.is_packed.into()).chain(fields.types.iter().map(|&field| numbers.ty(field))));
            match module.types[ty] {
                TypeKind::Void => records.plain(ty::VOID, []),
                TypeKind::Int(bits) => records.plain(ty::INTEGER, [bits.into()]),
                TypeKind::Half => records.plain(ty::HALF, []),
                TypeKind::Float => records.plain(ty::FLOAT, []),
                TypeKind::Double => records.plain(ty::DOUBLE, []),
                TypeKind::Vector(element, components) => {
                    records.plain(ty::VECTOR, [components.into(), numbers.ty(element)])
                }
                TypeKind::Array(element, length) => records.plain(ty::ARRAY, [length, numbers.ty(element)]),
                TypeKind::Pointer(pointee, space) => records.plain(ty::POINTER, [numbers.ty(pointee), space.into()]),
                TypeKind::Struct(_) => records.plain(ty::LITERAL_STRUCT, fields.into_iter().flatten()),
                TypeKind::Named(id) => {
                    records.plain(ty::STRUCT_NAME, characters(&module.types.structs[id].name));
                    match fields {
                        Some(fields) => records.plain(ty::NAMED_STRUCT, fields),
                        None => records.plain(ty::OPAQUE, [0]),
                    }
                }
                TypeKind::Opaque(opaque) => {
                    records.plain(ty::STRUCT_NAME, characters(&opaque.to_string()));
                    records.plain(ty::OPAQUE, [0]);
                }
                TypeKind::Function(ref signature) => {
                    let parts = once(&signature.result).chain(&signature.parameters).map(|&part| numbers.ty(part));
                    records.plain(ty::FUNCTION, once(signature.is_variadic.into()).chain(parts));
                }
            }
        }
        records.plain(ty::METADATA, []);
        for asm in module.asms.values() {
            records.plain(ty::POINTER, [numbers.ty(asm.ty), 0]);
        }
        records.leave(block);
    }

    fn declarations(&mut self) {
        let Self { module, records, numbers, attributes, .. } = self;
        records.plain(records::module::TRIPLE, characters(&module.triple));
        records.plain(records::module::DATA_LAYOUT, characters(&module.data_layout));
        let (section, visibility, thread_local, collector) = (0, 0, 0, 0);
        for global in module.globals.values() {
            let ty = numbers.ty(module.constants.type_of(global.address));
            let initializer = global.initializer.map_or(0, |initializer| numbers.constant(initializer) + 1);
            let head = [ty, global.is_constant.into(), initializer, linkage(global.linkage), alignment(global.align)];
            let tail = [section, visibility, thread_local, global.is_mergeable.into()];
            records.plain(records::module::GLOBAL, head.into_iter().chain(tail));
        }
        for (id, function) in module.functions.iter() {
            let ty = numbers.ty(module.constants.type_of(function.address));
            let head = [ty, function.convention as u64, function.body.is_none().into(), linkage(function.linkage)];
            let (align, is_mergeable) = (0, 0);
            let tail = [attributes.functions[id], align, section, visibility, collector, is_mergeable];
            records.plain(records::module::FUNCTION, head.into_iter().chain(tail));
        }
    }

    fn constants(&mut self) {
        let block = self.records.enter(Block::Constants);
        let mut current = Type::I32;
        self.set_type(current);
        self.records.short(&constant::INTEGER, [signed(1)]);
        for constant in std::mem::take(&mut self.numbers.constant_order) {
            let ty = self.module.constants.type_of(constant);
            if let Some(halves) = half_data(self.module, constant) {
                self.half_array(constant, ty, halves);
            } else {
                if ty != current {
                    self.set_type(ty);
                }
                self.constant(constant, ty);
            }
            current = ty;
        }
        for (id, asm) in self.module.asms.iter() {
            self.records.short(&constant::SET_TYPE, [self.numbers.asm_type(id)]);
            let texts = [&asm.template, &asm.constraints].map(|text| once(text.len() as u64).chain(characters(text)));
            self.records.plain(constant::ASM, once(asm.has_side_effects.into()).chain(texts.into_iter().flatten()));
        }
        self.records.leave(block);
    }

    fn set_type(&mut self, ty: Type) {
        self.records.short(&constant::SET_TYPE, [self.numbers.ty(ty)]);
    }

    fn half_array(&mut self, array: Constant, ty: Type, halves: &[[u8; 2]]) {
        self.set_type(Type::HALF);
        halves.iter().for_each(|&half| self.records.plain(constant::FLOAT, [u16::from_le_bytes(half).into()]));
        self.set_type(ty);
        let end = self.numbers.constant(array);
        self.records.plain(constant::AGGREGATE, end - halves.len() as u64..end);
    }

    fn constant(&mut self, id: Constant, ty: Type) {
        let Self { module, records, numbers, .. } = self;
        match &module.constants[id] {
            ConstantKind::Undef => records.plain(constant::UNDEF, []),
            ConstantKind::Int(value) => records.short(&constant::INTEGER, [signed(module.types.signed(ty, *value))]),
            ConstantKind::Float(bits) => records.plain(constant::FLOAT, [*bits]),
            ConstantKind::Aggregate(parts) if !parts.is_empty() => {
                records.plain(constant::AGGREGATE, parts.iter().map(|&part| numbers.constant(part)));
            }
            ConstantKind::Zero | ConstantKind::Aggregate(_) => records.plain(constant::NULL, []),
            ConstantKind::Data(bytes) => match module.types.elements(ty, bytes) {
                (Type::I8, elements) => records.short(&constant::BYTES, elements),
                (_, elements) => records.plain(constant::DATA, elements),
            },
            ConstantKind::Cast(op, operand) => {
                records.plain(constant::CAST, once(*op as u64).chain(numbers.typed(*operand)));
            }
            ConstantKind::Gep(parts) => {
                records.plain(constant::GEP, parts.iter().flat_map(|&part| numbers.typed(part)))
            }
            ConstantKind::Global(_) | ConstantKind::Function(_) => unreachable!("an address has no record"),
        }
    }

    fn metadata(&mut self) {
        let Self { module, records, numbers, kinds, .. } = self;
        let block = records.enter(Block::Metadata);
        for (_, entry) in module.metadata.iter() {
            match entry {
                Metadata::String(text) => records.plain(metadata::STRING, characters(text)),
                Metadata::Constant(_) => {}
                Metadata::Node(operands) => {
                    let pairs = operands.iter().flat_map(|&operand| match module.metadata[operand] {
                        Metadata::Constant(constant) => numbers.typed(constant),
                        _ => [numbers.metadata_type(), numbers.metadata(operand)],
                    });
                    records.plain(metadata::NODE, pairs);
                }
            }
        }
        for (name, nodes) in &module.named_metadata {
            records.plain(metadata::NAME, characters(name));
            records.plain(metadata::NAMED_NODE, nodes.iter().map(|&node| numbers.metadata(node)));
        }
        for (number, kind) in (0..).zip(&*kinds) {
            records.plain(metadata::KIND, once(number).chain(characters(kind)));
        }
        records.leave(block);
    }

    fn symbols(&mut self) {
        let block = self.records.enter(Block::Symbols);
        let globals = self.module.globals.values().iter().map(|global| &global.name);
        let functions = self.module.functions.values().iter().map(|function| &function.name);
        for (number, name) in (0..).zip(globals.chain(functions)) {
            self.records.short(&records::SYMBOL, once(number).chain(characters(name)));
        }
        self.records.leave(block);
    }
}

fn linkage(linkage: Linkage) -> u64 {
    match linkage {
        Linkage::External => 0,
        Linkage::Weak => 1,
        Linkage::Internal => 3,
        Linkage::Private => 9,
    }
}
