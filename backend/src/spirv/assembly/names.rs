//! Gives ids readable names: those that the module has for them, or else ones that say what they are.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, Op};

use super::number;
use crate::spirv::{Context, GRAMMAR, Id, Instruction, Kind, NumberType, Word};

/// Names of types are made from those of their parts, and so would grow without end.
const LONGEST_NAME: usize = 60;

#[derive(Default)]
pub(super) struct Names {
    names: FxHashMap<Id, String>,
    taken: FxHashSet<String>,
    /// How many suffixes have been tried for each name.
    suffixes: FxHashMap<String, u32>,
}

impl Names {
    pub fn new(instructions: &[Instruction], context: &Context) -> Self {
        let mut names = Self::default();
        for instruction in instructions {
            if let Some((id, name)) = names.suggestion(instruction, context) {
                names.give(id, &name);
            }
        }
        names
    }

    /// Without its `%`.
    pub fn of(&self, id: Id) -> String {
        self.names.get(&id).cloned().unwrap_or_else(|| id.to_string())
    }

    fn suggestion(&self, instruction: &Instruction, context: &Context) -> Option<(Id, String)> {
        let word = |index| instruction.word(index);
        let enumerant = |index: usize| enumerant_text(instruction.operands[index]);
        let name = match instruction.op {
            Op::Name => return Some((word(0), instruction.text(1))),
            Op::EntryPoint => return Some((word(1), instruction.text(2))),
            Op::Decorate if word(1) == Decoration::BuiltIn as u32 => return Some((word(0), enumerant(2))),
            Op::Decorate if word(1) == Decoration::LinkageAttributes as u32 => {
                return Some((word(0), instruction.text(2)));
            }
            Op::ExtInstImport => instruction.text(0),
            Op::TypeInt => {
                let sign = if word(1) == 0 { "u" } else { "" };
                let name = [(8, "char"), (16, "short"), (32, "int"), (64, "long")]
                    .into_iter()
                    .find(|row| row.0 == word(0))?;
                format!("{sign}{}", name.1)
            }
            Op::TypeFloat => [(16, "half"), (32, "float"), (64, "double")]
                .into_iter()
                .find(|row| row.0 == word(0))?
                .1
                .into(),
            Op::TypeVector => format!("{}{}", self.of(word(0)), word(1)),
            Op::TypeArray => format!("array_{}_{}", self.of(word(0)), self.of(word(1))),
            Op::TypePointer => format!("ptr_{}_{}", enumerant(0), self.of(word(1))),
            Op::TypeFunction => format!("fn_{}", self.of(word(0))),
            Op::TypeOpaque => instruction.text(0),
            Op::ConstantTrue => "true".into(),
            Op::ConstantFalse => "false".into(),
            Op::ConstantNull => format!("{}_null", self.of(instruction.ty)),
            Op::Undef => format!("{}_undef", self.of(instruction.ty)),
            Op::Constant => {
                let value =
                    literal_text(&instruction.operands, context.number_type(instruction, Kind::Number).ok()?);
                format!("{}_{}", self.of(instruction.ty), value.replace('-', "n"))
            }
            op => GRAMMAR.name_of(op).strip_prefix("Type")?.to_lowercase(),
        };
        Some((instruction.result, name))
    }

    /// The first name that an id is given stays.
    fn give(&mut self, id: Id, wish: &str) {
        if id == 0 || wish.is_empty() || self.names.contains_key(&id) {
            return;
        }
        let allowed = |character: char| if character.is_ascii_alphanumeric() { character } else { '_' };
        let mut stem: String = wish.chars().take(LONGEST_NAME).map(allowed).collect();
        // Numbers are left for the ids that have no name.
        if stem.starts_with(|first: char| first.is_ascii_digit()) {
            stem.insert(0, '_');
        }
        let mut name = stem.clone();
        while !self.taken.insert(name.clone()) {
            let suffix = self.suffixes.entry(stem.clone()).or_insert(1);
            *suffix += 1;
            name = format!("{stem}_{suffix}");
        }
        self.names.insert(id, name);
    }
}

/// The literal that the words begin with. Its low word comes first.
pub(super) fn literal_text(words: &[Word], ty: NumberType) -> String {
    let words = words.iter().take(ty.word_count());
    number::print(words.rev().fold(0, |high, word| high << 32 | u64::from(word.value)), ty)
}

pub(super) fn enumerant_text(word: Word) -> String {
    let Kind::Enumerant(index) = word.kind else { return word.value.to_string() };
    let names: Vec<&str> =
        GRAMMAR.enumeration(index).rows_of(word.value).flatten().map(|row| row.name.as_str()).collect();
    if names.is_empty() { "None".into() } else { names.join("|") }
}
