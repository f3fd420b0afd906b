//! Reads what a module wants from its host, out of its `NonSemantic.ClspvReflection` instructions.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use ash::vk::DescriptorType;
use spirv::Op;

use crate::Sampler;

const INSTRUCTION_SET: &str = "NonSemantic.ClspvReflection.";
const HEADER_WORDS: usize = 5;

#[derive(Debug, Default)]
pub struct Reflection {
    pub kernels: HashMap<String, Kernel>,
    /// The ids of specialization constants.
    pub local_size_ids: Option<[u32; 3]>,
    pub work_dim_id: Option<u32>,
    pub subgroup_size_id: Option<u32>,
    /// Each with its offset among the push constants.
    pub range_values: Vec<(RangeValue, u32)>,
    /// The first contents of constant tables and program-scope variables, each with the offset of its address.
    pub data: Vec<(Vec<u8>, u32)>,
    pub literal_samplers: Vec<(Sampler, Binding)>,
    pub printf_buffer: Option<PrintfBuffer>,
    pub printf_strings: HashMap<u32, PrintfString>,
}

#[derive(Debug, Default)]
pub struct Kernel {
    pub argument_count: Option<u32>,
    pub required_local_size: Option<[u32; 3]>,
    pub required_subgroup_size: Option<u32>,
    /// Each with its argument's index. An argument can have several, or none if the kernel never uses it.
    pub inputs: Vec<(u32, Input)>,
}

/// Something that a kernel wants to be told about an argument.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    Value(Field),
    Address(Field),
    ChannelOrder(Field),
    ChannelDataType(Field),
    /// The kernel scales its coordinates by this mask, so the sampler itself must take normalized ones.
    SamplerMask(Field),
    Descriptor(Binding, DescriptorType),
    LocalLength {
        id: u32,
        element_bytes: u32,
    },
}

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
}

/// Bytes in a uniform buffer, or else among the push constants.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub uniform_buffer: Option<Binding>,
    pub offset: u32,
    pub size: u32,
}

/// Three integers that describe a launch, or the region of it that one dispatch runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RangeValue {
    GlobalOffset,
    EnqueuedLocalSize,
    GlobalSize,
    GroupCount,
    RegionOffset,
    RegionGroupOffset,
}

#[derive(Clone, Copy, Debug)]
pub struct PrintfBuffer {
    pub address_offset: u32,
    pub bytes: u32,
}

/// A format, or an argument for `%s`.
#[derive(Debug)]
pub struct PrintfString {
    pub text: String,
    pub argument_sizes: Vec<u32>,
}

impl Reflection {
    pub fn read(module: &[u32]) -> Result<Self> {
        let mut rest = module.get(HEADER_WORDS..).context("the module has no header")?;
        let mut reader = Reader::default();
        while let Some(&first) = rest.first() {
            let words = rest.split_off(..(first >> 16) as usize);
            let (_, operands) = words.and_then(<[_]>::split_first).context("an instruction is cut short")?;
            reader.instruction(Op::from_u32(first & 0xFFFF), operands)?;
        }
        ensure!(reader.set.is_some(), "the module has no reflection: compile it with `-target vulkan`");
        Ok(reader.reflection)
    }
}

/// The instructions' numbers. The names are the specification's, with `Push` for `PushConstant`.
mod op {
    pub const KERNEL: u32 = 1;
    pub const ARGUMENT_INFO: u32 = 2;
    pub const ARGUMENT_STORAGE_BUFFER: u32 = 3;
    pub const ARGUMENT_POD_UNIFORM: u32 = 6;
    pub const ARGUMENT_POD_PUSH: u32 = 7;
    pub const ARGUMENT_SAMPLED_IMAGE: u32 = 8;
    pub const ARGUMENT_STORAGE_IMAGE: u32 = 9;
    pub const ARGUMENT_SAMPLER: u32 = 10;
    pub const ARGUMENT_WORKGROUP: u32 = 11;
    pub const SPEC_CONSTANT_WORKGROUP_SIZE: u32 = 12;
    pub const SPEC_CONSTANT_WORK_DIM: u32 = 14;
    pub const PUSH_GLOBAL_OFFSET: u32 = 15;
    pub const PUSH_ENQUEUED_LOCAL_SIZE: u32 = 16;
    pub const PUSH_GLOBAL_SIZE: u32 = 17;
    pub const PUSH_REGION_OFFSET: u32 = 18;
    pub const PUSH_NUM_WORKGROUPS: u32 = 19;
    pub const PUSH_REGION_GROUP_OFFSET: u32 = 20;
    pub const LITERAL_SAMPLER: u32 = 23;
    pub const PROPERTY_REQUIRED_WORKGROUP_SIZE: u32 = 24;
    pub const SPEC_CONSTANT_SUBGROUP_MAX_SIZE: u32 = 25;
    pub const ARGUMENT_POINTER_PUSH: u32 = 26;
    pub const ARGUMENT_POINTER_UNIFORM: u32 = 27;
    pub const CHANNEL_ORDER_PUSH: u32 = 30;
    pub const CHANNEL_DATA_TYPE_PUSH: u32 = 31;
    pub const CHANNEL_ORDER_UNIFORM: u32 = 32;
    pub const CHANNEL_DATA_TYPE_UNIFORM: u32 = 33;
    pub const ARGUMENT_STORAGE_TEXEL_BUFFER: u32 = 34;
    pub const ARGUMENT_UNIFORM_TEXEL_BUFFER: u32 = 35;
    pub const CONSTANT_DATA_POINTER_PUSH: u32 = 36;
    pub const PROGRAM_SCOPE_VARIABLE_POINTER_PUSH: u32 = 37;
    pub const PRINTF_INFO: u32 = 38;
    pub const PRINTF_BUFFER_POINTER_PUSH: u32 = 40;
    pub const NORMALIZED_SAMPLER_MASK_PUSH: u32 = 41;
    pub const WORKGROUP_VARIABLE_SIZE: u32 = 42;
}

