//! The one public door to the compiler.
//!
//! A session is what its user has given it, and a database that is worked out from that. The two are kept apart, so
//! that the database can be thrown away. Every call that does work on it passes through [`Session::guarded`].

mod caching;
mod compiling;
mod editor_queries;
mod files;
mod handing_over;
mod readers;
mod renewal;

use std::borrow::Borrow;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use salsa::{Database as _, Setter};
use spvc_backend::ModuleKind;
use spvc_frontend::diagnostic::{Message, errors};

use crate::driver::link::Linked;
use crate::input::{File, Text, Unit, UnitSettings};
use crate::interruption::{self, Interruption};
use crate::queries::{Database, Db, Workers, free_definitions, modules};
use crate::{Cache, Canceller, Disk, FileSystem, FunctionCounts, Options, Output, Profile, UnitId, editor};
use compiling::Build;
use readers::Readers;

/// Compiles units, and remembers its work so that the next build redoes only what an edit outdates.
///
/// It reads each file once. Tell it of changes with [`Session::reload`] or [`Session::set_file`]. Its memory stays in
/// proportion to its units however long it lives, and is all freed when it is dropped.
///
/// No method panics. A fault in the compiler comes back as a [diagnostic](crate::Severity::Fault) or an
/// [error](crate::EditorError::Fault), and so does a [`UnitId`] that was removed or is another session's.
pub struct Session {
    given: Given,
    cache: Option<Cache>,
    db: Database,
    state: State,
}

/// What the user has said. Nothing in it refers to the database.
#[derive(Default)]
struct Given {
    units: FxHashMap<UnitId, Arc<UnitSettings>>,
    /// The parts of each are among `units`.
    linked_units: FxHashMap<UnitId, (Vec<UnitId>, ModuleKind)>,
    /// These two go by the paths of their inputs.
    texts: FxHashMap<PathBuf, Text>,
    buffers: FxHashMap<PathBuf, Text>,
}

/// What goes with one database.
#[derive(Default)]
struct State {
    builds: FxHashMap<UnitId, Build>,
    readers: Mutex<Readers>,
    links: Mutex<FxHashMap<UnitId, Linked>>,
    /// salsa never frees an input, so those of removed units and forgotten files are emptied and used again.
    spare_units: Vec<Unit>,
    spare_files: Vec<File>,
    /// The size of the tables when they were last looked at.
    measured_size: usize,
    /// The most of that which the units have needed at one time.
    needed_size: usize,
    /// Each unit's share of it is known.
    has_all_shares: bool,
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

impl Session {
    /// One that looks on the disk for the files that it is not given.
    pub fn new() -> Self {
        Self::with_file_system(Disk)
    }

    /// One that looks nowhere but here. An empty [`MemoryFileSystem`](crate::MemoryFileSystem) leaves it only the text
    /// that it is given, whatever that tries to include.
    pub fn with_file_system(system: impl FileSystem + 'static) -> Self {
        let db = Database::new(salsa::Storage::default(), Arc::new(system));
        Self { given: Given::default(), cache: None, db, state: State::default() }
    }

    /// Runs the work of a public call, whether that has the session by `&` or by `&mut`. Nothing unwinds past this.
    fn guarded<S: Borrow<Self>, R>(session: S, work: impl FnOnce(S) -> R) -> Result<R, Interruption> {
        let tables = session.borrow().db.shared().tables.clone();
        interruption::catch(|| tables.enter(|| work(session)))
    }

    /// Runs a call that sets inputs. One that fails may have set only some, so the database is then replaced.
    fn change<R: Default>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        Self::guarded(&mut *self, work).unwrap_or_else(|_| {
            self.replace_database();
            R::default()
        })
    }

