//! What each opcode does besides giving a result. Dead-code removal, the lints and the targets all ask this table, so
//! they agree. An opcode that it does not list is taken to do anything, which is the safe mistake.

use spirv::Op::{self, *};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// It can go if its result is unused.
    None,
    /// Likewise, unless it is volatile.
    Load,
    /// An instruction of `OpenCL.std`, which touches memory only through the pointers that it is given.
    Library,
    Atomic(Atomic),
    Fence,
    /// All the work-items of a group must reach it. Its first operand is the group's scope.
    Collective,
    Call,
    /// It writes memory, branches, or talks to the runtime.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Atomic {
    LoadOrStore,
    /// It changes an integer, and gives the old value.
    Update,
    Flag,
    FloatArithmetic,
}

impl Effect {
    #[rustfmt::skip]
    #[inline]
    pub fn of(op: Op) -> Self {
        match op {
            AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain | GenericPtrMemSemantics
            | VectorExtractDynamic | VectorInsertDynamic | VectorShuffle | CompositeConstruct | CompositeExtract
            | CompositeInsert | CopyObject | Select | Phi
            | SampledImage | ImageSampleExplicitLod | ImageRead | ImageQueryFormat | ImageQueryOrder | ImageQuerySizeLod
            | ImageQuerySize | ImageQueryLevels | ImageQuerySamples
            | ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert | FConvert | ConvertPtrToU
            | SatConvertSToU | SatConvertUToS | ConvertUToPtr | PtrCastToGeneric | GenericCastToPtr
            | GenericCastToPtrExplicit | Bitcast | ConvertFToBF16INTEL | ConvertBF16ToFINTEL
            | VectorTimesScalar | Dot | SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat
            | Any | All | IsNan | IsInf | IsFinite | IsNormal | SignBitSet | LessOrGreater | Ordered | Unordered
            | LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot
            | ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical
            | BitFieldInsert | BitFieldSExtract | BitFieldUExtract | BitReverse | BitCount => Self::None,
            Load => Self::Load,
            ExtInst => Self::Library,
            AtomicLoad | AtomicStore => Self::Atomic(Atomic::LoadOrStore),
            AtomicExchange | AtomicCompareExchange | AtomicCompareExchangeWeak | AtomicIIncrement | AtomicIDecrement
            | AtomicIAdd | AtomicISub | AtomicSMin | AtomicUMin | AtomicSMax | AtomicUMax | AtomicAnd | AtomicOr
            | AtomicXor => Self::Atomic(Atomic::Update),
            AtomicFlagTestAndSet | AtomicFlagClear => Self::Atomic(Atomic::Flag),
            AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => Self::Atomic(Atomic::FloatArithmetic),
            MemoryBarrier => Self::Fence,
            ControlBarrier | GroupAsyncCopy | GroupWaitEvents | GroupAll | GroupAny | GroupBroadcast
            | GroupIAdd | GroupFAdd | GroupFMin | GroupUMin | GroupSMin | GroupFMax | GroupUMax | GroupSMax
            | GroupIMulKHR | GroupFMulKHR | GroupBitwiseAndKHR | GroupBitwiseOrKHR | GroupBitwiseXorKHR
            | GroupLogicalAndKHR | GroupLogicalOrKHR | GroupLogicalXorKHR
            | GroupReserveReadPipePackets | GroupReserveWritePipePackets | GroupCommitReadPipe
            | GroupCommitWritePipe => Self::Collective,
            FunctionCall => Self::Call,
            _ if keeps_type(op) || is_comparison(op) => Self::None,
            _ => Self::Other,
        }
    }
}

/// Whether its result depends on which work-items run it together.
pub(crate) fn is_convergent(op: Op) -> bool {
    let shuffles = SubgroupShuffleINTEL as u32..=SubgroupShuffleXorINTEL as u32;
    waits(op) || is_non_uniform(op) || shuffles.contains(&(op as u32))
}

/// Whether all of a work-group or a sub-group must come to it, as to a barrier.
pub(crate) fn waits(op: Op) -> bool {
    Effect::of(op) == Effect::Collective
}

/// Whether it is a function of those work-items of a sub-group that come to it.
fn is_non_uniform(op: Op) -> bool {
    op == GroupNonUniformRotateKHR
        || (GroupNonUniformElect as u32..=GroupNonUniformQuadSwap as u32).contains(&(op as u32))
}

/// Whether it is one of the opcodes that most code is made of. They need no capability and no feature, and no target
/// has a pass for them alone, so whoever looks for those can go straight to the [rest](super::Instructions::uncommon).
#[rustfmt::skip]
#[inline]
pub(super) fn is_common(op: Op) -> bool {
    matches!(op, Load | Store | InBoundsAccessChain | InBoundsPtrAccessChain | FunctionCall | Select | Bitcast
        | CompositeExtract | CompositeInsert | VectorShuffle | ShiftLeftLogical | ShiftRightLogical
        | UConvert | SConvert) || keeps_type(op) || is_comparison(op)
}

/// Whether it is arithmetic whose operands all have its result's type.
#[rustfmt::skip]
#[inline]
pub(crate) fn keeps_type(op: Op) -> bool {
    matches!(op, SNegate | FNegate | IAdd | FAdd | ISub | FSub | IMul | FMul | UDiv | SDiv | FDiv | UMod | SRem | SMod
        | FRem | FMod | BitwiseOr | BitwiseXor | BitwiseAnd | Not)
}

/// Whether it compares two numbers, or two vectors lane by lane.
#[rustfmt::skip]
#[inline]
pub(crate) fn is_comparison(op: Op) -> bool {
    matches!(op, IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual
        | ULessThan | SLessThan | ULessThanEqual | SLessThanEqual
        | FOrdEqual | FUnordEqual | FOrdNotEqual | FUnordNotEqual | FOrdLessThan | FUnordLessThan
        | FOrdGreaterThan | FUnordGreaterThan | FOrdLessThanEqual | FUnordLessThanEqual
        | FOrdGreaterThanEqual | FUnordGreaterThanEqual)
}
