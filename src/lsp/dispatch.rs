//! Routes each message to its handler, and each request to the thread that answers it.

use std::sync::Arc;

use lsp_server::{ErrorCode, Notification};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::capabilities::Capabilities;
use super::check::Check;
use super::snapshot::{Client, Snapshot};
use super::transport::PendingRequest;
use super::worker::Worker;
use super::{Phase, Result, Server, catch_crash, error, uri};

impl Server {
    pub(super) fn dispatch_request(&mut self, request: PendingRequest) {
        if let Some(check) = self.check_to_wait_for(&request) {
            return check.waiting.push(request);
        }
        let reject = |code, message: &str| request.respond(Err(error(code, message)));
        let (analysis, search) = (&self.analysis_worker, &self.search_worker);
        match (self.phase, request.method.as_str()) {
            (Phase::Starting, "initialize") => self.run(request, Self::initialize),
            (Phase::Starting, _) => reject(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
            (Phase::ShutDown, _) => reject(ErrorCode::InvalidRequest, "the server has shut down"),
            (_, "initialize") => reject(ErrorCode::InvalidRequest, "the server is already initialized"),
            (_, "shutdown") => self.run(request, Self::shut_down),
            (_, "workspace/executeCommand") => self.run(request, Self::execute_command),
            (_, "textDocument/codeAction") => self.run(request, Self::code_actions),

            (_, "clspir/choices") => self.query(request, Snapshot::choices),
            (_, "clspir/status") => self.query(request, Snapshot::status),
            (_, "textDocument/completion") => self.query(request, Snapshot::completion),
            (_, "textDocument/definition") => self.query(request, Snapshot::definition),
            (_, "textDocument/documentHighlight") => self.query(request, Snapshot::document_highlights),
            (_, "textDocument/documentLink") => self.query(request, Snapshot::document_links),
            (_, "textDocument/documentSymbol") => self.query(request, Snapshot::document_symbols),
            (_, "textDocument/foldingRange") => self.query(request, Snapshot::folding_ranges),
            (_, "textDocument/inlayHint") => self.query(request, Snapshot::inlay_hints),
            (_, "textDocument/prepareCallHierarchy") => self.query(request, Snapshot::prepare_call_hierarchy),
            (_, "textDocument/prepareRename") => self.query(request, Snapshot::prepare_rename),
            (_, "textDocument/semanticTokens/full") => self.query(request, Snapshot::semantic_tokens),
            (_, "textDocument/signatureHelp") => self.query(request, Snapshot::signature_help),
            (_, "textDocument/typeDefinition") => self.query(request, Snapshot::type_definition),

            (_, "textDocument/codeLens") => self.offload(analysis, request, Snapshot::code_lenses),
            (_, "textDocument/hover") => self.offload(analysis, request, Snapshot::hover),

            (_, "callHierarchy/incomingCalls") => self.offload(search, request, Snapshot::incoming_calls),
            (_, "callHierarchy/outgoingCalls") => self.offload(search, request, Snapshot::outgoing_calls),
            (_, "textDocument/references") => self.offload(search, request, Snapshot::references),
            (_, "textDocument/rename") => self.offload(search, request, Snapshot::rename),
            (_, "workspace/symbol") => self.offload(search, request, Snapshot::workspace_symbols),

            (_, method) => reject(ErrorCode::MethodNotFound, &format!("unknown method `{method}`")),
        }
    }

    pub(super) fn dispatch_notification(&mut self, Notification { method, params }: Notification) -> Result<()> {
        match method.as_str() {
            "initialized" => self.register_watchers(),
            "textDocument/didOpen" => self.open(parse(params)?),
            "textDocument/didChange" => self.change(parse(params)?)?,
            "textDocument/didClose" => self.close(parse(params)?)?,
            "workspace/didChangeConfiguration" => self.configure(&params["settings"]["clspir"]),
            "workspace/didChangeWatchedFiles" => self.watched_files_changed(parse(params)?),
            "workspace/didChangeWorkspaceFolders" => self.change_folders(&params["event"]),
            _ => {}
        }
        Ok(())
    }

    /// Answers at once, with access to the whole server.
    fn run<P: DeserializeOwned, R: Serialize>(
        &mut self,
        request: PendingRequest,
        handler: fn(&mut Self, P) -> Result<R>,
    ) {
        answer(request, |params| handler(self, params));
    }

    /// The pending check of the request's document, if the request needs its findings or would repeat its work.
    fn check_to_wait_for(&mut self, request: &PendingRequest) -> Option<&mut Check> {
        matches!(&*request.method, "textDocument/codeAction" | "textDocument/codeLens").then_some(())?;
        let document = self.state.document(&request.params["textDocument"]["uri"].as_str()?.to_owned().into()).ok()?;
        self.checks.get_mut(&*document.path).filter(|check| check.is_pending())
    }

    /// Answers at once, from the current state.
    fn query<P: DeserializeOwned, R: Serialize>(
        &self,
        request: PendingRequest,
        handler: fn(&Snapshot, P) -> Result<R>,
    ) {
        answer(request, |params| handler(&self.state, params));
    }

    /// Answers on `worker`, from a snapshot.
    fn offload<P: DeserializeOwned + 'static, R: Serialize + 'static>(
        &self,
        worker: &Worker,
        request: PendingRequest,
        handler: fn(&Snapshot, P) -> Result<R>,
    ) {
        let snapshot = self.state.with_cancellation(&request.cancellation);
        worker.submit(move || answer(request, |params| handler(&snapshot, params)));
    }

    /// Takes the parameters untyped, so that nothing malformed in an unused part can keep the server from starting.
    fn initialize(&mut self, params: Value) -> Result<Value> {
        let (capabilities, options) = (Capabilities::new(&params["capabilities"]), &params["initializationOptions"]);
        let mut folders = folders(&params["workspaceFolders"]);
        if folders.is_empty() {
            folders.extend(params["rootUri"].as_str().and_then(uri::to_path));
        }
        let server_info = json!({ "name": "clspir", "version": env!("CARGO_PKG_VERSION") });
        let result = json!({ "serverInfo": server_info, "capabilities": capabilities.of_server() });
        self.state.client = Arc::new(Client { capabilities, folders, dims_inactive: options["dimsInactive"] == true });
        self.configure(options);
        self.phase = Phase::Running;
        Ok(result)
    }

    fn shut_down(&mut self, _: Value) -> Result<()> {
        self.phase = Phase::ShutDown;
        self.checks.drain(..).for_each(|(_, mut check)| check.abandon());
        Ok(())
    }

    fn change_folders(&mut self, event: &Value) {
        let (client, removed) = (Arc::make_mut(&mut self.state.client), folders(&event["removed"]));
        client.folders.retain(|folder| !removed.contains(folder));
        client.folders.extend(folders(&event["added"]));
        self.reload();
    }
}

fn answer<P: DeserializeOwned, R: Serialize>(mut request: PendingRequest, handler: impl FnOnce(P) -> Result<R>) {
    let params = request.params.take();
    request.respond(catch_crash(|| {
        request.cancellation.check()?;
        serde_json::to_value(handler(parse(params)?)?).map_err(|cause| error(ErrorCode::InternalError, cause))
    }));
}

fn parse<P: DeserializeOwned>(params: Value) -> Result<P> {
    serde_json::from_value(params).map_err(|cause| error(ErrorCode::InvalidParams, cause))
}

fn folders(list: &Value) -> Vec<std::path::PathBuf> {
    list.as_array().into_iter().flatten().filter_map(|folder| uri::to_path(folder["uri"].as_str()?)).collect()
}
