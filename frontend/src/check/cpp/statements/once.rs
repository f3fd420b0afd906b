//! Initializes a function's `static` once, while other work-items that reach it wait (C++17 9.7/4).

use crate::builtins::lowering::{MemoryOrder, MemoryScope};
use crate::builtins::{self, Builtin};
use crate::check::scopes::Meaning;
use crate::check::{Checker, Infix};
use crate::dialect::Feature;
use crate::scope::Entity;
use crate::syntax::{Symbol, TokenIndex};
use crate::tree::{Comparison, ExprId, ExprKind, StmtId, StmtKind, Unroll};
use crate::types::{Scalar, Type};

/// The states of the lock, which starts at zero. Taking it again leaves it as it is.
const TAKEN: u64 = 1;
const DONE: u64 = 3;

impl Checker<'_> {
    /// `while (lock != DONE) if (fetch_or(lock, TAKEN) == 0) { if (!guard) { effect; guard = true; } lock = DONE; }`
    ///
    /// The effect is inside the loop, so work-items that run in lockstep do not wait for one that waits for them. The
    /// guard is the ABI's, which clang's code for the same function reads and sets.
    pub(super) fn once(&mut self, effect: ExprId, at: TokenIndex) -> Option<StmtId> {
        let needed = [Feature::AcquireReleaseOrder, Feature::DeviceScope];
        if let Some(feature) = needed.into_iter().find(|&feature| !self.dialect.has(feature)) {
            self.types().report_absent(
                feature,
                "a `static` variable whose initializer is not a constant needs",
                at,
            );
            return None;
        }
        let guard = self.tree.hidden_static(Type::BOOL, 1, at);
        let lock = self.tree.hidden_static(Type::atomic(Scalar::Int), 4, at);
        let set = self.tree.constant(Type::BOOL, 1, at);
        let is_first = self.tree.node(ExprKind::Not(guard), Type::BOOL, at);
        let marked = self.tree.node(ExprKind::Assign(guard, set), Type::BOOL, at);
        let effect = self.tree.sequence(effect, marked);
        let guarded = self.tree.only_if(is_first, effect);

        let released = self.on_lock("atomic_store_explicit", lock, Some(DONE), MemoryOrder::Release);
        let earlier = self.on_lock("atomic_fetch_or_explicit", lock, Some(TAKEN), MemoryOrder::Relaxed);
        let is_won = self.compared(Comparison::Equal, earlier, 0);
        let work = self.tree.sequence(guarded, released);
        let attempt = self.tree.only_if(is_won, work);

        let state = self.on_lock("atomic_load_explicit", lock, None, MemoryOrder::Acquire);
        let condition = Some(self.compared(Comparison::NotEqual, state, DONE));
        let body = self.tree.statement(StmtKind::Expr(attempt), at);
        Some(
            self.tree
                .statement(StmtKind::Loop { condition, step: None, body, unroll: Unroll::Unspecified }, at),
        )
    }

    fn on_lock(&mut self, function: &str, lock: ExprId, operand: Option<u64>, order: MemoryOrder) -> ExprId {
        let (name, at) = (Symbol::intern(function), self.tree[lock].at);
        let Some(Builtin::Function(builtin)) = builtins::lookup(name, &self.dialect) else {
            unreachable!("every version of C++ for OpenCL has `{name}`")
        };
        let mut arguments = vec![self.address(lock)];
        let numbers = operand.into_iter().chain([order as u64, MemoryScope::Device as u64]);
        arguments.extend(numbers.map(|number| self.tree.constant(Type::INT, number, at)));
        self.call(name, Meaning::Entity(Entity::Builtin(builtin)), &arguments, at)
    }

    fn compared(&mut self, comparison: Comparison, state: ExprId, value: u64) -> ExprId {
        let at = self.tree[state].at;
        let value = self.tree.constant(Type::INT, value, at);
        let test = self.infix(Infix::Compare(comparison), state, value, at);
        self.condition(test)
    }
}
