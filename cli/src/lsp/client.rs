//! What the client can do, and the messages that go to it.

use std::io::{self, Write};

use gen_lsp_types::{MessageType, Uri};
use serde::Serialize;
use serde_json::{Value, json};

use super::text::Encoding;
use super::{Failure, Reply};

#[derive(Default)]
pub struct Client {
    capabilities: Value,
    pub encoding: Encoding,
    /// How many requests it has been sent.
    requests: u32,
}

impl Client {
    pub fn new(capabilities: Value) -> Self {
        let client = Self { capabilities, ..Self::default() };
        let has_utf8 = client.offers("/general/positionEncodings", Encoding::Utf8.name());
        Self { encoding: if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 }, ..client }
    }

    /// Whether the capability at a JSON pointer is true.
    pub fn can(&self, pointer: &str) -> bool {
        self.capabilities.pointer(pointer) == Some(&Value::Bool(true))
    }

    /// Whether the capability at a JSON pointer is a list with this choice in it.
    pub fn offers(&self, pointer: &str, choice: &str) -> bool {
        let list = self.capabilities.pointer(pointer).and_then(Value::as_array);
        list.is_some_and(|list| list.contains(&choice.into()))
    }

    /// Asks to hear of changes that are made outside the editor.
    pub fn watch_files(&mut self) {
        if self.can("/workspace/didChangeWatchedFiles/dynamicRegistration") {
            let patterns =
                ["**/*.{cl,clcpp,c,h,hpp,hh,clh,inc,inl}", "**/spvc.toml", "**/compile_commands.json"];
            let options = json!({ "watchers": patterns.map(|pattern| json!({ "globPattern": pattern })) });
            let registration = json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": options });
            self.request("client/registerCapability", json!({ "registrations": [registration] }));
        }
    }

    pub fn show_document(&mut self, uri: &Uri) {
        self.request("window/showDocument", json!({ "uri": uri, "takeFocus": true }));
    }

    pub fn show(&self, kind: MessageType, message: &str) {
        notify("window/showMessage", json!({ "type": kind, "message": message }));
    }

    pub fn log(&self, kind: MessageType, message: &str) {
        notify("window/logMessage", json!({ "type": kind, "message": message }));
    }

    /// For work that has no request to answer.
    pub fn log_failure(&self, outcome: Reply<()>) {
        if let Some(Failure(_, message)) = outcome.err().filter(|failure| !failure.is_cancellation()) {
            self.log(MessageType::Error, &message);
        }
    }

    fn request(&mut self, method: &str, params: Value) {
        self.requests += 1;
        send(json!({ "id": self.requests, "method": method, "params": params }));
    }
}

pub fn notify(method: &str, params: impl Serialize) {
    send(json!({ "method": method, "params": params }));
}

pub fn reply(id: Value, outcome: Reply<Value>) {
    send(match outcome {
        Ok(result) => json!({ "id": id, "result": result }),
        Err(Failure(code, message)) => {
            json!({ "id": id, "error": { "code": code as i32, "message": message } })
        }
    });
}

fn send(mut message: Value) {
    message["jsonrpc"] = "2.0".into();
    let (body, mut output) = (message.to_string(), io::stdout().lock());
    // A client that has gone has closed the input too, which ends the server.
    let _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush());
}
