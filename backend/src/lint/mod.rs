//! Finds the mistakes that only kernels can make. Each function gets a [`Summary`] that depends on nothing else,
//! and [`Calls`] combines those of a unit.

mod calls;
mod race;

use std::sync::Arc;

pub use calls::Calls;
pub use race::Race;
use smol_str::SmolStr;
use spirv::Op;

use crate::analysis::ControlFlow;
pub use crate::analysis::uniformity::{Certainty, Group};
use crate::analysis::uniformity::{Dependence, Guard, Uniformity, collective_group};
use crate::ir::{Definition, Identity, Position};

#[derive(Clone, Debug)]
pub enum Hazard {
    /// Only some of a group reach a barrier or a collective function, here or in `callee`.
    Divergence { group: Group, certainty: Certainty, callee: Option<SmolStr>, branch: Option<Position> },
    /// A read of local memory that races with a write.
    Race(Race),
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
    /// Kept only where races may have to be looked for again: across calls, or in other launches.
    body: Option<Arc<Definition>>,
    /// Whether that is so even for the certain ones.
    passes_local_memory: bool,
}

#[derive(Debug)]
struct Call {
    at: Position,
    callee: SmolStr,
    guard: Guard,
    arguments: Vec<Dependence>,
}

/// Takes the IR by value or shared, since a summary may keep it.
pub fn summarize(definition: impl Into<Arc<Definition>>) -> Summary {
    let definition = definition.into();
    let mut summary = analyse(&definition).unwrap_or_default();
    if race::uses_local_memory(&definition) {
        summary.passes_local_memory = race::passes_local_memory(&definition);
        if !summary.passes_local_memory {
            summary.hazards.extend(race::find(&definition, Certainty::Certain, &|_| race::Callee::Unknown));
        }
        summary.body = Some(definition);
    }
    summary
}

fn analyse(definition: &Definition) -> Option<Summary> {
    let (function, instructions) = (definition.function()?, &definition.instructions);
    let flow = ControlFlow::new(function, instructions);
    let uniformity = Uniformity::new(definition, function, &flow)?;
    let mut summary = Summary::default();
    let second_entry = flow.irreducible_jump().map(|block| instructions[flow.cfg.terminator(block)].at);
    summary.hazards.extend(second_entry.map(|at| (at, Hazard::IrreducibleFlow)));

    for (block, &guard) in flow.cfg.blocks.iter().zip(&uniformity.guards) {
        for &value in *block {
            let (op, at) = (instructions[value].op, instructions[value].at);
            let mut operands = instructions.inputs(value);
            if let Some(group) = collective_group(instructions, value) {
                summary.collectives.push((at, group, guard));
            } else if op == Op::ReturnValue {
                summary.result |= uniformity.of(operands.next()?);
            } else if op == Op::FunctionCall
                && let Some(Identity::Symbol(callee, _)) = definition.identity(operands.next()?)
            {
                if uniformity.followed_calls.contains(&value) {
                    summary.followed_calls.push(summary.calls.len());
                }
                let arguments = operands.map(|argument| uniformity.of(argument)).collect();
                summary.calls.push(Call { at, callee: callee.clone(), guard, arguments });
            }
        }
    }
    Some(summary)
}
