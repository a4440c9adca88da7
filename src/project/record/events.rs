//! From the layer's events to builds, each with its launches.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::layer::Logs;
use crate::layer::device::{self, Device, number};
use crate::layer::protocol::{BUILD, BY_VALUE, LAUNCH, LINK, SIZE_ONLY, SOURCE, decode};
use crate::source::Text;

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

/// The distinct builds from source.
pub fn builds(logs: &Logs) -> BTreeMap<Build, Observed> {
    let source = |events: Vec<Vec<&[u8]>>| Some(Arc::new(events.first()?.strip_prefix(&[SOURCE])?.concat()));
    let sources: BTreeMap<_, _> = logs.iter().filter_map(|(name, events)| Some((name, source(events)?))).collect();
    let mut all = BTreeMap::<Build, Observed>::new();
    // For each program object, what its kernels come from: its last build, or those of the inputs of its link.
    let mut origins = BTreeMap::<&[u8], Vec<Build>>::new();
    for (name, events) in logs.iter() {
        let (mut builds, mut launches) = (Vec::new(), Vec::new());
        for event in events {
            match event[..] {
                [LINK, ref inputs @ ..] => {
                    builds = inputs.iter().filter_map(|input| origins.get(input)).flatten().cloned().collect()
                }
                [BUILD, status, options, folder, headers, ref devices @ ..] => {
                    let Some(source) = sources.get(name).cloned() else { continue };
                    let header = |&[name, log]: &[&[u8]; 2]| Some((text(name), sources.get(log)?.clone()));
                    let headers = decode(headers).as_chunks().0.iter().filter_map(header).collect();
                    let build = Build { source, options: text(options), folder: text(folder).into(), headers };
                    let observed = all.entry(build.clone()).or_default();
                    observed.has_succeeded |= number(status) == Some(0);
                    for device in devices.iter().map(|answers| device::decode(answers)) {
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
                    all.get_mut(build).into_iter().for_each(|observed| observed.launches.extend_from_slice(&launches));
                }
                launches.clear();
            }
        }
        origins.insert(name, builds);
    }
    all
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

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}
