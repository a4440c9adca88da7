//! What SPIR-V modules declare, and which instructions built-ins become.

use clspir::Compiler;

const TARGET: &str = "--target=spirv64 -cl-std=CL3.0";

fn compiler(options: &str) -> Compiler {
    Compiler::new(&format!("{TARGET} {options}")).unwrap()
}

fn text(options: &str, source: &str) -> String {
    crate::text(&format!("{TARGET} {options}"), source)
}

/// What follows `op` on each line that has it.
fn operands<'a>(text: &'a str, op: &str) -> Vec<&'a str> {
    text.lines().filter_map(|line| line.split_once(op)?.1.strip_prefix(' ')).collect()
}

fn words(options: &str, source: &str) -> Vec<u32> {
    let bytes = compiler(options).build("k.cl", source).unwrap().output.unwrap();
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

#[test]
fn only_what_is_used_is_declared() {
    let capabilities = |source| operands(&text("-cl-std=CL1.2", source), "OpCapability").join(" ");
    assert_eq!(capabilities("kernel void k(global int *p) { *p = 1; }"), "Addresses Kernel Linkage");
    assert_eq!(capabilities("int f() { return 1; }"), "Addresses Kernel Linkage");
    assert_eq!(
        capabilities("kernel void k(global double8 *p) { *p = 1; }"),
        "Addresses Kernel Float64 Vector16 Linkage"
    );
    let buffer = "kernel void k(global float *p, global half *h) { *p = vload_half(0, h); }";
    assert_eq!(capabilities(buffer), "Addresses Kernel Linkage Int64 Float16Buffer");
    let arithmetic = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(global half *h) { *h *= *h; }";
    assert_eq!(capabilities(arithmetic), "Addresses Kernel Linkage Float16");
}

#[test]
fn the_version_is_the_lowest_that_serves() {
    let version = |options, call: &str| words(options, &format!("kernel void k(global int *p) {{ *p = {call}; }}"))[1];
    assert_eq!(version("", "sub_group_reduce_add(*p)"), 0x1_0000);
    assert_eq!(version("", "sub_group_shuffle(*p, 1)"), 0x1_0300);
    assert_eq!(version("--spirv-version=1.5", "1"), 0x1_0500);
}

#[test]
fn an_extension_is_dropped_once_it_is_core() {
    let source = "kernel void k(global uint *p) { *p = dot_4x8packed_uu_uint(p[0], p[1]); }";
    assert_eq!(operands(&text("", source), "OpExtension"), ["\"SPV_KHR_integer_dot_product\""]);
    assert_eq!(operands(&text("--spirv-version=1.6", source), "OpExtension"), [""; 0]);
}

#[test]
fn built_ins_follow_the_signs_of_their_arguments() {
    for (call, expected) in [
        ("max(*i, *i)", " s_max "),
        ("max(*u, *u)", " u_max "),
        ("max(*f, *f)", " fmax_common "),
        ("atomic_min(u, 1)", "OpAtomicUMin"),
        ("atomic_min(i, 1)", "OpAtomicSMin"),
        ("convert_uchar_sat(*i)", "OpSatConvertSToU"),
        ("convert_char_sat(*i)", "SaturatedConversion"),
        ("convert_int_rtn(*f)", "FPRoundingMode RTN"),
        ("convert_float(*u)", "OpConvertUToF"),
        ("work_group_scan_exclusive_max(*u)", "OpGroupUMax"),
        ("sub_group_clustered_reduce_mul(*f, 2)", "OpGroupNonUniformFMul"),
        ("dot(as_uchar4(*u), as_char4(*u))", "OpSUDot"),
    ] {
        let text =
            text("", &format!("kernel void k(global int *i, global uint *u, global float *f) {{ *f = {call}; }}"));
        assert!(text.contains(expected), "{call}\n{text}");
    }
}

#[test]
fn kernels_keep_their_attributes_and_arguments() {
    let source = "#pragma OPENCL FP_CONTRACT OFF
        typedef float real;
        kernel __attribute__((reqd_work_group_size(8, 2, 1), vec_type_hint(float4)))
        void k(global const real *restrict input, int count) {}";
    let text = text("", source);
    let modes: Vec<_> = operands(&text, "OpExecutionMode").iter().map(|it| it.split_once(' ').unwrap().1).collect();
    assert_eq!(modes, ["LocalSize 8 2 1", "VecTypeHint 262149", "ContractionOff"]);
    assert_eq!(
        operands(&text, "OpString"),
        ["\"kernel_arg_type.k.real*,int,\"", "\"kernel_arg_type_qual.k.restrict const,,\""]
    );
    assert!(text.contains("\"input\"") && text.contains("FuncParamAttr NoAlias"));
}

#[test]
fn external_symbols_are_linked_and_unmapped_built_ins_imported() {
    let source = "uint theirs(uint); static uint own(uint x) { return amd_bfe(x, 1u, 2u); } uint ours() { return theirs(own(1)); }";
    let mut links: Vec<_> = operands(&text("", source), "LinkageAttributes").into_iter().map(String::from).collect();
    links.sort();
    assert_eq!(links, ["\"_Z7amd_bfejjj\" Import", "\"ours\" Export", "\"theirs\" Import"]);
}

#[test]
fn lines_are_written_on_request() {
    let source = "kernel void k(global int *p) {\n\n    *p = 1;\n}";
    assert!(!text("", source).contains("OpLine"));
    let text = text("-g", source);
    assert!(text.contains("OpString \"k.cl\""));
    assert!(operands(&text, "OpLine").iter().any(|place| place.split(' ').nth(1) == Some("3")), "{text}");
}

#[test]
fn lines_follow_the_line_directive() {
    let text = text("-g -ffile-prefix-map=old=new", "kernel void k(global int *p) {\n#line 70 \"old/a.cl\"\n*p = 1; }");
    assert!(text.contains("OpString \"new/a.cl\""), "{text}");
    assert!(operands(&text, "OpLine").iter().any(|place| place.ends_with(" 70 1")), "{text}");
}

#[test]
fn negation_is_no_subtraction() {
    for ty in ["half", "float", "double", "float4"] {
        for options in ["", "-cl-fast-relaxed-math"] {
            let source = format!("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n{ty} f({ty} x) {{ return -x; }}");
            let text = text(options, &source);
            assert!(text.contains("OpFNegate") && !text.contains("OpFSub") && !text.contains("FPFastMath"), "{text}");
        }
    }
    for zero in ["0.0f", "(float2)(-0.0f, 0.0f)"] {
        assert!(text("", &format!("float2 f(float2 x) {{ return {zero} - x; }}")).contains("OpFSub"));
    }
}

#[test]
fn a_table_too_long_for_one_instruction_is_cut_into_rows() {
    let source =
        format!("constant int t[] = {{ {} }}; kernel void k(global int *p) {{ *p = t[*p]; }}", "1,".repeat(70_001));
    let text = text("", &source);
    let lengths: Vec<_> = operands(&text, "OpConstantComposite").iter().map(|it| it.split(' ').count() - 1).collect();
    assert_eq!(lengths, [35_001, 35_001, 2]);
}

#[test]
fn only_a_sum_of_products_in_one_expression_may_fuse() {
    let one = "kernel void k(global float *v) { v[0] = v[1] * v[2] + v[3]; }";
    let two = "kernel void k(global float *v) { float p = v[1] * v[2]; v[0] = p + v[3]; }";
    let off = format!("#pragma OPENCL FP_CONTRACT OFF\n{one}");
    let import = "float f(float); kernel void k(global float *v) { v[0] = f(v[1]); }";
    for (options, source, expected) in [
        ("", one, "ContractionOff mad"),
        ("", two, "ContractionOff OpFMul"),
        ("", &off, "ContractionOff OpFMul"),
        ("-cl-mad-enable", one, "mad"),
        ("-cl-mad-enable", two, "OpFMul"),
        ("-cl-mad-enable", &off, "ContractionOff OpFMul"),
        ("-cl-mad-enable", import, "ContractionOff"),
        ("-cl-unsafe-math-optimizations", one, "mad"),
        ("-cl-fast-relaxed-math", one, "OpFMul"),
    ] {
        let text = text(options, source);
        let found: Vec<_> =
            text.split_whitespace().filter(|it| ["ContractionOff", "mad", "OpFMul"].contains(it)).collect();
        assert_eq!(found.join(" "), expected, "{options}\n{source}");
    }
}

#[test]
fn an_unroll_count_is_kept_or_dropped() {
    let controls = |options, pragma: &str| {
        let text =
            text(options, &format!("void f(int *p) {{\n#pragma {pragma}\nfor (int i = 0; i < 999; i++) p[i] = 0; }}"));
        operands(&text, "OpLoopMerge").iter().map(|it| it.splitn(3, ' ').last().unwrap()).collect::<String>()
    };
    assert_eq!(controls("", "unroll 2"), "");
    assert_eq!(controls("--spirv-version=1.4", "unroll 2"), "PartialCount 2");
    assert_eq!(controls("", "unroll"), "Unroll");
    assert_eq!(controls("", "unroll 1"), "DontUnroll");
}

#[test]
fn without_optimization_nothing_is_inlined() {
    let source = "int f() { return 1; }";
    assert!(text("-cl-opt-disable", source).contains("DontInline") && !text("", source).contains("DontInline"));
}

#[test]
fn only_some_drivers_take_more_than_255_parameters() {
    let build = |options, count| {
        let parameters: Vec<_> = (0..count).map(|index| format!("int p{index}")).collect();
        compiler(options).build("k.cl", format!("kernel void k({}) {{}}", parameters.join(", "))).unwrap()
    };
    assert!(build("", 255).output.is_some() && build("--device=intel-cpu", 900).output.is_some());
    for options in ["", "--device=rusticl"] {
        assert!(build(options, 256).findings.iter().any(|finding| finding.message.contains("255 parameters")));
    }
}

#[test]
fn a_large_object_is_cleared_without_constant_memory() {
    let text = |length| text("", &format!("int f(int i) {{ int a[{length}] = {{ 3 }}; return a[i]; }}"));
    assert!(text(16).contains("OpCopyMemorySized"));
    assert!(!text(100_000).contains("UniformConstant"));
}
