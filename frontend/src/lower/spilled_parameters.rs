//! Parameters beyond SPIR-V's limit. The caller lays them out in private memory, as in a struct, and the last
//! parameter that the limit allows points there. A kernel has no such way out.
//!
//! Like `ByVal` and `Sret` this is a calling convention, which every target shares. It is no pass, since an argument is
//! built in its place there, and a pass could only copy it.

use spvc_backend::{AddressSpace as IrSpace, Type as IrType, Value, limits};

use super::Lowerer;
use super::memory::Memory;
use super::place::Storage;
use crate::tree::{ExprId, LocalId};
use crate::types::{Layout, Type};

/// How many of a function's parameters are parameters in SPIR-V too.
pub(super) fn direct_count(count: usize, has_result_parameter: bool) -> usize {
    let room = limits::PARAMETERS - usize::from(has_result_parameter);
    if count <= room { count } else { room - 1 }
}

impl Lowerer<'_> {
    /// Evaluates the spilled arguments, and gives the pointer that stands for them.
    #[cold]
    pub(super) fn spill_arguments(&mut self, arguments: &[ExprId]) -> Value {
        let (slots, whole) = self.spill_layout(arguments.iter().map(|&argument| self.tree[argument].ty));
        let area = self.allocate(Type::array(Type::CHAR, Some(whole.size)), whole.alignment).pointer;
        let area = self.pointer_to(area, Type::CHAR);
        for (&argument, (ty, offset)) in arguments.iter().zip(slots) {
            let slot = self.spill_slot(area, ty, offset);
            self.evaluate_into(slot, argument);
        }
        area
    }

    /// Adds the parameter that stands for the spilled ones, if there are any, and initializes them.
    pub(super) fn reload_parameters(&mut self, parameters: &[LocalId]) {
        if parameters.is_empty() {
            return;
        }
        let byte = self.memory_type(Type::CHAR);
        let pointer_type = self.builder.ty(IrType::Pointer(IrSpace::Private, byte));
        let area = self.builder.parameter(pointer_type);
        let (slots, _) = self.spill_layout(parameters.iter().map(|&parameter| self.tree[parameter].ty));
        for (&parameter, (ty, offset)) in parameters.iter().zip(slots) {
            let slot = self.spill_slot(area, ty, offset);
            match self.local(parameter) {
                Storage::Memory(own) if ty.is_aggregate() => self.copy(own, slot),
                storage => {
                    let value = self.load(slot);
                    self.write(storage.into(), value);
                }
            }
        }
    }

    /// Each type with its offset, and the layout of them all.
    fn spill_layout(&self, types: impl Iterator<Item = Type>) -> (Vec<(Type, u64)>, Layout) {
        let mut whole = Layout { size: 0, alignment: 1 };
        let slots = types.map(Type::unqualified).map(|ty| {
            let (size, alignment) = (self.size_of(ty), self.alignment_of(ty));
            let offset = whole.size.next_multiple_of(alignment);
            whole = Layout { size: offset + size, alignment: whole.alignment.max(alignment) };
            (ty, offset)
        });
        (slots.collect(), whole)
    }

    fn spill_slot(&mut self, area: Value, ty: Type, offset: u64) -> Memory {
        let offset = self.size(offset);
        let start = self.element_pointer(area, Type::CHAR, offset);
        Memory { pointer: self.pointer_to(start, ty), ty, alignment: self.alignment_of(ty) }
    }
}
