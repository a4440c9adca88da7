//! Renaming.
//!
//! The programs whose files spell either name are compiled first. Then come those that could meet an edit
//! [indirectly](indirect). What cannot be compiled at all is left as it is, and the user is [told](unedited).

mod includes;
mod indirect;
mod unedited;

use std::path::Path;

use gen_lsp_types::{PrepareRenameParams, Range, RenameParams, WorkspaceEdit};
use lsp_server::{ErrorCode, ResponseError};
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use self::includes::Includes;
use super::config::rename_kernel_table;
use super::edits::FileEdit;
use super::navigation::EntityAt;
use crate::base::OrderedSet;
use crate::driver::Source;
use crate::ide::{Rename, RenameEdit, RenameError, UnitSummary};
use crate::lsp::search::ProgramSearch;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::{Result, catch_crash, error};
use crate::project::{CONFIG, Program, RECORD};
use crate::source::FileProvider;

/// One request for a rename.
struct Renamer<'a> {
    snapshot: &'a Snapshot,
    search: ProgramSearch<'a>,
    rename: Rename,
    units: Vec<Unit>,
}

/// One compilation of a program.
struct Unit {
    program: Program,
    /// The sources in which inactive branches were activated for it.
    activated: Vec<Source>,
    summary: UnitSummary,
}

impl Snapshot {
    pub fn prepare_rename(&self, params: PrepareRenameParams) -> Result<Option<Range>> {
        let Some(found) = self.entity_at(&params.text_document_position_params)? else { return Ok(None) };
        found.entity.check_renamable(&found.model).map_err(|cause| self.rename_error(cause))?;
        Ok(Some(found.region.document.lines.range(&found.entity.start.bytes)))
    }

    pub fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let found = self.entity_at(&params.text_document_position_params)?;
        let Some(found) = found.filter(|found| found.entity.name != params.new_name) else { return Ok(None) };
        let rename = Rename::new(found.entity.clone(), params.new_name).map_err(|cause| self.rename_error(cause))?;
        let search = ProgramSearch::new(self, &found.entity);
        let mut renamer = Renamer { snapshot: self, search, rename, units: Vec::new() };
        renamer.collect(found)?;
        renamer.verify()?;
        if self.is_outdated() {
            return Err(error(ErrorCode::ContentModified, "a document has changed during the rename"));
        }
        let (rename, keys) = (&renamer.rename, renamer.kernel_keys());
        renamer.report_unedited(&keys)?;
        let edit = |RenameEdit { path, bytes, needs_confirmation }| FileEdit {
            path,
            bytes,
            text: &rename.new_name,
            confirmation: needs_confirmation.then_some("Rename in code that no variant compiles"),
        };
        let keys = keys.iter().map(|key| FileEdit {
            path: key.config,
            bytes: key.bytes.clone(),
            text: &key.text,
            confirmation: None,
        });
        Ok(Some(self.workspace_edit(rename.edits().filter(|edit| !is_recorded(edit)).map(edit).chain(keys))))
    }

    fn rename_error(&self, RenameError { reason, location }: RenameError) -> ResponseError {
        let location = location.map(|at| {
            let line = self.locator()(&at.path, &at.bytes).range.start.line + 1;
            format!(" ({}:{line})", at.path.file_name().unwrap_or_default().display())
        });
        error(ErrorCode::RequestFailed, format!("cannot rename: {reason}{}", location.unwrap_or_default()))
    }
}

/// Editing a record's stored text would not change what the host builds.
fn is_recorded(edit: &RenameEdit) -> bool {
    edit.path.ends_with(RECORD)
}

/// The edit of the key of a `[kernels.NAME]` table.
struct KeyEdit<'a> {
    config: &'a Path,
    bytes: std::ops::Range<usize>,
    text: String,
}

