//! `spvc lsp`: the Language Server Protocol on standard input and output.
//!
//! One thread answers messages in order. When none is waiting, it publishes diagnostics and then rebuilds what was
//! saved. The next message interrupts that, and the work is taken up again afterwards.

mod actions;
mod client;
mod diagnostics;
mod inbox;
mod inventory;
mod queries;
mod rebuild;
mod settings;
mod symbols;
mod text;
mod uri;
mod workspace;

use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};

use gen_lsp_types::MessageType;
use lsp_server::{ErrorCode, Notification, Request};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use spvc_db::{Cancelled, EditorError};
use tempfile::TempDir;

use client::Client;
use inbox::{Inbox, Incoming, Task};
use rebuild::Rebuilds;
use workspace::Workspace;

#[derive(Default)]
struct Server {
    phase: Phase,
    client: Client,
    workspace: Workspace,
    rebuilds: Rebuilds,
    /// Holds the assembly text that the client has been asked to show.
    scratch: Option<TempDir>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Uninitialized,
    Running,
    ShutDown,
}

/// Why a message was not carried out.
struct Failure(ErrorCode, String);

type Reply<T> = Result<T, Failure>;
type Handler<P, R> = fn(&mut Server, P) -> Reply<R>;

/// Serves until the client leaves. Returns whether it shut the server down first.
pub fn serve() -> bool {
    let mut server = Server::default();
    let inbox = Inbox::start(server.workspace.session.canceller());
    while server.take_turn(&inbox).is_continue() {}
    let was_shut_down = server.phase == Phase::ShutDown;
    // The process is about to end, and freeing a session would only delay that.
    std::mem::forget((server.workspace, server.rebuilds));
    was_shut_down
}

impl Server {
    /// Deals with the next message, or does some background work if none is waiting.
    // Inlined into the loop, it grows to a million instructions under LTO with a profile, and the build never ends.
    #[inline(never)]
    fn take_turn(&mut self, inbox: &Inbox) -> ControlFlow<()> {
        let has_background_work =
            self.phase == Phase::Running && (self.workspace.has_stale() || self.rebuilds.is_due());
        match inbox.next(has_background_work) {
            None => {
                let outcome = inbox.run(Task::Background, || guarded(|| self.work_in_background()));
                self.client.log_failure(outcome);
            }
            Some(Incoming::Request(Request { id, method, params })) => {
                let answer = || guarded(|| self.answer(&method, params));
                client::reply(json!(id), inbox.run(Task::Request(id), answer));
            }
            Some(Incoming::Notification(Notification { method, params })) => {
                let outcome = guarded(|| self.take_notice(&method, params));
                self.client.log_failure(outcome);
            }
            Some(Incoming::Malformed(id, failure)) => client::reply(id, Err(failure)),
            Some(Incoming::End) => return ControlFlow::Break(()),
        }
        ControlFlow::Continue(())
    }

    fn answer(&mut self, method: &str, params: Value) -> Reply<Value> {
        match (self.phase, method) {
            (Phase::Uninitialized, "initialize") => return Ok(self.initialize(&params)),
            (Phase::Uninitialized, _) => {
                return Err(Failure(ErrorCode::ServerNotInitialized, "`initialize` must come first".into()));
            }
            (Phase::ShutDown, _) | (_, "initialize") => {
                return Err(Failure(ErrorCode::InvalidRequest, format!("it is too late for `{method}`")));
            }
            (Phase::Running, _) => {}
        }
        match method {
            "shutdown" => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            "textDocument/codeAction" => self.call(Self::code_actions, params),
            "textDocument/completion" => self.call(Self::completion, params),
            "textDocument/definition" => self.call(Self::definition, params),
            "textDocument/documentSymbol" => self.call(Self::document_symbols, params),
            "textDocument/hover" => self.call(Self::hover, params),
            "textDocument/references" => self.call(Self::references, params),
            "textDocument/rename" => self.call(Self::rename, params),
            "textDocument/semanticTokens/full" => self.call(Self::semantic_tokens, params),
            "textDocument/signatureHelp" => self.call(Self::signature_help, params),
            "workspace/executeCommand" => self.call(Self::execute_command, params),
            "workspace/symbol" => self.call(Self::workspace_symbols, params),
            _ => Err(Failure(ErrorCode::MethodNotFound, format!("there is no request `{method}`"))),
        }
    }

