//! Checks the rules that the builder and its users must keep. A failure is a fault in the compiler.

use spirv::Op;

use super::{Block, Definition, Function, Home, Instructions, Operand, Type, TypeId, Value};

impl Definition {
    /// Says which rule is broken, if any is.
    pub fn verify(&self) -> Result<(), String> {
        let Some(function) = self.function() else { return Ok(()) };
        let instructions = &self.instructions;
        let flow = Flow::of(function, instructions)?;

        // The block and the rank of each value. What is not code counts as the top of the first block.
        let mut places = vec![None; instructions.len()];
        for value in self.declarations.iter().chain(&function.parameters).chain(&function.locals) {
            places[value.index()] = Some((0, 0));
        }
        let code = || {
            let blocks = function.blocks().enumerate();
            blocks.flat_map(|(block, values)| values.iter().zip(1..).map(move |(&v, rank)| (v, block, rank)))
        };
        for (value, block, rank) in code() {
            places[value.index()] = Some((block, rank));
        }
        let reaches = |operand: Operand, block: usize, rank: usize| {
            operand.value().is_none_or(|value| {
                places[value.index()].is_some_and(|(home, home_rank)| {
                    if home == block { home_rank < rank } else { flow.dominates(home, block) }
                })
            })
        };

        for (value, block, rank) in code() {
            let op = instructions[value].op;
            let fault = |rule: &str| Err(format!("{op:?}, number {rank} of b{block}: {rule}"));
            let operands = instructions.operands(value);
            let is_dominated = if op == Op::Phi {
                let mut sources: Vec<usize> = instructions.targets(value).map(Block::index).collect();
                let is_dominated = operands
                    .iter()
                    .step_by(2)
                    .zip(&sources)
                    .all(|(&input, &from)| reaches(input, from, usize::MAX));
                sources.sort_unstable();
                if sources != flow.predecessors[block] {
                    return fault("it needs one entry for each predecessor");
                }
                is_dominated
            } else {
                operands.iter().all(|&operand| reaches(operand, block, rank))
            };
            if !is_dominated {
                return fault("an operand does not dominate it");
            }
            if !is_well_typed(instructions, function, value) {
                return fault("its types do not fit");
            }
        }
        Ok(())
    }
}

fn is_well_typed(instructions: &Instructions, function: &Function, value: Value) -> bool {
    let values = |of: Value| instructions.operands(of).iter().filter_map(|operand| operand.value());
    let types: Vec<TypeId> = values(value).filter_map(|operand| instructions[operand].ty).collect();
    let result = instructions[value].ty;
    let points_to = |pointer: TypeId, ty: Option<TypeId>| matches!(instructions.describe(pointer), Type::Pointer(_, pointee) if Some(pointee) == ty);
    let is_bool = |ty: TypeId| instructions.describe(instructions.shape(ty).0) == Type::Bool;
    let are_result = |types: &[TypeId]| types.iter().all(|&ty| Some(ty) == result);
    match instructions[value].op {
        Op::Load => points_to(types[0], result),
        Op::Store => points_to(types[0], Some(types[1])),
        Op::Select => is_bool(types[0]) && are_result(&types[1..]),
        Op::BranchConditional => is_bool(types[0]),
        Op::ReturnValue => types[0] == function.result,
        Op::Return => instructions.describe(function.result) == Type::Void,
        Op::Bitcast | Op::UConvert | Op::SConvert | Op::FConvert => !are_result(&types),
        Op::FunctionCall => {
            values(types[0].0).map(TypeId).eq(result.into_iter().chain(types[1..].iter().copied()))
        }
        Op::Phi => are_result(&types),
        op if (Op::SNegate..=Op::FMod).contains(&op) || (Op::BitwiseOr..=Op::Not).contains(&op) => {
            are_result(&types)
        }
        op if (Op::IEqual..=Op::FUnordGreaterThanEqual).contains(&op) => {
            types[0] == types[1] && result.is_some_and(is_bool)
        }
        _ => true,
    }
}

/// The control-flow graph, with its dominator tree as intervals of a preorder.
struct Flow {
    predecessors: Vec<Vec<usize>>,
    preorder: Vec<usize>,
    subtree_sizes: Vec<usize>,
}

impl Flow {
    fn of(function: &Function, instructions: &Instructions) -> Result<Flow, String> {
        let count = function.block_ends.len();
        let mut predecessors = vec![Vec::new(); count];
        for (block, values) in function.blocks().enumerate() {
            let first_terminator =
                values.iter().position(|&value| instructions[value].home == Home::Terminator);
            if first_terminator.is_none_or(|position| position + 1 != values.len()) {
                return Err(format!("b{block} must end with its only terminator"));
            }
            for target in instructions.targets(values[values.len() - 1]) {
                if predecessors[target.index()].last() != Some(&block) {
                    predecessors[target.index()].push(block);
                }
            }
        }
        if let Some(block) = (1..count).find(|&block| predecessors[block].first().is_none_or(|&p| p >= block))
        {
            return Err(format!("b{block} comes before all its predecessors"));
        }

        let parents = immediate_dominators(&predecessors);
        let mut subtree_sizes = vec![1; count];
        for block in (1..count).rev() {
            subtree_sizes[parents[block]] += subtree_sizes[block];
        }
        let (mut preorder, mut used) = (vec![0; count], vec![1; count]);
        for block in 1..count {
            preorder[block] = preorder[parents[block]] + used[parents[block]];
            used[parents[block]] += subtree_sizes[block];
        }
        Ok(Flow { predecessors, preorder, subtree_sizes })
    }

    fn dominates(&self, above: usize, below: usize) -> bool {
        self.preorder[below].wrapping_sub(self.preorder[above]) < self.subtree_sizes[above]
    }
}

/// Cooper, Harvey and Kennedy's iteration, for blocks that each have an earlier predecessor.
fn immediate_dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    let mut parents: Vec<usize> =
        predecessors.iter().map(|list| list.first().copied().unwrap_or(0)).collect();
    loop {
        let mut changed = false;
        for block in 1..parents.len() {
            let common = predecessors[block].iter().rev().copied().reduce(|mut a, mut b| {
                while a != b {
                    if a > b { a = parents[a] } else { b = parents[b] }
                }
                a
            });
            changed |= common != Some(parents[block]);
            parents[block] = common.unwrap_or(0);
        }
        if !changed {
            return parents;
        }
    }
}
