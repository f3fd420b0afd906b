//! Types. Each is an instruction, so that it is shared, kept alive and emitted as a constant is. [`Type`] is the view of
//! one that code matches on.

use spirv::{AccessQualifier, Dim, Op, StorageClass};

use super::Operand::{self, Literal};
use super::{Instructions, Value};

/// A type within one definition. Equal types have equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(pub(crate) Value);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    Private,
    Global,
    Constant,
    Local,
    Generic,
    /// Holds the builtin variables, such as a work-item's index.
    Builtin,
    /// What a target has put in the place of one of the others.
    Storage(StorageClass),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    Bool,
    /// By its width in bits. Signedness belongs to the instructions.
    Int(u32),
    Float(u32),
    Vector(TypeId, u32),
    /// With at least one element.
    Array(TypeId, u64),
    Pointer(AddressSpace, TypeId),
    /// Made by [`crate::Builder::struct_type`] or [`crate::Builder::shared_struct_type`].
    Struct,
    /// Made by [`crate::Builder::incomplete_struct_type`].
    IncompleteStruct,
    /// Made for each function and each callee.
    Function,
    Image(Image),
    SampledImage(TypeId),
    Sampler,
    Pipe(AccessQualifier),
    Reservation,
    Event,
    DeviceEvent,
    Queue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub dimensions: Dim,
    pub depth: bool,
    pub arrayed: bool,
    pub multisampled: bool,
    pub access: AccessQualifier,
}

impl Instructions {
    #[inline]
    pub fn describe(&self, ty: TypeId) -> Type {
        const VALID: &str = "the operand was made from this enum";
        let id = |operand: Operand| TypeId(operand.value().expect(VALID));
        match (self[ty.0].op, self.operands(ty.0)) {
            (Op::TypeVoid, _) => Type::Void,
            (Op::TypeBool, _) => Type::Bool,
            (Op::TypeInt, &[Literal(bits), _]) => Type::Int(bits),
            (Op::TypeFloat, &[Literal(bits)]) => Type::Float(bits),
            (Op::TypeVector, &[element, Literal(lanes)]) => Type::Vector(id(element), lanes),
            (Op::TypeArray, &[element, Operand::Value(length)]) => {
                Type::Array(id(element), self.bits(length).expect(VALID))
            }
            (Op::TypePointer, &[Operand::Space(space), pointee]) => Type::Pointer(space, id(pointee)),
            (Op::TypeStruct, _) => Type::Struct,
            (Op::TypeOpaque, _) => Type::IncompleteStruct,
            (Op::TypeFunction, _) => Type::Function,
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
            (Op::TypeSampler, _) => Type::Sampler,
            (Op::TypeReserveId, _) => Type::Reservation,
            (Op::TypeEvent, _) => Type::Event,
            (Op::TypeDeviceEvent, _) => Type::DeviceEvent,
            (Op::TypeQueue, _) => Type::Queue,
            (op, _) => unreachable!("{op:?} is not a type"),
        }
    }

    /// The address space and the pointee of a pointer.
    #[inline]
    pub fn pointee(&self, pointer: Value) -> (AddressSpace, TypeId) {
        match *self.operands(self.type_of(pointer).0) {
            [Operand::Space(space), Operand::Value(pointee)] => (space, TypeId(pointee)),
            _ => unreachable!("{:?} is not a pointer", self.describe(self.type_of(pointer))),
        }
    }

    /// What a value points into, if it is a pointer.
    pub fn space_of(&self, value: Value) -> Option<AddressSpace> {
        if let Type::Pointer(space, _) = self.describe(self[value].ty?) { Some(space) } else { None }
    }

    /// What is left when every dimension of an array is taken off.
    pub fn innermost(&self, mut ty: TypeId) -> TypeId {
        while let Type::Array(element, _) = self.describe(ty) {
            ty = element;
        }
        ty
    }

    /// A vector's element and length, or any other type and 1.
    #[inline]
    pub fn shape(&self, ty: TypeId) -> (TypeId, u32) {
        match (self[ty.0].op, self.operands(ty.0)) {
            (Op::TypeVector, &[Operand::Value(element), Literal(lanes)]) => (TypeId(element), lanes),
            _ => (ty, 1),
        }
    }
}
