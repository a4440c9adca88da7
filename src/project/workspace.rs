//! Finds the project of each file, and the sources of a folder.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::config::{Choice, Concatenation};
use super::database::Database;
use super::unit::Layer;
use super::{Error, Project};
use crate::base::OrderedMap;
use crate::driver::Settings;
use crate::options::Request;
use crate::source::{FileProvider, without_dots};

/// The projects that have been met so far. It reads each config once, so make a new one when a config changes.
#[derive(Debug, Default)]
pub struct Workspace {
    /// Where relative paths start.
    current: PathBuf,
    /// Those of the command line, which come last.
    pub(super) options: Layer,
    /// Those of the command line, which replace a config's.
    pub(super) devices: Vec<Choice>,
    /// By absolute folder.
    projects: OrderedMap<PathBuf, Project>,
    /// Units with the same options share them.
    pub(super) settings: OrderedMap<Request, Settings>,
}

impl Workspace {
    /// `options` are compiler options for all files. Each `--device` among them adds a device.
    pub fn new(options: &[String]) -> Self {
        let mut workspace = Self { current: std::env::current_dir().unwrap_or_default(), ..Self::default() };
        let mut words = options.iter().map(String::as_str);
        while let Some(word) = words.next() {
            match if word == "--device" { words.next() } else { word.strip_prefix("--device=") } {
                Some(name) => workspace.devices.push(Choice::device(name, Layer::default())),
                None => workspace.options.words.push(word.into()),
            }
        }
        workspace
    }

    /// The project of `file`, which need not exist.
    pub fn project(&mut self, file: &Path, files: &dyn FileProvider) -> Result<Project, Error> {
        let absolute = self.absolute(file);
        self.search(absolute.parent().unwrap_or(&absolute), file.is_relative(), files)
    }

    /// The nearest config holds, with the nearest database that is not above it. This recurses once for each folder, so
    /// the readers, which have large frames, are kept out of line.
    fn search(&mut self, folder: &Path, is_relative: bool, files: &dyn FileProvider) -> Result<Project, Error> {
        if let Some(project) = self.projects.get(folder) {
            return Ok(project.clone());
        }
        let named = if is_relative { relative(folder, &self.current) } else { folder.into() };
        let mut project = match (Project::read(folder, &named, files)?, folder.parent()) {
            (None, Some(parent)) => self.search(parent, is_relative, files)?,
            (project, _) => project.unwrap_or_default(),
        };
        project.database = Database::read(folder, &named, files)?.map(Arc::new).or(project.database);
        Ok(self.projects.entry(folder.into()).or_insert(project).clone())
    }

    /// The sources below `folder`, sorted: its `.cl` files and what their configs add, less what those exclude.
    pub fn sources(&mut self, folder: &Path, files: &dyn FileProvider) -> Result<Vec<PathBuf>, Error> {
        self.select(folder, &walk(folder)?, files)
    }

    pub(super) fn select(
        &mut self,
        folder: &Path,
        paths: &[PathBuf],
        files: &dyn FileProvider,
    ) -> Result<Vec<PathBuf>, Error> {
        let mut sources = Vec::new();
        for path in paths {
            if self.is_excluded(folder, path, files)? {
                continue;
            }
            let project = self.project(path, files)?;
            let (config, inner) = (&project.config, self.within(&project, path).unwrap_or_default());
            let is_source = is_cl(path)
                || config.sources.matches(&inner)
                || config.concatenations.iter().any(|concatenation| concatenation.holds(&inner));
            if is_source {
                sources.push(path.clone());
            }
        }
        Ok(sources)
    }

    /// Whether a config on the way down from `folder` excludes `file`. Those below that one are not read.
    fn is_excluded(&mut self, folder: &Path, file: &Path, files: &dyn FileProvider) -> Result<bool, Error> {
        let (top, absolute) = (self.absolute(folder), self.absolute(file));
        let way: Vec<_> = absolute.ancestors().skip(1).take_while(|inner| inner.starts_with(&top)).collect();
        for inner in way.into_iter().rev() {
            let project = self.search(inner, file.is_relative(), files)?;
            if self.within(&project, file).is_some_and(|path| project.config.exclude.matches(&path)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Refuses a concatenation, in a config at or below `folder`, whose pattern fits none of that folder's `sources`.
    pub(super) fn check_patterns(&self, folder: &Path, sources: &[&Path]) -> Result<(), Error> {
        let top = self.absolute(folder);
        for (root, project) in self.projects.iter().filter(|(root, _)| root.starts_with(&top)) {
            let is_its_own = project.root.as_ref().is_some_and(|own| self.absolute(own) == *root);
            for Concatenation { pattern, location, .. } in project.config.concatenations.iter().filter(|_| is_its_own) {
                let Some((_, pattern)) = pattern else { continue };
                if !sources.iter().any(|source| pattern.matches(&relative(&self.absolute(source), root))) {
                    return Err(Error::new("the pattern of this concatenation fits no source").at(location.clone()));
                }
            }
        }
        Ok(())
    }

    pub(super) fn absolute(&self, path: &Path) -> PathBuf {
        without_dots(&self.current.join(path))
    }

    /// The path from the project's config to `file`.
    pub(super) fn within(&self, project: &Project, file: &Path) -> Option<PathBuf> {
        project.root.as_ref().map(|root| relative(&self.absolute(file), &self.absolute(root)))
    }
}

pub(super) fn is_cl(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cl"))
}

/// The files below `folder` that are neither hidden nor ignored. Like git, it follows no link to a folder.
pub(super) fn walk(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut walk = ignore::WalkBuilder::new(Path::new(".").join(folder));
    // What one user's own git ignores must not change the verdict.
    walk.require_git(false).git_global(false).git_exclude(false).ignore(false).sort_by_file_name(Ord::cmp);
    let mut paths = Vec::new();
    for entry in walk.build() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let Some(cause) = error.io_error() else { continue };
                let path = if let ignore::Error::WithPath { path, .. } = &error { path } else { folder };
                return Err(Error::unreadable(&without_dots(path), cause.kind()));
            }
        };
        if entry.file_type().is_some_and(|kind| kind.is_file() || kind.is_symlink() && entry.path().is_file()) {
            paths.push(entry.path().components().filter(|&part| part != Component::CurDir).collect());
        }
    }
    Ok(paths)
}

/// The way from `base` to `path`, which are both absolute.
pub(super) fn relative(path: &Path, base: &Path) -> PathBuf {
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        return path.into();
    }
    base.components().skip(shared).map(|_| Component::ParentDir).chain(path.components().skip(shared)).collect()
}