    fn call<P: DeserializeOwned, R: Serialize>(
        &mut self,
        handler: Handler<P, R>,
        params: Value,
    ) -> Reply<Value> {
        Ok(json!(handler(self, parse(params)?)?))
    }

    fn take_notice(&mut self, method: &str, params: Value) -> Reply<()> {
        match method {
            _ if self.phase != Phase::Running => {}
            "initialized" => self.client.watch_files(),
            "textDocument/didOpen" => self.workspace.open(parse(params)?, self.client.encoding),
            "textDocument/didChange" => self.workspace.change(parse(params)?, self.client.encoding)?,
            "textDocument/didClose" => diagnostics::clear(self.workspace.close(parse(params)?)),
            "textDocument/didSave" => {
                let saved: gen_lsp_types::DidSaveTextDocumentParams = parse(params)?;
                self.workspace.refresh();
                self.rebuilds
                    .note_save(&uri::to_path(&saved.text_document.uri), &mut self.workspace.settings);
            }
            "workspace/didChangeWatchedFiles" => self.workspace.refresh(),
            _ => {}
        }
        Ok(())
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.phase = Phase::Running;
        self.client = Client::new(params["capabilities"].clone());
        let folders =
            params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let roots = folders.chain([&params["rootUri"]]).filter_map(Value::as_str);
        self.workspace.settings.roots = roots.map(|root| uri::to_path(&root.into())).collect();
        self.workspace.settings.roots.dedup();
        json!({
            "serverInfo": { "name": "spvc", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": self.client.encoding.name(),
                "textDocumentSync": { "openClose": true, "change": 2, "save": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix", "source"] },
                "completionProvider": { "triggerCharacters": queries::COMPLETION_TRIGGERS },
                "definitionProvider": true,
                "documentSymbolProvider": true,
                "executeCommandProvider": { "commands": [actions::SHOW_SPIRV] },
                "hoverProvider": true,
                "referencesProvider": true,
                "renameProvider": true,
                "semanticTokensProvider": { "legend": symbols::legend(), "full": true },
                "signatureHelpProvider": { "triggerCharacters": ["(", ","], "retriggerCharacters": [")"] },
                "workspaceSymbolProvider": true,
            },
        })
    }

    /// Does one of the things that no request waits for.
    fn work_in_background(&mut self) -> Reply<()> {
        let outcome = match self.workspace.has_stale() {
            true => self.publish_diagnostics(),
            false => self.rebuilds.run(&mut self.workspace.session, &self.client).map_err(Failure::from),
        };
        for problem in self.workspace.settings.take_problems() {
            self.client.show(MessageType::Error, &problem);
        }
        outcome
    }
}

fn parse<P: DeserializeOwned>(params: Value) -> Reply<P> {
    serde_json::from_value(params).map_err(|error| Failure(ErrorCode::InvalidParams, error.to_string()))
}

/// Turns a panic into a failure. The panic has printed its own message on standard error.
fn guarded<T>(work: impl FnOnce() -> Reply<T>) -> Reply<T> {
    let fault = || Failure(ErrorCode::InternalError, "spvc is at fault; its log has the details".into());
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(fault()))
}

impl From<EditorError> for Failure {
    fn from(error: EditorError) -> Self {
        let code = match error {
            EditorError::Cancelled => ErrorCode::RequestCanceled,
            EditorError::Fault(_) => ErrorCode::InternalError,
            _ => ErrorCode::RequestFailed,
        };
        Self(code, error.to_string())
    }
}

impl From<Cancelled> for Failure {
    fn from(cancelled: Cancelled) -> Self {
        EditorError::from(cancelled).into()
    }
}

impl Failure {
    fn is_cancellation(&self) -> bool {
        matches!(self.0, ErrorCode::RequestCanceled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_an_internal_error() {
        assert!(matches!(guarded::<()>(|| panic!("no luck")), Err(Failure(ErrorCode::InternalError, _))));
    }
}
