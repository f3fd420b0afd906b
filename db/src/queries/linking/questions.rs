//! What the link of a program has asked of its unit. A new declaration runs `modules` again, but seldom changes an answer.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use spvc_frontend::fingerprint::Fingerprint;
use spvc_frontend::syntax::Symbol;
use spvc_frontend::types::{Record, RecordId, Records};

use super::Linker;
use crate::queries::Emitted;

#[derive(Default)]
pub(super) struct Questions {
    /// In order, so that asking them again emits nothing that a link would not.
    code: Vec<(Symbol, Option<Arc<Emitted>>)>,
    /// The structs that reflection describes.
    records: Vec<(RecordId, Option<Fingerprint>)>,
}

impl Questions {
    pub fn add_code(&mut self, name: Symbol, answer: Option<&Arc<Emitted>>) {
        self.code.push((name, answer.cloned()));
    }

    pub fn add_record(&mut self, id: RecordId, answer: Option<&Record>) {
        self.records.push((id, answer.map(|record| record.fingerprint)));
    }

    pub fn without_repeats(mut self) -> Self {
        let (mut names, mut ids) = (FxHashSet::default(), FxHashSet::default());
        self.code.retain(|&(name, _)| names.insert(name));
        self.code.shrink_to_fit();
        self.records.retain(|&(id, _)| ids.insert(id));
        self.records.shrink_to_fit();
        self
    }

    pub fn are_answered_alike_by(&self, linker: &Linker) -> bool {
        let code = |name| Some(Arc::as_ptr(linker.catalog.emitted(linker.catalog.named(name)?)));
        let record = |id| Some(linker.scope.record(id)?.fingerprint);
        self.code.iter().all(|(name, answer)| code(*name) == answer.as_ref().map(Arc::as_ptr))
            && self.records.iter().all(|&(id, answer)| record(id) == answer)
    }
}
