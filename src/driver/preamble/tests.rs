use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;

use super::Preambles;
use crate::driver::{self, Built, Encoding, FrontEnd, Settings, Source};
use crate::report::{self, Finding};
use crate::source::MemoryFiles;

const HEADERS: &[(&str, &[&str])] = &[
    ("a.h", &["#ifndef A\n#define A\ntypedef float real;\nreal twice(real x) { return x * SCALE; }\n#endif\n"]),
    ("b.h", &["#pragma once\nconstant int b = __LINE__ + __COUNTER__;", "constant int b = 1.5;\n", "int b( {"]),
    ("c.h", &["#include \"a.h\"\n#define SCALE 3\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n", ""]),
    ("base.h", &["constant char base[] = __BASE_FILE__;\n", "constant char base[] = __FILE__;\n"]),
    ("open.h", &["#include \"b.h\"\nconstant int open[] = { 1,\n", "void indented() {\n    }\n"]),
    ("inc/only.h", &["#define ONLY 1 /* /* */\n", "#warning only\nconstant int only = SCALE;\n"]),
];

const DIRECTIVES: &[&str] = &[
    "#include \"a.h\"",
    "#include \"a.h\"",
    "#include \"b.h\" // why",
    "#include \"c.h\"",
    "#include \"base.h\"",
    "#include \"open.h\"",
    "#include \"only.h\"",
    "#define NAME \"b.h\"\n#include NAME",
    "#define SCALE 2",
    "#define SCALE \\\n missing",
    "#undef SCALE",
    "#ifndef GUARD\n#define GUARD_\n#include \"c.h\"\n#endif",
    "#if 0\n#include \"none.h\"\n#else\n#include \"a.h\"\n#endif",
    "#if __LINE__ > 3\n#define SCALE 4\n#endif",
    "#if __has_include(\"late.h\")\n#define SCALE 5\n#endif",
    "#ifdef SCALE",
    "#line 50 \"other.cl\"",
    "#pragma OPENCL FP_CONTRACT OFF",
    "#pragma clang diagnostic ignored \"-Wmacro-redefined\"",
    "#warning leading",
];

const GAPS: &[&str] = &["", "", "", "\n", "  ", "// note\n", "/* a\n b */ ", "\r\n", "/* é */", "/* /* */\n"];

const BODIES: &[&str] = &[
    "",
    "kernel void k(global int *p) { *p = __LINE__ + __COUNTER__; printf(__FILE__); }\n",
    "kernel void k(global float *p) { *p = SCALE; }",
    "#define SCALE 7\nkernel void k(global half *p) { half h = *p; }\n",
    "typedef int real;\n#endif\n",
    "2 };\n#include \"b.h\"\n",
];

fn source(path: &str, text: String) -> Source {
    Source { path: Path::new(path).into(), text: Arc::new(text.into()), origin: None }
}

fn settings(options: &str) -> Settings {
    Settings::new(&options.parse().unwrap()).unwrap()
}

fn visible(Built { checked, output }: Built) -> (Vec<Finding>, Option<String>, Vec<Arc<Path>>) {
    let findings = report::findings(&checked.log);
    let paths = checked.log.cx.sources.files().map(|(_, file)| file.path.clone()).collect();
    (findings, output.map(|output| String::from_utf8(output.bytes).unwrap()), paths)
}

thread_local!(static STARTS: Cell<usize> = const { Cell::new(0) });

fn counted_start(settings: &Settings) -> FrontEnd {
    STARTS.set(STARTS.get() + 1);
    FrontEnd::new(settings)
}

