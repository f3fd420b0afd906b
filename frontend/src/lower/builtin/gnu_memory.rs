//! The builtins of gcc and clang that read or write memory. Where SPIR-V has no instruction for one it is a loop over
//! bytes, which drivers know when they see it.

use spirv::{Op, OpenclStd100Op as StdOp};
use spvc_backend::{AddressSpace, MemoryAccess, Operand, Type, Value};

use super::Call;

impl Call<'_> {
    pub(super) fn copy_memory(&mut self) -> Value {
        let [target, source, size] = [0, 1, 2].map(|index| self.arguments[index]);
        // SPIR-V forbids a constant size of zero.
        if self.builder.bits(size) != Some(0) {
            self.builder.copy(target, source, size, MemoryAccess::aligned(1));
        }
        target
    }

    /// Goes backwards if the target is after the source, so that no byte is overwritten before it is read.
    pub(super) fn move_memory(&mut self) -> Value {
        let [target, source, size] = [0, 1, 2].map(|index| self.arguments[index]);
        let Some(comparable) = self.in_one_space([target, source]) else { return self.copy_memory() };
        let (size_type, bool) = (self.builder.type_of(size), self.builder.ty(Type::Bool));
        let addresses = comparable.map(|pointer| self.builder.op(Op::ConvertPtrToU, size_type, &[pointer]));
        let is_backwards = self.builder.op(Op::UGreaterThan, bool, &addresses);
        let last = self.with_constant(Op::ISub, size, 1);
        self.for_each_index(size, |call, count| {
            let from_end = call.builder.op(Op::ISub, size_type, &[last, count]);
            let index = call.select(is_backwards, from_end, count);
            let [to, from] = [target, source].map(|start| call.byte_at(start, index));
            let byte = call.builder.load(from, MemoryAccess::aligned(1));
            call.builder.store(to, byte, MemoryAccess::aligned(1));
        });
        target
    }

    /// `None` if they point into spaces that share no memory.
    fn in_one_space(&mut self, pointers: [Value; 2]) -> Option<[Value; 2]> {
        let spaces = pointers.map(|pointer| self.builder.pointee(pointer).0);
        let generic = match spaces {
            [first, second] if first == second => return Some(pointers),
            _ if spaces.contains(&AddressSpace::Constant) => return None,
            _ => spaces.iter().position(|&space| space == AddressSpace::Generic)?,
        };
        let mut converted = pointers;
        let ty = self.builder.type_of(pointers[generic]);
        converted[1 - generic] = self.builder.op(Op::PtrCastToGeneric, ty, &[pointers[1 - generic]]);
        Some(converted)
    }

    pub(super) fn fill_memory(&mut self) -> Value {
        let [start, value, size] = [0, 1, 2].map(|index| self.arguments[index]);
        let byte = self.builder.op(Op::UConvert, self.builder.pointee(start).1, &[value]);
        self.for_each_index(size, |call, index| {
            let place = call.byte_at(start, index);
            call.builder.store(place, byte, MemoryAccess::aligned(1));
        });
        start
    }

    pub(super) fn string_length(&mut self) -> Value {
        let start = self.arguments[0];
        let is_character = |call: &mut Self, index| {
            let place = call.byte_at(start, index);
            let byte = call.builder.load(place, MemoryAccess::aligned(1));
            call.compare(Op::INotEqual, byte, 0)
        };
        self.count_while(is_character, |_, _| {})
    }

    fn byte_at(&mut self, start: Value, index: Value) -> Value {
        self.builder.op(Op::InBoundsPtrAccessChain, self.builder.type_of(start), &[start, index])
    }

    fn for_each_index(&mut self, end: Value, body: impl FnOnce(&mut Self, Value)) {
        let bool = self.builder.ty(Type::Bool);
        self.count_while(|call, index| call.builder.op(Op::ULessThan, bool, &[index, end]), body);
    }

    /// A loop over a `size_t` from zero. Gives the first for which the condition fails.
    fn count_while(
        &mut self,
        condition: impl FnOnce(&mut Self, Value) -> Value,
        body: impl FnOnce(&mut Self, Value),
    ) -> Value {
        let zero = self.size(0);
        let counter = self.builder.variable(self.builder.type_of(zero));
        self.builder.write(counter, zero);
        let [test, turn, done] = [(); 3].map(|()| self.builder.block());

        self.builder.enter(test);
        let index = self.builder.read(counter);
        let has_more = condition(self, index);
        self.builder.branch_if(has_more, turn, done);

        self.builder.seal_and_enter(turn);
        body(self, index);
        let next = self.with_constant(Op::IAdd, index, 1);
        self.builder.write(counter, next);
        self.builder.branch(test);
        self.builder.seal(test);

        self.builder.seal_and_enter(done);
        self.builder.read(counter)
    }

    pub(super) fn load_half(&mut self) -> Value {
        let (float, start) = (self.builder.ty(Type::Float(32)), self.size(0));
        let value =
            self.builder.extended(StdOp::vload_half, float, &[start.into(), self.arguments[0].into()]);
        if self.result == float { value } else { self.builder.op(Op::FConvert, self.result, &[value]) }
    }

    pub(super) fn nontemporal_load(&mut self) -> Value {
        let [mask, alignment] = nontemporal_access(self.overload.result);
        self.builder.instruction(Op::Load, self.result, &[self.arguments[0].into(), mask, alignment])
    }

    pub(super) fn nontemporal_store(&mut self) {
        let [mask, alignment] = nontemporal_access(self.overload.parameters[0]);
        self.builder
            .effect(Op::Store, &[self.arguments[1].into(), self.arguments[0].into(), mask, alignment]);
    }
}

fn nontemporal_access(ty: crate::types::Type) -> [Operand; 2] {
    let (element, lanes) = ty.shape().expect("it is a number");
    let mask = spirv::MemoryAccess::ALIGNED | spirv::MemoryAccess::NONTEMPORAL;
    [mask.bits(), element.bytes() as u32 * u32::from(lanes.next_power_of_two())].map(Operand::Literal)
}
