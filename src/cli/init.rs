//! `clspir init`

use std::ffi::OsString;
use std::fmt::Write;
use std::io;
use std::path::{Path, PathBuf};

use super::{Disk, Failure, Status, check, output};
use crate::options::Request;
use crate::project::{CONFIG, HostMacro, IncludeGraph, Overrides, Workspace};
use crate::report::printable;
use crate::source::{FileKind, FileProvider, Metadata, Text};

const OPENING: &str = "\
# Settings for clspir. Paths start at this folder, and patterns are as in .gitignore.

# What the host passes to clBuildProgram.
options = [
";

const CLOSING: &str = r##"]

# devices = ["minimal-1.2", "nvidia"]
# exclude = ["third_party/"]
# concatenations = [["common.cl", "kernels/*.cl"]]

# [variants]
# single = "-D REAL=float"
# double = "-D REAL=double"

# [lints]
# unused-variable = "warning"

# [[files]]
# match = "fft*.cl"
# options = "-D RADIX=4"

# [[programs]]
# name = "blur"
# files = ["common.cl", "blur.cl"]
# prelude = "#define RADIUS 3"
"##;

#[derive(clap::Args)]
pub struct Arguments {
    /// The project's folder
    #[arg(default_value = ".")]
    folder: PathBuf,
}

/// The disk with an empty config in `folder`. Like the one to be written, it hides the settings above that folder.
struct WithEmptyConfig {
    /// From [`FileProvider::identity`].
    folder: PathBuf,
}

impl FileProvider for WithEmptyConfig {
    fn read(&self, path: &Path) -> io::Result<Text> {
        let is_new = path.ends_with(CONFIG) && Disk.identity(&path.with_file_name(".")) == self.folder;
        if is_new { Ok(Text::default()) } else { Disk.read(path) }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        Disk.identity(path)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        Disk.metadata(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        Disk.list(folder)
    }
}

/// `options` are the words of `request`, which become the config's.
pub fn run(Arguments { folder }: &Arguments, request: Request, options: &[String]) -> Result<Status, Failure> {
    let path = folder.join(CONFIG);
    if path.symlink_metadata().is_ok() {
        return Err(Failure::new(
            format!("`{}` exists already", path.display()),
            Some("edit it, or delete it first".into()),
        ));
    }
    if folder != "." && !options.is_empty() {
        return Err(Failure::new(
            "the paths in options would start at another folder",
            Some("run `init` in the project's folder".into()),
        ));
    }
    let files = &WithEmptyConfig { folder: Disk.identity(folder) };
    let graph = IncludeGraph::new(&mut Workspace::new(Overrides::default(), files), folder, files)?;
    let mut macros = Vec::new();
    if graph.sources().next().is_some() {
        let given = request.macros.clone();
        let overrides = Overrides { request: Request { error_limit: Some(0), ..request }, ..Overrides::default() };
        macros = graph.host_macros(&check::check(std::slice::from_ref(folder), overrides, files)?, files);
        macros.retain(|found| given.iter().all(|option| option.name() != found.name));
    }

    let (mut config, mut said) = (OPENING.to_owned(), format!("Wrote {}.\n", printable(&path.to_string_lossy())));
    options.iter().for_each(|word| _ = writeln!(config, "  {},", toml::Value::from(word.as_str())));
    for group in macros.chunk_by(|a, b| a.is_optional == b.is_optional) {
        let (heading, value) = match group[0].is_optional {
            false => ("Used, but defined nowhere. Give each the value that the host passes:", "="),
            true => ("Tested by a conditional, but defined nowhere. The host may pass these:", ""),
        };
        _ = writeln!(config, "  # {heading}");
        _ = writeln!(said, "\n{heading}");
        let width = group.iter().map(|found| found.name.len()).max().unwrap_or_default();
        for HostMacro { name, location, .. } in group {
            _ = writeln!(config, "  # \"-D{name}{value}\",");
            _ = writeln!(said, "  {name:width$}  {}", printable(location));
        }
    }
    if !macros.is_empty() {
        said += "\nIf the host chooses them at run time, `clspir record -- COMMAND` captures what it passes.\n";
    }
    output::create(&path, (config + CLOSING).as_bytes())?;
    output::print(said).map(|()| Status::Success)
}
