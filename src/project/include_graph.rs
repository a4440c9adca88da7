//! Which files of a folder seem to include which.
//!
//! Only the preprocessor can tell, since a name may be computed. But nearly always the name stands in an `#include` or
//! a `#define`, and a search for those is a hundred times as fast. Its guesses say what to preprocess first.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::walk::{Walk, has_extension};
use super::{Error, Program, Workspace};
use crate::base::{OrderedMap, OrderedSet};
use crate::driver::{self, Listing};
use crate::host::{Language, may_hold_kernels};
use crate::lex;
use crate::source::{FileKind, FileProvider};

/// The sources of a folder, and the files that their directives name.
#[derive(Debug, Default)]
pub struct IncludeGraph {
    /// The sources in order, and then the other files that they seem to include.
    paths: OrderedSet<PathBuf>,
    source_count: usize,
    /// For the name of a file, the indices of the paths that mention it.
    mentions: OrderedMap<String, Vec<usize>>,
    /// The search of the folder that it was made from.
    pub walk: Arc<Walk>,
}

/// For each source that has been preprocessed, its programs with the identities of the files that each includes.
#[derive(Default)]
pub struct IncludeCache(OrderedMap<PathBuf, Vec<(Program, OrderedSet<PathBuf>)>>);

impl IncludeGraph {
    pub fn new(workspace: &mut Workspace, folder: &Path, files: &dyn FileProvider) -> Result<Self, Error> {
        let walk = workspace.walk(folder, files)?;
        Ok(Self { walk: walk.clone(), ..Self::of(walk.sources.iter().cloned(), &walk.files, files) })
    }

    /// The graph of `sources`, whose directives may name any of `all`.
    pub(super) fn of(sources: impl IntoIterator<Item = PathBuf>, all: &[PathBuf], files: &dyn FileProvider) -> Self {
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
        Self { paths, source_count, mentions, walk: Arc::default() }
    }

    /// Whether the graph may be different now that `path` has been changed, created or deleted.
    pub fn is_outdated_by(&self, path: &Path, files: &dyn FileProvider) -> bool {
        if let Some(index) = self.paths.get_index_of(path) {
            let Ok(text) = files.read(path) else { return true };
            let directives: Vec<_> = lex::directives(&text).collect();
            let new: OrderedSet<_> = directives.iter().flat_map(|(_, directive)| mentioned_names(directive)).collect();
            let old = self.mentions.iter().filter(|(_, mentioners)| mentioners.binary_search(&index).is_ok());
            return new != old.map(|(name, _)| name.as_str()).collect::<OrderedSet<_>>();
        }
        let is_excluded = has_extension(path, &["cl"]) && self.walk.files.iter().any(|file| file == path);
        if is_excluded || self.walk.skipped.iter().any(|(skipped, _)| path.starts_with(skipped)) {
            return false;
        }
        let is_like_source = || match Language::of(path) {
            Some(_) => files.read(path).is_ok_and(|text| may_hold_kernels(&text)),
            None => has_extension(path, &["cl"]) || self.sources().any(|source| source.extension() == path.extension()),
        };
        match files.metadata(path).map(|metadata| metadata.kind) {
            Ok(FileKind::Folder) => !self.walk.files.iter().any(|file| file.starts_with(path)),
            Ok(_) => path.ends_with(".gitignore") || self.is_mentioned(path) || is_like_source(),
            Err(_) => path.ends_with(".gitignore") || self.files().any(|file| file.starts_with(path)),
        }
    }

    /// The `.cl` files that the configs exclude. This searches the excluded folders, as far as they can be listed.
    pub fn excluded_sources(&self, files: &dyn FileProvider) -> Vec<PathBuf> {
        let mut found: Vec<_> = self.walk.files.iter().filter(|&path| !self.paths.contains(path)).cloned().collect();
        let mut folders = self.walk.excluded_folders.clone();
        while let Some(folder) = folders.pop() {
            for (name, kind) in files.list(&folder).unwrap_or_default() {
                if kind == FileKind::Folder { &mut folders } else { &mut found }.push(folder.join(name));
            }
        }
        found.retain(|path| has_extension(path, &["cl"]));
        found.sort();
        found
    }

    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.files().take(self.source_count)
    }

    /// The sources, and then the other files that they seem to include.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(PathBuf::as_path)
    }

    /// The sources that seem to include `file`, directly or not, and that nothing includes. The nearest come first.
    pub fn likely_includers<'a>(&'a self, file: &Path) -> impl Iterator<Item = &'a Path> + use<'a> {
        let (mut found, mut next): (OrderedSet<usize>, _) = (self.mentioners(file).collect(), 0..);
        let breadth_first = std::iter::from_fn(move || {
            let &index = found.get_index(next.next()?)?;
            found.extend(self.mentioners(&self.paths[index]));
            Some(index)
        });
        let sources = breadth_first.filter(|&index| index < self.source_count);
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

    /// The programs that read `file`: those of its first `most` includers, or else its own.
    pub fn programs(
        &self,
        workspace: &mut Workspace,
        cache: &mut IncludeCache,
        file: &Path,
        most: usize,
        files: &dyn FileProvider,
    ) -> Result<Vec<Program>, Error> {
        let (identity, mut includers) = (files.identity(file), Vec::new());
        for candidate in self.likely_includers(file) {
            let all = cache.includes_of(workspace, candidate, files)?.iter();
            let reading: Vec<_> = all.filter(|(_, read)| read.contains(&identity)).map(|(it, _)| it.clone()).collect();
            includers.extend(Some(reading).filter(|programs| !programs.is_empty()));
            if includers.len() == most {
                break;
            }
        }
        if includers.is_empty() { workspace.programs(file, files) } else { Ok(includers.concat()) }
    }
}

impl IncludeCache {
    fn includes_of(
        &mut self,
        workspace: &mut Workspace,
        source: &Path,
        files: &dyn FileProvider,
    ) -> Result<&[(Program, OrderedSet<PathBuf>)], Error> {
        if !self.0.contains_key(source) {
            let preprocess = |program: Program| {
                let log = driver::preprocess(Listing::Nothing, &program.settings, &program.read(files)?, files)?.log;
                Ok((program, log.cx.sources.included().map(|path| files.identity(path)).collect()))
            };
            let programs = workspace.programs(source, files)?.into_iter().map(preprocess);
            self.0.insert(source.into(), programs.collect::<Result<_, Error>>()?);
        }
        Ok(&self.0[source])
    }
}

/// The words of an `#include` or a `#define` that look like the names of files.
pub fn mentioned_names(directive: &[u8]) -> impl Iterator<Item = &str> {
    let directive = directive.trim_ascii_start();
    let operands = directive.strip_prefix(b"include").or(directive.strip_prefix(b"define"));
    let parts = operands.into_iter().flat_map(|line| line.split(|byte| b"\"<>()/\\,".contains(byte)));
    // A name in quotes may hold spaces, and a bare one may follow a macro's name.
    let words = parts.filter(|part| part.contains(&b'.')).filter_map(|part| str::from_utf8(part.trim_ascii()).ok());
    let words = words.flat_map(|part| [part].into_iter().chain(part.rsplit_once([' ', '\t']).map(|(_, last)| last)));
    words.filter(|word| word.rsplit_once('.').is_some_and(|(_, ending)| ending.starts_with(char::is_alphabetic)))
}
