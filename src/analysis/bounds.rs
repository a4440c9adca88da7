//! Indices that loops, guards and the stated work-group size let out of their array.
//!
//! The conditions that dominate an access are constraints on the atoms of its affine index. They give each atom an
//! interval, and a search of those intervals finds the largest and the smallest index that meets them all. As data
//! may be narrower than its guard, an index is reported only if it ends within one step of the array, unless loops
//! and ids alone produce it.

use super::Function;
use super::affine::{Affine, Atom, Forms};
use super::arithmetic::BinaryOp;
use super::graph::{AccessKind, BlockId, ObjectId, Op, Value};

const MOST_DOMINATORS: usize = 256;
const MOST_POINTS: u64 = 512;
/// The values of each atom that are kept to get below that.
const CORNERS: [u64; 3] = [8, 4, 2];
/// How many values of an atom that is bounded on one side only are tried.
const OPEN_RANGE: i64 = 4;
/// How many nested `min`, `max`, divisions and selections are looked through.
const DEPTH: u32 = 3;

pub struct OutOfBounds {
    pub access: Value,
    /// The array, unless it is a row or a member of something else.
    pub object: Option<ObjectId>,
    /// In units of `scale` bytes.
    pub index: i64,
    pub length: i64,
    pub scale: i64,
}

/// The values that an atom may have. A side without a bound is `None`.
type Interval = [Option<i64>; 2];

enum Constraint {
    NotNegative(Affine),
    NotZero(Affine),
}

#[derive(Default)]
struct Guards {
    constraints: Vec<Constraint>,
    /// The conditions that are not comparisons, or that only some of the paths to the access have passed.
    partial: Vec<Value>,
}

struct Solver<'a> {
    function: &'a Function,
    forms: &'a Forms,
    size: Option<[u32; 3]>,
}

/// `size` is that of the work-group, if it is stated.
pub fn find(function: &Function, forms: &Forms, size: Option<[u32; 3]>) -> Vec<OutOfBounds> {
    let (solver, mut guards) = (Solver { function, forms, size }, None::<((BlockId, bool), Option<Guards>)>);
    let check = |(access, _): (Value, _)| {
        let block = function.graph[access].block;
        let mut indices = solver.indices(access).into_iter().filter(|(form, ..)| !form.terms.is_empty());
        indices.find_map(|(form, width, found)| {
            let needs_exits = form.atoms().any(|atom| solver.comes_from_earlier_loop(atom, block));
            guards.take_if(|(last, _)| *last != (block, needs_exits));
            let (_, guards) = guards.get_or_insert_with(|| ((block, needs_exits), solver.guards(block, needs_exits)));
            let (guards, is_whole) = (guards.as_ref()?, found.object.is_some());
            let end = if is_whole { found.length * found.scale - width + 1 } else { found.length };
            let unit = if is_whole { found.scale } else { 1 };
            let above = solver.excess(&form, end, guards, is_whole).map(|last| (last + width - 1).div_euclid(unit));
            let below = || Some((-solver.excess(&form.times(-1)?, 1, guards, is_whole)?).div_euclid(unit));
            Some(OutOfBounds { index: above.or_else(below)?, ..found })
        })
    };
    function.graph.accesses().filter(|(_, access)| access.kind != AccessKind::Declare).filter_map(check).collect()
}

