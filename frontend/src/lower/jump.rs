//! Jumps, and the deferred expressions that they pass on their way.
//!
//! All the jumps that leave a `Defer` for one destination share one copy of it, which leads on to the copy of the
//! `Defer` before. So many `return`s after many declarations take code in proportion to their sum.

use spvc_backend::{Block, Value, Variable};

use super::Lowerer;
use crate::tree::{ExprId, LabelId, StmtKind, Tree};

/// Where the jumps of a function lead.
#[derive(Default)]
pub(super) struct Jumps {
    labels: Vec<Label>,
    pub break_to: Option<Destination>,
    pub continue_to: Option<Destination>,
    /// Those of all the open blocks and full-expressions, the latest last.
    deferred: Vec<Deferred>,
    /// Where a `return` ends up if it has something deferred to pass, and the result that it brings.
    epilogue: Option<(Block, Option<Variable>)>,
}

/// Its block is sealed as soon as it is placed and all the `goto`s to it are lowered.
#[derive(Clone, Default)]
struct Label {
    block: Option<Block>,
    /// How many expressions are deferred there, once it is placed.
    depth: Option<usize>,
    gotos_to_come: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Destination {
    /// With how many expressions are deferred there.
    Block(Block, usize),
    Label(LabelId),
}

struct Deferred {
    expr: ExprId,
    /// Where the jumps to each destination wait for it. One for a label counts as a `goto` to come.
    exits: Vec<(Destination, Block)>,
}

impl Jumps {
    pub fn of(tree: &Tree) -> Self {
        let mut labels = vec![Label::default(); tree.label_count as usize];
        for statement in &tree.stmts {
            if let StmtKind::Goto(label) = statement.kind {
                labels[label.0 as usize].gotos_to_come += 1;
            }
        }
        Self { labels, ..Self::default() }
    }

    pub fn depth(&self) -> usize {
        self.deferred.len()
    }

    /// A block in the present scope.
    pub fn to(&self, block: Block) -> Destination {
        Destination::Block(block, self.depth())
    }

    pub fn defer(&mut self, expr: ExprId) {
        self.deferred.push(Deferred { expr, exits: Vec::new() });
    }
}

impl Lowerer<'_> {
    pub(super) fn jump(&mut self, destination: Destination) {
        match destination {
            Destination::Block(block, depth) if depth == self.jumps.depth() => self.builder.branch(block),
            Destination::Block(..) => _ = self.wait_for_deferred(destination),
            Destination::Label(label) => self.goto(label),
        }
    }

    /// Gives whether it is the first jump to wait there for this destination.
    fn wait_for_deferred(&mut self, destination: Destination) -> bool {
        let exits = &mut self.jumps.deferred.last_mut().expect("something is deferred").exits;
        let known = exits.iter().rfind(|(other, _)| *other == destination).map(|&(_, block)| block);
        let block = known.unwrap_or_else(|| self.builder.block());
        exits.extend(known.is_none().then_some((destination, block)));
        self.builder.branch(block);
        known.is_none()
    }

    /// Lowers a full-expression, and then what it has deferred.
    pub(super) fn with_deferred<R>(&mut self, lower: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.jumps.depth();
        let result = lower(self);
        self.run_deferred(outer);
        result
    }

    /// Ends a block that began with `depth` expressions deferred.
    pub(super) fn run_deferred(&mut self, depth: usize) {
        while self.jumps.depth() > depth
            && let Some(Deferred { expr, exits }) = self.jumps.deferred.pop()
        {
            if !exits.is_empty() {
                let onward = self.builder.block();
                self.builder.branch(onward);
                for (destination, block) in exits {
                    self.builder.seal_and_enter(block);
                    self.discard(expr);
                    self.jump(destination);
                }
                self.builder.seal_and_enter(onward);
            }
            self.discard(expr);
        }
    }

    pub(super) fn label_block(&mut self, id: LabelId) -> Block {
        *self.jumps.labels[id.0 as usize].block.get_or_insert_with(|| self.builder.block())
    }

    pub(super) fn place_label(&mut self, id: LabelId) {
        let block = self.label_block(id);
        // The jumps that wait for the latest `Defer` turn out not to leave its block.
        if let Some(Deferred { exits, .. }) = self.jumps.deferred.last_mut()
            && let Some(found) = exits.iter().rposition(|&(other, _)| other == Destination::Label(id))
        {
            let (_, waiting) = exits.remove(found);
            self.builder.branch(block);
            self.builder.seal_and_enter(waiting);
            self.jumps.labels[id.0 as usize].gotos_to_come -= 1;
        }
        let label = &mut self.jumps.labels[id.0 as usize];
        label.depth = Some(self.jumps.deferred.len());
        if label.gotos_to_come == 0 { self.builder.seal_and_enter(block) } else { self.builder.enter(block) }
    }

    pub(super) fn goto(&mut self, id: LabelId) {
        self.builder.has_goto = true;
        let block = self.label_block(id);
        if self.jumps.labels[id.0 as usize].depth.unwrap_or(0) >= self.jumps.depth() {
            self.builder.branch(block);
        } else if self.wait_for_deferred(Destination::Label(id)) {
            return;
        }
        let label = &mut self.jumps.labels[id.0 as usize];
        label.gotos_to_come -= 1;
        if label.depth.is_some() && label.gotos_to_come == 0 {
            self.builder.seal(block);
        }
    }

    /// Returns, by way of all that is deferred.
    pub(super) fn leave_function(&mut self, result: Option<Value>) {
        if self.jumps.depth() == 0 {
            return self.builder.return_from_function(result);
        }
        let builder = &mut self.builder;
        let (block, variable) = *self.jumps.epilogue.get_or_insert_with(|| {
            (builder.block(), result.map(|value| builder.variable(builder.type_of(value))))
        });
        variable.zip(result).into_iter().for_each(|(variable, value)| builder.write(variable, value));
        self.jump(Destination::Block(block, 0));
    }

    /// Comes after the whole body.
    pub(super) fn epilogue(&mut self) {
        if let Some((block, variable)) = self.jumps.epilogue {
            self.builder.seal_and_enter(block);
            let result = variable.map(|variable| self.builder.read(variable));
            self.builder.return_from_function(result);
        }
    }
}
