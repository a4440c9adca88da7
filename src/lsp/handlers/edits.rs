//! Workspace edits, in the richest form that the client supports.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use gen_lsp_types::{
    AnnotatedTextEdit, ChangeAnnotation, DocumentChange, Edit, OptionalVersionedTextDocumentIdentifier,
    TextDocumentEdit, TextDocumentIdentifier, TextEdit, Uri, WorkspaceEdit,
};

use crate::base::OrderedMap;
use crate::lsp::snapshot::Snapshot;

pub struct FileEdit<'a> {
    pub path: &'a Path,
    pub bytes: Range<usize>,
    pub text: &'a str,
    /// If the user should confirm the edit, the label under which the editor asks.
    pub confirmation: Option<&'static str>,
}

impl Snapshot {
    pub(super) fn workspace_edit<'e>(&self, edits: impl IntoIterator<Item = FileEdit<'e>>) -> WorkspaceEdit {
        let (capabilities, mut locate) = (&self.client.capabilities, self.locator());
        let mut by_file = OrderedMap::<Uri, Vec<_>>::default();
        for FileEdit { path, bytes, text, confirmation } in edits {
            let location = locate(path, &bytes);
            let edit = TextEdit { range: location.range, new_text: text.into() };
            by_file
                .entry(location.uri)
                .or_default()
                .push((edit, confirmation.filter(|_| capabilities.change_annotations)));
        }
        if !capabilities.document_changes {
            let changes =
                by_file.into_iter().map(|(uri, edits)| (uri, edits.into_iter().map(|(edit, _)| edit).collect()));
            return WorkspaceEdit { changes: Some(changes.collect()), ..WorkspaceEdit::default() };
        }
        let mut annotations = HashMap::new();
        let mut annotate = |(text_edit, label): (TextEdit, Option<&str>)| match label {
            None => Edit::TextEdit(text_edit),
            Some(label) => {
                let annotation =
                    ChangeAnnotation { label: label.into(), needs_confirmation: Some(true), description: None };
                annotations.insert(label.to_owned(), annotation);
                Edit::AnnotatedTextEdit(AnnotatedTextEdit { annotation_id: label.into(), text_edit })
            }
        };
        let change = |(uri, edits): (Uri, Vec<_>)| {
            let version = self.document(&uri).ok().map(|document| document.version);
            let text_document = OptionalVersionedTextDocumentIdentifier {
                version,
                text_document_identifier: TextDocumentIdentifier { uri },
            };
            DocumentChange::TextDocumentEdit(TextDocumentEdit {
                text_document,
                edits: edits.into_iter().map(&mut annotate).collect(),
            })
        };
        let document_changes = Some(by_file.into_iter().map(change).collect());
        WorkspaceEdit {
            changes: None,
            document_changes,
            change_annotations: Some(annotations).filter(|all| !all.is_empty()),
        }
    }
}
