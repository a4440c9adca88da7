//! Which files of a folder seem to include which.
//!
//! Only the preprocessor can tell, since a name may be computed. But nearly always the name stands in an `#include` or
//! a `#define`, and a search for those is a hundred times as fast. Its guesses say what to preprocess first.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::{memchr2, memmem};

use super::walk::{Walk, all_files};
use super::{Error, Program, Workspace, parallel};
use crate::base::{OrderedMap, OrderedSet};
use crate::driver::{self, Listing};
use crate::host::{Language, has_extension, may_hold_kernels};
use crate::lex;
use crate::source::{FileKind, FileProvider};

/// The sources of a folder, and the files that their directives name.
#[derive(Debug, Default)]
pub struct IncludeGraph {
    /// The sources in order, and then the other files that they seem to include.
    paths: OrderedSet<PathBuf>,
    source_count: usize,
    /// For each of `paths`, the names in its directives.
    mentions: Vec<OrderedSet<Mention>>,
    /// By each name that is mentioned.
    names: OrderedMap<String, Name>,
    /// The search of the folder that it was made from.
    pub walk: Arc<Walk>,
}

/// A word of a directive that looks like the name of a file.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Mention {
    pub name: String,
    /// Whether it is all that stands in the quotes, so that a file beside the includer is found first.
    pub is_bare: bool,
    /// Whether the directive is in a literal of host code.
    pub is_in_string: bool,
}

/// Indices of the graph's paths, in order.
#[derive(Debug)]
struct Name {
    /// The files that have the name.
    files: Vec<usize>,
    mentioners: Vec<usize>,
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
        let (source_count, mut mentions, mut names) = (paths.len(), Vec::new(), OrderedMap::<_, Name>::default());
        while mentions.len() < paths.len() {
            // A file that cannot be read is reported when it is checked.
            let new = Vec::from_iter(&paths[mentions.len()..]);
            for of_file in parallel::map(&new, |path| read_mentions(path, files).unwrap_or_default()) {
                for Mention { name, .. } in &of_file {
                    let Name { mentioners, .. } = names.entry(name.clone()).or_insert_with(|| {
                        let files = by_name.get(OsStr::new(name)).into_iter().flatten();
                        let files = files.map(|&path| paths.insert_full(path.clone()).0).collect();
                        Name { files, mentioners: Vec::new() }
                    });
                    mentioners.extend(Some(mentions.len()).filter(|index| mentioners.last() != Some(index)));
                }
                mentions.push(of_file);
            }
        }
        Self { paths, source_count, mentions, names, walk: Arc::default() }
    }

    /// The names in the directives of `file`.
    pub(super) fn mentions(&self, file: &Path) -> impl Iterator<Item = &Mention> + use<'_> {
        self.paths.get_index_of(file).into_iter().flat_map(|index| &self.mentions[index])
    }

    /// The files that have a name which is mentioned.
    pub(super) fn named(&self, name: &str) -> impl Iterator<Item = &Path> + use<'_> {
        self.names.get(name).into_iter().flat_map(|name| &name.files).map(|&index| self.paths[index].as_path())
    }

    /// The file with this name in the folder of `file`.
    pub(super) fn sibling(&self, file: &Path, name: &str) -> Option<&Path> {
        self.paths.get(&file.with_file_name(name)).map(PathBuf::as_path)
    }

    /// Whether the graph may be different now that `path` has been changed, created or deleted.
    pub fn is_outdated_by(&self, path: &Path, files: &dyn FileProvider) -> bool {
        if let Some(index) = self.paths.get_index_of(path) {
            return read_mentions(path, files).is_none_or(|new| new != self.mentions[index]);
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
        found.extend(all_files(self.walk.excluded_folders.clone(), files));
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
        let name = file.file_name().and_then(OsStr::to_str).and_then(|name| self.names.get(name));
        name.into_iter().flat_map(|name| &name.mentioners).copied().filter(move |&index| Some(index) != own)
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

fn read_mentions(path: &Path, files: &dyn FileProvider) -> Option<OrderedSet<Mention>> {
    // Reading a pipe would wait for a writer.
    files.metadata(path).ok().filter(|metadata| metadata.kind == FileKind::File)?;
    let (text, mut mentions) = (files.read(path).ok()?, OrderedSet::default());
    let quoted = Language::of(path).into_iter().flat_map(|_| quoted_includes(&text)).map(|line| (line.into(), true));
    for (directive, is_in_string) in lex::directives(&text).map(|(_, directive)| (directive, false)).chain(quoted) {
        let is_bare = |name: &str| directive.split(|&byte| byte == b'"').nth(1) == Some(name.as_bytes());
        let mention = |name: &str| Mention { name: name.into(), is_bare: is_bare(name), is_in_string };
        mentions.extend(mentioned_names(&directive).map(mention));
    }
    Some(mentions)
}

/// The rest of the line after the `#` of each `#include` that starts a literal of host code, or a line within one.
fn quoted_includes(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let starts_line =
        |&at: &usize| matches!(text[..at].trim_ascii_end(), [.., b'"' | b'\'' | b'(' | b'\\'] | [.., b'\\', b'n']);
    let lines = memmem::find_iter(text, "#include").filter(starts_line).map(|at| &text[at + 1..]);
    lines.map(|rest| &rest[..memchr2(b'\n', b'#', rest).unwrap_or(rest.len())])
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
