//! From a checked unit to the target's format.

mod ignored;
mod prefilter;

pub(super) use prefilter::Prefilter;

use super::Output;
use super::rules::back_end::{IGNORED_DEBUG_INFO, NOT_IN_SPIRV, SPIRV_TOO_OLD};
use crate::context::Context;
use crate::diagnostic::Level;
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
pub(super) fn build(
    unit: &TranslationUnit,
    cx: &mut Context,
    options: &Options,
    prefilter: Prefilter,
    encoding: Encoding,
) -> Option<Output> {
    warn_of_ignored_options(cx, options);
    ignored::warn(unit, cx, options);
    let output = compile(unit, cx, options, encoding);
    debug_assert!(output.is_some() || prefilter.may_fail(unit, &cx.names, options), "`check` would pass");
    output
}

/// Reports the errors that [`build`] would report.
pub(super) fn check(unit: &TranslationUnit, cx: &mut Context, options: &Options, prefilter: Prefilter) {
    // The warning concerns only the output, unless it changes the verdict.
    if options.levels.level(&IGNORED_DEBUG_INFO) == Level::Error {
        warn_of_ignored_options(cx, options);
    }
    ignored::warn(unit, cx, options);
    if prefilter.may_fail(unit, &cx.names, options) {
        match options.target.format {
            // The bitcode writer refuses nothing.
            Format::Bitcode => _ = lower::lower(unit, cx, options),
            Format::SpirV => _ = compile(unit, cx, options, Encoding::Binary),
        }
    }
}

fn warn_of_ignored_options(cx: &mut Context, options: &Options) {
    if options.target.format == Format::Bitcode && options.flags.contains(Flags::DEBUG_INFO) {
        let warning = cx.diagnostics.report(&IGNORED_DEBUG_INFO, Span::NONE, "`-g` has no effect on bitcode");
        warning.help("SPIR-V has line information: pass `--target=spirv64`");
    }
}

fn compile(unit: &TranslationUnit, cx: &mut Context, options: &Options, encoding: Encoding) -> Option<Output> {
    let module = lower::lower(unit, cx, options)?;
    debug_assert_eq!(ir::verify(&module), Ok(()));
    let consumer = spirv::Consumer {
        version: options.spirv_minor.map(|minor| spirv::Version { minor }),
        takes_more_parameters: options.device.as_ref().is_some_and(|device| device.driver.takes_more_parameters),
    };
    let written = match (options.target.format, encoding) {
        (Format::Bitcode, Encoding::Binary) => Ok(bitcode::write(&module)),
        (Format::Bitcode, Encoding::Text) => Ok(text::write(&module).into_bytes()),
        (Format::SpirV, Encoding::Binary) => spirv::write(&module, consumer),
        // Only the binary form shows whether an instruction is too long.
        (Format::SpirV, Encoding::Text) => {
            spirv::write(&module, consumer).and_then(|_| spirv::write_text(&module, consumer))
        }
    };
    let bytes = written.map_err(|errors| errors.into_iter().for_each(|error| report(error, cx))).ok()?;
    Some(Output { module, bytes })
}

fn report(spirv::Error { symbol, span, problem }: spirv::Error, cx: &mut Context) {
    match problem {
        Problem::Unsupported(what) => {
            cx.diagnostics.report(
                &NOT_IN_SPIRV,
                span,
                format!("`{symbol}` uses {what}, which SPIR-V does not support"),
            );
        }
        Problem::TooManyParameters => {
            let message =
                format!("`{symbol}` has more than {} parameters, SPIR-V's portable limit", spirv::MAX_PARAMETERS);
            let help = "pass a struct, or name a driver that takes more with `--device`";
            cx.diagnostics.report(&NOT_IN_SPIRV, span, message).help(help);
        }
        Problem::NeedsVersion(what, version) => {
            let message = format!("`{symbol}` uses `{what}`, which requires SPIR-V {version}");
            let help = format!("pass `--spirv-version={version}`, or leave the option out");
            cx.diagnostics.report(&SPIRV_TOO_OLD, span, message).help(help);
        }
    }
}
