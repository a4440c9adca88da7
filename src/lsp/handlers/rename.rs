//! Renaming.

use std::path::{Path, PathBuf};

use gen_lsp_types::{PrepareRenameParams, Range, RenameParams, WorkspaceEdit};
use lsp_server::{ErrorCode, ResponseError};
use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::edits::FileEdit;
use crate::base::list;
use crate::driver::Source;
use crate::ide::{self, Rename, RenameEdit, RenameError, SemanticModel};
use crate::lsp::overlay::Overlay;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::{Result, catch_crash, error, transport};
use crate::project::{IncludeGraph, Program};
use crate::source::FileProvider;

/// How many files a message names.
const MAX_LISTED_FILES: usize = 5;

impl Snapshot {
    pub fn prepare_rename(&self, params: PrepareRenameParams) -> Result<Option<Range>> {
        let Some((region, entity)) = self.entity_at(&params.text_document_position_params)? else { return Ok(None) };
        entity.check_renamable(&*self.model(&region)?).map_err(|cause| self.rename_error(cause))?;
        Ok(region.range(&entity.origin.bytes))
    }

    pub fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let found = self.entity_at(&params.text_document_position_params)?;
        let Some((_, entity)) = found.filter(|(_, entity)| entity.name != params.new_name) else { return Ok(None) };
        let fail = |cause| self.rename_error(cause);
        let (mut rename, mut programs) =
            (Rename::new(entity.clone(), params.new_name.clone()).map_err(fail)?, Vec::new());
        let graph = self.visit_programs(&entity, &[&entity.name, &params.new_name], |program, model| {
            let occurs = rename.collect(model).map_err(fail)?;
            programs.extend(occurs.then(|| program.clone()));
            Ok(occurs)
        })?;
        let activated = self.resolve_inactive(&mut rename, &programs)?;
        self.verify(&rename, programs.iter().map(|program| (program, Vec::new())).chain(activated))?;
        if self.is_outdated() {
            return Err(error(ErrorCode::ContentModified, "a document has changed during the rename"));
        }
        let edits: Vec<_> = rename.paths().flat_map(|path| rename.edits(path)).collect();
        self.report_unchecked(&rename, &edits, &graph);
        let edit = |RenameEdit { path, bytes, needs_confirmation }| FileEdit {
            path,
            bytes,
            text: &rename.new_name,
            confirmation: needs_confirmation.then_some("Rename in code that no variant compiles"),
        };
        Ok(Some(self.workspace_edit(edits.into_iter().map(edit))))
    }

    /// Returns each program with each set of activated files in which it was compiled.
    fn resolve_inactive<'p>(
        &self,
        rename: &mut Rename,
        programs: &'p [Program],
    ) -> Result<Vec<(&'p Program, Vec<Source>)>> {
        let mut compiled = Vec::new();
        for program in programs {
            if !rename.needs_activation() {
                break;
            }
            let model = self.compile(program, &[])?;
            while let Some(sources) = Some(rename.activate_branches(&model)).filter(|sources| !sources.is_empty()) {
                rename
                    .collect_activated(&self.compile(program, &sources)?)
                    .map_err(|cause| self.rename_error(cause))?;
                compiled.push((program, sources));
            }
        }
        Ok(compiled)
    }

    /// Compiles each program with its activated files, before and after the edits.
    fn verify<'p>(&self, rename: &Rename, programs: impl Iterator<Item = (&'p Program, Vec<Source>)>) -> Result<()> {
        let edited =
            |source: &Source| Source { text: rename.apply(&source.path, &source.text).into(), ..source.clone() };
        let read =
            |path: &Path| Source::read(path.into(), &self.files).map_err(|it| error(ErrorCode::RequestFailed, it));
        let renamed = rename.paths().map(|path| Ok(edited(&read(path)?))).collect::<Result<Vec<_>>>()?;
        let verify = |program, activated: &[Source]| {
            let replacements: Vec<_> = renamed.iter().cloned().chain(activated.iter().map(edited)).collect();
            let (before, after) = (self.compile(program, activated)?, self.compile_edited(program, &replacements)?);
            rename.verify(&before, &after).map_err(|cause| self.rename_error(cause))
        };
        let programs: Vec<_> = programs.collect();
        let results = programs.par_iter().map(|(program, activated)| catch_crash(|| verify(program, activated)));
        results.find_first(Result::is_err).unwrap_or(Ok(()))
    }

    /// A program holds the values of its host strings, so those are extracted again from the edited files.
    fn compile_edited(&self, program: &Program, edited: &[Source]) -> Result<SemanticModel> {
        let Some(string) = program.sources.strings().next() else { return self.compile(program, edited) };
        let find = |files: &Overlay| self.search_finder.find(&string.source.path, None, files).configured;
        let index = find(&self.files).iter().position(|other| other.describe() == program.describe());
        let programs = find(&self.files.with_replacements(edited.iter()));
        self.compile(index.and_then(|index| programs.get(index)).unwrap_or(program), edited)
    }

    /// Tells the user of the excluded files that use the name, and of edits that the client cannot ask about.
    fn report_unchecked(&self, rename: &Rename, edits: &[RenameEdit], graph: &IncludeGraph) {
        let name = &rename.entity.name;
        let uses_name = |path: &PathBuf| {
            let is_edited = rename.paths().any(|edited| edited == path);
            !is_edited
                && self.summary(path).0.may_contain(name)
                && self.files.read(path).is_ok_and(|it| ide::contains_word(&it, name))
        };
        let excluded: Vec<_> = graph.excluded_sources(&self.files).into_iter().filter(uses_name).collect();
        if !excluded.is_empty() {
            let files = file_names(excluded.iter().map(PathBuf::as_path));
            transport::show_warning(format!("`{name}` was not renamed in files that clspir.toml excludes: {files}"));
        }
        let mut unconfirmed: Vec<_> =
            edits.iter().filter(|edit| edit.needs_confirmation).map(|edit| edit.path).collect();
        unconfirmed.dedup();
        if !unconfirmed.is_empty() && !self.client.capabilities.change_annotations {
            let files = file_names(unconfirmed.into_iter());
            transport::show_warning(format!("`{name}` was also renamed in code that no variant compiles, in {files}"));
        }
    }

    fn rename_error(&self, RenameError { reason, location }: RenameError) -> ResponseError {
        let location = location.map(|at| {
            let line = self.locator()(&at.path, &at.bytes).range.start.line + 1;
            format!(" ({}:{line})", at.path.file_name().unwrap_or_default().display())
        });
        error(ErrorCode::RequestFailed, format!("cannot rename: {reason}{}", location.unwrap_or_default()))
    }
}

fn file_names<'a>(paths: impl ExactSizeIterator<Item = &'a Path>) -> String {
    let more = paths.len().checked_sub(MAX_LISTED_FILES).filter(|&more| more > 0).map(|more| format!("{more} more"));
    let names = paths.take(MAX_LISTED_FILES).map(|path| path.file_name().unwrap_or_default().display().to_string());
    list(names.chain(more), "and")
}
