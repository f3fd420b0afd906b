//! Images and samplers. An image that is only read is a sampled one, since few devices read a storage image without
//! knowing its format. A shader's image type also says what its texels are, so each kind has a variable of its own.

use spirv::{AccessQualifier, Capability, Dim, GlslStd450Op, ImageFormat, ImageOperands, Op, StorageClass};

use super::Legalizer;
use crate::ir::{Image, Operand, Type, TypeId, Value};
use crate::target::vulkan::cells::Texel;
use crate::target::vulkan::data::{NEAREST_FILTER, NORMALIZED_COORDINATES, SamplerKey};
use crate::target::vulkan::flow::{Class, texel_of};
use crate::target::vulkan::reference::Reference;
use crate::target::vulkan::shader::{Operands, Values, operands};

/// The word that describes an image has its `CL_R`-like order in the low half, and its type in the high one. Each counts
/// from these.
const FIRST_CHANNEL_ORDER: u64 = 0x10B0;
const FIRST_CHANNEL_TYPE: u64 = 0x10D0;

fn dimension_count(image: Image) -> u32 {
    match image.dimensions {
        Dim::Dim2D => 2,
        Dim::Dim3D => 3,
        _ => 1,
    }
}

pub(crate) fn coordinate_count(image: Image) -> u32 {
    dimension_count(image) + u32::from(image.arrayed)
}

fn is_sampled(image: Image) -> bool {
    image.access == AccessQualifier::ReadOnly
}

