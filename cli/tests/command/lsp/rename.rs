//! Renaming in a workspace: which units count, which path each edit goes by, and which text it is for.

use std::fs;

use serde_json::{Value, json};

use super::client::{Client, each, range};
use crate::support::{Project, kernel};

const HEADER: &str = "int old(int x) { return x; }\n";

fn caller(header: &str, name: &str) -> String {
    format!("#include \"{header}\"\n{}", kernel(name, "old(1)"))
}

fn text(project: &Project, path: &str) -> String {
    String::from_utf8(project.read(path)).unwrap()
}

fn opened<'a>(project: &'a Project, path: &str) -> Client<'a> {
    let mut client = Client::new(project);
    assert_eq!(client.open(path, &text(project, path)), [Value::Null; 0]);
    client
}

/// Renames the first `old` of a file to `fresh`. Gives each edit as `path:line`, or else the refusal.
fn rename(client: &mut Client, project: &Project, path: &str) -> String {
    let source = text(project, path);
    let before = &source[..source.find("old").unwrap()];
    let (line, column) = (before.matches('\n').count(), before.rsplit('\n').next().unwrap().len());
    let mut params = client.at(path, line as u32, column as u32);
    params["newName"] = "fresh".into();
    let id = client.ask("textDocument/rename", params);
    let reply = client.reply(id);
    let Some(changes) = reply["result"]["changes"].as_object() else {
        return reply["error"]["message"].as_str().unwrap().to_owned();
    };
    let mut places = Vec::new();
    for (uri, edits) in changes {
        let path = uri.strip_prefix(&client.uri("")).unwrap();
        let lines =
            edits.as_array().unwrap().iter().map(|edit| edit["range"]["start"]["line"].as_u64().unwrap());
        places.extend(lines.map(|line| format!("{path}:{}", line + 1)));
    }
    places.sort();
    places.join(" ")
}

#[test]
fn edits_are_for_the_files_and_settings_that_are_on_disk_now() {
    let project = Project::new(&[("h.hpp", HEADER), ("a.clcpp", &caller("h.hpp", "a"))]);
    let mut client = opened(&project, "a.clcpp");
    assert_eq!(rename(&mut client, &project, "a.clcpp"), "a.clcpp:2 h.hpp:1");
    project.write("h.hpp", format!("constant int limit = 100;\n{HEADER}"));
    project.write("new/b.cl", caller("../h.hpp", "b"));
    assert_eq!(rename(&mut client, &project, "a.clcpp"), "a.clcpp:2 h.hpp:2 new/b.cl:2");
    project.write("new/spvc.toml", "inclde = []");
    assert!(rename(&mut client, &project, "a.clcpp").contains("spvc.toml:1:1: unknown key"));
}

#[test]
fn every_source_of_a_linked_module_counts() {
    let project = Project::new(&[
        ("spvc.toml", "[[module]]\nname = 'm'\nsources = ['a.cl', 'lib.cl', 'more.c']"),
        ("h.h", "int old(int);"),
        ("a.cl", &caller("h.h", "a")),
        ("lib.cl", &format!("#include \"h.h\"\n{HEADER}")),
        ("more.c", "int old(int);\nint more(void) { return old(2); }"),
    ]);
    let mut client = opened(&project, "a.cl");
    assert_eq!(rename(&mut client, &project, "a.cl"), "a.cl:2 h.h:1 lib.cl:2 more.c:1 more.c:2");
    project.write("more.c", "int fresh(void) { return 1; }");
    assert!(rename(&mut client, &project, "a.cl").contains("could not be linked"));
}

