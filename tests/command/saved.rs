//! Files as people save them, and words as they paste them.

use super::{Folder, Ran};

const SOURCE: &str = "// café\nkernel void k(global int *p) {\n    *p = /* ü */ N + missing;\n}\n";
const CONFIG: &str = "# café\noptions = [\n    '-D N=4', # ü\n]\n";

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

#[test]
fn each_form_gives_the_clean_files_result() {
    let forms: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace(" *p", "\t*p").replace("    ", "\t").trim_end().into(),
        latin1,
    ];
    for (index, form) in forms.into_iter().enumerate() {
        let folder = Folder::new();
        folder.write("é t/a ü.cl", form(&SOURCE.replace("    *p", " *p"))).write("é t/clspir.toml", form(CONFIG));
        let ran = Ran::from(folder.command("check --format=short").arg("é t/a ü.cl").output().unwrap());
        assert_eq!(
            ran.says(1, "é t/a ü.cl:3:19: error: undeclared identifier `missing`").stderr.matches("error").count(),
            1,
            "{index}"
        );
    }
}

#[test]
fn another_encoding_is_named() {
    let folder = Folder::new();
    for mark in ["", "\u{feff}"] {
        folder.write("a.cl", utf16(&format!("{mark}{SOURCE}"))).run("check a.cl").says(1, "UTF-16");
        folder.write("a.json", utf16(&format!("{mark}{{}}"))).run("features --device=a.json").says(2, "UTF-16");
        folder.write("sub/a.cl", SOURCE).write("sub/clspir.toml", utf16(&format!("{mark}{CONFIG}")));
        folder.run("check sub").says(2, "UTF-16");
        for name in ["c/host.cpp", "python/host.py"] {
            folder.write(name, utf16(&format!("{mark}source = \"kernel void k() {{}}\";")));
            folder.run(&format!("check {}", name.split('/').next().unwrap())).says(1, "UTF-16");
        }
        folder.write("other/a.cl", crate::GOOD).write("other/resource.h", utf16(&format!("{mark}#define ICON 1")));
        folder.write("other/run.cpp", utf16(&format!("{mark}// Runs the kernel void k().\nint main() {{}}")));
        folder.run("check other").says(0, "checked 1 file");
    }
    folder
        .write("clspir.toml", latin1("\noptions = '-I #é'"))
        .run("check good.cl")
        .says(2, ":2: this file is not UTF-8");
}

#[test]
fn a_comment_whose_last_character_ends_in_a_backslash_byte_is_reported() {
    // One character each of Shift-JIS, GBK and Big5.
    for character in [b"\x95\x5c", b"\xd5\x5c", b"\xb3\x5c"] {
        for line_end in ["\n", "\r\n"] {
            let source = [b"// ", &character[..], line_end.as_bytes(), b"constant int a = 1;\n"].concat();
            Folder::new().write("a.cl", source).run("check a.cl").says(0, "W0102").says(0, "half of a character");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_include_that_only_windows_would_find_is_explained() {
    let folder = Folder::new();
    folder.write("lib/Common/Types.h", "");
    let check = |name: &str| folder.write("a.cl", format!("#include {name}\n")).run("check -I lib a.cl");
    check("<common/types.h>").says(1, "differs in letter case: write `<Common/Types.h>`");
    check(r#""lib\Common\Types.h""#).says(1, r#"only on Windows: write `"lib/Common/Types.h"`"#);
    check(r#""..\\LIB\\common\\TYPES.H""#).says(1, "letter case, and a backslash").says(1, "../lib/Common/Types.h");
    check("<common/other.h>").says(1, "with `-I`");
}

#[test]
fn a_pasted_character_is_named() {
    let folder = Folder::new();
    folder.run("check –DN=4 good.cl").says(2, "write `-` for the typographic dash (U+2013)");
    folder.write("–.cl", "").run("check –.cl").bytes();
    let configs =
        [("options = “-DN”", "quote"), ("options =\u{a0}'-DN'", "no-break space"), ("options = '–w'", "dash")];
    for (config, cause) in configs {
        folder.write("clspir.toml", config).run("check good.cl").says(2, cause);
    }
}

#[test]
fn a_fault_in_a_pragma_string_is_shown_at_the_string() {
    let folder = Folder::new();
    folder.write("a.cl", b"_Pragma(\"\xff\xff\0\")").run("check --format=short a.cl").says(0, "a.cl:1:9: warning");
}
