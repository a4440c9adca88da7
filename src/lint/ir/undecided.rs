//! A kernel for which there is neither a race on local memory nor a proof that it has none.

use super::reporter::Reporter;
use crate::analysis::proof::{self, Obstacle};
use crate::analysis::{Kernel, LaunchFacts};
use crate::hir::FunctionId;
use crate::lint::rules::UNDECIDED_RACE;
use crate::source::Span;

/// Why a kernel is undecided.
pub struct Reason {
    pub text: &'static str,
    pub labels: Vec<(Span, &'static str)>,
    help: Option<&'static str>,
}

impl Reason {
    fn new(text: &'static str) -> Self {
        Self { text, labels: Vec::new(), help: None }
    }

    pub fn errors() -> Self {
        Self::new("the kernel has errors")
    }

    pub fn too_large() -> Self {
        Self::new("the analysis ran out of its budget")
    }
}

pub fn prove(kernel: &Kernel, facts: &LaunchFacts) -> Result<(), Reason> {
    let span = |value: crate::analysis::graph::Value| kernel.function.graph[value].site.span;
    let at = |text, value, label| Reason { labels: vec![(span(value), label)], ..Reason::new(text) };
    proof::prove(kernel, facts).map_err(|obstacle| match obstacle {
        Obstacle::UnstatedSize => Reason {
            help: Some(
                "state it with `reqd_work_group_size`, or as `work-group-sizes` under `[kernels.NAME]` in clspir.toml",
            ),
            ..Reason::new("the work-group size is not stated")
        },
        Obstacle::IrreducibleFlow => Reason::new("the control flow is irreducible"),
        Obstacle::DivergentBarrier(call) => {
            at("a barrier may be divergent", call, "some work-items may not reach this")
        }
        Obstacle::UnknownCall(call) => {
            at("a call cannot be followed", call, "this may synchronize, or use local memory")
        }
        Obstacle::AsyncCopy(call) => at("the proof does not cover asynchronous copies", call, "this starts a copy"),
        Obstacle::Overlap([first, second]) => {
            let mut reason = at(
                "two accesses in one barrier phase may overlap",
                second,
                "this may touch another work-item's element",
            );
            reason.labels.extend((span(first) != span(second)).then_some((span(first), "the other access")));
            Reason {
                help: Some(
                    "if the indices depend on arguments, state `arguments` under `[kernels.NAME]` in clspir.toml",
                ),
                ..reason
            }
        }
        Obstacle::Budget => Reason::too_large(),
    })
}

pub fn report(reporter: &mut Reporter, kernel: FunctionId, reason: Reason) {
    let function = &reporter.unit.functions[kernel];
    if reporter.is_new(&UNDECIDED_RACE, function.span) {
        let message = format!("`{}` is not proved free of races on local memory", &reporter.cx.names[function.name]);
        let warning = reporter.cx.diagnostics.report(&UNDECIDED_RACE, function.span, message).note(reason.text);
        reason.labels.into_iter().for_each(|(span, text)| _ = warning.label(span, text));
        warning.help = reason.help.map(str::to_owned);
    }
}
