//! The sizes of IR types, and the offsets of their scalars.

use rustc_hash::FxHashMap;

use crate::ir::{self, AddressSpace, Constant, ConstantKind, Type, TypeKind};
use crate::target::Target;
use crate::types::Space;

/// The most components into which an integer vector is split.
const MOST_COMPONENTS: u8 = 4;

pub struct Layout<'a> {
    module: &'a ir::Module,
    target: &'a Target,
    structs: FxHashMap<Type, StructLayout>,
}

struct StructLayout {
    offsets: Vec<u64>,
    size: u64,
    align: u64,
}

/// The part of an aggregate that one node of the graph holds.
#[derive(Clone, Copy)]
pub struct Scalar {
    pub offset: u64,
    pub size: u32,
    pub bits: u8,
}

impl Scalar {
    /// The components of an integer vector.
    pub fn components(count: usize, bits: u8) -> impl Iterator<Item = Self> {
        let size = u32::from(bits).div_ceil(8);
        (0..count as u64).map(move |index| Self { offset: index * u64::from(size), size, bits })
    }
}

impl<'a> Layout<'a> {
    pub fn new(module: &'a ir::Module, target: &'a Target) -> Self {
        Self { module, target, structs: FxHashMap::default() }
    }

    pub fn space(&self, number: AddressSpace) -> Space {
        let (spaces, number) = (&self.target.address_spaces, u32::from(number));
        // NVPTX gives private memory the number of the generic address space.
        let known = [
            (spaces.generic, Space::Generic),
            (spaces.private, Space::Private),
            (spaces.global, Space::Global),
            (spaces.local, Space::Local),
        ];
        known.into_iter().find(|&(known, _)| known == number).map_or(Space::Constant, |(_, space)| space)
    }

    /// What a pointer to memory points to. An image or an event is not such a pointer.
    pub fn pointee(&self, ty: Type) -> Option<(Type, Space)> {
        let (pointee, space) = self.module.types.pointee(ty)?;
        (!matches!(self.module.types[pointee], TypeKind::Opaque(_))).then(|| (pointee, self.space(space)))
    }

    /// How many nodes hold a value of type `ty`, and their width.
    pub fn shape(&self, ty: Type) -> (usize, u8) {
        match self.module.types[ty] {
            TypeKind::Int(bits) => (1, bits),
            TypeKind::Vector(element, count @ ..=MOST_COMPONENTS)
                if let TypeKind::Int(bits) = self.module.types[element] =>
            {
                (count.into(), bits)
            }
            _ => (1, if self.pointee(ty).is_some() { 64 } else { 0 }),
        }
    }

    pub fn size(&mut self, ty: Type) -> u64 {
        self.size_and_align(ty).0
    }

    fn size_and_align(&mut self, ty: Type) -> (u64, u64) {
        let size = match self.module.types[ty] {
            TypeKind::Array(element, length) => {
                let (size, align) = self.size_and_align(element);
                return (size.saturating_mul(length), align);
            }
            TypeKind::Named(_) | TypeKind::Struct(_) => {
                let layout = self.structure(ty);
                return (layout.size, layout.align);
            }
            TypeKind::Vector(element, count) => self.size(element) * u64::from(count).next_power_of_two(),
            TypeKind::Pointer(_, space) if matches!(self.space(space), Space::Private | Space::Local) => {
                (self.target.short_pointer_bits / 8).into()
            }
            TypeKind::Pointer(..) => (self.target.address_bits / 8).into(),
            _ => self.module.types.bits(ty).unwrap_or(8).div_ceil(8).into(),
        };
        (size, size)
    }

    fn structure(&mut self, ty: Type) -> &StructLayout {
        if !self.structs.contains_key(&ty) {
            let mut layout = StructLayout { offsets: Vec::new(), size: 0, align: 1 };
            let fields = self.module.types.fields(ty);
            for &field in fields.iter().flat_map(|fields| &fields.types) {
                let (size, align) = self.size_and_align(field);
                let align = if fields.is_some_and(|fields| fields.is_packed) { 1 } else { align };
                let offset = layout.size.next_multiple_of(align);
                layout.offsets.push(offset);
                // No real object comes near this size, and sums of such sizes cannot overflow.
                (layout.size, layout.align) = (offset.saturating_add(size).min(1 << 48), layout.align.max(align));
            }
            layout.size = layout.size.next_multiple_of(layout.align);
            self.structs.insert(ty, layout);
        }
        &self.structs[&ty]
    }

    /// The type and the offset of an element or a field.
    pub fn member(&mut self, ty: Type, index: u64) -> Option<(Type, u64)> {
        match self.module.types[ty] {
            TypeKind::Array(element, length) => (index < length).then(|| (element, self.size(element) * index)),
            TypeKind::Vector(element, count) => (index < count.into()).then(|| (element, self.size(element) * index)),
            _ => {
                let field = *self.module.types.fields(ty)?.types.get(index as usize)?;
                Some((field, self.structure(ty).offsets[index as usize]))
            }
        }
    }

    /// The scalars of a type in order, unless it has more than `limit` members at all levels.
    pub fn scalars(&mut self, ty: Type, limit: usize) -> Option<Vec<Scalar>> {
        let (mut scalars, mut pending, mut budget) = (Vec::new(), vec![(ty, 0)], limit);
        while let Some((ty, offset)) = pending.pop() {
            let (count, bits) = self.shape(ty);
            if count == 1
                && !matches!(self.module.types[ty], TypeKind::Array(..) | TypeKind::Named(_) | TypeKind::Struct(_))
            {
                scalars.push(Scalar { offset, size: self.size(ty) as u32, bits });
                continue;
            }
            for (member, distance) in (0..).map_while(|index| self.member(ty, index)) {
                budget = budget.checked_sub(1)?;
                pending.push((member, offset + distance));
            }
        }
        scalars.reverse();
        Some(scalars)
    }

    /// Writes a constant to the start of `bytes`, which are zero. Fails if it holds an address.
    pub fn write(&mut self, constant: Constant, bytes: &mut [u8]) -> Option<()> {
        let constants = &self.module.constants;
        let ty = constants.type_of(constant);
        match &constants[constant] {
            ConstantKind::Undef | ConstantKind::Zero => {}
            ConstantKind::Int(bits) | ConstantKind::Float(bits) => {
                let size = self.size(ty) as usize;
                bytes.get_mut(..size)?.copy_from_slice(&bits.to_le_bytes()[..size]);
            }
            ConstantKind::Data(data) => bytes.get_mut(..data.len())?.copy_from_slice(data),
            ConstantKind::Aggregate(members) => {
                for (&member, index) in members.iter().zip(0..) {
                    let (_, offset) = self.member(ty, index)?;
                    self.write(member, bytes.get_mut(offset as usize..)?)?;
                }
            }
            _ => return None,
        }
        Some(())
    }
}
