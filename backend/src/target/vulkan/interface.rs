//! Where a kernel finds its arguments. The rules are clspv's with `-physical-storage-buffers`, as far as hosts can tell:
//! they learn each place from the module's reflection.

use std::collections::{BTreeMap, BTreeSet};

use super::Prepared;
use super::cells::Uses;
use super::flow::is_by_value;
use super::legalize::{NO_ENQUEUE, NO_PIPES};
use super::plan::{LARGEST_REGION, TOO_LARGE};
use super::reference::{Launch, PushConstantKind};
use crate::ir::{AddressSpace, Image, Instructions, Position, Type, Value};
use crate::spirv::limits;

/// The push constants that all the kernels of a module have, before their own.
#[derive(Default)]
pub(crate) struct CommonConstants {
    pub offsets: BTreeMap<PushConstantKind, u32>,
    pub end: u32,
}

impl CommonConstants {
    pub fn new(needed: &BTreeSet<Launch>) -> Self {
        let mut common = Self::default();
        for &launch in needed {
            if let Launch::Pushed(kind) = launch {
                common.offsets.insert(kind, common.end);
                common.end += 4 * launch.words();
            }
        }
        common
    }
}

#[derive(Hash)]
pub(crate) struct Interface {
    pub arguments: Vec<Argument>,
    /// The end of the push constants.
    pub pushed_bytes: u32,
    /// If the values do not fit there.
    pub uniforms: Option<Uniforms>,
}

#[derive(Clone, Copy, Hash)]
pub(crate) struct Uniforms {
    pub binding: u32,
    /// Some hosts keep these and the push constants in one array, so they begin where those end.
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Hash)]
pub(crate) enum Argument {
    /// Each takes whole words, so that reading a `char` needs no capability.
    Value {
        offset: u32,
        size: u32,
        is_pointer: bool,
    },
    Local {
        element_size: u32,
    },
    /// With the offset of its channels' order and type, if the kernel asks.
    Image {
        binding: u32,
        image: Image,
        description: Option<u32>,
    },
    /// With the offset of its mask, if the kernel needs that.
    Sampler {
        binding: u32,
        mask: Option<u32>,
    },
}

/// The binding of an image or a sampler.
pub(crate) fn binding_of(kernel: &Prepared, ordinal: u32) -> u32 {
    let (instructions, function) =
        (&kernel.ir.instructions, kernel.ir.function().expect("a kernel is a function"));
    let earlier = function.parameters[..ordinal as usize].iter();
    earlier
        .filter(|&&value| {
            matches!(instructions.describe(instructions.type_of(value)), Type::Image(_) | Type::Sampler)
        })
        .count() as u32
}

/// The bytes in which the host gives the length of a `local` argument. [`Interface::new`] refuses too many.
pub(crate) fn element_size(instructions: &Instructions, parameter: Value) -> u32 {
    instructions.layout(instructions.pointee(parameter).1).size.clamp(1, LARGEST_REGION) as u32
}

impl Interface {
    /// `uses` says what is done with each argument.
    pub fn new(
        kernel: &Prepared,
        uses: &[Uses],
        common: &CommonConstants,
        push_constant_bytes: u32,
    ) -> Result<Self, (Position, String)> {
        let (definition, instructions) = (&kernel.ir, &kernel.ir.instructions);
        let parameters = &definition.function().expect("a kernel is a function").parameters;
        let (mut pushed_bytes, mut value_bytes, mut bindings) = (common.end, 0u64, 0..);
        let mut push = |is_needed: bool, bytes: u32| {
            is_needed.then(|| {
                pushed_bytes += bytes;
                pushed_bytes - bytes
            })
        };
        let mut arguments = Vec::new();
        for (&parameter, uses) in parameters.iter().zip(uses) {
            let ty = instructions.type_of(parameter);
            let mut value = |size: u64, is_pointer| {
                let offset = value_bytes as u32;
                value_bytes = value_bytes.saturating_add(size.next_multiple_of(4));
                Argument::Value { offset, size: size as u32, is_pointer }
            };
            let mut binding = || bindings.next().expect("the range has no end");
            let refusal = |message: &str| Err((instructions[parameter].at, message.into()));
            arguments.push(match instructions.describe(ty) {
                Type::Pointer(AddressSpace::Local, pointee)
                    if instructions.layout(pointee).size > LARGEST_REGION =>
                {
                    return refusal(TOO_LARGE);
                }
                Type::Pointer(AddressSpace::Local, _) => {
                    Argument::Local { element_size: element_size(instructions, parameter) }
                }
                Type::Pointer(_, pointee) if is_by_value(definition, parameter) => {
                    value(instructions.layout(pointee).size, false)
                }
                Type::Pointer(..) => value(8, true),
                Type::Image(image) => {
                    Argument::Image { binding: binding(), image, description: push(uses.is_described, 8) }
                }
                Type::Sampler => Argument::Sampler { binding: binding(), mask: push(uses.must_normalize, 4) },
                Type::Pipe(_) => return refusal(NO_PIPES),
                Type::Queue | Type::DeviceEvent => return refusal(NO_ENQUEUE),
                _ => value(instructions.layout(ty).size, false),
            });
        }
        let most_value_bytes = 4 * limits::STRUCT_MEMBERS as u64;
        if value_bytes > most_value_bytes {
            return Err((
                definition.at,
                format!("a kernel for Vulkan can have at most {most_value_bytes} bytes of arguments"),
            ));
        }
        if pushed_bytes > push_constant_bytes {
            let message = format!(
                "this kernel needs {pushed_bytes} bytes of push constants, and the device has {push_constant_bytes}"
            );
            return Err((definition.at, message));
        }
        let (start, end) = (pushed_bytes, pushed_bytes + value_bytes as u32);
        for argument in &mut arguments {
            if let Argument::Value { offset, .. } = argument {
                *offset += start;
            }
        }
        Ok(match end <= push_constant_bytes {
            true => Self { arguments, pushed_bytes: end, uniforms: None },
            false => Self {
                arguments,
                pushed_bytes,
                uniforms: Some(Uniforms { binding: bindings.start, start, end }),
            },
        })
    }
}
