//! Finds a project's files and strings in the text that a host gave to the driver.
//!
//! Build scripts that embed kernels often strip comments and change white space or line ends, so texts are compared
//! without those. Some hosts also replace upper-case names in a file with generated text: such a file is a template.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::document::Part;
use crate::base::{OrderedMap, OrderedSet};
use crate::host::is_name_byte;
use crate::lex::characters::{comment_end, line_end, quoted_end, splice_end};
use crate::source::without_bom;

/// A shorter text would match by chance. Candidates are indexed by this many bytes.
const MIN_LENGTH: usize = 16;
/// A template matches more freely, so it needs this many bytes besides its replaced names.
const MIN_TEMPLATE_LENGTH: usize = 48;
/// How far a template's anchor may lie from its start, in the host's text.
const MAX_BEFORE_ANCHOR: usize = 256;

/// Indices of candidates, by some bytes of their code.
type Table = FxHashMap<[u8; MIN_LENGTH], Vec<usize>>;

/// The texts of a project.
#[derive(Default)]
pub struct Index {
    /// Of equal texts, the one that was added first counts.
    candidates: Vec<Candidate>,
    by_start: Table,
    /// Those with a name near their start, by their *anchor*: their first bytes that hold none.
    by_anchor: Table,
}

struct Candidate {
    part: Part,
    code: Vec<u8>,
    /// The bytes of `code` of each name that a host may replace.
    names: Vec<Range<usize>>,
}

/// A candidate at the start of some code.
struct Match<'a> {
    candidate: &'a Candidate,
    /// How many bytes of that code it covers, and how many of those are its own.
    length: usize,
    own_length: usize,
    /// The bytes of that code in the place of each name.
    replacements: OrderedMap<&'a [u8], Range<usize>>,
}

impl Index {
    pub fn add(&mut self, part: Part, text: &[u8]) {
        let (mut code, mut names) = (Vec::new(), Vec::new());
        let is_file = matches!(part, Part::File { .. });
        let mut written = upper_case_names(if is_file { text } else { b"" }).peekable();
        for at in code_offsets(text) {
            names.extend(written.next_if(|name| name.start == at).map(|name| code.len()..code.len() + name.len()));
            code.push(text[at]);
        }
        let anchor =
            names.iter().fold(0, |anchor, name| if name.start < anchor + MIN_LENGTH { name.end } else { anchor });
        let Some(&start) = code.first_chunk() else { return };
        self.by_start.entry(start).or_default().push(self.candidates.len());
        if let Some(&bytes) = code[anchor..].first_chunk().filter(|_| anchor > 0) {
            self.by_anchor.entry(bytes).or_default().push(self.candidates.len());
        }
        self.candidates.push(Candidate { part, code, names });
    }

