//! Asks a definition's questions and records them, so that its result can be tested against another unit, or against
//! its own after an edit. Whatever a checker learns of its unit in any other way would make a stale result pass.

use rustc_hash::FxHashMap;

use super::cpp::Answerer;
use super::{Checker, Context};
use crate::scope::cpp::{Job, Publication};
use crate::scope::{Answer, Answers, Definition, Entry, Host, Question};
use crate::syntax::TokenIndex;

#[derive(Default)]
pub(super) struct Recorder {
    /// `None` unless the result is to be shared.
    pub entries: Option<Vec<Entry>>,
    /// The answers that need not be asked for again.
    known: FxHashMap<Question, Answer>,
}

impl Recorder {
    pub fn is_recording(&self) -> bool {
        self.entries.is_some()
    }

    pub fn finish(self, job: Option<Job>) -> Answers {
        Answers { job, entries: self.entries.unwrap_or_default().into() }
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
            | Question::Nominated(..)
            | Question::Shortlist(..) => self.is_recording(),
            _ => *answer != Answer::No,
        }
    }
}

impl Checker<'_> {
    /// From here on, the result is one that can be shared.
    pub fn record_questions(&mut self) {
        self.recorder.entries = Some(Vec::new());
    }

    /// `at` is what needs the answer. It gets the errors of any instance that is made on the way.
    pub(super) fn ask(&mut self, question: Question, at: TokenIndex) -> Answer {
        if let Some(answer) = self.recorder.known.get(&question) {
            return answer.clone();
        }
        let full = match &self.context {
            Context::Head(builder) => builder.view().answer(&question),
            Context::Body(_, host) => host.view().answer(&question),
            // Substitution stops at its first failure, so what comes after that is not instantiated (17.8.2/7).
            Context::Cpp(_)
                if self.cpp.is_substituting
                    && matches!(question, Question::Class(_) | Question::Body(_))
                    && self.has_errors_since(0) =>
            {
                return Answer::No;
            }
            Context::Cpp(_) => self.cpp.answerer.answer(&question),
        };
        if let Answer::WithErrors(_) = full {
            self.adopt_errors(full.errors(), &question, at);
        }
        let answer = full.without_errors().clone();
        if self.recorder.keeps(&question, &full) {
            self.recorder.known.insert(question.clone(), answer.clone());
        }
        if let Some(entries) = &mut self.recorder.entries {
            entries.push(Entry::Asked(question, full));
        }
        answer
    }

    /// Adds a declaration to the unit.
    pub(super) fn publish(&mut self, publication: Publication) {
        if let Some(entries) = &mut self.recorder.entries {
            entries.push(Entry::Published(Box::new(publication.clone())));
        }
        if let Publication::Class(class) = &publication {
            self.recorder.known.remove(&Question::Class(class.path));
        }
        self.cpp.answerer.program.publish(publication);
    }
}

impl Answers {
    /// Asks each question again, for a definition of another unit or edition. If the answers hold, that unit now
    /// has the definition's local classes too.
    pub fn hold_for(&self, definition: &Definition, host: &dyn Host) -> bool {
        let view = host.view();
        let answerer = view.program().map(|program| Answerer::new(program, Some(host)));
        let holds = |entry: &Entry| match (entry, &answerer) {
            (Entry::Asked(question, answer), None) => view.answer(question) == *answer,
            (Entry::Asked(question, answer), Some(answerer)) => answerer.answer(question) == *answer,
            (Entry::Published(publication), _) => {
                view.program().expect("only C++ publishes").publish(Publication::clone(publication));
                true
            }
        };
        self.job == definition.job && self.entries.iter().all(holds)
    }
}
