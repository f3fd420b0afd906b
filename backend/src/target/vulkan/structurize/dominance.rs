//! A dispatcher or a test of the selector adds paths that are never taken, along which a value may reach a use without being defined.
//! Such a value goes through a variable.

use rustc_hash::FxHashMap;
use spirv::Op;

use super::write::store;
use crate::analysis::Cfg;
use crate::build::Builder;
use crate::ir::{Function, Home, Operand, Value};

pub(super) fn repair(builder: &mut Builder, function: &mut Function) {
    let broken = broken_uses(builder, function);
    if broken.is_empty() {
        return;
    }
    let mut variables = FxHashMap::default();
    let mut reloads: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    for (user, position, value) in broken {
        let ty = builder.type_of(value);
        builder.at = builder.instructions[user].at;
        let variable = *variables.entry(value).or_insert_with(|| builder.local(ty, 1));
        let reload = builder.instruction(Op::Load, ty, &[variable.into()]);
        builder.instructions.operands_mut(user)[position] = reload.into();
        reloads.entry(user).or_default().push(reload);
    }
    function.replace_code(|value, code| {
        if let Some(reloads) = reloads.remove(&value) {
            // Nothing may part a merge from its branch.
            let merge = code.pop_if(|last| builder.instructions[*last].op == Op::SelectionMerge);
            code.extend(reloads.into_iter().chain(merge));
        }
        code.push(value);
        code.extend(variables.get(&value).map(|&variable| store(builder, variable, value)));
    });
}

/// Each with its user, and its position among that one's operands.
fn broken_uses(builder: &Builder, function: &Function) -> Vec<(Value, usize, Value)> {
    let instructions = &builder.instructions;
    let cfg = Cfg::new(function, instructions);
    let dominators = cfg.dominators();
    let mut homes = vec![0; instructions.len()];
    for (block, code) in cfg.blocks.iter().enumerate() {
        code.iter().for_each(|value| homes[value.index()] = block);
    }
    let mut broken = Vec::new();
    for (block, code) in cfg.blocks.iter().enumerate() {
        for &user in *code {
            for (position, operand) in instructions.operands(user).iter().enumerate() {
                if let &Operand::Value(value) = operand
                    && instructions[value].home == Home::Code
                    && homes[value.index()] != block
                    && !dominators.dominates(homes[value.index()], block)
                {
                    broken.push((user, position, value));
                }
            }
        }
    }
    broken
}