#[test]
fn sharing_changes_nothing() {
    let all_settings =
        ["-g --target=spirv64 -Iinc -DSCALE=2", "-Iinc -Wall", "-Iinc -include c.h -ferror-limit=1"].map(settings);
    let (mut runs, mut outputs) = (0, 0);
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let mut pick = |texts: &[&'static str]| *rng.choice(texts).unwrap();
        let mut files = MemoryFiles::default();
        HEADERS.iter().for_each(|(path, texts)| files.insert(path, pick(texts)));
        let mut leading: Vec<_> = (0..4).map(|_| pick(DIRECTIVES)).collect();
        let (preambles, mut rng) = (Preambles::new(counted_start, 100 << 10), Rng::with_seed(!seed));
        let usual = rng.choice(&all_settings).unwrap();
        for _ in 0..12 {
            match rng.u8(..12) {
                0..3 => leading[rng.usize(1..4)] = rng.choice(DIRECTIVES).unwrap(),
                3 => {
                    let (path, texts) = rng.choice(HEADERS).unwrap();
                    files.insert(path, *rng.choice(*texts).unwrap());
                }
                4 => files.insert(rng.choice(["late.h", "only.h"]).unwrap(), "constant int shadow = 1;"),
                _ => {}
            }
            let mut text = if rng.u8(..8) == 0 { "\u{feff}".to_owned() } else { String::new() };
            for line in leading[..rng.usize(2..=4)].iter().flat_map(|lines| lines.split_inclusive('\n')) {
                text.extend([
                    if text.ends_with("\\\n") { "" } else { rng.choice(GAPS).unwrap() },
                    line.trim_end(),
                    "\n",
                ]);
            }
            text += rng.choice(BODIES).unwrap();
            let first =
                (seed % 4 == 0).then(|| source("first.cl", format!("constant int first = {};", rng.u8(..9) / 8)));
            let last =
                source(rng.choice(["x.cl", "y.cl", "longer.cl", "x.cl", "y.cl", "./x.cl"]).unwrap(), text.clone());
            let sources: Vec<_> = first.into_iter().chain([last]).collect();
            let settings = if rng.u8(..8) == 0 { rng.choice(&all_settings).unwrap() } else { usual };

            let fresh = visible(driver::build(Encoding::Text, settings, &sources, &files).unwrap());
            assert_eq!(
                visible(preambles.front_end(settings, &sources, &files).build(Encoding::Text, &files)),
                fresh,
                "{seed}:\n{text}"
            );
            (runs, outputs) = (runs + 1, outputs + usize::from(fresh.1.is_some()));
        }
    }
    assert!(STARTS.get() < runs * 3 / 4 && outputs > runs / 10, "{} starts, {outputs} outputs", STARTS.get());
}

#[test]
fn a_common_beginning_is_read_once() {
    let mut files = MemoryFiles::default();
    for name in ["common", "left", "right"] {
        files.insert(format!("{name}.h"), format!("#ifndef {name}_h\n#define {name}_h\nvoid {name}() {{}}\n#endif\n"));
    }
    let (preambles, settings) = (Preambles::new(counted_start, 1 << 20), settings(""));
    for (name, comment) in [("left", "// one"), ("right", "/* another */\n"), ("left", "")] {
        let text = format!("{comment}\n#define ON\n#ifdef ON\n#include \"common.h\"\n#include \"{name}.h\"\n#endif\n");
        let checked = preambles.front_end(&settings, &[source(name, text)], &files).check(&files);
        assert_eq!((checked.log.diagnostics.len(), checked.unit.functions.len()), (0, 2));
    }
    assert_eq!((STARTS.get(), preambles.lock().len()), (1, 3));
}

#[test]
fn small_headers_after_a_large_one_share_one_preamble() {
    let mut files = MemoryFiles::default();
    files.insert("large.h", " ".repeat(10_000));
    files.insert("small.h", " ".repeat(20));
    let text = format!("#include \"large.h\"\n{}#define N 1\n", "#include \"small.h\"\n".repeat(3));
    let preambles = Preambles::new(FrontEnd::new, 1 << 20);
    preambles.front_end(&settings(""), &[source("a.cl", text)], &files);
    assert!(preambles.lock().iter().map(|preamble| preamble.directives).filter(|&count| count > 0).eq([4, 1]));
}

#[test]
fn in_their_order_sources_need_no_budget() {
    let mut files = MemoryFiles::default();
    files.insert("a.h", "void f() {}");
    let text = |number| format!("// {number}\n#define N {}\n#include \"a.h\"\n#define M {number}\n", number % 3);
    let mut sources: Vec<_> = (0..20).map(|number| source("a.cl", text(number))).collect();
    sources.sort_by_key(|source| Preambles::order(&source.text));
    let (preambles, settings) = (Preambles::new(counted_start, 0), settings(""));
    sources.into_iter().for_each(|source| _ = preambles.front_end(&settings, &[source], &files));
    assert_eq!(STARTS.get(), 3);
}

#[test]
fn threads_with_large_headers_do_not_evict_each_others() {
    let mut files = MemoryFiles::default();
    files.insert("a.h", format!("void f() {{}}{}", " ".repeat(10 * super::MIN_WEIGHT)));
    let (preambles, settings) = (Preambles::new(counted_start, super::MIN_WEIGHT).for_threads(2), settings(""));
    for thread in [0, 1, 0, 1] {
        preambles.front_end(&settings, &[source("a.cl", format!("#define N {thread}\n#include \"a.h\"\n"))], &files);
    }
    assert_eq!(STARTS.get(), 2);
}

#[test]
fn what_is_kept_stays_within_the_budget() {
    let mut files = MemoryFiles::default();
    files.insert("a.h", "void f() {}");
    let (preambles, settings) = (Preambles::new(FrontEnd::new, 4 * super::MIN_WEIGHT), settings(""));
    for number in 0..20 {
        let sources = [source("a.cl", format!("#define N {number}\n#include \"a.h\"\n"))];
        preambles.front_end(&settings, &sources, &files).check(&files);
    }
    assert_eq!(preambles.lock().len(), 4);
}
