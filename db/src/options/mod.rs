//! Compile options, spelled as clang and `clBuildProgram` spell them.

mod device;
mod error;
mod ignored;
mod implied;
mod late;
mod search;
mod table;
mod target;
#[cfg(test)]
mod tests;
mod vendor;
mod vulkan;
mod vulkan_device;

use std::collections::BTreeSet;
use std::mem;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use spvc_frontend::diagnostic::{Levels, Warning};
use spvc_frontend::dialect::{CodeOptions, Dialect, Family, Language, Standard, Version};
use spvc_frontend::lint::MemoryLimits;
use spvc_frontend::preprocess::IncludePath;

pub use error::OptionError;
use implied::Implied;
pub use late::LateOptions;
use table::{
    CONTRACTIONS, DENORMALS, DriverOptions, Effect, FAST_RELAXED_MATH, Form, LEVELS, OPTIONS, REFLECTIONS,
    Row, SOURCE_KINDS, STANDARDS, SourceKind, VERSIONS, row_for,
};
use target::TargetOptions;
use vulkan::VulkanOptions;

use crate::Reflection;

/// How a unit is compiled. The default is OpenCL C 1.2 for `spirv64`.
///
/// ```
/// let options = spvc_db::Options::parse(["-cl-std=CL2.0", "-D", "TILE=16", "-Iinclude"])?;
/// assert_eq!(options.driver_options(), ["-cl-std=CL2.0"]);
/// # Ok::<(), spvc_db::OptionError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    pub(crate) dialect: Dialect,
    /// `-D` and `-U`, in order.
    pub(crate) macros: Vec<MacroOption>,
    /// In the order of the search.
    pub(crate) include_paths: Vec<IncludePath>,
    search: search::Unsettled,
    /// `-include`, in order.
    pub(crate) forced_includes: Vec<PathBuf>,
    /// `-w`.
    pub(crate) no_warnings: bool,
    pub(crate) warning_levels: Levels,
    pub(crate) memory_limits: MemoryLimits,
    /// What follows each `-W` that names no warning.
    unknown_warnings: Vec<String>,
    /// The names after `-cl-ext=` that deserve a warning.
    unknown_extensions: Vec<String>,
    /// `-ferror-limit=`.
    pub(crate) error_limit: Option<usize>,
    driver: DriverOptions,
    /// Each option of one vendor's driver, with its value.
    for_vendor: Vec<String>,
    target: TargetOptions,
    vulkan: VulkanOptions,
    reflections: BTreeSet<Reflection>,
    /// `-x`.
    source_kind: SourceKind,
    /// `-std=` for the sources that are plain C.
    standard: Standard,
    implied: Implied,
}

/// One of [`Options::warnings`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WarningDescription {
    /// What follows `-W`.
    pub name: &'static str,
    /// The option that switches it on with others, such as `-Wall`. `None` if it is on by default.
    pub group: Option<&'static str>,
    pub meaning: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MacroOption {
    /// `NAME`, `NAME=VALUE` or `NAME(PARAMETERS)=VALUE`.
    Define(String),
    Undefine(String),
}

impl MacroOption {
    fn name(&self) -> &str {
        let (Self::Define(text) | Self::Undefine(text)) = self;
        macro_name(text)
    }
}

fn macro_name(definition: &str) -> &str {
    definition.split(['=', '(']).next().unwrap_or_default().trim()
}

impl Options {
    /// Reads options that are already split into words, as a process's arguments are.
    pub fn parse(words: impl IntoIterator<Item: Into<String>>) -> Result<Self, OptionError> {
        let mut options = Self::default();
        options.override_with(words, Path::new(""))?;
        Ok(options)
    }