#[test]
fn every_variant_counts() {
    let source = "kernel void a(global int *out) { int old = 5;\n#if FAST\n*out = old;\n#else\n*out = old + 2;\n#endif\n}
        constant int old = 1;";
    let commands = |project: &Project| {
        let command = |fast| json!({ "directory": project.path(""), "file": "a.cl", "command": format!("cc -DFAST={fast} a.cl") });
        project.write("compile_commands.json", json!([command(0), command(1)]).to_string());
    };
    let config = |project: &Project| {
        project.write("spvc.toml", "[[file]]\npath = 'a.cl'\nvariants = { FAST = [0, 1] }")
    };
    for configure in [commands, config] as [fn(&Project); 2] {
        let project = Project::new(&[("a.cl", source)]);
        configure(&project);
        assert_eq!(rename(&mut opened(&project, "a.cl"), &project, "a.cl"), "a.cl:1 a.cl:3 a.cl:5");
    }
}

#[test]
fn every_project_of_the_workspace_counts() {
    let project = Project::new(&[
        ("spvc.toml", "sources = ['src']"),
        ("src/a.cl", &caller("h.h", "a")),
        ("src/h.h", HEADER),
        ("tools/spvc.toml", "include = ['../src']"),
        ("tools/b.cl", &caller("h.h", "b")),
    ]);
    let renamed = rename(&mut opened(&project, "src/a.cl"), &project, "src/a.cl");
    assert_eq!(renamed, "src/a.cl:2 src/h.h:1 tools/b.cl:2");
}

fn project_with_links() -> Project {
    let project = Project::new(&[
        ("lib/h.h", HEADER),
        ("lib/inner/empty.h", ""),
        ("a.cl", &caller("inner/../h.h", "a")),
        ("b.cl", &caller("alias.h", "b")),
        ("c.cl", &caller("./lib/inner/../h.h", "c")),
    ]);
    project.link("alias.h", "lib/h.h");
    project.link("inner", "lib/inner");
    project
}

#[test]
fn a_file_is_edited_once_whatever_paths_lead_to_it() {
    let project = project_with_links();
    for (path, header) in
        [("a.cl", "lib/h.h"), ("b.cl", "alias.h"), ("lib/h.h", "lib/h.h"), ("alias.h", "alias.h")]
    {
        let renamed = rename(&mut opened(&project, path), &project, path);
        let mut expected = ["a.cl:2", "b.cl:2", "c.cl:2", &format!("{header}:1")].map(String::from);
        expected.sort();
        assert_eq!(renamed, expected.join(" "));
    }
}

#[test]
fn a_buffer_shows_by_every_path_to_its_file() {
    let project = project_with_links();
    let mut client = opened(&project, "c.cl");
    assert!(client.open("alias.h", &format!("\n\n{HEADER}")).is_empty());
    assert_eq!(rename(&mut client, &project, "c.cl"), "a.cl:2 alias.h:3 b.cl:2 c.cl:2");
    assert_eq!(client.replace("alias.h", "int old(int x) { return y; }").len(), 1);
    assert!(client.diagnostics("c.cl", None)[0]["message"].as_str().unwrap().contains("`y`"));
    client.open("lib/h.h", HEADER);
    assert!(rename(&mut client, &project, "c.cl").contains("their texts differ"));
}

#[test]
fn a_link_that_is_repointed_to_a_copy_is_followed() {
    let project = project_with_links();
    let mut client = opened(&project, "c.cl");
    assert_eq!(rename(&mut client, &project, "c.cl"), "a.cl:2 b.cl:2 c.cl:2 lib/h.h:1");
    project.write("copy.h", HEADER);
    project.link("alias.h", "copy.h");
    assert_eq!(rename(&mut client, &project, "c.cl"), "a.cl:2 c.cl:2 lib/h.h:1");
}

#[test]
fn hard_links_and_unknown_encodings_are_refused() {
    let project =
        Project::new(&[("h.h", HEADER), ("a.cl", &caller("h.h", "a")), ("b.cl", &caller("twin.h", "b"))]);
    fs::hard_link(project.path("h.h"), project.path("twin.h")).unwrap();
    let mut client = opened(&project, "a.cl");
    assert!(rename(&mut client, &project, "a.cl").contains("hard links"));
    project.remove("b.cl");
    project.write("h.h", [b"/* caf\xe9 */\n", HEADER.as_bytes()].concat());
    assert_eq!(rename(&mut client, &project, "a.cl"), "a.cl:2 h.h:2");
    project.write("h.h", [b"/* caf\xe9 */ ", HEADER.as_bytes()].concat());
    assert!(rename(&mut client, &project, "a.cl").contains("is not UTF-8"));
}

