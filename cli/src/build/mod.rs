//! Keeps a project's modules in step with its sources. `build` and `check` take one step, and `watch` many.
//!
//! A step is [`Builder::replan`] or [`Builder::reload`] for what changed, then [`Builder::compile`], then
//! [`Builder::publish`]. After a plain edit, each of them touches only the units that read the file.

mod ahead;
mod cache_tasks;
mod explain;
mod graph;
mod progress;
mod unit;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;
use std::{io, mem};

use rustc_hash::{FxHashMap, FxHashSet};
use spvc_db::{Cancelled, Canceller, Compilation, Output, Session, UnitId};

use crate::arguments::{Arguments, Command};
use crate::output::{OutputFolder, Rendered};
use crate::project::{self, Layout, UnitPlan, Units};
use crate::report::{self, Format, Message, Rebuild, Result, Status, Timings};
use ahead::{Ahead, Attempt};
use cache_tasks::CacheTasks;
use explain::Cause;
pub use graph::{Graph, Presence};
use progress::Progress;
use unit::Unit;

pub struct Builder<'a> {
    arguments: &'a Arguments,
    pub session: Session,
    pub layout: Layout,
    /// Why there is no usable plan. The units of the last one wait, untouched.
    plan_error: Option<Message>,
    units: FxHashMap<UnitId, Unit>,
    by_name: BTreeMap<String, UnitId>,
    pub graph: Graph,
    /// `None` for `check`.
    pub outputs: Option<OutputFolder>,
    /// The revision of the graph whose files the writer of `outputs` spares.
    spared_revision: Option<u64>,
    to_compile: FxHashMap<UnitId, Cause>,
    to_publish: FxHashSet<UnitId>,
    failing: FxHashSet<UnitId>,
    /// What is gathered for the report since the last one.
    pending: Pending,
    /// The capabilities and the driver options that a summary has named.
    announced: FxHashSet<String>,
    cache_tasks: CacheTasks,
    /// The bytes of the units' modules that are in memory.
    held_bytes: usize,
    /// What has been written ahead for each unit, and is yet to be reported.
    written_ahead: FxHashMap<UnitId, Vec<Rebuild>>,
}

#[derive(Default)]
struct Pending {
    is_replanned: bool,
    compiled: Vec<(UnitId, Cause)>,
    timings: Timings,
}

impl<'a> Builder<'a> {
    pub fn new(arguments: &'a Arguments) -> Self {
        Self {
            arguments,
            session: arguments.new_session(),
            layout: Layout::default(),
            plan_error: None,
            units: FxHashMap::default(),
            by_name: BTreeMap::new(),
            graph: Graph::default(),
            outputs: None,
            spared_revision: None,
            to_compile: FxHashMap::default(),
            to_publish: FxHashSet::default(),
            failing: FxHashSet::default(),
            pending: Pending::default(),
            announced: FxHashSet::default(),
            cache_tasks: CacheTasks::default(),
            held_bytes: 0,
            written_ahead: FxHashMap::default(),
        }
    }

    pub fn canceller(&self) -> Canceller {
        self.session.canceller()
    }

    /// Reads `spvc.toml` and the folders again.
    pub fn replan(&mut self) {
        let start = Instant::now();
        let config_path = project::config_path(self.arguments);
        let mut is_changed = false;
        let units = project::plan(self.arguments, &config_path).and_then(|plan| {
            is_changed |= self.adopt_layout(plan.layout);
            plan.units
        });
        self.layout.config_path = config_path;
        let error = units.map(|units| is_changed |= self.adopt_units(units)).err();
        is_changed |= error != self.plan_error;
        self.plan_error = error;
        self.pending.is_replanned |= is_changed;
        self.update_graph();
        self.pending.timings.planning += start.elapsed();
    }

    fn adopt_units(&mut self, mut planned: Units) -> bool {
        let mut is_changed = false;
        for (name, id) in mem::take(&mut self.by_name) {
            let plan = planned.remove(&name);
            if plan.as_ref() == Some(&self.units[&id].plan) {
                self.by_name.insert(name, id);
                continue;
            }
            is_changed = true;
            self.remove_unit(id);
            if let Some(plan) = plan {
                self.add_unit(name, plan, Cause::Settings);
            }
        }
        is_changed |= !planned.is_empty();
        for (name, plan) in planned {
            self.add_unit(name, plan, Cause::New);
        }
        is_changed
    }

    fn add_unit(&mut self, name: String, plan: UnitPlan, cause: Cause) {
        let id = plan.add_to(&mut self.session);
        self.by_name.insert(name.clone(), id);
        self.units.insert(id, Unit::new(name, plan));
        self.to_compile.insert(id, cause);
    }

