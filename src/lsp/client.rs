//! What the client and the server tell each other at the start.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::capabilities::Capabilities;
use super::{Phase, Server, uri};

#[derive(Default)]
pub struct Client {
    pub capabilities: Capabilities,
    pub folders: Vec<PathBuf>,
    /// Whether it asks `clspir/status` for the inactive branches, and so wants no tokens for them.
    pub dims_inactive: bool,
}

impl Client {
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
        client.capabilities = Capabilities::new(&params["capabilities"]);
        client.dims_inactive = options["dimsInactive"] == true;
        client.folders = folders(&params["workspaceFolders"]);
        if client.folders.is_empty() {
            client.folders.extend(params["rootUri"].as_str().and_then(uri::to_path));
        }
        self.configure(options);
        self.phase = Phase::Running;
        json!({
            "serverInfo": { "name": "clspir", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": self.client.capabilities.of_server(),
        })
    }

    /// Sources, headers and device reports can have any name, so the pattern matches every file.
    pub(super) fn register_watchers(&mut self) {
        if self.client.capabilities.watched_files_registration {
            let (method, options) =
                ("workspace/didChangeWatchedFiles", json!({ "watchers": [{ "globPattern": "**/*" }] }));
            let registration = json!({ "id": method, "method": method, "registerOptions": options });
            self.transport.ask("watch", "client/registerCapability", json!({ "registrations": [registration] }));
        }
    }
}
