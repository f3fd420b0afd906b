//! Compiling through a session, which remembers each unit's latest compilation and the files behind it. salsa would
//! have to look at every memo of a unit to find it unchanged; this way an edit costs the other units nothing.

use std::any::Any;
use std::panic;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use spvc_frontend::diagnostic::errors;
use spvc_frontend::scope::Place;
use spvc_frontend::syntax::TokenIndex;

use super::Session;
use super::readers::Readers;
use crate::cache::{self, clean_definitions};
use crate::diagnostics::locate;
use crate::driver::link::{Linked, link_named};
use crate::driver::{compile, listing};
use crate::input::{Spelled, Unit};
use crate::interruption::{Fault, Interruption, catch_fault};
use crate::queries::{self, Database, Db, Linker, Trusted, VulkanLinker};
use crate::{
    Cache, Cancelled, Compilation, Diagnostic, Listing, Location, Module, Need, Options, Output, Stage,
    UnitId,
};

type Listed = (String, Compilation);

/// A unit's input, and what has come of it.
pub(super) struct Build {
    id: UnitId,
    pub unit: Unit,
    pub history: Mutex<History>,
    pub share: Mutex<Share>,
}

/// A unit's part of the tables, which is taken to be what it added when it was first used.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Share {
    #[default]
    Unused,
    Unmeasured,
    Entries(usize),
}

#[derive(Default)]
pub(super) struct History {
    /// The latest compilation with its inputs, until one of those changes.
    pub current: Option<(Arc<Compilation>, Vec<Spelled>)>,
    /// Where the latest one came from.
    pub source: Option<Source>,
    /// The latest one took the disk cache's word for some definitions, and did not check them.
    pub has_trusted_any: bool,
    /// Where the latest one's modules came from, unless that was the cache or an earlier database.
    pub linked: Option<Arc<queries::Linked>>,
    /// The latest one is known to outlive an edit that only moves tokens to other lines.
    pub ignores_line_numbers: bool,
    /// What the last build without errors took from the store, so that mending a mistake is cheap.
    last_good: Vec<Arc<dyn Any + Send + Sync>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Queries,
    /// The queries have not seen the latest edit, which changed no token.
    EarlierText,
    /// The queries have not seen the unit yet.
    Cache,
    /// Nor here, since the database has been renewed.
    EarlierDatabase,
}

impl Session {
    /// Compiles one unit.
    pub fn compile(&mut self, unit: UnitId) -> Result<Arc<Compilation>, Cancelled> {
        let result = Mutex::new(None);
        self.compile_all(&[unit], |_, compilation| *result.lock() = Some(compilation.clone()))?;
        result.into_inner().ok_or(Cancelled)
    }

    /// Compiles units side by side, and calls `done` from any thread as each is ready. A unit none of whose
    /// files has changed costs nothing, and gives the same `Arc` as before. A panic in `done` is passed on.
    pub fn compile_all(
        &mut self,
        units: &[UnitId],
        done: impl Fn(UnitId, &Arc<Compilation>) + Sync,
    ) -> Result<(), Cancelled> {
        self.compile_each(units, |db, id, build, compilation| {
            let Some(build) = build else { return done(id, &compilation) };
            let restored = catch_fault(format_args!("linking"), || build.restored(db, compilation));
            done(id, &restored.unwrap_or_else(|fault| Compilation::failed(Diagnostic::fault(fault)).into()));
        })
    }

