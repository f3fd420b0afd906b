//! Reads the command line. Words that are not among spvc's own flags are compile options.

pub mod cache;
pub mod conformance;
pub mod dependencies;
pub mod device;
pub mod response_files;

use std::borrow::Cow;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use spvc_db::{LateOptions, OptionError, Options, Session};

use self::dependencies::Headers;
use self::dependencies::Mode::{Also, Only};
use crate::files;
use crate::report::{Format, Message, Status, did_you_mean};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Command {
    Build,
    Watch,
    Check,
    Lsp,
    Init,
    Cache,
    Disassemble,
    Assemble,
    /// clang's command line, with no subcommand.
    #[default]
    Direct,
    Help,
    Version,
}

pub struct Subcommand {
    pub name: &'static str,
    pub operands: &'static str,
    command: Command,
    pub help: &'static str,
}

const fn subcommand(
    name: &'static str,
    operands: &'static str,
    command: Command,
    help: &'static str,
) -> Subcommand {
    Subcommand { name, operands, command, help }
}

pub const SUBCOMMANDS: &[Subcommand] = &[
    subcommand("build", "[PATH]... [OPTION]...", Command::Build, "Compile the files and folders, then exit"),
    subcommand("watch", "[PATH]... [OPTION]...", Command::Watch, "The same, on every save"),
    subcommand("check", "[PATH]... [OPTION]...", Command::Check, "Give the diagnostics, and write nothing"),
    subcommand("lsp", "", Command::Lsp, "Serve an editor, on standard input and output"),
    subcommand("init", "[FOLDER]", Command::Init, "Write a spvc.toml"),
    subcommand("cache", "info|clean", Command::Cache, "Describe the disk cache, or empty it"),
    subcommand("dis", "FILE [-o OUT]", Command::Disassemble, "Show a SPIR-V module as assembly text"),
    subcommand("as", "FILE [-o OUT]", Command::Assemble, "Make a SPIR-V module of assembly text"),
    subcommand("help", "", Command::Help, "Show this text"),
];

#[derive(Clone, Copy)]
enum Setting {
    OutDir,
    OutFile,
    Object,
    Assembly,
    Library,
    SyntaxOnly,
    Preprocess,
    NoLineMarkers,
    MacrosOnly,
    Dependencies(dependencies::Mode, Headers),
    DependencyFile,
    Target,
    QuotedTarget,
    PhonyRules,
    SplitKernels,
    DeviceInfo,
    CacheDir,
    NoCache,
    Jobs,
    Format,
    Explain,
    Timings,
    Poll,
    Exec,
    Help,
    Version,
}

pub struct Flag {
    pub name: &'static str,
    /// What the help calls its value. Empty if it takes none.
    pub value: &'static str,
    setting: Setting,
    commands: &'static [Command],
    pub help: &'static str,
}

const fn flag(
    name: &'static str,
    value: &'static str,
    setting: Setting,
    commands: &'static [Command],
    help: &'static str,
) -> Flag {
    Flag { name, value, setting, commands, help }
}

const DIRECT: &[Command] = &[Command::Direct];
const PROJECT: &[Command] = &[Command::Build, Command::Watch, Command::Check];
const COMPILING: &[Command] = &[Command::Build, Command::Watch, Command::Check, Command::Direct];
const CACHING: &[Command] =
    &[Command::Build, Command::Watch, Command::Check, Command::Direct, Command::Cache];
const ANY: &[Command] = &[
    Command::Build,
    Command::Watch,
    Command::Check,
    Command::Direct,
    Command::Lsp,
    Command::Init,
    Command::Cache,
    Command::Disassemble,
    Command::Assemble,
];

