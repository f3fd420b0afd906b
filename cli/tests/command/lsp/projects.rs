//! Where options come from, headers in the context of their units, and rebuilding on save.

use serde_json::json;

use super::client::Client;
use crate::support::{Project, including, kernel};

#[test]
fn an_unsaved_header_edit_shows_in_the_open_files_that_use_it() {
    let source = including("value.h", "a");
    let project = Project::new(&[("a.cl", &source), ("value.h", "#define VALUE 1")]);
    let mut client = Client::new(&project);
    assert!(client.open("a.cl", &source).is_empty());
    assert!(client.open("value.h", "#define OTHER 1").is_empty());
    assert!(client.diagnostics("a.cl", None)[0]["message"].as_str().unwrap().contains("`VALUE`"));

    assert_eq!(
        client.replace("value.h", "#define VALUE 1\nint f(void) { return nowhere; }")[0]["range"]["start"]["line"],
        1
    );
    let error = client.diagnostics("a.cl", None).remove(0);
    assert!(error["message"].as_str().unwrap().starts_with("in `value.h`: "), "{error}");
    assert_eq!(error["relatedInformation"][0]["location"]["uri"], client.uri("value.h"));

    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri("value.h") } }));
    assert!(client.diagnostics("value.h", None).is_empty() && client.diagnostics("a.cl", None).is_empty());
}

#[test]
fn a_header_or_a_fragment_is_analysed_in_a_unit_that_includes_it() {
    let part = "real twice(real x) { return x * FACTOR; }";
    for name in ["part.h", "part.cl"] {
        let source = format!("typedef float real;\n#include <{name}>\n{}", kernel("a", "twice(1)"));
        let config = "include = ['lib']\n[[file]]\npath = 'z.cl'\nvariants = { FACTOR = [2, 3] }";
        let path = format!("lib/{name}");
        let project = Project::new(&[("spvc.toml", config), ("src/z.cl", &source), (&path, part)]);
        let mut client = Client::new(&project);
        assert!(client.open(&path, part).is_empty());
        assert_eq!(
            client.result("textDocument/definition", client.at(&path, 0, 0))[0]["uri"],
            client.uri("src/z.cl")
        );
    }
}

#[test]
fn options_come_from_the_compilation_database_unless_there_is_a_spvc_toml() {
    let source = including("value.h", "a");
    let project = Project::new(&[("a.cl", &source), ("my headers/value.h", "#define VALUE LISTED")]);
    let command =
        "clang -x cl -Xclang -finclude-default-header -isystem '../my headers' -D LISTED=1 -c -o a.o ../a.cl";
    let database = json!([{ "directory": project.path("build"), "file": "../a.cl", "command": command }]);
    project.write("build/compile_commands.json", database.to_string());
    let mut client = Client::new(&project);
    assert!(client.open("a.cl", &source).is_empty());

    project.write("spvc.toml", "include = ['my headers']");
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert!(client.diagnostics("a.cl", None)[0]["message"].as_str().unwrap().contains("`LISTED`"));

    client.save("spvc.toml", "inclde = []");
    assert!(
        client.told("window/showMessage")["message"].as_str().unwrap().contains("spvc.toml:1:1: unknown key")
    );
}

#[test]
fn a_save_after_typing_rebuilds_and_checks_no_function_again() {
    let files =
        [("spvc.toml", "build-on-save = true"), ("a.cl", &kernel("a", "1")), ("b.cl", &kernel("b", "1"))];
    let project = Project::new(&files);
    let mut client = Client::new(&project);
    client.open("a.cl", &kernel("a", "1"));
    client.open("b.cl", &kernel("b", "777"));
    client.save("a.cl", &kernel("a", "1"));
    client.told("window/logMessage");

    for typed in ["", "2", "2 +", "2 + 3"] {
        client.replace("a.cl", &kernel("a", typed));
    }
    assert_eq!(project.read("spvc-out/a.spv"), Project::module_of(&kernel("a", "1")));
    client.save("a.cl", &kernel("a", "2 + 3"));
    let summary = client.told("window/logMessage")["message"].take();
    assert!(summary.as_str().unwrap().ends_with("a.spv (changed: a), checked 0 functions"), "{summary}");
    assert_eq!(project.read("spvc-out/a.spv"), Project::module_of(&kernel("a", "2 + 3")));
    assert_eq!(project.read("spvc-out/b.spv"), Project::module_of(&kernel("b", "1")));
    assert!(!project.path(".cache").exists());
}

#[test]
fn a_save_builds_nothing_unless_the_project_asks() {
    let project = Project::new(&[("spvc.toml", ""), ("a.cl", "")]);
    let mut client = Client::new(&project);
    client.open("a.cl", "");
    client.save("a.cl", &kernel("a", "1"));
    client.replace("a.cl", &kernel("a", "2"));
    client.replace("a.cl", &kernel("a", "3"));
    assert!(!project.path("spvc-out").exists());
}

#[cfg(unix)]
#[test]
fn a_save_writes_nothing_outside_the_workspace() {
    let outside = Project::new(&[("there/.keep", "")]);
    let there = outside.path("there").display().to_string();
    for out_dir in [&format!("{there}/new"), &format!("new/../../../../../..{there}"), "link", "link/new"] {
        let config = format!("build-on-save = true\nout-dir = '{out_dir}'");
        let project = Project::new(&[("spvc.toml", &config), ("a.cl", "")]);
        project.link("link", &there);
        let mut client = Client::new(&project);
        client.save("a.cl", &kernel("a", "1"));
        let complaint = client.told("window/showMessage")["message"].take();
        assert!(complaint.as_str().unwrap().contains("outside the workspace"), "{complaint}");
        assert_eq!(outside.files_in(""), ["there/.keep"]);
        assert!(!outside.path("there/new").exists());

        client.save("spvc.toml", "build-on-save = true");
        client
            .wait(|message| message["params"]["message"].as_str().is_some_and(|text| text.contains("wrote")));
        assert_eq!(project.modules(), ["a.spv"]);
    }
}

#[test]
fn a_save_mends_the_modules_of_other_sources_too() {
    let project = Project::new(&[("spvc.toml", "build-on-save = true"), ("b.cl", &kernel("b", "1"))]);
    let mut client = Client::new(&project);
    for _ in 0..2 {
        client.save("a.cl", &kernel("a", "1"));
        client.told("window/logMessage");
        assert_eq!(project.read("spvc-out/b.spv"), Project::module_of(&kernel("b", "1")));
        project.write("spvc-out/b.spv", "damaged");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_among_the_settings_does_not_hang_the_server() {
    for config in [Some("device-info = 'device'"), None] {
        let project = Project::new(&[("a.cl", "")]);
        config.iter().for_each(|config| project.write("spvc.toml", config));
        ["device", "compile_commands.json", ".gitignore"].iter().for_each(|name| project.pipe(name));
        assert!(Client::new(&project).open("a.h", "int a(void);").is_empty());
    }
}
