//! Kernels in the strings of host programs.

use std::path::Path;
use std::sync::Arc;

use clspir::internals::host::{self, HostString};
use clspir::internals::source::MemoryFiles;

use super::{BITCODE, Folder, GOOD};

/// Marks the character at which a finding is expected.
const MARK: char = '‸';

fn folder(files: &[(&str, &str)]) -> Folder {
    let folder = Folder(tempfile::tempdir().unwrap());
    files.iter().for_each(|(name, text)| _ = folder.write(name, text.replace(MARK, "")));
    folder
}

/// Asserts that `check ARGUMENT` has findings at the marks of `files`, and nowhere else.
#[track_caller]
fn expect_in(files: &[(&str, &str)], argument: &str) {
    let mut expected = Vec::new();
    for (name, text) in files {
        for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
            let columns = line.chars().enumerate().filter(|&(_, character)| character == MARK).enumerate();
            expected.extend(columns.map(|(marks, (column, _))| format!("{name}:{}:{}", index + 1, column - marks + 1)));
        }
    }
    let ran = folder(files).run(&format!("check --format=short {argument}"));
    let place =
        |line: &str| Some(line.split_once(": error: ").or(line.split_once(": warning: "))?.0.replace('\\', "/"));
    let mut found: Vec<_> = ran.stderr.lines().filter_map(place).collect();
    found.sort();
    expected.sort();
    assert_eq!(found, expected, "{files:#?}\n{}", ran.stderr);
}

#[track_caller]
fn expect(name: &str, text: &str) {
    expect_in(&[(name, text)], name);
    expect_in(&[(name, &format!("\u{feff}{}", text.replace('\n', "\r\n")))], name);
}

fn strings(name: &str, text: &str) -> Vec<HostString> {
    host::strings(Path::new(name), &Arc::new(text.into()), &MemoryFiles::default()).unwrap()
}

#[test]
fn findings_have_the_hosts_line_and_column() {
    expect(
        "a.c",
        r#"const char *s = "kernel void k(global int *p) {\n\tprintf(\"é\\n\");\n"
        /* between */ "\x20*p = 1 +‸;\n}";"#,
    );
    expect("a.c", "const char *s = \"kernel void k(global int *p) { \\\n  *p = 1 +‸; \\\n}\";");
    expect("a.h", "#define SOURCE \"kernel void k(global int *p) {\\n\" \\\n  \"*p = 1 +‸; }\" // note\nint x;");
    expect(
        "a.c",
        "const char *lines[] = {\n\"kernel void k(global int *p) {\\n\",\n\"*p = 1 +‸;\\n\",\n\"}\\n\", NULL };",
    );
    expect("a.cpp", "auto s = R\"x(\nkernel void k(global int *p) { printf(\")\"); *p = 1 +‸; }\n)x\";");
    expect(
        "a.cpp",
        "#define S(...) #__VA_ARGS__\nauto s = S(\n\\n#define N 1\\n\n#define M 2 \\n\nkernel void k(global int *p) { *p = N + M +‸; });",
    );
    expect(
        "a.cpp",
        "string f() { return R(kernel void k)+\"(\"+R(global int *p)+\"#ifdef A\"+R(, int a)+\"#endif\"+\") {\"+R(\n*p = 1 +‸; }); }",
    );
    expect(
        "a.cpp",
        "void f() { std::ostringstream s; s << \"kernel void k(global \" << type << \" *p) {\";\ns << \"*p = 1 +‸;\"; s << \"}\"; }",
    );
    expect(
        "a.cpp",
        "const char *s = \"kernel void k(global int *p) {\"\n#ifdef A\n\"int a = 1 +‸;\"\n#else\n\"int a;\"\n#endif\n\"}\";",
    );
    expect(
        "a.c",
        "#define TYPE \"typedef int T;\"\nchar *s = \"#define N \" STR(N) \"\\n\" TYPE \"kernel void k(T x) { x.‸y = 1; }\";",
    );
    expect("a.py", "s = '''\\\nkernel void k(global int *p) {\\n\\t*p = 1 +‸; }'''");
    expect("a.py", "s = '\\n'.join([\n'kernel void k(global int *p) { // note',\nr'*p = 1 +‸; }'])");
    expect(
        "a.py",
        "def f():\n    return T + 'kernel void k(global S *p) { p->‸b = 1; }'\nT = 'typedef struct { int a; } S;'",
    );
    expect("a.rs", "const S: &str = \"kernel void k(global int *p) { \\\n   /* \\u{e9} */ *p = 1 +‸; }\";");
    expect("a.rs", "fn f() { let s = concat!(r##\"kernel void k(global int *p) {\"##,\n\"*p = 1 +‸; }\"); }");
    expect("a.opencl", "// Wrapped.\nR\"(\nkernel void k(global int *p) {\n)\"\nR\"(*p = 1 +‸; }\n)\"\n");
    expect("a.cl", "STRINGIFY(\nkernel void k(global int *p) { *p = 1 +‸; }\n);\n");
}

