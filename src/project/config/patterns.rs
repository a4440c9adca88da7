//! Sets of files, written as in `.gitignore`.

use std::ops::Range;
use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::spanned::Spanned;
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

    /// The text and location of each pattern that matches none of `entries`, which are paths and whether they are
    /// folders.
    pub fn unmatched<'a>(
        &self,
        entries: impl Iterator<Item = (&'a Path, bool)> + Clone,
    ) -> impl Iterator<Item = (&str, Range<usize>)> {
        let is_unmatched = move |line: &&Spanned<String>| {
            let positive = Spanned::new(line.span(), line.get_ref().trim_start_matches('!').to_owned());
            Self::new(vec![positive])
                .is_ok_and(|alone| !entries.clone().any(|(path, is_folder)| alone.matches_entry(path, is_folder)))
        };
        self.lines.iter().filter(is_unmatched).map(|line| (line.get_ref().as_str(), line.span()))
    }
}
