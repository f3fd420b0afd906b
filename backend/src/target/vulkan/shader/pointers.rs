//! C's pointers, in their [forms](Form).
//!
//! A pointer into a region also has a 64-bit address, for when it is stored, compared or made an integer. Its high word
//! is the space's tag, which no device address has, and its low word is the offset with the top bit flipped. So the null
//! pointer and other small numbers are indices too, far outside any region, and come back as they were.

use spirv::{BuiltIn, Op};

use super::Shader;
use crate::ir::{TypeId, Value};
use crate::target::vulkan::cells::Cells;
use crate::target::vulkan::flow::Class;
use crate::target::vulkan::reference::Qualifier;
use crate::target::vulkan::shape::{Form, Space};

const FLIPPED_BIT: u64 = 1 << 31;
const FARTHEST_OFFSET: u64 = 1 << 30;

fn tag(space: Space) -> u64 {
    match space {
        Space::Private => 0x5000_0000,
        Space::Local => 0x6000_0000,
    }
}

#[derive(Clone, Copy)]
pub(in crate::target::vulkan) struct Pointer {
    pub value: Value,
    pub form: Form,
    /// Nothing changes what it leads to while the kernel runs.
    pub is_read_only: bool,
    /// A load through it must be [guarded](Shader::guarded).
    pub needs_guard: bool,
}

impl Pointer {
    pub fn new(value: Value, form: Form) -> Self {
        Self { value, form, is_read_only: false, needs_guard: true }
    }
}

/// A pointer whose kind of memory is known.
#[derive(Clone, Copy)]
pub(in crate::target::vulkan) enum Place {
    Buffer {
        address: Value,
        qualifier: Option<Qualifier>,
    },
    Region(InRegion),
    /// It leads to no object.
    Nowhere,
}

#[derive(Clone, Copy)]
pub(in crate::target::vulkan) struct InRegion {
    pub class: Class,
    pub space: Space,
    pub cells: Cells,
    pub index: Value,
}

