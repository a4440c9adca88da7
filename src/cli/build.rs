//! `clspir build`
//!
//! Every target is compiled before anything is written, so that a failure leaves the earlier outputs.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::{Disk, read_source};
use super::{Failure, Status, console, depfile, output};
use crate::base::OrderedSet;
use crate::driver::{self, Encoding, Listing, Settings, Source};
use crate::emit::bundle;
use crate::options::{Options, Request};
use crate::report::{self, Finding};
use crate::target::{Device, Format};

#[derive(Debug, Default, PartialEq, clap::Args)]
#[command(args_override_self = true)]
pub struct Arguments {
    /// The source; `-` is standard input
    file: PathBuf,
    /// Where to write; `-` is standard output [default: FILE's name with .bc, .ll, .spv or .spvasm, in this folder]
    #[arg(short, long, value_name = "OUT", allow_hyphen_values = true)]
    output: Option<PathBuf>,
    /// Write text instead of a binary
    #[arg(short = 'S')]
    text: bool,
    /// Only preprocess, to standard output unless -o is given
    #[arg(short = 'E')]
    preprocess: bool,
    /// With -E, leave out the line markers
    #[arg(short = 'P', requires = "preprocess")]
    plain: bool,
    /// With -E, print the macros instead; also spelt -dM
    #[arg(long, requires = "preprocess")]
    macros: bool,
    /// Write the targets of --offload as one clang offload bundle
    #[arg(long, conflicts_with_all = ["text", "preprocess"])]
    bundle: bool,
    #[command(flatten)]
    depfile: depfile::Arguments,
    #[command(flatten)]
    style: console::Style,
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Preprocess(Listing),
    Compile(Encoding),
}

/// What compiling for all the targets leaves.
#[derive(Default)]
struct Built {
    /// One for each target that has no errors.
    outputs: Vec<Vec<u8>>,
    /// What several targets find is listed once.
    findings: OrderedSet<Finding>,
    reached_limit: Option<usize>,
    headers: OrderedSet<Arc<Path>>,
    failed: Vec<String>,
}

pub fn run(arguments: &Arguments, request: &Request) -> Result<Status, Failure> {
    let goal = arguments.goal();
    let mut targets = Vec::new();
    for request in request.for_each_target()? {
        let settings = targets.push_mut(Settings::with_files(&request, &Disk)?);
        if matches!(goal, Goal::Compile(_)) {
            settings.options.check_loadable()?;
        }
    }
    let named = arguments.output.clone().unwrap_or_else(|| arguments.default_output(&targets[0].options));
    let destinations = match request.has_offloads() && !arguments.bundle {
        true => targets.iter().map(|target| arguments.offload_output(&named, &target.options)).collect(),
        false => Ok(vec![named.clone()]),
    }?;
    let depfile = arguments.depfile.path(&named)?;
    arguments.check_destinations(&destinations, depfile.as_deref())?;

    let source = read_source(&arguments.file)?;
    let Built { mut outputs, findings, reached_limit, headers, failed } = compile(goal, &targets, &source)?;
    let status = arguments.style.show_findings(&Vec::from_iter(findings), reached_limit);
    if !failed.is_empty() {
        if targets.len() > 1 {
            console::note(&format!("nothing is written, as the build fails for {}", failed.join(", ")));
        }
        return Ok(status);
    }
    if arguments.bundle {
        let ids = targets.iter().map(|target| target.options.as_offload().bundle_id());
        outputs = vec![bundle::write(&Vec::from_iter(ids.zip(outputs.iter().map(Vec::as_slice))))];
    }

    let devices = request.devices.iter().filter(|value| Device::built_in(value).is_none());
    let devices = devices.map(|value| Path::new(Device::split_number(value).0));
    let inputs: Vec<_> = [&source.path].into_iter().chain(&headers).map(|path| &**path).chain(devices).collect();
    let destinations: Vec<_> = destinations.iter().map(PathBuf::as_path).collect();
    let on_disk = (arguments.file != Path::new("-")).then_some(inputs[0]);
    let rule = depfile.as_ref().map(|_| arguments.depfile.text(&destinations, on_disk, &inputs[1..])).transpose()?;
    let results = destinations.iter().copied().zip(outputs.iter().map(Vec::as_slice));
    output::write(&Vec::from_iter(depfile.as_deref().zip(rule.as_deref()).into_iter().chain(results)), &inputs)?;
    Ok(status)
}

