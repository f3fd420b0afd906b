//! Reads `spvc.toml`, and says where it is wrong.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use spvc_db::{LateOptions, Location, OptionError, Options};
use toml::{Spanned, Value};

use super::pattern_index::PatternIndex;
use super::variant::Matrix;
use crate::arguments::device;
use crate::files;
use crate::report::{Message, Result, did_you_mean};

pub const FILE_NAME: &str = "spvc.toml";
const DEFAULT_OUT_DIR: &str = "spvc-out";
const BACKSLASH_ADVICE: &str =
    "a backslash between double quotes begins an escape; separate folders with `/`";

type Text = Spanned<String>;

/// The file as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Document {
    sources: Option<Spanned<Vec<Text>>>,
    exclude: Vec<Text>,
    out_dir: Option<Text>,
    split_kernels: bool,
    build_on_save: bool,
    target: Option<Text>,
    spirv_version: Option<Text>,
    device_info: Option<Text>,
    reflect: Vec<Text>,
    std: Option<Text>,
    include: Vec<Text>,
    defines: Vec<Text>,
    options: Vec<Text>,
    file: Vec<FileTable>,
    module: Vec<ModuleTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[module]] table")]
struct ModuleTable {
    name: Text,
    sources: Spanned<Vec<Text>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[file]] table")]
struct FileTable {
    path: Text,
    std: Option<Text>,
    #[serde(default)]
    include: Vec<Text>,
    #[serde(default)]
    defines: Vec<Text>,
    #[serde(default)]
    options: Vec<Text>,
    #[serde(default)]
    variants: BTreeMap<Text, Vec<Spanned<Value>>>,
}

/// The project's settings, checked, and with paths that start at the current folder.
pub struct Config {
    pub sources: Vec<PathBuf>,
    pub exclude: Patterns,
    pub out_dir: PathBuf,
    pub split_kernels: bool,
    pub device_info: Option<PathBuf>,
    pub modules: Vec<LinkedModule>,
    /// The sources of all the modules, from the root.
    pub linked_sources: FxHashSet<PathBuf>,
    pub build_on_save: bool,
    path: PathBuf,
    text: String,
    folder: PathBuf,
    options: Options,
    sections: Vec<Section>,
    /// Of the sections' patterns.
    index: PatternIndex,
}

/// A `[[module]]` table: one module that is linked from several sources.
#[derive(Clone)]
pub struct LinkedModule {
    /// Its path in the output folder, less the extension.
    pub name: String,
    /// At least one.
    pub sources: Vec<PathBuf>,
}

/// The settings of a `[[file]]` table.
struct Section {
    paths: Gitignore,
    /// Of its `path`.
    span: Range<usize>,
    option_words: Vec<String>,
    matrix: Matrix,
}

/// Patterns as in a `.gitignore` beside `spvc.toml`.
pub struct Patterns {
    folder: PathBuf,
    matcher: Gitignore,
}

impl Patterns {
    pub fn matches(&self, path: &Path, is_folder: bool) -> bool {
        !self.matcher.is_empty() && matches(&self.matcher, &files::relative(path, &self.folder), is_folder)
    }
}

/// For a path that starts at the folder of `spvc.toml`.
fn matches(patterns: &Gitignore, path: &Path, is_folder: bool) -> bool {
    path.is_relative() && patterns.matched_path_or_any_parents(path, is_folder).is_ignore()
}

/// The nearest `spvc.toml`, spelled from the root only if `start` is.
pub fn find_upwards(start: &Path) -> Option<PathBuf> {
    let from_root = files::absolute(start);
    let found = from_root.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file())?;
    Some(if start.is_absolute() { found } else { files::relative(&found, Path::new("")) })
}

