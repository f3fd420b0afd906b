//! Ends a definition: drops what is unreachable, trivial or unused, and lays the blocks out.
//! Drivers would do all this too, but every word that is left costs time in each later link and in the driver's reader.

use spirv::{FunctionControl, Op};

use super::phis::Replacements;
use super::{Builder, Operands};
use crate::analysis::{postorder, verify_after};
use crate::ir::{
    Block, Content, ContractionRule, Definition, Effect, Function, Home, Kernel, Operand, Type, TypeId, Value,
};
use crate::spirv::limits;

impl Builder {
    /// Ends the definition of a variable, which [`Self::static_variable`] made.
    pub fn finish_variable(mut self, variable: Value) -> Definition {
        let live = self.mark_live(vec![variable], &mut Replacements::none(&self.instructions));
        self.finish(Content::Variable(variable), &live)
    }

    /// Ends a definition that is there only for these types. See [`crate::Definitions::struct_members`].
    pub fn finish_types(mut self, types: &[TypeId]) -> Definition {
        let live = self
            .mark_live(types.iter().map(|ty| ty.0).collect(), &mut Replacements::none(&self.instructions));
        self.finish(Content::Types(types.to_vec()), &live)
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

        let stays = |&value: &Value| match self.instructions[value].op {
            // A hint can be kept only if the blocks that it names are.
            Op::LoopMerge => self.instructions.targets(value).all(|block| reachable[block.index()]),
            _ => self.has_effect(value),
        };
        let effects = order.iter().flat_map(|&block| self.code_of(block)).filter(stays);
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
        self.finish(Content::Function(function), &live)
    }

    fn abandon(self) -> Definition {
        let mut empty = Builder::new(&self.name, self.defined_at, self.source, self.instructions.target);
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
        let targets =
            |block| self.instructions.targets(self.terminator(Block(block as u32))).rev().map(Block::index);
        let order = postorder([0], self.blocks.len(), targets);
        let mut reachable = vec![false; self.blocks.len()];
        order.iter().for_each(|&block| reachable[block] = true);
        (order.iter().rev().map(|&block| Block(block as u32)).collect(), reachable)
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
    #[inline]
    pub(super) fn has_effect(&self, value: Value) -> bool {
        let instructions = &self.instructions;
        match Effect::of(instructions[value].op) {
            Effect::None => false,
            Effect::Load => instructions.is_volatile(value),
            Effect::Library => instructions.inputs(value).any(|input| instructions.space_of(input).is_some()),
            _ => true,
        }
    }

    /// Marks all that the roots use, and points their operands at what replaces them.
    pub(super) fn mark_live(
        &mut self,
        mut pending: Vec<Value>,
        replacements: &mut Replacements,
    ) -> Vec<bool> {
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

    pub(super) fn live_where(&self, live: &[bool], wanted: impl Fn(Home) -> bool) -> Vec<Value> {
        self.instructions
            .all()
            .filter(|&value| live[value.index()] && wanted(self.instructions[value].home))
            .collect()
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

    fn finish(self, content: Content, live: &[bool]) -> Definition {
        let declarations = self.live_where(live, Home::is_module);
        let definition = self.into_definition(content, declarations, live);
        verify_after("lowering", &definition);
        definition
    }

    pub(super) fn into_definition(
        mut self,
        content: Content,
        declarations: Vec<Value>,
        live: &[bool],
    ) -> Definition {
        self.annotations.retain(|annotation| live[annotation.target.index()]);
        self.names.retain(|(target, _)| live[target.index()]);
        Definition {
            declarations,
            name: self.name,
            at: self.defined_at,
            source: self.source,
            instructions: self.instructions,
            identities: self.identities,
            annotations: self.annotations,
            names: self.names,
            least_version: self.least_version,
            errors: self.errors,
            is_abandoned: false,
            content,
            nested: Vec::new(),
        }
    }
}
