//! `--fix` and `--diff`.

use crate::Folder;
use crate::ci::{RED, document};

#[test]
fn a_fix_changes_nothing_else() {
    let folder = Folder::new();
    let text = |component: &[u8]| {
        let start =
            b"\xef\xbb\xbf#define AS_IS(x) x\r\n#define RED(c) \\\r\n\xc2\xa0c.r\r\n// caf\xe9\r\nfloat f(float4 c) { return RED(c) + AS_IS(c.b) + c.";
        [start, component, b" + fabss(1); }"].concat()
    };
    folder.write("a.cl", text(b"g"));
    let diff = folder.run("check --diff a.cl");
    assert!(diff.status == Some(1) && diff.stdout.starts_with(b"--- a/a.cl\n+++ b/a.cl\n@@ "));
    assert!(diff.stdout.windows(5).any(|bytes| bytes == b"caf\xe9\r"));
    assert_eq!(folder.read("a.cl"), text(b"g"));

    folder.run("check --fix a.cl").says(1, "applied 1 fix");
    assert_eq!(folder.read("a.cl"), text(b"y"));
    assert_eq!(folder.listing(), "a.cl bad.cl good.cl");
    assert!(folder.run("check --diff a.cl").stdout.is_empty());
    folder.run("check --fix -").says(2, "standard input");
}

