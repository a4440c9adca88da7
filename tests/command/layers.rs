//! A module imports only from those before it, and the core does no I/O.

use std::fs;

/// `api` stands for the items at the crate's root.
const ORDER: &[&str] = &[
    "base",
    "source",
    "diagnostic",
    "context",
    "target",
    "options",
    "lex",
    "preprocess",
    "syntax",
    "types",
    "ir",
    "builtins",
    "hir",
    "sema",
    "lower",
    "analysis",
    "lint",
    "emit",
    "fix",
    "driver",
    "report",
    "api",
    "ide",
    "host",
    "layer",
    "project",
    "lsp",
    "cli",
    "c_api",
];

fn may_import(user: &str, used: &str) -> bool {
    let rank = |module| ORDER.iter().position(|&known| known == module).unwrap_or_else(|| panic!("rank `{module}`"));
    match user {
        "ir" => ["base", "source", "ir"].contains(&used),
        "emit" => ["base", "source", "ir", "emit"].contains(&used),
        _ => rank(used) <= rank(user),
    }
}

/// The top module, path and text of each source file, less its tests.
fn sources() -> impl Iterator<Item = (String, String, String)> {
    let paths = ignore::Walk::new("src").map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    paths.filter_map(|path| {
        let module = path.with_extension("").iter().nth(1)?.to_str()?.to_owned();
        let is_test = path.with_extension("").iter().any(|part| part == "tests");
        let code = fs::read_to_string(&path).unwrap().split("#[cfg(test)]\nmod tests {").next()?.to_owned();
        (!is_test && module != "lib" && module != "main").then(|| (module, path.display().to_string(), code))
    })
}

#[test]
fn imports_point_one_way() {
    for (module, path, code) in sources() {
        for rest in code.split("crate::").skip(1) {
            let list = rest.strip_prefix('{').and_then(|list| list.split(';').next());
            let paths = list.map_or(vec![rest], |list| list.split(',').map(str::trim).collect());
            let heads = paths.iter().filter_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next());
            for used in heads.filter(|head| ORDER.contains(head)) {
                assert!(may_import(&module, used), "{path} imports `{used}`");
            }
        }
    }
}

#[test]
fn projects_reach_the_disk_only_through_the_file_provider() {
    for (_, path, code) in sources().filter(|(module, ..)| module == "project") {
        for door in ["std::fs", "std::env", ".exists()", ".is_dir()", ".is_file()", "canonicalize", "WalkBuilder"] {
            assert!(!code.contains(door), "{path} uses `{door}`");
        }
    }
}

#[test]
fn the_core_does_no_io() {
    for (_, path, code) in sources().filter(|(module, ..)| may_import("ide", module)) {
        for door in ["std::fs", "std::env", "std::process", "println!", "stdout()", "stderr()", "static mut"] {
            assert!(
                !code.lines().any(|line| line.contains(door) && !line.trim_start().starts_with("//")),
                "{path} uses `{door}`"
            );
        }
    }
}
