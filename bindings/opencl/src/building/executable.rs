//! A program that is built for one device, as far as the application can tell: its modules, each of which the driver
//! builds when it is first needed, and under `--watch` the edits that replace them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread;

use opencl_sys::{CL_INVALID_KERNEL_NAME, CL_INVALID_PROGRAM_EXECUTABLE};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use spvc_db::{KernelInterface, Module};

use super::ahead::{self, Demand};
use super::build::{Build, Origin};
use super::fallback::Permit;
use super::variables;
use crate::Result;
use crate::compiler::{Artifact, Kind};
use crate::device::Device;
use crate::driver::{self, Context, Queue, QueueReference};
use crate::live::{self, Freshness, Live};
use crate::report::{self, Event};

pub struct Executable {
    pub device: Arc<Device>,
    context: Context,
    version: Mutex<Version>,
    demand: Demand,
    live: Option<Arc<Live>>,
    /// The queues that have launched it, if an edit would have to wait for them to copy its variables.
    queues: Option<Mutex<Vec<QueueReference>>>,
}

/// The program as it was built, or as an edit left it.
struct Version {
    parts: Vec<Arc<Part>>,
    /// For each kernel, an index into `parts`.
    places: FxHashMap<String, usize>,
}

/// One module of an executable.
pub struct Part {
    artifact: Arc<Artifact>,
    index: usize,
    is_begun: AtomicBool,
    build: OnceLock<Arc<Build>>,
    /// Once it is wanted: `build`, or `from_source` if the driver refused that.
    used: OnceLock<Arc<Build>>,
    /// The driver's build of the whole source, for all the parts of one artifact that it refuses.
    from_source: Arc<OnceLock<Arc<Build>>>,
}

impl Executable {
    pub fn new(
        context: Context,
        device: Arc<Device>,
        artifact: &Arc<Artifact>,
        freshness: Freshness,
    ) -> Self {
        let live = Live::start(artifact, &device.dialect, freshness);
        let has_variables = live.is_some() && artifact.modules.iter().any(Module::has_variables);
        Self {
            queues: has_variables.then(Mutex::default),
            device,
            context,
            version: Mutex::new(Version::new(artifact, &[])),
            demand: Demand::default(),
            live,
        }
    }

    pub fn is_live(&self) -> bool {
        self.live.is_some()
    }

    pub fn part_of(&self, kernel: &str) -> Result<Arc<Part>> {
        self.version.lock().part_of(kernel).cloned().ok_or(CL_INVALID_KERNEL_NAME)
    }

