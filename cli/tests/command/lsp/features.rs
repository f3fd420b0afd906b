//! Each request, in the form that the protocol gives its answer.

use std::fs;

use serde_json::{Value, json};

use super::client::{Client, each, range};
use crate::support::Project;

const HEADER: &str =
    "typedef struct { float weight; } Item;\n/// Doubles.\nfloat twice(float x, int y) { return 2 * x; }\n";
const MAIN: &str = "\
#include \"lib/item.h\"
kernel void run(global Item *item) {
    item->weight = twice(item->weight, 1);
#if 0
    gone
#endif
}
";

fn project() -> Project {
    let other = "#include \"lib/item.h\"\nkernel void other(void) { twice(1, 2); }";
    Project::new(&[("lib/item.h", HEADER), ("main.cl", MAIN), ("other.cl", other)])
}

fn opened(project: &Project, capabilities: Value) -> Client<'_> {
    let mut client = Client::with_capabilities(project, capabilities);
    client.open("main.cl", MAIN);
    client
}

#[test]
fn hover_and_signature_help_suit_the_client() {
    let project = project();
    let offsets =
        json!({ "signatureInformation": { "parameterInformation": { "labelOffsetSupport": true } } });
    let rich =
        json!({ "textDocument": { "hover": { "contentFormat": ["markdown"] }, "signatureHelp": offsets } });
    for (capabilities, hover, label) in [
        (json!({}), "float twice(float x, int y)\n\nDoubles.", json!("int y")),
        (rich, "```c\nfloat twice(float x, int y)\n```\n\nDoubles.", json!([21, 26])),
    ] {
        let mut client = opened(&project, capabilities);
        assert_eq!(
            client.result("textDocument/hover", client.at("main.cl", 2, 20))["contents"]["value"],
            hover
        );
        let help = client.result("textDocument/signatureHelp", client.at("main.cl", 2, 39));
        assert_eq!(
            (&help["activeParameter"], &help["signatures"][0]["parameters"][1]["label"]),
            (&json!(1), &label)
        );
    }
}

#[test]
fn references_and_rename_reach_files_that_are_not_open() {
    let project = project();
    let mut client = opened(&project, json!({}));
    let mut params = client.at("main.cl", 2, 20);
    params["context"] = json!({ "includeDeclaration": false });
    let references = client.result("textDocument/references", params.clone());
    assert_eq!(each(&references, "uri"), [&client.uri("main.cl"), &client.uri("other.cl")]);
    params["newName"] = "doubled".into();
    let changes = client.result("textDocument/rename", params.clone())["changes"].take();
    assert_eq!(changes.as_object().unwrap().len(), 3);
    assert_eq!(
        changes[client.uri("lib/item.h")],
        json!([{ "range": range((2, 6), (2, 11)), "newText": "doubled" }])
    );
    params["newName"] = "other".into();
    assert_eq!(client.error("textDocument/rename", params), -32803);
}

#[test]
fn completion_offers_members_and_include_paths_but_nothing_after_an_operator() {
    let project = project();
    let mut client = opened(&project, json!({}));
    let mut complete = |line, character, trigger: Value| {
        let mut params = client.at("main.cl", line, character);
        params["context"] = json!({ "triggerKind": 1, "triggerCharacter": trigger });
        client.result("textDocument/completion", params)
    };
    assert_eq!(each(&complete(2, 10, ">".into())["items"], "label"), ["weight"]);
    assert_eq!(complete(2, 12, Value::Null)["items"][0]["textEdit"]["range"], range((2, 10), (2, 12)));
    assert_eq!(each(&complete(0, 10, "\"".into())["items"], "label"), ["lib", "other.cl"]);
    assert_eq!(each(&complete(0, 14, "/".into())["items"], "label"), ["item.h"]);
    assert_eq!(complete(2, 19, "<".into())["items"], json!([]));
    assert_eq!(complete(2, 19, Value::Null)["isIncomplete"], true);
}

