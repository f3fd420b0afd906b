//! One module as the driver has built it for one device: shared within the process, and kept on disk for the next.

use std::sync::{Arc, LazyLock, OnceLock, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use spvc_db::Module;
use xxhash_rust::xxh3::xxh3_128;

use crate::cache;
use crate::device::Device;
use crate::driver::{self, Context, DeviceId};
use crate::report::{self, Event};
use crate::settings::SETTINGS;

/// Equal modules with equal options, for one device of one context.
type Sameness = (Context, DeviceId, u128);

/// The references are weak, since a driver's program keeps its context alive.
static SHARED: LazyLock<Mutex<FxHashMap<Sameness, Weak<Build>>>> = LazyLock::new(Mutex::default);

#[derive(Default)]
pub struct Build {
    /// The error says why the driver refused. A second thread waits here for the first.
    outcome: OnceLock<Result<driver::Program, String>>,
    shared_as: Option<Sameness>,
}

pub enum Origin {
    Cache,
    Driver,
}

impl Build {
    /// `observe` is told where it comes from, unless the process has it already, and before the driver is set to work.
    pub fn of(
        context: Context,
        device: &Device,
        module: &Module,
        options: &str,
        observe: impl FnOnce(Origin),
    ) -> Arc<Self> {
        let has_variables = module.has_variables();
        // After an edit, the values of variables go from the old program to the new.
        let with_copying =
            (has_variables && !SETTINGS.watched.is_empty()).then(|| module.with_copying_kernels());
        let bytes = with_copying.as_ref().and_then(Option::as_deref).unwrap_or(&module.bytes);
        let key = format!("driver's binary\n{:032x}\n{options}\n{}", xxh3_128(bytes), device.identity);

        // Each of the application's programs has variables of its own.
        let build = if has_variables {
            Arc::default()
        } else {
            Self::shared((context, device.id, xxh3_128(key.as_bytes())))
        };
        build.outcome.get_or_init(|| {
            let job = Job { context, device, bytes, options, key: &key };
            let names = module.kernels.iter().map(|kernel| kernel.name.as_str());
            match job.load() {
                Some(program) => {
                    observe(Origin::Cache);
                    names.map(Event::Cached).for_each(report::record);
                    Ok(program)
                }
                None => {
                    observe(Origin::Driver);
                    job.build().inspect(|_| names.map(Event::Built).for_each(report::record))
                }
            }
        });
        build
    }

    /// One that came about in another way.
    pub fn finished(outcome: Result<driver::Program, String>) -> Arc<Self> {
        Arc::new(Self { outcome: outcome.into(), shared_as: None })
    }

    fn shared(sameness: Sameness) -> Arc<Self> {
        let mut shared = SHARED.lock();
        shared.get(&sameness).and_then(Weak::upgrade).unwrap_or_else(|| {
            let build = Arc::new(Self { outcome: OnceLock::new(), shared_as: Some(sameness) });
            shared.insert(sameness, Arc::downgrade(&build));
            build
        })
    }

    pub fn program(&self) -> Result<&driver::Program, &str> {
        self.outcome.wait().as_ref().map_err(String::as_str)
    }
}

impl Drop for Build {
    fn drop(&mut self) {
        let Some(sameness) = &self.shared_as else { return };
        let mut shared = SHARED.lock();
        // Another thread may have begun the same build again.
        if shared.get(sameness).is_some_and(|build| build.strong_count() == 0) {
            shared.remove(sameness);
        }
    }
}

struct Job<'a> {
    context: Context,
    device: &'a Device,
    bytes: &'a [u8],
    options: &'a str,
    /// In the disk cache.
    key: &'a str,
}

impl Job<'_> {
    /// A binary that the driver does not take is a miss.
    fn load(&self) -> Option<driver::Program> {
        cache::get(self.key, |binary| {
            let program = driver::Program::with_binary(self.context, self.device.id, binary).ok()?;
            program.build(&[self.device.id], self.options).ok()?;
            Some(program)
        })
    }

    fn build(&self) -> Result<driver::Program, String> {
        let program = from_module(self.context, self.device, self.bytes, self.options)?;
        cache::put(self.key, || program.binary(self.device.id).ok().filter(|binary| !binary.is_empty()));
        Ok(program)
    }
}

/// The error has the status, and the start of the log on one line.
pub fn from_module(
    context: Context,
    device: &Device,
    module: &[u8],
    options: &str,
) -> Result<driver::Program, String> {
    let program = driver::Program::with_il(context, module, device.il_extension())
        .map_err(|status| format!("status {status}"))?;
    program.build(&[device.id], options).map_err(|status| {
        let log = program.log(device.id);
        format!("status {status}: {}", Vec::from_iter(log.split_whitespace().take(60)).join(" "))
    })?;
    Ok(program)
}
