//! Each rule is unique, tested, documented, and true to its examples.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use clspir::internals::diagnostic::{Level, Rule};
use clspir::internals::driver::rules;
use libtest_mimic::{Failed, Trial};

use super::{annotations, diagnostics, expect_file, header, read, run};

pub fn trials(files: &[PathBuf]) -> Vec<Trial> {
    let files = files.to_vec();
    let mut trials = vec![
        Trial::test("rules::codes_are_unique", codes_are_unique),
        Trial::test("rules::each_has_a_ui_test", move || each_has_a_ui_test(&files)),
        Trial::test("rules::manual_is_current", || expect_file("docs/diagnostics.md".into(), &manual())),
    ];
    trials.extend(rules().map(|rule| Trial::test(format!("rules::{}::{}", rule.code, rule.name), || examples(rule))));
    trials
}

fn codes_are_unique() -> Result<(), Failed> {
    let mut seen = BTreeSet::new();
    none("used twice", rules().filter(|rule| !seen.insert(rule.code)))
}

fn each_has_a_ui_test(files: &[PathBuf]) -> Result<(), Failed> {
    let is_test_of = |path: &PathBuf, rule: &Rule| {
        path.file_stem().is_some_and(|stem| stem == rule.name.trim_start_matches('#'))
            && annotations(&read(path)).iter().any(|&(_, code)| code == rule.code)
    };
    let untested = rules().filter(|rule| !files.iter().any(|path| is_test_of(path, rule)));
    none("no `ui-tests/STAGE/RULE-NAME.cl` expects it", untested)
}

fn none(fault: &str, rules: impl Iterator<Item = &'static Rule>) -> Result<(), Failed> {
    let names: Vec<_> = rules.map(|rule| format!("{} {}", rule.code, rule.name)).collect();
    if names.is_empty() { Ok(()) } else { Err(format!("{fault}: {}", names.join(", ")).into()) }
}

fn examples(rule: &Rule) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("example.cl");
    let command = header(rule.bad, "command").unwrap_or("check");
    let switch = Vec::from_iter((rule.default_level() == Level::Off).then(|| format!("-W{}", rule.name)));
    let report = |source: &str| fs::write(&path, source).map(|()| run(&path, command, &switch))?;
    let (bad, good) = (report(rule.bad)?, report(rule.good)?);
    if !diagnostics(&bad, "").iter().any(|found| found.code == rule.code) {
        return Err(format!("the bad example does not trigger it:\n{}\n{bad}", rule.bad).into());
    }
    if good.lines().all(|line| line.starts_with("clspir: ")) {
        Ok(())
    } else {
        Err(format!("the good example is not clean:\n{good}").into())
    }
}

fn manual() -> String {
    let mut sorted: Vec<_> = rules().collect();
    sorted.sort_by_key(|rule| rule.code);
    let pages: String =
        sorted.iter().map(|rule| format!("\n## {}", clspir::internals::report::explain(rule))).collect();
    format!(
        "# Diagnostics\n\n<!-- Written by `BLESS=1 cargo test --test ui` from each stage's rules.rs. -->\n\n\
         `clspir explain CODE` prints one of these entries. [options.md](options.md#warnings) has the `-W` options.\n\
         {pages}"
    )
}
