//! The way that the preprocessor took through a unit's files, for editors. It tells which groups were skipped,
//! which file each `#include` found, and in what order macros were defined.

use super::state::State;
use super::{Host, Input, OpenFile, Passage, Position};
use crate::syntax::Spot;

/// The preprocessor came to a chunk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footprint {
    pub position: Position,
    /// How many files the piece had by then.
    pub files: usize,
}

/// A directive that was carried out, or a run of text that was read.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub file: &'a OpenFile,
    pub chunk: u32,
    /// The file that was found before the next step, as by an `#include`.
    pub found: Option<&'a OpenFile>,
}

/// Each step through a unit, in order. The first request for a piece expands it again.
pub fn trail<'a>(input: Input, host: &dyn Host, passages: &'a [Passage]) -> Vec<Step<'a>> {
    let unknown = passages.iter().rposition(|passage| passage.piece.footprints.get().is_none());
    let mut state = State::new(input, host);
    for passage in &passages[..unknown.map_or(0, |last| last + 1)] {
        host.poll();
        if passage.piece.footprints.get().is_some() {
            state.repeat(passage);
        } else {
            _ = passage.piece.footprints.set(state.retrace(&passage.piece).into());
        }
    }
    passages.iter().flat_map(Passage::steps).collect()
}

impl Passage {
    /// The files that it reads or looks for.
    pub fn files(&self) -> &[OpenFile] {
        &self.files
    }

    pub fn spot(&self, position: Position) -> (&OpenFile, Spot) {
        (&self.files[position.file as usize], Spot { chunk: position.chunk, token: position.token })
    }

    fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        let footprints = self.piece.footprints.get().map_or(&[][..], |footprints| footprints);
        footprints.iter().enumerate().map(|(index, footprint)| {
            let files_after = footprints.get(index + 1).map_or(self.files.len(), |next| next.files);
            let (file, spot) = self.spot(footprint.position);
            Step { file, chunk: spot.chunk, found: self.files[footprint.files..files_after].first() }
        })
    }
}
