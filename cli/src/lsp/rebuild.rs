//! Rebuilds a project's modules after a save, where its `spvc.toml` asks for that. The builder is that of
//! `spvc watch`, and it works in the editor's session, so it finds the saved functions already checked.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::{Path, PathBuf};
use std::time::Instant;

use gen_lsp_types::MessageType;
use spvc_db::{Cancelled, Session};

use super::client::Client;
use super::settings::{Settings, one_line};
use crate::arguments::{Arguments, Command};
use crate::build::Builder;
use crate::files;
use crate::report::{self, Rebuild};

/// Projects go by the paths of their `spvc.toml`.
#[derive(Default)]
pub struct Rebuilds {
    builders: BTreeMap<PathBuf, Builder<'static>>,
    due: BTreeSet<PathBuf>,
}

impl Rebuilds {
    pub fn note_save(&mut self, saved: &Path, settings: &mut Settings) {
        let nearest = settings.config(saved.parent().unwrap_or(saved)).map(|(path, _)| path);
        // A header may lie outside the projects that include it.
        for project in Vec::from_iter(nearest.into_iter().chain(self.builders.keys().cloned())) {
            let config = settings.config(&project.with_file_name("")).and_then(|(_, config)| config);
            if config.is_some_and(|config| config.build_on_save) {
                let new = || builder_for(&project, &settings.roots);
                self.builders.entry(project.clone()).or_insert_with(new);
                self.due.insert(project);
            }
        }
    }

    pub fn is_due(&self) -> bool {
        !self.due.is_empty()
    }

    /// Does one of the rebuilds that are due. It stays due only if it is cancelled.
    pub fn run(&mut self, session: &mut Session, client: &Client) -> Result<(), Cancelled> {
        let Some(project) = self.due.pop_first() else { return Ok(()) };
        let builder = self.builders.get_mut(&project).expect("a project that is due has a builder");
        let rebuild =
            rebuild(Loan::new(builder, session).builder).inspect_err(|_| _ = self.due.insert(project))?;
        rebuild.problems.iter().for_each(|problem| client.show(MessageType::Warning, &one_line(problem)));
        let messages = rebuild.reports.iter().flat_map(|report| &report.messages);
        let errors = messages.filter(|message| message.is_error());
        errors.for_each(|error| client.log(MessageType::Error, &one_line(error)));
        client.log(MessageType::Info, &report::summary_of(&rebuild));
        Ok(())
    }
}

/// A builder is kept for as long as the server runs, and so are its arguments.
fn builder_for(project: &Path, workspace: &[PathBuf]) -> Builder<'static> {
    let mut arguments = Arguments::default();
    (arguments.command, arguments.config_path) =
        (Command::Lsp, Some(files::relative(project, Path::new(""))));
    // An editor that has opened no folder is taken to have opened the project's.
    arguments.workspace =
        Some(if workspace.is_empty() { vec![project.with_file_name("")] } else { workspace.to_vec() });
    Builder::new(Box::leak(Box::new(arguments)))
}

fn rebuild(builder: &mut Builder) -> Result<Rebuild, Cancelled> {
    let start = Instant::now();
    // What was done while the user typed is no part of this rebuild.
    builder.session.take_counts();
    builder.replan();
    for path in Vec::from_iter(builder.graph.paths().cloned()) {
        builder.reload(&path);
    }
    builder.compile()?;
    builder.doubt_outputs();
    let mut rebuild = builder.publish(start);
    rebuild.add_problems(builder.save_manifest());
    builder.tidy();
    Ok(rebuild)
}

/// Lends the editor's session to a builder. It comes back however the work ends.
struct Loan<'a> {
    builder: &'a mut Builder<'static>,
    lender: &'a mut Session,
}

impl<'a> Loan<'a> {
    fn new(builder: &'a mut Builder<'static>, lender: &'a mut Session) -> Self {
        mem::swap(&mut builder.session, lender);
        Self { builder, lender }
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        mem::swap(&mut self.builder.session, self.lender);
    }
}
