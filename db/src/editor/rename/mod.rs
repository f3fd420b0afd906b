//! Proves a rename before it is given out. The edits are made in memory, and each unit that reads an edited file is
//! compiled again: its names must mean what they did, and its errors and its code must be the same. So must the code
//! of each module that is linked from one.

mod code;
mod meanings;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use spvc_frontend::syntax::{SourceFile, Symbol};

use super::Answer;
use super::analysis::text;
use super::references::References;
use crate::input::files::{self, File};
use crate::interruption::catch_cancellation;
use crate::queries::Drafts;
use crate::queries::database::Db;
use crate::{EditorError, Options, Output, Session, UnitId};
use code::Objects;

/// Why a rename is refused, as a sentence for the user.
type Proof = Result<(), String>;

pub(super) struct Rename {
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
                draft += new.as_str();
                copied = token.range.end;
            }
            draft += &original[copied..];
            let draft = files::decode(draft.as_bytes()).map(|draft| Arc::new(SourceFile::new(draft)));
            drafts.insert(tokens[0].file, draft);
        }
        Ok(Self { old, new, references, drafts: Arc::new(drafts), edited })
    }

    /// `units` are those that the references were sought in.
    pub fn prove(self, session: &mut Session, units: &[UnitId]) -> Answer<References> {
        if self.old != self.new {
            let trials = [(); 2].map(|()| session.add_unit("", Options::default(), Output::Object));
            let outcome = catch_cancellation(|| self.try_out(session, units, trials));
            trials.into_iter().for_each(|trial| session.remove_unit(trial));
            outcome?.map_err(EditorError::Refused)?;
        }
        Ok(self.references)
    }

    /// The two trial units stand for each unit in turn, so what one unit shares with the next is compiled once.
    fn try_out(&self, session: &mut Session, units: &[UnitId], [before, after]: [UnitId; 2]) -> Proof {
        let module_of = |session: &Session, unit| session.input_of(unit).linked_into(session.database());
        let readers: FxHashSet<UnitId> =
            self.references.readers.iter().map(|&reader| units[reader]).collect();
        let modules: FxHashSet<UnitId> =
            readers.iter().filter_map(|&unit| module_of(session, unit)).collect();
        let (mut objects, no_drafts) = (Objects::new(self), Arc::default());
        for &unit in units {
            let module = module_of(session, unit).filter(|module| modules.contains(module));
            if readers.contains(&unit) {
                let original = session.try_out(before, unit, &no_drafts);
                let renamed = session.try_out(after, unit, &self.drafts);
                self.keeps_meanings(&session.analysis(unit), &session.analysis(after))?;
                objects.add(module, original, renamed)?;
            } else if module.is_some() {
                let original = session.try_out(before, unit, &no_drafts);
                objects.add(module, original.clone(), original)?;
            }
        }
        objects.link()
    }
}
