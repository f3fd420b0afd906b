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
