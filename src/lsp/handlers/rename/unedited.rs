//! Tells the user of the files that may use the name and that a rename has not compiled.

use std::path::{Path, PathBuf};

use super::includes::Includes;
use super::{KeyEdit, Renamer, is_recorded};
use crate::base::{OrderedSet, list};
use crate::driver::Source;
use crate::host::has_opencl_extension;
use crate::ide::{Rename, contains_word};
use crate::lsp::search::ProjectFiles;
use crate::lsp::{Result, transport};
use crate::project::may_include;
use crate::source::FileProvider;

/// How many files a message names.
const MAX_LISTED_FILES: usize = 5;

impl Renamer<'_> {
    /// Also names the files with edits that the client cannot ask about.
    pub(super) fn report_unedited(&self, keys: &[KeyEdit]) -> Result<()> {
        let (Rename { entity, is_kernel, is_in_launch, .. }, files) = (&self.rename, &self.snapshot.files);
        let name = &entity.name;
        let warn = |text: &str, paths: OrderedSet<&Path>| {
            if !paths.is_empty() {
                transport::show_warning(format!("`{name}` {text} {}", file_names(paths.into_iter())));
            }
        };
        let edited: OrderedSet<_> = self.rename.edits().map(|edit| edit.path).collect();
        if entity.is_shared() || edited.iter().any(|&path| path != entity.start.path) {
            let project = self.search.project()?;
            let excluded = project.graph.excluded_sources(files);
            let users =
                excluded.iter().map(PathBuf::as_path).filter(|path| !edited.contains(path) && self.has_name(path));
            warn("was not renamed in files that clspir.toml excludes:", users.collect());
            let hosts = self.host_users(project);
            warn("was not renamed in host code, which may use it:", hosts.iter().map(PathBuf::as_path).collect());
        }
        let recorded = self.rename.edits().filter(is_recorded).map(|edit| edit.path);
        warn("was not renamed in the host code that makes the text stored in", recorded.collect());
        if *is_kernel || *is_in_launch {
            let is_stale = |path: &&Path| keys.iter().all(|key| key.config != *path) && self.has_name(path);
            let noun = if *is_kernel { "kernel" } else { "parameter" };
            let stale = self.settings_files().into_iter().filter(is_stale);
            warn(&format!("was not renamed in settings, which may name the {noun}:"), stale.collect());
        }
        if !self.snapshot.client.capabilities.change_annotations {
            let unconfirmed = self.rename.edits().filter(|edit| edit.needs_confirmation).map(|edit| edit.path);
            warn("was also renamed in code that no variant compiles, in", unconfirmed.collect());
        }
        Ok(())
    }

    fn has_name(&self, path: &Path) -> bool {
        let name = &self.rename.entity.name;
        self.snapshot.summary(path).0.may_contain(name)
            && self.snapshot.files.read(path).is_ok_and(|it| contains_word(&it, name))
    }

    /// The host files that have the name and may read an edited file, or that may ask for the kernel by its name.
    fn host_users(&self, project: &ProjectFiles) -> Vec<PathBuf> {
        let (snapshot, rename, root) = (self.snapshot, &self.rename, self.search.root.as_path());
        // Host code often lies beside the folder of the kernels.
        let repository = root.ancestors().find(|folder| snapshot.files.metadata(&folder.join(".git")).is_ok());
        let workspace =
            snapshot.client.folders.iter().map(PathBuf::as_path).filter(|folder| root.starts_with(folder)).min();
        let outer = repository.or(workspace).filter(|&outer| outer != root);
        let outer = outer.map(|outer| snapshot.search_finder.list(outer, &snapshot.files));
        let all = outer.as_ref().filter(|all| !all.is_empty()).unwrap_or(&project.graph.walk.files);

        let sources = self.units.iter().flat_map(|unit| &unit.summary.sources);
        let compiled: OrderedSet<_> =
            sources.filter(|source| source.origin.is_none()).map(|source| &*source.path).collect();
        let is_host =
            |path: &&PathBuf| may_include(path) && !has_opencl_extension(path) && !compiled.contains(path.as_path());
        let (includes, mut hosts) = (std::cell::LazyCell::new(|| Includes::new(snapshot, project, all)), Vec::new());
        for path in all.iter().filter(is_host).filter(|path| self.has_name(path)) {
            let Ok(file) = Source::read(path.as_path().into(), &snapshot.files) else { continue };
            let offsets: Vec<_> = rename.unseen_names(&file).collect();
            let names_kernel =
                |&offset: &usize| rename.is_kernel && matches!(file.text[..offset], [.., b'"' | b'\'' | b'.']);
            let reads_edit = || {
                rename.may_edit(&file)
                    || includes.beyond(std::slice::from_ref(&file)).iter().any(|it| rename.may_edit(it))
            };
            if offsets.iter().any(names_kernel) || !offsets.is_empty() && reads_edit() {
                hosts.push(path.clone());
            }
        }
        hosts
    }
}

fn file_names<'a>(paths: impl ExactSizeIterator<Item = &'a Path>) -> String {
    let more = paths.len().checked_sub(MAX_LISTED_FILES).filter(|&more| more > 0).map(|more| format!("{more} more"));
    let names = paths.take(MAX_LISTED_FILES).map(|path| path.file_name().unwrap_or_default().display().to_string());
    list(names.chain(more), "and")
}