    fn remove_unit(&mut self, id: UnitId) {
        self.session.remove_unit(id);
        self.held_bytes -= self.units[&id].held_bytes();
        self.written_ahead.remove(&id);
        if let (Some(unit), Some(outputs)) = (self.units.remove(&id), &mut self.outputs) {
            outputs.claim(&unit.name, unit.plan.output, &[]);
        }
        self.to_compile.remove(&id);
        self.to_publish.remove(&id);
        self.failing.remove(&id);
        self.pending.compiled.retain(|(compiled, _)| *compiled != id);
    }

    fn adopt_layout(&mut self, layout: Layout) -> bool {
        let is_moved = self.arguments.command != Command::Check
            && self.outputs.as_ref().is_none_or(|outputs| outputs.path() != layout.out_dir);
        let is_changed = is_moved || layout.problems != self.layout.problems;
        if is_moved {
            // The folder is being left: a manifest that cannot be brought up to date there harms nothing.
            self.save_manifest();
            self.outputs = Some(OutputFolder::new(&layout.out_dir, self.arguments.workspace.clone()));
            self.spared_revision = None;
            self.to_publish.extend(self.units.keys());
        }
        self.layout = layout;
        is_changed
    }

    /// Reads a file again.
    pub fn reload(&mut self, path: &Path) {
        let start = Instant::now();
        let is_changed = self.session.reload(path);
        if let Some(outputs) = &mut self.outputs {
            outputs.writer.add_input(path);
        }
        // The session may have seen the change under another spelling, so the readers are asked in any case.
        let path: Arc<Path> = path.into();
        for &reader in self.graph.readers(&path) {
            let cause = self.to_compile.entry(reader).or_insert_with(|| Cause::File(path.clone()));
            if is_changed && let Cause::File(blamed) = cause {
                *blamed = path.clone();
            }
        }
        self.pending.timings.reading += start.elapsed();
    }

    /// Compiles the units that are out of date. After a cancellation, the next call carries on.
    pub fn compile(&mut self) -> Result<(), Cancelled> {
        if self.is_compiled() {
            return Ok(());
        }
        let start = Instant::now();
        let ids = self.in_order(self.to_compile.keys());
        let compiled = self.compile_units(&ids);
        self.pending.timings.compiling += start.elapsed();

        let mut reads_other_files = false;
        for (id, compilation) in compiled? {
            let unit = self.units.get_mut(&id).expect("only known units are compiled");
            let cause = self.to_compile.remove(&id).expect("each unit is compiled once");
            let is_new = !Arc::ptr_eq(&unit.compilation, &compilation);
            // An edit to a header leaves most of its readers as they were.
            if !is_new || !unit.has_same_outputs(&compilation) {
                self.to_publish.insert(id);
            }
            if is_new {
                reads_other_files |= !unit.reads_the_same_as(&compilation);
                if !compilation.has_errors() {
                    self.held_bytes -= unit.held_bytes();
                    unit.last_good = Some(compilation.clone());
                    self.held_bytes += unit.held_bytes();
                    unit.records.take_if(|_| !compilation.is_released());
                }
                unit.compilation = compilation;
                self.pending.compiled.push((id, cause));
                if !self.session.is_from_cache(id) {
                    self.cache_tasks.save_later(id);
                }
            }
        }
        if reads_other_files {
            self.update_graph();
        }
        Ok(())
    }

    /// Whether [`Self::compile`] has nothing to do.
    pub fn is_compiled(&self) -> bool {
        self.to_compile.is_empty() || self.plan_error.is_some()
    }

    /// The one place where a project's units are compiled.
    fn compile_units(&mut self, ids: &[UnitId]) -> Result<Vec<(UnitId, Arc<Compilation>)>, Cancelled> {
        let progress = Progress::new(ids.len());
        self.spare_inputs();
        let ahead = Ahead::new(self.held_bytes, self.outputs.as_mut());
        let compiled = self.session.hand_over(ids, |id, compilation| {
            progress.advance(&self.units[&id].name);
            let unit = &self.units[&id];
            let is_split = |other| self.units[&other].plan.output == Output::ProgramPerKernel;
            ahead.take(id, unit, compilation, || ahead::may_clash(&unit.name, &self.by_name, is_split))
        });
        for Attempt { unit, records, news } in ahead.into_attempts() {
            self.units.entry(unit).and_modify(|unit| unit.records = records);
            self.written_ahead.entry(unit).or_default().push(news);
            self.to_publish.insert(unit);
        }
        compiled
    }

    fn update_graph(&mut self) {
        let units = self.by_name.values().map(|id| (*id, &self.units[id]));
        self.graph.update(units.clone());
        let includers = graph::includers(units);
        for (id, unit) in &mut self.units {
            let includer = includers.get(id);
            if unit.includer.as_ref() != includer {
                unit.includer = includer.cloned();
                self.to_publish.insert(*id);
            }
        }
    }

