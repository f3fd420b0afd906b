//! The work-item functions. A shader knows nothing of offsets or of partial work-groups. So the host launches an ND-range
//! as *regions* whose groups are alike, and tells each where it lies.

use spirv::{BuiltIn, Capability, GlslStd450Op, Op};

use crate::ir::{TypeId, Value};
use crate::target::vulkan::reference::{Launch, PushConstantKind, Reference};
use crate::target::vulkan::shader::Shader;

impl Shader<'_> {
    /// The value of one of OpenCL's builtin variables.
    pub(super) fn work_item_value(&mut self, builtin: BuiltIn, ty: TypeId) -> Value {
        let words = self.work_item_words(builtin);
        self.resize(words, self.lane_bits(ty))
    }

    pub(super) fn work_item_words(&mut self, builtin: BuiltIn) -> Value {
        use BuiltIn::*;
        match builtin {
            GlobalInvocationId => self.within_range(builtin, PushConstantKind::RegionOffset),
            WorkgroupId => self.within_range(builtin, PushConstantKind::RegionGroupOffset),
            LocalInvocationId => self.builtin(builtin, 3),
            LocalInvocationIndex => self.builtin(builtin, 1),
            WorkgroupSize => self.launch(Launch::LocalSize),
            EnqueuedWorkgroupSize => self.launch(PushConstantKind::EnqueuedLocalSize),
            GlobalSize => self.launch(PushConstantKind::GlobalSize),
            GlobalOffset => self.launch(PushConstantKind::GlobalOffset),
            NumWorkgroups => self.launch(PushConstantKind::NumWorkgroups),
            WorkDim => self.late_constant(Reference::Dimensions, self.word_type),
            GlobalLinearId => {
                let [id, offset, size] =
                    [GlobalInvocationId, GlobalOffset, GlobalSize].map(|part| self.work_item_words(part));
                let position = self.binary(Op::ISub, id, offset);
                let [position, size] = [position, size].map(|words| self.resize(words, 64));
                self.linear(position, size)
            }
            _ => self.sub_group_words(builtin),
        }
    }

    fn within_range(&mut self, builtin: BuiltIn, start: PushConstantKind) -> Value {
        let (within_region, start) = (self.builtin(builtin, 3), self.launch(start));
        self.binary(Op::IAdd, within_region, start)
    }

    /// The number of a position of one to three dimensions.
    pub(super) fn linear(&mut self, position: Value, size: Value) -> Value {
        let mut coordinates = self.lanes(position);
        let mut number = coordinates.pop().expect("a position has a coordinate");
        while let Some(coordinate) = coordinates.pop() {
            let extent = self.lane(size, coordinates.len() as u32);
            let start = self.binary(Op::IMul, number, extent);
            number = self.binary(Op::IAdd, start, coordinate);
        }
        number
    }

    /// The work-items of a group of some size.
    pub(super) fn items(&mut self, size: impl Into<Launch>) -> Value {
        let size = self.launch(size);
        self.reduce(Op::IMul, size)
    }

    fn sub_group_words(&mut self, builtin: BuiltIn) -> Value {
        use BuiltIn::*;
        self.require(Capability::GroupNonUniform);
        match builtin {
            SubgroupMaxSize => self.builtin(SubgroupSize, 1),
            // In OpenCL, that of the last may be less.
            SubgroupSize => {
                let [size, id] = [SubgroupSize, SubgroupId].map(|part| self.builtin(part, 1));
                let (before, all) = (self.binary(Op::IMul, id, size), self.items(Launch::LocalSize));
                let left = self.binary(Op::ISub, all, before);
                self.glsl(GlslStd450Op::UMin, &[size, left])
            }
            NumEnqueuedSubgroups => {
                let (size, all) =
                    (self.builtin(SubgroupSize, 1), self.items(PushConstantKind::EnqueuedLocalSize));
                let last = self.with(Op::ISub, all, 1);
                let last_group = self.binary(Op::UDiv, last, size);
                self.with(Op::IAdd, last_group, 1)
            }
            NumSubgroups | SubgroupId | SubgroupLocalInvocationId => self.builtin(builtin, 1),
            _ => {
                self.require(Capability::GroupNonUniformBallot);
                self.builtin(builtin, 4)
            }
        }
    }
}
