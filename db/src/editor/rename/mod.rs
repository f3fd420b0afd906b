//! Proves a rename before it is given out. The edits are made in memory, and each unit that reads an edited file is
//! compiled again: its names must mean what they did, and its errors and its code must be the same. So must the code
//! of each module that is linked from one.

mod code;
mod meanings;

use std::sync::Arc;

use code::Objects;
use rustc_hash::FxHashSet;
use salsa::Setter;
use spvc_frontend::lex::SourceFile;
use spvc_frontend::syntax::Symbol;

use super::analysis::{Analysis, text};
use super::references::References;
use crate::Compilation;
use crate::Output;
use crate::driver::compile;
use crate::input::{Drafts, File, Unit, UnitSettings, decode};
use crate::queries::{Database, Db};

/// Why a rename is refused, as a sentence for the user.
type Proof = Result<(), String>;

pub(crate) struct Rename {
    old: Symbol,
    new: Symbol,
    references: References,
    drafts: Arc<Drafts>,
    /// Where each new name begins in the drafts.
    edited: FxHashSet<(File, usize)>,
}

impl Rename {
    pub fn new(db: &dyn Db, references: References, old: Symbol, new: Symbol) -> Result<Self, String> {
        if !references.is_declared() {
            return Err(format!("no source declares `{old}`"));
        }
        if let Some(obstacle) = references.obstacle {
            return Err(obstacle);
        }
        let (mut drafts, mut edited) = (Drafts::default(), FxHashSet::default());
        for tokens in references.tokens.chunk_by(|first, second| first.file == second.file) {
            let (original, mut draft, mut copied) = (text(db, tokens[0].shown), String::new(), 0);
            for token in tokens {
                draft += &original[copied..token.range.start];
                edited.insert((token.file, draft.len()));
                draft += &new.text();
                copied = token.range.end;
            }
            draft += &original[copied..];
            let draft = decode(draft.as_bytes()).map(|draft| Arc::new(SourceFile::new(draft)));
            drafts.insert(tokens[0].file, draft);
        }
        Ok(Self { old, new, references, drafts: Arc::new(drafts), edited })
    }

    /// `units` are those that the references were sought in. The two `trials` stand for each of them in turn, before
    /// and after the edits, so what one unit shares with the next is compiled once.
    pub fn prove(self, db: &mut Database, units: &[Unit], trials: [Unit; 2]) -> Result<References, String> {
        if self.old == self.new {
            return Ok(self.references);
        }
        let readers: FxHashSet<Unit> = self.references.readers.iter().map(|&reader| units[reader]).collect();
        let modules: FxHashSet<_> = readers.iter().filter_map(|unit| unit.settings(db).linked_into).collect();
        let [before, after] = trials;
        let mut objects = Objects::new(&self);
        for &unit in units {
            let module = unit.settings(db).linked_into.filter(|module| modules.contains(module));
            if readers.contains(&unit) {
                let original = try_out(db, before, unit, Arc::default());
                let renamed = try_out(db, after, unit, self.drafts.clone());
                self.keeps_meanings(&Analysis::new(db, unit), &Analysis::new(db, after))?;
                objects.add(module, [original, renamed])?;
            } else if module.is_some() {
                let original = try_out(db, before, unit, Arc::default());
                objects.add(module, [original.clone(), original])?;
            }
        }
        objects.link()?;
        Ok(self.references)
    }
}

/// Makes `trial` a copy of another unit, but with drafts over the buffers, and compiles it to an object.
fn try_out(db: &mut Database, trial: Unit, like: Unit, drafts: Arc<Drafts>) -> Arc<Compilation> {
    let mut settings = UnitSettings::clone(like.settings(db));
    settings.is_part = true;
    (settings.output, settings.linked_into, settings.drafts) = (Output::Object, None, Some(drafts));
    trial.set_settings(db).to(Arc::new(settings));
    compile::unit(db, trial, &Default::default()).compilation
}
