//! Searches a folder for sources.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::workspace::repository;
use super::{Error, Project, Workspace, parallel};
use crate::host::{has_extension, has_kernel, has_source_extension};
use crate::source::{FileKind, FileProvider, without_bom, without_dots};

/// What a search of a folder has found. Each list is sorted, and its paths start as the folder's does.
#[derive(Debug, Default)]
pub struct Walk {
    pub sources: Vec<PathBuf>,
    /// The sources, and all other files that are neither hidden, ignored nor in an excluded folder.
    pub files: Vec<PathBuf>,
    /// The hidden, ignored and excluded files and folders, each with whether it is a folder.
    pub skipped: Vec<(PathBuf, bool)>,
    /// Those of the skipped folders that a config excludes.
    pub excluded_folders: Vec<PathBuf>,
    /// The `.cl` files that git ignores and no config excludes, outside ignored folders.
    pub ignored_sources: Vec<PathBuf>,
    /// The symbolic links that may stand for a folder of sources, which is not searched.
    pub unfollowed_links: Vec<PathBuf>,
    /// The projects whose config is in the folder or below it.
    pub projects: Vec<FoundProject>,
}

#[derive(Debug)]
pub struct FoundProject {
    pub project: Project,
    /// That of its config.
    pub folder: PathBuf,
    /// For each of its entries of programs, the sources that take the place of the pattern. They start at `folder`.
    pub matches: Vec<Vec<PathBuf>>,
}

/// What decides about the entries of one folder.
#[derive(Clone, Default)]
struct Filters {
    /// Outermost first.
    gitignores: Vec<Arc<Gitignore>>,
    /// The project of the searched folder, and then those on the way down from it.
    projects: Vec<Project>,
}

impl Workspace {
    /// The sources below `folder`: its `.cl` files, its other files of OpenCL C with a kernel, its host files with one
    /// in a string, and what the configs add. Hidden files are left out, and so is what `.gitignore` or `exclude`
    /// lists. Like git, this follows no link to a folder.
    pub fn walk(&mut self, folder: &Path, files: &dyn FileProvider) -> Result<Arc<Walk>, Error> {
        let folder = without_leading_dot(folder);
        if let Some(known) = self.walks.get(&folder) {
            return Ok(known.clone());
        }
        let mut walk = Walk::default();
        let filters = Filters { gitignores: self.gitignores_above(&folder, files)?, projects: Vec::new() };
        self.visit(&folder, &files.identity(&self.absolute(&folder)), filters, &mut walk, files)?;
        // Telling whether a host file is a source may take a parse of it.
        let mut verdicts = parallel::map(&walk.sources, |path| self.is_source(path, files)).into_iter();
        walk.sources.retain(|_| verdicts.next() == Some(true));
        for FoundProject { project, folder, matches } in &mut walk.projects {
            for (source, _) in below(folder, &walk.sources, |source| source) {
                project.config.entries_matching(source).for_each(|(index, _)| matches[index].push(source.into()));
            }
        }
        Ok(self.walks.entry(folder).or_insert(walk.into()).clone())
    }

    /// Forgets which files the folders hold.
    pub fn forget_walks(&mut self) {
        self.walks.clear();
    }

    /// As in git, those above the root of the repository do not count. Outside a repository, the config marks the root.
    fn gitignores_above(&mut self, folder: &Path, files: &dyn FileProvider) -> Result<Vec<Arc<Gitignore>>, Error> {
        let real = files.identity(&self.absolute(folder));
        let repository = repository(&real, files);
        let project = self.project_of_folder(folder, files)?.root.map(|root| files.identity(&self.absolute(&root)));
        let Some(root) = repository.or(project.as_deref()) else { return Ok(Vec::new()) };
        let above: Vec<_> = real.ancestors().skip(1).take_while(|above| above.starts_with(root)).collect();
        Ok(above.into_iter().rev().filter_map(|above| read_gitignore(above, files)).collect())
    }

