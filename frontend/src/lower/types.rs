//! The IR's types for C's. They differ between values and memory only for `bool`, which is stored as a byte.

use spirv::{AccessQualifier, Dim};
use spvc_backend::{AddressSpace as IrSpace, Image, Layout as IrLayout, Type as IrType, TypeId, Value};

use super::Lowerer;
use crate::types::{Access, AddressSpace, ImageShape, Opaque, Records, Scalar, Type, TypeKind};

/// The address space of an object, or of a pointee, of this type.
#[inline]
pub(super) fn ir_space(object: Type) -> IrSpace {
    match object.space().expect("an object has an address space") {
        AddressSpace::Private => IrSpace::Private,
        AddressSpace::Global => IrSpace::Global,
        AddressSpace::Constant => IrSpace::Constant,
        AddressSpace::Local => IrSpace::Local,
        AddressSpace::Generic => IrSpace::Generic,
    }
}

/// The type of a value, with an enum or `nullptr` as its integer.
#[inline]
pub(super) fn plain(ty: Type) -> Type {
    ty.unqualified().underlying()
}

/// The element and the length of a type that is known to be a scalar or a vector.
#[inline]
pub(super) fn shape(ty: Type) -> (Scalar, u8) {
    ty.underlying().shape().expect("the type is arithmetic")
}

impl Lowerer<'_> {
    #[inline]
    pub(super) fn value_type(&mut self, ty: Type) -> TypeId {
        match plain(ty) {
            Type::BOOL => self.builder.ty(IrType::Bool),
            Type::VOID => self.builder.ty(IrType::Void),
            _ => self.memory_type(ty),
        }
    }

    /// `void` and a function are a byte here, and an array has at least one element.
    #[inline]
    pub(super) fn memory_type(&mut self, ty: Type) -> TypeId {
        let known = match ty.as_scalar() {
            Some(scalar) => self.scalar_types[scalar as usize],
            None => self.types.get(&ty.unqualified()).copied(),
        };
        known.unwrap_or_else(|| self.new_memory_type(ty.unqualified()))
    }

    #[inline(never)]
    fn new_memory_type(&mut self, ty: Type) -> TypeId {
        let made = self.nested(|this| this.make_memory_type(ty));
        match ty.as_scalar() {
            Some(scalar) => self.scalar_types[scalar as usize] = Some(made),
            None => _ = self.types.insert(ty, made),
        }
        made
    }

    fn make_memory_type(&mut self, ty: Type) -> TypeId {
        let described = match ty.kind() {
            TypeKind::Void | TypeKind::Function(_) => IrType::Int(8),
            TypeKind::Scalar(scalar) | TypeKind::Atomic(scalar)
                if scalar.is_float() && scalar != Scalar::BFloat =>
            {
                IrType::Float(scalar.bits())
            }
            TypeKind::Scalar(scalar) | TypeKind::Atomic(scalar) | TypeKind::AtomicPointer(_, scalar) => {
                IrType::Int(scalar.bits())
            }
            TypeKind::Vector(element, lanes) => {
                IrType::Vector(self.memory_type(Type::scalar(element)), lanes.into())
            }
            TypeKind::Pointer(pointee) => IrType::Pointer(ir_space(pointee), self.memory_type(pointee)),
            TypeKind::Array(element, length) => {
                let element = self.memory_type(element);
                return self.builder.ty(IrType::Array(element, length.unwrap_or(1).max(1)));
            }
            TypeKind::Record(id) => return self.record_type(id),
            TypeKind::Opaque(Opaque::Image(shape, access)) => IrType::Image(image(shape, access)),
            TypeKind::Opaque(Opaque::Sampler) => IrType::Sampler,
            TypeKind::Opaque(Opaque::Event) => IrType::Event,
            TypeKind::Opaque(Opaque::Pipe(_, access)) => IrType::Pipe(access_qualifier(access)),
            TypeKind::Opaque(Opaque::Reservation) => IrType::Reservation,
            TypeKind::Opaque(Opaque::Queue) => IrType::Queue,
            TypeKind::Opaque(Opaque::DeviceEvent) => IrType::DeviceEvent,
            TypeKind::Opaque(Opaque::NdRange) => return self.nd_range_type(ty),
            TypeKind::Opaque(Opaque::Block(_)) => IrType::Void,
            TypeKind::MemberPointer { member, .. } if member.as_function().is_some() => {
                self.builder.error("a pointer to a member function can be declared, but not used");
                return self.memory_type(ty.underlying());
            }
            TypeKind::Enum(..)
            | TypeKind::BitInt(_)
            | TypeKind::NullPointer(_)
            | TypeKind::MemberPointer { .. } => {
                return self.memory_type(ty.underlying());
            }
            TypeKind::Error | TypeKind::Reference(..) | TypeKind::Pattern(_) => {
                unreachable!("no checked value is a `{ty}`")
            }
        };
        self.builder.ty(described)
    }

    /// The number of dimensions, and then three offsets, three global sizes and three local sizes.
    fn nd_range_type(&mut self, ty: Type) -> TypeId {
        let extents = self.memory_type(Type::array(self.dialect.size_type(), Some(3)));
        let word = self.dialect.target.pointer_bytes();
        let members = [self.memory_type(Type::UINT), extents, extents, extents];
        let layout = IrLayout { size: self.size_of(ty), alignment: self.alignment_of(ty) };
        self.builder.struct_type("struct.ndrange_t", &members, vec![0, word, 4 * word, 7 * word], layout)
    }

    /// A constant of a scalar type, or a vector with it in every lane.
    pub(super) fn number(&mut self, ty: Type, bits: u64) -> Value {
        let ty = self.value_type(ty);
        self.builder.constant(ty, bits)
    }

    /// A `size_t`.
    pub(super) fn size(&mut self, size: u64) -> Value {
        self.number(self.dialect.size_type(), size)
    }

    /// Zero for a type that has no layout.
    #[inline]
    pub(super) fn size_of(&self, ty: Type) -> u64 {
        self.checked.layout(ty).map_or(0, |layout| layout.size)
    }

    /// The bytes that are an object's own. Those after them may belong to a derived class.
    pub(super) fn data_size_of(&self, ty: Type) -> u64 {
        let record = ty.as_record().and_then(|id| self.checked.record(id));
        record.map_or_else(|| self.size_of(ty), |record| record.data_size)
    }

    #[inline]
    pub(super) fn alignment_of(&self, ty: Type) -> u64 {
        let layout = self.checked.layout(ty).or_else(|| self.checked.layout(ty.innermost()));
        layout.map_or(1, |layout| layout.alignment)
    }
}

fn image(shape: ImageShape, access: Access) -> Image {
    Image {
        dimensions: match shape.dimension_count() {
            _ if shape == ImageShape::D1Buffer => Dim::DimBuffer,
            1 => Dim::Dim1D,
            2 => Dim::Dim2D,
            _ => Dim::Dim3D,
        },
        depth: shape.has_depth(),
        arrayed: shape.is_array(),
        multisampled: shape.is_multisampled(),
        access: access_qualifier(access),
    }
}

fn access_qualifier(access: Access) -> AccessQualifier {
    match access {
        Access::ReadOnly => AccessQualifier::ReadOnly,
        Access::WriteOnly => AccessQualifier::WriteOnly,
        Access::ReadWrite => AccessQualifier::ReadWrite,
    }
}
