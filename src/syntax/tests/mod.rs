mod fast_path;
mod grammar;
mod print;
mod repair;

use std::path::Path;
use std::sync::Arc;

use super::ast::{Ast, Item};
use super::{Parser, TokenSource};
use crate::context::Context;
use crate::lex::{Pragma, Token};
use crate::options::Request;
use crate::preprocess::Preprocessor;
use crate::source::MemoryFiles;

/// A preprocessor, the tokens that it has given, and how many of them to hand on at a time.
struct Source(Preprocessor, Vec<Token>, usize);

impl TokenSource for Source {
    fn fill(&mut self, cx: &mut Context, out: &mut Vec<Token>) {
        let Self(preprocessor, tokens, batch) = self;
        if tokens.is_empty() {
            preprocessor.fill(cx, &MemoryFiles::default(), tokens);
        }
        out.extend(tokens.drain(..tokens.len().min(*batch)));
    }

    fn take_pragma(&mut self) -> Option<Pragma> {
        self.0.take_pragma()
    }
}

/// Hands each item to `visit`, and returns the diagnostics as `LINE: MESSAGE`.
fn parse(text: &str, visit: impl FnMut(&Context, &Ast, Item)) -> Vec<String> {
    parse_in_batches(text, usize::MAX, visit)
}

fn parse_in_batches(text: &str, batch: usize, mut visit: impl FnMut(&Context, &Ast, Item)) -> Vec<String> {
    let options = Arc::new(Request::parse(["-cl-std=CL1.2"]).unwrap().validate().unwrap().0);
    let mut cx = Context::default();
    let mut source = Source(Preprocessor::new(options.clone(), &mut cx), Vec::new(), batch);
    source.0.add_source(&mut cx, Path::new("test.cl").into(), Arc::new(text.into()));
    let mut parser = Parser::new(options.version, |name| matches!(name, "uint" | "float4" | "size_t"));
    while let Some(item) = parser.next_item(&mut cx, &mut source) {
        visit(&cx, parser.ast(), item);
    }
    let describe = |diagnostic: crate::diagnostic::Diagnostic| {
        let place = cx.sources.locate(diagnostic.span).unwrap();
        format!("{}: {}", cx.sources[place.file].line_index(place.bytes.start) + 1, diagnostic.message)
    };
    cx.diagnostics.clone().finish(&cx.sources).into_iter().map(describe).collect()
}

fn errors(text: &str) -> Vec<String> {
    parse(text, |_, _, _| {})
}

/// The printed items, and the diagnostics.
fn tree(text: &str) -> (String, Vec<String>) {
    let mut items = Vec::new();
    let errors = parse(text, |cx, ast, item| items.push(print::Printer { ast, names: &cx.names }.item(item)));
    (items.join(" "), errors)
}
