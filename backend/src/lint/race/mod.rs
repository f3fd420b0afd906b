//! Finds a read of local memory that races with a write, by running one work-group on whatever is known without a launch:
//! the work-items' indices and the constants. A report comes with two work-items that do race in that run.
//!
//! A *certain* race shows in the group that the kernel requires, or else in the first few work-items of any, and on a path
//! that no argument or data decides. A *possible* one shows in the largest usual group that stays within the kernel's arrays,
//! when the branches that cannot be decided are taken.

mod accesses;
mod simulation;
mod values;

use spirv::{BuiltIn, Op};

use self::simulation::{Launch, Stop};
use super::{Certainty, Hazard};
use crate::ir::{AddressSpace, Definition, Instructions, Operand, Position, Value};

const FIRST_FEW: u32 = 8;
const USUAL_SIDES: [u32; 3] = [16, 8, 4];
const USUAL_LENGTHS: [u32; 5] = [256, 128, 64, 32, 16];

/// All about a race but the place of its read.
#[derive(Clone, Copy, Debug)]
pub struct Race {
    pub write: Position,
    /// The work-items, by their linear indices in the group.
    pub writer: usize,
    pub reader: usize,
    pub certainty: Certainty,
    pub group_size: [u32; 3],
    /// A barrier or a fence between the two that does not order them.
    pub other_fence: Option<Position>,
}

/// What is known of a function that is called.
#[derive(Clone, Copy)]
pub(super) enum Callee<'a> {
    /// It [uses local memory](uses_local_memory).
    Followed(&'a Definition),
    WithoutBarrier,
    Unknown,
}

fn is_local_pointer(instructions: &Instructions, value: Value) -> bool {
    instructions.space_of(value) == Some(AddressSpace::Local)
}

/// Whether a kernel has any local memory, or another function is given some.
pub(super) fn uses_local_memory(definition: &Definition) -> bool {
    let (Some(function), instructions) = (definition.function(), &definition.instructions) else {
        return false;
    };
    let is_local = |value: Value| is_local_pointer(instructions, value);
    match function.kernel {
        Some(_) => function.code.iter().any(|&value| instructions.inputs(value).any(is_local)),
        None => function.parameters.iter().copied().any(is_local),
    }
}

/// Whether a kernel's races cannot be found in it alone.
pub(super) fn passes_local_memory(definition: &Definition) -> bool {
    let instructions = &definition.instructions;
    definition.function().iter().flat_map(|function| &function.code).any(|&value| {
        instructions[value].op == Op::FunctionCall
            && instructions.inputs(value).any(|input| is_local_pointer(instructions, input))
    })
}

/// The first race in a kernel, or in what it calls. Any other function may be called by one work-item alone.
pub(super) fn find<'a>(
    kernel: &'a Definition,
    certainty: Certainty,
    callees: &dyn Fn(&str) -> Callee<'a>,
) -> Option<(Position, Hazard)> {
    let required = kernel.function()?.kernel.as_ref()?.work_group_size;
    // A kernel that asks for no index is likely a task, for one work-item. One that calls a function may ask there.
    let may_ask = |&value: &Value| {
        kernel.loaded_builtin(value).is_some() || kernel.instructions[value].op == Op::FunctionCall
    };
    if required.is_none() && certainty == Certainty::Certain && !kernel.function()?.code.iter().any(may_ask) {
        return None;
    }
    let (has_columns, has_rows) = (uses_local_index(kernel, 0), uses_local_index(kernel, 1));
    let line = |length: u32| if has_rows && !has_columns { [1, length, 1] } else { [length, 1, 1] };
    let sizes: Vec<_> = match (required, certainty) {
        (Some(size), _) => vec![size],
        (None, Certainty::Certain) => vec![line(FIRST_FEW)],
        (None, Certainty::Possible) => {
            let squares =
                USUAL_SIDES.into_iter().filter(|_| has_rows && has_columns).map(|side| [side, side, 1]);
            squares.chain(USUAL_LENGTHS.map(line)).collect()
        }
    };
    let mut outcomes =
        sizes.into_iter().map(|size| Launch::new(kernel, size, required.is_some(), certainty, callees).run());
    let (at, race) = outcomes.find(|outcome| !matches!(outcome, Err(Stop::WrongSize)))?.ok()??;
    Some((at, Hazard::Race(race)))
}

fn uses_local_index(kernel: &Definition, dimension: u32) -> bool {
    kernel.function().iter().flat_map(|function| &function.code).any(|&value| {
        kernel.instructions[value].op == Op::CompositeExtract
            && matches!(*kernel.instructions.operands(value), [Operand::Value(vector), Operand::Literal(lane)]
                if lane == dimension && kernel.loaded_builtin(vector) == Some(BuiltIn::LocalInvocationId))
    })
}
