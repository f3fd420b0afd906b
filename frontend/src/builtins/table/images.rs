//! Reading, writing and measuring images. `T` is the image, and an element type tells the reads apart.

use super::prelude::*;
use crate::builtins::lowering::ImageQuery::*;
use crate::builtins::signature::Domain::Images;
use crate::types::Access::{self, *};
use crate::types::ImageShape::{self, *};

const SAMPLED: &[Access] = &[ReadOnly];
const READ: &[Access] = &[ReadOnly, ReadWrite];
const WRITTEN: &[Access] = &[WriteOnly, ReadWrite];
const ANY_ACCESS: &[Access] = &[ReadOnly, WriteOnly, ReadWrite];

const COLOUR: &[ImageShape] = &[D2, D3, D1, D1Array, D2Array];
const COLOUR_OR_BUFFER: &[ImageShape] = &[D2, D3, D1, D1Array, D2Array, D1Buffer];
const DEPTH: &[ImageShape] = &[D2Depth, D2ArrayDepth];
const MIPMAPPED: &[ImageShape] = &[D2, D3, D1, D1Array, D2Array, D2Depth, D2ArrayDepth];
const MULTISAMPLED_COLOUR: &[ImageShape] = &[D2Msaa, D2ArrayMsaa];
const MULTISAMPLED: &[ImageShape] = &[D2Msaa, D2ArrayMsaa, D2MsaaDepth, D2ArrayMsaaDepth];
const ARRAYS: &[ImageShape] = &[D1Array, D2Array, D2ArrayDepth, D2ArrayMsaa, D2ArrayMsaaDepth];
const FLAT: &[ImageShape] =
    &[D2, D2Array, D2Depth, D2ArrayDepth, D2Msaa, D2ArrayMsaa, D2MsaaDepth, D2ArrayMsaaDepth];
const OTHERS: &[ImageShape] = &[D3, D1, D1Array, D1Buffer];

const WHOLE: Pattern = coordinates(Scalar::Int);
const FRACTIONAL: Pattern = coordinates(Scalar::Float);
const FLOAT_TEXEL: Pattern = texel(Scalar::Float);
const HALF_TEXEL: Pattern = texel(Scalar::Half);
const INT_TEXEL: Pattern = texel(Scalar::Int);
const UINT_TEXEL: Pattern = texel(Scalar::UInt);

