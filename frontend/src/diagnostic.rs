//! Errors and warnings as values. They hold no positions, only tokens' places in their item.

use crate::syntax::{Symbol, TokenIndex};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub anchor: Anchor,
    pub message: String,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning(Warning),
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
}

impl Diagnostic {
    pub fn error(at: TokenIndex, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, anchor: Anchor::At(at), message: message.into(), notes: Vec::new() }
    }

    pub fn warning(warning: Warning, at: TokenIndex, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning(warning), ..Self::error(at, message) }
    }

    pub fn help(&mut self, text: impl Into<String>) -> &mut Self {
        self.note(Note::Help(text.into()))
    }

    pub fn note(&mut self, note: Note) -> &mut Self {
        self.notes.push(note);
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

macro_rules! warnings {
    ($($variant:ident = $name:literal,)*) => {
        /// The kinds of warning.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Warning {
            $($variant,)*
        }

        impl Warning {
            /// What follows `-W`. It is clang's name where clang has the same warning.
            pub fn name(self) -> &'static str {
                match self {
                    $(Warning::$variant => $name,)*
                }
            }
        }
    };
}

warnings! {
    // The preprocessor's.
    Directive = "#warnings",
    ExtraTokens = "extra-tokens",
    IgnoredPragma = "ignored-pragmas",
    MacroRedefined = "macro-redefined",

    // The checker's.
    ChainedComparison = "parentheses",
    DiscardedQualifiers = "incompatible-pointer-types-discards-qualifiers",
    ExcessInitializers = "excess-initializers",
    IgnoredAttribute = "ignored-attributes",
    IncompatiblePointers = "incompatible-pointer-types",
    IntConversion = "int-conversion",
    LiteralRange = "literal-range",
    LongLong = "long-long",
    MissingDeclaration = "missing-declarations",
    MissingReturn = "return-type",
    Multichar = "multichar",
    UnknownAttribute = "unknown-attributes",
    UnknownEscape = "unknown-escape-sequence",
}
