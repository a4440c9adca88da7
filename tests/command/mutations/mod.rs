//! Whatever the checker accepts can be lowered, verified and written, and nothing that it refuses makes it panic.
//!
//! Each source is changed step by step, and a change is kept if the result still builds, so that the programs drift
//! far from what anyone would write. `MUTATIONS` gives the number of steps, `SEED` the seed, and `SOURCES` a folder.

mod host;
mod mutate;
mod verdict;

use std::{env, fs};

use clspir::Compiler;
use mutate::{OPTIONS, mutate};

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().unwrap())
}

#[test]
fn changed_programs_get_a_verdict() {
    let mut random = fastrand::Rng::with_seed(setting("SEED", 1));
    let folders = env::var("SOURCES")
        .map_or(vec!["tests/runtimes".to_owned(), "ui-tests/lint".to_owned()], |folder| vec![folder]);
    let walks = folders.iter().flat_map(|folder| ignore::WalkBuilder::new(folder).sort_by_file_name(Ord::cmp).build());
    let paths = walks
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "cl"));
    let (mut built, mut crashes) = (0, Vec::new());
    for path in paths {
        let (mut text, options) = (fs::read(path).unwrap(), random.choice(OPTIONS).unwrap());
        let compiler = Compiler::new(options).unwrap();
        for _ in 0..setting("MUTATIONS", 12) {
            let Some(changed) = mutate(&text, &mut random) else { continue };
            match compiler.build("changed.cl", changed.clone()) {
                Ok(compilation) if compilation.output.is_some() => (text, built) = (changed, built + 1),
                Ok(compilation) => assert!(compilation.has_errors()),
                Err(error) => {
                    crashes.push(format!("// {error}\n// options: {options}\n{}", String::from_utf8_lossy(&changed)));
                    break;
                }
            }
        }
    }
    assert!(crashes.is_empty(), "{}", crashes.join("\n"));
    assert!(built >= 20, "only {built} changed programs were valid");
}

#[test]
fn changed_host_files_get_a_verdict() {
    let hosts = [
        (
            "a.cpp",
            "#define S(...) #__VA_ARGS__\n#define T \"typedef int t;\\n\" \\\n \"\\x20\"\n// clspir: allow(comment)\nvoid f() {\n\
                   std::string s = T R\"x(kernel void k(global t *p) {\n#if A > 1\nM(p);\n#endif\n)x\" + S(*p = 1 +;) + n;\n\
                   s += \"}\"\n#ifdef B\n\"%d\"\n#endif\n;\ncl::Program p(c, s); p.build(\"-DA=2\"); }",
        ),
        (
            "a.py",
            "# clspir: allow(comment)\nA = '''\n% if x:\n${y}\n% endif\n'''\n\
                  s = A + f'kernel void k(global {t}4 *p) {{\\n*p = %(n)d +; }}' % v\ncl.Program(c, '\\n'.join([s])).build(['-DN'])",
        ),
        (
            "a.rs",
            "fn f() { let s = format!(r#\"kernel void k(global {} *p) {{ *p = 1 +; }}\"#, \"\\u{e9}\\\n \");\n\
                  Program::builder().src(s).cmplr_def(\"N\", 1).build(&c); }",
        ),
    ];
    let (mut random, mut findings) = (fastrand::Rng::with_seed(setting("SEED", 1)), 0);
    for (name, text) in hosts.repeat(setting("MUTATIONS", 12) as usize) {
        let mut text = text.as_bytes().to_vec();
        for _ in 0..6 {
            let (at, byte) = (random.usize(..=text.len()), *random.choice(b"\"'\\{}%$#()\n\r\x1a\xff").unwrap());
            match random.u8(..4) {
                0 => text.insert(at, byte),
                1 => _ = text.drain(at..text.len().min(at + random.usize(..20))),
                _ => text = mutate(&text, &mut random).unwrap_or(text),
            }
            findings += host::check_host_file(name, &text);
        }
    }
    assert!(findings >= 20, "only {findings} findings");
}
