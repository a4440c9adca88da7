//! Images and samplers.

use spirv::{Capability, Op, SamplerAddressingMode, SamplerFilterMode};

use super::Call;
use crate::emit::spirv::body::Values;
use crate::emit::spirv::section::{Each, Mask, Named};
use crate::emit::spirv::types::Class;
use crate::emit::spirv::writer::{Value, Writer};
use crate::ir::sampler::*;
use crate::ir::{Dimension, Image, Opaque, Sign, Type, TypeKind};

/// What a query wants of an image's size.
#[derive(Clone, Copy)]
pub enum Extent {
    Axis(u32),
    Axes,
    Layers,
}

const LOD: Named = Named(0x2, "Lod");
const GRADIENTS: Named = Named(0x4, "Grad");
const SAMPLE: Named = Named(0x40, "Sample");

pub fn addressing_mode(sampler: u64) -> Option<SamplerAddressingMode> {
    Some(match sampler & ADDRESS_MASK {
        ADDRESS_NONE => SamplerAddressingMode::None,
        ADDRESS_CLAMP_TO_EDGE => SamplerAddressingMode::ClampToEdge,
        ADDRESS_CLAMP => SamplerAddressingMode::Clamp,
        ADDRESS_REPEAT => SamplerAddressingMode::Repeat,
        ADDRESS_MIRRORED_REPEAT => SamplerAddressingMode::RepeatMirrored,
        _ => return None,
    })
}

impl Writer<'_> {
    pub(super) fn sampler(&mut self, call: &Call<'_>) -> Value {
        let Some(bits) = self.known(call.operands[0]) else {
            return self.unsupported_value("a sampler made from an integer that is not constant", call.result);
        };
        let Some(mode) = addressing_mode(bits) else {
            return self.unsupported_value("a sampler with an unknown addressing mode", call.result);
        };
        let filter = if bits & FILTER_LINEAR == 0 { SamplerFilterMode::Nearest } else { SamplerFilterMode::Linear };
        self.require(Capability::LiteralSampler);
        self.declare_constant(Op::ConstantSampler, call.result, (mode, (bits & NORMALIZED_COORDS_TRUE) as u32, filter))
    }

    fn image_of(&self, call: &Call<'_>) -> Image {
        let types = &self.module.types;
        match types.pointee(call.callee.parameters[0].ty).map(|(pointee, _)| &types[pointee]) {
            Some(&TypeKind::Opaque(Opaque::Image(image, _))) => image,
            _ => unreachable!("the first argument is an image"),
        }
    }

    /// The image operands: `kind`, and from version 1.4 on the sign of an integer texel.
    fn image_mask(&self, kind: Option<Named>, sign: Sign) -> Option<Mask<2>> {
        let extension = match sign {
            Sign::Signed if self.allows(4) => Some(Named(0x1000, "SignExtend")),
            Sign::Unsigned if self.allows(4) => Some(Named(0x2000, "ZeroExtend")),
            _ => None,
        };
        kind.or(extension).map(|_| Mask([kind, extension]))
    }

    pub(super) fn read_image(&mut self, call: &Call<'_>) -> Value {
        let (image, sampler) = (call.arguments[0], call.arguments[1]);
        if sampler.ty.class != Class::Object {
            let mask = self.image_mask(call.arguments.get(2).map(|_| SAMPLE), call.result_sign);
            return self.value(Op::ImageRead, call.result, (image, call.arguments[1], mask, call.rest(2)));
        }
        let ty = self.sampled_image(image.ty);
        let sampled = self.value(Op::SampledImage, ty, (image, sampler));
        let mask = self.image_mask(Some(if call.arguments.len() == 5 { GRADIENTS } else { LOD }), call.result_sign);
        let float = self.ty(Type::FLOAT);
        let base_level = (call.arguments.len() == 3).then(|| self.literal(float, 0));
        let ty = self.with_components(call.result, 4);
        // The gradients of a 3D image have four components in OpenCL C.
        let levels: Values =
            call.arguments[3..].iter().map(|&it| self.with_length(it, it.ty.components.min(3))).collect();
        let operands = (sampled, call.arguments[2], mask, Each(levels), base_level);
        let texel = self.value(Op::ImageSampleExplicitLod, ty, operands);
        if call.result == ty { texel } else { self.component(texel, 0) }
    }

    pub(super) fn write_image(&mut self, call: &Call<'_>) -> Option<Value> {
        let last = call.arguments.len() - 1;
        let level = (last == 3).then(|| call.arguments[2]).inspect(|_| self.require(Capability::ImageMipmap));
        let mask = self.image_mask(level.map(|_| LOD), call.signs[last]);
        self.core(Op::ImageWrite, call, (call.arguments[0], call.arguments[1], call.arguments[last], mask, level))
    }

    pub(super) fn image_size(&mut self, call: &Call<'_>, extent: Extent) -> Value {
        let image = self.image_of(call);
        let axes = match image.dimension {
            Dimension::D1 | Dimension::Buffer => 1,
            Dimension::D2 => 2,
            Dimension::D3 => 3,
        };
        let ty = self.number(Class::Int, 32, axes + u8::from(image.is_array));
        let level = (image.dimension != Dimension::Buffer && !image.is_multisampled).then(|| self.uint(0));
        let size = self.value(level.map_or(Op::ImageQuerySize, |_| Op::ImageQuerySizeLod), ty, (call.rest(0), level));
        match extent {
            Extent::Axis(axis) => self.component(size, axis),
            Extent::Layers => {
                let layers = self.component(size, axes.into());
                self.convert(Op::UConvert, layers, call.result)
            }
            Extent::Axes => self.with_length(size, call.result.components),
        }
    }

    /// A vector cut to `components`, or filled up with zeros.
    fn with_length(&mut self, value: Value, components: u8) -> Value {
        if value.ty.components == components {
            return value;
        }
        let (ty, zeros) = (self.with_components(value.ty, components), self.literal(value.ty, 0));
        self.value(Op::VectorShuffle, ty, (value, zeros, Each(0..u32::from(components))))
    }

    pub(super) fn image_enum(&mut self, call: &Call<'_>, op: Op, first: u64) -> Value {
        let operands = (self.value(op, call.result, call.rest(0)), self.literal(call.result, first));
        self.value(Op::IAdd, call.result, operands)
    }
}
