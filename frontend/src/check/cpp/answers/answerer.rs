//! Answers the questions of C++. An answer that takes work is worked out by a checker of its own, and kept.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::check::Checker;
use crate::check::cpp::templates::template::plain_instance;
use crate::check::cpp::{Evaluation, Reread};
use crate::diagnostic::{Diagnostic, errors};
use crate::index::IndexBuilder;
use crate::scope::cpp::{
    Body, Class, Function, Implementation, ItemKey, Job, MAX_INSTANCES, MAX_INSTANTIATION_DEPTH, Program,
    Spot, Subject, Traits, Use,
};
use crate::scope::{Answer, Checked, Definition, Entity, Host, Question};
use crate::stack::with_deep_room;
use crate::syntax::{Item, TokenIndex};
use crate::types::{Path, Record};

/// How many errors of an instance are passed on.
pub const MAX_ERRORS: usize = 4;
/// How many definitions may wait for each other before the constants are computed in order.
const LONG_CHAIN: u32 = 32;

type FetchedItems = boxcar::Vec<(u32, Arc<Item>)>;

/// It serves one thread for one item or definition, with all the questions that those lead to.
pub(crate) struct Answerer<'a> {
    pub program: &'a Program,
    /// `None` while the heads are being read.
    pub host: Option<&'a dyn Host>,
    /// Where the checkers take their notes for an editor, if any are wanted.
    pub index: Option<&'a RefCell<IndexBuilder>>,
    /// The items whose bodies were fetched, with their positions. Most answerers fetch none.
    items: OnceCell<Box<FetchedItems>>,
    /// The variables that have been initialized or changed so far, while the program's start is being run.
    pub starting: RefCell<Option<FxHashMap<Path, Answer>>>,
    /// The questions that are being worked out, and the classes that are between their braces, with their depths.
    open_questions: RefCell<FxHashMap<Question, u32>>,
    open_classes: RefCell<FxHashMap<Path, (u32, Arc<Class>)>>,
    depth: Cell<u32>,
    /// The depth of the innermost definition that no template has made. The limit on depth counts from there.
    base: Cell<u32>,
    /// Whether it only works ahead for another.
    pub is_aside: bool,
    /// The greatest depth that the current question has reached.
    deepest: Cell<u32>,
    /// The answers from deeper than this have seen something unfinished, and are not kept.
    settled_depth: Cell<u32>,
    budget: Cell<u32>,
    /// Whether it was the depth that used the budget up.
    is_too_deep: Cell<bool>,
}

impl<'a> Answerer<'a> {
    pub fn new(program: &'a Program, host: Option<&'a dyn Host>) -> Self {
        Self {
            program,
            host,
            index: None,
            items: OnceCell::new(),
            starting: RefCell::default(),
            open_questions: RefCell::default(),
            open_classes: RefCell::default(),
            depth: Cell::new(0),
            base: Cell::new(0),
            is_aside: false,
            deepest: Cell::new(0),
            settled_depth: Cell::new(u32::MAX),
            budget: Cell::new(MAX_INSTANCES),
            is_too_deep: Cell::new(false),
        }
    }

    pub fn with_index(self, index: Option<&'a RefCell<IndexBuilder>>) -> Self {
        Self { index, ..self }
    }

    /// Another answerer, which shares only what is settled, as one on another thread would.
    pub fn aside(&self) -> Self {
        Self { is_aside: true, ..Self::new(self.program, self.host).with_index(self.index) }
    }

    /// The item of a token, with its current body if the token is there.
    pub fn item(&self, Spot { item, token }: Spot) -> &Item {
        let position = self.program.position(item).expect("a key is of its own unit");
        let kept = &self.program.items()[position as usize].1;
        match self.host {
            Some(host) if kept.has_body() && token >= kept.body_start && !kept.is_body_read_by_heads => {
                let items = self.items.get_or_init(Box::default);
                &items[items.push((position, host.item(position)))].1
            }
            _ => kept,
        }
    }

    pub(super) fn fetched_items(&self) -> impl Iterator<Item = &(u32, Arc<Item>)> {
        self.items.get().into_iter().flat_map(|items| items.iter()).map(|(_, fetched)| fetched)
    }

