//! Finds the placeholders of format strings and template engines, and gives them names.

use std::ops::Range;

use memchr::memmem;

use super::mapped::{MappedText, PLACEHOLDER, Replacement};
use crate::base::OrderedSet;
use crate::host::PLACEHOLDER_PREFIX;
use crate::host::scan::{self, Kind, Token, is_name_byte, run_end};
use crate::source::Quoting;
use crate::syntax::keywords;

/// The longest placeholder, in bytes.
const MAX_PLACEHOLDER: usize = 2000;

fn window(text: &[u8], at: usize) -> &[u8] {
    &text[at..text.len().min(at + MAX_PLACEHOLDER)]
}

/// The end of the braces that open at `at`.
fn braces_end(text: &[u8], at: usize) -> Option<usize> {
    let mut depth = 0;
    let length = window(text, at).iter().position(|&byte| {
        depth += isize::from(byte == b'{') - isize::from(byte == b'}');
        depth == 0
    });
    Some(at + length? + 1)
}

fn end_after(text: &[u8], at: usize, closing: &str) -> Option<usize> {
    Some(at + memmem::find(window(text, at), closing.as_bytes())? + closing.len())
}

/// `{x}`, as in Python's `format` and f-strings, Rust's `format!` and C++'s `std::format`.
pub fn braces(template: &MappedText) -> MappedText {
    let replace = |text: &[u8], at| match text[at..] {
        [b'{', b'{', ..] | [b'}', b'}', ..] => Replacement::decoded(at + 2, [text[at]]),
        [b'{', ..] => Replacement::placeholder(braces_end(text, at)?),
        _ => None,
    };
    template.rewrite(replace).with_quoting(Quoting::BRACES)
}

/// `%s`, `%(name)d` and Boost's `%1%`.
pub fn percent(template: &MappedText) -> MappedText {
    let replace = |text: &[u8], at| match text[at..] {
        [b'%', b'%', ..] => Replacement::decoded(at + 2, "%"),
        _ => Replacement::placeholder(conversion_end(text, at)?),
    };
    template.rewrite(replace).with_quoting(Quoting::PERCENT)
}

/// The end of the conversion specification that starts at `at`.
fn conversion_end(text: &[u8], at: usize) -> Option<usize> {
    let start = match text[at..] {
        [b'%', b'(', ..] => Some(run_end(text, at + 2, is_name_byte)).filter(|&end| text.get(end) == Some(&b')'))? + 1,
        [b'%', ..] => at + 1,
        _ => return None,
    };
    let last = run_end(text, start, |byte| byte.is_ascii_digit() || b"#+-.*$hlz".contains(&byte));
    b"diuoxXeEfFgGacsr%".contains(text.get(last)?).then_some(last + 1)
}

/// Each occurrence of `pattern`, which the host replaces.
pub fn replaced(template: &MappedText, pattern: &[u8]) -> MappedText {
    let is_visible = pattern.iter().any(u8::is_ascii_graphic);
    let mut starts = memmem::find_iter(&template.text, pattern).take_while(|_| is_visible).peekable();
    template.rewrite(|_, at| Replacement::placeholder(starts.next_if_eq(&at)? + pattern.len()))
}

/// Finds the placeholders of a string that is formatted elsewhere, going by spellings that are not OpenCL C.
pub fn inferred(mut template: MappedText) -> MappedText {
    let is_formatted = |quoting| template.segments.iter().any(|segment| segment.quoting.contains(quoting));
    let (has_braces, has_percent) = (is_formatted(Quoting::BRACES), is_formatted(Quoting::PERCENT));
    if !has_braces && looks_like_braces_template(&template.text) {
        template = braces(&template);
    }
    template = misplaced_braces(template.rewrite(engine_syntax));
    if !has_percent && looks_like_percent_template(&template.text) { percent(&template) } else { template }
}

