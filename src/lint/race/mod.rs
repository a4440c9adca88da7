//! Races on local memory, found by a trial run.
//!
//! A sample of one work-group runs the kernel in step. Integers and pointers are computed, and all that is read from
//! memory is unknown. Each access to local memory goes into a [`Log`], which compares it with the others since the
//! last barrier. So a race comes with two work-items and an address, and an index that is not understood is ignored
//! unless it is a look-up in a table.
//!
//! The host's choices must be guessed. The group gets the largest size at which the kernel stays inside its arrays
//! and its writes do not overlap. Integer arguments get that size, and a race must show again with other values.

mod expressions;
mod group;
mod log;
mod machine;
mod statements;
mod value;

use self::group::Group;
use self::log::{Access, Action, Log, Object, Race};
use self::machine::{Guesses, Machine};
use super::Program;
use super::call_graph::Facts;
use super::rules::{COPY_NOT_AWAITED, LOCAL_RACE, LOCK_STEP, WRONG_FENCE};
use crate::base::OrderedSet;
use crate::context::Context;
use crate::hir::{Body, ExprKind, FunctionId, TranslationUnit};
use crate::types::{Space, Type};

pub fn check(cx: &mut Context, whole: Program) {
    if ![&LOCAL_RACE, &WRONG_FENCE, &LOCK_STEP, &COPY_NOT_AWAITED].iter().any(|rule| cx.diagnostics.wants(rule)) {
        return;
    }
    let mut reported = OrderedSet::default();
    for (id, body) in whole.kernels() {
        let facts = whole.graph.facts(id);
        let is_local = |ty| whole.unit.types.pointee(ty).is_some_and(|it| it.space() == Some(Space::Local));
        let has_local =
            facts.contains(Facts::LOCAL_VARIABLE) || body.parameters.iter().any(|&it| is_local(body.locals[it].ty));
        // A kernel that shows no sign of its group may be meant for one work-item.
        if has_local && facts.contains(Facts::STORES) && facts.intersects(Facts::ASKS_ID | Facts::COLLECTIVE) {
            for (race, group) in races(whole, id, body, facts.dimensions().unwrap_or(1)) {
                if reported.insert((race.later.span.start.0, race.later.span.end.0)) {
                    report(cx, whole.unit, body, &race, group);
                }
            }
        }
    }
}

/// `dimensions` has a bit for each dimension in which the group may extend.
fn races(whole: Program, kernel: FunctionId, body: &Body, dimensions: u8) -> Vec<(Race, [u32; 3])> {
    let run = |size, guesses| Machine::run(whole, kernel, body, &Group::new(size), guesses);
    let mut best: Option<(Log, [u32; 3])> = None;
    for size in sizes(whole, kernel, body, dimensions) {
        if best.is_some() && size.iter().product::<u32>() < 8 {
            break;
        }
        let log = run(size, Guesses::Equal);
        if log.is_out_of_bounds {
            continue;
        }
        // The group is flat where its local memory is.
        if !log.races.is_empty() && ![0, dimensions].contains(&(log.slopes & dimensions)) {
            return races(whole, kernel, body, log.slopes & dimensions);
        }
        if !log.has_overlap || log.races.is_empty() {
            best = Some((log, size));
            break;
        }
        best.get_or_insert((log, size));
    }
    let Some((Log { mut races, has_guess, .. }, size)) = best else { return Vec::new() };
    if has_guess && !races.is_empty() {
        let others = run(size, Guesses::Distinct).races;
        races.retain(|race| {
            others.iter().any(|other| (other.object, other.later.span) == (race.object, race.later.span))
        });
    }
    races.into_iter().map(|race| (race, size)).collect()
}

/// The sizes of group to try, from the largest down.
fn sizes(whole: Program, kernel: FunctionId, body: &Body, dimensions: u8) -> Vec<[u32; 3]> {
    if let Some(size) = whole.unit.functions[kernel].kernel_attributes.required_size {
        return Vec::from_iter(size.iter().all(|side| (1..=4096).contains(side)).then_some(size));
    }
    let arrays = body
        .exprs
        .values()
        .iter()
        .filter(|it| matches!(it.kind, ExprKind::Global(_)) && it.ty.space() == Some(Space::Local));
    let elements = arrays.map(|array| length(whole.unit, array.ty)).filter(|&length| length > 1).max();
    let longest = elements.unwrap_or(0).clamp(64, 1024).ilog2() / dimensions.count_ones();
    (1..=longest).rev().map(|power| [1, 2, 4].map(|bit| if dimensions & bit == 0 { 1 } else { 1 << power })).collect()
}

