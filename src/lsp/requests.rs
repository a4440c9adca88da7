//! The questions about one place or one document.

use std::path::Path;

use gen_lsp_types::{
    ActiveParameter, CompletionItem, CompletionItemKind, CompletionList, CompletionParams, Hover, HoverParams,
    MarkupKind, ParameterInformation, ParameterInformationLabel, Position, SemanticToken, SemanticTokens,
    SemanticTokensParams, SignatureHelp, SignatureHelpParams, SignatureInformation, TextEdit,
};

use super::lines::Encoding;
use super::{Result, Server};
use crate::driver::Source;
use crate::ide::{self, Completion, Completions, Cursor, Role, Signature, Site};

pub const TOKEN_TYPES: [&str; 11] = [
    "function",
    "parameter",
    "variable",
    "property",
    "enumMember",
    "type",
    "struct",
    "enum",
    "label",
    "macro",
    "comment",
];
/// In the order of [`ide::Traits`].
pub const TOKEN_MODIFIERS: [&str; 4] = ["declaration", "readonly", "defaultLibrary", "static"];

impl Server<'_> {
    pub(super) fn hover(&mut self, params: HoverParams) -> Result<Option<Hover>> {
        let (source, offset) = self.point(&params.text_document_position_params)?;
        let Some(hover) = self.analysis(&source)?.view(&source).hover(offset) else { return Ok(None) };
        let mut contents = self.client.capabilities.hover_format.markup("");
        let (mut code, mut comment) = (hover.code, hover.comment);
        if contents.kind == MarkupKind::Markdown {
            let fence = "`".repeat(code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
            (code, comment) = (format!("{fence}c\n{code}\n{fence}"), comment.as_deref().map(escape));
        }
        contents.value = [code].into_iter().chain(comment).chain(hover.facts).collect::<Vec<_>>().join("\n\n");
        Ok(Some(Hover { contents: contents.into(), range: Some(self.lines(&source).range(&hover.bytes)) }))
    }

    pub(super) fn completion(&mut self, params: CompletionParams) -> Result<CompletionList> {
        let (source, offset) = self.point(&params.text_document_position_params)?;
        let cursor = Cursor::new(&source.text, offset);
        // The characters that start a member or a path are operators elsewhere.
        let is_triggered = params.context.is_some_and(|context| context.trigger_character.is_some());
        let found = match &cursor.site {
            Site::Nothing => Completions::default(),
            Site::Name | Site::Macro if is_triggered => Completions::default(),
            Site::Include { folder, is_quoted } => self.headers(&source, folder, *is_quoted, &cursor.prefix),
            _ => {
                let probe = Source { text: cursor.probe.clone(), ..source.clone() };
                ide::completions(&self.probe(&probe)?.view(&probe), &cursor)
            }
        };
        let range = self.lines(&source).range(&cursor.typed);
        let capabilities = &self.client.capabilities;
        let item = |(index, Completion { name, role, detail, summary })| CompletionItem {
            kind: Some(capabilities.completion_kinds.completion_kind(completion_kind(role))),
            documentation: summary.map(|summary| capabilities.completion_format.documentation(summary)),
            sort_text: Some(format!("{index:04}")),
            text_edit: Some(TextEdit { range, new_text: name.clone() }.into()),
            label: name,
            detail,
            ..CompletionItem::default()
        };
        let items = found.items.into_iter().enumerate().map(item).collect();
        Ok(CompletionList { is_incomplete: found.is_partial, items, ..CompletionList::default() })
    }

    /// The files and folders in `folder`, wherever an `#include` would look for it.
    fn headers(&mut self, source: &Source, folder: &str, is_quoted: bool, typed: &str) -> Completions {
        let unit = self.main_unit(&source.path);
        let own = source.path.parent().filter(|_| is_quoted);
        let bases = own.into_iter().chain(unit.settings.options.include_folders.iter().map(AsRef::as_ref));
        let entries = bases.flat_map(|base: &Path| base.join(folder).read_dir().into_iter().flatten().flatten());
        let header = |path: std::path::PathBuf| {
            let name =
                path.file_name()?.to_str().filter(|name| !name.starts_with('.') && ide::fit(typed, name).is_some())?;
            let (name, role) =
                if path.is_dir() { (format!("{name}/"), Role::Folder) } else { (name.to_owned(), Role::File) };
            (path != *source.path).then_some(Completion { name, role, detail: None, summary: None })
        };
        let mut items: Vec<_> = entries.filter_map(|entry| header(entry.path())).collect();
        items.sort_by(|a, b| a.name.cmp(&b.name));
        items.dedup_by(|a, b| a.name == b.name);
        Completions { items, is_partial: false }
    }

    pub(super) fn signature_help(&mut self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        let (source, offset) = self.point(&params.text_document_position_params)?;
        let Some(cursor) = Some(Cursor::new(&source.text, offset)).filter(Cursor::is_in_call) else { return Ok(None) };
        let probe = Source { text: cursor.probe.clone(), ..source };
        let Some((signatures, argument)) = ide::signatures(&self.probe(&probe)?.view(&probe), &cursor) else {
            return Ok(None);
        };
        Ok(Some(SignatureHelp {
            active_signature: Some(0),
            active_parameter: Some(active_parameter(&signatures[0], argument)),
            signatures: signatures.iter().map(|signature| self.signature(signature, argument)).collect(),
        }))
    }

    fn signature(&self, signature: &Signature, argument: usize) -> SignatureInformation {
        let (label, capabilities) = (&signature.label, &self.client.capabilities);
        // These offsets count UTF-16 whatever positions count.
        let column = |offset| Encoding::Utf16.columns(&label.as_bytes()[..offset]);
        let parameter = |bytes: &std::ops::Range<usize>| ParameterInformation {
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

    pub(super) fn semantic_tokens(&mut self, params: SemanticTokensParams) -> Result<SemanticTokens> {
        let source = self.source(&params.text_document.uri)?;
        let analysis = self.analysis(&source)?;
        let (view, lines) = (analysis.view(&source), self.lines(&source));
        let mut tokens: Vec<_> =
            view.highlights().into_iter().map(|it| (it.bytes, token_type(it.role), it.traits.bits())).collect();
        for skipped in view.inactive().iter().filter(|_| !self.client.dims_inactive) {
            let range = lines.range(skipped);
            let each = (range.start.line..=range.end.line).map(|line| lines.line(line));
            tokens.extend(each.map(|line| (line.start.max(skipped.start)..line.end.min(skipped.end), "comment", 0)));
        }
        let capabilities = &self.client.capabilities;
        let is_known = |&bit: &usize| capabilities.token_modifiers.allows(TOKEN_MODIFIERS[bit]);
        let known_modifiers: u8 = (0..TOKEN_MODIFIERS.len()).filter(is_known).map(|bit| 1 << bit).sum();
        tokens.retain(|(bytes, name, _)| !bytes.is_empty() && capabilities.token_types.allows(name));
        tokens.sort_by_key(|(bytes, ..)| bytes.start);
        tokens.dedup_by(|next, kept| next.0.start < kept.0.end);

        // Columns are counted on from the token before, as a line may hold thousands.
        let (mut line, mut counted) = (0, 0);
        let token = |(bytes, name, modifiers): (std::ops::Range<usize>, &str, u8)| {
            let (before, columns) = (line, |bytes| self.client.capabilities.encoding.columns(&source.text[bytes]));
            if bytes.start > lines.line(line).end {
                Position { line, .. } = lines.position(bytes.start);
                counted = lines.line(line).start;
            }
            SemanticToken {
                delta_line: line - before,
                delta_start: columns(std::mem::replace(&mut counted, bytes.start)..bytes.start),
                length: columns(bytes),
                token_type: TOKEN_TYPES.iter().position(|&known| known == name).unwrap_or(0) as u32,
                token_modifiers_bitset: (modifiers & known_modifiers).into(),
            }
        };
        Ok(SemanticTokens { result_id: None, data: tokens.into_iter().map(token).collect() })
    }
}

fn active_parameter(signature: &Signature, argument: usize) -> ActiveParameter {
    ActiveParameter::Int(signature.parameter_for(argument).unwrap_or(argument) as u32)
}

/// Markdown that reads as `text`.
fn escape(text: &str) -> String {
    let escaped = |letter: char| "\\`*_[]<>#|~&".contains(letter).then_some('\\').into_iter().chain([letter]);
    text.chars().flat_map(escaped).collect()
}

fn token_type(role: Role) -> &'static str {
    match role {
        Role::Function => "function",
        Role::Parameter => "parameter",
        Role::Member => "property",
        Role::Enumerator => "enumMember",
        Role::Type => "type",
        Role::Struct => "struct",
        Role::Enum => "enum",
        Role::Label => "label",
        Role::Macro => "macro",
        Role::Variable | Role::Keyword | Role::File | Role::Folder => "variable",
    }
}

fn completion_kind(role: Role) -> CompletionItemKind {
    match role {
        Role::Function => CompletionItemKind::Function,
        Role::Parameter | Role::Variable => CompletionItemKind::Variable,
        Role::Member => CompletionItemKind::Field,
        Role::Enumerator => CompletionItemKind::EnumMember,
        Role::Type => CompletionItemKind::Class,
        Role::Struct => CompletionItemKind::Struct,
        Role::Enum => CompletionItemKind::Enum,
        Role::Label => CompletionItemKind::Reference,
        Role::Macro => CompletionItemKind::Constant,
        Role::Keyword => CompletionItemKind::Keyword,
        Role::File => CompletionItemKind::File,
        Role::Folder => CompletionItemKind::Folder,
    }
}
