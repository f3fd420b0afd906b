//! SPIR-V's universal limits (section 2.17), which hold for every target.

pub const INSTRUCTION_WORDS: usize = 65_535;
/// What is left of an instruction after its opcode, its type and its result.
pub const CONSTITUENTS: usize = INSTRUCTION_WORDS - 3;
pub const STRUCT_MEMBERS: usize = 16_383;
pub const STRUCT_DEPTH: u32 = 255;
pub const SWITCH_CASES: usize = 16_383;
pub const PARAMETERS: usize = 255;
pub const STRING_BYTES: usize = 65_535;
pub const GLOBAL_VARIABLES: usize = 65_535;
pub const LOCAL_VARIABLES: usize = 524_287;
pub const ID_BOUND: u32 = 4_194_303;
