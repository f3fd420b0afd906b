//! Finds the mistakes that only kernels can make. Each function gets a [`Summary`] that depends on nothing else,
//! and [`Calls`] combines those of a unit.

mod calls;
mod dependence;
mod graph;
mod race;

pub use calls::Calls;
use dependence::{Dependence, Dependences, Guard};
use graph::Graph;
use spirv::{Op, Scope};

use crate::ir::{Definition, Identity, Instructions, Position, Value};

/// The work-items that must all reach a barrier or a collective function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Work,
    Sub,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// In any group of a usual size.
    Certain,
    /// For some launches or some data.
    Possible,
}

#[derive(Clone, Debug)]
pub enum Hazard {
    /// Only some of a group reach a barrier or a collective function, here or in `callee`.
    Divergence { group: Group, certainty: Certainty, callee: Option<Box<str>>, branch: Option<Position> },
    /// A read of local memory, with the numbers of two work-items that race.
    Race { write: Position, writer: usize, reader: usize },
    /// A jump back into a loop that has another entry.
    IrreducibleFlow,
}

/// What the lints need to know of a function. It is empty if the control flow is too tangled to analyse in
/// linear time.
#[derive(Debug, Default)]
pub struct Summary {
    /// Those that no other function has a part in.
    hazards: Vec<(Position, Hazard)>,
    collectives: Vec<(Position, Group, Guard)>,
    calls: Vec<Call>,
    /// The calls whose results a [`Dependence`] can name, as indices into `calls`.
    followed_calls: Vec<usize>,
    result: Dependence,
    /// Kept only where races have to be looked for across calls.
    body: Option<Definition>,
}

#[derive(Debug)]
struct Call {
    at: Position,
    callee: Box<str>,
    guard: Guard,
    arguments: Vec<Dependence>,
}

pub fn summarize(definition: Definition) -> Summary {
    let mut summary = analyse(&definition).unwrap_or_default();
    if race::takes_part(&definition) {
        summary.body = Some(definition);
    } else {
        summary.hazards.extend(race::find(&definition, &|_| None));
    }
    summary
}

fn analyse(definition: &Definition) -> Option<Summary> {
    let (function, instructions) = (definition.function()?, &definition.instructions);
    let graph = Graph::new(function, instructions)?;
    let dependences = Dependences::new(definition, function, &graph)?;
    let mut summary = Summary::default();
    let second_entry = graph.irreducible_jump().map(|block| instructions[graph.terminator(block)].at);
    summary.hazards.extend(second_entry.map(|at| (at, Hazard::IrreducibleFlow)));

    for (block, &guard) in graph.blocks.iter().zip(&dependences.guards) {
        for &value in *block {
            let (op, at) = (instructions[value].op, instructions[value].at);
            let mut operands = instructions.operands(value).iter().filter_map(|operand| operand.value());
            if let Some(group) = collective_group(instructions, value) {
                summary.collectives.push((at, group, guard));
            } else if op == Op::ReturnValue {
                summary.result |= dependences.of(operands.next()?);
            } else if op == Op::FunctionCall
                && let Some(Identity::Symbol(callee, _)) = definition.identity(operands.next()?)
            {
                if dependences.followed_calls.contains(&value) {
                    summary.followed_calls.push(summary.calls.len());
                }
                let arguments = operands.map(|argument| dependences.of(argument)).collect();
                summary.calls.push(Call { at, callee: callee.clone(), guard, arguments });
            }
        }
    }
    Some(summary)
}

/// The group that must carry out an instruction together, if one must.
fn collective_group(instructions: &Instructions, value: Value) -> Option<Group> {
    let op = instructions[value].op;
    let is_collective = op == Op::ControlBarrier
        || (Op::GroupAsyncCopy..=Op::GroupSMax).contains(&op)
        || (Op::GroupReserveReadPipePackets..=Op::GroupCommitWritePipe).contains(&op)
        || (Op::GroupIMulKHR..=Op::GroupLogicalXorKHR).contains(&op);
    let scope = instructions.operands(value).first().filter(|_| is_collective)?.value()?;
    Some(if instructions.bits(scope)? == Scope::Workgroup as u64 { Group::Work } else { Group::Sub })
}
