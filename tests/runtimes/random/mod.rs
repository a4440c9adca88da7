//! Random programs that are free of undefined behavior.
//!
//! Every variable is initialized, every index is reduced to its array, every loop has a counter that its body cannot
//! write, and a pointer is declared after what it points to. Expressions have no side effects, and signed arithmetic
//! gets operands too small to overflow. A program folds its variables into the hash `h`, which it returns.

mod expression;
mod statement;
mod types;

use std::fmt::Write;
use std::ops::Range;

use types::{Integer, Record, Type};

/// How many programs share one kernel, since a runtime's start costs more than a program.
pub const BATCH: usize = 16;

/// Something in scope that can be read.
#[derive(Clone)]
struct Place {
    text: String,
    ty: Type,
    is_writable: bool,
    /// False within a union, whose members may alias only when they are reached through it.
    is_addressable: bool,
}

struct Helper {
    name: String,
    result: Type,
    parameters: Vec<Type>,
}

struct Generator {
    random: fastrand::Rng,
    seed: u64,
    text: String,
    names: usize,
    records: Vec<Record>,
    helpers: Vec<Helper>,
    scope: Vec<Place>,
    /// The statements that may leave the present block.
    exits: Vec<String>,
}

/// A kernel that writes the result of each seed's program to the next slot.
pub fn batch(seeds: Range<u64>) -> String {
    let mut text = String::new();
    for ty in Integer::all() {
        let component = |component| if ty.components == 1 { "v".to_owned() } else { format!("v.s{component:x}") };
        let steps: String = (0..ty.components).map(|index| format!("h = h * 31 + {}; ", component(index))).collect();
        writeln!(text, "static ulong fold_{ty}(ulong h, {ty} v) {{ {steps}return h ^ h >> 29; }}").unwrap();
    }
    text.extend(seeds.clone().map(program));
    text += "kernel void programs(global ulong *out, global const ulong *in) {\n";
    text += "size_t row = get_global_id(0) * 64;\n";
    for (slot, seed) in seeds.enumerate() {
        writeln!(text, "out[row + {slot}] = program{seed}(in + row);").unwrap();
    }
    text + "}\n"
}

fn program(seed: u64) -> String {
    let (text, records, helpers, scope, exits) = Default::default();
    let random = fastrand::Rng::with_seed(seed);
    let mut generator = Generator { random, seed, text, names: 0, records, helpers, scope, exits };
    for _ in 0..generator.random.usize(1..4) {
        generator.record();
    }
    generator.constant();
    for _ in 0..generator.random.usize(..3) {
        generator.helper();
    }
    generator.line(format!("__attribute__((noinline)) ulong program{seed}(global const ulong *in) {{\nulong h = 1;"));
    generator.block(2, 12);
    generator.line("return h;\n}");
    generator.text
}

impl Generator {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}_{}", self.seed, self.names)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.random.usize(..count) == 0
    }

    fn bind(&mut self, text: String, ty: Type, is_writable: bool) {
        self.scope.push(Place { text, ty, is_writable, is_addressable: is_writable });
    }

    fn constant(&mut self) {
        let (name, ty) = (self.name("table"), self.any_type());
        let value = self.initializer(&ty, true);
        self.line(format!("constant {} = {value};", self.declarator(&ty, &name)));
        self.bind(name, ty, false);
    }

    /// A function that takes values, and the caller's hash by pointer.
    fn helper(&mut self) {
        let (name, result, outer) = (self.name("helper"), self.value_type(), self.scope.len());
        let parameters: Vec<_> = (0..self.random.usize(1..4)).map(|_| self.value_type()).collect();
        let mut list = String::new();
        for ty in &parameters {
            let parameter = self.name("a");
            list += &format!(", {}", self.declarator(ty, &parameter));
            self.bind(parameter, ty.clone(), true);
        }
        let specifiers = self.pick(&["", "static ", "static inline ", "__attribute__((noinline)) "]);
        let head = self.declarator(&result, &name);
        self.line(format!("{specifiers}{head}(global const ulong *in, ulong *hash{list}) {{\nulong h = *hash;"));
        let (early, last) = (self.value(&result), self.value(&result));
        self.exits.push(format!("return *hash = h + 1, {early};"));
        self.block(1, 5);
        self.line(format!("*hash = h;\nreturn {last};\n}}"));
        self.exits.clear();
        self.scope.truncate(outer);
        self.helpers.push(Helper { name, result, parameters });
    }
}
