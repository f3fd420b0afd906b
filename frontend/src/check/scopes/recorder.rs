//! Asks a definition's questions and records them, so that its result can be tested against another unit, or against
//! its own after an edit. Whatever a checker learns of its unit in any other way would make a stale result pass.

use rustc_hash::FxHashMap;

use super::{Context, Scopes, table};
use crate::check::cpp::Answerer;
use crate::scope::cpp::{Job, Publication};
use crate::scope::{Answer, Answers, Definition, Entry, Host, Question};

#[derive(Default)]
pub(crate) struct Recorder {
    /// `None` unless the result is to be shared.
    entries: Option<Vec<Entry>>,
    /// The answers that need not be asked for again.
    known: FxHashMap<Question, Answer>,
}

impl Recorder {
    pub fn finish(self, job: Option<Job>) -> Answers {
        Answers { job, entries: self.entries.unwrap_or_default().into() }
    }

    pub fn known(&self, question: &Question) -> Option<Answer> {
        self.known.get(question).cloned()
    }

    /// Gives the answer without its errors.
    pub fn record(&mut self, question: Question, full: Answer) -> Answer {
        let answer = full.without_errors().clone();
        if self.keeps(&question, &full) {
            self.known.insert(question.clone(), answer.clone());
        }
        if let Some(entries) = &mut self.entries {
            entries.push(Entry::Asked(question, full));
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
            | Question::Nominated(..)
            | Question::Shortlist(..) => self.entries.is_some(),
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
        const USUAL: usize = 28;
        self.recorder.entries = Some(Vec::with_capacity(USUAL));
        if self.is_cpp() {
            self.recorder.known.reserve(USUAL);
        }
    }

    /// Adds a declaration to the unit.
    pub fn publish(&mut self, publication: Publication) {
        if let Some(entries) = &mut self.recorder.entries {
            entries.push(Entry::Published(Box::new(publication.clone())));
        }
        if let Publication::Class(class) = &publication {
            self.recorder.known.remove(&Question::Class(class.path));
        }
        self.answerer().program.publish(publication);
    }

    pub fn is_recording(&self) -> bool {
        self.recorder.entries.is_some()
    }

    /// Lets another checker record its questions with this one's, or ends that.
    pub fn swap_recordings(&mut self, other: &mut Scopes) {
        std::mem::swap(&mut self.recorder.entries, &mut other.recorder.entries);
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
