//! The state of a trial run: the variables, the lanes that are running, and the calls.

use std::mem::{replace, take};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::group::{Group, Mask};
use super::log::{Access, Action, Log, Object, Path};
use super::statements::Survey;
use super::value::{Number, Spread, Truth, Value};
use crate::base::Id;
use crate::hir::{Body, ExprId, FunctionId, LabelId, LocalFlags, LocalId, StmtId};
use crate::lint::call_graph::Facts;
use crate::lint::{Program, sound_body};
use crate::types::{Space, Type};

/// How many steps a run may take, beyond a few for each expression of the kernel.
const FUEL: usize = 20_000;
/// How many nodes the functions that are running may have together, which bounds the run's own recursion.
const MOST_OPEN_NODES: usize = 40_000;
/// A larger function is entered only if it may synchronise or is given local memory.
const SMALL: usize = 100;

/// What a kernel's integer arguments are taken to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guesses {
    /// Each is the size of the group.
    Equal,
    /// Each is another multiple of it.
    Distinct,
}

pub struct Frame<'a> {
    pub function: FunctionId,
    pub body: &'a Body,
    pub variables: Vec<Value>,
    /// The variables that have been assigned, in order.
    pub trail: Vec<LocalId>,
    /// The lanes that wait after each kind of jump.
    pub broke: Mask,
    pub continued: Mask,
    pub returned: Mask,
    pub waiting: FxHashMap<LabelId, Mask>,
    pub result: Value,
    /// How many jumps have been under an unknown condition, and the widest spread of those.
    pub blind_jumps: (u32, Spread),
}

impl<'a> Frame<'a> {
    fn new(function: FunctionId, body: &'a Body, arguments: impl Iterator<Item = Value>) -> Self {
        let mut variables = vec![Value::from(Number::Unset); body.locals.len()];
        body.parameters.iter().zip(arguments).for_each(|(parameter, value)| variables[parameter.index()] = value);
        let (trail, waiting, result) = (Vec::new(), FxHashMap::default(), Number::Unset.into());
        let blind_jumps = (0, Spread::Same);
        Self { function, body, variables, trail, broke: 0, continued: 0, returned: 0, waiting, result, blind_jumps }
    }
}

pub struct Machine<'a> {
    pub whole: Program<'a>,
    pub group: &'a Group,
    pub guesses: Guesses,
    pub frame: Frame<'a>,
    /// The lanes that are running.
    pub mask: Mask,
    pub path: Path,
    /// How many regions and loops have been opened.
    pub opened: u32,
    pub log: Log,
    pub surveys: FxHashMap<(FunctionId, StmtId), Rc<Survey>>,
    /// The copies of constant tables. They are there to be shared, so any unknown index in one is a look-up.
    pub tables: FxHashSet<Object>,
    /// Whether the kernel ever waits for a copy. If not, another lint says so.
    pub waits: bool,
    fuel: usize,
    /// The nodes of the functions that are running, other than the kernel.
    open_nodes: usize,
}

impl<'a> Machine<'a> {
    pub fn run(whole: Program<'a>, kernel: FunctionId, body: &'a Body, group: &'a Group, guesses: Guesses) -> Log {
        let (types, mut log, mut factors) = (&whole.unit.types, Log::default(), (3..).step_by(2));
        let argument = |&id: &LocalId| match (body.locals[id].ty, guesses) {
            (ty, _) if types.pointee(ty).is_some_and(|it| it.space() == Some(Space::Local)) => {
                Value::start_of(Object::Parameter(id))
            }
            (ty, _) if !types.is_integer(ty) || types.size(ty) == 1 => Value::unknown(Spread::Same),
            (_, Guesses::Equal) => {
                log.has_guess = true;
                Value::guess(group.count())
            }
            (_, Guesses::Distinct) => Value::guess(group.count() * factors.next().unwrap_or(1)),
        };
        let mut machine = Self {
            whole,
            group,
            guesses,
            frame: Frame::new(kernel, body, body.parameters.iter().map(argument)),
            mask: group.all,
            path: Path::default(),
            opened: 0,
            log,
            surveys: FxHashMap::default(),
            tables: FxHashSet::default(),
            waits: whole.graph.facts(kernel).contains(Facts::WAITS),
            fuel: FUEL + 4 * body.exprs.len(),
            open_nodes: 0,
        };
        // What follows the last write matters only until the next barrier.
        let writing = whole.statements_through_last(body, Facts::STORES).len();
        for (index, &id) in body.stmt_lists[body.statements].iter().enumerate() {
            if index >= writing && machine.log.is_idle() {
                break;
            }
            machine.statement(id);
        }
        machine.log
    }

