//! Guesses at what the host decides: the size of the work-group, and the integer arguments.

use std::cmp::Reverse;

use super::accesses::Accesses;
use super::affine::{Affine, Atom};
use super::arithmetic::BinaryOp;
use super::graph::{BlockId, Op, Value};
use super::uniformity::{Sources, implied_size};
use super::{Kernel, LaunchFacts};
use crate::types::Space;

const LARGEST_GROUP: i64 = 1024;
const MOST_SIZES: usize = 10;
/// How many nodes are searched for the arguments that an operand comes from.
const ROLE_DISTANCE: usize = 10;

/// How strongly the code suggests a size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Usual,
    /// A constant that the local id is compared with, or a part of an array.
    Weak,
    /// The length of an array that the local id indexes.
    Length,
    /// That length without its padding, or the stride between rows of work-items.
    Row,
    /// The stride between work-groups, or between one work-item's iterations.
    Stride,
}

#[derive(Clone, Copy)]
pub struct SizeGuess {
    pub size: [u32; 3],
    /// Whether the code itself suggests it.
    pub is_implied: bool,
}

/// The likely sizes of the work-group, the likeliest first.
pub fn sizes(kernel: &Kernel, accesses: &Accesses) -> Vec<SizeGuess> {
    if let Some(size) = kernel.shape.size {
        return vec![SizeGuess { size, is_implied: true }];
    }
    let indexed: Sources = accesses.all.iter().map(|&access| accesses[access].address & Sources::LOCAL_IDS).collect();
    let used: Sources = accesses.all.iter().map(|&access| accesses[access].sources() & Sources::LOCAL_IDS).collect();
    // A group is flat in a dimension that its local memory ignores.
    let is_narrowed = accesses.space == Space::Local && !indexed.is_empty();
    let dimensions = if is_narrowed { used.bits() as u8 } else { kernel.shape.dimensions };
    let usual: &[i64] = match dimensions.count_ones() {
        1 => &[64, 256, 32, 16, 128, 8, 512],
        2 => &[8, 16, 32, 4],
        _ => &[4, 8, 2],
    };
    let extents = [0, 1, 2].map(|dimension| match dimensions & 1 << dimension {
        0 => vec![(Evidence::Stride, 1)],
        _ => extents(kernel, dimension, usual),
    });
    let mut guesses = Vec::new();
    for (i, x) in extents[0].iter().enumerate() {
        for (j, y) in extents[1].iter().enumerate() {
            for (k, z) in extents[2].iter().enumerate().filter(|(_, z)| x.1 * y.1 * z.1 <= LARGEST_GROUP) {
                let is_implied = x.0.min(y.0).min(z.0) >= Evidence::Length;
                let guess = SizeGuess { size: [x, y, z].map(|extent| extent.1 as u32), is_implied };
                guesses.push(((i + j + k + i.abs_diff(j) * usize::from(dimensions == 3), i), guess));
            }
        }
    }
    guesses.sort_by_key(|&(rank, _)| rank);
    let mut guesses: Vec<_> = guesses.into_iter().map(|(_, guess)| guess).take(MOST_SIZES).collect();
    // A kernel that is written for several dimensions may still be launched along the first.
    if dimensions & 1 != 0 && dimensions > 1 && extents[1..].iter().all(|it| it[0].1 == 1 || it[0].0 < Evidence::Length)
    {
        let rows = [64, 256].map(|width| SizeGuess { size: [width, 1, 1], is_implied: false });
        guesses.splice(1.min(guesses.len())..1.min(guesses.len()), rows);
    }
    // The ids that only conditions use may be 0 in every launch.
    if is_narrowed
        && indexed != used
        && let Some(&first) = guesses.first()
    {
        let size = [0, 1, 2].map(|it| if indexed.contains(Sources::local_id(it)) { first.size[it] } else { 1 });
        guesses.insert(1, SizeGuess { size, ..first });
    }
    guesses
}

/// The likeliest size with a single row, for a kernel that overruns its arrays at all the sizes that it suggests.
pub fn single_row(kernel: &Kernel) -> [u32; 3] {
    [extents(kernel, 0, &[64])[0].1 as u32, 1, 1]
}

