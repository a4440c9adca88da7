//! Programs and variants, and `build` and `info` on projects.

use serde_json::{Value, json};

use super::project::{NEEDS_N, NEEDS_REAL, project};
use super::{BAD, Folder, GOOD};

const OF_REAL: &str = "kernel void k(global REAL *p) { *p = 1; }\n";
const AXES: &str = "[variants.precision]\nsingle = '-DREAL=float'\ndouble = '-DREAL=double'\n\
                    [variants.vendor]\namd = '-DAMD'\nother = ''\n";

impl Folder {
    /// The files below `name`, in order.
    fn tree(&self, name: &str) -> String {
        let files = ignore::Walk::new(self.path(name)).map(|it| it.unwrap().into_path()).filter(|path| path.is_file());
        let mut names: Vec<_> =
            files.map(|path| path.strip_prefix(self.path(name)).unwrap().display().to_string()).collect();
        names.sort();
        names.join(" ").replace('\\', "/")
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }
}

#[test]
fn build_reads_the_config_and_lists_it_in_the_depfile() {
    let folder = project(&[("clspir.toml", "options = '-D REAL=double'"), ("k.cl", OF_REAL)]);
    folder.run("build -S k.cl -MD").bytes();
    assert!(folder.text("k.ll").contains("double addrspace(1)*"));
    assert_eq!(folder.text("k.d"), "k.ll: \\\n  k.cl \\\n  clspir.toml\n");
    for words in
        ["build --no-config k.cl", "check --no-config .", "info --no-config k.cl", "-c k.cl", "-fsyntax-only k.cl"]
    {
        folder.run(words).says(1, "`REAL`");
    }
}

#[test]
fn a_program_has_its_files_in_order_after_its_prelude() {
    let config = "[[programs]]\nname = 'halve'\nfiles = ['lib.cl', 'k.cl']\nprelude = 'typedef float real;'\noptions = '-DN=1'\n\
                  [[programs]]\nname = 'wide'\nfiles = ['lib.cl', 'k.cl']\nprelude = 'typedef double real;'\n";
    let folder = project(&[("clspir.toml", config), ("lib.cl", NEEDS_REAL), ("k.cl", NEEDS_N)]);
    for path in [".", "lib.cl"] {
        assert_eq!(folder.places(path), ["k.cl:1"]);
    }
    folder.run("check .").says(1, "in the program `wide`");
    folder.run("build . -o out").says(1, "nothing is written for `wide`").says(1, "built 1 of 2 programs");
    assert_eq!(folder.tree("out"), "halve.bc");

    folder.write("clspir.toml", "[[programs]]\nname = 'p'\nfiles = 'k.cl'\nprelude = \"#define N 1\\nint x = ;\"");
    assert_eq!(folder.places("k.cl")[0], "<prelude of p>:2");
}

#[test]
fn a_pattern_gives_a_program_for_each_file() {
    let config = "[[programs]]\nname = 'level1'\nfiles = ['common.h', 'x*.cl']\n";
    let folder =
        project(&[("clspir.toml", config), ("common.h", "#define N 1"), ("xa.cl", NEEDS_N), ("xb.cl", NEEDS_N)]);
    folder.run("build . -o out").says(0, "built 2 of 2 programs");
    assert_eq!(folder.tree("out"), "level1-xa.bc level1-xb.bc");
}

#[test]
fn the_axes_of_variants_multiply_and_can_be_narrowed() {
    for (selection, files) in [
        ("", "k-double-amd.bc k-double-other.bc k-single-amd.bc k-single-other.bc"),
        ("--variant=double", "k-double-amd.bc k-double-other.bc"),
        ("--variant=double --variant=amd", "k.bc"),
        ("--variant=single-amd --variant=double-other", "k-double-other.bc k-single-amd.bc"),
    ] {
        let folder = project(&[("clspir.toml", AXES), ("k.cl", OF_REAL)]);
        folder.run(&format!("build . -o out {selection}")).says(0, "0 errors");
        assert_eq!(folder.tree("out"), files);
    }
    let folder = project(&[("clspir.toml", AXES), ("k.cl", OF_REAL)]);
    assert!(folder.run("build k.cl -S -o - --variant=double-amd").text().contains("double addrspace(1)*"));
    folder.run("build k.cl -o k.bc").says(2, "pick one with `--variant`");
    folder.run("check . --variant=dobule").says(2, "did you mean `double`?");
    assert_eq!(folder.listing(), "clspir.toml k.cl");
}

#[test]
fn a_folder_builds_to_the_bytes_of_its_files() {
    let folder =
        project(&[("clspir.toml", "devices = ['pocl', 'intel-cpu']"), ("h.h", "#define N 7\nint f() { return N; }")]);
    let source = format!("#include \"../h.h\"\n{NEEDS_N}");
    folder.write("a/k.cl", &source).write("b/k.cl", &source).write("b/l.cl", &source).write("b/bad.cl", BAD);
    folder.run("build . -o out").says(1, "nothing is written for `b").says(1, "built 6 of 8 programs from 4 files");
    assert_eq!(folder.tree("out").split(' ').count(), 6);
    assert_eq!(folder.read("out/b/l-pocl.spv"), folder.run("build b/l.cl --device=pocl -o -").bytes());
    folder.run("build .").says(2, "name it with `-o`");
}

#[test]
fn two_programs_never_share_an_output() {
    let folder = project(&[("k.cl", GOOD), ("k.ocl", GOOD)]);
    folder.run("build . -o out").says(2, "`k.cl` and `k.ocl` would both be written to");
    assert_eq!(folder.listing(), "k.cl k.ocl");
}

