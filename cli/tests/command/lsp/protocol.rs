//! The life of a server, synchronization, and messages that are wrong.

use serde_json::{Value, json};

use super::client::{Client, range};
use crate::support::{Project, kernel};

#[test]
fn requests_are_answered_only_between_initialize_and_shutdown() {
    let project = Project::new(&[]);
    let mut client = Client::uninitialized(&project);
    assert_eq!(client.error("workspace/symbol", json!({ "query": "" })), -32002);
    assert_eq!(
        client.result("initialize", json!({ "capabilities": {} }))["capabilities"]["positionEncoding"],
        "utf-16"
    );
    assert_eq!(client.result("shutdown", Value::Null), Value::Null);
    assert_eq!(client.error("workspace/symbol", json!({ "query": "" })), -32600);
    assert_eq!(client.exit(), Some(0));
    assert_eq!(Client::new(&project).exit(), Some(1));
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_lives() {
    let project = Project::new(&[]);
    let mut client = Client::new(&project);
    for bytes in
        [&b"Content-Length: 2\r\n\r\n{\xff"[..], b"Content-Length: many\r\n\r\n{}", b"Other: 1\r\n\r\n{}"]
    {
        client.write(bytes);
        assert_eq!(client.reply(Value::Null)["error"]["code"], -32700);
    }
    client.send("[]");
    assert_eq!(client.reply(Value::Null)["error"]["code"], -32600);
    client.send(json!({ "id": "odd", "method": 5 }));
    assert_eq!(client.reply("odd".into())["error"]["code"], -32600);
    assert_eq!(client.error("textDocument/unheardOf", json!({})), -32601);
    assert_eq!(client.error("textDocument/hover", json!({ "position": "here" })), -32602);
    client.notify("textDocument/didOpen", json!(7));
    assert_eq!(client.told("window/logMessage")["type"], 1);
    assert_eq!(client.result("textDocument/hover", client.at("absent.cl", 9, 9)), Value::Null);
    assert!(client.open("a.cl", &kernel("a", "1")).is_empty());
}

#[test]
fn changes_and_diagnostics_count_columns_in_the_agreed_encoding() {
    for (encoding, column) in [("utf-16", 10), ("utf-8", 13)] {
        let project = Project::new(&[]);
        let mut client =
            Client::with_capabilities(&project, json!({ "general": { "positionEncodings": [encoding] } }));
        let path = "a café/lone file.cl";
        let errors = client.open(path, "kernel void k(global int *out) {\r\n/* é😀 */ oot[0] = 1;\r\n}");
        assert_eq!(errors[0]["range"], range((1, column), (1, column + 3)));
        let changes = json!([
            { "range": range((1, column + 1), (1, column + 2)), "text": "u" },
            { "range": range((1, 999), (9, 0)), "text": "\nout[1] = 2; }" },
        ]);
        assert_eq!(client.change(path, changes), [] as [Value; 0]);
        let definition = client.result("textDocument/definition", client.at(path, 2, 1));
        assert_eq!(definition, json!([{ "uri": client.uri(path), "range": range((0, 26), (0, 29)) }]));
    }
}

#[test]
fn a_cancelled_request_is_answered_once_and_the_next_is_not_harmed() {
    let source: String = (0..300).map(|number| kernel(&format!("k{number}"), "1")).collect();
    let project = Project::new(&[("a.cl", &source)]);
    let mut client = Client::new(&project);
    let requests = [(); 3].map(|()| client.ask("workspace/symbol", json!({ "query": "k299" })));
    client.notify("$/cancelRequest", json!({ "id": requests[1] }));
    let [first, cancelled, last] = requests.map(|id| client.reply(id));
    assert!(cancelled["error"]["code"] == -32800 || cancelled["result"] == first["result"], "{cancelled}");
    assert_eq!(last["result"][0]["name"], "k299");
}

#[test]
fn a_document_need_not_be_a_file() {
    let project = Project::new(&[]);
    let mut client = Client::new(&project);
    let document = json!({ "uri": "untitled:One", "languageId": "opencl", "version": 1, "text": kernel("a", "nowhere") });
    client.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let published = client.told("textDocument/publishDiagnostics");
    assert!(
        published["uri"] == "untitled:One" && published["diagnostics"][0]["severity"] == 1,
        "{published}"
    );
    assert_eq!(published["diagnostics"][0]["code"], "undeclared-identifier");
}
