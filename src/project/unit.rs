//! From a file and its project to the compilations that check it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{Choice, Concatenation, Config, Reader, Section};
use super::database::Database;
use super::{CONFIG, Error, Location, Workspace, read_text};
use crate::driver::{Settings, Source};
use crate::options::Request;
use crate::source::FileProvider;

/// One compilation.
#[derive(Clone, Debug)]
pub struct Unit {
    /// The files of the top level, in order.
    pub files: Arc<[Arc<Path>]>,
    pub settings: Settings,
    pub variant: Option<Arc<str>>,
    pub device: Option<Arc<str>>,
}

/// The settings that hold in a folder.
#[derive(Clone, Debug, Default)]
pub struct Project {
    /// The folder of `clspir.toml`, if there is one. It is relative if the path that led to it was.
    pub root: Option<PathBuf>,
    pub(super) config: Arc<Config>,
    pub(super) database: Option<Arc<Database>>,
}

/// Options from one place.
#[derive(Clone, Debug, Default)]
pub(super) struct Layer {
    pub words: Vec<String>,
    /// Where its paths start.
    pub folder: PathBuf,
    pub location: Option<Location>,
}

impl Unit {
    pub fn read(&self, files: &dyn FileProvider) -> Result<Vec<Source>, Error> {
        let read = |path: &Arc<Path>| {
            Ok(Source {
                path: path.clone(),
                text: files.read(path).map_err(|error| Error::unreadable(path, error))?,
                origin: None,
            })
        };
        self.files.iter().map(read).collect()
    }
}

impl Project {
    /// The one whose config is in `folder`, which is absolute. `named` is the same folder as messages name it.
    #[inline(never)]
    pub(super) fn read(folder: &Path, named: &Path, files: &dyn FileProvider) -> Result<Option<Self>, Error> {
        let path = named.join(CONFIG);
        let Some(text) = read_text(&path, files)? else { return Ok(None) };
        let config = Reader { path: &path, text: &text, root: folder }.read()?;
        for Concatenation { files: members, location, .. } in &config.concatenations {
            for path in members.iter().map(|member| named.join(member)) {
                files.read(&path).map_err(|error| Error::unreadable(&path, error).at(location.clone()))?;
            }
        }
        Ok(Some(Self { root: Some(named.into()), config: config.into(), database: None }))
    }
}

impl Layer {
    fn apply(&self, request: &mut Request) -> Result<(), Error> {
        let mut layer = Request::parse(&self.words).map_err(|error| Error::from(error).at(self.location.clone()))?;
        layer.rebase_paths(&self.folder);
        request.overlay(&layer);
        Ok(())
    }
}

impl Workspace {
    /// The units in which `file` is of the top level: those of its concatenations, or else its own.
    pub fn units(&mut self, file: &Path, files: &dyn FileProvider) -> Result<Vec<Unit>, Error> {
        let project = self.project(file, files)?;
        let mut programs = self.concatenations(&project, file, files)?;
        if programs.is_empty() {
            programs.push([file.into()].into());
        }
        let mut units = Vec::new();
        for program in programs {
            self.add_units(&project, program, files, &mut units)?;
        }
        Ok(units)
    }

    /// Whether the config says that `file` is checked only through its includers.
    pub fn is_declared_fragment(&mut self, file: &Path, files: &dyn FileProvider) -> Result<bool, Error> {
        let project = self.project(file, files)?;
        Ok(self.within(&project, file).is_some_and(|inner| project.config.fragments.matches(&inner)))
    }

    fn concatenations(
        &mut self,
        project: &Project,
        file: &Path,
        files: &dyn FileProvider,
    ) -> Result<Vec<Arc<[Arc<Path>]>>, Error> {
        let (Some(root), Some(inner)) = (&project.root, self.within(project, file)) else { return Ok(Vec::new()) };
        let mut programs = Vec::new();
        for concatenation in &project.config.concatenations {
            let is_named = concatenation.files.contains(&inner);
            let named: Vec<Arc<Path>> = concatenation.files.iter().map(|name| root.join(name).into()).collect();
            match &concatenation.pattern {
                Some((index, pattern)) => {
                    for source in if is_named { self.sources(root, files)? } else { vec![file.into()] } {
                        let inner = self.within(project, &source).unwrap_or_default();
                        if pattern.matches(&inner) && !concatenation.files.contains(&inner) {
                            programs
                                .push([&named[..*index], &[root.join(inner).into()], &named[*index..]].concat().into());
                        }
                    }
                }
                None => programs.extend(is_named.then(|| named.as_slice().into())),
            }
        }
        Ok(programs)
    }

    fn add_units(
        &mut self,
        project: &Project,
        program: Arc<[Arc<Path>]>,
        files: &dyn FileProvider,
        units: &mut Vec<Unit>,
    ) -> Result<(), Error> {
        let inner: Vec<_> = program.iter().filter_map(|file| self.within(project, file)).collect();
        let applies = |section: &&Section| {
            section.files.as_ref().is_none_or(|files| inner.iter().any(|file| files.matches(file)))
        };
        let sections: Vec<_> = project.config.sections.iter().filter(applies).collect();
        let built = project.database.as_ref().zip(program.last());
        let built = built.map(|(database, last)| database.options(&self.absolute(last))).transpose()?.flatten();
        let common = built.iter().chain(sections.iter().flat_map(|section| &section.options));

        let variants = sections.iter().rev().find_map(|section| section.variants.as_ref());
        let devices = sections.iter().rev().find_map(|section| section.devices.as_ref());
        let devices = if self.devices.is_empty() { devices } else { Some(&self.devices) };
        for variant in each_or_none(variants) {
            for device in each_or_none(devices) {
                let chosen = variant.into_iter().chain(device).map(|choice| &choice.options);
                let layers = common.clone().chain(chosen).chain([&self.options]);
                let mut request = Request::default();
                layers.clone().try_for_each(|layer| layer.apply(&mut request))?;
                let settings = match self.settings.get(&request) {
                    Some(settings) => settings.clone(),
                    None => {
                        let blamed = || layers.filter_map(|layer| layer.location.clone()).next_back();
                        let settings =
                            Settings::with_files(&request, files).map_err(|error| Error::from(error).at(blamed()))?;
                        self.settings.entry(request).or_insert(settings).clone()
                    }
                };
                let [variant, device] = [variant, device].map(|choice| choice.map(|choice| choice.name.clone()));
                units.push(Unit { files: program.clone(), settings, variant, device });
            }
        }
        Ok(())
    }
}

fn each_or_none(choices: Option<&Vec<Choice>>) -> impl Iterator<Item = Option<&Choice>> {
    let choices = choices.map_or(&[][..], Vec::as_slice);
    choices.iter().map(Some).chain(choices.is_empty().then_some(None))
}
