//! Words the witnesses of concrete runs: races, and faults in local memory.

use super::reporter::{Reporter, parameter, variable};
use crate::analysis::Kernel;
use crate::analysis::graph::{AccessKind, Graph, Op, Value};
use crate::analysis::races::{Witnessed, local};
use crate::analysis::run::{Fault, FaultKind, Race, Witness, WorkItemId};
use crate::analysis::uniformity::Sources;
use crate::base::Id;
use crate::context::Context;
use crate::hir::TranslationUnit;
use crate::ir::builtin::Operation;
use crate::lint::rules::{
    ARRAY_BOUNDS, COPY_NOT_AWAITED, GLOBAL_RACE, LOCAL_RACE, LOCK_STEP, UNINITIALIZED_LOCAL, WRONG_FENCE,
};
use crate::lint::side_of_array;
use crate::source::{SourceLoc, Span};
use crate::types::Space;

/// Returns whether a race is shown.
pub fn report_local(reporter: &mut Reporter, kernel: &Kernel, findings: &local::Findings) -> bool {
    findings.faults.iter().for_each(|fault| _ = report_fault(reporter, kernel, fault));
    let shown = findings.races.iter().map(|race| report(reporter, kernel, race, findings.counts_on_warps));
    shown.fold(false, |any, is_shown| any | is_shown)
}

/// Returns whether the race's rule is on.
pub fn report(reporter: &mut Reporter, kernel: &Kernel, witnessed: &Witnessed<Race>, counts_on_warps: bool) -> bool {
    let (race, graph) = (&witnessed.found, &kernel.function.graph);
    let Some(declared) = variable(reporter.unit, graph, race.object) else { return false };
    let (name, is_local) = (&reporter.cx.names[declared.name], graph.objects[race.object].space == Space::Local);
    let flag = if is_local { "CLK_LOCAL_MEM_FENCE" } else { "CLK_GLOBAL_MEM_FENCE" };
    let barrier = race.separator.filter(|&it| matches!(graph[it].op, Op::Builtin(_, Operation::Barrier(_), _)));
    let waits = || graph.values().any(|it| matches!(graph[it].op, Op::Builtin(_, Operation::WaitGroupEvents, _)));
    let (rule, message) = match barrier {
        // The copy itself has the warning.
        _ if race.earlier.work_item.is_none() && !waits() => return false,
        _ if race.earlier.work_item.is_none() => {
            (&COPY_NOT_AWAITED, format!("`{name}` is used before its copy has ended"))
        }
        Some(_) => (&WRONG_FENCE, format!("the barrier before this does not order `{name}`")),
        _ if race.is_within_warp && counts_on_warps => {
            (&LOCK_STEP, format!("this use of `{name}` is safe only if 32 work-items run in lock step"))
        }
        _ if is_local => (&LOCAL_RACE, format!("work-items race on `{name}`")),
        _ => (&GLOBAL_RACE, format!("work-items race on `{name}` in global memory")),
    };
    let is_shown = reporter.cx.diagnostics.is_on_by_options(rule);
    let [first, second] = describe(reporter.cx, reporter.unit, kernel, witnessed);
    let crosses_groups = race.earlier.work_item.map(|id| id.group) != race.later.work_item.map(|id| id.group);
    let is_cooperative = !crosses_groups && kernel.function.has_barrier;
    let notes = launch_notes(reporter, kernel, witnessed, is_local || crosses_groups || is_cooperative);
    let edit = barrier.and_then(|barrier| add_flag(reporter, graph, barrier, flag));
    let (earlier, later) = (graph[race.earlier.node].site.span, graph[race.later.node].site);
    let Some(warning) = reporter.report(rule, graph, later, message) else { return is_shown };
    if earlier == later.span {
        warning.caption(format!("{first}, and {second}"));
    } else {
        warning.caption(second).label(earlier, first);
    }
    if race.earlier.work_item.is_none() {
        warning.help("call `wait_group_events` between the two");
        return is_shown;
    }
    if race.is_in_next_iteration {
        warning.note("the two are in different iterations of a loop");
    }
    warning.notes.extend(notes);
    match race.separator.map(|separator| graph[separator].site.span) {
        Some(call) if barrier.is_some() => {
            warning.label(call, format!("this lacks `{flag}`"));
            match edit {
                Some(edit) => warning.suggest(format!("add `{flag}`"), [edit]),
                None => warning.help(format!("add `{flag}`")),
            }
        }
        _ if earlier == later.span && !race.is_in_next_iteration => {
            warning.help("give each work-item its own element, or use an atomic operation")
        }
        _ if !is_local && !is_cooperative => {
            warning.help("no barrier orders different work-groups: write the results to another buffer")
        }
        Some(fence) => warning.label(fence, "a fence waits for no other work-item").help("use `barrier` instead"),
        None => warning.help(format!("put `barrier({flag})` between the two")),
    };
    is_shown
}

