//! What to build: the units that the command line, `spvc.toml` and the folders come to.

mod config;
mod discover;
mod pattern_index;
mod variant;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use spvc_db::{Options, Output, Session, UnitId};

use crate::arguments::Arguments;
use crate::files;
use crate::report::{Message, Result};
use config::LinkedModule;
pub use config::{Config, FILE_NAME as CONFIG_NAME, find_upwards};
pub use discover::is_source;
use variant::{Matrix, Variant};

pub struct Plan {
    /// An error if the device is unknown, or the units cannot all have modules of their own.
    pub units: Result<Units>,
    pub layout: Layout,
}

/// A unit's name is its module's path in the output folder, less the extension.
pub type Units = BTreeMap<String, UnitPlan>;

#[derive(Clone, PartialEq, Eq)]
pub struct UnitPlan {
    pub source: PathBuf,
    pub found: Found,
    /// The PATH that gave this unit. If there was no PATH, where `spvc.toml` is or would be.
    pub origin: PathBuf,
    pub variant: Variant,
    pub options: Options,
    pub output: Output,
    /// For a `[[module]]`, the inputs that are linked with `source`.
    pub linked_with: Vec<(PathBuf, Options)>,
    /// Where its include folders lead, for those with a link on the way. A folder that is named twice is searched
    /// once, so repointing a link makes another unit.
    include_targets: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Found {
    /// Named by the user, and so a unit whatever it holds.
    ByName,
    /// It may turn out to be only a part of other units.
    InFolder,
}

/// All that a plan holds besides its units.
#[derive(Default)]
pub struct Layout {
    pub out_dir: PathBuf,
    /// Where `spvc.toml` is, or would be.
    pub config_path: PathBuf,
    pub device_info: Option<PathBuf>,
    /// Every origin that units were sought in.
    pub origins: Vec<PathBuf>,
    /// The files and folders that units were sought in.
    pub roots: Vec<PathBuf>,
    /// Every folder that was listed.
    pub folders: Vec<PathBuf>,
    /// The other paths that have a say: absent roots, links that lead nowhere, and settings above a root.
    pub consulted: Vec<PathBuf>,
    /// The sources and folders that `spvc.toml` excludes.
    pub excluded: Vec<PathBuf>,
    /// The sources of the `[[module]]` tables that are not built now.
    pub idle_sources: Vec<PathBuf>,
    /// What is wrong, but does not stop the units that were found from being built.
    pub problems: Vec<Message>,
}

impl UnitPlan {
    pub fn inputs(&self) -> impl Iterator<Item = (&Path, &Options)> + Clone {
        let rest = self.linked_with.iter().map(|(path, options)| (path.as_path(), options));
        [(self.source.as_path(), &self.options)].into_iter().chain(rest)
    }

    pub fn add_to(&self, session: &mut Session) -> UnitId {
        if self.linked_with.is_empty() {
            return session.add_unit(&self.source, self.options.clone(), self.output);
        }
        session.add_linked_unit(self.inputs().map(|(path, options)| (path, options.clone())), self.output)
    }