#[test]
fn a_quick_fix_is_for_the_text_that_is_on_disk_now() {
    let header = "int old(int value) { return valeu; }";
    let project = Project::new(&[("h.h", header), ("a.cl", &caller("h.h", "a"))]);
    let mut client = Client::new(&project);
    client.open("a.cl", &caller("h.h", "a"));
    project.write("h.h", format!("\n{header}"));
    let params = json!({
        "textDocument": { "uri": client.uri("a.cl") },
        "range": range((0, 0), (0, 0)),
        "context": { "diagnostics": [], "only": ["quickfix"] },
    });
    let fixes = client.result("textDocument/codeAction", params);
    assert_eq!(fixes[0]["edit"]["changes"][client.uri("h.h")][0]["range"], range((1, 28), (1, 33)));
}

#[test]
fn the_changes_of_a_rename_come_back_in_either_order() {
    let source = "/* é */ int f(int a) { return a + a; }";
    let project = Project::new(&[("a.cl", source)]);
    let change = |column| json!({ "range": range((0, column), (0, column + 1)), "text": "long_name" });
    for columns in [[34, 30, 18], [18, 38, 50], [30, 42, 18]] {
        let mut client = opened(&project, "a.cl");
        assert!(client.change("a.cl", json!(columns.map(change))).is_empty());
        let hover = client.result("textDocument/hover", client.at("a.cl", 0, 52));
        assert_eq!(hover["range"], range((0, 50), (0, 59)));
    }
}

#[test]
fn an_edit_covers_the_name_and_no_more() {
    let source = "\u{feff}int old(int x) { return x; }\n#define CALL old\\\n(1)";
    let project = Project::new(&[("a.cl", source)]);
    let mut client = opened(&project, "a.cl");
    let mut params = client.at("a.cl", 0, 5);
    params["newName"] = "fresh".into();
    let edits = client.result("textDocument/rename", params)["changes"][client.uri("a.cl")].take();
    assert_eq!(each(&edits, "range"), [&range((0, 5), (0, 8)), &range((1, 13), (1, 16))]);
}

#[test]
fn every_command_for_a_device_counts() {
    let call = "int b(void) { return old(1); }";
    for (file, command) in [
        ("b.cl", "spvc @words -c b.cl"),
        ("b.cl", "clang -Xclang -include -Xclang h.h -c b.cl"),
        ("b.c", "/bin/spvc -include h.h -c b.c"),
        ("b.ocl", "clang -x cl -include h.h -c b.ocl"),
    ] {
        let database = json!([{"directory": ".", "file": file, "command": command}]).to_string();
        let project = Project::new(&[
            ("compile_commands.json", &database),
            ("words", "-include h.h"),
            ("h.h", HEADER),
            ("src/a.cl", &caller("../h.h", "a")),
            (file, call),
        ]);
        let edits = rename(&mut opened(&project, "src/a.cl"), &project, "src/a.cl");
        assert_eq!(edits, format!("{file}:1 h.h:1 src/a.cl:2"), "{command}");
    }
}

#[test]
fn sources_that_cannot_be_found_refuse_a_rename() {
    let config = "sources = ['a.cl', 'kernls']";
    let project = Project::new(&[("spvc.toml", config), ("h.h", HEADER), ("a.cl", &caller("h.h", "a"))]);
    assert!(rename(&mut opened(&project, "a.cl"), &project, "a.cl").contains("kernls"));
}

#[cfg(unix)]
#[test]
fn a_pipe_in_the_workspace_is_not_waited_for() {
    let project = Project::new(&[("h.h", HEADER), ("a.cl", &caller("h.h", "a")), ("sub/.keep", "")]);
    project.pipe("sub/.gitignore");
    assert_eq!(rename(&mut opened(&project, "a.cl"), &project, "a.cl"), "a.cl:2 h.h:1");
}
