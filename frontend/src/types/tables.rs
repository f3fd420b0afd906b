//! What the numbers of types, paths and lists of arguments stand for.

use std::sync::Arc;

use super::{
    FIRST_RECORD, Path, PathSegment, RecordKind, RecordName, RecordOwner, Signature, TemplateArgument,
    TypeKind,
};
use crate::interner::{Interner, current_per_thread};

#[derive(Default)]
pub(crate) struct TypeTables {
    pub(super) kinds: Interner<TypeKind>,
    pub(super) signatures: Interner<Signature>,
    pub(super) records: Interner<(RecordKind, RecordOwner, RecordName)>,
    pub(super) paths: Interner<(Path, PathSegment)>,
    pub(super) arguments: Interner<Arc<[TemplateArgument]>>,
}

current_per_thread!(TypeTables);

/// What work unwinds with once the numbers for types have run out. Types are made in too many places for a `Result`.
pub struct TooManyTypes;

impl TooManyTypes {
    #[cold]
    pub(super) fn unwind(self) -> ! {
        std::panic::resume_unwind(Box::new(self))
    }
}

impl TypeTables {
    pub(crate) fn size(&self) -> usize {
        self.kinds.len()
            + self.signatures.len()
            + self.records.len()
            + self.paths.len()
            + self.arguments.len()
    }

    pub(crate) fn is_crowded(&self) -> bool {
        self.kinds.len().max(self.records.len()) > FIRST_RECORD as usize / 2
    }
}
