//! The builtin types whose representation is the device's own.

use super::{Signature, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opaque {
    Image(ImageShape, Access),
    Sampler,
    Event,
    /// With the type of its packets.
    Pipe(Type, Access),
    Reservation,
    Queue,
    DeviceEvent,
    NdRange,
    /// With its function type.
    Block(Type),
}

impl Opaque {
    /// Whether it is a value like any other: it can be assigned, returned, pointed to and put in an array.
    pub fn is_first_class(self) -> bool {
        !matches!(self, Opaque::Image(..) | Opaque::Sampler | Opaque::Pipe(..) | Opaque::Block(_))
    }

    /// Whether a null pointer constant converts to it.
    pub fn has_null(self) -> bool {
        self == Opaque::Event || self.is_comparable()
    }

    /// Whether `==` applies, as it must for the `CLK_NULL_` macros to be of use.
    pub fn is_comparable(self) -> bool {
        matches!(self, Opaque::Reservation | Opaque::Queue | Opaque::DeviceEvent)
    }

    /// What a message calls a value of this type.
    pub fn noun(self) -> &'static str {
        match self {
            Opaque::Image(..) => "an image",
            Opaque::Sampler => "a sampler",
            Opaque::Event | Opaque::DeviceEvent => "an event",
            Opaque::Pipe(..) => "a pipe",
            Opaque::Reservation => "a reservation",
            Opaque::Queue => "a queue",
            Opaque::NdRange => "an ND-range",
            Opaque::Block(_) => "a block",
        }
    }
}

impl Type {
    pub fn as_block(self) -> Option<Signature> {
        if let Some(Opaque::Block(function)) = self.as_opaque() { function.as_function() } else { None }
    }

    pub fn block(result: Type, parameters: impl IntoIterator<Item = Type>) -> Type {
        let parameters = parameters.into_iter().map(Type::unqualified).collect();
        Type::opaque(Opaque::Block(Type::function(Signature {
            result,
            parameters,
            variadic: false,
            is_noexcept: false,
            object: Default::default(),
        })))
    }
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
