//! Runs the stages of a compilation.
//!
//! [`preprocess`], [`check`] and [`build`] each run a translation unit up to one stage, and return that stage's result
//! with a [`BuildLog`]. A caller that steps through the external declarations itself, or shares headers through
//! [`Preambles`], holds a [`FrontEnd`] and does so within [`on_deep_stack`].

mod back_end;
mod build_log;
#[cfg(feature = "cli")]
mod checkpoint;
mod front_end;
mod kernels;
mod preamble;
mod rules;
mod settings;
mod stack;
mod suppression;

pub use back_end::Encoding;
pub use build_log::BuildLog;
#[cfg(feature = "cli")]
pub use checkpoint::Checkpoints;
pub use front_end::FrontEnd;
#[cfg(feature = "cli")]
pub(crate) use kernels::Element;
pub use kernels::{Argument, Kernel, Member, MemoryUsage, StructLayout, memory_usage};
pub use preamble::Preambles;
pub use rules::{Phase, UNUSED_SUPPRESSION, project as project_rules, registry, rules};
pub use settings::Settings;
pub use stack::{Crash, on_deep_stack};

use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::context::Context;
use crate::diagnostic::{Diagnostic, ErrorLimit};
use crate::lex::TokenKind;
use crate::preprocess::{Preprocessor, print};
use crate::source::{FileProvider, Origin, SourceLoc, Text};
use crate::{hir, ir};

/// One text of a translation unit. Several are read in order, like the strings of `clCreateProgramWithSource`.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: Arc<Path>,
    pub text: Text,
    /// For a string in host code, where it is written. `path` is then the host file's.
    pub origin: Option<Arc<Origin>>,
}

impl Source {
    pub fn new(path: impl AsRef<Path>, text: impl Into<Vec<u8>>) -> Self {
        Self { path: path.as_ref().into(), text: Arc::new(text.into()), origin: None }
    }

    pub fn read(path: Arc<Path>, files: &dyn FileProvider) -> io::Result<Self> {
        Ok(Self { text: files.read(&path)?, path, origin: None })
    }

    fn queue(self, preprocessor: &mut Preprocessor, cx: &mut Context) {
        preprocessor.add_source(cx, self.path, self.text);
        if let Some(origin) = self.origin.filter(|_| !cx.diagnostics.is_stopped()) {
            cx.sources.set_origin(origin);
        }
    }
}

/// What the preprocessor prints when it runs alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// `-E`
    Tokens { has_line_markers: bool },
    /// `-E -dM`
    Macros,
    /// `-M`, which asks only which files are read.
    Nothing,
}

#[derive(Debug)]
pub struct Preprocessed {
    pub log: BuildLog,
    /// Incomplete if the log has errors.
    pub text: String,
}

#[derive(Debug)]
pub struct Checked {
    pub log: BuildLog,
    pub unit: hir::TranslationUnit,
}

#[derive(Debug)]
pub struct Built {
    pub checked: Checked,
    /// `None` after an error that no option relaxes. The caller discards it unless a baseline hides the other errors.
    pub output: Option<Output>,
}

#[derive(Debug)]
pub struct Output {
    pub module: ir::Module,
    /// The module in the target's format.
    pub bytes: Vec<u8>,
}

pub fn preprocess(
    listing: Listing,
    settings: &Settings,
    sources: &[Source],
    files: &dyn FileProvider,
) -> Result<Preprocessed, Crash> {
    on_deep_stack(|| {
        let mut cx = settings.context();
        let mut preprocessor = Preprocessor::new(settings.options.clone(), &mut cx);
        sources.iter().cloned().for_each(|source| source.queue(&mut preprocessor, &mut cx));
        let text = listing.print(&mut preprocessor, &mut cx, files);
        Preprocessed { log: BuildLog::new(cx, ErrorLimit::new(settings.options.error_limit), |_| false), text }
    })
}

pub fn check(settings: &Settings, sources: &[Source], files: &dyn FileProvider) -> Result<Checked, Crash> {
    on_deep_stack(|| FrontEnd::new(settings).with_sources(sources).check(files))
}

pub fn build(
    encoding: Encoding,
    settings: &Settings,
    sources: &[Source],
    files: &dyn FileProvider,
) -> Result<Built, Crash> {
    on_deep_stack(|| FrontEnd::new(settings).with_sources(sources).build(encoding, files))
}

/// Reports on `source` without compiling it, under its suppression comments and the `-W` options. `diagnostics` is
/// given the location of its first byte.
pub fn annotate(
    settings: &Settings,
    source: &Source,
    diagnostics: impl FnOnce(SourceLoc) -> Vec<Diagnostic>,
) -> BuildLog {
    let mut cx = settings.context();
    if let Some(file) = cx.sources.add_file(source.path.clone(), source.text.clone(), None) {
        source.origin.iter().for_each(|origin| _ = cx.sources.set_origin(origin.clone()));
        diagnostics(cx.sources[file].start).into_iter().for_each(|diagnostic| _ = cx.diagnostics.push(diagnostic));
    }
    let mut log = BuildLog::new(cx, ErrorLimit::default(), |_| false);
    // What concerns the options and the comments is for the compilations to report.
    log.diagnostics.retain(|diagnostic| project_rules::RULES.contains(&diagnostic.rule));
    log
}

impl Listing {
    fn print(self, preprocessor: &mut Preprocessor, cx: &mut Context, files: &dyn FileProvider) -> String {
        match self {
            Self::Tokens { has_line_markers } => print::text(preprocessor, cx, files, has_line_markers),
            Self::Macros => print::macros(preprocessor, cx, files),
            Self::Nothing => {
                while preprocessor.next(cx, files).kind != TokenKind::End {}
                String::new()
            }
        }
    }
}
