//! Chooses which of many units' diagnostics to show, so that errors never flood.

use std::cmp::Reverse;
use std::hash::Hash;
use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use super::advice::{Adviser, lacks_kernel};
use super::message::{counted, first_few};
use super::{Format, Message, UnitReport, say};

/// Past this many units that fail in ways of their own, only first errors are shown.
const MOST_FAILURES: usize = 10;
const MOST_WARNINGS: usize = 50;
/// How many first errors get advice, which takes a search of the sources.
const MOST_ADVISED: usize = 3;

/// A message, and the units that have it.
pub struct Shared<'a> {
    pub message: &'a Message,
    pub units: Vec<&'a UnitReport>,
}

/// Each message once, in order of first appearance.
pub fn distinct(reports: &[UnitReport]) -> Vec<Shared<'_>> {
    let messages = reports.iter().flat_map(|unit| unit.messages.iter().map(move |message| (message, unit)));
    group(messages, Message::identity)
}

fn group<'a, Key: Hash + Eq>(
    messages: impl Iterator<Item = (&'a Message, &'a UnitReport)>,
    key: impl Fn(&'a Message) -> Key,
) -> Vec<Shared<'a>> {
    let mut groups = Vec::new();
    let mut positions = FxHashMap::default();
    for (message, unit) in messages {
        let position = *positions.entry(key(message)).or_insert_with(|| {
            groups.push(Shared { message, units: Vec::new() });
            groups.len() - 1
        });
        let units = &mut groups[position].units;
        if !units.last().is_some_and(|last| std::ptr::eq(*last, unit)) {
            units.push(unit);
        }
    }
    groups
}

fn errors(unit: &UnitReport) -> impl Iterator<Item = &Message> {
    unit.messages.iter().filter(|message| message.is_error())
}

pub fn print(reports: &[UnitReport], format: Format, roots: &[PathBuf]) {
    let failing: Vec<&UnitReport> = reports.iter().filter(|unit| errors(unit).next().is_some()).collect();
    let failures: FxHashSet<Vec<_>> =
        failing.iter().map(|unit| errors(unit).map(Message::identity).collect()).collect();
    let adviser = Adviser::new(roots);
    if failures.len() > MOST_FAILURES {
        print_overview(&failing, format, &adviser);
    } else {
        print_each(reports, format, &adviser);
    }
}

fn print_each(reports: &[UnitReport], format: Format, adviser: &Adviser<'_>) {
    let mut warnings = 0;
    for Shared { message, units } in distinct(reports) {
        warnings += usize::from(!message.is_error());
        if !message.is_error() && warnings > MOST_WARNINGS {
            continue;
        }
        let mut shown = message.clone();
        // Later errors may only follow from the first.
        if errors(units[0]).next() == Some(message) {
            shown = adviser.advise(&[(message, units[0])]).into_iter().fold(shown, Message::help);
        }
        if units.len() > 1 || units[0].label != units[0].source.to_string_lossy() {
            let labels: Vec<&str> = units.iter().map(|unit| &*unit.label).collect();
            shown.message += &format!(" (in {}: {})", counted(units.len(), "unit"), first_few(&labels));
        }
        shown.print(format);
    }
    if warnings > MOST_WARNINGS {
        let omitted = counted(warnings - MOST_WARNINGS, "more warning");
        say(&format!("... and {omitted}, which `--message-format json` lists"));
    }
}

/// One screenful: the commonest first errors, and what may mend them.
fn print_overview(failing: &[&UnitReport], format: Format, adviser: &Adviser<'_>) {
    let first_errors = failing.iter().filter_map(|unit| Some((errors(unit).next()?, *unit)));
    let mut kinds = group(first_errors, |found| &found.message);
    kinds.sort_by_key(|kind| (Reverse(kind.message.status()), Reverse(kind.units.len())));

    let units = counted(failing.len(), "unit");
    say(&format!("{units} have errors. The first error of each, commonest first:\n"));
    for (rank, kind) in kinds.iter().take(MOST_FAILURES).enumerate() {
        let mut shown = kind.message.clone();
        shown.message += &format!(" ({})", counted(kind.units.len(), "unit"));
        shown.notes.clear();
        shown.suggestions.clear();
        shown.print(if rank == 0 { format } else { Format::Short });
    }
    if let Some(rest) = kinds.get(MOST_FAILURES..).filter(|rest| !rest.is_empty()) {
        let units = rest.iter().map(|kind| kind.units.len()).sum();
        say(&format!("... and other errors in {}", counted(units, "more unit")));
    }

    // No compile option mends what is not in a source, such as a full disk.
    if kinds.iter().all(|kind| kind.message.location.is_none()) {
        return;
    }
    say("");
    let commonest: Vec<_> =
        kinds.iter().take(MOST_ADVISED).map(|kind| (kind.message, kind.units[0])).collect();
    let mut advice = adviser.advise(&commonest);
    advice.push("give the -D, -I and -include options that the host program passes; `spvc init` makes a file for them".to_owned());
    let parts = failing.iter().filter(|unit| lacks_kernel(unit)).count();
    if parts > 0 {
        advice.push(format!("{parts} of them define no kernel; if they are only parts of programs, `exclude` them in spvc.toml"));
    }
    advice.push("`spvc check FILE` shows all the errors of one unit".to_owned());
    advice.iter().for_each(|line| say(&format!("help: {line}")));
}