/// Whether braces are doubled, and no single pair holds a statement.
fn looks_like_braces_template(text: &[u8]) -> bool {
    let (mut at, mut has_doubled) = (0, false);
    while let Some(found) = memchr::memchr(b'{', &text[at..]).map(|found| at + found) {
        let is_doubled = text[found..].starts_with(b"{{");
        let end = if is_doubled { Some(found + 2) } else { braces_end(text, found) };
        let Some(end) = end.filter(|&end| !text[found..end].iter().any(|byte| b";\n".contains(byte))) else {
            return false;
        };
        (at, has_doubled) = (end, has_doubled || is_doubled);
    }
    has_doubled
}

/// Each `{name}`, if one with that name stands where OpenCL C has no block, initializer or list of members.
fn misplaced_braces(template: MappedText) -> MappedText {
    let text = &template.text;
    let tokens: Vec<_> = scan::code(text).flat_map(Token::with_operands).collect();
    let is_misplaced = |&[before, open, name, close, after]: &[Token; 5]| {
        (open.is("{") && name.kind == Kind::Name && close.is("}") && close.start == open.end() + name.text.len())
            && match before.text {
                b"else" | b"do" | b"enum" | b"struct" | b"union" => false,
                b"," => after.kind == Kind::Name || after.is("*"),
                b"(" | b"[" | b"+" | b"-" | b"*" | b"/" | b"%" | b"<" | b">" | b"&" | b"|" | b"?" => true,
                _ => keywords().contains(&before.spelling()),
            }
    };
    let misplaced = tokens.array_windows().filter(|window| is_misplaced(window));
    let names: OrderedSet<_> = misplaced.map(|[_, _, name, ..]| name.text).collect();
    if names.is_empty() {
        return template;
    }
    template.rewrite(|text, at| {
        let end = run_end(text, (text[at] == b'{').then_some(at + 1)?, is_name_byte);
        Replacement::placeholder(end + 1).filter(|_| text.get(end) == Some(&b'}') && names.contains(&text[at + 1..end]))
    })
}

/// Whether a `%` outside of literals and comments is more likely a conversion than a remainder.
fn looks_like_percent_template(text: &[u8]) -> bool {
    let tokens: Vec<_> = scan::code(text).flat_map(Token::with_operands).collect();
    let variables: OrderedSet<_> = tokens.windows(2).filter(|two| !two[0].is("%")).map(|two| two[1].text).collect();
    tokens.windows(3).any(|window| {
        let [before, percent, after] = [window[0], window[1], window[2]];
        let follows_operand = matches!(before.kind, Kind::Name | Kind::Number)
            || before.is_any(&[")", "]"])
            || before.text == PLACEHOLDER;
        conversion_end(text, percent.start).is_some_and(|end| {
            !follows_operand || after.is_any(&["(", "%"]) || after.end() == end && !variables.contains(after.text)
        })
    }) || text.starts_with(b"%s")
}

/// The syntax of Mako, Jinja, `string.Template` and CMake. A condition becomes a conditional directive.
fn engine_syntax(text: &[u8], at: usize) -> Option<Replacement> {
    let line_end = |at| run_end(text, at, |byte| byte != b'\n');
    let starts_line = || text[..at].iter().rfind(|byte| !b" \t".contains(byte)).is_none_or(|&byte| byte == b'\n');
    match text[at..] {
        [b'$', b'{', ..] => Replacement::placeholder(braces_end(text, at + 1)?),
        [b'$', first, ..] if is_name_byte(first) => Replacement::placeholder(run_end(text, at + 1, is_name_byte)),
        [b'@', first, ..] if is_name_byte(first) => {
            let end = run_end(text, at + 1, is_name_byte);
            Replacement::placeholder(end + 1).filter(|_| text.get(end) == Some(&b'@'))
        }
        [b'%', ..] if starts_line() => Replacement::synthetic(line_end(at), control(text, at + 1)?),
        [b'\\', b'\n', ..] => {
            let next = run_end(text, at + 2, |byte| b" \t".contains(&byte));
            Replacement::decoded(at + 1, "")
                .filter(|_| text.get(next) == Some(&b'%') && control(text, next + 1).is_some())
        }
        [b'#', b'#', b' ', ..] if starts_line() && !text[..at].trim_ascii_end().ends_with(b"\\") => {
            Replacement::synthetic(line_end(at), "")
        }
        [b'<', b'%', ..] if text[at + 2..].starts_with(b"def") => {
            Replacement::synthetic(end_after(text, at, "\">")?, "\n#if 0\n")
        }
        [b'<', b'/', b'%', ..] => Replacement::synthetic(end_after(text, at, ">")?, "\n#endif\n"),
        [b'<', b'%', b' ' | b'\n' | b'!', ..] => Replacement::synthetic(end_after(text, at, "%>")?, ""),
        [b'{', b'%', ..] => {
            let end = end_after(text, at + 2, "%}")?;
            Replacement::synthetic(end, control(text, at + 2).unwrap_or(b""))
        }
        [b'{', b'{', ..] => {
            let end = braces_end(text, at).filter(|&end| text[..end].ends_with(b"}}"))?;
            let inner = text[at + 2..end - 2].trim_ascii();
            let is_expression =
                inner.first()?.is_ascii_alphabetic() && !inner.iter().any(|byte| b";,{\n".contains(byte));
            Replacement::placeholder(end).filter(|_| is_expression)
        }
        _ => None,
    }
}

