//! Finds the project of each file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{Choice, Config};
use super::database::Database;
use super::hosts::HostCache;
use super::record::Record;
use super::walk::Walk;
use super::{CONFIG, Error, read_text};
use crate::base::{OrderedMap, OrderedSet};
use crate::driver::Settings;
use crate::options::{OptionError, Request};
use crate::source::{FileProvider, without_dots};

/// What the command line says about all programs.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Compiler options, which come after a config's. Its devices replace a config's.
    pub request: Request,
    /// The values of `--variant`.
    pub variants: Vec<String>,
    /// Whether configs, records and compilation databases are left unread.
    pub no_config: bool,
    pub baseline: BaselineChoice,
    /// Whether to work out which fixes are machine-applicable. Otherwise none is.
    pub verifies_fixes: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum BaselineChoice {
    /// The nearest one at or above each file.
    #[default]
    Nearest,
    Named(PathBuf),
    None,
}

/// The settings that hold in a folder.
#[derive(Clone, Debug, Default)]
pub struct Project {
    /// The folder of `clspir.toml`, if there is one. It is relative if the path that led to it was.
    pub root: Option<PathBuf>,
    pub(super) config: Arc<Config>,
    pub(super) database: Option<Arc<Database>>,
}

/// The projects that have been met so far. It reads each config and lists each folder once, so make a new one when
/// they change.
#[derive(Debug)]
pub struct Workspace {
    /// Where relative paths start.
    current: PathBuf,
    /// Without their devices.
    pub(super) overrides: Overrides,
    pub(super) devices: Vec<Choice>,
    /// The variants of the programs made so far, if `--variant` is given.
    pub(super) variants_seen: OrderedSet<Arc<str>>,
    /// By absolute folder.
    projects: OrderedMap<PathBuf, Project>,
    pub(super) walks: OrderedMap<PathBuf, Arc<Walk>>,
    pub(super) hosts: HostCache,
    /// The nearest record, by absolute folder.
    pub(super) records: OrderedMap<PathBuf, Option<Arc<Record>>>,
    /// Programs with the same options and the same project's root share them.
    settings: OrderedMap<(Request, Option<PathBuf>), (Arc<Request>, Settings)>,
}

impl Project {
    /// The project whose config is in `folder`, which is absolute. `named` is the same folder as messages name it.
    fn read(folder: &Path, named: &Path, files: &dyn FileProvider) -> Result<Option<Self>, Error> {
        let path = named.join(CONFIG);
        let Some(text) = read_text(&path, files)? else { return Ok(None) };
        let config = Config::parse(&path, &text, folder)?;
        for entry in &config.programs {
            for path in entry.files.iter().map(|member| named.join(member)) {
                files.metadata(&path).map_err(|error| Error::unreadable(&path, error).at(entry.location.clone()))?;
            }
        }
        Ok(Some(Self { root: Some(named.into()), config: config.into(), database: None }))
    }

    /// Its config and its compilation database.
    pub(super) fn files(&self) -> impl Iterator<Item = PathBuf> {
        let config = self.config.source.iter().map(|source| source.path.to_path_buf());
        config.chain(self.database.iter().map(|database| database.path().into()))
    }
}

impl Workspace {
    pub fn new(mut overrides: Overrides, files: &dyn FileProvider) -> Self {
        let devices = std::mem::take(&mut overrides.request.devices);
        let devices = devices.iter().map(|name| Choice::device(name, Path::new(""), None)).collect();
        let (variants_seen, projects, walks, hosts, records, settings) = Default::default();
        Self {
            current: files.identity(Path::new(".")),
            overrides,
            devices,
            variants_seen,
            projects,
            walks,
            hosts,
            records,
            settings,
        }
    }

    /// The project of `file`, which need not exist.
    pub fn project(&mut self, file: &Path, files: &dyn FileProvider) -> Result<Project, Error> {
        let absolute = self.absolute(file);
        self.search(absolute.parent().unwrap_or(&absolute), file.is_relative(), files)
    }

