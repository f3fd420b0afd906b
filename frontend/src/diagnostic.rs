//! Errors and warnings as values. They hold no positions, only tokens' places in their item.

#[macro_use]
mod message;

pub mod errors;
mod flags;
mod levels;
pub(crate) mod reasons;
pub mod warnings;

pub use flags::{Warning, Warnings};
pub use levels::{Level, Levels, WarningPragma};
pub use message::Message;

use crate::syntax::place::{ItemKey, Spot};
use crate::syntax::{Symbol, TokenIndex};
use crate::types::Path;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub anchor: Anchor,
    /// The item of the anchor, if it is not the one that was being checked: that of a template, say.
    pub item: Option<ItemKey>,
    pub message: Message,
    /// Whether it would be an error in every instance, where it is found in a template that has no arguments.
    pub is_certain: bool,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    At(TokenIndex),
    /// Just past the token, where something is missing.
    After(TokenIndex),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    Help(String),
    /// Another place in the same item.
    At(TokenIndex, &'static str),
    /// The first declaration of a name at file scope, wherever the unit has it.
    Declaration(Symbol, &'static str),
    /// A place in any item.
    Elsewhere(Spot, String),
    /// It was found in this instance of a template, which is needed there.
    Instance(Spot, Path),
    /// A few words to stand beside the anchor.
    Label(&'static str),
    /// The error is taken back if its declaration turns out to be of a member or a friend.
    Inaccessible,
    /// Text that is missing at the anchor.
    Insertion(&'static str),
    /// Text that was probably meant in place of the anchor's token, with a few words on it.
    Replacement(String, String),
    /// The name that is not declared. It is for tools, and is not shown.
    Undeclared(Symbol),
    /// The name at the anchor is unknown. The nearest known one is looked for only if the diagnostic is shown,
    /// so that a result does not depend on every name in the unit.
    Misspelt {
        name: Symbol,
        kind: NameKind,
        /// The names of that kind that the file scope does not have.
        known_here: Box<[Symbol]>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    /// It may be a misspelt type too, which makes a declaration look like an expression.
    Value,
    Function,
    Type,
    Member,
}

impl Diagnostic {
    pub fn new(at: TokenIndex, message: Message) -> Self {
        Self { anchor: Anchor::At(at), item: None, is_certain: false, message, notes: Vec::new() }
    }

    pub fn help(&mut self, text: impl Into<String>) -> &mut Self {
        self.note(Note::Help(text.into()))
    }

    pub fn note(&mut self, note: Note) -> &mut Self {
        self.notes.push(note);
        self
    }

    /// Says which item it is in, unless that is known.
    pub(crate) fn place_in(&mut self, item: ItemKey) {
        self.item.get_or_insert(item);
    }

    pub fn is_error(&self) -> bool {
        self.message.warning().is_none()
    }
}
