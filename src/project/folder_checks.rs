//! The warnings about what the search of a folder has left unchecked.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{Config, Patterns};
use super::coverage::{self, KernelNames, SkippedKernel};
use super::walk::{FoundProject, Walk, below};
use super::{Error, Project, Report, Workspace};
use crate::base::{OrderedSet, nearest};
use crate::diagnostic::Diagnostic;
use crate::driver::project_rules::UNMATCHED_PATTERN;
use crate::driver::{self, Settings, Source};
use crate::host::kernel_names;
use crate::options::Request;
use crate::report::{self, Finding};
use crate::source::{FileProvider, SourceLoc};

impl Workspace {
    /// Completes `report` with what concerns the folders of `walks`, and returns the warnings about them.
    /// `kernel_names` are those of all the kernels that the jobs have met.
    pub(super) fn check_folders(
        &self,
        walks: &[(PathBuf, Arc<Walk>)],
        skipped_kernels: Vec<SkippedKernel>,
        kernel_names: Option<KernelNames>,
        report: &mut Report,
        files: &dyn FileProvider,
    ) -> Result<Vec<Finding>, Error> {
        let mut warnings;
        (report.kernels.never_compiled, warnings) =
            self.kernels_never_compiled(skipped_kernels, &report.unused_fragments, walks, files)?;
        // What the host supplies may be a kernel's name.
        let is_exhaustive = report.kernels.partly_checked == 0;
        let kernels = kernel_names.as_ref().filter(|_| report.is_complete(&self.overrides));
        for (folder, walk) in walks {
            warnings.extend(self.unmatched_patterns(walk, kernels, is_exhaustive)?);
            report.folders.push(folder.clone());
            report.unfollowed_links.extend(walk.unfollowed_links.iter().cloned());
            let is_unread = |path: &&PathBuf| report.files.find(path, files).is_none();
            report.ignored_sources.extend(walk.ignored_sources.iter().filter(is_unread).cloned());
        }
        Ok(warnings)
    }

    /// The patterns that match nothing, in the configs that `walk` has met. `kernels` are those that are known
    /// after a complete run, and `is_exhaustive` tells that there are no others.
    fn unmatched_patterns(
        &self,
        walk: &Walk,
        kernels: Option<&KernelNames>,
        is_exhaustive: bool,
    ) -> Result<Vec<Finding>, Error> {
        let mut findings = Vec::new();
        for FoundProject { project, folder, .. } in &walk.projects {
            let (config, Some(source)) = (&project.config, &project.config.source) else { continue };
            let searched = below(folder, &walk.files, |file| file).map(|(file, _)| (file, false));
            let skipped =
                below(folder, &walk.skipped, |(path, _)| path).map(|(path, &(_, is_folder))| (path, is_folder));

            // What is hidden or ignored can be excluded, but not selected.
            let mut unmatched = Patterns::unmatched([("exclude", &config.exclude)], searched.clone().chain(skipped));
            unmatched.extend(Patterns::unmatched(config.selecting_patterns(), searched));
            let warnings = |start: SourceLoc| {
                let warn = |(key, pattern, bytes): (&str, &str, Range<usize>)| {
                    let span = start.span_of(bytes);
                    let message = format!("the pattern `{pattern}` under `{key}` matches no file");
                    let mut warning = Diagnostic::new(&UNMATCHED_PATTERN, span, message);
                    warning.help("patterns start at the config's folder; hidden files and those that git ignores are not searched");
                    warning
                };
                let launches =
                    kernels.into_iter().flat_map(|kernels| unmatched_launches(config, kernels, is_exhaustive, start));
                unmatched.into_iter().map(warn).chain(launches).collect()
            };
            let settings = self.warning_settings(project, &source.path)?;
            findings.extend(report::findings(&driver::annotate(&settings, source, warnings)));
        }
        Ok(findings)
    }

    /// How many of `skipped`, and of the kernels in the `unused` fragments, lie in the folders of `walks`, and the
    /// warnings about them.
    fn kernels_never_compiled(
        &self,
        mut skipped: Vec<SkippedKernel>,
        unused: &[PathBuf],
        walks: &[(PathBuf, Arc<Walk>)],
        files: &dyn FileProvider,
    ) -> Result<(usize, Vec<Finding>), Error> {
        for path in unused {
            let source = Source::read(path.as_path().into(), files).map_err(|error| Error::unreadable(path, error))?;
            let names = kernel_names(&source.text).into_iter();
            skipped.extend(names.map(|name| SkippedKernel {
                path: source.path.clone(),
                source: source.clone(),
                name,
                skipped_from: 0,
            }));
        }
        if skipped.is_empty() {
            return Ok((0, Vec::new()));
        }
        let mut searched = OrderedSet::default();
        for (_, walk) in walks {
            let excluded: OrderedSet<_> = walk.skipped.iter().map(|(path, _)| path).collect();
            searched.extend(walk.files.iter().filter(|file| !excluded.contains(file)).map(|file| self.absolute(file)));
        }
        skipped.retain(|kernel| searched.contains(&self.absolute(&kernel.path)));

        let (mut count, mut findings) = (0, Vec::new());
        let follows = |a: &SkippedKernel, b: &SkippedKernel| {
            a.path == b.path && a.source.text == b.source.text && a.name.start < b.name.start
        };
        for kernels in skipped.chunk_by(follows) {
            let SkippedKernel { path, source, .. } = &kernels[0];
            let log = driver::annotate(&self.warning_settings(&self.known_project(path), path)?, source, |start| {
                let warnings = coverage::warnings(kernels, start);
                count += warnings.len();
                warnings
            });
            findings.extend(report::findings(&log));
        }
        Ok((count, findings))
    }

    /// Settings that hold only the levels of warnings for `file`.
    fn warning_settings(&self, project: &Project, file: &Path) -> Result<Settings, Error> {
        let (inner, mut all) = (Vec::from_iter(self.within(project, file)), Request::default());
        project
            .config
            .sections(&inner)
            .flat_map(|section| &section.options)
            .for_each(|layer| all.overlay(&layer.request));
        all.overlay(&self.overrides.request);
        let Request { suppress_warnings, warnings_are_errors, level_changes, .. } = all;
        let levels = Request { suppress_warnings, warnings_are_errors, level_changes, ..Request::default() };
        Ok(Settings::new(&levels)?)
    }
}

/// The warnings for the names under `[kernels]` that are no kernel's or parameter's. The config starts at `start`.
fn unmatched_launches(
    config: &Config,
    kernels: &KernelNames,
    is_exhaustive: bool,
    start: SourceLoc,
) -> Vec<Diagnostic> {
    let warn =
        |bytes: &Range<usize>, message| Diagnostic::new(&UNMATCHED_PATTERN, start.span_of(bytes.clone()), message);
    let mut warnings = Vec::new();
    for (name, bytes) in config.kernels.iter().filter(|(name, _)| is_exhaustive && !kernels.contains_key(name)) {
        warnings.push(warn(bytes, format!("no kernel is named `{name}`, so this table has no effect")));
    }
    for (kernel, name, bytes) in &config.parameters {
        if let Some(Some(parameters)) = kernels.get(kernel)
            && !parameters.contains(name)
        {
            let message = format!("`{kernel}` has no parameter named `{name}`, so this value has no effect");
            let warning = warnings.push_mut(warn(bytes, message));
            nearest(name, parameters).map(|likely| warning.help(format!("did you mean `{likely}`?")));
        }
    }
    warnings
}