fn compile(goal: Goal, targets: &[Settings], source: &Source) -> Result<Built, Failure> {
    let mut built = Built::default();
    for settings in targets {
        let sources = std::slice::from_ref(source);
        let (log, output) = match goal {
            Goal::Preprocess(listing) => {
                let done = driver::preprocess(listing, settings, sources, &Disk)?;
                (done.log, Some(done.text.into_bytes()))
            }
            Goal::Compile(encoding) => {
                let done = driver::build(encoding, settings, sources, &Disk)?;
                (done.checked.log, done.output.map(|output| output.bytes))
            }
        };
        built.findings.extend(report::findings(&log));
        built.reached_limit = built.reached_limit.or(log.reached_limit);
        built.headers.extend(log.cx.sources.dependencies().cloned());
        match output.filter(|_| !log.has_errors()) {
            Some(bytes) => built.outputs.push(bytes),
            None => built.failed.push(format!("`{}`", settings.options.as_offload())),
        }
    }
    Ok(built)
}

impl Arguments {
    fn goal(&self) -> Goal {
        match self {
            Self { macros: true, .. } => Goal::Preprocess(Listing::Macros),
            Self { preprocess: true, .. } => Goal::Preprocess(Listing::Tokens { has_line_markers: !self.plain }),
            Self { text: true, .. } => Goal::Compile(Encoding::Text),
            _ => Goal::Compile(Encoding::Binary),
        }
    }

    fn extension(&self, options: &Options) -> &'static str {
        match (options.target.format, self.text) {
            _ if self.preprocess => "i",
            _ if self.bundle => "bundle",
            (Format::Bitcode, false) => "bc",
            (Format::Bitcode, true) => "ll",
            (Format::SpirV, false) => "spv",
            (Format::SpirV, true) => "spvasm",
        }
    }

    fn default_output(&self, options: &Options) -> PathBuf {
        match self.file.file_name() {
            Some(name) if name != "-" && !self.preprocess => Path::new(name).with_extension(self.extension(options)),
            _ => "-".into(),
        }
    }

    /// `blur.bc` becomes `blur-gfx1030.bc`, or `blur-spirv64.spv`.
    fn offload_output(&self, named: &Path, options: &Options) -> Result<PathBuf, Failure> {
        let is_folder = named.is_dir() || named.to_string_lossy().ends_with(std::path::is_separator);
        let Some(stem) = named.file_stem().filter(|_| named != "-" && !is_folder) else {
            let help = "start their names with `-o FOLDER/NAME`, or write one file with `--bundle`";
            return Err(Failure::new("`--offload` writes one file for each target", Some(help.into())));
        };
        let mut name = stem.to_owned();
        name.push(format!("-{}.{}", options.as_offload(), self.extension(options)));
        Ok(named.with_file_name(name))
    }

    fn check_destinations(&self, outputs: &[PathBuf], depfile: Option<&Path>) -> Result<(), Failure> {
        let prints = outputs.iter().any(|output| output == "-");
        let absolute = |path: &Path| std::path::absolute(path).ok();
        let (message, help) = if prints && self.goal() == Goal::Compile(Encoding::Binary) && io::stdout().is_terminal()
        {
            ("a binary would garble the terminal", "name a file with `-o`, or ask for text with `-S`")
        } else if (prints || depfile.is_some_and(|path| path == "-")) && self.style.takes_stdout() {
            ("this `--format` and the result would both go to standard output", "name a file with `-o`")
        } else if depfile.is_some_and(|path| outputs.iter().any(|output| absolute(output) == absolute(path))) {
            ("the depfile and the result would be the same file", "name another depfile with `-MF`")
        } else {
            return Ok(());
        };
        Err(Failure::new(message, Some(help.into())))
    }
}
