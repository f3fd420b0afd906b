//! All that is built from a workspace's sources: each variant, and each linked module, of each project in it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use spvc_db::Options;

use super::settings::{Settings, one_line};
use crate::arguments::Arguments;
use crate::files;
use crate::project::{self, CONFIG_NAME, UnitPlan};

/// A source with its options, or several that are linked.
pub type Inputs = Vec<(PathBuf, Options)>;

#[derive(Default)]
pub struct Inventory {
    pub modules: Vec<Inputs>,
    /// What is wrong with some settings, so that modules may be missing.
    pub problem: Option<String>,
}

impl Inventory {
    /// The projects of the open documents count too, wherever they are.
    pub fn take<'a>(settings: &mut Settings, documents: impl Iterator<Item = &'a PathBuf> + Clone) -> Self {
        let found = settings.roots.iter().flat_map(|root| sources_and_settings_in(root));
        let mut paths: BTreeSet<PathBuf> = found.chain(documents.clone().cloned()).collect();
        let folders = documents.clone().filter_map(|path| Some(path.parent()?.to_owned()));
        for folder in BTreeSet::from_iter(folders.chain(settings.roots.clone())) {
            match settings.config(&folder) {
                Some((config, _)) => _ = paths.insert(config),
                None => paths.extend(settings.sources(&folder)),
            }
        }

        let (mut inventory, mut configs) = (Self::default(), BTreeSet::new());
        for path in paths {
            match settings.config(path.parent().unwrap_or(&path)) {
                Some((config, _)) => _ = configs.insert(config),
                None => inventory.add_source(settings, &path),
            }
        }
        configs.iter().for_each(|config| inventory.add_project(config));
        let inputs = inventory.modules.iter().flatten();
        let listed: FxHashSet<PathBuf> = inputs.map(|(source, _)| files::absolute(source)).collect();
        for document in documents.filter(|path| project::is_source(path) && !listed.contains(*path)) {
            inventory.modules.push(vec![(document.clone(), settings.options(document))]);
        }
        inventory.problem = settings.problem().cloned().or(inventory.problem);
        inventory
    }

    /// One that has no `spvc.toml`.
    fn add_source(&mut self, settings: &mut Settings, path: &Path) {
        let mut variants = settings.compiled_with(path);
        if variants.is_empty() && project::is_source(path) {
            variants.push(settings.options(path));
        }
        self.modules.extend(variants.into_iter().map(|options| vec![(path.to_owned(), options)]));
    }

    fn add_project(&mut self, config: &Path) {
        let inputs =
            |unit: &UnitPlan| unit.inputs().map(|(path, options)| (path.into(), options.clone())).collect();
        match project::plan(&Arguments::default(), config).and_then(|plan| Ok((plan.units?, plan.layout))) {
            Ok((units, layout)) => {
                self.modules.extend(units.values().map(inputs));
                // A project with no sources is an error to a build, but has nothing to miss.
                let error = layout.problems.iter().find(|problem| problem.is_error() && !units.is_empty());
                self.problem = error.map(one_line).or(self.problem.take());
            }
            Err(problem) => self.problem = Some(one_line(&problem)),
        }
    }
}

/// Hidden and git-ignored files are left out, as in a build.
fn sources_and_settings_in(root: &Path) -> impl Iterator<Item = PathBuf> {
    let files = files::walk(root, true, |_| true).flatten().filter(|entry| entry.file_type().is_file());
    let paths = files.map(|entry| entry.into_path());
    paths.filter(|path| project::is_source(path) || path.ends_with(CONFIG_NAME))
}
