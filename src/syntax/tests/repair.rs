use std::ops::Range;

use super::{errors, parse, tree};

const SAMPLE: &str = include_str!("sample.cl");

#[track_caller]
fn body(text: &str, expected: &str, error: &str) {
    let found = tree(&format!("void f(int a, int b) {{\n{text}\n}}"));
    assert_eq!(found, (format!("<void>(<int>a <int>b)f {{{expected}}}"), vec![error.to_owned()]));
}

/// Near enough the sample's tokens.
fn tokens() -> Vec<Range<usize>> {
    let class = |byte: u8| match byte {
        _ if byte.is_ascii_alphanumeric() || byte == b'_' => 1,
        b'=' | b'<' | b'>' | b'+' | b'-' | b'&' | b'|' | b'!' => 2,
        _ => 0,
    };
    let mut end = 0;
    let runs = SAMPLE.as_bytes().chunk_by(|&a, &b| class(a) != 0 && class(a) == class(b)).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    runs.filter(|run| !SAMPLE[run.clone()].trim().is_empty()).collect()
}

fn without(text: &str, token: &Range<usize>) -> String {
    format!("{}{}{}", &text[..token.start], " ".repeat(token.len()), &text[token.end..])
}

#[test]
fn the_likeliest_edit_wins() {
    body("  a = 1\n  b = 2;", "(a = 1); (b = 2);", "2: expected `;` after this statement");
    body("  a = g(b;", "(a = g(b));", "2: expected `)` before `;`");
    body("  a = b * ;", "(a = (b * ?));", "2: expected an expression before `;`");
    body("  a = b + 1);", "(a = (b + 1));", "2: unmatched `)`");
    body("  a = g(b];", "(a = g(b));", "2: expected `)`, found `]`");
    body("  for (int i = 0, i < 3; ) a;", "[for <int>i=0; (i < 3) _ a;]", "2: expected `;`, found `,`");
    body("  if (a b) a;", "[if (a + b) a; _]", "2: expected an operator before `b`");
    body("  int c b;", "<int>c=b;", "2: expected `=` before `b`");
    body("  a = float4)(b);", "(a = (<float4> (paren b)));", "2: expected `(` before `float4`");
    body("  (int i; ; ) a;", "[for <int>i; _ _ a;]", "2: expected `for` before `(`");
}

#[test]
fn indentation_places_a_missing_brace() {
    body("  if (a) {\n    a;\n  b;", "[if a {a;} _] b;", "5: unclosed `{`: expected `}`");
    body("  if (a)\n    a;\n    b;\n  }\n  return;", "[if a {a; b;} _] return _;", "6: missing `{`");
}

#[test]
fn a_slip_in_a_macro_is_reported_once() {
    let source = "#define TWICE(x) (x * 2 +)\nint a = TWICE(1);\nint b = TWICE(2);\nint c = 1\nint d = 2\n";
    let expected = ["2: expected an expression before `)`", "4: expected `;` after this declaration"];
    let found = errors(source);
    assert!(found.len() == 3 && found[..2] == expected, "{found:?}");
}

#[test]
fn a_hopeless_statement_is_cut_short() {
    let mut dropped = Vec::new();
    let source = "void f() {\n  int a = 1 ] b ] ( c ] { d; } ];\n  e;\n}";
    parse(source, |cx, ast, _| dropped.extend(ast.dropped_names.iter().map(|&name| cx.names[name].to_owned())));
    dropped.sort();
    assert_eq!(dropped[..3], ["a", "b", "c"]);
    body("  int c = 1 ] ] ( ];\n  a;", "<int>c=1; a;", "2: unmatched `]`");
}

