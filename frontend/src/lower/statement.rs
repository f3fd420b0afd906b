//! Statements. Unreachable ones are lowered too, since a label in them may be jumped to; the builder drops
//! what is not.

use spirv::{LoopControl, Op};
use spvc_backend::{Block, SpirvVersion, Value};

use super::Lowerer;
use super::types::plain;
use crate::tree::{Case, ExprId, ExprKind, StmtId, StmtKind, Switch, Unroll};
use crate::types::Type;

/// The blocks of a loop. `continue` leads to the latch, and the latch back to the header.
#[derive(Clone, Copy)]
struct Loop {
    header: Block,
    latch: Block,
    exit: Block,
}

impl Lowerer<'_> {
    pub(super) fn statement(&mut self, id: StmtId) {
        let (tree, statement) = (self.tree, self.tree[id]);
        self.nested_at(statement.at, |this| match statement.kind {
            StmtKind::Expr(expr) => this.discard(expr),
            StmtKind::Initialize(local, initializer) => _ = this.initialize_local(local, initializer),
            StmtKind::Block(_) => this.statements_then(id, |_| ()),
            StmtKind::If { condition, then, otherwise: Some(otherwise) } => {
                this.either(condition, [then, otherwise], Self::statement);
            }
            StmtKind::If { condition, then, otherwise: None } => {
                let end = this.builder.block();
                this.go_on_if(condition, end);
                this.statement(then);
                this.builder.seal_and_enter(end);
            }
            StmtKind::Loop { condition, step, body, unroll } => {
                this.while_loop(condition, step, body, unroll)
            }
            StmtKind::DoWhile { body, condition, unroll } => this.do_loop(body, condition, unroll),
            StmtKind::Switch(switch) => this.switch(&tree[switch]),
            // It is the only statement of its block.
            StmtKind::Defer(expr) => this.discard(expr),
            StmtKind::Label(label) => this.place_label(label),
            StmtKind::Goto(label) => this.goto(label),
            StmtKind::Break => this.jump(this.jumps.break_to.expect("it is in a loop or a switch")),
            StmtKind::Continue => this.jump(this.jumps.continue_to.expect("it is in a loop")),
            StmtKind::Return(value) => this.return_from_function(value),
        });
    }

    /// Lowers a statement. If that is a block, `last` comes before it is left.
    pub(super) fn statements_then<R>(&mut self, body: StmtId, last: impl FnOnce(&mut Self) -> R) -> R {
        let (tree, outer) = (self.tree, self.jumps.depth());
        match tree[body].kind {
            StmtKind::Block(statements) => tree[statements].iter().for_each(|&id| match tree[id].kind {
                StmtKind::Defer(expr) => self.jumps.defer(expr),
                _ => self.statement(id),
            }),
            _ => self.statement(body),
        }
        let result = last(self);
        self.run_deferred(outer);
        result
    }

    fn go_on_if(&mut self, condition: ExprId, otherwise: Block) {
        let next = self.builder.block();
        self.branch_on(condition, next, otherwise);
        self.builder.seal_and_enter(next);
    }

    fn new_loop(&mut self) -> Loop {
        Loop { header: self.builder.block(), latch: self.builder.block(), exit: self.builder.block() }
    }

    fn begin_loop(&mut self, unroll: Unroll) -> Loop {
        let blocks = self.new_loop();
        self.builder.enter(blocks.header);
        let (control, count) = match unroll {
            Unroll::Fully => (LoopControl::UNROLL, None),
            Unroll::Never => (LoopControl::DONT_UNROLL, None),
            Unroll::By(count) if self.dialect.hints >= SpirvVersion::V1_4 => {
                (LoopControl::PARTIAL_COUNT, Some(count))
            }
            // A count needs SPIR-V 1.4, and a hint never raises the version. Without its count, the hint
            // would ask for more unrolling than the source does.
            Unroll::Unspecified | Unroll::By(_) => return blocks,
        };
        self.builder.control_loop(control, count, blocks.exit, blocks.latch);
        blocks
    }

    /// Lowers the body, and goes on in the latch.
    fn loop_body(&mut self, body: StmtId, blocks: Loop) {
        let [exit, latch] = [blocks.exit, blocks.latch].map(|block| self.jumps.to(block));
        let outer = (self.jumps.break_to.replace(exit), self.jumps.continue_to.replace(latch));
        self.statement(body);
        (self.jumps.break_to, self.jumps.continue_to) = outer;
        self.builder.seal_and_enter(blocks.latch);
    }

    fn end_loop(&mut self, blocks: Loop) {
        self.builder.seal(blocks.header);
        self.builder.seal_and_enter(blocks.exit);
    }

    fn while_loop(&mut self, condition: Option<ExprId>, step: Option<ExprId>, body: StmtId, unroll: Unroll) {
        let blocks = self.begin_loop(unroll);
        condition.into_iter().for_each(|condition| self.go_on_if(condition, blocks.exit));
        self.loop_body(body, blocks);
        step.into_iter().for_each(|step| self.discard(step));
        self.builder.branch(blocks.header);
        self.end_loop(blocks);
    }

    fn do_loop(&mut self, body: StmtId, condition: ExprId, unroll: Unroll) {
        // `do … while (0)` wraps many a macro, and needs no header for phis.
        let runs_once = matches!(self.tree[condition].kind, ExprKind::Constant(0));
        let blocks = if runs_once { self.new_loop() } else { self.begin_loop(unroll) };
        self.loop_body(body, blocks);
        self.branch_on(condition, blocks.header, blocks.exit);
        self.end_loop(blocks);
    }

    fn switch(&mut self, switch: &Switch) {
        let mut value = self.value(switch.value);
        if plain(self.tree[switch.value].ty) == Type::BOOL {
            value = self.convert(value, Type::BOOL, Type::INT);
        }
        let exit = self.builder.block();
        let mut cases = Vec::with_capacity(switch.cases.len());
        for case in &switch.cases {
            let target = self.label_block(case.label);
            match case.further {
                0 => cases.push((case.bits, target)),
                _ => self.branch_if_within(value, case, target),
            }
        }
        let default = switch.default.map_or(exit, |label| self.label_block(label));
        self.builder.switch(value, &cases, default);

        let outer = self.jumps.break_to.replace(self.jumps.to(exit));
        self.statement(switch.body);
        self.jumps.break_to = outer;
        self.builder.seal_and_enter(exit);
    }

    /// One unsigned comparison tests both ends of a range.
    fn branch_if_within(&mut self, value: Value, range: &Case, target: Block) {
        let (ty, truth) = (self.builder.type_of(value), self.builder.ty(spvc_backend::Type::Bool));
        let [first, further] = [range.bits, range.further].map(|bits| self.builder.constant(ty, bits));
        let distance = self.builder.op(Op::ISub, ty, &[value, first]);
        let is_within = self.builder.op(Op::ULessThanEqual, truth, &[distance, further]);
        let next = self.builder.block();
        self.builder.branch_if(is_within, target, next);
        self.builder.seal_and_enter(next);
    }
}
