//! Reads the command line. Words that are not among spvc's own flags are compile options.

pub mod cache;
pub mod clspv;
pub mod conformance;
pub mod dependencies;
pub mod device;
mod flags;
pub mod response_files;

use std::borrow::Cow;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use spvc_db::{LateOptions, OptionError, Options, Session, Stage};

use crate::files;
use crate::report::{Format, Message, Result, Status, did_you_mean};
use flags::Effect;
pub use flags::{Command, FLAGS, Flag, SUBCOMMANDS, Subcommand};

#[derive(Default)]
pub struct Arguments {
    pub command: Command,
    /// The subcommand that help is wanted on.
    pub help_topic: Option<&'static Subcommand>,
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
    /// What to write, if the command line is clspv's.
    pub clspv: Option<clspv::OutputFormat>,
    pub object: bool,
    pub assembly: bool,
    pub library: bool,
    pub syntax_only: bool,
    pub preprocess: bool,
    pub no_line_markers: bool,
    pub macros_only: bool,
    pub emit: Option<Stage>,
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
    pub watched: Vec<PathBuf>,
    pub strict: bool,
    /// The command line that `run` starts.
    pub application: Vec<OsString>,
}

/// The rest of the command line, from which an option may take its value.
type Words<'a> = dyn Iterator<Item = OsString> + 'a;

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
    /// `program` is the name by which spvc was run.
    pub fn parse(program: &Path, words: impl Iterator<Item = OsString>) -> Result<Self, Mistake> {
        let mut words = words.peekable();
        // An application's `@FILE` is its own.
        let (mut words, response_files): (Vec<_>, _) = match words.peek() {
            Some(first) if first == "run" => (words.collect(), Vec::new()),
            _ => response_files::expand(words, "".as_ref())
                .map_err(|text| Mistake { text, status: Status::Errors })?,
        };
        let mut clspv = None;
        let has_subcommand = words.first().and_then(subcommand_named).is_some();
        if clspv::is_name(program) || !has_subcommand && clspv::has_flag(&words) {
            let (translated, format) =
                clspv::translate(words).map_err(|text| Mistake { text, status: Status::Errors })?;
            (words, clspv) = (translated, Some(format));
        }
        let mut words = words.into_iter().peekable();
        let mut arguments =
            Self { command: command_of(words.peek())?, response_files, clspv, ..Self::default() };
        if arguments.command != Command::Direct {
            words.next();
        }
        if arguments.command == Command::Help
            && let Some(topic) = words.next().filter(|word| !word.as_encoded_bytes().starts_with(b"-"))
        {
            let unknown = || arguments.misuse(no_subcommand(&topic.to_string_lossy(), "no subcommand"));
            arguments.help_topic = Some(subcommand_named(&topic).ok_or_else(unknown)?);
        }
        let mut late = LateOptions::default();
        while !matches!(arguments.command, Command::Help | Command::Version)
            && let Some(word) = words.next()
        {
            match word.to_str() {
                Some("--") if arguments.command == Command::Run => {
                    arguments.application.extend(words.by_ref())
                }
                _ if arguments.command == Command::Run && !word.as_encoded_bytes().starts_with(b"-") => {
                    arguments.application.extend([word].into_iter().chain(words.by_ref()))
                }
                Some("--") => arguments.paths.extend(words.by_ref().map(PathBuf::from)),
                Some("-") => arguments.paths.push(word.into()),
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
        arguments.check_combination().map_err(|text| arguments.misuse(text))?;
        arguments
            .read_device()
            .map_err(|error| Mistake { text: error.message.clone(), status: Status::Errors })?;
        Ok(arguments)
    }

    fn check_combination(&self) -> Result<(), &'static str> {
        let (paths, has_options) = (self.paths.len(), !self.option_words.is_empty());
        Err(match self.command {
            _ if self.object && self.split_kernels => {
                "`--split-kernels` writes programs, so it cannot go with `-c`"
            }
            Command::Init if paths > 1 || has_options => {
                "`spvc init` takes one folder at most, and no options"
            }
            Command::Clean if paths > 1 || has_options => {
                "`spvc clean` takes one PATH at most, and no option but `--out-dir`"
            }
            Command::Explain if paths + self.option_words.len() > 1 => {
                "`spvc explain` takes one warning at most"
            }
            Command::Completions if paths != 1 || has_options => {
                "`spvc completions` takes `bash`, `zsh` or `fish`"
            }
            Command::Lsp if paths > 0 || has_options => {
                "`spvc lsp` takes no arguments; its options come from spvc.toml or compile_commands.json"
            }
            Command::Run if self.options.is_for_vulkan() => {
                "`spvc run` compiles for OpenCL's drivers; on Vulkan, use clvk with CLVK_CLSPV_PATH set to spvc"
            }
            Command::Run if paths > 0 || has_options => {
                "`spvc run` takes no compile options; the application gives those"
            }
            Command::Run if self.application.is_empty() => {
                "`spvc run` needs a command: spvc run -- COMMAND..."
            }
            Command::Cache if cache::Action::of(self).is_none() => {
                "`spvc cache` takes `info` or `clean`, and no compile options"
            }
            Command::Disassemble | Command::Assemble if paths != 1 || has_options => {
                "`spvc dis` and `spvc as` take one file, and no option but `-o`"
            }
            _ => return Ok(()),
        })
    }

    fn read_device(&mut self) -> Result<()> {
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
        rest: &mut Words,
        late: &mut LateOptions,
    ) -> Result<(), Mistake> {
        // Only here do these two take the rule's file as a value.
        let with_file =
            ["-Wp,-MD,", "-Wp,-MMD,"].into_iter().find_map(|start| Some((start, word.strip_prefix(start)?)));
        let word = with_file.map_or(word.into(), |(start, file)| Cow::Owned(format!("{start}-MF,{file}")));
        let mut texts = (&mut *rest).map(|word| word.to_string_lossy().into_owned());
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

    fn accept(&mut self, word: &str, rest: &mut Words) -> Result<(), Mistake> {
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
        let mut value = OsString::from(attached);
        if value.is_empty() && !flag.value_name().is_empty() {
            let missing = || self.misuse(format!("`{}` needs a value: {0} {}", flag.name, flag.value_name()));
            value = rest.next().filter(|value| !value.is_empty()).ok_or_else(missing)?;
        }
        match flag.effect {
            Effect::Switch(set) => set(self),
            Effect::Value(_, set) => set(self, value),
            Effect::Parsed(_, set) => {
                set(self, &value.to_string_lossy()).map_err(|text| self.misuse(text))?
            }
        }
        Ok(())
    }

    fn accept_compile_option(&mut self, word: &str, rest: &mut Words) -> Result<(), Mistake> {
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
    if let Some(subcommand) = subcommand_named(word) {
        return Ok(subcommand.command);
    }
    let text = word.to_string_lossy();
    if text.starts_with(char::is_alphabetic) && !text.contains(['.', '/']) && !Path::new(word).exists() {
        return misuse(no_subcommand(&text, "neither a subcommand nor a file"));
    }
    Ok(Command::Direct)
}

fn subcommand_named(word: &OsString) -> Option<&'static Subcommand> {
    SUBCOMMANDS.iter().find(|subcommand| word == subcommand.name)
}

fn no_subcommand(word: &str, what_it_is: &str) -> String {
    let advice = did_you_mean(word, SUBCOMMANDS.iter().map(|subcommand| subcommand.name))
        .unwrap_or_else(|| "`spvc --help` lists the subcommands".to_owned());
    format!("`{word}` is {what_it_is}; {advice}")
}
