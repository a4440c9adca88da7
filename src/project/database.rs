//! Compilation databases: `compile_commands.json` and `compile_flags.txt`.
//!
//! These files are written for another compiler, often for the host's code as well. So options that do not apply
//! to OpenCL C are ignored.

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
    Flags(PathBuf, Box<Layer>),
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
            None => read_text(&flags, files)?.map(|text| Self::flags(&flags, &text, files)).transpose(),
        }
    }

    pub fn path(&self) -> &Path {
        let (Self::Flags(path, _) | Self::Commands(path, _)) = self;
        path
    }

    fn flags(path: &Path, text: &str, files: &dyn FileProvider) -> Result<Self, Error> {
        let words = text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from);
        let location = Some(Location { path: path.into(), line: 1 });
        Ok(Self::Flags(path.into(), layer(words, path.parent().unwrap_or(path), location, files)?.into()))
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
    pub fn options(&self, source: &Path, files: &dyn FileProvider) -> Result<Option<Layer>, Error> {
        let (path, entry) = match self {
            Self::Flags(_, layer) => return Ok(Some(Layer::clone(layer))),
            Self::Commands(path, commands) => (path, commands.get(source)),
        };
        let Some(entry) = entry else { return Ok(None) };
        let words = entry.arguments.clone().or_else(|| shlex::split(entry.command.as_ref()?)).ok_or_else(|| {
            let file = entry.file.display();
            Error::unreadable(path, format!("`{file}` has neither `arguments` nor a well-quoted `command`"))
        })?;
        layer(words, &entry.directory, None, files).map(Some)
    }
}

/// The options among `words`, whose paths start at `folder`.
fn layer(
    words: impl IntoIterator<Item = String>,
    folder: &Path,
    location: Option<Location>,
    files: &dyn FileProvider,
) -> Result<Layer, Error> {
    let words = expand_response_files(words.into_iter().collect(), folder, files)?;
    let mut request =
        Request::parse(supported_options(words)).map_err(|error| Error::from(error).at(location.clone()))?;
    request.rebase_paths(folder);
    Ok(Layer { request, location })
}

/// Replaces each `@FILE` with the words in that file, which may name others. As in clang, all start at `folder`, and the
/// word stays if there is no such file: CMake names module maps that only a build creates.
fn expand_response_files(
    mut words: Vec<String>,
    folder: &Path,
    files: &dyn FileProvider,
) -> Result<Vec<String>, Error> {
    /// Ends a cycle.
    const MAX_RESPONSE_FILES: usize = 100;
    let (mut next, mut count) = (0, 0);
    while let Some(word) = words.get(next) {
        let path = word.strip_prefix('@').map(|name| folder.join(name));
        let text = path.as_ref().map(|path| read_text(path, files)).transpose()?.flatten();
        let Some((path, text)) = path.zip(text) else {
            next += 1;
            continue;
        };
        count += 1;
        if count > MAX_RESPONSE_FILES {
            return Err(Error::unreadable(
                &path,
                format!("a command names more than {MAX_RESPONSE_FILES} response files"),
            ));
        }
        let inner =
            shlex::split(&text.replace('\r', "")).ok_or_else(|| Error::unreadable(&path, "a quote is not closed"))?;
        words.splice(next..=next, inner);
    }
    Ok(words)
}

/// The options among clang's words that apply here. An invalid option of OpenCL is kept, so that it is reported.
fn supported_options(words: impl IntoIterator<Item = String>) -> Vec<String> {
    let unwrap = |word: String| match word.strip_prefix("-Wp,") {
        Some(list) => list.split(',').map(String::from).collect(),
        None => vec![word],
    };
    let words = words.into_iter().filter(|word| word != "-Xclang" && word != "-Xpreprocessor");
    let (mut words, mut kept) = (words.flat_map(unwrap), Vec::new());
    while let Some(word) = words.next() {
        let mut option = vec![word.clone()];
        let outcome = Request::default().take(&word, &mut words.by_ref().inspect(|value| option.push(value.clone())));
        let is_supported = match word.strip_prefix("-W") {
            Some("all" | "extra" | "error") => true,
            Some(name) => {
                let name = name.trim_start_matches("no-").trim_start_matches("error=");
                rules().any(|rule| rule.name == name)
            }
            None => outcome.unwrap_or(word.starts_with("-cl-")),
        };
        if is_supported {
            kept.extend(option);
        }
    }
    kept
}
