//! The lints that concern what a function does, and so run on the analyses of its IR.

mod analyzer;
mod bounds;
mod divergence;
mod filter;
mod queries;
mod race;
mod reporter;
mod same_address;
mod undecided;
mod uninitialized;

use std::collections::BTreeMap;

pub use self::filter::may_read_uninitialized;
pub use self::queries::{ExpressionUniformity, RaceVerdict, global_races, race_verdicts, uniformity_of};

use self::analyzer::Analyzer;
use self::reporter::Reporter;
use super::hir::context::FunctionContext;
use super::rules::*;
use super::{Program, valid_body};
use crate::analysis::affine::Forms;
use crate::analysis::call_graph::Effects;
use crate::analysis::run::MOST_WORK_ITEMS;
use crate::analysis::{Inlined, Kernel, races};
use crate::context::Context;
use crate::diagnostic::Rule;
use crate::hir::FunctionId;

bitflags::bitflags! {
    /// The reasons to analyze a function.
    #[derive(Clone, Copy, Default, PartialEq)]
    struct Checks: u8 {
        const UNINITIALIZED = 1;
        const BOUNDS = 1 << 1;
        const DIVERGENCE = 1 << 2;
        const LOCAL_MEMORY = 1 << 3;
        const GLOBAL_RACES = 1 << 4;
        const SAME_ADDRESS = 1 << 5;
        const PROOF = 1 << 6;
    }
}

/// `suspects` are the functions that [may read an uninitialized variable](may_read_uninitialized).
pub(super) fn check(cx: &mut Context, program: Program, suspects: &[FunctionId]) {
    let wanted = wanted(cx);
    let mut plan = plan(cx, program, suspects, wanted);
    let mut reporter = Reporter::new(cx, program.unit);
    plan.retain(|&id, checks| {
        let can_be_lowered = program.calls.summary(id).can_be_lowered;
        if !can_be_lowered && checks.contains(Checks::PROOF) {
            undecided::report(&mut reporter, id, undecided::Reason::errors());
        }
        can_be_lowered
    });
    if plan.is_empty() {
        return;
    }
    let prologue = |(&id, &checks): (&FunctionId, &Checks)| {
        let body =
            valid_body(program.unit, id).filter(|_| (Checks::DIVERGENCE | Checks::LOCAL_MEMORY).contains(checks))?;
        let function = FunctionContext::new(reporter.cx, program.unit, body, program.options.version);
        Some((id, filter::prologue_length(&function, program, id)?))
    };
    let (roots, prologues): (Vec<_>, Vec<_>) =
        (plan.keys().copied().collect(), plan.iter().filter_map(prologue).collect());
    let analyzer = Analyzer::new(reporter.cx, program, &roots, &prologues);
    for (&id, &checks) in &plan {
        // Once a function is lowered, these two cost little.
        let checks = checks | wanted & (Checks::UNINITIALIZED | Checks::BOUNDS);
        let inlined = analyzer.inline(id);
        if inlined.and_then(|inlined| check_function(&mut reporter, &analyzer, id, inlined, checks)).is_none() {
            report_limit(&mut reporter, id, checks);
        }
    }
}

fn report_limit(reporter: &mut Reporter, id: FunctionId, checks: Checks) {
    let function = &reporter.unit.functions[id];
    let message = format!("`{}` is too large or too deeply nested to analyze", &reporter.cx.names[function.name]);
    let warning = reporter.cx.diagnostics.report(&ANALYSIS_LIMIT, function.span, message);
    warning.note("the lints on barriers, races, bounds and uninitialized reads leave it out");
    if checks.contains(Checks::PROOF) {
        undecided::report(reporter, id, undecided::Reason::too_large());
    }
}

fn report_large_group(reporter: &mut Reporter, id: FunctionId, count: u32) {
    let function = &reporter.unit.functions[id];
    if reporter.is_new(&ANALYSIS_LIMIT, function.span) {
        let name = &reporter.cx.names[function.name];
        let message = format!("a work-group of {count} work-items is too large to search `{name}` for local races");
        let warning = reporter.cx.diagnostics.report(&ANALYSIS_LIMIT, function.span, message);
        warning.note(format!("the limit is {MOST_WORK_ITEMS} work-items"));
    }
}

