//! Applies the content changes of a `didChange` notification.

use gen_lsp_types::{Position, TextDocumentContentChangeEvent as Change};
use ropey::Rope;

use super::lines::PositionEncoding;
use crate::source::Text;

/// Each change refers to the text that the previous one left. A rope keeps its cost logarithmic in the text's length.
pub fn apply(text: &Text, changes: Vec<Change>, encoding: PositionEncoding) -> Text {
    let (mut replacement, mut edits) = (None, Vec::new());
    for change in changes {
        match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => (replacement, edits) = (Some(whole.text), vec![]),
            Change::TextDocumentContentChangePartial(edit) => edits.push(edit),
        }
    }
    if edits.is_empty() {
        return replacement.map_or_else(|| text.clone(), |text| text.into_bytes().into());
    }
    let mut rope = Rope::from_str(&replacement.map_or_else(|| String::from_utf8_lossy(text), Into::into));
    for edit in edits {
        let (start, end) = (edit.range.start.min(edit.range.end), edit.range.start.max(edit.range.end));
        let start = char_index(&mut rope, start, encoding);
        let end = char_index(&mut rope, end, encoding);
        rope.remove(start..end);
        rope.insert(start, &edit.text);
    }
    String::from(rope).into_bytes().into()
}

/// A column past the end of its line means the end of that line.
///
/// A client whose strings are UTF-16 can cut a surrogate pair in two. Each half then becomes U+FFFD, which keeps the
/// columns of both sides equal.
fn char_index(rope: &mut Rope, position: Position, encoding: PositionEncoding) -> usize {
    let Some(line) = rope.get_line(position.line as usize) else { return rope.len_chars() };
    let ending = line.chars_at(line.len_chars()).reversed().take_while(|letter| matches!(letter, '\r' | '\n')).count();
    let (line, column) = (line.slice(..line.len_chars() - ending), position.character as usize);
    let start = rope.line_to_char(position.line as usize);
    if encoding == PositionEncoding::Utf8 {
        return start + line.byte_to_char(column.min(line.len_bytes()));
    }
    let column = column.min(line.len_utf16_cu());
    let within_line = line.utf16_cu_to_char(column);
    let index = start + within_line;
    if line.char_to_utf16_cu(within_line) == column {
        return index;
    }
    rope.remove(index..=index);
    rope.insert(index, "\u{fffd}\u{fffd}");
    index + 1
}
