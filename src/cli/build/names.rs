//! The names of the output files.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::stage::{Artifact, Goal};
use super::{Arguments, Failure, console};
use crate::base::{OrderedMap, OrderedSet, list};
use crate::cli::disk::STDIN;
use crate::driver::{Encoding, Listing};
use crate::project::{Compiled, Program};
use crate::source::without_dots;
use crate::target::{Device, Format};

/// A program in one variant and for one device. Its outputs are written together or not at all.
pub struct OutputSet<'a> {
    /// One for each entry of `--offload`.
    pub targets: &'a [Compiled<Artifact>],
    /// The path that the others are derived from.
    pub base: PathBuf,
    /// One for each target, or the bundle's.
    pub paths: Vec<PathBuf>,
}

impl Arguments {
    /// Groups the compiled programs, and names their outputs.
    pub(super) fn output_sets<'a>(&self, compiled: &'a [Compiled<Artifact>]) -> Result<Vec<OutputSet<'a>>, Failure> {
        let mut sets = Vec::new();
        for group in compiled.chunk_by(|a, b| Arc::ptr_eq(&a.program.sources, &b.program.sources)) {
            let first = &group[0].program;
            let has_variants = group.iter().any(|it| it.program.variant != first.variant);
            let has_devices = group.iter().any(|it| it.program.device != first.device);
            for targets in
                group.chunk_by(|a, b| a.program.variant == b.program.variant && a.program.device == b.program.device)
            {
                let program = &targets[0].program;
                let variant = program.variant.as_deref().filter(|_| has_variants);
                let device = program.device.as_deref().filter(|_| has_devices).map(device_label);
                let base = self.base_path(
                    program,
                    [program.sources.string.as_deref(), variant, device.as_deref()].into_iter().flatten(),
                );
                sets.push(OutputSet { targets, paths: self.paths(&base, targets)?, base });
            }
        }
        self.check_distinct(&sets)?;
        Ok(sets)
    }

    /// The file that `-o` names, if it names no folder. Under `-M` that is the depfile.
    pub(super) fn output_file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|_| self.output_folder().is_none())
    }

    pub(super) fn output_folder(&self) -> Option<&Path> {
        let is_folder = |path: &&Path| path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        self.output.as_deref().filter(|path| *path != "-" && (is_folder(path) || self.path.is_dir()))
    }

    fn base_path<'a>(&self, program: &Program, labels: impl Iterator<Item = &'a str>) -> PathBuf {
        let (sources, goal) = (&program.sources, self.goal());
        let is_printed = matches!(goal, Goal::Preprocess(_)) || *sources.main_file == *STDIN;
        match self.output_file() {
            _ if goal == Goal::Preprocess(Listing::Nothing) => {}
            Some(file) => return file.into(),
            None if is_printed && self.output.is_none() => return "-".into(),
            None => {}
        }
        // A folder's outputs mirror its subfolders.
        let main_file = absolute(&sources.main_file);
        let below = main_file.parent().and_then(|parent| parent.strip_prefix(absolute(&self.path)).ok());
        let mut name = match &sources.name {
            Some(name) => portable(name),
            None if *sources.main_file == *STDIN => "stdin".into(),
            None => below.unwrap_or(Path::new("")).join(main_file.file_stem().unwrap_or_default()).into(),
        };
        labels.for_each(|label| name.extend(["-".into(), portable(label)]));
        name.push(format!(".{}", self.extension(program)));
        self.output_folder().unwrap_or(Path::new("")).join(name)
    }

    /// Under `--offload`, `blur.bc` becomes `blur-gfx1030.bc` and `blur-spirv64.spv`.
    fn paths(&self, base: &Path, targets: &[Compiled<Artifact>]) -> Result<Vec<PathBuf>, Failure> {
        let path = |Compiled { program, .. }: &Compiled<Artifact>| match (program.offload, base.file_stem()) {
            (None, _) => Ok(base.into()),
            (Some(target), Some(stem)) if base != "-" => {
                let ending = format!("-{target}.{}", self.extension(program));
                Ok(base.with_file_name(OsString::from_iter([stem, ending.as_ref()])))
            }
            _ => {
                let help = "start their names with `-o FOLDER/NAME`, or write one file with `--bundle`";
                Err(Failure::new("`--offload` writes one file for each target", Some(help.into())))
            }
        };
        if self.bundle { Ok(vec![base.into()]) } else { targets.iter().map(path).collect() }
    }

    fn extension(&self, program: &Program) -> &'static str {
        match (self.goal(), program.settings.options.target.format) {
            (Goal::Preprocess(Listing::Tokens { .. } | Listing::Macros), _) => "i",
            _ if self.bundle => "bundle",
            (Goal::Compile(Encoding::Text), Format::Bitcode) => "ll",
            (Goal::Compile(Encoding::Text), Format::SpirV) => "spvasm",
            (_, Format::Bitcode) => "bc",
            (_, Format::SpirV) => "spv",
        }
    }

    /// `-o` does not choose the format, though its extension may suggest so.
    pub(super) fn note_misleading_name(&self, sets: &[&OutputSet]) {
        let outputs = sets.iter().filter(|_| !self.bundle).flat_map(|set| set.targets.iter().zip(&set.paths));
        for (target, path) in outputs {
            let extension = path.extension().and_then(|extension| extension.to_str());
            let advice = match (target.program.settings.options.target.format, extension) {
                (Format::Bitcode, Some("spv" | "spvasm")) => "LLVM IR; for SPIR-V, pass `--target=spirv64`",
                (Format::SpirV, Some("bc" | "ll")) => "SPIR-V; for LLVM IR, pass `--target=spir64`",
                _ => continue,
            };
            console::note(&format!("`{}` holds {advice}", path.display()));
        }
    }

    /// Refuses two outputs in one file. Names that differ only in case count as one, as they do on some file systems.
    fn check_distinct(&self, sets: &[OutputSet]) -> Result<(), Failure> {
        let mut owners = OrderedMap::default();
        for set in sets {
            for path in &set.paths {
                let Some(other) = owners.insert(path.as_os_str().to_ascii_lowercase(), set) else { continue };
                let [first, second] = [other, set].map(|set| set.targets[0].program.describe());
                let message = format!("{first} and {second} would both be written to `{}`", path.display());
                let help =
                    if self.output_file().is_some() || path == "-" { how_to_choose(sets) } else { RENAME.into() };
                return Err(Failure::new(message, Some(help)));
            }
        }
        Ok(())
    }
}

