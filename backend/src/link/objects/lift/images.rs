//! Reads, writes and queries of images.

use spirv::{AccessQualifier, Dim, ImageOperands, Op};

use super::Lifted;
use super::function::{Lifter, ill_typed};
use super::signatures::{Class, Number};
use crate::ir::{Image, Operand, Type, TypeId, Value};
use crate::spirv::{Id, Instruction};
use crate::target::vulkan::coordinate_count;

const SIGNS: ImageOperands = ImageOperands::SIGN_EXTEND.union(ImageOperands::ZERO_EXTEND);

impl Lifter<'_> {
    fn image(&mut self, id: Id) -> Lifted<(Value, Image)> {
        let value = self.value(id)?;
        match self.builder.describe(self.builder.type_of(value)) {
            Type::Image(image) => Ok((value, image)),
            _ => Err("an image is expected".into()),
        }
    }

    fn sampled_image(&mut self, id: Id) -> Lifted<(Value, Image)> {
        let pair = self.definition(id)?;
        if pair.op != Op::SampledImage {
            return Err("what is sampled must come straight from an OpSampledImage".into());
        }
        let ((handle, image), sampler) = (self.image(pair.word(0))?, self.value(pair.word(1))?);
        let can_be_sampled = image.access == AccessQualifier::ReadOnly && has_levels(image);
        if self.builder.describe(self.builder.type_of(sampler)) != Type::Sampler || !can_be_sampled {
            return Err(ill_typed(pair));
        }
        let ty = self.builder.ty(Type::SampledImage(self.builder.type_of(handle)));
        Ok((self.builder.op(Op::SampledImage, ty, &[handle, sampler]), image))
    }

    /// All the operands of a read or a write, with `first` for the first.
    fn access_operands(
        &mut self,
        access: &Instruction,
        first: (Value, Image),
        texel: TypeId,
    ) -> Lifted<Vec<Operand>> {
        let (is_sampled, image) = (access.op == Op::ImageSampleExplicitLod, first.1);
        let mut operands = vec![first.0.into()];
        operands.extend(self.operands(&access.operands[1..])?);
        let (coordinates, texel) = (self.value(access.word(1))?, Number::of(&self.builder, texel));
        let coordinates = self.number(coordinates);
        let has_coordinates = (coordinates.class == Class::Int
            || (is_sampled && coordinates.class == Class::Float))
            && coordinates.bits == 32
            && (coordinate_count(image)..=4).contains(&coordinates.lanes);
        let has_texel = matches!(
            (texel.class, texel.bits, texel.lanes),
            (Class::Int, 32, 1 | 4) | (Class::Float, 16 | 32, 1 | 4)
        );

        let mask = if access.op == Op::ImageWrite { 3 } else { 2 };
        let kinds = ImageOperands::from_bits_retain(access.word(mask));
        let extra = operands.get(mask + 1).and_then(|extra| extra.value()).map(|extra| self.number(extra));
        let has_extra = match kinds - SIGNS {
            ImageOperands::NONE => !is_sampled && !image.multisampled,
            ImageOperands::SAMPLE => image.multisampled && extra == Some(Number::WORD),
            ImageOperands::LOD if is_sampled => extra == Some(Number { class: Class::Float, ..Number::WORD }),
            ImageOperands::LOD => {
                has_levels(image) && image.access != AccessQualifier::ReadWrite && extra == Some(Number::WORD)
            }
            ImageOperands::GRAD => {
                let lanes = coordinate_count(Image { arrayed: false, ..image });
                let mut gradients = operands[mask + 1..].iter().filter_map(|gradient| gradient.value());
                is_sampled
                    && gradients
                        .all(|value| self.number(value) == Number { class: Class::Float, bits: 32, lanes })
            }
            _ => false,
        };
        let forbidden =
            if access.op == Op::ImageWrite { AccessQualifier::ReadOnly } else { AccessQualifier::WriteOnly };
        if !has_coordinates || !has_texel || !has_extra || image.access == forbidden {
            return Err(ill_typed(access));
        }
        if texel.class == Class::Int && !kinds.intersects(SIGNS) {
            return Err(
                "Vulkan must know whether an image's integers are signed, and the object does not say; \
                        compile it with `-target vulkan`"
                    .into(),
            );
        }
        Ok(operands)
    }

    pub(super) fn image_read(&mut self, read: &Instruction, ty: TypeId) -> Lifted<Value> {
        let first = match read.op {
            Op::ImageSampleExplicitLod => self.sampled_image(read.word(0))?,
            _ => self.image(read.word(0))?,
        };
        let operands = self.access_operands(read, first, ty)?;
        Ok(self.builder.instruction(read.op, ty, &operands))
    }

    pub(super) fn image_write(&mut self, write: &Instruction) -> Lifted<Vec<Operand>> {
        let (first, texel) = (self.image(write.word(0))?, self.value(write.word(2))?);
        self.access_operands(write, first, self.builder.type_of(texel))
    }

    pub(super) fn image_query(&mut self, query: &Instruction, ty: TypeId) -> Lifted<Value> {
        let ((handle, image), word) = (self.image(query.word(0))?, self.builder.ty(Type::Int(32)));
        let mut values = vec![handle];
        if query.op == Op::ImageQuerySizeLod {
            let level = self.value(query.word(1)).and_then(|level| self.integer(level))?;
            values.push(self.builder.op(Op::UConvert, word, &[level]));
        }
        let (lanes, applies) = match query.op {
            Op::ImageQuerySize | Op::ImageQuerySizeLod => (coordinate_count(image), true),
            Op::ImageQueryLevels => (1, has_levels(image)),
            Op::ImageQuerySamples => (1, image.multisampled),
            _ => (1, true),
        };
        let result = Number::of(&self.builder, ty);
        if !applies || result.class != Class::Int || result.lanes != lanes {
            return Err(ill_typed(query));
        }
        let words = self.builder.vector_type(word, lanes);
        let answer = self.builder.op(query.op, words, &values);
        Ok(self.builder.op(Op::UConvert, ty, &[answer]))
    }
}

fn has_levels(image: Image) -> bool {
    !image.multisampled && image.dimensions != Dim::DimBuffer
}