#[test]
#[cfg(unix)]
fn a_shared_header_is_fixed_once_through_its_link() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    folder.write("real.h", "constant ulong most = 18446744073709551615;\n");
    folder.write("a.cl", "#include \"link.h\"\n").write("b.cl", "#include \"real.h\"\n");
    folder.write("bad.cl", "");
    symlink("real.h", folder.path("link.h")).unwrap();
    fs::set_permissions(folder.path("real.h"), Permissions::from_mode(0o440)).unwrap();
    folder.run("check --fix .").says(2, "read-only");
    fs::set_permissions(folder.path("real.h"), Permissions::from_mode(0o640)).unwrap();
    folder.run("check --fix --deny-warnings --device=pocl --device=nvidia .").says(0, "applied 1 fix");
    assert_eq!(folder.read("real.h"), b"constant ulong most = 18446744073709551615U;\n");
    assert!(folder.path("link.h").is_symlink());
    assert_eq!(fs::metadata(folder.path("real.h")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_fix_waits_until_all_readers_of_its_file_agree() {
    let folder = Folder::new();
    let text = "typedef struct { float r, x; } Polar;\nfloat f(T p) { return p.r; }\n";
    folder.write("a.cl", text).write("clspir.toml", "[variants]\npolar = '-DT=Polar'\nvector = '-DT=float4'");
    folder.run("check --fix a.cl").says(0, "W0413");
    assert_eq!(folder.read("a.cl"), text.as_bytes());

    let (header, user) = ("inline int f(void) { return 1; }\n", "#include \"h.h\"\nkernel void k() { f(); }\n");
    folder.write("h.h", header).write("b.cl", user).write("c.cl", format!("int f(void);\n{user}"));
    folder.run("check --fix b.cl c.cl").says(0, "L0302");
    assert_eq!(folder.read("h.h"), header.as_bytes());
}

const COLOURED: &str = "float F(T p) { return p.r; }\n";
const AS_POLAR: &str = "typedef struct { float r, x; } Polar;\n#define T Polar\n#define F f\n#include \"h.h\"\n";
const AS_VECTOR: &str = "#undef T\n#undef F\n#define T float4\n#define F g\n#include \"./h.h\"\n";

#[test]
fn a_fix_waits_until_each_inclusion_agrees() {
    let folder = Folder::new();
    folder.write("h.h", COLOURED).write("a.cl", format!("{AS_POLAR}{AS_VECTOR}"));
    for paths in ["a.cl", "."] {
        assert!(folder.run(&format!("check --fix {paths}")).stderr.contains("W0413"));
        assert_eq!(folder.read("h.h"), COLOURED.as_bytes());
    }
    assert_eq!(document(&folder.run("check --format=json a.cl"))["findings"][0]["fix"]["keeps_meaning"], false);
    folder.write("a.cl", format!("{}{AS_VECTOR}", AS_POLAR.replace("T Polar", "T float2")));
    folder.run("check --fix .").says(1, "applied 1 fix");
}

#[test]
fn a_fix_waits_for_the_includers_that_are_not_in_the_run() {
    let folder = Folder::new();
    folder.write("s/h.h", COLOURED).write("s/a.cl", AS_VECTOR).write("b.cl", AS_POLAR.replace("h.h", "s/h.h"));
    for paths in ["s/a.cl", "s"] {
        folder.run(&format!("check --fix {paths}")).says(0, "is not fixed: `b.cl` may include it").says(0, "W0413");
    }
    folder.write("clspir.toml", "exclude = 'b.cl'").run("check --fix .").says(1, "`b.cl` may include it");
    assert_eq!(folder.read("s/h.h"), COLOURED.as_bytes());
    folder.write("b.cl", "").run("check --fix .").says(1, "applied 1 fix");
}

#[test]
fn a_patch_starts_at_the_current_folder() {
    let folder = Folder::new();
    let path = folder.write("a.cl", RED).path("a.cl");
    let path = if cfg!(unix) { path.canonicalize().unwrap() } else { path };
    assert!(folder.run(&format!("check --diff {}", path.display())).stdout.starts_with(b"--- a/a.cl\n"));
}

#[test]
fn a_header_that_unchecked_code_includes_is_not_fixed() {
    for (includer, text) in [
        ("host.cpp", "#include \"kernels/h.h\"\n"),
        ("ignored/k.cl", "#include <outer.h>\n"),
        (".hidden.cl", "#include \"kernels/h.h\"\n"),
        ("kernels/other.cl", "#ifdef POLAR\n#include \"h.h\"\n#endif\n"),
    ] {
        let folder = Folder::new();
        folder.write(".git/HEAD", "").write(".gitignore", "ignored/").write("kernels/outer.h", "#include \"h.h\"\n");
        folder.write("kernels/h.h", RED).write("kernels/a.cl", "#include \"outer.h\"\n").write(includer, text);
        let fix =
            || crate::Ran::from(folder.command("check --fix .").current_dir(folder.path("kernels")).output().unwrap());
        fix().says(0, &format!("{}` may include it", includer.rsplit('/').next().unwrap()));
        assert_eq!(folder.read("kernels/h.h"), RED.as_bytes());
        // Host code with a header of the same name beside it is no reader.
        folder.write(includer, "").write("src/main.c", "#include \"h.h\"\n").write("src/h.h", "");
        fix().says(0, "applied 1 fix");
    }
}

#[test]
fn a_fix_that_adds_an_error_is_undone() {
    let folder = Folder::new();
    // Editing the second line would take its other warning out of the baseline.
    let kept = "#define SAME(e) e\nfloat f(float4 c) { return c[1] + SAME(c.g); }\n";
    folder.write("a.cl", kept).run("check -Wno-vector-subscript --update-baseline a.cl").says(0, "");
    folder.write("a.cl", format!("{kept}{RED}")).run("check --fix -Werror a.cl").says(1, "a.cl:2:29 is not applied");
    assert_eq!(folder.read("a.cl"), format!("{kept}{}", RED.replace(".r", ".x")).as_bytes());
}

#[test]
fn fixing_repeats_until_nothing_is_left() {
    let folder = Folder::new();
    folder.write("bad.cl", "").write("h.h", "inline int f(void) { return 1; }\n");
    folder.write("a.cl", "#include \"h.h\"\ninline int *g(void) { return 0; }\nkernel void k() { f(); g(); }\n");
    assert!(folder.run("check --diff .").stdout.is_empty());
    folder
        .run("check --fix --deny-warnings -cl-std=CL1.2 .")
        .says(0, "applied 1 fix to `h.h`")
        .says(0, "applied 1 fix to `a.cl`");
    folder.write("a.cl", "inline int f(void) { return 1; }\nkernel void k() { f(); }\n");
    assert!(folder.run("check --diff -cl-std=CL1.1 a.cl").stdout.is_empty());
}

#[test]
#[cfg(unix)]
fn a_file_that_cannot_be_replaced_does_not_end_the_run() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    folder.write("a.cl", RED).write("b.cl", RED).write("c.cl", RED);
    fs::set_permissions(folder.path("a.cl"), Permissions::from_mode(0o444)).unwrap();
    fs::hard_link(folder.path("b.cl"), folder.path("twin")).unwrap();
    folder.run("check --fix a.cl b.cl c.cl").says(2, "read-only").says(2, "hard links").says(2, "1 fix to `c.cl`");
    assert_eq!(["a.cl", "b.cl", "c.cl"].map(|name| folder.read(name) == RED.as_bytes()), [true, true, false]);
}

/// The source includes a named pipe, which holds the check up until the source has been swapped.
#[test]
#[cfg(unix)]
fn a_file_that_changes_during_the_run_is_left_alone() {
    use std::fs::File;

    let folder = Folder::new();
    let pipe = folder.write("a.cl", format!("#include \"pipe\"\n{RED}")).path("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let saved = "// Saved later, with an old time stamp.\nfloat red(float4 c) { return 0; }\n";
    let child = folder.command("check --fix a.cl").spawn().unwrap();
    let writer = File::create(&pipe).unwrap();
    let file = File::options().write(true).open(folder.write("a.cl", saved).path("a.cl")).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    drop(writer);
    crate::Ran::from(child.wait_with_output().unwrap()).says(2, "it changed after it was read");
    assert_eq!(folder.read("a.cl"), saved.as_bytes());
}