impl Legalizer<'_> {
    fn image_of(&self, value: Value) -> Image {
        let Type::Image(image) = self.source.describe(self.source.type_of(value)) else {
            unreachable!("it is an image")
        };
        image
    }

    fn texel_type(&mut self, texel: Texel, lanes: u32) -> TypeId {
        let builder = &mut self.out.builder;
        let element = match texel {
            Texel::Float => builder.ty(Type::Float(32)),
            Texel::Signed => TypeId(builder.share(Op::TypeInt, None, &[32, 1].map(Operand::Literal))),
            Texel::Unsigned => self.out.word_type,
        };
        builder.vector_type(element, lanes)
    }

    fn descriptor(&mut self, handle: Value, ty: TypeId, reference: impl FnOnce(Class) -> Reference) -> Value {
        let Some(class) = self.class_of(handle) else {
            return self.out.refuse("this has not been given a value", ty);
        };
        let variable = self.out.variable(reference(class), StorageClass::UniformConstant, ty);
        self.out.read(variable)
    }

    fn image(&mut self, handle: Value, texel: Texel) -> Value {
        const NO_DEPTH_COMPARISON: u32 = 0;
        let image = self.image_of(handle);
        match (image.dimensions, is_sampled(image)) {
            (Dim::Dim1D, true) => self.out.require(Capability::Sampled1D),
            (Dim::Dim1D, false) => self.out.require(Capability::Image1D),
            (Dim::DimBuffer, true) => self.out.require(Capability::SampledBuffer),
            (Dim::DimBuffer, false) => self.out.require(Capability::ImageBuffer),
            _ => {}
        }
        if image.multisampled && !is_sampled(image) {
            self.out.require(Capability::StorageImageMultisample);
            if image.arrayed {
                self.out.require(Capability::ImageMSArray);
            }
        }
        let words = [
            image.dimensions as u32,
            NO_DEPTH_COMPARISON,
            image.arrayed.into(),
            image.multisampled.into(),
            if is_sampled(image) { 1 } else { 2 },
            ImageFormat::Unknown as u32,
        ];
        let operands: Operands =
            [self.texel_type(texel, 1).into()].into_iter().chain(words.map(Operand::Literal)).collect();
        let ty = TypeId(self.out.builder.share(Op::TypeImage, None, &operands));
        self.descriptor(handle, ty, Reference::Image)
    }

    /// As a kind of texel that the image really has, if any is known.
    fn any_image(&mut self, handle: Value) -> Value {
        self.out.require(Capability::ImageQuery);
        let texel = self.class_of(handle).map(|class| self.out.shape.of(class).texel);
        self.image(handle, texel.unwrap_or_default())
    }

    /// The image operands that begin at `mask`, less the hints of sign, which the image's type gives.
    fn image_operands(&mut self, access: Value, mask: usize) -> (ImageOperands, Values) {
        let kinds = ImageOperands::from_bits_truncate(self.literal(access, mask).unwrap_or(0));
        let values = self.source.inputs(access).skip(mask).map(|input| self.value(input)).collect();
        (kinds - ImageOperands::SIGN_EXTEND - ImageOperands::ZERO_EXTEND, values)
    }

    pub(super) fn read_image(&mut self, read: Value) -> Value {
        let texel = texel_of(self.source, read, read);
        let (first, coordinates) = (self.operand(read, 0), self.input(read, 1));
        let value = if self.source[read].op == Op::ImageSampleExplicitLod {
            self.sample(read, coordinates, texel)
        } else {
            let image = self.image_of(first);
            if !is_sampled(image) {
                self.out.require(Capability::StorageImageReadWithoutFormat);
            }
            let leading =
                [self.image(first, texel), self.out.with_length(coordinates, coordinate_count(image))];
            self.fetch(read, if is_sampled(image) { Op::ImageFetch } else { Op::ImageRead }, leading, texel)
        };
        let ty = self.type_of(read);
        let value = self.out.with_length(value, self.out.lanes_of(ty).1);
        self.out.builder.op(if texel == Texel::Float { Op::FConvert } else { Op::Bitcast }, ty, &[value])
    }

    /// `leading` are the image and the coordinates.
    fn fetch(&mut self, read: Value, op: Op, leading: [Value; 2], texel: Texel) -> Value {
        let mut all = operands(&leading);
        let (kinds, values) = self.image_operands(read, 2);
        if !kinds.is_empty() {
            all.push(Operand::Literal(kinds.bits()));
            all.extend(operands(&values));
        }
        let ty = self.texel_type(texel, 4);
        self.out.builder.instruction(op, ty, &all)
    }

    /// A shader cannot choose between descriptors, so it has a read for each sampler that may come here.
    fn sample(&mut self, read: Value, coordinates: Value, texel: Texel) -> Value {
        let [handle, sampler] = [0, 1].map(|index| self.operand(self.operand(read, 0), index));
        let coordinates = self.sampling_coordinates(handle, sampler, coordinates);
        let with_choice = |this: &mut Self, choice: usize| {
            let sampler_type = this.out.builder.ty(Type::Sampler);
            let parts = [
                this.image(handle, texel),
                this.descriptor(sampler, sampler_type, |class| Reference::Sampler(class, choice)),
            ];
            let ty = this.out.builder.ty(Type::SampledImage(this.out.type_of(parts[0])));
            let pair = this.out.builder.op(Op::SampledImage, ty, &parts);
            this.fetch(read, Op::ImageSampleExplicitLod, [pair, coordinates], texel)
        };
        let shape = self.out.shape;
        let choices = self.class_of(sampler).map_or(&[][..], |class| &shape.of(class).sampler_choices);
        if choices.is_empty() {
            return with_choice(self, 0);
        }
        let (word, ty) = (self.value(sampler), self.texel_type(texel, 4));
        let number = self.out.with(Op::ShiftRightLogical, word, SamplerKey::MASK_BITS.into());
        let (result, done) = (self.out.temporary(ty), self.out.builder.block());
        let cases: Vec<_> =
            choices.iter().map(|key| (key.number().into(), self.out.builder.block())).collect();
        self.out.builder.switch(number, &cases[1..], cases[0].1);
        for (choice, &(_, block)) in cases.iter().enumerate() {
            self.out.builder.seal_and_enter(block);
            let value = with_choice(self, choice);
            self.out.write(result, value);
            self.out.builder.branch(done);
        }
        self.out.builder.seal_and_enter(done);
        self.out.read(result)
    }

    /// As floats.
    fn sampling_coordinates(&mut self, handle: Value, sampler: Value, coordinates: Value) -> Value {
        let image = self.image_of(handle);
        let must_normalize =
            self.class_of(sampler).is_some_and(|class| self.out.shape.of(class).must_normalize);
        let size = must_normalize.then(|| self.image_size(handle, None));
        let mut lanes = self.out.lanes(coordinates);
        lanes.truncate(coordinate_count(image) as usize);
        for (coordinate, dimension) in lanes.iter_mut().zip(0..) {
            let is_layer = dimension == dimension_count(image);
            if !self.out.is_float(self.out.type_of(*coordinate)) {
                let corner = self.out.convert(Op::ConvertSToF, *coordinate, Type::Float(32));
                *coordinate = if is_layer { corner } else { self.centre(corner) };
            }
            if let Some(size) = size.filter(|_| !is_layer) {
                let extent = self.out.lane(size, dimension);
                *coordinate = self.normalized(*coordinate, extent, sampler);
            }
        }
        self.out.vector(&lanes)
    }

    fn centre(&mut self, corner: Value) -> Value {
        let half = self.out.float_like(corner, 0.5);
        self.out.binary(Op::FAdd, corner, half)
    }

    /// The descriptor is that of a sampler with normalized coordinates, whatever the program's own sampler has.
    fn normalized(&mut self, coordinate: Value, extent: Value, sampler: Value) -> Value {
        let mask = self.value(sampler);
        let [is_normalized, is_nearest] = [NORMALIZED_COORDINATES, NEAREST_FILTER].map(|flag| {
            let bit = self.out.with(Op::BitwiseAnd, mask, flag.into());
            self.out.compare_with(Op::INotEqual, bit, 0)
        });
        // From a texel's centre, the division cannot round into a neighbour.
        let corner = self.out.glsl(GlslStd450Op::Floor, &[coordinate]);
        let centre = self.centre(corner);
        let position = self.out.select(is_nearest, centre, coordinate);
        let extent = self.out.convert(Op::ConvertUToF, extent, Type::Float(32));
        let share = self.out.binary(Op::FDiv, position, extent);
        self.out.select(is_normalized, coordinate, share)
    }

    pub(super) fn write_image(&mut self, write: Value) {
        if !self.image_operands(write, 3).0.is_empty() {
            return self.out.builder.error("Vulkan cannot write to a level of a mipmapped image");
        }
        self.out.require(Capability::StorageImageWriteWithoutFormat);
        let (handle, texel) = (self.operand(write, 0), texel_of(self.source, write, self.operand(write, 2)));
        let [coordinates, colour] = [1, 2].map(|index| self.input(write, index));
        let coordinates = self.out.with_length(coordinates, coordinate_count(self.image_of(handle)));
        let (colour, stored) = (self.out.with_length(colour, 4), self.texel_type(texel, 4));
        let colour = self.out.builder.op(
            if texel == Texel::Float { Op::FConvert } else { Op::Bitcast },
            stored,
            &[colour],
        );
        let image = self.image(handle, texel);
        self.out.builder.effect(Op::ImageWrite, &operands(&[image, coordinates, colour]));
    }

    fn image_size(&mut self, handle: Value, level: Option<Value>) -> Value {
        let described = self.image_of(handle);
        let ty = self.out.vector_type(self.out.word_type, coordinate_count(described));
        let image = self.any_image(handle);
        if !is_sampled(described) || described.multisampled || described.dimensions == Dim::DimBuffer {
            return self.out.builder.op(Op::ImageQuerySize, ty, &[image]);
        }
        let level = level.unwrap_or_else(|| self.out.word(0));
        self.out.builder.instruction(Op::ImageQuerySizeLod, ty, &operands(&[image, level]))
    }

    pub(super) fn query_image(&mut self, query: Value) -> Value {
        let (op, handle, inputs) = (self.source[query].op, self.operand(query, 0), self.inputs(query));
        match op {
            Op::ImageQueryOrder => {
                let order = self.out.with(Op::BitwiseAnd, inputs[0], 0xFFFF);
                self.out.with(Op::ISub, order, FIRST_CHANNEL_ORDER)
            }
            Op::ImageQueryFormat => {
                let channel_type = self.out.with(Op::ShiftRightLogical, inputs[0], 16);
                self.out.with(Op::ISub, channel_type, FIRST_CHANNEL_TYPE)
            }
            // A storage image's descriptor is that of one level.
            Op::ImageQueryLevels if !is_sampled(self.image_of(handle)) => self.out.word(1),
            Op::ImageQueryLevels | Op::ImageQuerySamples => {
                let image = self.any_image(handle);
                self.out.builder.op(op, self.out.word_type, &[image])
            }
            _ => self.image_size(handle, inputs.get(1).copied()),
        }
    }
}
