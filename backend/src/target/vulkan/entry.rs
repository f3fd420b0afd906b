//! A shader's entry point has no parameters. So each kernel gets one that gathers its arguments and calls it.

use std::collections::BTreeSet;

use spirv::{BuiltIn, FunctionControl, Op, StorageClass};

use super::data::SamplerKey;
use super::encode::{Code, encode};
use super::flow::{Flow, ObjectKind};
use super::interface::{Argument, CommonConstants, Interface};
use super::reference::{Launch, Reference};
use super::shader::{Shader, chunks};
use super::shape::{Shape, Space};
use super::{FloatWidths, Prepared};
use crate::build::MemoryAccess;
use crate::ir::{Type, Value};

/// What a kernel, with all that it calls, needs to have done before it runs.
#[derive(Default)]
pub(crate) struct Setup {
    pub launch: BTreeSet<Launch>,
    /// It reaches an initializer that holds an address.
    pub relocates: bool,
}

pub(crate) struct EntryPoint<'a> {
    pub kernel: &'a Prepared,
    pub flow: &'a Flow,
    pub shape: &'a Shape,
    pub interface: &'a Interface,
    pub common: &'a CommonConstants,
    pub setup: &'a Setup,
    /// The types for which it must be tried whether the driver fuses `Fma`.
    pub trials: FloatWidths,
}

impl EntryPoint<'_> {
    pub fn code(&self) -> Code {
        let mut out = Shader::new(&self.kernel.ir, self.shape);
        self.setup.launch.iter().for_each(|&launch| self.copy_launch_value(&mut out, launch));
        if self.setup.relocates {
            out.relocate();
        }
        let arguments: Vec<Value> =
            (0..self.interface.arguments.len()).map(|ordinal| self.argument(&mut out, ordinal)).collect();
        let void = out.builder.ty(Type::Void);
        let call = |out: &mut Shader, fuses: bool| {
            out.call(if fuses { Reference::FusedKernel } else { Reference::Callee(0) }, void, &arguments);
            None
        };
        let trials: Vec<Value> = self.trials.iter().map(|width| is_fused(&mut out, width.bits())).collect();
        match trials.into_iter().reduce(|first, second| out.binary(Op::LogicalAnd, first, second)) {
            Some(fuses) => out.choose(fuses, call),
            None => call(&mut out, false),
        };
        out.builder.return_from_function(None);
        encode(out.finish(void, FunctionControl::NONE), false)
    }

    fn copy_launch_value(&self, out: &mut Shader, launch: Launch) {
        let variable = out.launch_variable(launch);
        let ty = out.builder.pointee(variable).1;
        let value = match launch {
            Launch::Pushed(kind) => {
                let offset = self.common.offsets[&kind];
                let words = (0..launch.words()).map(|word| pushed(out, offset + 4 * word)).collect();
                out.join(words, 4, ty)
            }
            Launch::LocalSize => out.late_constant(Reference::GroupSize, ty),
        };
        out.write(variable, value);
    }

    /// Some of the bytes of the arguments that are passed by value, from the start of a word.
    fn bytes(&self, out: &mut Shader, offset: u32, ty: crate::ir::TypeId) -> Value {
        let size = out.size_of(ty);
        let word = |offset| match self.interface.uniforms {
            Some(uniforms) => {
                member(out, Reference::Uniforms, StorageClass::Uniform, offset - uniforms.start)
            }
            None => pushed(out, offset),
        };
        let words: Vec<Value> = (offset & !3..offset + size as u32).step_by(4).map(word).collect();
        if size.is_multiple_of(4) {
            return out.join(words.into(), 4, ty);
        }
        let bytes = words.into_iter().flat_map(|word| out.cut(word, 1));
        let bytes = bytes.skip(offset as usize % 4).take(size as usize).collect();
        out.join(bytes, 1, ty)
    }

    fn argument(&self, out: &mut Shader, ordinal: usize) -> Value {
        let instructions = &self.kernel.ir.instructions;
        let parameter = self.kernel.ir.function().expect("a kernel is a function").parameters[ordinal];
        let class = self.flow.calls[0].arguments[ordinal];
        out.builder.at = instructions[parameter].at;
        let ty = instructions.type_of(parameter);
        match (self.interface.arguments[ordinal], instructions.describe(ty)) {
            (Argument::Value { offset, is_pointer: true, .. }, Type::Pointer(space, _)) => {
                let address = self.bytes(out, offset, out.address_type);
                out.pointer_at(address, self.shape.form(space, class))
            }
            (Argument::Value { offset, size, .. }, Type::Pointer(..)) => {
                self.copy_struct(out, parameter, offset, size)
            }
            (Argument::Value { offset, .. }, _) => {
                let (element, lanes) = instructions.shape(ty);
                let element = out.builder.ty(instructions.describe(element));
                let ty = out.vector_type(element, lanes);
                self.bytes(out, offset, ty)
            }
            (Argument::Local { .. }, _) => {
                let start = out.late_constant(Reference::LocalArgument(ordinal as u32), out.word_type);
                out.pointer_into(class.expect("a local pointer has a class"), Space::Local, start).value
            }
            (Argument::Image { description: Some(offset), .. }, _) => {
                let [order, channel_type] = [offset, offset + 4].map(|offset| pushed(out, offset));
                let high = out.with(Op::ShiftLeftLogical, channel_type, 16);
                out.binary(Op::BitwiseOr, high, order)
            }
            (Argument::Image { .. }, _) => out.word(0),
            (Argument::Sampler { mask, .. }, _) => {
                let mask = match mask {
                    Some(offset) => pushed(out, offset),
                    None => out.word(0),
                };
                out.with(Op::BitwiseOr, mask, SamplerKey::Argument(ordinal as u32).word().into())
            }
        }
    }

    /// A kernel may change its parameter, and take its address.
    fn copy_struct(&self, out: &mut Shader, parameter: Value, offset: u32, size: u32) -> Value {
        let mut objects = self.flow.objects.iter().zip(&self.shape.offsets);
        let (object, &start) =
            objects.find(|(object, _)| object.value == parameter).expect("it is an object");
        let ObjectKind::Memory { space, alignment, .. } = object.kind else {
            unreachable!("a struct is in memory")
        };
        let start = out.word(start);
        let copy = out.pointer_into(object.class, space, start);
        for (within, bytes) in chunks(size.into()) {
            let (ty, target) = (out.chunk_type(bytes), out.advance(copy, within));
            let chunk = self.bytes(out, offset + within as u32, ty);
            out.store(target, chunk, MemoryAccess::aligned(alignment.min(bytes)));
        }
        copy.value
    }
}

