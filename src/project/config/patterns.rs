//! Sets of files, written as in `.gitignore`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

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

/// Tells which of many sets of patterns may match a path, without trying each.
#[derive(Debug, Default)]
pub struct PatternIndex {
    /// The numbers of the sets, by a literal that all the matches of one of their patterns have within a component.
    by_literal: OrderedMap<Vec<u8>, Vec<usize>>,
    /// Those of the literals.
    lengths: BTreeSet<usize>,
}

impl PatternIndex {
    /// `sets` each come after their number.
    pub fn new<'a>(sets: impl Iterator<Item = (usize, &'a Patterns)>) -> Self {
        let mut by_literal = OrderedMap::<Vec<u8>, Vec<usize>>::default();
        for (number, set) in sets {
            for line in &set.lines {
                let before_alternatives = line.get_ref().trim_end().split(['{', '[']).take(1);
                let literals = before_alternatives.flat_map(|text| text.split(['!', '/', '*', '?']));
                let literals = literals.filter(|literal| !matches!(*literal, "" | ".")).map(str::as_bytes);
                let rarest = literals.min_by_key(|&it| (by_literal.get(it).map(Vec::len), Reverse(it.len())));
                by_literal.entry(rarest.unwrap_or_default().into()).or_default().push(number);
            }
        }
        Self { lengths: by_literal.keys().map(Vec::len).filter(|&length| length > 0).collect(), by_literal }
    }

    /// The numbers of the sets that may match one of `paths`.
    pub fn candidates<'a>(&self, paths: impl IntoIterator<Item = &'a Path>) -> BTreeSet<usize> {
        let parts = |name: &'a [u8]| self.lengths.iter().flat_map(move |&length| name.windows(length));
        let literals = paths.into_iter().flatten().flat_map(|name| parts(name.as_encoded_bytes())).chain([&b""[..]]);
        literals.filter_map(|literal| self.by_literal.get(literal)).flatten().copied().collect()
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

    /// Each pattern of `sets` that matches none of `entries`, after the key of its set and with its location. Each entry
    /// tells whether it is a folder.
    pub fn unmatched<'a, 'p>(
        sets: impl IntoIterator<Item = (&'a str, &'a Self)>,
        entries: impl Iterator<Item = (&'p Path, bool)>,
    ) -> Vec<(&'a str, &'a str, Range<usize>)> {
        let alone = |(key, line): (&'a str, &'a Spanned<String>)| {
            let positive = Spanned::new(line.span(), line.get_ref().trim_start_matches('!').to_owned());
            Some((Self::new(vec![positive]).ok()?, (key, line.get_ref().as_str(), line.span())))
        };
        let lines = sets.into_iter().flat_map(|(key, set)| set.lines.iter().map(move |line| (key, line)));
        let mut unmatched: BTreeMap<_, _> = lines.filter_map(alone).enumerate().collect();
        let index = PatternIndex::new(unmatched.iter().map(|(&number, (pattern, _))| (number, pattern)));
        for (path, is_folder) in entries {
            for number in index.candidates([path]) {
                if unmatched.get(&number).is_some_and(|(pattern, _)| pattern.matches_entry(path, is_folder)) {
                    unmatched.remove(&number);
                }
            }
        }
        unmatched.into_values().map(|(_, line)| line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_leaves_out_no_match() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = |pieces: &[&str], separator| {
            Vec::from_iter((0..random.usize(1..4)).map(|_| *random.choice(pieces).unwrap())).join(separator)
        };
        let pieces = ["a", "b", "ab", ".cl", "/", "./", "*", "**/", "?", "[ab]", "{a/b,b/a}", "{a,b}", " "];
        let sets: Vec<_> = (0..300).flat_map(|_| Patterns::new(vec![Spanned::new(0..0, text(&pieces, ""))])).collect();
        let (index, mut matches) = (PatternIndex::new(sets.iter().enumerate()), 0);
        for path in (0..100).map(|_| text(&["a", "b", "ab", "a.cl", "bab.cl"], "/")) {
            let candidates = index.candidates([path.as_ref()]);
            for (number, set) in sets.iter().enumerate().filter(|(_, set)| set.matches(path.as_ref())) {
                assert!(candidates.contains(&number), "{:?} matches {path}", set.lines);
                matches += 1;
            }
        }
        assert!(matches > 1000);
    }
}
