//! What OpenCL's environment specification makes optional, and no capability of SPIR-V stands for.

use spirv::{AccessQualifier, BuiltIn, Dim, ImageOperands, MemorySemantics, Op, Scope, StorageClass};

use super::view::View;
use crate::ir::Effect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DeviceFeature {
    Image3dWrites,
    DepthImages,
    MultisampledImages,
    MipmapImages,
    MipmapImageWrites,
    ProgramScopeVariables,
    AcquireReleaseOrder,
    SequentialOrder,
    DeviceScope,
    AllDevicesScope,
    WorkGroupCollectives,
    SubGroups,
    SubGroupExtendedTypes,
    /// Broadcasts, reductions and scans of one narrow integer in a sub-group.
    CharCollectives,
    ShortCollectives,
    /// Intel's shuffles and blocks of other integers than its first extension has.
    IntelChars,
    IntelShorts,
    IntelLongs,
    IntelLocalBlocks,
    SubGroupVote,
    DeviceClock,
    WorkGroupClock,
    SubGroupClock,
    /// On floats of this many bits, in local memory or else in global.
    FloatAtomic {
        operation: FloatAtomic,
        bits: u32,
        is_local: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FloatAtomic {
    /// A load, a store or an exchange.
    Access,
    Add,
    MinMax,
}

/// The first version of OpenCL C that has orders and scopes, as `OpSource` numbers it.
const WITH_MEMORY_MODEL: u32 = 200_000;

impl DeviceFeature {
    pub(crate) fn of_builtin(builtin: BuiltIn) -> Option<Self> {
        use BuiltIn::*;
        let is_of_sub_groups = matches!(
            builtin,
            SubgroupSize
                | SubgroupMaxSize
                | NumSubgroups
                | NumEnqueuedSubgroups
                | SubgroupId
                | SubgroupLocalInvocationId
        );
        is_of_sub_groups.then_some(Self::SubGroups)
    }

    /// Gives `need` each one that an instruction needs, in code of this version of OpenCL C.
    #[inline]
    pub(crate) fn of_instruction(instruction: impl View, version: u32, need: &mut impl FnMut(Self)) {
        use Op::*;
        match instruction.op() {
            TypeImage => image_type(instruction, need),
            Variable if storage_class(instruction) == Some(StorageClass::CrossWorkgroup) => {
                need(Self::ProgramScopeVariables)
            }
            ImageQueryLevels => need(Self::MipmapImages),
            ImageSampleExplicitLod | ImageRead if picks_level(instruction, 2) => need(Self::MipmapImages),
            ImageWrite if picks_level(instruction, 3) => need(Self::MipmapImageWrites),
            ControlBarrier => (0..2).for_each(|at| scope(instruction.operand(at), need)),
            MemoryBarrier => fence(instruction, version, need),
            GroupAll | GroupAny | GroupBroadcast | GroupIAdd | GroupFAdd | GroupFMin | GroupUMin
            | GroupSMin | GroupFMax | GroupUMax | GroupSMax => collective(instruction, need),
            GroupReserveReadPipePackets
            | GroupReserveWritePipePackets
            | GroupCommitReadPipe
            | GroupCommitWritePipe => scope(instruction.operand(0), need),
            GetKernelNDrangeSubGroupCount | GetKernelNDrangeMaxSubGroupSize => need(Self::SubGroups),
            SubgroupShuffleINTEL
            | SubgroupShuffleDownINTEL
            | SubgroupShuffleUpINTEL
            | SubgroupShuffleXorINTEL => match integer_bits(instruction) {
                Some(8) => need(Self::IntelChars),
                Some(16) => need(Self::IntelShorts),
                _ => {}
            },
            SubgroupBlockReadINTEL | SubgroupImageBlockReadINTEL => {
                block(instruction, Some(instruction), need)
            }
            SubgroupBlockWriteINTEL => block(instruction, instruction.operand(1), need),
            SubgroupImageBlockWriteINTEL => block(instruction, instruction.operand(2), need),
            GroupNonUniformElect => need(Self::SubGroupVote),
            ReadClockKHR => match known_scope(instruction.operand(0)) {
                Some(Scope::Workgroup) => need(Self::WorkGroupClock),
                Some(Scope::Subgroup) => need(Self::SubGroupClock),
                _ => need(Self::DeviceClock),
            },
            op if matches!(Effect::of(op), Effect::Atomic(_)) => atomic(instruction, version, need),
            _ => {}
        }
    }
}

fn storage_class(pointer: impl View) -> Option<StorageClass> {
    StorageClass::from_u32(pointer.ty()?.literal(0)?)
}

fn known_scope(scope: Option<impl View>) -> Option<Scope> {
    Scope::from_u32(scope?.constant()?)
}

fn image_type(ty: impl View, need: &mut impl FnMut(DeviceFeature)) {
    let [dimensions, depth, multisampled, access] = [1, 2, 4, 7].map(|at| ty.literal(at));
    if dimensions == Some(Dim::Dim3D as u32) && access != Some(AccessQualifier::ReadOnly as u32) {
        need(DeviceFeature::Image3dWrites);
    }
    if depth == Some(1) {
        need(DeviceFeature::DepthImages);
    }
    if multisampled == Some(1) {
        need(DeviceFeature::MultisampledImages);
    }
}

/// Whether the image operands that begin at `mask` may name another level than the first.
fn picks_level(access: impl View, mask: usize) -> bool {
    let kinds = ImageOperands::from_bits_truncate(access.literal(mask).unwrap_or(0));
    let is_first = || access.operand(mask + 1).and_then(View::constant) == Some(0);
    kinds.contains(ImageOperands::GRAD) || (kinds.contains(ImageOperands::LOD) && !is_first())
}

/// One that is known only at run time may be the widest.
fn scope(scope: Option<impl View>, need: &mut impl FnMut(DeviceFeature)) {
    match known_scope(scope) {
        Some(Scope::Subgroup) => need(DeviceFeature::SubGroups),
        Some(Scope::Device) => need(DeviceFeature::DeviceScope),
        Some(Scope::CrossDevice) => need(DeviceFeature::AllDevicesScope),
        Some(_) => {}
        None => [DeviceFeature::DeviceScope, DeviceFeature::AllDevicesScope].into_iter().for_each(need),
    }
}

/// The bits that some memory semantics may have.
fn possible_semantics(semantics: Option<impl View>, depth: u32) -> MemorySemantics {
    let Some(semantics) = semantics.filter(|_| depth > 0) else { return MemorySemantics::all() };
    let part = |at| possible_semantics(semantics.operand(at), depth - 1);
    let moved = |shift: fn(u32, u32) -> Option<u32>| shift(part(0).bits(), semantics.operand(1)?.constant()?);
    // A fence's flags may be known only at run time where its order is a constant.
    let bits = match semantics.op() {
        Op::BitwiseOr => return part(0) | part(1),
        Op::BitwiseAnd => return part(0) & part(1),
        Op::Select => return part(1) | part(2),
        Op::ShiftLeftLogical => moved(u32::checked_shl),
        _ => semantics.constant(),
    };
    MemorySemantics::from_bits_retain(bits.unwrap_or(u32::MAX))
}

fn semantics_at(instruction: impl View, at: usize) -> MemorySemantics {
    const DEPTH: u32 = 8;
    possible_semantics(instruction.operand(at), DEPTH)
}

/// Every device with orders has fences that acquire and release, and those of OpenCL 1.2 are all sequential.
fn fence(fence: impl View, version: u32, need: &mut impl FnMut(DeviceFeature)) {
    scope(fence.operand(0), need);
    if version >= WITH_MEMORY_MODEL
        && semantics_at(fence, 1).contains(MemorySemantics::SEQUENTIALLY_CONSISTENT)
    {
        need(DeviceFeature::SequentialOrder);
    }
}

fn atomic(atomic: impl View, version: u32, need: &mut impl FnMut(DeviceFeature)) {
    // Those of OpenCL 1.2 have the device's scope.
    if version >= WITH_MEMORY_MODEL {
        scope(atomic.operand(1), need);
    }
    let semantics = semantics_at(atomic, 2);
    if semantics
        .intersects(MemorySemantics::ACQUIRE | MemorySemantics::RELEASE | MemorySemantics::ACQUIRE_RELEASE)
    {
        need(DeviceFeature::AcquireReleaseOrder);
    }
    if semantics.contains(MemorySemantics::SEQUENTIALLY_CONSISTENT) {
        need(DeviceFeature::SequentialOrder);
    }

    let pointer = atomic.operand(0);
    let object = pointer.and_then(View::pointee).filter(|ty| ty.op() == Op::TypeFloat);
    let (operation, bits) = match (atomic.op(), object.and_then(|ty| ty.literal(0))) {
        (Op::AtomicFAddEXT, Some(bits)) => (FloatAtomic::Add, bits),
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, Some(bits)) => (FloatAtomic::MinMax, bits),
        (_, Some(16)) => (FloatAtomic::Access, 16),
        _ => return,
    };
    let spaces: &[bool] = match pointer.and_then(storage_class) {
        Some(StorageClass::CrossWorkgroup) => &[false],
        Some(StorageClass::Workgroup) => &[true],
        _ => &[false, true],
    };
    spaces.iter().for_each(|&is_local| need(DeviceFeature::FloatAtomic { operation, bits, is_local }));
}

fn collective(collective: impl View, need: &mut impl FnMut(DeviceFeature)) {
    if known_scope(collective.operand(0)) != Some(Scope::Subgroup) {
        return need(DeviceFeature::WorkGroupCollectives);
    }
    need(DeviceFeature::SubGroups);
    match integer_bits(collective) {
        _ if collective.ty().is_some_and(|ty| ty.op() == Op::TypeVector) => {
            need(DeviceFeature::SubGroupExtendedTypes)
        }
        Some(8) => need(DeviceFeature::CharCollectives),
        Some(16) => need(DeviceFeature::ShortCollectives),
        _ => {}
    }
}

fn block(access: impl View, data: Option<impl View>, need: &mut impl FnMut(DeviceFeature)) {
    match data.and_then(integer_bits) {
        Some(8) => need(DeviceFeature::IntelChars),
        Some(16) => need(DeviceFeature::IntelShorts),
        Some(64) => need(DeviceFeature::IntelLongs),
        _ => {}
    }
    let pointer = access.operand(0).filter(|source| source.pointee().is_some());
    if pointer.and_then(storage_class) == Some(StorageClass::Workgroup) {
        need(DeviceFeature::IntelLocalBlocks);
    }
}

/// The width of a value that is an integer, or of its lanes.
fn integer_bits(value: impl View) -> Option<u32> {
    let ty = value.ty()?;
    let element = if ty.op() == Op::TypeVector { ty.operand(0)? } else { ty };
    if element.op() == Op::TypeInt { element.literal(0) } else { None }
}
