//! Reads the client's messages on a thread of its own, which can cancel what the server is doing.

use std::io::{self, BufRead, Read};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use lsp_server::{ErrorCode, Notification, Request, RequestId};
use parking_lot::Mutex;
use rustc_hash::FxHashSet;
use serde_json::Value;
use spvc_db::{Cancelled, Canceller};

use super::{Failure, Reply};

pub enum Incoming {
    Request(Request),
    Notification(Notification),
    /// With its id, which is null if it has none that can be read.
    Malformed(Value, Failure),
    /// `exit`, or the end of the input.
    End,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Task {
    Request(RequestId),
    /// Work that no request waits for.
    Background,
}

pub struct Inbox {
    messages: Receiver<Incoming>,
    activity: Arc<Mutex<Activity>>,
}

#[derive(Default)]
struct Activity {
    running: Option<Task>,
    /// The requests that are neither begun nor cancelled.
    waiting: FxHashSet<RequestId>,
}

impl Inbox {
    pub fn start(canceller: Canceller) -> Self {
        let (sender, messages) = mpsc::channel();
        let activity = Arc::<Mutex<Activity>>::default();
        let shared = activity.clone();
        thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Ok(Some(body)) = read_body(&mut input) {
                let Some(message) = decode(&body) else { continue };
                let mut activity = shared.lock();
                let is_outdated = activity.note(&message);
                // The receiver lives until the process ends.
                let _ = sender.send(message);
                if is_outdated {
                    canceller.cancel();
                }
            }
        });
        Self { messages, activity }
    }

    /// The next message. If the server `has_background_work`, it is not waited for.
    pub fn next(&self, has_background_work: bool) -> Option<Incoming> {
        match self.messages.try_recv() {
            Err(TryRecvError::Empty) if has_background_work => None,
            received => Some(received.or_else(|_| self.messages.recv()).unwrap_or(Incoming::End)),
        }
    }

    /// Does a task, unless it is a request that has been cancelled.
    pub fn run<T>(&self, task: Task, work: impl FnOnce() -> Reply<T>) -> Reply<T> {
        let mut activity = self.activity.lock();
        if matches!(&task, Task::Request(id) if !activity.waiting.remove(id)) {
            return Err(Cancelled.into());
        }
        activity.running = Some(task);
        drop(activity);
        let outcome = work();
        self.activity.lock().running = None;
        outcome
    }
}

impl Activity {
    /// Returns whether the message ends the need for what is running.
    fn note(&mut self, message: &Incoming) -> bool {
        match message {
            Incoming::Notification(notification) if notification.method == "$/cancelRequest" => {
                return serde_json::from_value(notification.params["id"].clone()).is_ok_and(|id| {
                    self.waiting.remove(&id);
                    self.running == Some(Task::Request(id))
                });
            }
            Incoming::Request(request) => _ = self.waiting.insert(request.id.clone()),
            _ => {}
        }
        self.running == Some(Task::Background)
    }
}

/// The next message's content, which is empty if the header gives no length. `lsp_server` has a reader too, but
/// after a bad header that one never finds the next message.
fn read_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let (mut length, mut line) = (0, Vec::new());
    while line != b"\r\n" && line != b"\n" {
        line.clear();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        // Content that had no length comes before the next header, on the same line.
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, value)) = header.rsplit_once("content-length:") {
            length = value.trim().parse().unwrap_or(0);
        }
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok(Some(body))
}

/// `None` for the client's reply to a request, which the server never needs.
fn decode(body: &[u8]) -> Option<Incoming> {
    let message: Value = match serde_json::from_slice(body) {
        Ok(message) => message,
        Err(error) => {
            return Some(Incoming::Malformed(Value::Null, Failure(ErrorCode::ParseError, error.to_string())));
        }
    };
    let has = |key: &str| message.get(key).is_some();
    if !has("method") && (has("result") || has("error")) {
        return None;
    }
    let id = message.get("id").cloned();
    let decoded = match id {
        Some(_) => serde_json::from_value(message).map(Incoming::Request),
        None if message["method"] == "exit" => Ok(Incoming::End),
        None => serde_json::from_value(message).map(Incoming::Notification),
    };
    let malformed = |error: serde_json::Error| {
        Incoming::Malformed(id.unwrap_or_default(), Failure(ErrorCode::InvalidRequest, error.to_string()))
    };
    Some(decoded.unwrap_or_else(malformed))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_cancellation_stops_its_request_and_any_other_message_stops_background_work() {
        let message = |value: Value| decode(value.to_string().as_bytes()).unwrap();
        let cancel = |id: i32| message(json!({ "method": "$/cancelRequest", "params": { "id": id } }));
        let mut activity = Activity { running: Some(Task::Request(1.into())), ..Activity::default() };
        assert!(!activity.note(&message(json!({ "id": 2, "method": "shutdown" }))));
        assert!(!activity.note(&cancel(2)) && activity.waiting.is_empty());
        assert!(activity.note(&cancel(1)));
        activity.running = Some(Task::Background);
        assert!(activity.note(&message(json!({ "method": "textDocument/didChange" }))));
    }
}
