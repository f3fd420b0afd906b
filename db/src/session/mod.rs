//! The one public door to the compiler.

mod caching;
mod editing;
mod needs;

use std::any::Any;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::Setter;
use spvc_backend::ModuleKind;

use crate::cache::clean_definitions;
use crate::driver::compile;
use crate::driver::link::LinkedUnit;
use crate::driver::workers::Workers;
use crate::input::files::{self, File, Spelled, Text};
use crate::interruption::{catch_cancellation, catch_fault};
use crate::queries::database::{Database, Db};
use crate::queries::{self, Unit};
use crate::{Cache, Cancelled, Canceller, Compilation, FunctionCounts, Listing, Options, Profile, cache};

/// Compiles units, and remembers its work so that the next build redoes only what an edit outdates.
///
/// It reads each file once. Tell it of changes with [`Session::reload`] or [`Session::set_file`].
pub struct Session {
    db: Database,
    workers: Workers,
    units: FxHashMap<UnitId, Member>,
    linked_units: FxHashMap<UnitId, LinkedUnit>,
    next_id: usize,
    /// The inputs of removed units.
    spare_units: Vec<Unit>,
    cache: Option<Cache>,
    /// The files whose text is not the disk's.
    given_files: FxHashSet<File>,
}

struct Member {
    unit: Unit,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    /// The latest compilation with its inputs, until one of those changes.
    current: Option<(Arc<Compilation>, Vec<Spelled>)>,
    source: Source,
    /// The definitions that the latest compilation took the disk cache's word for, and did not check.
    trusted: FxHashSet<u32>,
    /// What the last build without errors took from the store, so that mending a mistake is cheap.
    last_good: Vec<Arc<dyn Any + Send + Sync>>,
}

/// Where a unit's latest compilation came from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Source {
    #[default]
    Nowhere,
    /// The queries have not seen the unit yet.
    Cache,
    Queries,
}

/// A main file with its options.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnitId(usize);

/// What a unit is compiled to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Output {
    /// One complete module with all the kernels and no exports.
    Program,
    /// A complete module for each kernel. Kernels that share a writable variable share a module.
    ProgramPerKernel,
    /// One module that keeps its exports and may have imports.
    Object,
    /// No module, but the diagnostics of a [program](Self::Program). Only such a unit sees the editor's
    /// [buffers](Session::set_buffer), so unsaved text never reaches a module. It shares its work with all others.
    Editor,
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

impl Session {
    pub fn new() -> Self {
        Self {
            db: Database::new(salsa::Storage::default()),
            workers: Workers::default(),
            units: FxHashMap::default(),
            linked_units: FxHashMap::default(),
            next_id: 0,
            spare_units: Vec::new(),
            cache: None,
            given_files: FxHashSet::default(),
        }
    }

    /// The default is one thread for each processor. A small build starts none.
    pub fn set_threads(&mut self, threads: NonZeroUsize) {
        self.workers = Workers::new(threads);
    }

    /// Adds a unit: a source, a SPIR-V module or its assembly text. Nothing is read until it is compiled.
    pub fn add_unit(&mut self, path: impl Into<PathBuf>, options: Options, output: Output) -> UnitId {
        let path = path.into();
        let options = options.for_source(&path);
        let unit = match self.spare_units.pop() {
            Some(unit) => self.reset(unit, path, options, output),
            None => Unit::new(&self.db, path, options, output),
        };
        let id = self.fresh_id();
        self.units.insert(id, Member { unit, memory: Mutex::default() });
        id
    }

    /// Adds a unit that is linked from several inputs, each with its own options. With [`Output::Object`] it is a
    /// library, which keeps their exports. Otherwise it is one program.
    ///
    /// ```
    /// # use spvc_db::{Options, Output, Session};
    /// let mut session = Session::new();
    /// session.set_file("main.cl", "int twice(int); kernel void run(global int *x) { *x = twice(*x); }");
    /// session.set_file("twice.cl", "int twice(int x) { return 2 * x; }");
    /// let inputs = ["main.cl", "twice.cl"].map(|path| (path, Options::default()));
    /// let unit = session.add_linked_unit(inputs, Output::Program);
    /// assert_eq!(session.compile(unit)?.modules[0].kernels[0].name, "run");
    /// # Ok::<(), spvc_db::Cancelled>(())
    /// ```
    pub fn add_linked_unit(
        &mut self,
        inputs: impl IntoIterator<Item = (impl Into<PathBuf>, Options)>,
        output: Output,
    ) -> UnitId {
        let parts =
            inputs.into_iter().map(|(path, options)| self.add_unit(path, options, Output::Object)).collect();
        let kind = if output == Output::Object { ModuleKind::Object } else { ModuleKind::Program };
        let id = self.fresh_id();
        self.linked_units.insert(id, LinkedUnit::new(parts, kind));
        id
    }

