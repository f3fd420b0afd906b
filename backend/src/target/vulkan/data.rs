//! The bytes of constant tables, string literals and program-scope variables. A module has them all in one buffer, which
//! the host fills.

use smol_str::SmolStr;
use spirv::Op;

use crate::ir::{Definition, Home, Identity, Instructions, Operand, Type, Value};

pub(crate) const NOT_AN_ADDRESS: &str =
    "for Vulkan, a constant that is made from an address must have all its 64 bits";

/// Of one module. The module carries each byte as two digits.
pub(crate) const MOST_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DatumName {
    /// A variable of the definition that names it, by its position among them.
    Static(u32),
    Symbol(SmolStr),
}

#[derive(Debug, Default, Hash)]
pub(crate) struct Datum {
    pub bytes: Vec<u8>,
    pub alignment: u64,
    /// Where it holds an address, of what. The bytes there have the offset within that.
    pub relocations: Vec<(u64, DatumName)>,
}

/// The variables in global and constant memory that belong to a definition, in ascending order.
pub(crate) struct Statics(pub Vec<Value>);

/// An address that is known before the kernel runs: an offset from a datum, or a plain number.
pub(crate) type KnownAddress = (Option<DatumName>, u64);

impl Statics {
    pub fn of(definition: &Definition) -> Self {
        let instructions = &definition.instructions;
        let is_datum = |&value: &Value| {
            instructions[value].home == Home::Static
                && instructions.space_of(value) != Some(crate::ir::AddressSpace::Local)
        };
        let mut variables: Vec<Value> = definition.declarations.iter().copied().filter(is_datum).collect();
        variables.sort_unstable_by_key(|variable| variable.index());
        Self(variables)
    }

    pub fn position(&self, variable: Value) -> Option<u32> {
        self.0.binary_search_by_key(&variable.index(), |known| known.index()).ok().map(|index| index as u32)
    }

    /// Follows casts and constant steps, in an initializer or in code.
    pub fn address(&self, definition: &Definition, pointer: Value) -> Option<KnownAddress> {
        self.address_within(usize::MAX, definition, pointer)
    }

    /// Gives up after so many instructions.
    pub fn address_within(
        &self,
        most: usize,
        definition: &Definition,
        mut pointer: Value,
    ) -> Option<KnownAddress> {
        let instructions = &definition.instructions;
        let mut offset = 0u64;
        for _ in 0..most {
            let (op, operands) = operation(instructions, pointer);
            let base = operands.first().and_then(|operand| operand.value());
            match op {
                Op::ConstantNull | Op::Undef => return Some((None, offset)),
                Op::Constant => return Some((None, offset.wrapping_add(instructions.bits(pointer)?))),
                Op::ConvertUToPtr => {}
                Op::ConvertPtrToU if instructions.layout(instructions.type_of(pointer)).size == 8 => {}
                Op::Variable => {
                    let name = match definition.identity(pointer) {
                        Some(Identity::Symbol(name, _)) => DatumName::Symbol(name.clone()),
                        _ => DatumName::Static(self.position(pointer)?),
                    };
                    return Some((Some(name), offset));
                }
                Op::Bitcast | Op::PtrCastToGeneric | Op::GenericCastToPtr => {}
                _ if is_chain(op) => {
                    for step in steps(instructions, op, operands) {
                        let Step::Constant(bytes) = step else { return None };
                        offset = offset.wrapping_add(bytes);
                    }
                }
                _ => return None,
            }
            pointer = base?;
        }
        None
    }