#[test]
fn other_languages_and_prose_are_left_alone() {
    for text in [
        "__global__ void k(int *p) { p[threadIdx.x] = 1 +; }",
        "KERNEL void k(int *p) { p[threadIdx.x] = 1 +; }",
        "kernel void k(device int *p [[buffer(0)]]) { *p = 1 +; }",
        "#version 450\\nvoid main() { gl_Position = vec4(1) +; }",
        "template <class T> kernel void k(global T *p) { *p = 1 +; }",
        "write a kernel void k(global int *p) { ... } instead",
        "Example: kernel void k(global int *p) { ... }",
        "kernel void k(int) failed",
    ] {
        folder(&[("a.cpp", &format!("#include <string>\nauto s = \"{text}\";"))])
            .run("check a.cpp")
            .says(0, "no string of `a.cpp` has");
    }
    expect("a.py", "def f():\n    '''\n    kernel void k(global int *p) { ... }\n    '''\n");
    expect("a.py", "Program(vertex, 'void main() { color = vec4(1); }')");
    expect("a.rs", "/// kernel void k(global int *p) { ... }\nfn f() {}");
}

#[test]
fn a_c_file_may_be_opencl_c_itself() {
    expect("a.c", "kernel void k(global int *p) { *p = ‸missing; }");
    expect("a.h", "int helper(void) { return ‸missing; }");
    let files = [
        ("a.cc", "KERNEL void k(global int *p) { *p = ‸missing; }"),
        ("b.cc", GOOD),
        ("clspir.toml", "sources = 'a.cc'\noptions = '-DKERNEL=kernel'"),
    ];
    expect_in(&files, ".");
}

#[test]
fn placeholders_may_be_anything() {
    for source in [
        r#"f"{preamble} kernel void {name}_k(global {real}4 *p, {more} int n) {{ {body} p[0].s{i} = {x}.5f {op} 2; *p = {y} +‸; }}""#,
        r#""%s__kernel void k(global %s *p) { %s float t[%d]; *p = (%s)1 %% 2; t[0] = 1 +‸; }" % values"#,
        r#""kernel void k(global {0} *p) {{ *p = {1}; *p = 1 +‸; }}""#,
        r#""kernel void {k}(global {T} *p, {U} x) { {T} y = x * {N}; int a[2] = {x}; *p = ({T})y +‸; }""#,
        r#""kernel void k(global %(real)s *p) { *p = %(x)f; *p = 1 +‸; }""#,
        r#""kernel void k(global ${real} *p\n% if a:\n, int a) {\n% else:\n) {\n% endif\n *p = $x; *p = 1 +‸; }""#,
        r#""kernel void k(global {{ real }} *p) { {% if a %} *p = 1 +‸; {% endif %} }""#,
        r#""kernel void k(global int *p) { *p = <N>; *p = 1 +‸; }".replace("<N>", n)"#,
        r#""typedef struct { int a; " + members + " } S; kernel void k(global S *p) { p->b = 1; p->a = 1 +‸; }""#,
    ] {
        expect("a.py", &format!("source = {source}"));
    }
    expect("a.rs", "fn f() { format!(\"kernel void k(global {t} *p) {{ *p = {}; *p = 1 +‸; }}\", 1); }");
    expect("a.c", "void f() { snprintf(s, 99, \"kernel void k(global float%d *p) { *p = 1 +‸; }\", 4); }");
}

