//! Every compile option: its spellings, its effect and its line of help.

use bitflags::bitflags;
use spvc_frontend::diagnostic::Warning;
use spvc_frontend::dialect::{CodeOptions, Language, Standard, Version};
use spvc_frontend::preprocess::IncludeRank;

use super::implied::Optimization;
use super::vulkan::Setting;
use crate::Reflection;

pub(super) struct Row {
    /// The usual spelling comes first.
    pub names: &'static [&'static str],
    pub form: Form,
    pub effect: Effect,
    pub help: &'static str,
}

/// Where an option's value is, and what the help calls it.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Flag,
    /// In the same word, and perhaps empty.
    Joined(&'static str),
    /// In the same word or the next. A name of more than one letter takes `=` before a joined value.
    Valued(&'static str),
}

#[derive(Clone, Copy)]
pub(super) enum Effect {
    Define,
    Undefine,
    IncludePath(IncludeRank),
    NoStandardIncludes,
    ForcedInclude,
    Version,
    Language,
    Target,
    SpirvVersion,
    Features,
    Vulkan(Setting),
    Reflect,
    Optimization,
    FastMath,
    Code(CodeOptions, DriverOptions),
    Clear(CodeOptions),
    Contraction,
    Denormals,
    ErrorLimit,
    NoWarnings,
    WarningsAreErrors(bool),
    Warning,
    MemoryLimit(Warning),
}

bitflags! {
    /// The build options that only the driver can carry out.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(super) struct DriverOptions: u8 {
        const DENORMS_ARE_ZERO = 1 << 0;
        const CORRECTLY_ROUNDED = 1 << 1;
        const OPT_DISABLE = 1 << 2;
        const UNIFORM_WORK_GROUPS = 1 << 3;
        const NO_SUBGROUP_PROGRESS = 1 << 4;
        const ARGUMENT_INFO = 1 << 5;
        const UNSAFE_MATH = 1 << 6;
        const FAST_RELAXED_MATH = 1 << 7;
    }
}

/// The option that a word is, and what follows its name.
pub(super) fn row_for(word: &str) -> Option<(&'static Row, &str)> {
    OPTIONS.iter().find_map(|row| Some((row, row.attached_value(word)?)))
}