impl Solver<'_> {
    /// Each subscript of an inner array, and then the byte offset in the object, with the width of the access.
    fn indices(&self, access: Value) -> Vec<(Affine, i64, OutOfBounds)> {
        let graph = &self.function.graph;
        let (pointer, mut indices) = (graph[access].operands[0], Vec::new());
        let object = self.function.aliases.object(pointer);
        let size = object.and_then(|object| graph.objects[object].size).and_then(|size| i32::try_from(size).ok());
        let Some((object, size)) = object.zip(size.map(i64::from)) else { return indices };
        let (mut base, width) = (pointer, graph.access(access).and_then(|access| access.size).map_or(1, i64::from));
        let mut element = width.max(1);
        while let Op::Offset { scale, length } = graph[base].op {
            match length.map(i64::from) {
                Some(length) if scale.saturating_mul(length) == size => element = scale,
                Some(length @ 2..) => {
                    let found = OutOfBounds { access, object: None, index: 0, length, scale };
                    indices.push((self.forms[graph[base].operands[1]].clone(), 1, found));
                }
                _ => {}
            }
            base = graph[base].operands[0];
        }
        let scale = if size % element == 0 { element } else { 1 };
        let found = OutOfBounds { access, object: Some(object), index: 0, length: size / scale, scale };
        let offset = self.forms[pointer].plus(-1, &object.address(0).into());
        indices.extend(
            offset.filter(|offset| i32::try_from(offset.constant).is_ok()).map(|offset| (offset, width, found)),
        );
        indices
    }

    fn comes_from_earlier_loop(&self, atom: Atom, block: BlockId) -> bool {
        let Function { graph, cfg, .. } = self.function;
        match atom {
            Atom::Iteration(id) => !cfg.loops[id].contains(block),
            Atom::Value(value) => cfg.loops_left(graph[value].block, Some(block)).next().is_some(),
            _ => false,
        }
    }

    /// Every work-item passes the only exit of a loop, so its condition says something only of that loop's values.
    fn guards(&self, block: BlockId, needs_exits: bool) -> Option<Guards> {
        let Function { graph, cfg, control, .. } = self.function;
        let mut guards = Guards::default();
        let dominators = std::iter::successors(Some(block), |&block| cfg.immediate_dominator(block));
        for (count, block) in dominators.enumerate() {
            let mut entries = graph[block].predecessors.iter().filter(|&&from| from < block);
            match (entries.next(), entries.next()) {
                _ if count == MOST_DOMINATORS => return None,
                (Some(&from), None) if !needs_exits && control.post_dominator(from) == Some(block) => {}
                (Some(&from), None) => self.add_edge(&mut guards, from, block),
                _ => {
                    let above = cfg.immediate_dominator(block).unwrap_or(block);
                    let between = control.controllers(block).iter().filter(|&&it| (above..block).contains(&it));
                    guards.partial.extend(between.filter_map(|&it| Some(graph[it].branch?.condition)));
                }
            }
        }
        Some(guards)
    }

    fn add_edge(&self, guards: &mut Guards, from: BlockId, to: BlockId) {
        let block = &self.function.graph[from];
        if let Some(branch) = block.branch {
            self.add_condition(guards, branch.condition, block.successors[0] == to);
        }
    }

    fn add_condition(&self, guards: &mut Guards, condition: Value, holds: bool) {
        use BinaryOp::*;
        let node = &self.function.graph[condition];
        let Some((op, a, b, difference)) = (match (node.op, &node.operands[..]) {
            (Op::Binary(op), &[a, b]) if op.is_comparison() => {
                self.forms[b].plus(-1, &self.forms[a]).map(|difference| (op, a, b, difference))
            }
            _ => None,
        }) else {
            return guards.partial.push(condition);
        };
        let at_least = |sign, least: i64| Affine::from(-least).plus(sign, &difference).map(Constraint::NotNegative);
        let is_strict = matches!(op, SLess | ULess);
        match (op, holds) {
            (Equal, true) | (NotEqual, false) => {
                guards.constraints.extend(at_least(1, 0).into_iter().chain(at_least(-1, 0)))
            }
            (Equal | NotEqual, _) => guards.constraints.push(Constraint::NotZero(difference)),
            (_, true) => guards.constraints.extend(at_least(1, is_strict.into())),
            (_, false) => guards.constraints.extend(at_least(-1, (!is_strict).into())),
        }
        // The smaller side of an unsigned comparison is not negative.
        let smaller = &self.forms[if holds { a } else { b }];
        if matches!(op, ULess | ULessEqual) && !smaller.terms.is_empty() {
            guards.constraints.push(Constraint::NotNegative(smaller.clone()));
        }
    }

    /// The largest value of `form`, if that is `end` or more and it is believable.
    fn excess(&self, form: &Affine, end: i64, guards: &Guards, may_be_far: bool) -> Option<i64> {
        let is_unbounded = |&(atom, coefficient): &(Atom, i64)| {
            guards.forms().all(|guard| guard.coefficient(atom) == 0)
                && self.own_interval(atom, DEPTH)[usize::from(coefficient > 0)].is_none()
        };
        if form.terms.iter().any(is_unbounded) {
            return None;
        }
        let mut atoms = self.intervals(form, guards, DEPTH);
        let interval_of = |atoms: &[(Atom, Interval)], atom| atoms.iter().find(|it| it.0 == atom).map(|it| it.1);
        evaluate(form, |atom| interval_of(&atoms, atom))[1].filter(|&highest| highest >= end)?;
        // Only the atoms of the index, and the bounded ones that constraints tie to them, are searched.
        let is_tied = |atom, other| guards.forms().any(|it| it.coefficient(atom) != 0 && it.coefficient(other) != 0);
        atoms.retain(|&(atom, [low, high])| {
            form.coefficient(atom) != 0 || low.and(high).is_some() && form.atoms().any(|other| is_tied(atom, other))
        });
        let is_searched = |form: &Affine| form.atoms().all(|atom| interval_of(&atoms, atom).is_some());
        let is_related = |form: &Affine| form.atoms().any(|atom| interval_of(&atoms, atom).is_some());
        let is_hidden = |value| self.function.graph.is_computed_from(value, 24, |it| is_related(&self.forms[it]));
        let hides =
            |atom| matches!(atom, Atom::Value(value) if interval_of(&atoms, atom).is_none() && is_hidden(value));
        if guards.partial.iter().any(|&condition| is_hidden(condition))
            || guards.forms().flat_map(Affine::atoms).any(hides)
        {
            return None;
        }
        let largest =
            search(form, &atoms, &guards.constraints.iter().filter(|it| is_searched(it.form())).collect::<Vec<_>>())?;
        let step = form.terms.iter().map(|term| term.1.abs()).max()?;
        let has_unknown_limit = guards.forms().any(|it| is_related(it) && !is_searched(it));
        // `i <= N` around `a[i]` is a mistake whatever else limits `i`.
        let is_guarded_itself = guards.forms().any(|guard| {
            let factor = guard.terms.first().map_or(0, |&(atom, coefficient)| -form.coefficient(atom) / coefficient);
            factor > 0
                && form.plus(factor, guard).is_some_and(|rest| rest.terms.is_empty())
                && form.constant.abs() < step
                && form.terms.iter().all(|term| term.1 > 0)
        });
        let is_counted = form.atoms().all(|atom| match atom {
            Atom::Iteration(id) => {
                let Function { graph, cfg, .. } = self.function;
                let successors = cfg.loops[id].blocks().flat_map(|block| &graph[block].successors);
                successors.filter(|&&next| !cfg.loops[id].contains(next)).count() == 1
            }
            Atom::LocalId(_) => self.size.is_some(),
            _ => false,
        });
        let is_near = largest - end < step && (is_guarded_itself || !has_unknown_limit);
        (largest >= end && (is_near || may_be_far && is_counted && !has_unknown_limit)).then_some(largest)
    }

    /// The intervals of the atoms of `form` and of the constraints.
    fn intervals(&self, form: &Affine, guards: &Guards, depth: u32) -> Vec<(Atom, Interval)> {
        let mut atoms: Vec<(Atom, Interval)> = Vec::new();
        for atom in form.atoms().chain(guards.forms().flat_map(Affine::atoms)) {
            if atoms.iter().all(|known| known.0 != atom) {
                let depth = if form.coefficient(atom) == 0 { depth.min(1) } else { depth };
                atoms.push((atom, self.own_interval(atom, depth)));
            }
        }
        // Outer conditions come last, and bound the atoms that inner ones use.
        for constraint in guards.constraints.iter().rev().chain(&guards.constraints) {
            let Constraint::NotNegative(form) = constraint else { continue };
            for &(atom, coefficient) in &form.terms {
                let others = |other| {
                    if other == atom {
                        Some([Some(0); 2])
                    } else {
                        atoms.iter().find(|it| it.0 == other).map(|it| it.1)
                    }
                };
                let Some(rest) = evaluate(form, others)[1] else { continue };
                let Some((_, [low, high])) = atoms.iter_mut().find(|it| it.0 == atom) else { continue };
                let bound = rest.div_euclid(coefficient.abs());
                if coefficient < 0 {
                    *high = Some(high.map_or(bound, |high| high.min(bound)));
                } else {
                    *low = (*low).max(bound.checked_neg());
                }
            }
        }
        atoms
    }

    fn interval(&self, value: Value, guards: &Guards, depth: u32) -> Interval {
        let atoms = self.intervals(&self.forms[value], guards, depth);
        evaluate(&self.forms[value], |atom| atoms.iter().find(|it| it.0 == atom).map(|it| it.1))
    }

    /// The bounds that an atom is written to reach. Those of a mask or a type are left out.
    fn own_interval(&self, atom: Atom, depth: u32) -> Interval {
        let value = match atom {
            Atom::LocalId(dimension) => return [Some(0), self.size.map(|size| i64::from(size[dimension]) - 1)],
            Atom::Value(value) if depth > 0 => value,
            Atom::Value(_) => return [None; 2],
            _ => return [Some(0), None],
        };
        let (graph, node) = (&self.function.graph, &self.function.graph[value]);
        let operand = |index: usize, guards: &Guards| self.interval(node.operands[index], guards, depth - 1);
        let plain = |index| operand(index, &Guards::default());
        let lower = |a: Option<i64>, b: Option<i64>| a.zip(b).map(|(a, b)| a.min(b));
        let upper = |a: Option<i64>, b: Option<i64>| a.zip(b).map(|(a, b)| a.max(b));
        let hull = |[a, b]: [Interval; 2]| [lower(a[0], b[0]), upper(a[1], b[1])];
        // Two operands that move together, as `x` and `-x` do in `abs`, are not at their bounds at once.
        let are_independent = || {
            let [a, b] = [0, 1].map(|index| &self.forms[node.operands[index]]);
            a.atoms().all(|atom| b.coefficient(atom) == 0)
        };
        match node.op {
            Op::Binary(BinaryOp::SMin | BinaryOp::UMin) => {
                let (a, b) = (plain(0), plain(1));
                [lower(a[0], b[0]), lower(a[1], b[1]).or(a[1]).or(b[1]).filter(|_| are_independent())]
            }
            Op::Binary(BinaryOp::SMax | BinaryOp::UMax) => {
                let (a, b) = (plain(0), plain(1));
                [a[0].max(b[0]).filter(|_| are_independent()), upper(a[1], b[1])]
            }
            Op::Select => hull([1, 2].map(|index| {
                let mut guards = Guards::default();
                self.add_condition(&mut guards, node.operands[0], index == 1);
                operand(index, &guards)
            })),
            Op::Phi if node.operands.len() == 2 && self.function.cfg.loop_headed_by(node.block).is_none() => {
                hull([0, 1].map(|index| {
                    let (from, mut guards) = (graph[node.block].predecessors[index], Guards::default());
                    self.add_edge(&mut guards, from, node.block);
                    if let [above] = graph[from].predecessors[..] {
                        self.add_edge(&mut guards, above, from);
                    }
                    operand(index, &guards)
                }))
            }
            _ => [None; 2],
        }
    }
}

