//! Branches and loops within one instruction's expansion. Their values go through variables, which drivers turn into
//! phis. A pointer of the shader's own must be made in the block that uses it, since no variable can hold one.

use spirv::Op;

use super::Shader;
use crate::ir::{TypeId, Value};

impl Shader<'_> {
    pub fn temporary(&mut self, ty: TypeId) -> Value {
        self.builder.local(ty, 1)
    }

    /// Builds each arm, and gives the value of the one that runs, if they have values.
    pub fn choose(
        &mut self,
        condition: Value,
        mut arm: impl FnMut(&mut Self, bool) -> Option<Value>,
    ) -> Option<Value> {
        let [yes, no, join] = [(); 3].map(|()| self.builder.block());
        self.builder.branch_if(condition, yes, no);
        let mut result = None;
        for (block, holds) in [(yes, true), (no, false)] {
            self.builder.seal_and_enter(block);
            if let Some(value) = arm(self, holds) {
                let variable = *result.get_or_insert_with(|| self.temporary(self.type_of(value)));
                self.write(variable, value);
            }
            self.builder.branch(join);
        }
        self.builder.seal_and_enter(join);
        result.map(|variable| self.read(variable))
    }

    pub fn when(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        let [yes, join] = [(); 2].map(|()| self.builder.block());
        self.builder.branch_if(condition, yes, join);
        self.builder.seal_and_enter(yes);
        body(self);
        self.builder.seal_and_enter(join);
    }

    /// Runs the body until it gives true.
    pub fn until(&mut self, body: impl FnOnce(&mut Self) -> Value) {
        let [turn, done] = [(); 2].map(|()| self.builder.block());
        self.builder.enter(turn);
        let is_done = body(self);
        self.builder.branch_if(is_done, done, turn);
        self.builder.seal(turn);
        self.builder.seal_and_enter(done);
    }

    /// `for (i = start; i < end; i = body(i))`, on unsigned integers.
    pub fn count(&mut self, start: Value, end: Value, body: impl FnOnce(&mut Self, Value) -> Value) {
        let counter = self.temporary(self.type_of(start));
        self.write(counter, start);
        let [test, turn, done] = [(); 3].map(|()| self.builder.block());
        self.builder.enter(test);
        let index = self.read(counter);
        let goes_on = self.compare(Op::ULessThan, index, end);
        self.builder.branch_if(goes_on, turn, done);

        self.builder.seal_and_enter(turn);
        let next = body(self, index);
        self.write(counter, next);
        self.builder.branch(test);
        self.builder.seal(test);
        self.builder.seal_and_enter(done);
    }
}
