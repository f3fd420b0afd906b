//! The builtin types whose representation is the device's own.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opaque {
    Image(ImageShape, Access),
    Sampler,
    Event,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

impl Access {
    pub fn name(self) -> &'static str {
        match self {
            Access::ReadOnly => "read_only",
            Access::WriteOnly => "write_only",
            Access::ReadWrite => "read_write",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageShape {
    D1,
    D1Array,
    D1Buffer,
    D2,
    D2Array,
    D2Depth,
    D2ArrayDepth,
    D2Msaa,
    D2ArrayMsaa,
    D2MsaaDepth,
    D2ArrayMsaaDepth,
    D3,
}

impl ImageShape {
    pub fn name(self) -> &'static str {
        match self {
            ImageShape::D1 => "image1d_t",
            ImageShape::D1Array => "image1d_array_t",
            ImageShape::D1Buffer => "image1d_buffer_t",
            ImageShape::D2 => "image2d_t",
            ImageShape::D2Array => "image2d_array_t",
            ImageShape::D2Depth => "image2d_depth_t",
            ImageShape::D2ArrayDepth => "image2d_array_depth_t",
            ImageShape::D2Msaa => "image2d_msaa_t",
            ImageShape::D2ArrayMsaa => "image2d_array_msaa_t",
            ImageShape::D2MsaaDepth => "image2d_msaa_depth_t",
            ImageShape::D2ArrayMsaaDepth => "image2d_array_msaa_depth_t",
            ImageShape::D3 => "image3d_t",
        }
    }
}

impl ImageShape {
    /// Its width, height and depth, as far as it has them.
    pub fn dimension_count(self) -> u8 {
        match self {
            ImageShape::D1 | ImageShape::D1Array | ImageShape::D1Buffer => 1,
            ImageShape::D3 => 3,
            _ => 2,
        }
    }

    /// Its dimensions, and then the index into an array.
    pub fn coordinate_count(self) -> u8 {
        self.dimension_count() + u8::from(self.is_array())
    }

    pub fn is_array(self) -> bool {
        use ImageShape::*;
        matches!(self, D1Array | D2Array | D2ArrayDepth | D2ArrayMsaa | D2ArrayMsaaDepth)
    }

    pub fn has_depth(self) -> bool {
        use ImageShape::*;
        matches!(self, D2Depth | D2ArrayDepth | D2MsaaDepth | D2ArrayMsaaDepth)
    }

    pub fn is_multisampled(self) -> bool {
        use ImageShape::*;
        matches!(self, D2Msaa | D2ArrayMsaa | D2MsaaDepth | D2ArrayMsaaDepth)
    }
}
