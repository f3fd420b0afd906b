//! From one definition's tokens to its checked tree.
//!
//! A body sees the rest of its unit only through [`Surroundings`], and its result lists what it asked. So when the
//! file scope changes and every `check` runs again, nearly all find that their stored result still holds.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use spvc_frontend::builtins::{self, Argument, BuiltinFunction, Resolution};
use spvc_frontend::diagnostic::Warnings;
use spvc_frontend::dialect::Dialect;
use spvc_frontend::fingerprint::Fingerprint;
use spvc_frontend::lint::{self, BodyLints, Lint};
use spvc_frontend::parse;
use spvc_frontend::scope::{Checked, FileScope, Host, View};
use spvc_frontend::syntax::Item;

use super::database::{ByAddress, Db, Phase};
use super::{DefinitionId, scope, segments};
use crate::input::Unit;
use crate::interruption::{Fault, catch_fault};

/// One definition, for all the units in which it means the same.
pub(crate) struct CheckResult {
    /// Of a large function of C, only the [outline](Checked::outline). [`Self::whole`] has the code.
    pub checked: Result<Arc<Checked>, Fault>,
    whole: Mutex<Option<Arc<Checked>>>,
    /// Each build of a unit reads its code again.
    keeps_code: AtomicBool,
    is_worth_summarizing: OnceLock<bool>,
    pub item: Arc<Item>,
    /// Whether it holds for any unit that has its item and the same heads. In C, only the heads up to there count.
    pub is_shareable: bool,
    lints: BodyLints,
}

#[salsa::tracked(returns(deref))]
pub(crate) fn check<'db>(db: &'db dyn Db, definition: DefinitionId<'db>) -> ByAddress<CheckResult> {
    let (item, index) = (definition.item(db), definition.index(db));
    let unit = definition.unit(db);
    let scope = scope(db, unit);
    let declared = definition.instance(db).as_deref().unwrap_or_else(|| &scope.definitions[index as usize]);
    let surroundings = Surroundings::new(db, unit, scope, index);

    let key = Fingerprint::of(&(item.fingerprint, declared.fingerprint, scope.dialect));
    let holds = |surroundings: &mut Surroundings, result: &CheckResult| {
        result.checked.as_ref().is_ok_and(|checked| checked.answers.hold_for(declared, surroundings))
    };
    ByAddress(db.shared().checked.share(key, surroundings, holds, |surroundings| {
        let checked = catch_fault(format_args!("checking `{}`", declared.header.name), || {
            let known = || scope.program.as_ref()?.checked_before(declared.job.as_ref()?);
            let check = || {
                known()
                    .unwrap_or_else(|| Arc::new(parse::check(item, declared, scope.dialect, &surroundings)))
            };
            db.shared().meter.record(Phase::Check, Some(&declared.header), check)
        });
        db.shared().meter.add_effort(item.tokens.len());
        let is_shareable = checked.as_ref().is_ok_and(|checked| !checked.answers.reads_bodies());
        CheckResult {
            checked: checked.clone().map(|whole| whole.outline().map_or(whole, Arc::new)),
            whole: Mutex::new(checked.ok()),
            keeps_code: false.into(),
            is_worth_summarizing: OnceLock::new(),
            item: item.0.clone(),
            is_shareable,
            lints: BodyLints::default(),
        }
    }))
}

impl CheckResult {
    /// For one that the compiler has not failed on. Code that was released is checked again.
    pub fn whole(&self) -> Arc<Checked> {
        let outline = self.checked.as_ref().expect("a fault has no tree to read");
        self.whole.lock().get_or_insert_with(|| Arc::new(parse::check_again(&self.item, outline))).clone()
    }

    /// For one that has been lowered.
    pub fn release_code(&self) {
        let is_outline =
            |whole: &mut _| self.checked.as_ref().is_ok_and(|outline| !Arc::ptr_eq(outline, whole));
        let can_go = self.whole.lock().as_mut().is_some_and(is_outline);
        if can_go && !self.keeps_code.load(Ordering::Relaxed) {
            self.is_worth_summarizing();
            self.whole.lock().take();
        }
    }

    pub fn is_worth_summarizing(&self) -> bool {
        *self
            .is_worth_summarizing
            .get_or_init(|| self.checked.is_ok() && lint::is_worth_summarizing(&self.whole()))
    }

    /// What the passes that give the wanted warnings find in it.
    pub fn body_lints(&self, wanted: Warnings) -> Vec<&Lint> {
        match self.checked {
            Ok(_) if wanted != Warnings::default() => {
                self.lints.get(|| self.whole(), &self.item.tokens, wanted)
            }
            _ => Vec::new(),
        }
    }

    /// The same for the lints that read more of the file scope than the definition asked of it. They are not kept.
    pub fn scope_lints(&self, view: View, wanted: Warnings) -> Vec<Lint> {
        match &self.checked {
            Ok(checked) if wanted != Warnings::default() => {
                let whole = || {
                    self.keeps_code.store(true, Ordering::Relaxed);
                    self.whole()
                };
                lint::against_scope(checked, whole, &self.item.tokens, view, wanted)
            }
            _ => Vec::new(),
        }
    }
}

/// The calls are few and the same from one edit to the next, so they are never collected.
#[salsa::interned(revisions = usize::MAX)]
struct BuiltinCall<'db> {
    #[returns(copy)]
    function: BuiltinFunction,
    arguments: Vec<Argument>,
    dialect: Dialect,
}

#[salsa::tracked]
fn builtin<'db>(db: &'db dyn Db, call: BuiltinCall<'db>) -> Resolution {
    builtins::resolve(call.function(db), call.arguments(db), call.dialect(db))
}

/// What a body sees: the file scope up to itself, and the builtins through their query.
pub(super) struct Surroundings<'db> {
    db: &'db dyn Db,
    unit: Unit,
    view: View<'db>,
    dialect: Dialect,
}

impl<'db> Surroundings<'db> {
    pub fn new(db: &'db dyn Db, unit: Unit, scope: &'db FileScope, definition: u32) -> Self {
        Self { db, unit, view: scope.view(definition), dialect: scope.dialect }
    }
}

impl Host for Surroundings<'_> {
    fn view(&self) -> View<'_> {
        self.view
    }

    fn builtin(&self, function: BuiltinFunction, arguments: &[Argument]) -> Resolution {
        builtin(self.db, BuiltinCall::new(self.db, function, arguments, self.dialect)).clone()
    }

    fn item(&self, position: u32) -> Arc<Item> {
        segments(self.db, self.unit).item(position).clone()
    }

    fn edition(&self) -> u64 {
        segments(self.db, self.unit).edition
    }
}
