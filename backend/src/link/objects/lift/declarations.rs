//! Types, constants and the variables at module scope. A definition gets each when it first uses it.

use spirv::{AccessQualifier, Decoration, Dim, Op, SamplerAddressingMode, SamplerFilterMode, StorageClass};

use super::Lifted;
use super::function::Lifter;
use crate::ir::{AddressSpace, Effect, Image, Layout, Type, TypeId, Value};
use crate::spirv::{GRAMMAR, Id, Instruction, limits};
use crate::target::vulkan::data::is_chain;
use crate::target::vulkan::{NO_ENQUEUE, NO_PIPES};

/// Bounds the recursion. Arrays may stand between the structs.
const MOST_LEVELS: u32 = 2 * limits::STRUCT_DEPTH;

/// Of one variable, so that sums of sizes cannot overflow.
const MOST_BYTES: u64 = 1 << 32;

pub(super) fn unsupported(op: Op) -> String {
    format!("an Op{} cannot be compiled for Vulkan", GRAMMAR.name_of(op))
}

/// The instruction that an `OpSpecConstantOp` stands for.
fn operation_of(constant: &Instruction) -> Instruction {
    let op = Op::from_u32(constant.word(0)).unwrap_or(Op::Nop);
    Instruction::new(op, constant.ty, constant.result, constant.operands[1..].iter().copied())
}

