//! Hashes the compiler's sources, so that the disk cache knows one build from another at no cost at run time.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    // The build scripts of the other two crates say where they are, in a workspace or unpacked from a registry.
    for variable in ["CARGO_MANIFEST_DIR", "DEP_SPVC_FRONTEND_ROOT", "DEP_SPVC_BACKEND_ROOT"] {
        let sources = PathBuf::from(env::var_os(variable).expect("cargo sets it")).join("src");
        println!("cargo::rerun-if-changed={}", sources.display());
        hash_tree(&sources, &mut hasher)?;
    }
    println!("cargo::rustc-env=SPVC_SOURCES_HASH={:016x}", hasher.finish());
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut impl Hasher) -> io::Result<()> {
    path.file_name().hash(hasher);
    if path.is_file() {
        fs::read(path)?.hash(hasher);
    } else if path.is_dir() {
        let mut entries =
            fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        entries.sort();
        entries.iter().try_for_each(|entry| hash_tree(entry, hasher))?;
    }
    Ok(())
}
