//! Turns reads and writes of variables into SSA form as blocks are built, after Braun et al., "Simple and
//! Efficient Construction of Static Single Assignment Form".
//!
//! Their search visits every block between a read and the writes, which is quadratic in a long function
//! with many variables. This one leaps over the blocks that do not write the variable, along a forest of
//! dominators. A block that is sealed when it is entered hangs from the nearest common ancestor of its
//! predecessors, and any other is a root. So every path from a block to a descendant stays among blocks
//! that were entered between the two, and if none of those writes the variable, its value is unchanged.
//! A loop's header is a root, but once it is sealed, what follows the loop hangs from what came before it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirv::Op;

use super::{Builder, Operands};
use crate::ir::{Block, Home, Operand, Type, TypeId, Value};

/// Something that holds a value and has no address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(u32);

#[derive(Default)]
pub(super) struct Variables {
    list: Vec<VariableData>,
    /// The values at the tops of blocks that searches have stopped at.
    on_entry: FxHashMap<(Block, Variable), Value>,
    /// Phis of sealed blocks that have no operands yet.
    unfilled: Vec<(Block, Variable, Value)>,
    /// How many more blocks searches may stop at, if there is a limit.
    steps_left: Option<usize>,
}

impl Variables {
    pub fn reserve(&mut self, count: usize) {
        self.list.reserve(count);
    }

    pub fn have_run_out_of_steps(&self) -> bool {
        self.steps_left == Some(0)
    }
}

struct VariableData {
    ty: TypeId,
    /// A 3-vector is held in four lanes, since drivers split a phi of three into scalars and rebuild it for each use.
    is_padded: bool,
    /// The last value written in each block, by the block's ascending order.
    writes: SmallVec<[(u32, Value); 2]>,
    /// The block in which it was last read or written, and its value there. Most reads need no search.
    latest: Option<(Block, Value)>,
}

/// A block's place in the forest. A root is its own parent.
#[derive(Clone, Copy)]
pub(super) struct Ancestry {
    parent: Block,
    /// An ancestor at a skew-binary distance, by which any ancestor is found in logarithmic time (Myers).
    leap: Block,
    depth: u32,
}

impl Ancestry {
    pub fn root(block: Block) -> Self {
        Self { parent: block, leap: block, depth: 0 }
    }
}

impl Default for Ancestry {
    fn default() -> Self {
        Self::root(Block(0))
    }
}

impl Builder {
    /// Past this many steps in all, the function [is abandoned](crate::Definition::is_abandoned).
    pub fn limit_searches(&mut self, steps: usize) {
        self.variables.steps_left = Some(steps);
    }

    pub fn variable(&mut self, ty: TypeId) -> Variable {
        let (element, lanes) = self.shape(ty);
        let is_padded = lanes == 3;
        let ty = if is_padded { self.ty(Type::Vector(element, 4)) } else { ty };
        self.variables.list.push(VariableData { ty, is_padded, writes: SmallVec::new(), latest: None });
        Variable(self.variables.list.len() as u32 - 1)
    }

    pub fn write(&mut self, variable: Variable, mut value: Value) {
        let Some(block) = self.current else { return };
        if self.variables.list[variable.0 as usize].is_padded {
            value = self.pad(value);
        }
        let order = self.blocks[block.index()].order;
        let data = &mut self.variables.list[variable.0 as usize];
        debug_assert!(data.ty == self.instructions.type_of(value), "a variable has one type");
        data.latest = Some((block, value));
        match data.writes.last_mut() {
            Some(last) if last.0 == order => last.1 = value,
            _ => data.writes.push((order, value)),
        }
    }

    #[inline]
    pub fn read(&mut self, variable: Variable) -> Value {
        let VariableData { is_padded, latest, .. } = self.variables.list[variable.0 as usize];
        let value = match latest {
            Some((block, value)) if self.current == Some(block) => value,
            _ => self.search(variable),
        };
        if is_padded { self.unpad(value) } else { value }
    }

    fn search(&mut self, variable: Variable) -> Value {
        let Some(block) = self.current else {
            return self.undefined(self.variables.list[variable.0 as usize].ty);
        };
        let value = self.value_after(block, variable);
        self.fill_phis();
        self.variables.list[variable.0 as usize].latest = Some((block, value));
        value
    }

    /// The value at the end of a block. It may be a phi that is yet to be filled.
    fn value_after(&mut self, mut block: Block, variable: Variable) -> Value {
        let mut passed: SmallVec<[Block; 4]> = SmallVec::new();
        let value = loop {
            if self.variables.have_run_out_of_steps() {
                return self.undefined(self.variables.list[variable.0 as usize].ty);
            }
            self.variables.steps_left = self.variables.steps_left.map(|steps| steps - 1);
            let writes = &self.variables.list[variable.0 as usize].writes;
            let order = self.blocks[block.index()].order;
            let last_write =
                writes[..writes.partition_point(|&(written, _)| written <= order)].last().copied();
            block = self.highest_ancestor(block, |ancestor| {
                last_write.is_none_or(|(written, _)| self.blocks[ancestor.index()].order >= written)
            });
            let data = &self.blocks[block.index()];
            if let Some((_, value)) = last_write.filter(|&(written, _)| written == data.order) {
                break value;
            }
            if let Some(&value) = self.variables.on_entry.get(&(block, variable)) {
                break value;
            }
            passed.push(block);
            match data.predecessors[..] {
                [only] if data.ancestry.depth > 0 => block = only,
                [] if data.is_sealed => break self.undefined(self.variables.list[variable.0 as usize].ty),
                _ => break self.phi(block, variable),
            }
        };
        for &block in &passed {
            self.variables.on_entry.insert((block, variable), value);
        }
        value
    }

