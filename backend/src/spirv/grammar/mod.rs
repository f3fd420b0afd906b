//! The names and operands of SPIR-V's instructions and enumerants.
//!
//! They are rspirv's, with a [`supplement`] for what it lacks. rspirv finds a row by linear search, and none by name, so
//! each table is indexed here. That happens when the table is first used, which a compile from source never does.

mod sources;
mod supplement;

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use sources::{SOURCES, Source};
use spirv::Op;

use super::SpirvVersion;

pub(crate) static GRAMMAR: Grammar = Grammar { tables: [const { OnceLock::new() }; SOURCES.len()] };

/// What a word of an instruction means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Type,
    Result,
    Id,
    Integer,
    Float,
    Text,
    /// A literal of the instruction's type.
    Number,
    /// A literal of the type of a switch's selector.
    Case,
    /// An instruction of the set that the operand before it names.
    Extended,
    /// The opcode in an `OpSpecConstantOp`.
    Operation,
    /// A value of the enumeration that [`Grammar::enumeration`] gives for this index.
    Enumerant(u16),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quantity {
    One,
    Optional,
    Any,
}

#[derive(Clone, Copy)]
pub(crate) struct Operand {
    pub kind: Kind,
    /// The second half of a pair.
    pub partner: Option<Kind>,
    pub quantity: Quantity,
}

/// An instruction or an enumerant.
pub(crate) struct Row {
    pub number: u32,
    /// A core instruction's is without its `Op`.
    pub name: String,
    pub operands: Vec<Operand>,
    pub version: SpirvVersion,
    /// Those that give it to earlier versions.
    pub extensions: Vec<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Category {
    Values,
    Bits,
    Instructions,
}

pub(crate) struct Table {
    pub name: &'static str,
    pub category: Category,
    rows: FxHashMap<u32, Row>,
    numbers: FxHashMap<String, u32>,
    /// Knows an enumerant's older names, which rspirv cannot list.
    alias: fn(&str) -> Option<u32>,
}

pub(crate) struct Grammar {
    /// One for each of [`SOURCES`].
    tables: [OnceLock<Table>; SOURCES.len()],
}

impl Kind {
    /// By its name in the specification.
    pub fn enumerant(enumeration: &str) -> Self {
        let index = SOURCES.iter().position(|source| source.name == enumeration);
        Kind::Enumerant(index.expect("each kind of operand has a table") as u16)
    }
}

impl Row {
    fn new(number: u32, name: String, operands: Vec<Operand>, extensions: Vec<&'static str>) -> Self {
        Self { number, name, operands, version: SpirvVersion::V1_0, extensions }
    }
}

impl Table {
    fn new(&Source { name, category, rows, alias }: &Source) -> Self {
        let mut table = Table { name, category, rows: <_>::default(), numbers: <_>::default(), alias };
        rows().into_iter().for_each(|row| table.add(row));
        supplement::apply(&mut table);
        table
    }

    /// A row takes the place of any with its number, whose name is still read.
    fn add(&mut self, row: Row) {
        self.numbers.insert(row.name.clone(), row.number);
        self.rows.insert(row.number, row);
    }

    pub fn row(&self, number: u32) -> Option<&Row> {
        self.rows.get(&number)
    }

    pub fn named(&self, name: &str) -> Option<&Row> {
        self.row(self.numbers.get(name).copied().or_else(|| (self.alias)(name))?)
    }

    /// The rows that a word stands for: one, or one for each bit of a mask. `None` is one that does not exist.
    pub fn rows_of(&self, word: u32) -> impl Iterator<Item = Option<&Row>> {
        let mask = if self.category == Category::Bits { word } else { 0 };
        let bits =
            (0..u32::BITS - mask.leading_zeros()).map(|bit| 1 << bit).filter(move |bit| mask & bit != 0);
        let value = (self.category != Category::Bits).then_some(word);
        bits.chain(value).map(|number| self.row(number))
    }
}

impl Grammar {
    fn table(&self, index: usize) -> &Table {
        self.tables[index].get_or_init(|| Table::new(&SOURCES[index]))
    }

    pub fn core(&self) -> &Table {
        self.table(0)
    }

    /// The name of an instruction that was read or assembled, without its `Op`.
    pub fn name_of(&self, op: Op) -> &str {
        self.core().row(op as u32).map_or("", |row| &row.name)
    }

    pub fn enumeration(&self, index: u16) -> &Table {
        self.table(index.into())
    }

    pub fn instruction_set(&self, name: &str) -> Option<&Table> {
        // Its name ends in a version, and each only adds to the one before.
        const REFLECTION: &str = "NonSemantic.ClspvReflection";
        let is_reflection = name.rsplit_once('.').is_some_and(|(stem, _)| stem == REFLECTION);
        let name = if is_reflection { REFLECTION } else { name };
        let is_wanted = |source: &Source| source.category == Category::Instructions && source.name == name;
        Some(self.table(1 + SOURCES[1..].iter().position(is_wanted)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A kind of operand with no table, or a slip in the supplement, would otherwise wait for a module that uses it.
    #[test]
    fn every_table_can_be_built() {
        (0..SOURCES.len())
            .for_each(|index| assert!(!GRAMMAR.table(index).rows.is_empty(), "{}", SOURCES[index].name));
    }

    #[test]
    fn rows_have_the_specifications_names_and_versions() {
        let row = |enumeration, name| {
            let Kind::Enumerant(index) = Kind::enumerant(enumeration) else { unreachable!() };
            let row = GRAMMAR.enumeration(index).named(name).unwrap();
            format!("{} {} {} {}", row.number, row.name, row.operands.len(), row.version)
        };
        assert_eq!(row("Dim", "2D"), "1 2D 0 1.0");
        assert_eq!(row("FPFastMathMode", "NotNaN"), "1 NotNaN 0 1.0");
        assert_eq!(row("MemoryAccess", "MakePointerVisibleKHR"), "16 MakePointerVisible 1 1.5");
        assert_eq!(row("Capability", "DotProductKHR"), "6019 DotProduct 0 1.6");
        assert_eq!(row("Capability", "SplitBarrierINTEL"), "6141 SplitBarrierEXT 0 1.0");
    }
}
