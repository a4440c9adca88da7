//! The options that a build system left for clang's tools.
//!
//! These files are written for another compiler, often for the host's code as well. So what is no option of OpenCL C
//! is passed over.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::config::Layer;
use super::{COMPILE_COMMANDS, COMPILE_FLAGS, Error, Location, read_text};
use crate::base::OrderedMap;
use crate::driver::rules;
use crate::options::Request;
use crate::source::{FileProvider, without_dots};

#[derive(Debug)]
pub enum Database {
    /// `compile_flags.txt`: one word a line, for all files.
    Flags(PathBuf, Layer),
    /// `compile_commands.json`, by the absolute path of each source.
    Commands(PathBuf, OrderedMap<PathBuf, Command>),
}

#[derive(Debug, Deserialize)]
pub struct Command {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

impl Database {
    /// The one in `folder`, which is absolute. `named` is the same folder as messages name it.
    pub fn read(folder: &Path, named: &Path, files: &dyn FileProvider) -> Result<Option<Self>, Error> {
        let [commands, flags] = [COMPILE_COMMANDS, COMPILE_FLAGS].map(|name| named.join(name));
        match read_text(&commands, files)? {
            Some(text) => Self::commands(&commands, &text, folder).map(Some),
            None => read_text(&flags, files)?.map(|text| Self::flags(&flags, &text)).transpose(),
        }
    }

    pub fn path(&self) -> &Path {
        let (Self::Flags(path, _) | Self::Commands(path, _)) = self;
        path
    }

    fn flags(path: &Path, text: &str) -> Result<Self, Error> {
        let words = text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from);
        let location = Some(Location { path: path.into(), line: 1 });
        Ok(Self::Flags(path.into(), layer(words, path.parent().unwrap_or(path), location)?))
    }

    /// `folder` is the absolute path of the folder of `path`.
    fn commands(path: &Path, text: &str, folder: &Path) -> Result<Self, Error> {
        let commands: Vec<Command> = serde_json::from_str(text)
            .map_err(|error| Error::new(error.to_string()).at(Location { path: path.into(), line: error.line() }))?;
        let mut by_source = OrderedMap::default();
        for mut command in commands {
            command.directory = folder.join(&command.directory);
            by_source.entry(without_dots(&command.directory.join(&command.file))).or_insert(command);
        }
        Ok(Self::Commands(path.into(), by_source))
    }

    /// The options for the source at an absolute path.
    pub fn options(&self, source: &Path) -> Result<Option<Layer>, Error> {
        let (path, entry) = match self {
            Self::Flags(_, layer) => return Ok(Some(layer.clone())),
            Self::Commands(path, commands) => (path, commands.get(source)),
        };
        let Some(entry) = entry else { return Ok(None) };
        let words = entry.arguments.clone().or_else(|| shlex::split(entry.command.as_ref()?)).ok_or_else(|| {
            let file = entry.file.display();
            Error::unreadable(path, format!("`{file}` has neither `arguments` nor a well-quoted `command`"))
        })?;
        layer(words, &entry.directory, None).map(Some)
    }
}

/// The options among `words`, whose paths start at `folder`.
fn layer(words: impl IntoIterator<Item = String>, folder: &Path, location: Option<Location>) -> Result<Layer, Error> {
    let mut request = Request::parse(understood(words)).map_err(|error| Error::from(error).at(location.clone()))?;
    request.rebase_paths(folder);
    Ok(Layer { request, location })
}

/// Those of clang's words that mean something here. A mistake in an option of OpenCL is kept, to be reported.
fn understood(words: impl IntoIterator<Item = String>) -> Vec<String> {
    let (mut words, mut kept) = (words.into_iter().filter(|word| word != "-Xclang"), Vec::new());
    while let Some(word) = words.next() {
        let mut option = vec![word.clone()];
        let outcome = Request::default().take(&word, &mut words.by_ref().inspect(|value| option.push(value.clone())));
        let is_ours = match word.strip_prefix("-W") {
            Some("all" | "extra" | "error") => true,
            Some(name) => {
                let name = name.trim_start_matches("no-").trim_start_matches("error=");
                rules().any(|rule| rule.name == name)
            }
            None => outcome.unwrap_or(word.starts_with("-cl-")),
        };
        if is_ours {
            kept.extend(option);
        }
    }
    kept
}
