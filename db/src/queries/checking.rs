//! From items to code: the file scope, and the queries that work on one function or variable.

use std::sync::{Arc, OnceLock};

use spvc_backend::Fragment;
use spvc_backend::lint::{Summary, summarize};
use spvc_frontend::builtins::{self, Argument, BuiltinFunction, Resolution};
use spvc_frontend::diagnostic::{Diagnostic, Warnings};
use spvc_frontend::dialect::{CodeOptions, Dialect};
use spvc_frontend::fingerprint::Fingerprint;
use spvc_frontend::lint::{BodyLints, is_worth_summarizing};
use spvc_frontend::scope::cpp::Program;
use spvc_frontend::scope::{Definition as Declared, Entity, Environment, FileScope, Tag, View};
use spvc_frontend::syntax::{Item, Symbol};
use spvc_frontend::tree::Checked;
use spvc_frontend::types::{Record, RecordId};
use spvc_frontend::{lower, parse};

use super::Unit;
use super::preprocessing::{heads, pieces};
use crate::interruption::{Fault, catch_fault};
use crate::queries::database::Db;
use crate::queries::database::profile::Stage;

#[salsa::tracked(no_eq)]
pub(crate) fn scope(db: &dyn Db, unit: Unit) -> FileScope {
    let items = heads(db, unit).items().inspect(|item| db.shared().add_effort(item.head().len()));
    db.shared().profiler.record(Stage::Declare, None, || parse::declare(items, unit.options(db).dialect))
}

/// A shared result. The store gives equal results one address.
pub(crate) struct ByAddress<T>(Arc<T>);

impl<T> ByAddress<T> {
    pub fn new(shared: Arc<T>) -> Self {
        Self(shared)
    }
}

impl<T> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> std::ops::Deref for ByAddress<T> {
    type Target = Arc<T>;

    fn deref(&self) -> &Arc<T> {
        &self.0
    }
}

/// A function or variable of one unit. It is known by its name, so it outlives edits.
#[salsa::tracked]
pub(crate) struct Definition<'db> {
    #[returns(copy)]
    unit: Unit,
    #[returns(copy)]
    linkage_name: Symbol,
    /// An index into [`FileScope::definitions`].
    #[tracked]
    #[returns(copy)]
    index: u32,
    #[tracked]
    item: ByAddress<Item>,
    /// One that is made on demand is not in the file scope, and has no index there.
    #[tracked]
    instance: Option<Declared>,
}

impl<'db> Definition<'db> {
    pub fn declared(self, db: &'db dyn Db) -> &'db Declared {
        let written = || &scope(db, self.unit(db)).definitions[self.index(db) as usize];
        self.instance(db).as_ref().unwrap_or_else(written)
    }
}

/// In the order of [`FileScope::definitions`]. Those after a fatal error are left out: nothing that is found in
/// them would be shown.
#[salsa::tracked]
pub(crate) fn definitions(db: &dyn Db, unit: Unit) -> Vec<Definition<'_>> {
    let preprocessed = pieces(db, unit);
    let fatal = preprocessed.problems().find(|(_, _, problem)| problem.is_fatal);
    let end = fatal.map_or(u32::MAX, |(place, ..)| place.item);
    let listed = scope(db, unit).definitions.iter().take_while(|definition| definition.item < end);
    let tracked = listed.zip(0..).map(|(definition, index)| {
        let item = ByAddress(preprocessed.item(definition.item).clone());
        Definition::new(db, unit, definition.header.linkage_name, index, item, None)
    });
    tracked.collect()
}

/// One definition, for all the units in which it means the same.
pub(crate) struct Compiled {
    pub checked: Result<Checked, Fault>,
    tokens: usize,
    fragment: OnceLock<Result<Fragment, Fault>>,
    export: OnceLock<Box<Result<Fragment, Fault>>>,
    lints: BodyLints,
    pub summary: OnceLock<Box<Summary>>,
}

