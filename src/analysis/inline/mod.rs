//! Builds a [`Graph`] from a lowered function, with a private copy of each callee.

mod builtins;
mod instructions;
mod layout;
mod memory;

use rustc_hash::FxHashMap;

use self::layout::Layout;
use super::arithmetic::{BinaryOp, hash};
use super::call_graph::{CallGraph, Effects};
use super::graph::{BlockId, Branch, Declaration, Frame, Graph, Node, ObjectId, Op, Operands, Site, Value};
use crate::base::Id;
use crate::ir::{self, ConstantKind, ParameterAttributes, ValueKind};
use crate::lower::analysis::AnalysisModule;
use crate::source::Span;
use crate::target::Target;

/// Past this many nodes, only the functions that synchronize are still inlined.
const SOFT_NODE_LIMIT: usize = 8_000;
/// Past this many nodes and blocks, there is no graph.
pub const NODE_LIMIT: usize = 200_000;
const DEPTH_LIMIT: usize = 64;

/// The nodes that hold one IR value: one, or one for each component of a short integer vector.
type Components = Operands;

/// The graph of `root`, unless it is too large. Its blocks are in no order yet.
pub fn inline(lowered: &AnalysisModule, calls: &CallGraph, target: &Target, root: ir::FunctionId) -> Option<Graph> {
    let mut graph = Graph::default();
    let frame = graph.frames.push(Frame { function: lowered.functions[&root], call: None });
    let mut inliner = Inliner {
        lowered,
        module: &lowered.module,
        calls,
        layout: Layout::new(&lowered.module, target),
        block: graph.blocks.push(Default::default()),
        graph,
        site: Site { span: Span::NONE, frame },
        globals: FxHashMap::default(),
        stack: Vec::new(),
    };
    let parameters = lowered.module.functions[root].parameters.iter().zip(0..);
    let arguments = parameters.map(|(parameter, index)| inliner.root_argument(parameter, index)).collect();
    inliner.expand(root, arguments)?;
    Some(inliner.graph)
}

struct Inliner<'a> {
    lowered: &'a AnalysisModule,
    module: &'a ir::Module,
    calls: &'a CallGraph,
    layout: Layout<'a>,
    graph: Graph,
    /// Where new nodes go, and where they come from.
    block: BlockId,
    site: Site,
    globals: FxHashMap<ir::GlobalId, ObjectId>,
    /// The functions that are being expanded.
    stack: Vec<ir::FunctionId>,
}

/// One copy of a function.
struct Activation<'a> {
    function: &'a ir::Function,
    body: &'a ir::Body,
    arguments: Vec<Components>,
    values: Vec<Components>,
    /// For each IR block, the block that starts it and the IR block from which each edge into that comes.
    entries: Vec<(BlockId, Vec<ir::BlockId>)>,
}

impl<'a> Inliner<'a> {
    fn root_argument(&mut self, parameter: &ir::Parameter, index: u32) -> Components {
        let (count, bits) = self.layout.shape(parameter.ty);
        let argument = self.graph.leaf(Op::Argument(index), if count == 1 && bits != 64 { bits } else { 0 });
        let value = match self.layout.pointee(parameter.ty) {
            Some((ty, _)) if parameter.attributes.contains(ParameterAttributes::BYVAL) => {
                self.variable_holding(ty, argument)
            }
            Some((_, space)) => self.object(space, None, Declaration::Parameter(index)),
            None if count == 1 => self.graph.leaf(Op::Argument(index), bits),
            None => return self.split(argument, parameter.ty),
        };
        Components::from_elem(value, 1)
    }

    /// Adds the body of a function, and returns its result.
    fn expand(&mut self, id: ir::FunctionId, arguments: Vec<Components>) -> Option<Components> {
        let function = &self.module.functions[id];
        let body = function.body.as_ref()?;
        let mut entries = vec![(self.block, Vec::new())];
        entries.extend((1..body.blocks.len()).map(|_| (self.new_block(), Vec::new())));
        let values = body.insts.ids().map(|_| Components::new()).collect();
        self.graph.nodes.reserve(body.insts.len());
        let mut activation = Activation { function, body, arguments, values, entries };
        let mut returns = Vec::new();
        self.stack.push(id);
        for (source, block) in body.blocks.iter() {
            self.block = activation.entries[source.index()].0;
            for inst in block.insts() {
                if self.graph.nodes.len() + self.graph.blocks.len() > NODE_LIMIT {
                    return None;
                }
                self.site.span = body.spans[inst];
                match body.insts[inst].op {
                    ir::Op::Return(value) => {
                        let value = value.map(|value| self.operand(&activation, value));
                        returns.push((self.block, value.unwrap_or_default()));
                    }
                    op if op.is_terminator() => self.terminator(&mut activation, source, op),
                    _ => activation.values[inst.index()] = self.instruction(&activation, inst)?,
                }
            }
        }
        self.stack.pop();
        self.complete_phis(&activation);
        Some(self.join_returns(returns, function.result.ty))
    }

