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
    barrier(CLK_LOCAL_MEM_FENCE);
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

const REQUESTS: [&str; 11] = [
    "codeAction",
    "completion",
    "definition",
    "documentHighlight",
    "documentSymbol",
    "hover",
    "prepareRename",
    "references",
    "rename",
    "semanticTokens/full",
    "signatureHelp",
];

/// Any place between two characters, except within a CRLF, which has no position.
fn random_offset(rng: &mut Rng, text: &str, within: std::ops::RangeInclusive<usize>) -> usize {
    let at = text.floor_char_boundary(rng.usize(within));
    at - usize::from(text[..at].ends_with('\r') && text[at..].starts_with('\n'))
}

fn ask_everything(editor: &mut Editor, rng: &mut Rng, name: &str, text: &str, is_utf8: bool) {
    for method in REQUESTS {
        let anywhere = json!({ "line": rng.u32(..20), "character": rng.u32(..120) });
        let at = if rng.u8(..5) == 0 {
            anywhere
        } else {
            position(&text[..random_offset(rng, text, 0..=text.len())], is_utf8)
        };
        let params = json!({
            "textDocument": { "uri": editor.uri(name) }, "position": at, "range": { "start": at, "end": at }, "newName": "größer",
            "context": { "includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false },
        });
        if let Err(error) = editor.request(&format!("textDocument/{method}"), params) {
            assert!(method.to_lowercase().contains("rename") && error["code"] == -32803, "{method}: {error}\n{text}");
        }
    }
    editor.request("workspace/symbol", json!({ "query": "e" })).unwrap();
    editor.request("clspir/status", json!({ "uri": editor.uri(name) })).unwrap();
}

/// The file, line and code of each finding of `check` on a folder with these files.
fn checked(files: &[(&str, String)]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let mut command = Command::new(env!("CARGO_BIN_EXE_clspir"));
    let output = command.args(["check", "--format=short", "a.cl"]).current_dir(&folder).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let finding = |line: &str| {
        let [file, line, _, rest] = line.splitn(4, ':').collect::<Vec<_>>().try_into().ok()?;
        Some(format!("{file}:{line} {}", rest.split_once('[')?.1.split_once([']', ','])?.0))
    };
    let mut found: Vec<_> = printed.lines().filter_map(finding).collect();
    found.sort();
    found.dedup();
    found
}

fn published(editor: &mut Editor, names: [&str; 2]) -> Vec<String> {
    let mut found = Vec::new();
    for name in names {
        for diagnostic in editor.published.get(&editor.uri(name)).map_or(&[][..], |params| list(&params["diagnostics"]))
        {
            let line = diagnostic["range"]["start"]["line"].as_u64().unwrap() + 1;
            found.push(format!("{name}:{line} {}", diagnostic["code"].as_str().unwrap()));
        }
    }
    found.sort();
    found.dedup();
    found
}

#[test]
fn random_edits_and_requests() {
    let seeds = std::env::var("SEEDS").map_or(16, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let (rng, is_utf8, ending) = (&mut Rng::with_seed(seed), seed % 2 == 0, ["\n", "\r\n"][seed as usize / 2 % 2]);
        let mut files = [("a.cl", KERNEL), ("h.h", HEADER)].map(|(name, text)| (name, text.replace('\n', ending)));
        let encodings = json!({ "general": { "positionEncodings": [if is_utf8 { "utf-8" } else { "utf-16" }] } });
        let mut editor = Editor::with_capabilities(&[("a.cl", &files[0].1), ("h.h", &files[1].1)], encodings);
        files.iter().for_each(|(name, text)| editor.set(name, text));
        for _ in 0..12 {
            let (name, text) = &mut files[usize::from(rng.u8(..4) == 0)];
            ask_everything(&mut editor, rng, name, text, is_utf8);
            let edit = |_| {
                // The first line stays, so that the header is always part of the kernel.
                let start = random_offset(rng, text, 20.min(text.len())..=text.len());
                let most = start + rng.choice([0, 0, 3, 20]).unwrap();
                let end = random_offset(rng, text, start..=most).max(start);
                let range =
                    json!({ "start": position(&text[..start], is_utf8), "end": position(&text[..end], is_utf8) });
                let piece = rng.choice(PIECES).unwrap();
                text.replace_range(start..end, piece);
                json!({ "range": range, "text": piece })
            };
            editor.change(name, (0..2).map(edit).collect());
        }
        // Quick fixes wait for the diagnostics, so after them both files are settled.
        files.iter().for_each(|(name, text)| ask_everything(&mut editor, rng, name, text, is_utf8));
        assert_eq!(published(&mut editor, ["a.cl", "h.h"]), checked(&files), "seed {seed}: {files:?}");
    }
}
