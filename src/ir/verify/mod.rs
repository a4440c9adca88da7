//! Checks that a module obeys LLVM's rules and the invariants of this IR, on which the writers rely.
//!
//! One pass over each body checks its layout and its types (`typing`). Another checks that phis match the edges and
//! that each definition dominates its uses (`flow`).

mod flow;
mod typing;

use std::fmt;

use super::{Body, ConstantKind, Function, InstId, Linkage, Module, Op, Role, Type, TypeKind, ValueKind};
use crate::base::{Id, OrderedSet};

/// The first broken rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyError {
    /// A global, a function, or an instruction as the text form names it.
    pub location: String,
    pub problem: &'static str,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.problem)
    }
}

impl std::error::Error for VerifyError {}

type Check = Result<(), &'static str>;
/// A problem, and the instruction that has it.
type BodyCheck = Result<(), (InstId, &'static str)>;

fn require(holds: bool, problem: &'static str) -> Check {
    if holds { Ok(()) } else { Err(problem) }
}

pub fn verify(module: &Module) -> Result<(), VerifyError> {
    for (constant, ty, kind) in module.constants.iter() {
        typing::constant(module, ty, kind).map_err(|problem| VerifyError {
            location: format!("constant {} ({kind:?})", constant.index()),
            problem,
        })?;
    }
    let mut names = OrderedSet::default();
    let mut symbol = |name, linkage, is_defined: bool, rest: Check| {
        require(!str::is_empty(name) && names.insert(name), "the name is empty or taken")
            .and(require(is_defined || linkage == Linkage::External, "a declaration must be external"))
            .and(rest)
            .map_err(|problem| VerifyError { location: format!("@{name}"), problem })
    };
    for (id, global) in module.globals.iter() {
        let address = module.types.pointee(module.constants.type_of(global.address));
        let fits = global.initializer.is_none_or(|initializer| module.constants.type_of(initializer) == global.ty);
        let is_own = module.constants[global.address] == ConstantKind::Global(id);
        let check = require(is_own && address == Some((global.ty, global.space)), "the address is not its own")
            .and(require(fits, "the initializer has another type"));
        symbol(&global.name, global.linkage, global.initializer.is_some(), check)?;
    }
    for function in module.functions.values() {
        symbol(&function.name, function.linkage, function.body.is_some(), signature(module, function))?;
        let Some(body) = &function.body else { continue };
        self::body(module, function, body).map_err(|(id, problem)| VerifyError {
            location: format!("@{}, %v{} ({:?})", function.name, id.index(), body.insts[id].op),
            problem,
        })?;
    }
    Ok(())
}

fn signature(module: &Module, function: &Function) -> Check {
    let signature = module.types.signature(function.ty).ok_or("its type is not a function type")?;
    let parameters = function.parameters.iter().map(|parameter| &parameter.ty);
    let address = module.types.pointee(module.constants.type_of(function.address));
    require(signature.result == function.result.ty && parameters.eq(&signature.parameters), "its type differs")?;
    require(address == Some((function.ty, 0)), "the address has another type")?;
    require(!matches!(function.role, Role::Kernel(_)) || signature.result == Type::VOID, "a kernel returns nothing")?;
    let Some(body) = &function.body else { return Ok(()) };
    let mut next = 0;
    for block in body.blocks.values() {
        require(block.first.index() == next && block.first <= block.terminator, "the blocks are out of order")?;
        next = block.terminator.index() + 1;
    }
    require(next > 0 && next == body.insts.len(), "the blocks do not cover the instructions")
}

fn body(module: &Module, function: &Function, body: &Body) -> BodyCheck {
    for (block_id, block) in body.blocks.iter() {
        let mut previous = None;
        for id in block.insts() {
            let inst = body.insts[id];
            let mut exists = true;
            body.operands(inst.op, |value| {
                exists &= match value.kind() {
                    ValueKind::Inst(inst) => inst.index() < body.insts.len() && body.insts[inst].ty != Type::VOID,
                    ValueKind::Constant(constant) => constant.index() < module.constants.iter().len(),
                    ValueKind::Parameter(index) => (index as usize) < function.parameters.len(),
                }
            });
            let is_placed = match inst.op {
                Op::Phi(_) => matches!(previous, None | Some(Op::Phi(_))),
                Op::Alloca(_) => block_id.index() == 0 && matches!(previous, None | Some(Op::Alloca(_))),
                _ => true,
            };
            require(inst.op.is_terminator() == (id == block.terminator), "only a terminator ends a block")
                .and(require(is_placed, "phis open a block, and allocas the entry"))
                .and(require(exists, "an operand is no value"))
                .and(require(!matches!(module.types[inst.ty], TypeKind::Function(_)), "a function is no value"))
                .and_then(|()| typing::instruction(module, function, body, inst))
                .map_err(|problem| (id, problem))?;
            previous = Some(inst.op);
        }
    }
    flow::check(body)
}
