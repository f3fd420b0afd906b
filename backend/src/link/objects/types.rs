//! What linking needs to know of types: which are pointers, how large their objects are, and how to name them.

use spirv::{Decoration, Op, StorageClass};

use super::pool::Pool;
use crate::spirv::{GRAMMAR, Id, Instruction};

#[derive(Clone, Copy)]
pub(super) struct Pointer {
    pub class: u32,
    /// Zero if it is untyped.
    pub pointee: Id,
}

pub(super) fn is_type(instruction: &Instruction) -> bool {
    GRAMMAR.name_of(instruction.op).starts_with("Type")
}

impl Pool {
    pub fn pointer(&self, ty: Id) -> Option<Pointer> {
        let pointer =
            self.definition(ty).filter(|ty| matches!(ty.op, Op::TypePointer | Op::TypeUntypedPointerKHR))?;
        Some(Pointer { class: pointer.word(0), pointee: pointer.word(1) })
    }

    pub fn is(&self, id: Id, op: Op) -> bool {
        self.definition(id).is_some_and(|definition| definition.op == op)
    }

    /// The size and the alignment of a variable in local memory.
    pub fn local_variable(&self, id: Id) -> Option<(u64, u64)> {
        let pointer = self.pointer(self.nodes.get(&id).filter(|node| node.is_variable())?.head().ty)?;
        let layout =
            self.layouts.get(&pointer.pointee).filter(|_| pointer.class == StorageClass::Workgroup as u32)?;
        Some((
            layout.bytes,
            self.decorations(id, Decoration::Alignment).next().map_or(layout.alignment, u64::from),
        ))
    }

    /// Whether two ids are variables in one address space, of which the first has more bytes.
    pub fn is_wider_variable(&self, first: Id, second: Id) -> bool {
        let extent = |id| {
            let pointer = self.pointer(self.nodes.get(&id).filter(|node| node.is_variable())?.head().ty)?;
            Some((pointer.class, self.layouts.get(&pointer.pointee)?.bytes))
        };
        extent(first).zip(extent(second)).is_some_and(|(a, b)| a.0 == b.0 && a.1 > b.1)
    }

    /// For messages, much as OpenCL C has it. SPIR-V does not record whether an integer is signed.
    pub fn describe(&self, ty: Id) -> String {
        const LEVELS: u32 = 4;
        self.describe_levels(ty, LEVELS)
    }

    fn describe_levels(&self, id: Id, levels: u32) -> String {
        let Some(ty) = self.definition(id).filter(|_| levels > 0) else { return "...".into() };
        let inner = |index| self.describe_levels(ty.word(index), levels - 1);
        match (ty.op, ty.word(0)) {
            (Op::TypeInt, 8) => "char".into(),
            (Op::TypeInt, 16) => "short".into(),
            (Op::TypeInt, 32) => "int".into(),
            (Op::TypeInt, 64) => "long".into(),
            (Op::TypeFloat, 16) => "half".into(),
            (Op::TypeFloat, 64) => "double".into(),
            (Op::TypeVector, _) => format!("{}{}", inner(0), ty.word(1)),
            (Op::TypeArray, _) => format!("{}[{}]", inner(0), self.array_length(ty).unwrap_or(0)),
            (Op::TypePointer, class) => format!("{} {} *", space_name(class), inner(1)),
            (Op::TypeStruct, _) if let Some(layout) = self.layouts.get(&id) => {
                format!("struct of {} bytes", layout.bytes)
            }
            (op, _) => GRAMMAR.name_of(op).trim_start_matches("Type").to_lowercase(),
        }
    }
}

pub(super) fn space_name(class: u32) -> &'static str {
    match StorageClass::from_u32(class) {
        Some(StorageClass::CrossWorkgroup) => "global",
        Some(StorageClass::Workgroup) => "local",
        Some(StorageClass::UniformConstant) => "constant",
        Some(StorageClass::Function) => "private",
        Some(StorageClass::Generic) => "generic",
        _ => "foreign",
    }
}