#[test]
fn symbols_and_semantic_tokens_describe_whole_files() {
    let project = project();
    let nested =
        json!({ "textDocument": { "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } } });
    let mut client = opened(&project, nested);
    let symbols = client.result("textDocument/documentSymbol", client.at("lib/item.h", 0, 0));
    assert_eq!(each(&symbols, "name"), ["Item", "twice"]);
    assert_eq!(symbols[0]["children"][0]["selectionRange"], range((0, 23), (0, 29)));
    assert_eq!(
        client.result("workspace/symbol", json!({ "query": "oth" }))[0]["location"]["uri"],
        client.uri("other.cl")
    );
    let tokens = client.result("textDocument/semanticTokens/full", client.at("main.cl", 0, 0))["data"].take();
    let tokens: Vec<Value> = tokens.as_array().unwrap().chunks(5).map(Value::from).collect();
    assert_eq!(tokens[..2], [json!([1, 12, 3, 1, 1]), json!([0, 11, 4, 4, 0])]);
    assert_eq!(tokens.last().unwrap(), &json!([2, 0, 8, 10, 0]));
}

#[test]
fn a_code_action_shows_the_spirv_of_the_function() {
    let project = project();
    let mut client = opened(&project, json!({ "window": { "showDocument": { "support": true } } }));
    let params = json!({ "textDocument": { "uri": client.uri("main.cl") }, "range": range((2, 0), (2, 0)), "context": { "diagnostics": [] } });
    let command = client.result("textDocument/codeAction", params)[0]["command"].take();
    let assembly = client.result("workspace/executeCommand", command);
    assert!(assembly.as_str().unwrap().contains("OpFunctionCall"), "{assembly}");
    let shown = client.told("window/showDocument")["uri"].as_str().unwrap().replace("file://", "");
    assert_eq!(fs::read_to_string(&shown).unwrap(), assembly);
    client.exit();
    assert!(!fs::exists(shown).unwrap());
}

#[test]
fn for_vulkan_the_spirv_and_the_errors_are_that_targets() {
    let project = project();
    project.write("spvc.toml", "target = \"vulkan\"\noptions = [\"--vulkan-features=-shaderInt16\"]");
    let mut client = opened(&project, json!({ "window": { "showDocument": { "support": true } } }));
    let source = "int used(int *p) { return *p * 7; }\nint unused(void) { return 1; }\n\
        kernel void run(global int *out) { int a[2] = {1, 2}; *out = used(a + *out); }\n";
    assert!(client.replace("main.cl", source).is_empty());
    let [used, unused] = [0, 1]
        .map(|line| json!({ "command": "spvc.showSpirv", "arguments": [client.at("main.cl", line, 5)] }));
    let assembly = client.result("workspace/executeCommand", used);
    let assembly = assembly.as_str().unwrap();
    assert!(assembly.contains("OpCapability Shader") && assembly.contains("OpIMul"), "{assembly}");
    assert_eq!(assembly.matches("OpFunctionEnd").count(), 1, "{assembly}");
    let request = client.ask("workspace/executeCommand", unused);
    let refusal = client.reply(request).to_string();
    assert!(refusal.contains("until a kernel calls it"), "{refusal}");

    let diagnostics = client.replace("main.cl", "kernel void run(global short *out) {\n    *out /= 3;\n}");
    assert!(diagnostics[0]["message"].as_str().unwrap().contains("`shaderInt16`"), "{diagnostics:?}");
}

#[test]
fn a_suggestion_is_a_quick_fix() {
    let project = project();
    let mut client = opened(&project, json!({}));
    let diagnostics = client.replace("main.cl", &MAIN.replace("twice", "twise"));
    assert!(
        diagnostics[0]["message"].as_str().unwrap().ends_with("did you mean `twice`?"),
        "{diagnostics:?}"
    );
    let mut fixes_on = |line| {
        let mut params = client.at("main.cl", line, 0);
        params["range"] = range((line, 0), (line, 0));
        params["context"] = json!({ "diagnostics": [], "only": ["quickfix"] });
        client.result("textDocument/codeAction", params)
    };
    assert_eq!(fixes_on(1), json!([]));
    let fixes = fixes_on(2);
    let edit = &fixes[0]["edit"]["changes"][client.uri("main.cl")];
    assert_eq!(*edit, json!([{ "range": range((2, 19), (2, 24)), "newText": "twice" }]));
}

#[test]
fn a_clcpp_file_is_served_as_cpp() {
    let source = "\
template <typename T> struct Box { T held; T get() const { return held; } };
kernel void run(global int *out) {
    *out = Box<int>{1}.get();
}
";
    let project = Project::new(&[("main.clcpp", source)]);
    let mut client = Client::new(&project);
    assert!(client.open("main.clcpp", source).is_empty());
    let definitions = client.result("textDocument/definition", client.at("main.clcpp", 2, 24));
    assert_eq!(each(&definitions, "range"), [&range((0, 45), (0, 48))]);

    let errors = client.replace("main.clcpp", &source.replace(".get()", ".got()"));
    assert_eq!(each(&json!(errors), "range"), [&range((2, 23), (2, 26))]);
}