    pub fn answer(&'a self, question: &Question) -> Answer {
        let program = self.program;
        let answer = match *question {
            Question::Name(scope, name, from) => program.name(scope, name, from).map(Answer::Entity),
            Question::Search(ref search) => Some(Answer::Declarations(program.search(search))),
            Question::Shortlist(ref many, ref call) => {
                Some(Answer::Entity(Entity::Functions(self.shortlist(many, call))))
            }
            Question::Precedes(a, b) => (program.position(a) <= program.position(b)).then_some(Answer::Yes),
            Question::Template(path) => program.template(path).map(Answer::Template),
            Question::Class(path) if !path.is_in_instance() || path.is_local() => {
                let class = program.class(path);
                if class.is_none() && path.is_local() {
                    self.unsettle(0);
                }
                class.map(Answer::Class)
            }
            Question::StartUp(Subject::Variable(ref variable)) => return self.after_start_up(variable.path),
            // While the heads are being read, the first answer has to stand. One that is outside its class template
            // counts as a level, whether or not it has been read already.
            Question::Implementation(ref subject)
                if self.host.is_some()
                    && (subject.own_implementation().is_some()
                        || !subject.path().owner().is_in_instance())
                    && let Some(known) = program.known_implementation(subject) =>
            {
                Some(Answer::Implementation(known))
            }
            _ => return self.recall_or_work_out(question),
        };
        answer.unwrap_or_default()
    }

    fn recall_or_work_out(&'a self, question: &Question) -> Answer {
        let depth = self.depth.get() + 1;
        // Whether the limit is reached must not depend on what happens to be known already.
        let level = depth - self.base.get();
        let known =
            self.program.recall(question).filter(|(_, height)| level + height <= MAX_INSTANTIATION_DEPTH);
        if let Some((answer, height)) = known {
            self.deepest.set(self.deepest.get().max(depth + height));
            return answer;
        }
        if let Some(&open) = self.open_questions.borrow().get(question) {
            self.unsettle(open);
            return Answer::default();
        }
        if level > MAX_INSTANTIATION_DEPTH || self.budget.get() == 0 {
            return self.give_up(level);
        }
        let written = match *question {
            Question::Body(ref subject) => self.written_in(subject),
            Question::Class(path) => self.specialized_in(path),
            _ => None,
        };
        if let Some(item) = written.filter(|_| depth >= LONG_CHAIN && !self.is_aside) {
            self.compute_constants_before(item);
        }
        let (budget, base) = (self.budget.get(), self.base.get());
        self.budget.set(budget - 1);
        self.base.set(if written.is_some() { depth } else { base });
        self.open_questions.borrow_mut().insert(question.clone(), depth);
        self.depth.set(depth);
        let deepest_before = self.deepest.replace(depth);

        let answer = with_deep_room(depth, || self.work_out(question));

        let deepest = if written.is_some() { depth } else { self.deepest.get() };
        self.deepest.set(deepest.max(deepest_before));
        self.base.set(base);
        self.depth.set(depth - 1);
        self.open_questions.borrow_mut().remove(question);
        if self.settled_depth.get() >= depth {
            self.settled_depth.set(u32::MAX);
            let is_lacking = matches!(answer, Answer::No | Answer::Failure(_) | Answer::WithErrors(_));
            let may_change = match answer {
                // A later head may yet declare what is lacking.
                _ if self.host.is_none() && is_lacking => answer.errors().is_empty(),
                Answer::Body(ref body) if self.host.is_none() => !body.is_constant,
                _ => matches!(question, Question::StartUp(_)),
            };
            if !may_change {
                self.program.remember(question.clone(), answer.clone(), deepest - depth);
                // There are only as many of these as the source has.
                self.budget.set(if written.is_some() { budget } else { self.budget.get() });
            }
        }
        answer
    }

    /// The item that defines a function or a variable, unless a template or a class makes it on demand.
    fn written_in(&self, subject: &Subject) -> Option<ItemKey> {
        let published = self.program.implementation(subject.path());
        let implementation = published.as_ref().or(subject.own_implementation())?;
        let is_made = implementation.frame.is_templated || implementation.head.is_some();
        implementation.body?;
        if is_made { self.specialized_in(subject.path()) } else { Some(implementation.item) }
    }

