//! The blocks and instructions of a function.

use smallvec::SmallVec;
use spirv::{Decoration, Op, StorageClass};

use super::section::{Each, Id, Mask, Named, Number, Operand, Section};
use super::types::{Class, Ty};
use super::writer::{Value, Writer};
use crate::base::{Id as _, OrderedMap, OrderedSet};
use crate::ir::{self, Align, BinaryOp, BlockId, Body, Flags, Function, Inst, InstId, Predicate, Unroll, ValueKind};

pub type Values = SmallVec<[Value; 8]>;

/// The state of the function being written.
pub struct Frame {
    /// The variables, which open the entry block.
    variables: Section,
    /// The constant expressions, which follow them.
    pub prologue: Section,
    parameters: Vec<Value>,
    /// A phi may give an instruction its id before the instruction is written.
    results: Vec<Option<Value>>,
    /// The first and the last label of each block. They differ if one of its instructions becomes several blocks.
    labels: Vec<(Id, Id)>,
    /// The label under which instructions are being added.
    current: Option<Id>,
}

impl Frame {
    pub fn new(is_text: bool) -> Self {
        let (variables, prologue) = (Section::new(is_text), Section::new(is_text));
        Self { variables, prologue, parameters: Vec::new(), results: Vec::new(), labels: Vec::new(), current: None }
    }
}

impl<'m> Writer<'m> {
    pub fn body(&mut self, function: &'m Function, body: &'m Body, parameters: Vec<Value>) {
        self.frame.parameters = parameters;
        self.frame.results.clear();
        self.frame.results.resize(body.insts.len(), None);
        self.frame.labels.clear();
        for block in body.blocks.values() {
            let first = self.id();
            let branches = block.insts().any(|inst| self.may_branch(body, body.insts[inst]));
            let last = if branches { self.id() } else { first };
            self.frame.labels.push((first, last));
        }
        let mut merges = OrderedSet::default();
        let loops = body.loops.iter().filter(|hinted| hinted.exit.is_some_and(|exit| merges.insert(exit)));
        let loops: OrderedMap<_, _> = loops.map(|hinted| (hinted.header, hinted)).collect();
        let (mut lines, mut line) = (body.lines.iter().peekable(), None);
        for (id, block) in body.blocks.iter() {
            let (first, last) = self.frame.labels[id.index()];
            self.frame.current = Some(first);
            let section = if id.index() == 0 { &mut self.definitions } else { &mut self.code };
            section.instruction(Op::Label, None, Some(first), ());
            for inst in block.insts() {
                let changed = lines.next_if(|&&(start, _)| start == inst).inspect(|&&(_, new)| line = Some(new));
                if let Some(line) = line.filter(|_| changed.is_some() || inst == block.first) {
                    self.code.op(Op::Line, (self.files[line.file as usize], line.line, line.column));
                }
                if inst == block.terminator {
                    if first != last {
                        self.code.op(Op::Branch, last);
                        self.label(last);
                    } else if let Some(hinted) = loops.get(&id) {
                        self.loop_hint(hinted, body.insts[inst].op);
                    }
                }
                self.instruction(function, body, inst);
            }
        }
        for section in [&mut self.frame.variables, &mut self.frame.prologue, &mut self.code] {
            self.definitions.append(section);
        }
    }

    fn may_branch(&mut self, body: &Body, inst: Inst) -> bool {
        matches!(inst.op, ir::Op::Call(callee, arguments) if self.call_may_branch(callee, &body.operands[arguments]))
    }

    fn loop_hint(&mut self, hinted: &ir::Loop, terminator: ir::Op) {
        let (Some(exit), ir::Op::Jump(_) | ir::Op::Branch(..)) = (hinted.exit, terminator) else { return };
        let control = match hinted.unroll {
            Unroll::Disable => (Named(2, "DontUnroll"), None),
            Unroll::Times(count) if self.allows(4) => (Named(0x100, "PartialCount"), Some(count)),
            // Without a count, `Unroll` asks for the whole loop to be unrolled.
            Unroll::Times(_) => return,
            Unroll::Enable => (Named(1, "Unroll"), None),
        };
        self.code.op(Op::LoopMerge, (self.start_of(exit), self.start_of(hinted.latch), control));
    }