    /// Whether the plan or any unit has changed since the last [`Self::publish`].
    pub fn has_news(&self) -> bool {
        self.pending.is_replanned || !self.pending.compiled.is_empty()
    }

    /// How many units [`Self::publish`] will come to, unless someone else has changed the output folder.
    pub fn count_to_publish(&self) -> usize {
        self.to_publish.len()
    }

    /// Writes and removes modules, and tells all that happened since `start`.
    pub fn publish(&mut self, start: Instant) -> Rebuild {
        let mut rebuild = Rebuild::new(start, self.arguments.command == Command::Check);
        let pending = mem::take(&mut self.pending);
        if let Some(error) = &self.plan_error {
            rebuild.add_problems([error.clone()]);
            return rebuild;
        }
        let writing = Instant::now();
        if let Err(error) = self.prepare_outputs(pending.is_replanned, &mut rebuild) {
            self.pending.is_replanned = pending.is_replanned;
            rebuild.add_problems([error]);
            return rebuild;
        }
        if pending.is_replanned {
            rebuild.add_problems(self.layout.problems.iter().cloned());
        } else {
            rebuild.standing_errors =
                self.layout.problems.iter().filter(|problem| problem.is_error()).count();
        }
        let to_publish = mem::take(&mut self.to_publish);
        for id in self.in_order(&to_publish) {
            self.publish_unit(id, &mut rebuild);
            self.announce_needs(id, &mut rebuild);
        }
        if let Some(outputs) = &mut self.outputs {
            outputs.leave(&mut rebuild);
        }

        // A build that was cancelled may have written a module too.
        let mut seen = FxHashSet::default();
        rebuild.written.retain(|path| seen.insert(path.clone()));
        rebuild.kernels.sort();
        rebuild.kernels.dedup();
        rebuild.standing_errors += self.failing.iter().map(|id| self.units[id].error_count()).sum::<usize>();
        rebuild.failing = self.in_order(&self.failing).iter().map(|id| self.units[id].plan.label()).collect();
        rebuild.functions = self.session.take_counts();
        rebuild.profile = self.session.take_profile();
        rebuild.timings = Timings { writing: writing.elapsed(), ..pending.timings };
        if self.arguments.explain {
            rebuild.explanation = self.explain(pending, &rebuild.profile);
        }
        rebuild
    }

    /// Tells the user of a rebuild. It fails if the reader of the events has gone.
    pub fn report(&self, rebuild: &Rebuild) -> io::Result<()> {
        report::finished(rebuild, self.arguments.format, self.arguments.timings, &self.layout.roots)
    }

    /// Frees what the latest rebuild has replaced, in memory and on disk.
    pub fn tidy(&mut self) {
        self.outputs.iter_mut().for_each(|outputs| outputs.writer.free_replaced());
        self.session.tidy();
    }

    /// Tells the writer which files the project is known to read.
    fn spare_inputs(&mut self) {
        let Some(outputs) = &mut self.outputs else { return };
        if self.spared_revision != Some(self.graph.revision) {
            self.spared_revision = Some(self.graph.revision);
            outputs.writer.set_inputs(self.graph.found().chain(&self.arguments.response_files));
            let settings = [&self.layout.config_path].into_iter().chain(&self.layout.device_info);
            settings.for_each(|path| outputs.writer.add_input(path));
        }
    }

    /// Enters the output folder, settles which units are to be published, and removes those that are gone.
    fn prepare_outputs(&mut self, is_replanned: bool, rebuild: &mut Rebuild) -> Result<()> {
        self.spare_inputs();
        let Some(outputs) = &mut self.outputs else { return Ok(()) };
        let mut rivals = Vec::new();
        for unit in self.to_publish.iter().map(|id| &self.units[id]) {
            let modules = unit.last_good_modules().unwrap_or_default();
            rivals.extend(outputs.claim(&unit.name, unit.plan.output, modules));
        }
        self.to_publish.extend(rivals.iter().map(|name| self.by_name[name]));

        let is_disturbed = outputs.enter()?;
        outputs.spare_unless_own(&self.layout.idle_sources);
        if is_disturbed {
            self.to_publish.extend(self.units.keys());
        }
        if is_replanned || is_disturbed {
            // A search that failed, perhaps for a misspelt path, does not show that a unit is gone.
            let has_failed = self.layout.problems.iter().any(|problem| problem.is_error());
            let origins = if has_failed { &[][..] } else { &self.layout.origins };
            outputs.remove_departed(origins, |name| self.by_name.contains_key(name), rebuild);
        }
        Ok(())
    }