    /// The item of the explicit specialization that is or holds something, if no other instance does.
    fn specialized_in(&self, path: Path) -> Option<ItemKey> {
        let mut instances = path
            .ancestors()
            .take_while(|path| path.is_in_instance())
            .filter_map(|path| Some((path.primary(), path.arguments()?)));
        let (template, arguments) = instances.next().filter(|_| instances.next().is_none())?;
        Some(self.program.template(template)?.explicit.get(&arguments)?.source.start.item)
    }

    /// In order, each constant of a chain finds the one before it known. From its end, the chain would have a
    /// checker waiting on the stack for each.
    #[cold]
    fn compute_constants_before(&self, item: ItemKey) {
        while let Some(constant) = self.program.take_constant_before(item) {
            self.aside().answer(&Question::Body(constant));
        }
    }

    /// The error has no place yet: the asker gives it one.
    #[cold]
    fn give_up(&self, depth: u32) -> Answer {
        self.is_too_deep.set(self.is_too_deep.get() || depth > MAX_INSTANTIATION_DEPTH);
        let message = match self.is_too_deep.get() {
            true => errors::instantiation_too_deep(MAX_INSTANTIATION_DEPTH),
            false => errors::too_many_instances(MAX_INSTANCES),
        };
        self.budget.set(0);
        self.unsettle(0);
        Answer::No.with_errors(vec![Diagnostic::new(TokenIndex(0), message)])
    }

    /// Whether the latest answer has seen nothing unfinished.
    pub fn is_settled(&self) -> bool {
        self.settled_depth.get() == u32::MAX
    }

    pub fn has_given_up(&self) -> bool {
        self.budget.get() == 0
    }

    fn unsettle(&self, depth: u32) {
        self.settled_depth.set(self.settled_depth.get().min(depth));
    }

    fn work_out(&'a self, question: &Question) -> Answer {
        if let Question::Body(subject) | Question::StartUp(subject) = question {
            let is_for_type = matches!((question, subject), (Question::Body(_), Subject::Function(function)) if is_asked_for_type(function));
            return self.body(subject, if is_for_type { Evaluation::Final } else { Evaluation::Constant });
        }
        if let Question::Apply(template, arguments) = *question
            && let Some(class) = self.program.template(template).and_then(|it| plain_instance(&it, arguments))
        {
            return Answer::Entity(Entity::Type(class.ty()));
        }
        let owner = match question {
            Question::Specialize(function, _) | Question::Noexcept(function) => function.path,
            Question::Implementation(subject) => subject.path(),
            &(Question::Class(path) | Question::Apply(path, _) | Question::Implicit(path)) => path,
            _ => unreachable!("the tables have the other answers"),
        };
        let mut checker = Checker::detached(self, owner);
        checker.env.frame.is_templated = true;
        checker.mode.is_substituting = matches!(question, Question::Apply(..) | Question::Specialize(..));
        let answer = match *question {
            Question::Class(path) => checker.instantiate_class(path).map(Answer::Class),
            Question::Apply(template, arguments) => {
                checker.apply_template(template, arguments).map(Answer::Entity)
            }
            Question::Specialize(ref template, arguments) => checker
                .instantiate_function(template, arguments)
                .map(|function| Answer::Entity(Entity::Functions([function].into()))),
            Question::Implicit(path) => {
                Some(Answer::Entity(Entity::Functions(checker.implicit_members(path))))
            }
            Question::Noexcept(ref function) => checker.work_out_noexcept(function),
            Question::Implementation(ref subject) => {
                checker.find_implementation(subject).map(Answer::Implementation)
            }
            _ => None,
        };
        let mut answer = answer.unwrap_or_default();
        if checker.mode.is_substituting {
            let failure = checker.log.take_first_error();
            answer = failure.map_or(answer, |failure| Answer::Failure(Arc::new(failure)));
        }
        if checker.log.is_empty() {
            return answer;
        }
        let errors = checker.log.take().into_iter().filter(Diagnostic::is_error);
        answer.with_errors(errors.take(MAX_ERRORS).collect())
    }

