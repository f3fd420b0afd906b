//! `spvc cache`.

use crate::arguments::Arguments;
use crate::arguments::cache::{Action, MIB, chosen};
use crate::report::{self, Message, Result, counted};

pub fn run(arguments: &Arguments) -> Result<()> {
    let cache = chosen(arguments)
        .ok_or_else(|| Message::error("this user has no cache folder").help("`--cache-dir` names one"))?;
    let size = |bytes: u64| format!("{:.1} MiB", bytes as f64 / MIB as f64);
    let folder = cache.folder();
    report::print(&match Action::of(arguments).expect("the arguments were checked") {
        Action::Info => {
            let usage = cache.usage().map_err(|error| Message::cannot("read", folder, error))?;
            let (folder, used, limit) = (folder.display(), size(usage.bytes), size(cache.max_bytes()));
            format!("folder:  {folder}\nrecords: {}\nsize:    {used}\nlimit:   {limit}\n", usage.records)
        }
        Action::Clean => {
            let usage = cache.clean().map_err(|error| Message::cannot("clean", folder, error))?;
            let records = counted(usage.records, "record");
            format!("Removed {records} ({}) from {}\n", size(usage.bytes), folder.display())
        }
    });
    Ok(())
}