/// The blocks have a member for each word.
fn member(out: &mut Shader, block: Reference, class: StorageClass, offset: u32) -> Value {
    let index = out.word(offset / 4);
    let pointer = out.element(block, class, out.word_type, index);
    out.read(pointer)
}

fn pushed(out: &mut Shader, offset: u32) -> Value {
    member(out, Reference::PushConstants, StorageClass::PushConstant, offset)
}

/// OpenCL's `fma` rounds once, and a shader's may round twice. Nearly all drivers fuse it, and a kernel that does it in
/// integers is many times slower. So a kernel is there in both versions, and this picks one. The square of a number
/// that ends in a set bit is never exact, and the driver cannot know which number it is until the kernel runs.
fn is_fused(out: &mut Shader, width: u32) -> Value {
    let one = match width {
        16 => 0x3C00,
        32 => 1f32.to_bits().into(),
        _ => 1f64.to_bits(),
    };
    // For a half, the error must not be a denormal.
    let start = if width == 16 { one + (7 << 10) } else { one };
    let counts = out.builtin(BuiltIn::NumWorkgroups, 3);
    let count = out.lane(counts, 0);
    let unknown = out.with(Op::BitwiseAnd, count, 6);
    let unknown = out.resize(unknown, width);
    let bits = out.with(Op::BitwiseOr, unknown, start | 1);
    let number = out.convert(Op::Bitcast, bits, Type::Float(width));
    let square = out.binary(Op::FMul, number, number);
    let negated = out.unary(Op::FNegate, square);
    let error = out.fused(&[number, number, negated]);
    out.compare_with(Op::FOrdNotEqual, error, 0)
}
