//! Writes the nodes as nested loops and selections.
//!
//! A shader cannot jump forward. So control falls out of the constructs around a jump, and the jump stays *pending* until
//! its target's turn comes. If others are pending then, the target goes inside an `if` on the *selector*, a variable that
//! those jumps set.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use spirv::{LoopControl, Op, SelectionControl};

use super::graph::{End, Graph};
use super::tree::Tree;
use crate::build::Builder;
use crate::ir::{Block, Function, Home, Operand, Type, Value};

/// Within so many selections, arms follow their branch instead. Some drivers go wrong at 80, after inlining.
const DEEPEST_SELECTION: usize = 12;

pub(super) struct Written {
    /// Whether the selector is tested, and so there are paths that the graph did not have.
    pub has_tests: bool,
}

pub(super) fn blocks(graph: &Graph, tree: &Tree, builder: &mut Builder, function: &mut Function) -> Written {
    let mut writer = Writer {
        graph,
        tree,
        builder,
        blocks: Vec::new(),
        order: Vec::new(),
        current: None,
        loops: Vec::new(),
        jumps: Vec::new(),
        selector: None,
    };
    let entry = writer.label();
    writer.open(entry);
    writer.sequence(0, 0, Writer::node);
    writer.finish(function)
}

pub(super) fn store(builder: &mut Builder, variable: Value, value: Value) -> Value {
    builder.instructions.add(Op::Store, None, Home::Code, &[variable.into(), value.into()], builder.at)
}

struct Writer<'a> {
    graph: &'a Graph,
    tree: &'a Tree,
    builder: &'a mut Builder,
    blocks: Vec<Vec<Item>>,
    order: Vec<Block>,
    current: Option<Block>,
    loops: Vec<OpenLoop>,
    jumps: Vec<Jump>,
    selector: Option<Value>,
}

#[derive(Clone, Copy)]
enum Item {
    Instruction(Value),
    /// By its number.
    Jump(usize),
}

struct Jump {
    target: usize,
    sets_selector: bool,
}

struct OpenLoop {
    header: usize,
    merge: Block,
    latch: Block,
    breaks: Pending,
}

/// The jumps that have led to some place and not yet arrived.
#[derive(Default)]
struct Pending {
    targets: BTreeSet<usize>,
    untested: Vec<usize>,
}

impl Pending {
    fn add(&mut self, mut other: Self) {
        if other.targets.len() + other.untested.len() > self.targets.len() + self.untested.len() {
            std::mem::swap(self, &mut other);
        }
        self.targets.extend(other.targets);
        self.untested.append(&mut other.untested);
    }
}

/// Writes a node at a depth, and adds what must come after it to a stack.
type Write<'a> = fn(&mut Writer<'a>, usize, usize, &mut Vec<usize>) -> Pending;

impl<'a> Writer<'a> {
    fn label(&mut self) -> Block {
        self.blocks.push(Vec::new());
        Block(self.blocks.len() as u32 - 1)
    }

    fn open(&mut self, block: Block) {
        self.order.push(block);
        self.current = Some(block);
    }

    fn push(&mut self, item: Item) {
        self.blocks[self.current.expect("code is reachable").index()].push(item);
    }

    fn add(&mut self, op: Op, home: Home, operands: &[Operand]) {
        let value = self.builder.instructions.add(op, None, home, operands, self.builder.at);
        self.push(Item::Instruction(value));
    }

    fn terminate(&mut self, op: Op, operands: &[Operand]) {
        if self.current.is_some() {
            self.add(op, Home::Terminator, operands);
            self.current = None;
        }
    }

    fn branch(&mut self, target: Block) {
        self.terminate(Op::Branch, &[Operand::Block(target)]);
    }

    fn open_merge(&mut self, merge: Block, pending: Pending) -> Pending {
        self.open(merge);
        if pending.targets.is_empty() {
            self.terminate(Op::Unreachable, &[]);
        }
        pending
    }

    /// Ends the block with the head of a selection, and gives the block after that.
    fn select(&mut self, op: Op, operands: impl FnOnce(Block) -> Vec<Operand>) -> Block {
        let merge = self.label();
        let control = Operand::Literal(SelectionControl::NONE.bits());
        self.add(Op::SelectionMerge, Home::Code, &[Operand::Block(merge), control]);
        self.terminate(op, &operands(merge));
        merge
    }

