//! clang's command line: one file, one module, no project.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use spvc_db::{Compilation, Output};

use crate::arguments::Arguments;
use crate::report::{Format, Message};
use crate::{Status, cache, fail, files};

pub fn run(arguments: &Arguments) -> ! {
    let source = source_of(arguments).unwrap_or_else(|message| fail(&message));
    let output = if arguments.object { Output::Object } else { Output::Program };
    let mut session = arguments.new_session();
    let unit = session.add_unit(source, arguments.options.clone(), output);
    let compilation = session.compile(unit).expect("nothing cancels this build");

    let messages = Message::all_of(&compilation);
    messages.iter().for_each(|message| message.print(Format::Human));
    let status = messages.iter().map(Message::status).max().unwrap_or(Status::Success);
    if status == Status::Success && !arguments.syntax_only {
        let default = || Path::new(source.file_name().unwrap_or_default()).with_extension("spv");
        let destination: PathBuf = arguments.out_file.clone().unwrap_or_else(default);
        deliver(&compilation, source, &destination).unwrap_or_else(|message| fail(&message));
    }
    session.save_to_cache(&[unit]).unwrap_or_else(|error| cache::warn(&error, arguments));
    status.exit()
}

fn source_of(arguments: &Arguments) -> Result<&Path, Message> {
    match arguments.paths.as_slice() {
        [] => Err(Message::error("no input file")),
        [source] if source.is_dir() => Err(Message::error(format!("`{}` is a folder", source.display()))
            .help(format!("`spvc build {}` compiles the files in it", source.display()))),
        [source] => Ok(source),
        _ => {
            Err(Message::error("more than one input file")
                .help("`spvc build FILE...` compiles each to a module"))
        }
    }
}

fn deliver(compilation: &Compilation, source: &Path, destination: &Path) -> Result<(), Message> {
    let Some(module) = compilation.modules.first() else {
        return Err(Message::error(format!("`{}` defines no kernel, so it is no program", source.display()))
            .help("`-c` writes its functions as an object"));
    };
    if compilation.files.iter().any(|file| files::tidy(file) == files::tidy(destination)) {
        return Err(Message::error(format!(
            "the module would overwrite the source `{}`",
            destination.display()
        )));
    }
    let written = if destination == Path::new("-") {
        io::stdout().write_all(&module.bytes).and_then(|()| io::stdout().flush())
    } else if files::holds(destination, &module.bytes) {
        // Make takes an output that is older than its source to be out of date.
        File::options().write(true).open(destination).and_then(|file| file.set_modified(SystemTime::now()))
    } else {
        files::replace(destination, &module.bytes)
    };
    written.map_err(|error| Message::cannot("write", destination, error))
}