impl Config {
    /// Where there is no such file, gives the defaults for the current folder.
    pub fn load(path: &Path) -> Result<Self> {
        match files::read_text(path) {
            Ok(text) => Reader::new(path, path.parent().unwrap_or(path), &text).config(),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                Reader::new(path, Path::new(""), "").config()
            }
            Err(error) => Err(Message::cannot("read", path, error)),
        }
    }

    /// Applies the device's description, if there is one. It is read unless its `text` is at hand.
    pub fn load_device(&mut self, text: Option<String>) -> Result<()> {
        let Some(description) = &self.device_info else { return Ok(()) };
        device::apply(description, text.map_or_else(|| files::read_text(description), Ok), &mut self.options)
    }

    /// The numbers of the `[[file]]` tables that are about a source, in order.
    fn sections_for(&self, source: &Path) -> impl Iterator<Item = usize> {
        let path =
            if self.sections.is_empty() { PathBuf::new() } else { files::relative(source, &self.folder) };
        let candidates = self.index.candidates(path.as_os_str().as_encoded_bytes()).into_iter();
        candidates.filter(move |&number| matches(&self.sections[number].paths, &path, false))
    }

    /// Later `[[file]]` tables override earlier ones, and all override the top level.
    pub(super) fn settings_for(&self, source: &Path) -> (Options, Matrix) {
        let (mut options, mut matrix) = (self.options.clone(), Matrix::default());
        for section in self.sections_for(source).map(|number| &self.sections[number]) {
            options.override_with(&section.option_words, &self.folder).expect("the section was checked");
            matrix.0.extend(section.matrix.0.clone());
        }
        (options, matrix)
    }

    /// The options of a source's first variant.
    pub fn first_options_for(&self, source: &Path) -> Options {
        let (mut options, matrix) = self.settings_for(source);
        let first = matrix.variants().unwrap_or_default().into_iter().next().unwrap_or_default();
        options.override_with(first.option_words(), &self.folder).expect("the variants were checked");
        options
    }

    /// A warning for each `[[file]]` table that is about none of these sources.
    pub fn unused_sections<'a>(&self, sources: impl Iterator<Item = &'a Path>) -> Vec<Message> {
        let mut is_used = vec![false; self.sections.len()];
        sources.flat_map(|source| self.sections_for(source)).for_each(|number| is_used[number] = true);
        let reader = Reader::new(&self.path, &self.folder, &self.text);
        let unused = self.sections.iter().zip(is_used).filter(|(_, is_used)| !is_used);
        let errors = unused.map(|(section, _)| reader.error(section.span.clone(), "no source has this path"));
        errors.map(Message::into_warning).collect()
    }
}

struct Reader<'a> {
    path: &'a Path,
    folder: &'a Path,
    text: &'a str,
    line_starts: Vec<usize>,
}

impl<'a> Reader<'a> {
    fn new(path: &'a Path, folder: &'a Path, text: &'a str) -> Self {
        let after_newlines = text.match_indices('\n').map(|(newline, _)| newline + 1);
        Self { path, folder, text, line_starts: [0].into_iter().chain(after_newlines).collect() }
    }
}