/// The likely sizes in one dimension, the likeliest first.
fn extents(kernel: &Kernel, dimension: usize, usual: &[i64]) -> Vec<(Evidence, i64)> {
    let (graph, forms, id) = (&kernel.function.graph, &kernel.forms, Atom::LocalId(dimension));
    let mut found = Vec::new();
    let multiple_of_id = |form: &Affine| {
        if let [(atom, unit @ 1..)] = form.terms[..]
            && atom == id
        {
            Some(unit)
        } else {
            None
        }
    };
    for value in graph.values() {
        let (node, form) = (&graph[value], &forms[value]);
        let unit = form.coefficient(id);
        if let Some(size) = implied_size(form, dimension) {
            let is_stride = node.op == Op::Phi || form.coefficient(Atom::GroupId(dimension)) == size * unit;
            found.push((if is_stride { Evidence::Stride } else { Evidence::Weak }, size));
        }
        if unit > 0
            && let row @ 1.. = form.coefficient(Atom::LocalId(dimension + 1)) / unit
        {
            found.push((if row.count_ones() == 1 { Evidence::Row } else { Evidence::Length }, row));
            found.push((Evidence::Length, 1 << row.ilog2()));
        }
        match (node.op, &node.operands[..]) {
            (Op::Offset { length: Some(length), .. }, &[_, index])
                if let Some(unit) = multiple_of_id(&forms[index]) =>
            {
                let size =
                    ((i64::from(length) - forms[index].constant.clamp(0, length.into()) / unit * unit) / unit).max(1);
                let round = 1 << size.ilog2();
                found.push((Evidence::Length, size));
                found.push((if (1..=4).contains(&(size - round)) { Evidence::Row } else { Evidence::Weak }, round));
                found.extend([size / 2, size.saturating_sub(forms[index].constant)].map(|size| (Evidence::Weak, size)));
            }
            (Op::Binary(op), &[a, b]) if op.is_comparison() => {
                let sides = [(a, b), (b, a)].into_iter().filter(|&(side, _)| multiple_of_id(&forms[side]) == Some(1));
                for limit in sides
                    .filter_map(|(_, other)| forms[other].as_constant())
                    .filter(|it| (4..=LARGEST_GROUP).contains(it))
                {
                    let size = limit + limit % 2;
                    found.extend([2 * size, size].map(|size| (Evidence::Weak, size)));
                }
            }
            _ => {}
        }
    }
    found.retain(|&(_, size)| (2..=LARGEST_GROUP).contains(&size));
    // A work-group that handles several elements for each work-item has a stride that is a multiple of its size.
    found.sort_by_key(|&(evidence, size)| (Reverse(evidence), if evidence == Evidence::Stride { size } else { -size }));
    let strong = found.partition_point(|&(evidence, _)| evidence >= Evidence::Length);
    found.splice(strong..strong, usual[..1].iter().map(|&size| (Evidence::Usual, size)));
    found.extend(usual.iter().map(|&size| (Evidence::Usual, size)));
    let mut seen = rustc_hash::FxHashSet::default();
    found.retain(|&(_, size)| seen.insert(size));
    found.truncate(MOST_SIZES);
    found
}

/// How the code uses an integer argument.
#[derive(Clone, Copy, Default)]
pub struct Role {
    pub is_shift_count: bool,
    /// Whether it is compared with something that differs between work-items.
    pub limits_ids: bool,
    /// A constant that it is tested for.
    pub special_value: Option<i64>,
    /// Its node, if it is an integer.
    value: Option<Value>,
    /// Whether some guard lets more code run the smaller it is, and whether some guard does so the larger it is.
    favors: [bool; 2],
}

impl Role {
    /// Whether it only keeps work-items out, as a border or a first index does.
    pub fn is_margin(self) -> bool {
        self.favors == [true, false]
    }
}

/// By parameter.
pub struct Roles(Vec<Role>);

