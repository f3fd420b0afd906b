//! Reads whole files, in bounded time and memory whatever a path turns out to be.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// A device or a pipe may never end.
const MOST_BYTES: u64 = 256 << 20;
/// How long a device gets to answer, and a named pipe to be opened at its other end.
const PATIENCE: Duration = Duration::from_secs(2);

pub fn read_to_end(stream: impl Read) -> io::Result<Vec<u8>> {
    read_expecting(stream, 0)
}

fn read_expecting(stream: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than {} MiB", MOST_BYTES >> 20));
    if size > MOST_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    if stream.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}

/// A file that was found, or that a settings file names. Merely opening a pipe could block for ever.
pub fn read_regular(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    read_expecting(File::open(path)?, metadata.len())
}

/// A file that the command line names, which may be a pipe. The program that writes to it may take its time.
pub fn read_named(path: &Path) -> io::Result<Vec<u8>> {
    let (kind, owned) = (fs::metadata(path)?.file_type(), path.to_owned());
    if kind.is_file() {
        return read_regular(path);
    }
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_fifo(&kind) {
        return read_to_end(unless_stuck("nothing writes to this pipe", || File::open(owned))?);
    }
    unless_stuck("this device does not come to an end", || read_to_end(File::open(owned)?))
}

pub fn read_text(path: &Path) -> io::Result<String> {
    read_regular(path).map(decode)
}

pub fn read_named_text(path: &Path) -> io::Result<String> {
    read_named(path).map(decode)
}

/// Its lines end with `\n`.
fn decode(bytes: Vec<u8>) -> String {
    encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// Whether a regular file has exactly these bytes.
pub fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::symlink_metadata(path).is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|contents| contents == bytes)
}

/// Gives up on a call that may block for ever. Its thread is left behind, so the error should end the command.
pub(super) fn unless_stuck<T: Send + 'static>(
    complaint: &str,
    call: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    let (sender, outcome) = mpsc::channel();
    thread::Builder::new().spawn(move || _ = sender.send(call()))?;
    outcome.recv_timeout(PATIENCE).unwrap_or_else(|_| Err(io::Error::other(complaint)))
}