#[test]
fn names_that_the_host_may_supply_are_no_errors() {
    for source in [
        "INLINE real twice(LOCAL real *x) { return (real)2 * *x; }\nkernel void k(global real *p) { local real t[N]; *p = twice(t); }",
        "void f(local float *p) {}\nkernel void k() { SHARED float t[4]; f(t); }",
        "KERNEL SIZE(64) void k(global int *p) { local int t[4]; EACH(i) { p[i] = get_global_id(0); break; } }",
        "kernel void k(global int *p) { *p = CAST(int, p[1]) OP p[2]; }",
        "#include \"host.h\"\n#if N % M\n#error no\n#endif\nkernel void k(global struct state *s, half h) { s->x = h; }",
        "kernel void k() { printf(\"%\" FORMAT \"\\n\", 1); }",
        "global int counter;\nkernel void k() { counter = work_group_reduce_add(1); }",
        "#ifdef WIDE\ntypedef float4 T;\n#else\ntypedef float T;\n#endif\nkernel void k(global T *p) { p->x = 1; }",
        "kernel void k(global int *p) {\n#if A\nif (*p) {\n#elif B\nwhile (*p) {\n#endif\n}\n}",
        "kernel void k(global int *p) { int x;\n#ifdef A\nx = 1;\n#endif\n*p = x; }",
    ] {
        expect("a.cpp", &format!("auto s = R\"({source})\";"));
    }
    expect("a.c", "const char *s = \"kernel void k() { // note\" NEWLINE \"}\";");
    expect("a.c", "const char *start = \"kernel void k() {\", *end = \"}\";");
}

#[test]
fn the_rest_is_checked_and_linted() {
    for source in [
        "INLINE real twice(real x) { return SCALE(x)‸\n}\nkernel void k() {}",
        "kernel void k(global const int *p, real x) { *p ‸= 1; }",
        "kernel void k(global int *p) {\n#if MODE == 3\n#ifdef B\n*p = 1 +‸;\n#endif\n#endif\n}",
        "kernel void k(global real *p) { local real t[N]; if (get_local_id(0)) return; ‸barrier(CLK_LOCAL_MEM_FENCE); }",
        "${preamble}\nkernel void k(global int *p) { int x;\n${body}\n*p = f(x); if (get_local_id(0)) return; ‸barrier(CLK_LOCAL_MEM_FENCE); }",
        "kernel void k(global int *p) { int index = 0; p[‸indx] = 1; }",
    ] {
        expect("a.cpp", &format!("auto s = R\"({source})\";"));
    }
}

#[test]
fn literal_options_apply_and_make_the_program_complete() {
    let kernel = "\"kernel void k(global T *p) { *p = ‸N; }\"";
    for (name, host) in [
        ("a.py", "S = @\nprogram = cl.Program(context, S)\nprogram.build('-w -D T=int')"),
        (
            "a.c",
            "const char *s = @;\nvoid f() { p = clCreateProgramWithSource(c, 1, &s, 0, 0); clBuildProgram(p, 0, 0, \"-DT=int\", 0, 0); }",
        ),
        ("a.cpp", "void f() { std::string s = @; cl::Program p(context, s); p.build({device}, \"-DT=int\"); }"),
        ("a.rs", "fn f() { let s = @; Program::builder().src(s).cmplr_opt(\"-DT=int\").build(&context); }"),
    ] {
        expect(name, &host.replace('@', kernel));
    }
    for (name, host) in [
        ("a.py", "cl.Program(context, @).build(options)"),
        ("a.py", "o = ['-DT=int']\nif x:\n    o.append('-DN=1')\ncl.Program(context, @).build(o)"),
        ("a.py", "cl.Program(context, @).build(['-DT=int', '-D', f'N={n}'])"),
        (
            "a.c",
            "void f() { const char *s = @; char o[99] = \"\"; fill(o); p = clCreateProgramWithSource(c, 1, &s, 0, 0); clBuildProgram(p, 0, 0, o, 0, 0); }",
        ),
        ("a.cpp", "void f() { std::string s = @; prepend(s); cl::Program p(context, s); p.build(); }"),
        ("a.rs", "fn f(builder: ProgramBuilder) { builder.src(@).build(&context); }"),
    ] {
        expect(name, &host.replace('@', &kernel.replace(MARK, "")));
    }
}

