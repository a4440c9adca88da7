//! Random webs of jumps must compute what a plain simulation of them does. The IR is run by a tiny interpreter, so
//! this holds the construction of SSA form to account without a runtime.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use clspir::internals::driver::{self, Encoding, Settings, Source};
use clspir::internals::ir::{self, BinaryOp, Op, Predicate, Value, ValueKind};
use clspir::internals::options::Request;
use clspir::internals::source::MemoryFiles;

const FUEL: u32 = 300;

/// `L: v[target] = v[target] * 3 + v[source] + L; if (!fuel--) goto end; if (v[tested] & 4) goto next;`
struct Step {
    target: usize,
    source: usize,
    tested: usize,
    next: usize,
}

fn source(steps: &[Step], variables: usize) -> String {
    let mut text = format!("uint f(uint seed) {{ uint fuel = {FUEL};\n");
    (0..variables).for_each(|n| writeln!(text, "uint v{n} = seed + {n};").unwrap());
    for (label, Step { target, source, tested, next }) in steps.iter().enumerate() {
        writeln!(text, "L{label}: v{target} = v{target} * 3 + v{source} + {label};").unwrap();
        writeln!(text, "if (!fuel--) goto end; if (v{tested} & 4) goto L{next};").unwrap();
    }
    text += "end: ;\n";
    (0..variables).for_each(|n| writeln!(text, "seed = seed * 3 + v{n};").unwrap());
    text + "return seed; }"
}

fn simulate(steps: &[Step], variables: usize, seed: u32) -> u32 {
    let mut values: Vec<_> = (seed..).take(variables).collect();
    let mut at = 0;
    for _ in 0..=FUEL {
        let Some(step) = steps.get(at) else { break };
        values[step.target] =
            values[step.target].wrapping_mul(3).wrapping_add(values[step.source]).wrapping_add(at as u32);
        at = if values[step.tested] & 4 != 0 { step.next } else { at + 1 };
    }
    values.into_iter().fold(seed, |sum, value| sum.wrapping_mul(3).wrapping_add(value))
}

fn lower(text: String) -> ir::Module {
    let settings = Settings::new(&Request::default()).unwrap();
    let source = Source { path: Path::new("web.cl").into(), text: Arc::new(text.into_bytes()), origin: None };
    let module =
        driver::build(Encoding::Binary, &settings, &[source], &MemoryFiles::default()).unwrap().output.unwrap().module;
    assert_eq!(ir::verify(&module), Ok(()));
    module
}

fn interpret(module: &ir::Module, body: &ir::Body, seed: u32) -> u32 {
    // The entry of a stack slot is its contents.
    let mut results = HashMap::<Value, u32>::new();
    let mut block = body.blocks.ids().next().unwrap();
    loop {
        let get = |results: &HashMap<Value, u32>, value: Value| match value.kind() {
            ValueKind::Inst(_) => results[&value],
            ValueKind::Constant(constant) => module.constants.int(constant).unwrap() as u32,
            ValueKind::Parameter(_) => seed,
        };
        let mut next = block;
        for inst in body.blocks[block].insts() {
            let get = |value| get(&results, value);
            let (key, result) = match body.insts[inst].op {
                Op::Phi(_) | Op::Alloca(_) => continue,
                Op::Return(Some(value)) => return get(value),
                Op::Jump(target) => {
                    next = target;
                    break;
                }
                Op::Branch(condition, then, otherwise) => {
                    next = if get(condition) != 0 { then } else { otherwise };
                    break;
                }
                Op::Store { value, pointer, .. } => (pointer, get(value)),
                Op::Load { pointer, .. } => (inst.into(), get(pointer)),
                Op::Compare(Predicate::Ne, a, b) => (inst.into(), u32::from(get(a) != get(b))),
                Op::Binary(BinaryOp::Add, _, a, b) => (inst.into(), get(a).wrapping_add(get(b))),
                Op::Binary(BinaryOp::Sub, _, a, b) => (inst.into(), get(a).wrapping_sub(get(b))),
                Op::Binary(BinaryOp::Mul, _, a, b) => (inst.into(), get(a).wrapping_mul(get(b))),
                Op::Binary(BinaryOp::And, _, a, b) => (inst.into(), get(a) & get(b)),
                op => panic!("unexpected {op:?}"),
            };
            results.insert(key, result);
        }
        let phis = body.blocks[next].insts().map_while(|inst| {
            let Op::Phi(entries) = body.insts[inst].op else { return None };
            let &(value, _) = body.incoming[entries].iter().find(|&&(_, from)| from == block).unwrap();
            Some((inst.into(), get(&results, value)))
        });
        results.extend(phis.collect::<Vec<_>>());
        block = next;
    }
}

/// Returns whether any variable was given a stack slot.
fn check_web(seed: u64, length: usize, variables: usize) -> bool {
    let mut random = fastrand::Rng::with_seed(seed);
    let step = |_| {
        let [target, source, tested] = [(); 3].map(|()| random.usize(..variables));
        Step { target, source, tested, next: random.usize(..length) }
    };
    let steps: Vec<_> = (0..length).map(step).collect();
    let module = lower(source(&steps, variables));
    let body = module.functions.values()[0].body.as_ref().unwrap();
    for input in [0, 5, 1_000_003] {
        assert_eq!(interpret(&module, body, input), simulate(&steps, variables, input), "seed {seed}");
    }
    body.insts.values().iter().any(|inst| matches!(inst.op, Op::Alloca(_)))
}

#[test]
fn small_webs_are_all_in_registers() {
    for seed in 0..200 {
        assert!(!check_web(seed, 1 + seed as usize % 25, 1 + seed as usize % 7));
    }
}

#[test]
fn past_the_budget_variables_get_slots() {
    for seed in 0..4 {
        assert!(check_web(seed, 400, 150));
    }
}