    /// The bytes of a constant. An error is a sentence.
    pub fn serialize(&self, definition: &Definition, constant: Value) -> Result<Datum, String> {
        let instructions = &definition.instructions;
        let mut datum = zeros(instructions.layout(instructions.type_of(constant)).size)?;
        let mut pending = vec![(constant, 0)];
        while let Some((part, offset)) = pending.pop() {
            let ty = instructions.type_of(part);
            let bits = match operation(instructions, part).0 {
                Op::ConstantNull | Op::Undef => continue,
                Op::ConstantComposite | Op::SpecConstantComposite => {
                    let parts = instructions.inputs(part).zip(0..);
                    pending
                        .extend(parts.map(|(inner, index)| (inner, offset + instructions.part(ty, index).1)));
                    continue;
                }
                Op::Constant => instructions.bits(part).expect("it is a scalar"),
                Op::ConstantSampler => SamplerKey::Literal(sampler_mask(instructions, part)).word().into(),
                _ if let Some((target, addend)) = self.address(definition, part) => {
                    datum.relocations.extend(target.map(|target| (offset, target)));
                    addend
                }
                _ => return Err(NOT_AN_ADDRESS.into()),
            };
            let size = instructions.layout(ty).size as usize;
            datum.bytes[offset as usize..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
        }
        Ok(datum)
    }
}

pub(crate) fn zeros(size: u64) -> Result<Datum, String> {
    if size > MOST_BYTES {
        return Err(too_much_data());
    }
    Ok(Datum { bytes: vec![0; size as usize], alignment: 1, relocations: Vec::new() })
}

pub(crate) fn too_much_data() -> String {
    format!(
        "a module for Vulkan can have at most {} MiB of tables and program-scope variables",
        MOST_BYTES >> 20
    )
}

/// The opcode and the operands of an instruction, or of the one that a constant stands for.
pub(crate) fn operation(instructions: &Instructions, value: Value) -> (Op, &[Operand]) {
    match (instructions[value].op, instructions.operands(value)) {
        (Op::SpecConstantOp, &[Operand::Literal(op), ref operands @ ..]) => {
            (Op::from_u32(op).expect("the operand was made from an opcode"), operands)
        }
        plain => plain,
    }
}

/// Tells a kernel's samplers apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SamplerKey {
    /// With its mask.
    Literal(u32),
    /// By its position among the kernel's parameters.
    Argument(u32),
}

impl SamplerKey {
    /// The value of a sampler is a word, which has its mask in these low bits and its number above them.
    pub const MASK_BITS: u32 = 8;

    pub fn number(self) -> u32 {
        match self {
            Self::Literal(mask) => mask,
            Self::Argument(ordinal) => (1 << Self::MASK_BITS) + ordinal,
        }
    }

    /// Without an argument's mask, which only the host knows.
    pub fn word(self) -> u32 {
        let mask = if let Self::Literal(mask) = self { mask } else { 0 };
        self.number() << Self::MASK_BITS | mask
    }
}

/// The bits of a literal sampler, as the `CLK_` macros have them.
pub(crate) fn sampler_mask(instructions: &Instructions, sampler: Value) -> u32 {
    let &[Operand::Literal(addressing), Operand::Literal(normalized), Operand::Literal(filter)] =
        instructions.operands(sampler)
    else {
        unreachable!("a sampler has three literals")
    };
    normalized | addressing << 1 | NEAREST_FILTER << filter
}

pub(crate) const NORMALIZED_COORDINATES: u32 = 0x01;
pub(crate) const NEAREST_FILTER: u32 = 0x10;

pub(crate) fn is_chain(op: Op) -> bool {
    matches!(op, Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain)
}

/// What one index of an access chain adds to an address, in bytes.
pub(crate) enum Step {
    Constant(u64),
    /// An index and its stride.
    Scaled(Value, u64),
}

pub(crate) fn steps<'a>(
    instructions: &'a Instructions,
    op: Op,
    operands: &'a [Operand],
) -> impl Iterator<Item = Step> + 'a {
    let mut values = operands.iter().filter_map(|operand| operand.value());
    let (_, mut ty) = instructions.pointee(values.next().expect("a chain has a base"));
    let mut steps_over = matches!(op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
    values.map(move |index| {
        // Indices are signed.
        let unused_bits = 64 - 8 * instructions.layout(instructions.type_of(index)).size as u32;
        let known = instructions.bits(index).map(|bits| ((bits << unused_bits) as i64 >> unused_bits) as u64);
        if !std::mem::take(&mut steps_over) {
            if instructions.describe(ty) == Type::Struct {
                let (member, offset) = instructions.part(ty, known.expect("a member's index is a constant"));
                ty = member;
                return Step::Constant(offset);
            }
            ty = instructions.part(ty, 0).0;
        }
        let stride = instructions.layout(ty).size;
        known.map_or(Step::Scaled(index, stride), |count| Step::Constant(count.wrapping_mul(stride)))
    })
}
