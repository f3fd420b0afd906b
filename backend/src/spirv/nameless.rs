//! Modules with their names set apart, for telling whether two do the same.

use spirv::{Decoration, LinkageType, Op};

use super::{Binary, Instruction, Kind, ReadError};

/// Two are equal if the modules differ only in their names and source positions.
#[derive(PartialEq)]
pub struct Code(Vec<Instruction>);

pub struct NamelessModule {
    pub code: Code,
    pub imports: Vec<String>,
    pub exports: Vec<String>,
}

impl NamelessModule {
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut instructions = Binary::read(bytes)?.instructions;
        instructions.retain(|instruction| !matches!(instruction.op, Op::Name | Op::MemberName | Op::Line));
        let (mut imports, mut exports) = (Vec::new(), Vec::new());
        for instruction in &mut instructions {
            let is_linkage =
                instruction.op == Op::Decorate && instruction.word(1) == Decoration::LinkageAttributes as u32;
            if is_linkage {
                let is_import =
                    instruction.word(instruction.operands.len() - 1) == LinkageType::Import as u32;
                if is_import { &mut imports } else { &mut exports }.push(instruction.text(2));
            }
            if is_linkage || matches!(instruction.op, Op::EntryPoint | Op::String | Op::TypeOpaque) {
                instruction.operands.retain(|word| word.kind != Kind::Text);
            }
        }
        Ok(Self { code: Code(instructions), imports, exports })
    }
}
