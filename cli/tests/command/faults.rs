//! What becomes of a fault in the compiler. A debug build panics in the activity that `SPVC_FAIL_WHILE` names.

use std::process::Command;

use serde_json::json;

use crate::lsp::client::Client;
use crate::support::{Project, Run, Watcher, kernel};

const DOOMED: &str =
    "\nint doomed(void) { return 1; }\nkernel void k(global int *out) { *out = doomed(); }\n";

fn failing(project: &Project, activity: &str, line: &str) -> Command {
    let mut command = project.command(line);
    command.env("SPVC_FAIL_WHILE", activity).env("RUST_BACKTRACE", "0");
    command
}

#[test]
fn a_fault_names_its_function_and_spoils_only_its_own_unit() {
    for activity in ["checking `doomed`", "lowering `doomed`", "emitting `doomed`"] {
        let project = Project::new(&[("a.cl", DOOMED), ("b.cl", &kernel("k", "1"))]);
        for line in ["build", "-c a.cl"] {
            let run = Run::of(&mut failing(&project, activity, line)).ends_with(101);
            run.says("internal compiler error").says(activity).says("a.cl:2:5");
        }
        assert_eq!(project.modules(), ["b.spv"]);
        assert!(!project.path("a.spv").exists());
        // The cache has not kept the fault.
        assert_eq!(project.build("")["written"], json!(["spvc-out/a.spv"]));
    }
}

#[test]
fn the_watcher_outlives_a_fault() {
    for activity in ["checking `doomed`", "lowering `doomed`"] {
        let project = Project::new(&[("a.cl", &kernel("k", "1"))]);
        let watcher = Watcher::start(failing(&project, activity, "watch --message-format json"));
        watcher.writes(&["a.spv"]);
        project.save("a.cl", DOOMED);
        let fault = watcher.next("diagnostic");
        assert!(
            fault["severity"] == "fault" && fault["message"].as_str().unwrap().contains(activity),
            "{fault}"
        );
        assert_eq!(watcher.next("finished")["written"], json!([]));
        project.save("a.cl", &kernel("k", "2"));
        watcher.writes(&["a.spv"]);
        assert_eq!(project.read("spvc-out/a.spv"), Project::module_of(&kernel("k", "2")));
    }
}

#[test]
fn the_language_server_outlives_a_fault() {
    for activity in ["checking `doomed`", "lowering `doomed`"] {
        let project = Project::new(&[]);
        let mut client = Client::start(&project, failing(&project, activity, "lsp"));
        client.result("initialize", json!({ "rootUri": client.uri(""), "capabilities": {} }));
        client.notify("initialized", json!({}));
        let [fault] = &client.open("a.cl", DOOMED)[..] else { panic!("one diagnostic is expected") };
        assert!(fault["message"].as_str().unwrap().contains(activity), "{fault}");
        assert_eq!(fault["range"]["start"], json!({ "line": 1, "character": 4 }));
        assert!(client.result("textDocument/hover", client.at("a.cl", 2, 34)).to_string().contains("out"));
        assert!(client.replace("a.cl", &kernel("k", "1")).is_empty());
    }
}
