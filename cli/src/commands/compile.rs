//! clang's command line: files in, files out, and no project.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use spvc_db::{Cancelled, Compilation, Diagnostic, Listing, Output, Reflection, Session, Stage, UnitId};

use crate::arguments::dependencies::{Headers, Mode};
use crate::arguments::{Arguments, cache};
use crate::files::{self, Writer};
use crate::output::destination::{self, Destination, STANDARD_STREAM};
use crate::output::reflection;
use crate::report::{Format, Message, Result, Status};

/// What `-` is called among the inputs.
const STANDARD_INPUT: &str = "<stdin>";

/// What the command is to make. As in clang, the option that stops earliest wins.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Product {
    /// Only the Make rule.
    Dependencies,
    Listing(Listing),
    Stage(Stage),
    Nothing,
    Assembly,
    Object,
    Library,
    Program,
}

impl Product {
    fn of(arguments: &Arguments) -> Self {
        let listing = match (arguments.macros_only, arguments.no_line_markers) {
            (true, _) => Listing::Macros,
            (_, true) => Listing::SourceWithoutLines,
            _ => Listing::Source,
        };
        match arguments {
            _ if arguments.dependencies.mode == Some(Mode::Only) => Self::Dependencies,
            Arguments { preprocess: true, .. } => Self::Listing(listing),
            Arguments { emit: Some(stage), .. } => Self::Stage(*stage),
            Arguments { syntax_only: true, .. } => Self::Nothing,
            Arguments { assembly: true, .. } => Self::Assembly,
            Arguments { object: true, .. } => Self::Object,
            Arguments { library: true, .. } => Self::Library,
            _ => Self::Program,
        }
    }
}

/// A unit, and the files that are to be made of it.
struct Job<'a> {
    /// One, unless they are linked.
    inputs: &'a [PathBuf],
    unit: UnitId,
    outputs: Vec<(Content, Destination)>,
}

enum Content {
    Listing,
    Module,
    Assembly,
    /// With the module's path.
    Reflection(Reflection, PathBuf),
    /// With its target.
    Rule(PathBuf),
}

/// What came of a job.
struct Outcome {
    compilation: Arc<Compilation>,
    listing: String,
}

pub fn run(arguments: &Arguments) -> ! {
    let product = Product::of(arguments);
    let mut session = arguments.new_session();
    let jobs = plan(arguments, product, &mut session).unwrap_or_else(|message| message.exit());
    let units: Vec<UnitId> = jobs.iter().map(|job| job.unit).collect();
    let outcomes = match product {
        Product::Dependencies => list(&units, |unit| session.preprocess(unit, Listing::Macros)),
        Product::Listing(listing) => list(&units, |unit| session.preprocess(unit, listing)),
        Product::Stage(stage) => list(&units, |unit| session.print(unit, stage)),
        _ => compile(&mut session, &units),
    };
    // One job's output may be another's header, so nothing is written until all have been read.
    let read = outcomes.iter().flat_map(|outcome| &outcome.compilation.files);
    let mut writer = destination::writer_sparing(read, arguments);
    let mut status = Status::Success;
    for (job, outcome) in jobs.iter().zip(&outcomes) {
        let mut messages = Message::all_of(&outcome.compilation);
        if !outcome.compilation.has_errors() {
            messages.extend(job.deliver(outcome, arguments, &mut writer).err());
        }
        messages.iter().for_each(|message| message.print(Format::Human));
        status = messages.iter().map(Message::status).fold(status, Status::max);
    }
    session.save_to_cache(&units).unwrap_or_else(|error| cache::warn(&error, arguments));
    status.exit()
}

