//! Programs, and how a file's project turns it into them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{Choice, Layer, ProgramEntry, Section, Variants};
use super::{Error, Project, Workspace};
use crate::driver::{Settings, Source};
use crate::options::{Offload, Request};
use crate::source::FileProvider;
use crate::target::Device;

/// What the host builds with one call of `clBuildProgram`, for one device.
#[derive(Clone, Debug)]
pub struct Program {
    pub sources: Arc<SourceList>,
    pub settings: Settings,
    pub variant: Option<Arc<str>>,
    pub device: Option<Arc<str>>,
    /// Its entry of `--offload`.
    pub offload: Option<Offload>,
    /// The config, compilation database and device report that gave it settings.
    pub settings_files: Arc<[PathBuf]>,
}

/// What the variants, devices and targets of a program have in common.
#[derive(Debug)]
pub struct SourceList {
    /// That of its `[[programs]]` entry.
    pub name: Option<Arc<str>>,
    /// The file that tells it from others, and that it is named after if it has no name.
    pub main_file: Arc<Path>,
    pub inputs: Vec<Input>,
}

/// One text of a program.
#[derive(Clone, Debug)]
pub enum Input {
    File(Arc<Path>),
    /// A text that is no file of its own, such as a prelude.
    Text(Source),
}

impl Input {
    pub fn path(&self) -> &Arc<Path> {
        match self {
            Self::File(path) | Self::Text(Source { path, .. }) => path,
        }
    }
}

impl SourceList {
    pub fn of_file(path: &Path) -> Self {
        Self { name: None, main_file: path.into(), inputs: vec![Input::File(path.into())] }
    }

    /// The inputs that are whole files.
    pub fn files(&self) -> impl Iterator<Item = &Arc<Path>> {
        self.inputs.iter().filter(|input| matches!(input, Input::File(_))).map(Input::path)
    }

    /// Whether it is a file that no entry of a config holds.
    pub fn is_lone_file(&self) -> bool {
        self.name.is_none() && matches!(self.inputs[..], [Input::File(_)])
    }
}

impl Program {
    /// `path` alone under `settings`, whatever its project says.
    pub fn of_file(path: &Path, settings: Settings) -> Self {
        let (variant, device, offload, settings_files) = Default::default();
        Self { sources: SourceList::of_file(path).into(), settings, variant, device, offload, settings_files }
    }

    pub fn read(&self, files: &dyn FileProvider) -> Result<Vec<Source>, Error> {
        let read = |input: &Input| match input {
            Input::File(path) => Source::read(path.clone(), files).map_err(|error| Error::unreadable(path, error)),
            Input::Text(source) => Ok(source.clone()),
        };
        self.sources.inputs.iter().map(read).collect()
    }

    /// Its name or else its file, with its variant, device and target, for messages.
    pub fn describe(&self) -> String {
        let SourceList { name, main_file, .. } = &*self.sources;
        let mut text = format!("`{}`", name.as_deref().map_or_else(|| main_file.to_string_lossy(), Into::into));
        text.extend(self.variant.iter().map(|variant| format!(" in the variant `{variant}`")));
        text.extend(self.device.iter().map(|device| format!(" on `{device}`")));
        text.extend(self.offload.iter().map(|target| format!(" for `{target}`")));
        text
    }
}

impl Workspace {
    /// The programs that have `file` among their inputs: those of the config's entries, or else its own.
    pub fn programs(&mut self, file: &Path, files: &dyn FileProvider) -> Result<Vec<Program>, Error> {
        let project = self.project(file, files)?;
        let mut programs = Vec::new();
        for (sources, entry) in self.source_lists(&project, file, files)? {
            programs.extend(self.configure(&project, sources, entry.map(|entry| &entry.section), files)?);
        }
        Ok(programs)
    }

