//! Help with `clspir.toml`: completion and hover from its schema, and the edits that keep it in step with the sources.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use gen_lsp_types::{
    CodeAction, CompletionItem, CompletionItemKind, CompletionList, CreateFile, DocumentChange, Hover,
    TextDocumentPositionParams,
};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use toml::Spanned;

use super::edits::FileEdit;
use crate::ide;
use crate::lsp::snapshot::Snapshot;
use crate::project::{CONFIG, Program, RECORD};
use crate::report::Finding;
use crate::sema::rules::UNKNOWN_TYPE;
use crate::source::{FileProvider, without_bom};

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../docs/clspir.schema.json")).expect("the schema is JSON")
});

impl Snapshot {
    /// The schemas of the keys that can stand at a position in a config, and the word there.
    fn config_keys(&self, at: &TextDocumentPositionParams) -> Option<(&'static serde_json::Map<String, Value>, &[u8])> {
        let lines =
            &self.document(&at.text_document.uri).ok().filter(|document| document.path.ends_with(CONFIG))?.lines;
        let word = ide::word_at(&lines.text, lines.offset(at.position));
        let before = String::from_utf8_lossy(&lines.text[..word.start]);
        let mut earlier_lines = before.rsplit('\n').map(str::trim);
        let header = match earlier_lines.next()? {
            "" => earlier_lines.find(|line| line.starts_with('[') && !line.contains(['"', '\''])).unwrap_or_default(),
            partial_header if partial_header.starts_with('[') => partial_header,
            _ => return None,
        };
        let keys = header.split(']').next()?.split(['[', '.']).map(str::trim).filter(|key| !key.is_empty());
        let table = keys.fold(&*SCHEMA, |table, key| {
            let value = table["properties"].get(key).unwrap_or(&table["additionalProperties"]);
            value.get("items").unwrap_or(value)
        });
        Some((table["properties"].as_object()?, &lines.text[word]))
    }

    pub(super) fn config_completion(&self, at: &TextDocumentPositionParams) -> Option<CompletionList> {
        let format = self.client.capabilities.completion_format;
        let item = |(key, schema): (&String, &Value)| CompletionItem {
            label: key.clone(),
            kind: Some(CompletionItemKind::Property),
            documentation: schema["description"].as_str().map(|text| format.documentation(text)),
            ..CompletionItem::default()
        };
        Some(CompletionList { items: self.config_keys(at)?.0.iter().map(item).collect(), ..CompletionList::default() })
    }

    pub(super) fn config_hover(&self, at: &TextDocumentPositionParams) -> Option<Hover> {
        let (keys, word) = self.config_keys(at)?;
        let description = keys.get(str::from_utf8(word).ok()?)?["description"].as_str()?;
        Some(Hover { contents: self.client.capabilities.hover_format.markup(description).into(), range: None })
    }

    /// For an undeclared name that the host probably supplies: one in capitals, or a type that resembles no known name.
    pub(super) fn define_action(&self, finding: &Finding, source: &Path) -> Option<CodeAction> {
        let (name, is_type) = (finding.undeclared.as_ref()?, finding.code == UNKNOWN_TYPE.code);
        (!name.contains(char::is_lowercase) || is_type && finding.fix.is_none()).then_some(())?;
        // A recorded program takes no macros from the config.
        let is_recorded = |program: &Program| program.settings_files.iter().any(|file| file.ends_with(RECORD));
        (!self.programs(self.files.document(source)?).configured.iter().any(is_recorded)).then_some(())?;
        let path = self.search_root(source).join(CONFIG);
        let existing = self.files.read(&path).ok();
        (existing.is_some() || self.client.capabilities.create_files).then_some(())?;
        let definition = format!("{name}={}", if is_type { "float" } else { "1" });
        let (bytes, text) = add_definition(existing.as_deref().map_or(&[], Vec::as_slice), &definition)?;
        let mut edit = self.workspace_edit([FileEdit { path: &path, bytes, text: &text, confirmation: None }]);
        if let (None, Some(changes)) = (existing, &mut edit.document_changes) {
            changes.insert(
                0,
                DocumentChange::CreateFile(CreateFile { uri: self.uri_of(&path), options: None, annotation_id: None }),
            );
        }
        Some(CodeAction {
            title: format!("define `{definition}` in {CONFIG}"),
            edit: Some(edit),
            ..CodeAction::default()
        })
    }
}

/// The replacements that rename the keys of a config's `[kernels.OLD]`. There are none if it has `[kernels.NEW]` too.
pub(super) fn rename_kernel_table(config: &[u8], old: &str, new: &str) -> Vec<(Range<usize>, String)> {
    #[derive(Deserialize)]
    struct TopLevel {
        kernels: BTreeMap<Spanned<String>, IgnoredAny>,
    }
    let is_bare = new.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let key = if is_bare { new.to_owned() } else { format!("\"{new}\"") };
    let kernels = |text: &str| toml::from_str::<TopLevel>(text).map(|top| top.kernels).unwrap_or_default();
    let mut text = str::from_utf8(without_bom(config)).unwrap_or_default().to_owned();
    let (bom, mut edits) = (config.len() - text.len(), Vec::new());
    // Dotted keys and subtables repeat the key, and the parser gives one of its spans. So each is replaced by another key
    // of the same length, until none is left.
    let has_new = kernels(&text).keys().any(|name| name.get_ref() == new);
    while let Some(span) = kernels(&text).keys().find(|name| name.get_ref() == old && !has_new).map(Spanned::span) {
        text.replace_range(span.clone(), &"-".repeat(span.len()));
        edits.push((bom + span.start..bom + span.end, key.clone()));
    }
    edits
}

/// The insertion that adds `-D definition` to a config's top-level `options`. `None` if the config is malformed.
fn add_definition(config: &[u8], definition: &str) -> Option<(Range<usize>, String)> {
    #[derive(Deserialize)]
    struct TopLevel {
        options: Option<Spanned<toml::Value>>,
    }
    let text = str::from_utf8(without_bom(config)).ok()?;
    let (offset, insertion) = match toml::from_str::<TopLevel>(text).ok()?.options {
        Some(options) if options.get_ref().is_array() => (options.span().start + 1, format!("\"-D{definition}\", ")),
        Some(options) => {
            options.get_ref().is_str().then_some(())?;
            let is_multiline = ["\"\"\"", "'''"].iter().any(|quotes| text[options.span()].starts_with(quotes));
            let quotes = if is_multiline { 3 } else { 1 };
            let (start, inside) =
                (options.span().start + quotes, &text[options.span().start + quotes..options.span().end - quotes]);
            match inside.trim_end() {
                // It would escape the space, for TOML or for the options.
                words if words.ends_with('\\') => {
                    (start + words.len() - words.trim_start().len(), format!("-D {definition} "))
                }
                words => (start + words.len(), format!(" -D {definition}")),
            }
        }
        None => {
            let is_comment = |line: &&str| line.starts_with('#') && line.ends_with('\n');
            let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
            (
                text.split_inclusive('\n').take_while(is_comment).map(str::len).sum(),
                format!("options = \"-D {definition}\"{ending}"),
            )
        }
    };
    let offset = config.len() - text.len() + offset;
    Some((offset..offset, insertion))
}
