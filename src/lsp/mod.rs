//! The language server.
//!
//! One thread reads messages into the `transport`'s inbox, and another does all the work. It takes the messages in
//! order, and only when none waits does it check a document, one unit at a time. So edits that come faster than they
//! can be checked are checked once, and a cancellation is seen before the request that it cancels.
//!
//! `checking` keeps the units and analyses of the open documents, whose buffers `files` lays over the disk.
//! `sweep` reads a fragment through the rest of its includers when there is nothing else to do.
//! `diagnostics` publishes what is found, and `requests`, `navigation` and `actions` put questions to `ide`.

mod actions;
mod capabilities;
mod changes;
mod checking;
mod client;
mod diagnostics;
mod documents;
mod files;
mod lines;
mod navigation;
mod requests;
mod sweep;
mod transport;
mod uri;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, Message, Notification, Request, Response, ResponseError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use self::checking::Checks;
use self::client::Client;
use self::documents::Document;
use self::files::Files;
use self::transport::{Transport, Waited};
use crate::base::OrderedMap;
use crate::driver::on_deep_stack;
use crate::project::{self, is_config};
use crate::source::FileProvider;

/// How often an idle server looks whether the files that it has read have changed.
const POLL: Duration = Duration::from_secs(1);

type Result<T> = std::result::Result<T, ResponseError>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

struct Server<'a> {
    phase: Phase,
    transport: Transport,
    client: Client,
    files: Files<'a>,
    /// The one that was changed last is last.
    documents: OrderedMap<PathBuf, Document>,
    checks: Checks,
    published: diagnostics::Published,
    outlines: navigation::Outlines,
}

/// Serves on standard input and output, and tells whether the client asked for a shutdown before it left.
pub fn serve(overrides: project::Overrides, disk: &dyn FileProvider) -> bool {
    let mut server = Server {
        phase: Phase::Starting,
        transport: Transport::stdio(),
        client: Client::default(),
        files: Files::new(disk),
        documents: OrderedMap::default(),
        checks: Checks::new(overrides, disk),
        published: Default::default(),
        outlines: Default::default(),
    };
    let mut last_look = Instant::now();
    loop {
        let has_work = server.phase == Phase::Running && server.documents.values().any(Document::is_stale);
        let unswept = server.unswept().filter(|_| server.phase == Phase::Running);
        let outcome = match server.transport.wait(if has_work || unswept.is_some() { Duration::ZERO } else { POLL }) {
            Waited::Closed => break,
            Waited::Message(Message::Notification(notification)) if notification.method == "exit" => break,
            Waited::Message(message) => server.guarded(|server| server.take(message)),
            Waited::Nothing if has_work => server.guarded(Server::check_next),
            Waited::Nothing => match unswept.filter(|_| last_look.elapsed() < POLL) {
                Some(path) => server.guarded(|server| server.sweep(&path)),
                None => {
                    let outcome = server.guarded(Server::look_at_disk);
                    last_look = Instant::now();
                    outcome
                }
            },
        };
        if let Err(error) = outcome {
            server.log(error.message);
        }
    }
    server.phase == Phase::ShutDown
}

impl Server<'_> {
    /// Turns a panic into an error.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        on_deep_stack(|| work(self)).map_err(|crash| error(ErrorCode::InternalError, crash))?
    }

    fn take(&mut self, message: Message) -> Result<()> {
        match message {
            Message::Request(request) => {
                let id = request.id.clone();
                let response_result = self.guarded(|server| server.answer(request));
                self.transport.send(Response { id, response_result });
                Ok(())
            }
            Message::Notification(notification) if self.phase == Phase::Running => self.heed(notification),
            Message::Notification(_) => Ok(()),
            Message::Response(response) => {
                self.take_choice(response);
                Ok(())
            }
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Result<Value> {
        self.transport.begin(id)?;
        match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => Ok(self.initialize(&params)),
            (Phase::Starting, _) => Err(error(ErrorCode::ServerNotInitialized, "`initialize` must come first")),
            (Phase::ShutDown, _) => Err(error(ErrorCode::InvalidRequest, "the server has shut down")),
            (_, "initialize") => Err(error(ErrorCode::InvalidRequest, "the server is already initialised")),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            _ if Self::is_about_config(&params) => Ok(Value::Null),
            (_, "textDocument/codeAction") => self.call(Self::code_actions, params),
            (_, "textDocument/completion") => self.call(Self::completion, params),
            (_, "textDocument/definition") => self.call(Self::definition, params),
            (_, "textDocument/documentHighlight") => self.call(Self::document_highlights, params),
            (_, "textDocument/documentSymbol") => self.call(Self::document_symbols, params),
            (_, "textDocument/hover") => self.call(Self::hover, params),
            (_, "textDocument/prepareRename") => self.call(Self::prepare_rename, params),
            (_, "textDocument/references") => self.call(Self::references, params),
            (_, "textDocument/rename") => self.call(Self::rename, params),
            (_, "textDocument/semanticTokens/full") => self.call(Self::semantic_tokens, params),
            (_, "textDocument/signatureHelp") => self.call(Self::signature_help, params),
            (_, "workspace/executeCommand") => self.call(Self::execute_command, params),
            (_, "workspace/symbol") => self.call(Self::workspace_symbols, params),
            (_, "clspir/choices") => self.call(Self::all_choices, params),
            (_, "clspir/status") => self.call(Self::status, params),
            _ => Err(error(ErrorCode::MethodNotFound, format!("unknown method `{method}`"))),
        }
    }

    /// A config is open only for its text and its diagnostics.
    fn is_about_config(params: &Value) -> bool {
        params["textDocument"]["uri"].as_str().and_then(uri::to_path).is_some_and(|path| is_config(&path))
    }

    fn heed(&mut self, Notification { method, params }: Notification) -> Result<()> {
        match method.as_str() {
            "initialized" => self.register_watchers(),
            "textDocument/didOpen" => self.open(parse(params)?),
            "textDocument/didChange" => self.change(parse(params)?)?,
            "textDocument/didClose" => self.close(parse(params)?)?,
            "workspace/didChangeConfiguration" => self.configure(&params["settings"]["clspir"]),
            "workspace/didChangeWatchedFiles" => self.start_afresh(),
            "workspace/didChangeWorkspaceFolders" => {
                self.client.change_folders(&params["event"]);
                self.start_afresh();
            }
            _ => {}
        }
        Ok(())
    }

    fn call<P: DeserializeOwned, R: Serialize>(
        &mut self,
        handler: fn(&mut Self, P) -> Result<R>,
        params: Value,
    ) -> Result<Value> {
        serde_json::to_value(handler(self, parse(params)?)?).map_err(|fault| error(ErrorCode::InternalError, fault))
    }

    fn log(&self, message: String) {
        self.transport.notify("window/logMessage", serde_json::json!({ "type": 1, "message": message }));
    }
}

fn parse<P: DeserializeOwned>(params: Value) -> Result<P> {
    serde_json::from_value(params).map_err(|fault| error(ErrorCode::InvalidParams, fault))
}

fn error(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}

impl From<project::Error> for ResponseError {
    fn from(fault: project::Error) -> Self {
        error(ErrorCode::RequestFailed, fault)
    }
}