#[test]
fn the_depfile_of_a_folder_names_all_outputs_and_its_folders() {
    let folder = project(&[("src/a.cl", GOOD), ("src/b.cl", "#include \"b.h\"\n"), ("src/b.h", GOOD)]);
    folder.run("build src -o out -MF all.d").says(0, "built 2 of 2");
    let words = folder.text("all.d").replace(" \\\n ", "").replace('\\', "/");
    assert_eq!(words, "out/a.bc out/b.bc: src src/a.cl src/b.cl src/b.h\n");
    folder.write("src/c.cl", BAD).run("build src -o out -MF other.d").says(1, "built 2 of 3");
    assert!(!folder.path("other.d").exists());
}

#[test]
fn dependencies_can_be_asked_for_alone() {
    let folder =
        project(&[("k.cl", "#include \"a.h\"\n#if __has_include(\"b.h\")\n#endif\nnot C\n"), ("a.h", ""), ("b.h", "")]);
    for words in ["-M k.cl", "build -MM k.cl"] {
        assert_eq!(folder.run(words).text(), "k.bc: \\\n  k.cl \\\n  a.h \\\n  b.h\n");
    }
    folder.run("-M k.cl -MQ $a#b -MT $(c) -o k.d").bytes();
    assert!(folder.text("k.d").starts_with("$(c) $$a\\#b:"));
    assert_eq!(folder.listing(), "a.h b.h k.cl k.d");
}

#[test]
fn info_describes_a_folder_with_the_options_to_load_with() {
    let config =
        "options = '-cl-fp32-correctly-rounded-divide-sqrt --target=spirv64'\n[[programs]]\nname = 'p'\nfiles = 'a.cl'";
    let folder = project(&[("clspir.toml", config), ("a.cl", GOOD), ("b.cl", GOOD)]);
    let info: Value = serde_json::from_slice(&folder.run("info --format=json .").says(0, "").stdout).unwrap();
    let column = |key: &str| Value::from_iter(info["programs"].as_array().unwrap().iter().map(|it| it[key].clone()));
    assert_eq!((column("name"), column("files")), (json!(["p", null]), json!([["a.cl"], ["b.cl"]])));
    assert_eq!(column("load_options")[0], "-cl-fp32-correctly-rounded-divide-sqrt");
    folder
        .run("build b.cl")
        .says(0, "pass `-cl-fp32-correctly-rounded-divide-sqrt` to `clBuildProgram` when loading `b.spv`");
    folder
        .run("build --no-config --target=spirv64 -cl-std=CL2.0 b.cl")
        .says(0, "pass `-cl-std=CL2.0` to `clBuildProgram`");
}

#[test]
fn build_passes_where_a_baseline_lets_check_pass() {
    let unused =
        |count| format!("kernel void k() {{\n{}}}\n", (0..count).map(|n| format!("int x{n};\n")).collect::<String>());
    let folder = project(&[("clspir.toml", "lints.unused-variable = 'error'"), ("k.cl", &unused(30))]);
    folder.run("check --update-baseline k.cl").says(0, "wrote");
    folder.run("build k.cl").bytes();
    folder.run("build --no-baseline k.cl").says(1, "limit of 20");
    // Hidden errors do not use up the limit.
    assert_eq!(folder.write("k.cl", unused(31)).places("k.cl"), ["k.cl:32"]);
    folder.run("build k.cl -o new.bc").says(1, "x30");
    assert!(!folder.path("new.bc").exists());
}

#[test]
fn an_invalid_program_is_refused_with_its_line() {
    let axes: String = (0..13).map(|axis| format!("variants.a{axis} = {{ x = '', y = '' }}\n")).collect();
    for (config, words) in [
        ("[[programs]]\nname = 'p'", "clspir.toml:1: missing key `files`"),
        ("[[programs]]\nname = 'p'\nfiles = []", "clspir.toml:2: a program needs"),
        ("[[programs]]\nname = 'p'\nfiles = ['gone.cl']", "clspir.toml:3: cannot read `gone.cl`"),
        ("programs = [{ name = 'p', files = 'a.cl' },\n{ name = 'p', files = 'a.cl' }]", "clspir.toml:2: two programs"),
        ("[variants.axis]\n\nx = '-cl-fast'", "clspir.toml:3: unknown option"),
        ("[kernels.k]\nwork-group-sizes = [[1, 2, 3, 4]]", "clspir.toml:2: a work-group size has one to three"),
        ("[kernels.k]\nwork-group-sizes = [[0]]", "clspir.toml:2: "),
        (&axes, "more than 4096 combinations"),
    ] {
        project(&[("clspir.toml", config), ("a.cl", GOOD)]).run("check a.cl").says(2, words);
    }
}

#[test]
fn a_named_program_is_whole_unless_it_says_otherwise() {
    let folder = Folder::new();
    let config = "[[programs]]\nname = 'whole'\nfiles = ['k.cl']\n\
        [[programs]]\nname = 'linked'\nfiles = ['k.cl']\noptions = '--no-whole-program'\n";
    let source = "int spare(void) { return 1; } kernel void k() {}";
    folder.write("src/clspir.toml", config).write("src/k.cl", source).write("src/own.cl", source);
    folder.run("build src -S -o out").says(0, "built 3 of 3");
    let keeps_spare = |name| String::from_utf8(folder.read(&format!("out/{name}.ll"))).unwrap().contains("@spare");
    assert_eq!(["whole", "linked", "own"].map(keeps_spare), [false, true, true]);
}

#[test]
fn a_conditional_across_two_files_is_refused_with_its_cause() {
    let folder = crate::Folder::new();
    folder.write("a.cl", "#ifndef X\n").write("b.cl", "#endif\n");
    folder.write("clspir.toml", "concatenations = [['a.cl', 'b.cl']]").run("check b.cl").says(1, "a later source");
}