/// What the earlier and the later side of a race do, as in "work-item 1 writes `t[1]`".
pub fn describe(cx: &Context, unit: &TranslationUnit, kernel: &Kernel, witnessed: &Witnessed<Race>) -> [String; 2] {
    let (race, graph) = (&witnessed.found, &kernel.function.graph);
    let element =
        variable(unit, graph, race.object).map_or("an element".into(), |it| it.element(cx, unit, race.offset));
    let is_global = graph.objects[race.object].space != Space::Local;
    [race.earlier, race.later].map(|Witness { node, work_item }| {
        let (Some(id), Some(access)) = (work_item, graph.access(node)) else {
            return format!("this copy accesses {element}");
        };
        let is_data = kernel.uniformity.of(graph[node].operands[0]).contains(Sources::DATA);
        let (possible, certain) = match access.kind {
            AccessKind::Atomic(_) => ("may atomically update", "atomically updates"),
            kind if kind.is_read() => ("may read", "reads"),
            _ => ("may write", "writes"),
        };
        let action = if is_data { possible } else { certain };
        format!("work-item {} {action} {element}", name_of(id, witnessed.size, is_global))
    })
}

fn report_fault(reporter: &mut Reporter, kernel: &Kernel, witnessed: &Witnessed<Fault>) -> Option<()> {
    let (fault, graph) = (&witnessed.found, &kernel.function.graph);
    let declared = variable(reporter.unit, graph, fault.object)?;
    let (name, element) =
        (&reporter.cx.names[declared.name], declared.element(reporter.cx, reporter.unit, fault.offset));
    let item = name_of(fault.work_item, witnessed.size, false);
    let (rule, message, caption) = match fault.kind {
        FaultKind::OutOfBounds => {
            let side = side_of_array(fault.offset.into());
            (&ARRAY_BOUNDS, format!("index can be {side} of `{name}`"), format!("work-item {item} accesses {element}"))
        }
        FaultKind::Unwritten => (
            &UNINITIALIZED_LOCAL,
            format!("local memory `{name}` is read before it is written"),
            format!("work-item {item} reads {element}, which no work-item has written"),
        ),
    };
    let notes = launch_notes(reporter, kernel, witnessed, true);
    let warning = reporter.report(rule, graph, graph[fault.access].site, message)?;
    warning.caption(caption).label(declared.span, "declared here").notes.extend(notes);
    Some(())
}

/// A local or a global id, in as many dimensions as the launch has.
fn name_of(id: WorkItemId, size: [u32; 3], is_global: bool) -> String {
    let ids = [0, 1, 2]
        .map(|it| u64::from(id.local[it]) + u64::from(is_global) * u64::from(id.group[it]) * u64::from(size[it]));
    match (1..3).rfind(|&it| size[it] > 1 || ids[it] > 0) {
        None => ids[0].to_string(),
        Some(last) => format!("({})", ids.map(|id| id.to_string())[..=last].join(", ")),
    }
}

/// The launch that a finding rests on, and how to state what was guessed.
fn launch_notes<T>(reporter: &Reporter, kernel: &Kernel, witnessed: &Witnessed<T>, needs_size: bool) -> Vec<String> {
    let (graph, names) = (&kernel.function.graph, &reporter.cx.names);
    let table = format!(
        "`[kernels.{}]` in clspir.toml",
        &names[reporter.unit.functions[graph.frames[Id::new(0)].function].name]
    );
    let last = witnessed.size.iter().rposition(|&extent| extent > 1).unwrap_or(0);
    let size = witnessed.size.map(|extent| extent.to_string())[..=last].join(" x ");
    let mut notes = Vec::from_iter(needs_size.then(|| match kernel.shape.size {
        Some(_) => format!("this is in a work-group of {size}"),
        None => {
            format!("the work-group size {size} is a guess: state it with `reqd_work_group_size`, or under {table}")
        }
    }));
    let assignment = |&(index, value): &(u32, i64)| {
        Some(format!("`{}` = {value}", &names[parameter(reporter.unit, graph, index)?.name?]))
    };
    let assignments: Vec<_> = witnessed.arguments.iter().filter_map(assignment).collect();
    if !assignments.is_empty() {
        notes.push(format!("this guesses {}: state `arguments` under {table}", assignments.join(", ")));
    }
    notes
}

/// The edit that adds a flag to the call of a barrier, unless a macro holds the call.
fn add_flag(reporter: &mut Reporter, graph: &Graph, barrier: Value, flag: &str) -> Option<(Span, String)> {
    let site = graph[barrier].site;
    let (flags, sources) = (reporter.first_argument(graph, site)?, &reporter.cx.sources);
    let flags = sources.in_file(flags);
    let is_in_call = |at: SourceLoc| !site.span.start.is_expanded() && site.span.start < at && at < site.span.end;
    let text = sources.snippet(flags).filter(|_| is_in_call(flags.start))?;
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_| ".contains(&byte));
    Some(match text {
        "0" => (flags, flag.to_owned()),
        _ if is_plain => (flags.before(), format!("{flag} | ")),
        _ => (flags, format!("{flag} | ({text})")),
    })
}
