//! The preprocessor, parser and checker, in step.

use super::{Settings, Source};
use crate::context::Context;
use crate::lex::{Pragma, Token};
use crate::lint::Linter;
use crate::preprocess::Preprocessor;
use crate::sema::Checker;
use crate::source::FileProvider;
use crate::syntax::ast::Item;
use crate::syntax::{Parser, TokenSource};
use crate::{builtins, hir};

/// A compilation between two items. A clone is a snapshot, which goes on independently.
#[derive(Clone)]
pub struct FrontEnd {
    pub cx: Context,
    pub preprocessor: Preprocessor,
    pub parser: Parser,
    pub checker: Checker,
    linter: Linter,
    /// How many more items with errors are worth reading. Items are counted, and not errors, because the
    /// preprocessor reads ahead, and the errors to show are the first in the source.
    patience: usize,
}

impl FrontEnd {
    pub fn new(settings: &Settings) -> Self {
        let (options, mut cx) = (&settings.options, settings.context());
        Self {
            preprocessor: Preprocessor::new(options.clone(), &mut cx),
            parser: Parser::new(options.version, builtins::is_type_name),
            checker: Checker::new(options.clone(), &mut cx),
            linter: Linter::default(),
            cx,
            patience: if options.error_limit == 0 { usize::MAX } else { options.error_limit.saturating_add(1) },
        }
    }

    /// Queues `source` after those that were added before.
    pub fn add_source(&mut self, source: Source) {
        self.preprocessor.add_source(&mut self.cx, source.path, source.text);
    }

    pub fn with_sources(mut self, sources: &[Source]) -> Self {
        sources.iter().cloned().for_each(|source| self.add_source(source));
        self
    }

    /// Carries out the directives before the next item. Returns true if it pauses sooner, back in the last source.
    pub(super) fn run_directives(&mut self, files: &dyn FileProvider) -> bool {
        self.patience > 0 && !self.parser.has_read_ahead() && self.preprocessor.run_directives(&mut self.cx, files)
    }

    pub fn ignore_error_limit(&mut self) {
        self.patience = usize::MAX;
    }

    /// Reads and checks one item, and tells whether there was one.
    pub fn step(&mut self, files: &dyn FileProvider) -> bool {
        if self.patience == 0 || self.cx.diagnostics.has_excess() {
            return false;
        }
        while self.run_directives(files) {}
        let errors = self.cx.diagnostics.errors();
        let Some(item) = self.parse_item(files) else { return false };
        self.checker.check_item(&mut self.cx, self.parser.ast(), item);
        self.linter.check_new(&mut self.cx, self.checker.unit());
        self.patience -= usize::from(self.cx.diagnostics.errors() > errors);
        true
    }

    /// Reads one item, and does not check it.
    pub fn parse_item(&mut self, files: &dyn FileProvider) -> Option<Item> {
        self.parser.next_item(&mut self.cx, &mut Tokens { preprocessor: &mut self.preprocessor, files })
    }

    /// Makes the checks that need the whole program.
    pub fn finish(mut self) -> (Context, hir::TranslationUnit) {
        let program = self.checker.finish(&mut self.cx);
        self.linter.finish(&mut self.cx, &program);
        (self.cx, program)
    }
}

struct Tokens<'a> {
    preprocessor: &'a mut Preprocessor,
    files: &'a dyn FileProvider,
}

impl TokenSource for Tokens<'_> {
    fn fill(&mut self, cx: &mut Context, out: &mut Vec<Token>) {
        self.preprocessor.fill(cx, self.files, out);
    }

    fn take_pragma(&mut self) -> Option<Pragma> {
        self.preprocessor.take_pragma()
    }
}
