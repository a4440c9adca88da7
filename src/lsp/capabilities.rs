//! The capabilities that the client and the server exchange in `initialize`.
//!
//! The server sends an optional part of the protocol only if the client has declared it. One exception is harmless:
//! diagnostics always carry the document's version, which a client without `versionSupport` ignores.

use gen_lsp_types::{CompletionItemKind, Documentation, MarkupContent, MarkupKind, SymbolKind};
use serde::Serialize;
use serde_json::{Value, json};

use super::handlers::{TOKEN_MODIFIERS, TOKEN_TYPES, commands};
use super::lines::PositionEncoding;

/// A client that lists no completion or symbol kinds knows those of the protocol's first version, numbered up to this.
const LAST_ORIGINAL_KIND: u64 = 18;

/// What the client supports. Each field is named after its capability in the protocol.
#[derive(Clone, Default)]
pub struct Capabilities {
    pub encoding: PositionEncoding,
    pub apply_edit: bool,
    pub document_changes: bool,
    pub change_annotations: bool,
    pub create_files: bool,
    pub watched_files_registration: bool,
    pub related_information: bool,
    pub unnecessary_tag: bool,
    pub code_action_literals: bool,
    pub preferred_code_actions: bool,
    pub snippets: bool,
    pub parameter_label_offsets: bool,
    pub active_parameter_per_signature: bool,
    pub hierarchical_symbols: bool,
    pub prepare_rename: bool,
    pub folding_range_limit: Option<usize>,
    pub hover_format: MarkupFormat,
    pub completion_format: MarkupFormat,
    pub signature_format: MarkupFormat,
    pub completion_kinds: ValueSet,
    pub document_symbol_kinds: ValueSet,
    pub workspace_symbol_kinds: ValueSet,
    pub token_types: ValueSet,
    pub token_modifiers: ValueSet,
    /// The supported requests that make the client ask again for what it shows in its documents.
    pub refresh_requests: Vec<String>,
}

/// The format in which the client prefers documentation.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum MarkupFormat {
    #[default]
    PlainText,
    Markdown,
}

/// The values of an enumeration that the client supports, if it has listed them.
#[derive(Clone, Default)]
pub struct ValueSet(Option<Vec<Value>>);

