//! Whether a check has seen every use of a file that it would fix.
//!
//! The same text may mean something else to another includer. The merge compares the readers that were in the run, and
//! this looks for those that were not.

use std::path::{Path, PathBuf};

use super::walk::has_extension;
use super::{Error, IncludeGraph, Report, Workspace};
use crate::base::{OrderedMap, OrderedSet};
use crate::source::FileProvider;

/// The jobs that read a file.
#[derive(Clone, Debug, Default)]
pub(super) struct Readers {
    pub jobs: OrderedSet<usize>,
    pub is_included: bool,
}

/// For each folder, its sources, and a survey that has the excluded ones too.
type Searched = OrderedMap<PathBuf, (Vec<PathBuf>, IncludeGraph)>;

impl Workspace {
    /// Makes suggestions of the fixes in each file that may have a reader which the check of `paths` has not seen.
    /// Returns those files, each with the reason.
    pub fn doubt_fixes(
        &mut self,
        report: &mut Report,
        paths: &[PathBuf],
        files: &dyn FileProvider,
    ) -> Vec<(PathBuf, String)> {
        let (mut doubts, mut searched) = (OrderedMap::default(), Searched::default());
        let mut findings = std::mem::take(&mut report.findings);
        for fix in findings.iter_mut().filter_map(|finding| finding.fix.as_mut()).filter(|fix| fix.keeps_meaning) {
            let Some(file) = fix.edits.first().map(|edit| &*edit.place.path) else { continue };
            let doubt = doubts.entry(file.to_owned()).or_insert_with(|| {
                self.doubt(file, report, paths, &mut searched, files).unwrap_or_else(|error| Some(error.to_string()))
            });
            fix.keeps_meaning = doubt.is_none();
        }
        report.findings = findings;
        doubts.into_iter().filter_map(|(file, doubt)| Some((file, doubt?))).collect()
    }

    fn doubt(
        &mut self,
        file: &Path,
        report: &Report,
        paths: &[PathBuf],
        searched: &mut Searched,
        files: &dyn FileProvider,
    ) -> Result<Option<String>, Error> {
        let readers = |path: &Path| report.readers.get(&files.identity(path));
        let (Some(own), Some(home)) = (readers(file), self.home(file, paths, files)?) else {
            return Ok(Some("it lies outside the project".into()));
        };
        if !searched.contains_key(&home) {
            let walk = self.walk(&home, files)?;
            let excluded = walk.files.iter().filter(|path| has_extension(path, &["cl"]));
            let graph = IncludeGraph::of(walk.sources.iter().chain(excluded).cloned(), &walk.files, files);
            let found = (walk.sources.clone(), graph);
            searched.insert(home.clone(), found);
        }
        let (sources, survey) = &searched[&home];
        let unread: OrderedSet<_> = report.unread.iter().map(|path| files.identity(path)).collect();
        // An include may be computed, so any source may read a header.
        let is_left_out = |source: &&Path| readers(source).is_none() && !unread.contains(&files.identity(source));
        let left_out = sources.iter().map(PathBuf::as_path).filter(|_| own.is_included).find(is_left_out);
        let missed_it = |host: &&Path| readers(host).is_none_or(|host| host.jobs.is_disjoint(&own.jobs));
        let unseen = left_out.or_else(|| survey.likely_includers(&files.identity(file)).find(missed_it));
        Ok(unseen.map(|source| {
            let source = source.strip_prefix(self.absolute("".as_ref())).unwrap_or(source);
            format!("`{}` may include it, and was not checked with it", source.display())
        }))
    }

    /// The outermost folder around `file` that has a config, was named, holds a named file, or is where `paths` start.
    fn home(&mut self, file: &Path, paths: &[PathBuf], files: &dyn FileProvider) -> Result<Option<PathBuf>, Error> {
        let file = files.identity(file);
        let named =
            paths.iter().map(|path| if files.list(path).is_ok() { path } else { path.parent().unwrap_or(path) });
        let current = paths.iter().any(|path| path.is_relative()).then_some(Path::new(""));
        let mut folders: Vec<_> = named.chain(current).map(|folder| self.absolute(folder)).collect();
        for inner in file.ancestors() {
            folders.extend(self.project(inner, files)?.root);
        }
        Ok(folders.iter().map(|folder| files.identity(folder)).filter(|folder| file.starts_with(folder)).min())
    }
}
