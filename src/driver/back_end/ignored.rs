//! Warns of what the source asks for and SPIR-V leaves out.

use crate::context::Context;
use crate::driver::rules::back_end::{IGNORED_UNROLL_COUNT, IGNORED_WEAK};
use crate::hir::{FunctionFlags, Linkage, StmtKind, TranslationUnit, Unroll};
use crate::options::Options;
use crate::target::Format;

pub fn warn(unit: &TranslationUnit, cx: &mut Context, options: &Options) {
    if options.target.format != Format::SpirV {
        return;
    }
    let finds_counts = options.spirv_minor < Some(4) && cx.diagnostics.wants(&IGNORED_UNROLL_COUNT);
    for function in unit.definitions.iter().map(|&id| &unit.functions[id]) {
        if function.flags.contains(FunctionFlags::WEAK)
            && function.linkage == Linkage::External
            && !options.is_whole_program
        {
            let message =
                format!("SPIR-V has no weak symbols, so no other module may define `{}`", &cx.names[function.name]);
            cx.diagnostics
                .report(&IGNORED_WEAK, function.span, message)
                .help("if the module is not linked, pass `--whole-program`");
        }
        for stmt in function.body.iter().filter(|_| finds_counts).flat_map(|body| body.stmts.values()) {
            if let StmtKind::Loop { unroll: Unroll::Times(_), .. } = stmt.kind {
                let message = "this loop gets no hint, as an unroll count requires SPIR-V 1.4";
                let help = "pass `--spirv-version=1.4`, or leave the count out to unroll the whole loop";
                cx.diagnostics.report(&IGNORED_UNROLL_COUNT, stmt.span, message).help(help);
            }
        }
    }
}