impl Row {
    /// What follows this option's name in a word, if the word is this option.
    fn attached_value<'word>(&self, word: &'word str) -> Option<&'word str> {
        self.names.iter().find_map(|name| {
            let rest = word.strip_prefix(name)?;
            match self.form {
                _ if rest.is_empty() => Some(rest),
                Form::Flag => None,
                Form::Joined(_) => Some(rest),
                // clang also joins `-include` and its kin to their paths with nothing between.
                Form::Valued(_) if name.len() == 2 || name.starts_with("-i") => Some(rest),
                Form::Valued(_) => rest.strip_prefix('=').filter(|value| !value.is_empty()),
            }
        })
    }

    /// Its usual spelling, with each value if that is joined to it and one of a few.
    pub fn words(&self) -> Vec<String> {
        fn names<T>(choices: &[(&'static str, T)]) -> Vec<&'static str> {
            choices.iter().map(|(name, _)| *name).collect()
        }
        let values = match self.effect {
            Effect::Version => names(VERSIONS),
            Effect::Contraction => names(CONTRACTIONS),
            Effect::Denormals => names(DENORMALS),
            Effect::Optimization => names(LEVELS),
            Effect::Warning => vec!["all", "extra"],
            _ => vec![""],
        };
        values.iter().map(|value| format!("{}{value}", self.names[0])).collect()
    }

    pub fn usage(&self) -> String {
        let name = self.names[0];
        match self.form {
            Form::Flag => name.to_owned(),
            Form::Joined(value) => format!("{name}{value}"),
            Form::Valued(value) => format!("{name} {value}"),
        }
    }
}

/// Each version of C++ for OpenCL is with the OpenCL C that it builds on. `CL` is clang's other name for 1.0.
#[rustfmt::skip]
pub(super) const VERSIONS: &[(&str, (Language, Version))] = {
    use {Language::*, Version::*};
    &[
        ("CL1.0", (OpenCl, Cl10)), ("CL1.1", (OpenCl, Cl11)), ("CL1.2", (OpenCl, Cl12)), ("CL2.0", (OpenCl, Cl20)),
        ("CL3.0", (OpenCl, Cl30)), ("CL3.1", (OpenCl, Cl31)), ("CL", (OpenCl, Cl10)),
        ("CLC++", (Cpp, Cl20)), ("CLC++1.0", (Cpp, Cl20)), ("CLC++2021", (Cpp, Cl30)),
    ]
};

pub(super) const CONTRACTIONS: &[(&str, CodeOptions)] = &[
    ("off", CodeOptions::NO_CONTRACTION),
    ("on", CodeOptions::empty()),
    ("fast", CodeOptions::FAST_CONTRACTION),
];

/// Each with whether it lets denormal numbers be flushed to zero.
pub(super) const DENORMALS: &[(&str, bool)] =
    &[("ieee", false), ("dynamic", false), ("preserve-sign", true), ("positive-zero", true)];

pub(super) const STANDARDS: &[(&str, Standard)] = &[
    ("c99", Standard::C99),
    ("c11", Standard::C11),
    ("c17", Standard::C17),
    ("c18", Standard::C17),
    ("gnu99", Standard::C99),
    ("gnu11", Standard::C11),
    ("gnu17", Standard::C17),
    ("gnu18", Standard::C17),
];

pub(super) const LEVELS: &[(&str, Optimization)] = &[
    ("0", Optimization::Off),
    ("1", Optimization::Speed),
    ("2", Optimization::Speed),
    ("3", Optimization::Speed),
    ("s", Optimization::Size),
    ("z", Optimization::Size),
    ("g", Optimization::Speed),
    ("", Optimization::Speed),
];

/// What `-x` says that a source is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum SourceKind {
    #[default]
    ByExtension,
    OpenCl,
    Cpp,
    C,
}

pub(super) const SOURCE_KINDS: &[(&str, SourceKind)] = &[
    ("cl", SourceKind::OpenCl),
    ("clcpp", SourceKind::Cpp),
    ("c", SourceKind::C),
    ("none", SourceKind::ByExtension),
];

pub(super) const REFLECTIONS: &[(&str, Reflection)] =
    &[("json", Reflection::Json), ("c", Reflection::C), ("rust", Reflection::Rust)];

const UNSAFE_MATH: CodeOptions =
    CodeOptions::UNSAFE_MATH.union(CodeOptions::NO_SIGNED_ZEROS).union(CodeOptions::MAD_ENABLE);
pub(super) const FAST_RELAXED_MATH: CodeOptions =
    CodeOptions::FAST_RELAXED_MATH.union(CodeOptions::FINITE_MATH_ONLY).union(UNSAFE_MATH);

const fn code(options: CodeOptions) -> Effect {
    Effect::Code(options, DriverOptions::empty())
}

const fn driver(options: DriverOptions) -> Effect {
    Effect::Code(CodeOptions::empty(), options)
}

const fn row(names: &'static [&'static str], form: Form, effect: Effect, help: &'static str) -> Row {
    Row { names, form, effect, help }
}

