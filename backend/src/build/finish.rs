//! Ends a definition: drops what is unreachable, trivial or unused, and lays the blocks out.

use spirv::{FunctionControl, Op};

use super::phis::Replacements;
use super::{Builder, Operands};
use crate::ir::{
    Block, Content, ContractionRule, Definition, Function, Home, Kernel, Operand, Type, TypeId, Value, limits,
};

impl Builder {
    /// Ends the definition of a variable, which [`Self::static_variable`] made.
    pub fn finish_variable(mut self, variable: Value) -> Definition {
        let live = self.mark_live(vec![variable], &mut Replacements::none(&self.instructions));
        self.into_definition(Content::Variable(variable), &live)
    }

    /// Ends a definition that is there only for these types. See [`crate::Definitions::struct_members`].
    pub fn finish_types(mut self, types: &[TypeId]) -> Definition {
        let live = self
            .mark_live(types.iter().map(|ty| ty.0).collect(), &mut Replacements::none(&self.instructions));
        self.into_definition(Content::Types, &live)
    }

    /// Ends a function, all of whose blocks have ended. Those that are not yet sealed are sealed now.
    pub fn finish_function(
        mut self,
        result: TypeId,
        control: FunctionControl,
        kernel: Option<Kernel>,
        contraction: ContractionRule,
    ) -> Definition {
        assert!(!self.is_reachable(), "the last block has not ended");
        self.at = self.defined_at;
        (0..self.blocks.len() as u32).for_each(|block| self.seal(Block(block)));
        if self.variables.have_run_out_of_steps() {
            return self.abandon();
        }
        let parameters = std::mem::take(&mut self.parameters);
        let ty = self.function_type(result, &parameters);

        let (order, reachable) = self.reverse_postorder();
        let mut replacements = Replacements::none(&self.instructions);
        let phis = self.prune_edges(&order, &reachable);
        replacements.replace_trivial(&self.instructions, phis);

        let effects =
            order.iter().flat_map(|&block| self.code_of(block)).filter(|&v| self.must_stay(v, &reachable));
        let roots = effects.chain(parameters.iter().copied()).chain([ty.0]).collect();
        let live = self.mark_live(roots, &mut replacements);
        let locals = self.live_where(&live, |home| home == Home::Local);
        if locals.len() > limits::LOCAL_VARIABLES {
            self.error(format!(
                "a function can have at most {} variables in SPIR-V",
                limits::LOCAL_VARIABLES
            ));
        }
        let (code, block_ends) = self.lay_out(&order, &live);
        let function =
            Function { ty, result, control, kernel, contraction, parameters, locals, code, block_ends };
        self.into_definition(Content::Function(function), &live)
    }

    fn abandon(self) -> Definition {
        let mut empty = Builder::new(&self.name, self.defined_at, self.source);
        empty.error("this function is too tangled for SSA form");
        empty.return_from_function(None);
        let void = empty.ty(Type::Void);
        let finished = empty.finish_function(void, FunctionControl::NONE, None, ContractionRule::Anywhere);
        Definition { is_abandoned: true, ..finished }
    }

    fn terminator(&self, block: Block) -> Value {
        self.blocks[block.index()].terminator.expect("a block that is branched to is built")
    }

    /// A block's instructions after its phis.
    fn code_of(&self, block: Block) -> impl Iterator<Item = Value> {
        let span = self.blocks[block.index()].span.clone().map(Value);
        span.filter(|&value| self.instructions[value].home == Home::Code).chain([self.terminator(block)])
    }

    /// The reachable blocks, each after its dominators, and for every block whether it is one of them.
    fn reverse_postorder(&self) -> (Vec<Block>, Vec<bool>) {
        // Later targets are visited first, so that they end up later.
        let visit = |block| (block, self.instructions.targets(self.terminator(block)).rev());
        let mut reachable = vec![false; self.blocks.len()];
        reachable[0] = true;
        let mut order = Vec::with_capacity(self.blocks.len());
        let mut path = vec![visit(Block(0))];
        while let Some((block, targets)) = path.last_mut() {
            if let Some(next) = targets.find(|target| !reachable[target.index()]) {
                reachable[next.index()] = true;
                path.push(visit(next));
            } else {
                order.push(*block);
                path.pop();
            }
        }
        order.reverse();
        (order, reachable)
    }

    /// Forgets the edges that come from unreachable blocks, and returns the phis of the others.
    fn prune_edges(&mut self, order: &[Block], reachable: &[bool]) -> Vec<Value> {
        let mut phis = Vec::new();
        for block in order {
            let data = &mut self.blocks[block.index()];
            let count = data.predecessors.len();
            data.predecessors.retain(|predecessor| reachable[predecessor.index()]);
            for &(_, phi) in &data.phis {
                if data.predecessors.len() < count {
                    let entries = self.instructions.operands(phi).chunks(2);
                    let kept =
                        entries.filter(|entry| entry[1].block().is_some_and(|from| reachable[from.index()]));
                    self.instructions.set_operands(phi, &kept.flatten().copied().collect::<Operands>());
                }
                phis.push(phi);
            }
        }
        phis
    }

