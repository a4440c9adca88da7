//! The rule that tells Make and Ninja which files a build has read.

use std::path::{Path, PathBuf};

use crate::cli::Failure;

#[derive(Debug, clap::Args)]
#[group(id = "depfiles")]
pub struct Arguments {
    /// Write a depfile, named as the output with .d; also spelled -MD
    #[arg(long)]
    dependencies: bool,
    /// Write only the depfile, to standard output unless -MF or -o names a file; also spelled -M and -MM
    #[arg(long, conflicts_with_all = ["text", "bundle"])]
    pub only_dependencies: bool,
    /// Write a depfile with this name; also spelled -MF
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// The target of the depfile's rule, in the syntax of Make, instead of the outputs; also spelled -MT
    #[arg(long, value_name = "TARGET")]
    depfile_target: Vec<String>,
    /// The same, but escaped for Make; also spelled -MQ
    #[arg(long, value_name = "TARGET")]
    quoted_depfile_target: Vec<PathBuf>,
    /// Give each header an empty rule, so that Make goes on when it is deleted; also spelled -MP
    #[arg(long)]
    phony_headers: bool,
}

impl Arguments {
    /// The depfile for `output`, if one is asked for.
    pub fn path(&self, output: &Path) -> Result<Option<PathBuf>, Failure> {
        let (message, help) = match &self.depfile {
            Some(path) => return Ok(Some(path.clone())),
            None if self.only_dependencies => return Ok(Some(output.into())),
            None if self.dependencies && output != "-" => return Ok(Some(output.with_extension("d"))),
            None if self.dependencies => ("`-MD` has no output file to name the depfile after", "name it with `-MF`"),
            None if self.phony_headers || self.has_targets() => ("there is no depfile", "add `-MD`"),
            None => return Ok(None),
        };
        Err(Failure::new(message, Some(help.into())))
    }

    fn has_targets(&self) -> bool {
        !self.depfile_target.is_empty() || !self.quoted_depfile_target.is_empty()
    }

    /// One input stands on each line.
    pub fn text(&self, outputs: &[&Path], source: Option<&Path>, others: &[&Path]) -> Result<Vec<u8>, Failure> {
        let all = |paths: &[&Path]| paths.iter().map(|path| escaped(path)).collect::<Result<Vec<_>, _>>();
        let quoted: Vec<_> = self.quoted_depfile_target.iter().map(PathBuf::as_path).collect();
        let mut targets: Vec<_> = self.depfile_target.iter().map(|target| target.clone().into_bytes()).collect();
        targets.extend(all(if self.has_targets() { &quoted } else { outputs })?);
        let mut text = targets.join(&b' ');
        text.push(b':');
        let others = all(others)?;
        for input in all(source.as_slice())?.iter().chain(&others) {
            text.extend(b" \\\n  ".iter().chain(input));
        }
        text.push(b'\n');
        for header in others.iter().filter(|_| self.phony_headers) {
            text.extend(header.iter().chain(b":\n"));
        }
        Ok(text)
    }
}

/// A backslash stands for itself, except in a run that ends at an escaped character.
fn escaped(path: &Path) -> Result<Vec<u8>, Failure> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if bytes.iter().any(u8::is_ascii_control) || bytes.ends_with(b"\\") {
        return Err(Failure::new(format!("a depfile cannot hold the name `{}`", path.display()), None));
    }
    let mut text = Vec::with_capacity(bytes.len());
    for (position, &byte) in bytes.iter().enumerate() {
        match byte {
            b'$' => text.push(b'$'),
            b':' if cfg!(windows) && position == 1 => {}
            b' ' | b'#' | b':' => {
                text.extend(bytes[..position].iter().rev().take_while(|&&before| before == b'\\').chain(b"\\"));
            }
            _ => {}
        }
        text.push(byte);
    }
    Ok(text)
}
