//! Which fixes are machine-applicable: those that are right under every set of macros.

use clspir::{Compiler, Fix};

const HEADERS: [(&str, &str); 3] = [
    ("vector.h", "#ifndef VECTOR_H\n#define VECTOR_H\ntypedef float4 T;\n#endif\n"),
    ("default.h", "#ifndef T\n#define T float4\n#endif\n"),
    ("width.h", "#define x 640\n"),
];

fn compiler(options: &str) -> Compiler {
    HEADERS.iter().fold(Compiler::new(options).unwrap(), |compiler, (name, text)| compiler.with_header(name, *text))
}

fn fixes(options: &str, source: &str) -> Vec<Fix> {
    compiler(options).check("a.cl", source).unwrap().findings.into_iter().filter_map(|finding| finding.fix).collect()
}

/// Asserts that each source is offered one fix, and whether that is machine-applicable.
#[track_caller]
fn expect(is_applicable: bool, sources: &[&str]) {
    for source in sources {
        let verdicts: Vec<_> =
            fixes("-cl-std=CL1.2 -D GIVEN=float4", source).iter().map(|fix| fix.keeps_meaning).collect();
        assert_eq!(verdicts, [is_applicable], "{source}");
    }
}

#[test]
fn plain_fixes_are_applicable() {
    expect(
        true,
        &[
            "float f(float4 c) { return c.r; }",
            "float f(global float4 *p, int i) { return 2 * p[i + 1][3]; }",
            "float f(float4 a, float4 b) { return fmax(a, b).g; }",
            "#include \"vector.h\"\nstruct S { T v; };\nfloat f(struct S *s) { return s->v.r; }",
            "#define V float4\nfloat f(V c) { return c.r; }",
            "inline int f(void) { return 1; }\nkernel void k(global int *p) { *p = f(); }",
            "void f(void) { register int i = 0; }",
            "void f(const const int i) {}",
            "struct S { int a };",
            "constant ulong most = 18446744073709551615;",
            "int\u{a0}f(void);",
        ],
    );
}

#[test]
fn unrelated_conditionals_do_not_block_a_fix() {
    expect(
        true,
        &[
            "#ifndef N\n#define N 2\n#endif\nfloat f(float4 *c) { return c[N].r * N; }",
            "#ifndef A\nfloat f(float4 c) { return c.r; }\n#endif",
            "#ifdef A\nvoid g(float c[4]) {}\n#endif\nfloat f(GIVEN other, float4 c) { return c.r; }",
            "float f(float4 c) {\n#ifdef A\nc.x += 1;\n#endif\nreturn c.r; }",
        ],
    );
}

#[test]
fn a_comment_or_directive_blocks_a_fix() {
    expect(
        false,
        &[
            "int f(int4 v) { return v[1\n#ifdef A\n+ 1\n#endif\n]; }",
            "int f(int4 v) { return v[1 /* second */]; }",
            "#ifdef A\nstatic\n#endif\ninline int f(void) { return 1; }\nkernel void k() { f(); }",
            "#define I inline\nI // inline\nint f(void) { return 1; }\nkernel void k() { f(); }",
            "struct S { int a\n#ifdef A\n, b\n#endif\n};",
            "#ifndef A\nconst\n#endif\nconst int f(void);",
            "#define A \\ \n1",
        ],
    );
}

#[test]
fn a_macro_among_the_words_blocks_a_fix() {
    expect(
        false,
        &[
            "#define w 640\nint f(int4 v) { return v.a * w; }",
            "#ifdef A\n#define s1 0\n#endif\nint f(int4 v) { return v[1]; }",
            "#ifdef A\n#define r y\n#endif\nint f(int4 v) { return v.r; }",
            "#ifdef A\n#include \"width.h\"\n#endif\nint f(int4 v) { return v.r; }",
            "#ifdef A\n#define MORE + 1\n#else\n#define MORE\n#endif\nint f(int4 v) { return v[1 MORE]; }",
            "#ifdef A\n#define abs(e) sizeof(#e)\n#endif\nint f(int4 v) { return abs(1 + v[1]); }",
            "#define SAME(e) e\nint f(int4 v) { return SAME(v.r); }",
        ],
    );
}

