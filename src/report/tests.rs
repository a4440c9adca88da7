use std::path::Path;
use std::sync::Arc;

use codespan_reporting::term::termcolor::NoColor;

use super::*;
use crate::context::Context;
use crate::diagnostic::{Class, Diagnostic, Rule};
use crate::source::{SourceLoc, Span};

static RULE: Rule = Rule { code: "W9999", name: "sample", class: Class::Warning, explanation: "", bad: "", good: "" };

/// Adds a file, and returns a function from its offsets to spans.
fn add(cx: &mut Context, path: &str, text: &[u8], included_at: Option<Span>) -> impl Fn(usize, usize) -> Span + use<> {
    let file = cx.sources.add_file(Path::new(path).into(), Arc::new(text.to_vec()), included_at).unwrap();
    let start = cx.sources[file].start;
    move |offset, len| SourceLoc(start.0 + offset as u32).spanning(len)
}

fn render(format: Format, finding: Finding) -> String {
    let mut out = NoColor::new(Vec::new());
    format.write(&[finding], &Path::to_owned, &mut out).unwrap();
    String::from_utf8(out.into_inner()).unwrap()
}

fn finding_at(text: &[u8], offset: usize, len: usize) -> Finding {
    let mut cx = Context::default();
    let span = add(&mut cx, "a.cl", text, None)(offset, len);
    resolve(Diagnostic::new(&RULE, span, "look"), &cx)
}

#[test]
fn short_form_gives_each_remark_a_line() {
    let mut cx = Context::default();
    let main = add(&mut cx, "a.cl", b"#define M 1 + x\n#include \"b.h\"\n", None);
    let header = add(&mut cx, "b.h", b"int y;\nint z = M;\n", Some(main(25, 5)));
    let body = cx.sources.add_expansion(cx.names.intern("M"), header(15, 1), main(10, 5)).unwrap();
    let mut diagnostic = Diagnostic::new(&RULE, SourceLoc(body.0 + 4).spanning(1), "look");
    diagnostic.caption("here").label(header(4, 1), "like this").note("a fact").help("act");
    assert_eq!(
        render(Format::Short, resolve(diagnostic, &cx)),
        "b.h:2:9: warning: look [W9999, -Wsample]\nb.h:2:9: note: here\nb.h:1:5: note: like this\n\
         a.cl:1:15: note: from the macro `M`\na.cl:2:10: note: included from here\n\
         b.h:2:9: note: a fact\nb.h:2:9: help: act\n"
    );
}

#[test]
fn human_form_has_real_line_numbers_and_shows_the_fix() {
    let mut cx = Context::default();
    let at = add(&mut cx, "a.cl", b"int abc;\r\n\r\n  x = abd;\r\n", None);
    let mut diagnostic = Diagnostic::new(&RULE, at(18, 3), "look");
    diagnostic.label(at(4, 3), "declared here").suggest("write `abc`", [(at(18, 3), "abc".into())]);
    let expected = "\
warning[W9999]: look [-Wsample]
  ┌─ a.cl:3:7
  │
1 │ int abc;
  │     --- declared here
  ·
3 │   x = abd;
  │       ^^^
  │
  = help: write `abc`
          x = abc;

";
    assert_eq!(render(Format::Human, resolve(diagnostic, &cx)), expected);
}

#[test]
fn a_line_directive_changes_what_is_shown_but_not_the_position() {
    let mut cx = Context::default();
    let span = add(&mut cx, "glued.cl", b"#line 70 \"part.cl\"\n\n x", None)(21, 1);
    cx.sources.mark_line(cx.sources.locate(span).unwrap().file, 0, 70, Some("part.cl".into()));
    let finding = resolve(Diagnostic::new(&RULE, span, "look"), &cx);
    assert!(finding.to_string().contains("part.cl:71:2\n   │\n71 │  x"), "{finding}");
    let place = finding.place.unwrap();
    assert_eq!((&*place.path, place.start.line), (Path::new("glued.cl"), 3));
}

#[test]
fn columns_count_characters_in_any_encoding() {
    for text in ["/*é*/\tx".as_bytes(), b"/*\xe9*/\tx", "\u{feff}/*é*/\tx".as_bytes()] {
        let finding = finding_at(text, text.len() - 1, 1);
        assert_eq!(finding.place.as_ref().unwrap().to_string(), "a.cl:1:7");
        assert!(finding.to_string().contains("/*é*/"));
    }
}

#[test]
fn control_characters_never_come_out_raw() {
    let mut finding = finding_at(b"x \x1b[2J \x9b \xe2\x80\xae \x7f", 0, 1);
    finding.message = "a\nb\x1b".into();
    for format in [Format::Human, Format::Short] {
        let text = render(format, finding.clone());
        assert!(text.contains("a␊b␛") && !text.contains(['\x1b', '\u{9b}', '\u{202e}', '\x7f']), "{text}");
    }
}

#[test]
fn a_huge_line_is_clipped_around_the_place() {
    let text = format!("{0} typo {0}", "é".repeat(100_000));
    let shown = finding_at(text.as_bytes(), 200_001, 4).to_string();
    assert!(shown.contains("a.cl:1:100002") && shown.contains("...éé") && shown.contains("é typo é"), "{shown}");
    assert!(shown.len() < 600 && !shown.contains(['Ã', '©']));
}

#[test]
fn any_span_of_any_bytes_can_be_shown() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let alphabet = &b"a\xc3\xa9\xef\xbb\xbf\t\0\r\n"[..random.usize(1..=10)];
        let text: Vec<u8> = (0..random.usize(..400)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
        let offset = random.usize(..=text.len());
        let finding = finding_at(&text, offset, random.usize(..=text.len() - offset));
        assert!(finding.to_string().contains(&finding.place.as_ref().unwrap().to_string()));
    }
}