    /// Takes `cost` from the budget, and tells whether to go on.
    #[inline]
    pub fn spend(&mut self, cost: usize) -> bool {
        self.fuel = self.fuel.saturating_sub(cost);
        self.fuel > 0
    }

    #[inline]
    pub fn ty(&self, id: ExprId) -> Type {
        self.frame.body.exprs[id].ty
    }

    pub fn size(&self, ty: Type) -> i64 {
        self.whole.unit.types.size(ty).max(1) as i64
    }

    pub fn variable(&self, id: LocalId) -> Value {
        let value = &self.frame.variables[id.index()];
        if self.frame.body.locals[id].flags.contains(LocalFlags::ADDRESS_TAKEN) {
            Value::unknown(value.spread().max(Spread::Unsure))
        } else {
            value.clone()
        }
    }

    pub fn assign(&mut self, id: LocalId, value: Value) {
        let (frame, mask) = (&mut self.frame, self.mask);
        let old = &mut frame.variables[id.index()];
        *old = if mask | frame.returned == self.group.all { value } else { value.blend(mask, old) };
        frame.trail.push(id);
    }

    /// Gives up what is known of a variable, which has changed under a condition of this spread.
    pub fn blur(&mut self, id: LocalId, spread: Spread) {
        let variable = &mut self.frame.variables[id.index()];
        *variable = Value::unknown(variable.spread().max(spread));
    }

    pub fn access(&mut self, id: ExprId, action: Action, address: Value, size: i64, written: Value) {
        let Some(object) = address.object.filter(|_| self.fuel > 0) else { return };
        let limit = match object {
            Object::Variable(variable) => self.size(self.whole.unit.globals[variable].ty),
            Object::Parameter(_) => i32::MAX.into(),
        };
        let (span, mut address, mut path) = (self.frame.body.exprs[id].span, address, self.path);
        let looked_up = match address.number {
            Number::Data(offset) if !path.is_doubtful => Some(offset),
            Number::Same(_) | Number::Each(_) => None,
            _ => (action == Action::Read && self.tables.contains(&object)).then_some(0),
        };
        if let Some(offset) = looked_up {
            (address.number, path.is_doubtful) = (Number::Same(offset), true);
        }
        let access = Access { span, action, size, path, is_lookup: looked_up.is_some() };
        let work = self.log.add(self.group, access, address, self.mask, written, limit);
        self.spend(if self.log.is_out_of_bounds { usize::MAX } else { work });
    }

    /// Notes a step of a counter that data picks, as in a histogram.
    pub fn count(&mut self, id: ExprId, address: &Value) {
        if let (Some(object), &Number::Data(offset)) = (address.object, &address.number)
            && self.mask.count_ones() > 1
            && !self.path.is_doubtful
        {
            let (span, size) = (self.frame.body.exprs[id].span, self.size(self.ty(id)));
            let access = Access { span, action: Action::Write, size, path: self.path, is_lookup: true };
            self.log.collide(object, access, offset);
        }
    }

