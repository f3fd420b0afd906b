//! A program, and what building and compiling do to it.

use std::env;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use bstr::BString;
use opencl_sys::*;
use parking_lot::Mutex;

use super::PROGRAMS;
use crate::Result;
use crate::building::fallback::Permit;
use crate::building::{self, Executable};
use crate::compiler::{self, Artifact, Compiled, Kind, Recipe, Refusal, Source};
use crate::device::Device;
use crate::driver::{self, Context, ContextReference, DeviceId};
use crate::live::Freshness;
use crate::report::{self, Event};

/// The source of the driver's program behind one that has none. A driver may refuse an empty one.
const STAND_IN: &[u8] = b"/* spvc */";

pub struct Program {
    /// The application's references are to the same program of the driver's, and are counted there too.
    pub(super) handle: driver::Program,
    pub(super) context: Context,
    pub(super) devices: Vec<DeviceId>,
    pub(super) origin: Origin,
    /// One for each of `devices`.
    pub(super) states: Mutex<Vec<State>>,
    /// Each holds one of the registry's references.
    pub(super) kernel_count: AtomicU32,
    /// A kernel may be built after the application's last `clReleaseContext`, which on Intel's runtime makes the handle
    /// invalid, however many programs and queues are left.
    _context_reference: Option<ContextReference>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Source,
    Binary,
    Link,
}

/// What has become of a program on one device.
#[derive(Default)]
pub(super) struct State {
    /// `None` before any build.
    pub succeeded: Option<bool>,
    pub options: String,
    pub log: String,
    pub artifact: Option<Arc<Artifact>>,
    pub executable: Option<Arc<Executable>>,
    /// Applications ask for its size and then for it.
    pub binary: OnceLock<Vec<u8>>,
}

/// A call of `clBuildProgram` or `clCompileProgram`.
pub struct Request {
    pub kind: Kind,
    /// Empty for all.
    pub devices: Vec<DeviceId>,
    pub options: String,
    pub headers: Vec<(String, BString)>,
}

impl Program {
    /// Takes charge of a program that the driver has just made from source.
    pub fn adopt(handle: driver::Program) -> Result<()> {
        let (context, devices) = (handle.context()?, handle.devices()?);
        let states = devices.iter().map(|_| State::default()).collect();
        Self::register(handle, context, devices, Origin::Source, states);
        Ok(())
    }

    /// Gives the application's reference, or else the status of each binary.
    pub fn with_binaries(
        context: Context,
        binaries: &[(DeviceId, &[u8])],
    ) -> Result<driver::Program, (cl_int, Vec<cl_int>)> {
        let all = context.devices().map_err(|status| (status, Vec::new()))?;
        if binaries.iter().any(|(device, _)| !all.contains(device)) {
            return Err((CL_INVALID_DEVICE, Vec::new()));
        }
        let load = |&(device, binary): &(DeviceId, &[u8])| {
            let device = Device::ask(device)?;
            let artifact =
                Artifact::from_binary(binary).filter(|artifact| artifact.dialect == device.dialect.hash());
            let artifact =
                artifact.ok_or(if binary.is_empty() { CL_INVALID_VALUE } else { CL_INVALID_BINARY })?;
            Ok(State::holding(artifact, context, device, Freshness::Unknown))
        };
        let states: Vec<Result<State>> = binaries.iter().map(load).collect();
        let statuses =
            states.iter().map(|state| state.as_ref().err().copied().unwrap_or(CL_SUCCESS)).collect();
        let devices = binaries.iter().map(|&(device, _)| device).collect();
        let states = states.into_iter().collect::<Result<_>>();
        states
            .and_then(|states| Self::without_source(context, devices, Origin::Binary, states))
            .map_err(|status| (status, statuses))
    }

    /// Gives the application's reference.
    pub(super) fn without_source(
        context: Context,
        devices: Vec<DeviceId>,
        origin: Origin,
        states: Vec<State>,
    ) -> Result<driver::Program> {
        let handle = driver::Program::with_source(context, STAND_IN)?;
        Self::register(handle.try_clone()?, context, devices, origin, states);
        Ok(handle)
    }

    fn register(
        handle: driver::Program,
        context: Context,
        devices: Vec<DeviceId>,
        origin: Origin,
        states: Vec<State>,
    ) {
        let program = Self {
            handle,
            context,
            devices,
            origin,
            states: Mutex::new(states),
            kernel_count: AtomicU32::new(0),
            _context_reference: context.retain().ok(),
        };
        PROGRAMS.add(program.handle.raw(), Arc::new(program));
    }

    pub(super) fn index_of(&self, device: DeviceId) -> Result<usize> {
        self.devices.iter().position(|&own| own == device).ok_or(CL_INVALID_DEVICE)
    }

    /// The outer error is a build that could not begin, for which the application is not called back.
    pub fn build(&self, request: Request) -> Result<Result<()>> {
        let devices = if request.devices.is_empty() { &self.devices } else { &request.devices };
        let indices: Vec<usize> =
            devices.iter().map(|&device| self.index_of(device)).collect::<Result<_>>()?;
        let mut states = self.states.lock();
        if self.kernel_count.load(Ordering::Relaxed) > 0 {
            return Err(CL_INVALID_OPERATION);
        }
        match (self.origin, request.kind) {
            (Origin::Source, _) => {
                let Request { kind, options, headers, .. } = request;
                let folder = env::current_dir().unwrap_or_default().into();
                let source = Source { text: self.handle.source()?, options, headers, folder };
                Ok(self.build_source(&mut states, &indices, source, kind))
            }
            (Origin::Binary, Kind::Executable) => Ok(indices
                .iter()
                .try_for_each(|&index| self.build_binary(&mut states[index], index, &request.options))),
            _ => Err(CL_INVALID_OPERATION),
        }
    }

