//! The ranges of a file that an editor can fold, found from its tokens.

use std::ops::Range;

use super::conditionals::conditionals;
use super::tokens::{closers, code, comments, directive, directives, tokens};
use crate::source::Text;

/// The lines after the first of `bytes` can be hidden. The range may lie within one line.
pub struct Fold {
    pub bytes: Range<usize>,
    pub kind: FoldKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FoldKind {
    /// Between brackets or directives. It ends at the closing one, whose line stays visible.
    Block,
    Macro,
    Comment,
    Includes,
}

/// Sorted by their starts.
pub fn folds(text: &Text) -> Vec<Fold> {
    let (tokens, mut folds) = (tokens(text), Vec::new());
    let mut add = |bytes, kind| folds.push(Fold { bytes, kind });
    let code = code(&tokens);
    for (opener, closer) in closers(&code).into_iter().enumerate().filter(|(opener, closer)| opener != closer) {
        add(code[opener].start..code[closer].start, FoldKind::Block);
    }
    for branch in conditionals(&tokens, text.len()).into_iter().flat_map(|group| group.branches) {
        add(branch.body, FoldKind::Block);
    }
    let mut includes: Vec<Range<usize>> = Vec::new();
    for hash in directives(&tokens) {
        let words = directive(&tokens, hash);
        let indices = hash..hash + 1 + words.len();
        match (words.first().map(|word| word.text), includes.last_mut()) {
            (Some(b"define"), _) => add(tokens[hash].start..tokens[indices.end - 1].end(), FoldKind::Macro),
            (Some(b"include"), Some(run)) if run.end == hash => run.end = indices.end,
            (Some(b"include"), _) => includes.push(indices),
            _ => {}
        }
    }
    includes.into_iter().for_each(|run| add(tokens[run.start].start..tokens[run.end - 1].end(), FoldKind::Includes));

    comments(text, &tokens).for_each(|bytes| add(bytes, FoldKind::Comment));
    folds.sort_by_key(|fold| fold.bytes.start);
    folds
}
