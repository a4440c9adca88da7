//! What the IR of small sources must hold. In a pattern `*` stands for itself and `…` for any text within one line;
//! a pattern that starts with `not ` must match no line.

use crate::text;

fn matches(line: &str, pattern: &str) -> bool {
    pattern.split('…').try_fold(line, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

#[track_caller]
fn expect(options: &str, source: &str, patterns: &[&str]) {
    let text = text(options, source);
    for pattern in patterns {
        let (wanted, bare) = pattern.strip_prefix("not ").map_or((true, *pattern), |bare| (false, bare));
        assert_eq!(text.lines().any(|line| matches(line, bare)), wanted, "{pattern}\n{text}");
    }
}

const CLANG: &str = "--dialect=clang";
const CL2: &str = "--dialect=clang -cl-std=CL2.0";

#[test]
fn shift_counts_are_masked() {
    expect("", "int f(int a, int n) { return a << n; }", &["and i32 …, 31", "shl i32"]);
    expect("", "ulong f(ulong a) { return a >> 65; }", &["lshr i64 …, 1", "not and i64"]);
    expect("", "char2 f(char2 a, char2 n) { return a >> n; }", &["and <2 x i8> …<i8 7, i8 7>", "ashr <2 x i8>"]);
}

#[test]
fn true_is_one_in_a_scalar_and_minus_one_in_a_component() {
    expect("", "int f(float a, float b) { return a != b; }", &["fcmp une float", "zext i1 … to i32"]);
    expect("", "long2 f(double2 a) { return a < 1; }", &["fcmp olt <2 x double>", "sext <2 x i1> … to <2 x i64>"]);
    expect("", "int2 f(int2 a) { return !a; }", &["sext <2 x i1>"]);
    expect("", "int2 f(void) { return (int2)true; }", &["ret <2 x i32> <i32 -1, i32 -1>"]);
    expect("", "int2 f(void) { return (int2)(true); }", &["ret <2 x i32> <i32 1, i32 1>"]);
    expect("", "float2 f(bool b) { return (float2)(b); }", &["uitofp", "not sext", "not sitofp"]);
}

#[test]
fn vector_conditions_evaluate_everything() {
    expect("", "int2 f(int2 a, int2 b) { return a && b; }", &["and <2 x i32>", "not br "]);
    let source = "float2 f(uint2 c, float2 a, float2 b) { return c ? a : b; }";
    expect("", source, &["icmp slt <2 x i32>", "select <2 x i1>", "not br "]);
}

#[test]
fn only_signed_scalars_cannot_overflow() {
    expect("", "int f(int a) { return a + 1; }", &["add nsw i32"]);
    expect("", "uint f(uint a) { return a + 1; } int2 g(int2 a) { return a * a; }", &["not nsw"]);
}

#[test]
fn three_components_take_the_room_of_four() {
    expect("", "float3 f(global float3 *p) { return p[1]; }", &["load <3 x float>…align 16"]);
    expect("", "int4 f(float3 v) { return as_int4(v); }", &["shufflevector <3 x float>", "bitcast <4 x float>"]);
    expect("", "void f(global int3 *p) { p->hi = (int2)(7, 8); }", &["store i32 7", "not store i32 8"]);
}

#[test]
fn other_odd_vectors_are_padded_to_be_reinterpreted() {
    let source = "typedef short Five __attribute__((ext_vector_type(5)));
        int3 f(Five v) { return as_int3(v); } Five g(long2 v) { return __builtin_astype(v, Five); }";
    expect("", source, &["bitcast <8 x i16> … to <4 x i32>", "bitcast <2 x i64> … to <8 x i16>", "ret <5 x i16>"]);
}

#[test]
fn a_swizzle_stores_only_its_components() {
    let patterns = ["store float 1.0…align 4", "store float 2.0…align 16", "not load", "not store <4 x float>"];
    expect("", "void f(local float4 *p) { p->wx = (float2)(1, 2); }", &patterns);
}

#[test]
fn bool_is_a_byte_in_memory() {
    let source = "bool f(bool *p, bool b) { *p = b; return p[1]; }";
    expect("", source, &["zeroext i1 @f(i8* …, i1 zeroext", "store i8", "load i8"]);
}

#[test]
fn only_a_variable_whose_address_is_taken_has_a_slot() {
    let source =
        "int f(int n) { int sum = 0; float4 v = 0; again: v.x += n; sum += v.x; if (n--) goto again; return sum; }";
    expect("", source, &["phi i32", "phi <4 x float>", "not alloca"]);
    expect("", "float f(float x) { float whole; return modf(x, &whole); }", &["alloca float"]);
    expect("", "int f(void) { volatile int x = 1; x; return 0; }", &["store volatile i32 1", "load volatile i32"]);
}

#[test]
fn constants_are_folded_and_cut_code_off() {
    let source = "int g(void); int f(void) { int a = 6; if (a * 7 != 42 && g()) return g(); return a << 2; }";
    expect("", source, &["ret i32 24", "not br ", "not @g"]);
}

#[test]
fn a_jump_in_the_condition_of_a_loop_stays_with_that_loop() {
    let source = "int f(void) { for (;;) { while (({ break; 1; })) {} return 1; } return 2; }";
    expect("", source, &["ret i32 1", "not ret i32 2"]);
}

#[test]
fn only_what_is_reached_is_kept() {
    let source = "static constant int table[] = {1}; static int unused(void) { return table[0]; }
        inline int called(void) { return 1; } inline int idle(void) { return 2; } int f(void) { return called(); }";
    expect("", source, &["define internal …@called", "not @unused", "not @idle", "not @table"]);
}

#[test]
fn a_whole_program_exports_only_its_kernels() {
    let source = "constant int used[] = {1, 2}, idle[] = {3}; extern constant int theirs;
        __attribute__((weak)) int helper(int i) { return used[i] + theirs; } int spare(void) { return idle[0]; }
        __attribute__((used)) void kept(void) {} kernel void k(global int *p) { *p = helper(*p); }";
    let patterns = [
        "define spir_kernel void @k(",
        "define internal spir_func i32 @helper(",
        "define spir_func void @kept(",
        "@used = internal ",
        "@theirs = external ",
        "not @spare",
        "not @idle",
    ];
    expect("--whole-program", source, &patterns);
    expect("--whole-program --no-whole-program", source, &["define spir_func i32 @spare(", "@idle = addrspace"]);
    expect("--whole-program --target=spirv64", "int f() { return 1; } kernel void k() { f(); }", &["not Linkage"]);
}

#[test]
fn a_used_variable_is_kept() {
    let source = "__attribute__((used)) constant int a = 1; __attribute__((used)) static constant int b = 2;
        __attribute__((used)) extern constant int c; constant int c = 3; constant int d = 4;";
    expect("--whole-program", source, &["@a = addrspace", "@b = internal ", "@c = addrspace", "not @d"]);
    expect("--whole-program --target=spirv64", source, &["\"a\" Export", "not \"d\" Export"]);
}

#[test]
fn an_asm_label_names_a_variable() {
    let source = r#"constant int a asm("x") = 1; extern constant int b asm("y"), c asm("z"); constant int c = 2;
        int f(void) { return b; }"#;
    expect("", source, &["@x = addrspace", "@y = external ", "@z = addrspace", "not @a", "not @b", "not @c"]);
}

#[test]
fn records_keep_their_layout() {
    let source =
        "struct __attribute__((packed)) P { char c; int i; }; struct A { char c; int i __attribute__((aligned(16))); };
        union U { char bytes[9]; long l; }; int f(global struct P *p, struct A *a, union U *u) { return p->i + a->i; }";
    let patterns = [
        "%struct.P = type <{ i8, i32 }>",
        "%struct.A = type { i8, [15 x i8], i32, [12 x i8] }",
        "%union.U = type { i64, [8 x i8] }",
        "load i32…addrspace(1)…align 1",
        "load i32…align 16",
    ];
    expect("", source, &patterns);
}

#[test]
fn records_are_passed_in_memory() {
    let source =
        "typedef struct { int a, b; } S; S f(S s) { return s; } kernel void k(S s, global S *p) { *p = f(*p); }";
    expect(
        "",
        source,
        &["define spir_func void @f(…sret…byval", "define spir_kernel void @k(…byval", "@llvm.memcpy.p0i8.p1i8.i64"],
    );
}

#[test]
fn a_called_kernel_is_also_a_function() {
    let source = "kernel void inner(global int *p) { *p = 1; } kernel void outer(global int *p) { inner(p); }";
    expect(
        "",
        source,
        &["define spir_kernel void @inner(", "call spir_func void @__inner_as_function(", "not call spir_kernel"],
    );
}

#[test]
fn the_kernel_of_another_module_is_imported_as_a_function() {
    let source = "kernel void inner(global int *p); kernel void outer(global int *p) { inner(p); }";
    expect("--target=spirv64", source, &["LinkageAttributes \"inner\" Import", "not OpEntryPoint …\"inner\""]);
    expect(NVIDIA, source, &["call void @__clang_ocl_kern_imp_inner("]);
}

#[test]
fn variables_outside_the_stack_have_their_spaces() {
    let source = "kernel void k(global int *p) { local int tile[4]; constant int c[2] = {1, 2}; tile[*p] = c[*p]; }";
    let patterns =
        ["@k.tile = internal addrspace(3) global [4 x i32] undef", "@k.c = internal addrspace(2) constant [2 x i32]"];
    expect("", source, &patterns);
}

#[test]
fn zeros_take_no_room() {
    let source =
        "constant int big[100000000] = { 1, [50000000] = 2 }; int f(int i) { int a[1000000] = { 3 }; return a[i]; }";
    assert!(text("", source).len() < 4000);
    expect("", source, &["[199999996 x i8] zeroinitializer", "not llvm.memset"]);
    expect(CLANG, source, &["call void @llvm.memset.p0i8.i64(…i64 4000000"]);
}

#[test]
fn a_constant_table_is_copied() {
    let source = "int f(int i) { int a[8] = {1, 2, 3, 4, 5, 6, 7, 8}; return a[i]; }";
    expect("", source, &["addrspace(2) constant [8 x i32] [i32 1, ", "@llvm.memcpy.p0i8.p2i8.i64", "not store"]);
}

#[test]
fn half_constants_are_rounded_once() {
    for (value, bits) in [
        ("1.0004883h", "3C01"),
        ("1.00048828125h", "3C00"),
        ("-1.000488281250001", "BC01"),
        ("65519.999", "7BFF"),
        ("65520", "7C00"),
        ("2.98023224e-8", "0001"),
        ("-1e-300", "8000"),
    ] {
        let source = format!("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nconstant half h = {value};");
        expect("", &source, &[&format!("half 0xH{bits}")]);
    }
}

#[test]
fn constant_addresses_wrap_at_the_size_of_a_pointer() {
    for (value, wanted) in [
        ("(ulong)(global char *)-1", "4294967295"),
        ("(ulong)((global char *)0 - 1)", "4294967295"),
        ("(ulong)&((global char *)0)[-1]", "4294967295"),
        ("(global char *)0x80000000u - (global char *)0", "-2147483648"),
        ("__builtin_offsetof(struct { int a[4]; }, a[-1])", "4294967292"),
    ] {
        expect("--target=spir", &format!("constant long a = {value};"), &[&format!("constant i64 {wanted},")]);
    }
}

#[test]
fn a_variable_is_aligned_for_a_struct_that_is_defined_later() {
    expect(CL2, "global struct s a; struct s { long4 x; };", &["@a = …, align 32"]);
}

#[test]
fn initializers_hold_addresses() {
    let source = "struct L { constant struct L *next; constant int *p; constant char *s; }; constant int a[4] = {1};
        constant struct L ring = { &ring, &a[2], \"x\" };";
    expect("", source, &["@ring = …@ring, …getelementptr …@a, i64 0, i64 2)…@.str", "not undef"]);
}

#[test]
fn samplers_and_images_follow_the_dialect() {
    let source = "constant sampler_t s = CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_NEAREST;
        float4 f(image2d_array_t i) { return read_imagef(i, s, (float4)0); }";
    expect(
        "",
        source,
        &["call …@_Z11read_imagef16ocl_image2darray11ocl_samplerDv4_f(%opencl.image2d_array_t …, i32 17,"],
    );
    let patterns =
        ["@__translate_sampler_initializer(i32 17)", "_Z11read_imagef20ocl_image2d_array_ro11ocl_samplerDv4_f"];
    expect(CLANG, source, &patterns);
}

#[test]
fn symbols_follow_the_dialect() {
    let source =
        "void f(global int *p, local float4 *l, global float4 *g) { atom_inc(p); async_work_group_copy(l, g, 1, 0); }";
    expect("", source, &["@_Z8atom_incPVU3AS1i(", "@_Z21async_work_group_copyPU3AS3Dv4_fPKU3AS1S_m9ocl_event("]);
    expect(CLANG, source, &["@_Z10atomic_incPU3AS1Vi(", "@_Z21async_work_group_copyPU3AS3Dv4_fPU3AS1KS_m9ocl_event("]);
    expect("--target=spir", source, &["S_j9ocl_event("]);
}

#[test]
fn overloads_are_mangled_with_substitutions() {
    let source = "typedef struct { int a; } S; enum E { A };
        __attribute__((overloadable)) void f(S s, private S *p, enum E e, int (*a)[3], float4 v, global float4 *w, enum E g) {}";
    expect(CL2, source, &["@_Z1f1SPS_1EPA3_U3AS4iDv4_fPU3AS1S6_S2_("]);
}

#[test]
fn a_compiler_builtin_passes_over_a_function_with_the_name_of_its_own() {
    expect("", "float fabs(float x) { return __builtin_fabsf(x); }", &["call …@_Z4fabsf(", "not call …@fabs("]);
}

#[test]
fn an_expected_value_keeps_its_side_effects() {
    expect("", "int g(void); long f(long a) { return __builtin_expect(a, g()); }", &["call …@g()", "ret i64 %p0"]);
}

#[test]
fn printf_promotes_its_arguments() {
    let source = "void f(char c, float x, float2 v) { printf(\"%d %f %v2hlf\", c, x, v); }";
    expect(
        "",
        source,
        &["call …@printf(i8 addrspace(2)* getelementptr …, i32 …, double …, <2 x float> ", "cl_doubles"],
    );
    expect("-cl-ext=-cl_khr_fp64", source, &["call …@printf(…, i32 …, float ", "not double"]);
}

#[test]
fn half_is_listed_only_if_it_is_computed_with() {
    expect("", "float f(global half *p) { return vload_half(0, p); }", &["not cl_khr_fp16"]);
    let source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nhalf f(half a) { return a * 2; }";
    expect("", source, &["fmul half …0xH4000", "!{!\"cl_khr_fp16\"}"]);
}

#[test]
fn contraction_stays_within_an_expression() {
    let source = "float f(float a, float b, float c) { return c - a * b; }";
    expect("", source, &["fmul contract", "fsub contract", "not FP_CONTRACT"]);
    expect("", "float f(float a, float b) { return -(a * b) + b; }", &["fmul contract", "fadd contract"]);
    expect("-cl-mad-enable", source, &["opencl.enable.FP_CONTRACT"]);
    let gpu = "--target=nvptx64-nvidia-nvcl -mcpu=sm_90";
    expect(gpu, source, &["call float @llvm.fmuladd.f32", "not fmul float"]);
    for options in [CLANG, gpu] {
        expect(
            options,
            "float f(float a, float b) { float p = a * b; return p + b; }",
            &["not fmuladd", "not contract"],
        );
        expect(
            options,
            &format!("#pragma OPENCL FP_CONTRACT OFF\n{source}"),
            &["not fmuladd", "not contract", "not FP_CONTRACT"],
        );
    }
}

#[test]
fn math_options_become_flags() {
    let source = "float f(float a, float b) { return a / b; }";
    expect("", source, &["fdiv float"]);
    expect("-cl-finite-math-only", source, &["fdiv nnan ninf float"]);
    expect("-cl-fast-relaxed-math", source, &["fdiv …arcp"]);
}

#[test]
fn kernels_are_described() {
    let source = "typedef uint id; __attribute__((reqd_work_group_size(1, 2, 3), vec_type_hint(int4)))
        kernel void k(global const id *restrict a, constant float2 *b, write_only image2d_t c) {}";
    let patterns = [
        "!opencl.kernels = ",
        r#"!{!"kernel_arg_addr_space", i32 1, i32 2, i32 1}"#,
        r#"!{!"kernel_arg_access_qual", !"none", !"none", !"write_only"}"#,
        r#"!{!"kernel_arg_type", !"id*", !"float2*", !"image2d_t"}"#,
        r#"!{!"kernel_arg_base_type", !"uint*", !"float2*", !"image2d_t"}"#,
        r#"!{!"kernel_arg_type_qual", !"restrict const", !"const", !""}"#,
        r#"!{!"reqd_work_group_size", i32 1, i32 2, i32 3}"#,
        r#"!{!"vec_type_hint", <4 x i32> undef, i32 1}"#,
        r#"!{!"cl_images"}"#,
        "not kernel_arg_name",
    ];
    expect("", source, &patterns);
    expect("-cl-kernel-arg-info", source, &[r#"!{!"kernel_arg_name", !"a", !"b", !"c"}"#]);
    expect(CLANG, source, &["define …@k(…!kernel_arg_addr_space …!reqd_work_group_size", "not opencl.kernels"]);
}

#[test]
fn only_what_a_pointer_points_to_has_argument_qualifiers() {
    let source = "kernel void k(const int a, volatile float b, global int *const c, global const volatile int *d) {}";
    expect("", source, &[r#"!{!"kernel_arg_type_qual", !"", !"", !"", !"const volatile"}"#]);
}

#[test]
fn modules_may_define_the_same_sampler() {
    let source = "constant sampler_t nearest = CLK_FILTER_NEAREST;";
    expect("", source, &["@nearest = weak addrspace(2) constant i32 16"]);
    expect(CLANG, source, &["not @nearest"]);
}

#[test]
fn a_record_without_a_tag_is_named_as_the_dialect_does() {
    let source = "typedef struct { int a; } S; kernel void k(global S *s) {}";
    expect("", source, &[r#"!{!"kernel_arg_type", !"S*"}"#, r#"!{!"kernel_arg_base_type", !"struct __S*"}"#]);
    expect(CLANG, source, &[r#"!{!"S*"}"#, "not __S"]);
}

#[test]
fn unroll_hints_reach_the_back_edge() {
    let source = "void f(global int *p, int n) {\n#pragma unroll 4\nwhile (n--) { if (p[n]) continue; p[n] = 1; } }";
    expect("", source, &["br label …!llvm.loop", r#"!{!"llvm.loop.unroll.count", i32 4}"#]);
}

#[test]
fn a_wide_case_range_is_compared() {
    let source =
        "int f(long x) { switch (x) { case -5 ... 4000000000000: return 1; case -8 ... -7: return 2; } return 0; }";
    expect("", source, &["icmp ule i64 …, 4000000000005", "i64 -8, label", "i64 -7, label"]);
}

#[test]
fn generic_pointers_are_cast() {
    let source =
        "global int counter = 1; global int *f(local char *l) { int *p = *l ? &counter : 0; return to_global(p); }";
    let patterns = [
        "@counter = addrspace(1) global i32 1",
        "addrspacecast i32 addrspace(1)* … to i32 addrspace(4)*",
        "@__to_global(i8 addrspace(4)*",
    ];
    expect(CL2, source, &patterns);
}

#[test]
fn a_pointer_to_void_gains_no_needless_const() {
    expect(CL2, "uint f(int *p) { return get_fence(p); }", &["call …@_Z9get_fencePU3AS4v("]);
    expect(CL2, "uint f(const int *p) { return get_fence(p); }", &["call …@_Z9get_fencePU3AS4Kv("]);
}

#[test]
fn atomics_take_orders_and_scopes() {
    let source =
        "void f(global atomic_int *p) { atomic_store_explicit(p, 1, memory_order_release, memory_scope_device); }";
    expect(
        CL2,
        source,
        &["call …@_Z21atomic_store_explicitPU3AS4VU7_Atomicii12memory_order12memory_scope(…i32 1, i32 3, i32 2)"],
    );
}

#[test]
fn pipe_functions_get_the_packet_layout() {
    let source = "kernel void k(pipe short3 in, write_only pipe int out) { short3 v; read_pipe(in, &v);
        commit_write_pipe(out, reserve_write_pipe(out, get_pipe_max_packets(out))); }";
    let patterns = [
        "call …@__read_pipe_2(%opencl.pipe_ro_t …i8 addrspace(4)* …, i32 8, i32 8)",
        "call …@__get_pipe_max_packets_wo(…, i32 4, i32 4)",
        "call …@__commit_write_pipe(…%opencl.reserve_id_t*",
    ];
    expect(CL2, source, &patterns);
}

#[test]
fn blocks_are_called_directly_and_enqueued_as_kernels() {
    let source = "kernel void k(global int *p, char c) { int (^add)(int) = ^(int x) { return x + c; }; *p = add(1);
        enqueue_kernel(get_default_queue(), 0, ndrange_1D(4), ^(local void *l) { *p = 2; }, 16u); }";
    let patterns = [
        "alloca { i32, i32, i64, i8 }",
        "call spir_func i32 @__k_block_invoke_…(i8 addrspace(4)* …, i32 1)",
        "define spir_kernel void @__k_block_invoke_…_kernel(i8 addrspace(4)* …, i8 addrspace(3)*",
        "call …@__enqueue_kernel_varargs(…_kernel…, i32 1, i64* ",
    ];
    expect(CL2, source, &patterns);
}

#[test]
fn the_ir_grows_linearly() {
    let lines = |count: usize| {
        let each = |line: fn(usize) -> String| (0..count).map(line).collect::<String>();
        let declarations = each(|n| format!("int v{n} = {n};"));
        let (arms, sum) = (each(|n| format!("if (x == {n}) v{n} = x; else ")), each(|n| format!("v{n} + ")));
        text("", &format!("int f(int x) {{ {declarations} {arms}; return {sum} 0; }}")).len()
    };
    assert!(lines(2000) < 3 * lines(1000));
}

const AMD: &str = "-mcpu=gfx1030";
const NVIDIA: &str = "-mcpu=sm_90";

#[test]
fn gpus_have_their_own_spaces_and_conventions() {
    let source = "void wait() { barrier(0); } int pure(int x) { return x; }
                  kernel void k(local long *l, constant int *c, image2d_t i) { int a[2]; a[*c] = 1; wait(); *l = a[0]; }";
    let common = ["define void @wait() nounwind convergent \"target-cpu\"", "not @pure(…convergent", "not spir"];
    let amd = [
        "amdgpu_kernel void @k(i64 addrspace(3)* align 8 %p0, i32 addrspace(4)* align 4 %p1, …_ro_t addrspace(4)* %p2",
        "alloca [2 x i32], align 4, addrspace(5)",
    ];
    expect(AMD, source, &[&common[..], &amd, &["implicitarg-num-bytes\"=\"256\"", "_version\", i32 600"]].concat());
    expect("-mcpu=cypress", source, &[&common[..], &amd, &["not implicitarg"]].concat());
    expect("--target=amdgcn -mcode-object-version=4", source, &["implicitarg-num-bytes\"=\"56\""]);
    expect(NVIDIA, source, &[&common[..], &["ptx_kernel void @k(i64 addrspace(3)* align 8 %p0"]].concat());
}

#[test]
fn gpus_pass_records_as_clang_does() {
    let source = "typedef struct { float f; } One; typedef struct { char c[7]; } Seven;
                  typedef struct { int i; long l; } Pair; typedef struct { int i[17]; } Large;
                  Seven f(One a, Seven b, Pair c, Large d) { return b; } Large g(Large l) { return l; }
                  kernel void k(One a, Pair b) {}";
    let amd = [
        "[2 x i32] @f(float %p0, [2 x i32] %p1, i32 %p2, i64 %p3, %struct.Large addrspace(5)* byref(",
        "void @g(%struct.Large addrspace(5)* noalias sret(",
        "@k(float %p0, %struct.Pair addrspace(4)* byref(%struct.Pair) align 8 %p1)",
    ];
    expect(AMD, source, &amd);
    expect(NVIDIA, source, &["%struct.Seven @f(%struct.One* byval(", "%struct.Large @g(", "@k(%struct.One* byval("]);
}

#[test]
fn null_pointers_have_the_value_and_size_of_the_target() {
    let null = "addrspacecast (i32* null to i32 addrspace(3)*)";
    expect(AMD, "bool f(local int *p) { return p; }", &[&format!("icmp ne …{null}")]);
    expect(AMD, "bool f(global int *p) { return p; }", &["icmp ne …, null"]);
    expect(AMD, "struct S { int n; local int *p[2]; }; constant struct S s = {1};", &[&format!("@s = …{null}…{null}")]);
    expect(AMD, "int f() { return sizeof(local int *) * 10 + sizeof(global int *); }", &["ret i32 48"]);
    expect(AMD, "int f(local int *p) { return as_int(p); }", &["ptrtoint … to i32"]);
    expect(
        AMD,
        "int f() { const int n = (int)(local int *)0; int a[] = {n, n}; return a[1]; }",
        &[&format!("ptrtoint …{null}")],
    );
}

#[test]
fn assembly_takes_llvms_notation() {
    let source = r#"int f(int a, float b) { int c; asm("op %0, %[c], %2, %n3; // $ %%x" : "+r"(a), [c] "=&r"(c) : "f"(b), "n"(2 + 2) : "memory"); return a + c; }"#;
    let call = r#"call { i32, i32 } asm "op ${0}, ${1}, ${2}, ${3:n}; // $$ %x", "=r,=&r,f,n,0,~{memory}"(float %p1, i32 4, i32 %p0)"#;
    expect(NVIDIA, source, &[call, "define …convergent"]);
    expect(NVIDIA, r#"void f() { asm("mov.u32 %r1, 0;"); }"#, &[r#"asm sideeffect "mov.u32 %r1, 0;", """#]);
}

#[test]
fn printf_suits_the_runtime() {
    let source = r#"void f(float x, short2 v) { printf("%f%% %s %v2hd", x, "ab", v); }"#;
    expect(AMD, source, &["call i32 (i8 addrspace(4)*, ...) @printf("]);
    let hip = [
        r#"c"%f%% %s %hd,%hd\00""#,
        "call i64 @__ockl_printf_begin(i64 0)",
        "call i64 @__ockl_printf_append_string_n(…, i64 16, i32 0)",
        "bitcast double … to i64",
        "call i64 @__ockl_printf_append_string_n(…, i64 3, i32 0)",
        "call i64 @__ockl_printf_append_args(i64 %v…, i32 2, …, i64 0, i32 1)",
    ];
    expect("--target=amdgcn --runtime=hip", source, &hip);
}

#[test]
fn a_block_keeps_what_its_head_captures() {
    let source = "int f(private int *p) { int n = 7; return ^(int v[sizeof n], int w) { return n * w; }(p, 3); }";
    expect(CL2, source, &["mul nsw i32", "not undef"]);
}

#[test]
fn a_break_in_a_condition_needs_no_other_loop() {
    expect("", "int f(int n) { while (({ if (n > 5) break; 1; })) n++; return n; }", &["icmp sgt i32"]);
}

#[test]
fn a_half_literal_is_rounded_once() {
    for (literal, bits) in [
        ("1.00048828125h", "3C00"),
        ("1.00048828125000000000000001h", "3C01"),
        ("100146484375e-11h", "3C02"),
        ("1.00146484374999999999999999h", "3C01"),
        ("65519.99999999999999999h", "7BFF"),
        ("0x1.00200000000000000001p0h", "3C01"),
        ("2.98023223876953125000000001e-8h", "0001"),
        ("0.0h", "0000"),
    ] {
        let source = format!("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nhalf f(void) {{ return {literal}; }}");
        expect("", &source, &[&format!("ret half 0xH{bits}")]);
    }
}

#[test]
fn the_first_excess_initializer_ends_the_list() {
    expect("", "constant int a[2] = {1, 2, 3, [0] = 4};", &["[i32 1, i32 2]"]);
    expect("", "constant int a[2][1] = {{1, 2}, [1] = {3}};", &["[i32 1], [1 x i32] [i32 3]"]);
}

#[test]
fn each_spelling_of_the_function_name_is_the_bare_name() {
    for name in ["__func__", "__FUNCTION__", "__PRETTY_FUNCTION__"] {
        expect("", &format!("constant char *own(int a) {{ return {name}; }}"), &[r#"c"own\00""#]);
    }
}

#[test]
fn a_string_fills_only_an_array_of_characters() {
    expect("", r#"int f(void) { bool a[] = {"abc", "d"}; return sizeof a; }"#, &["ret i32 2"]);
}

#[test]
fn statements_and_their_bodies_are_scopes() {
    for statement in [
        "if (sizeof(enum { A = 2 })) {} return A;",
        "switch (sizeof(enum { A = 2 })) {} return A;",
        "if (0) (void)sizeof(enum { A = 2 }); else return A;",
        "do (void)sizeof(enum { A = 0 }); while (!A); return A;",
    ] {
        expect("", &format!("enum {{ A = 7 }}; int f(void) {{ {statement} }}"), &["ret i32 7"]);
    }
}

#[test]
fn a_repeated_typedef_may_add_an_alignment() {
    let source = "typedef int T; typedef int T __attribute__((aligned(16))); typedef int T;
        int f(void) { return sizeof(struct { char c; T t; }); }";
    expect("", source, &["ret i32 32"]);
}

#[test]
fn overloads_rank_null_and_void_pointers() {
    let call = |first: &str, second: &str, argument: &str| {
        let declare = |ty| format!("__attribute__((overloadable)) void g({ty});");
        format!("{} {} void f(global void *v, global int *i) {{ g({argument}); }}", declare(first), declare(second))
    };
    expect("", &call("global int *", "int2", "1 - 1"), &["call …@_Z1gPU3AS1i("]);
    expect("", &call("global int *", "bool", "v"), &["call …@_Z1gb("]);
    expect("", &call("global void *", "bool", "i"), &["call …@_Z1gPU3AS1v("]);
}

#[test]
fn the_place_of_a_struct_is_found_before_its_value() {
    let source = "typedef struct { int a; } S; S *place(void); S value(void); void f(void) { *place() = value(); }";
    let text = text("", source);
    let call = |name| text.lines().position(|line| matches(line, &format!("call …@{name}("))).unwrap();
    assert!(call("place") < call("value"), "{text}");
}

#[test]
fn an_address_is_computed_once_in_a_basic_block() {
    let count =
        |body: &str| text("", &format!("void f(int *p, int *q, int n) {{ {body} }}")).matches("getelementptr").count();
    assert_eq!(count("p[1] = p[1] * p[2] + p[2];"), 2);
    assert_eq!(count("p[1] = q[1]; p = q + 4; p[1] = 0;"), 4);
    assert_eq!(count("if (n) p[1] = 0; p[1] += 2;"), 2);
}