impl Capabilities {
    /// Reads untyped JSON, so that a malformed capability only counts as absent.
    pub fn new(client: &Value) -> Self {
        let (document, workspace) = (&client["textDocument"], &client["workspace"]);
        let (edit, diagnostics) = (&workspace["workspaceEdit"], &document["publishDiagnostics"]);
        let (completion, signature) = (&document["completion"], &document["signatureHelp"]["signatureInformation"]);
        let lists = |list: &Value, value: Value| list.as_array().is_some_and(|list| list.contains(&value));
        let set = |list: &Value| ValueSet(list.as_array().cloned());
        let format =
            |list: &Value| if list[0] == "markdown" { MarkupFormat::Markdown } else { MarkupFormat::PlainText };
        let refreshable = ["semanticTokens", "inlayHint", "codeLens"].into_iter();
        let has_utf8 = lists(&client["general"]["positionEncodings"], json!("utf-8"));
        Self {
            encoding: if has_utf8 { PositionEncoding::Utf8 } else { PositionEncoding::Utf16 },
            apply_edit: workspace["applyEdit"] == true,
            document_changes: edit["documentChanges"] == true,
            change_annotations: edit["documentChanges"] == true && edit["changeAnnotationSupport"].is_object(),
            create_files: edit["documentChanges"] == true && lists(&edit["resourceOperations"], json!("create")),
            watched_files_registration: workspace["didChangeWatchedFiles"]["dynamicRegistration"] == true,
            related_information: diagnostics["relatedInformation"] == true,
            unnecessary_tag: lists(&diagnostics["tagSupport"]["valueSet"], json!(1)),
            code_action_literals: document["codeAction"]["codeActionLiteralSupport"].is_object(),
            preferred_code_actions: document["codeAction"]["isPreferredSupport"] == true,
            snippets: completion["completionItem"]["snippetSupport"] == true,
            parameter_label_offsets: signature["parameterInformation"]["labelOffsetSupport"] == true,
            active_parameter_per_signature: signature["activeParameterSupport"] == true,
            hierarchical_symbols: document["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            prepare_rename: document["rename"]["prepareSupport"] == true,
            folding_range_limit: document["foldingRange"]["rangeLimit"].as_u64().map(|limit| limit as usize),
            hover_format: format(&document["hover"]["contentFormat"]),
            completion_format: format(&completion["completionItem"]["documentationFormat"]),
            signature_format: format(&signature["documentationFormat"]),
            completion_kinds: set(&completion["completionItemKind"]["valueSet"]),
            document_symbol_kinds: set(&document["documentSymbol"]["symbolKind"]["valueSet"]),
            workspace_symbol_kinds: set(&workspace["symbol"]["symbolKind"]["valueSet"]),
            token_types: set(&document["semanticTokens"]["tokenTypes"]),
            token_modifiers: set(&document["semanticTokens"]["tokenModifiers"]),
            refresh_requests: refreshable
                .filter(|&feature| workspace[feature]["refreshSupport"] == true)
                .map(|feature| format!("workspace/{feature}/refresh"))
                .collect(),
        }
    }

    /// The server's capabilities for this client.
    pub fn of_server(&self) -> Value {
        json!({
            "positionEncoding": if self.encoding == PositionEncoding::Utf8 { "utf-8" } else { "utf-16" },
            "textDocumentSync": { "openClose": true, "change": 2 },
            "callHierarchyProvider": true,
            "codeLensProvider": {},
            "documentLinkProvider": {},
            "foldingRangeProvider": true,
            "inlayHintProvider": true,
            "typeDefinitionProvider": true,
            "codeActionProvider": true,
            "completionProvider": { "triggerCharacters": [".", ">", "#", "\"", "<", "/"] },
            "definitionProvider": true,
            "documentHighlightProvider": true,
            "documentSymbolProvider": true,
            "executeCommandProvider": { "commands": commands() },
            "hoverProvider": true,
            "referencesProvider": true,
            "renameProvider": if self.prepare_rename { json!({ "prepareProvider": true }) } else { json!(true) },
            "semanticTokensProvider": {
                "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS },
                "full": true,
            },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","], "retriggerCharacters": [")"] },
            "workspaceSymbolProvider": true,
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        })
    }
}

impl MarkupFormat {
    /// `text` is Markdown that also reads well as plain text.
    pub fn markup(self, text: impl Into<String>) -> MarkupContent {
        let kind = if self == Self::Markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
        MarkupContent { kind, value: text.into() }
    }

    pub fn documentation(self, text: &str) -> Documentation {
        if self == Self::Markdown { self.markup(text).into() } else { text.to_owned().into() }
    }
}

impl ValueSet {
    /// True also if the client has listed nothing.
    pub fn allows(&self, name: &str) -> bool {
        self.0.as_ref().is_none_or(|names| names.iter().any(|known| known == name))
    }

    /// A client that lists its kinds also promises to handle unknown ones.
    fn handles(&self, kind: impl Serialize) -> bool {
        self.0.is_some() || json!(kind).as_u64() <= Some(LAST_ORIGINAL_KIND)
    }

    pub fn completion_kind(&self, kind: CompletionItemKind) -> CompletionItemKind {
        match kind {
            _ if self.handles(kind) => kind,
            CompletionItemKind::Struct => CompletionItemKind::Class,
            CompletionItemKind::Folder => CompletionItemKind::File,
            _ => CompletionItemKind::Value,
        }
    }

    pub fn symbol_kind(&self, kind: SymbolKind) -> SymbolKind {
        match kind {
            _ if self.handles(kind) => kind,
            SymbolKind::Struct => SymbolKind::Class,
            _ => SymbolKind::Constant,
        }
    }
}
