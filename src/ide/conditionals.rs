//! A file's `#if` groups, and how to look into their inactive branches.
//!
//! The checker never sees an inactive branch. To answer a query there, [`activate`] blanks the directives and the
//! sibling branches around it, and the query goes to a model of that text. No offset changes.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::tokens::{Token, directive, directives, tokens};
use crate::source::Text;

/// From `#if` to `#endif`.
pub(super) struct Conditional {
    /// Never empty.
    pub branches: Vec<Branch>,
    /// After the `#endif`, or the end of the text.
    end: usize,
}

pub(super) struct Branch {
    /// The offset of its directive.
    pub start: usize,
    /// From the end of its directive to the start of the next one in the group.
    pub body: Range<usize>,
    /// A hash of the group's directives up to this one. Equal conditions give equal hashes.
    condition: u64,
}

/// In the order of their `#if`s.
pub(super) fn conditionals(tokens: &[Token], text_length: usize) -> Vec<Conditional> {
    let (mut all, mut open) = (Vec::<Conditional>::new(), Vec::new());
    for hash in directives(tokens) {
        let words = directive(tokens, hash);
        let (Some(keyword), Some(last)) = (words.first(), words.last()) else { continue };
        let (start, spelling) = (tokens[hash].start, words.iter().map(|word| word.text));
        let branch = |previous: u64| {
            let condition = spelling.fold(previous, |hash, word| FxBuildHasher.hash_one((hash, word)));
            Branch { start, body: last.end()..text_length, condition }
        };
        match (keyword.text, open.last()) {
            (b"if" | b"ifdef" | b"ifndef", _) => {
                open.push(all.len());
                all.push(Conditional { branches: vec![branch(0)], end: text_length });
            }
            (b"elif" | b"else" | b"endif", Some(&index)) => {
                let group = &mut all[index];
                let previous = group.branches.last_mut().expect("a group starts with a branch");
                previous.body.end = start;
                if keyword.is("endif") {
                    group.end = last.end();
                    open.pop();
                } else {
                    let next = branch(previous.condition);
                    group.branches.push(next);
                }
            }
            _ => {}
        }
    }
    all
}

/// `text` with the inactive branches around `offsets` made unconditional, along with other branches under the same
/// conditions. Of two branches in one group the first wins, and the other's offsets become blanks.
///
/// `inactive` and `offsets` are sorted.
pub fn activate(text: &Text, inactive: &[Range<usize>], offsets: &[usize]) -> Text {
    let groups = conditionals(&tokens(text), text.len());
    let is_inactive = |branch: &&Branch| {
        let next = inactive.partition_point(|range| range.end < branch.body.end);
        inactive.get(next).is_some_and(|range| range.start <= branch.body.end)
    };
    let is_wanted = |branch: &&Branch| {
        let next = offsets.partition_point(|&offset| offset < branch.body.start);
        offsets.get(next).is_some_and(|&offset| offset <= branch.body.end)
    };
    let wanted = groups.iter().filter_map(|group| group.branches.iter().find(is_wanted).filter(is_inactive));
    let conditions: FxHashSet<_> = wanted.map(|branch| branch.condition).collect();
    let mut activated = text.to_vec();
    for group in &groups {
        let start = group.branches[0].start;
        let same_condition = || group.branches.iter().find(|branch| conditions.contains(&branch.condition));
        let chosen = group.branches.iter().find(is_wanted).or_else(same_condition).filter(is_inactive);
        if let Some(Branch { body, .. }) = chosen.filter(|_| activated[start] != b' ') {
            for bytes in [start..body.start, body.end..group.end] {
                activated[bytes].iter_mut().filter(|byte| !b"\r\n".contains(byte)).for_each(|byte| *byte = b' ');
            }
        }
    }
    Arc::new(activated)
}
