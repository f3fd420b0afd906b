//! What compiling a unit gives. The disk cache stores these very types.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use spvc_backend::ProgramVariable;
use spvc_frontend::diagnostic::{Message, errors};
use xxhash_rust::xxh3::xxh3_128;

use crate::interruption::{Fault, catch_fault};
use crate::reflection::requirements::{self, Cause};
use crate::reflection::{Description, Kernel as KernelInterface, Need, Reflection, Requirements};

/// The outcome of one unit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Compilation {
    /// None if there is an error, or if a program has no kernel.
    pub modules: Vec<Module>,
    /// In source order, with `-w` and `-Werror` applied. There are at most 20 errors, and none after a
    /// missing include.
    pub diagnostics: Vec<Diagnostic>,
    /// The errors past the first 20.
    pub omitted_errors: usize,
    /// Whether the unit defines a kernel, with or without errors.
    pub defines_kernel: bool,
    /// Every file that it read, the main file first, spelled as [`crate::Session::reload`] takes them.
    pub files: Vec<PathBuf>,
    /// Those of `files` that it read only as system headers: from a folder of `-isystem` or `-idirafter`, or because
    /// such a header includes them.
    pub system_files: Vec<PathBuf>,
    /// Every file that it looked for and did not find.
    pub missing_files: Vec<PathBuf>,
    pub(crate) located_causes: LocatedCauses,
}

/// The lines that have been found for [`Module::needs`]. They go to the disk cache with their compilation, so that a
/// build from there can name them. They follow from the rest of it, so they play no part in comparisons.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct LocatedCauses(pub Mutex<Vec<(Cause, Location)>>);

impl Clone for LocatedCauses {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().map(|causes| causes.clone()).unwrap_or_default()))
    }
}

impl PartialEq for LocatedCauses {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for LocatedCauses {}

impl Compilation {
    /// That of a unit which got no further than this.
    pub fn failed(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic], ..Self::default() }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Whether its modules lack their bytes. Only [`crate::Session::hand_over`] gives such a compilation.
    pub fn is_released(&self) -> bool {
        self.modules.iter().any(|module| module.bytes.is_empty())
    }

    /// Whether the two have the same modules and reflections, even if one is released.
    pub fn has_modules_of(&self, other: &Self) -> bool {
        let is_same = |(ours, theirs): (&Module, &Module)| {
            (ours.hash, &ours.kernels, &ours.needs, &ours.requirements, &ours.description)
                == (theirs.hash, &theirs.kernels, &theirs.needs, &theirs.requirements, &theirs.description)
        };
        self.modules.len() == other.modules.len() && self.modules.iter().zip(&other.modules).all(is_same)
    }
}

/// A SPIR-V module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Module {
    /// What `clCreateProgramWithIL` takes, or for Vulkan `vkCreateShaderModule`.
    #[serde(with = "in_one_piece")]
    pub bytes: Arc<[u8]>,
    /// The 128-bit XXH3 of `bytes`.
    pub hash: u128,
    /// In source order.
    pub kernels: Vec<Kernel>,
    /// What a device may lack. [`crate::Session::locate_need`] finds the line responsible.
    pub needs: Vec<Need>,
    /// All that it needs of its device and its host, for all of its sources.
    pub requirements: Requirements,
    pub(crate) description: Option<Arc<Description>>,
}

impl Module {
    pub(crate) fn new(module: spvc_backend::Module, mut description: Option<Description>) -> Self {
        if let (Some(description), Some(linked)) = (&mut description, module.vulkan) {
            description.add_vulkan(linked);
        }
        let kernels = module.kernels.into_iter();
        Self {
            hash: xxh3_128(&module.bytes),
            bytes: module.bytes.into(),
            kernels: kernels.map(|kernel| Kernel { name: kernel.name, code_hash: kernel.hash.0 }).collect(),
            needs: requirements::optional(&module.requirements),
            requirements: Requirements::new(&module.requirements),
            description: description.map(Arc::new),
        }
    }

