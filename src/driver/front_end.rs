//! Runs the preprocessor, parser and checker together, one external declaration at a time.

use std::sync::Arc;

use super::back_end::Prefilter;
use super::rules::Phase;
use super::{BuildLog, Built, Checked, Encoding, Settings, Source, back_end, kernels};
use crate::base::stack;
use crate::context::Context;
use crate::diagnostic::ErrorLimit;
use crate::lex::{Pragma, Token};
use crate::lint::Linter;
use crate::options::Options;
use crate::preprocess::Preprocessor;
use crate::sema::Checker;
use crate::source::FileProvider;
use crate::syntax::ast::Item;
use crate::syntax::{Parser, TokenSource};
use crate::{builtins, fix, hir};

/// A compilation between two external declarations. A clone is a snapshot, which continues independently.
#[derive(Clone)]
pub struct FrontEnd {
    pub cx: Context,
    pub preprocessor: Preprocessor,
    pub parser: Parser,
    pub checker: Checker,
    linter: Linter,
    prefilter: Prefilter,
    options: Arc<Options>,
    pub error_limit: ErrorLimit,
    /// Whether to work out which fixes are machine-applicable, which reads all the text again. Otherwise none is.
    pub verifies_fixes: bool,
}

impl FrontEnd {
    pub fn new(settings: &Settings) -> Self {
        let (options, mut cx) = (&settings.options, settings.context());
        Self {
            preprocessor: Preprocessor::new(options.clone(), &mut cx),
            parser: Parser::new(options.version, builtins::is_type_name),
            checker: Checker::new(options.clone(), &mut cx),
            linter: Linter::new(options),
            prefilter: Prefilter::default(),
            cx,
            options: options.clone(),
            error_limit: ErrorLimit::new(options.error_limit),
            verifies_fixes: true,
        }
    }

    /// Queues `source` after those that were added before.
    pub fn add_source(&mut self, source: Source) {
        source.queue(&mut self.preprocessor, &mut self.cx);
    }

    pub fn with_sources(mut self, sources: &[Source]) -> Self {
        sources.iter().cloned().for_each(|source| self.add_source(source));
        self
    }

    /// Runs the directives before the next declaration. Returns true if it pauses sooner, on leaving a header.
    pub(super) fn run_directives(&mut self, files: &dyn FileProvider) -> bool {
        !self.error_limit.is_exceeded()
            && !self.parser.has_read_ahead()
            && self.preprocessor.run_directives(&mut self.cx, files)
    }

    /// Parses and checks one external declaration, and tells whether there was one.
    pub fn step(&mut self, files: &dyn FileProvider) -> bool {
        if self.error_limit.is_exceeded() || self.cx.diagnostics.has_overflowed() {
            return false;
        }
        while self.run_directives(files) {}
        let errors = self.cx.diagnostics.errors();
        let Some(item) = self.parse_item(files) else { return false };
        stack::with_room(self.cx.max_nesting, || {
            self.checker.check_item(&mut self.cx, self.parser.ast(), item);
            self.linter.check_new(&mut self.cx, self.checker.unit());
            self.prefilter.scan_new_bodies(self.checker.unit(), &self.options);
        });
        if self.cx.diagnostics.errors() > errors {
            self.error_limit.count_failed_declaration();
        }
        true
    }

    /// Parses one external declaration, and does not check it.
    pub fn parse_item(&mut self, files: &dyn FileProvider) -> Option<Item> {
        self.parser.next_item(&mut self.cx, &mut Tokens { preprocessor: &mut self.preprocessor, files })
    }

    /// Checks the rest of the translation unit, with the verdict that [`Self::build`] would give.
    pub fn check(self, files: &dyn FileProvider) -> Checked {
        let (checked, ()) = self.finish(files, back_end::check);
        checked
    }

    /// Ends the translation unit at what has been read, without the analyses that need all of it. The log is incomplete.
    pub fn finish_without_lints(self) -> Checked {
        let Self { mut cx, checker, error_limit, .. } = self;
        let unit = stack::with_room(cx.max_nesting, || checker.finish(&mut cx));
        Checked { log: BuildLog::new(cx, error_limit, |_| false), unit }
    }

    /// Where the next external declaration starts in the last source. `None` while another file is being read.
    pub fn bytes_checked(&self) -> Option<usize> {
        let read = self.preprocessor.bytes_read_of_last_source()?;
        let Some(next) = self.parser.next_span() else { return Some(read) };
        let next = self.cx.sources.locate(next)?;
        (Some(next.file) == self.preprocessor.base_file()).then_some(next.bytes.start)
    }

    /// What has been found so far, with none of the checks at the end of a translation unit.
    pub fn interrupt(self) -> Checked {
        Checked { log: BuildLog::new(self.cx, self.error_limit, |_| false), unit: self.checker.into_unit() }
    }

    /// Checks the rest of the translation unit, and compiles it for the target.
    pub fn build(self, encoding: Encoding, files: &dyn FileProvider) -> Built {
        let (checked, output) =
            self.finish(files, |unit, cx, options, prefilter| back_end::build(unit, cx, options, prefilter, encoding));
        Built { checked, output }
    }

    /// Reads to the end, runs the checks that need the whole translation unit, and then `back_end` if it is valid.
    fn finish<T: Default>(
        mut self,
        files: &dyn FileProvider,
        back_end: impl FnOnce(&hir::TranslationUnit, &mut Context, &Options, Prefilter) -> T,
    ) -> (Checked, T) {
        while self.step(files) {}
        stack::with_room(self.cx.max_nesting, || self.conclude(back_end))
    }

    fn conclude<T: Default>(
        self,
        back_end: impl FnOnce(&hir::TranslationUnit, &mut Context, &Options, Prefilter) -> T,
    ) -> (Checked, T) {
        let Self { mut cx, checker, linter, prefilter, options, error_limit, verifies_fixes, .. } = self;
        let unit = checker.finish(&mut cx);
        linter.finish(&mut cx, &unit);
        let is_valid = cx.diagnostics.errors() == 0;
        if let Some(device) = options.device.as_ref().filter(|_| is_valid) {
            kernels::check_limits(&unit, &device.limits, &mut cx);
        }
        let output = if is_valid { back_end(&unit, &mut cx, &options, prefilter) } else { T::default() };
        let has_run = |phase| match phase {
            Phase::FrontEnd => true,
            Phase::DeviceLimits => options.device.is_some(),
            Phase::BackEnd | Phase::Project => false,
        };
        let mut log = BuildLog::new(cx, error_limit, has_run);
        if verifies_fixes {
            fix::verify(&mut log.diagnostics, &log.cx, &unit);
        }
        (Checked { log, unit }, output)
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