    /// The unit itself, or the parts that it is linked from. None if it is gone.
    fn members_of<'a>(&'a self, unit: &'a UnitId) -> impl Iterator<Item = &'a Member> {
        let parts = self.linked_units.get(unit).map_or(std::slice::from_ref(unit), |linked| &linked.parts);
        parts.iter().filter_map(|part| self.units.get(part))
    }

    fn fresh_id(&mut self) -> UnitId {
        self.next_id += 1;
        UnitId(self.next_id)
    }

    /// Forgets a unit, and all the work that no other unit shares.
    pub fn remove_unit(&mut self, unit: UnitId) {
        if let Some(linked) = self.linked_units.remove(&unit) {
            return linked.parts.into_iter().for_each(|part| self.remove_unit(part));
        }
        let Some(Member { unit, .. }) = self.units.remove(&unit) else { return };
        // A memo is freed only when it is replaced, so the unit is built once more, from no file.
        self.reset(unit, PathBuf::new(), Options::default(), Output::Program);
        queries::definitions(&self.db, unit);
        queries::modules(&self.db, unit);
        self.spare_units.push(unit);
    }

    fn reset(&mut self, unit: Unit, path: PathBuf, options: Options, output: Output) -> Unit {
        unit.set_path(&mut self.db).to(path);
        unit.set_options(&mut self.db).to(options);
        unit.set_output(&mut self.db).to(output);
        _ = unit.set_drafts(&mut self.db).to(None);
        unit.set_linked_into(&mut self.db).to(None);
        unit
    }

    /// Gives a file's contents from memory, in place of whatever the disk has, until it is reloaded.
    pub fn set_file(&mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        let text = files::decode(&contents.into());
        let file = self.db.shared().files.get_or_add(&self.db, path.as_ref(), |_| text.clone());
        self.given_files.insert(file);
        self.update(file, text);
    }

    /// Reads a file from disk again, if any unit has read it or looked for it. Returns whether it changed.
    pub fn reload(&mut self, path: impl AsRef<Path>) -> bool {
        let Some(file) = self.db.shared().files.get(path.as_ref()) else { return false };
        self.given_files.remove(&file);
        self.update(file, files::read(file.path(&self.db)))
    }

    /// Reloads every file.
    pub fn reload_all(&mut self) {
        self.given_files.clear();
        for file in self.db.shared().files.all() {
            self.update(file, files::read(file.path(&self.db)));
        }
    }

    fn update(&mut self, file: File, text: Text) -> bool {
        let has_changed = *file.text(&self.db) != text;
        if has_changed {
            _ = file.set_text(&mut self.db).to(text);
            self.outdate_readers(|_, _, input| input == file);
        }
        has_changed
    }

    /// `sees_change` is given a unit's output and each of its inputs.
    fn outdate_readers(&mut self, sees_change: impl Fn(&Database, Output, File) -> bool) {
        for member in self.units.values_mut() {
            let output = member.unit.output(&self.db);
            let current = &mut member.memory.get_mut().current;
            current.take_if(|(_, inputs)| inputs.iter().any(|input| sees_change(&self.db, output, input.0)));
        }
    }

    pub(crate) fn database(&self) -> &Database {
        &self.db
    }

    pub(crate) fn input_of(&self, unit: UnitId) -> Unit {
        self.units.get(&unit).expect("the unit is in this session").unit
    }

    /// Compiles one unit.
    ///
    /// # Panics
    ///
    /// If the unit is not in this session.
    pub fn compile(&mut self, unit: UnitId) -> Result<Arc<Compilation>, Cancelled> {
        let result = Mutex::new(None);
        self.compile_all(&[unit], |_, compilation| *result.lock() = Some(compilation.clone()))?;
        result.into_inner().ok_or(Cancelled)
    }