    /// A unit that is linked from others, or is gone, has no build. The compilation of any other may be released.
    pub(super) fn compile_each(
        &mut self,
        units: &[UnitId],
        done: impl Fn(&Database, UnitId, Option<&Build>, Arc<Compilation>) + Sync,
    ) -> Result<(), Cancelled> {
        self.db.shared().canceller.take();
        let outcome = Self::guarded(&*self, |Self { given, cache, db, state }| {
            let compile = |db: &Database, build: &Build| build.compile(db, cache.as_ref(), &state.readers);
            let link = |db: &Database, id: UnitId| {
                let (parts, kind) = given.linked_units.get(&id)?;
                let builds: Vec<&Build> =
                    parts.iter().map(|part| state.builds.get(part)).collect::<Option<_>>()?;
                db.for_each(&builds, |db, part| _ = compile(db, part));
                let (units, parts): (Vec<_>, _) =
                    builds.iter().map(|part| (part.unit, compile(db, part))).unzip();
                let earlier = state.links.lock().remove(&id);
                let linked = Linked::new(db, &units, parts, *kind, earlier);
                Some(state.links.lock().entry(id).or_insert(linked).whole.clone())
            };
            db.for_each(units, |db, &id| {
                let build = state.builds.get(&id);
                let work = || build.map(|build| compile(db, build)).or_else(|| link(db, id));
                let compilation = match catch_fault(format_args!("compiling"), work) {
                    Ok(Some(compilation)) => compilation,
                    Ok(None) => Compilation::failed(Diagnostic::error(errors::unknown_unit())).into(),
                    Err(fault) => Compilation::failed(Diagnostic::fault(fault)).into(),
                };
                done(db, id, build, compilation);
            });
        });
        outcome.map_err(|interruption| match interruption {
            Interruption::Cancelled => Cancelled,
            Interruption::Panic(of_done) => panic::resume_unwind(of_done),
        })
    }

    /// As [`link`](crate::link), for the target that the options name. The objects may be of either target.
    ///
    /// ```
    /// # use spvc_db::{Options, Output, Session};
    /// let mut session = Session::new();
    /// session.set_file("a.cl", "kernel void a(global float *x) { *x = sin(*x); } kernel void b(global int *x) { *x = 1; }");
    /// let unit = session.add_unit("a.cl", Options::default(), Output::Object);
    /// let object = session.compile(unit)?;
    /// let options = Options::parse(["-target", "vulkan"])?;
    /// let linked = session.link(&[("a", &object.modules[0])], options, Output::ProgramPerKernel)?;
    /// assert_eq!(linked.modules.len(), 2);
    /// assert!(spvc_db::disassemble(&linked.modules[0].bytes)?.contains("GLCompute"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn link(
        &self,
        inputs: &[(&str, &Module)],
        options: Options,
        output: Output,
    ) -> Result<Compilation, Cancelled> {
        self.db.shared().canceller.take();
        let link = |session: &Self| {
            let options = options.for_source(Path::new(""), Path::to_owned);
            link_named(inputs, output, VulkanLinker::new(&session.db, [&options]))
        };
        Self::guarded(self, link).or_else(|interruption| match interruption {
            Interruption::Cancelled => Err(Cancelled),
            Interruption::Panic(payload) => {
                Ok(Compilation::failed(Diagnostic::fault(Fault::new("linking", payload))))
            }
        })
    }

    /// Runs the preprocessor alone over a unit that is not linked. The compilation has its diagnostics and its files.
    pub fn preprocess(&mut self, unit: UnitId, listing: Listing) -> Result<(String, Compilation), Cancelled> {
        self.list(unit, |db, unit| listing::preprocess(db, unit, listing))
    }

    /// Takes a unit of one source as far as a stage, and gives what that made as text.
    pub fn print(&mut self, unit: UnitId, stage: Stage) -> Result<(String, Compilation), Cancelled> {
        self.list(unit, |db, unit| listing::print(db, unit, stage))
    }

    fn list(&self, unit: UnitId, work: impl FnOnce(&Database, Unit) -> Listed) -> Result<Listed, Cancelled> {
        self.db.shared().canceller.take();
        let diagnostic = match Self::guarded(self, |session| Ok(work(&session.db, session.input_of(unit)?))) {
            Ok(Ok(listing)) => return Ok(listing),
            Ok(Err(message)) => Diagnostic::error(message),
            Err(Interruption::Cancelled) => return Err(Cancelled),
            Err(Interruption::Panic(payload)) => Diagnostic::fault(Fault::new("printing a unit", payload)),
        };
        Ok((String::new(), Compilation::failed(diagnostic)))
    }

    /// Where the source first needs something that the unit's latest compilation lists. The first request
    /// preprocesses a part of the unit again. `None` if no source is responsible, if that compilation is out of
    /// date, or on a cancellation.
    pub fn locate_need(&self, unit: UnitId, need: &Need) -> Option<Location> {
        let find =
            |session: &Self| session.builds_of(&unit).find_map(|build| build.locate(&session.db, need));
        Self::guarded(self, find).ok()?
    }
}

