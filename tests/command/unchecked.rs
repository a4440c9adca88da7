//! Which files of a folder are checked, and that nothing is left out in silence.

use super::project::{NEEDS_REAL, project};
use super::{BAD, GOOD};

#[test]
fn a_gitignore_counts_only_within_its_repository() {
    let folder = project(&[
        (".gitignore", "*\n"),
        ("repo/.git/HEAD", ""),
        ("repo/.gitignore", "\u{feff}generated*\r\n{a,b}.cl\r\n"),
        ("repo/src/a.cl", BAD),
        ("repo/src/generated.cl", BAD),
        ("repo/src/kept/.gitignore", "!generated.cl"),
        ("repo/src/kept/generated.cl", BAD),
        ("repo/src/submodule/.git", "gitdir: elsewhere"),
        ("repo/src/submodule/generated.cl", BAD),
        ("unpacked/a.cl", BAD),
    ]);
    for path in ["repo", "repo/src"] {
        assert_eq!(
            folder.places(path),
            ["a.cl:1", "kept/generated.cl:1", "submodule/generated.cl:1"].map(|it| format!("repo/src/{it}"))
        );
    }
    assert_eq!(folder.places("unpacked"), ["unpacked/a.cl:1"]);
}

#[cfg(unix)]
#[test]
fn an_excluded_folder_is_never_opened() {
    let folder =
        project(&[("a.cl", GOOD), ("clspir.toml", "exclude = ['vendor/', '!/other/kept.cl']"), ("vendor/b.cl", BAD)]);
    // Opening the folder would read its `.gitignore`, which waits for a writer.
    assert!(std::process::Command::new("mkfifo").arg(folder.path("vendor/.gitignore")).status().unwrap().success());
    folder.run("check .").says(0, "checked 1 file");
}

#[test]
fn a_file_can_be_taken_back_from_an_excluded_folder() {
    let config = "exclude = ['vendor/', '!vendor/x/kept.cl']";
    let folder = project(&[("clspir.toml", config), ("vendor/b.cl", BAD), ("vendor/x/kept.cl", BAD)]);
    assert_eq!(folder.places("."), ["vendor/x/kept.cl:1"]);
}

#[test]
fn a_pattern_that_matches_nothing_is_a_warning() {
    let config = "exclude = ['build/',\n'third_prty/']\nsources = 'build/*.k'\nfragments = 'a.*'\n[[files]]\nmatch = ['*.cl',\n'fft*.cl']";
    let folder =
        project(&[("clspir.toml", config), ("a.h", ""), ("b.cl", GOOD), (".gitignore", "build"), ("build/x.k", BAD)]);
    assert_eq!(folder.places("."), ["clspir.toml:2", "clspir.toml:3", "clspir.toml:7"]);
    folder.run("check --deny-warnings .").says(1, "`third_prty/` under `exclude` matches no file");
    folder.run("check --deny-warnings -Wno-unmatched-pattern .").says(0, "0 warnings");
    folder.run("check b.cl").bytes();
}

#[test]
fn a_launch_of_no_kernel_is_a_warning() {
    let config = |name| format!("[kernels.{name}]\nwork-group-sizes = [[64]]");
    let folder = project(&[("a.cl", "kernel void blur() {}"), ("clspir.toml", &config("blur"))]);
    folder.run("check --deny-warnings .").says(0, "0 warnings");
    folder.write("clspir.toml", config("blurr")).run("check --deny-warnings .").says(1, "no kernel is named `blurr`");
}

#[test]
fn a_launch_with_an_unknown_parameter_is_a_warning() {
    let source = "kernel void blur(local int *tile\n#ifdef SIZED\n, int size\n#endif\n) {}";
    let config = "variants = { plain = '', sized = '-DSIZED' }\n\
                  [kernels.blur]\narguments = [{ size = 1 }]\nlocal-sizes = { tile = 64 }";
    let folder = project(&[("a.cl", source), ("clspir.toml", config)]);
    folder.run("check --deny-warnings .").says(0, "0 warnings");
    folder.write("clspir.toml", config.replace("size =", "count =").replace("tile", "tiel"));
    assert_eq!(folder.places("."), ["clspir.toml:3", "clspir.toml:4"]);
    folder.write("partial.py", "S = 'kernel void k(global int *p) { *p = SIZE; }'");
    folder.run("check --deny-warnings .").says(1, "did you mean `tile`?");
    folder
        .write("clspir.toml", "[kernels.blur]\narguments = [{ size = 1 }]")
        .run("check --deny-warnings .")
        .says(0, "");
}

#[test]
fn sources_that_git_ignores_are_counted() {
    let folder = project(&[(".gitignore", "gen*"), ("a.cl", GOOD), ("gen.cl", BAD), ("gen.o", "")]);
    folder.run("check .").says(0, "left out 1 source that git ignores, such as `gen.cl`");
    for config in ["exclude = 'gen.cl'", "concatenations = [['gen.cl', 'a.cl']]"] {
        let ran = folder.write("gen.cl", "").write("clspir.toml", config).run("check .");
        assert!(!ran.says(0, "0 warnings").stderr.contains("ignores"), "{ran:?}");
    }
}

