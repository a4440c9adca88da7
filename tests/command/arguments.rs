use super::{BAD, BITCODE, Folder, GOOD, Ran};

#[test]
fn exit_status_tells_source_errors_from_usage_errors() {
    let folder = Folder::new();
    assert_eq!(folder.run("check good.cl").text(), "");
    folder.run("check --format=short bad.cl").says(1, "bad.cl:1:42: error: ");
    folder.run("check absent.cl").says(2, "cannot read `absent.cl`");
    folder.run("check absent.cl bad.cl good.cl").says(2, "absent.cl").says(2, "bad.cl:1:42");
    folder.run("check").says(2, "PATH");
    folder.run("").says(2, "Usage");
    folder.run("chek good.cl").says(2, "'check'");
    folder.run("build good.cl bad.cl").says(2, "bad.cl");
    folder.run("check good.cl -D").says(2, "`-D` needs a value");
    assert_eq!(folder.listing(), "bad.cl good.cl");
}

#[test]
fn unknown_options_get_the_nearest_spelling() {
    let folder = Folder::new();
    folder.run("check -cl-fast-relaxd-math good.cl").says(2, "`-cl-fast-relaxed-math`");
    folder.run("check --formt=short good.cl").says(2, "`--format");
    folder.run("build --targt=spir good.cl").says(2, "`--target");
    folder.run("-emit-lvm good.cl").says(2, "`-emit-llvm`");
    folder.run("check -cl-std=clc++ good.cl").says(2, "C++ for OpenCL");
    folder.run("check -Werror -Wmispelt-extension good.cl").says(0, "`-Wmisspelt-extension`");
    assert_eq!(folder.run("check -Wno-something-only-clang-has -Wall -Wextra good.cl").text(), "");
}

#[test]
fn options_reach_the_preprocessor_in_any_position() {
    let folder = Folder::new();
    folder.write("inc/a.h", "#define A 1\n").write("first.h", "#define B 2\n");
    folder.write("-odd.cl", "#include <a.h>\nA B C D __OPENCL_C_VERSION__\n");
    let text = folder.run("-cl-std=cl1.1 build -E -P -I inc -include first.h -DC=3 -D D -UD -- -odd.cl").text();
    assert_eq!(text.trim(), "1 2 3 D 110");
    assert!(folder.run("-dM -E first.h").text().contains("#define B 2\n"));
    assert!(folder.run("check -E good.cl").text().contains("# 1 \"good.cl\""));
}

#[test]
fn an_option_and_its_value_may_be_one_word() {
    let folder = Folder::new();
    folder.write("inc/a.h", "N\n").write("a.cl", "#include <a.h>\n");
    let ran = Ran::from(folder.command("-E -P a.cl").args(["-D N=4", "-I inc"]).output().unwrap());
    assert_eq!(ran.text().trim(), "4");
}

#[test]
fn a_dash_is_standard_input_or_output() {
    let folder = Folder::new();
    folder.pipe(BAD, "check --format=short -").says(1, "<stdin>:1:42: error");
    assert!(folder.pipe(GOOD, "build -").bytes().starts_with(BITCODE));
    assert!(folder.run("build -S good.cl -o -").text().contains("spir_kernel void @mt("));
    assert_eq!(folder.listing(), "bad.cl good.cl");
}

#[test]
fn the_khronos_generators_command_line_works() {
    let folder = Folder::new();
    folder.write("mt.cl", "__kernel void mt() {}");
    let options = "-triple spir-unknown-unknown -cl-std=CL1.2 -cl-spir-compile-options -cl-std=CL1.2 \
                   -include opencl_spir.h mt.cl";
    folder.run(&format!("-cc1 -emit-llvm-bc {options} -o mt.bc")).bytes();
    assert!(folder.read("mt.bc").starts_with(BITCODE));
    let text = folder.run(&format!("-cc1 -emit-llvm {options} -o -")).text();
    let lists =
        ["addr_space", "access_qual", "type\"", "type_qual", "base_type"].map(|list| format!("kernel_arg_{list}"));
    let rest = ["\"spir-unknown-unknown\"", "spir_kernel", "!opencl.kernels", "!{!\"-cl-std=CL1.2\"}"];
    for wanted in lists.iter().map(String::as_str).chain(rest) {
        assert!(text.contains(wanted), "no {wanted} in\n{text}");
    }
}

