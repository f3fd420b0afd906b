//! The names and operands of SPIR-V's instructions and enumerants.
//!
//! They are kept as text, which costs a process nothing until it reads a module: tables of pointers would be
//! relocated at every start. A heading (`values KIND`, `bits KIND` or `instructions SET`) is followed by rows:
//! a number, names, operands, and after `@` the version that brought it with the extensions that came before.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use spirv::Op;

use super::SpirvVersion;

pub(crate) static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::parse(include_str!("grammar.txt")));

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
    /// An index into [`Grammar::tables`].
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
    pub name: &'static str,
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
    numbers: FxHashMap<&'static str, u32>,
}

pub(crate) struct Grammar {
    tables: Vec<Table>,
    core: usize,
}

impl Table {
    pub fn row(&self, number: u32) -> Option<&Row> {
        self.rows.get(&number)
    }

    pub fn named(&self, name: &str) -> Option<&Row> {
        self.row(*self.numbers.get(name)?)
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
    pub fn core(&self) -> &Table {
        &self.tables[self.core]
    }

    /// The name of an instruction that was read or assembled, without its `Op`.
    pub fn name_of(&self, op: Op) -> &'static str {
        self.core().row(op as u32).map_or("", |row| row.name)
    }

    pub fn enumeration(&self, index: u16) -> &Table {
        &self.tables[usize::from(index)]
    }

    pub fn instruction_set(&self, name: &str) -> Option<&Table> {
        self.tables[self.core + 1..]
            .iter()
            .find(|table| table.category == Category::Instructions && table.name == name)
    }

    /// Sets give their own meanings to the same name, so the latest table counts.
    pub fn kind(&self, name: &str) -> Kind {
        match name {
            "type" => Kind::Type,
            "result" => Kind::Result,
            "id" => Kind::Id,
            "integer" => Kind::Integer,
            "float" => Kind::Float,
            "text" => Kind::Text,
            "number" => Kind::Number,
            "case" => Kind::Case,
            "extended" => Kind::Extended,
            "operation" => Kind::Operation,
            _ => {
                let index = self.tables.iter().rposition(|table| table.name == name);
                Kind::Enumerant(index.expect("a kind is defined before it is used") as u16)
            }
        }
    }

    fn parse(text: &'static str) -> Self {
        let mut grammar = Self { tables: Vec::new(), core: 0 };
        for line in text.lines().filter(|line| !line.starts_with('#')) {
            let (head, rest) = line.split_once(' ').unwrap_or((line, ""));
            let category = match head {
                "values" => Category::Values,
                "bits" => Category::Bits,
                "instructions" => Category::Instructions,
                number => {
                    grammar.add_row(number.parse().expect("a row begins with its number"), rest);
                    continue;
                }
            };
            if rest.is_empty() {
                grammar.core = grammar.tables.len();
            }
            grammar.tables.push(Table {
                name: rest,
                category,
                rows: <_>::default(),
                numbers: <_>::default(),
            });
        }
        grammar
    }

    fn add_row(&mut self, number: u32, text: &'static str) {
        let (text, history) = text.split_once(" @").unwrap_or((text, "1.0"));
        let mut history = history.split('|');
        let version = history.next().and_then(SpirvVersion::named).expect("a version follows `@`");
        let mut words = text.split(' ');
        let names = words.next().unwrap_or_default().split('|');
        let name = names.clone().next().unwrap_or_default();
        let operands = words.map(|word| self.operand(word)).collect();

        let table = self.tables.last_mut().expect("a heading comes first");
        table.numbers.extend(names.map(|name| (name, number)));
        table.rows.entry(number).or_insert(Row {
            number,
            name,
            operands,
            version,
            extensions: history.collect(),
        });
    }

    fn operand(&self, word: &str) -> Operand {
        let quantity = match word.chars().next_back() {
            Some('?') => Quantity::Optional,
            Some('*') => Quantity::Any,
            _ => Quantity::One,
        };
        let mut kinds = word.trim_end_matches(['?', '*']).split('+').map(|name| self.kind(name));
        Operand { kind: kinds.next().expect("splitting gives a part"), partner: kinds.next(), quantity }
    }
}
