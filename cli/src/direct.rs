//! clang's command line: files in, files out, and no project.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};
use spvc_db::{Compilation, Output, Session, UnitId};

use crate::arguments::Arguments;
use crate::report::{Format, Message};
use crate::{Status, cache, fail, files};

/// What the command is to make. As in clang, the option that stops earliest wins.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Product {
    Nothing,
    Assembly,
    Object,
    Library,
    Program,
}

impl Product {
    fn of(arguments: &Arguments) -> Self {
        let choices = [
            (arguments.syntax_only, Self::Nothing),
            (arguments.assembly, Self::Assembly),
            (arguments.object, Self::Object),
            (arguments.library, Self::Library),
        ];
        choices.into_iter().find(|&(is_asked, _)| is_asked).map_or(Self::Program, |(_, product)| product)
    }
}

/// A unit, and the file that is to be made of it.
struct Job<'a> {
    /// One, unless they are linked.
    inputs: &'a [PathBuf],
    destination: PathBuf,
    unit: UnitId,
}

pub fn run(arguments: &Arguments) -> ! {
    let product = Product::of(arguments);
    let mut session = arguments.new_session();
    let jobs = plan(arguments, product, &mut session).unwrap_or_else(|message| fail(&message));
    let units: Vec<UnitId> = jobs.iter().map(|job| job.unit).collect();
    let compilations = compile(&mut session, &units);

    let mut status = Status::Success;
    for job in &jobs {
        let compilation = &compilations[&job.unit];
        let mut messages = Message::all_of(compilation);
        if !compilation.has_errors() {
            messages.extend(deliver(job, product, compilation).err());
        }
        messages.iter().for_each(|message| message.print(Format::Human));
        status = messages.iter().map(Message::status).fold(status, Status::max);
    }
    session.save_to_cache(&units).unwrap_or_else(|error| cache::warn(&error, arguments));
    status.exit()
}

fn plan<'a>(
    arguments: &'a Arguments,
    product: Product,
    session: &mut Session,
) -> Result<Vec<Job<'a>>, Message> {
    let inputs = inputs_of(arguments)?;
    let is_linked = matches!(product, Product::Library | Product::Program);
    if inputs.len() > 1 && !is_linked && product != Product::Nothing && arguments.out_file.is_some() {
        return Err(Message::error("`-o` names one file, but each input gives its own").help(
            "without `-c` and `-S` the inputs are linked, and with `-create-library` they keep their exports",
        ));
    }
    let is_program =
        product == Product::Program || product == Product::Nothing && inputs.len() == 1 && !arguments.object;
    let output = if is_program { Output::Program } else { Output::Object };
    let extension = if product == Product::Assembly { "spvasm" } else { "spv" };
    let job = |inputs: &'a [PathBuf]| {
        let options = || arguments.options.clone();
        let unit = match inputs {
            [source] => session.add_unit(source, options(), output),
            _ => session.add_linked_unit(inputs.iter().map(|input| (input, options())), output),
        };
        Job { inputs, destination: destination(arguments, &inputs[0], extension), unit }
    };
    let jobs: Vec<Job> = inputs.chunks(if is_linked { inputs.len() } else { 1 }).map(job).collect();

    let mut taken = FxHashSet::default();
    match jobs.iter().find(|job| product != Product::Nothing && !taken.insert(&job.destination)) {
        Some(job) => {
            Err(Message::error(format!("two inputs would both become `{}`", job.destination.display())))
        }
        None => Ok(jobs),
    }
}

fn inputs_of(arguments: &Arguments) -> Result<&[PathBuf], Message> {
    match arguments.paths.iter().find(|path| path.is_dir()) {
        Some(folder) => Err(Message::error(format!("`{}` is a folder", folder.display()))
            .help(format!("`spvc build {}` compiles the files in it", folder.display()))),
        None if arguments.paths.is_empty() => Err(Message::error("no input file")),
        None => Ok(&arguments.paths),
    }
}

/// What `-o` names, or else a file in the current folder that is named after the input.
pub fn destination(arguments: &Arguments, input: &Path, extension: &str) -> PathBuf {
    let default = || Path::new(input.file_name().unwrap_or_default()).with_extension(extension);
    arguments.out_file.clone().unwrap_or_else(default)
}

fn compile(session: &mut Session, units: &[UnitId]) -> FxHashMap<UnitId, Arc<Compilation>> {
    let compilations = Mutex::new(FxHashMap::default());
    let keep = |unit, compilation: &Arc<Compilation>| {
        compilations.lock().expect("inserting does not panic").insert(unit, compilation.clone());
    };
    session.compile_all(units, keep).expect("nothing cancels this build");
    compilations.into_inner().expect("inserting does not panic")
}

/// Writes all that comes of a job with no errors.
fn deliver(job: &Job, product: Product, compilation: &Compilation) -> Result<(), Message> {
    if product == Product::Nothing {
        return Ok(());
    }
    let module = compilation.modules.first().ok_or_else(|| no_kernel(job.inputs))?;
    if product == Product::Assembly {
        let text = spvc_db::disassemble(&module.bytes).expect("the compiler writes sound modules");
        return write(&job.destination, text.as_bytes(), &compilation.files);
    }
    write(&job.destination, &module.bytes, &compilation.files)
}

fn no_kernel(inputs: &[PathBuf]) -> Message {
    match inputs {
        [source] => Message::error(format!("`{}` defines no kernel, so it is no program", source.display()))
            .help("`-c` writes its functions as an object"),
        _ => Message::error("no input defines a kernel, so they make no program")
            .help("`-create-library` links their functions into an object"),
    }
}

/// Writes a file, or standard output for `-`, unless it is one of the sources.
pub fn write(destination: &Path, bytes: &[u8], sources: &[PathBuf]) -> Result<(), Message> {
    let written = if destination == Path::new("-") {
        io::stdout().write_all(bytes).and_then(|()| io::stdout().flush())
    } else if sources.iter().any(|source| files::tidy(source) == files::tidy(destination)) {
        return Err(Message::error(format!(
            "the module would overwrite the source `{}`",
            destination.display()
        )));
    } else if files::holds(destination, bytes) {
        // Make takes an output that is older than its source to be out of date.
        File::options().write(true).open(destination).and_then(|file| file.set_modified(SystemTime::now()))
    } else {
        files::replace(destination, bytes)
    };
    match written {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        _ => written.map_err(|error| Message::cannot("write", destination, error)),
    }
}