#[test]
fn preprocessing_counts_no_kernels() {
    let ran = project(&[("a.cl", GOOD)]).run("build -E . -o out");
    assert!(!ran.says(0, "built 1 of 1").stderr.contains("kernel"), "{ran:?}");
}

#[test]
fn other_extensions_are_sources_if_they_hold_a_kernel() {
    let folder = project(&[
        ("a.opencl", BAD),
        ("b.ocl", BAD),
        ("c.CLC", BAD),
        ("model.ocl", "context Person inv: self.age > 0"),
    ]);
    assert_eq!(folder.places("."), ["a.opencl:1", "b.ocl:1", "c.CLC:1"]);
}

#[test]
fn kernels_that_nothing_compiles_are_counted_and_named() {
    let source = "#ifndef GUARD\n#define GUARD\nkernel void always() {}\n#if ROUTINE == 1\nkernel void one() {}\n\
                  #elif defined(TWO)\n#ifdef INNER\nkernel void two() {}\n#endif\n#endif\n#if 0\nkernel void old() {}\n#endif\n#endif\n";
    let folder = project(&[("a.cl", source), ("part.cl", GOOD), ("clspir.toml", "fragments = 'part.cl'")]);
    assert_eq!(folder.places("."), ["a.cl:5", "a.cl:8", "part.cl:1"]);
    let ran = folder.run("check --deny-warnings .");
    ran.says(1, "kernel `one` is never compiled: it depends on `ROUTINE` [");
    ran.says(1, "kernel `two` is never compiled: it depends on `ROUTINE`, `TWO` and `INNER` [");
    ran.says(1, "4 kernels: 1 checked, 0 partly checked, 3 never compiled");
    folder.run("check a.cl").bytes();

    folder.write("clspir.toml", "exclude = 'part.cl'\nvariants = { one = '-DROUTINE=1', two = '-DTWO' }");
    folder.run("check .").says(0, "`two` is never compiled: it depends on `INNER` [").says(0, "3 kernels: 2 checked");
    folder.write("a.cl", source.replace("two() {}", "two() {} // clspir: allow(kernel-never-compiled)"));
    folder.run("check --deny-warnings .").says(0, "1 never compiled");
}

#[test]
fn the_kernels_of_an_excluded_header_are_not_missed() {
    let header = "#ifdef EXTRA\nkernel void extra() {}\n#endif\n";
    let folder = project(&[("a.cl", &format!("#include \"lib/h.h\"\n{GOOD}")), ("lib/h.h", header)]);
    assert_eq!(folder.places("."), ["lib/h.h:2"]);
    for exclude in ["lib", "h.h"] {
        folder.write("clspir.toml", format!("exclude = '{exclude}'")).run("check .").says(0, "0 never compiled");
    }
}

#[test]
fn an_included_source_with_kernels_is_also_checked_alone_where_it_compiles() {
    let whole = "#ifndef OUTER\n#warning alone\n#endif\nkernel void whole() {}\n";
    let folder = project(&[
        ("all.cl", "#define OUTER\ntypedef float real;\n#include \"whole.cl\"\n#include \"part.cl\"\n"),
        ("whole.cl", whole),
        ("part.cl", &format!("{NEEDS_REAL}{GOOD}")),
    ]);
    assert_eq!(folder.places("."), ["whole.cl:2"]);
    folder.run("build . -o out").says(0, "built 2 of 2 programs from 3 files");
}

#[test]
fn many_named_fragments_are_checked_through_one_includer() {
    let names: Vec<_> = (0..300).map(|number| format!("f{number}.cl")).collect();
    let includes: String = names.iter().map(|name| format!("#include \"{name}\"\n")).collect();
    let folder =
        project(&[("clspir.toml", "fragments = 'f*'"), ("main.cl", &format!("typedef int real;\n{includes}"))]);
    names.iter().for_each(|name| _ = folder.write(name, format!("constant real {} = 1;", &name[..name.len() - 3])));
    assert_eq!(folder.write("f7.cl", BAD).places(&names.join(" ")), ["f7.cl:1"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_goes_on_with_the_threads_that_can_start() {
    let folder = project(&[]);
    (0..40).for_each(|number| _ = folder.write(&format!("k{number}.cl"), GOOD));
    // The second size leaves room for a few threads, and the third for none.
    for (limit, stack_size) in
        [(4_000_000, 2_u64 << 20), (4_000_000, 700 << 20), (4_000_000, 8 << 30), (500_000, 2 << 20)]
    {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!("ulimit -v {limit} && exec \"$0\" check ."), env!("CARGO_BIN_EXE_clspir")]);
        shell.env("RAYON_NUM_THREADS", "16").env("RUST_MIN_STACK", stack_size.to_string());
        super::Ran::from(shell.current_dir(folder.path("")).output().unwrap()).says(0, "checked 40 files: 0 errors");
    }
}
