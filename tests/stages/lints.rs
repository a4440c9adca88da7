//! Seeded kernels, whose races a brute-force search knows, get the same findings however they are written.

use std::collections::HashMap;
use std::fmt::Write;

const GROUP: u32 = 16;
const LENGTH: u32 = 32;

#[derive(Clone, Copy)]
enum Step {
    Barrier,
    /// The work-items below `limit` access `t[(scale * id + offset) % LENGTH]`.
    Access {
        is_write: bool,
        scale: u32,
        offset: u32,
        limit: u32,
    },
}

/// Its steps run twice, and then a loop fills `filled` elements of a private array of 4.
struct Kernel {
    steps: Vec<Step>,
    filled: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Style {
    in_helpers: bool,
    in_struct: bool,
    by_pointer: bool,
    loop_form: usize,
}

impl Kernel {
    fn random(random: &mut fastrand::Rng) -> Self {
        let filled = random.u32(4..6);
        let step = |_| match random.u32(..5) {
            0 | 1 => Step::Barrier,
            kind => Step::Access {
                is_write: kind == 2,
                scale: random.u32(1..3),
                offset: [0, 0, 1, 16][random.usize(..4)],
                limit: [1, 8, GROUP][random.usize(..3)],
            },
        };
        Self { steps: (0..6).map(step).collect(), filled }
    }

    fn is_racy(&self) -> bool {
        let mut phase = HashMap::<u32, Vec<(u32, bool)>>::new();
        self.steps.iter().chain(&self.steps).any(|&step| {
            let Step::Access { is_write, scale, offset, limit } = step else {
                phase.clear();
                return false;
            };
            (0..limit).any(|id| {
                let earlier = phase.entry((scale * id + offset) % LENGTH).or_default();
                earlier.push((id, is_write));
                earlier.iter().any(|&(other, wrote)| other != id && (wrote || is_write))
            })
        })
    }

    fn source(&self, style: Style) -> String {
        let repeat = |name: &str, count: u32, body: &str| match style.loop_form {
            0 => format!("for (uint {name} = 0; {name} < {count}; {name}++) {{\n{body}}}\n"),
            1 => format!("uint {name} = 0;\nwhile ({name} <= {count} - 1) {{\n{body}{name} = {name} + 1;\n}}\n"),
            _ => format!("for (uint {name} = 0; ; {name} += 1) {{\nif ({name} >= {count}) break;\n{body}}}\n"),
        };
        let element = |array: &str, index: &str| {
            if style.by_pointer { format!("*({array} + {index})") } else { format!("{array}[{index}]") }
        };
        let (mut helpers, mut body) = (String::new(), String::new());
        let id = if style.in_struct { "own.id" } else { "own" };
        for (number, &step) in self.steps.iter().enumerate() {
            let statement = |id: &str, sum: &str| match step {
                Step::Barrier => "barrier(CLK_LOCAL_MEM_FENCE);".to_owned(),
                Step::Access { is_write, scale, offset, limit } => {
                    let element = element("t", &format!("({scale} * {id} + {offset}) % {LENGTH}"));
                    let access = if is_write { format!("{element} = {id}") } else { format!("{sum} += {element}") };
                    format!("if ({id} < {limit}) {access};")
                }
            };
            if style.in_helpers {
                writeln!(
                    helpers,
                    "static void step{number}(local uint *t, uint id, uint *sum) {{ {} }}",
                    statement("id", "*sum")
                )
                .unwrap();
                writeln!(body, "step{number}(t, {id}, &sum);").unwrap();
            } else {
                writeln!(body, "{}", statement(id, "sum")).unwrap();
            }
        }
        format!(
            "{helpers}kernel __attribute__((reqd_work_group_size({GROUP}, 1, 1))) void k(global uint *out) {{\n\
             local uint t[{LENGTH}];\n{} own;\n{id} = get_local_id(0);\nuint sum = 0, a[4];\n\
             t[{id}] = t[{id} + {GROUP}] = 99;\nbarrier(CLK_LOCAL_MEM_FENCE);\n{}{}out[get_global_id(0)] = a[sum & 3];\n}}\n",
            if style.in_struct { "struct { uint other, id; }" } else { "uint" },
            repeat("i", 2, &body),
            repeat("j", self.filled, &format!("{} = sum;\n", element("a", "j"))),
        )
    }
}

#[test]
fn findings_match_a_brute_force_search_in_every_style() {
    let compiler = clspir::Compiler::new("-Wundecided-race").unwrap();
    let (mut random, mut racy) = (fastrand::Rng::with_seed(14), 0);
    const KERNELS: usize = 60;
    for _ in 0..KERNELS {
        let kernel = Kernel::random(&mut random);
        let codes = |style| {
            let findings = compiler.check("k.cl", kernel.source(style)).unwrap().findings;
            let mut codes: Vec<_> = findings.iter().map(|finding| finding.code.to_string()).collect();
            codes.sort();
            codes
        };
        let plain = codes(Style::default());
        let mut kinds = plain.clone();
        kinds.dedup();
        // Without `undecided-race` among them, a kernel that has no race is proved.
        let expected = [("L0102", kernel.is_racy()), ("L0205", kernel.filled > 4)];
        let expected: Vec<_> = expected.into_iter().filter_map(|(code, holds)| holds.then_some(code)).collect();
        assert_eq!(kinds, expected, "{}", kernel.source(Style::default()));
        for _ in 0..3 {
            let style = Style {
                in_helpers: random.bool(),
                in_struct: random.bool(),
                by_pointer: random.bool(),
                loop_form: random.usize(..3),
            };
            assert_eq!(codes(style), plain, "{}", kernel.source(style));
        }
        racy += usize::from(kernel.is_racy());
    }
    assert!((10..KERNELS - 10).contains(&racy), "{racy} kernels are racy");
}
