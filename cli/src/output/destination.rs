//! Where an output of clang's form, `dis` or `as` goes.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::arguments::Arguments;
use crate::files::{self, Identity, Writer};
use crate::report::{Message, Result};

/// Standard input or output, among paths.
pub const STANDARD_STREAM: &str = "-";

#[derive(Clone)]
pub struct Destination {
    /// As it was spelled.
    pub path: PathBuf,
    kind: Kind,
}

#[derive(Clone)]
enum Kind {
    StandardOutput,
    /// A device, a pipe or an open descriptor.
    Stream,
    /// With the name that is replaced.
    File(PathBuf),
}

impl Destination {
    pub fn standard_output() -> Self {
        Self { path: STANDARD_STREAM.into(), kind: Kind::StandardOutput }
    }

    /// A path that the user gave, so a link is followed and a device or a pipe is written to.
    pub fn named(path: &Path) -> Result<Self> {
        let is_link_to_standard_output = || {
            path.is_symlink()
                && Identity::of(path).is_some_and(|file| Some(file) == Identity::of("/dev/stdout".as_ref()))
        };
        let kind = if path == Path::new(STANDARD_STREAM) || is_link_to_standard_output() {
            Kind::StandardOutput
        } else if leads_to_descriptor(path) || fs::metadata(path).is_ok_and(|file| !file.is_file()) {
            Kind::Stream
        } else {
            Kind::File(Writer::target_of(path).map_err(|error| Message::cannot("write", path, error))?)
        };
        Ok(Self { path: path.to_owned(), kind })
    }

    /// A path that spvc made up, so nothing but that very name is written.
    pub fn derived(path: PathBuf) -> Self {
        Self { kind: Kind::File(path.clone()), path }
    }

    /// What an option names, or else the default.
    pub fn or(named: Option<&Path>, default: Self) -> Result<Self> {
        named.map_or(Ok(default), Self::named)
    }

    /// A file in the current folder that is named after an input.
    pub fn after(input: &Path, extension: &str) -> Self {
        Self::derived(Path::new(input.file_name().unwrap_or_default()).with_extension(extension))
    }

    pub fn is_file(&self) -> bool {
        matches!(self.kind, Kind::File(_))
    }

    pub fn check(&self, writer: &mut Writer) -> Result<()> {
        let Kind::File(target) = &self.kind else { return Ok(()) };
        writer.check(target).map_err(|error| Message::cannot("write", &self.path, error))
    }

    pub fn write(&self, bytes: &[u8], writer: &mut Writer) -> Result<()> {
        let written = match &self.kind {
            Kind::StandardOutput => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Kind::Stream => Writer::send(&self.path, bytes),
            Kind::File(target) => writer.renew(target, bytes),
        };
        match written {
            // A reader such as `head` has all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            _ => written.map_err(|error| Message::cannot("write", &self.path, error)),
        }
    }
}

/// Such a link may lead to a file that the shell is appending to, or to one that has no name.
fn leads_to_descriptor(path: &Path) -> bool {
    let next = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    let is_descriptor = |link: PathBuf| {
        let folder = files::real_path(&link.with_file_name(""));
        link.is_symlink() && folder.starts_with("/proc") && folder.ends_with("fd")
    };
    path.is_symlink()
        && std::iter::successors(Some(path.to_owned()), next).take(files::MOST_LINKS).any(is_descriptor)
}

/// Refuses two outputs that are one file. Each comes with what a message calls it.
pub fn check_distinct<'a>(outputs: impl Iterator<Item = (String, &'a Destination)>) -> Result<()> {
    let mut taken = FxHashMap::default();
    for (second, destination) in outputs {
        let Kind::File(target) = &destination.kind else { continue };
        let folder = target.parent().and_then(|folder| Identity::of(files::or_current(folder)));
        // A folder that is missing is reported by the write.
        let Some(folder) = folder else { continue };
        if let Some(first) = taken.insert((folder, target.file_name()), second.clone()) {
            let path = destination.path.display();
            return Err(Message::error(format!("{first} and {second} would both become `{path}`")));
        }
    }
    Ok(())
}

/// A writer that spares these files, and those that the command line itself has read or names as inputs.
pub fn writer_sparing<'a>(read: impl IntoIterator<Item = &'a PathBuf>, arguments: &'a Arguments) -> Writer {
    let mut writer = Writer::for_single_files();
    let (streams, named): (Vec<_>, Vec<_>) =
        arguments.paths.iter().partition(|path| *path == Path::new(STANDARD_STREAM));
    let settings = arguments.response_files.iter().chain(&arguments.device_info);
    writer.set_inputs(read.into_iter().chain(named).chain(settings));
    if !streams.is_empty() {
        writer.add_input("/dev/stdin".as_ref());
    }
    writer
}
