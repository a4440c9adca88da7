//! Programs, and how a file's project turns it into them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::config::{Layer, ProgramEntry, Section, Variants, each_or_none};
use super::record::Template;
use super::{Error, Project, Workspace};
use crate::base::OrderedSet;
use crate::driver::{Settings, Source};
use crate::host::HostString;
use crate::options::{Offload, Request};
use crate::source::{FileProvider, Text};
use crate::target::Device;

/// What the host builds with one call of `clBuildProgram`, for one device.
#[derive(Clone, Debug)]
pub struct Program {
    pub sources: Arc<SourceList>,
    pub settings: Settings,
    /// What `settings` were made from.
    pub request: Arc<Request>,
    pub variant: Option<Arc<str>>,
    pub device: Option<Arc<str>>,
    /// Its entry of `--offload`.
    pub offload: Option<Offload>,
    /// The config, compilation database and device report that gave it settings.
    pub settings_files: Arc<[PathBuf]>,
}

/// Equal for the programs that compile the same inputs under the same options.
#[derive(PartialEq, Eq, Hash)]
pub struct ProgramKey {
    name: Option<Arc<str>>,
    /// Each with its text, unless it is a file.
    inputs: Vec<(Arc<Path>, Option<Text>)>,
    /// For each string of a host file, where it starts there.
    string_starts: Vec<usize>,
    request: Arc<Request>,
}

/// What the variants, devices and targets of a program have in common.
#[derive(Debug)]
pub struct SourceList {
    /// That of its `[[programs]]` entry.
    pub name: Option<Arc<str>>,
    /// The file that tells it from others, and that it is named after if it has no name.
    pub main_file: Arc<Path>,
    /// What tells it from the other strings of that file.
    pub string: Option<Arc<str>>,
    pub inputs: Vec<Input>,
}

/// One text of a program.
#[derive(Clone, Debug)]
pub enum Input {
    File(Arc<Path>),
    /// A text that is no file of its own, such as a prelude.
    Text(Source),
    /// A string of a host file.
    String(Arc<HostString>),
    /// A file in which the host replaces some names.
    Template(Template),
}

impl Input {
    pub fn path(&self) -> &Arc<Path> {
        match self {
            Self::File(path) | Self::Text(Source { path, .. }) | Self::Template(Template { path, .. }) => path,
            Self::String(string) => &string.source.path,
        }
    }
}

impl SourceList {
    pub fn of_file(path: &Path) -> Self {
        Self { name: None, main_file: path.into(), string: None, inputs: vec![Input::File(path.into())] }
    }

    /// The files that are inputs or hold them.
    pub fn files(&self) -> impl Iterator<Item = &Arc<Path>> {
        self.inputs.iter().filter(|input| !matches!(input, Input::Text(_))).map(Input::path)
    }

    /// Whether it is a file that no entry of a config holds.
    pub fn is_lone_file(&self) -> bool {
        self.name.is_none() && matches!(self.inputs[..], [Input::File(_)])
    }
}

impl Program {
    /// `path` alone under `settings`, whatever its project says.
    pub fn of_file(path: &Path, settings: Settings) -> Self {
        let (request, variant, device, offload, settings_files) = Default::default();
        Self { sources: SourceList::of_file(path).into(), settings, request, variant, device, offload, settings_files }
    }

    pub fn read(&self, files: &dyn FileProvider) -> Result<Vec<Source>, Error> {
        Ok(self.texts(files)?.sources)
    }

    pub fn key(&self) -> ProgramKey {
        let input = |input: &Input| match input {
            Input::File(path) | Input::Template(Template { path, .. }) => (path.clone(), None),
            Input::Text(source) => (source.path.clone(), Some(source.text.clone())),
            Input::String(string) => (string.source.path.clone(), Some(string.source.text.clone())),
        };
        let starts = self.sources.strings().filter_map(|string| string.source.origin.as_ref()?.segments.first());
        ProgramKey {
            name: self.sources.name.clone(),
            inputs: self.sources.inputs.iter().map(input).collect(),
            string_starts: starts.map(|segment| segment.written.start).collect(),
            request: self.request.clone(),
        }
    }

    /// Its name or else its file, with its variant, device and target, for messages.
    pub fn describe(&self) -> String {
        let SourceList { name, main_file, .. } = &*self.sources;
        let mut text = format!("`{}`", name.as_deref().map_or_else(|| main_file.to_string_lossy(), Into::into));
        text.extend(self.sources.string.iter().map(|string| format!(" (the string `{string}`)")));
        text.extend(self.variant.iter().map(|variant| format!(" in the variant `{variant}`")));
        text.extend(self.device.iter().map(|device| format!(" on `{device}`")));
        text.extend(self.offload.iter().map(|target| format!(" targeting `{target}`")));
        text
    }
}

