//! Asks a definition's questions and records them, so that its result can be tested against another unit, or against
//! its own after an edit. Whatever a checker learns of its unit in any other way would make a stale result pass.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Context, Scopes, table};
use crate::check::cpp::Answerer;
use crate::scope::cpp::{Class, Job, Publication};
use crate::scope::{Answer, Answers, Definition, Entry, Host, Question};
use crate::types::Path;

#[derive(Default)]
pub(crate) struct Recorder {
    /// Whether the result is to be shared. If not, the entries are only those that are `known`.
    is_recording: bool,
    entries: Vec<Entry>,
    /// The positions of the answers that need not be asked for again.
    known: HashTable<u32>,
}

fn hash_of(question: &Question) -> u64 {
    match question {
        Question::Class(path) => FxBuildHasher.hash_one(path),
        _ => FxBuildHasher.hash_one(question),
    }
}

fn asked(entries: &[Entry], position: u32) -> (&Question, &Answer) {
    let Entry::Asked(question, answer) = &entries[position as usize] else { unreachable!("it is known") };
    (question, answer)
}

/// Tells the entry of a class, with no question made for it.
fn is_about(entries: &[Entry], class: Path) -> impl Fn(&u32) -> bool {
    move |&position| matches!(*asked(entries, position).0, Question::Class(path) if path == class)
}

impl Recorder {
    pub fn finish(self, job: Option<Job>) -> Answers {
        Answers { job, entries: if self.is_recording { self.entries.into() } else { Box::default() } }
    }

    /// Without its errors.
    pub fn known(&self, question: &Question) -> Option<Answer> {
        if self.known.is_empty() {
            return None;
        }
        let is_same = |&position: &u32| asked(&self.entries, position).0 == question;
        let &position = self.known.find(hash_of(question), is_same)?;
        Some(asked(&self.entries, position).1.without_errors().clone())
    }

    /// The same for the question that C++ asks more often than all others together.
    pub fn known_class(&self, path: Path) -> Option<Arc<Class>> {
        let &position = self.known.find(FxBuildHasher.hash_one(path), is_about(&self.entries, path))?;
        let Answer::Class(class) = asked(&self.entries, position).1.without_errors() else { return None };
        Some(class.clone())
    }

    fn forget_class(&mut self, path: Path) {
        if let Ok(entry) = self.known.find_entry(FxBuildHasher.hash_one(path), is_about(&self.entries, path))
        {
            entry.remove();
        }
    }

    /// Gives the answer without its errors.
    pub fn record(&mut self, question: Question, full: Answer) -> Answer {
        let (answer, is_kept) = (full.without_errors().clone(), self.keeps(&question, &full));
        if is_kept {
            let hash_at = |&position: &u32| hash_of(asked(&self.entries, position).0);
            self.known.insert_unique(hash_of(&question), self.entries.len() as u32, hash_at);
        }
        if is_kept || self.is_recording {
            self.entries.push(Entry::Asked(question, full));
        }
        answer
    }

    /// Whether an answer is worth keeping, and cannot change while this checker runs.
    fn keeps(&self, question: &Question, answer: &Answer) -> bool {
        match question {
            // The checker keeps these by name, together with the builtins.
            Question::Identifier(_) => false,
            Question::Template(_) | Question::Implementation(_) => false,
            // While the heads are being read, the next declaration may change these.
            Question::Tag(_)
            | Question::Record(_)
            | Question::Name(..)
            | Question::Search(_)
            | Question::Shortlist(..) => self.is_recording,
            _ => *answer != Answer::No,
        }
    }
}

fn answer_in_c(host: &dyn Host, question: &Question) -> Answer {
    match *question {
        Question::Table(name) => table::answer(host, name),
        _ => host.view().answer(question),
    }
}

impl Context<'_> {
    pub fn answer(&self, question: &Question) -> Answer {
        match self {
            Context::Head(builder) => answer_in_c(&builder.view(), question),
            Context::Body(_, host) => answer_in_c(*host, question),
            Context::Cpp(answerer, _) => answerer.answer(question),
        }
    }
}

impl Scopes<'_> {
    /// From here on, the result is one that can be shared.
    pub fn record_questions(&mut self) {
        let (entries, known) = if self.is_cpp() { (12, 14) } else { (28, 0) };
        let (entries, known) = (Vec::with_capacity(entries), HashTable::with_capacity(known));
        self.recorder = Recorder { is_recording: true, entries, known };
    }

    /// Adds a declaration to the unit.
    pub fn publish(&mut self, publication: Publication) {
        if self.is_recording() {
            self.recorder.entries.push(Entry::Published(Box::new(publication.clone())));
        }
        if let Publication::Class(class) = &publication {
            self.recorder.forget_class(class.path);
        }
        self.answerer().program.publish(publication);
    }

    pub fn is_recording(&self) -> bool {
        self.recorder.is_recording
    }

    /// Takes over what another checker has recorded on this one's behalf.
    pub fn adopt_questions(&mut self, other: &mut Scopes) {
        let mut other = std::mem::take(&mut other.recorder);
        if self.is_recording() {
            self.recorder.entries.append(&mut other.entries);
        }
    }

    /// A question of C, whose answer brings no errors.
    pub fn ask(&mut self, question: Question) -> Answer {
        if let Some(answer) = self.recorder.known(&question) {
            return answer;
        }
        let answer = self.context.answer(&question);
        self.recorder.record(question, answer)
    }
}

impl Answers {
    /// Asks each question again, for a definition of another unit or edition. If the answers hold, that unit now
    /// has the definition's local classes too.
    pub fn hold_for(&self, definition: &Definition, host: &dyn Host) -> bool {
        let view = host.view();
        let answerer = view.program().map(|program| Answerer::new(program, Some(host)));
        let holds = |entry: &Entry| match (entry, &answerer) {
            (Entry::Asked(question, answer), None) => answer_in_c(host, question) == *answer,
            (Entry::Asked(question, answer), Some(answerer)) => answerer.answer(question) == *answer,
            (Entry::Published(publication), _) => {
                view.program().expect("only C++ publishes").publish(Publication::clone(publication));
                true
            }
        };
        self.job == definition.job && self.entries.iter().all(holds)
    }
}