#[rustfmt::skip]
pub const FLAGS: &[Flag] = &[
    flag("--out-dir", "FOLDER", Setting::OutDir, PROJECT, "Where modules go (default: spvc-out)"),
    flag("--split-kernels", "", Setting::SplitKernels, PROJECT, "Write one module for each kernel"),
    flag("-c", "", Setting::Object, COMPILING, "Write objects, which keep exports and may have imports"),
    flag("--device-info", "FILE", Setting::DeviceInfo, COMPILING, "Compile for the device that clinfo's output describes"),
    flag("--cache-dir", "FOLDER", Setting::CacheDir, CACHING, "Where the disk cache is (default: $SPVC_CACHE_DIR, or the user's)"),
    flag("--no-cache", "", Setting::NoCache, COMPILING, "Neither read nor write the disk cache"),
    flag("-j", "N", Setting::Jobs, COMPILING, "Use at most N threads (default: one for each processor)"),
    flag("--message-format", "FORMAT", Setting::Format, PROJECT, "human (the default), short or json"),
    flag("--explain", "", Setting::Explain, PROJECT, "Say what was compiled, what was not, and why"),
    flag("--timings", "", Setting::Timings, PROJECT, "Say where the time went"),
    flag("--poll", "", Setting::Poll, &[Command::Watch], "watch: poll for changes, as network file systems need"),
    flag("--exec", "COMMAND", Setting::Exec, &[Command::Watch], "watch: run a shell command after each good rebuild"),
    flag("-o", "FILE", Setting::OutFile, &[Command::Direct, Command::Disassemble, Command::Assemble], "With no subcommand, dis or as: where the output goes"),
    flag("-S", "", Setting::Assembly, DIRECT, "With no subcommand: write objects as assembly text"),
    flag("-create-library", "", Setting::Library, DIRECT, "With no subcommand: link the inputs into an object"),
    flag("-fsyntax-only", "", Setting::SyntaxOnly, DIRECT, "With no subcommand: write nothing"),
    flag("-E", "", Setting::Preprocess, DIRECT, "With no subcommand: write the preprocessed source"),
    flag("-P", "", Setting::NoLineMarkers, DIRECT, "With -E: leave out the line markers"),
    flag("-dM", "", Setting::MacrosOnly, DIRECT, "With -E: write the macros that are defined at the end"),
    flag("-M", "", Setting::Dependencies(Only, Headers::All), DIRECT, "With no subcommand: write a Make rule of the files that are read"),
    flag("-MM", "", Setting::Dependencies(Only, Headers::NotSystem), DIRECT, "As -M, without the system headers"),
    flag("-MD", "", Setting::Dependencies(Also, Headers::All), DIRECT, "Write that rule beside the output"),
    flag("-MMD", "", Setting::Dependencies(Also, Headers::NotSystem), DIRECT, "As -MD, without the system headers"),
    flag("-MF", "FILE", Setting::DependencyFile, DIRECT, "Where the rule goes"),
    flag("-MT", "TARGET", Setting::Target, DIRECT, "The rule's target"),
    flag("-MQ", "TARGET", Setting::QuotedTarget, DIRECT, "The same, quoted for Make"),
    flag("-MP", "", Setting::PhonyRules, DIRECT, "Add an empty rule for each header"),
    flag("--help", "", Setting::Help, ANY, "Show this text"),
    flag("--version", "", Setting::Version, ANY, "Show the version"),
];

impl Flag {
    /// If the word is this flag, the value that is joined to it, which may be empty.
    fn attached_value<'word>(&self, word: &'word str) -> Option<&'word str> {
        match word.strip_prefix(self.name)? {
            "" => Some(""),
            _ if self.value.is_empty() => None,
            rest if self.name.starts_with("--") => rest.strip_prefix('=').filter(|value| !value.is_empty()),
            rest => Some(rest),
        }
    }
}

