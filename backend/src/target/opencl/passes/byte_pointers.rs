//! Makes each member that points to a struct a pointer to bytes, which is cast where it is used.
//!
//! Linking puts a struct's members in the place of its name, and a struct that points to itself would then be a cycle.
//! SPIR-V has `OpTypeForwardPointer` for that, but it cannot express every cycle, and cyclic types could not be merged
//! by a hash of their parts.

use rustc_hash::FxHashMap;
use spirv::Op;

use crate::build::{Builder, Editor};
use crate::ir::{Definition, Identity, Instructions, Operand, Type, TypeId, Value};
use crate::passes::Pass;

pub(super) const PASS: Pass = Pass { name: "byte pointers", applies, run };

fn applies(definition: &Definition) -> bool {
    let instructions = &definition.instructions;
    let leads_to_struct = |mut ty: Value| loop {
        match (instructions[ty].op, instructions.operands(ty)) {
            (Op::TypePointer, &[_, Operand::Value(inner)]) | (Op::TypeArray, &[Operand::Value(inner), _]) => {
                ty = inner
            }
            (op, _) => return op == Op::TypeOpaque,
        }
    };
    definition.identities.iter().any(|identity| matches!(identity, Identity::IncompleteStruct(_)))
        && instructions.struct_types().any(|ty| instructions.inputs(ty.0).any(leads_to_struct))
}

/// For each instruction, whether it is a struct that is known by name, or a pointer or an array that is derived from one.
fn types_leading_to_structs(instructions: &Instructions, declarations: &[Value]) -> Vec<bool> {
    let mut leads = vec![false; instructions.len()];
    for &value in declarations {
        leads[value.index()] = match instructions[value].op {
            Op::TypeOpaque => true,
            Op::TypePointer | Op::TypeArray => instructions.inputs(value).any(|inner| leads[inner.index()]),
            _ => false,
        };
    }
    leads
}

/// For some types and constants, what stands for each where it is a member of a struct.
type AsMembers = FxHashMap<Value, Value>;

fn run(definition: Definition) -> Definition {
    let declarations = definition.declarations.clone();
    let leads = types_leading_to_structs(&definition.instructions, &declarations);
    let mut editor = Editor::open(definition);
    let builder = &mut editor.builder;
    // Each declaration comes after its parts, so one sweep does for any depth of nesting.
    let mut as_members = AsMembers::default();
    for value in declarations {
        let instruction = &builder.instructions[value];
        let ty = instruction.ty.unwrap_or(TypeId(value));
        let is_composite = matches!(instruction.op, Op::ConstantComposite | Op::SpecConstantComposite);
        if instruction.op == Op::TypeStruct || (is_composite && builder.describe(ty) == Type::Struct) {
            for member in builder.instructions.operands_mut(value) {
                if let Some(&new) = member.value().and_then(|old| as_members.get(&old)) {
                    *member = new.into();
                }
            }
        } else if leads[ty.0.index()] {
            as_members.extend(as_member(builder, value, &as_members).map(|new| (value, new)));
        }
    }
    editor.rewrite_code(cast_member_address);
    editor.finish()
}

fn parts_as_members(builder: &Builder, whole: Value, known: &AsMembers) -> impl Iterator<Item = Value> {
    builder.instructions.inputs(whole).map(|part| known.get(&part).copied().unwrap_or(part))
}

/// `value` is a type that leads to a struct, or a declaration of such a type. `None` for what is never a member.
fn as_member(builder: &mut Builder, value: Value, known: &AsMembers) -> Option<Value> {
    let as_member = |ty: TypeId| known.get(&ty.0).copied().map(TypeId);
    let Some(old_type) = builder.instructions[value].ty else {
        let new_type = match builder.describe(TypeId(value)) {
            Type::Pointer(space, _) => Type::Pointer(space, builder.ty(Type::Int(8))),
            Type::Array(element, length) => Type::Array(as_member(element)?, length),
            _ => return None,
        };
        return Some(builder.ty(new_type).0);
    };
    let ty = as_member(old_type)?;
    match (builder.instructions[value].op, builder.instructions.operands(value)) {
        (Op::ConstantNull, _) => Some(builder.zero(ty)),
        (Op::ConstantComposite | Op::SpecConstantComposite, _) => {
            let elements: Vec<Value> = parts_as_members(builder, value, known).collect();
            Some(builder.composite(ty, &elements))
        }
        // An address is worked out in bytes before it is cast.
        (Op::SpecConstantOp, &[_, Operand::Value(bytes)]) if builder.type_of(bytes) == ty => Some(bytes),
        (Op::SpecConstantOp, &[Operand::Literal(cast), Operand::Value(operand)]) => {
            Some(builder.constant_op(Op::from_u32(cast)?, ty, &[operand]))
        }
        _ => None,
    }
}

fn cast_member_address(builder: &mut Builder, value: Value) {
    let instructions = &builder.instructions;
    let Some((whole, index)) = instructions.member_access(value) else { return };
    if instructions.is_shared_struct(whole) {
        return;
    }
    let (member, _) = instructions.part(whole, index);
    let (space, wanted) = instructions.pointee(value);
    if member != wanted {
        let (op, operands) = (instructions[value].op, instructions.operands(value).to_vec());
        let pointer = builder.ty(Type::Pointer(space, member));
        let address = builder.instruction(op, pointer, &operands);
        builder.instructions.redefine(value, Op::Bitcast, &[address.into()]);
    }
}
