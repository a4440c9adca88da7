//! The verifier, on a hand-made loop and on damaged copies of it.

use clspir::internals::base::Id;
use clspir::internals::ir::*;
use clspir::internals::source::Span;

fn inst(index: usize) -> InstId {
    InstId::new(index)
}

fn value(index: usize) -> Value {
    inst(index).into()
}

fn block(index: usize) -> BlockId {
    BlockId::new(index)
}

/// `int count(int p0) { int i = 0; while (i < p0) i += -1; return i; }`
fn counting_loop() -> Module {
    let mut module = Module { triple: "spir64-unknown-unknown".into(), address_bits: 64, ..Module::default() };
    let [zero, step] = [0, u32::MAX].map(|n| module.constants.intern(Type::I32, ConstantKind::Int(n.into())).into());
    let mut body = Body::default();
    let incoming = body.incoming.add([(zero, block(0)), (value(4), block(2))]);
    for (op, ty) in [
        (Op::Jump(block(1)), Type::VOID),
        (Op::Phi(incoming), Type::I32),
        (Op::Compare(Predicate::Slt, value(1), Value::parameter(0)), Type::I1),
        (Op::Branch(value(2), block(2), block(3)), Type::VOID),
        (Op::Binary(BinaryOp::Add, Flags::NSW, value(1), step), Type::I32),
        (Op::Jump(block(1)), Type::VOID),
        (Op::Return(Some(value(1))), Type::VOID),
    ] {
        body.insts.push(Inst { op, ty });
    }
    let blocks =
        [(0, 0), (1, 3), (4, 5), (6, 6)].map(|(first, last)| Block { first: inst(first), terminator: inst(last) });
    body.blocks = blocks.into_iter().collect();
    let signature = Signature { result: Type::I32, parameters: [Type::I32].into(), is_variadic: false };
    let ty = module.types.intern(TypeKind::Function(signature));
    let address = module.constants.intern(module.types.pointer(ty, 0), ConstantKind::Function(FunctionId::new(0)));
    let int = Parameter { ty: Type::I32, attributes: ParameterAttributes::empty(), align: None };
    module.functions.push(Function {
        name: "count".into(),
        span: Span::NONE,
        ty,
        address,
        result: int,
        parameters: vec![int],
        linkage: Linkage::External,
        convention: Convention::SpirFunc,
        attributes: Attributes::NOUNWIND,
        properties: Vec::new(),
        metadata: Vec::new(),
        role: Role::Plain,
        body: Some(body),
    });
    module
}

fn problem_with(index: usize, op: Op) -> &'static str {
    let mut module = counting_loop();
    module.functions[FunctionId::new(0)].body.as_mut().unwrap().insts[inst(index)].op = op;
    verify(&module).unwrap_err().problem
}

#[test]
fn a_loop_is_valid() {
    assert_eq!(verify(&counting_loop()), Ok(()));
}

#[test]
fn a_definition_dominates_its_uses() {
    let problem = "an operand does not dominate its use";
    assert_eq!(problem_with(6, Op::Return(Some(value(4)))), problem);
    assert_eq!(problem_with(4, Op::Binary(BinaryOp::Add, Flags::NSW, value(4), value(1))), problem);
}

#[test]
fn a_phi_has_an_entry_for_each_edge() {
    assert_eq!(problem_with(5, Op::Jump(block(3))), "the entries differ from the edges");
}

#[test]
fn every_block_is_reachable_and_ends_once() {
    assert_eq!(problem_with(3, Op::Jump(block(2))), "the block is unreachable or ahead of its dominator");
    assert_eq!(problem_with(5, Op::Jump(block(0))), "the target is the entry or no block");
    assert_eq!(problem_with(4, Op::Unreachable), "only a terminator ends a block");
}

#[test]
fn types_must_agree() {
    assert_eq!(problem_with(6, Op::Return(Some(value(2)))), "the operands have the wrong types");
    assert_eq!(problem_with(4, Op::Cast(CastOp::Trunc, value(2))), "the operands have the wrong types");
    assert_eq!(problem_with(4, Op::Compare(Predicate::Eq, value(1), value(1))), "the result has the wrong type");
    assert_eq!(problem_with(4, Op::Compare(Predicate::Eq, value(2), value(2))), "the operands have the wrong types");
    assert_eq!(problem_with(6, Op::Return(Some(value(5)))), "an operand is no value");
}
