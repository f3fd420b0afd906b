//! What compiling leaves, and the binary in which an application saves it.
//!
//! Applications ask for a program's binary right after they build it. Asking the driver would have it build every kernel,
//! so they get this in its place. A change to these types needs a new [`MAGIC`].

use std::ffi::OsString;
use std::sync::Arc;

use bstr::BString;
use serde::{Deserialize, Serialize};
use spvc_db::{BUILD_ID, Module};
use xxhash_rust::xxh3::xxh3_64;

const MAGIC: &[u8] = b"spvc-program-1\n\0";

#[derive(Serialize, Deserialize)]
pub struct Artifact {
    pub kind: Kind,
    /// One for an object or a library. In an executable, one for each kernel or for kernels that must stay together.
    pub modules: Vec<Module>,
    /// What the driver is told, besides the options that each module requires.
    pub driver_options: Vec<String>,
    /// The hash of the dialect that it was compiled in.
    pub dialect: u128,
    /// For compiling it again after an edit, and for the driver's compiler if the driver refuses a module.
    pub recipe: Arc<Recipe>,
    /// The absolute path of each file that it read, or looked for.
    pub files: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Object,
    Library,
    Executable,
}

/// All that the application gave.
#[derive(Serialize, Deserialize)]
pub enum Recipe {
    Source(Source),
    Link { inputs: Vec<Arc<Recipe>>, options: String },
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Source {
    /// In whatever encoding, since the bytes of a string literal are its value.
    pub text: BString,
    pub options: String,
    /// The name and the text of each that `clCompileProgram` was given.
    pub headers: Vec<(String, BString)>,
    /// Where relative paths start.
    pub folder: OsString,
}

impl Artifact {
    /// Empty if it is too large, which to an application means that there is no binary.
    pub fn to_binary(&self) -> Vec<u8> {
        spvc_db::seal(self).map_or_else(Vec::new, |sealed| [MAGIC, &sealed].concat())
    }

    /// Whether any build of the layer could have written it.
    pub fn is_binary(bytes: &[u8]) -> bool {
        bytes.starts_with(b"spvc-program-")
    }

    /// `None` if it is damaged, or another build's.
    pub fn from_binary(bytes: &[u8]) -> Option<Self> {
        spvc_db::unseal(bytes.strip_prefix(MAGIC)?)
    }
}

/// What follows the driver's version. Applications put that in the keys of their own caches, so this keeps them from
/// giving the driver one of these binaries, and from giving the layer the driver's or another build's.
pub fn version_suffix() -> String {
    format!("+spvc.{:08x}", xxh3_64(&[MAGIC, BUILD_ID.as_bytes()].concat()) as u32)
}