    /// A node with all that follows it.
    fn sequence(&mut self, first: usize, depth: usize, write: Write<'a>) -> Pending {
        let mut rest = Vec::new();
        let mut pending = write(self, first, depth, &mut rest);
        while let Some(next) = rest.pop() {
            if pending.targets.len() == 1 {
                pending = self.node(next, depth, &mut rest);
                continue;
            }
            let (is_meant, body) = (self.test(&mut pending, next), self.label());
            let merge = self.select(Op::BranchConditional, |merge| {
                vec![is_meant.into(), Operand::Block(body), Operand::Block(merge)]
            });
            self.open(body);
            pending.add(if depth < DEEPEST_SELECTION {
                self.sequence(next, depth + 1, Self::node)
            } else {
                self.node(next, depth + 1, &mut rest)
            });
            self.branch(merge);
            self.open(merge);
        }
        pending
    }

    /// Whether the jump that led here is one to `target`. Those are no longer pending.
    fn test(&mut self, pending: &mut Pending, target: usize) -> Value {
        pending.targets.remove(&target);
        pending.untested.drain(..).for_each(|jump| self.jumps[jump].sets_selector = true);
        let (word, bool) = (self.builder.ty(Type::Int(32)), self.builder.ty(Type::Bool));
        let selector = *self.selector.get_or_insert_with(|| self.builder.local(word, 4));
        let meant = self.builder.instruction(Op::Load, word, &[selector.into()]);
        let target = self.builder.int(32, target as u64);
        let is_meant = self.builder.instruction(Op::IEqual, bool, &[meant.into(), target.into()]);
        [meant, is_meant].into_iter().for_each(|value| self.push(Item::Instruction(value)));
        is_meant
    }

    fn node(&mut self, node: usize, depth: usize, rest: &mut Vec<usize>) -> Pending {
        if !self.tree.is_header(node) {
            return self.block(node, depth, rest);
        }
        rest.extend(self.tree.loop_followers[node].iter().rev());
        let [head, body, latch, merge] = [(); 4].map(|()| self.label());
        self.branch(head);
        self.open(head);
        let mut operands = vec![Operand::Block(merge), Operand::Block(latch)];
        match &self.graph.nodes[node].loop_control[..] {
            [] => operands.push(Operand::Literal(LoopControl::NONE.bits())),
            control => operands.extend(control),
        }
        self.add(Op::LoopMerge, Home::Code, &operands);
        self.branch(body);

        self.open(body);
        self.loops.push(OpenLoop { header: node, merge, latch, breaks: Pending::default() });
        let mut pending = self.sequence(node, depth, Self::block);
        let mut breaks = self.loops.pop().expect("the loop is open").breaks;
        match (pending.targets.contains(&node), pending.targets.len()) {
            (true, 1) => self.branch(latch),
            (goes_on, _) => {
                if goes_on {
                    let goes_on = self.test(&mut pending, node).into();
                    self.terminate(
                        Op::BranchConditional,
                        &[goes_on, Operand::Block(latch), Operand::Block(merge)],
                    );
                }
                self.branch(merge);
                breaks.add(pending);
            }
        }
        self.open(latch);
        self.branch(head);
        self.open_merge(merge, breaks)
    }

    fn block(&mut self, index: usize, depth: usize, rest: &mut Vec<usize>) -> Pending {
        let node = &self.graph.nodes[index];
        rest.extend(self.tree.followers[index].iter().rev());
        node.code.iter().for_each(|&value| self.push(Item::Instruction(value)));
        self.builder.at = node.at;
        let may_nest = depth < DEEPEST_SELECTION;
        match &node.end {
            End::Jump => self.arm(index, node.targets[0], None, rest),
            &End::Leave(terminator) => {
                self.push(Item::Instruction(terminator));
                self.current = None;
                Pending::default()
            }
            &End::If(condition) => {
                let labels = [(); 2].map(|()| self.label());
                let operands =
                    |_| vec![condition.into(), Operand::Block(labels[0]), Operand::Block(labels[1])];
                let merge = self.select(Op::BranchConditional, operands);
                let leaves = [0, 1].map(|arm| self.leaves_at_once(index, node.targets[arm]));
                // The rest of a function need not be nested in the `else` of an early exit.
                let nests = |arm: usize| leaves[arm] || (may_nest && !leaves[1 - arm]);
                let arms =
                    [0, 1].map(|arm| (labels[arm], node.targets[arm], nests(arm).then_some(depth + 1)));
                self.arms(index, &arms, merge, rest)
            }
            End::Switch(selector, cases) => {
                let (mut labels, mut arms) = (FxHashMap::default(), Vec::new());
                let mut operands = vec![(*selector).into()];
                for (&target, words) in
                    node.targets.iter().zip([&Default::default()].into_iter().chain(cases))
                {
                    let label = *labels.entry(target).or_insert_with(|| {
                        arms.push((self.label(), target, may_nest.then_some(depth + 1)));
                        arms[arms.len() - 1].0
                    });
                    operands.extend(words.iter().copied().chain([Operand::Block(label)]));
                }
                let merge = self.select(Op::Switch, |_| operands);
                self.arms(index, &arms, merge, rest)
            }
        }
    }