#[derive(Default)]
pub struct Arguments {
    pub command: Command,
    pub paths: Vec<PathBuf>,
    /// In clang's form, the words of each `-x`, with the number of paths before it.
    languages: Vec<(usize, Vec<String>)>,
    pub options: Options,
    /// The words that gave `options`, to lay over those of `spvc.toml`.
    pub option_words: Vec<String>,
    /// The `spvc.toml` to use, where the language server has already found it.
    pub config_path: Option<PathBuf>,
    /// For the language server, the folders outside which nothing may be written.
    pub workspace: Option<Vec<PathBuf>>,
    pub response_files: Vec<PathBuf>,
    pub out_dir: Option<PathBuf>,
    pub out_file: Option<PathBuf>,
    pub object: bool,
    pub assembly: bool,
    pub library: bool,
    pub syntax_only: bool,
    pub preprocess: bool,
    pub no_line_markers: bool,
    pub macros_only: bool,
    pub dependencies: dependencies::Request,
    pub split_kernels: bool,
    pub device_info: Option<PathBuf>,
    /// The text of `device_info` if that is a pipe, which can be read only once.
    pub piped_device: Option<String>,
    pub cache: cache::Choice,
    jobs: Option<NonZeroUsize>,
    pub format: Format,
    pub explain: bool,
    pub timings: bool,
    pub poll: bool,
    pub exec: Option<OsString>,
}

/// A command line that cannot be carried out.
pub struct Mistake {
    pub text: String,
    pub status: Status,
}

impl From<OptionError> for Mistake {
    fn from(error: OptionError) -> Self {
        Self { text: error.to_string(), status: Status::Errors }
    }
}

/// Whether a word begins `-x`, whose place among the inputs matters.
pub fn is_language_option(word: &str) -> bool {
    word.starts_with("-x") || word.starts_with("--language")
}

impl Arguments {
    pub fn parse(words: impl Iterator<Item = OsString>) -> Result<Self, Mistake> {
        let (words, response_files) = response_files::expand(words, "".as_ref())
            .map_err(|text| Mistake { text, status: Status::Errors })?;
        let mut words = words.into_iter().peekable();
        let mut arguments = Self { command: command_of(words.peek())?, response_files, ..Self::default() };
        if arguments.command != Command::Direct {
            words.next();
        }
        let mut late = LateOptions::default();
        while !matches!(arguments.command, Command::Help | Command::Version)
            && let Some(word) = words.next()
        {
            match word.to_str() {
                Some("--") => arguments.paths.extend(words.by_ref().map(PathBuf::from)),
                Some("-") => arguments.paths.push(word.into()),
                Some("-h") => arguments.command = Command::Help,
                Some(option) if option.starts_with('-') => {
                    arguments.accept_or_defer(option, &mut words, &mut late)?
                }
                // As in clang, so that a script may pass a variable that is empty.
                Some("") => {}
                _ => arguments.paths.push(word.into()),
            }
        }
        let mut late = late.into_words().into_iter().map(OsString::from);
        while let Some(word) = late.next() {
            arguments.accept(&word.to_string_lossy(), &mut late)?;
        }
        if arguments.command == Command::Direct {
            arguments.options.read_environment();
        }
        if arguments.object && arguments.split_kernels {
            return Err(arguments.misuse("`--split-kernels` writes programs, so it cannot go with `-c`"));
        }
        if arguments.command == Command::Init
            && (arguments.paths.len() > 1 || !arguments.option_words.is_empty())
        {
            return Err(arguments.misuse("`spvc init` takes one folder at most, and no options"));
        }
        if arguments.command == Command::Lsp
            && !(arguments.paths.is_empty() && arguments.option_words.is_empty())
        {
            return Err(arguments.misuse(
                "`spvc lsp` takes no arguments; its options come from spvc.toml or compile_commands.json",
            ));
        }
        if arguments.command == Command::Cache && cache::Action::of(&arguments).is_none() {
            return Err(arguments.misuse("`spvc cache` takes `info` or `clean`, and no compile options"));
        }
        if matches!(arguments.command, Command::Disassemble | Command::Assemble)
            && (arguments.paths.len() != 1 || !arguments.option_words.is_empty())
        {
            return Err(arguments.misuse("`spvc dis` and `spvc as` take one file, and no option but `-o`"));
        }
        arguments.read_device().map_err(|error| Mistake { text: error.text, status: Status::Errors })?;
        Ok(arguments)
    }

