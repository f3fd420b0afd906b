//! A lint's finding, and what must yet be true for it to be shown.
//!
//! A definition's result is shared by all the items that have its tokens, however those are laid out and whichever macros
//! wrote them. So what depends on that is left as a proviso, which each unit settles for itself.

use crate::diagnostic::{Anchor, Diagnostic, Message, Note, Warnings, warnings};
use crate::preprocess::{OpenFile, Origin, PlacedSegment};
use crate::syntax::{Token, TokenIndex, sym};

pub struct Lint {
    pub diagnostic: Diagnostic,
    proviso: Option<Proviso>,
}

pub(super) enum Proviso {
    /// The anchor is not in the text of a macro. It may be in an argument.
    NotInMacroText,
    /// None of these tokens has been through a macro.
    OutsideMacros(Box<[TokenIndex]>),
    /// The anchor is written right after the token before it, on its line.
    Adjacent,
    /// That, and the token after the anchor is further to the right than this one.
    AdjacentAndIndented(TokenIndex),
    /// The anchor and the token after it are not written in one text: a file, a macro, or an argument.
    SplitFromNext,
    InMainFile,
    InHeader,
}

impl From<Diagnostic> for Lint {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic, proviso: None }
    }
}

impl Lint {
    #[cold]
    pub(super) fn at(at: TokenIndex, message: Message) -> Self {
        Diagnostic::new(at, message).into()
    }

    pub(super) fn note(mut self, note: Note) -> Self {
        self.diagnostic.note(note);
        self
    }

    pub(super) fn help(self, text: impl Into<String>) -> Self {
        self.note(Note::Help(text.into()))
    }

    /// Offers other text in place of the anchor's token.
    pub(super) fn replacement(self, text: impl Into<String>, purpose: &str) -> Self {
        let text = text.into();
        let advice = format!("write `{text}` {purpose}");
        self.note(Note::Replacement(text, advice))
    }

    pub(super) fn provided(self, proviso: Proviso) -> Self {
        Self { proviso: Some(proviso), ..self }
    }

    pub(super) fn outside_macros(self) -> Self {
        let anchor = self.anchor();
        self.provided(Proviso::OutsideMacros([anchor].into()))
    }

    fn anchor(&self) -> TokenIndex {
        let (Anchor::At(token) | Anchor::After(token)) = self.diagnostic.anchor;
        token
    }

    pub(super) fn is_among(&self, wanted: Warnings) -> bool {
        self.diagnostic.message.warning().is_some_and(|warning| wanted.contains(warning))
    }

    /// Whether it is to be shown for an item of `segment`. `origins` gives those of the item's tokens, and is costly.
    pub fn holds<'a>(
        &self,
        main: &OpenFile,
        segment: &PlacedSegment,
        origins: impl Fn() -> &'a [Origin],
    ) -> bool {
        let origin = |token: u32| origins().get(token as usize).copied();
        let written =
            |token: u32| origin(token).filter(|origin| !origin.is_from_macro()).map(|origin| origin.position);
        let anchor = self.anchor().0;
        let is_adjacent = || {
            let line = |position| segment.line(position).1.number;
            let pair = written(anchor.wrapping_sub(1)).zip(written(anchor));
            pair.is_some_and(|(before, own)| before.is_followed_by(own) && line(before) == line(own))
        };
        let column = |token: u32| {
            let (file, spot) = segment.spot(origin(token)?.position);
            Some(file.source.column(spot))
        };
        let is_in_main_file = || {
            let is_main = |file: &OpenFile| file.path == main.path;
            segment.files().iter().any(is_main)
                && (segment.files().iter().all(is_main)
                    || origin(anchor).is_some_and(|origin| segment.is_in(main, origin.position)))
        };
        match &self.proviso {
            None => true,
            Some(Proviso::NotInMacroText) => origin(anchor).is_none_or(|origin| origin.written_by.is_none()),
            Some(Proviso::OutsideMacros(tokens)) => tokens.iter().all(|token| written(token.0).is_some()),
            Some(Proviso::Adjacent) => is_adjacent(),
            Some(Proviso::AdjacentAndIndented(keyword)) => {
                is_adjacent() && column(anchor + 1) > column(keyword.0)
            }
            Some(Proviso::SplitFromNext) => {
                let text = |origin: Origin| {
                    (origin.written_by.map(|_| origin.position), origin.spelled_by, origin.is_argument)
                };
                origin(anchor).map(text) != origin(anchor + 1).map(text)
            }
            Some(Proviso::InMainFile) => is_in_main_file(),
            Some(Proviso::InHeader) => !is_in_main_file(),
        }
    }
}

/// Whether [`misleading_statements`] can find any in a segment's items.
pub fn may_mislead(segment: &PlacedSegment) -> bool {
    segment.files().iter().any(|file| !file.source.misleading_statements().is_empty())
}

/// Those of the files' misleading statements that an item has just as they are written.
pub fn misleading_statements(
    segment: &PlacedSegment,
    tokens: &[Token],
    origins: &[Origin],
) -> Vec<Diagnostic> {
    let misleading = |(position, before): (usize, &Token)| {
        let [end, start] =
            *origins.get(position..)?.first_chunk().filter(|_| before.symbol() == sym::SEMICOLON)?;
        let (file, spot) = segment.spot(start.position);
        let suspects = file.source.misleading_statements();
        let [_, keyword] = suspects[suspects.binary_search_by_key(&spot, |&[start, _]| start).ok()?];
        let is_as_written = !start.is_from_macro() && end.position.is_followed_by(start.position);
        let message = warnings::misleading_indentation(file.source.token(keyword).symbol());
        is_as_written.then(|| Diagnostic::new(TokenIndex(position as u32 + 1), message))
    };
    tokens.iter().enumerate().filter_map(misleading).collect()
}
