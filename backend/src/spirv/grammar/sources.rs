//! Reads the rows of each table out of rspirv. It has instructions as data, but enumerants only as Rust's enums and
//! flags, so those are found by their numbers and named by their `Debug`.

use rspirv::dr::Operand as Enumerant;
use rspirv::grammar::{
    INSTRUCTION_TABLE, InstructionTable, LogicalOperand, OperandKind, OperandQuantifier, debuginfo,
    ext_inst_table,
};

use super::{Category, Kind, Operand, Quantity, Row};

pub(super) struct Source {
    pub name: &'static str,
    pub category: Category,
    pub rows: fn() -> Vec<Row>,
    pub alias: fn(&str) -> Option<u32>,
}

/// Above every enumerant that rspirv has.
const ENUMERANT_BOUND: u32 = 1 << 13;

const fn source(name: &'static str, category: Category, rows: fn() -> Vec<Row>) -> Source {
    Source { name, category, rows, alias: |_| None }
}

macro_rules! set {
    ($name:literal) => {
        source($name, Category::Instructions, || {
            instructions(ext_inst_table($name).expect("rspirv has the set"))
        })
    };
}

macro_rules! values {
    ($kind:ident) => {
        Source {
            alias: |name| name.parse::<spirv::$kind>().ok().map(|value| value as u32),
            ..source(stringify!($kind), Category::Values, || {
                let values = (0..ENUMERANT_BOUND).filter_map(spirv::$kind::from_u32);
                values
                    .map(|value| enumerant(value as u32, Enumerant::from(value).to_string(), value.into()))
                    .collect()
            })
        }
    };
}

macro_rules! bits {
    ($kind:ident) => {
        source(stringify!($kind), Category::Bits, || {
            let flags = spirv::$kind::all().iter_names();
            flags.map(|(name, flag)| enumerant(flag.bits(), flag_name(name), flag.into())).collect()
        })
    };
}

/// The core instructions come first. An enumeration is here only if some operand is a literal of it.
#[rustfmt::skip]
pub(super) const SOURCES: &[Source] = &[
    source("Core", Category::Instructions, || instructions(&INSTRUCTION_TABLE)),
    set!("OpenCL.std"), set!("DebugInfo"), set!("OpenCL.DebugInfo.100"), set!("NonSemantic.Shader.DebugInfo.100"),
    set!("GLSL.std.450"), set!("NonSemantic.ClspvReflection"),
    values!(SourceLanguage), values!(ExecutionModel), values!(AddressingModel), values!(MemoryModel),
    values!(ExecutionMode), values!(StorageClass), values!(SamplerAddressingMode), values!(SamplerFilterMode),
    values!(ImageFormat), values!(FPRoundingMode), values!(FPDenormMode), values!(FPOperationMode),
    values!(LinkageType), values!(AccessQualifier), values!(HostAccessQualifier), values!(FunctionParameterAttribute),
    values!(Decoration), values!(BuiltIn), values!(GroupOperation), values!(Capability), values!(PackedVectorFormat),
    values!(InitializationModeQualifier), values!(LoadCacheControl), values!(StoreCacheControl),
    values!(NamedMaximumNumberOfRegisters), values!(FPEncoding), values!(Dim),
    bits!(ImageOperands), bits!(FPFastMathMode), bits!(SelectionControl), bits!(LoopControl), bits!(FunctionControl),
    bits!(MemoryAccess), bits!(RawAccessChainOperands), bits!(CooperativeMatrixOperands),
    bits!(CooperativeMatrixReduce), bits!(TensorAddressingOperands), bits!(MatrixMultiplyAccumulateOperands),
    bits!(TensorOperands),
    // rspirv names the enumerations of debug information, and has none of their values.
    source("DebugInfoFlags", Category::Bits, Vec::new),
    source("DebugBaseTypeAttributeEncoding", Category::Values, Vec::new),
    source("DebugInfoBaseTypeAttributeEncoding", Category::Values, Vec::new),
    source("DebugCompositeType", Category::Values, Vec::new),
    source("DebugTypeQualifier", Category::Values, Vec::new),
    source("DebugOperation", Category::Values, Vec::new),
    source("DebugImportedEntity", Category::Values, Vec::new),
];

fn instructions<Opcode: Into<u32> + Copy + Eq>(table: &InstructionTable<Opcode>) -> Vec<Row> {
    let rows = table.iter().map(|row| {
        let operands = row.operands.iter().map(operand).collect();
        Row::new(row.opcode.into(), row.opname.into(), operands, row.extensions.to_vec())
    });
    rows.collect()
}

fn enumerant(number: u32, name: String, value: Enumerant) -> Row {
    Row::new(
        number,
        name,
        value.additional_operands().iter().map(operand).collect(),
        value.required_extensions(),
    )
}

/// The specification's `AliasScopeINTELMask` for rspirv's `ALIAS_SCOPE_INTEL_MASK`.
fn flag_name(constant: &str) -> String {
    const VENDORS: [&str; 6] = ["ALTERA", "ARM", "EXT", "INTEL", "KHR", "NV"];
    let spelled = |word: &str| match word.split_at_checked(1) {
        Some((first, rest)) if !VENDORS.contains(&word) => first.to_owned() + &rest.to_lowercase(),
        _ => word.to_owned(),
    };
    constant.split('_').map(spelled).collect()
}

fn operand(operand: &LogicalOperand) -> Operand {
    use OperandKind::*;
    let (kind, partner) = match operand.kind {
        IdResultType => (Kind::Type, None),
        IdResult => (Kind::Result, None),
        IdRef | IdScope | IdMemorySemantics => (Kind::Id, None),
        LiteralInteger => (Kind::Integer, None),
        LiteralFloat => (Kind::Float, None),
        LiteralString => (Kind::Text, None),
        LiteralContextDependentNumber => (Kind::Number, None),
        LiteralExtInstInteger => (Kind::Extended, None),
        LiteralSpecConstantOpInteger => (Kind::Operation, None),
        PairLiteralIntegerIdRef => (Kind::Case, Some(Kind::Id)),
        PairIdRefLiteralInteger => (Kind::Id, Some(Kind::Integer)),
        PairIdRefIdRef => (Kind::Id, Some(Kind::Id)),
        // The later set of debug information numbers the encodings anew, and only adds to the other enumerations.
        Debuginfo(debuginfo::ExtOperandKind::DebugBaseTypeAttributeEncoding) => {
            (Kind::enumerant("DebugInfoBaseTypeAttributeEncoding"), None)
        }
        Debuginfo(kind) => (Kind::enumerant(&format!("{kind:?}")), None),
        OpenclDebuginfo100(kind) => (Kind::enumerant(&format!("{kind:?}")), None),
        kind => (Kind::enumerant(&format!("{kind:?}")), None),
    };
    let quantity = match operand.quantifier {
        OperandQuantifier::One => Quantity::One,
        OperandQuantifier::ZeroOrOne => Quantity::Optional,
        OperandQuantifier::ZeroOrMore => Quantity::Any,
    };
    Operand { kind, partner, quantity }
}