    /// The driver builds the part if it has not yet.
    pub fn program<'part>(&self, part: &'part Part) -> Result<&'part driver::Program> {
        let used = part.used.get_or_init(|| {
            let build = self.build_with_others(part);
            build.program().err().and_then(|refusal| self.fall_back(part, refusal)).unwrap_or(build)
        });
        used.program().map_err(|_| CL_INVALID_PROGRAM_EXECUTABLE)
    }

    pub fn size_of_variables(&self) -> Result<usize> {
        let parts = self.version.lock().parts.clone();
        let with_variables = parts.iter().filter(|part| part.module().has_variables());
        with_variables.map(|part| self.program(part)?.size_of_variables(self.device.id)).sum()
    }

    fn build<'part>(&self, part: &'part Part, observe: impl FnOnce(Origin)) -> &'part Arc<Build> {
        part.is_begun.store(true, Relaxed);
        part.build.get_or_init(|| {
            let required = &part.module().requirements.build_options;
            let mut options =
                Vec::from_iter(required.iter().chain(&part.artifact.driver_options).map(String::as_str));
            // OpenCL C 1.x has only uniform work-groups, but a driver cannot tell that from a module.
            if self.device.version >= (2, 0) && !required.iter().any(|option| option.starts_with("-cl-std="))
            {
                options.push("-cl-uniform-work-group-size");
            }
            let options = options.join(" ");
            Build::of(self.context, &self.device, part.module(), &options, observe)
        })
    }

    fn build_with_others(&self, part: &Part) -> Arc<Build> {
        let (modules, bytes) = (part.artifact.modules.len(), part.module().bytes.len());
        self.demand.grow();
        // Kernels are mostly used in the order of their source.
        let others = LazyLock::new(|| {
            // A thread that is taking an edit may be waiting for this build.
            let mut parts = self.version.try_lock().map(|version| version.parts.clone()).unwrap_or_default();
            let turn = part.index.min(parts.len());
            parts.rotate_left(turn);
            parts.retain(|other| {
                !other.is_begun.load(Relaxed) && ahead::can_accompany(bytes, other.module().bytes.len())
            });
            parts
        });
        let build_others = || {
            for other in others.iter().take_while(|_| part.build.get().is_none()) {
                if !other.is_begun.swap(true, Relaxed) {
                    self.build(other, drop);
                }
            }
        };
        thread::scope(|scope| {
            let observe = |origin| match origin {
                Origin::Cache => self.demand.meet_cache(),
                Origin::Driver
                    if !self.device.builds_in_turn && self.demand.is_worth_building_ahead(modules, bytes) =>
                {
                    ahead::start_threads(scope, others.len(), build_others)
                }
                Origin::Driver => {}
            };
            self.build(part, observe).clone()
        })
    }

    fn fall_back(&self, part: &Part, refusal: &str) -> Option<Arc<Build>> {
        let reason = part.refusal(refusal);
        let from_source = Permit::ask().map(|permit| {
            part.from_source.get_or_init(|| {
                let program =
                    permit.follow(&part.artifact.recipe, Kind::Executable, self.context, &[self.device.id]);
                Build::finished(
                    program.inspect(|_| report::record(Event::FellBack(&reason))).map_err(|_| reason.clone()),
                )
            })
        });
        let from_source = from_source.filter(|build| build.program().is_ok());
        if from_source.is_none() {
            // The application has been told that its build succeeded, and will not look at the log again.
            report::say(&reason);
            report::record(Event::Failed(&reason));
        }
        from_source.cloned()
    }

    /// Puts the latest edit into effect, before a launch on this queue.
    pub fn take_edit(&self, queue: Queue) {
        let Some(live) = &self.live else { return };
        let mut version = self.version.lock();
        if let Some(mut queues) = self.queues.as_ref().map(Mutex::lock)
            && queues.iter().all(|known| known.get() != queue)
        {
            queues.extend(queue.retain());
        }
        let Some(artifact) = live.take_edit() else { return };
        let edited = Version::new(&artifact, &version.parts);
        let is_new = |part: &&Arc<Part>| Arc::ptr_eq(&part.artifact, &artifact);
        let new: Vec<&Arc<Part>> = edited.parts.iter().filter(is_new).collect();
        if let Err(reason) = self.prepare(&version, &new, queue) {
            return live::reject(&format!("error: {reason}\n"));
        }
        let names: Vec<&str> = new.iter().flat_map(|part| part.kernel_names()).collect();
        if !names.is_empty() {
            report::say(&format!("now running the edited {}", names.join(", ")));
        }
        *version = edited;
    }

    /// Builds the parts that replace some in use, so that an edit is taken whole or not at all.
    fn prepare(&self, old: &Version, new: &[&Arc<Part>], queue: Queue) -> Result<(), String> {
        for other in self
            .queues
            .iter()
            .flat_map(|queues| Vec::from_iter(queues.lock().iter().map(QueueReference::get)))
        {
            queue
                .follow(other)
                .map_err(|status| format!("cannot wait for the program's launches: status {status}"))?;
        }
        for part in new {
            let sources =
                variables::holders(part.module(), old.parts.iter().filter_map(|part| part.if_built()));
            let is_in_use = |name| old.part_of(name).is_some_and(|part| part.used.get().is_some());
            if !sources.is_empty() || part.kernel_names().any(is_in_use) {
                let program = self.build(part, drop).program().map_err(|refusal| part.refusal(refusal))?;
                variables::carry(&sources, program, self.context, queue)?;
            }
        }
        Ok(())
    }
}

impl Version {
    /// Where a module is as it was in one of the `earlier` parts, that part stays.
    fn new(artifact: &Arc<Artifact>, earlier: &[Arc<Part>]) -> Self {
        let earlier: FxHashMap<&[u8], &Arc<Part>> =
            earlier.iter().map(|part| (&*part.module().bytes, part)).collect();
        let from_source = Arc::new(OnceLock::new());
        let mut version = Self { parts: Vec::new(), places: FxHashMap::default() };
        for (index, module) in artifact.modules.iter().enumerate() {
            let new = || Part {
                artifact: artifact.clone(),
                index,
                is_begun: AtomicBool::new(false),
                build: OnceLock::new(),
                used: OnceLock::new(),
                from_source: from_source.clone(),
            };
            version
                .parts
                .push(earlier.get(&*module.bytes).map_or_else(|| Arc::new(new()), |&part| part.clone()));
            version.places.extend(module.kernels.iter().map(|kernel| (kernel.name.clone(), index)));
        }
        version
    }

    fn part_of(&self, kernel: &str) -> Option<&Arc<Part>> {
        self.places.get(kernel).map(|&index| &self.parts[index])
    }
}

impl Part {
    pub fn interfaces(&self) -> &[KernelInterface] {
        self.module().interfaces()
    }

    fn module(&self) -> &Module {
        &self.artifact.modules[self.index]
    }

    fn kernel_names(&self) -> impl Iterator<Item = &str> {
        self.module().kernels.iter().map(|kernel| kernel.name.as_str())
    }

    fn if_built(&self) -> Option<(&Module, &driver::Program)> {
        Some((self.module(), self.build.get()?.program().ok()?))
    }

    fn refusal(&self, refusal: &str) -> String {
        format!(
            "the driver refused the module of `{}`, with {refusal}",
            self.kernel_names().next().unwrap_or_default()
        )
    }
}