    fn terminator(&mut self, activation: &mut Activation, source: ir::BlockId, op: ir::Op) {
        let edge = |this: &mut Self, activation: &mut Activation, target: ir::BlockId| {
            let (entry, sources) = &mut activation.entries[target.index()];
            sources.push(source);
            this.add_edge(this.block, *entry);
        };
        match op {
            ir::Op::Branch(condition, then, otherwise) if then != otherwise => {
                let condition = self.whole_operand(activation, condition);
                self.graph.blocks[self.block].branch = Some(Branch { condition, site: self.site });
                [then, otherwise].into_iter().for_each(|target| edge(self, activation, target));
            }
            ir::Op::Jump(target) | ir::Op::Branch(_, target, _) => edge(self, activation, target),
            ir::Op::Switch(value, switch) => {
                let (value, switch) = (self.whole_operand(activation, value), &activation.body.switches[switch]);
                for &(case, target) in &switch.cases {
                    let case = self.constant(case)[0];
                    let condition = self.push(Op::Binary(BinaryOp::Equal), &[value, case], 1);
                    self.graph.blocks[self.block].branch = Some(Branch { condition, site: self.site });
                    edge(self, activation, target);
                    let next = self.new_block();
                    self.add_edge(self.block, next);
                    self.block = next;
                }
                edge(self, activation, switch.default);
            }
            _ => {}
        }
    }

    fn complete_phis(&mut self, activation: &Activation) {
        let body = activation.body;
        let mut by_source = vec![ir::Value::parameter(0); body.blocks.len()];
        for (block, (_, sources)) in body.blocks.values().iter().zip(&activation.entries) {
            for inst in block.insts() {
                let ir::Op::Phi(incoming) = body.insts[inst].op else { break };
                body.incoming[incoming].iter().for_each(|&(value, source)| by_source[source.index()] = value);
                for source in sources {
                    let operands = self.operand(activation, by_source[source.index()]);
                    for (&phi, operand) in activation.values[inst.index()].iter().zip(operands) {
                        self.graph.nodes[phi].operands.push(operand);
                    }
                }
            }
        }
    }

    fn join_returns(&mut self, returns: Vec<(BlockId, Components)>, ty: ir::Type) -> Components {
        if let [(block, value)] = &returns[..] {
            self.block = *block;
            return value.clone();
        }
        self.block = self.new_block();
        let phis = if ty == ir::Type::VOID { Components::new() } else { self.phis(ty) };
        for (block, values) in returns {
            self.add_edge(block, self.block);
            phis.iter().zip(values).for_each(|(&phi, value)| self.graph.nodes[phi].operands.push(value));
        }
        phis
    }

    fn call(&mut self, id: ir::FunctionId, mut arguments: Vec<Components>) -> Option<Components> {
        let (callee, source) = (&self.module.functions[id], self.lowered.functions.get(&id).copied());
        let effects = source.map_or(Effects::UNKNOWN, |source| self.calls.summary(source).effects);
        let has_room = self.graph.nodes.len() < SOFT_NODE_LIMIT || effects.contains(Effects::COLLECTIVE);
        let can_expand = callee.body.is_some() && self.stack.len() < DEPTH_LIMIT && !self.stack.contains(&id);
        let Some(function) = source.filter(|_| has_room && can_expand) else {
            return Some(self.unknown_call(effects, &arguments.concat(), callee.result.ty));
        };
        for (argument, parameter) in arguments.iter_mut().zip(&callee.parameters) {
            if let Some((ty, space)) = self.layout.pointee(parameter.ty)
                && parameter.attributes.contains(ParameterAttributes::BYVAL)
            {
                let copy = self.variable(ty);
                self.copy([(copy, space), (argument[0], space)], ty);
                argument[0] = copy;
            }
        }
        let call = self.site;
        self.site.frame = self.graph.frames.push(Frame { function, call: Some(call) });
        let result = self.expand(id, arguments);
        self.site = call;
        result
    }

