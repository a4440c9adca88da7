//! Which files of a folder include which.
//!
//! Only the preprocessor can tell, since a name may be computed. But nearly always the name stands in an `#include` or
//! a `#define`, and a search for those is a hundred times as fast. Its guesses say what to preprocess first.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::workspace::{is_cl, walk};
use super::{Error, Unit, Workspace};
use crate::base::{OrderedMap, OrderedSet};
use crate::source::FileProvider;
use crate::{driver, lex};

/// The sources of a folder, and the files that their directives name.
#[derive(Debug, Default)]
pub struct Survey {
    /// The sources in order, and then the other files that they seem to include.
    paths: OrderedSet<PathBuf>,
    source_count: usize,
    /// For the name of a file, the indices of the paths that mention it.
    mentions: OrderedMap<String, Vec<usize>>,
}

impl Survey {
    pub fn new(workspace: &mut Workspace, folder: &Path, files: &dyn FileProvider) -> Result<Self, Error> {
        let all = walk(folder)?;
        Ok(Self::of(workspace.select(folder, &all, files)?, &all, files))
    }

    /// Counts the `.cl` files that a config excludes as sources too.
    pub(super) fn with_excluded(
        workspace: &mut Workspace,
        folder: &Path,
        files: &dyn FileProvider,
    ) -> Result<Self, Error> {
        let all = walk(folder)?;
        let mut sources = workspace.select(folder, &all, files)?;
        sources.extend(all.iter().filter(|path| is_cl(path)).cloned());
        Ok(Self::of(sources, &all, files))
    }

    fn of(sources: Vec<PathBuf>, all: &[PathBuf], files: &dyn FileProvider) -> Self {
        let mut by_name = OrderedMap::<_, Vec<_>>::default();
        for path in all {
            by_name.entry(path.file_name().unwrap_or_default()).or_default().push(path);
        }
        let mut paths: OrderedSet<_> = sources.into_iter().collect();
        let (source_count, mut mentions) = (paths.len(), OrderedMap::<_, Vec<_>>::default());
        for index in 0.. {
            let Some(path) = paths.get_index(index) else { break };
            // A file that cannot be read is reported when it is checked.
            let text = files.read(path).unwrap_or_default();
            let directives: Vec<_> = lex::directives(&text).collect();
            for name in directives.iter().flat_map(|(_, directive)| mentioned_names(directive)) {
                paths.extend(by_name.swap_remove(OsStr::new(name)).into_iter().flatten().cloned());
                let mentioners = mentions.entry(name.to_owned()).or_default();
                if mentioners.last() != Some(&index) {
                    mentioners.push(index);
                }
            }
        }
        Self { paths, source_count, mentions }
    }

    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.files().take(self.source_count)
    }

    /// The sources, and then the other files that they seem to include.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(PathBuf::as_path)
    }

    /// The sources that seem to include `file`, directly or not, and to be no fragments themselves. The nearest come first.
    pub fn likely_hosts(&self, file: &Path) -> impl Iterator<Item = &Path> {
        let mut found: OrderedSet<usize> = self.mentioners(file).collect();
        for next in 0.. {
            let Some(&index) = found.get_index(next) else { break };
            found.extend(self.mentioners(&self.paths[index]));
        }
        let sources = found.into_iter().filter(|&index| index < self.source_count);
        sources.map(|index| self.paths[index].as_path()).filter(|source| !self.is_mentioned(source))
    }

    /// Whether another file has a directive with the name of `file`.
    pub fn is_mentioned(&self, file: &Path) -> bool {
        self.mentioners(file).next().is_some()
    }

    fn mentioners(&self, file: &Path) -> impl Iterator<Item = usize> + use<'_> {
        let own = self.paths.get_index_of(file);
        let indices = file.file_name().and_then(OsStr::to_str).and_then(|name| self.mentions.get(name));
        indices.into_iter().flatten().copied().filter(move |&index| Some(index) != own)
    }

    /// The units in which `check` on the folder reads `file`: those of the first `most` sources that include it and are
    /// not fragments themselves, or else its own.
    pub fn units(
        &self,
        workspace: &mut Workspace,
        file: &Path,
        most: usize,
        files: &dyn FileProvider,
    ) -> Result<Vec<Unit>, Error> {
        let (identity, mut hosts) = (files.identity(file), Vec::new());
        for includer in self.likely_hosts(file) {
            let mut reading = Vec::new();
            for unit in workspace.units(includer, files)? {
                let log = driver::preprocess(driver::Listing::Nothing, &unit.settings, &unit.read(files)?, files)?.log;
                if log.cx.sources.included().any(|path| files.identity(path) == identity) {
                    reading.push(unit);
                }
            }
            hosts.extend(Some(reading).filter(|units| !units.is_empty()));
            if hosts.len() == most {
                break;
            }
        }
        if hosts.is_empty() { workspace.units(file, files) } else { Ok(hosts.concat()) }
    }
}

/// The words of an `#include` or a `#define` that look like the names of files.
fn mentioned_names(directive: &[u8]) -> impl Iterator<Item = &str> {
    let directive = directive.trim_ascii_start();
    let operands = directive.strip_prefix(b"include").or(directive.strip_prefix(b"define"));
    let parts = operands.into_iter().flat_map(|line| line.split(|byte| b"\"<>()/\\,".contains(byte)));
    // A name in quotes may hold spaces, and a bare one may follow a macro's name.
    let words = parts.filter(|part| part.contains(&b'.')).filter_map(|part| str::from_utf8(part.trim_ascii()).ok());
    let words = words.flat_map(|part| [part].into_iter().chain(part.rsplit_once([' ', '\t']).map(|(_, last)| last)));
    words.filter(|word| word.rsplit_once('.').is_some_and(|(_, ending)| ending.starts_with(char::is_alphabetic)))
}