    /// The candidates that `table` has under the first bytes of `code`.
    fn look_up<'a>(
        &'a self,
        table: &'a Table,
        code: &[u8],
    ) -> impl DoubleEndedIterator<Item = &'a Candidate> + use<'a> {
        code.first_chunk()
            .and_then(|bytes| table.get(bytes))
            .into_iter()
            .flatten()
            .map(|&index| &self.candidates[index])
    }

    /// The candidates that are all of `text`.
    pub fn equal_to(&self, text: &[u8]) -> impl Iterator<Item = &Part> + use<'_> {
        let code = code(text);
        self.look_up(&self.by_start, &code).filter(move |known| known.code == code).map(|known| &known.part)
    }

    /// Cuts `text` into the longest candidates that it holds, and the code between them, which `store` takes. Templates
    /// may lie `depth` deep within one another.
    pub fn split(&self, text: &[u8], depth: usize, store: &mut dyn FnMut(&[u8]) -> Part) -> Vec<Part> {
        let offsets: Vec<_> = code_offsets(text).collect();
        let code: Vec<_> = offsets.iter().map(|&at| text[at]).collect();
        let written =
            |bytes: Range<usize>| (!bytes.is_empty()).then(|| &text[offsets[bytes.start]..=offsets[bytes.end - 1]]);
        let is_word = |at: usize| text.get(at).is_some_and(|&byte| is_name_byte(byte));
        let splits_word = |at: usize| at > 0 && is_word(at - 1) && is_word(at);
        let names: OrderedSet<_> = upper_case_names(text).map(|name| &text[name]).collect();
        let is_replaced = |name: &[u8]| depth > 0 && !names.contains(name);
        let (mut parts, mut matched_up_to, mut at) = (Vec::new(), 0, 0);
        while at < code.len() {
            let try_at = |candidate, start: usize| {
                let found = Candidate::at_start_of(candidate, &code[start..], is_replaced)?;
                let end = start + found.length;
                (end > at && !splits_word(offsets[start]) && !splits_word(offsets[end - 1] + 1))
                    .then_some((start, found))
            };
            let starts = matched_up_to.max(at.saturating_sub(MAX_BEFORE_ANCHOR))..=at;
            let starting = self.look_up(&self.by_start, &code[at..]).filter_map(|candidate| try_at(candidate, at));
            let anchored = self.look_up(&self.by_anchor, &code[at..]);
            let anchored =
                anchored.filter_map(|candidate| starts.clone().rev().find_map(|start| try_at(candidate, start)));
            let Some((start, found)) = starting.chain(anchored).rev().max_by_key(|(_, found)| found.own_length) else {
                at += 1;
                continue;
            };
            parts.extend(written(matched_up_to..start).map(&mut *store));
            let mut values = BTreeMap::new();
            for (name, bytes) in found.replacements {
                let value =
                    written(start + bytes.start..start + bytes.end).map(|value| self.split(value, depth - 1, store));
                values.insert(String::from_utf8_lossy(name).into_owned(), value.unwrap_or_default());
            }
            parts.push(match &found.candidate.part {
                Part::File { file, .. } => Part::File { file: file.clone(), replacements: values },
                other => other.clone(),
            });
            at = start + found.length;
            matched_up_to = at;
        }
        parts.extend(if parts.is_empty() { Some(text) } else { written(matched_up_to..at) }.map(store));
        parts
    }
}

impl Candidate {
    /// Any balanced text may stand for a name that `is_replaced`, but it must be the same each time.
    fn at_start_of(&self, code: &[u8], is_replaced: impl Fn(&[u8]) -> bool) -> Option<Match<'_>> {
        let mut names = self.names.iter().filter(|&name| is_replaced(&self.code[name.clone()]));
        let mut next = names.next();
        let up_to =
            |next: Option<&Range<usize>>, start| &self.code[start..next.map_or(self.code.len(), |next| next.start)];
        let length = Some(up_to(next, 0)).filter(|own| code.starts_with(own))?.len();
        let mut found = Match { candidate: self, length, own_length: length, replacements: OrderedMap::default() };
        while let Some(bytes) = next {
            next = names.next();
            let (name, own, rest) = (&self.code[bytes.clone()], up_to(next, bytes.end), &code[found.length..]);
            let known = |name: &Range<usize>| Some(&code[found.replacements.get(&self.code[name.clone()])?.clone()]);
            let length = match known(bytes) {
                Some(value) => rest.strip_prefix(value)?.starts_with(own).then_some(value.len())?,
                None => find_balanced(rest, &[own, next.and_then(known).unwrap_or_default()].concat())?,
            };
            found.replacements.entry(name).or_insert(found.length..found.length + length);
            found.length += length + own.len();
            found.own_length += own.len();
        }
        (found.replacements.is_empty() || found.own_length >= MIN_TEMPLATE_LENGTH).then_some(found)
    }
}