#[derive(Default)]
struct Reader {
    set: Option<u32>,
    values: Values,
    reflection: Reflection,
}

/// What operands can name, by id. A kernel stands among the strings as its name.
#[derive(Default)]
struct Values {
    numbers: HashMap<u32, u32>,
    strings: HashMap<u32, String>,
}

impl Reader {
    fn instruction(&mut self, opcode: Option<Op>, operands: &[u32]) -> Result<()> {
        match (opcode, operands) {
            (Some(Op::ExtInstImport), [id, name @ ..]) if string(name).starts_with(INSTRUCTION_SET) => {
                self.set = Some(*id);
            }
            (Some(Op::String), [id, text @ ..]) => {
                self.values.strings.insert(*id, string(text));
            }
            (Some(Op::Constant), &[_, id, value]) => {
                self.values.numbers.insert(id, value);
            }
            (Some(Op::ExtInst), [_, id, set, number, operands @ ..]) if Some(*set) == self.set => {
                self.fact(*id, *number, operands).with_context(|| format!("in the reflection's %{id}"))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn fact(&mut self, id: u32, number: u32, operands: &[u32]) -> Result<()> {
        let (module, mut next) = (&mut self.reflection, Operands { values: &self.values, rest: operands });
        if let Some(value) = range_value(number) {
            module.range_values.push((value, next.number()?));
            return Ok(());
        }
        match number {
            op::ARGUMENT_INFO | op::WORKGROUP_VARIABLE_SIZE => {}
            op::KERNEL => {
                let _function = next.id()?;
                let name = next.string()?;
                let argument_count = if next.rest.is_empty() { None } else { Some(next.number()?) };
                let _flags = next.number();
                let attributes = if next.rest.is_empty() { String::new() } else { next.string()? };
                let required_subgroup_size = required_subgroup_size(&attributes)?;
                module.kernels.insert(
                    name.clone(),
                    Kernel { argument_count, required_subgroup_size, ..Kernel::default() },
                );
                self.values.strings.insert(id, name);
            }
            op::PROPERTY_REQUIRED_WORKGROUP_SIZE => {
                let kernel = next.kernel(module)?;
                kernel.required_local_size = Some(next.triple()?);
            }
            op::SPEC_CONSTANT_WORKGROUP_SIZE => module.local_size_ids = Some(next.triple()?),
            op::SPEC_CONSTANT_WORK_DIM => module.work_dim_id = Some(next.number()?),
            op::SPEC_CONSTANT_SUBGROUP_MAX_SIZE => module.subgroup_size_id = Some(next.number()?),
            op::CONSTANT_DATA_POINTER_PUSH | op::PROGRAM_SCOPE_VARIABLE_POINTER_PUSH => {
                let address = next.pushed()?;
                let bytes = hex::decode(next.string()?)?;
                // Data that is too long for one string comes in parts.
                match module.data.last_mut().filter(|(_, offset)| *offset == address.offset) {
                    Some((earlier, _)) => earlier.extend(bytes),
                    None => module.data.push((bytes, address.offset)),
                }
            }
            op::LITERAL_SAMPLER => {
                let binding = next.binding()?;
                module.literal_samplers.push((Sampler::from_mask(next.number()?)?, binding));
            }
            op::PRINTF_BUFFER_POINTER_PUSH => {
                let address_offset = next.pushed()?.offset;
                module.printf_buffer = Some(PrintfBuffer { address_offset, bytes: next.number()? });
            }
            op::PRINTF_INFO => {
                let (key, text) = (next.number()?, next.string()?);
                let argument_sizes = (0..next.rest.len()).map(|_| next.number()).collect::<Result<_>>()?;
                module.printf_strings.insert(key, PrintfString { text, argument_sizes });
            }
            _ => {
                let read = input_reader(number)?;
                let kernel = next.kernel(module)?;
                kernel.inputs.push((next.number()?, read(&mut next)?));
            }
        }
        Ok(())
    }
}

/// From a kernel's attributes, as `CL_KERNEL_ATTRIBUTES` has them.
fn required_subgroup_size(attributes: &str) -> Result<Option<u32>> {
    let size = attributes.split_once("intel_reqd_sub_group_size(").and_then(|(_, rest)| rest.split_once(')'));
    size.map(|(size, _)| size.trim().parse().context("a size of sub-groups is no number")).transpose()
}

fn range_value(number: u32) -> Option<RangeValue> {
    Some(match number {
        op::PUSH_GLOBAL_OFFSET => RangeValue::GlobalOffset,
        op::PUSH_ENQUEUED_LOCAL_SIZE => RangeValue::EnqueuedLocalSize,
        op::PUSH_GLOBAL_SIZE => RangeValue::GlobalSize,
        op::PUSH_NUM_WORKGROUPS => RangeValue::GroupCount,
        op::PUSH_REGION_OFFSET => RangeValue::RegionOffset,
        op::PUSH_REGION_GROUP_OFFSET => RangeValue::RegionGroupOffset,
        _ => return None,
    })
}

/// How an instruction about an argument goes on, after the kernel and the argument's index.
fn input_reader(number: u32) -> Result<fn(&mut Operands) -> Result<Input>> {
    Ok(match number {
        op::ARGUMENT_POD_PUSH => |next| next.pushed().map(Input::Value),
        op::ARGUMENT_POD_UNIFORM => |next| next.uniform().map(Input::Value),
        op::ARGUMENT_POINTER_PUSH => |next| next.pushed().map(Input::Address),
        op::ARGUMENT_POINTER_UNIFORM => |next| next.uniform().map(Input::Address),
        op::CHANNEL_ORDER_PUSH => |next| next.pushed().map(Input::ChannelOrder),
        op::CHANNEL_ORDER_UNIFORM => |next| next.uniform().map(Input::ChannelOrder),
        op::CHANNEL_DATA_TYPE_PUSH => |next| next.pushed().map(Input::ChannelDataType),
        op::CHANNEL_DATA_TYPE_UNIFORM => |next| next.uniform().map(Input::ChannelDataType),
        op::NORMALIZED_SAMPLER_MASK_PUSH => |next| next.pushed().map(Input::SamplerMask),
        op::ARGUMENT_STORAGE_BUFFER => |next| next.descriptor(DescriptorType::STORAGE_BUFFER),
        op::ARGUMENT_SAMPLED_IMAGE => |next| next.descriptor(DescriptorType::SAMPLED_IMAGE),
        op::ARGUMENT_STORAGE_IMAGE => |next| next.descriptor(DescriptorType::STORAGE_IMAGE),
        op::ARGUMENT_SAMPLER => |next| next.descriptor(DescriptorType::SAMPLER),
        op::ARGUMENT_UNIFORM_TEXEL_BUFFER => |next| next.descriptor(DescriptorType::UNIFORM_TEXEL_BUFFER),
        op::ARGUMENT_STORAGE_TEXEL_BUFFER => |next| next.descriptor(DescriptorType::STORAGE_TEXEL_BUFFER),
        op::ARGUMENT_WORKGROUP => {
            |next| Ok(Input::LocalLength { id: next.number()?, element_bytes: next.number()? })
        }
        _ => bail!("this host does not know the instruction {number}"),
    })
}

/// The operands of one instruction that are still to be read.
struct Operands<'a> {
    values: &'a Values,
    rest: &'a [u32],
}

impl Operands<'_> {
    fn id(&mut self) -> Result<u32> {
        self.rest.split_off_first().copied().context("an operand is missing")
    }

    fn number(&mut self) -> Result<u32> {
        self.values.numbers.get(&self.id()?).copied().context("an operand is not a 32-bit `OpConstant`")
    }

    fn string(&mut self) -> Result<String> {
        self.values.strings.get(&self.id()?).cloned().context("an operand is not a string or a kernel")
    }

    fn kernel<'r>(&mut self, module: &'r mut Reflection) -> Result<&'r mut Kernel> {
        module.kernels.get_mut(&self.string()?).context("an operand is not a kernel")
    }

    fn triple(&mut self) -> Result<[u32; 3]> {
        Ok([self.number()?, self.number()?, self.number()?])
    }

    fn binding(&mut self) -> Result<Binding> {
        Ok(Binding { set: self.number()?, binding: self.number()? })
    }

    fn descriptor(&mut self, ty: DescriptorType) -> Result<Input> {
        Ok(Input::Descriptor(self.binding()?, ty))
    }

    fn pushed(&mut self) -> Result<Field> {
        Ok(Field { uniform_buffer: None, offset: self.number()?, size: self.number()? })
    }

    fn uniform(&mut self) -> Result<Field> {
        let uniform_buffer = Some(self.binding()?);
        Ok(Field { uniform_buffer, ..self.pushed()? })
    }
}

fn string(words: &[u32]) -> String {
    let bytes: Vec<u8> =
        words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}
