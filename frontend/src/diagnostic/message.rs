//! What a diagnostic says: a kind, which code and tests match on, and a text, which only people read.
//!
//! Every message comes from a row of a table, so that the compiler's English is in one place and a rule that is
//! checked twice is worded once. A row becomes a function, whose parameters fill the holes in its text:
//!
//! ```text
//! not_callable(ty: Type) = "`{ty}` is not a function, and cannot be called";
//! bool_operand(operator: &str) as invalid_operands = "cannot apply `{operator}` to `bool`";
//! unused_value() in UnusedValue = "this value is never used";
//! ```
//!
//! A row's kind is its own name, or the one after `as` where one rule has several wordings. `in` makes it a warning
//! under that flag. Hosts see the kinds, so a row that is renamed keeps its kind with `as`.

use std::fmt;

use super::Warning;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    kind: &'static Kind,
    pub text: Box<str>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Kind {
    pub identifier: &'static str,
    pub warning: Option<Warning>,
}

impl Message {
    pub(super) fn new(kind: &'static Kind, text: fmt::Arguments) -> Self {
        Self { kind, text: fmt::format(text).into() }
    }

    /// The name of its kind, such as `not-callable`.
    pub fn kind(&self) -> String {
        self.kind.identifier.replace('_', "-")
    }

    /// The flag that controls it. `None` for an error.
    pub fn warning(&self) -> Option<Warning> {
        self.kind.warning
    }
}

macro_rules! messages {
    ($($name:ident($($parameter:ident: $ty:ty),*) $(as $kind:ident)? $(in $flag:ident)? = $text:literal;)*) => {
        use $crate::diagnostic::message::{Kind, Message};
        $(
            #[cold]
            pub fn $name($($parameter: $ty),*) -> Message {
                static KIND: Kind =
                    Kind { identifier: messages!(@kind $($kind)? $name), warning: messages!(@flag $($flag)?) };
                Message::new(&KIND, format_args!($text))
            }
        )*
    };
    (@kind $kind:ident $($name:ident)?) => { stringify!($kind) };
    (@flag) => { None };
    (@flag $flag:ident) => { Some($crate::diagnostic::Warning::$flag) };
}
