//! `spvc explain`, made from the table of warnings.

use spvc_db::{Options, WarningDescription};

use super::help::section;
use crate::arguments::Arguments;
use crate::report::{self, Format, Message, Status, did_you_mean};

pub fn run(arguments: &Arguments) {
    let paths = arguments.paths.iter().map(|path| path.to_string_lossy().into_owned());
    let Some(word) = paths.chain(arguments.option_words.iter().cloned()).next() else {
        return report::print(&list(|_| true));
    };
    // As a diagnostic shows it, or as an option has it.
    let prefixes = ["-W", "no-", "error="];
    let name = prefixes
        .iter()
        .fold(word.trim_matches(['[', ']']), |rest, prefix| rest.strip_prefix(prefix).unwrap_or(rest));
    let group = format!("-W{name}");
    if let Some(warning) = Options::warnings().find(|warning| warning.name == name) {
        report::print(&describe(warning));
    } else if Options::warnings().any(|warning| warning.group == Some(&group)) {
        report::print(&list(|warning| warning.group == Some(&group)));
    } else {
        let advice = did_you_mean(name, Options::warnings().map(|warning| warning.name))
            .unwrap_or_else(|| "`spvc explain` lists them".to_owned());
        Message::error(format!("there is no warning `{name}`; {advice}")).print(Format::Human);
        Status::Usage.exit()
    }
}

fn describe(WarningDescription { name, group, meaning, .. }: WarningDescription) -> String {
    let state = match group {
        None => "It is on by default.".to_owned(),
        Some(group) => format!("It is off by default. {group} or -W{name} switches it on."),
    };
    let controls = [
        (format!("-Wno-{name}"), "Switches it off"),
        (format!("-Werror={name}"), "Makes it an error"),
        (format!("#pragma clang diagnostic ignored \"-W{name}\""), "Switches it off from that line on"),
    ];
    format!("-W{name}: {meaning}.\n\n{state}\n\n{}", section("Controls", controls.into_iter()))
}

fn list(is_wanted: impl Fn(&WarningDescription) -> bool) -> String {
    let wanted = Options::warnings().filter(is_wanted);
    section("Warnings", wanted.map(|warning| (format!("-W{}", warning.name), warning.meaning)))
}