    /// The project of a file in a folder that has been searched.
    pub(super) fn known_project(&self, file: &Path) -> Project {
        self.absolute(file).parent().and_then(|folder| self.projects.get(folder)).cloned().unwrap_or_default()
    }

    pub(super) fn project_of_folder(&mut self, folder: &Path, files: &dyn FileProvider) -> Result<Project, Error> {
        self.search(&self.absolute(folder), folder.is_relative(), files)
    }

    /// The nearest config at or above `folder` holds, with the nearest compilation database that is not above it.
    fn search(&mut self, folder: &Path, is_relative: bool, files: &dyn FileProvider) -> Result<Project, Error> {
        let (mut project, mut below) = (Project::default(), Vec::new());
        for folder in folder.ancestors().filter(|_| !self.overrides.no_config) {
            if let Some(known) = self.projects.get(folder) {
                project = known.clone();
                break;
            }
            let named = self.named(folder, is_relative);
            let own = Project::read(folder, &named, files)?;
            below.push((folder, named));
            if let Some(own) = own {
                project = own;
                break;
            }
        }
        for (folder, named) in below.into_iter().rev() {
            project.database = Database::read(folder, &named, files)?.map(Arc::new).or(project.database);
            self.projects.insert(folder.into(), project.clone());
        }
        Ok(project)
    }

    /// Whether the config says that `file` is checked only through its includers.
    pub fn is_declared_fragment(&mut self, file: &Path, files: &dyn FileProvider) -> Result<bool, Error> {
        let project = self.project(file, files)?;
        Ok(self.within(&project, file).is_some_and(|inner| project.config.fragments.matches(&inner)))
    }

    /// Whether an entry of the config names `file`.
    pub fn is_program_member(&mut self, file: &Path, files: &dyn FileProvider) -> Result<bool, Error> {
        let project = self.project(file, files)?;
        Ok(self.within(&project, file).is_some_and(|inner| project.config.entries_naming(&inner).next().is_some()))
    }

    /// `request` with the launches that `project` states, and the settings for that.
    pub(super) fn settings(
        &mut self,
        project: &Project,
        request: Request,
        files: &dyn FileProvider,
    ) -> Result<(Arc<Request>, Settings), OptionError> {
        let key = (request, project.root.clone());
        if let Some(known) = self.settings.get(&key) {
            return Ok(known.clone());
        }
        let mut request = key.0.clone();
        request.launches.overlay(project.config.launches.clone());
        let settings = Settings::with_files(&request, files)?;
        Ok(self.settings.entry(key).or_insert((request.into(), settings)).clone())
    }

    /// Where `path` lies, which decides its config and where its includes are looked for. Links are not resolved: to
    /// ask whether two paths are the same file, use [`FileProvider::identity`].
    pub(super) fn absolute(&self, path: &Path) -> PathBuf {
        without_dots(&self.current.join(path))
    }

    /// The absolute `folder` as messages name it, if the path that led to it `is_relative` or not.
    pub(super) fn named(&self, folder: &Path, is_relative: bool) -> PathBuf {
        if is_relative { relative(folder, &self.current) } else { folder.into() }
    }

    /// The path from the project's config to `file`.
    pub(super) fn within(&self, project: &Project, file: &Path) -> Option<PathBuf> {
        project.root.as_ref().map(|root| relative(&self.absolute(file), &self.absolute(root)))
    }
}

/// The root of the git repository that holds `folder`, which is absolute.
pub(super) fn repository<'a>(folder: &'a Path, files: &dyn FileProvider) -> Option<&'a Path> {
    folder.ancestors().find(|above| files.metadata(&above.join(".git")).is_ok())
}

/// The way from `base` to `path`, which are both absolute. Across the drives of Windows there is none but `path`.
pub(super) fn relative(path: &Path, base: &Path) -> PathBuf {
    let shares_root = path.components().next() == base.components().next();
    pathdiff::diff_paths(path, base).filter(|_| shares_root).unwrap_or_else(|| path.into())
}