    /// Adds options that take precedence over those so far: their macros replace earlier ones of the same
    /// name, and their include paths are searched first. Their relative paths start at `folder`.
    ///
    /// After an error, the options are in no particular state.
    pub fn override_with(
        &mut self,
        words: impl IntoIterator<Item: Into<String>>,
        folder: &Path,
    ) -> Result<(), OptionError> {
        let mut earlier_macros = mem::take(&mut self.macros);
        let earlier_paths = mem::take(&mut self.include_paths);
        let earlier_includes = self.forced_includes.len();

        let (mut words, mut late) = (words.into_iter().map(Into::into), LateOptions::default());
        while let Some(word) = words.next() {
            if !late.take(&word, &mut words)? {
                self.accept(&word, || words.next())?;
            }
        }
        self.accept_all(&mut late.into_words().into_iter())?;

        let folders = self.include_paths.iter_mut().map(|path| &mut path.folder);
        for path in folders.chain(&mut self.forced_includes[earlier_includes..]) {
            *path = folder.join(&*path);
        }
        self.include_paths.extend(earlier_paths);
        self.include_paths.sort_by_key(|path| path.rank);
        let replaced: FxHashSet<&str> = self.macros.iter().map(MacroOption::name).collect();
        earlier_macros.retain(|earlier| !replaced.contains(earlier.name()));
        self.macros.splice(..0, earlier_macros);
        Ok(())
    }

    /// Adds one option from a command line that holds other things too. `next_word` is called if the option's
    /// value is a word of its own. It takes effect at once: see [`LateOptions`].
    pub fn accept(
        &mut self,
        word: &str,
        next_word: impl FnOnce() -> Option<String>,
    ) -> Result<(), OptionError> {
        if let Some(list) = word.strip_prefix(late::LIST_WRAPPER) {
            return self.accept_all(&mut late::words_of_list(list));
        }
        if vendor::is_option(word) {
            return self.pass_on(word, next_word);
        }
        let Some((row, attached)) = row_for(word) else {
            let is_known = ignored::is_ignored(word) || late::WRAPPERS.contains(&word);
            return if is_known { Ok(()) } else { Err(OptionError::unknown(word)) };
        };
        let value = match row.form {
            Form::Valued(_) if attached.is_empty() => {
                next_word().ok_or_else(|| OptionError::no_value(word))?
            }
            _ => attached.to_owned(),
        };
        self.apply(row, value)
    }

    fn pass_on(&mut self, word: &str, next_word: impl FnOnce() -> Option<String>) -> Result<(), OptionError> {
        let mut option = word.to_owned();
        if vendor::takes_next_word(word) {
            option = format!("{word} {}", next_word().ok_or_else(|| OptionError::no_value(word))?);
        }
        if option.len() > vendor::LONGEST || option.contains('\0') {
            return Err(OptionError::bad_value(
                "an option for the driver is too long, or holds a null character",
            ));
        }
        self.for_vendor.retain(|earlier| *earlier != option);
        self.for_vendor.push(option);
        Ok(())
    }

    fn accept_all(&mut self, words: &mut dyn Iterator<Item = String>) -> Result<(), OptionError> {
        while let Some(word) = words.next() {
            self.accept(&word, || words.next())?;
        }
        Ok(())
    }