#[test]
fn clangs_command_line_works() {
    let folder = Folder::new();
    let text =
        folder.run("-x cl -O3 -target spir64 -include opencl_spir.h good.cl -S -emit-llvm -fno-builtin -o -").text();
    assert!(text.contains("\"spir64-unknown-unknown\"") && text.contains("store i32 42"), "{text}");
    folder.run("-fsyntax-only bad.cl").says(1, "missing");
    folder.run("-cc1 good.cl").bytes();
    assert_eq!(folder.listing(), "bad.cl good.cl");
    folder.run("-c -emit-llvm good.cl").bytes();
    assert!(folder.read("good.bc").starts_with(BITCODE));
}

#[test]
fn errors_stop_at_the_limit() {
    let folder = Folder::new();
    folder.write("many.cl", (0..30).map(|n| format!("int f{n}(void) {{ return missing{n}; }}\n")).collect::<String>());
    for (option, count) in [("", 20), ("-ferror-limit=3", 3), ("-ferror-limit=30", 30), ("-ferror-limit=0", 30)] {
        let ran = folder.run(&format!("check --format=short {option} many.cl"));
        assert_eq!(
            (ran.stderr.matches(": error: ").count(), ran.stderr.contains("-ferror-limit=0")),
            (count, count < 30)
        );
    }
}

#[test]
fn a_finding_in_a_shared_header_shows_once() {
    let folder = Folder::new();
    folder.write("a.h", "#warning look\n").write("a.cl", "#include \"a.h\"\n").write("b.cl", "\n#include \"a.h\"\n");
    assert_eq!(folder.run("check --format=short a.cl b.cl").says(0, "a.h:1:").stderr.matches(": warning: ").count(), 1);
}

#[test]
fn nothing_that_steers_a_terminal_is_printed() {
    let folder = Folder::new();
    folder.write("a.cl", b"#error \x1b[2J \xe9\n");
    folder.run("check a.cl").says(1, "␛[2J é");
    let unread = Ran::from(folder.command("check").arg("\x1b[2J.cl").output().unwrap());
    let named = folder.run("check --format=\x1b[2J a.cl");
    for ran in [folder.run("check a.cl"), folder.run("check --format=short a.cl"), unread, named] {
        assert!(ran.stderr.contains('␛') && !ran.stderr.contains('\x1b'), "{ran:?}");
    }
}

#[test]
fn the_command_describes_itself() {
    let folder = Folder::new();
    for words in ["--version", "-V"] {
        assert_eq!(folder.run(words).text(), format!("clspir {}\n", env!("CARGO_PKG_VERSION")));
    }
    for (words, wanted) in
        [("--help", "Examples:"), ("-h", "Examples:"), ("build -h", "-cl-ext"), ("help check", "-Wall")]
    {
        assert!(folder.run(words).text().contains(wanted), "{words}");
    }
    assert!(folder.run("explain").text().contains("W0801  misspelt-extension\n"));
    assert!(folder.run("explain w0801").text().contains("cl_khr_fp46"));
    assert_eq!(folder.run("explain W0801").text(), folder.run("explain misspelt-extension").text());
    assert_eq!(folder.run("explain W0801").text(), folder.run("explain -Wmisspelt-extension").text());
    folder.run("explain mispelt-extension").says(2, "`misspelt-extension`");
}

#[test]
fn features_says_what_is_off_and_why() {
    let folder = Folder::new();
    let table = folder.run("features -cl-ext=-cl_khr_fp16").text();
    let row = table.lines().find(|row| row.contains(" cl_khr_fp16 ")).unwrap();
    assert_eq!(row.split_whitespace().collect::<Vec<_>>(), ["off", "cl_khr_fp16", "-cl-ext=-cl_khr_fp16"]);
    folder.run("features -cl-ext=+cl_khr_fp46").says(0, "did you mean");
    folder.run("features -cl-std=CL3.0 -cl-ext=-cl_khr_fp64").says(2, "__opencl_c_fp64");
}

#[test]
fn a_long_option_with_one_dash_names_no_output() {
    let folder = Folder::new();
    folder.run("build good.cl -offload=spirv64").says(2, "`--offload=spirv64`");
    folder.run("build good.cl -output=a.bc").says(2, "`--output=a.bc`");
    folder.run("build good.cl -oa=1.bc").bytes();
    assert_eq!(folder.listing(), "a=1.bc bad.cl good.cl");
}

#[test]
fn an_extension_of_the_other_format_is_noted() {
    let folder = Folder::new();
    folder.run("build good.cl -o a.spv").says(0, "`a.spv` holds LLVM IR");
    folder.run("build good.cl -o a.bc --target=spirv64").says(0, "`a.bc` holds SPIR-V");
    folder.run("build good.cl -o a.spv --target=spirv64").bytes();
}