/// The first row that matches a word is taken.
#[rustfmt::skip]
pub(super) const OPTIONS: &[Row] = {
    use Form::{Flag, Joined, Valued};
    &[
        row(&["-D", "--define-macro"], Valued("NAME[=VALUE]"), Effect::Define,
            "Define a macro, as 1 if there is no value"),
        row(&["-U", "--undefine-macro"], Valued("NAME"), Effect::Undefine,
            "Undefine a macro"),
        row(&["-I", "--include-directory"], Valued("FOLDER"), Effect::IncludePath(IncludeRank::Ordinary),
            "Look for included files in a folder"),
        row(&["-iquote"], Valued("FOLDER"), Effect::IncludePath(IncludeRank::Quoted),
            "The same, before those of -I and only for names in quotes"),
        row(&["-isystem"], Valued("FOLDER"), Effect::IncludePath(IncludeRank::System),
            "The same, after those of -I"),
        row(&["-idirafter", "--include-directory-after"], Valued("FOLDER"), Effect::IncludePath(IncludeRank::Last),
            "The same, after all others"),
        row(&["-nostdinc"], Flag, Effect::NoStandardIncludes,
            "Prefer the headers of -idirafter to the built-in ones"),
        row(&["-include", "--include"], Valued("FILE"), Effect::ForcedInclude,
            "Include a file before the first line"),
        row(&["-cl-std=", "-std=", "--std="], Joined("VERSION"), Effect::Version,
            "CL1.0, CL1.1, CL1.2 (the default), CL2.0, CL3.0, CL3.1, CLC++1.0 or CLC++2021; for C, c99, c11 or c17"),
        row(&["-target", "--target"], Valued("TARGET"), Effect::Target,
            "spirv64 (the default), spirv32, spir64, spir or vulkan, or a full triple"),
        row(&["--spirv-version"], Valued("VERSION"), Effect::SpirvVersion,
            "The newest SPIR-V that a module may need: 1.0 to 1.6"),
        row(&["-cl-ext="], Joined("+NAME,-NAME"), Effect::Features,
            "Switch extensions and features, or all, on or off"),
        row(&["--vulkan-features"], Valued("+NAME,-NAME"), Effect::Vulkan(Setting::Features),
            "Vulkan: say which features, such as shaderInt8, the device has or lacks"),
        row(&["--max-pushconstant-size"], Valued("BYTES"), Effect::Vulkan(Setting::PushConstantBytes),
            "Vulkan: arguments past this go to a uniform buffer (default: 128)"),
        row(&["--max-local-memory-size"], Valued("BYTES"), Effect::Vulkan(Setting::LocalMemoryBytes),
            "Vulkan: a kernel whose variables take more local memory is an error"),
        row(&["--printf-buffer-size"], Valued("BYTES"), Effect::Vulkan(Setting::PrintfBufferBytes),
            "Vulkan: the size of the buffer that printf fills (default: 1048576)"),
        row(&["--denorm-preserve"], Valued("WIDTHS"), Effect::Vulkan(Setting::PreserveDenormals),
            "Vulkan: keep denormal numbers of these widths, any of 16,32,64, or none"),
        row(&["--denorm-flush-to-zero"], Valued("WIDTHS"), Effect::Vulkan(Setting::FlushDenormals),
            "Vulkan: flush them to zero"),
        row(&["--rounding-mode-rte"], Valued("WIDTHS"), Effect::Vulkan(Setting::RoundToEven),
            "Vulkan: ask for rounding to nearest even (default: 16)"),
        row(&["--fused-fma"], Flag, Effect::Vulkan(Setting::Fuses),
            "Vulkan: the driver's fma is known to round once"),
        row(&["--no-split-data"], Flag, Effect::Vulkan(Setting::WholeData),
            "Vulkan: the host takes constant data only in one part, so more is an error"),
        row(&["--reflect"], Valued("FORMS"), Effect::Reflect,
            "Describe the kernels beside each module, in any of json,c,rust"),
        row(&["-x", "--language"], Valued("LANGUAGE"), Effect::Language,
            "cl, clcpp, c or none; with no subcommand, for the inputs after it"),
        row(&["-w", "--no-warnings"], Flag, Effect::NoWarnings,
            "Give no warnings"),
        row(&["-Werror"], Flag, Effect::WarningsAreErrors(true),
            "Make warnings errors"),
        row(&["-Wno-error"], Flag, Effect::WarningsAreErrors(false),
            "Undo -Werror"),
        row(&["-ferror-limit="], Joined("N"), Effect::ErrorLimit,
            "Show at most N errors of a unit, or all for 0 (default: 20)"),
        row(&["-ffp-contract="], Joined("MODE"), Effect::Contraction,
            "off forbids fusing a * b + c; on (the default) and fast allow it"),
        row(&["-fwrapv"], Flag, code(CodeOptions::WRAPPING_SIGNED),
            "Signed arithmetic wraps on overflow"),
        row(&["-fno-wrapv"], Flag, Effect::Clear(CodeOptions::WRAPPING_SIGNED),
            "Undo -fwrapv"),
        row(&["-cl-single-precision-constant"], Flag, code(CodeOptions::SINGLE_PRECISION_CONSTANT),
            "Floating literals with no suffix are float"),
        row(&["-cl-mad-enable"], Flag, code(CodeOptions::MAD_ENABLE),
            "Allow a * b + c to be less accurate"),
        row(&["-cl-no-signed-zeros"], Flag, code(CodeOptions::NO_SIGNED_ZEROS),
            "Allow the sign of zero to be ignored"),
        row(&["-cl-finite-math-only"], Flag, code(CodeOptions::FINITE_MATH_ONLY),
            "Assume that no value is a NaN or an infinity"),
        row(&["-cl-unsafe-math-optimizations"], Flag, Effect::Code(UNSAFE_MATH, DriverOptions::UNSAFE_MATH),
            "Allow what breaks IEEE 754, with mad and no signed zeros (*)"),
        row(&["-cl-fast-relaxed-math"], Flag, Effect::Code(FAST_RELAXED_MATH, DriverOptions::FAST_RELAXED_MATH),
            "Both unsafe and finite math; defines __FAST_RELAXED_MATH__ (*)"),
        row(&["-ffast-math"], Flag, Effect::FastMath,
            "The same without that macro; undoes an earlier -ffp-contract=off"),
        row(&["-cl-denorms-are-zero"], Flag, driver(DriverOptions::DENORMS_ARE_ZERO),
            "Allow denormal numbers to be flushed to zero (*)"),
        row(&["-fdenormal-fp-math=", "-fdenormal-fp-math-f32="], Joined("MODE"), Effect::Denormals,
            "preserve-sign and positive-zero are -cl-denorms-are-zero; ieee and dynamic undo it"),
        row(&["-cl-fp32-correctly-rounded-divide-sqrt"], Flag, driver(DriverOptions::CORRECTLY_ROUNDED),
            "Round float division and sqrt correctly (*)"),
        row(&["-cl-opt-disable"], Flag, driver(DriverOptions::OPT_DISABLE),
            "The driver does not optimise (*)"),
        row(&["-cl-uniform-work-group-size"], Flag, driver(DriverOptions::UNIFORM_WORK_GROUPS),
            "The global size is a multiple of the work-group size (*)"),
        row(&["-cl-no-subgroup-ifp"], Flag, driver(DriverOptions::NO_SUBGROUP_PROGRESS),
            "Sub-groups need no independent forward progress (*)"),
        row(&["-cl-kernel-arg-info"], Flag, driver(DriverOptions::ARGUMENT_INFO),
            "The driver keeps what it knows of kernels' arguments (*)"),
        row(&["-O"], Joined("LEVEL"), Effect::Optimization,
            "Only sets __OPTIMIZE__ and its kin: the driver optimises"),
        row(&["-g", "-g1", "-g2", "-g3", "-gline-tables-only"], Flag, code(CodeOptions::DEBUG_INFORMATION),
            "Put names and source lines in the module"),
        row(&["-g0"], Flag, Effect::Clear(CodeOptions::DEBUG_INFORMATION),
            "Undo -g"),
        row(&["-Wlocal-memory-size="], Joined("BYTES"), Effect::MemoryLimit(Warning::LocalMemorySize),
            "Warn of a kernel whose variables take more local memory"),
        row(&["-Wconstant-memory-size="], Joined("BYTES"), Effect::MemoryLimit(Warning::ConstantMemorySize),
            "Warn of a kernel whose variables take more constant memory"),
        row(&["-W"], Joined("NAME"), Effect::Warning,
            "Give a warning, or a group: all, extra. Also no-NAME, error=NAME, no-error=NAME"),
    ]
};
