//! Reads the logs that the layer leaves.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::device::{self, number};
use super::document::Device;
use crate::layer::protocol::{BINARY, BUILD, BY_VALUE, LAUNCH, LINK, LOADED, LOG_EXTENSION, SIZE_ONLY, SOURCE};
use crate::project::Error;
use crate::source::{FileProvider, Text};

/// What the processes of one run have done.
#[derive(Debug, Default)]
pub struct Run {
    /// Whether any of them loaded the layer.
    pub has_loaded_layer: bool,
    /// How many programs they created from binaries.
    pub binaries: usize,
    pub(super) builds: BTreeMap<Build, Observed>,
}

/// What a compiler was given.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Build {
    /// The strings, joined.
    pub source: Text,
    pub options: String,
    /// The host's current folder.
    pub folder: PathBuf,
    /// The embedded headers of `clCompileProgram`.
    pub headers: Vec<(String, Text)>,
}

#[derive(Debug, Default)]
pub struct Observed {
    /// Whether any driver accepted it.
    pub has_succeeded: bool,
    pub devices: Vec<Device>,
    pub launches: Vec<Launch>,
}

#[derive(Clone, Debug)]
pub struct Launch {
    pub kernel: String,
    /// Empty if the host left it to the runtime.
    pub work_group_size: Vec<u64>,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Copy, Debug)]
pub enum Argument {
    Unknown,
    /// Zero-extended. It may be a handle or a float.
    Value(u64),
    SizeOnly(u64),
}

/// What is known of a program object.
#[derive(Default)]
struct Object {
    source: Option<Text>,
    /// What its kernels come from: its last build, or those of the inputs of its link.
    builds: Vec<Build>,
}

impl Run {
    pub fn read(folder: &Path, files: &dyn FileProvider) -> Result<Self, Error> {
        let entries = files.list(folder).map_err(|error| Error::unreadable(folder, error))?;
        let mut names: Vec<_> = entries.into_iter().map(|(name, _)| PathBuf::from(name)).collect();
        let mut run = Self { has_loaded_layer: names.iter().any(|name| name == LOADED), ..Self::default() };
        names.retain(|name| name.extension().is_some_and(|extension| extension == LOG_EXTENSION));
        names.sort();
        let paths = names.iter().map(|name| folder.join(name));
        let logs = paths.map(|path| files.read(&path).map_err(|error| Error::unreadable(&path, error)));
        let logs = logs.collect::<Result<Vec<_>, _>>()?;

        // A header may be created after the program that includes it.
        let source =
            |log| items(log).map(list).find_map(|event| Some(Arc::new(event.strip_prefix(&[SOURCE])?.concat())));
        let names = names.iter().map(|name| name.as_os_str().as_encoded_bytes());
        let objects =
            names.clone().zip(&logs).map(|(name, log)| (name, Object { source: source(log), builds: Vec::new() }));
        let mut objects = objects.collect();
        names.zip(&logs).for_each(|(name, log)| run.add_log(name, log, &mut objects));
        Ok(run)
    }

    pub fn is_empty(&self) -> bool {
        self.builds.is_empty()
    }

    fn add_log(&mut self, name: &[u8], log: &[u8], objects: &mut BTreeMap<&[u8], Object>) {
        let (mut builds, mut launches) = (Vec::new(), Vec::new());
        for event in items(log).map(list) {
            match event[..] {
                [BINARY] => self.binaries += 1,
                [LINK, ref inputs @ ..] => {
                    builds =
                        inputs.iter().filter_map(|input| objects.get(input)).flat_map(|it| it.builds.clone()).collect();
                }
                [BUILD, status, options, folder, headers, ref devices @ ..] => {
                    let Some(source) = objects[name].source.clone() else { continue };
                    let header = |&[name, log]: &[&[u8]; 2]| Some((text(name), objects.get(log)?.source.clone()?));
                    let headers = list(headers).as_chunks().0.iter().filter_map(header).collect();
                    let build = Build { source, options: text(options), folder: text(folder).into(), headers };
                    let observed = self.builds.entry(build.clone()).or_default();
                    observed.has_succeeded |= number(status) == Some(0);
                    for device in devices.iter().map(|answers| device::decode(&list(answers))) {
                        observed.devices.extend(Some(device).filter(|device| !observed.devices.contains(device)));
                    }
                    builds = vec![build];
                }
                [LAUNCH, kernel, _global_size, work_group_size, ref arguments @ ..] => launches.push(Launch {
                    kernel: text(kernel),
                    work_group_size: work_group_size.chunks(size_of::<u64>()).filter_map(number).collect(),
                    arguments: arguments
                        .iter()
                        .map(|bytes| Argument::decode(bytes).unwrap_or(Argument::Unknown))
                        .collect(),
                }),
                _ => {}
            }
            // A build's callback may launch a kernel before the build is logged.
            if !builds.is_empty() && !launches.is_empty() {
                for build in &builds {
                    self.builds
                        .get_mut(build)
                        .into_iter()
                        .for_each(|observed| observed.launches.extend_from_slice(&launches));
                }
                launches.clear();
            }
        }
        objects.get_mut(name).into_iter().for_each(|object| object.builds = std::mem::take(&mut builds));
    }
}

impl Argument {
    fn decode(bytes: &[u8]) -> Option<Self> {
        match bytes.split_first()? {
            (&BY_VALUE, value) => number(value).map(Self::Value),
            (&SIZE_ONLY, size) => number(size).map(Self::SizeOnly),
            _ => None,
        }
    }
}

/// The items of a list. One that a killed process left unfinished is ignored.
fn items(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, rest) = bytes.split_first_chunk()?;
        let item;
        (item, bytes) = rest.split_at_checked(u64::from_ne_bytes(*length).try_into().ok()?)?;
        Some(item)
    })
}

fn list(bytes: &[u8]) -> Vec<&[u8]> {
    items(bytes).collect()
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}