impl Reader<'_> {
    fn config(&self) -> Result<Config> {
        let document: Document = toml::from_str(self.text).map_err(|error| self.syntax_error(&error))?;
        let (sources, options) = (self.sources(&document)?, self.options(&document)?);
        let section_patterns: Vec<String> =
            document.file.iter().map(|table| self.pattern(&table.path)).collect::<Result<_, _>>()?;
        let modules: Vec<LinkedModule> =
            document.module.iter().map(|table| self.module(table)).collect::<Result<_, _>>()?;
        let linked_sources = modules.iter().flat_map(|module| &module.sources);
        Ok(Config {
            index: PatternIndex::new(section_patterns.iter().map(String::as_str)),
            sources,
            exclude: Patterns { folder: self.folder.to_owned(), matcher: self.patterns(&document.exclude)? },
            out_dir: match &document.out_dir {
                Some(out_dir) => self.path_from_here(out_dir)?,
                None => files::tidy(&self.folder.join(DEFAULT_OUT_DIR)),
            },
            split_kernels: document.split_kernels,
            linked_sources: linked_sources.map(|path| files::absolute(path)).collect(),
            modules,
            build_on_save: document.build_on_save,
            device_info: document.device_info.map(|path| self.path_from_here(&path)).transpose()?,
            path: self.path.to_owned(),
            text: self.text.to_owned(),
            folder: self.folder.to_owned(),
            options,
            sections: document.file.iter().map(|table| self.section(table)).collect::<Result<_, _>>()?,
        })
    }

    fn sources(&self, document: &Document) -> Result<Vec<PathBuf>> {
        let Some(sources) = &document.sources else { return Ok(vec![self.folder.to_owned()]) };
        if sources.get_ref().is_empty() {
            return Err(self.error(sources.span(), "`sources` needs a file or a folder"));
        }
        sources.get_ref().iter().map(|source| Ok(self.folder.join(self.path(source)?))).collect()
    }

    /// Those of the top level, which every source starts with.
    fn options(&self, document: &Document) -> Result<Options> {
        let Document { target, spirv_version, reflect, std, include, defines, options, .. } = document;
        let mut words = self.prefixed("--target=", target)?;
        words.extend(self.prefixed("--spirv-version=", spirv_version)?);
        words.extend(self.prefixed("--reflect=", reflect)?);
        words.extend(self.option_words(std, include, defines, options)?);
        let mut options = Options::default();
        options.override_with(words, self.folder).expect("each word was checked");
        options.read_environment();
        Ok(options)
    }

    /// Folders may be separated as on Windows.
    fn path(&self, written: &Text) -> Result<String> {
        match written.get_ref() {
            path if path.contains(char::is_control) => Err(self
                .error(written.span(), "this path has an escape such as `\\n`")
                .help(BACKSLASH_ADVICE)),
            path if path.contains(char::REPLACEMENT_CHARACTER) => {
                Err(self.error(written.span(), "this is not valid UTF-8; save the file as UTF-8"))
            }
            path => Ok(path.replace('\\', "/")),
        }
    }

    fn path_from_here(&self, written: &Text) -> Result<PathBuf> {
        Ok(files::tidy(&self.folder.join(self.path(written)?)))
    }

    fn module(&self, table: &ModuleTable) -> Result<LinkedModule> {
        let name = Path::new(table.name.get_ref());
        if name.file_name().is_none() || !name.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(self.error(table.name.span(), "a module's name is a path within the output folder"));
        }
        if table.sources.get_ref().is_empty() {
            return Err(self.error(table.sources.span(), "a module needs at least one source"));
        }
        let sources = table.sources.get_ref().iter().map(|source| self.path_from_here(source));
        let name = files::portable(&files::tidy(name));
        Ok(LinkedModule { name, sources: sources.collect::<Result<_, _>>()? })
    }

    fn section(&self, table: &FileTable) -> Result<Section> {
        let mut matrix = Matrix::default();
        for (name, values) in &table.variants {
            self.prefixed("-D", [name])?;
            if values.is_empty() {
                return Err(self.error(name.span(), format!("`{}` needs at least one value", name.get_ref())));
            }
            let values = values.iter().map(|value| self.macro_value(value)).collect::<Result<_, _>>()?;
            matrix.0.insert(name.get_ref().clone(), values);
        }
        Ok(Section {
            paths: self.patterns([&table.path])?,
            span: table.path.span(),
            option_words: self.option_words(&table.std, &table.include, &table.defines, &table.options)?,
            matrix,
        })
    }

    fn macro_value(&self, value: &Spanned<Value>) -> Result<String> {
        match value.get_ref() {
            Value::String(text) => Ok(text.clone()),
            Value::Integer(number) => Ok(number.to_string()),
            // As it is written: printing 1.0 again would give an integer.
            Value::Float(_) => Ok(self.text[value.span()].replace('_', "")),
            _ => Err(self.error(value.span(), "a variant's value is a string or a number")),
        }
    }

    /// The command line that some keys stand for.
    fn option_words(
        &self,
        std: &Option<Text>,
        include: &[Text],
        defines: &[Text],
        options: &[Text],
    ) -> Result<Vec<String>> {
        let include = include.iter().map(|folder| Ok(Text::new(folder.span(), self.path(folder)?)));
        let include: Vec<Text> = include.collect::<Result<_>>()?;
        let mut words =
            [self.prefixed("-cl-std=", std)?, self.prefixed("-I", &include)?, self.prefixed("-D", defines)?]
                .concat();
        let mut rest = options.iter();
        while let Some(option) = rest.next() {
            let (mut values, mut late) =
                (rest.by_ref().map(|value| value.get_ref().clone()), LateOptions::default());
            let error = |error: OptionError| self.error(option.span(), error.to_string());
            self.check_is_one_word(option, option.get_ref())?;
            if late.take(option.get_ref(), &mut values).map_err(error)? {
                Options::parse(late.into_words()).map_err(error)?;
            } else {
                Options::default().accept(option.get_ref(), || values.next()).map_err(error)?;
            }
        }
        words.extend(options.iter().map(|option| option.get_ref().clone()));
        Ok(words)
    }

    fn prefixed<'a>(&self, prefix: &str, values: impl IntoIterator<Item = &'a Text>) -> Result<Vec<String>> {
        let word_for = |value: &Text| {
            let word = format!("{prefix}{}", value.get_ref());
            self.check_is_one_word(value, &word)?;
            let accepted = Options::default().accept(&word, || None);
            accepted.map_err(|error| self.error(value.span(), error.to_string()))?;
            Ok(word)
        };
        values.into_iter().map(word_for).collect()
    }

    fn check_is_one_word(&self, written: &Text, word: &str) -> Result<()> {
        // As one word, "-I dir" would name a folder that starts with a space.
        if let Some((option, value)) = word.split_once(' ')
            && written.get_ref().starts_with('-')
            && (value.starts_with('-')
                || !option.contains('=') && (option.len() == 2 || option == "-include"))
        {
            let message = self.error(written.span(), "each word of the options needs a string of its own");
            return Err(message.help(format!("write \"{option}\", \"{}\"", value.replace(' ', "\", \""))));
        }
        Ok(())
    }

    /// As a line of a `.gitignore`.
    fn pattern(&self, pattern: &Text) -> Result<String> {
        // A backslash escapes what a pattern would take for a wildcard, and otherwise separates folders.
        let written = pattern.get_ref();
        let is_escape = |rest: &str| rest.starts_with(['*', '?', '[', ']', '{', '}', '!', '#', ' ']);
        let has_escapes = written.split('\\').skip(1).any(is_escape);
        let text = if has_escapes { written.clone() } else { self.path(pattern)? };
        // Git writes "this folder" as a leading slash.
        Ok(if text.starts_with("./") { text[1..].to_owned() } else { text })
    }

    fn patterns<'a>(&self, patterns: impl IntoIterator<Item = &'a Text>) -> Result<Gitignore> {
        let mut builder = GitignoreBuilder::new(".");
        for pattern in patterns {
            let line = self.pattern(pattern)?;
            builder.add_line(None, &line).map_err(|error| self.error(pattern.span(), error.to_string()))?;
        }
        builder.build().map_err(|error| Message::cannot("use the patterns of", self.path, error))
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Message {
        let span = error.span().unwrap_or_default();
        // serde's wording: unknown field `a`, expected one of `b`, `c`
        let Some(names) = error.message().strip_prefix("unknown field ") else {
            let message = self.error(span, error.message());
            return match message.location.as_ref().and_then(|place| likely_cause(&place.text)) {
                Some(cause) => message.help(cause),
                None => message,
            };
        };
        let mut names = names.split('`').skip(1).step_by(2);
        let key = names.next().unwrap_or_default();
        let advice = did_you_mean(key, names.clone())
            .unwrap_or_else(|| format!("the keys here are {}", names.collect::<Vec<_>>().join(", ")));
        self.error(span, format!("unknown key `{key}`")).help(advice)
    }

    fn place(&self, span: Range<usize>) -> Location {
        let line = self.line_starts.partition_point(|&start| start <= span.start);
        let start = self.line_starts[line - 1];
        let span = span.start - start..span.end.saturating_sub(start);
        let mut location = Location::in_text(self.path, &self.text[start..], span);
        location.line = line as u32;
        location
    }

    fn error(&self, span: Range<usize>, text: impl Into<String>) -> Message {
        Message::error(text).at(Some(self.place(span)))
    }
}

/// What a line that is no TOML may have got from a word processor, a web page or Windows.
fn likely_cause(line: &str) -> Option<&'static str> {
    if line.contains('\0') {
        return Some("it has NUL bytes, as in UTF-16 with no byte-order mark; save the file as UTF-8");
    }
    line.chars().take_while(|&character| character != '#').find_map(|character| match character {
        '\u{2018}'..='\u{201F}' => Some("this line has a curly quote; use straight ones"),
        char::REPLACEMENT_CHARACTER => Some("this line is not valid UTF-8; save the file as UTF-8"),
        '\\' if line.contains('"') => Some(BACKSLASH_ADVICE),
        _ if character.is_whitespace() && !character.is_ascii() => {
            Some("this line has a no-break space or its like; use plain spaces")
        }
        _ => None,
    })
}