impl Build {
    pub fn new(id: UnitId, unit: Unit) -> Self {
        Self { id, unit, history: Mutex::default(), share: Mutex::default() }
    }

    /// The unit, for queries to be run on.
    pub fn start_using(&self) -> Unit {
        let mut share = self.share.lock();
        if *share == Share::Unused {
            *share = Share::Unmeasured;
        }
        self.unit
    }

    fn compile(&self, db: &Database, cache: Option<&Cache>, readers: &Mutex<Readers>) -> Arc<Compilation> {
        let is_first = match &*self.history.lock() {
            History { current: Some((compilation, _)), .. } => return compilation.clone(),
            history => history.source.is_none(),
        };
        let mut trusted = Trusted::default();
        // After an edit the queries are the quicker way, and must be kept warm for the next.
        if let Some(cache) = cache
            && is_first
            && self.unit.output(db) != Output::Editor
        {
            if let Some((compilation, inputs)) = cache::load(cache, db, self.unit) {
                readers.lock().set(self.id, &inputs);
                let mut history = self.history.lock();
                history.source = Some(Source::Cache);
                history.current = Some((compilation.clone(), inputs));
                return compilation;
            }
            // Compiling meets the same fault again, and reports it.
            let load = || clean_definitions::load(cache, db, self.unit);
            trusted = catch_fault(format_args!("reading the cache"), load).unwrap_or_default();
        }
        self.run_queries(db, trusted, readers)
    }

    pub fn run_queries(&self, db: &Database, trusted: Trusted, readers: &Mutex<Readers>) -> Arc<Compilation> {
        let mut outcome = compile::unit(db, self.start_using(), &trusted);
        readers.lock().set(self.id, outcome.inputs.as_deref().unwrap_or_default());
        let mut history = self.history.lock();
        // What the cache gave keeps its address, by which callers know that nothing changed.
        if let Some((compilation, _)) = &history.current {
            outcome.compilation = compilation.clone();
            if compilation.is_released() {
                outcome.linked.iter().for_each(|linked| linked.release());
            }
        }
        history.source = Some(Source::Queries);
        history.has_trusted_any = !trusted.is_empty();
        history.linked = outcome.linked;
        // Its buffer may depend on where a link leads, and a link that is repointed shows as an edit.
        history.ignores_line_numbers = outcome.ignores_line_numbers && self.unit.output(db) != Output::Editor;
        history.current = outcome.inputs.map(|inputs| (outcome.compilation.clone(), inputs));
        if !outcome.compilation.has_errors() {
            history.last_good = outcome.results;
        }
        outcome.compilation
    }

    fn locate(&self, db: &Database, wanted: &Need) -> Option<Location> {
        let compilation = self.history.lock().current.as_ref()?.0.clone();
        // The need of a linked module has no cause, but that of one of its parts has.
        let mut needs = compilation.modules.iter().flat_map(|module| &module.needs);
        let own = || needs.find(|need| need.capability == wanted.capability)?.cause.as_ref();
        let cause @ (definition, token) = wanted.cause.as_ref().or_else(own)?;
        let located = &compilation.located_causes.0;
        if let Some((_, location)) = located.lock().ok()?.iter().find(|(known, _)| known == cause) {
            return Some(location.clone());
        }
        let item = Linker::new(db, self.unit).item_of(definition)?;
        let location = locate::at(db, self.unit, Place { item, token: TokenIndex(*token) })?;
        located.lock().ok()?.push((cause.clone(), location.clone()));
        Some(location)
    }
}
