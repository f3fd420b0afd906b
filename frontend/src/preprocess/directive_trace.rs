//! The way that the preprocessor took through a unit's files, for editors. It tells which groups were skipped,
//! which file each `#include` found, and in what order macros were defined.

use super::state::State;
use super::{Host, Input, OpenFile, PlacedSegment, Position};
use crate::lex::Spot;

/// The preprocessor came to a chunk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub position: Position,
    /// How many files the segment had by then.
    pub files: usize,
}

/// A directive that was carried out, or a run of text that was read.
#[derive(Clone, Copy)]
pub struct TraceStep<'a> {
    pub file: &'a OpenFile,
    pub chunk: u32,
    /// The file that was found before the next step, as by an `#include`.
    pub found: Option<&'a OpenFile>,
}

/// Each step through a unit, in order. The first request for a segment expands it again.
pub fn directive_trace<'a>(
    input: Input,
    host: &dyn Host,
    segments: &'a [PlacedSegment],
) -> Vec<TraceStep<'a>> {
    let unknown = segments.iter().rposition(|placed| placed.segment.visits.get().is_none());
    let mut state = State::new(input, host);
    for placed in &segments[..unknown.map_or(0, |last| last + 1)] {
        host.poll();
        if placed.segment.visits.get().is_some() {
            state.repeat(placed);
        } else {
            _ = placed.segment.visits.set(state.retrace(&placed.segment).into());
        }
    }
    segments.iter().flat_map(PlacedSegment::steps).collect()
}

impl PlacedSegment {
    /// The files that it reads or looks for.
    pub fn files(&self) -> &[OpenFile] {
        &self.files
    }

    pub fn spot(&self, position: Position) -> (&OpenFile, Spot) {
        (&self.files[position.file as usize], Spot { chunk: position.chunk, token: position.token })
    }

    fn steps(&self) -> impl Iterator<Item = TraceStep<'_>> {
        let visits = self.segment.visits.get().map_or(&[][..], |visits| visits);
        visits.iter().enumerate().map(|(index, visit)| {
            let files_after = visits.get(index + 1).map_or(self.files.len(), |next| next.files);
            let (file, spot) = self.spot(visit.position);
            TraceStep { file, chunk: spot.chunk, found: self.files[visit.files..files_after].first() }
        })
    }
}
