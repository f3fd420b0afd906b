//! Says which operand comes next, to whoever reads instructions from words or from text. The grammar alone
//! cannot: an enumerant brings operands of its own, and a literal is as wide as a type that was declared earlier.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::Op;

use super::grammar::{Operand, Quantity};
use super::{GRAMMAR, Id, Instruction, Kind, Row, SpirvVersion, Table, Word};

/// The type of a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberType {
    Unsigned(u32),
    Signed(u32),
    Float(u32),
    /// A float that is not in one of IEEE 754's formats.
    Encoded(u32),
}

impl NumberType {
    pub fn bits(self) -> u32 {
        let (Self::Unsigned(bits) | Self::Signed(bits) | Self::Float(bits) | Self::Encoded(bits)) = self;
        bits
    }

    pub fn word_count(self) -> usize {
        self.bits().div_ceil(32) as usize
    }
}

/// What earlier instructions say about later ones, and what the current one still needs.
#[derive(Default)]
pub(crate) struct Context {
    /// The next is the last.
    expected: Vec<Operand>,
    number_types: FxHashMap<Id, NumberType>,
    /// The values that could select a case.
    integers: FxHashMap<Id, NumberType>,
    set_names: FxHashMap<Id, String>,
    extensions: FxHashSet<String>,
    /// The lowest version that has all the instructions and enumerants so far.
    pub version: SpirvVersion,
}

const ANY_IDS: Operand = Operand { kind: Kind::Id, partner: None, quantity: Quantity::Any };

impl Context {
    pub fn begin(&mut self, row: &Row) {
        self.expected.clear();
        self.expect(row);
    }

    fn expect(&mut self, row: &Row) {
        self.expected.extend(row.operands.iter().rev());
        if row.version > self.version && !row.extensions.iter().any(|&name| self.extensions.contains(name)) {
            self.version = row.version;
        }
    }

    /// The kind of an operand that must still come.
    pub fn required(&self) -> Option<Kind> {
        self.expected
            .iter()
            .rev()
            .find(|operand| operand.quantity == Quantity::One)
            .map(|operand| operand.kind)
    }

    /// The kind of the next operand, given that there is one. `None` if there should not be.
    pub fn next(&mut self) -> Option<Kind> {
        let operand = self.expected.pop()?;
        if operand.quantity == Quantity::Any {
            self.expected.push(operand);
        }
        self.expected.extend(operand.partner.map(|kind| Operand {
            kind,
            partner: None,
            quantity: Quantity::One,
        }));
        Some(operand.kind)
    }

    /// Adds a word to the instruction, and expects the operands that the word calls for.
    pub fn push(&mut self, instruction: &mut Instruction, kind: Kind, value: u32) -> Result<(), String> {
        match kind {
            Kind::Enumerant(index) => {
                let table = GRAMMAR.enumeration(index);
                let rows: Option<Vec<&Row>> = table.rows_of(value).collect();
                let rows = rows.ok_or_else(|| format!("{value} is not a known {}", table.name))?;
                rows.into_iter().rev().for_each(|row| self.expect(row));
            }
            Kind::Extended => {
                let set = instruction.operands.last().map_or(0, |word| word.value);
                let row = self.instruction_set(set).and_then(|table| table.row(value));
                self.expected.clear();
                match (row, self.set_names.get(&set)) {
                    (Some(row), _) => self.expect(row),
                    // SPV_KHR_non_semantic_info allows these sets no operands but ids.
                    (None, Some(name)) if name.starts_with("NonSemantic.") => self.expected.push(ANY_IDS),
                    (None, Some(name)) => {
                        return Err(format!("instruction {value} of the set `{name}` is not known"));
                    }
                    (None, None) => return Err("its instruction set is not one that was imported".into()),
                }
            }
            Kind::Operation => {
                let row =
                    GRAMMAR.core().row(value).ok_or_else(|| format!("{value} is not a known opcode"))?;
                self.begin(row);
                self.expected.retain(|operand| !matches!(operand.kind, Kind::Type | Kind::Result));
            }
            _ => {}
        }
        instruction.push(kind, value);
        Ok(())
    }

    /// Takes note of a whole instruction.
    pub fn end(&mut self, instruction: &Instruction) {
        let bits = instruction.word(0);
        let mut declare = |ty| _ = self.number_types.insert(instruction.result, ty);
        match instruction.op {
            Op::TypeInt if instruction.word(1) == 0 => declare(NumberType::Unsigned(bits)),
            Op::TypeInt => declare(NumberType::Signed(bits)),
            Op::TypeFloat if instruction.operands.len() == 1 && matches!(bits, 16 | 32 | 64) => {
                declare(NumberType::Float(bits))
            }
            Op::TypeFloat => declare(NumberType::Encoded(bits)),
            Op::ExtInstImport => _ = self.set_names.insert(instruction.result, instruction.text(0)),
            Op::Extension => _ = self.extensions.insert(instruction.text(0)),
            _ => {
                if let Some(&ty @ (NumberType::Unsigned(_) | NumberType::Signed(_))) =
                    self.number_types.get(&instruction.ty)
                {
                    self.integers.insert(instruction.result, ty);
                }
            }
        }
    }

    pub fn instruction_set(&self, id: Id) -> Option<&'static Table> {
        GRAMMAR.instruction_set(self.set_names.get(&id)?)
    }

    /// The type of a literal of some kind in an instruction.
    pub fn number_type(&self, instruction: &Instruction, kind: Kind) -> Result<NumberType, String> {
        let ty = match kind {
            Kind::Number => {
                self.number_types.get(&instruction.ty).ok_or("its type is not an integer or a float")
            }
            Kind::Case => self.integers.get(&instruction.word(0)).ok_or("its selector is not an integer"),
            Kind::Float => Ok(&NumberType::Float(32)),
            _ => Ok(&NumberType::Unsigned(32)),
        };
        match *ty? {
            ty if (1..=64).contains(&ty.bits()) => Ok(ty),
            ty => Err(format!("literals of {} bits are not supported", ty.bits())),
        }
    }
}

impl Kind {
    /// For "expected …".
    pub fn description(self) -> String {
        match self {
            Kind::Type => "the id of a type".into(),
            Kind::Result | Kind::Id => "an id".into(),
            Kind::Integer | Kind::Case => "an integer".into(),
            Kind::Float | Kind::Number => "a number".into(),
            Kind::Text => "a string".into(),
            Kind::Extended => "an instruction of the set".into(),
            Kind::Operation => "an operation".into(),
            Kind::Enumerant(index) => format!("a value of {}", GRAMMAR.enumeration(index).name),
        }
    }
}

impl Word {
    /// Whether it is the last word of a string.
    pub fn ends_text(self) -> bool {
        self.value.to_le_bytes().contains(&0)
    }
}
