//! From a checked program to the target's format.

use super::rules::{IGNORED_DEBUG_INFO, NOT_IN_SPIRV, SPIRV_TOO_OLD};
use super::{Goal, Outcome};
use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::emit::spirv::{self, Problem};
use crate::emit::{bitcode, text};
use crate::hir::TranslationUnit;
use crate::options::{Flags, Options};
use crate::source::Span;
use crate::target::Format;
use crate::{ir, lower};

impl Outcome {
    /// Fills in the module and the output, if the goal has one and the program has no errors.
    pub(super) fn build(&mut self, goal: Goal, options: &Options) {
        let Self { cx, program: Some(program), .. } = self else { return };
        if goal == Goal::Check || cx.diagnostics.errors() > 0 {
            return;
        }
        let Some(module) = lower::lower(program, cx, options) else { return };
        debug_assert_eq!(ir::verify(&module), Ok(()));
        self.output = match options.target.format {
            Format::Bitcode => {
                if options.flags.contains(Flags::DEBUG_INFO) {
                    let mut warning = Diagnostic::new(&IGNORED_DEBUG_INFO, Span::NONE, "`-g` does nothing for bitcode");
                    warning.help("SPIR-V has line information: pass `--target=spirv64`");
                    cx.diagnostics.push(warning);
                }
                Some(if goal == Goal::Text { text::write(&module).into_bytes() } else { bitcode::write(&module) })
            }
            Format::SpirV => {
                let write = if goal == Goal::Text { spirv::write_text } else { spirv::write };
                let written = write(&module, options.spirv_minor.map(|minor| spirv::Version { minor }));
                written.map_err(|error| report(error, program, cx)).ok()
            }
        };
        self.module = Some(module);
    }
}

fn report(spirv::Error { symbol, problem }: spirv::Error, program: &TranslationUnit, cx: &mut Context) {
    let functions = program.functions.values().iter().map(|function| (function.name, function.span));
    let mut definitions = functions.chain(program.globals.values().iter().map(|global| (global.name, global.span)));
    let span = definitions.find(|&(name, _)| cx.names[name] == *symbol).map_or(Span::NONE, |(_, span)| span);
    let error = match problem {
        Problem::Inexpressible(what) => {
            Diagnostic::new(&NOT_IN_SPIRV, span, format!("`{symbol}` uses {what}, which SPIR-V cannot express"))
        }
        Problem::NeedsVersion(what, version) => {
            let message = format!("`{symbol}` uses `{what}`, which needs SPIR-V {version}");
            let mut error = Diagnostic::new(&SPIRV_TOO_OLD, span, message);
            error.help(format!("pass `--spirv-version={version}`, or leave the option out"));
            error
        }
    };
    cx.diagnostics.push(error);
}
