//! What the client and the server tell each other at the start.

use std::path::{Path, PathBuf};

use gen_lsp_types::{MarkupContent, MarkupKind};
use serde_json::{Value, json};

use super::actions::{SELECT_DEVICE, SELECT_VARIANT};
use super::lines::Encoding;
use super::requests::{TOKEN_MODIFIERS, TOKEN_TYPES};
use super::{Phase, Server, uri};

#[derive(Default)]
pub struct Client {
    pub encoding: Encoding,
    pub folders: Vec<PathBuf>,
    capabilities: Value,
    /// Whether it asks `clspir/status` for the inactive branches, and so wants no tokens for them.
    pub dims_inactive: bool,
}

impl Client {
    /// `capability` is a JSON pointer.
    pub fn has(&self, capability: &str) -> bool {
        self.capabilities.pointer(capability) == Some(&Value::Bool(true))
    }

    fn lists(&self, capability: &str, word: &str) -> bool {
        self.capabilities.pointer(capability).and_then(Value::as_array).is_some_and(|list| list.contains(&word.into()))
    }

    /// Markdown if the list at `capability` has it. The text is written to read well either way.
    pub fn markup(&self, capability: &str, value: impl Into<String>) -> MarkupContent {
        let kind = if self.lists(capability, "markdown") { MarkupKind::Markdown } else { MarkupKind::PlainText };
        MarkupContent { kind, value: value.into() }
    }

    /// The innermost workspace folder that holds `path`.
    pub fn folder_of(&self, path: &Path) -> Option<&PathBuf> {
        self.folders.iter().filter(|folder| path.starts_with(folder)).max()
    }

    pub fn change_folders(&mut self, event: &Value) {
        let removed = folders(&event["removed"]);
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(folders(&event["added"]));
    }
}

fn folders(list: &Value) -> Vec<PathBuf> {
    list.as_array().into_iter().flatten().filter_map(|folder| uri::to_path(folder["uri"].as_str()?)).collect()
}

impl Server<'_> {
    /// Takes the parameters untyped, so that no oddity in a part that is not read can keep the server from starting.
    pub(super) fn initialize(&mut self, params: &Value) -> Value {
        let (client, options) = (&mut self.client, &params["initializationOptions"]);
        client.capabilities = params["capabilities"].clone();
        client.dims_inactive = options["dimsInactive"] == true;
        client.folders = folders(&params["workspaceFolders"]);
        if client.folders.is_empty() {
            client.folders.extend(params["rootUri"].as_str().and_then(uri::to_path));
        }
        let has_utf8 = client.lists("/general/positionEncodings", "utf-8");
        client.encoding = if has_utf8 { Encoding::Utf8 } else { Encoding::Utf16 };
        let can_prepare = client.has("/textDocument/rename/prepareSupport");
        self.configure(options);
        self.phase = Phase::Running;
        json!({
            "serverInfo": { "name": "clspir", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": if has_utf8 { "utf-8" } else { "utf-16" },
                "textDocumentSync": { "openClose": true, "change": 2 },
                "codeActionProvider": true,
                "completionProvider": { "triggerCharacters": [".", ">", "#", "\"", "<", "/"] },
                "definitionProvider": true,
                "documentHighlightProvider": true,
                "documentSymbolProvider": true,
                "executeCommandProvider": { "commands": [SELECT_VARIANT, SELECT_DEVICE] },
                "hoverProvider": true,
                "referencesProvider": true,
                "renameProvider": if can_prepare { json!({ "prepareProvider": true }) } else { json!(true) },
                "semanticTokensProvider": {
                    "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS },
                    "full": true,
                },
                "signatureHelpProvider": { "triggerCharacters": ["(", ","], "retriggerCharacters": [")"] },
                "workspaceSymbolProvider": true,
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }
}
