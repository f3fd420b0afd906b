//! Turns a call of a builtin into core and `OpenCL.std` instructions. No builtin becomes an import.

mod atomics;
mod convert;
mod enqueue;
mod gnu;
mod gnu_atomics;
mod gnu_memory;
mod groups;
mod images;
mod memory;
mod numeric;
mod synchronization;

use smallvec::SmallVec;
use spirv::{Op, OpenclStd100Op as StdOp};
use spvc_backend::{Builder, Operand, TypeId, Value};

use crate::builtins::Overload;
use crate::builtins::lowering::Lowering;
use crate::dialect::Dialect;
use crate::types::Scalar;

type Operands = SmallVec<[Operand; 8]>;

fn operands(values: &[Value]) -> Operands {
    values.iter().map(|&value| value.into()).collect()
}

/// A call whose arguments have been evaluated.
pub(super) struct Call<'a> {
    pub builder: &'a mut Builder,
    pub dialect: &'a Dialect,
    pub overload: &'a Overload,
    pub arguments: &'a [Value],
    pub result: TypeId,
}

impl Call<'_> {
    /// `None` for a function that returns `void`.
    pub fn lower(mut self) -> Option<Value> {
        let result = match self.overload.lowering {
            Lowering::Std(op) => self.elementwise(op),
            Lowering::StdInteger(signed, unsigned) => {
                self.elementwise(if self.element(0).is_signed_integer() { signed } else { unsigned })
            }
            Lowering::StdNumber(signed, unsigned, float) => {
                self.elementwise(by_kind(self.element(0), signed, unsigned, float))
            }
            Lowering::Core(op) => self.core(op, self.arguments)?,
            Lowering::Test(op) => self.test(op),
            Lowering::TopBits(op) => self.top_bits(op),
            Lowering::Rotate => self.builder.rotate(self.arguments[0], self.arguments[1]),
            Lowering::Dot => self.dot(),
            Lowering::PackedDot(left, right) => self.packed_dot(left, right),
            Lowering::Convert => self.convert(),
            Lowering::Reinterpret => unreachable!("the checker makes it a node of its own"),
            Lowering::VectorLoad => self.vector_load(StdOp::vloadn),
            Lowering::VectorStore => self.extended(StdOp::vstoren, self.arguments),
            Lowering::HalfLoad(layout) => self.half_load(layout),
            Lowering::HalfStore(layout) => self.half_store(layout),
            Lowering::Variable(variable) => self.builder.load_builtin(variable, self.result),
            Lowering::Dimension(variable, out_of_range) => self.dimension(variable, out_of_range),
            Lowering::Clock(scope) => self.scoped(Op::ReadClockKHR, self.result, scope, &[]),
            Lowering::Barrier(scope) => return self.effect(|call| call.barrier(scope)),
            Lowering::Fence(order) => return self.effect(|call| call.fence(order)),
            Lowering::WorkItemFence => return self.effect(Self::work_item_fence),
            Lowering::AsyncCopy => self.async_copy(),
            Lowering::AsyncCopyLines => self.async_copy_lines(),
            Lowering::WaitForCopies => return self.effect(Self::wait_for_copies),
            Lowering::NarrowPointer => self.narrow_pointer(),
            Lowering::FenceOfPointer => self.fence_of_pointer(),
            Lowering::Atomic(operation) => self.atomic(operation)?,
            Lowering::GnuAtomic(operation, result) => self.gnu_atomic(operation, result)?,
            Lowering::ThreadFence => return self.effect(Self::thread_fence),
            Lowering::CompilerFence => return self.effect(Self::compiler_fence),
            Lowering::ReadImage => self.read_image(),
            Lowering::WriteImage => return self.effect(Self::write_image),
            Lowering::QueryImage(query) => self.query_image(query),
            Lowering::Group(op) => self.sub_group(op),
            Lowering::Vote(scope, op) => self.vote(scope, op),
            Lowering::Broadcast(scope) => self.broadcast(scope),
            Lowering::Collective(scope, operation) => self.collective(scope, operation),
            Lowering::NonUniform(operation) => self.non_uniform(operation),
            Lowering::CountBallot(operation) => self.count_ballot(operation),
            Lowering::IntelShuffle(op) => self.intel_shuffle(op),
            Lowering::SubGroupBlock(buffer, image) => self.core(
                if self.overload.parameters[0].is_pointer() { buffer } else { image },
                self.arguments,
            )?,
            Lowering::PrefetchBlock => return self.effect(Self::prefetch_block),
            Lowering::Pipe(scope, op) => self.pipe(scope, op)?,
            Lowering::Launch(op) => self.launch(op),
            Lowering::NdRange(dimensions) => self.nd_range(dimensions),
            Lowering::Gnu(function) => self.gnu(function)?,
        };
        (!self.overload.result.is_void()).then_some(result)
    }

    /// The same call with other arguments.
    fn with_arguments<'b>(&'b mut self, arguments: &'b [Value]) -> Call<'b> {
        Call {
            builder: self.builder,
            dialect: self.dialect,
            overload: self.overload,
            arguments,
            result: self.result,
        }
    }

    fn effect(&mut self, lower: impl FnOnce(&mut Self)) -> Option<Value> {
        lower(self);
        None
    }

    /// The element type of a parameter that is a number.
    fn element(&self, parameter: usize) -> Scalar {
        self.overload.parameters[parameter].shape().expect("the parameter is a number").0
    }

    fn lanes(&self, value: Value) -> u32 {
        self.builder.shape(self.builder.type_of(value)).1
    }

    fn result_lanes(&self) -> u32 {
        self.builder.shape(self.result).1
    }

    fn word(&mut self, word: u32) -> Value {
        self.builder.int(32, word.into())
    }

    fn size(&mut self, size: u64) -> Value {
        self.builder.int(self.dialect.target.pointer_bytes() as u32 * 8, size)
    }

    /// An instruction that gives the function's result, if it has one.
    fn core(&mut self, op: Op, values: &[Value]) -> Option<Value> {
        if !self.overload.result.is_void() {
            return Some(self.builder.instruction(op, self.result, &operands(values)));
        }
        self.builder.effect(op, &operands(values));
        None
    }

    fn extended(&mut self, op: StdOp, arguments: &[Value]) -> Value {
        self.builder.extended(op, self.result, &operands(arguments))
    }

    /// Arithmetic on a value and a constant of its type.
    fn with_constant(&mut self, op: Op, value: Value, constant: u64) -> Value {
        let ty = self.builder.type_of(value);
        let constant = self.builder.constant(ty, constant);
        self.builder.op(op, ty, &[value, constant])
    }

    /// A comparison of a value with a constant of its type.
    fn compare(&mut self, op: Op, value: Value, constant: u64) -> Value {
        let ty = self.builder.type_of(value);
        let (constant, bools) = (self.builder.constant(ty, constant), self.builder.bools_like(ty));
        self.builder.op(op, bools, &[value, constant])
    }

    fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.builder.op(Op::Select, self.builder.type_of(yes), &[condition, yes, no])
    }

    /// The result for some `bool`s: true is 1 in a scalar, and -1 in a vector.
    fn truth(&mut self, bools: Value) -> Value {
        let yes = self.builder.constant(self.result, if self.result_lanes() == 1 { 1 } else { u64::MAX });
        let no = self.builder.zero(self.result);
        self.select(bools, yes, no)
    }
}

fn by_kind<T>(element: Scalar, signed: T, unsigned: T, float: T) -> T {
    match element {
        _ if element.is_float() => float,
        _ if element.is_signed_integer() => signed,
        _ => unsigned,
    }
}
