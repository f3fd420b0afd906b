//! What is kept of one definition between links: its IR, its flow, its data, and its code for each shape so far.

use std::sync::{Arc, Mutex};

use super::data::{Datum, Statics, zeros};
use super::encode::{Code, encode};
use super::flow::{Flow, alignments};
use super::legalize::legalize;
use super::shape::Shape;
use crate::ir::{Definition, Identity, Position, Usage};

/// A function or a variable that is ready for [`link_for_vulkan`](crate::link_for_vulkan).
pub struct Prepared {
    pub(crate) ir: Definition,
    pub(crate) flow: Flow,
    /// For a kernel.
    pub(crate) entry_flow: Option<Flow>,
    pub(crate) statics: Statics,
    /// One for each of the statics.
    pub(crate) data: Vec<Datum>,
    pub(crate) errors: Vec<(Position, String)>,
    pub(crate) nested: Vec<Prepared>,
    has_lines: bool,
    /// The newest comes last.
    codes: Mutex<Vec<(Shape, Arc<Code>)>>,
}

/// Edits elsewhere keep making new shapes, and the old ones are seldom wanted again.
const MOST_SHAPES: usize = 64;

pub fn prepare(definition: &Definition, has_lines: bool) -> Prepared {
    let function = definition.function();
    let statics = Statics::of(definition);
    let mut errors = definition.errors.clone();
    let data = data_of(definition, &statics, &mut errors);
    let kernel = function.filter(|function| function.kernel.is_some());
    Prepared {
        flow: function.map_or_else(Flow::empty, |function| Flow::of(definition, function)),
        entry_flow: kernel.map(|kernel| Flow::of_entry_point(definition, kernel)),
        statics,
        data,
        errors,
        nested: definition.nested.iter().map(|nested| prepare(nested, has_lines)).collect(),
        has_lines,
        codes: Mutex::default(),
        ir: definition.clone(),
    }
}

fn data_of(definition: &Definition, statics: &Statics, errors: &mut Vec<(Position, String)>) -> Vec<Datum> {
    if statics.0.is_empty() {
        return Vec::new();
    }
    let (instructions, alignments) = (&definition.instructions, alignments(definition));
    let datum = |&variable| {
        let datum = match instructions.operand(variable, 1) {
            Some(initializer) => statics.serialize(definition, initializer),
            None => zeros(instructions.layout(instructions.pointee(variable).1).size),
        };
        let datum = datum.unwrap_or_else(|message| {
            errors.push((instructions[variable].at, message));
            Datum::default()
        });
        Datum { alignment: alignments.get(&variable).copied().unwrap_or(1), ..datum }
    };
    statics.0.iter().map(datum).collect()
}

impl Prepared {
    pub fn name(&self) -> &str {
        &self.ir.name
    }

    /// The names of the functions and variables that it uses. A name may come more than once.
    pub fn references(&self) -> impl Iterator<Item = &str> {
        std::iter::once(self).chain(&self.nested).flat_map(Self::symbols).map(|(name, ..)| name)
    }

    /// Where it first uses a function or a variable.
    pub fn position_of(&self, name: &str) -> Option<Position> {
        self.symbols().find(|&(used, ..)| used == name).map(|(.., at)| at)
    }

    pub(crate) fn symbols(&self) -> impl Iterator<Item = (&str, Usage, Position)> {
        self.ir.declarations.iter().filter_map(|&value| match self.ir.identity(value)? {
            Identity::Symbol(name, usage) => Some((&**name, *usage, self.ir.instructions[value].at)),
            _ => None,
        })
    }

    pub(crate) fn code(&self, shape: Shape) -> Arc<Code> {
        // A fault while it was held has left the list as it was.
        let mut codes = self.codes.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some((_, code)) = codes.iter().rev().find(|(known, _)| *known == shape) {
            return code.clone();
        }
        let code = Arc::new(encode(legalize(self, &shape), self.has_lines));
        if codes.len() == MOST_SHAPES {
            codes.remove(0);
        }
        codes.push((shape, code.clone()));
        code
    }
}