    /// Runs a call that brings new text, which is how a session ages.
    fn edit<R: Default>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        self.renew_if_old();
        self.change(work)
    }

    /// The default is one thread for each processor. A small build starts none.
    pub fn set_threads(&mut self, threads: NonZeroUsize) {
        self.db.workers = Arc::new(Workers::new(threads));
    }

    /// Adds a unit: a source, a SPIR-V module or its assembly text. Nothing is read until it is compiled.
    pub fn add_unit(&mut self, path: impl Into<PathBuf>, options: Options, output: Output) -> UnitId {
        self.add(path.into(), options, output, false)
    }

    fn add(&mut self, path: PathBuf, options: Options, output: Output, is_part: bool) -> UnitId {
        let id = UnitId::fresh();
        self.edit(|session| {
            let options = options.for_source(&path, |folder| session.db.shared().files.real_path(folder));
            let mut settings = UnitSettings::new(path, options, output);
            Arc::make_mut(&mut settings).is_part = is_part;
            session.given.units.insert(id, settings.clone());
            let build = Build::new(id, session.new_input(settings));
            session.state.builds.insert(id, build);
            session.state.has_all_shares = false;
        });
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
        let parts = inputs
            .into_iter()
            .map(|(path, options)| self.add(path.into(), options, Output::Object, true))
            .collect();
        let kind = if output == Output::Object { ModuleKind::Object } else { ModuleKind::Program };
        let id = UnitId::fresh();
        self.given.linked_units.insert(id, (parts, kind));
        id
    }

    /// Says that some units of [`Output::Editor`] are the inputs of one linked module. It is then no error for one of
    /// them to use what it does not define, and a [rename](Session::rename) must hold for the module too. It passes
    /// over a unit that is linked from others, or is not in this session.
    pub fn mark_linked(&mut self, units: &[UnitId]) {
        let module = Some(UnitId::fresh());
        for id in units {
            self.change(|session| {
                let settings = session.given.units.get_mut(id)?;
                Arc::make_mut(settings).linked_into = module;
                let build = session.state.builds.get_mut(id)?;
                build.history.get_mut().current = None;
                Some(build.unit.set_settings(&mut session.db).to(settings.clone()))
            });
        }
    }

    /// Forgets a unit, and all the work that no other unit shares. Its files stay: see [`Session::forget_file`].
    pub fn remove_unit(&mut self, unit: UnitId) {
        if let Some((parts, _)) = self.given.linked_units.remove(&unit) {
            self.state.links.get_mut().remove(&unit);
            parts.into_iter().for_each(|part| self.remove_unit(part));
        }
        self.given.units.remove(&unit);
        self.state.readers.get_mut().remove(unit);
        self.change(|session| session.state.builds.remove(&unit).map(|build| session.retire(build.unit)));
    }

    fn new_input(&mut self, settings: Arc<UnitSettings>) -> Unit {
        let Some(unit) = self.state.spare_units.pop() else { return Unit::new(&self.db, settings) };
        unit.set_settings(&mut self.db).to(settings);
        unit
    }

    /// A memo is freed only when it is replaced, so the unit is built once more, from no file.
    fn retire(&mut self, unit: Unit) {
        unit.set_settings(&mut self.db).to(UnitSettings::blank());
        free_definitions(&self.db, unit);
        modules(&self.db, unit);
        editor::outlines(&self.db, unit);
        self.state.spare_units.push(unit);
    }

    /// For a unit that has one main file.
    fn input_of(&self, unit: UnitId) -> Result<Unit, Message> {
        match self.state.builds.get(&unit) {
            Some(build) => Ok(build.start_using()),
            None if self.given.linked_units.contains_key(&unit) => Err(errors::not_one_source()),
            None => Err(errors::unknown_unit()),
        }
    }

    /// The unit's own, or those of the parts that it is linked from. None if it is gone.
    fn builds_of<'a>(&'a self, unit: &'a UnitId) -> impl Iterator<Item = &'a Build> {
        let parts = self.given.linked_units.get(unit).map_or(std::slice::from_ref(unit), |(parts, _)| parts);
        parts.iter().filter_map(|part| self.state.builds.get(part))
    }

    /// Frees the results that the latest builds have replaced. If nobody asks while there is time, the next edit does it.
    pub fn tidy(&mut self) {
        self.change(|session| session.db.trigger_lru_eviction());
    }

    /// The work done since the last call.
    pub fn take_counts(&mut self) -> FunctionCounts {
        self.db.shared().meter.take_counts()
    }

    /// From now on, notes what [`Session::take_profile`] gives.
    pub fn start_profiling(&mut self) {
        self.db.shared().meter.start_profiling();
    }

    /// The work done since the last call, in detail. It is empty unless profiling was started.
    pub fn take_profile(&mut self) -> Profile {
        self.db.shared().meter.take_profile()
    }

    pub fn canceller(&self) -> Canceller {
        self.db.shared().canceller.clone()
    }
}