impl Workspace {
    /// The programs that have `file` among their inputs: those of the record and of the config's entries, or else its own.
    pub fn programs(&mut self, file: &Path, files: &dyn FileProvider) -> Result<Vec<Program>, Error> {
        let project = self.project(file, files)?;
        let mut lists = self.source_lists(&project, file, files)?;
        let mut programs = self.recorded_programs(&project, file, &mut lists, files)?.concat();
        for (sources, entry) in lists {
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
            for (index, entry) in project.config.entries_naming(&inner) {
                if entry.pattern.is_none() {
                    self.add_source_lists(entry, root, None, files, &mut lists)?;
                    continue;
                }
                // The first project of a search is that of its folder.
                for matched in self.walk(root, files)?.projects.iter().take(1).flat_map(|own| &own.matches[index]) {
                    self.add_source_lists(entry, root, Some(matched), files, &mut lists)?;
                }
            }
            for (_, entry) in project.config.entries_matching(&inner) {
                self.add_source_lists(entry, root, Some(&inner), files, &mut lists)?;
            }
        }
        if let Some(strings) = self.host_strings(file, files)? {
            // An entry takes only the last of the calls that build one text with different options.
            let key = |string: &Arc<HostString>| (string.source.text.clone(), string.options.clone());
            let configured: OrderedSet<_> = lists.iter().flat_map(|(list, _)| list.strings()).map(key).collect();
            let others = strings.programs().filter(|string| !configured.contains(&key(string)));
            lists.extend(SourceList::of_strings(others).into_iter().map(|list| (list, None)));
        } else if lists.is_empty() {
            lists.push((SourceList::of_file(file), None));
        }
        Ok(lists)
    }

    /// The sections of the config that apply to `sources`, in order.
    pub(super) fn sections<'p>(&self, project: &'p Project, sources: &SourceList) -> Vec<&'p Section> {
        let inner: Vec<_> = sources.inputs.iter().filter_map(|input| self.within(project, input.path())).collect();
        project.config.sections(&inner).collect()
    }

    /// One program for each variant, device and target of `sources`. `own` comes after the config's other sections.
    pub(super) fn configure(
        &mut self,
        project: &Project,
        sources: SourceList,
        own: Option<&Section>,
        files: &dyn FileProvider,
    ) -> Result<Vec<Program>, Error> {
        let sections: Vec<_> = self.sections(project, &sources).into_iter().chain(own).collect();

        // The database has the options of a host file's own compiler.
        let last_file =
            sources.files().last().filter(|_| sources.strings().next().is_none()).map(|last| self.absolute(last));
        let database = project.database.as_ref().zip(last_file);
        let from_database = database.map(|(database, last)| database.options(&last, files)).transpose()?.flatten();
        let from_host: Vec<_> = sources.host_options().collect();
        let common = from_host.iter().chain(&from_database).chain(sections.iter().flat_map(|section| &section.options));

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
                    let (for_target, settings) = self.settings(project, for_target, files).map_err(blame)?;
                    programs.push(Program {
                        sources: sources.clone(),
                        variant: variant.name(),
                        device: device.map(|device| device.name.clone()),
                        offload: request.has_offloads().then(|| settings.options.as_offload()),
                        settings_files: settings_files.clone(),
                        settings,
                        request: for_target,
                    });
                }
            }
        }
        Ok(programs)
    }

    /// Adds the sources of `entry`, which lie below `root`, with `matched` in the place of its pattern.
    fn add_source_lists<'p>(
        &self,
        entry: &'p ProgramEntry,
        root: &Path,
        matched: Option<&Path>,
        files: &dyn FileProvider,
        lists: &mut Vec<(SourceList, Option<&'p ProgramEntry>)>,
    ) -> Result<(), Error> {
        let mut members: Vec<_> =
            entry.files.iter().map(PathBuf::as_path).zip(entry.strings.iter().map(Option::as_deref)).collect();
        let (mut name, mut main) = (entry.name.clone(), members.len().saturating_sub(1));
        if let Some((&(index, _), matched)) = entry.pattern.as_ref().zip(matched) {
            members.insert(index, (matched, None));
            name = name.map(|name| format!("{name}-{}", matched.file_stem().unwrap_or_default().display()).into());
            main = index;
        }
        let mut choices = Vec::from_iter(entry.prelude.clone().map(|prelude| vec![Input::Text(prelude)]));
        main += choices.len();
        for (file, string) in members {
            let (path, at) = (root.join(file), || entry.location.clone());
            let inputs = self.alternatives(&path, string, files).map_err(|error| error.at(at()))?;
            if inputs.is_empty() || inputs.len() > 1 && choices.iter().any(|earlier| earlier.len() > 1) {
                let message = format!("this does not say which string of `{}` is meant", path.display());
                return Err(Error::new(message).with_help("write `FILE#NAME`").at(at()));
            }
            choices.push(inputs);
        }
        let varying = choices.iter().position(|inputs| inputs.len() > 1).unwrap_or(main);
        let list = |choice: usize| {
            let inputs: Vec<_> =
                choices.iter().map(|inputs| inputs.get(choice).unwrap_or(&inputs[0]).clone()).collect();
            SourceList { name: name.clone(), main_file: inputs[main].path().clone(), string: None, inputs }
        };
        let mut new: Vec<_> = (0..choices[varying].len()).map(list).collect();
        SourceList::label(&mut new, varying);
        lists.extend(new.into_iter().map(|list| (list, Some(entry))));
        Ok(())
    }
}

fn device_reports(request: &Request) -> impl Iterator<Item = PathBuf> {
    let reports = request.devices.iter().filter(|value| Device::built_in(value).is_none());
    reports.map(|value| Device::split_number(value).0.into())
}