    fn build_source(
        &self,
        states: &mut [State],
        indices: &[usize],
        source: Source,
        kind: Kind,
    ) -> Result<()> {
        let recipe = Arc::new(Recipe::Source(source.clone()));
        let freshness = Freshness::Since(SystemTime::now());
        let mut first_refusal = None;
        for &index in indices {
            let device = Device::ask(self.devices[index])?;
            let outcome = match device.takes_spirv {
                true => compiler::follow(&recipe, kind, &device.dialect),
                false => Err(Refusal::new(format!("the device `{}` takes no SPIR-V", device.name))),
            };
            states[index] =
                State::after(outcome, &source.options, self.context, device, freshness, &mut first_refusal);
        }
        let Some(refusal) = first_refusal else {
            report::record(Event::Compiled);
            return Ok(());
        };
        let outcome = match Permit::ask() {
            Some(permit) => self.fall_back(permit, states, indices, &source, kind),
            None => Err(match (kind, refusal.is_about_options) {
                (Kind::Executable, false) => CL_BUILD_PROGRAM_FAILURE,
                (Kind::Executable, true) => CL_INVALID_BUILD_OPTIONS,
                (_, false) => CL_COMPILE_PROGRAM_FAILURE,
                (_, true) => CL_INVALID_COMPILER_OPTIONS,
            }),
        };
        report::record(if outcome.is_ok() {
            Event::FellBack(&refusal.reason)
        } else {
            Event::Failed(&refusal.reason)
        });
        outcome
    }

    /// If the driver's compiler takes the program, the program is the driver's from then on.
    fn fall_back(
        &self,
        permit: Permit,
        states: &mut [State],
        indices: &[usize],
        source: &Source,
        kind: Kind,
    ) -> Result<()> {
        let devices: Vec<DeviceId> = indices.iter().map(|&index| self.devices[index]).collect();
        if let Err(status) = permit.build(&self.handle, source, kind, &devices) {
            for (&index, device) in indices.iter().zip(devices) {
                states[index].add_drivers_log(&self.handle.log(device));
            }
            return Err(status);
        }
        PROGRAMS.forget(self.handle.raw());
        // It must also have what earlier calls built for other devices.
        for (state, &device) in
            states.iter().zip(&self.devices).filter(|(_, device)| !devices.contains(device))
        {
            if let Some(artifact) = &state.artifact
                && let Recipe::Source(source) = &*artifact.recipe
            {
                permit.build(&self.handle, source, artifact.kind, &[device])?;
            }
        }
        Ok(())
    }

    /// An executable is ready as it is, and an object is linked alone.
    fn build_binary(&self, state: &mut State, index: usize, options: &str) -> Result<()> {
        let artifact = state.artifact.clone().ok_or(CL_INVALID_BINARY)?;
        if artifact.kind == Kind::Executable {
            (state.succeeded, state.options) = (Some(true), options.into());
            return Ok(());
        }
        let (device, mut refusal) = (Device::ask(self.devices[index])?, None);
        let outcome = compiler::link(&[&artifact], "", &device.dialect);
        *state = State::after(outcome, options, self.context, device, Freshness::Unknown, &mut refusal);
        refusal.map_or(Ok(()), |refusal| {
            report::record(Event::Failed(&refusal.reason));
            Err(CL_BUILD_PROGRAM_FAILURE)
        })
    }
}

impl State {
    fn holding(artifact: Artifact, context: Context, device: Device, freshness: Freshness) -> Self {
        let artifact = Arc::new(artifact);
        let executable = || Arc::new(Executable::new(context, Arc::new(device), &artifact, freshness));
        let executable = (artifact.kind == Kind::Executable).then(executable);
        Self { artifact: Some(artifact), executable, ..Self::default() }
    }

    /// What a build, a compile or a link leaves. Of the refusals for several devices, the first is kept.
    pub fn after(
        outcome: Result<Compiled, Refusal>,
        options: &str,
        context: Context,
        device: Device,
        freshness: Freshness,
        first_refusal: &mut Option<Refusal>,
    ) -> Self {
        let outcome = outcome.and_then(|compiled| building::try_options(compiled, context, &device));
        let (succeeded, options) = (Some(outcome.is_ok()), options.to_owned());
        match outcome {
            Ok(Compiled { artifact, log }) => {
                Self { succeeded, options, log, ..Self::holding(artifact, context, device, freshness) }
            }
            Err(refusal) => {
                let log = refusal.log.clone();
                first_refusal.get_or_insert(refusal);
                Self { succeeded, options, log, ..Self::default() }
            }
        }
    }

    /// spvc may have stopped at something that only it lacks, and the driver at the real mistake.
    pub fn add_drivers_log(&mut self, log: &str) {
        if self.succeeded == Some(false) && !log.trim().is_empty() {
            self.log += &format!("The driver's own compiler refused it too:\n{log}");
        }
    }
}
