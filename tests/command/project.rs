//! `check` on folders and configs, and `init`.

use super::{BAD, Folder, GOOD, Ran};

pub const NEEDS_N: &str = "kernel void k(global int *p) { *p = N; }\n";
pub const NEEDS_REAL: &str = "real half_of(real x) { return x / 2; }\n";

pub fn project(files: &[(&str, &str)]) -> Folder {
    let folder = Folder(tempfile::tempdir().unwrap());
    files.iter().for_each(|(name, text)| _ = folder.write(name, text));
    folder
}

impl Ran {
    /// The `FILE:LINE` of each error and warning in the short format.
    pub fn places(&self) -> Vec<String> {
        let findings = self.stderr.lines().filter(|line| line.contains(": error: ") || line.contains(": warning: "));
        findings.map(|line| line.split(':').take(2).collect::<Vec<_>>().join(":").replace('\\', "/")).collect()
    }
}

impl Folder {
    pub fn places(&self, words: &str) -> Vec<String> {
        self.run(&format!("check --format=short {words}")).places()
    }
}

#[test]
fn a_folder_is_searched_in_order_less_what_is_ignored() {
    let folder = project(&[
        ("z.cl", BAD),
        ("a/b.cl", BAD),
        ("a/c.ocl", BAD),
        ("a/d.txt", BAD),
        ("good.cl", GOOD),
        ("build/ignored.cl", BAD),
        ("vendor/x/excluded.cl", BAD),
        (".hidden/h.cl", BAD),
        (".gitignore", "build/\n"),
        ("clspir.toml", "sources = '*.ocl'\nexclude = ['./vendor']"),
    ]);
    assert_eq!(folder.places("."), ["a/b.cl:1", "a/c.ocl:1", "z.cl:1"]);
    folder.run("check . a").says(1, "clspir: checked 4 files: 3 errors, 0 warnings\n");
    assert_eq!(folder.places("vendor/x/excluded.cl"), ["vendor/x/excluded.cl:1"]);
    folder.run("check vendor").says(2, "no source file in `vendor`");
}