    fn phi(&mut self, block: Block, variable: Variable) -> Value {
        let phi = self.add(Op::Phi, Some(self.variables.list[variable.0 as usize].ty), Home::Phi, &[]);
        let data = &mut self.blocks[block.index()];
        data.phis.push((variable, phi));
        if data.is_sealed {
            self.variables.unfilled.push((block, variable, phi));
        }
        phi
    }

    /// Fills the phis that a block was given before it was sealed.
    pub(super) fn complete_phis(&mut self, block: Block) {
        let phis = self.blocks[block.index()].phis.iter();
        self.variables.unfilled.extend(phis.map(|&(variable, phi)| (block, variable, phi)));
        self.fill_phis();
    }

    fn fill_phis(&mut self) {
        while !self.variables.have_run_out_of_steps()
            && let Some((block, variable, phi)) = self.variables.unfilled.pop()
        {
            let mut operands = Operands::new();
            for index in 0..self.blocks[block.index()].predecessors.len() {
                let predecessor = self.blocks[block.index()].predecessors[index];
                operands
                    .extend([self.value_after(predecessor, variable).into(), Operand::Block(predecessor)]);
            }
            self.instructions.set_operands(phi, &operands);
        }
    }

    #[inline]
    fn ancestry(&self, block: Block) -> Ancestry {
        self.blocks[block.index()].ancestry
    }

    /// The place of a block that is being entered.
    pub(super) fn ancestry_of(&self, block: Block) -> Ancestry {
        let data = &self.blocks[block.index()];
        let predecessors = data.predecessors.iter().map(|&predecessor| self.before_closed_loops(predecessor));
        let common = if data.is_sealed { self.ancestor_of_all(predecessors) } else { None };
        let Some(parent) = common else { return Ancestry::root(block) };
        let near = self.ancestry(parent);
        let far = self.ancestry(near.leap);
        let spans_are_equal = near.depth - far.depth == far.depth - self.ancestry(far.leap).depth;
        Ancestry { parent, leap: if spans_are_equal { far.leap } else { parent }, depth: near.depth + 1 }
    }

    /// Finds the way into a root that has just been sealed.
    pub(super) fn close_loop(&mut self, header: Block) {
        let data = &self.blocks[header.index()];
        let sources = data.predecessors.iter().map(|&predecessor| self.before_closed_loops(predecessor));
        let way_in = self.ancestor_of_all(sources.filter(|&source| self.root(source) != header));
        data.way_in.set(way_in.filter(|above| self.blocks[above.index()].order < data.order));
    }

    /// A dominator of `block` that is outside every closed loop that it is in.
    fn before_closed_loops(&self, mut block: Block) -> Block {
        let way_in = |block: Block| &self.blocks[self.root(block).index()].way_in;
        while let Some(above) = way_in(block).get() {
            // Halving the path keeps a long chain of overlapping loops from being walked again.
            let further = way_in(above).get().unwrap_or(above);
            way_in(block).set(Some(further));
            block = further;
        }
        block
    }

    fn root(&self, block: Block) -> Block {
        self.highest_ancestor(block, |_| true)
    }

    fn ancestor_of_all(&self, mut blocks: impl Iterator<Item = Block>) -> Option<Block> {
        let first = blocks.next()?;
        blocks.try_fold(first, |common, other| self.common_ancestor(common, other))
    }

    /// Climbs for as long as `allows`, which once false stays false.
    fn highest_ancestor(&self, mut block: Block, allows: impl Fn(Block) -> bool) -> Block {
        loop {
            let Ancestry { parent, leap, .. } = self.ancestry(block);
            if parent == block || !allows(parent) {
                return block;
            }
            block = if allows(leap) { leap } else { parent };
        }
    }

    fn common_ancestor(&self, a: Block, b: Block) -> Option<Block> {
        let depth = self.ancestry(a).depth.min(self.ancestry(b).depth);
        let [mut a, mut b] =
            [a, b].map(|block| self.highest_ancestor(block, |above| self.ancestry(above).depth >= depth));
        while a != b {
            let (above_a, above_b) = (self.ancestry(a), self.ancestry(b));
            if above_a.depth == 0 {
                return None;
            }
            (a, b) = if above_a.leap == above_b.leap {
                (above_a.parent, above_b.parent)
            } else {
                (above_a.leap, above_b.leap)
            };
        }
        Some(a)
    }
}
