//! The start of a program (C++17 6.6.3). No code runs before a kernel, so the initializers that are not constant
//! are run here, in order, and each variable begins with the value that it has after the last of them.

use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError};

use rustc_hash::FxHashMap;

use super::Inquiry;
use crate::constant::Constant;
use crate::scope::Environment;
use crate::scope::cpp::{Answer, Body, Question, Reply, StartUp, Subject};
use crate::tree::{Checked, Content};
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

impl<'a> Inquiry<'a> {
    /// A variable, if the program's start initializes or changes it.
    pub(super) fn after_start_up(&'a self, variable: Path) -> Reply {
        if let Some(so_far) = &*self.starting.borrow() {
            return so_far.get(&variable).cloned().unwrap_or_default();
        }
        let start_up = self.environment.map(|environment| self.start_up(environment));
        start_up.and_then(|start_up| start_up.variables.get(&variable).cloned()).unwrap_or_default()
    }

    /// Each variable whose initializer changes another, with that other one, in order.
    pub fn changes_at_start_up(&self, environment: &dyn Environment) -> Vec<(Subject, Subject)> {
        let (start_up, mut changes) = (self.start_up(environment), Vec::new());
        for changer in &self.program.variables {
            if let Some(Reply { answer: Answer::Body(body), .. }) = start_up.variables.get(&changer.path()) {
                changes.extend(body.changes.iter().map(|(changed, _)| (changer.clone(), changed.clone())));
            }
        }
        changes
    }

    fn start_up(&self, environment: &dyn Environment) -> Arc<StartUp> {
        let kept = || self.program.start_up.lock().unwrap_or_else(PoisonError::into_inner);
        let edition = environment.edition();
        let is_current = |known: &Arc<StartUp>| {
            let is_unchanged =
                |&(position, fingerprint): &(u32, _)| environment.item(position).fingerprint == fingerprint;
            let holds =
                known.edition.load(Ordering::Relaxed) == edition || known.bodies.iter().all(is_unchanged);
            if holds {
                known.edition.store(edition, Ordering::Relaxed);
            }
            holds
        };
        let known = kept().clone();
        known.filter(is_current).unwrap_or_else(|| {
            let inquiry = Inquiry::new(self.program, Some(environment));
            let variables = inquiry.run_initializers();
            let mut bodies: Vec<_> =
                inquiry.items.iter().map(|(_, (position, item))| (*position, item.fingerprint)).collect();
            bodies.sort_by_key(|&(position, _)| position);
            bodies.dedup();
            kept().insert(Arc::new(StartUp { bodies, edition: edition.into(), variables })).clone()
        })
    }

    fn run_initializers(&'a self) -> FxHashMap<Path, Reply> {
        self.starting.replace(Some(FxHashMap::default()));
        let set = |variable: &Subject, reply| {
            self.starting.borrow_mut().as_mut().map(|so_far| so_far.insert(variable.path(), reply))
        };
        for variable in &self.program.variables {
            let is_dynamic = |body: &Body| !body.is_constant && !body.checked.has_errors();
            if !matches!(self.reply(&Question::Body(variable.clone())).answer, Answer::Body(body) if is_dynamic(&body))
            {
                continue;
            }
            let reply = self.body(variable, Evaluation::StartUp);
            if let Answer::Body(body) = &reply.answer {
                for (changed, value) in &body.changes {
                    set(changed, self.changed(changed, value, &body.checked));
                }
            }
            set(variable, reply);
        }
        self.starting.take().unwrap_or_default()
    }

    /// A variable with a new value, which may hold the addresses of what `changer` uses.
    fn changed(&'a self, variable: &Subject, value: &Constant, changer: &Checked) -> Reply {
        let Answer::Body(body) = self.reply(&Question::Body(variable.clone())).answer else {
            return Reply::default();
        };
        let changes = match self.after_start_up(variable.path()).answer {
            Answer::Body(so_far) => so_far.changes,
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
        Reply {
            answer: Answer::Body(Body { checked: Arc::new(checked), is_constant: true, changes, ..body }),
            errors: Vec::new(),
        }
    }
}