#[test]
fn suppression_comments_work_in_strings_and_in_the_host() {
    let kernel = "kernel void k(global float4 *p) { p->r = 1; }";
    let allow = "clspir: allow(opencl-unsupported-rgba)";
    expect("a.py", &format!("a = '''{kernel} // {allow}\n'''\nb = '''\n{}'''", kernel.replace("->", "->‸")));
    expect("a.py", &format!("# {allow}\n# Why.\na = '''\n\n{kernel}'''\nb = '''\n{kernel}'''  # {allow}"));
    expect(
        "a.c",
        &format!("const char *s = \"{kernel}\" // {allow}\n\"{}\";", kernel.replace("->", "->‸").replace(" k(", " j(")),
    );
    expect(
        "a.rs",
        &format!(
            "// clspir: allow-file(W0413)\nconst A: &str = \"{kernel}\";\nconst B: &str = \"kernel void k() {{}}\";"
        ),
    );
    expect("a.py", "a = 'kernel void k() {}'  # clspir: allow(‸comment)");
}

#[test]
fn a_baseline_holds_when_the_string_moves() {
    let source = "s = 'kernel void k(global float4 *p) { p->r = 1; }'\n";
    let folder = folder(&[("a.py", source)]);
    assert_eq!(folder.run("check --update-baseline .").status, Some(0));
    folder.write("a.py", format!("import os\n{source}"));
    folder.run("check --deny-warnings .").says(0, "0 warnings");
}

