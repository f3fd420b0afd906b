//! What stands at module scope: types, constants, variables and references to other definitions. Each is made
//! once, so that types compare by their ids and a fragment declares nothing twice.

use std::hash::{BuildHasher, Hash, Hasher};

use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHasher};
use smol_str::SmolStr;
use spirv::{BuiltIn, Decoration, ImageFormat, Op, SamplerAddressingMode, SamplerFilterMode};

use super::{Builder, Operands, as_operands};
use crate::ir::Operand::Literal;
use crate::ir::{
    AddressSpace, Block, Declared, Home, Identity, Image, Instructions, Layout, Leaf, Operand, SharedStruct,
    StructLayout, Type, TypeId, Usage, Value, alignment_word,
};

/// What makes two types or constants the same.
type Parts<'a> = (Op, Option<TypeId>, &'a [Operand]);

#[inline]
pub(super) fn parts(instructions: &Instructions, value: Value) -> Parts<'_> {
    (instructions[value].op, instructions[value].ty, instructions.operands(value))
}

#[inline(always)]
pub(super) fn hash((op, ty, operands): Parts) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write_u64(u64::from(ty.map_or(0, |ty| ty.0.0)) << 32 | op as u64);
    // The opcode all but says what sort each operand is.
    for operand in operands {
        match *operand {
            Operand::Value(Value(number)) | Operand::Block(Block(number)) | Literal(number) => {
                hasher.write_u32(number)
            }
            Operand::Space(space) => space.hash(&mut hasher),
        }
    }
    hasher.finish()
}

/// What makes two [identified](Home::Identified) instructions the same.
pub(super) fn identity_and_type<'a>(
    instructions: &Instructions,
    identities: &'a [Identity],
    value: Value,
) -> (&'a Identity, Option<TypeId>) {
    let Home::Identified(index) = instructions[value].home else { unreachable!("it has an identity") };
    (&identities[index as usize], instructions[value].ty)
}

impl Builder {
    /// The one instruction with these parts. Most callers have a known number of operands, and so get no loops.
    #[inline(always)]
    pub(crate) fn share(&mut self, op: Op, ty: Option<TypeId>, operands: &[Operand]) -> Value {
        let wanted = (op, ty, operands);
        match self.shared.find(hash(wanted), |&value| parts(&self.instructions, value) == wanted) {
            Some(&value) => value,
            None => self.add_shared(wanted),
        }
    }

    #[inline(never)]
    fn add_shared(&mut self, new @ (op, ty, operands): Parts) -> Value {
        let value = self.add(op, ty, Home::Shared, operands);
        self.shared.insert_unique(hash(new), value, |&value| hash(parts(&self.instructions, value)));
        value
    }

    /// As [`Self::share`], for a type that is seldom asked for or has any number of operands.
    pub(super) fn share_type(&mut self, op: Op, operands: &[Operand]) -> TypeId {
        TypeId(self.share(op, None, operands))
    }