chapter! {
    ALWAYS, [
        (T, SAMPLER, WHOLE) -> FLOAT_TEXEL, for Images(MIPMAPPED, SAMPLED);
        (T, SAMPLER, FRACTIONAL) -> FLOAT_TEXEL, for Images(MIPMAPPED, SAMPLED);
        (T, WHOLE) -> FLOAT_TEXEL, for Images(COLOUR_OR_BUFFER, READ), if CL_1_2;
        (T, WHOLE) -> FLOAT_TEXEL, for Images(DEPTH, READ), if With(Feature::DepthImages);
        (T, WHOLE, INT) -> FLOAT_TEXEL, for Images(MULTISAMPLED, READ), if With(Feature::MultisampledImages);
        (T, SAMPLER, FRACTIONAL, FLOAT) -> FLOAT_TEXEL, for Images(MIPMAPPED, SAMPLED), if With(Feature::MipmapImages);
        (T, SAMPLER, FRACTIONAL, GRADIENT, GRADIENT) -> FLOAT_TEXEL,
            for Images(MIPMAPPED, SAMPLED), if With(Feature::MipmapImages);
    ] {
        "read_imagef" => ReadImage, "Reads a texel of a normalized or floating image.";
    }
    ALWAYS, [
        (T, SAMPLER, WHOLE) -> INT_TEXEL, for Images(COLOUR, SAMPLED);
        (T, SAMPLER, FRACTIONAL) -> INT_TEXEL, for Images(COLOUR, SAMPLED);
        (T, WHOLE) -> INT_TEXEL, for Images(COLOUR_OR_BUFFER, READ), if CL_1_2;
        (T, WHOLE, INT) -> INT_TEXEL, for Images(MULTISAMPLED_COLOUR, READ), if With(Feature::MultisampledImages);
        (T, SAMPLER, FRACTIONAL, FLOAT) -> INT_TEXEL, for Images(COLOUR, SAMPLED), if With(Feature::MipmapImages);
        (T, SAMPLER, FRACTIONAL, GRADIENT, GRADIENT) -> INT_TEXEL,
            for Images(COLOUR, SAMPLED), if With(Feature::MipmapImages);
    ] {
        "read_imagei" => ReadImage, "Reads a texel of an image of signed integers.";
    }
    ALWAYS, [
        (T, SAMPLER, WHOLE) -> UINT_TEXEL, for Images(COLOUR, SAMPLED);
        (T, SAMPLER, FRACTIONAL) -> UINT_TEXEL, for Images(COLOUR, SAMPLED);
        (T, WHOLE) -> UINT_TEXEL, for Images(COLOUR_OR_BUFFER, READ), if CL_1_2;
        (T, WHOLE, INT) -> UINT_TEXEL, for Images(MULTISAMPLED_COLOUR, READ), if With(Feature::MultisampledImages);
        (T, SAMPLER, FRACTIONAL, FLOAT) -> UINT_TEXEL, for Images(COLOUR, SAMPLED), if With(Feature::MipmapImages);
        (T, SAMPLER, FRACTIONAL, GRADIENT, GRADIENT) -> UINT_TEXEL,
            for Images(COLOUR, SAMPLED), if With(Feature::MipmapImages);
    ] {
        "read_imageui" => ReadImage, "Reads a texel of an image of unsigned integers.";
    }
    With(Feature::Fp16), [
        (T, SAMPLER, WHOLE) -> HALF_TEXEL, for Images(COLOUR, SAMPLED);
        (T, SAMPLER, FRACTIONAL) -> HALF_TEXEL, for Images(COLOUR, SAMPLED);
        (T, WHOLE) -> HALF_TEXEL, for Images(COLOUR_OR_BUFFER, READ), if CL_1_2;
    ] {
        "read_imageh" => ReadImage, "Reads a texel of a normalized or floating image, as halves.";
    }

    ALWAYS, [
        (T, WHOLE, FLOAT_TEXEL) -> VOID, for Images(COLOUR_OR_BUFFER, WRITTEN);
        (T, WHOLE, FLOAT_TEXEL) -> VOID, for Images(DEPTH, WRITTEN), if With(Feature::DepthImages);
        (T, WHOLE, INT, FLOAT_TEXEL) -> VOID, for Images(MIPMAPPED, WRITTEN), if With(Feature::MipmapImageWrites);
    ] {
        "write_imagef" => WriteImage, "Writes a texel of a normalized or floating image.";
    }
    ALWAYS, [
        (T, WHOLE, INT_TEXEL) -> VOID, for Images(COLOUR_OR_BUFFER, WRITTEN);
        (T, WHOLE, INT, INT_TEXEL) -> VOID, for Images(COLOUR, WRITTEN), if With(Feature::MipmapImageWrites);
    ] {
        "write_imagei" => WriteImage, "Writes a texel of an image of signed integers.";
    }
    ALWAYS, [
        (T, WHOLE, UINT_TEXEL) -> VOID, for Images(COLOUR_OR_BUFFER, WRITTEN);
        (T, WHOLE, INT, UINT_TEXEL) -> VOID, for Images(COLOUR, WRITTEN), if With(Feature::MipmapImageWrites);
    ] {
        "write_imageui" => WriteImage, "Writes a texel of an image of unsigned integers.";
    }
    With(Feature::Fp16), [(T, WHOLE, HALF_TEXEL) -> VOID, for Images(COLOUR_OR_BUFFER, WRITTEN);] {
        "write_imageh" => WriteImage, "Writes a texel of a normalized or floating image, from halves.";
    }

    ALWAYS, [(T) -> INT, for Images(FLAT, ANY_ACCESS); (T) -> INT, for Images(OTHERS, ANY_ACCESS);] {
        "get_image_width" => QueryImage(Extent(0)), "The width in texels.";
        "get_image_channel_order" => QueryImage(ChannelOrder), "The order of the channels, such as `CLK_RGBA`.";
        "get_image_channel_data_type" => QueryImage(ChannelType), "The type of the channels, such as `CLK_FLOAT`.";
    }
    ALWAYS, [(T) -> INT, for Images(FLAT, ANY_ACCESS); (T) -> INT, for Images(&[D3], ANY_ACCESS);] {
        "get_image_height" => QueryImage(Extent(1)), "The height in texels.";
    }
    ALWAYS, [(T) -> INT, for Images(&[D3], ANY_ACCESS);] {
        "get_image_depth" => QueryImage(Extent(2)), "The depth in texels.";
    }
    ALWAYS, [
        (T) -> vector(Scalar::Int, 2), for Images(FLAT, ANY_ACCESS);
        (T) -> vector(Scalar::Int, 4), for Images(&[D3], ANY_ACCESS);
    ] {
        "get_image_dim" => QueryImage(Extents), "The width and height, and for a 3D image the depth and 0.";
    }
    CL_1_2, [(T) -> SIZE, for Images(ARRAYS, ANY_ACCESS);] {
        "get_image_array_size" => QueryImage(ArraySize), "The number of images in an array.";
    }
    With(Feature::MipmapImages), [(T) -> INT, for Images(MIPMAPPED, ANY_ACCESS);] {
        "get_image_num_mip_levels" => QueryImage(Levels), "The number of mip levels.";
    }
    With(Feature::MultisampledImages), [(T) -> INT, for Images(MULTISAMPLED, ANY_ACCESS);] {
        "get_image_num_samples" => QueryImage(Samples), "The number of samples in a texel.";
    }
}