/// The number of elements in all dimensions of an array.
fn length(unit: &TranslationUnit, ty: Type) -> u64 {
    unit.types.size(ty) / unit.types.size(unit.types.innermost(ty)).max(1)
}

fn report(cx: &mut Context, unit: &TranslationUnit, kernel: &Body, race: &Race, size: [u32; 3]) {
    let Race { object, earlier, later, offset, .. } = *race;
    let (name, ty) = match object {
        Object::Variable(id) => (Some(unit.globals[id].name), unit.globals[id].ty),
        Object::Parameter(id) => (kernel.locals[id].name, kernel.locals[id].ty),
    };
    let name = name.map_or("", |name| &cx.names[name]).to_owned();
    let slot = format!("`{name}{}`", indices(unit, ty, offset));
    let group = Group::new(size);
    let deed = |access: Access, lane| match access.action {
        Action::CopyTo => format!("this copy writes {slot}"),
        Action::CopyFrom => format!("this copy reads {slot}"),
        Action::Read if access.is_lookup => format!("another work-item may read {slot}"),
        Action::Write | Action::Atomic if access.is_lookup => format!("another work-item may change {slot}"),
        Action::Read => format!("work-item {} reads {slot}", group.name(lane)),
        Action::Write => format!("work-item {} writes {slot}", group.name(lane)),
        Action::Atomic => format!("work-item {} changes {slot} atomically", group.name(lane)),
    };
    let (rule, message) = match race.fence {
        _ if earlier.action.is_copy() => (&COPY_NOT_AWAITED, format!("`{name}` is used before its copy has ended")),
        Some(fence) if fence.flags.is_some() => {
            (&WRONG_FENCE, format!("the barrier before this does not order `{name}`"))
        }
        _ if race.is_within_warp => {
            (&LOCK_STEP, format!("this use of `{name}` is safe only if 32 work-items run in step"))
        }
        _ => (&LOCAL_RACE, format!("work-items race on `{name}`")),
    };
    let warning = cx.diagnostics.report(rule, later.span, message);
    let [first, second] = [deed(earlier, race.lanes[0]), deed(later, race.lanes[1])];
    if earlier.is_lookup && later.is_lookup {
        warning.caption("work-items with equal data change one element, and counts get lost");
    } else if earlier.span == later.span {
        warning.caption(format!("{first}, and {second}"));
    } else {
        warning.caption(second).label(earlier.span, first);
    }
    if earlier.action.is_copy() {
        warning.help("call `wait_group_events` between the two");
        return;
    }
    if race.is_next_round {
        warning.note("the two are in successive rounds of a loop");
    }
    warning.note(format!("this is in a work-group of {group}"));
    match race.fence.map(|fence| (fence.call, fence.flags)) {
        Some((call, Some((flags, value)))) => {
            let edit =
                if value == 0 { (flags, "CLK_LOCAL_MEM_FENCE") } else { (flags.before(), "CLK_LOCAL_MEM_FENCE | ") };
            warning
                .label(call, "this lacks `CLK_LOCAL_MEM_FENCE`")
                .suggest("add that flag", [(edit.0, edit.1.to_owned())])
        }
        Some((call, None)) => warning.label(call, "a fence waits for no other work-item").help("use `barrier` instead"),
        None if race.is_one_statement => {
            warning.help("give each work-item its own element, or use an atomic operation")
        }
        None => warning.help("put `barrier(CLK_LOCAL_MEM_FENCE)` between the two"),
    };
}

/// The subscripts that lead to a byte of an array, or of what a pointer points to.
fn indices(unit: &TranslationUnit, ty: Type, mut offset: i64) -> String {
    let types = &unit.types;
    let elements = std::iter::successors(types.pointee(ty).or(types.element(ty)), |&ty| types.element(ty));
    let index = |element| {
        let size = types.size(element).max(1) as i64;
        let index = offset / size;
        offset %= size;
        format!("[{index}]")
    };
    elements.map(index).collect()
}