    /// The one instruction with this identity and type.
    pub(crate) fn identify(
        &mut self,
        identity: Identity,
        op: Op,
        ty: Option<TypeId>,
        operands: &[Operand],
    ) -> Value {
        let Self { instructions, identities, identified, .. } = self;
        let key = |value| identity_and_type(instructions, identities, value);
        let hash = FxBuildHasher.hash_one((&identity, ty));
        match identified.entry(
            hash,
            |&value| key(value) == (&identity, ty),
            |&value| FxBuildHasher.hash_one(key(value)),
        ) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let home = Home::Identified(identities.len() as u32);
                identities.push(identity);
                *new.insert(instructions.add(op, ty, home, operands, self.at)).get()
            }
        }
    }

    pub(super) fn symbol(&mut self, name: SmolStr, usage: Usage, ty: TypeId) -> Value {
        let op = if usage.variable().is_none() { Op::Function } else { Op::Variable };
        self.identify(Identity::Symbol(name, usage), op, Some(ty), &[])
    }

    pub fn ty(&mut self, ty: Type) -> TypeId {
        match ty {
            Type::Pointer(space, pointee) => {
                TypeId(self.share(Op::TypePointer, None, &[Operand::Space(space), pointee.into()]))
            }
            Type::Void => self.share_type(Op::TypeVoid, &[]),
            Type::Bool => self.share_type(Op::TypeBool, &[]),
            Type::Int(bits) => self.share_type(Op::TypeInt, &[Literal(bits), Literal(0)]),
            Type::Float(bits) => self.share_type(Op::TypeFloat, &[Literal(bits)]),
            Type::Vector(element, lanes) => {
                self.share_type(Op::TypeVector, &[element.into(), Literal(lanes)])
            }
            Type::Array(element, length) => {
                debug_assert!(length > 0, "SPIR-V has no empty arrays");
                let length = self.int(if length > i32::MAX as u64 { 64 } else { 32 }, length);
                self.share_type(Op::TypeArray, &[element.into(), length.into()])
            }
            Type::Image(image) => self.image_type(image),
            Type::SampledImage(image) => self.share_type(Op::TypeSampledImage, &[image.into()]),
            Type::Pipe(access) => self.share_type(Op::TypePipe, &[Literal(access as u32)]),
            Type::Sampler => self.share_type(Op::TypeSampler, &[]),
            Type::Reservation => self.share_type(Op::TypeReserveId, &[]),
            Type::Event => self.share_type(Op::TypeEvent, &[]),
            Type::DeviceEvent => self.share_type(Op::TypeDeviceEvent, &[]),
            Type::Queue => self.share_type(Op::TypeQueue, &[]),
            Type::Struct | Type::IncompleteStruct | Type::Function => {
                unreachable!("{ty:?} does not say which one is meant")
            }
        }
    }

    fn image_type(&mut self, image: Image) -> TypeId {
        const SAMPLING_KNOWN_AT_RUN_TIME: u32 = 0;
        let operands = [
            self.ty(Type::Void).into(),
            Literal(image.dimensions as u32),
            Literal(image.depth.into()),
            Literal(image.arrayed.into()),
            Literal(image.multisampled.into()),
            Literal(SAMPLING_KNOWN_AT_RUN_TIME),
            Literal(ImageFormat::Unknown as u32),
            Literal(image.access as u32),
        ];
        self.share_type(Op::TypeImage, &operands)
    }

    /// A vector, or for one lane the element itself.
    pub fn vector_type(&mut self, element: TypeId, lanes: u32) -> TypeId {
        if lanes == 1 { element } else { self.ty(Type::Vector(element, lanes)) }
    }

    /// The type of a comparison of two values of type `ty`.
    pub fn bools_like(&mut self, ty: TypeId) -> TypeId {
        let bool = self.ty(Type::Bool);
        self.vector_type(bool, self.shape(ty).1)
    }

    pub fn bytes_type(&mut self, count: u64) -> TypeId {
        let byte = self.ty(Type::Int(8));
        self.ty(Type::Array(byte, count))
    }

    /// The struct that all definitions know as `name`, from its members and their offsets. A member points to a struct
    /// only [by name](Self::incomplete_struct_type), so types never form a cycle.
    pub fn struct_type(
        &mut self,
        name: &str,
        members: &[TypeId],
        offsets: Vec<u64>,
        whole: Layout,
    ) -> TypeId {
        let types: Vec<Operand> = members.iter().map(|&member| member.into()).collect();
        let identity = Identity::Struct { name: name.into(), packed: false };
        let ty = TypeId(self.identify(identity, Op::TypeStruct, None, &types));
        self.instructions.set_struct_layout(ty, StructLayout { whole, offsets });
        ty
    }

    /// As [`Self::struct_type`], at a cost that does not grow with the number of members.
    pub fn shared_struct_type(&mut self, shared: &SharedStruct) -> TypeId {
        let leaves: Operands = shared.leaves().iter().map(|&leaf| self.leaf_type(leaf).into()).collect();
        let ty = TypeId(self.identify(Identity::SharedStruct(shared.clone()), Op::TypeStruct, None, &leaves));
        self.instructions.set_shared_struct_layout(ty, shared.layout().clone());
        ty
    }

    /// The type of a member that is a pointer, or an array of them. The target may have given it another pointee.
    pub fn shared_pointer_type(&mut self, shared: &SharedStruct, member: u32) -> Option<TypeId> {
        let (leaf, lengths) = shared.pointer_member(member)?;
        let pointer = self.leaf_type(leaf);
        Some(lengths.iter().rfold(pointer, |element, &length| self.ty(Type::Array(element, length))))
    }

    fn leaf_type(&mut self, Leaf { pointer_into, element, lanes }: Leaf) -> TypeId {
        let element = self.ty(element);
        let number = self.vector_type(element, lanes);
        pointer_into.map_or(number, |space| self.ty(Type::Pointer(space, number)))
    }

    /// The struct `name`, where it is only pointed to. It stands for the whole one, if the definition has that too.
    pub fn incomplete_struct_type(&mut self, name: &str) -> TypeId {
        TypeId(self.identify(Identity::IncompleteStruct(name.into()), Op::TypeOpaque, None, &[]))
    }

    /// A number or a `bool` from its bits, which are cut to its width. A vector has it in every lane.
    pub fn constant(&mut self, ty: TypeId, bits: u64) -> Value {
        match self.describe(ty) {
            Type::Bool => {
                self.share(if bits == 0 { Op::ConstantFalse } else { Op::ConstantTrue }, Some(ty), &[])
            }
            Type::Int(64) | Type::Float(64) => {
                self.share(Op::Constant, Some(ty), &[Literal(bits as u32), Literal((bits >> 32) as u32)])
            }
            Type::Int(width) | Type::Float(width) => {
                self.share(Op::Constant, Some(ty), &[Literal(bits as u32 & u32::MAX >> (32 - width))])
            }
            Type::Vector(element, lanes) => {
                let lane = self.constant(element, bits);
                self.splat(lane, lanes)
            }
            other => unreachable!("{other:?} has no bits"),
        }
    }

    pub fn int(&mut self, width: u32, bits: u64) -> Value {
        let ty = self.ty(Type::Int(width));
        self.constant(ty, bits)
    }

    /// The zero of any type.
    pub fn zero(&mut self, ty: TypeId) -> Value {
        match self.describe(ty) {
            Type::Bool | Type::Int(_) | Type::Float(_) | Type::Vector(..) => self.constant(ty, 0),
            _ => self.share(Op::ConstantNull, Some(ty), &[]),
        }
    }

    pub fn undefined(&mut self, ty: TypeId) -> Value {
        self.share(Op::Undef, Some(ty), &[])
    }

    pub fn sampler(
        &mut self,
        addressing: SamplerAddressingMode,
        normalized: bool,
        filter: SamplerFilterMode,
    ) -> Value {
        let ty = self.ty(Type::Sampler);
        let operands = [addressing as u32, normalized.into(), filter as u32].map(Operand::Literal);
        self.share(Op::ConstantSampler, Some(ty), &operands)
    }

    /// A constant vector, array or struct, from constants for all its parts.
    pub fn composite(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        let holds_address = |&part: &Value| {
            matches!(self.instructions[part].op, Op::SpecConstantOp | Op::SpecConstantComposite)
        };
        let op =
            if parts.iter().any(holds_address) { Op::SpecConstantComposite } else { Op::ConstantComposite };
        self.share(op, Some(ty), &as_operands(parts))
    }

    /// Constants side by side with no gaps, as a packed struct that has no name.
    pub fn packed_composite(&mut self, parts: &[Value]) -> Value {
        let members: Operands = parts.iter().map(|&part| self.type_of(part).into()).collect();
        let ty = self.share_type(Op::TypeStruct, &members);
        let mut layout = StructLayout { whole: Layout { size: 0, alignment: 1 }, offsets: Vec::new() };
        for &part in parts {
            layout.offsets.push(layout.whole.size);
            layout.whole.size += self.instructions.layout(self.type_of(part)).size;
        }
        self.instructions.set_struct_layout(ty, layout);
        self.composite(ty, parts)
    }

    /// A cast of an address, or arithmetic on one, within an initializer.
    pub fn constant_op(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        let mut operands = as_operands(operands);
        operands.insert(0, Operand::Literal(op as u32));
        self.share(Op::SpecConstantOp, Some(ty), &operands)
    }

    /// A pointer to a new variable at module scope, which belongs to this definition.
    pub fn static_variable(
        &mut self,
        space: AddressSpace,
        ty: TypeId,
        alignment: u64,
        initializer: Option<Value>,
    ) -> Value {
        let pointer = self.ty(Type::Pointer(space, ty));
        let mut operands = as_operands(initializer.as_slice());
        operands.insert(0, Operand::Space(space));
        let variable = self.add(Op::Variable, Some(pointer), Home::Static, &operands);
        self.align(variable, alignment);
        if space == AddressSpace::Constant {
            self.decorate(variable, Decoration::Constant, None);
        }
        variable
    }

    /// A pointer, for use in code, to the variable that is defined as `name`. Its definition may have
    /// another type.
    pub fn global(&mut self, name: &str, space: AddressSpace, ty: TypeId, alignment: u64) -> Value {
        let pointer = self.ty(Type::Pointer(space, ty));
        self.symbol(
            name.into(),
            Usage::Access(Declared { space, alignment: alignment_word(alignment) }),
            pointer,
        )
    }

    /// As [`Self::global`], but for an initializer, which must first give it to a `Bitcast`.
    pub fn global_address(&mut self, name: &str, space: AddressSpace, ty: TypeId, alignment: u64) -> Value {
        let pointer = self.ty(Type::Pointer(space, ty));
        self.symbol(
            name.into(),
            Usage::Address(Declared { space, alignment: alignment_word(alignment) }),
            pointer,
        )
    }

    /// The kernel that is defined as `name`, as the operand of `OpEnqueueKernel` or of a query.
    pub fn enqueued_kernel(&mut self, name: &str, parameters: &[TypeId]) -> Value {
        let types = std::iter::once(self.ty(Type::Void)).chain(parameters.iter().copied());
        let ty = self.share_type(Op::TypeFunction, &types.map(Operand::from).collect::<Operands>());
        self.symbol(name.into(), Usage::Enqueue, ty)
    }

    /// The value of a builtin input variable.
    pub fn load_builtin(&mut self, builtin: BuiltIn, ty: TypeId) -> Value {
        let pointer = self.ty(Type::Pointer(AddressSpace::Builtin, ty));
        let space = Operand::Space(AddressSpace::Builtin);
        let variable = self.identify(Identity::Builtin(builtin), Op::Variable, Some(pointer), &[space]);
        self.instruction(Op::Load, ty, &[variable.into()])
    }
}