impl Shader<'_> {
    pub fn form_type(&self, form: Form) -> TypeId {
        if let Form::Index(..) = form { self.word_type } else { self.address_type }
    }

    /// The logarithm of the bytes that a pointer counts in.
    pub fn scale(&self, form: Form) -> u32 {
        let Form::Index(class, space) = form else { return 0 };
        self.shape.of(class).cells(space).unwrap_or(Cells::NONE).unit.ilog2()
    }

    pub fn address_of(&mut self, value: Value, form: Form) -> Value {
        let Form::Index(_, space) = form else { return value };
        let offset = self.with(Op::ShiftLeftLogical, value, self.scale(form).into());
        let low = self.with(Op::BitwiseXor, offset, FLIPPED_BIT);
        let distance = self.with(Op::IAdd, offset, FARTHEST_OFFSET);
        let is_real = self.compare_with(Op::ULessThan, distance, 2 * FARTHEST_OFFSET);
        let (tag, sign) = (self.like(low, tag(space)), self.with(Op::ShiftRightArithmetic, low, 31));
        let high = self.select(is_real, tag, sign);
        if let Some((low, high)) = self.builder.bits(low).zip(self.builder.bits(high)) {
            return self.builder.constant(self.address_type, high << 32 | low);
        }
        self.join([low, high].into_iter().collect(), 4, self.address_type)
    }

    pub fn pointer_at(&mut self, address: Value, form: Form) -> Value {
        let Form::Index(..) = form else { return address };
        let low = self.resize(address, 32);
        let offset = self.with(Op::BitwiseXor, low, FLIPPED_BIT);
        self.with(Op::ShiftRightArithmetic, offset, self.scale(form).into())
    }

    /// The pointer to so many bytes into a class's region.
    pub fn pointer_into(&mut self, class: Class, space: Space, offset: Value) -> Pointer {
        let (narrow, form) = (Form::Index(class, space), self.shape.form(space.into(), Some(class)));
        let index = self.with(Op::ShiftRightLogical, offset, self.scale(narrow).into());
        Pointer::new(self.change_form(index, narrow, form), form)
    }

    pub fn change_form(&mut self, value: Value, old: Form, new: Form) -> Value {
        if matches!((old, new), (Form::Index(_, old), Form::Index(_, new)) if old == new) {
            return value;
        }
        let address = self.address_of(value, old);
        self.pointer_at(address, new)
    }

    fn has_tag(&mut self, address: Value, tag: u64) -> Value {
        let high = self.cut(address, 4)[1];
        self.compare_with(Op::IEqual, high, tag)
    }

    /// Whether a pointer leads into a region of a space.
    pub fn is_in(&mut self, pointer: Pointer, space: Space) -> Value {
        let address = self.address_of(pointer.value, pointer.form);
        self.has_tag(address, tag(space))
    }

    /// The same integer, which lavapipe cannot tell to be the same for all work-items. A driver that knows how large a
    /// work-group can be is able to fold it.
    pub fn guarded(&mut self, integer: Value) -> Value {
        const MORE_THAN_ANY_GROUP: u64 = 1 << 16;
        if !self.shape.modes.guards_loads {
            return integer;
        }
        let index = self.builtin(BuiltIn::LocalInvocationIndex, 1);
        let same = self.with(Op::BitwiseAnd, index, MORE_THAN_ANY_GROUP - 1);
        let zero = self.binary(Op::ISub, index, same);
        let zero = self.extend(zero, self.width(integer), true);
        self.binary(Op::IAdd, integer, zero)
    }

    /// Adds to a constant that was added before, so that a chain of members is one sum.
    pub fn add_constant(&mut self, value: Value, constant: u64) -> Value {
        let instructions = &self.builder.instructions;
        let earlier = instructions.operand(value, 1).and_then(|addend| instructions.bits(addend));
        match (instructions[value].op, instructions.operand(value, 0), earlier) {
            (Op::IAdd, Some(base), Some(earlier)) => {
                self.with(Op::IAdd, base, earlier.wrapping_add(constant))
            }
            _ => self.with(Op::IAdd, value, constant),
        }
    }

    pub fn advance(&mut self, pointer: Pointer, bytes: u64) -> Pointer {
        let units = (bytes as i64 >> self.scale(pointer.form)) as u64;
        Pointer { value: self.add_constant(pointer.value, units), ..pointer }
    }

    /// By a signed count of elements.
    pub fn advance_by(&mut self, pointer: Pointer, count: Value, stride: u64) -> Pointer {
        let (old_width, width) = (self.width(count), self.width(pointer.value));
        let count =
            if old_width > width { self.resize(count, width) } else { self.extend(count, width, true) };
        let units = self.with(Op::IMul, count, stride >> self.scale(pointer.form));
        Pointer { value: self.binary(Op::IAdd, pointer.value, units), ..pointer }
    }

    fn region(&mut self, class: Class, space: Space, index: Value) -> Place {
        self.shape
            .of(class)
            .cells(space)
            .map_or(Place::Nowhere, |cells| Place::Region(InRegion { class, space, cells, index }))
    }

    fn region_at(&mut self, class: Class, space: Space, address: Value) -> Place {
        let index = self.pointer_at(address, Form::Index(class, space));
        self.region(class, space, index)
    }

    fn buffer(&mut self, pointer: Pointer, is_volatile: bool) -> Place {
        let qualifier = match pointer.is_read_only {
            true if !is_volatile && !self.shape.modes.relocates => Some(Qualifier::ReadOnly),
            _ if is_volatile || self.shape.modes.is_coherent => Some(Qualifier::Coherent),
            _ => None,
        };
        let address = if pointer.needs_guard { self.guarded(pointer.value) } else { pointer.value };
        Place::Buffer { address, qualifier }
    }

    /// Builds an access once for each kind of memory that a pointer may lead to.
    pub fn at_place(
        &mut self,
        pointer: Pointer,
        is_volatile: bool,
        access: &mut dyn FnMut(&mut Self, Place) -> Option<Value>,
    ) -> Option<Value> {
        let place = match pointer.form {
            Form::Address => self.buffer(pointer, is_volatile),
            Form::Index(class, space) => self.region(class, space, pointer.value),
            Form::Wide(class, space) => self.region_at(class, space, pointer.value),
            Form::Tagged(class) => {
                let shape = self.shape.of(class);
                let spaces =
                    [Space::Private, Space::Local].into_iter().filter(|&space| shape.cells(space).is_some());
                let spaces: Vec<Space> = spaces.collect();
                let buffer = self.shape.of(class).is_global.then(|| self.buffer(pointer, is_volatile));
                return self.by_tag(pointer, class, &spaces, buffer, access);
            }
        };
        access(self, place)
    }

    fn by_tag(
        &mut self,
        pointer: Pointer,
        class: Class,
        spaces: &[Space],
        buffer: Option<Place>,
        access: &mut dyn FnMut(&mut Self, Place) -> Option<Value>,
    ) -> Option<Value> {
        let Some((&space, others)) = spaces.split_first() else { return access(self, buffer?) };
        let mut arm = |this: &mut Self, is_there: bool| {
            if !is_there {
                return this.by_tag(pointer, class, others, buffer, access);
            }
            let place = this.region_at(class, space, pointer.value);
            access(this, place)
        };
        if others.is_empty() && buffer.is_none() {
            return arm(self, true);
        }
        let is_there = self.is_in(pointer, space);
        self.choose(is_there, arm)
    }
}