    fn start_of(&self, block: BlockId) -> Id {
        self.frame.labels[block.index()].0
    }

    #[inline]
    pub fn operand(&mut self, value: ir::Value) -> Value {
        match value.kind() {
            ValueKind::Inst(inst) => self.frame.results[inst.index()].expect("a definition comes before its uses"),
            ValueKind::Constant(constant) => self.constant_operand(constant),
            ValueKind::Parameter(index) => self.frame.parameters[index as usize],
        }
    }

    pub fn operands(&mut self, values: &[ir::Value]) -> Values {
        values.iter().map(|&value| self.operand(value)).collect()
    }

    /// The value of an integer constant.
    pub fn known(&self, value: ir::Value) -> Option<u64> {
        self.module.constants.int(value.constant()?)
    }

    /// The id of an instruction's result, which is new unless a phi has asked for it.
    #[inline]
    fn result(&mut self, inst: InstId, ty: Ty) -> Value {
        let value = self.frame.results[inst.index()].unwrap_or_else(|| Value { id: self.id(), ty });
        *self.frame.results[inst.index()].insert(value)
    }

    /// Writes the one instruction that stands for `inst`.
    #[inline]
    fn define(&mut self, inst: InstId, op: Op, ty: Ty, operands: impl Operand) -> Value {
        let id = self.result(inst, ty).id;
        self.value_with_id(id, op, ty, operands)
    }

    fn instruction(&mut self, function: &'m Function, body: &'m Body, id: InstId) {
        let inst = body.insts[id];
        let ty = self.ty(inst.ty);
        let value = match inst.op {
            ir::Op::Alloca(align) => {
                let slot = self.local_variable(ty);
                self.decorate(slot.id, Decoration::Alignment, align.bytes());
                slot
            }
            ir::Op::Load { pointer, align, is_volatile } => {
                let pointer = self.operand(pointer);
                self.define(id, Op::Load, ty, (pointer, memory_access(align, is_volatile)))
            }
            ir::Op::Store { value, pointer, align, is_volatile } => {
                let operands = (self.operand(pointer), self.operand(value), memory_access(align, is_volatile));
                return self.code.op(Op::Store, operands);
            }
            ir::Op::Gep { pointer, indices, is_inbounds } => {
                let operands = (self.operand(pointer), Each(self.operands(&body.operands[indices])));
                self.define(id, if is_inbounds { Op::InBoundsPtrAccessChain } else { Op::PtrAccessChain }, ty, operands)
            }
            // The IR negates by subtracting, which need not invert the sign of a NaN.
            ir::Op::Binary(BinaryOp::FSub, _, a, b) if a.constant().is_some_and(|a| self.is_negative_zero(a)) => {
                let operand = self.operand(b);
                self.define(id, Op::FNegate, ty, operand)
            }
            ir::Op::Binary(op, flags, a, b) => self.binary(id, op, flags, a, b),
            ir::Op::Compare(predicate, a, b) => {
                let operands = [a, b].map(|value| {
                    let value = self.operand(value);
                    self.comparable(value)
                });
                self.define(id, comparison(predicate), ty, Each(operands))
            }
            ir::Op::Cast(op, value) => {
                let operand = self.operand(value);
                self.cast(op, operand, self.module.type_of(function, body, value), inst.ty)
            }
            ir::Op::Select(condition, a, b) => {
                let operands = [condition, a, b].map(|value| self.operand(value));
                self.define(id, Op::Select, ty, Each(operands))
            }
            ir::Op::ExtractElement(vector, index) => {
                let vector = self.operand(vector);
                match self.known_component(index, vector.ty) {
                    Ok(component) => self.define(id, Op::CompositeExtract, ty, (vector, component)),
                    Err(index) => self.define(id, Op::VectorExtractDynamic, ty, (vector, index)),
                }
            }
            ir::Op::InsertElement(vector, element, index) => {
                let (vector, element) = (self.operand(vector), self.operand(element));
                match self.known_component(index, ty) {
                    Ok(component) => self.define(id, Op::CompositeInsert, ty, (element, vector, component)),
                    Err(index) => self.define(id, Op::VectorInsertDynamic, ty, (vector, element, index)),
                }
            }
            ir::Op::Shuffle(a, b, mask) => {
                const UNDEFINED: u32 = u32::MAX;
                let constants = &self.module.constants;
                let ir::ConstantKind::Aggregate(picks) = &constants[mask] else {
                    unreachable!("a mask lists components")
                };
                let picks = picks.iter().map(|&pick| constants.int(pick).map_or(UNDEFINED, |pick| pick as u32));
                let operands = (self.operand(a), self.operand(b), Each(picks));
                self.define(id, Op::VectorShuffle, ty, operands)
            }
            ir::Op::Phi(incoming) => self.phi(id, ty, &body.incoming[incoming]),
            ir::Op::Call(callee, arguments) => match self.call(callee, &body.operands[arguments], ty) {
                Some(value) => value,
                None => return,
            },
            ir::Op::ExtractValue(..) | ir::Op::Asm(..) => unreachable!("only GPU targets have {:?}", inst.op),
            terminator => return self.terminator(body, terminator),
        };
        let result = *self.frame.results[id.index()].get_or_insert(value);
        if result.id != value.id {
            self.define(id, Op::CopyObject, ty, value);
        }
    }

