//! Runs the stages.
//!
//! A [`FrontEnd`] takes sources to a checked program, one item at a time. [`run`] takes them all the way to a
//! [`Goal`]. Whoever steps a front end by hand does so within [`on_deep_stack`]. Compilations that begin with the same
//! headers can share them through [`Preambles`].

mod back_end;
mod front_end;
mod kernels;
mod preamble;
mod rules;
mod settings;
mod stack;
mod suppression;

pub use front_end::FrontEnd;
pub use kernels::{Argument, Kernel};
pub use preamble::Preambles;
pub use rules::{UNUSED_SUPPRESSION, rules};
pub use settings::Settings;
pub use stack::{Crash, on_deep_stack};

use std::path::Path;
use std::sync::Arc;

use crate::context::Context;
use crate::diagnostic::{Diagnostic, MOST_FROM_MACROS, Rule, Severity};
use crate::lex::TokenKind;
use crate::options::Options;
use crate::preprocess::{Preprocessor, print};
use crate::source::{FileProvider, Span, Text};
use crate::{hir, ir};

/// A file of the top level. Several are read as if they were one.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: Arc<Path>,
    pub text: Text,
}

/// How far to go, and what to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// `-E`
    Preprocessed {
        has_line_markers: bool,
    },
    /// `-dM -E`
    Macros,
    Check,
    /// `-S`
    Text,
    Binary,
}

/// What a compilation leaves.
#[derive(Debug, Default)]
pub struct Outcome {
    /// What the spans and names refer to.
    pub cx: Context,
    /// In reading order, up to the limit on errors.
    pub diagnostics: Vec<Diagnostic>,
    /// The limit on errors, if there are more.
    pub reached_limit: Option<usize>,
    /// The file and offset of each name in a comment that has allowed a warning. Whoever merges several outcomes drops
    /// the [`UNUSED_SUPPRESSION`]s that stand there.
    pub allowances: Vec<(Arc<Path>, usize)>,
    pub program: Option<hir::TranslationUnit>,
    pub module: Option<ir::Module>,
    /// What the goal asks for. There is none after an error.
    pub output: Option<Vec<u8>>,
}

pub fn run(goal: Goal, settings: &Settings, sources: &[Source], files: &dyn FileProvider) -> Result<Outcome, Crash> {
    on_deep_stack(|| match goal {
        Goal::Preprocessed { .. } | Goal::Macros => preprocess(goal, settings, sources, files),
        Goal::Check | Goal::Text | Goal::Binary => {
            Outcome::conclude(FrontEnd::new(settings).with_sources(sources), goal, settings, files)
        }
    })
}

/// The files that `sources` include, directly or not.
pub fn included_files(
    settings: &Settings,
    sources: &[Source],
    files: &dyn FileProvider,
) -> Result<Vec<Arc<Path>>, Crash> {
    on_deep_stack(|| {
        let (mut cx, mut preprocessor) = start_preprocessor(settings, sources);
        while preprocessor.next(&mut cx, files).kind != TokenKind::End {}
        cx.sources.included().cloned().collect()
    })
}

fn start_preprocessor(settings: &Settings, sources: &[Source]) -> (Context, Preprocessor) {
    let mut cx = settings.context();
    let mut preprocessor = Preprocessor::new(settings.options.clone(), &mut cx);
    for Source { path, text } in sources.iter().cloned() {
        preprocessor.add_source(&mut cx, path, text);
    }
    (cx, preprocessor)
}

fn preprocess(goal: Goal, settings: &Settings, sources: &[Source], files: &dyn FileProvider) -> Outcome {
    let (mut cx, mut preprocessor) = start_preprocessor(settings, sources);
    let output = match goal {
        Goal::Preprocessed { has_line_markers } => print::text(&mut preprocessor, &mut cx, files, has_line_markers),
        _ => print::macros(&mut preprocessor, &mut cx, files),
    };
    let mut outcome = Outcome { cx, output: Some(output.into_bytes()), ..Outcome::default() };
    outcome.settle(&settings.options);
    outcome
}

impl Outcome {
    /// Takes `front_end` through the rest of its sources, and on to `goal`.
    pub fn conclude(mut front_end: FrontEnd, goal: Goal, settings: &Settings, files: &dyn FileProvider) -> Self {
        while front_end.step(files) {}
        let (cx, program) = front_end.finish();
        let mut outcome = Outcome { cx, program: Some(program), ..Outcome::default() };
        outcome.build(goal, &settings.options);
        outcome.settle(&settings.options);
        outcome
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Checks the device's limits. Then takes the diagnostics from the context, under the comments that allow them,
    /// the `-W` options and the limit on errors.
    pub fn settle(&mut self, options: &Options) {
        let sound = self.program.as_ref().filter(|_| self.cx.diagnostics.errors() == 0);
        if let (Some(program), Some(device)) = (sound, &options.device) {
            kernels::check_limits(program, &device.limits, &mut self.cx);
        }
        if self.cx.diagnostics.has_excess() {
            let message = format!("macros draw more than {MOST_FROM_MACROS} errors and warnings");
            self.cx
                .diagnostics
                .stop(&crate::preprocess::rules::LIMIT, Span::NONE, message)
                .help("mend the macro that draws them, or turn its warning off with `-Wno-NAME`");
        }
        let is_full_check = sound.is_some() && !self.cx.diagnostics.has_excess() && self.module.is_none();
        let has_run = |rule: &Rule| {
            let is_of_build = rule.code[1..].starts_with("07");
            is_full_check && !is_of_build && (options.device.is_some() || !kernels::rules::RULES.contains(&rule))
        };
        self.allowances = suppression::apply(&mut self.cx, has_run);
        self.diagnostics = std::mem::take(&mut self.cx.diagnostics).finish(&self.cx.sources);
        let mut errors = self.diagnostics.iter().enumerate().filter(|(_, found)| found.severity == Severity::Error);
        if let Some((first_over, _)) = errors.nth(options.error_limit).filter(|_| options.error_limit != 0) {
            self.diagnostics.truncate(first_over);
            self.reached_limit = Some(options.error_limit);
        }
        if self.has_errors() {
            self.output = None;
        }
    }
}