#[test]
fn half_typed_code_keeps_its_tree() {
    assert_eq!(errors(r#"void f() { asm("" : "=r""#).len(), 1);
    assert_eq!(tree("void f() { int a; if (g(a.").0, "<void>()f {<int>a; [if g(a.) ; _]}");
    body("  a.\n  return b;", "a.; return b;", "3: expected a name before `return`");
    body("  a.", "a.;", "3: expected a name before `}`");
}

#[test]
fn every_prefix_gives_at_most_one_error() {
    for token in tokens() {
        let found = errors(&SAMPLE[..token.end]);
        assert!(found.len() <= 1, "{}\n{found:?}", &SAMPLE[..token.end]);
    }
}

#[test]
fn one_deleted_token_gives_one_error() {
    assert_eq!(errors(SAMPLE), [""; 0]);
    let counts: Vec<_> = tokens().iter().map(|token| errors(&without(SAMPLE, token)).len()).collect();
    let (broken, noisy) = (counts.iter().filter(|&&n| n > 0).count(), counts.iter().filter(|&&n| n > 1).count());
    assert!(broken > 300 && noisy * 50 < broken, "{noisy} of {broken} gave several errors");
}

#[test]
fn slips_in_two_functions_are_both_reported() {
    let mut random = fastrand::Rng::with_seed(1);
    let border = SAMPLE.find("kernel void reduce").unwrap();
    let needed = tokens().into_iter().filter(|token| !errors(&without(SAMPLE, token)).is_empty());
    let (early, late): (Vec<_>, Vec<_>) = needed.partition(|token| token.start < border);
    let mut pair = || without(&without(SAMPLE, random.choice(&early).unwrap()), random.choice(&late).unwrap());
    let both = (0..200).filter(|_| errors(&pair()).len() == 2).count();
    assert!(both >= 190, "{both} of 200");
}

#[test]
fn token_soup_is_survived() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut words: Vec<_> = tokens().into_iter().map(|token| &SAMPLE[token]).collect();
    words.extend(crate::syntax::keywords());
    words.extend(["^", "...", "\"s\"", "asm", "\n#pragma unroll\n", "__builtin_offsetof", "__label__", "@"]);
    for _ in 0..300 {
        let mut soup = SAMPLE[..random.usize(..SAMPLE.len())].to_owned();
        for _ in 0..random.usize(..40) {
            soup += random.choice([" ", " ", "\n", "\n    "]).unwrap();
            soup += words[random.usize(..words.len())];
        }
        assert!(errors(&soup).iter().all(|error| !error.contains("too many")), "{soup}");
    }
}

#[test]
fn a_slip_after_a_declaration_of_its_name_is_repaired_once() {
    assert_eq!(errors("typedef int T, a[T];").len(), 1);
    assert_eq!(errors("typedef int *;\nvoid f(int a) { a.; }").len(), 2);
    // The checker reports these.
    assert_eq!(tree("int uint = (global uint *)v;"), ("<int>uint=(<global uint>* v);".to_owned(), vec![]));
    assert_eq!(tree("void f(uint uint, uint a, uint b);").0, "<void>(<uint>uint <uint>a <uint>b)f;");
}

#[test]
fn soup_that_declares_and_hides_types_is_survived() {
    let mut random = fastrand::Rng::with_seed(3);
    let words = "typedef typedef int int uint uint T T a enum struct for if ( ( ) ) { } [ ] , , ; ; = * ^ 1 \n";
    let words: Vec<_> = words.split(' ').collect();
    for _ in 0..2000 {
        let start = ["", "void f() {", "void f() { for (int uint;;)"][random.usize(..3)];
        let soup =
            (0..random.usize(..30)).fold(start.to_owned(), |soup, _| soup + " " + random.choice(&words).unwrap());
        assert!(errors(&soup).iter().all(|error| !error.contains("too many")), "{soup}");
    }
}

#[test]
fn each_error_in_a_huge_function_is_reported() {
    let source = format!("void f(int a) {{\n{}}}", format!("  a = 1\n{}", "  a += g(a, 2);\n".repeat(30)).repeat(300));
    assert_eq!(errors(&source).len(), 300);
}