    pub fn call(&mut self, callee: FunctionId, arguments: SmallVec<[Value; 4]>) -> Value {
        let (unit, facts) = (self.whole.unit, self.whole.graph.facts(callee));
        let result = unit.types.signature(unit.functions[callee].signature).result;
        let matters = facts.intersects(Facts::COLLECTIVE | Facts::OPAQUE | Facts::LOCAL_VARIABLE)
            || arguments.iter().any(|argument| argument.object.is_some());
        let gives_index = unit.types.is_integer(result) || unit.types.pointee(result).is_some();
        let nodes = |body: &Body| body.exprs.len() + body.stmts.len();
        let body = sound_body(unit, callee);
        let Some(body) = body.filter(|body| matters || (gives_index && body.exprs.len() <= SMALL)) else {
            if body.is_none() {
                self.log.synchronise();
            }
            let least = if facts.contains(Facts::VARIES) { Spread::Unsure } else { Spread::Same };
            return Value::unknown(arguments.iter().map(Value::spread).fold(least, Spread::max));
        };
        if self.open_nodes + nodes(body) > MOST_OPEN_NODES {
            self.log.synchronise();
            return Value::unknown(Spread::Unsure);
        }
        self.spend(8 + body.locals.len() / 2);
        let (mask, is_doubtful) = (self.mask, self.path.is_doubtful);
        let caller = replace(&mut self.frame, Frame::new(callee, body, arguments.into_iter()));
        self.frame.returned = self.group.all & !mask;
        self.open_nodes += nodes(body);
        crate::base::stack::with_room(nodes(body), || self.statements(body.statements));
        self.open_nodes -= nodes(body);
        let Frame { result, blind_jumps: (count, spread), .. } = replace(&mut self.frame, caller);
        (self.mask, self.path.is_doubtful) = (mask, is_doubtful);
        if count == 0 { result } else { Value::unknown(result.spread().max(spread)) }
    }

    /// Runs each arm with the lanes that may take it.
    pub fn fork(&mut self, truth: Truth, mut arm: impl FnMut(&mut Self, bool) -> Value) -> Value {
        let (mask, is_known) = (self.mask, truth.is_known_in(self.mask));
        if is_known && [0, mask].contains(&(mask & truth.may)) {
            return arm(self, mask & truth.may != 0);
        }
        let mut rest = 0;
        let [then, otherwise] = [true, false].map(|holds| {
            self.mask = mask & truth.being(holds).may;
            let value = if is_known { arm(self, holds) } else { self.blindly(truth.spread, |it| arm(it, holds)) };
            rest |= self.mask;
            value
        });
        self.mask = rest;
        if is_known {
            return then.blend(truth.may, &otherwise);
        }
        Value::unknown(Value::from(Number::Partly(truth)).spread().max(then.spread()).max(otherwise.spread()))
    }

    /// Runs code that is under an unknown condition of this spread.
    pub fn blindly<T>(&mut self, spread: Spread, run: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, mask, start, jumps) = (self.path, self.mask, self.frame.trail.len(), self.frame.blind_jumps.0);
        self.opened += 1;
        let region = self.opened;
        self.path = Path { region, is_doubtful: outer.is_doubtful || spread != Spread::Same, ..outer };
        self.log.regions.push(region);
        let result = run(self);
        self.log.regions.pop();
        if self.mask != mask {
            self.frame.blind_jumps = (self.frame.blind_jumps.0 + 1, self.frame.blind_jumps.1.max(spread));
        }
        if self.mask == 0 {
            self.log.forget(region);
        }
        // After a jump, the doubt lasts until the jump's end.
        let is_doubtful = if self.frame.blind_jumps.0 == jumps { outer.is_doubtful } else { self.path.is_doubtful };
        self.path = Path { is_doubtful, ..outer };
        let trail = take(&mut self.frame.trail);
        if self.spend((trail.len() - start) / 2) {
            trail[start..].iter().for_each(|&id| self.blur(id, spread));
        }
        self.frame.trail = trail;
        result
    }
}
