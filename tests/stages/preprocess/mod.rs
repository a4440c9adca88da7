//! The preprocessor on its own: the tokens, pragmas and diagnostics that a source gives.

mod directives;
mod macros;
mod properties;

use std::path::Path;
use std::sync::Arc;

use clspir::internals::context::Context;
use clspir::internals::lex::{Token, TokenKind};
use clspir::internals::options::Request;
use clspir::internals::preprocess::Preprocessor;
use clspir::internals::source::MemoryFiles;

#[derive(Clone)]
struct Case {
    pp: Preprocessor,
    cx: Context,
    files: MemoryFiles,
}

impl Case {
    fn new(source: impl Into<Vec<u8>>) -> Self {
        Self::with(&[], source)
    }

    fn with(options: &[&str], source: impl Into<Vec<u8>>) -> Self {
        let (options, _) = Request::parse(options).unwrap().validate().unwrap();
        let mut cx = Context::default();
        let pp = Preprocessor::new(Arc::new(options), &mut cx);
        Self { pp, cx, files: MemoryFiles::default() }.then("src/main.cl", source)
    }

    fn then(mut self, path: &str, source: impl Into<Vec<u8>>) -> Self {
        self.pp.add_source(&mut self.cx, Path::new(path).into(), Arc::new(source.into()));
        self
    }

    fn header(mut self, path: &str, text: &str) -> Self {
        self.files.insert(path, text);
        self
    }

    fn batch(&mut self) -> Vec<Token> {
        let mut tokens = Vec::new();
        self.pp.fill(&mut self.cx, &self.files, &mut tokens);
        tokens
    }

    fn tokens(&mut self) -> Vec<Token> {
        std::iter::repeat_with(|| self.batch()).flatten().take_while(|token| token.kind != TokenKind::End).collect()
    }

    fn spell(&self, tokens: &[Token]) -> String {
        tokens.iter().map(|token| token.spelling(&self.cx.names)).collect::<Vec<_>>().join(" ")
    }

    /// The remaining tokens, with a space between each two.
    fn text(&mut self) -> String {
        let tokens = self.tokens();
        self.spell(&tokens)
    }

    /// Each diagnostic as `LINE:CODE`, other than the one on variadic macros.
    fn faults(mut self) -> String {
        self.tokens();
        let Context { sources, diagnostics, .. } = self.cx;
        let shown = diagnostics.finish(&sources).into_iter().filter(|it| it.rule.name != "variadic-macros").map(|it| {
            let place = sources.locate(it.span).unwrap();
            format!("{}:{}", sources[place.file].line_index(place.bytes.start) + 1, it.rule.code)
        });
        shown.collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn gives(mut self, text: &str) {
        assert_eq!(self.text(), text);
        assert_eq!(self.faults(), "");
    }
}

#[test]
fn files_as_people_save_them() {
    Case::new("\u{feff}#define A 1 \\\r\n + 2\r\nA\r#undef A\rA // no final newline").gives("1 + 2 A");
    Case::new(*b"/* caf\xe9 */ \"caf\xe9\" // \xff\n").gives(r#""caf\351""#);
    Case::new("größe $x gr\\u00f6\\u00dfe").gives("größe $x größe");
    assert_eq!(Case::new(*b"\xff\xfea\0;\0").faults(), "1:E0104");
    assert_eq!(Case::new(*b"a\0;\0").faults(), "1:E0104");
}

#[test]
fn digraphs_and_trigraphs() {
    let kinds = |source| Case::new(source).tokens().iter().map(|token| token.kind).collect::<Vec<_>>();
    assert_eq!(kinds("<: :> <% %> ??( ??) ??!??! ??'= ???-"), kinds("[ ] { } [ ] || ^= ? ~"));
    Case::new("%:define S(a, b) %:a b%:%:b\nS(<:, x)").gives("\"<:\" xx");
}

#[test]
fn a_batch_ends_before_each_directive_and_file_of_the_top_level() {
    let mut case = Case::new("#define E\n#include \"a.h\"\nc E\n#if 1\nd\n#endif\ne")
        .then("second.cl", "f")
        .header("src/a.h", "a\n#define B b\nB");
    let batches = std::array::from_fn(|_| {
        let batch = case.batch();
        case.spell(&batch)
    });
    assert_eq!(batches, ["a b", "c", "d", "e", "f", "End"]);
    let end = case.batch()[0].span;
    let place = case.cx.sources.locate(end).unwrap();
    assert_eq!((case.cx.sources[place.file].path.to_str(), place.bytes), (Some("second.cl"), 1..1));
}

#[test]
fn the_record_holds_what_the_parser_never_sees() {
    let mut case =
        Case::new("#include \"a.h\"\n#ifndef F\nno\n#else\nF(1)\n#endif").header("src/a.h", "#define F(x) x + 1");
    case.pp.keep_record();
    case.tokens();
    let (record, text) = (case.pp.record().unwrap(), |span| case.cx.sources.snippet(span).unwrap());
    assert_eq!(Vec::from_iter(case.cx.sources.skipped.iter().map(|&span| text(span))), ["\nno\n"]);
    assert_eq!(Vec::from_iter(record.definitions.iter().map(|it| text(it.span))), ["F(x) x + 1"]);
    let uses = Vec::from_iter(record.uses.iter().map(|it| (text(it.span), it.definition)));
    assert_eq!(uses, [("F", record.definitions.iter().next().unwrap().name_span); 2]);
    let includes = Vec::from_iter(record.includes.iter().map(|it| (text(it.span), &*it.target)));
    assert_eq!(includes, [("\"a.h\"", Path::new("src/a.h"))]);
}

#[test]
fn runaway_sources_stop_at_a_limit() {
    let nest = |depth| format!("{}a{}", "D(".repeat(depth), ")".repeat(depth));
    let sources = [
        format!("#define D(x) x x x x x x x x x x x x x x x x\n{}", nest(60)),
        format!("#define D(x) S(x)\n#define S(x) #x\n{}", nest(60)),
        format!("#define D(x) x\n{}", nest(1100)),
        format!("#if {}1\n#endif", "(".repeat(100_000)),
        "#include \"main.cl\"\n#include \"main.cl\"".into(),
    ];
    let check = || {
        for source in sources {
            let faults = Case::new(source.clone()).header("src/main.cl", &source).faults();
            assert!(faults.ends_with(":E0121") && !faults.contains(' '), "{faults}");
        }
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(check).unwrap().join().unwrap();
}