impl Renamer<'_> {
    fn collect(&mut self, EntityAt { region, entity, model, activated }: EntityAt) -> Result<()> {
        let (snapshot, new_name) = (self.snapshot, self.rename.new_name.clone());
        let fail = |cause| snapshot.rename_error(cause);
        if let Some(source) = activated {
            let summary = self.rename.collect_activated(&model).map_err(fail)?;
            self.units.push(Unit { program: region.program, activated: vec![source], summary });
        }
        let add = |rename: &mut Rename, units: &mut Vec<Unit>, program: &Program, model: &_| {
            let summary = rename.collect(model).map_err(fail)?;
            let has_entity = summary.has_entity;
            units.push(Unit { program: program.clone(), activated: Vec::new(), summary });
            Ok(has_entity)
        };
        self.search.visit_users(&entity, &[&entity.name, &new_name], |program, model| {
            add(&mut self.rename, &mut self.units, program, model)
        })?;
        // A further program may bring further edits.
        loop {
            self.search_inactive()?;
            let (programs, count) = (self.indirect_users()?, self.units.len());
            self.search
                .visit(programs, |program, model| add(&mut self.rename, &mut self.units, program, model).map(drop))?;
            if self.units.len() == count {
                return Ok(());
            }
        }
    }

    /// Finds the name in what the units have skipped, and compiles that if the name may denote something else there.
    fn search_inactive(&mut self) -> Result<()> {
        let (snapshot, rename, mut activated_units) = (self.snapshot, &mut self.rename, Vec::new());
        let units = self.units.iter().filter(|unit| unit.activated.is_empty());
        let project = rename.entity.is_shared().then(|| self.search.project()).transpose()?;
        let includes = project.map(|project| Includes::new(snapshot, project, &[]));
        for Unit { summary, .. } in units.clone() {
            rename.search(summary, &includes.as_ref().map_or(Vec::new(), |it| it.beyond(&summary.sources)));
        }
        for Unit { program, summary, .. } in units {
            let Some(model) = rename.needs_activation(summary).then(|| snapshot.compile(program, &[])).transpose()?
            else {
                continue;
            };
            while let Some(activated) = Some(rename.activate_branches(&model)).filter(|sources| !sources.is_empty()) {
                let summary = rename.collect_activated(&snapshot.compile(program, &activated)?);
                let summary = summary.map_err(|cause| snapshot.rename_error(cause))?;
                activated_units.push(Unit { program: program.clone(), activated, summary });
            }
        }
        self.units.extend(activated_units);
        Ok(())
    }

    /// Compiles each unit that the edits may affect, before and after them.
    fn verify(&self) -> Result<()> {
        let (snapshot, rename, affects) = (self.snapshot, &self.rename, self.rename.affects());
        // In the shared cache, the edited headers and the unedited ones would evict each other.
        let edited_preambles = snapshot.shared.preambles.fork();
        let verify = |Unit { program, activated, summary }: &Unit| {
            let is_activated = |source: &Source| activated.iter().any(|other| other.path == source.path);
            let changed = summary.sources.iter().filter(|source| rename.may_edit(source) || is_activated(source));
            let edited: Vec<_> = changed.map(|source| rename.apply(source)).collect();
            let (before, after) = (
                snapshot.compile(program, activated)?,
                snapshot.compile_with(&edited_preambles, None, program, &edited)?,
            );
            rename.verify(&before, &after).map_err(|cause| snapshot.rename_error(cause))
        };
        let units: Vec<_> = self.units.iter().filter(|unit| affects(&unit.summary)).collect();
        units.par_iter().map(|unit| catch_crash(|| verify(unit))).find_first(Result::is_err).unwrap_or(Ok(()))
    }

    /// The configs, records and compilation databases of the programs that have the entity.
    fn settings_files(&self) -> OrderedSet<&Path> {
        let units = self.units.iter().filter(|unit| unit.summary.has_entity);
        units.flat_map(|unit| unit.program.settings_files.iter().map(AsRef::as_ref)).collect()
    }

    /// A table stays as it is while another kernel has the name.
    fn kernel_keys(&self) -> Vec<KeyEdit<'_>> {
        let Rename { entity, new_name, is_kernel, has_other_kernel, .. } = &self.rename;
        let configs =
            self.settings_files().into_iter().filter(|path| *is_kernel && !has_other_kernel && path.ends_with(CONFIG));
        let edits = |config| {
            let text = self.snapshot.files.read(config).unwrap_or_default();
            rename_kernel_table(&text, &entity.name, new_name).into_iter().map(move |(bytes, text)| KeyEdit {
                config,
                bytes,
                text,
            })
        };
        configs.flat_map(edits).collect()
    }
}
