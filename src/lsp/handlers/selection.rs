//! Commands, and the user's choice of program, variant and device.

use gen_lsp_types::{ExecuteCommandParams, MessageType, TextDocumentIdentifier};
use lsp_server::{ErrorCode, Response};
use serde_json::{Value, json};

use crate::base::OrderedSet;
use crate::lsp::documents::Document;
use crate::lsp::programs::Axis;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::{Result, Server, error, transport};
use crate::target::Device;

/// Applies the workspace edit that is its argument, for a client whose code actions cannot hold edits.
pub const APPLY_EDIT: &str = "clspir.applyEdit";
/// The choice that undoes a choice.
const AS_CONFIGURED: &str = "(as configured)";

pub fn commands() -> Vec<&'static str> {
    Axis::ALL.map(Axis::command).into_iter().chain([APPLY_EDIT]).collect()
}

impl Axis {
    /// Also its key in the settings.
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Program => "program",
            Self::Variant => "variant",
            Self::Device => "device",
        }
    }

    pub(super) fn command(self) -> &'static str {
        match self {
            Self::Program => "clspir.selectProgram",
            Self::Variant => "clspir.selectVariant",
            Self::Device => "clspir.selectDevice",
        }
    }

    fn of_command(command: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|axis| axis.command() == command);
        found.ok_or_else(|| error(ErrorCode::InvalidParams, format!("unknown command `{command}`")))
    }
}

impl Server {
    /// A selection with no argument asks the user.
    pub fn execute_command(&mut self, params: ExecuteCommandParams) -> Result<()> {
        let argument = params.arguments.as_ref().and_then(|arguments| arguments.first());
        if params.command == APPLY_EDIT {
            transport::request(APPLY_EDIT, "workspace/applyEdit", json!({ "edit": argument }));
            return Ok(());
        }
        let (axis, choices) = (Axis::of_command(&params.command)?, self.state.choices(params.clone())?);
        let noun = axis.noun();
        match argument.map(|name| name.as_str().unwrap_or_default()) {
            Some(name) if name.is_empty() || choices.iter().any(|choice| choice == name) => self.select([(axis, name)]),
            _ if choices.is_empty() => {
                return Err(error(ErrorCode::RequestFailed, format!("`clspir.toml` has no {noun} for the open files")));
            }
            Some(name) => {
                let message = format!("unknown {noun} `{name}`; the choices are: {}", choices.join(", "));
                return Err(error(ErrorCode::InvalidParams, message));
            }
            None => {
                let actions: Vec<_> = choices.iter().map(|title| json!({ "title": title })).collect();
                let question =
                    json!({ "type": MessageType::Info, "message": format!("Select a {noun}"), "actions": actions });
                transport::request(axis.command(), "window/showMessageRequest", question);
            }
        }
        Ok(())
    }

    /// Takes the user's answer to the question of [`Server::execute_command`].
    pub fn apply_user_choice(&mut self, response: Response) {
        let axis = Axis::of_command(&transport::topic(&response.id));
        if let (Ok(axis), Some(name)) = (axis, response.response_result.unwrap_or_default()["title"].as_str()) {
            self.select([(axis, name)]);
        }
    }

    pub fn configure(&mut self, settings: &Value) {
        self.select(Axis::ALL.into_iter().filter_map(|axis| Some((axis, settings[axis.noun()].as_str()?))));
    }

    fn select<'a>(&mut self, choices: impl IntoIterator<Item = (Axis, &'a str)>) {
        let mut selection = self.state.finder.selection.clone();
        selection.extend(choices.into_iter().map(|(axis, name)| (axis, name.to_owned())));
        selection.retain(|_, name| !name.is_empty() && name != AS_CONFIGURED);
        if selection != self.state.finder.selection {
            self.state.select(selection);
            self.find_programs_again(|_, _| true);
        }
    }
}

impl Snapshot {
    /// The arguments that a selection command takes.
    pub fn choices(&self, params: ExecuteCommandParams) -> Result<Vec<String>> {
        let axis = Axis::of_command(&params.command)?;
        let mut names = self.names_on(axis, self.files.documents.values().rev());
        names.extend(Device::built_in_names().filter(|_| axis == Axis::Device).map(str::to_owned));
        names.extend((!names.is_empty()).then(|| AS_CONFIGURED.to_owned()));
        Ok(names.into_iter().collect())
    }

    /// The names on `axis` that the configs give `documents`.
    pub(super) fn names_on<'a>(
        &self,
        axis: Axis,
        documents: impl IntoIterator<Item = &'a Document>,
    ) -> OrderedSet<String> {
        let programs = documents.into_iter().flat_map(|document| &self.programs(document).configured);
        programs.filter_map(|program| Some(axis.name_in(program)?.to_owned())).collect()
    }

    /// How a document is compiled. `None` if it holds no OpenCL C.
    pub fn status(&self, params: TextDocumentIdentifier) -> Result<Option<Value>> {
        let (regions, mut inactive) = (self.regions(self.document(&params.uri)?), Vec::new());
        for region in &regions {
            inactive
                .extend(self.model(region)?.view(&region.source).inactive().iter().filter_map(|it| region.range(it)));
        }
        Ok(regions.first().map(|region| &region.program).map(|program| {
            json!({
                "version": program.settings.options.version.to_string(),
                "program": Axis::Program.name_in(program),
                "variant": Axis::Variant.name_in(program),
                "device": Axis::Device.name_in(program),
                "files": program.sources.files().map(|path| self.uri_of(path)).collect::<Vec<_>>(),
                "inactive": inactive,
            })
        }))
    }
}
