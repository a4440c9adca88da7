//! For the same options, `check` passes exactly when `build` does.

use clspir::Compiler;

use super::mutate::{OPTIONS, mutate};

/// Each is valid, and the back end refuses it for some target. They stand alone, so that one cannot hide another.
const SEEDS: [&str; 23] = [
    r#"kernel void k(global int *p) { if (*p) asm("nop"); }"#,
    r#"kernel void k(global int *p) { asm("op %0, %1" : "=r"(*p) : "v"(p[1])); }"#,
    "kernel void k(global int *p) { if (*p < 0) __builtin_trap(); }",
    r#"struct S { int x; }; kernel void k(struct S s) { printf("%d", s); }"#,
    "kernel void k(constant char *format, int x) { printf(format, x); }",
    "kernel void other(int x); kernel void k(int y) { other(y); }",
    r#"int a(int x) asm("f"); float f(float x) { return a(x); }"#,
    "int _Z3sinf(int x) { return x; } float f(float y) { return sin(y); }",
    "constant int _Z3sinf = 1; float f(float y) { return sin(y); }",
    "#define O __attribute__((overloadable))\nO void f(read_only image2d_t a) {}\nO void f(write_only image2d_t b) {}",
    "kernel void k(global int *p) { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *p = 1; }); }",
    "int f(int i) { struct { local int *p[5000000]; int n; } s = { .n = 1 }; return s.n + i; }",
    "struct F { int n; float x[]; }; kernel void k(global struct F *f) { f->x[0] = 1; }",
    "struct Z { int n[0]; int m; }; int f(struct Z *z) { return z->m; }",
    "struct R { constant struct R *next; }; constant struct R ring = { &ring };",
    "typedef int V __attribute__((ext_vector_type(5))); void f(global V *p) {}",
    "float4 f(image2d_t i, int bits) { return read_imagef(i, bits, (int2)0); }",
    "constant sampler_t s = 0xE; float4 f(image2d_t i) { return read_imagef(i, s, (int2)0); }",
    "extern constant sampler_t s; float4 f(image2d_t i) { return read_imagef(i, s, (int2)0); }",
    "void f(intel_sub_group_avc_mce_payload_t *p) {}",
    "kernel void k(global int *p) { *p = sub_group_elect(); }",
    "__attribute__((intel_reqd_sub_group_size(8))) kernel void k() {}",
    "int printf(constant char *format, ...) { return 0; }",
];

#[test]
fn check_passes_exactly_when_build_does() {
    let more = ["--target=spirv64 --spirv-version=1.0 -cl-std=CL2.0 -cl-ext=+all", "--whole-program", "-g -Werror"];
    let compilers: Vec<_> = OPTIONS.iter().chain(&more).map(|&it| (it, Compiler::new(it).unwrap())).collect();
    let mut random = fastrand::Rng::with_seed(super::setting("SEED", 1));
    for seed in SEEDS {
        let mut is_refused = false;
        for (options, compiler) in &compilers {
            let mutants = (0..super::setting("MUTATIONS", 6)).filter_map(|_| mutate(seed.as_bytes(), &mut random));
            for text in mutants.chain([seed.into()]) {
                let shown = String::from_utf8_lossy(&text).into_owned();
                let (checked, built) = (compiler.check("k.cl", text.clone()), compiler.build("k.cl", text));
                let (checked, built) = (checked.expect(&shown), built.expect(&shown));
                assert_eq!(checked.has_errors(), built.output.is_none(), "{options}\n{shown}");
                is_refused |= shown == seed && checked.findings.iter().any(|finding| finding.code.starts_with("E07"));
            }
        }
        assert!(is_refused, "no target refuses {seed}");
    }
}
