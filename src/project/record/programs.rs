//! From the entries of a record to programs.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::document::{self, Entry, Part};
use super::{Record, Template};
use crate::base::OrderedSet;
use crate::layer::device;
use crate::options::{Launch, Request};
use crate::project::config::{Choice, Layer, ProgramEntry, Section};
use crate::project::workspace::relative;
use crate::project::{Error, Input, Program, Project, RECORD, SourceList, Workspace};
use crate::source::{EmbeddedHeader, FileProvider, Text};

/// A record, and the indices of some of its entries.
type Selection = (Arc<Record>, Vec<usize>);

impl Workspace {
    /// The recorded programs that have `file` among their sources, or all if it is the record, in groups with the same
    /// sources. Takes out of `lists` what they check better: a file or string that would be compiled alone.
    pub(in crate::project) fn recorded_programs(
        &mut self,
        project: &Project,
        file: &Path,
        lists: &mut Vec<(SourceList, Option<&ProgramEntry>)>,
        files: &dyn FileProvider,
    ) -> Result<Vec<Vec<Program>>, Error> {
        let Some((record, indices)) = self.recorded_entries(file, files)? else { return Ok(Vec::new()) };
        let mut groups = Vec::new();
        for entry in indices.into_iter().map(|index| &record.entries[index]) {
            let sources = self.recorded_sources(&record, entry, files)?;
            let home = self.project(&sources.main_file, files)?;
            if !self.within(&home, &sources.main_file).is_some_and(|inner| home.config.exclude.matches(&inner)) {
                groups.push(self.configure_recorded(&record, entry, sources, &home, files)?);
            }
        }
        let recorded = groups.iter().filter_map(|group| group.first()).flat_map(|it| it.sources.strings());
        let recorded: OrderedSet<_> = recorded.map(|string| &string.source.text).collect();
        let is_recorded = |input: &Input| match input {
            Input::String(own) => recorded.contains(&own.source.text),
            _ => file.ends_with(RECORD) || !groups.is_empty(),
        };
        lists.retain(|(list, entry)| {
            let has_variants = self.sections(project, list).iter().any(|section| section.variants.is_some());
            entry.is_some() || has_variants && !file.ends_with(RECORD) || !list.inputs.iter().all(is_recorded)
        });
        Ok(groups)
    }

    /// The record above `file`, and the indices of its entries that `file` stands for, if there are any.
    pub(in crate::project) fn recorded_entries(
        &mut self,
        file: &Path,
        files: &dyn FileProvider,
    ) -> Result<Option<Selection>, Error> {
        let Some(record) = self.record(file, files)? else { return Ok(None) };
        let inner = relative(&self.absolute(file), &self.absolute(record.folder()));
        let indices = if inner == *RECORD {
            Some((0..record.entries.len()).collect())
        } else {
            record.members.get(&inner).cloned()
        };
        Ok(indices.map(|indices| (record, indices)))
    }

    pub(super) fn recorded_sources(
        &self,
        record: &Record,
        entry: &Entry,
        files: &dyn FileProvider,
    ) -> Result<SourceList, Error> {
        let inputs = entry.sources.iter().map(|part| self.resolve(record, entry, part, files));
        let inputs = inputs.collect::<Result<Vec<_>, _>>()?;
        let main = inputs.iter().rfind(|input| !matches!(input, Input::Text(_)));
        let main_file = main.map_or(&record.file.path, Input::path).clone();
        Ok(SourceList { name: Some(entry.name.as_str().into()), main_file, string: None, inputs })
    }

    /// Today's text of a part.
    pub(super) fn resolve(
        &self,
        record: &Record,
        entry: &Entry,
        part: &Part,
        files: &dyn FileProvider,
    ) -> Result<Input, Error> {
        let input = match part {
            Part::File { file, replacements } => {
                let path: Arc<Path> = record.folder().join(file).into();
                let mut template = Template { path: path.clone(), replacements: Default::default() };
                for (name, parts) in replacements {
                    let inputs = parts.iter().map(|part| self.resolve(record, entry, part, files));
                    template.replacements.insert(name.clone(), inputs.collect::<Result<_, _>>()?);
                }
                match files.metadata(&path) {
                    Ok(_) if replacements.is_empty() => Ok(Input::File(path)),
                    Ok(_) => Ok(Input::Template(template)),
                    Err(error) => Err(Error::unreadable(&path, error)),
                }
            }
            Part::String { file, string, occurrence: None } => {
                self.named_string(&record.folder().join(file), string, files).map(Input::String)
            }
            Part::String { file, string, occurrence: Some(occurrence) } => {
                let strings = self.host_strings(&record.folder().join(file), files)?;
                let found = strings.and_then(|all| all.labelled(string).nth(occurrence.wrapping_sub(1)).cloned());
                found
                    .map(Input::String)
                    .ok_or_else(|| Error::new(format!("`{file}` has fewer strings named `{string}`")))
            }
            Part::Stored { text } => {
                record.stored_text(text).map(Input::Text).ok_or_else(|| Error::new(format!("it has no text `{text}`")))
            }
        };
        input.map_err(|error| record.outdated(entry, &error.message))
    }