    /// Whether a constant is -0.0 in every component.
    fn is_negative_zero(&self, constant: ir::Constant) -> bool {
        let ir::Module { constants, types, .. } = self.module;
        match &constants[constant] {
            &ir::ConstantKind::Float(bits) => {
                types.bits(constants.type_of(constant)).is_some_and(|width| bits == 1 << (width - 1))
            }
            ir::ConstantKind::Aggregate(components) => components.iter().all(|&it| self.is_negative_zero(it)),
            _ => false,
        }
    }

    fn known_component(&mut self, index: ir::Value, vector: Ty) -> Result<u32, Value> {
        let component = self.known(index).filter(|&component| component < vector.components.into());
        component.map(|component| component as u32).ok_or_else(|| self.operand(index))
    }

    #[inline]
    fn binary(&mut self, id: InstId, op: BinaryOp, flags: Flags, a: ir::Value, b: ir::Value) -> Value {
        let (a, b) = (self.operand(a), self.operand(b));
        let op = if a.ty.class == Class::Bool { Op::LogicalNotEqual } else { arithmetic(op) };
        let value = self.define(id, op, a.ty, (a, b));
        if flags.contains(Flags::NSW) && self.allows(4) {
            self.decorate(value.id, Decoration::NoSignedWrap, ());
        }
        let assumptions = Flags::NNAN | Flags::NINF | Flags::NSZ | Flags::ARCP;
        if flags.intersects(assumptions) {
            let modes = [
                (Flags::NNAN, Named(1, "NotNaN")),
                (Flags::NINF, Named(2, "NotInf")),
                (Flags::NSZ, Named(4, "NSZ")),
                (Flags::ARCP, Named(8, "AllowRecip")),
                (Flags::FAST, Named(0x10, "Fast")),
            ];
            let mask = Mask(modes.map(|(needed, mode)| flags.contains(needed).then_some(mode)));
            self.decorate(value.id, Decoration::FPFastMathMode, mask);
        }
        value
    }

    /// SPIR-V has one entry for each predecessor, not for each edge.
    fn phi(&mut self, id: InstId, ty: Ty, incoming: &[(ir::Value, BlockId)]) -> Value {
        let mut incoming = SmallVec::<[_; 8]>::from_slice(incoming);
        incoming.sort_by_key(|&(_, block)| block);
        incoming.dedup_by_key(|&mut (_, block)| block);
        let entries = incoming.iter().map(|&(value, block)| {
            let value = if let Some(inst) = value.inst() { self.result(inst, ty) } else { self.operand(value) };
            (value, self.frame.labels[block.index()].1)
        });
        let entries: SmallVec<[_; 8]> = entries.collect();
        self.define(id, Op::Phi, ty, Each(entries))
    }

