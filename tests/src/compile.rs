//! Compiles a test's source through the public interface, and validates whatever comes out.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use spvc_db::{Compilation, Diagnostic, Options, Output, Session, Severity};

use crate::source::Source;
use crate::target::Target;

pub fn compile(source: &Source, output: Output) -> Result<Arc<Compilation>> {
    compile_for(Target::OpenCl, source, output)
}

/// A fault or an invalid module fails, but errors in the source do not. Plain C is linked with a kernel that calls it.
pub fn compile_for(target: Target, source: &Source, output: Output) -> Result<Arc<Compilation>> {
    let mut session = Session::new();
    session.set_file(&source.path, source.text.as_str());
    let unit = if source.path.extension().is_some_and(|extension| extension == "c") {
        let kernel = (
            Path::new("kernels/calls-c.cl"),
            Options::parse([target.options(), &["-cl-std=CL2.0"]].concat())?,
        );
        session.add_linked_unit([kernel, (&source.path, source.options_for(target)?)], output)
    } else {
        session.add_unit(&source.path, source.options_for(target)?, output)
    };
    let compilation = session.compile(unit).map_err(|_| anyhow!("the build was cancelled"))?;

    let faulted = compilation.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Fault);
    ensure!(!faulted, "the compiler is at fault:\n{}", listing(&compilation));
    ensure!(!compilation.has_errors() || compilation.modules.is_empty(), "a unit with errors gave a module");
    for module in &compilation.modules {
        target.validate(&module.bytes)?;
    }
    Ok(compilation)
}

/// The one module of a source that must compile.
pub fn module(compilation: &Compilation) -> Result<&[u8]> {
    match &compilation.modules[..] {
        [module] => Ok(&module.bytes),
        modules => bail!("{} modules instead of one:\n{}", modules.len(), listing(compilation)),
    }
}

/// A diagnostic that a test asks for.
#[derive(Debug)]
pub struct Expected<'a> {
    pub severity: Severity,
    pub line: u32,
    /// `None` for any.
    pub kind: Option<&'a str>,
    /// The name of a warning's flag, or `None` for any.
    pub flag: Option<&'a str>,
    /// A part of the message.
    pub text: &'a str,
}

impl Expected<'_> {
    pub fn is_met_by(&self, diagnostic: &Diagnostic, source: &Source) -> bool {
        diagnostic.severity == self.severity
            && self.kind.is_none_or(|kind| kind == diagnostic.kind)
            && self.flag.is_none_or(|flag| diagnostic.name.as_deref() == Some(flag))
            && diagnostic.message.contains(self.text)
            && diagnostic.location.as_ref().is_some_and(|at| at.path == source.path && at.line == self.line)
    }
}

pub fn describe(diagnostic: &Diagnostic) -> String {
    let place =
        diagnostic.location.as_ref().map(|at| format!("{}:{}:{}: ", at.path.display(), at.line, at.column));
    format!(
        "{}{:?} [{}]: {}\n",
        place.unwrap_or_default(),
        diagnostic.severity,
        diagnostic.kind,
        diagnostic.message
    )
}

pub fn listing(compilation: &Compilation) -> String {
    compilation.diagnostics.iter().map(describe).collect()
}
