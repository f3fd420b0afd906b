//! What the table says about how a builtin becomes instructions. `lower::builtin` carries it out.

use spirv::{BuiltIn, FPRoundingMode, GroupOperation, MemorySemantics, Op, OpenclStd100Op as StdOp, Scope};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lowering {
    /// An `OpenCL.std` instruction. Where the result is a vector, scalar arguments are splatted.
    Std(StdOp),
    /// As `Std`, for a first argument that is signed or unsigned.
    StdInteger(StdOp, StdOp),
    /// As `Std`, for a first argument that is signed, unsigned or floating.
    StdNumber(StdOp, StdOp, StdOp),
    /// A core instruction with the arguments as its operands.
    Core(Op),
    /// As `Core`, for an instruction that gives `bool`s.
    Test(Op),
    /// `OpAny` or `OpAll` of the lanes' top bits.
    TopBits(Op),
    Rotate,
    Dot,
    /// A dot product of 4-vectors in `uint`s, with the signedness of each operand.
    PackedDot(Signedness, Signedness),
    Convert,
    Reinterpret,
    VectorLoad,
    VectorStore,
    HalfLoad(HalfLayout),
    HalfStore(HalfLayout),

    /// A builtin variable.
    Variable(BuiltIn),
    /// A lane of a builtin variable, and the result for a dimension out of range.
    Dimension(BuiltIn, u8),
    Clock(Scope),
    Barrier(Scope),
    /// A fence within the work-group, in this order.
    Fence(MemorySemantics),
    WorkItemFence,
    AsyncCopy,
    /// An asynchronous copy of lines, or of planes of lines.
    AsyncCopyLines,
    WaitForCopies,
    /// `to_global` and its kin.
    NarrowPointer,
    FenceOfPointer,
    Atomic(Atomic),
    /// gcc's atomic builtins, which work on plain objects and are sequentially consistent unless they name an order.
    GnuAtomic(Atomic, Yield),
    /// A fence on global and local memory within the device. It too may name an order.
    ThreadFence,
    /// Keeps the driver's compiler from moving accesses, which takes the least fence that there is.
    CompilerFence,

    ReadImage,
    WriteImage,
    QueryImage(ImageQuery),

    /// An instruction whose operands are the sub-group's scope and then the arguments.
    Group(Op),
    /// An instruction whose operands are an execution scope and a `bool`.
    Vote(Scope, Op),
    Broadcast(Scope),
    /// A reduction or scan that all of a group take part in. The name's ending says what it combines with.
    Collective(Scope, GroupOperation),
    /// As `Collective`, among the active work-items of a sub-group.
    NonUniform(GroupOperation),
    CountBallot(GroupOperation),
    /// As `Core`, but lane by lane for the vectors that the instruction does not take.
    IntelShuffle(Op),
    /// As `Core`, for a first argument that is a pointer or an image.
    SubGroupBlock(Op, Op),
    /// Of a block with the type in the function's name for each work-item.
    PrefetchBlock,

    /// An instruction on a pipe, perhaps by a whole group. The checker adds the packets' size and alignment to the arguments.
    Pipe(Option<Scope>, Op),
    /// An instruction on a block. The checker puts in the block's place a kernel, the address of what the block has captured,
    /// and the size and alignment of that.
    Launch(Op),
    /// `ndrange_1D` and its kin, by the number of dimensions.
    NdRange(u8),

    /// One of gcc's builtins that is more than another name for an OpenCL function.
    Gnu(Gnu),
}

impl Lowering {
    /// Whether `T` is the type of an argument, and not whichever the arguments can be converted to.
    pub(super) fn is_type_generic(self) -> bool {
        matches!(
            self,
            Lowering::GnuAtomic(..)
                | Lowering::Gnu(Gnu::Overflow(_) | Gnu::NontemporalLoad | Gnu::NontemporalStore)
        )
    }
}

/// The values of `__MEMORY_SCOPE_SYSTEM` and its kin, which clang's `__scoped_atomic_*` take.
#[derive(Clone, Copy)]
pub enum ClangScope {
    System = 0,
    WorkGroup = 2,
    SubGroup = 3,
    WorkItem = 4,
}

/// What one of gcc's atomic builtins returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Yield {
    /// What OpenCL's function for the operation does.
    Usual,
    NewValue,
    Success,
    /// As usual, but its values come and go through pointers.
    InMemory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signedness {
    Signed,
    Unsigned,
}

/// Whether three halves take the room of three or of four.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HalfLayout {
    Packed,
    Aligned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Initialize,
    Load,
    Store,
    Exchange,
    /// Returns the old value.
    ExchangeIfEqual,
    /// Returns whether it stored, and writes the old value to `expected` if it did not.
    CompareExchange,
    Add,
    Subtract,
    Increment,
    Decrement,
    Min,
    Max,
    And,
    Or,
    Xor,
    Nand,
    TestAndSet,
    Clear,
}

impl Atomic {
    /// How many arguments of each kind follow the pointer. A scope may come after those.
    pub fn value_and_order_counts(self) -> (usize, usize) {
        match self {
            Atomic::Load | Atomic::Increment | Atomic::Decrement | Atomic::TestAndSet | Atomic::Clear => {
                (0, 1)
            }
            Atomic::CompareExchange | Atomic::ExchangeIfEqual => (2, 2),
            _ => (1, 1),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageQuery {
    /// The width, height or depth, by its number.
    Extent(u8),
    Extents,
    ArraySize,
    ChannelOrder,
    ChannelType,
    Levels,
    Samples,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gnu {
    /// An `OpenCL.std` instruction whose result is made an `int`. A second argument is the result for zero.
    Count(StdOp),
    FindFirstSet,
    Parity,
    RedundantSignBits,
    SwapBytes,
    ReverseBits,
    RotateRight,
    /// `OpIAdd`, `OpISub` or `OpIMul` of exact values, and whether the stored result differs from the true one.
    Overflow(Op),
    /// `OpIAdd` or `OpISub` of three values, which stores the carry or the borrow.
    WithCarry(Op),
    /// Combines the lanes of an integer vector.
    Reduce(Op),
    /// The same with an `OpenCL.std` instruction for lanes that are signed, unsigned or floating.
    ReduceStd(StdOp, StdOp, StdOp),
    CopyMemory,
    MoveMemory,
    FillMemory,
    StringLength,
    NontemporalLoad,
    NontemporalStore,
    LoadHalf,
    StoreHalf,
    Canonicalize,
    /// The first argument, with a hint that SPIR-V has no use for.
    Identity,
    /// A hint that SPIR-V has no use for.
    Nothing,
}

/// What the ending of a name such as `convert_int_sat_rte` asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modes {
    pub saturated: bool,
    pub rounding: Option<FPRoundingMode>,
}

/// `memory_order`, numbered as other compilers number it, since values pass between objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryOrder {
    Relaxed = 0,
    Acquire = 2,
    Release = 3,
    AcquireRelease = 4,
    Sequential = 5,
}

/// `memory_scope`, likewise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemoryScope {
    WorkItem = 0,
    WorkGroup = 1,
    Device = 2,
    AllDevices = 3,
    SubGroup = 4,
}