impl Roles {
    pub fn new(kernel: &Kernel) -> Self {
        use BinaryOp::{AShr, Equal, LShr, NotEqual, Shl};
        let (graph, mut roles) = (&kernel.function.graph, Vec::new());
        for (value, node) in graph.nodes.iter() {
            if let Op::Argument(index) = node.op {
                roles.resize(roles.len().max(index as usize + 1), Role::default());
                if node.bits > 0 {
                    roles[index as usize].value = Some(value);
                }
            }
        }
        let mut mark = |operand: Value, distance, set: &dyn Fn(&mut Role)| {
            graph.is_computed_from(operand, distance, |value| {
                if let Op::Argument(index) = graph[value].op {
                    set(&mut roles[index as usize]);
                }
                false
            })
        };
        for value in graph.values().filter(|&value| kernel.uniformity.of(value).contains(Sources::INPUT)) {
            let (Op::Binary(op), &[a, b]) = (graph[value].op, &graph[value].operands[..]) else { continue };
            let sources = kernel.uniformity.of(value);
            let is_about_ids =
                sources.intersects(Sources::VARYING | Sources::GROUP) && !sources.contains(Sources::DATA);
            match (op, graph.constant(a).or(graph.constant(b))) {
                (Shl | AShr | LShr, _) => mark(b, ROLE_DISTANCE, &|role| role.is_shift_count = true),
                _ if op.is_comparison() && is_about_ids => mark(value, ROLE_DISTANCE, &|role| role.limits_ids = true),
                (Equal | NotEqual, Some(constant)) => mark(value, 3, &|role| role.special_value = Some(constant)),
                _ => false,
            };
        }
        for (atom, coefficient) in graph.blocks.ids().filter_map(|block| slack(kernel, block)).flat_map(|it| it.terms) {
            if let Atom::Value(value) = atom
                && let Op::Argument(index) = graph[value].op
            {
                roles[index as usize].favors[usize::from(coefficient > 0)] = true;
            }
        }
        Self(roles)
    }

    /// The node of an integer argument.
    pub fn value(&self, index: u32) -> Option<Value> {
        self.0[index as usize].value
    }

    pub fn has_margin(&self) -> bool {
        self.0.iter().any(|role| role.is_margin())
    }

    /// The stated value of each argument, or else what `guess` makes of its index and role.
    pub fn arguments(&self, facts: &LaunchFacts, guess: impl Fn(i64, Role) -> i64) -> Vec<i64> {
        let value = |(&role, index): (&Role, u32)| match facts.arguments.get(&index) {
            Some(&stated) => stated,
            None if role.value.is_some() => guess(index.into(), role),
            None => super::arithmetic::hash(index) as i64,
        };
        self.0.iter().zip(0..).map(value).collect()
    }

    /// The indices and values of the integer arguments that are not stated.
    pub fn guessed(&self, facts: &LaunchFacts, values: &[i64]) -> Vec<(u32, i64)> {
        let is_guessed =
            |&(index, _): &(u32, i64)| self.value(index).is_some() && !facts.arguments.contains_key(&index);
        (0..).zip(values.iter().copied()).filter(is_guessed).collect()
    }
}

/// For a branch on `<` or `<=` with one side that does nothing, a form that has to be large to take the other side.
fn slack(kernel: &Kernel, block: BlockId) -> Option<Affine> {
    use BinaryOp::{SLess, SLessEqual, ULess, ULessEqual};
    const MOST_JUMPS: usize = 4;
    let (graph, join) = (&kernel.function.graph, kernel.function.control.post_dominator(block));
    let condition = &graph[graph[block].branch?.condition];
    let (Op::Binary(SLess | SLessEqual | ULess | ULessEqual), &[a, b]) = (condition.op, &condition.operands[..]) else {
        return None;
    };
    let is_empty = |block: BlockId| graph[block].nodes.is_empty() && graph[block].branch.is_none();
    let is_idle = |side: usize| {
        let next = |&block: &BlockId| graph[block].successors.first().copied().filter(|_| is_empty(block));
        let mut path = std::iter::successors(Some(graph[block].successors[side]), next).take(MOST_JUMPS);
        path.any(|block| Some(block) == join || is_empty(block) && graph[block].successors.is_empty())
    };
    match [0, 1].map(is_idle) {
        [false, true] => kernel.forms[b].plus(-1, &kernel.forms[a]),
        [true, false] => kernel.forms[a].plus(-1, &kernel.forms[b]),
        _ => None,
    }
}