impl Constraint {
    fn form(&self) -> &Affine {
        let (Self::NotNegative(form) | Self::NotZero(form)) = self;
        form
    }
}

impl Guards {
    fn forms(&self) -> impl Iterator<Item = &Affine> {
        self.constraints.iter().map(Constraint::form)
    }
}

fn evaluate(form: &Affine, interval: impl Fn(Atom) -> Option<Interval>) -> Interval {
    [0, 1].map(|side| {
        form.terms.iter().try_fold(form.constant, |sum, &(atom, coefficient)| {
            sum.checked_add(interval(atom)?[side ^ usize::from(coefficient < 0)]?.checked_mul(coefficient)?)
        })
    })
}

/// The largest value of `form` at the points that meet all the constraints, unless there are too many points.
fn search(form: &Affine, atoms: &[(Atom, Interval)], constraints: &[&Constraint]) -> Option<i64> {
    let range = |&(_, [low, high]): &(Atom, Interval)| {
        let low = low.or(high.and_then(|high| high.checked_sub(OPEN_RANGE)))?;
        Some((low, u64::try_from(high.or(low.checked_add(OPEN_RANGE))?.checked_sub(low)?).ok()? + 1))
    };
    let mut ranges: Vec<_> = atoms.iter().map(range).collect::<Option<_>>()?;
    // Of a large space, only the corner in which the form is largest is searched.
    let size = |ranges: &[(i64, u64)]| ranges.iter().fold(1u64, |points, range| points.saturating_mul(range.1));
    for corner in CORNERS {
        if size(&ranges) <= MOST_POINTS {
            break;
        }
        for ((low, count), &(atom, _)) in ranges.iter_mut().zip(atoms) {
            let dropped = count.saturating_sub(corner);
            *low += if form.coefficient(atom) > 0 { dropped as i64 } else { 0 };
            *count -= dropped;
        }
    }
    let points = Some(size(&ranges)).filter(|&points| points <= MOST_POINTS)?;
    let mut values = vec![0; atoms.len()];
    let at_point = |mut point: u64| {
        for (value, &(low, count)) in values.iter_mut().zip(&ranges) {
            (*value, point) = (low + (point % count) as i64, point / count);
        }
        let value_of = |form: &Affine| {
            evaluate(form, |atom| Some([Some(values[atoms.iter().position(|it| it.0 == atom)?]); 2]))[0]
        };
        let holds = |constraint: &&Constraint| match constraint {
            Constraint::NotNegative(form) => value_of(form).is_some_and(|value| value >= 0),
            Constraint::NotZero(form) => value_of(form) != Some(0),
        };
        value_of(form).filter(|_| constraints.iter().all(holds))
    };
    (0..points).filter_map(at_point).max()
}
