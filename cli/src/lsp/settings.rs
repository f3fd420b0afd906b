//! The options of a source, and the sources around it: from `spvc.toml`, or else `compile_commands.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, mem};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use spvc_db::{LateOptions, Options};

use crate::arguments::{Arguments, response_files};
use crate::files;
use crate::project::{self, Config};
use crate::report::{Message, Result};

const DATABASES: [&str; 2] = ["compile_commands.json", "build/compile_commands.json"];

/// A compilation database.
#[derive(Default)]
struct Commands {
    /// The options of each command that compiles a source.
    by_source: BTreeMap<PathBuf, Vec<Options>>,
    /// The first of the sources in each folder.
    by_folder: FxHashMap<PathBuf, PathBuf>,
}

/// It reads each file once, until it is told to forget.
#[derive(Default)]
pub struct Settings {
    /// The editor's workspace folders.
    pub roots: Vec<PathBuf>,
    /// `None` for one that is wrong.
    configs: FxHashMap<PathBuf, Option<Config>>,
    databases: FxHashMap<PathBuf, Commands>,
    /// The sources of a `spvc.toml` or of a workspace folder, by where that file is or would be.
    plans: FxHashMap<PathBuf, Vec<PathBuf>>,
    problems: Problems,
}

#[derive(Default)]
struct Problems {
    told: Vec<String>,
    untold: Vec<String>,
    /// One that has been met since the files were last forgotten.
    current: Option<String>,
}

/// An entry of a JSON compilation database.
#[derive(Deserialize)]
struct CompileCommand {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

impl Settings {
    pub fn forget(&mut self) {
        self.configs.clear();
        self.databases.clear();
        self.plans.clear();
        self.problems.current = None;
    }

    /// What is wrong with one of the files that have been read.
    pub fn problem(&self) -> Option<&String> {
        self.problems.current.as_ref()
    }

    /// What has been found wrong since the last call, and was not found before.
    pub fn take_problems(&mut self) -> Vec<String> {
        self.problems.told.extend_from_slice(&self.problems.untold);
        mem::take(&mut self.problems.untold)
    }

    /// The `spvc.toml` in or above a folder, and what it says if it is right.
    pub fn config(&mut self, folder: &Path) -> Option<(PathBuf, Option<&Config>)> {
        let path = project::find_upwards(folder)?;
        let read = || Config::load(&path).and_then(|mut config| config.load_device(None).map(|()| config));
        let load = || read().map_err(|problem| self.problems.add(&problem)).ok();
        Some((path.clone(), self.configs.entry(path.clone()).or_insert_with(load).as_ref()))
    }

    /// A source with variants has those of the first. One that no command compiles has those of a neighbour.
    pub fn options(&mut self, source: &Path) -> Options {
        let folder = source.parent().unwrap_or(source);
        if let Some((_, config)) = self.config(folder) {
            return config.map(|config| config.first_options_for(source)).unwrap_or_default();
        }
        let Some(Commands { by_source, by_folder }) = self.commands(folder) else {
            return Options::default();
        };
        let all = by_source.get(source).or_else(|| by_source.get(by_folder.get(folder)?));
        all.and_then(|all| all.last()).cloned().unwrap_or_default()
    }

    /// The options of each command that the compilation database has for a source.
    pub fn compiled_with(&mut self, source: &Path) -> Vec<Options> {
        let commands = self.commands(source.parent().unwrap_or(source));
        commands.and_then(|commands| commands.by_source.get(source)).cloned().unwrap_or_default()
    }

    /// Whether a source is an input of a `[[module]]`.
    pub fn is_linked(&mut self, source: &Path) -> bool {
        let config = self.config(source.parent().unwrap_or(source)).and_then(|(_, config)| config);
        config.is_some_and(|config| config.linked_sources.contains(source))
    }

    /// Those of the project that a folder is in. Outside the workspace, a folder with no settings is not searched deep.
    pub fn sources(&mut self, folder: &Path) -> Vec<PathBuf> {
        if let Some((path, _)) = self.config(folder) {
            let plan = self.plans.entry(path).or_insert_with_key(|path| planned_sources(Vec::new(), path));
            return plan.clone();
        }
        let listed = self.commands(folder).into_iter().flat_map(|commands| commands.by_source.keys());
        let mut sources: Vec<PathBuf> = listed.cloned().collect();
        if let Some(root) = self.roots.iter().find(|root| folder.starts_with(root)) {
            let plan = self.plans.entry(root.join(project::CONFIG_NAME));
            sources
                .extend_from_slice(plan.or_insert_with_key(|path| planned_sources(vec![root.clone()], path)));
        } else {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
            sources.extend(entries.filter(|path| project::is_source(path)));
        }
        sources.sort();
        sources.dedup();
        sources
    }

