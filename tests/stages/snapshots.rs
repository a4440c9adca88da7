//! The whole IR of the sources in `snapshots/`, once for each `// options:` line, or else with the defaults.
//!
//!     BLESS=1 cargo test --test stages snapshots
//!
//! rewrites the `.out` files. Read their diff: it is the effect of a change to lowering.

use std::{env, fs};

#[test]
fn the_ir_is_as_recorded() {
    let paths = fs::read_dir("tests/stages/snapshots").unwrap().map(|entry| entry.unwrap().path());
    let sources: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "cl")).collect();
    assert!(!sources.is_empty());
    for path in sources {
        let source = fs::read_to_string(&path).unwrap();
        let mut options: Vec<_> = source.lines().filter_map(|line| line.strip_prefix("// options: ")).collect();
        options.extend(options.is_empty().then_some("--target=spir64"));
        let module = |options: &&str| format!(";;; {options}\n{}", crate::text(options, &source));
        let (found, path) = (options.iter().map(module).collect::<Vec<_>>().join("\n"), path.with_extension("out"));
        if env::var_os("BLESS").is_some() {
            fs::write(&path, &found).unwrap();
        }
        let recorded = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let changes = diffy::create_patch(&recorded, &found);
        assert!(recorded == found, "{} differs; `BLESS=1` accepts this:\n{changes}", path.display());
    }
}