/// The first offset of `wanted` in `code` before which the brackets are balanced.
fn find_balanced(code: &[u8], wanted: &[u8]) -> Option<usize> {
    let mut depth = 0_usize;
    for at in 0.. {
        if depth == 0 && code[at..].starts_with(wanted) {
            return Some(at);
        }
        match code.get(at)? {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

/// The bytes of each name outside of comments that starts with a capital and has no lower-case letter.
pub fn upper_case_names(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let starts_name = move |&at: &usize| text[at].is_ascii_uppercase() && (at == 0 || !is_name_byte(text[at - 1]));
    let name = move |at| at..at + text[at..].iter().take_while(|&&byte| is_name_byte(byte)).count();
    code_offsets(text)
        .filter(starts_name)
        .map(name)
        .filter(|name| !text[name.clone()].iter().any(u8::is_ascii_lowercase))
}

fn code(text: &[u8]) -> Vec<u8> {
    code_offsets(text).map(|at| text[at]).collect()
}

/// The offsets of the bytes that are not white space, comments, line splices or null characters.
fn code_offsets(text: &[u8]) -> impl Iterator<Item = usize> {
    let (mut at, mut literal_end) = (text.len() - without_bom(text).len(), 0);
    std::iter::from_fn(move || {
        loop {
            let is_in_literal = at < literal_end;
            at = match *text.get(at..)? {
                [] => return None,
                [b'\\', ..] if let Some(end) = splice_end(text, at) => end,
                [b'/', b'/', ..] if !is_in_literal => line_end(text, at),
                [b'/', b'*', ..] if !is_in_literal => comment_end(text, at + 2, drop).unwrap_or(text.len()),
                [byte, ..] if byte.is_ascii_whitespace() || byte == 0 => at + 1,
                [byte, ..] => {
                    if !is_in_literal && matches!(byte, b'"' | b'\'') {
                        literal_end = quoted_end(text, at + 1, byte, drop).unwrap_or(at);
                    }
                    at += 1;
                    return Some(at - 1);
                }
            };
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn split(text: &str) -> Value {
        let mut index = Index::default();
        for (name, text) in [
            ("a", "\u{feff}// Licence\r\nint twice(int x) {\r\n  return 2 * x; /* ! */\r\n}\r\n"),
            ("copy", "int twice(int x) { return 2 * x; }"),
            ("longer", "int twice(int x) { return 2 * x; } constant char url[] = \"a://b\";"),
            ("short", "int x"),
            (
                "template",
                "void accumulate(global float *p) { p[N] = (VALUE) + 1; /* BODY */ BODY *p += VALUE; return; }",
            ),
            (
                "early",
                "TYPE first(TYPE *values, int count) {\n#if IS_SAFE\nTYPE zero = 0; if (!count) return zero;\n#endif\n}",
            ),
            ("body", "const float difference = p[INDEX] - p[0]; p[1] = difference * difference;"),
        ] {
            index.add(Part::of_file(name.into()), text.as_bytes());
        }
        json!(index.split(text.as_bytes(), 2, &mut |text| Part::Stored { text: String::from_utf8_lossy(text).into() }))
    }

    #[test]
    fn comments_and_white_space_do_not_count() {
        let text = "#define N 1\n// Licence\nint twice(int x){return 2*x;}\nint y;\n";
        assert_eq!(split(text), json!([{"text": "#define N 1"}, {"file": "a"}, {"text": "int y;"}]));
    }

    #[test]
    fn the_longest_match_wins() {
        let text = "int twice(int x) { return 2 * x; }\nconstant char url[] = \"a://b\";";
        assert_eq!(split(text), json!([{"file": "longer"}]));
    }

    #[test]
    fn a_match_does_not_split_a_word() {
        let text = "// kept\nuint twice(int x) { return 2 * x; }";
        assert_eq!(split(text), json!([{"text": text}]));
    }

    #[test]
    fn a_name_may_start_a_template_or_follow_another() {
        let text =
            "int x;\nlong first(long *values, int count) {\n#if 1\nlong zero = 0; if (!count) return zero;\n#endif\n}";
        let replacements = json!({"IS_SAFE": [{"text": "1"}], "TYPE": [{"text": "long"}]});
        assert_eq!(split(text), json!([{"text": "int x;"}, {"file": "early", "replacements": replacements}]));
    }

    #[test]
    fn a_template_matches_if_each_name_has_one_value() {
        let text = |body: &str, second: &str| {
            format!("void accumulate(global float *p) {{ p[N] = (f(2) + 1) + 1; {body} *p += {second}; return; }}")
        };
        let template =
            |body| json!([{"file": "template", "replacements": {"BODY": body, "VALUE": [{"text": "f(2) + 1"}]}}]);
        assert_eq!(split(&text("", "f(2)+1")), template(json!([])));
        assert_eq!(
            split(&text("int i; const float difference = p[i] - p[0]; p[1] = difference * difference;", "f(2) + 1")),
            template(json!([{"text": "int i;"}, {"file": "body", "replacements": {"INDEX": [{"text": "i"}]}}]))
        );
        assert_eq!(split(&text("", "3")), json!([{"text": text("", "3")}]));
    }
}
