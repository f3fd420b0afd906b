//! The one place that calls the driver's own compiler, so that an application keeps working where spvc cannot serve it.
//! Each function needs a [`Permit`], of which there is none under `--strict`.

use std::env;

use opencl_sys::CL_LINK_PROGRAM_FAILURE;

use crate::Result;
use crate::compiler::{Kind, Recipe, Source, with_folders_from};
use crate::driver::{self, Context, DeviceId};
use crate::settings::SETTINGS;

#[derive(Clone, Copy)]
pub struct Permit(());

impl Permit {
    pub fn ask() -> Option<Self> {
        (!SETTINGS.is_strict).then_some(Self(()))
    }

    /// Makes a new program. `kind` is as for [`crate::compiler::follow`].
    pub fn follow(
        self,
        recipe: &Recipe,
        kind: Kind,
        context: Context,
        devices: &[DeviceId],
    ) -> Result<driver::Program> {
        match recipe {
            Recipe::Source(source) => {
                let program = driver::Program::with_source(context, &source.text)?;
                self.build(&program, source, kind, devices).map(|()| program)
            }
            Recipe::Link { inputs, options } => {
                let inputs = inputs.iter().map(|input| self.follow(input, Kind::Object, context, devices));
                let (program, status) =
                    driver::Program::link(context, devices, options, &inputs.collect::<Result<Vec<_>>>()?);
                status.and(program.ok_or(CL_LINK_PROGRAM_FAILURE))
            }
        }
    }

    /// Builds or compiles a program that has the source's text already.
    pub fn build(
        self,
        program: &driver::Program,
        source: &Source,
        kind: Kind,
        devices: &[DeviceId],
    ) -> Result<()> {
        // A module is refused only at its first launch, and by then the application may be in another folder.
        let options = match env::current_dir() {
            Ok(folder) if folder != source.folder => {
                with_folders_from(source.folder.as_ref(), &source.options)
            }
            _ => source.options.clone(),
        };
        if kind == Kind::Executable {
            return program.build(devices, &options);
        }
        let context = program.context()?;
        let headers = source
            .headers
            .iter()
            .map(|(name, text)| Ok((name.as_str(), driver::Program::with_source(context, text)?)));
        program.compile(devices, &options, &headers.collect::<Result<Vec<_>>>()?)
    }
}