impl<'a> Lifter<'a> {
    pub(super) fn declaration(&self, id: Id) -> Lifted<&'a Instruction> {
        self.pool.definition(id).ok_or_else(|| "an id is used where it is not defined".into())
    }

    pub(super) fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Lifted<T>) -> Lifted<T> {
        if self.depth == MOST_LEVELS {
            return Err(format!("a type or a constant has more than {MOST_LEVELS} levels"));
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub(super) fn is_aggregate(&self, ty: Id) -> bool {
        self.pool.definition(ty).is_some_and(|ty| matches!(ty.op, Op::TypeStruct | Op::TypeArray))
    }

    pub(super) fn layout(&self, ty: Id) -> Lifted<Layout> {
        let layout = self.pool.layouts.get(&ty).ok_or("a type that has no size is in memory")?;
        if !layout.alignment.is_power_of_two() {
            return Err("an integer or a float has a width that Vulkan lacks".into());
        }
        Ok(Layout { size: layout.bytes, alignment: layout.alignment })
    }

    /// What a pointer type points to.
    pub(super) fn pointee(&self, ty: Id) -> Lifted<Id> {
        let ty = self.declaration(ty)?;
        if ty.op == Op::TypePointer { Ok(ty.word(1)) } else { Err("a pointer is expected".into()) }
    }

    pub(super) fn pointer_type(&mut self, space: AddressSpace) -> TypeId {
        let byte = self.builder.ty(Type::Int(8));
        self.builder.ty(Type::Pointer(space, byte))
    }

    /// The type of the values that stand for those of one of the module's types.
    pub(super) fn ty(&mut self, id: Id) -> Lifted<TypeId> {
        if let Some(&known) = self.types.get(&id) {
            return Ok(known);
        }
        let declared = self.declaration(id)?;
        let first = declared.word(0);
        let ty = match declared.op {
            Op::TypeVoid => Type::Void,
            Op::TypeBool => Type::Bool,
            Op::TypeInt if matches!(first, 8 | 16 | 32 | 64) => Type::Int(first),
            Op::TypeFloat if matches!(first, 16 | 32 | 64) && declared.operands.len() == 1 => {
                Type::Float(first)
            }
            Op::TypeInt | Op::TypeFloat => return Err(format!("Vulkan has no such number of {first} bits")),
            Op::TypeVector => {
                let is_scalar =
                    matches!(self.declaration(first)?.op, Op::TypeBool | Op::TypeInt | Op::TypeFloat);
                if !is_scalar || !matches!(declared.word(1), 2 | 3 | 4 | 8 | 16) {
                    return Err("a vector must have 2, 3, 4, 8 or 16 scalars".into());
                }
                Type::Vector(self.ty(first)?, declared.word(1))
            }
            Op::TypePointer => Type::Pointer(space_of(first)?, self.builder.ty(Type::Int(8))),
            Op::TypeStruct | Op::TypeArray => {
                Type::Pointer(AddressSpace::Private, self.builder.ty(Type::Int(8)))
            }
            Op::TypeImage => Type::Image(image_of(declared).ok_or("an image has a type that OpenCL lacks")?),
            Op::TypeSampler => Type::Sampler,
            Op::TypeEvent => Type::Event,
            Op::TypePipe | Op::TypeReserveId | Op::TypePipeStorage => return Err(NO_PIPES.into()),
            Op::TypeQueue | Op::TypeDeviceEvent => return Err(NO_ENQUEUE.into()),
            op => return Err(unsupported(op)),
        };
        let ty = self.builder.ty(ty);
        self.types.insert(id, ty);
        Ok(ty)
    }

    /// The type that stands for one of the module's in memory, where a `bool` is a byte.
    pub(super) fn stored_type(&mut self, id: Id) -> Lifted<TypeId> {
        let layout = self.layout(id)?;
        if !self.is_aggregate(id) {
            let ty = self.ty(id)?;
            let ((element, lanes), byte) = (self.builder.shape(ty), self.builder.ty(Type::Int(8)));
            let is_bool = self.builder.describe(element) == Type::Bool;
            return Ok(if is_bool { self.builder.vector_type(byte, lanes) } else { ty });
        }
        if let Some(&known) = self.aggregate_types.get(&id) {
            return Ok(known);
        }
        let declared = self.declaration(id)?;
        let ty = self.nested(|this| match this.pool.array_length(declared) {
            Some(length @ 1..) if declared.op == Op::TypeArray => {
                let element = this.stored_type(declared.word(0))?;
                Ok(this.builder.ty(Type::Array(element, length)))
            }
            _ => {
                let offsets = this.program.offsets.get(&id).ok_or("an array has no elements")?.clone();
                let members: Vec<_> =
                    declared.uses().map(|ty| this.stored_type(ty)).collect::<Lifted<_>>()?;
                let name = this.aggregate_types.len().to_string();
                Ok(this.builder.struct_type(&name, &members, offsets, layout))
            }
        })?;
        self.aggregate_types.insert(id, ty);
        Ok(ty)
    }

    /// The bytes that an object of a type takes.
    pub(super) fn room_for(&mut self, ty: Id) -> Lifted<TypeId> {
        match self.layout(ty)?.size {
            size @ ..MOST_BYTES => Ok(self.builder.bytes_type(size.max(1))),
            _ => Err("an object is too large for Vulkan".into()),
        }
    }

    /// That of a variable or of what a parameter points to.
    pub(super) fn alignment(&self, pointer: &Instruction) -> Lifted<u64> {
        let natural = self.layout(self.pointee(pointer.ty)?)?.alignment;
        let stated = self.pool.decorations(pointer.result, Decoration::Alignment);
        Ok(stated.filter(|stated| stated.is_power_of_two()).map(u64::from).fold(natural, u64::max))
    }

    /// What a variable or a constant of the module is in code.
    pub(super) fn module_value(&mut self, declared: &Instruction) -> Lifted<Value> {
        match declared.op {
            Op::Variable if self.builtin_of(declared.result).is_some() => self.copy_of_builtin(declared),
            Op::Variable => {
                let variable = self.variable(declared, false)?;
                Ok(self.as_bytes(variable))
            }
            Op::SpecConstantOp => match operation_of(declared) {
                operation if Effect::of(operation.op) == Effect::None => {
                    self.nested(|this| this.computation(&operation))
                }
                _ => Err(ILL_TYPED.into()),
            },
            _ if self.is_aggregate(declared.ty) => {
                let copy = self.temporary(declared.ty)?;
                self.store(copy, declared.result, self.natural_access(declared.ty)?)?;
                Ok(copy)
            }
            _ => {
                let ty = self.ty(declared.ty)?;
                self.plain_constant(declared, ty)
            }
        }
    }

    /// A pointer to a variable at module scope. The definition owns it if it can, since the passes then see its bytes.
    fn variable(&mut self, declared: &Instruction, is_in_initializer: bool) -> Lifted<Value> {
        let (id, space) = (declared.result, space_of(declared.word(0))?);
        let is_own = self.program.has_one_user(id);
        match space {
            AddressSpace::Local if is_in_initializer => {
                return Err("an initializer holds the address of local memory".into());
            }
            _ if let Some(&known) = self.variables.get(&id) => return Ok(known),
            AddressSpace::Local | AddressSpace::Constant if is_own => return self.define_variable(declared),
            AddressSpace::Global | AddressSpace::Constant => {}
            _ => return Err("a variable at module scope is not in global, constant or local memory".into()),
        }
        let name = self.program.names.get(&id).ok_or("a variable is not defined")?;
        let (byte, alignment) = (self.builder.ty(Type::Int(8)), self.alignment(declared)?);
        Ok(match is_in_initializer {
            true => self.builder.global_address(name, space, byte, alignment),
            false => self.builder.global(name, space, byte, alignment),
        })
    }

    pub(super) fn define_variable(&mut self, declared: &Instruction) -> Lifted<Value> {
        let (space, pointee) = (space_of(declared.word(0))?, self.pointee(declared.ty)?);
        if self.declaration(declared.ty)?.word(0) != declared.word(0) {
            return Err("a variable is not in the storage class of its type".into());
        }
        let mut ty = self.room_for(pointee)?;
        let mut initializer = None;
        if declared.operands.len() > 1 && space != AddressSpace::Local {
            ty = self.stored_type(pointee)?;
            initializer = Some(self.initializer(declared.word(1), ty)?);
        }
        let variable = self.builder.static_variable(space, ty, self.alignment(declared)?, initializer);
        self.variables.insert(declared.result, variable);
        Ok(variable)
    }

    /// A constant as it is in memory, where it must have the type `ty`.
    pub(super) fn initializer(&mut self, id: Id, ty: TypeId) -> Lifted<Value> {
        let constant = self.stored_constant(id)?;
        let own = self.builder.type_of(constant);
        match self.builder.describe(ty) {
            _ if own == ty => Ok(constant),
            // clang initializes a null pointer with an integer.
            Type::Pointer(..) if self.builder.bits(constant) == Some(0) => Ok(self.builder.zero(ty)),
            _ => Err(ILL_TYPED.into()),
        }
    }

    fn stored_constant(&mut self, id: Id) -> Lifted<Value> {
        if let Some(&known) = self.constants.get(&id) {
            return Ok(known);
        }
        let declared = self.declaration(id)?;
        let ty = self.stored_type(declared.ty)?;
        let constant = self.nested(|this| match declared.op {
            Op::Variable => {
                let variable = this.variable(declared, true)?;
                Ok(this.builder.constant_op(Op::Bitcast, ty, &[variable]))
            }
            Op::SpecConstantOp => this.constant_address(&operation_of(declared), ty),
            Op::ConstantComposite | Op::SpecConstantComposite => {
                this.composite(declared, ty, Self::initializer)
            }
            _ => this.plain_constant(declared, ty),
        })?;
        self.constants.insert(id, constant);
        Ok(constant)
    }

    fn constant_address(&mut self, operation: &Instruction, ty: TypeId) -> Lifted<Value> {
        let is_cast = matches!(operation.op, Op::Bitcast | Op::PtrCastToGeneric | Op::GenericCastToPtr);
        if !matches!(self.builder.describe(ty), Type::Pointer(..)) {
            return Err("Vulkan cannot initialize an integer with an address".into());
        }
        let base = self.stored_constant(operation.word(0))?;
        match self.builder.describe(self.builder.type_of(base)) {
            Type::Int(_) if operation.op == Op::ConvertUToPtr => {
                Ok(self.builder.constant_op(Op::ConvertUToPtr, ty, &[base]))
            }
            Type::Pointer(..) if is_cast => Ok(self.builder.constant_op(Op::Bitcast, ty, &[base])),
            Type::Pointer(..) if is_chain(operation.op) => {
                let ((steps, end), mut offset) = (self.steps(operation, Self::stored_constant)?, 0u64);
                // clang 22 writes some offsets in bytes as indices, which shows only in the type.
                if end != self.pointee(operation.ty)? {
                    return Err(ILL_TYPED.into());
                }
                for (index, stride) in steps {
                    let unused = 64 - 8 * self.builder.instructions.layout(self.builder.type_of(index)).size;
                    let bits = self.builder.bits(index).ok_or(ILL_TYPED)?;
                    offset = offset
                        .wrapping_add((((bits << unused) as i64 >> unused) as u64).wrapping_mul(stride));
                }
                let offset = self.builder.int(64, offset);
                Ok(self.builder.constant_op(Op::PtrAccessChain, ty, &[base, offset]))
            }
            _ => Err(ILL_TYPED.into()),
        }
    }

    fn composite(
        &mut self,
        declared: &Instruction,
        ty: TypeId,
        part: fn(&mut Self, Id, TypeId) -> Lifted<Value>,
    ) -> Lifted<Value> {
        if self.builder.instructions.part_count(ty) != Some(declared.operands.len() as u64) {
            return Err(ILL_TYPED.into());
        }
        let mut parts = Vec::with_capacity(declared.operands.len());
        for (word, index) in declared.operands.iter().zip(0..) {
            let (part_type, _) = self.builder.instructions.part(ty, index);
            parts.push(part(self, word.value, part_type)?);
        }
        Ok(self.builder.composite(ty, &parts))
    }

    /// One that holds no address. A specialization constant has its default.
    fn plain_constant(&mut self, declared: &Instruction, ty: TypeId) -> Lifted<Value> {
        let is_bool = self.pool.definition(declared.ty).is_some_and(|ty| ty.op == Op::TypeBool);
        let word = |index| declared.word(index);
        Ok(match (declared.op, self.builder.describe(ty)) {
            (_, Type::Void) => return Err(ILL_TYPED.into()),
            (Op::Undef, _) => self.builder.undefined(ty),
            (Op::ConstantNull, _) => self.builder.zero(ty),
            (Op::ConstantTrue | Op::SpecConstantTrue, _) if is_bool => self.builder.constant(ty, 1),
            (Op::ConstantFalse | Op::SpecConstantFalse, _) if is_bool => self.builder.constant(ty, 0),
            (Op::Constant | Op::SpecConstant, Type::Int(_) | Type::Float(_)) => {
                self.builder.constant(ty, u64::from(word(1)) << 32 | u64::from(word(0)))
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, Type::Vector(..)) => {
                self.composite(declared, ty, Self::lane)?
            }
            (Op::ConstantSampler, Type::Sampler) => {
                let addressing = SamplerAddressingMode::from_u32(word(0)).ok_or(ILL_TYPED)?;
                let filter = SamplerFilterMode::from_u32(word(2)).ok_or(ILL_TYPED)?;
                self.builder.sampler(addressing, word(1) != 0, filter)
            }
            _ => return Err(ILL_TYPED.into()),
        })
    }

    fn lane(&mut self, id: Id, ty: TypeId) -> Lifted<Value> {
        let declared = self.declaration(id)?;
        if self.ty(declared.ty)? != ty {
            return Err(ILL_TYPED.into());
        }
        if declared.op == Op::Undef { Ok(self.builder.zero(ty)) } else { self.plain_constant(declared, ty) }
    }
}

const ILL_TYPED: &str =
    "a constant does not fit its type, or is of a kind that cannot be compiled for Vulkan";

/// A pointer to a builtin variable leads to a private copy.
fn space_of(class: u32) -> Lifted<AddressSpace> {
    match StorageClass::from_u32(class) {
        Some(StorageClass::Function | StorageClass::Input) => Ok(AddressSpace::Private),
        Some(StorageClass::CrossWorkgroup) => Ok(AddressSpace::Global),
        Some(StorageClass::UniformConstant) => Ok(AddressSpace::Constant),
        Some(StorageClass::Workgroup) => Ok(AddressSpace::Local),
        Some(StorageClass::Generic) => Ok(AddressSpace::Generic),
        _ => Err("a pointer has a storage class that OpenCL lacks".into()),
    }
}

fn image_of(ty: &Instruction) -> Option<Image> {
    let image = Image {
        dimensions: Dim::from_u32(ty.word(1))?,
        depth: ty.word(2) == 1,
        arrayed: ty.word(3) == 1,
        multisampled: ty.word(4) == 1,
        access: AccessQualifier::from_u32(ty.word(7))?,
    };
    let exists = match image.dimensions {
        Dim::Dim2D => true,
        Dim::Dim1D => !image.multisampled,
        Dim::Dim3D | Dim::DimBuffer => !image.multisampled && !image.arrayed,
        _ => false,
    };
    exists.then_some(image)
}
