//! Leaves out the capabilities that only dropped code needed, since a device refuses a module for any that it lacks.

use std::ops::RangeInclusive;

use spirv::{Capability, Op, StorageClass};

use crate::binary::Instruction;

/// Whether an instruction could need a capability. One that is not listed here always stays.
fn could_need(capability: Capability, instruction: &Instruction) -> bool {
    let Instruction { op, .. } = *instruction;
    let is = |wanted: Op, first: u32| op == wanted && instruction.word(0) == first;
    let within = |ops: RangeInclusive<Op>| (*ops.start() as u32..=*ops.end() as u32).contains(&(op as u32));
    match capability {
        Capability::Int8 => is(Op::TypeInt, 8),
        Capability::Int16 => is(Op::TypeInt, 16),
        Capability::Int64 => is(Op::TypeInt, 64),
        Capability::Float16 | Capability::Float16Buffer => is(Op::TypeFloat, 16),
        Capability::Float64 => is(Op::TypeFloat, 64),
        Capability::Vector16 => op == Op::TypeVector && instruction.word(1) > 4,
        Capability::Int64Atomics => within(Op::AtomicLoad..=Op::AtomicXor),
        Capability::GenericPointer => {
            is(Op::TypePointer, StorageClass::Generic as u32)
                || is(Op::TypeUntypedPointerKHR, StorageClass::Generic as u32)
        }
        Capability::ImageBasic
        | Capability::ImageReadWrite
        | Capability::ImageMipmap
        | Capability::LiteralSampler
        | Capability::Sampled1D
        | Capability::Image1D
        | Capability::SampledBuffer
        | Capability::ImageBuffer => within(Op::TypeImage..=Op::TypeSampledImage),
        Capability::Pipes => matches!(op, Op::TypePipe | Op::TypeReserveId),
        Capability::DeviceEnqueue => {
            matches!(op, Op::TypeQueue | Op::TypeDeviceEvent) || within(Op::EnqueueMarker..=Op::BuildNDRange)
        }
        Capability::Groups => {
            within(Op::GroupAll..=Op::GroupSMax)
                || within(Op::GroupIAddNonUniformAMD..=Op::GroupSMaxNonUniformAMD)
        }
        _ => true,
    }
}

/// Those of the objects' capabilities that the code could need, in order and each once.
pub(super) fn needed(declared: &[u32], code: &[Instruction]) -> Vec<u32> {
    let mut capabilities = declared.to_vec();
    capabilities.sort_unstable();
    capabilities.dedup();
    capabilities.retain(|&number| match Capability::from_u32(number) {
        Some(Capability::Linkage) => false,
        Some(capability) => code.iter().any(|instruction| could_need(capability, instruction)),
        None => true,
    });
    capabilities
}
