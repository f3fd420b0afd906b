//! A kernel, which remembers its arguments. So it can exist before the driver's does, stand for one on each device, and
//! have that replaced after an edit.

use std::iter;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use opencl_sys::*;
use parking_lot::Mutex;
use spvc_db::KernelInterface;

use super::{KERNELS, PROGRAMS, Program, arguments};
use crate::Result;
use crate::building::{Executable, Part};
use crate::driver::{self, DeviceId, Platform, Queue, Setting};

pub struct Kernel {
    /// Its address is the handle. A driver that is given it, through an extension that the layer does not know, finds zeros
    /// where it looks for its own object.
    handle: Box<[usize; 32]>,
    pub(super) program: Arc<Program>,
    /// One for each device that the program is built for. There is at least one.
    executables: Vec<Arc<Executable>>,
    /// Where its interface is.
    place: (Arc<Part>, usize),
    state: Mutex<State>,
}

struct State {
    /// One for each parameter, and then one for each kind of execution information that has been set.
    settings: Vec<Option<Setting>>,
    /// One for each of the executables.
    instances: Vec<Option<Instance>>,
}

/// The driver's kernel for one device.
struct Instance {
    part: Arc<Part>,
    kernel: Arc<driver::Kernel>,
    /// The indices of the settings that it has not been given. They wait for a launch, since until then the application may
    /// release the objects that they name.
    pending: Vec<usize>,
}

impl Kernel {
    pub fn create(program: &Arc<Program>, name: &str) -> Result<cl_kernel> {
        // No build may come between looking at the program and being counted among its kernels.
        let states = program.states.lock();
        let executables: Vec<Arc<Executable>> =
            states.iter().filter_map(|state| state.executable.clone()).collect();
        let places: Vec<_> = executables.iter().map(|executable| place_in(executable, name)).collect();
        let mut found = places.iter().flatten();
        let missing =
            if executables.is_empty() { CL_INVALID_PROGRAM_EXECUTABLE } else { CL_INVALID_KERNEL_NAME };
        let place = found.next().ok_or(missing)?;
        let parameters = &interface_at(place).arguments;
        if places.iter().any(Option::is_none)
            || found.any(|other| interface_at(other).arguments != *parameters)
        {
            return Err(CL_INVALID_KERNEL_DEFINITION);
        }
        Ok(Self::register(program, executables, place.clone(), vec![None; parameters.len()]))
    }

    pub fn duplicate(&self) -> cl_kernel {
        let settings = self.state.lock().settings.clone();
        Self::register(&self.program, self.executables.clone(), self.place.clone(), settings)
    }

    fn register(
        program: &Arc<Program>,
        executables: Vec<Arc<Executable>>,
        place: (Arc<Part>, usize),
        settings: Vec<Option<Setting>>,
    ) -> cl_kernel {
        PROGRAMS.retain(program.handle.raw());
        program.kernel_count.fetch_add(1, Ordering::Relaxed);
        let state = Mutex::new(State { settings, instances: executables.iter().map(|_| None).collect() });
        let kernel = Self { handle: Box::default(), program: program.clone(), executables, place, state };
        let handle = kernel.raw();
        KERNELS.add(handle, Arc::new(kernel));
        handle
    }

    pub fn raw(&self) -> cl_kernel {
        ptr::from_ref(&*self.handle).cast_mut().cast()
    }

    pub(super) fn interface(&self) -> &KernelInterface {
        interface_at(&self.place)
    }

    pub fn platform(&self) -> Platform {
        self.executables[0].device.platform
    }

    /// Refuses a size that no driver would take, before that many bytes are read.
    pub fn check_size(&self, index: cl_uint, size: usize) -> Result<()> {
        const LARGEST_VECTOR: u64 = 128;
        let parameter = self.interface().arguments.get(index as usize).ok_or(CL_INVALID_ARG_INDEX)?;
        match parameter.address_space.as_str() {
            _ if size as u64 <= parameter.size.max(LARGEST_VECTOR) => Ok(()),
            "local" => Err(CL_INVALID_ARG_VALUE),
            _ => Err(CL_INVALID_ARG_SIZE),
        }
    }

