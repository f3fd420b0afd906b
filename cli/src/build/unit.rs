//! A unit of the project, and what its compilation means once it is known who includes it.

use std::path::PathBuf;
use std::sync::Arc;

use spvc_db::{Compilation, Module};

use crate::output::ModuleRecord;
use crate::project::UnitPlan;
use crate::report::Status;
use crate::report::{Message, UnitReport};

pub struct Unit {
    pub name: String,
    pub plan: UnitPlan,
    /// Empty until it is first compiled.
    pub compilation: Arc<Compilation>,
    /// The last one with no errors, from which a module that is lost can be restored.
    pub last_good: Option<Arc<Compilation>>,
    /// Those of the modules that were last written ahead.
    pub records: Option<Vec<ModuleRecord>>,
    /// For a source that was found in a folder, another unit that includes it.
    pub includer: Option<PathBuf>,
    /// What was last said about it.
    pub messages: Vec<Message>,
}

impl Unit {
    pub fn new(name: String, plan: UnitPlan) -> Self {
        let compilation = Arc::default();
        Self { name, plan, compilation, last_good: None, records: None, includer: None, messages: Vec::new() }
    }

    pub fn reads_the_same_as(&self, other: &Compilation) -> bool {
        self.compilation.files == other.files && self.compilation.missing_files == other.missing_files
    }

    /// Whether another compilation has the very same modules, and neither has anything to report.
    pub fn has_same_outputs(&self, other: &Compilation) -> bool {
        !other.modules.is_empty()
            && self.compilation.diagnostics.is_empty()
            && other.diagnostics.is_empty()
            && self.compilation.has_modules_of(other)
    }

    pub fn held_bytes(&self) -> usize {
        self.last_good.as_deref().map_or(0, bytes_of)
    }

    /// Those of [`Self::last_good_modules`], if these were written ahead.
    pub fn records(&self) -> Option<&[ModuleRecord]> {
        let (records, modules) = (self.records.as_deref()?, self.last_good_modules()?);
        let are_theirs = records.iter().zip(modules).all(|(record, module)| record.is_of(module));
        (records.len() == modules.len() && are_theirs).then_some(records)
    }

    /// Whether the source is only a part of other units, and no unit itself.
    pub fn is_fragment(&self) -> bool {
        self.includer.is_some() && !self.compilation.defines_kernel
    }

    /// What the output folder should hold. `None` keeps what an earlier build left.
    pub fn last_good_modules(&self) -> Option<&[Module]> {
        self.modules().or(self.last_good.as_ref().map(|compilation| &*compilation.modules))
    }

    /// `None` if it has errors.
    pub fn modules(&self) -> Option<&[Module]> {
        if self.is_fragment() {
            Some(&[])
        } else {
            (!self.compilation.has_errors()).then_some(&self.compilation.modules)
        }
    }

    pub fn diagnostics(&self) -> Vec<Message> {
        let messages = Message::all_of(&self.compilation);
        let is_faulty = messages.iter().any(|message| message.status() == Status::Fault);
        let Some(includer) = self.includer.as_ref().filter(|_| !is_faulty) else { return messages };
        if self.is_fragment() {
            return Vec::new();
        }
        let Some(first_error) = messages.iter().find(|message| message.is_error()) else { return messages };
        let (label, includer) = (self.plan.label(), includer.display());
        let text = format!(
            "`{label}`, which `{includer}` includes, does not compile alone: {}",
            first_error.message
        );
        vec![Message::warning(text).at(first_error.location.clone())]
    }

    pub fn error_count(&self) -> usize {
        self.messages.iter().filter(|message| message.is_error()).count() + self.compilation.omitted_errors
    }

    pub fn report(&self) -> UnitReport {
        UnitReport {
            label: self.plan.label(),
            source: self.plan.source.clone(),
            messages: self.messages.clone(),
            compilation: self.compilation.clone(),
        }
    }
}

pub fn bytes_of(compilation: &Compilation) -> usize {
    compilation.modules.iter().map(|module| module.bytes.len()).sum()
}