    fn commands(&mut self, folder: &Path) -> Option<&Commands> {
        let mut candidates = folder.ancestors().flat_map(|folder| DATABASES.map(|name| folder.join(name)));
        let path = candidates.find(|path| path.is_file())?;
        let load = || read_commands(&path).map_err(|problem| self.problems.add(&problem)).unwrap_or_default();
        Some(self.databases.entry(path.clone()).or_insert_with(load))
    }
}

impl Problems {
    fn add(&mut self, problem: &Message) {
        let line = one_line(problem);
        self.current = Some(line.clone());
        if !self.told.contains(&line) && !self.untold.contains(&line) {
            self.untold.push(line);
        }
    }
}

pub fn one_line(message: &Message) -> String {
    let place = message.location.as_ref().map(|location| format!("{location}: "));
    let advice =
        message.notes.iter().filter(|note| note.location.is_none()).map(|note| format!("; {}", note.message));
    place.into_iter().chain([message.message.clone()]).chain(advice).collect()
}

fn planned_sources(paths: Vec<PathBuf>, config_path: &Path) -> Vec<PathBuf> {
    let mut arguments = Arguments::default();
    arguments.paths = paths;
    let units = project::plan(&arguments, config_path).and_then(|plan| plan.units).unwrap_or_default();
    let mut sources: Vec<PathBuf> = units.into_values().map(|unit| files::absolute(&unit.source)).collect();
    sources.dedup();
    sources
}

/// The options of each source that is for a device.
fn read_commands(path: &Path) -> Result<Commands> {
    let text = files::read_text(path).map_err(|error| Message::cannot("read", path, error))?;
    let commands: Vec<CompileCommand> =
        serde_json::from_str(&text).map_err(|error| Message::cannot("read", path, error))?;
    let mut database = Commands::default();
    for command in commands {
        let folder = path.with_file_name("").join(command.directory);
        let Some(words) = command.arguments.or_else(|| shlex::split(&command.command?)) else { continue };
        let words = with_response_files(words, &folder);
        if project::is_source(&command.file) || is_for_device(&words) {
            let source = files::absolute(&folder.join(command.file));
            database.by_source.entry(source).or_default().push(known_options(words, &folder));
        }
    }
    for source in database.by_source.keys() {
        database.by_folder.entry(source.with_file_name("")).or_insert_with(|| source.clone());
    }
    Ok(database)
}

/// A file that the build has yet to write is passed over.
fn with_response_files(words: Vec<String>, folder: &Path) -> Vec<String> {
    match response_files::expand(words.iter().map(Into::into), folder) {
        Ok((words, _)) => words.iter().map(|word| word.to_string_lossy().into_owned()).collect(),
        Err(_) => words,
    }
}

fn is_for_device(words: &[String]) -> bool {
    let is_spvc =
        words.first().is_some_and(|program| Path::new(program).file_stem() == Some("spvc".as_ref()));
    let names_language = words.windows(2).any(|pair| pair[0] == "-x" && pair[1].starts_with("cl"));
    let is_telling =
        |word: &String| word.contains("spirv") || word.starts_with("-cl-") || word.starts_with("-xcl");
    is_spvc || names_language || words.iter().any(is_telling)
}

/// The command may be another compiler's, so whatever spvc does not take is passed over.
fn known_options(words: Vec<String>, folder: &Path) -> Options {
    let (mut words, mut early, mut late) = (words.into_iter(), Vec::new(), LateOptions::default());
    while let Some(word) = words.next() {
        if let Ok(false) = late.take(&word, &mut words) {
            early.push(word);
        }
    }
    let (mut words, mut known) = (early.into_iter().chain(late.into_words()), Vec::new());
    while let Some(word) = words.next() {
        let mut value = None;
        let take_value = || {
            value = words.next();
            value.clone()
        };
        if Options::default().accept(&word, take_value).is_ok() {
            known.extend([word].into_iter().chain(value));
        }
    }
    let mut options = Options::default();
    options.override_with(known, folder).map(|()| options).unwrap_or_default()
}
