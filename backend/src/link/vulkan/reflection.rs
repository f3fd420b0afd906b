//! Puts the [layout](super::layout) into the module, as the instructions of `NonSemantic.ClspvReflection`.

use std::fmt::Write;

use spirv::{NonsemanticClspvreflectionOp as Fact, Op};

use super::Linker;
use super::data::BYTES_PER_STRING;
use super::entry_points::Written;
use super::layout::{
    ArgumentKind, ArgumentLayout, KernelDescription, ModuleLayout, PushConstant, PushConstantKind,
    VulkanDescription,
};
use crate::ir::{AddressSpace, Definition, Kernel, Type};
use crate::spirv::limits;

const INSTRUCTION_SET: &str = "NonSemantic.ClspvReflection.5";

/// The operands of a fact.
#[derive(Clone, Copy)]
enum Detail<'a> {
    Id(u32),
    Number(u32),
    Text(&'a str),
}

use Detail::{Id, Number, Text};

impl Linker<'_> {
    fn state<'t>(&mut self, fact: Fact, details: impl IntoIterator<Item = Detail<'t>>) -> u32 {
        let globals = &mut self.globals;
        let (void, id) = (globals.ty(Op::TypeVoid, &[]), globals.fresh_id());
        let mut operands = vec![void, id, globals.instruction_set(INSTRUCTION_SET), fact as u32];
        operands.extend(details.into_iter().map(|detail| match detail {
            Id(id) => id,
            Number(number) => globals.word(number),
            Text(text) => globals.string(text),
        }));
        globals.reflection.add(Op::ExtInst, operands);
        id
    }

    pub(super) fn reflect(
        &mut self,
        written: &[Written],
        VulkanDescription { layout, kernels }: &VulkanDescription,
    ) {
        written.iter().zip(kernels).for_each(|(written, kernel)| self.reflect_kernel(written.number, kernel));
        if let Some(constants) = layout.work_group_size_constants {
            self.state(Fact::SpecConstantWorkgroupSize, constants.map(Number));
        }
        if let Some(constant) = layout.work_dim_constant {
            self.state(Fact::SpecConstantWorkDim, [Number(constant)]);
        }
        for sampler in &layout.literal_samplers {
            self.state(Fact::LiteralSampler, [sampler.set, sampler.binding, sampler.mask].map(Number));
        }
        layout.push_constants.iter().for_each(|pushed| self.reflect_push_constant(pushed, layout));
        for string in &layout.printf_strings {
            let sizes = string.argument_sizes.iter().copied().map(Number);
            self.state(Fact::PrintfInfo, [Number(string.id), Text(&string.text)].into_iter().chain(sizes));
        }
    }

    fn reflect_push_constant(
        &mut self,
        &PushConstant { kind, offset, size }: &PushConstant,
        layout: &ModuleLayout,
    ) {
        let place = [offset, size].map(Number);
        let (fact, last) = match kind {
            PushConstantKind::ConstantData => {
                // Data that is too long for one string is in several instructions, which all name one push constant.
                let digits = layout.constant_data.as_deref().unwrap_or_default();
                for start in (0..digits.len()).step_by(2 * BYTES_PER_STRING) {
                    let part = &digits[start..digits.len().min(start + 2 * BYTES_PER_STRING)];
                    self.state(Fact::ConstantDataPointerPushConstant, place.into_iter().chain([Text(part)]));
                }
                return;
            }
            PushConstantKind::PrintfBuffer => {
                (Fact::PrintfBufferPointerPushConstant, layout.printf_buffer_size)
            }
            PushConstantKind::RegionOffset => (Fact::PushConstantRegionOffset, None),
            PushConstantKind::RegionGroupOffset => (Fact::PushConstantRegionGroupOffset, None),
            PushConstantKind::GlobalOffset => (Fact::PushConstantGlobalOffset, None),
            PushConstantKind::GlobalSize => (Fact::PushConstantGlobalSize, None),
            PushConstantKind::EnqueuedLocalSize => (Fact::PushConstantEnqueuedLocalSize, None),
            PushConstantKind::NumWorkgroups => (Fact::PushConstantNumWorkgroups, None),
        };
        self.state(fact, place.into_iter().chain(last.map(Number)));
    }

    /// `number` is that of the entry point's instance.
    fn reflect_kernel(
        &mut self,
        number: usize,
        KernelDescription { layout, arguments, .. }: &KernelDescription,
    ) {
        const MAY_USE_PRINTF: u32 = 1;
        let (function, entry) = (self.instances[number].id, self.instances[number].instance.clone());
        let (definition, attributes) = (&self.plan.node(entry.node).prepared.ir, self.attributes(&entry));
        let flags = if layout.may_use_printf { MAY_USE_PRINTF } else { 0 };
        let spelled = spell(attributes);
        let details = [
            Id(function),
            Text(&definition.name),
            Number(arguments.len() as u32),
            Number(flags),
            Text(&spelled),
        ];
        let kernel = Id(self.state(Fact::Kernel, details));
        if let Some(size) = attributes.work_group_size {
            self.state(Fact::PropertyRequiredWorkgroupSize, [kernel].into_iter().chain(size.map(Number)));
        }
        for (argument, ordinal) in arguments.iter().zip(0..) {
            let information = Id(self.argument_information(definition, attributes, ordinal as usize));
            self.reflect_argument([kernel, Number(ordinal)], argument, information);
        }
    }

    fn reflect_argument(&mut self, which: [Detail; 2], argument: &ArgumentLayout, information: Detail) {
        for (fact, offset) in [
            (Fact::ImageArgumentInfoChannelOrderPushConstant, argument.channel_order_offset),
            (Fact::ImageArgumentInfoChannelDataTypePushConstant, argument.channel_data_type_offset),
            (Fact::NormalizedSamplerMaskPushConstant, argument.sampler_mask_offset),
        ] {
            if let Some(offset) = offset {
                self.state(fact, which.into_iter().chain([Number(offset), Number(4)]));
            }
        }
        let fact = match argument.kind {
            ArgumentKind::PodPushConstant => Fact::ArgumentPodPushConstant,
            ArgumentKind::PointerPushConstant => Fact::ArgumentPointerPushConstant,
            ArgumentKind::PodUniform => Fact::ArgumentPodUniform,
            ArgumentKind::PointerUniform => Fact::ArgumentPointerUniform,
            ArgumentKind::Workgroup => Fact::ArgumentWorkgroup,
            ArgumentKind::SampledImage => Fact::ArgumentSampledImage,
            ArgumentKind::StorageImage => Fact::ArgumentStorageImage,
            ArgumentKind::UniformTexelBuffer => Fact::ArgumentUniformTexelBuffer,
            ArgumentKind::StorageTexelBuffer => Fact::ArgumentStorageTexelBuffer,
            ArgumentKind::Sampler => Fact::ArgumentSampler,
        };
        // Each instruction has those of these that apply to it, in this order.
        let &ArgumentLayout { set, binding, offset, size, spec_constant, element_size, .. } = argument;
        let numbers = [set, binding, offset, size, spec_constant, element_size].into_iter().flatten();
        self.state(fact, which.into_iter().chain(numbers.map(Number)).chain([information]));
    }

    /// The answers of `clGetKernelArgInfo`, in the numbers of OpenCL's API.
    fn argument_information(&mut self, kernel: &Definition, attributes: &Kernel, ordinal: usize) -> u32 {
        const ADDRESS_GLOBAL: u32 = 0x119B;
        const ADDRESS_LOCAL: u32 = 0x119C;
        const ADDRESS_CONSTANT: u32 = 0x119D;
        const ADDRESS_PRIVATE: u32 = 0x119E;
        const ACCESS_READ_ONLY: u32 = 0x11A0;
        const ACCESS_NONE: u32 = 0x11A3;
        const QUALIFIERS: [(&str, u32); 3] = [("const", 1), ("restrict", 2), ("volatile", 4)];

        let parameter = kernel.function().expect("a kernel is a function").parameters[ordinal];
        let name = kernel.names.iter().find(|(target, _)| *target == parameter).map_or("", |(_, name)| name);
        let cut = |text: &str| text.floor_char_boundary(limits::STRING_BYTES);
        let name = Text(&name[..cut(name)]);
        let Some(argument) = attributes.arguments.as_ref().and_then(|arguments| arguments.get(ordinal))
        else {
            return self.state(Fact::ArgumentInfo, [name]);
        };
        let (space, access) = match kernel.instructions.describe(kernel.instructions.type_of(parameter)) {
            Type::Pointer(AddressSpace::Global, _) => (ADDRESS_GLOBAL, ACCESS_NONE),
            Type::Pointer(AddressSpace::Local, _) => (ADDRESS_LOCAL, ACCESS_NONE),
            Type::Pointer(AddressSpace::Constant, _) => (ADDRESS_CONSTANT, ACCESS_NONE),
            Type::Image(image) => (ADDRESS_GLOBAL, ACCESS_READ_ONLY + image.access as u32),
            _ => (ADDRESS_PRIVATE, ACCESS_NONE),
        };
        let qualifiers = QUALIFIERS
            .iter()
            .filter(|(word, _)| argument.qualifiers.contains(word))
            .map(|(_, bit)| bit)
            .sum();
        let type_name = Text(&argument.type_name[..cut(&argument.type_name)]);
        self.state(Fact::ArgumentInfo, [name, type_name, Number(space), Number(access), Number(qualifiers)])
    }
}

/// `CL_KERNEL_ATTRIBUTES`. Hosts learn a required size of sub-groups from it.
fn spell(kernel: &Kernel) -> String {
    let mut text = String::new();
    for (name, size) in [
        ("reqd_work_group_size", kernel.work_group_size),
        ("work_group_size_hint", kernel.work_group_size_hint),
    ] {
        if let Some([x, y, z]) = size {
            _ = write!(text, "{name}({x},{y},{z}) ");
        }
    }
    if let Some(size) = kernel.sub_group_size {
        _ = write!(text, "intel_reqd_sub_group_size({size}) ");
    }
    text.trim_end().into()
}
