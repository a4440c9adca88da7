//! Quick fixes, and the choice of variant and device.

use std::ops::Range;
use std::path::Path;

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Command, ExecuteCommandParams,
    TextDocumentIdentifier, TextEdit, WorkspaceEdit,
};
use lsp_server::{ErrorCode, Response};
use serde_json::{Value, json};

use super::diagnostics::{bytes, diagnostic};
use super::{Result, Server, error};
use crate::base::OrderedSet;
use crate::target::Device;

pub const SELECT_VARIANT: &str = "clspir.selectVariant";
pub const SELECT_DEVICE: &str = "clspir.selectDevice";
/// Applies the workspace edit that is its argument, for a client whose code actions cannot hold edits.
const APPLY_EDIT: &str = "clspir.applyEdit";
pub const COMMANDS: [&str; 3] = [SELECT_VARIANT, SELECT_DEVICE, APPLY_EDIT];
/// The choice that undoes a choice.
const AS_CONFIGURED: &str = "(as configured)";

impl Server<'_> {
    pub(super) fn code_actions(&mut self, params: CodeActionParams) -> Result<Vec<CodeActionResponse>> {
        let source = self.source(&params.text_document.uri)?;
        self.finish_checking(&source.path)?;
        let lines = self.lines(&source);
        let asked = lines.line(params.range.start.line).start..lines.line(params.range.end.line).end;
        let mut actions = self.fixes(&source.path, &asked);
        if source.text[lines.line(params.range.start.line)].trim_ascii_start().starts_with(b"#") {
            let switches =
                self.choices(SELECT_VARIANT, &source.path).into_iter().map(|name| (SELECT_VARIANT, "variant", name));
            let devices = self.all_units(&source.path).into_iter().filter_map(|unit| Some(unit.device?.to_string()));
            let devices = OrderedSet::from_iter(devices).into_iter().map(|name| (SELECT_DEVICE, "device", name));
            actions.extend(switches.chain(devices).map(|(command, what, name)| {
                let title = format!("use {what} {name}");
                let command = Command::new(title.clone(), None, command.into(), Some(vec![name.into()]));
                CodeAction {
                    title,
                    kind: Some(CodeActionKind::Source),
                    command: Some(command),
                    ..CodeAction::default()
                }
            }));
        }
        let only = params.context.only;
        actions.retain(|action| {
            only.as_ref().is_none_or(|only| {
                only.iter().any(|kind| *kind == CodeActionKind::Empty || Some(kind) == action.kind.as_ref())
            })
        });
        Ok(actions.into_iter().filter_map(|action| self.in_supported_form(action)).collect())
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

    fn fixes(&self, path: &Path, asked: &Range<usize>) -> Vec<CodeAction> {
        let (mut locate, findings) = (self.locator(), self.findings());
        let action = |(file, finding): &(_, &crate::report::Finding)| {
            let (fix, at) = (finding.fix.as_ref()?, bytes(finding.place.as_ref()?));
            let is_editable = fix.edits.iter().all(|edit| edit.place.path.is_absolute());
            (path == file && at.start <= asked.end && asked.start <= at.end && is_editable).then(|| CodeAction {
                title: fix.title.clone(),
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![diagnostic(finding, &self.client.capabilities, &mut locate)]),
                is_preferred: self.client.capabilities.preferred_code_actions.then_some(fix.keeps_meaning),
                edit: Some(
                    self.workspace_edit(fix.edits.iter().map(|it| (&*it.place.path, bytes(&it.place), &*it.text))),
                ),
                ..CodeAction::default()
            })
        };
        findings.iter().filter_map(action).collect()
    }

    pub(super) fn workspace_edit<'e>(
        &self,
        edits: impl Iterator<Item = (&'e Path, Range<usize>, &'e str)>,
    ) -> WorkspaceEdit {
        let (mut locate, mut changes) = (self.locator(), std::collections::HashMap::<_, Vec<_>>::new());
        for (path, bytes, text) in edits {
            let location = locate(path, &bytes);
            changes.entry(location.uri).or_default().push(TextEdit { range: location.range, new_text: text.into() });
        }
        WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }
    }

    /// With no argument, the user is asked.
    pub(super) fn execute_command(&mut self, params: ExecuteCommandParams) -> Result<()> {
        let command = params.command.as_str();
        if let (APPLY_EDIT, Some([edit])) = (command, params.arguments.as_deref()) {
            self.transport.ask(command, "workspace/applyEdit", json!({ "edit": edit }));
            return Ok(());
        }
        let choices = self.all_choices(params.clone())?;
        match params.arguments.unwrap_or_default().first().map(|name| name.as_str().unwrap_or_default()) {
            Some(name) if !name.is_empty() && !choices.iter().any(|choice| choice == name) => {
                let list = choices.join(", ");
                return Err(error(ErrorCode::InvalidParams, format!("`{name}` is none of the choices: {list}")));
            }
            Some(name) => self.choose(command, name),
            None if choices.is_empty() => {
                return Err(error(ErrorCode::RequestFailed, "`clspir.toml` gives no variants for the open files"));
            }
            None => {
                let message = if command == SELECT_VARIANT { "Check with the variant" } else { "Check for the device" };
                let actions: Vec<_> = choices.iter().map(|title| json!({ "title": title })).collect();
                let question = json!({ "type": 3, "message": message, "actions": actions });
                self.transport.ask(command, "window/showMessageRequest", question);
            }
        }
        Ok(())
    }

    /// The arguments that a command takes.
    pub(super) fn all_choices(
        &mut self,
        ExecuteCommandParams { command, .. }: ExecuteCommandParams,
    ) -> Result<Vec<String>> {
        if ![SELECT_VARIANT, SELECT_DEVICE].contains(&command.as_str()) {
            return Err(error(ErrorCode::InvalidParams, format!("unknown command `{command}`")));
        }
        let paths: Vec<_> = self.documents.keys().rev().cloned().collect();
        let choices: OrderedSet<_> = paths.iter().flat_map(|path| self.choices(&command, path)).collect();
        Ok(choices.into_iter().collect())
    }

    fn choices(&mut self, command: &str, path: &Path) -> OrderedSet<String> {
        let chosen = |unit: crate::project::Program| if command == SELECT_VARIANT { unit.variant } else { unit.device };
        let mut names: OrderedSet<_> =
            self.all_units(path).into_iter().filter_map(chosen).map(|name| name.to_string()).collect();
        if command == SELECT_DEVICE {
            names.extend(Device::built_in_names().map(str::to_owned));
        }
        names.extend((!names.is_empty()).then(|| AS_CONFIGURED.to_owned()));
        names
    }

    /// Takes the user's answer to [`Server::execute_command`].
    pub(super) fn take_choice(&mut self, response: Response) {
        let (id, answer) = (json!(response.id), response.response_result.unwrap_or_default());
        if let Some(((command, _), name)) = id.as_str().and_then(|id| id.split_once(' ')).zip(answer["title"].as_str())
        {
            self.choose(command, name);
        }
    }

    pub(super) fn configure(&mut self, settings: &Value) {
        for (command, key) in [(SELECT_VARIANT, "variant"), (SELECT_DEVICE, "device")] {
            settings[key].as_str().inspect(|name| self.choose(command, name));
        }
    }

    fn choose(&mut self, command: &str, name: &str) {
        let choice = if command == SELECT_VARIANT { &mut self.checks.variant } else { &mut self.checks.device };
        *choice = Some(name.to_owned()).filter(|name| !name.is_empty() && name != AS_CONFIGURED);
        self.start_afresh();
    }

    /// How a document is being read.
    pub(super) fn status(&mut self, document: TextDocumentIdentifier) -> Result<Value> {
        let source = self.source(&document.uri)?;
        let (unit, analysis) = (self.main_unit(&source.path), self.analysis(&source)?);
        let inactive: Vec<_> =
            analysis.view(&source).inactive().iter().map(|bytes| self.lines(&source).range(bytes)).collect();
        Ok(json!({
            "version": format!("{}", unit.settings.options.version),
            "variant": unit.variant.as_deref(),
            "device": unit.device.as_deref(),
            "files": unit.sources.files().map(|path| self.uri_of(path)).collect::<Vec<_>>(),
            "inactive": inactive,
        }))
    }
}