    /// How messages name the unit.
    pub fn label(&self) -> String {
        let inputs: Vec<_> = self.inputs().map(|(path, _)| path.to_string_lossy()).collect();
        inputs.join(" + ") + &self.variant.label()
    }
}

/// Where the search for `spvc.toml` ends up: upwards from the first PATH, and then from the current folder.
pub fn config_path(arguments: &Arguments) -> PathBuf {
    if let Some(path) = &arguments.config_path {
        return path.clone();
    }
    let start = first_folder(arguments);
    let found = start.iter().map(PathBuf::as_path).chain([Path::new("")]).find_map(config::find_upwards);
    found.unwrap_or_else(|| start.unwrap_or_default().join(config::FILE_NAME))
}

fn first_folder(arguments: &Arguments) -> Option<PathBuf> {
    let first = files::tidy(arguments.paths.first()?);
    Some(if first.is_file() { first.with_file_name("") } else { first })
}

/// A file's name in a folder, in those above it and in the current one. The folders above the current one are
/// left out: they are often large and busy, and so costly to watch.
fn in_and_above(start: &Path, name: &str) -> Vec<PathBuf> {
    let current = files::absolute(Path::new(""));
    let folders = start.ancestors().take_while(|folder| !current.starts_with(files::absolute(folder)));
    folders.map(|folder| folder.join(name)).chain([name.into()]).collect()
}

pub fn plan(arguments: &Arguments, config_path: &Path) -> Result<Plan> {
    let mut config = Config::load(config_path)?;
    config.device_info = arguments.device_info.as_deref().map(files::tidy).or(config.device_info);
    let whole_project = arguments.paths.is_empty();
    let roots = if arguments.paths.is_empty() { config.sources.clone() } else { arguments.paths.clone() };
    let device = config.load_device(arguments.piped_device.clone());
    let mut planner = Planner {
        arguments,
        include_targets: BTreeMap::new(),
        units: Units::new(),
        conflict: device.err(),
        layout: Layout {
            out_dir: arguments.out_dir.clone().unwrap_or_else(|| config.out_dir.clone()),
            config_path: config_path.to_owned(),
            consulted: first_folder(arguments)
                .map_or(Vec::new(), |start| in_and_above(&start, config::FILE_NAME)),
            device_info: config.device_info.clone(),
            ..Layout::default()
        },
        config,
    };
    for root in roots {
        let root = files::tidy(&root);
        let origin = if whole_project { config_path } else { &root };
        planner.add_root(&root, origin);
        planner.layout.origins.push(origin.to_owned());
        planner.layout.roots.push(root);
    }
    planner.add_modules(whole_project.then_some(config_path));
    let Planner { units, conflict, mut layout, config, include_targets, .. } = planner;
    layout.consulted.extend(include_targets.into_keys());
    if units.is_empty() && layout.problems.is_empty() {
        layout.problems.push(nothing_found(&layout.roots));
    }
    if whole_project {
        let sources = units.values().flat_map(UnitPlan::inputs).map(|(path, _)| path);
        layout.problems.extend(config.unused_sections(sources));
    }
    Ok(Plan { units: conflict.map_or(Ok(units), Err), layout })
}

fn nothing_found(roots: &[PathBuf]) -> Message {
    let roots: Vec<String> =
        roots.iter().map(|root| format!("`{}`", files::or_current(root).display())).collect();
    Message::error(format!("found no .cl or .clcpp file in {}", roots.join(", ")))
        .help("hidden, git-ignored and excluded files are left out, unless they are named one by one")
}

struct Planner<'a> {
    arguments: &'a Arguments,
    config: Config,
    /// Where each include folder leads, if that is not as it is spelled.
    include_targets: BTreeMap<PathBuf, Option<PathBuf>>,
    units: Units,
    conflict: Option<Message>,
    layout: Layout,
}

