//! Sizes and alignments (OpenCL C 6.3.5). They depend on the target only through the sizes of its pointers.

use super::{Field, Kind, Opaque, Space, Type, Types};

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u64,
    pub align: u32,
}

impl Layout {
    fn natural(size: u32) -> Self {
        Self { size: size.into(), align: size }
    }
}

impl Types {
    /// Absent for an incomplete type, `void` and functions.
    pub fn layout(&self, ty: Type) -> Option<Layout> {
        let layout = match self.kind(ty) {
            Kind::Void | Kind::Function(_) => return None,
            Kind::Error => Layout::natural(1),
            Kind::Scalar(_) | Kind::Enum(_) => Layout::natural(self.scalar(ty)?.size()),
            Kind::Vector(scalar, count) => Layout::natural(scalar.size() * u32::from(count).next_power_of_two()),
            Kind::Array(element, length) => {
                let element = self.layout(element)?;
                Layout { size: element.size.saturating_mul(length?.into()), ..element }
            }
            Kind::Record(id) => self.records[id].layout?,
            Kind::Atomic(value) => self.layout(value)?,
            Kind::Pointer(pointee) if matches!(pointee.space(), None | Some(Space::Private | Space::Local)) => {
                Layout::natural(self.short_pointer_size)
            }
            Kind::Opaque(Opaque::Event) => Layout::natural(self.short_pointer_size),
            Kind::Pointer(_) | Kind::Block(_) | Kind::Image(..) | Kind::Pipe(..) | Kind::Opaque(_) => {
                Layout::natural(self.address_size)
            }
        };
        Some(Layout { align: self.entries[ty.index()].align.unwrap_or(layout.align), ..layout })
    }

    /// Zero for an incomplete type.
    pub fn size(&self, ty: Type) -> u64 {
        self.layout(ty).map_or(0, |layout| layout.size)
    }

    /// An array of unknown size has its element's alignment, and any other incomplete type 1.
    #[inline]
    pub fn align(&self, ty: Type) -> u32 {
        match self.kind(ty) {
            // The commonest case, without a call.
            Kind::Scalar(scalar) => self.entries[ty.index()].align.unwrap_or(scalar.size()),
            _ => self.layout(ty).or_else(|| self.layout(self.element(ty)?)).map_or(1, |layout| layout.align),
        }
    }

    /// Gives each field its offset, and returns the layout of the struct or union, whose alignment is at least `align`.
    pub fn lay_out_fields(&self, fields: &mut [Field], is_union: bool, align: u32) -> Layout {
        let mut record = Layout { size: 0, align };
        for field in fields {
            field.offset = if is_union { 0 } else { record.size.next_multiple_of(field.align.into()) };
            record.size = record.size.max(field.offset + self.size(field.ty));
            record.align = record.align.max(field.align);
        }
        Layout { size: record.size.next_multiple_of(record.align.into()), ..record }
    }
}