/// What stands for the control statement at `at`. The body of a loop is read once.
fn control(text: &[u8], at: usize) -> Option<&'static [u8]> {
    let start = run_end(text, at, |byte| b" \t-".contains(&byte));
    Some(match &text[start..run_end(text, start, is_name_byte)] {
        b"if" => b"\n#if \x1a\n",
        b"elif" => b"\n#elif \x1a\n",
        b"else" => b"\n#else\n",
        b"endif" => b"\n#endif\n",
        b"for" | b"endfor" | b"while" | b"endwhile" => b"",
        _ => return None,
    })
}

/// Replaces each word that holds a placeholder with a name, and returns how the host spells each of those names.
/// Words that are spelt alike get the same name, unless their placeholders are positional.
pub fn name_placeholders(
    template: &MappedText,
    spelling: impl Fn(usize, Range<usize>) -> String,
) -> (MappedText, Vec<String>) {
    let is_part = |byte| is_name_byte(byte) || byte == PLACEHOLDER[0];
    let (mut names, mut next_word) = (OrderedSet::default(), 0);
    // A comment in a text of one line relies on the host to end it.
    let has_no_lines = !template.text.contains(&b'\n') && memmem::find(&template.text, b"//").is_some();
    let named = template.rewrite(|text, at| {
        if at < next_word || !is_part(text[at]) {
            return None;
        }
        next_word = run_end(text, at, is_part);
        // A number goes on after its point.
        let is_fraction = text.get(next_word + 1).is_some_and(u8::is_ascii_digit);
        if text.get(next_word) == Some(&b'.') && (text[at].is_ascii_digit() || is_fraction) {
            next_word = run_end(text, next_word + 1, is_part);
        }
        // A placeholder that ends a line of its own may touch the keyword that follows it.
        let rest = run_end(text, at, |byte| byte == PLACEHOLDER[0]);
        let precedes_keyword =
            rest > at && keywords().iter().any(|keyword| keyword.as_bytes() == &text[rest..next_word]);
        let separator = match text.get(rest) {
            Some(b'#') if text.get(rest + 1).is_some_and(u8::is_ascii_lowercase) => "\n",
            _ if has_no_lines => "\n",
            _ if precedes_keyword => " ",
            _ => "",
        };
        if precedes_keyword {
            next_word = rest;
        }
        if !text[at..next_word].contains(&PLACEHOLDER[0]) {
            return None;
        }
        let (file, written) = template.written(&(at..next_word));
        let spelling = spelling(file, written);
        let is_positional = spelling.is_empty()
            || spelling.contains("{}")
            || spelling.contains('%') && !spelling.contains("%(") && !spelling.contains(' ');
        let (index, _) = names.insert_full((spelling, is_positional.then_some(at)));
        Replacement::synthetic(next_word, format!("{PLACEHOLDER_PREFIX}{index}{separator}"))
    });
    (named, names.into_iter().map(|(spelling, _)| spelling).collect())
}
