//! Tells the host all that it must do, in the instructions of `NonSemantic.ClspvReflection`.

use std::fmt::Write;

use spirv::{AccessQualifier, Dim, NonsemanticClspvreflectionOp as Fact, Op};

use super::Linker;
use super::data::BYTES_PER_STRING;
use super::entry_points::Written;
use super::variables::{DIMENSIONS_CONSTANT, GROUP_SIZE_CONSTANTS};
use crate::ir::{AddressSpace, Definition, Kernel, Type};
use crate::spirv::limits;
use crate::target::vulkan::interface::{Argument, CommonConstants, Interface};
use crate::target::vulkan::reference::Launch;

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

    pub(super) fn reflect(&mut self, kernels: &[Written], common: &CommonConstants) {
        let set = self.place_descriptors();
        kernels.iter().for_each(|kernel| self.reflect_kernel(kernel, set));
        if self.variables.group_size.is_some() {
            self.state(Fact::SpecConstantWorkgroupSize, GROUP_SIZE_CONSTANTS.map(Number));
        }
        if self.variables.has_dimensions {
            self.state(Fact::SpecConstantWorkDim, [Number(DIMENSIONS_CONSTANT)]);
        }
        for (mask, binding) in std::mem::take(&mut self.variables.literal_samplers).into_iter().zip(0..) {
            self.state(Fact::LiteralSampler, [0, binding, mask].map(Number));
        }
        for (&launch, &offset) in &common.offsets {
            let fact = launch.reflection().expect("it is a push constant");
            let place = [offset, 4 * launch.words()].map(Number);
            match launch {
                Launch::Data => self.reflect_data(place),
                Launch::PrintfBuffer => {
                    _ = self.state(fact, place.into_iter().chain([Number(self.settings.printf_buffer_bytes)]))
                }
                _ => _ = self.state(fact, place),
            }
        }
        for ((text, sizes), number) in std::mem::take(&mut self.data.formats) {
            self.state(
                Fact::PrintfInfo,
                [Number(number), Text(&text)].into_iter().chain(sizes.into_iter().map(Number)),
            );
        }
        for (number, text) in self.strings_by_offset() {
            self.state(Fact::PrintfInfo, [Number(number), Text(&text)]);
        }
    }

    /// Data that is too long for one string is in several instructions, which all name one push constant.
    fn reflect_data(&mut self, place: [Detail; 2]) {
        if let Some(place) = self.data.overflow.filter(|_| !self.settings.splits_data) {
            let message = format!(
                "this host takes at most {BYTES_PER_STRING} bytes of tables and program-scope variables"
            );
            return self.refuse(place, message);
        }
        // No host can make an empty buffer.
        let mut bytes = self.data.bytes.clone();
        bytes.resize(bytes.len().next_multiple_of(4).max(4), 0);
        for part in bytes.chunks(BYTES_PER_STRING) {
            const DIGITS: &[u8; 16] = b"0123456789abcdef";
            let digits = part
                .iter()
                .flat_map(|&byte| [byte >> 4, byte & 15])
                .map(|digit| char::from(DIGITS[usize::from(digit)]));
            self.state(
                Fact::ConstantDataPointerPushConstant,
                place.into_iter().chain([Text(&digits.collect::<String>())]),
            );
        }
    }

    fn reflect_kernel(&mut self, written: &Written, set: u32) {
        const MAY_USE_PRINTF: u32 = 1;
        let Interface { arguments, uniforms, .. } = &written.interface;
        let (function, entry) =
            (self.instances[written.number].id, self.instances[written.number].instance.clone());
        let (definition, attributes) = (&self.plan.node(entry.node).prepared.ir, self.attributes(&entry));
        let flags = if written.prints { MAY_USE_PRINTF } else { 0 };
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
        for (&argument, ordinal) in arguments.iter().zip(0..) {
            let pushed = |offset| [kernel, Number(ordinal), Number(offset), Number(4)];
            let (fact, numbers) = match (argument, uniforms) {
                (Argument::Value { offset, size, is_pointer }, None) => (
                    if is_pointer {
                        Fact::ArgumentPointerPushConstant
                    } else {
                        Fact::ArgumentPodPushConstant
                    },
                    vec![offset, size],
                ),
                (Argument::Value { offset, size, is_pointer }, Some(uniforms)) => {
                    let fact =
                        if is_pointer { Fact::ArgumentPointerUniform } else { Fact::ArgumentPodUniform };
                    (fact, vec![set, uniforms.binding, offset, size])
                }
                (Argument::Local { element_size }, _) => (
                    Fact::ArgumentWorkgroup,
                    vec![self.local_argument(entry.node, ordinal).number, element_size],
                ),
                (Argument::Image { binding, image, description }, _) => {
                    if let Some(offset) = description {
                        self.state(Fact::ImageArgumentInfoChannelOrderPushConstant, pushed(offset));
                        self.state(Fact::ImageArgumentInfoChannelDataTypePushConstant, pushed(offset + 4));
                    }
                    let fact = match (image.dimensions, image.access) {
                        (Dim::DimBuffer, AccessQualifier::ReadOnly) => Fact::ArgumentUniformTexelBuffer,
                        (Dim::DimBuffer, _) => Fact::ArgumentStorageTexelBuffer,
                        (_, AccessQualifier::ReadOnly) => Fact::ArgumentSampledImage,
                        _ => Fact::ArgumentStorageImage,
                    };
                    (fact, vec![set, binding])
                }
                (Argument::Sampler { binding, mask }, _) => {
                    if let Some(offset) = mask {
                        self.state(Fact::NormalizedSamplerMaskPushConstant, pushed(offset));
                    }
                    (Fact::ArgumentSampler, vec![set, binding])
                }
            };
            let information = Id(self.argument_information(definition, attributes, ordinal as usize));
            self.state(
                fact,
                [kernel, Number(ordinal)]
                    .into_iter()
                    .chain(numbers.into_iter().map(Number))
                    .chain([information]),
            );
        }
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
