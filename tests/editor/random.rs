//! Random edits with every request in between. Nothing may crash, and the diagnostics must be those of `check`.

use fastrand::Rng;

use super::*;

const HEADER: &str = "\
// Größen 😀
#define TILE 8
#define AT(p, i) (p)[(i) * TILE]
#define NAME(n) value_##n
typedef struct Cell { float4 colour; union { int id; uint bits; }; } Cell;
enum Mode { FAST = 1, EXACT };
";

const KERNEL: &str = "\
#include \"h.h\"
constant float weights[] = { 0.25f, 0.5f }; /* naïve 😀 */
static float4 mix2(Cell a, global const Cell *b) { return clamp(a.colour.wzyx + b->colour, 0.0f, weights[1]); }
#if TILE > 8
#error größer
#endif
kernel void blur(global Cell *cells, image2d_t image, enum Mode mode) {
    local float tile[TILE];
    int NAME(1) = get_local_id(0), größe = sizeof(Cell);
    for (int i = 0; i < größe; i++) { /* 😀 */ tile[value_1] = read_imagef(image, (int2)(i, 0)).x; }
    if (value_1 < 2) barrier(CLK_LOCAL_MEM_FENCE);
    if (mode == FAST) goto done;
    AT(cells, value_1).colour = mix2((Cell){ .id = 1 }, cells) * tile[0];
done:
    printf(\"é %d\\n\", cells->id);
}
";

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "", "", "", ".", "->", "(", ")", "{", "}", "[", "]", ",", ";", "\"", "'", "/*", "*/", "//", "#", "\\\n", "\n", "\r\n", "\r",
    " ", "é", "😀", "\u{feff}", "1", "x", "tile", "cells", "TILE", "AT(", "clamp(", "struct ", "goto ", "int y = 0;", "\n#if 0\n",
    "\n#else\n", "\n#endif\n", "\n#define x ", "\n#include \"h.h\"\n", "__attribute__", "typedef ", "enum {", "##", "=",
];

/// Only the check of a folder looks for kernels that nothing compiles.
const NEVER_COMPILED: &str = "W0832";

pub const REQUESTS: &[&str] = &[
    "codeAction",
    "codeLens",
    "completion",
    "definition",
    "documentHighlight",
    "documentLink",
    "documentSymbol",
    "foldingRange",
    "hover",
    "inlayHint",
    "prepareCallHierarchy",
    "prepareRename",
    "references",
    "rename",
    "semanticTokens/full",
    "signatureHelp",
    "typeDefinition",
];

/// The nearest place at or before `offset` that has a position: not within a character or a CRLF.
fn snap(text: &str, offset: usize) -> usize {
    let at = text.floor_char_boundary(offset);
    at - usize::from(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
}

fn ask_everything(editor: &mut Editor, rng: &mut Rng, name: &str, text: &str, is_utf8: bool) {
    for method in REQUESTS {
        let anywhere = json!({ "line": rng.u32(..20), "character": rng.u32(..120) });
        let at = if rng.u8(..5) == 0 {
            anywhere.clone()
        } else {
            position(&text[..snap(text, rng.usize(..=text.len()))], is_utf8)
        };
        let params = json!({
            "textDocument": { "uri": editor.uri(name) }, "position": at, "range": { "start": at, "end": anywhere }, "newName": "größer",
            "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false },
        });
        match editor.request(&format!("textDocument/{method}"), params) {
            Ok(items) if *method == "prepareCallHierarchy" && !items.is_null() => {
                for method in ["callHierarchy/incomingCalls", "callHierarchy/outgoingCalls"] {
                    editor.request(method, json!({ "item": items[0] })).unwrap();
                }
            }
            Ok(_) => {}
            Err(error) => assert!(
                method.to_lowercase().contains("rename") && error["code"] == -32803,
                "{method}: {error}\n{text}"
            ),
        }
    }
    editor.request("workspace/symbol", json!({ "query": "e" })).unwrap();
    editor.request("clspir/status", json!({ "uri": editor.uri(name) })).unwrap();
}

/// What `check` finds in a folder with these files.
fn checked(files: &[(&str, String)], is_utf8: bool) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_clspir"));
    let output = command.args(["check", "--format=json", "."]).current_dir(&folder).output().unwrap();
    let describe = |finding: &Value| {
        let place = &finding["place"];
        let (name, text) = files.iter().find(|(name, _)| place["path"].as_str().unwrap().ends_with(name)).unwrap();
        let at = |end: &str| position(&text[..snap(text, place[end]["offset"].as_u64().unwrap() as usize)], is_utf8);
        let range = json!({ "start": at("start"), "end": at("end") });
        summary(name, &range, finding["severity"] == "error", finding)
    };
    let report: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
        assert!(String::from_utf8_lossy(&output.stderr).contains("no source file"), "{output:?}");
        json!({ "findings": [] })
    });
    let mut found: Vec<_> =
        list(&report["findings"]).iter().filter(|it| it["code"] != NEVER_COMPILED).map(describe).collect();
    found.sort();
    found
}