fn plan<'a>(arguments: &'a Arguments, product: Product, session: &mut Session) -> Result<Vec<Job<'a>>> {
    let inputs = inputs_of(arguments)?;
    let is_linked = matches!(product, Product::Library | Product::Program);
    if inputs.len() > 1 && !is_linked && product != Product::Nothing && arguments.out_file.is_some() {
        return Err(Message::error("`-o` names one file, but each input gives its own").help(
            "without `-c` and `-S` the inputs are linked, and with `-create-library` they keep their exports",
        ));
    }
    if let Some(option) = arguments.option_words.iter().find(|word| is_linked && word.starts_with("-Wl,")) {
        return Err(Message::error(format!("there is no other linker to take `{option}`"))
            .help("`-create-library` keeps the exports"));
    }
    if let Some(option) = arguments.idle_language() {
        Message::warning(format!("`{option}` after the last input has no effect")).print(Format::Human);
    }
    if inputs.iter().any(|input| input == Path::new(STANDARD_STREAM)) {
        let text = files::read_to_end(io::stdin())
            .map_err(|error| Message::cannot("read", STANDARD_INPUT.as_ref(), error))?;
        session.set_file(STANDARD_INPUT, text);
    }
    let output = if product == Product::Program { Output::Program } else { Output::Object };
    let mut sources =
        inputs.iter().enumerate().map(|(number, input)| (source_name(input), arguments.options_of(number)));
    let mut jobs = Vec::new();
    for inputs in inputs.chunks(if is_linked { inputs.len() } else { 1 }) {
        let unit = if inputs.len() == 1 {
            let (path, options) = sources.next().expect("each input is a source");
            session.add_unit(path, options, output)
        } else {
            session.add_linked_unit(sources.by_ref(), output)
        };
        jobs.push(Job { inputs, unit, outputs: outputs_of(&inputs[0], product, arguments)? });
    }
    if jobs.len() > 1 || jobs[0].outputs.len() > 1 {
        destination::check_distinct(jobs.iter().flat_map(Job::labelled_outputs))?;
    }
    Ok(jobs)
}

fn source_name(input: &Path) -> &Path {
    if input == Path::new(STANDARD_STREAM) { Path::new(STANDARD_INPUT) } else { input }
}

/// What is written for the job whose first input this is.
fn outputs_of(input: &Path, product: Product, arguments: &Arguments) -> Result<Vec<(Content, Destination)>> {
    let out_file = arguments.out_file.as_deref();
    let default = match (product, arguments.clspv) {
        (Product::Assembly, _) => Destination::after(input, "spvasm"),
        (_, Some(format)) => Destination::derived(format.default_path().into()),
        _ => Destination::after(input, "spv"),
    };
    let module_path = out_file.unwrap_or(&default.path).to_owned();
    let mut outputs = Vec::new();
    match product {
        Product::Dependencies | Product::Nothing => {}
        Product::Listing(_) | Product::Stage(_) => {
            outputs.push((Content::Listing, Destination::or(out_file, Destination::standard_output())?));
        }
        _ => {
            let module = Destination::or(out_file, default.clone())?;
            if !module.is_file() && arguments.options.reflections().next().is_some() {
                return Err(Message::error("`--reflect` writes beside the module, so it needs `-o FILE`"));
            }
            let content = if product == Product::Assembly { Content::Assembly } else { Content::Module };
            outputs.push((content, module));
            outputs.extend(arguments.options.reflections().map(|form| {
                let path = reflection::path_beside(&module_path, form.extension());
                (Content::Reflection(form, module_path.clone()), Destination::derived(path))
            }));
        }
    }
    let rule_file = arguments.dependencies.file.as_deref();
    match arguments.dependencies.mode {
        None => {}
        Some(Mode::Also) => {
            let rule = Destination::or(rule_file, Destination::derived(module_path.with_extension("d")))?;
            outputs.push((Content::Rule(module_path), rule));
        }
        Some(Mode::Only) => {
            let rule = Destination::or(rule_file.or(out_file), Destination::standard_output())?;
            outputs.push((Content::Rule(default.path), rule));
        }
    }
    Ok(outputs)
}