    fn write_modules(&mut self, id: UnitId, rebuild: &mut Rebuild) -> Result<()> {
        let (Some(outputs), unit) = (&mut self.outputs, &self.units[&id]) else { return Ok(()) };
        if let Some((path, names)) = outputs.claims.conflict(&unit.name) {
            let mut labels: Vec<String> =
                names.iter().map(|name| self.units[&self.by_name[name]].plan.label()).collect();
            labels.sort();
            let rivals = match names.iter().all(|name| *name == unit.name) {
                true => format!("two kernels of `{}`", labels[0]),
                false => format!("`{}` and `{}`", labels[0], labels[labels.len() - 1]),
            };
            let path = outputs.path().join(path);
            return Err(Message::error(format!("{rivals} would both become `{}`", path.display())));
        }
        if unit.records().is_some_and(|records| outputs.confirm(&unit.name, &unit.plan, records)) {
            return Ok(());
        }
        let restored;
        let modules = match unit.last_good.as_ref().filter(|last| last.is_released() && !unit.is_fragment()) {
            None => unit.last_good_modules(),
            Some(_) if unit.compilation.has_errors() => None,
            Some(_) => {
                restored = compile_to_the_end(&mut self.session, id);
                Some(&*restored.modules)
            }
        };
        let Some(modules) = modules else {
            outputs.claim(&unit.name, unit.plan.output, &[]);
            outputs.keep(&unit.name);
            return Ok(());
        };
        outputs.publish(&unit.name, &unit.plan, &Rendered::all(&unit.name, &unit.plan, modules)?, rebuild)
    }

    /// Whether files that this build wrote have been deleted, and a rebuild would bring them back.
    pub fn has_lost_outputs(&mut self) -> bool {
        self.plan_error.is_none() && self.outputs.as_mut().is_some_and(OutputFolder::has_lost_files)
    }

    /// Makes the next [`Self::publish`] look at every file in the output folder.
    pub fn doubt_outputs(&mut self) {
        self.outputs.iter_mut().for_each(OutputFolder::doubt);
    }

    fn publish_unit(&mut self, id: UnitId, rebuild: &mut Rebuild) {
        for ahead in self.written_ahead.remove(&id).into_iter().flatten() {
            rebuild.written.extend(ahead.written);
            rebuild.kernels.extend(ahead.kernels);
        }
        let written = self.write_modules(id, rebuild);
        let unit = self.units.get_mut(&id).expect("only known units are published");
        let mut messages = unit.diagnostics();
        if let Err(error) = written {
            messages.push(error);
            // The cause lies outside the sources, so every rebuild tries again.
            self.to_publish.insert(id);
        }
        if messages.iter().any(|message| message.is_error()) {
            self.failing.insert(id);
        } else {
            self.failing.remove(&id);
        }
        if messages != unit.messages {
            unit.messages = messages;
            rebuild.reports.push(unit.report());
        }
    }

    /// Finding a line is costly, so each capability is named once, and only where a summary is printed.
    fn announce_needs(&mut self, id: UnitId, rebuild: &mut Rebuild) {
        let modules = self.units[&id].modules().filter(|_| self.arguments.format != Format::Json);
        let mut is_new =
            |name: &String| !self.announced.contains(name) && self.announced.insert(name.clone());
        for module in modules.into_iter().flatten() {
            for need in module.needs.iter().filter(|need| is_new(&need.capability)) {
                rebuild.needs.push((need.clone(), self.session.locate_need(id, need)));
            }
            let options = module.requirements.build_options.iter();
            rebuild.driver_options.extend(options.filter(|option| is_new(option)).cloned());
        }
    }

    /// Brings the manifest's hashes up to date, which a plain edit leaves for later.
    pub fn save_manifest(&mut self) -> Option<Message> {
        self.outputs.as_mut()?.save_manifest().err()
    }

    pub fn status(&self, rebuild: &Rebuild) -> Status {
        let messages = self.failing.iter().flat_map(|id| &self.units[id].messages).chain(&rebuild.problems);
        messages.map(Message::status).max().unwrap_or(Status::Success)
    }

    /// The paths whose coming and going changes the plan.
    pub fn plan_inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let Layout { config_path, device_info, folders, consulted, .. } = &self.layout;
        [config_path].into_iter().chain(device_info).chain(folders).chain(consulted)
    }

    fn in_order<'ids>(&self, ids: impl IntoIterator<Item = &'ids UnitId>) -> Vec<UnitId> {
        let mut ids: Vec<UnitId> = ids.into_iter().copied().collect();
        ids.sort_by_key(|id| &self.units[id].name);
        ids
    }
}

/// Publishing has begun, so a change that cancels this must wait for the next rebuild.
fn compile_to_the_end(session: &mut Session, id: UnitId) -> Arc<Compilation> {
    loop {
        if let Ok(compilation) = session.compile(id) {
            return compilation;
        }
    }
}
