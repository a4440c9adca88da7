//! What a change to a document or to the disk makes stale.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{DidChangeWatchedFilesParams, FileChangeType};
use serde_json::json;

use super::check::Check;
use super::documents::DocumentKind;
use super::{Event, Server, catch_crash, transport, uri};
use crate::base::OrderedMap;
use crate::lex::directives;
use crate::project;
use crate::source::FileProvider;

impl Server {
    /// Sources, headers and device reports can have any name, so the pattern matches every file.
    pub(super) fn register_watchers(&self) {
        if self.state.client.capabilities.watched_files_registration {
            let (method, watchers) = ("workspace/didChangeWatchedFiles", json!([{ "globPattern": "**/*" }]));
            let registration = json!({ "id": method, "method": method, "registerOptions": { "watchers": watchers } });
            transport::request("watch", "client/registerCapability", json!({ "registrations": [registration] }));
        }
    }

    /// Checks again what depends on the document at `path`, whose text was `old`. Returns whether it has changed, in
    /// which case the document's own check has started too.
    pub(super) fn text_changed(&mut self, path: &Path, kind: DocumentKind, old: &[u8]) -> bool {
        let new = self.state.files.read(path).unwrap_or_default();
        if *new == old {
            return false;
        } else if kind == DocumentKind::Config {
            self.reload();
            return true;
        }
        self.start_check(path);
        // Directives decide which files include which.
        let has_same_directives = |old, new| directives(old).map(|(_, it)| it).eq(directives(new).map(|(_, it)| it));
        let is_dependent = |other: &Path, check: &Check| other != path && check.dependencies.may_contain(path);
        if kind == DocumentKind::Host {
            self.update_include_graphs(vec![path.into()]);
            self.find_programs_again(is_dependent);
        } else if has_same_directives(old, &new) {
            self.check_documents(is_dependent);
        } else {
            self.update_include_graphs(vec![path.into()]);
            let documents = self.state.files.documents.clone();
            let may_be_included = |other: &Path| documents[other].programs.get().is_none_or(|it| it.may_be_included);
            self.find_programs_again(|other, check| {
                is_dependent(other, check) || other != path && may_be_included(other)
            });
        }
        true
    }

    pub(super) fn watched_files_changed(&mut self, params: DidChangeWatchedFilesParams) {
        // An open document is the authority on its text, so saving it changes nothing.
        let paths = params.changes.into_iter().filter_map(|change| {
            let path = uri::to_path(&change.uri.0)?;
            (change.kind != FileChangeType::Changed || self.state.files.document(&path).is_none()).then_some(path)
        });
        let paths: Vec<_> = paths.collect();
        if !paths.is_empty() {
            self.update_include_graphs(paths);
            self.poll_disk();
        }
    }

    /// Looks for changes to the files that have been read. A watcher sees only those in the workspace, if there is one.
    pub(super) fn poll_disk(&mut self) {
        let files = self.state.files.clone();
        if self.state.has_config_changed() {
            return self.reload();
        }
        let changes = self.checks.iter().map(|(path, check)| (path.clone(), check.dependencies.changed(&files)));
        let changes: OrderedMap<_, _> = changes.filter(|(_, changed)| !changed.is_empty()).collect();
        if !changes.is_empty() {
            self.update_include_graphs(changes.values().flatten().cloned().collect());
            self.find_programs_again(|path, _| changes.contains_key(path));
        }
    }

    /// Forgets all that was derived from configs.
    pub(super) fn reload(&mut self) {
        self.state.select(self.state.finder.selection.clone());
        self.find_programs_again(|_, _| true);
    }

    /// Looks again for the programs of the documents that `is_stale` accepts, and checks them.
    pub(super) fn find_programs_again(&mut self, is_stale: impl Fn(&Path, &Check) -> bool) {
        let stale = self.state.documents_mut().iter_mut().filter(|(path, _)| is_stale(path, &self.checks[*path]));
        stale.for_each(|(_, document)| document.programs = Arc::default());
        self.check_documents(is_stale);
    }

    /// Has the check worker drop the include graphs that a change to `paths` has outdated, before its next check.
    pub(super) fn update_include_graphs(&self, paths: Vec<PathBuf>) {
        let (snapshot, events) = (self.state.clone(), self.events.clone());
        self.check_worker.submit(move || {
            let update = || Ok::<_, project::Error>(snapshot.finder.drop_outdated_graphs(&paths, &snapshot.files));
            if catch_crash(update).unwrap_or(true) {
                _ = events.send(Event::IncludesChanged(paths));
            }
        });
    }
}