impl Planner<'_> {
    fn add_root(&mut self, root: &Path, origin: &Path) {
        let (sources, found, folder) = match files::or_current(root).metadata() {
            Ok(metadata) if metadata.is_dir() => {
                (discover::sources(root, &self.config, &mut self.layout), Found::InFolder, root)
            }
            Ok(_) => (vec![root.to_owned()], Found::ByName, root.parent().unwrap_or(root)),
            Err(error) => {
                self.layout.problems.push(Message::cannot("read", root, error));
                return self.layout.consulted.push(root.to_owned());
            }
        };
        for source in sources {
            let linked = &self.config.linked_sources;
            if linked.is_empty() || !linked.contains(&files::absolute(&source)) {
                let name =
                    files::portable(&source.strip_prefix(folder).unwrap_or(&source).with_extension(""));
                self.add_variants(&name, &[source], found, origin, self.output(true));
            }
        }
    }

    /// Adds every `[[module]]` of a whole project, or else those that have a source under a PATH.
    fn add_modules(&mut self, whole_project: Option<&Path>) {
        if self.config.modules.is_empty() {
            return;
        }
        let roots = self.layout.roots.iter().enumerate().rev();
        let roots: FxHashMap<PathBuf, usize> =
            roots.map(|(number, root)| (files::absolute(root), number)).collect();
        let first_root = |source: &PathBuf| {
            files::absolute(source).ancestors().filter_map(|folder| roots.get(folder)).min().copied()
        };
        for LinkedModule { name, sources } in self.config.modules.clone() {
            let origin = whole_project
                .or_else(|| Some(&self.layout.roots[sources.iter().filter_map(first_root).min()?]));
            match origin.map(Path::to_owned) {
                Some(origin) => {
                    self.add_variants(&name, &sources, Found::ByName, &origin, self.output(false))
                }
                None => self.layout.idle_sources.extend(sources),
            }
        }
    }

    /// Adds a unit for each variant. The variants of any one source are those of all that are linked with it.
    fn add_variants(&mut self, name: &str, sources: &[PathBuf], found: Found, origin: &Path, output: Output) {
        let (shared_options, matrices): (Vec<_>, Vec<_>) =
            sources.iter().map(|source| self.config.settings_for(source)).unzip();
        let mut matrix = Matrix(matrices.into_iter().flat_map(|matrix| matrix.0).collect());
        matrix.pin(&self.arguments.options.defines());
        let variants = matrix.variants().unwrap_or_else(|reason| {
            self.conflict.get_or_insert(Message::cannot("build", &sources[0], reason));
            Vec::new()
        });
        for variant in variants {
            let mut inputs: Vec<_> = sources.iter().cloned().zip(shared_options.clone()).collect();
            for (_, options) in &mut inputs {
                for words in [&variant.option_words(), &self.arguments.option_words] {
                    options.override_with(words, Path::new("")).expect("the words were checked");
                }
            }
            let include_targets =
                inputs.iter().flat_map(|(_, options)| self.include_targets_of(options)).collect();
            let name = format!("{name}{}", variant.suffix());
            let ((source, options), origin) = (inputs.remove(0), origin.to_owned());
            let linked_with = inputs;
            let unit =
                UnitPlan { source, found, origin, variant, options, output, linked_with, include_targets };
            self.add_unit(name, unit);
        }
    }

    fn include_targets_of(&mut self, options: &Options) -> Vec<PathBuf> {
        if options.include_folders().nth(1).is_none() {
            return Vec::new();
        }
        let find =
            |folder: &PathBuf| Some(files::real_path(folder)).filter(|real| *real != files::absolute(folder));
        let target =
            |folder| self.include_targets.entry(files::tidy(folder)).or_insert_with_key(find).clone();
        options.include_folders().filter_map(target).collect()
    }

    fn output(&self, may_split: bool) -> Output {
        if self.arguments.object {
            Output::Object
        } else if may_split && (self.arguments.split_kernels || self.config.split_kernels) {
            Output::ProgramPerKernel
        } else {
            Output::Program
        }
    }

    /// Two PATHs may lead to one unit. It then counts as named if either names it.
    fn add_unit(&mut self, name: String, unit: UnitPlan) {
        let is_same = |other: &UnitPlan| {
            files::absolute(&other.source) == files::absolute(&unit.source)
                && (&other.variant, &other.linked_with) == (&unit.variant, &unit.linked_with)
        };
        match self.units.get(&name) {
            Some(other) if !is_same(other) => {
                let module = self.layout.out_dir.join(format!("{name}.spv"));
                let (first, second, module) = (other.label(), unit.label(), module.display());
                let conflict =
                    Message::error(format!("`{first}` and `{second}` would both become `{module}`"));
                let advice = "rename one, or give a folder that holds both as the PATH";
                self.conflict.get_or_insert(conflict.help(advice));
            }
            Some(_) if unit.found == Found::InFolder => {}
            _ => _ = self.units.insert(name, unit),
        }
    }
}
