//! Types, and the instructions that declare them.

use smallvec::{SmallVec, smallvec};
use spirv::{AccessQualifier, Dim, ImageFormat, Op, StorageClass};

use super::Operand::{self, Literal};
use super::{Instructions, Value};

/// A type within one definition. Equal types have equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(pub(crate) Value);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    Bool,
    /// By its width in bits. Signedness belongs to the instructions.
    Int(u32),
    Float(u32),
    Vector(TypeId, u32),
    /// The length is an integer constant, which [`crate::Builder::array_type`] makes.
    Array(TypeId, Value),
    Pointer(StorageClass, TypeId),
    Image(Image),
    SampledImage(TypeId),
    Pipe(AccessQualifier),
    /// A type that has no operands, such as `Op::TypeSampler` or `Op::TypeEvent`. Structs and functions
    /// are described this way too, but the builder has methods of their own to make them.
    Other(Op),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    pub dimensions: Dim,
    pub depth: bool,
    pub arrayed: bool,
    pub multisampled: bool,
    pub access: AccessQualifier,
}

impl Type {
    pub const SAMPLER: Type = Type::Other(Op::TypeSampler);
    pub const EVENT: Type = Type::Other(Op::TypeEvent);

    /// The instruction that declares the type, less the `void` that an image type begins with.
    pub(crate) fn declaration(self) -> (Op, SmallVec<[Operand; 8]>) {
        match self {
            Type::Void => (Op::TypeVoid, smallvec![]),
            Type::Bool => (Op::TypeBool, smallvec![]),
            Type::Int(bits) => (Op::TypeInt, smallvec![Literal(bits), Literal(0)]),
            Type::Float(bits) => (Op::TypeFloat, smallvec![Literal(bits)]),
            Type::Vector(element, lanes) => (Op::TypeVector, smallvec![element.into(), Literal(lanes)]),
            Type::Array(element, length) => (Op::TypeArray, smallvec![element.into(), length.into()]),
            Type::Pointer(class, pointee) => {
                (Op::TypePointer, smallvec![Literal(class as u32), pointee.into()])
            }
            Type::Image(image) => {
                const SAMPLING_KNOWN_AT_RUN_TIME: u32 = 0;
                let words = [
                    image.dimensions as u32,
                    image.depth.into(),
                    image.arrayed.into(),
                    image.multisampled.into(),
                    SAMPLING_KNOWN_AT_RUN_TIME,
                    ImageFormat::Unknown as u32,
                    image.access as u32,
                ];
                (Op::TypeImage, words.into_iter().map(Literal).collect())
            }
            Type::SampledImage(image) => (Op::TypeSampledImage, smallvec![image.into()]),
            Type::Pipe(access) => (Op::TypePipe, smallvec![Literal(access as u32)]),
            Type::Other(op) => (op, smallvec![]),
        }
    }
}

impl Instructions {
    pub fn describe(&self, ty: TypeId) -> Type {
        const VALID: &str = "the operand was made from this enum";
        let id = |operand: Operand| TypeId(operand.value().expect(VALID));
        match (self[ty.0].op, self.operands(ty.0)) {
            (Op::TypeVoid, _) => Type::Void,
            (Op::TypeBool, _) => Type::Bool,
            (Op::TypeInt, &[Literal(bits), _]) => Type::Int(bits),
            (Op::TypeFloat, &[Literal(bits)]) => Type::Float(bits),
            (Op::TypeVector, &[element, Literal(lanes)]) => Type::Vector(id(element), lanes),
            (Op::TypeArray, &[element, Operand::Value(length)]) => Type::Array(id(element), length),
            (Op::TypePointer, &[Literal(class), pointee]) => {
                Type::Pointer(StorageClass::from_u32(class).expect(VALID), id(pointee))
            }
            (Op::TypeImage, &[_, Literal(dimensions), depth, arrayed, multisampled, .., Literal(access)]) => {
                Type::Image(Image {
                    dimensions: Dim::from_u32(dimensions).expect(VALID),
                    depth: depth == Literal(1),
                    arrayed: arrayed == Literal(1),
                    multisampled: multisampled == Literal(1),
                    access: AccessQualifier::from_u32(access).expect(VALID),
                })
            }
            (Op::TypeSampledImage, &[image]) => Type::SampledImage(id(image)),
            (Op::TypePipe, &[Literal(access)]) => Type::Pipe(AccessQualifier::from_u32(access).expect(VALID)),
            (op, _) => Type::Other(op),
        }
    }

    /// A vector's element and length, or any other type and 1.
    pub fn shape(&self, ty: TypeId) -> (TypeId, u32) {
        if let Type::Vector(element, lanes) = self.describe(ty) { (element, lanes) } else { (ty, 1) }
    }
}