    fn unknown_call(&mut self, effects: Effects, operands: &[Value], ty: ir::Type) -> Components {
        self.push_whole(Op::Call(effects), operands, ty)
    }

    fn operand(&mut self, activation: &Activation, value: ir::Value) -> Components {
        match value.kind() {
            ValueKind::Inst(inst) => Components::from_slice(&activation.values[inst.index()]),
            ValueKind::Parameter(index) => Components::from_slice(&activation.arguments[index as usize]),
            ValueKind::Constant(constant) => self.constant(constant),
        }
    }

    fn whole_operand(&mut self, activation: &Activation, value: ir::Value) -> Value {
        let components = self.operand(activation, value);
        self.join(&components)
    }

    fn type_of(&self, activation: &Activation, value: ir::Value) -> ir::Type {
        self.module.type_of(activation.function, activation.body, value)
    }

    fn constant(&mut self, constant: ir::Constant) -> Components {
        let constants = &self.module.constants;
        let (count, bits) = self.layout.shape(constants.type_of(constant));
        let value = match &constants[constant] {
            ConstantKind::Undef => self.graph.leaf(Op::Undefined, bits),
            ConstantKind::Zero => self.graph.integer(0, bits),
            &ConstantKind::Int(value) | &ConstantKind::Float(value) => self.graph.integer(value as i64, bits),
            ConstantKind::Aggregate(parts) if count > 1 => {
                return parts.iter().map(|&part| self.constant(part)[0]).collect();
            }
            &ConstantKind::Global(global) => self.global(global),
            &ConstantKind::Cast(ir::CastOp::BitCast | ir::CastOp::AddrSpaceCast, inner) => return self.constant(inner),
            ConstantKind::Gep(parts) => {
                let operands: Operands = parts.iter().map(|&part| self.constant(part)[0]).collect();
                self.element_address(constants.type_of(parts[0]), &operands)
            }
            _ if bits == 0 => self.graph.integer(hash(constant) as i64, 0),
            _ => self.graph.leaf(Op::Undefined, bits),
        };
        Components::from_elem(value, count)
    }

    fn new_block(&mut self) -> BlockId {
        self.graph.blocks.push(Default::default())
    }

    fn add_edge(&mut self, from: BlockId, to: BlockId) {
        self.graph.blocks[from].successors.push(to);
        self.graph.blocks[to].predecessors.push(from);
    }

    fn new_node(&mut self, op: Op, operands: &[Value], bits: u8) -> Value {
        let operands = Operands::from_slice(operands);
        self.graph.nodes.push(Node { op, operands, bits, block: self.block, site: self.site })
    }

    fn push(&mut self, op: Op, operands: &[Value], bits: u8) -> Value {
        self.graph.fold(op, operands, bits).unwrap_or_else(|| {
            let value = self.new_node(op, operands, bits);
            self.graph.blocks[self.block].nodes.push(value);
            value
        })
    }

    /// Phis for a value of type `ty`, without operands.
    fn phis(&mut self, ty: ir::Type) -> Components {
        let (count, bits) = self.layout.shape(ty);
        let phis: Components = (0..count).map(|_| self.new_node(Op::Phi, &[], bits)).collect();
        self.graph.blocks[self.block].phis.extend(&phis);
        phis
    }

    /// Adds one node for a whole value of type `ty`, and returns its components.
    fn push_whole(&mut self, op: Op, operands: &[Value], ty: ir::Type) -> Components {
        let (count, bits) = self.layout.shape(ty);
        let whole = self.push(op, operands, if count == 1 { bits } else { 0 });
        self.split(whole, ty)
    }

    fn split(&mut self, whole: Value, ty: ir::Type) -> Components {
        match self.layout.shape(ty) {
            (1, _) => Components::from_elem(whole, 1),
            (count, bits) => (0..count).map(|index| self.push(Op::Opaque(index as u64), &[whole], bits)).collect(),
        }
    }

    fn join(&mut self, components: &[Value]) -> Value {
        if let [whole] = *components { whole } else { self.push(Op::Opaque(0), components, 0) }
    }
}
