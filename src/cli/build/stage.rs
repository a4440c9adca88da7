//! What `clspir build` does with each program.

use std::path::Path;
use std::sync::Arc;

use super::spool::{Spool, Spooled};
use crate::cli::interface::Interface;
use crate::diagnostic::{Diagnostic, Level};
use crate::driver::{self, Built, Checked, Encoding, Listing, Preprocessed, project_rules};
use crate::hir::Linkage;
use crate::host::Verdict;
use crate::project::{Error, Finished, Task};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Preprocess(Listing),
    Compile(Encoding),
}

pub struct BuildStage {
    pub goal: Goal,
    pub warns_if_empty: bool,
    pub wants_interface: bool,
    pub spool: Spool,
}

#[derive(Default)]
pub struct Artifact {
    /// Absent after an error that no option relaxes.
    pub bytes: Option<Spooled>,
    /// The files that it depends on besides the program's own.
    pub headers: Vec<Arc<Path>>,
    /// Empty unless it is wanted.
    pub interface: Interface,
}

impl BuildStage {
    pub fn run(&self, task: &Task) -> Result<Finished<Artifact>, Error> {
        let settings = &task.program.settings;
        let prints = matches!(self.goal, Goal::Preprocess(Listing::Tokens { .. } | Listing::Macros));
        if !prints && let Some(Verdict { checked, other_logs, is_partial: true }) = task.check_with_unknowns() {
            return Ok(Finished { other_logs, is_partial: true, ..Finished::new(checked, Artifact::default()) });
        }
        let mut interface = Interface::default();
        let (log, unit, bytes) = match self.goal {
            Goal::Preprocess(listing) => {
                let Preprocessed { log, text } = driver::preprocess(listing, settings, &task.sources, task.files)?;
                (log, None, Some(text.into_bytes()))
            }
            Goal::Compile(encoding) => {
                settings.options.check_loadable()?;
                let Built { mut checked, output } = task.front_end().build(encoding, task.files);
                if self.warns_if_empty && output.is_some() {
                    warn_if_empty(&mut checked, task);
                }
                if self.wants_interface {
                    interface = Interface::of(&checked);
                }
                (checked.log, Some(checked.unit), output.map(|output| output.bytes))
            }
        };
        let bytes = bytes.map(|bytes| self.spool.put(bytes)).transpose();
        let bytes = bytes.map_err(|error| Error::new(format!("cannot write a temporary file: {error}")))?;
        let headers = log.cx.sources.dependencies().cloned().collect();
        Ok(Finished {
            log,
            unit,
            other_logs: Vec::new(),
            is_partial: false,
            product: Artifact { bytes, headers, interface },
        })
    }
}

/// This stays a warning under `-Werror`, since `check` has no cause to fail.
fn warn_if_empty(Checked { log, unit }: &mut Checked, task: &Task) {
    let rule = &project_rules::EMPTY_MODULE;
    let functions = unit.functions.values().iter().filter(|it| it.body.is_some());
    let mut globals = unit.globals.values().iter().filter(|it| it.is_defined);
    let is_whole_program = task.program.settings.options.is_whole_program;
    let is_exported = |linkage| linkage == Linkage::External && !is_whole_program;
    let is_empty = functions.into_iter().all(|it| !it.is_kernel() && !is_exported(it.linkage))
        && globals.all(|it| !is_exported(it.linkage));
    if is_empty && task.program.settings.options.levels.level(rule) != Level::Off {
        let main_file = log.cx.sources.files().find(|(_, file)| file.path == task.program.sources.main_file);
        let span = main_file.map_or(Span::NONE, |(_, file)| file.start.spanning(0));
        let message = format!("the module for {} has no kernel and exports nothing", task.program.describe());
        let help = "define the macro that enables its kernels, or list it under `fragments` or `exclude`";
        let warning = log.diagnostics.push_mut(Diagnostic::new(rule, span, message)).help(help);
        if is_whole_program {
            warning.help("if it is a library, give it `--no-whole-program`");
        }
    }
}
