//! Compiles a kernel when Cargo builds the program, so that a mistake in it is a build error.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use spvc_db::{Options, Output, Session, Severity};

fn main() -> Result<(), Box<dyn Error>> {
    let mut session = Session::new();
    let unit = session.add_unit("../matrix.cl", Options::parse(["-cl-mad-enable"])?, Output::Program);
    let compilation = session.compile(unit)?;

    for file in &compilation.files {
        println!("cargo::rerun-if-changed={}", file.display());
    }
    for diagnostic in &compilation.diagnostics {
        let level = if diagnostic.severity == Severity::Warning { "warning" } else { "error" };
        let place = diagnostic
            .location
            .as_ref()
            .map(|at| format!("{}:{}:{}: ", at.path.display(), at.line, at.column));
        println!("cargo::{level}={}{}", place.unwrap_or_default(), diagnostic.message);
    }
    let module = compilation.modules.first().ok_or("the kernel did not compile")?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("matrix.spv"), &module.bytes)?)
}