impl Job<'_> {
    fn labelled_outputs(&self) -> impl Iterator<Item = (String, &Destination)> {
        self.outputs.iter().map(|(content, destination)| {
            let noun = match content {
                Content::Listing => "listing",
                Content::Module | Content::Assembly => "module",
                Content::Reflection(..) => "reflection",
                Content::Rule(_) => "Make rule",
            };
            (format!("the {noun} of `{}`", self.inputs[0].display()), destination)
        })
    }

    /// Writes all that comes of a job with no errors. If any of it is refused, none is written.
    fn deliver(&self, outcome: &Outcome, arguments: &Arguments, writer: &mut Writer) -> Result<()> {
        let mut ready = Vec::new();
        for (content, destination) in &self.outputs {
            ready.push((self.bytes_of(content, outcome, arguments)?, destination));
            destination.check(writer)?;
        }
        ready.iter().try_for_each(|(bytes, destination)| destination.write(bytes, writer))
    }

    fn bytes_of<'a>(
        &self,
        content: &Content,
        Outcome { compilation, listing }: &'a Outcome,
        arguments: &Arguments,
    ) -> Result<Cow<'a, [u8]>> {
        let module = || compilation.modules.first().ok_or_else(|| no_kernel(self.inputs));
        let text = match content {
            Content::Listing => return Ok(listing.as_bytes().into()),
            Content::Module => {
                return Ok(match arguments.clspv {
                    Some(format) => format.encode(compilation.modules.first().map(|module| &*module.bytes)),
                    None => Cow::Borrowed(&module()?.bytes),
                });
            }
            Content::Assembly => {
                spvc_db::disassemble(&module()?.bytes).expect("the compiler writes sound modules")
            }
            Content::Reflection(form, path) => reflection::text(module()?, path, *form)?,
            Content::Rule(target) => {
                let mut left_out = FxHashSet::from_iter([Path::new(STANDARD_INPUT)]);
                if arguments.dependencies.headers == Headers::NotSystem {
                    left_out.extend(compilation.system_files.iter().map(PathBuf::as_path));
                }
                let sources = compilation.files.iter().filter(|file| !left_out.contains(file.as_path()));
                // Make could not look at a pipe again.
                let device = arguments.device_info.iter().filter(|description| description.is_file());
                let has_main_file = self.inputs[0] != Path::new(STANDARD_STREAM);
                arguments.dependencies.rule(target, &Vec::from_iter(sources.chain(device)), has_main_file)
            }
        };
        Ok(text.into_bytes().into())
    }
}

fn inputs_of(arguments: &Arguments) -> Result<&[PathBuf]> {
    match arguments.paths.iter().find(|path| path.is_dir()) {
        Some(folder) => Err(Message::error(format!("`{}` is a folder", folder.display()))
            .help(format!("`spvc build {}` compiles the files in it", folder.display()))),
        None if arguments.paths.is_empty() => Err(Message::error("no input file")),
        None => Ok(&arguments.paths),
    }
}

fn list(
    units: &[UnitId],
    mut text_of: impl FnMut(UnitId) -> Result<(String, Compilation), Cancelled>,
) -> Vec<Outcome> {
    let outcome = |&unit| {
        let (listing, compilation) = text_of(unit).expect("nothing cancels this build");
        Outcome { compilation: compilation.into(), listing }
    };
    units.iter().map(outcome).collect()
}

fn compile(session: &mut Session, units: &[UnitId]) -> Vec<Outcome> {
    let compilations = Mutex::new(FxHashMap::default());
    let keep =
        |unit, compilation: &Arc<Compilation>| _ = compilations.lock().insert(unit, compilation.clone());
    session.compile_all(units, keep).expect("nothing cancels this build");
    let outcome = |unit| Outcome { compilation: compilations.lock()[unit].clone(), listing: String::new() };
    units.iter().map(outcome).collect()
}

fn no_kernel(inputs: &[PathBuf]) -> Message {
    match inputs {
        [source] => Diagnostic::no_kernel(source).into(),
        _ => Message::error("no input defines a kernel, so they make no program")
            .help("`-create-library` links their functions into an object"),
    }
}
