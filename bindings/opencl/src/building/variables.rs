//! An edited kernel is in a new program of the driver's, whose variables have their initial values. This gives them the
//! values that they had in the old one.

use spvc_db::{Module, ProgramVariable};

use crate::driver::{self, Buffer, Context, Queue};

/// A variable, and the program that has its value.
pub type Holder<'a> = (ProgramVariable, &'a driver::Program);

/// For those of a new module's variables that one of some built modules has.
pub fn holders<'a>(
    new: &Module,
    built: impl Iterator<Item = (&'a Module, &'a driver::Program)>,
) -> Vec<Holder<'a>> {
    if !new.has_variables() {
        return Vec::new();
    }
    let wanted = new.variables();
    let with_variables = built.filter(|(module, _)| module.has_variables());
    let held = with_variables.flat_map(|(module, program)| {
        module.variables().into_iter().map(move |variable| (variable, program))
    });
    held.filter(|(variable, _)| wanted.contains(variable)).collect()
}

/// The copies are enqueued between the launches so far and the next. Waiting for them could wait for ever, on an event that
/// the application has yet to set.
pub fn carry(
    holders: &[Holder],
    new: &driver::Program,
    context: Context,
    queue: Queue,
) -> Result<(), String> {
    for (variable, old) in holders {
        let name = &variable.name;
        if variable.holds_address {
            return Err(format!(
                "the variable `{name}` holds a pointer, which would not be valid in the new program"
            ));
        }
        let copy = || {
            let buffer = Buffer::new(context, variable.bytes.max(1) as usize)?;
            for (program, kernel) in [(*old, variable.saver()), (new, variable.restorer())] {
                queue.barrier()?;
                driver::Kernel::new(program, &kernel)?.run_on(&buffer, queue)?;
            }
            queue.barrier()
        };
        copy()
            .map_err(|status| format!("cannot keep the value of the variable `{name}`: status {status}"))?;
    }
    Ok(())
}
