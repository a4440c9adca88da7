//! Code actions.

use std::ops::Range;
use std::path::Path;

use gen_lsp_types::{CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Command};
use serde_json::json;

use super::edits::FileEdit;
use super::selection::APPLY_EDIT;
use crate::lsp::diagnostics::{bytes, diagnostic};
use crate::lsp::documents::{Document, DocumentKind};
use crate::lsp::programs::Axis;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::{Result, Server};
use crate::report::Finding;
use crate::source::is_file;

impl Server {
    pub fn code_actions(&mut self, params: CodeActionParams) -> Result<Vec<CodeActionResponse>> {
        let (state, range) = (&self.state, params.range);
        let document = state.document(&params.text_document.uri)?;
        let first_line = document.lines.line(range.start.line);
        let mut actions = self.quick_fixes(&document.path, first_line.start..document.lines.line(range.end.line).end);
        if document.kind == DocumentKind::Source && document.lines.text[first_line].trim_ascii_start().starts_with(b"#")
        {
            actions.extend(state.selection_actions(document));
        }
        if let Some(only) = params.context.only.filter(|only| !only.contains(&CodeActionKind::Empty)) {
            actions.retain(|action| action.kind.as_ref().is_some_and(|kind| only.contains(kind)));
        }
        Ok(actions.into_iter().filter_map(|action| state.in_supported_form(action)).collect())
    }

    /// For the findings that touch `range` of `path`.
    fn quick_fixes(&self, path: &Path, range: Range<usize>) -> Vec<CodeAction> {
        let (state, mut locate, mut actions) = (&self.state, self.state.locator(), Vec::new());
        for finding in self.findings_at(path, range) {
            let diagnostics = vec![diagnostic(finding, &state.client.capabilities, &mut locate)];
            let quick_fix = |action| CodeAction {
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(diagnostics.clone()),
                ..action
            };
            actions
                .extend(state.fix_action(finding).into_iter().chain(state.define_action(finding, path)).map(quick_fix));
        }
        actions
    }
}

impl Snapshot {
    fn fix_action(&self, finding: &Finding) -> Option<CodeAction> {
        let fix = finding.fix.as_ref().filter(|fix| fix.edits.iter().all(|edit| is_file(&edit.place.path)))?;
        let edits = fix.edits.iter();
        let edits = edits.map(|it| FileEdit {
            path: &it.place.path,
            bytes: bytes(&it.place),
            text: &it.text,
            confirmation: None,
        });
        Some(CodeAction {
            title: fix.title.clone(),
            is_preferred: self.client.capabilities.preferred_code_actions.then_some(true),
            edit: Some(self.workspace_edit(edits)),
            ..CodeAction::default()
        })
    }

    /// One action for each program, variant and device that the config gives `document`.
    fn selection_actions(&self, document: &Document) -> Vec<CodeAction> {
        let action = |axis: Axis, name: String| {
            let title = format!("use {} {name}", axis.noun());
            let command = Some(Command::new(title.clone(), None, axis.command().into(), Some(vec![name.into()])));
            CodeAction { title, kind: Some(CodeActionKind::Source), command, ..CodeAction::default() }
        };
        let of_axis = |axis| self.names_on(axis, [document]).into_iter().map(move |name| action(axis, name));
        Axis::ALL.into_iter().flat_map(of_axis).collect()
    }

    /// A client without code action literals takes only commands.
    fn in_supported_form(&self, action: CodeAction) -> Option<CodeActionResponse> {
        if self.client.capabilities.code_action_literals {
            return Some(action.into());
        }
        let edit = action.edit.filter(|_| self.client.capabilities.apply_edit);
        let apply = edit.map(|edit| Command::new(action.title, None, APPLY_EDIT.into(), Some(vec![json!(edit)])));
        apply.or(action.command).map(Into::into)
    }
}