    pub fn body(&'a self, subject: &Subject, evaluation: Evaluation) -> Answer {
        let Some(job) = self.job(subject).filter(|job| !job.is_pattern()) else { return Answer::default() };
        let Implementation { item: key, at, body, .. } = *job.implementation;
        let item = self.item(Spot { item: key, token: body.unwrap_or(at) });
        let mut body = Checker::definition(self, item, &job, evaluation);
        // What is seen of a class that is still open is not recorded, and the heads see only a part of the unit.
        body.is_final &= self.host.is_some() && self.open_classes.borrow().is_empty();
        let Body { checked, .. } = &body;
        // A defaulted function that cannot be written is deleted, which is no error in itself.
        let is_silent = subject.traits().contains(Traits::DEFAULTED) && !self.has_given_up();
        let errors = checked.diagnostics.iter().filter(|found| found.is_error() && !is_silent);
        let mut errors: Vec<Diagnostic> = errors.take(MAX_ERRORS).cloned().collect();
        errors.iter_mut().for_each(|error| error.place_in(key));
        Answer::Body(body).with_errors(errors)
    }

    pub fn job(&'a self, subject: &Subject) -> Option<Job> {
        let answer = self.answer(&Question::Implementation(subject.clone()));
        let Answer::Implementation(implementation) = answer.without_errors() else { return None };
        Some(Job { subject: subject.clone(), implementation: implementation.clone() })
    }

    pub fn open_class(&self, class: Class) {
        self.open_classes.borrow_mut().insert(class.path, (self.depth.get(), Arc::new(class)));
    }

    pub fn amend_class<T>(&self, path: Path, amend: impl FnOnce(&mut Class) -> T) -> T {
        amend(Arc::make_mut(&mut self.open_classes.borrow_mut().get_mut(&path).expect("an open class").1))
    }

    pub fn close_class(&self, path: Path) -> Class {
        Arc::unwrap_or_clone(self.open_classes.borrow_mut().remove(&path).expect("an open class").1)
    }

    /// A class as far as it is read, if it is between its braces.
    pub fn open_members(&self, path: Path) -> Option<Arc<Class>> {
        self.open_classes.borrow().get(&path).map(|(_, class)| class.clone())
    }

    pub fn is_open(&self, path: Path) -> bool {
        self.open_classes.borrow().contains_key(&path)
    }

    /// Notes that something was missed in a class, which may only be because it is still open.
    pub fn note_miss(&self, path: Path) {
        if let Some(&(depth, _)) = self.open_classes.borrow().get(&path) {
            self.unsettle(depth);
        }
    }
}

/// Whether it is an instance whose body is wanted for its deduced result, and never as a `constexpr` function's is. That
/// body is checked as for its own sake, so that it need not be checked twice.
fn is_asked_for_type(function: &Function) -> bool {
    function.path.is_in_instance()
        && !function.is(Traits::CONSTEXPR | Traits::DEFAULTED)
        && function.signature().result.is_deduced()
}

/// The questions that the stages after checking have.
impl Program {
    /// The definition that is made on demand for a use, if the unit has one for it.
    pub fn instance(&self, used: &Use, host: &dyn Host) -> Option<Definition> {
        Some(self.definition(Answerer::new(self, Some(host)).job(&used.subject)?))
    }

    /// The result of checking a definition, if another has needed it already.
    pub fn checked_before(&self, job: &Job) -> Option<Arc<Checked>> {
        let (Answer::Body(body), _) = self.recall(&Question::Body(job.subject.clone()))? else { return None };
        let answers = &body.checked.answers;
        (body.is_final && answers.job.as_ref() == Some(job) && !answers.reads_bodies())
            .then_some(body.checked)
    }

    /// The layout of a class, which is instantiated if it has to be. `None` if it is incomplete or has errors.
    pub(crate) fn record_of(&self, class: Path, host: &dyn Host) -> Option<Arc<Record>> {
        match Answerer::new(self, Some(host)).answer(&Question::Class(class)) {
            Answer::Class(class) => class.record.clone(),
            _ => None,
        }
    }
}
