//! Gives some instructions their operands in the only forms that drivers take, which are not all the specification's.
//! Drivers read a module with Khronos's translator, which expects what it would itself have written.

use spirv::Op;

use crate::build::{Builder, Editor, MemoryAccess};
use crate::ir::{AddressSpace, Definition, Type, Value};
use crate::passes::Pass;

pub(super) const PASS: Pass = Pass { name: "runtime operands", applies, run };

#[inline]
fn rewrite_for(op: Op) -> Option<fn(&mut Builder, Value)> {
    Some(match op {
        Op::BuildNDRange => store_at_once,
        Op::EnqueueKernel => |builder, enqueue| {
            pass_range_by_address(builder, enqueue, 2);
            pass_sizes_by_address(builder, enqueue);
        },
        Op::GetKernelNDrangeSubGroupCount | Op::GetKernelNDrangeMaxSubGroupSize => {
            |builder, query| pass_range_by_address(builder, query, 0)
        }
        Op::GenericPtrMemSemantics => ask_about_bytes,
        _ => return None,
    })
}

fn applies(definition: &Definition) -> bool {
    let instructions = &definition.instructions;
    instructions.uncommon.iter().any(|&value| rewrite_for(instructions[value].op).is_some())
}

fn run(definition: Definition) -> Definition {
    let mut editor = Editor::open(definition);
    editor.rewrite_code(|builder, value| {
        if let Some(rewrite) = rewrite_for(builder.instructions[value].op) {
            rewrite(builder, value);
        }
    });
    editor.finish()
}

/// An ND-range is aligned as a `size_t` is.
fn size_access(builder: &Builder) -> MemoryAccess {
    MemoryAccess::aligned(builder.instructions.target.pointer_bytes())
}

/// A pointer to a copy of an ND-range.
fn spill(builder: &mut Builder, range: Value) -> Value {
    let access = size_access(builder);
    let pointer = builder.local(builder.type_of(range), access.alignment);
    builder.store(pointer, range, access);
    pointer
}

/// The translator needs the result of `OpBuildNDRange` to be stored at once.
fn store_at_once(builder: &mut Builder, value: Value) {
    let operands = builder.instructions.operands(value).to_vec();
    let range = builder.instruction(Op::BuildNDRange, builder.type_of(value), &operands);
    let pointer = spill(builder, range);
    let [mask, alignment] = size_access(builder).operands();
    builder.instructions.redefine(value, Op::Load, &[pointer.into(), mask, alignment]);
}

fn pass_range_by_address(builder: &mut Builder, user: Value, position: usize) {
    let range = builder.instructions.operand(user, position).expect("the range is a value");
    builder.instructions.operands_mut(user)[position] = spill(builder, range).into();
}

/// The sizes of a block's local memory go as pointers into one array.
fn pass_sizes_by_address(builder: &mut Builder, enqueue: Value) {
    const FIRST_SIZE: usize = 10;
    let sizes: Vec<Value> = builder.instructions.inputs(enqueue).skip(FIRST_SIZE).collect();
    if sizes.is_empty() {
        return;
    }
    let access = size_access(builder);
    let size_type = builder.ty(Type::Int(8 * access.alignment as u32));
    let array_type = builder.ty(Type::Array(size_type, sizes.len() as u64));
    let array = builder.local(array_type, access.alignment);
    let pointer_type = builder.ty(Type::Pointer(AddressSpace::Private, size_type));
    for (index, size) in sizes.into_iter().enumerate() {
        let [zero, position] = [0, index as u64].map(|number| builder.constant(size_type, number));
        let wide = builder.op(Op::UConvert, size_type, &[size]);
        let element = builder.op(Op::PtrAccessChain, pointer_type, &[array, zero, position]);
        builder.store(element, wide, access);
        builder.instructions.operands_mut(enqueue)[FIRST_SIZE + index] = element.into();
    }
}

/// SPIR-V allows any pointee, but Intel's runtime has the function only for bytes.
fn ask_about_bytes(builder: &mut Builder, query: Value) {
    let pointer = builder.instructions.operand(query, 0).expect("it asks about a pointer");
    let byte = builder.ty(Type::Int(8));
    builder.instructions.operands_mut(query)[0] = builder.cast_pointee(pointer, byte).into();
}