    fn terminator(&mut self, body: &Body, op: ir::Op) {
        match op {
            ir::Op::Jump(target) => self.code.op(Op::Branch, self.start_of(target)),
            ir::Op::Branch(_, then, otherwise) if then == otherwise => self.code.op(Op::Branch, self.start_of(then)),
            ir::Op::Branch(condition, then, otherwise) => {
                let operands = (self.operand(condition), self.start_of(then), self.start_of(otherwise));
                self.code.op(Op::BranchConditional, operands);
            }
            ir::Op::Switch(value, switch) => {
                let (value, switch) = (self.operand(value), &body.switches[switch]);
                let default = self.start_of(switch.default);
                let cases = switch.cases.iter().map(|&(case, target)| {
                    let bits = self.module.constants.int(case).expect("a case is an integer");
                    (Number { bits, width: value.ty.bits, is_float: false }, self.frame.labels[target.index()].0)
                });
                self.code.op(Op::Switch, (value, default, Each(cases)));
            }
            ir::Op::Return(Some(value)) => {
                let value = self.operand(value);
                self.code.op(Op::ReturnValue, value);
            }
            ir::Op::Return(None) => self.code.op(Op::Return, ()),
            _ => self.code.op(Op::Unreachable, ()),
        }
    }

    fn local_variable(&mut self, pointer: Ty) -> Value {
        let id = self.id();
        self.frame.variables.instruction(Op::Variable, Some(pointer.id), Some(id), StorageClass::Function);
        Value { id, ty: pointer }
    }

    /// A pointer to a new private variable.
    pub fn temporary(&mut self, contents: Ty) -> Value {
        let pointer = self.pointer(StorageClass::Function, contents);
        self.local_variable(pointer)
    }

    /// Starts a block inside one of the IR's, which `may_branch` must have foreseen. Returns the previous label.
    pub fn label(&mut self, label: Id) -> Id {
        self.code.instruction(Op::Label, None, Some(label), ());
        self.frame.current.replace(label).expect("a block is open")
    }

    /// Writes an if-else, and returns the phi of its two values.
    pub fn if_else(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (first, second, join) = (self.id(), self.id(), self.id());
        self.code.op(Op::BranchConditional, (condition, first, second));
        self.label(first);
        let a = then(self);
        self.code.op(Op::Branch, join);
        let after_a = self.label(second);
        let b = otherwise(self);
        self.code.op(Op::Branch, join);
        let after_b = self.label(join);
        self.value(Op::Phi, a.ty, (a, after_a, b, after_b))
    }
}

#[inline]
pub fn memory_access(align: Align, is_volatile: bool) -> impl Operand {
    (if is_volatile { Named(3, "Volatile|Aligned") } else { Named(2, "Aligned") }, align.bytes())
}

#[inline]
fn arithmetic(op: BinaryOp) -> Op {
    match op {
        BinaryOp::Add => Op::IAdd,
        BinaryOp::Sub => Op::ISub,
        BinaryOp::Mul => Op::IMul,
        BinaryOp::UDiv => Op::UDiv,
        BinaryOp::SDiv => Op::SDiv,
        BinaryOp::URem => Op::UMod,
        BinaryOp::SRem => Op::SRem,
        BinaryOp::Shl => Op::ShiftLeftLogical,
        BinaryOp::LShr => Op::ShiftRightLogical,
        BinaryOp::AShr => Op::ShiftRightArithmetic,
        BinaryOp::And => Op::BitwiseAnd,
        BinaryOp::Or => Op::BitwiseOr,
        BinaryOp::Xor => Op::BitwiseXor,
        BinaryOp::FAdd => Op::FAdd,
        BinaryOp::FSub => Op::FSub,
        BinaryOp::FMul => Op::FMul,
        BinaryOp::FDiv => Op::FDiv,
    }
}

fn comparison(predicate: Predicate) -> Op {
    match predicate {
        Predicate::Oeq => Op::FOrdEqual,
        Predicate::Ogt => Op::FOrdGreaterThan,
        Predicate::Oge => Op::FOrdGreaterThanEqual,
        Predicate::Olt => Op::FOrdLessThan,
        Predicate::Ole => Op::FOrdLessThanEqual,
        Predicate::Une => Op::FUnordNotEqual,
        Predicate::Eq => Op::IEqual,
        Predicate::Ne => Op::INotEqual,
        Predicate::Ugt => Op::UGreaterThan,
        Predicate::Uge => Op::UGreaterThanEqual,
        Predicate::Ult => Op::ULessThan,
        Predicate::Ule => Op::ULessThanEqual,
        Predicate::Sgt => Op::SGreaterThan,
        Predicate::Sge => Op::SGreaterThanEqual,
        Predicate::Slt => Op::SLessThan,
        Predicate::Sle => Op::SLessThanEqual,
    }
}