    fn apply(&mut self, row: &Row, value: String) -> Result<(), OptionError> {
        match row.effect {
            Effect::Define | Effect::Undefine if !is_identifier(macro_name(&value)) => {
                return Err(OptionError::needs(row, "a macro's name", &value));
            }
            Effect::Define => self.macros.push(MacroOption::Define(value)),
            Effect::Undefine => self.macros.push(MacroOption::Undefine(value)),
            Effect::IncludePath(_) if value == "-" => {
                return Err(OptionError::bad_value("`-I-` is not supported; use `-iquote`"));
            }
            // As in clang, where it names no folder at all.
            Effect::IncludePath(_) if value.is_empty() => {}
            Effect::IncludePath(rank) => self.add_include_path(value.into(), rank),
            Effect::NoStandardIncludes => self.search.puts_built_in_last = true,
            Effect::ForcedInclude => self.forced_includes.push(value.into()),
            Effect::Version => self.set_version(&value)?,
            Effect::Language => self.source_kind = choose("language", &value, SOURCE_KINDS)?,
            Effect::Target => self.set_triple(&value)?,
            Effect::SpirvVersion => self.set_spirv_version(&value)?,
            Effect::Features => self.switch_features(&value),
            Effect::Vulkan(setting) => self.vulkan.set(setting, row, &value)?,
            Effect::Reflect => {
                let forms = value.split(',').map(|form| choose("form of reflection", form, REFLECTIONS));
                self.reflections.extend(forms.collect::<Result<Vec<_>, _>>()?);
            }
            Effect::Optimization => {
                self.implied.optimization = Some(choose("optimisation level", &value, LEVELS)?)
            }
            Effect::Code(code, driver) => {
                self.dialect.code |= code;
                self.driver |= driver;
                self.implied.is_relaxed_by_name |= code.contains(CodeOptions::FAST_RELAXED_MATH);
            }
            Effect::FastMath => {
                self.dialect.code = (self.dialect.code - CodeOptions::NO_CONTRACTION) | FAST_RELAXED_MATH;
                self.driver |= DriverOptions::FAST_RELAXED_MATH;
            }
            Effect::Clear(code) => self.dialect.code -= code,
            Effect::Contraction => {
                self.dialect.code -= CodeOptions::NO_CONTRACTION | CodeOptions::FAST_CONTRACTION;
                self.dialect.code |= choose("contraction", &value, CONTRACTIONS)?;
            }
            Effect::Denormals => {
                let (results, operands) = value.split_once(',').unwrap_or((&value, &value));
                let [results, operands] =
                    [results, operands].map(|mode| choose("mode of denormals", mode, DENORMALS));
                self.driver.set(DriverOptions::DENORMS_ARE_ZERO, results? & operands?);
            }
            Effect::ErrorLimit => {
                let limit = value.parse().map_err(|_| OptionError::needs(row, "a number", &value))?;
                self.error_limit = Some(if limit == 0 { usize::MAX } else { limit });
            }
            Effect::NoWarnings => self.no_warnings = true,
            Effect::WarningsAreErrors(setting) => self.warning_levels.all_are_errors = setting,
            Effect::MemoryLimit(warning) => {
                let bytes =
                    value.parse().map_err(|_| OptionError::needs(row, "a number of bytes", &value))?;
                match warning {
                    Warning::LocalMemorySize => self.memory_limits.local = bytes,
                    _ => self.memory_limits.constant = bytes,
                }
                self.warning_levels.apply_option(warning.name());
            }
            Effect::Warning => {
                let is_known = self.warning_levels.apply_option(&value).is_some();
                if !is_known && !self.unknown_warnings.contains(&value) {
                    self.unknown_warnings.push(value);
                }
            }
        }
        Ok(())
    }

    /// One option names the standards of plain C, of OpenCL C and of C++.
    fn set_version(&mut self, name: &str) -> Result<(), OptionError> {
        if let Ok(standard) = choose("standard", name, STANDARDS) {
            self.standard = standard;
            self.implied.is_strict_c = name.starts_with(['c', 'C']);
        } else {
            (self.dialect.language, self.dialect.version) = choose("language version", name, VERSIONS)?;
        }
        Ok(())
    }

    /// Settles the language for a main file, and all that depends on it. `real_path` tells which folders are one.
    pub(crate) fn for_source(self, path: &Path, real_path: impl Fn(&Path) -> PathBuf) -> Self {
        let mut options = self.in_language_of(path);
        options.settle_target();
        options.settle_search(real_path);
        options.imply_macros();
        options
    }