pub fn absolute(path: &Path) -> PathBuf {
    without_dots(&std::path::absolute(path).unwrap_or_default())
}

const RENAME: &str = "give one of them another name, in a `[[programs]]` table";

fn how_to_choose(sets: &[OutputSet]) -> String {
    let differ = |choice: fn(&Program) -> &Option<Arc<str>>| {
        sets.iter().map(|set| choice(&set.targets[0].program)).collect::<OrderedSet<_>>().len() > 1
    };
    let has_config = sets.iter().any(|set| !set.targets[0].program.settings_files.is_empty());
    let ways = [
        differ(|program| &program.variant).then_some("pick one with `--variant`"),
        differ(|program| &program.device).then_some("pick one with `--device`"),
        Some("build all into a folder with `-o FOLDER/`"),
        has_config.then_some("ignore the config with `--no-config`"),
    ];
    list(ways.into_iter().flatten().map(str::to_owned), "or")
}

/// `reports/laptop.json#2` becomes `laptop-2`.
fn device_label(name: &str) -> String {
    let (path, number) = Device::split_number(name);
    let stem =
        Path::new(path).file_stem().filter(|_| Device::is_file(name)).map_or(path.into(), |it| it.to_string_lossy());
    number.map_or_else(|| stem.to_string(), |number| format!("{stem}-{number}"))
}

/// `name` as a part of a file's name, on any system.
fn portable(name: &str) -> OsString {
    name.replace(|letter: char| !letter.is_alphanumeric() && !"._-+=".contains(letter), "_").into()
}