#[salsa::tracked(returns(deref))]
pub(crate) fn check<'db>(db: &'db dyn Db, definition: Definition<'db>) -> ByAddress<Compiled> {
    let (item, index) = (definition.item(db), definition.index(db));
    let unit = definition.unit(db);
    let scope = scope(db, unit);
    let declared = definition.instance(db).as_ref().unwrap_or_else(|| &scope.definitions[index as usize]);
    let surroundings = Surroundings::new(db, unit, scope, index);

    let key = Fingerprint::of(&(item.fingerprint, declared.fingerprint, scope.dialect));
    let holds = |surroundings: &mut Surroundings, compiled: &Compiled| {
        compiled.checked.as_ref().is_ok_and(|checked| checked.answers.hold_for(declared, surroundings))
    };
    ByAddress(db.shared().definitions.share(key, surroundings, holds, |surroundings| {
        let checked = catch_fault(format_args!("checking `{}`", declared.header.name), || {
            let function = declared.header.is_function().then_some(declared.header.name);
            let check = || parse::check(item, declared, scope.dialect, &surroundings);
            db.shared().profiler.record(Stage::Check, function, check)
        });
        db.shared().counts.lock().checked += usize::from(declared.header.is_function());
        db.shared().add_effort(item.tokens.len());
        Compiled {
            checked,
            tokens: item.tokens.len(),
            fragment: OnceLock::new(),
            export: OnceLock::new(),
            lints: BodyLints::default(),
            summary: OnceLock::new(),
        }
    }))
}

/// What the passes that give the wanted warnings find in a definition.
pub(crate) fn lints<'db>(
    db: &'db dyn Db,
    definition: Definition<'db>,
    wanted: Warnings,
) -> Vec<&'db Diagnostic> {
    let compiled = check(db, definition);
    let Ok(checked) = &compiled.checked else { return Vec::new() };
    compiled.lints.get(checked, &definition.item(db).tokens, wanted).collect()
}

impl Compiled {
    /// Lowers and emits a definition that has no errors. Both stages read nothing but the checked result, so
    /// they need no memo besides this one. The IR between them is not kept.
    pub fn fragment(&self, db: &dyn Db, unit: Unit) -> Result<&Fragment, &Fault> {
        let checked = self.checked.as_ref()?;
        let (name, functions) = (checked.header.name, usize::from(checked.header.is_function()));
        let fragment = self.fragment.get_or_init(|| {
            db.shared().add_effort(self.tokens);
            let (profiler, function) = (&db.shared().profiler, checked.header.is_function().then_some(name));
            let lower = || profiler.record(Stage::Lower, function, || lower::lower(checked));
            let lowered = catch_fault(format_args!("lowering `{name}`"), lower)?;
            db.shared().counts.lock().lowered += functions;
            let has_lines = checked.dialect.code.contains(CodeOptions::DEBUG_INFORMATION);
            let encode = if has_lines { spvc_backend::emit_with_lines } else { spvc_backend::emit };
            let emit = || profiler.record(Stage::Emit, function, || encode(&lowered));
            let emitted = catch_fault(format_args!("emitting `{name}`"), emit)?;
            db.shared().counts.lock().emitted += functions;
            if !unit.options(db).no_warnings && is_worth_summarizing(checked) {
                let summary = catch_fault(format_args!("analysing `{name}`"), || summarize(lowered))?;
                _ = self.summary.set(Box::new(summary));
            }
            Ok(emitted)
        });
        fragment.as_ref()
    }

    /// As [`Self::fragment`], for a variable that an object exports.
    pub fn export(&self, db: &dyn Db) -> Result<&Fragment, &Fault> {
        let checked = self.checked.as_ref()?;
        let fragment = self.export.get_or_init(|| {
            db.shared().add_effort(self.tokens);
            let profiler = &db.shared().profiler;
            Box::new(catch_fault(format_args!("lowering `{}`", checked.header.name), || {
                let lowered = profiler.record(Stage::Lower, None, || lower::lower_export(checked));
                profiler.record(Stage::Emit, None, || spvc_backend::emit(&lowered))
            }))
        });
        fragment.as_ref().as_ref()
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

impl Environment for Surroundings<'_> {
    fn name(&self, name: Symbol) -> Option<&Entity> {
        self.view.name(name)
    }

    fn tag(&self, tag: Symbol) -> Option<Tag> {
        self.view.tag(tag)
    }

    fn record(&self, id: RecordId) -> Option<&Arc<Record>> {
        self.view.record(id)
    }

    fn builtin(&self, function: BuiltinFunction, arguments: &[Argument]) -> Resolution {
        builtin(self.db, BuiltinCall::new(self.db, function, arguments, self.dialect)).clone()
    }

    fn program(&self) -> Option<&Program> {
        self.view.program()
    }

    fn item(&self, position: u32) -> Arc<Item> {
        pieces(self.db, self.unit).item(position).clone()
    }

    fn edition(&self) -> u64 {
        pieces(self.db, self.unit).edition
    }
}