    /// The OpenCL version of a mixed command line touches neither C nor C++.
    fn in_language_of(mut self, path: &Path) -> Self {
        let kind = match (self.source_kind, path.extension().and_then(|extension| extension.to_str())) {
            (SourceKind::ByExtension, Some("c")) => SourceKind::C,
            (SourceKind::ByExtension, Some("clcpp")) => SourceKind::Cpp,
            (kind, _) => kind,
        };
        let Dialect { language, version, .. } = &mut self.dialect;
        match kind {
            SourceKind::C => (*language, *version) = (Language::C(self.standard), Version::default()),
            SourceKind::Cpp if *language != Language::Cpp => {
                (*language, *version) = (Language::Cpp, Version::Cl20)
            }
            _ => {}
        }
        self
    }

    /// Whether `-target` or the device chooses Vulkan.
    pub fn is_for_vulkan(&self) -> bool {
        self.dialect.family == Family::Vulkan
    }

    /// The forms that `--reflect` asks for. [`crate::Module::reflect`] gives their text.
    pub fn reflections(&self) -> impl Iterator<Item = Reflection> {
        self.reflections.iter().copied()
    }

    /// The macros that the options leave defined, in order, each as it follows `-D`.
    pub fn defines(&self) -> Vec<&str> {
        let mut settled = FxHashSet::default();
        let last_words = self.macros.iter().rev().filter(|option| settled.insert(option.name()));
        let mut defines = Vec::new();
        for option in last_words {
            if let MacroOption::Define(text) = option {
                defines.push(text.as_str());
            }
        }
        defines.reverse();
        defines
    }

    /// The options that SPIR-V cannot record, which the host must give to `clBuildProgram` again.
    pub fn driver_options(&self) -> Vec<String> {
        let mut recent = VERSIONS.iter().filter(|(_, (_, version))| *version >= Version::Cl20);
        let version = recent.find(|(_, (_, version))| *version == self.dialect.version);
        let version = version.map(|(name, _)| format!("-cl-std={name}"));
        let flags = OPTIONS.iter().filter_map(|row| match row.effect {
            Effect::Code(_, driver) if self.driver.intersects(driver) => Some(row.names[0].to_owned()),
            _ => None,
        });
        version.into_iter().chain(flags).chain(self.for_vendor.iter().cloned()).collect()
    }

    /// As [`Self::driver_options`], for a source whose extension may make it C++ and so choose the version.
    pub fn driver_options_for(&self, source: &Path) -> Vec<String> {
        let settled = self.clone().in_language_of(source);
        if settled.dialect.language == Language::Cpp { &settled } else { self }.driver_options()
    }

    /// Whether a word is an option that only one vendor's driver understands. [`Self::driver_options`] has those too.
    pub fn is_for_vendor(word: &str) -> bool {
        vendor::is_option(word)
    }

    /// How each option is written, with a line on what it does.
    pub fn help() -> impl Iterator<Item = (String, &'static str)> {
        OPTIONS.iter().map(|row| (row.usage(), row.help))
    }

    /// The words that begin an option, each with its line of help. Where the values are few, each is spelt out.
    pub fn spellings() -> impl Iterator<Item = (String, &'static str)> {
        OPTIONS.iter().flat_map(|row| row.words().into_iter().map(|word| (word, row.help)))
    }

    /// Every warning that `-W` can name.
    pub fn warnings() -> impl Iterator<Item = WarningDescription> {
        Warning::descriptions().map(|[name, switch, meaning]| {
            let group = switch.strip_prefix('`').and_then(|quoted| quoted.strip_suffix('`'));
            WarningDescription { name, group, meaning }
        })
    }
}

/// Looks a value up in either letter case.
fn choose<T: Copy>(what: &str, value: &str, choices: &[(&'static str, T)]) -> Result<T, OptionError> {
    match choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(value)) {
        Some(&(_, choice)) => Ok(choice),
        None => Err(OptionError::unsupported(what, value, choices.iter().map(|(name, _)| *name))),
    }
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|character| character.is_alphanumeric() || matches!(character, '_' | '$'))
}