    /// Whether an instruction is kept even if nothing uses it.
    fn must_stay(&self, value: Value, reachable: &[bool]) -> bool {
        let operands = self.instructions.operands(value);
        match self.instructions[value].op {
            Op::LoopMerge => self.instructions.targets(value).all(|block| reachable[block.index()]),
            Op::Load => {
                matches!(operands.get(1), Some(Operand::Literal(mask)) if mask & spirv::MemoryAccess::VOLATILE.bits() != 0)
            }
            Op::ExtInst => operands
                .iter()
                .filter_map(|operand| self.instructions[operand.value()?].ty)
                .any(|ty| matches!(self.describe(ty), Type::Pointer(..))),
            op => !only_computes(op),
        }
    }

    /// Marks all that the roots use, and points their operands at what replaces them.
    fn mark_live(&mut self, mut pending: Vec<Value>, replacements: &mut Replacements) -> Vec<bool> {
        let mut live = vec![false; self.instructions.len()];
        pending.iter().for_each(|root| live[root.index()] = true);
        while let Some(value) = pending.pop() {
            let mut mark = |used: Value| {
                if !std::mem::replace(&mut live[used.index()], true) {
                    pending.push(used);
                }
            };
            self.instructions[value].ty.into_iter().for_each(|ty| mark(ty.0));
            for operand in self.instructions.operands_mut(value) {
                if let Operand::Value(used) = operand {
                    *used = replacements.resolve(*used);
                    mark(*used);
                }
            }
        }
        live
    }

    fn live_where(&self, live: &[bool], wanted: impl Fn(Home) -> bool) -> Vec<Value> {
        let values = (0..live.len() as u32).map(Value);
        values.filter(|&value| live[value.index()] && wanted(self.instructions[value].home)).collect()
    }

    /// Lists the live code and numbers the blocks afresh. A block that only its predecessor leads to, and
    /// always does, becomes part of it.
    fn lay_out(&mut self, order: &[Block], live: &[bool]) -> (Vec<Value>, Vec<u32>) {
        let (mut code, mut block_ends) = (Vec::<Value>::with_capacity(live.len()), Vec::new());
        let mut numbers = vec![0; self.blocks.len()];
        let mut is_named_by_loop = vec![false; self.blocks.len()];
        let mut naming_blocks = Vec::new();
        for value in order.iter().flat_map(|&block| self.code_of(block)) {
            if live[value.index()] && self.instructions[value].op == Op::LoopMerge {
                self.instructions.targets(value).for_each(|block| is_named_by_loop[block.index()] = true);
                naming_blocks.push(value);
            }
        }
        for &block in order {
            let data = &self.blocks[block.index()];
            let op_from_end = |distance: usize| Some(self.instructions[*code.iter().nth_back(distance)?].op);
            let is_continuation = matches!(data.predecessors[..], [only] if code.last() == Some(&self.terminator(only)))
                && op_from_end(0) == Some(Op::Branch)
                && op_from_end(1) != Some(Op::LoopMerge)
                && !is_named_by_loop[block.index()];
            if is_continuation {
                code.pop();
                block_ends.pop();
            }
            numbers[block.index()] = block_ends.len() as u32;
            let phis = data.phis.iter().map(|&(_, phi)| phi);
            code.extend(phis.clone().chain(self.code_of(block)).filter(|value| live[value.index()]));
            block_ends.push(code.len() as u32);
            naming_blocks.extend(phis.chain([self.terminator(block)]));
        }
        for value in naming_blocks {
            for operand in self.instructions.operands_mut(value) {
                if let Operand::Block(block) = operand {
                    *block = Block(numbers[block.index()]);
                }
            }
        }
        (code, block_ends)
    }

    fn into_definition(mut self, content: Content, live: &[bool]) -> Definition {
        self.annotations.retain(|annotation| live[annotation.target.index()]);
        self.names.retain(|(target, _)| live[target.index()]);
        let definition = Definition {
            declarations: self.live_where(live, Home::is_module),
            name: self.name,
            at: self.defined_at,
            source: self.source,
            instructions: self.instructions,
            identities: self.identities,
            annotations: self.annotations,
            names: self.names,
            requirements: self.requirements,
            errors: self.errors,
            is_abandoned: false,
            content,
            nested: Vec::new(),
        };
        if cfg!(debug_assertions)
            && let Err(fault) = definition.verify()
        {
            panic!("{fault}\n{definition}");
        }
        definition
    }
}

/// Whether an instruction has no effect besides its result. The grammar numbers such instructions in runs.
fn only_computes(op: Op) -> bool {
    const RUNS: [(Op, Op); 5] = [
        (Op::AccessChain, Op::InBoundsPtrAccessChain),
        (Op::VectorExtractDynamic, Op::ImageRead),
        (Op::Image, Op::ImageQuerySamples),
        (Op::ConvertFToU, Op::BitCount),
        (Op::SDot, Op::SUDotAccSat),
    ];
    RUNS.iter().any(|&(first, last)| (first..=last).contains(&op))
}
