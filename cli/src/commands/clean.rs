//! `spvc clean`.

use crate::arguments::Arguments;
use crate::files;
use crate::output::OutputFolder;
use crate::project::{self, Config};
use crate::report::{Format, Message, Rebuild, Result, Status, counted, say};

pub fn run(arguments: &Arguments) -> Result<()> {
    // A slip in it must not lead to the current folder's project.
    for path in &arguments.paths {
        path.metadata().map_err(|error| Message::cannot("read", path, error))?;
    }
    let folder = match &arguments.out_dir {
        Some(folder) => folder.clone(),
        None => Config::load(&project::config_path(arguments))?.out_dir,
    };
    let mut outcome = Rebuild::default();
    OutputFolder::new(&folder, None).clean(&mut outcome)?;
    outcome.problems.iter().for_each(|problem| problem.print(Format::Human));
    say(&format!(
        "Removed {} from {}",
        counted(outcome.removed.len(), "module"),
        files::or_current(&folder).display()
    ));
    if !outcome.problems.is_empty() {
        Status::Errors.exit()
    }
    Ok(())
}
