//! The start of a program (C++17 6.6.3). No code runs before a kernel, so the initializers that are not constant
//! are run here, in order, and each variable begins with the value that it has after the last of them.

use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};

use rustc_hash::FxHashMap;

use crate::check::cpp::Answerer;
use crate::scope::cpp::{Body, StartUp, Subject};
use crate::scope::{Answer, Checked, Host, Question};
use crate::tree::{Constant, Content};
use crate::types::Path;

/// Why a definition is checked, which for a variable decides what its initializer may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Evaluation {
    /// For another's constant expression.
    Constant,
    /// In its turn, as the program starts.
    StartUp,
    /// For its own sake, and for all the units in which it means the same.
    Final,
}

impl<'a> Answerer<'a> {
    /// A variable, if the program's start initializes or changes it.
    pub(super) fn after_start_up(&'a self, variable: Path) -> Answer {
        if let Some(so_far) = &*self.starting.borrow() {
            return so_far.get(&variable).cloned().unwrap_or_default();
        }
        let start_up = self.host.map(|host| self.start_up(host));
        start_up.and_then(|start_up| start_up.variables.get(&variable).cloned()).unwrap_or_default()
    }

    /// Each variable whose initializer changes another, with that other one, in order.
    pub fn changes_at_start_up(&self, host: &dyn Host) -> Vec<(Subject, Subject)> {
        let (start_up, mut changes) = (self.start_up(host), Vec::new());
        for changer in &self.program.variables {
            if let Some(Answer::Body(body)) =
                start_up.variables.get(&changer.path()).map(Answer::without_errors)
            {
                changes.extend(body.changes.iter().map(|(changed, _)| (changer.clone(), changed.clone())));
            }
        }
        changes
    }

    fn start_up(&self, host: &dyn Host) -> Arc<StartUp> {
        let kept = || self.program.start_up.lock().unwrap_or_else(PoisonError::into_inner);
        let edition = host.edition();
        let is_current = |known: &Arc<StartUp>| {
            let is_unchanged =
                |&(position, fingerprint): &(u32, _)| host.item(position).fingerprint == fingerprint;
            let holds =
                known.edition.load(Ordering::Relaxed) == edition || known.bodies.iter().all(is_unchanged);
            if holds {
                known.edition.store(edition, Ordering::Relaxed);
            }
            holds
        };
        let known = kept().clone();
        known.filter(is_current).unwrap_or_else(|| {
            let answerer = Answerer::new(self.program, Some(host)).with_index(self.index);
            let variables = answerer.run_initializers();
            let mut bodies: Vec<_> =
                answerer.fetched_items().map(|(position, item)| (*position, item.fingerprint)).collect();
            bodies.sort_by_key(|&(position, _)| position);
            bodies.dedup();
            kept().insert(Arc::new(StartUp { bodies, edition: edition.into(), variables })).clone()
        })
    }

    fn run_initializers(&'a self) -> FxHashMap<Path, Answer> {
        self.starting.replace(Some(FxHashMap::default()));
        let set = |variable: &Subject, answer| {
            self.starting.borrow_mut().as_mut().map(|so_far| so_far.insert(variable.path(), answer))
        };
        for variable in &self.program.variables {
            let is_dynamic = |body: &Body| !body.is_constant && !body.checked.has_errors();
            if !matches!(self.answer(&Question::Body(variable.clone())).without_errors(), Answer::Body(body) if is_dynamic(body))
            {
                continue;
            }
            let answer = self.body(variable, Evaluation::StartUp);
            if let Answer::Body(body) = answer.without_errors() {
                for (changed, value) in &body.changes {
                    set(changed, self.changed(changed, value, &body.checked));
                }
            }
            set(variable, answer);
        }
        self.starting.take().unwrap_or_default()
    }

    /// A variable with a new value, which may hold the addresses of what `changer` uses.
    fn changed(&'a self, variable: &Subject, value: &Constant, changer: &Checked) -> Answer {
        let Answer::Body(body) = self.answer(&Question::Body(variable.clone())).without_errors().clone()
        else {
            return Answer::default();
        };
        let changes = match self.after_start_up(variable.path()).without_errors() {
            Answer::Body(so_far) => so_far.changes.clone(),
            _ => Vec::new(),
        };
        let checked = Checked {
            dialect: changer.dialect,
            header: body.checked.header.clone(),
            content: Content::Variable(value.clone()),
            tree: Default::default(),
            records: body.checked.records.clone(),
            answers: Default::default(),
            diagnostics: Vec::new(),
            uses: changer.uses.clone(),
        };
        Answer::Body(Body { checked: Arc::new(checked), is_constant: true, changes, ..body })
    }
}