    fn arms(
        &mut self,
        from: usize,
        arms: &[(Block, usize, Option<usize>)],
        merge: Block,
        rest: &mut Vec<usize>,
    ) -> Pending {
        let mut pending = Pending::default();
        for &(label, target, depth) in arms {
            self.open(label);
            pending.add(self.arm(from, target, depth, rest));
            self.branch(merge);
        }
        self.open_merge(merge, pending)
    }

    fn is_arm(&self, from: usize, target: usize) -> bool {
        from < target && self.tree.is_arm[target]
    }

    /// Takes an edge. Its target is written here if it can be, and there is a depth for it.
    fn arm(&mut self, from: usize, target: usize, depth: Option<usize>, rest: &mut Vec<usize>) -> Pending {
        match depth {
            _ if !self.is_arm(from, target) => {}
            Some(depth) => return self.sequence(target, depth, Self::node),
            None => rest.push(target),
        }
        self.jump(target)
    }

    fn ends_turn(&self, target: usize) -> bool {
        self.loops
            .last()
            .is_some_and(|open| target == open.header || !self.tree.contains(open.header, target))
    }

    /// Whether an edge is a `break`, a `continue` or a `return`, with at most one block before it.
    fn leaves_at_once(&self, from: usize, target: usize) -> bool {
        if !self.is_arm(from, target) {
            return self.ends_turn(target);
        }
        let node = &self.graph.nodes[target];
        match node.end {
            End::Leave(_) => true,
            End::Jump => !self.tree.is_header(target) && self.ends_turn(node.targets[0]),
            _ => false,
        }
    }

    fn jump(&mut self, target: usize) -> Pending {
        if let Some(open) = self.loops.last().filter(|open| open.header == target) {
            self.branch(open.latch);
            return Pending::default();
        }
        self.push(Item::Jump(self.jumps.len()));
        let pending = Pending { targets: BTreeSet::from([target]), untested: vec![self.jumps.len()] };
        self.jumps.push(Jump { target, sets_selector: false });
        if !self.ends_turn(target) {
            return pending;
        }
        let open = self.loops.last_mut().expect("it leaves a loop");
        open.breaks.add(pending);
        let merge = open.merge;
        self.branch(merge);
        Pending::default()
    }

    /// Numbers the blocks in the order in which they were written.
    fn finish(self, function: &mut Function) -> Written {
        let mut numbers = vec![Block(0); self.blocks.len()];
        self.order.iter().zip(0..).for_each(|(block, number)| numbers[block.index()] = Block(number));
        function.code.clear();
        function.block_ends.clear();
        for block in self.order {
            for &item in &self.blocks[block.index()] {
                match (item, self.selector) {
                    (Item::Instruction(value), _) => function.code.push(value),
                    (Item::Jump(jump), Some(selector)) if self.jumps[jump].sets_selector => {
                        let target = self.builder.int(32, self.jumps[jump].target as u64);
                        function.code.push(store(self.builder, selector, target));
                    }
                    (Item::Jump(_), _) => {}
                }
            }
            let start = function.block_ends.last().map_or(0, |&end| end as usize);
            // Only a terminator and the merge before it name blocks.
            for &value in function.code[start..].iter().rev().take(2) {
                for operand in self.builder.instructions.operands_mut(value) {
                    if let Operand::Block(block) = operand {
                        *block = numbers[block.index()];
                    }
                }
            }
            function.block_ends.push(function.code.len() as u32);
        }
        Written { has_tests: self.selector.is_some() }
    }
}
