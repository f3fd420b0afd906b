//! `spvc run`: runs an application with spvc's OpenCL layer. The layer does the work, and is told all through the environment.

use std::env::{self, consts};
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};
use std::process::{self, Command};
use std::{fs, iter};

use spvc_db::Cache;

use crate::arguments::{Arguments, cache};
use crate::child;
use crate::report::{self, Format, Message, Result};

const LAYERS: &str = "OPENCL_LAYERS";
/// From the folder above the command's: where a release has the layer, and where cargo is told to build it.
const LIBRARIES: &str = "lib";
const CARGO_TARGET: &str = "lib/spvc";

pub fn run(arguments: &Arguments) -> Result<()> {
    let (program, words) = arguments.application.split_first().expect("the arguments were checked");
    let scratch = tempfile::Builder::new().prefix("spvc-run-").tempdir();
    let scratch = scratch.map_err(|error| Message::cannot("write in", &env::temp_dir(), error))?;
    let events = absolute(&scratch.path().join("report"))?;

    let mut command = Command::new(program);
    command.args(words).env(LAYERS, layers_with(find_layer()?)?).env("SPVC_REPORT", &events);
    configure(&mut command, arguments)?;
    let outcome = child::run(&mut command);
    let events = fs::read(&events).unwrap_or_default();
    drop(scratch);

    match outcome {
        Ok(status) => {
            report::say(&report::summary_of_run(&String::from_utf8_lossy(&events)));
            child::exit_as(status)
        }
        Err(error) => {
            Message::cannot("run", Path::new(program), &error).print(Format::Human);
            // As in a shell.
            process::exit(if error.kind() == ErrorKind::NotFound { 127 } else { 126 })
        }
    }
}

/// Paths are made absolute, since the application may change its folder before it loads OpenCL.
fn configure(command: &mut Command, arguments: &Arguments) -> Result<()> {
    if arguments.strict {
        command.env("SPVC_STRICT", "1");
    }
    match &arguments.cache {
        cache::Choice::Off => _ = command.env("SPVC_NO_CACHE", "1"),
        cache::Choice::Folder(folder) => {
            _ = command.env(Cache::FOLDER_VARIABLE, absolute(folder)?).env_remove("SPVC_NO_CACHE")
        }
        cache::Choice::Usual => {
            if let Some(folder) = Cache::usual_folder() {
                command.env(Cache::FOLDER_VARIABLE, absolute(&folder)?);
            }
        }
    }
    if !arguments.watched.is_empty() {
        let check = |path: &PathBuf| {
            path.metadata().map_err(|error| Message::cannot("watch", path, error)).and(absolute(path))
        };
        command.env("SPVC_WATCH", join(arguments.watched.iter().map(check).collect::<Result<_>>()?)?);
    }
    Ok(())
}

fn find_layer() -> Result<PathBuf> {
    let name = format!("{}spvc_opencl{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    let command = env::current_exe()
        .map_err(|error| Message::error(format!("cannot find spvc's own file: {error}")))?;
    let beside = command.parent().unwrap_or(&command);
    let above = beside.parent().unwrap_or(beside);
    let folders = [beside.to_owned(), above.join(LIBRARIES), above.join(CARGO_TARGET).join("release")];
    folders.into_iter().map(|folder| folder.join(&name)).find(|path| path.is_file()).ok_or_else(|| {
        let target = above.join(CARGO_TARGET);
        let target = target.to_string_lossy();
        let target = shlex::try_quote(&target).unwrap_or_default();
        Message::error(format!(
            "there is no `{name}` in `{}` or `{}`",
            beside.display(),
            above.join(LIBRARIES).display()
        ))
        .help(format!(
            "`cargo install` installs no libraries; in spvc's source folder, run \
             `cargo build --locked --release -p spvc-opencl --target-dir {target}`"
        ))
    })
}

/// Loaders put the last layer nearest to the application, so the user's own see what the driver does.
fn layers_with(layer: PathBuf) -> Result<OsString> {
    let list = env::var_os(LAYERS).unwrap_or_default();
    let others = env::split_paths(&list)
        .filter(|path| path.file_name().is_some_and(|name| Some(name) != layer.file_name()));
    join(Vec::from_iter(others).into_iter().chain(iter::once(layer)).collect())
}

fn join(paths: Vec<PathBuf>) -> Result<OsString> {
    env::join_paths(&paths).map_err(|error| {
        let culprit = paths.iter().find(|path| env::join_paths([path]).is_err());
        Message::cannot("pass on", culprit.map_or(Path::new(""), PathBuf::as_path), error)
    })
}

fn absolute(path: &Path) -> Result<PathBuf> {
    path::absolute(path).map_err(|error| Message::cannot("find", path, error))
}
