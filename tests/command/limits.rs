//! Generated kernels build, and what is past a limit is refused by name.

use super::{BITCODE, Folder};

fn kernel(body: &str) -> String {
    format!("kernel void k(global int *v, int n) {{\n{body}\n}}\n")
}

fn each(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

#[track_caller]
fn builds(source: &str) {
    assert!(Folder::new().write("big.cl", source).run("build big.cl -o -").bytes().starts_with(BITCODE));
}

#[track_caller]
fn is_refused(source: &str, words: &str) {
    Folder::new().write("big.cl", source).run("build big.cl -o -").says(1, words);
}

#[test]
fn a_large_table_builds() {
    let entries = each(100_000, |index| format!("{},", index * 7919 % 1_000_003));
    builds(&format!("constant int table[] = {{{entries}}};\n{}", kernel("v[0] = table[n];")));
}

#[test]
fn a_long_sum_builds() {
    builds(&kernel(&format!("v[0] = n{};", each(20_000, |index| format!(" + v[{index}]")))));
}

#[test]
fn many_cases_build() {
    builds(&kernel(&format!(
        "switch (n) {{ {} }}",
        each(10_000, |index| format!("case {index}: v[{index}] = 1; break;\n"))
    )));
}

#[test]
fn many_else_ifs_build() {
    builds(&kernel(&(each(2_000, |index| format!("if (n == {index}) v[0] = {index}; else ")) + "v[0] = 0;")));
}

#[test]
fn zeros_cost_nothing() {
    builds(&format!("constant int table[1 << 29] = {{[1 << 28] = 1}};\n{}", kernel("v[0] = table[n];")));
}

#[test]
fn nested_inferred_types_are_checked_once() {
    builds(&kernel(
        &format!("{}n{};", "__auto_type a = ({ ".repeat(60), "; a; })".repeat(60)).replace("({ n; a; })", "n"),
    ));
}

#[test]
fn the_deepest_tree_fits_the_stack() {
    builds(&kernel(&format!("v[0] = {}n;", "~".repeat(39_990))));
    builds(&kernel(&format!("{}v[0] = 1;", "if (n) ".repeat(39_990))));
    is_refused(&kernel(&format!("v[0] = {}n;", "~".repeat(40_001))), "40000 levels");
}

#[test]
fn the_stack_grows_for_each_kind_of_nesting() {
    let sum = " + n".repeat(5_000);
    builds(&kernel(&format!("v[0] = {}n{};", "({ ".repeat(6), format!("{sum}; }})").repeat(6))));
    let structs = each(20_000, |index| format!("struct s{} {{ struct s{index} inner; }};\n", index + 1));
    builds(&format!("struct s0 {{ int a; }};\n{structs}kernel void k(global struct s20000 *p) {{ p[0] = p[1]; }}"));
    let (open, close) = ("F(".repeat(1000), ")".repeat(1000));
    builds(&format!("#define F(x) x\n#if {open}1{close}\n{}#endif\n", kernel(&format!("v[0] = {open}n{close};"))));
}

#[test]
#[cfg(target_os = "linux")]
fn many_threads_fit_in_a_limited_address_space() {
    let folder = Folder::new();
    (0..200).for_each(|index| _ = folder.write(&format!("many/{index}.cl"), kernel("v[0] = n;")));
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"ulimit -v 4000000 && exec "$0" check many"#, env!("CARGO_BIN_EXE_clspir")]);
    super::Ran::from(shell.current_dir(folder.path("")).env("RAYON_NUM_THREADS", "32").output().unwrap()).says(0, "");
}

#[test]
#[cfg(target_os = "linux")]
fn skipped_text_takes_no_memory_in_the_preprocessed_output() {
    let folder = Folder::new();
    folder.write("skipped.h", format!("#if PASS\n/*{}*/\n#endif\nint;\n", " ".repeat(1 << 20)));
    folder.write("big.cl", "#include \"skipped.h\"\n".repeat(400));
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"ulimit -v 250000 && exec "$0" build -E big.cl"#, env!("CARGO_BIN_EXE_clspir")]);
    super::Ran::from(shell.current_dir(folder.path("")).output().unwrap()).says(0, "");
}

#[test]
fn the_race_lint_does_not_follow_recursion_off_the_stack() {
    let helper = format!("int deep(local int *t) {{ return {}deep(t); }}", "~".repeat(100));
    let body = format!("local int t[64]; t[get_local_id(0)] = deep(t);{}", "n = n + n + n + n;".repeat(40_000));
    Folder::new().write("big.cl", format!("{helper}\n{}", kernel(&body))).run("check big.cl").says(0, "calls itself");
}

#[test]
fn a_fault_that_macros_repeat_without_end_is_refused() {
    let macros = each(17, |level| format!("#define M{} M{level} M{level}\n", level + 1));
    is_refused(&format!("#define M0 *n; *n; *n; *n;\n{macros}{}", kernel("M17")), "macro expansions produce more than");
}

/// A table of `count` entries, each of which causes a warning from a macro.
fn narrowed_table(count: usize) -> String {
    format!("#define V 300,\n#define TABLE table\nconstant char TABLE[] = {{ {} }};\n", "V ".repeat(count))
}

#[test]
fn warnings_that_are_off_do_not_count_towards_the_limit() {
    Folder::new().write("big.cl", narrowed_table(500_001)).run("check -Wno-constant-conversion big.cl").says(0, "");
}

#[test]
fn a_limit_of_the_device_is_not_lost_among_warnings_from_macros() {
    let (table, kernel) = (narrowed_table(500_000), kernel("v[0] = table[n];"));
    let source = format!("// clspir: allow-file(constant-conversion)\n{table}{kernel}");
    Folder::new()
        .write("big.cl", source)
        .run("check --device=minimal-1.2 big.cl")
        .says(1, "macro expansions produce more than");
}

#[test]
fn a_long_token_cannot_be_copied_without_end() {
    let long = "a".repeat(50_000);
    let bodies = each(17, |level| format!("#define M{} M{level} M{level}\n", level + 1));
    is_refused(&format!("#define M0 \"{long}\"\n{bodies}#pragma message M17\n"), "expands to more than");
    let arguments = format!("#define T(x) x x\n{}{long}{}", "T(".repeat(17), ")".repeat(17));
    Folder::new().write("big.cl", arguments).run("build -E big.cl").says(1, "expands to more than");
}

#[test]
fn what_would_never_end_is_refused() {
    is_refused("#include \"big.cl\"\n#include \"big.cl\"\n", "includes nest");
    is_refused(&kernel(&"(".repeat(100_000)), "brackets nest");
    is_refused("constant int table[1L << 40] = {1};", "type is too large");
    is_refused(
        "constant int table[2000][2000][200] = {[0 ... 1999] = {[0 ... 1999] = {[0 ... 199] = 1}}};",
        "range designators",
    );
}

#[test]
fn many_accesses_at_a_guessed_offset_are_checked() {
    let steps = "t[id] = t[id + n]; barrier(CLK_LOCAL_MEM_FENCE);\n".repeat(1_000);
    let source = kernel(&format!("local int t[64]; int id = get_local_id(0); t[id] = *v;\n{steps}"));
    Folder::new().write("big.cl", source).run("check big.cl").says(0, "");
}

#[test]
fn race_verdicts_share_the_limit_on_inlined_helpers() {
    let helper = format!("void wait(void) {{ {} }}\n", "barrier(CLK_LOCAL_MEM_FENCE);".repeat(10_000));
    let kernels = each(200, |index| format!("kernel void k{index}(local int *t) {{ wait(); }}\n"));
    let compilation = clspir::Compiler::new("-w").unwrap().info("big.cl", helper + &kernels).unwrap();
    let is_given_up = |index: usize| format!("{:?}", compilation.kernels[index]).contains("ran out of its budget");
    assert_eq!([0, 199].map(is_given_up), [false, true]);
}

#[test]
fn many_overloads_of_one_name_build() {
    let overload = |index| {
        let call = format!("int g{index}(struct s{index} *p) {{ return f(p, 1L) + f(p, 1); }}");
        format!("struct s{index}; __attribute__((overloadable)) int f(struct s{index} *p, long n);\n{call}\n")
    };
    builds(&(each(5_000, overload) + &kernel("")));
}
