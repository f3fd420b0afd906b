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
        let live = self.reached_from([variable]);
        self.finish(Content::Variable(variable), &live)
    }

    /// Ends a definition that is there only for these types. See [`crate::Definitions::struct_members`].
    pub fn finish_types(mut self, types: &[TypeId]) -> Definition {
        let live = self.reached_from(types.iter().map(|ty| ty.0));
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

        let mut live = self.marks(parameters.iter().copied().chain([ty.0]));
        for &block in &order {
            self.for_code_of(block, |value| {
                live[value.index()] = match self.instructions[value].op {
                    // A hint can be kept only if the blocks that it names are.
                    Op::LoopMerge => self.instructions.targets(value).all(|block| reachable[block.index()]),
                    _ => self.has_effect(value),
                };
            });
        }
        self.mark_used(&mut live, |used| replacements.resolve(used));
        let locals = self.live_locals(&live);
        if locals.len() > limits::LOCAL_VARIABLES {
            self.error(format!(
                "a function can have at most {} variables in SPIR-V",
                limits::LOCAL_VARIABLES
            ));
        }
        let (code, block_ends) = self.lay_out(&order, &live);
        let function = Function {
            ty,
            result,
            control,
            kernel,
            contraction,
            has_goto: self.has_goto,
            parameters,
            locals,
            code,
            block_ends,
        };
        self.finish(Content::Function(function), &live)
    }

    fn abandon(self) -> Definition {
        let mut empty = Builder::new(self.name, self.defined_at, self.source, self.instructions.target);
        empty.error("this function is too tangled for SSA form");
        empty.return_from_function(None);
        let void = empty.ty(Type::Void);
        let finished = empty.finish_function(void, FunctionControl::NONE, None, ContractionRule::Anywhere);
        Definition { is_abandoned: true, ..finished }
    }

    fn terminator(&self, block: Block) -> Value {
        self.blocks[block.index()].terminator.expect("a block that is branched to is built")
    }

    /// Visits a block's instructions after its phis.
    #[inline(always)]
    fn for_code_of(&self, block: Block, mut visit: impl FnMut(Value)) {
        for value in self.blocks[block.index()].span.clone().map(Value) {
            if self.instructions[value].home == Home::Code {
                visit(value);
            }
        }
        visit(self.terminator(block));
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
    #[inline(always)]
    pub(super) fn has_effect(&self, value: Value) -> bool {
        let instructions = &self.instructions;
        match Effect::of(instructions[value].op) {
            Effect::None => false,
            Effect::Load => instructions.is_volatile(value),
            Effect::Library => instructions.inputs(value).any(|input| instructions.space_of(input).is_some()),
            _ => true,
        }
    }

    /// For each instruction, whether it is a root or is used by one.
    pub(super) fn reached_from(&mut self, roots: impl IntoIterator<Item = Value>) -> Vec<bool> {
        let mut live = self.marks(roots);
        self.mark_used(&mut live, |used| used);
        live
    }

    pub(super) fn marks(&self, values: impl IntoIterator<Item = Value>) -> Vec<bool> {
        let mut marks = vec![false; self.instructions.len()];
        values.into_iter().for_each(|value| marks[value.index()] = true);
        marks
    }

    /// Marks all that the live instructions use, and points their operands at what replaces them. One sweep backwards
    /// does that, since nearly all operands are older than their users.
    pub(super) fn mark_used(&mut self, live: &mut [bool], mut replacement: impl FnMut(Value) -> Value) {
        let mut behind_sweep = Vec::new();
        for sweep in (0..live.len()).rev() {
            let mut next = live[sweep].then_some(Value(sweep as u32));
            while let Some(user) = next {
                let mut mark = |used: Value| {
                    if used.index() > sweep && !live[used.index()] {
                        behind_sweep.push(used);
                    }
                    live[used.index()] = true;
                };
                if let Some(ty) = self.instructions[user].ty {
                    mark(ty.0);
                }
                for operand in self.instructions.operands_mut(user) {
                    if let Operand::Value(used) = operand {
                        *used = replacement(*used);
                        mark(*used);
                    }
                }
                next = behind_sweep.pop();
            }
        }
    }

    pub(super) fn live_locals(&self, live: &[bool]) -> Vec<Value> {
        self.instructions.locals.iter().copied().filter(|local| live[local.index()]).collect()
    }

    pub(super) fn live_declarations(&self, live: &[bool]) -> Vec<Value> {
        let mut declarations = self.instructions.declarations.clone();
        declarations.retain(|value| live[value.index()]);
        declarations
    }

    /// Lists the live code and numbers the blocks afresh. A block that only its predecessor leads to, and
    /// always does, becomes part of it.
    fn lay_out(&mut self, order: &[Block], live: &[bool]) -> (Vec<Value>, Vec<u32>) {
        let (mut code, mut block_ends) =
            (Vec::<Value>::with_capacity(live.len()), Vec::with_capacity(order.len()));
        let mut numbers = vec![0; self.blocks.len()];
        let mut is_named_by_loop = vec![false; self.blocks.len()];
        let mut naming_blocks = Vec::with_capacity(2 * order.len());
        for &value in &self.instructions.uncommon {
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
            let mut keep = |value: Value| {
                if live[value.index()] {
                    code.push(value);
                }
            };
            phis.clone().for_each(&mut keep);
            self.for_code_of(block, keep);
            block_ends.push(code.len() as u32);
            naming_blocks.extend(phis);
            naming_blocks.push(self.terminator(block));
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
        let declarations = self.live_declarations(live);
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