#[cfg(unix)]
#[test]
fn links_that_lead_nowhere_or_to_folders_are_reported() {
    let folder = project(&[("a/good.cl", GOOD)]);
    for (target, link) in [("..", "a/up"), ("self.cl", "self.cl"), ("nowhere", "broken.cl"), ("nowhere", "notes.txt")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    let ran = folder.run("check .");
    ran.says(2, "`a/up` is dangling or leads to a folder").says(2, "cannot read `broken.cl`").says(2, "`self.cl`");
    assert!(!ran.stderr.contains("notes.txt"));
    folder.write("clspir.toml", "exclude = ['/*.cl', 'up']").run("check .").says(0, "checked 1 file: 0 errors, 0 w");
}

#[test]
fn a_finding_in_a_shared_header_shows_once() {
    let folder = project(&[("common.h", "\nint f() { return missing; }\n"), ("a.cl", "#include \"common.h\"\n")]);
    for number in 0..20 {
        folder.write(&format!("sub/k{number}.cl"), format!("// {number}\n#include \"../common.h\"\n"));
    }
    assert_eq!(folder.places("."), ["common.h:2"]);
    folder.run("check .").says(1, "included from a.cl:1:10");
}

#[test]
fn fragments_are_checked_through_their_includers() {
    let main = "typedef float real;\n#include \"plain.cl\"\n#define S(x) #x\n#define NAME(a, b) S(a##b.cl)\n\
                #include NAME(comp, uted)\n#include \"via.h\"\n#ifdef CUDA\n#include \"off.cl\"\n#include \"whole.cl\"\n#endif\n";
    let folder = project(&[
        ("main.cl", main),
        ("plain.cl", NEEDS_REAL),
        ("computed.cl", "real one() { return 1; }\nreal two() { return missing; }\n"),
        ("via.h", "#include \"deep.cl\"\n"),
        ("deep.cl", "constant real deep = 1;\n"),
        ("off.cl", NEEDS_REAL),
        ("whole.cl", BAD),
        ("other/plain.cl", "int f() { return missing; }\n"),
    ]);
    assert_eq!(folder.places("."), ["computed.cl:2", "other/plain.cl:1", "whole.cl:1"]);
    folder.run("check .").says(1, "`off.cl` is not checked").says(1, "checked 6 files");

    folder.run("check plain.cl").says(1, "unknown type name `real`");
    folder.write("clspir.toml", "fragments = ['/plain.cl']");
    assert_eq!(folder.places("plain.cl"), ["computed.cl:2"]);
}

#[test]
fn an_include_in_a_comment_does_not_count() {
    for comment in [
        "/*\n#include \"f.cl\"\n*/",
        "// \\\n#include \"f.cl\"",
        "#define A 1 // #include \"f.cl\"",
        "#define A /* \"f.cl\" */ 1",
    ] {
        let folder = project(&[("a.cl", &format!("{comment}\n{GOOD}")), ("f.cl", "int f( {")]);
        folder.run("check .").says(1, "f.cl:1").says(1, "checked 2 files");
    }
}

#[test]
fn an_unchecked_source_fails_a_strict_run_unless_the_config_lists_it() {
    let folder = project(&[("a.cl", "#if 0\n#include \"f.cl\"\n#endif\n"), ("f.cl", "int f( {")]);
    folder.run("check .").says(0, "note: `f.cl` is not checked");
    folder.run("check --deny-warnings .").says(1, "error: `f.cl` is not checked").says(1, "1 file: 1 error");
    for config in ["fragments = 'f.cl'", "exclude = 'f.cl'"] {
        folder.write("clspir.toml", config).run("check --deny-warnings .").says(0, "1 file: 0 errors");
    }
}

#[test]
fn files_that_include_each_other_are_checked() {
    let file = |own, other| {
        format!("#ifndef {own}\n#define {own}\n#include \"{other}.cl\"\nint {own}_() {{ return no; }}\n#endif\n")
    };
    let folder = project(&[("a.cl", &file("a", "b")), ("b.cl", &file("b", "a"))]);
    folder.run("check .").says(1, "a.cl:4").says(1, "b.cl:4").says(1, "checked 2 files: 2 errors");
}

#[test]
fn options_go_by_pattern_and_paths_start_at_the_config() {
    let config = "\u{feff}options = '-I inc -D N=1 -D \"DIR=${root}\"'\r\n[[files]]\r\nmatch = 'wide*'\r\noptions = ['-U', 'N']\r\n";
    let source = format!("#include <a.h>\n#ifndef DIR\n#error\n#endif\n{NEEDS_N}");
    let folder = project(&[("clspir.toml", config), ("inc/a.h", ""), ("src/a.cl", &source), ("src/wide.cl", &source)]);
    assert_eq!(folder.places("."), ["src/wide.cl:5"]);
    assert_eq!(folder.places("-DN=2 ."), [""; 0]);
    let inside: Ran =
        folder.command("check --format=short a.cl wide.cl").current_dir(folder.path("src")).output().unwrap().into();
    assert_eq!(inside.places(), ["wide.cl:5"]);
    folder.pipe(NEEDS_N, "check -").bytes();

    folder.write("src/clspir.toml", "options = '-I ../inc -DDIR'");
    assert_eq!(folder.places("."), ["src/a.cl:5", "src/wide.cl:5"]);
}

#[test]
fn the_alternatives_of_a_pattern_may_name_folders() {
    let config = "[[files]]\nmatch = '{a/b.cl,c/d.cl}'\noptions = '-DN=1'";
    project(&[("a/b.cl", NEEDS_N), ("clspir.toml", config)]).run("check .").says(0, "0 errors, 0 warnings");
}

#[test]
fn findings_name_their_variants_and_devices() {
    let source =
        "#if N == 2\n#warning two\n#endif\n#warning all\n#if N == 1 && !defined cl_khr_fp64\n#warning pair\n#endif\n";
    let folder = project(&[("clspir.toml", "[variants]\none = '-DN=1'\ntwo = '-DN=2'\n"), ("a.cl", source)]);
    let notes = |words: &str| {
        let ran = folder.run(&format!("check --format=short a.cl {words}"));
        ran.stderr.lines().filter(|line| line.contains(" note: ")).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(folder.places("a.cl"), ["a.cl:2", "a.cl:4"]);
    assert_eq!(notes(""), "a.cl:2:2: note: only in the variant `two`");
    let notes = notes("--device=pocl --device minimal-1.2");
    assert!(notes.contains("a.cl:4:2: note: on the devices `pocl`, `minimal-1.2`\n"), "{notes}");
    assert!(
        notes.ends_with("a.cl:6:2: note: only in the variant `one`\na.cl:6:2: note: on the device `minimal-1.2`"),
        "{notes}"
    );
}

#[test]
fn concatenations_are_checked_whole() {
    let folder = project(&[
        ("clspir.toml", "concatenations = [['types.txt', 'k/*.cl', 'end.cl']]"),
        ("types.txt", "typedef float real;"),
        ("k/a.cl", NEEDS_REAL),
        ("k/b.cl", "real twice(real x) { return x * 2; }\n"),
        ("end.cl", "kernel void k(global real *p) { *p = half_of(*p); }\n"),
    ]);
    folder.run("check k/a.cl").bytes();
    for words in [".", "k/b.cl", "types.txt"] {
        assert_eq!(folder.places(words), ["end.cl:1"]);
    }
    folder.write("clspir.toml", "\nconcatenations = [['gone.cl', 'end.cl']]");
    folder.run("check end.cl").says(2, "clspir.toml:2: cannot read `gone.cl`");
}

#[test]
fn a_concatenation_of_missing_files_is_refused() {
    let folder = project(&[("a.cl", GOOD), ("clspir.toml", "concatenations = [\n['x.cl', 'y.cl']]")]);
    for path in [".", "a.cl"] {
        folder.run(&format!("check {path}")).says(2, "clspir.toml:2: cannot read `x.cl`");
    }
    folder.write("clspir.toml", "concatenations = [\n['a.cl', 'k/*.cl']]");
    folder.run("check .").says(2, "clspir.toml:2: the pattern in this list of files matches no source");
}

#[test]
fn an_exclusion_covers_the_configs_below_it() {
    let folder = project(&[("a.cl", GOOD), ("clspir.toml", "exclude = ['s']"), ("s/b.cl", BAD), ("s/clspir.toml", "")]);
    folder.run("check .").says(0, "checked 1 file");
    assert_eq!(folder.places("s"), ["s/b.cl:1"]);
    folder.write("s/clspir.toml", "broken").run("check .").says(0, "checked 1 file");
}

#[test]
fn lint_levels_apply() {
    let unused = "kernel void k() { int x; }\n";
    let config = "[lints]\nunused-variable = 'error'\n[[files]]\nmatch = 'b.cl'\nlints = { unused-variable = 'warning' }\n\
                  [[files]]\nmatch = 'c.cl'\nlints.unused-variable = 'off'\n";
    let folder = project(&[("clspir.toml", config), ("a.cl", unused), ("b.cl", unused), ("c.cl", unused)]);
    folder.run("check .").says(1, "checked 3 files: 1 error, 1 warning\n");
}

#[test]
fn a_faulty_config_is_refused_with_its_line() {
    for (config, words) in [
        ("\noptoins = ''", "clspir.toml:2: unknown key `optoins`"),
        ("[[files]]\nmatch = 'a'\nopts = ''", "clspir.toml:3: unknown key `opts`"),
        ("\n[[files]]\noptions = ''", "clspir.toml:2: missing key `match`"),
        ("\noptions = 3", "clspir.toml:2: invalid type: integer `3`, expected a string or a list"),
        ("\noptions = '-cl-std=CL9'", "clspir.toml:2: unknown OpenCL C version"),
        ("[variants]\n\nv = '-cl-fast'", "clspir.toml:3: unknown option `-cl-fast`"),
        ("[lints]\nunused-varable = 'off'", "did you mean `unused-variable`?"),
        ("[lints]\nunused-variable = 'loud'", "clspir.toml:2: unknown level `loud`"),
        ("\nexclude = ['a[']", "clspir.toml:2: "),
        ("\ndevices = ['toaster']", "clspir.toml:2: "),
        ("\noptions = \"", "clspir.toml:2: "),
    ] {
        project(&[("clspir.toml", config), ("a.cl", GOOD)]).run("check a.cl").says(2, words);
    }
}

#[test]
fn clangs_databases_are_read() {
    let source = format!("#include <a.h>\n{NEEDS_N}");
    let folder = project(&[("inc/a.h", ""), ("src/a.cl", &source), ("src/b.cl", &source), ("src/c.cl", &source)]);
    folder.write("compile_flags.txt", "-xc++\r\n-std=c++17\r\n-Wformat=2\r\n-I\r\ninc\r\n-DN=1 + 1\r\n");
    folder.run("check src/a.cl").bytes();
    let commands = r#"[
        {"directory": "src", "file": "a.cl", "command": "clang -target amdgcn -I../inc \"-DN=1 + 1\" -c a.cl -o a.o"},
        {"directory": ".", "file": "src/b.cl", "arguments": ["clang", "-fPIC", "-I", "inc", "-D", "N", "src/b.cl"]}
    ]"#;
    folder.write("compile_commands.json", commands);
    assert_eq!(folder.places("."), ["src/c.cl:1"]);
    folder.write("compile_commands.json", "[\n{").run("check .").says(2, "compile_commands.json:2: ");
}

#[test]
fn init_ignores_the_settings_that_its_config_will_hide() {
    for above in [("clspir.toml", "options = '-DN=1'"), ("clspir.toml", "broken"), ("compile_flags.txt", "-DN=1")] {
        let said = project(&[above, ("inner/a.cl", NEEDS_N)]).run("init inner").text();
        assert!(said.contains("\n  N  "), "{above:?}: {said}");
    }
}

#[test]
fn init_lists_what_the_host_supplies_and_overwrites_nothing() {
    let tests = "#ifndef GUARD\n#define GUARD\n#if defined(FAST) && GIVEN || cl_khr_fp64 // NOT\n#endif\n#endif\n\
                 #define BY(x) (WIDE * x)\n#if BY(2)\n#endif\n";
    let folder = project(&[("a.cl", NEEDS_N), ("b.cl", tests), ("c.cl", BAD)]);
    let said = folder.run("init -DGIVEN=1").text();
    assert_eq!(
        said.lines().filter(|line| line.starts_with(' ')).collect::<Vec<_>>(),
        ["  N        a.cl:1", "  missing  c.cl:1", "  FAST  b.cl:3", "  WIDE  b.cl:7"]
    );

    assert!(said.contains("`clspir record -- COMMAND`"));

    let config = String::from_utf8(folder.read("clspir.toml")).unwrap().replace("# \"-DN=\"", "\"-DN=1\"");
    assert!(config.contains("\n  \"-DGIVEN=1\",\n"));
    assert_eq!(folder.write("clspir.toml", &config).places("."), ["c.cl:1"]);
    folder.run("init").says(2, "exists already");
    assert_eq!((folder.read("clspir.toml"), folder.listing()), (config.into(), "a.cl b.cl c.cl clspir.toml".into()));
}