    fn read_device(&mut self) -> Result<(), Message> {
        let Some(path) = &self.device_info else { return Ok(()) };
        if self.command == Command::Direct {
            return device::apply(path, files::read_named_text(path), &mut self.options);
        }
        // A project reads a regular file each time that it is planned.
        if path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir()) {
            let text = files::read_named_text(path).map_err(|error| Message::cannot("read", path, error))?;
            self.piped_device = Some(text);
        }
        Ok(())
    }

    pub fn new_session(&self) -> Session {
        let mut session = Session::new();
        if let Some(jobs) = self.jobs {
            session.set_threads(jobs);
        }
        if self.explain || self.timings {
            session.start_profiling();
        }
        if let Some(cache) = cache::chosen(self) {
            session.set_cache(cache);
        }
        session
    }

    /// In clang's form, the options of one of the paths. `-x` is about those that follow it.
    pub fn options_of(&self, path: usize) -> Options {
        let mut options = self.options.clone();
        let earlier = &self.languages[..self.languages.partition_point(|(before, _)| *before <= path)];
        if let Some((_, words)) = earlier.last() {
            options.override_with(words, Path::new("")).expect("the words were checked");
        }
        options
    }

    /// A last `-x` that no path follows.
    pub fn idle_language(&self) -> Option<String> {
        let (_, words) = self.languages.last().filter(|(before, _)| *before == self.paths.len())?;
        Some(words.join(" ")).filter(|option| !option.ends_with("none"))
    }

    fn accept_or_defer(
        &mut self,
        word: &str,
        rest: &mut impl Iterator<Item = OsString>,
        late: &mut LateOptions,
    ) -> Result<(), Mistake> {
        // Only here do these two take the rule's file as a value.
        let with_file =
            ["-Wp,-MD,", "-Wp,-MMD,"].into_iter().find_map(|start| Some((start, word.strip_prefix(start)?)));
        let word = with_file.map_or(word.into(), |(start, file)| Cow::Owned(format!("{start}-MF,{file}")));
        let mut texts = rest.by_ref().map(|word| word.to_string_lossy().into_owned());
        if late.take(&word, &mut texts)? {
            return Ok(());
        }
        if self.command == Command::Direct && is_language_option(&word) {
            let mut words = vec![word.to_string()];
            Options::default().accept(&word, || texts.next().inspect(|value| words.push(value.clone())))?;
            self.languages.push((self.paths.len(), words));
            return Ok(());
        }
        self.accept(&word, rest)
    }

    fn accept(&mut self, word: &str, rest: &mut impl Iterator<Item = OsString>) -> Result<(), Mistake> {
        let Some((flag, attached)) = FLAGS.iter().find_map(|flag| Some((flag, flag.attached_value(word)?)))
        else {
            return self.accept_compile_option(word, rest);
        };
        if !flag.commands.contains(&self.command) {
            let place = match SUBCOMMANDS.iter().find(|subcommand| flag.commands[0] == subcommand.command) {
                Some(subcommand) => format!("with `spvc {}`", subcommand.name),
                None => "with no subcommand".to_owned(),
            };
            return Err(self.misuse(format!("`{}` does not work here, but does {place}", flag.name)));
        }
        let value = match attached {
            "" if !flag.value.is_empty() => {
                let value = rest.next().filter(|value| !value.is_empty());
                value.ok_or_else(|| {
                    self.misuse(format!("`{}` needs a value: {0} {}", flag.name, flag.value))
                })?
            }
            _ => attached.into(),
        };
        self.set(flag.setting, value)
    }

    fn accept_compile_option(
        &mut self,
        word: &str,
        rest: &mut impl Iterator<Item = OsString>,
    ) -> Result<(), Mistake> {
        self.option_words.push(word.to_owned());
        let accepted = self.options.accept(word, || {
            let value = rest.next()?.to_string_lossy().into_owned();
            self.option_words.push(value.clone());
            Some(value)
        });
        accepted.map_err(|error| {
            if !(error.is_unknown() && word.starts_with("--")) {
                return error.into();
            }
            let name = word.split('=').next().unwrap_or_default();
            match did_you_mean(name, FLAGS.iter().map(|flag| flag.name)) {
                Some(question) => self.misuse(format!("unknown option `{word}`; {question}")),
                None => self.misuse(error.to_string()),
            }
        })
    }

    fn set(&mut self, setting: Setting, value: OsString) -> Result<(), Mistake> {
        let text = value.to_string_lossy();
        match setting {
            Setting::OutDir => self.out_dir = Some(value.into()),
            Setting::OutFile => self.out_file = Some(value.into()),
            Setting::Object => self.object = true,
            Setting::Assembly => self.assembly = true,
            Setting::Library => self.library = true,
            Setting::SyntaxOnly => self.syntax_only = true,
            Setting::Preprocess => self.preprocess = true,
            Setting::NoLineMarkers => self.no_line_markers = true,
            Setting::MacrosOnly => self.macros_only = true,
            Setting::Dependencies(mode, headers) => self.dependencies.ask(mode, headers),
            Setting::DependencyFile => self.dependencies.file = Some(value.into()),
            Setting::Target => self.dependencies.targets.push(text.into()),
            Setting::QuotedTarget => self.dependencies.targets.push(dependencies::quoted(value.as_ref())),
            Setting::PhonyRules => self.dependencies.has_phony_rules = true,
            Setting::SplitKernels => self.split_kernels = true,
            Setting::DeviceInfo => self.device_info = Some(value.into()),
            Setting::CacheDir => self.cache = cache::Choice::Folder(value.into()),
            Setting::NoCache => self.cache = cache::Choice::Off,
            Setting::Jobs => match text.parse() {
                Ok(jobs) => self.jobs = Some(jobs),
                Err(_) => return Err(self.misuse(format!("`-j` needs a number above 0, not `{text}`"))),
            },
            Setting::Format => {
                self.format = match &*text {
                    "human" => Format::Human,
                    "short" => Format::Short,
                    "json" => Format::Json,
                    _ => {
                        return Err(self.misuse(format!("unknown format `{text}`; use human, short or json")));
                    }
                }
            }
            Setting::Explain => self.explain = true,
            Setting::Timings => self.timings = true,
            Setting::Poll => self.poll = true,
            Setting::Exec => self.exec = Some(value),
            Setting::Help => self.command = Command::Help,
            Setting::Version => self.command = Command::Version,
        }
        Ok(())
    }

    /// clang's form ends as clang does, with one status for any error.
    fn misuse(&self, text: impl Into<String>) -> Mistake {
        let status = if self.command == Command::Direct { Status::Errors } else { Status::Usage };
        Mistake { text: text.into(), status }
    }
}

fn command_of(first_word: Option<&OsString>) -> Result<Command, Mistake> {
    let misuse = |text| Err(Mistake { text, status: Status::Usage });
    let Some(word) = first_word else {
        return misuse("nothing to do; try `spvc build FOLDER`, or `spvc --help`".to_owned());
    };
    if let Some(subcommand) = SUBCOMMANDS.iter().find(|subcommand| word == subcommand.name) {
        return Ok(subcommand.command);
    }
    let text = word.to_string_lossy();
    if text.starts_with(char::is_alphabetic) && !text.contains(['.', '/']) && !Path::new(word).exists() {
        let advice = did_you_mean(&text, SUBCOMMANDS.iter().map(|subcommand| subcommand.name))
            .unwrap_or_else(|| "`spvc --help` lists the subcommands".to_owned());
        return misuse(format!("`{text}` is neither a subcommand nor a file; {advice}"));
    }
    Ok(Command::Direct)
}
