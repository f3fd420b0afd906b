//! `printf` leaves a record in the host's buffer: the number of its format, and then its arguments, each in whole words.
//! The buffer's first word counts the words that have been claimed. A string is passed as a number too.

use spirv::{MemorySemantics, Op, Scope};

use super::Legalizer;
use crate::build::MemoryAccess;
use crate::ir::{AddressSpace, Type, Value};
use crate::target::vulkan::reference::{PushConstantKind, Reference};
use crate::target::vulkan::shader::Pointer;
use crate::target::vulkan::shape::Form;

/// The letter that ends each conversion.
fn conversions(format: &[u8]) -> Vec<u8> {
    let mut bytes = format.iter().copied().take_while(|&byte| byte != 0);
    let mut letters = Vec::new();
    while bytes.any(|byte| byte == b'%') {
        letters
            .extend(bytes.find(|byte| b"diouxXfFeEgGaAcsp%".contains(byte)).filter(|&letter| letter != b'%'));
    }
    letters
}

impl Legalizer<'_> {
    pub(super) fn printf(&mut self, call: Value) -> Value {
        let format = self.operand(call, 2);
        if self.function.kernel.is_some() && self.function.parameters.contains(&format) {
            let message = "for Vulkan, the format of `printf` must be one of the program's own strings";
            return self.out.refuse(message, self.out.word_type);
        }
        let letters = self.known_bytes(format).map(conversions).unwrap_or_default();
        let (mut words, mut sizes) = (Vec::new(), Vec::new());
        for (position, argument) in self.source.inputs(call).skip(2).enumerate() {
            // A format at program scope or behind a pointer is not at hand, but `%s` takes only characters.
            let is_address = match letters.get(position) {
                Some(&letter) => letter == b'p',
                None => !self.points_to_characters(argument),
            };
            let added = self.printed(argument, is_address);
            sizes.push(4 * added.len() as u32);
            words.extend(added);
        }
        words.insert(0, self.string_number(format, sizes.into()));

        let (out, length) = (&mut self.out, words.len() as u64);
        let (buffer, claim) = (out.launch(PushConstantKind::PrintfBuffer), out.word(length as u32));
        let counter = out.buffer_pointer(buffer, None, out.word_type);
        let start =
            out.native_atomic(Op::AtomicIAdd, counter, Scope::Device, MemorySemantics::empty(), &[claim]);
        let start = out.resize(start.expect("an addition gives the old value"), 64);
        let (end, capacity) =
            (out.with(Op::IAdd, start, length), out.late_constant(Reference::PrintfWords, out.address_type));
        let fits = out.compare(Op::ULessThan, end, capacity);
        out.when(fits, |out| {
            let record = out.advance_by(Pointer::new(buffer, Form::Address), start, 4);
            for (word, position) in words.into_iter().zip(1..) {
                let slot = out.advance(record, 4 * position);
                out.store(slot, word, MemoryAccess::aligned(4));
            }
        });
        let [success, failure] = [0, u32::MAX].map(|status| out.word(status));
        out.select(fits, success, failure)
    }

    fn points_to_characters(&self, argument: Value) -> bool {
        let Type::Pointer(_, pointee) = self.source.describe(self.source.type_of(argument)) else {
            return false;
        };
        self.source.describe(pointee) == Type::Int(8)
    }

    /// The words of an argument.
    fn printed(&mut self, argument: Value, is_address: bool) -> Vec<Value> {
        let value = match self.source.describe(self.source.type_of(argument)) {
            Type::Pointer(AddressSpace::Constant, _) if !is_address => {
                self.string_number(argument, Box::default())
            }
            Type::Pointer(..) => {
                let pointer = self.pointer(argument);
                self.out.address_of(pointer.value, pointer.form)
            }
            // The host knows a `float` by its size, so that printing one needs no doubles.
            Type::Float(64) if self.source[argument].op == Op::FConvert => {
                let original = self.input(argument, 0);
                self.out.convert(Op::FConvert, original, Type::Float(32))
            }
            Type::Float(64)
                if let Some(number) = self.source.bits(argument).map(f64::from_bits)
                    && f64::from(number as f32) == number =>
            {
                self.out.word((number as f32).to_bits())
            }
            _ => self.value(argument),
        };
        let ty = self.out.type_of(value);
        let least_lanes = 32 / self.out.lane_bits(ty);
        let padded =
            self.out.with_length(value, self.out.lanes_of(ty).1.next_power_of_two().max(least_lanes));
        self.out.cut(padded, 4).into_vec()
    }

    /// `sizes` are those of the arguments that follow it.
    fn string_number(&mut self, string: Value, sizes: Box<[u32]>) -> Value {
        if let Some((Some(datum), offset)) = self.prepared.statics.address(&self.prepared.ir, string) {
            return self.out.late_constant(Reference::Format(datum, offset, sizes), self.out.word_type);
        }
        let (address, data) = (self.value(string), self.out.launch(PushConstantKind::ConstantData));
        let offset = self.out.binary(Op::ISub, address, data);
        let (offset, first) = (
            self.out.resize(offset, 32),
            self.out.late_constant(Reference::AllStrings(sizes), self.out.word_type),
        );
        self.out.binary(Op::IAdd, first, offset)
    }
}