    /// `real` is the identity of `folder`. This lists every file that is not excluded among the sources.
    fn visit(
        &mut self,
        folder: &Path,
        real: &Path,
        mut filters: Filters,
        walk: &mut Walk,
        files: &dyn FileProvider,
    ) -> Result<(), Error> {
        let mut entries = files.list(folder).map_err(|error| Error::unreadable(&without_dots(folder), error.kind()))?;
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        let has = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        if has(".git") {
            filters.gitignores.clear();
        }
        filters.gitignores.extend(has(".gitignore").then(|| read_gitignore(real, files)).flatten());
        let project = self.project_of_folder(folder, files)?;
        if self.within(&project, folder).is_some_and(|inner| inner.as_os_str().is_empty()) {
            let matches = vec![Vec::new(); project.config.programs.len()];
            walk.projects.push(FoundProject { project: project.clone(), folder: folder.into(), matches });
        }
        if filters.projects.last().is_none_or(|outer| outer.root != project.root) {
            filters.projects.push(project.clone());
        }

        for (name, kind) in entries {
            let (path, real, is_folder) = (folder.join(&name), real.join(&name), kind == FileKind::Folder);
            let is_hidden = name.as_encoded_bytes().starts_with(b".");
            let is_excluded = self.is_excluded(&filters.projects, &path, is_folder);
            if is_hidden || filters.ignores(&real, is_folder) {
                let is_source = !is_hidden && !is_folder && !is_excluded && has_extension(&path, &["cl"]);
                walk.ignored_sources.extend(is_source.then(|| path.clone()));
                walk.skipped.push((path, is_folder));
                continue;
            }
            let target = if kind == FileKind::Link { files.metadata(&path).ok().map(|it| it.kind) } else { Some(kind) };
            match target {
                Some(FileKind::File) => {
                    if is_excluded {
                        walk.skipped.push((path.clone(), false));
                    } else {
                        walk.sources.push(path.clone());
                    }
                    walk.files.push(path);
                }
                _ if is_excluded || !is_folder && self.is_excluded(&filters.projects, &path, true) => {
                    walk.excluded_folders.push(path.clone());
                    walk.skipped.push((path, true));
                }
                _ if is_folder => self.visit(&path, &real, filters.clone(), walk, files)?,
                // A dangling link to a source is reported when it is read.
                None if self.is_source(&path, files) => walk.sources.push(path),
                None if path.extension().is_some() => {}
                None | Some(FileKind::Folder) => walk.unfollowed_links.push(path),
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// Whether one of `projects` excludes a file, or a folder with all that is below it.
    fn is_excluded(&self, projects: &[Project], path: &Path, is_folder: bool) -> bool {
        projects.iter().any(|project| {
            let exclude = &project.config.exclude;
            self.within(project, path)
                .is_some_and(|it| if is_folder { exclude.covers(&it) } else { exclude.matches(&it) })
        })
    }

    /// Whether the config makes `path` a source, whatever its extension.
    pub(super) fn is_listed(&self, project: &Project, path: &Path) -> bool {
        let config = &project.config;
        self.within(project, path)
            .is_some_and(|it| config.sources.matches(&it) || config.entries_naming(&it).next().is_some())
    }

    fn is_source(&self, path: &Path, files: &dyn FileProvider) -> bool {
        has_extension(path, &["cl"])
            || path.ends_with(super::RECORD) && !self.overrides.no_config
            || self.is_listed(&self.known_project(path), path)
            || has_source_extension(path) && files.read(path).map_or(true, |text| has_kernel(&text))
            || self.hosts_kernels(path, files)
    }
}

impl Filters {
    fn ignores(&self, real: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.gitignores.iter().rev().map(|gitignore| gitignore.matched(real, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

/// The `.gitignore` in `folder`, which is absolute. What a user's own git ignores must not change the verdict, so the
/// global excludes and `.git/info/exclude` are not read.
fn read_gitignore(folder: &Path, files: &dyn FileProvider) -> Option<Arc<Gitignore>> {
    let (text, mut builder) = (files.read(&folder.join(".gitignore")).ok()?, GitignoreBuilder::new(folder));
    for line in String::from_utf8_lossy(without_bom(&text)).lines() {
        // Git has no `{a,b}`, and passes over a malformed line.
        _ = builder.add_line(None, &line.replace('{', "[{]").replace('}', "[}]"));
    }
    builder.build().ok().map(Arc::new)
}

/// Those of a [`Walk`]'s `items` whose `path` is below `folder`, each after its path from there.
pub(super) fn below<'a, T>(
    folder: &'a Path,
    items: &'a [T],
    path: fn(&T) -> &PathBuf,
) -> impl Iterator<Item = (&'a Path, &'a T)> + Clone {
    let later = &items[items.partition_point(|item| path(item).as_path() < folder)..];
    later.iter().map_while(move |item| Some((path(item).strip_prefix(folder).ok()?, item)))
}

/// All the files in `folders` and below them, whether hidden, ignored or excluded. A folder that cannot be listed has none.
pub(super) fn all_files(mut folders: Vec<PathBuf>, files: &dyn FileProvider) -> Vec<PathBuf> {
    let mut found = Vec::new();
    while let Some(folder) = folders.pop() {
        let entries = (!folder.ends_with(".git")).then(|| files.list(&folder).ok()).flatten();
        for (name, kind) in entries.unwrap_or_default() {
            if kind == FileKind::Folder { &mut folders } else { &mut found }.push(folder.join(name));
        }
    }
    found
}

/// `.` becomes the empty path, so that the names of its files do not start with `./`.
pub(super) fn without_leading_dot(path: &Path) -> PathBuf {
    path.strip_prefix(".").unwrap_or(path).components().collect()
}
