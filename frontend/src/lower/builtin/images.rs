//! Reading, writing and measuring images.

use spirv::{ImageOperands, Op};
use spvc_backend::{Operand, SpirvVersion, Type, Value};

use super::{Call, Operands, operands};
use crate::builtins::lowering::ImageQuery;
use crate::types::{self, ImageShape, Opaque};

/// SPIR-V counts channel orders and types from zero, and OpenCL from `CLK_R` and `CLK_SNORM_INT8`.
const FIRST_CHANNEL_ORDER: u64 = 0x10B0;
const FIRST_CHANNEL_TYPE: u64 = 0x10D0;

fn with_image_operands(leading: &[Value], kinds: ImageOperands, values: &[Value]) -> Operands {
    let mut all = operands(leading);
    all.push(Operand::Literal(kinds.bits()));
    all.extend(operands(values));
    all
}

impl Call<'_> {
    fn image_shape(&self) -> ImageShape {
        match self.overload.parameters[0].as_opaque() {
            Some(Opaque::Image(shape, _)) => shape,
            _ => unreachable!("an image function takes its image first"),
        }
    }

    pub(super) fn read_image(&mut self) -> Value {
        if self.overload.parameters[1].as_opaque() == Some(Opaque::Sampler) {
            return self.sample_image();
        }
        let operands = match self.arguments.split_at(2) {
            (texel, []) => operands(texel),
            (texel, sample) => with_image_operands(texel, ImageOperands::SAMPLE, sample),
        };
        let operands = self.with_signedness(operands, 2, self.overload.result);
        self.builder.instruction(Op::ImageRead, self.result, &operands)
    }

    fn sample_image(&mut self) -> Value {
        let &[image, sampler, coordinates, ref detail @ ..] = self.arguments else {
            unreachable!("a sampled read has coordinates")
        };
        let ty = self.builder.ty(Type::SampledImage(self.builder.type_of(image)));
        let leading = [self.builder.op(Op::SampledImage, ty, &[image, sampler]), coordinates];
        let operands = match detail {
            [] => {
                let float = self.builder.ty(Type::Float(32));
                with_image_operands(&leading, ImageOperands::LOD, &[self.builder.zero(float)])
            }
            [_level] => with_image_operands(&leading, ImageOperands::LOD, detail),
            // OpenCL C pads the gradients of a 3D image to four lanes, and SPIR-V does not.
            &[x, y] if self.image_shape() == ImageShape::D3 => {
                let gradients = [x, y].map(|padded| self.builder.shuffle(padded, padded, (0..3).map(Some)));
                with_image_operands(&leading, ImageOperands::GRAD, &gradients)
            }
            gradients => with_image_operands(&leading, ImageOperands::GRAD, gradients),
        };
        let operands = self.with_signedness(operands, 2, self.overload.result);
        // Sampling gives four lanes even for a depth image.
        let texel = self.builder.vector_type(self.builder.shape(self.result).0, 4);
        let texel = self.builder.instruction(Op::ImageSampleExplicitLod, texel, &operands);
        if self.image_shape().has_depth() { self.builder.extract(texel, 0) } else { texel }
    }

    pub(super) fn write_image(&mut self) {
        let texel = *self.overload.parameters.last().expect("the texel comes last");
        let operands = match *self.arguments {
            [image, coordinates, level, colour] => {
                with_image_operands(&[image, coordinates, colour], ImageOperands::LOD, &[level])
            }
            _ => operands(self.arguments),
        };
        let operands = self.with_signedness(operands, 3, texel);
        self.builder.effect(Op::ImageWrite, &operands);
    }

    /// Adds the hint that tells `read_imagei` from `read_imageui` to the image operands, whose mask is at `mask`.
    fn with_signedness(&mut self, mut operands: Operands, mask: usize, texel: types::Type) -> Operands {
        let integer = texel.shape().map(|(element, _)| element).filter(|element| element.is_integer());
        let Some(element) = integer.filter(|_| self.dialect.hints >= SpirvVersion::V1_4) else {
            return operands;
        };
        let hint =
            if element.is_signed_integer() { ImageOperands::SIGN_EXTEND } else { ImageOperands::ZERO_EXTEND };
        match operands.get_mut(mask) {
            Some(Operand::Literal(kinds)) => *kinds |= hint.bits(),
            _ => operands.push(Operand::Literal(hint.bits())),
        }
        operands
    }

    pub(super) fn query_image(&mut self, query: ImageQuery) -> Value {
        let dimensions = self.image_shape().dimension_count();
        match query {
            ImageQuery::Extent(dimension) => self.extent(dimension),
            ImageQuery::ArraySize => {
                let count = self.extent(dimensions);
                self.builder.op(Op::UConvert, self.result, &[count])
            }
            ImageQuery::Extents => {
                let extents = self.extents();
                if self.builder.type_of(extents) == self.result {
                    return extents;
                }
                // Drops the size of an array, or adds a zero after a depth.
                let zeros = self.builder.zero(self.builder.type_of(extents));
                self.builder.shuffle(extents, zeros, (0..self.result_lanes()).map(Some))
            }
            ImageQuery::ChannelOrder => self.image_property(Op::ImageQueryOrder, FIRST_CHANNEL_ORDER),
            ImageQuery::ChannelType => self.image_property(Op::ImageQueryFormat, FIRST_CHANNEL_TYPE),
            ImageQuery::Levels => self.image_property(Op::ImageQueryLevels, 0),
            ImageQuery::Samples => self.image_property(Op::ImageQuerySamples, 0),
        }
    }

    fn image_property(&mut self, op: Op, offset: u64) -> Value {
        let property = self.builder.op(op, self.result, self.arguments);
        self.with_constant(Op::IAdd, property, offset)
    }

    /// An `int` for each dimension, and then the size of an array.
    fn extents(&mut self) -> Value {
        let (image, shape) = (self.arguments[0], self.image_shape());
        let int = self.builder.ty(Type::Int(32));
        let ty = self.builder.vector_type(int, shape.coordinate_count().into());
        if shape == ImageShape::D1Buffer || shape.is_multisampled() {
            return self.builder.op(Op::ImageQuerySize, ty, &[image]);
        }
        let level = self.word(0);
        self.builder.op(Op::ImageQuerySizeLod, ty, &[image, level])
    }

    fn extent(&mut self, index: u8) -> Value {
        let extents = self.extents();
        if self.lanes(extents) == 1 { extents } else { self.builder.extract(extents, index.into()) }
    }
}