    /// Compiles units side by side, and calls `done` from any thread as each is ready. A unit none of whose
    /// files has changed costs nothing, and gives the same `Arc` as before.
    ///
    /// # Panics
    ///
    /// If a unit is not in this session.
    pub fn compile_all(
        &mut self,
        units: &[UnitId],
        done: impl Fn(UnitId, &Arc<Compilation>) + Sync,
    ) -> Result<(), Cancelled> {
        let (members, workers, cache) = (&self.units, &self.workers, self.cache.as_ref());
        let linked_units = &self.linked_units;
        self.db.shared().canceller.take();
        catch_cancellation(|| {
            workers.for_each(&self.db, units, |db, id| {
                let member = |id| members.get(id).expect("the unit is in this session");
                let Some(linked) = linked_units.get(id) else {
                    return done(*id, &member(id).compile(db, workers, cache));
                };
                let parts: Vec<&Member> = linked.parts.iter().map(member).collect();
                workers.for_each(db, &parts, |db, part| _ = part.compile(db, workers, cache));
                let units: Vec<Unit> = parts.iter().map(|part| part.unit).collect();
                done(
                    *id,
                    &linked.link(
                        db,
                        &units,
                        parts.iter().map(|part| part.compile(db, workers, cache)).collect(),
                    ),
                );
            });
        })
    }

    /// Runs the preprocessor alone over a unit. The compilation has its diagnostics and its files.
    ///
    /// # Panics
    ///
    /// If the unit is linked, or is not in this session.
    pub fn preprocess(&mut self, unit: UnitId, listing: Listing) -> Result<(String, Compilation), Cancelled> {
        let member = self.units.get(&unit).expect("the unit is in this session");
        self.db.shared().canceller.take();
        catch_cancellation(|| crate::driver::listing::unit(&self.db, member.unit, listing))
    }

    /// The work done since the last call.
    pub fn take_counts(&mut self) -> FunctionCounts {
        std::mem::take(&mut self.db.shared().counts.lock())
    }

    /// From now on, notes what [`Session::take_profile`] gives.
    pub fn start_profiling(&mut self) {
        self.db.shared().profiler.start();
    }

    /// The work done since the last call, in detail. It is empty unless profiling was started.
    pub fn take_profile(&mut self) -> Profile {
        self.db.shared().profiler.take()
    }

    pub fn canceller(&self) -> Canceller {
        self.db.shared().canceller.clone()
    }
}

impl Member {
    fn compile(&self, db: &Database, workers: &Workers, cache: Option<&Cache>) -> Arc<Compilation> {
        if let Some((compilation, _)) = &self.memory.lock().current {
            return compilation.clone();
        }
        // After an edit the queries are the quicker way, and must be kept warm for the next.
        let cache = cache.filter(|_| {
            self.memory.lock().source == Source::Nowhere && self.unit.output(db) != Output::Editor
        });
        if let Some((compilation, inputs)) = cache.and_then(|cache| cache::load(cache, db, self.unit)) {
            let mut memory = self.memory.lock();
            memory.source = Source::Cache;
            memory.current = Some((compilation.clone(), inputs));
            return compilation;
        }
        // Compiling meets the same fault again, and reports it.
        let load = |cache| {
            catch_fault(format_args!("reading the cache"), || clean_definitions::load(cache, db, self.unit))
                .ok()
        };
        self.run_queries(db, workers, cache.and_then(load).unwrap_or_default())
    }

    fn run_queries(&self, db: &Database, workers: &Workers, trusted: FxHashSet<u32>) -> Arc<Compilation> {
        let mut outcome = compile::unit(db, workers, self.unit, &trusted);
        let mut memory = self.memory.lock();
        // What the cache gave keeps its address, by which callers know that nothing changed.
        if let Some((compilation, _)) = &memory.current {
            outcome.compilation = compilation.clone();
        }
        (memory.source, memory.trusted) = (Source::Queries, trusted);
        memory.current = outcome.inputs.map(|inputs| (outcome.compilation.clone(), inputs));
        if !outcome.compilation.has_errors() {
            memory.last_good = outcome.results;
        }
        outcome.compilation
    }
}
