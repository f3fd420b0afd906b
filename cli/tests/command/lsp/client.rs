//! Just enough of a client to drive the server.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::{Value, json};

use crate::support::{PATIENCE, Project};

pub struct Client<'a> {
    project: &'a Project,
    server: Child,
    messages: Receiver<Value>,
    /// What came while something else was awaited.
    passed: Vec<Value>,
    /// Serves for ids and for versions.
    count: i32,
}

impl<'a> Client<'a> {
    pub fn uninitialized(project: &'a Project) -> Self {
        Self::start(project, project.command("lsp"))
    }

    pub fn start(project: &'a Project, mut command: Command) -> Self {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, messages) = mpsc::channel();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        thread::spawn(move || {
            while let Some(Ok(header)) = output.by_ref().lines().next() {
                let length: usize = header.strip_prefix("Content-Length: ").unwrap().parse().unwrap();
                let mut body = vec![0; "\r\n".len() + length];
                output.read_exact(&mut body).unwrap();
                let _ = sender.send(serde_json::from_slice(&body).unwrap());
            }
        });
        Self { project, server, messages, passed: Vec::new(), count: 0 }
    }

    pub fn with_capabilities(project: &'a Project, capabilities: Value) -> Self {
        let mut client = Self::uninitialized(project);
        client.result("initialize", json!({ "rootUri": client.uri(""), "capabilities": capabilities }));
        client.notify("initialized", json!({}));
        client
    }

    pub fn new(project: &'a Project) -> Self {
        Self::with_capabilities(project, json!({}))
    }

    pub fn uri(&self, path: &str) -> String {
        format!("file://{}", self.project.path(path).display()).replace(' ', "%20").replace('é', "%C3%A9")
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_ref().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    #[track_caller]
    pub fn wait(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(position) = self.passed.iter().position(&is_wanted) {
                return self.passed.remove(position);
            }
            let next = self.messages.recv_timeout(PATIENCE);
            self.passed.push(next.unwrap_or_else(|error| panic!("{error}, after {:#?}", self.passed)));
        }
    }

    /// The parameters of the next notification or request of this kind.
    #[track_caller]
    pub fn told(&mut self, method: &str) -> Value {
        self.wait(|message| message["method"] == method)["params"].take()
    }

    #[track_caller]
    pub fn reply(&mut self, id: Value) -> Value {
        self.wait(|message| message.get("id") == Some(&id) && message.get("method").is_none())
    }

    /// Sends a request, and gives its id.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        self.send(json!({ "jsonrpc": "2.0", "id": self.count, "method": method, "params": params }));
        self.count.into()
    }

    #[track_caller]
    pub fn error(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        self.reply(id)["error"]["code"].take()
    }

    #[track_caller]
    pub fn result(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        let reply = self.reply(id);
        reply.get("result").unwrap_or_else(|| panic!("{reply}")).clone()
    }

    pub fn at(&self, path: &str, line: u32, character: u32) -> Value {
        json!({ "textDocument": { "uri": self.uri(path) }, "position": { "line": line, "character": character } })
    }

    /// Opens a document, and gives its diagnostics.
    #[track_caller]
    pub fn open(&mut self, path: &str, text: &str) -> Vec<Value> {
        self.count += 1;
        let document =
            json!({ "uri": self.uri(path), "languageId": "opencl", "version": self.count, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.diagnostics(path, Some(self.count))
    }

    #[track_caller]
    pub fn change(&mut self, path: &str, changes: Value) -> Vec<Value> {
        self.count += 1;
        let document = json!({ "uri": self.uri(path), "version": self.count });
        self.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
        self.diagnostics(path, Some(self.count))
    }

    #[track_caller]
    pub fn replace(&mut self, path: &str, text: &str) -> Vec<Value> {
        self.change(path, json!([{ "text": text }]))
    }

    pub fn save(&mut self, path: &str, text: &str) {
        self.project.save(path, text);
        self.notify("textDocument/didSave", json!({ "textDocument": { "uri": self.uri(path) } }));
    }

    /// The next ones for a document, of one version or of any.
    #[track_caller]
    pub fn diagnostics(&mut self, path: &str, version: Option<i32>) -> Vec<Value> {
        let uri = self.uri(path);
        let is_wanted = |message: &Value| {
            let params = &message["params"];
            params["diagnostics"].is_array()
                && params["uri"] == uri
                && version.is_none_or(|version| params["version"] == version)
        };
        serde_json::from_value(self.wait(is_wanted)["params"]["diagnostics"].take()).unwrap()
    }

    pub fn exit(&mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client<'_> {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

pub fn range(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({ "start": { "line": start.0, "character": start.1 }, "end": { "line": end.0, "character": end.1 } })
}

/// One field of each element of a list.
pub fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|element| &element[key]).collect()
}
