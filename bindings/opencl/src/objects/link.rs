//! `clLinkProgram`. spvc links, so that the result can be split by kernel as a built program is.

use std::sync::Arc;

use opencl_sys::*;

use super::Program;
use super::program::{Origin, State};
use crate::Result;
use crate::building::fallback::Permit;
use crate::compiler::{self, Artifact, Kind};
use crate::device::Device;
use crate::driver::{self, Context, DeviceId};
use crate::live::Freshness;
use crate::report::{self, Event};

pub enum Input {
    Ours(Arc<Program>),
    /// Made from SPIR-V or a driver's binary, or by a fall-back.
    Drivers(driver::Program),
}

/// The application's reference, which a link that fails gives too, and the status.
type Linked = (Option<driver::Program>, Result<()>);

/// With no `devices`, it is for all of the context's. The error is a link that could not begin.
pub fn link(context: Context, devices: Vec<DeviceId>, options: &str, inputs: &[Input]) -> Result<Linked> {
    let all = context.devices()?;
    if devices.iter().any(|device| !all.contains(device)) {
        return Err(CL_INVALID_DEVICE);
    }
    let devices = if devices.is_empty() { all } else { devices };
    if inputs.iter().any(|input| matches!(input, Input::Drivers(_))) {
        return link_mixed(context, &devices, options, inputs);
    }

    let (mut states, mut first_refusal) = (Vec::new(), None);
    for &id in &devices {
        let objects: Vec<Arc<Artifact>> = inputs.iter().filter_map(|input| input.object_for(id)).collect();
        states.push(match objects.len() {
            0 => State::default(),
            count if count < inputs.len() => return Err(CL_INVALID_OPERATION),
            _ => {
                let device = Device::ask(id)?;
                let outcome = compiler::link(
                    &Vec::from_iter(objects.iter().map(Arc::as_ref)),
                    options,
                    &device.dialect,
                );
                State::after(outcome, options, context, device, Freshness::Unknown, &mut first_refusal)
            }
        });
    }
    if states.iter().all(|state| state.succeeded.is_none()) {
        return Err(CL_INVALID_OPERATION);
    }
    let Some(refusal) = first_refusal else {
        return Ok((Some(Program::without_source(context, devices, Origin::Link, states)?), Ok(())));
    };

    let by_driver = Permit::ask()
        .and_then(|permit| link_by_driver(context, &devices, options, inputs, Some(permit)).ok());
    match by_driver {
        Some(linked @ (_, Ok(()))) => {
            report::record(Event::FellBack(&refusal.reason));
            return Ok(linked);
        }
        Some((Some(program), Err(_))) => {
            states
                .iter_mut()
                .zip(&devices)
                .for_each(|(state, &device)| state.add_drivers_log(&program.log(device)));
        }
        _ => {}
    }
    report::record(Event::Failed(&refusal.reason));
    if refusal.is_about_options {
        return Err(CL_INVALID_LINKER_OPTIONS);
    }
    Ok((Some(Program::without_source(context, devices, Origin::Link, states)?), Err(CL_LINK_PROGRAM_FAILURE)))
}

/// Only the driver can read its own objects, so it links, and is given spvc's as SPIR-V.
fn link_mixed(context: Context, devices: &[DeviceId], options: &str, inputs: &[Input]) -> Result<Linked> {
    let with_spirv = link_by_driver(context, devices, options, inputs, None);
    let Some(permit) = Permit::ask().filter(|_| !matches!(with_spirv, Ok((_, Ok(()))))) else {
        return with_spirv;
    };
    let from_source = link_by_driver(context, devices, options, inputs, Some(permit));
    if matches!(from_source, Ok((_, Ok(())))) {
        report::record(Event::FellBack("the driver could not link spvc's objects with its own"));
    }
    from_source
}

/// With a permit, the driver compiles spvc's inputs again from their sources.
fn link_by_driver(
    context: Context,
    devices: &[DeviceId],
    options: &str,
    inputs: &[Input],
    permit: Option<Permit>,
) -> Result<Linked> {
    let convert = |input: &Input| {
        if let Input::Drivers(program) = input {
            return program.try_clone();
        }
        let object =
            devices.iter().find_map(|&device| input.object_for(device)).ok_or(CL_INVALID_OPERATION)?;
        if let Some(permit) = permit {
            return permit.follow(&object.recipe, Kind::Object, context, devices);
        }
        let module = object.modules.first().ok_or(CL_INVALID_OPERATION)?;
        let program =
            driver::Program::with_il(context, &module.bytes, Device::ask(devices[0])?.il_extension())?;
        program.compile(devices, &module.requirements.build_options.join(" "), &[]).map(|()| program)
    };
    let inputs: Vec<driver::Program> = inputs.iter().map(convert).collect::<Result<_>>()?;
    Ok(driver::Program::link(context, devices, options, &inputs))
}

impl Input {
    /// spvc's object or library.
    fn object_for(&self, device: DeviceId) -> Option<Arc<Artifact>> {
        let Self::Ours(program) = self else { return None };
        let artifact = program.states.lock()[program.index_of(device).ok()?].artifact.clone();
        artifact.filter(|artifact| artifact.kind != Kind::Executable)
    }
}
