//! Sets of files, written as in `.gitignore`.

use std::ffi::OsStr;
use std::ops::Range;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::spanned::Spanned;
use crate::base::OrderedMap;
use crate::project::Error;

#[derive(Debug, Default)]
pub struct Patterns {
    lines: Vec<Spanned<String>>,
    matcher: Option<Gitignore>,
}

/// Whether `name` is a pattern and not a plain path.
pub fn is_glob(name: &str) -> bool {
    name.contains(['*', '?', '[', '{'])
}

/// A name that every path which matches `pattern` has among its components, if the pattern ends in one.
fn required_name(pattern: &str) -> Option<&str> {
    let last = pattern.trim_start_matches('!').trim_end().trim_end_matches('/').rsplit('/').next();
    last.filter(|name| !is_glob(name) && !matches!(*name, "" | "."))
}

/// Files and folders, each with whether it is a folder, by each of their components and all together under `None`.
pub struct Entries<'a>(OrderedMap<Option<&'a OsStr>, Vec<(&'a Path, bool)>>);

impl<'a> Entries<'a> {
    pub fn new(entries: &'a [(PathBuf, bool)]) -> Self {
        let mut by_name = OrderedMap::<_, Vec<_>>::default();
        for (path, is_folder) in entries {
            path.iter()
                .map(Some)
                .chain([None])
                .for_each(|name| by_name.entry(name).or_default().push((&**path, *is_folder)));
        }
        Self(by_name)
    }
}

impl Patterns {
    pub fn new(lines: Vec<Spanned<String>>) -> Result<Self, Error> {
        let invalid = |error: ignore::Error| Error::new(error.to_string());
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for line in lines.iter().map(Spanned::get_ref) {
            if line.contains('\\') || line.split('/').any(|part| part == "..") || line.trim().is_empty() {
                let help = "name files below the config's folder, with `/` between folders";
                return Err(Error::new(format!("the pattern `{line}` can match nothing")).with_help(help));
            }
            let anchored = line.strip_prefix('.').filter(|rest| rest.starts_with('/'));
            builder.add_line(None, anchored.unwrap_or(line)).map_err(invalid)?;
        }
        Ok(Self { lines, matcher: Some(builder.build().map_err(invalid)?) })
    }

    /// Whether `file`, which starts at the config's folder, or a folder above it is in the set.
    pub fn matches(&self, file: &Path) -> bool {
        self.matches_entry(file, false)
    }

    /// For each pattern, a component that all its matches have, or else `None`.
    pub fn names(&self) -> impl Iterator<Item = Option<&str>> {
        self.lines.iter().map(|line| required_name(line.get_ref()))
    }

    fn matches_entry(&self, path: &Path, is_folder: bool) -> bool {
        let is_inside = !path.has_root() && !path.starts_with("..");
        is_inside
            && self.matcher.as_ref().is_some_and(|set| set.matched_path_or_any_parents(path, is_folder).is_ignore())
    }

    /// Whether all below `folder` is in the set. Unlike in git, a negated pattern can take a file in it back.
    pub fn covers(&self, folder: &Path) -> bool {
        let may_match_below = |negated: &str| {
            let is_anchored = negated.trim_end_matches('/').contains('/');
            let literal_start = negated.split('/').filter(|part| !part.is_empty()).take_while(|part| !is_glob(part));
            !is_anchored || literal_start.zip(folder).all(|(wanted, part)| part == wanted)
        };
        let mut negated = self.lines.iter().filter_map(|line| line.get_ref().strip_prefix('!'));
        self.matches_entry(folder, true) && !negated.any(may_match_below)
    }

    /// The text and location of each pattern that matches none of `entries`.
    pub fn unmatched(&self, entries: &Entries) -> impl Iterator<Item = (&str, Range<usize>)> {
        let is_unmatched = move |line: &&Spanned<String>| {
            let positive = Spanned::new(line.span(), line.get_ref().trim_start_matches('!').to_owned());
            let mut candidates = entries.0.get(&required_name(line.get_ref()).map(OsStr::new)).into_iter().flatten();
            Self::new(vec![positive])
                .is_ok_and(|alone| !candidates.any(|&(path, is_folder)| alone.matches_entry(path, is_folder)))
        };
        self.lines.iter().filter(is_unmatched).map(|line| (line.get_ref().as_str(), line.span()))
    }
}
