//! What to build: the units that the command line, `spvc.toml` and the folders come to.

mod config;
mod discover;
mod init;
mod variant;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use spvc_db::{Options, Output};

use crate::arguments::Arguments;
use crate::files;
use crate::report::Message;
use config::Config;
pub use discover::{is_hidden, is_source};
pub use init::init;
use variant::Variant;

pub struct Plan {
    /// An error if the units cannot all have modules of their own.
    pub units: Result<Units, Message>,
    pub layout: Layout,
}

/// A unit's name is its module's path in the output folder, less the extension.
pub type Units = BTreeMap<String, UnitPlan>;

#[derive(Clone, PartialEq, Eq)]
pub struct UnitPlan {
    pub source: PathBuf,
    pub found: Found,
    /// The PATH that gave this unit, or the `spvc.toml` if there was no PATH.
    pub origin: PathBuf,
    pub variant: Variant,
    pub options: Options,
    pub output: Output,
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
    /// Every origin that units were sought in.
    pub origins: Vec<PathBuf>,
    /// The files and folders that units were sought in.
    pub roots: Vec<PathBuf>,
    /// Every folder that was listed.
    pub folders: Vec<PathBuf>,
    /// The roots that are not there, and the links that lead nowhere.
    pub absent: Vec<PathBuf>,
    /// The sources and folders that `spvc.toml` excludes.
    pub excluded: Vec<PathBuf>,
    /// What is wrong, but does not stop the units that were found from being built.
    pub problems: Vec<Message>,
}

impl UnitPlan {
    /// How messages name the unit.
    pub fn label(&self) -> String {
        format!("{}{}", self.source.display(), self.variant.label())
    }
}

/// Where the search for `spvc.toml` ends up: upwards from the first PATH, and then from the current folder.
pub fn config_path(arguments: &Arguments) -> PathBuf {
    let first = arguments.paths.first().map(|path| files::tidy(path));
    let start = first.map(|path| if path.is_file() { path.with_file_name("") } else { path });
    let found = start.iter().map(PathBuf::as_path).chain([Path::new("")]).find_map(config::find_upwards);
    found.unwrap_or_else(|| start.unwrap_or_default().join(config::FILE_NAME))
}

pub fn plan(arguments: &Arguments, config_path: &Path) -> Result<Plan, Message> {
    let config = Config::load(config_path)?;
    let whole_project = arguments.paths.is_empty() && config.exists;
    let roots = if arguments.paths.is_empty() { config.sources.clone() } else { arguments.paths.clone() };
    let mut planner = Planner {
        arguments,
        units: Units::new(),
        conflict: None,
        layout: Layout {
            out_dir: arguments.out_dir.clone().unwrap_or_else(|| config.out_dir.clone()),
            config_path: config_path.to_owned(),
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
    let Planner { units, conflict, mut layout, config, .. } = planner;
    if units.is_empty() && layout.problems.is_empty() {
        layout.problems.push(nothing_found(&layout.roots));
    }
    if whole_project {
        layout.problems.extend(config.unused_sections(units.values().map(|unit| &*unit.source)));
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
                return self.layout.absent.push(root.to_owned());
            }
        };
        for source in &sources {
            let place = source.strip_prefix(folder).unwrap_or(source);
            if let Err(conflict) = self.add_source(source, place, found, origin) {
                self.conflict.get_or_insert(conflict);
            }
        }
    }

    /// Adds a unit for each of a source's variants. `place` is where it stands in the output folder.
    fn add_source(
        &mut self,
        source: &Path,
        place: &Path,
        found: Found,
        origin: &Path,
    ) -> Result<(), Message> {
        let (shared_options, mut matrix) = self.config.settings_for(source);
        matrix.pin(&self.arguments.options.defines());
        for variant in matrix.variants().map_err(|reason| Message::cannot("build", source, reason))? {
            let mut options = shared_options.clone();
            for words in [&variant.option_words(), &self.arguments.option_words] {
                options
                    .override_with(words, Path::new(""))
                    .expect("these options were checked when they were read");
            }
            let name = files::portable(&place.with_extension("")) + &variant.suffix();
            let (source, origin) = (source.to_owned(), origin.to_owned());
            self.add_unit(name, UnitPlan { source, found, origin, variant, options, output: self.output() })?;
        }
        Ok(())
    }

    fn output(&self) -> Output {
        if self.arguments.object {
            Output::Object
        } else if self.arguments.split_kernels || self.config.split_kernels {
            Output::ProgramPerKernel
        } else {
            Output::Program
        }
    }

    fn add_unit(&mut self, name: String, unit: UnitPlan) -> Result<(), Message> {
        match self.units.entry(name) {
            Entry::Vacant(entry) => {
                entry.insert(unit);
            }
            Entry::Occupied(mut entry) => {
                let other = entry.get();
                if files::absolute(&other.source) != files::absolute(&unit.source)
                    || other.variant != unit.variant
                {
                    let module = self.layout.out_dir.join(format!("{}.spv", entry.key()));
                    let (first, second, module) = (other.label(), unit.label(), module.display());
                    return Err(Message::error(format!(
                        "`{first}` and `{second}` would both become `{module}`"
                    ))
                    .help("rename one, or give a folder that holds both as the PATH"));
                }
                if unit.found == Found::ByName {
                    entry.insert(unit);
                }
            }
        }
        Ok(())
    }
}
