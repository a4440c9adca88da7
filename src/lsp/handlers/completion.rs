//! Completion and signature help.

use std::ops::Range;

use gen_lsp_types::{
    ActiveParameter, CompletionItem, CompletionItemKind, CompletionList, CompletionParams, InsertTextFormat,
    ParameterInformation, ParameterInformationLabel, SignatureHelp, SignatureHelpParams, SignatureInformation,
    TextEdit,
};

use crate::ide::{self, Completion, Completions, Cursor, CursorContext, FileView, NameKind, Signature};
use crate::lsp::Result;
use crate::lsp::lines::PositionEncoding;
use crate::lsp::region::Region;
use crate::lsp::snapshot::Snapshot;
use crate::source::{FileKind, FileProvider};

impl Snapshot {
    pub fn completion(&self, params: CompletionParams) -> Result<Option<CompletionList>> {
        let at = &params.text_document_position_params;
        let Some((region, offset)) = self.region_at(at)? else { return Ok(self.config_completion(at)) };
        let cursor = Cursor::new(&region.source.text, offset);
        // The characters that start a member or a path are operators elsewhere.
        let is_triggered = params.context.is_some_and(|context| context.trigger_character.is_some());
        let found = match &cursor.context {
            CursorContext::Nothing => Completions::default(),
            CursorContext::Name | CursorContext::Macro if is_triggered => Completions::default(),
            CursorContext::Include { folder, is_quoted } => self.headers(&region, folder, *is_quoted, &cursor.prefix),
            _ => self.query_probe(&region, &cursor, ide::completions)?,
        };
        let Some(range) = region.replaced_range(&cursor.typed, at.position) else { return Ok(None) };
        let capabilities = &self.client.capabilities;
        let item = |(index, Completion { name, kind, detail, summary, arguments })| {
            let snippet = arguments.filter(|_| capabilities.snippets).map(|arguments| call_snippet(&name, &arguments));
            CompletionItem {
                kind: Some(capabilities.completion_kinds.completion_kind(completion_kind(kind))),
                documentation: summary.map(|summary| capabilities.completion_format.documentation(summary)),
                sort_text: Some(format!("{index:04}")),
                insert_text_format: snippet.is_some().then_some(InsertTextFormat::Snippet),
                text_edit: Some(TextEdit { range, new_text: snippet.unwrap_or_else(|| name.clone()) }.into()),
                label: name,
                detail,
                ..CompletionItem::default()
            }
        };
        let items = found.items.into_iter().enumerate().map(item).collect();
        Ok(Some(CompletionList { is_incomplete: found.is_incomplete, items, ..CompletionList::default() }))
    }

    /// Runs `query` on the cursor's probe. If the cursor is in an inactive branch, that branch is activated.
    fn query_probe<T>(&self, region: &Region, cursor: &Cursor, query: fn(&FileView, &Cursor) -> T) -> Result<T> {
        let (model, source) = self.probe(region, cursor.probe.clone())?;
        let offset = cursor.typed.end;
        let activated = if cursor.is_skipped(&model) { self.activated_text(region, offset)? } else { None };
        let Some(cursor) = activated.map(|text| Cursor::new(&text, offset)) else {
            return Ok(query(&model.view(&source), cursor));
        };
        let (model, source) = self.probe(region, cursor.probe.clone())?;
        Ok(query(&model.view(&source), &cursor))
    }

    /// The files and folders in `folder`, wherever an `#include` would look for it.
    fn headers(&self, region: &Region, folder: &str, is_quoted: bool, typed: &str) -> Completions {
        let (own_path, mut items) = (&*region.source.path, Vec::new());
        let search_path = region.program.settings.options.include_folders.iter().map(AsRef::as_ref);
        for base in own_path.parent().filter(|_| is_quoted).into_iter().chain(search_path) {
            for (name, _) in self.files.list(&base.join(folder)).unwrap_or_default() {
                let (path, Ok(name)) = (base.join(folder).join(&name), name.into_string()) else { continue };
                if !name.starts_with('.') && ide::match_rank(typed, &name).is_some() && path != own_path {
                    let is_folder = self.files.metadata(&path).is_ok_and(|metadata| metadata.kind == FileKind::Folder);
                    let (name, kind) = if is_folder { (name + "/", NameKind::Folder) } else { (name, NameKind::File) };
                    items.push(Completion { name, kind, detail: None, summary: None, arguments: None });
                }
            }
        }
        items.sort_by(|a, b| a.name.cmp(&b.name));
        items.dedup_by(|a, b| a.name == b.name);
        Completions { items, is_incomplete: false }
    }

    pub fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        let Some((region, offset)) = self.region_at(&params.text_document_position_params)? else { return Ok(None) };
        let Some(cursor) = Some(Cursor::new(&region.source.text, offset)).filter(Cursor::is_in_call) else {
            return Ok(None);
        };
        Ok(self.query_probe(&region, &cursor, ide::signatures)?.map(|(signatures, argument)| SignatureHelp {
            active_signature: Some(0),
            active_parameter: Some(active_parameter(&signatures[0], argument)),
            signatures: signatures.iter().map(|signature| self.signature(signature, argument)).collect(),
        }))
    }

    fn signature(&self, signature: &Signature, argument: usize) -> SignatureInformation {
        let (label, capabilities) = (&signature.label, &self.client.capabilities);
        // These offsets count UTF-16 code units, whatever the position encoding.
        let column = |offset| PositionEncoding::Utf16.columns(&label.as_bytes()[..offset]);
        let parameter = |bytes: &Range<usize>| ParameterInformation {
            label: match capabilities.parameter_label_offsets {
                true => ParameterInformationLabel::Tuple((column(bytes.start), column(bytes.end))),
                false => ParameterInformationLabel::String(label[bytes.clone()].to_owned()),
            },
            documentation: None,
        };
        let summary = signature.summary.map(|text| capabilities.signature_format.documentation(text));
        SignatureInformation {
            label: label.clone(),
            documentation: summary.or(signature.comment.clone().map(Into::into)),
            parameters: Some(signature.parameters.iter().map(parameter).collect()),
            active_parameter: capabilities
                .active_parameter_per_signature
                .then(|| active_parameter(signature, argument)),
        }
    }
}

fn active_parameter(signature: &Signature, argument: usize) -> ActiveParameter {
    ActiveParameter::Int(signature.parameter_for(argument).unwrap_or(argument) as u32)
}

/// In the protocol's snippet syntax, with a tab stop for each argument.
fn call_snippet(name: &str, arguments: &[String]) -> String {
    let escape = |text: &str| text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}");
    let tab_stops = arguments.iter().zip(1..).map(|(argument, number)| format!("${{{number}:{}}}", escape(argument)));
    format!("{}({})", escape(name), tab_stops.collect::<Vec<_>>().join(", "))
}

fn completion_kind(kind: NameKind) -> CompletionItemKind {
    match kind {
        NameKind::Function => CompletionItemKind::Function,
        NameKind::Parameter | NameKind::Variable => CompletionItemKind::Variable,
        NameKind::Member => CompletionItemKind::Field,
        NameKind::Enumerator => CompletionItemKind::EnumMember,
        NameKind::Type => CompletionItemKind::Class,
        NameKind::Struct => CompletionItemKind::Struct,
        NameKind::Enum => CompletionItemKind::Enum,
        NameKind::Label => CompletionItemKind::Reference,
        NameKind::Macro => CompletionItemKind::Constant,
        NameKind::Keyword => CompletionItemKind::Keyword,
        NameKind::File => CompletionItemKind::File,
        NameKind::Folder => CompletionItemKind::Folder,
    }
}