fn wanted(cx: &Context) -> Checks {
    let table: [(Checks, &[&Rule]); 7] = [
        (Checks::UNINITIALIZED, &[&UNINITIALIZED, &SOMETIMES_UNINITIALIZED]),
        (Checks::BOUNDS, &[&ARRAY_BOUNDS]),
        (Checks::DIVERGENCE, &[&BARRIER_DIVERGENCE]),
        (
            Checks::LOCAL_MEMORY,
            &[&LOCAL_RACE, &WRONG_FENCE, &LOCK_STEP, &COPY_NOT_AWAITED, &UNINITIALIZED_LOCAL, &ARRAY_BOUNDS],
        ),
        (Checks::GLOBAL_RACES, &[&GLOBAL_RACE, &WRONG_FENCE]),
        (Checks::SAME_ADDRESS, &[&SAME_ADDRESS_WRITE]),
        (Checks::PROOF, &[&UNDECIDED_RACE]),
    ];
    let rows = table.into_iter().filter(|(_, rules)| rules.iter().any(|rule| cx.diagnostics.wants(rule)));
    rows.map(|(checks, _)| checks).collect()
}

/// The functions to lower, with what for.
fn plan(cx: &mut Context, program: Program, suspects: &[FunctionId], wanted: Checks) -> BTreeMap<FunctionId, Checks> {
    let mut plan = BTreeMap::<_, Checks>::new();
    let mut add = |id, checks: Checks| {
        if checks.intersects(wanted) {
            *plan.entry(id).or_default() |= checks & wanted;
        }
    };
    suspects.iter().for_each(|&id| add(id, Checks::UNINITIALIZED));
    if wanted.contains(Checks::BOUNDS) {
        filter::may_leave_arrays(cx, program).into_iter().for_each(|id| add(id, Checks::BOUNDS));
    }
    for id in program.unit.kernels() {
        let (summary, mut checks) = (program.calls.summary(id), Checks::empty());
        checks.set(Checks::DIVERGENCE, summary.effects.contains(Effects::COLLECTIVE | Effects::VARIES));
        checks.set(Checks::LOCAL_MEMORY, summary.effects.contains(Effects::USES_LOCAL));
        checks.set(Checks::SAME_ADDRESS, summary.effects.contains(Effects::WRITES_GLOBAL));
        checks.set(Checks::PROOF, may_race_locally(summary.effects));
        checks.set(Checks::GLOBAL_RACES, may_race_globally(cx, program, id));
        add(id, checks);
    }
    plan
}

fn may_race_globally(cx: &mut Context, program: Program, kernel: FunctionId) -> bool {
    program.calls.summary(kernel).effects.contains(Effects::WRITES_GLOBAL | Effects::ASKS_ID)
        && valid_body(program.unit, kernel).is_some_and(|body| {
            let function = FunctionContext::new(cx, program.unit, body, program.options.version);
            filter::may_share_elements(&function, program, kernel)
        })
}

fn may_race_locally(effects: Effects) -> bool {
    effects.intersects(Effects::USES_LOCAL | Effects::UNKNOWN)
}

/// Fails if the function is too large to analyze.
fn check_function(
    reporter: &mut Reporter,
    analyzer: &Analyzer,
    id: FunctionId,
    inlined: Inlined,
    checks: Checks,
) -> Option<()> {
    if checks.contains(Checks::UNINITIALIZED) {
        uninitialized::check(reporter, &inlined);
    }
    let function = inlined.promoted()?;
    for facts in analyzer.launches(reporter.cx, id) {
        let forms = Forms::new(&function.graph, &function.cfg, facts.size);
        if checks.contains(Checks::BOUNDS) {
            bounds::check(reporter, &function, &forms, facts.size);
        }
        if (Checks::UNINITIALIZED | Checks::BOUNDS).contains(checks) {
            continue;
        }
        let kernel = Kernel::with_forms(&function, forms, facts.size)?;
        if checks.contains(Checks::DIVERGENCE) {
            divergence::check(reporter, analyzer, &kernel);
        }
        let mut is_racy = false;
        if checks.contains(Checks::LOCAL_MEMORY) {
            if let Some(count) = kernel.shape.work_items().filter(|&count| count > MOST_WORK_ITEMS) {
                report_large_group(reporter, id, count);
            }
            let findings = races::local::find(&kernel, &facts);
            is_racy = race::report_local(reporter, &kernel, &findings);
        }
        if checks.contains(Checks::GLOBAL_RACES) {
            races::global::find(&kernel, &facts)
                .iter()
                .for_each(|found| _ = race::report(reporter, &kernel, found, false));
        }
        if checks.contains(Checks::SAME_ADDRESS) {
            same_address::check(reporter, &kernel);
        }
        if checks.contains(Checks::PROOF)
            && !is_racy
            && let Err(reason) = undecided::prove(&kernel, &facts)
        {
            undecided::report(reporter, id, reason);
        }
    }
    Some(())
}
