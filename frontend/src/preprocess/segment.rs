//! The result of preprocessing from one boundary to the next.
//!
//! A segment ends between items, at the first such point after an `#include` begins or ends. It numbers the
//! files that it touches, from 0 for the one that it starts in, and so does not depend on their paths.

use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::directive_trace::Visit;
use super::include::HeaderName;
use super::macros::MacroLog;
use super::overrun::{Cut, Overrun};
use super::state::{Bookmark, Cost};
use super::{Origin, Position};
use crate::diagnostic::{Message, WarningPragma};
use crate::fingerprint::Fingerprint;
use crate::syntax::place::Place;
use crate::syntax::{Item, PragmaState};

#[derive(Debug, Default)]
pub struct Segment {
    pub items: Vec<Arc<Item>>,
    pub problems: Vec<Problem>,
    pub warning_pragmas: Vec<PlacedPragma>,
    /// Covers the heads of the items.
    pub heads: Fingerprint,
    /// Covers the whole items.
    pub contents: Fingerprint,
    /// It has `__LINE__` or `#line`.
    pub reads_line_numbers: bool,

    pub(super) macros: MacroLog,
    /// All else that it asked, in order.
    pub(super) questions: Vec<Question>,
    /// It depends on something that no question expresses, and so serves one unit only.
    pub(super) is_private: bool,
    pub(super) overrun: Overrun,
    pub(super) cut: Option<Cut>,
    /// How many files deeper than its first it went.
    pub(super) depth: usize,
    pub(super) cost: Cost,
    /// The files that said `#pragma once`.
    pub(super) once: Vec<u32>,
    pub(super) final_pragmas: PragmaState,
    /// What takes the place of its first file on the stack of open files.
    pub(super) exit: Vec<Bookmark>,
    pub(super) visits: OnceLock<Box<[Visit]>>,
    pub(super) origins: OnceLock<Vec<Box<[Origin]>>>,
    /// Those of the items that its first diagnostics were in, by their indices.
    pub(super) few_origins: OnceLock<FxHashMap<usize, Box<[Origin]>>>,
}

impl Segment {
    /// Whether it might differ if all its files and include paths moved together.
    pub fn depends_on_its_path(&self) -> bool {
        self.questions.iter().any(|question| match question {
            Question::Search { name, .. } => name.is_absolute(),
            other => matches!(other, Question::Path { .. }),
        })
    }
}

#[derive(Debug)]
pub(super) enum Question {
    /// What is found becomes the segment's next file.
    Search { from: u32, name: HeaderName, found: Option<Fingerprint> },
    /// Whether a file had said `#pragma once` before the segment began, or is the same as one of its own.
    Once { file: u32, own: usize, answer: bool },
    /// `__FILE__`.
    Path { file: u32, path: Arc<Path> },
    /// `__INCLUDE_LEVEL__`: how many files were open when the segment began.
    Level(usize),
    /// One use of `__COUNTER__`.
    Counter(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct PlacedPragma {
    pub pragma: WarningPragma,
    /// The next token that the segment made.
    pub before: Place,
    /// The same among the later items, since the members of a class lie within it and yet follow it.
    pub among_members: Place,
    /// How many problems the segment had by then.
    pub problems: usize,
}

/// An error or warning of the preprocessor's own.
#[derive(Debug)]
pub struct Problem {
    pub message: Message,
    /// Whether it makes the errors after it worthless, as a missing include does.
    pub is_fatal: bool,
    /// The name that an `#include` gave, with its macros expanded, if there is no such file.
    pub missing_include: Option<String>,
    pub help: Option<&'static str>,
    pub position: Position,
    /// The bytes of the position's file, where it is about what is no token.
    pub bytes: Option<Range<u32>>,
    /// The next token that the segment made, with its item counted within the segment.
    pub before: Place,
}
