//! The subcommands that describe spvc, and `clean`.

use crate::support::{Project, kernel};
use crate::targets::output;

#[test]
fn each_subcommand_has_its_own_help() {
    let project = Project::new(&[]);
    let watch = output(&project, "watch --help");
    assert!(watch.contains("--poll") && watch.contains("-cl-std=") && !watch.contains("-MF"), "{watch}");
    assert_eq!(output(&project, "help watch"), watch);
    let dis = output(&project, "dis -h");
    assert!(dis.contains("-o FILE") && !dis.contains("-cl-std="), "{dis}");
    assert_eq!(output(&project, "-V"), output(&project, "--version"));
    project.run("help biuld").ends_with(2).says("did you mean `build`?");
}

#[test]
fn a_warning_is_explained_however_it_is_spelt() {
    let project = Project::new(&[]);
    let text = output(&project, "explain unused-variable");
    assert!(text.contains("never used") && text.contains("-Wall or -Wunused-variable"), "{text}");
    assert_eq!(output(&project, "explain -Wno-unused-variable"), text);
    let group = output(&project, "explain all");
    assert!(group.contains("-Wunused-variable") && !group.contains("-Wunused-parameter"), "{group}");
    assert!(output(&project, "explain").contains("-Wunused-parameter"));
    project.run("explain local-rase").ends_with(2).says("did you mean `local-race`?");
}

#[cfg(unix)]
#[test]
fn bash_completes_the_words_of_each_subcommand() {
    let project = Project::new(&[]);
    let script = output(&project, "completions bash");
    let complete = |line: &str| {
        let trial = format!(
            r#"COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _spvc; echo "${{COMPREPLY[*]}}""#
        );
        let run = std::process::Command::new("bash").arg("-c").arg(format!("{script}{trial}")).output();
        String::from_utf8(run.unwrap().stdout).unwrap().trim().to_owned()
    };
    assert_eq!(complete("spvc wa"), "watch");
    assert_eq!(complete("spvc watch --po"), "--poll");
    assert_eq!(complete("spvc build --po"), "");
    assert_eq!(complete("spvc a.cl -fsyn"), "-fsyntax-only");
    assert_eq!(complete("spvc check -Wlocal-r"), "-Wlocal-race");
    assert_eq!(complete("spvc cache i"), "info");
    project.run("completions csh").ends_with(2).says("bash, zsh or fish");
}

#[test]
fn clean_removes_only_what_builds_wrote() {
    let project = Project::new(&[("a.cl", &kernel("a", "1")), ("sub/b.cl", &kernel("b", "2"))]);
    project.build("--reflect c");
    project.run("clean").succeeds().says("Removed 2 modules");
    assert!(!project.path("spvc-out").exists());
    project.run("clean").succeeds().says("Removed 0 modules");

    project.build("");
    project.write("spvc-out/notes.txt", "mine");
    project.write("spvc-out/a.spv", "changed by hand");
    project.run("clean absent").ends_with(1);
    project.run("clean").succeeds().says("Removed 1 module ");
    assert_eq!(project.files_in("spvc-out"), [".gitignore", "a.spv", "notes.txt"]);

    project.write("web/manifest.json", "{}");
    project.run("clean --out-dir web").succeeds();
    assert_eq!(project.files_in("web"), ["manifest.json"]);
}