    /// One program for each of the entry's devices. `project` adds its warning options, and its devices replace those.
    pub(super) fn configure_recorded(
        &mut self,
        record: &Record,
        entry: &Entry,
        sources: SourceList,
        project: &Project,
        files: &dyn FileProvider,
    ) -> Result<Vec<Program>, Error> {
        let (mut configured, mut devices) = (Request::default(), None);
        for section in self.sections(project, &sources) {
            section.options.iter().for_each(|layer| configured.overlay(&layer.request));
            devices = section.devices.clone().or(devices);
        }
        // The record has all that the host gives to the compiler.
        (configured.version, configured.macros, configured.forced_includes) = Default::default();

        let (mut request, _) = Request::from_host(&entry.options);
        request.rebase_paths(record.folder());
        for (name, part) in &entry.headers {
            let input = self.resolve(record, entry, part, files)?;
            let (mut path, mut contents) = (input.path().clone(), None);
            if !matches!(input, Input::File(_)) {
                let (source, _) = input.read(&[], files)?;
                contents = Some((source.text, source.origin));
                // The preprocessor tells headers apart by their paths.
                path = path.join(name.replace(['/', '\\', ':'], "_")).into();
            }
            request.embedded_headers.push(EmbeddedHeader { name: name.clone(), path, contents });
        }
        let launches = entry.launches.iter();
        request.launches = launches.map(|(kernel, all)| (kernel.clone(), all.iter().map(launch).collect())).collect();
        request.launches.overlay(project.config.launches.clone());

        let devices =
            devices.map_or_else(|| entry.devices.iter().map(|name| record.device(entry, name)).collect(), Ok)?;
        let options = [configured, request].map(|request| Layer { request, location: None }).into();
        let section = Section { options, variants: None, devices: Some(devices) };
        let programs = self.configure(&Project::default(), sources, Some(&section), &WithDevices { record, files });
        let mut programs = programs.map_err(|error| match error.location {
            None => Error { message: format!("for the recorded program `{}`: {}", entry.name, error.message), ..error },
            Some(_) => error,
        })?;
        for program in &mut programs {
            let own = program.settings_files.iter().filter(|path| **path != *record.file.path).cloned();
            program.settings_files = project.files().chain([record.file.path.to_path_buf()]).chain(own).collect();
        }
        Ok(programs)
    }
}

impl Record {
    fn outdated(&self, entry: &Entry, cause: &str) -> Error {
        Error::new(format!("cannot use the program `{}` of `{}`: {cause}", entry.name, self.file.path.display()))
            .with_help("run `clspir record` again, which drops the programs whose sources are gone")
    }

    /// The device as `--device=RECORD#N`, which [`WithDevices`] serves.
    fn device(&self, entry: &Entry, name: &str) -> Result<Choice, Error> {
        let number = self.devices.keys().position(|known| known == name);
        let number = number.ok_or_else(|| self.outdated(entry, &format!("it has no device `{name}`")))?;
        let request = Request { devices: vec![format!("{}#{number}", self.file.path.display())], ..Request::default() };
        Ok(Choice { name: name.into(), options: Layer { request, location: None } })
    }
}

/// `files`, where the record reads as a report of its devices.
struct WithDevices<'a> {
    record: &'a Record,
    files: &'a dyn FileProvider,
}

impl FileProvider for WithDevices<'_> {
    fn read(&self, path: &Path) -> io::Result<Text> {
        if *path == *self.record.file.path {
            return Ok(Arc::new(device::clinfo(self.record.devices.values()).into()));
        }
        self.files.read(path)
    }
}

fn launch(recorded: &document::Launch) -> Launch {
    Launch {
        work_group_size: recorded.work_group_size,
        arguments: recorded.arguments.clone().into_iter().collect(),
        local_sizes: recorded.local_sizes.clone().into_iter().collect(),
    }
}