#[test]
fn a_fix_is_escaped_for_its_literal() {
    let edits = |name: &str, text: &str| {
        let report: serde_json::Value =
            serde_json::from_slice(&folder(&[(name, text)]).run(&format!("check --format=json {name}")).stdout)
                .unwrap();
        let finding = &report["findings"][0];
        assert!(finding.is_object(), "{report}");
        finding["fix"]["edits"][0]["text"].as_str().map(String::from)
    };
    assert_eq!(
        edits("a.c", r#"char *s = "kernel void k() {\n    if (1) {\n        ;\n}\n";"#).as_deref(),
        Some(r"\n    }")
    );
    assert_eq!(
        edits("a.py", "s = f'''kernel void k() {{\n    if (1) {{\n        ;\n}}\n'''").as_deref(),
        Some("\n    }}")
    );
    assert_eq!(edits("a.c", r#"char *s = "kernel void k(int length) { len" "ght = 1; }";"#), None);

    let folder = folder(&[("a.py", "s = 'kernel void k(global float4 *p) {\\n\\tp->rg = 1; }'\n")]);
    assert_eq!(folder.run("check --fix a.py").status, Some(0));
    assert_eq!(folder.read("a.py"), b"s = 'kernel void k(global float4 *p) {\\n\\tp->xy = 1; }'\n");
}

#[test]
fn wrapped_files_are_read_through_their_host() {
    let host = ("host.cpp", "A::A() : Base({\n#include \"start.opencl\"\n,\n#include \"end.opencl\"\n}) {}");
    let files =
        [host, ("start.opencl", "R\"(kernel void k(global int *p) {\n)\""), ("end.opencl", "R\"(*p = 1 +‸; })\"")];
    expect_in(&files, ".");
    expect_in(&files[..2], "start.opencl");
    let host = ("host.cpp", "auto source =\n#include \"K.CL\"\n;");
    folder(&[host, ("K.CL", "R\"(kernel void k() {})\"")]).run("check .").says(0, "checked 2 files");
}

#[test]
fn a_wrapped_file_that_needs_its_includer_is_not_checked_alone() {
    let folder = folder(&[
        ("host.cpp", "auto s = \"typedef float real;\"\n#include \"k.opencl\"\n;"),
        ("k.opencl", "R\"(kernel void k(global real *p) {})\""),
    ]);
    folder.run("check -Whost-supplied .").says(0, "0 errors, 0 warnings");
    folder.run("build host.cpp -MD -o k.bc").says(0, "");
    assert!(String::from_utf8(folder.read("k.d")).unwrap().contains("k.opencl"));
}

#[test]
fn each_skipped_kernel_of_a_string_names_its_own_macro() {
    let folder = folder(&[
        ("host.cpp", "auto s =\n#include \"long.opencl\"\n#include \"short.opencl\"\n;"),
        ("long.opencl", "R\"(\n#if defined(FIRST) && 1\nkernel void first() {}\n#endif\n)\""),
        ("short.opencl", "R\"(#if SECOND\nkernel void second() {}\n#endif\n)\""),
    ]);
    let ran = folder.run("check .");
    ran.says(0, "`first` is never compiled: it depends on `FIRST` [");
    ran.says(0, "`second` is never compiled: it depends on `SECOND` [");
    folder.write("clspir.toml", "exclude = 'long.opencl'").run("check .").says(0, "1 never compiled");
}

#[test]
fn suffixes_may_be_upper_case_and_lines_may_end_in_cr() {
    for (name, text) in [
        ("A.CPP", "#include <string>\n// Source.\nauto s = R\"(kernel void k() { // note\n1 +; })\";"),
        ("A.PY", "import os\n# Source.\ns = '''kernel void k() { // note\n1 +; }'''"),
        ("A.RS", "use std::io;\n// Source.\nconst S: &str = \"kernel void k() { // note\n1 +; }\";"),
    ] {
        folder(&[(name, &text.replace('\n', "\r"))])
            .run("check --format=short .")
            .says(1, &format!("{name}:4:4: error"));
    }
}

const TWO_STRINGS: &str = "common = 'typedef float real;'\n\
                           first = 'kernel void a(global real *p) { *p = N; }'\n\
                           second = f'kernel void b(global {scalar}4 *p) {{ *p = {value}; }}'\n";

#[test]
fn a_program_of_the_config_names_strings_and_is_checked_in_full() {
    let run = |entry: &str| {
        folder(&[("k.py", TWO_STRINGS), ("clspir.toml", &format!("[[programs]]\nname = 'p'\n{entry}"))])
            .run("check --format=short .")
    };
    folder(&[("k.py", TWO_STRINGS)]).run("check .").says(0, "2 partly checked");
    run("files = ['k.py#common', 'k.py#first']").says(1, "k.py:2:47: error: ");
    run("files = ['k.py#common', 'k.py#a']\noptions = '-DN=1'").says(0, "1 partly checked");
    run("files = ['k.py#common', 'k.py']\noptions = '-DN=1 -Dscalar=int -Dvalue=2'").says(0, "2 checked");
    run("files = ['k.py#second']\noptions = '-Dscalar=int -Dvalue=missing'").says(1, "k.py:3:55: error: ");
    run("files = ['k.py#frist']")
        .says(2, "clspir.toml:3: `k.py` has no string or kernel named `frist`")
        .says(2, "`first`");
    run("files = ['k.py', 'k.py']").says(2, "write `FILE#NAME`");
}

#[test]
fn debug_lines_are_those_of_the_host_file() {
    let host = "import pyopencl\n\n\nsource = '''\nkernel void k(global int *p) {\n    *p = 1;\n}'''\n";
    let text = folder(&[("g.py", host)]).run("build g.py --target=spirv64 -g -S -o -").text();
    assert!(text.contains("OpString \"g.py\""), "{text}");
    assert!(text.lines().any(|line| line.contains("OpLine") && line.ends_with(" 6 5")), "{text}");
}

#[test]
fn strings_are_built_and_described_unless_they_lack_something() {
    let whole = "a = 'kernel void one() {}'\nb = 'kernel void two(int n) {}'\n";
    let folder = folder(&[("src/whole.py", whole), ("src/k.py", TWO_STRINGS)]);
    folder.run("build src -o out -MD").says(0, "k.py` (the string `first`) is not built");
    assert!(["out/whole-a.bc", "out/whole-b.bc"].iter().all(|name| folder.read(name).starts_with(BITCODE)));
    assert!(String::from_utf8(folder.read("out/clspir.d")).unwrap().contains("whole.py"));
    folder.run("build src/k.py").says(1, "it needs names or text that the host supplies");
    assert!(
        folder
            .run("info src/whole.py")
            .text()
            .split_once("src/whole.py, string b\n")
            .unwrap()
            .1
            .contains("kernel two\n")
    );
    folder.run("info src/k.py").says(1, "is not described");
}

#[test]
fn host_files_past_a_limit_are_refused() {
    let doubling: String = (0..40).map(|level| format!("s{} = s{level} + s{level}\n", level + 1)).collect();
    for (text, cause) in [
        (format!("s0 = 'kernel void k() {{}}'\n{doubling}"), "take more than"),
        (format!("s = 'kernel void k() {{}}'{}", " + x".repeat(10_000)), "levels deep"),
        (format!("# kernel void\n{}", " ".repeat(host::MAX_FILE_SIZE)), "larger than"),
    ] {
        folder(&[("a.py", &text)]).run("check .").says(2, cause);
    }
}

#[test]
fn the_recovery_from_a_hosts_syntax_errors_is_limited() {
    let host = |errors| format!("const S: &str = \"kernel void k() {{}}\";\n{}", "&?}".repeat(errors));
    folder(&[("a.rs", &host(10))]).run("check .").says(0, "1 checked");
    folder(&[("a.rs", &host(1000))]).run("check .").says(2, "too many syntax errors");
}

#[test]
fn a_chain_of_updates_keeps_its_first_and_last_values() {
    let texts = |steps: &str| {
        let found = strings("a.py", &format!("s = 'kernel void k() {{}}'\n{steps}"));
        Vec::from_iter(
            found.iter().map(|it| String::from_utf8_lossy(&it.source.text).replace("kernel void k() {}", "K")),
        )
    };
    assert_eq!(texts(&"s = s + 'a' + 'b'\n".repeat(5000)), ["K".to_owned(), format!("K{}", "ab".repeat(5000))]);
    assert_eq!(texts("s = 'a ' + s\ns = 'b ' + s\ns = s + 'c'\ns = s + 'd'"), ["K", "b a Kcd"]);
    assert_eq!(texts("s = s + 'a'\ns = s + 'b' + s"), ["K", "Ka", "KabKa"]);
    assert_eq!(texts("s = s + 'a'\nt = s\ns = s + 'b'\nu = t + 'c'"), ["K", "Ka", "Kab", "Kac"]);
    assert_eq!(texts("s = s + 'a'\nif x:\n  s = s + 'b'"), ["K", "Ka", "Kab"]);
}

#[test]
fn appending_changes_only_its_own_variable() {
    let function = "def f():\n  s = PRE\n  s += 'kernel void k(T x) {}'\n  cl.Program(c, s).build()\n";
    expect("a.py", &format!("PRE = 'typedef int T;'\n{function}{function}"));
    expect("a.py", "s = 'kernel void a() {}'\nt = s + 'kernel void b() {}'\ns += 'kernel void c() { 1 +‸; }'");
    let list = "lines = ['kernel void k() {']\nalias = lines\nalias.append('}')\n";
    expect("a.py", &format!("{list}cl.Program(c, ''.join(lines)).build()"));
}

#[test]
fn the_guesses_stop_at_twenty_syntax_errors() {
    let kernels: String = (0..30).map(|number| format!("kernel void k{number}() {{ 1 +; }}\n")).collect();
    let ran = folder(&[("a.py", &format!("s = '''{kernels}'''"))]).run("check -ferror-limit=0 .");
    ran.says(1, "30 partly checked").says(1, "20 errors");
}

/// Writes `value` as literals of the language of `name`, in a random choice of spellings.
fn encode(name: &str, value: &str, random: &mut fastrand::Rng) -> String {
    let (opening, separator, closing) = match name {
        "a.c" => ("char *s = \"", "\" /* é */\r\n \"", "\";"),
        "a.py" => ("s = (\"", "\"  # é\r\n + \"", "\")"),
        _ => ("const S: &str = concat!(\"", "\", // é\r\n \"", "\");"),
    };
    let mut text = opening.to_owned();
    for character in value.chars() {
        let code = u32::from(character);
        text += &match (random.u8(..8), name) {
            (0, "a.rs") => format!("\\u{{{code:x}}}"),
            (0, _) if character.is_ascii() => format!("\\{code:03o}"),
            (0, _) => format!("\\u{code:04x}"),
            (1, "a.py" | "a.rs") if character.is_ascii() => format!("\\x{code:02x}"),
            (2, _) if character.is_ascii_alphabetic() => format!("\\\n{character}"),
            _ if character.is_ascii() => character.escape_default().to_string(),
            _ => character.into(),
        };
        text += if random.u8(..10) == 0 { separator } else { "" };
    }
    text + closing
}

#[test]
fn each_character_maps_back_and_each_edit_has_its_effect() {
    let alphabet: Vec<_> = "ab1 ;()\n\t\"'\\é€".chars().collect();
    let (mut random, mut edits) = (fastrand::Rng::with_seed(1), 0);
    for name in ["a.c", "a.py", "a.rs"].repeat(60) {
        let mut word = |length| (0..length).map(|_| *random.choice(&alphabet).unwrap()).collect::<String>();
        let (value, new) = (word(24), word(2));
        let text = encode(name, &value, &mut random);
        let value_of = |text: &str| String::from_utf8(strings(name, text)[0].source.text.to_vec()).unwrap();
        assert_eq!(value_of(&text), value, "{text}");

        let origin = strings(name, &text)[0].source.origin.clone().unwrap();
        let mut end = 0;
        for (start, character) in value.char_indices() {
            let bytes = start..start + character.len_utf8();
            let (_, written) = origin.locate(value.as_bytes(), &bytes).unwrap();
            assert!(std::mem::replace(&mut end, written.end) <= written.start, "{text}");
            assert!(text[written.clone()].starts_with('\\') || text[written.clone()] == value[bytes.clone()], "{text}");
            if let Some(escaped) = origin.escape(value.as_bytes(), &bytes, &new) {
                let edited = [&text[..written.start], &escaped, &text[written.end..]].concat();
                assert_eq!(
                    value_of(&edited),
                    [&value[..start], &new, &value[bytes.end..]].concat(),
                    "{text}\n{edited}"
                );
                edits += 1;
            }
        }
    }
    assert!(edits > 3000, "{edits}");
}

#[test]
fn a_string_with_a_header_and_a_fix_is_checked() {
    let host = "const char *source = R\"(\n#include \"twice.h\"\n\
                kernel void k(global float *out, float4 v) { *out = twice(v.r); }\n)\";\n";
    let folder = crate::Folder::new();
    folder.write("app.cpp", host).write("twice.h", "float twice(float x) { return 2 * x; }\n");
    folder.run("check --format=short app.cpp").says(0, "app.cpp:3:61: warning");
    folder.run("check --fix app.cpp").says(0, "applied 1 fix");
    assert_eq!(folder.read("app.cpp"), host.replace("v.r", "v.x").as_bytes());
}

#[test]
fn a_skipped_group_hides_only_the_warnings_that_it_answers() {
    let host = |size: &str, group: &str, mark: &str| {
        format!(
            "S = '''\nkernel void k(global int *p) {{\nlocal int t[64]; int id = get_local_id(0); t[id] = {size};\n\
             #ifdef DEBUG\n{group}\n#endif\np[get_global_id(0)] = {mark}t[63 - id];\n}}'''\n"
        )
    };
    for size in ["1", "FROM_THE_HOST"] {
        expect("a.py", &host(size, "printf(\"%%\");", "‸"));
        let guarded = |mark| host(size, "barrier(CLK_LOCAL_MEM_FENCE);", mark);
        expect("a.py", &guarded(""));
        expect_in(&[("a.py", &guarded("‸"))], "-UDEBUG a.py");
    }
}

#[test]
fn a_named_string_is_checked_under_each_of_its_builds() {
    let host = "S = 'kernel void k(global int *p) { int t[N] = {0}; *p = ‸t[3]; }'\n\
                cl.Program(context, S).build('-DN=2')\ncl.Program(context, S).build('-DN=8')\n";
    expect_in(&[("a.py", host), ("clspir.toml", "[[programs]]\nname = 'p'\nfiles = ['a.py#S']")], ".");
}

#[test]
fn a_header_is_fixed_unless_an_unchecked_string_includes_it() {
    let host =
        "#include <CL/cl.h>\nconst char *s = \"#include \\\"h.h\\\"\\nkernel void k(global float4 *p) { red(*p); }\";";
    let folder = folder(&[("a.c", host), ("h.h", "float red(float4 v) { return v.r; }\n")]);
    folder.run("check --diff .").says(1, "1 warning");
    folder.write("cuda.py", "S = '''\\\n#include \"h.h\"\n__global__ void k() {}'''");
    folder.run("check --diff .").says(0, "`cuda.py` may include it");
}

#[test]
fn no_fix_is_applied_to_a_string_with_unseen_uses() {
    let shared = "RED = 'float red(T v) { return v.r; }'\n\
                  A = 'typedef float4 T;' + RED + 'kernel void k(global T *p) { p->x = red(*p); }'\n";
    let with_cuda = |string: &str| format!("{shared}B = {}\n", string.replace('@', "__global__ void k(struct T *p);"));
    let filled = "A = f'kernel void k(global {T} *p) {{ p->x = p[1].r; }}'\n";
    let config = "[[programs]]\nname = 'p'\nfiles = ['a.py#A']\noptions = '-DT=float4'";
    let with_length = |length: &str| {
        format!(
            "#include <CL/cl.h>\nvoid f() {{ const char *s = \"kernel void k(global float4 *p) {{ p->x = p[1].r; }}\";\n\
             size_t length = {length}; clCreateProgramWithSource(context, 1, &s, &length, 0); }}"
        )
    };
    for (name, host, config, is_fixed) in [
        ("a.py", shared, "", true),
        ("a.py", &with_cuda("RED + '@'"), "", false),
        ("a.py", &with_cuda("f'{RED} @'"), "", false),
        ("a.py", &with_cuda("'%s @' % RED"), "", false),
        ("a.py", &with_cuda("'{} @'.format(RED)"), "", false),
        ("a.py", filled, config, false),
        ("a.c", &with_length("strlen(s)"), "", true),
        ("a.c", &with_length("50 + 0 * strlen(other)"), "", false),
    ] {
        let folder = folder(&[(name, host), ("clspir.toml", config)]);
        folder.run("check --fix .").says(0, if is_fixed { "applied 1 fix" } else { "1 warning" });
        assert_eq!(folder.read(name) != host.as_bytes(), is_fixed, "{host}");
    }
}

#[test]
fn a_search_finds_a_kernel_in_an_included_literal_with_a_header_suffix() {
    let literal = "R\"(kernel void k(global int *p) { *p = 1 +‸; })\"";
    expect_in(&[("a.cpp", "const char *source =\n#include \"k.clh\"\n;\n"), ("k.clh", literal)], ".");
}
