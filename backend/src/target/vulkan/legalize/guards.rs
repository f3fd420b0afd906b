//! lavapipe loads from an address that all work-items share even where none of them runs: behind a failed test, or after
//! a loop's last turn. It crashes if nothing is there. So each such load is [guarded](super::Shader::guarded), which makes
//! it slower. Most loads need no guard, since their addresses come from a work-item's id.

use spirv::{BuiltIn, Op};

use super::Legalizer;
use crate::ir::{AddressSpace, Value, is_convergent};
use crate::target::vulkan::reference::Launch;
use crate::target::vulkan::shape::Form;

impl Legalizer<'_> {
    pub(super) fn needs_guard(&self, pointer: Value, form: Form) -> bool {
        match form {
            Form::Index(..) | Form::Wide(..) => false,
            _ if self.varies[pointer.index()] => false,
            Form::Tagged(_) => true,
            // Even a variable's own address is unsafe: lavapipe keeps none that was made where no work-item ran.
            Form::Address => !self.is_certain,
        }
    }

    pub(super) fn note_variation(&mut self, value: Value) {
        let Some(made) = self.values[value.index()] else { return };
        if self.is_first_id(value) {
            self.values[value.index()] = Some(self.guarded_id(made));
            self.varies[value.index()] = true;
            return;
        }
        let follows_inputs = match self.source[value].op {
            Op::FunctionCall => false,
            // A driver takes a vector apart, and its other lanes may be shared.
            _ if self.source[value].ty.is_some_and(|ty| self.source.shape(ty).1 > 1) => false,
            Op::Load => self.source.pointee(self.operand(value, 0)).0 != AddressSpace::Private,
            op => !is_convergent(op),
        };
        self.varies[value.index()] =
            follows_inputs && self.source.inputs(value).any(|input| self.varies[input.index()]);
    }

    /// In a group that is one work-item wide, all have the same id. Its width is a constant to the driver.
    fn guarded_id(&mut self, id: Value) -> Value {
        let size = self.out.launch(Launch::LocalSize);
        let width = self.out.lane(size, 0);
        let word = self.out.resize(id, 32);
        let (is_shared, guarded) = (self.out.compare_with(Op::IEqual, width, 1), self.out.guarded(word));
        let word = self.out.select(is_shared, guarded, word);
        self.out.resize(word, self.out.width(id))
    }

    /// Groups are often one work-item high or deep, so the other dimensions do not count.
    fn is_first_id(&self, value: Value) -> bool {
        self.source[value].op == Op::CompositeExtract
            && self.literal(value, 1) == Some(0)
            && matches!(
                self.prepared.ir.loaded_builtin(self.operand(value, 0)),
                Some(BuiltIn::GlobalInvocationId | BuiltIn::LocalInvocationId)
            )
    }
}