#[test]
fn a_declaration_that_depends_on_macros_blocks_a_fix() {
    expect(
        false,
        &[
            "#if N == 3\ntypedef float T[3];\n#else\ntypedef float4 T;\n#endif\nfloat f(void) { T t = 0; return t[0]; }",
            "#ifndef A\ntypedef float4 T;\n#endif\ntypedef struct { T v; } S;\nfloat f(S s) { return s.v.r; }",
            "#include \"default.h\"\nT g(void);\nfloat f(void) { return g().r; }",
            "#ifndef A\n#include \"vector.h\"\n#endif\nfloat f(T c) { return c.r; }",
            "float f(GIVEN c) { return c.r; }",
            "float f(GIVEN (*c)[2]) { return (*c)[0].r; }",
            "float f(void) { GIVEN a = {0, 0, 0, 0}, b = a; return b.r; }",
            "float f(GIVEN a) { __auto_type b = a; return b.r; }",
            "float f(float *p) { return (*(GIVEN *)p).r; }",
            "#define DECLARE(name) GIVEN name\nfloat f(void) { DECLARE(c) = 0; return c.r; }",
            "float f(float4 c) { {\n#ifdef A\nfloat c[2] = {1, 2};\n#endif\nreturn c[0]; } }",
            "#ifdef A\nint f(void);\n#endif\ninline int f(void) { return 1; }\nkernel void k() { f(); }",
            "#ifndef Q\n#define Q const\n#endif\nvoid f(Q const int i) {}",
        ],
    );
}

#[test]
fn a_storage_class_stays_where_no_type_follows() {
    assert!(fixes("", "void f(int x) { { auto x = 1; } }").iter().all(|fix| !fix.keeps_meaning));
}

/// Ways to declare the type `T`, and what else may precede the kernel.
const TYPES: &[&str] = &[
    "typedef float4 T;",
    "#define T float4",
    "#include \"vector.h\"",
    "#include \"default.h\"",
    "#ifdef A\ntypedef struct { float x, y, z, w, r, g; } T;\n#else\ntypedef float4 T;\n#endif",
    "#ifdef B\n#define T float8\n#else\n#define T float4\n#endif",
    "#if N == 3\ntypedef float U[4];\n#else\ntypedef float4 U;\n#endif\ntypedef U T;",
];
const PREAMBLES: &[&str] = &[
    "",
    "",
    "#ifdef A\n#define y z\n#endif",
    "#ifdef B\n#define s1 s2\n#endif",
    "#ifdef B\n#define g b\n#endif",
    "#ifdef A\n#define fabs(e) sizeof(#e)\n#endif",
    "#if N == 3\n#define SCALE 3\n#endif",
];
const STATEMENTS: &[&str] = &[
    "*out += t->r;",
    "*out += (*t).g;",
    "*out += (*t)[1];",
    "*out += v.g * v.a;",
    "*out += v[1];",
    "*out += fabs(v.r + v[2] + v.b * 10);",
    "*out += v[1\n#ifdef A\n+ 1\n#endif\n];",
    "{\n#ifdef B\nfloat v[2] = {1, 2};\n#endif\n*out += v[0]; }",
    "#ifdef A\n*out += v.b;\n#else\n*out -= v[3];\n#endif",
    "{ const const float c = v.x; *out *= c; }",
];
const MACROS: &[&str] = &["", "-DA", "-DB", "-DN=3", "-DA -DB", "-DT=float2"];

#[test]
fn fixing_keeps_the_ir_under_any_macros() {
    let (mut random, mut applied) = (fastrand::Rng::with_seed(11), 0);
    let compilers: Vec<_> = MACROS.iter().map(|macros| compiler(macros)).collect();
    for _ in 0..200 {
        let mut pick = |choices: &[&'static str]| *random.choice(choices).unwrap();
        let opening = "kernel void k(global float *out, global T *t, float4 v) {";
        let before = [pick(TYPES), pick(PREAMBLES), opening, pick(STATEMENTS), pick(STATEMENTS), "}"].join("\n");
        let fixes = fixes(pick(MACROS), &before);
        let (after, count) = clspir::internals::report::apply_fixes(before.as_bytes(), &fixes);
        applied += count;
        for (compiler, macros) in compilers.iter().zip(MACROS).filter(|_| count > 0) {
            let ir = |text: &[u8]| compiler.build_text("a.cl", text).unwrap().output.map(String::from_utf8);
            if let Some(old) = ir(before.as_bytes()) {
                assert_eq!(ir(&after), Some(old), "under `{macros}`:\n{before}\n{}", String::from_utf8_lossy(&after));
            }
        }
    }
    assert!(applied > 100, "{applied}");
}
