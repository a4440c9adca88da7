//! Applies machine-applicable fixes.
//!
//! Edits replace bytes of the file as it was saved, so all else in it stays as it is, in whatever encoding.

use std::collections::BTreeMap;

use super::{Edit, Fix};

/// `text` with as many of `fixes` applied as do not touch an earlier one, and their number. All must be for this file.
pub fn apply_fixes<'a>(text: &[u8], fixes: impl IntoIterator<Item = &'a Fix>) -> (Vec<u8>, usize) {
    let (mut chosen, mut count) = (BTreeMap::<usize, &Edit>::new(), 0);
    let is_utf8 = str::from_utf8(text).is_ok();
    for fix in fixes.into_iter().filter(|fix| fix.keeps_meaning) {
        let is_free = |edit: &Edit| {
            let (start, end) = (edit.place.start.offset, edit.place.end.offset);
            let touches_edit = chosen.range(..=end).next_back().is_some_and(|(_, last)| last.place.end.offset >= start);
            end <= text.len() && !touches_edit && (edit.text.is_ascii() || is_utf8)
        };
        let mut edits: Vec<_> = fix.edits.iter().collect();
        edits.sort_by_key(|edit| edit.place.start);
        let are_apart = edits
            .windows(2)
            .all(|pair| pair[0].place.start < pair[1].place.start && pair[0].place.end <= pair[1].place.start);
        if are_apart && fix.edits.iter().all(is_free) {
            chosen.extend(edits.into_iter().map(|edit| (edit.place.start.offset, edit)));
            count += 1;
        }
    }
    let (mut fixed, mut copied, ending) = (Vec::with_capacity(text.len()), 0, line_ending(text));
    for (start, edit) in chosen {
        fixed.extend(&text[copied..start]);
        fixed.extend(edit.text.replace('\n', ending).bytes());
        copied = edit.place.end.offset;
    }
    fixed.extend(&text[copied..]);
    (fixed, count)
}

fn line_ending(text: &[u8]) -> &'static str {
    match memchr::memchr2(b'\r', b'\n', text).map(|at| &text[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}