    /// Each list of sources that holds `file`, with the entry that it comes from.
    pub(super) fn source_lists<'p>(
        &mut self,
        project: &'p Project,
        file: &Path,
        files: &dyn FileProvider,
    ) -> Result<Vec<(SourceList, Option<&'p ProgramEntry>)>, Error> {
        let mut lists = Vec::new();
        if let (Some(root), Some(inner)) = (&project.root, self.within(project, file)) {
            for entry in project.config.entries_naming(&inner) {
                if entry.pattern.is_none() {
                    lists.push((entry.source_list(root, None), Some(entry)));
                    continue;
                }
                let sources = self.walk(root, files)?.sources.clone();
                let matching = sources.iter().filter_map(|it| self.within(project, it)).filter(|it| entry.matches(it));
                lists.extend(matching.map(|matched| (entry.source_list(root, Some(&matched)), Some(entry))));
            }
            let matched = project.config.programs.iter().filter(|entry| entry.matches(&inner));
            lists.extend(matched.map(|entry| (entry.source_list(root, Some(&inner)), Some(entry))));
        }
        if lists.is_empty() {
            lists.push((SourceList::of_file(file), None));
        }
        Ok(lists)
    }

    /// One program for each variant, device and target of `sources`. `own` comes after the config's other sections.
    pub(super) fn configure(
        &mut self,
        project: &Project,
        sources: SourceList,
        own: Option<&Section>,
        files: &dyn FileProvider,
    ) -> Result<Vec<Program>, Error> {
        let config = &project.config;
        let inner: Vec<_> = sources.inputs.iter().filter_map(|input| self.within(project, input.path())).collect();
        let matching = config.by_pattern.iter().filter(|(patterns, _)| inner.iter().any(|file| patterns.matches(file)));
        let sections: Vec<_> = [&config.top_level].into_iter().chain(matching.map(|(_, it)| it)).chain(own).collect();

        let last_file = sources.files().last().map(|last| self.absolute(last));
        let database = project.database.as_ref().zip(last_file);
        let from_database = database.map(|(database, last)| database.options(&last)).transpose()?.flatten();
        let common = from_database.iter().chain(sections.iter().flat_map(|section| &section.options));

        let no_variants = Variants::default();
        let variants = sections.iter().rev().find_map(|section| section.variants.as_ref()).unwrap_or(&no_variants);
        if !self.overrides.variants.is_empty() {
            self.variants_seen.extend(variants.names());
        }
        let configured_devices = sections.iter().rev().find_map(|section| section.devices.clone());
        let devices =
            if self.devices.is_empty() { configured_devices.unwrap_or_default() } else { self.devices.clone() };

        let (sources, mut programs) = (Arc::new(sources), Vec::new());
        for variant in variants.select(&self.overrides.variants) {
            for device in each_or_none(&devices) {
                let chosen = variant.0.iter().copied().chain(device).map(|choice| &choice.options);
                let layers: Vec<&Layer> = common.clone().chain(chosen).collect();
                let mut request =
                    Request { whole_program: sources.name.is_some().then_some(true), ..Request::default() };
                layers.iter().for_each(|layer| request.overlay(&layer.request));
                request.overlay(&self.overrides.request);

                // The last layer is the likeliest to contradict the others.
                let blame = |error| Error::from(error).at(layers.iter().rev().find_map(|layer| layer.location.clone()));
                let settings_files: Arc<[_]> = project.files().chain(device_reports(&request)).collect();
                for for_target in request.for_each_target().map_err(blame)? {
                    let settings = self.settings(for_target, files).map_err(blame)?;
                    programs.push(Program {
                        sources: sources.clone(),
                        variant: variant.name(),
                        device: device.map(|device| device.name.clone()),
                        offload: request.has_offloads().then(|| settings.options.as_offload()),
                        settings_files: settings_files.clone(),
                        settings,
                    });
                }
            }
        }
        Ok(programs)
    }
}

impl ProgramEntry {
    /// Its sources below `root`, with `matched` in the place of its pattern.
    fn source_list(&self, root: &Path, matched: Option<&Path>) -> SourceList {
        let mut paths: Vec<Arc<Path>> = self.files.iter().map(|file| root.join(file).into()).collect();
        let (mut name, mut main) = (self.name.clone(), paths.len().saturating_sub(1));
        if let Some((&(index, _), matched)) = self.pattern.as_ref().zip(matched) {
            paths.insert(index, root.join(matched).into());
            name = name.map(|name| format!("{name}-{}", matched.file_stem().unwrap_or_default().display()).into());
            main = index;
        }
        let main_file = paths[main].clone();
        let inputs = self.prelude.clone().map(Input::Text).into_iter().chain(paths.into_iter().map(Input::File));
        SourceList { name, main_file, inputs: inputs.collect() }
    }
}

fn device_reports(request: &Request) -> impl Iterator<Item = PathBuf> {
    let reports = request.devices.iter().filter(|value| Device::built_in(value).is_none());
    reports.map(|value| Device::split_number(value).0.into())
}

fn each_or_none(choices: &[Choice]) -> impl Iterator<Item = Option<&Choice>> {
    choices.iter().map(Some).chain(choices.is_empty().then_some(None))
}
