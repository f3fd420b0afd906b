//! Writes the rotation of a scalar by a constant as two shifts. Drivers know those for a rotation, whereas `rotate`
//! becomes a call, across which Intel's runtime reuses no load.

use spirv::{Op, OpenclStd100Op};

use crate::build::Editor;
use crate::ir::{Definition, Instructions, Operand, Value};
use crate::passes::Pass;

pub(super) const PASS: Pass = Pass { name: "rotations", applies, run };

fn applies(definition: &Definition) -> bool {
    let instructions = &definition.instructions;
    instructions.uncommon.iter().any(|&value| constant_rotation(instructions, value).is_some())
}

/// What an instruction rotates and by how much, if that is known.
#[inline]
fn constant_rotation(instructions: &Instructions, value: Value) -> Option<(Value, u64)> {
    const ROTATE: u32 = OpenclStd100Op::rotate as u32;
    if instructions[value].op != Op::ExtInst {
        return None;
    }
    match *instructions.operands(value) {
        [_, Operand::Literal(ROTATE), Operand::Value(rotated), Operand::Literal(count)] => {
            Some((rotated, count.into()))
        }
        _ => None,
    }
}

fn run(definition: Definition) -> Definition {
    let mut editor = Editor::open(definition);
    editor.rewrite_code(|builder, value| {
        let Some((rotated, count)) = constant_rotation(&builder.instructions, value) else { return };
        let ty = builder.type_of(value);
        let width = 8 * builder.instructions.layout(ty).size;
        let halves =
            [(Op::ShiftLeftLogical, count), (Op::ShiftRightLogical, width - count)].map(|(op, count)| {
                let count = builder.constant(ty, count);
                builder.op(op, ty, &[rotated, count]).into()
            });
        builder.instructions.redefine(value, Op::BitwiseOr, &halves);
    });
    editor.finish()
}