    /// Describes the module, in any form. `None` unless all its kernels were compiled from source with `--reflect`.
    /// The names in a C header begin with `name`.
    ///
    /// ```
    /// use spvc_db::{Options, Output, Reflection, Session};
    ///
    /// let mut session = Session::new();
    /// session.set_file("fill.cl", "kernel void fill(global int *out, int value) { *out = value; }");
    /// let unit = session.add_unit("fill.cl", Options::parse(["--reflect=rust"])?, Output::Program);
    /// let text = session.compile(unit)?.modules[0].reflect(Reflection::Rust, "fill").unwrap();
    /// assert!(text.contains("pub const FILL_ARGUMENT_VALUE: u32 = 1;"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reflect(&self, form: Reflection, name: &str) -> Option<String> {
        let description = self.description.as_deref()?;
        catch_fault(format_args!("describing"), || description.text(form, &self.bytes, name)).ok()
    }

    /// The `kernels` of the JSON that [`Self::reflect`] gives, as values. Empty where that gives none.
    pub fn interfaces(&self) -> &[KernelInterface] {
        self.description.as_ref().map_or(&[], |description| &description.kernels)
    }

    /// Whether each struct that the arguments of both modules' kernels lead to is laid out alike in the two.
    pub fn agrees_on_structs(&self, other: &Self) -> bool {
        let both = self.description.as_ref().zip(other.description.as_ref());
        both.is_none_or(|(ours, theirs)| ours.agrees_on_structs(theirs))
    }

    /// Whether its kernels could leave the address of a `constant` variable in memory. Another module of the program has
    /// a copy of that variable, at another address.
    pub fn may_leak_constant_address(&self) -> bool {
        spvc_backend::may_leak_constant_address(&self.bytes)
    }

    /// Whether it has variables in global memory, of which each program that a driver builds from it has its own.
    pub fn has_variables(&self) -> bool {
        spvc_backend::has_variables(&self.bytes)
    }

    /// Those variables.
    pub fn variables(&self) -> Vec<ProgramVariable> {
        spvc_backend::program_variables(&self.bytes).unwrap_or_default()
    }

    /// Its bytes, with the kernels that [`ProgramVariable::saver`] and [`ProgramVariable::restorer`] name.
    pub fn with_copying_kernels(&self) -> Option<Vec<u8>> {
        spvc_backend::with_copying_kernels(&self.bytes)
    }
}

/// Left to itself, serde goes through a module byte by byte.
mod in_one_piece {
    use std::sync::Arc;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytes)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<[u8]>, D::Error> {
        <&[u8]>::deserialize(deserializer).map(Arc::from)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Kernel {
    pub name: String,
    /// Changes when the code of the kernel, or of anything that it reaches, does. It is the same in every
    /// process of one build of the compiler.
    pub code_hash: u128,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    /// Which rule it is about, such as `undeclared-identifier`. Match on this, since `message` may be reworded.
    pub kind: String,
    /// A warning's name, as in `-Wname`. It may cover several kinds.
    pub name: Option<String>,
    pub message: String,
    /// The name that is not declared, or that of the file for the kind `missing-include`. Macros in it are expanded.
    pub not_found: Option<String>,
    /// For a token that a macro wrote, where the macro was used. `None` if no file is at fault.
    pub location: Option<Location>,
    /// A few words to show beside `location`.
    pub label: Option<String>,
    pub notes: Vec<Note>,
    pub suggestions: Vec<Suggestion>,
}

impl Diagnostic {
    /// A host's own, to show among the compiler's. Its `kind` is empty.
    pub fn of_host(severity: Severity, message: impl Into<String>) -> Self {
        Self {
            severity,
            kind: String::new(),
            name: None,
            message: message.into(),
            not_found: None,
            location: None,
            label: None,
            notes: Vec::new(),
            suggestions: Vec::new(),
        }
    }

    /// For a host that needs a module, where a [program](crate::Output::Program) has neither one nor an error.
    pub fn no_kernel(source: &Path) -> Self {
        let notes = vec![Note::advice("`-c` writes its functions as an object")];
        Self { notes, ..Self::error(errors::no_kernel(source.display())) }
    }

    pub fn is_error(&self) -> bool {
        self.severity != Severity::Warning
    }

    pub(crate) fn new(severity: Severity, message: &Message) -> Self {
        let name = message.warning().map(|warning| warning.name().into());
        Self { kind: message.kind(), name, ..Self::of_host(severity, message.text.to_string()) }
    }

    pub(crate) fn error(message: Message) -> Self {
        Self::new(Severity::Error, &message)
    }

    pub(crate) fn fault(fault: Fault) -> Self {
        Self::new(Severity::of(&fault), &fault.message())
    }
}

impl Severity {
    pub(crate) fn of(fault: &Fault) -> Self {
        match fault {
            Fault::Panic(_) => Self::Fault,
            Fault::TooManyTypes => Self::Error,
        }
    }
}

/// An edit that probably mends what a diagnostic is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suggestion {
    pub message: String,
    /// What to replace. Its span is empty for an insertion.
    pub location: Location,
    pub replacement: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Severity {
    Warning,
    Error,
    /// A fault in the compiler, not in the source.
    Fault,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Note {
    pub message: String,
    /// `None` for advice.
    pub location: Option<Location>,
}

impl Note {
    pub fn advice(message: impl Into<String>) -> Self {
        Self { message: message.into(), location: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// As the user spelled it.
    pub path: PathBuf,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// The line, without its end. Of a line with thousands of bytes, only the part around `span`.
    pub text: String,
    /// The bytes of `text` that are meant. The range lies on character boundaries, and may be empty.
    pub span: Range<usize>,
}

impl Location {
    /// That of some bytes of a file's text. It ends with their first line.
    pub fn in_text(path: &Path, text: &str, bytes: Range<usize>) -> Self {
        let start = text.floor_char_boundary(bytes.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_text = text[line_start..].lines().next().unwrap_or_default();
        let within_line = |offset: usize| line_text.floor_char_boundary(offset.max(start) - line_start);
        Self {
            path: path.to_owned(),
            line: text[..start].matches('\n').count() as u32 + 1,
            column: text[line_start..start].chars().count() as u32 + 1,
            text: line_text.to_owned(),
            span: within_line(start)..within_line(bytes.end),
        }
    }
}
