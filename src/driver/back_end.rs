//! From a checked unit to the target's format.

use super::Output;
use super::rules::back_end::{IGNORED_DEBUG_INFO, NOT_IN_SPIRV, SPIRV_TOO_OLD};
use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::emit::spirv::{self, Problem};
use crate::emit::{bitcode, text};
use crate::hir::TranslationUnit;
use crate::options::{Flags, Options};
use crate::source::Span;
use crate::target::Format;
use crate::{ir, lower};

/// The form in which a module is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Binary,
    /// `-S`
    Text,
}

/// Lowers a valid translation unit and writes it. Returns `None` after reporting an error.
pub(super) fn run(unit: &TranslationUnit, cx: &mut Context, options: &Options, encoding: Encoding) -> Option<Output> {
    let module = lower::lower(unit, cx, options)?;
    debug_assert_eq!(ir::verify(&module), Ok(()));
    let bytes = match options.target.format {
        Format::Bitcode => {
            if options.flags.contains(Flags::DEBUG_INFO) {
                let mut warning = Diagnostic::new(&IGNORED_DEBUG_INFO, Span::NONE, "`-g` does nothing for bitcode");
                warning.help("SPIR-V has line information: pass `--target=spirv64`");
                cx.diagnostics.push(warning);
            }
            if encoding == Encoding::Text { text::write(&module).into_bytes() } else { bitcode::write(&module) }
        }
        Format::SpirV => {
            let write = if encoding == Encoding::Text { spirv::write_text } else { spirv::write };
            let written = write(&module, options.spirv_minor.map(|minor| spirv::Version { minor }));
            written.map_err(|error| report(error, unit, cx)).ok()?
        }
    };
    Some(Output { module, bytes })
}

fn report(spirv::Error { symbol, problem }: spirv::Error, unit: &TranslationUnit, cx: &mut Context) {
    let functions = unit.functions.values().iter().map(|function| (function.name, function.span));
    let mut definitions = functions.chain(unit.globals.values().iter().map(|global| (global.name, global.span)));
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
