//! A compilation laid out for C, with the memory that its pointers lead to.

use std::ffi::{CString, c_char, c_uint};
use std::os::unix::ffi::OsStrExt;
use std::ptr;
use std::sync::Arc;

use spvc_db::{Compilation, Compiled, Reflection, Severity, Style};

use crate::Status;

/// `spvcl_result`, and after its fields, which are all that C sees, what they point to.
#[repr(C)]
pub struct Outcome {
    spirv: *const u8,
    spirv_size: usize,
    build_options: *const c_char,
    kernels: *const *const c_char,
    kernel_count: usize,
    reflection: *const c_char,
    diagnostics: *const Diagnostic,
    diagnostic_count: usize,
    log: *const c_char,
    functions_compiled: usize,

    owned: (Arc<Compilation>, Strings, Vec<*const c_char>, Vec<Diagnostic>),
}

/// `spvcl_diagnostic`.
#[repr(C)]
struct Diagnostic {
    severity: CSeverity,
    kind: *const c_char,
    message: *const c_char,
    file: *const c_char,
    line: c_uint,
    column: c_uint,
}

#[repr(C)]
enum CSeverity {
    Warning,
    Error,
    Fault,
}

impl Outcome {
    pub fn of(Compiled { compilation, functions_compiled, .. }: Compiled) -> (Status, Self) {
        let status = if compilation.diagnostics.iter().any(|found| found.severity == Severity::Fault) {
            Status::InternalError
        } else if compilation.has_errors() {
            Status::CompileError
        } else {
            Status::Success
        };
        (status, Self::new(compilation, functions_compiled))
    }

    /// For a call that did not get as far as a compilation.
    pub fn failure(severity: Severity, kind: &str, message: &str) -> Self {
        let mut diagnostic = spvc_db::Diagnostic::of_host(severity, message);
        diagnostic.kind = kind.into();
        Self::new(Compilation::failed(diagnostic).into(), 0)
    }

    fn new(compilation: Arc<Compilation>, functions_compiled: usize) -> Self {
        let mut strings = Strings::default();
        let module = compilation.modules.first();
        let kernels = module.iter().flat_map(|module| &module.kernels);
        let kernels: Vec<_> = kernels.map(|kernel| strings.add(&*kernel.name)).collect();
        let diagnostics: Vec<_> =
            compilation.diagnostics.iter().map(|found| Diagnostic::new(found, &mut strings)).collect();
        let build_options = module.map(|module| module.requirements.build_options.join(" "));
        let reflection = module.and_then(|module| module.reflect(Reflection::Json, ""));
        Self {
            spirv: module.map_or(ptr::null(), |module| module.bytes.as_ptr()),
            spirv_size: module.map_or(0, |module| module.bytes.len()),
            build_options: strings.add(build_options.unwrap_or_default()),
            kernels: kernels.as_ptr(),
            kernel_count: kernels.len(),
            reflection: reflection.map_or(ptr::null(), |json| strings.add(json)),
            diagnostics: diagnostics.as_ptr(),
            diagnostic_count: diagnostics.len(),
            log: strings.add(compilation.log(Style::Plain)),
            functions_compiled,
            owned: (compilation, strings, kernels, diagnostics),
        }
    }
}

impl Diagnostic {
    fn new(found: &spvc_db::Diagnostic, strings: &mut Strings) -> Self {
        let location = found.location.as_ref();
        Self {
            severity: match found.severity {
                Severity::Warning => CSeverity::Warning,
                Severity::Fault => CSeverity::Fault,
                _ => CSeverity::Error,
            },
            kind: strings.add(&*found.kind),
            message: strings.add(&*found.message),
            file: location.map_or(ptr::null(), |location| strings.add(location.path.as_os_str().as_bytes())),
            line: location.map_or(0, |location| location.line),
            column: location.map_or(0, |location| location.column),
        }
    }
}

#[derive(Default)]
struct Strings(Vec<CString>);

impl Strings {
    /// A message may quote a NUL from the source, which would cut it short.
    fn add(&mut self, text: impl Into<Vec<u8>>) -> *const c_char {
        let mut bytes = text.into();
        bytes.retain(|&byte| byte != 0);
        self.0.push_mut(CString::new(bytes).expect("it has no NUL")).as_ptr()
    }
}