fn published(editor: &mut Editor, names: &[&str]) -> Vec<String> {
    let mut found = Vec::new();
    for name in names {
        found.extend(editor.diagnostics(name).iter().map(|it| summary(name, &it["range"], it["severity"] == 1, it)));
    }
    // The server names files in full.
    found.iter_mut().for_each(|summary| *summary = summary.replace(editor.path("").to_str().unwrap(), ""));
    found.sort();
    found
}

fn summary(name: &str, range: &Value, is_error: bool, found: &Value) -> String {
    let message = found["message"].as_str().unwrap().lines().next().unwrap();
    format!("{name} {range} {is_error} {} {message}", found["code"])
}

/// The first line stays, so that the header is always part of the kernel.
fn edit_randomly(editor: &mut Editor, rng: &mut Rng, name: &str, text: &mut String, is_utf8: bool) {
    let edit = |_| {
        let start = snap(text, rng.usize(20.min(text.len())..=text.len()));
        let limit = start + rng.choice([0, 0, 3, 20]).unwrap();
        let end = snap(text, rng.usize(start..=limit)).max(start);
        let range = json!({ "start": position(&text[..start], is_utf8), "end": position(&text[..end], is_utf8) });
        let piece = rng.choice(PIECES).unwrap();
        text.replace_range(start..end, piece);
        json!({ "range": range, "text": piece })
    };
    editor.change(name, (0..2).map(edit).collect());
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(12, |count| count.parse().unwrap())
}

#[test]
fn random_edits_and_requests_in_host_files() {
    for seed in seeds() {
        let (rng, code) = (&mut Rng::with_seed(seed), KERNEL.replace("#include \"h.h\"\n", HEADER));
        let (name, mut text) = match seed % 4 {
            0 => ("a.py", format!("import pyopencl as cl\nSOURCE = r'''{code}'''\n")),
            1 => ("a.rs", format!("use ocl::ProQue as Queue;\nconst SOURCE: &str = {code:?};\n")),
            2 => ("a.opencl", format!("// Wrapped in a literal.\nR\"CL(\n{code})CL\"\n")),
            _ => {
                let lines: String = code.split_inclusive('\n').map(|line| format!("{line:?}\n")).collect();
                ("a.c", format!("#include <CL/opencl.h>\nconst char *source =\n{lines};\n"))
            }
        };
        let mut editor = Editor::new(&[]);
        editor.set(name, &text);
        for _ in 0..rng.u8(1..6) {
            edit_randomly(&mut editor, rng, name, &mut text, false);
            ask_everything(&mut editor, rng, name, &text, false);
        }
        assert_eq!(published(&mut editor, &[name]), checked(&[(name, text.clone())], false), "seed {seed}: {text}");
    }
}

#[test]
fn random_edits_and_requests() {
    for seed in seeds() {
        let (rng, is_utf8, ending) = (&mut Rng::with_seed(seed), seed % 2 == 0, ["\n", "\r\n"][seed as usize / 2 % 2]);
        let mut files = [("a.cl", KERNEL), ("h.h", HEADER)].map(|(name, text)| (name, text.replace('\n', ending)));
        let encodings = json!({ "general": { "positionEncodings": [if is_utf8 { "utf-8" } else { "utf-16" }] } });
        let mut editor = Editor::with_capabilities(&[("a.cl", &files[0].1), ("h.h", &files[1].1)], encodings);
        files.iter().for_each(|(name, text)| editor.set(name, text));
        // Few edits leave warnings and lints to compare, and many leave only errors.
        for _ in 0..rng.u8(1..14) {
            let (name, text) = &mut files[usize::from(rng.u8(..4) == 0)];
            ask_everything(&mut editor, rng, name, text, is_utf8);
            edit_randomly(&mut editor, rng, name, text, is_utf8);
        }
        // Quick fixes wait for the diagnostics, so after them both files have been checked.
        files.iter().for_each(|(name, text)| ask_everything(&mut editor, rng, name, text, is_utf8));
        let (ours, theirs) = (published(&mut editor, &["a.cl", "h.h"]), checked(&files, is_utf8));
        assert_eq!(ours, theirs, "seed {seed}: {files:?}");
    }
}
