//! `clGetProgramInfo` and `clGetProgramBuildInfo`.

use std::sync::atomic::Ordering;

use opencl_sys::*;

use super::program::{Origin, State};
use super::{Answer, PROGRAMS, Program};
use crate::Result;
use crate::compiler::Kind;
use crate::driver::DeviceId;

impl Program {
    /// `None` where the driver's answer is right.
    pub fn info(&self, name: cl_program_info) -> Result<Option<Answer>> {
        Ok(Some(match name {
            CL_PROGRAM_REFERENCE_COUNT => {
                let kernels = self.kernel_count.load(Ordering::Relaxed);
                Answer::value(PROGRAMS.references(self.handle.raw()).saturating_sub(kernels))
            }
            CL_PROGRAM_NUM_DEVICES => Answer::value(self.devices.len() as cl_uint),
            CL_PROGRAM_DEVICES => {
                Answer::list(&Vec::from_iter(self.devices.iter().map(|device| device.raw().addr())))
            }
            CL_PROGRAM_SOURCE if self.origin != Origin::Source => Answer::text(""),
            CL_PROGRAM_BINARY_SIZES => {
                Answer::list(&Vec::from_iter(self.states.lock().iter().map(|state| state.binary().len())))
            }
            CL_PROGRAM_NUM_KERNELS => Answer::value(self.kernel_names()?.len()),
            CL_PROGRAM_KERNEL_NAMES => Answer::text(&self.kernel_names()?.join(";")),
            // spvc runs constructors while it compiles.
            CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT | CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT => {
                self.kernel_names().map(|_| Answer::value(CL_FALSE))?
            }
            _ => return Ok(None),
        }))
    }

    pub fn device_count(&self) -> usize {
        self.devices.len()
    }

    /// Calls `take` with each device's index and binary.
    pub fn for_each_binary(&self, mut take: impl FnMut(usize, &[u8])) {
        self.states.lock().iter().enumerate().for_each(|(index, state)| take(index, state.binary()));
    }

    /// Those of the first device that has an executable.
    pub fn kernel_names(&self) -> Result<Vec<String>> {
        let states = self.states.lock();
        let built = states.iter().find(|state| state.executable.is_some());
        let artifact =
            built.and_then(|state| state.artifact.as_ref()).ok_or(CL_INVALID_PROGRAM_EXECUTABLE)?;
        Ok(artifact
            .modules
            .iter()
            .flat_map(|module| &module.kernels)
            .map(|kernel| kernel.name.clone())
            .collect())
    }

    /// `None` for a vendor's question.
    pub fn build_info(&self, device: DeviceId, name: cl_program_build_info) -> Result<Option<Answer>> {
        let state = &self.states.lock()[self.index_of(device)?];
        Ok(Some(match name {
            CL_PROGRAM_BUILD_STATUS => Answer::value(match state.succeeded {
                None => CL_BUILD_NONE,
                Some(false) => CL_BUILD_ERROR,
                Some(true) => CL_BUILD_SUCCESS,
            }),
            CL_PROGRAM_BUILD_OPTIONS => Answer::text(&state.options),
            CL_PROGRAM_BUILD_LOG => Answer::text(&state.log),
            CL_PROGRAM_BINARY_TYPE => {
                Answer::value(match state.artifact.as_ref().map(|artifact| artifact.kind) {
                    None => CL_PROGRAM_BINARY_TYPE_NONE,
                    Some(Kind::Object) => CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
                    Some(Kind::Library) => CL_PROGRAM_BINARY_TYPE_LIBRARY,
                    Some(Kind::Executable) => CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                })
            }
            CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE => Answer::value(
                state.executable.as_ref().map_or(Ok(0), |executable| executable.size_of_variables())?,
            ),
            _ => return Ok(None),
        }))
    }
}

impl State {
    fn binary(&self) -> &[u8] {
        self.artifact.as_ref().map_or(&[], |artifact| self.binary.get_or_init(|| artifact.to_binary()))
    }
}