    pub fn set(&self, setting: Setting) -> Result<()> {
        let parameters = &self.interface().arguments;
        let state = &mut *self.state.lock();
        let slot = match setting {
            Setting::Value { index, .. } | Setting::Size { index, .. } | Setting::Pointer { index, .. } => {
                Some(index as usize).filter(|&index| index < parameters.len()).ok_or(CL_INVALID_ARG_INDEX)?
            }
            Setting::Execution { name, .. } => {
                let is_same = |other: &Option<Setting>| matches!(other, Some(Setting::Execution { name: other, .. }) if *other == name);
                state.settings.iter().position(is_same).unwrap_or(state.settings.len())
            }
        };
        let can_wait = || {
            parameters.get(slot).is_some_and(|parameter| {
                arguments::is_plainly_right(parameter, &setting, self.program.context)
            })
        };
        if state.instances.iter().all(Option::is_none) && !can_wait() {
            self.instance(state, 0)?;
        }
        for instance in state.instances.iter_mut().flatten() {
            instance.kernel.set(&setting)?;
            instance.pending.retain(|&pending| pending != slot);
        }
        state.settings.resize(state.settings.len().max(slot + 1), None);
        state.settings[slot] = Some(setting);
        Ok(())
    }

    /// The driver's kernel for a launch, with all its arguments.
    pub fn for_launch(&self, queue: Queue) -> Result<Arc<driver::Kernel>> {
        let target = self.target_of_queue(queue)?;
        self.executables[target].take_edit(queue);
        let state = &mut *self.state.lock();
        let (instance, settings) = self.instance(state, target)?;
        while let Some(&slot) = instance.pending.last() {
            settings[slot]
                .iter()
                .try_for_each(|setting| instance.kernel.set(setting))
                .map_err(|_| CL_INVALID_KERNEL_ARGS)?;
            instance.pending.pop();
        }
        Ok(instance.kernel.clone())
    }

    /// The driver's kernel for a question. Of the arguments, only the sizes of local memory bear on the answer.
    pub fn for_query(&self, target: usize) -> Result<(Arc<driver::Kernel>, DeviceId)> {
        let state = &mut *self.state.lock();
        let (Instance { kernel, pending, .. }, settings) = self.instance(state, target)?;
        pending.retain(
            |&slot| !matches!(&settings[slot], Some(size @ Setting::Size { .. }) if kernel.set(size).is_ok()),
        );
        Ok((kernel.clone(), self.executables[target].device.id))
    }

    fn instance<'state>(
        &self,
        state: &'state mut State,
        target: usize,
    ) -> Result<(&'state mut Instance, &'state [Option<Setting>])> {
        let (executable, name) = (&self.executables[target], &self.interface().name);
        let is_outdated = |instance: &Instance| {
            executable.is_live()
                && executable.part_of(name).is_ok_and(|part| !Arc::ptr_eq(&part, &instance.part))
        };
        let slot = &mut state.instances[target];
        if slot.as_ref().is_none_or(is_outdated) {
            let part = executable.part_of(name)?;
            let kernel = Arc::new(driver::Kernel::new(executable.program(&part)?, name)?);
            *slot = Some(Instance { part, kernel, pending: (0..state.settings.len()).rev().collect() });
        }
        Ok((slot.as_mut().expect("it was just made"), &state.settings))
    }

    /// An index into the executables. With one device, the driver checks the queue itself.
    pub fn target_of_queue(&self, queue: Queue) -> Result<usize> {
        if self.program.devices.len() == 1 {
            return if queue.raw().is_null() { Err(CL_INVALID_COMMAND_QUEUE) } else { Ok(0) };
        }
        self.target_of(Some(queue.device()?)).map_err(|_| CL_INVALID_PROGRAM_EXECUTABLE)
    }

    /// A question may leave the device out if there is only one. A sub-device runs what was built for its parent.
    pub fn target_of(&self, device: Option<DeviceId>) -> Result<usize> {
        if device.is_none() && self.executables.len() == 1 {
            return Ok(0);
        }
        let position = |device| self.executables.iter().position(|executable| executable.device.id == device);
        iter::successors(device, |device| device.parent()).find_map(position).ok_or(CL_INVALID_DEVICE)
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        self.program.kernel_count.fetch_sub(1, Ordering::Relaxed);
        PROGRAMS.release(self.program.handle.raw());
    }
}

fn place_in(executable: &Executable, name: &str) -> Option<(Arc<Part>, usize)> {
    let part = executable.part_of(name).ok()?;
    let index = part.interfaces().iter().position(|interface| interface.name == name)?;
    Some((part, index))
}

fn interface_at((part, index): &(Arc<Part>, usize)) -> &KernelInterface {
    &part.interfaces()[*index]
}
