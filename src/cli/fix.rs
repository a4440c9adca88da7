//! `clspir check --fix` and `--diff`

use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::SystemTime;

use similar::TextDiff;

use super::disk::Disk;
use super::{Failure, console, output};
use crate::base::OrderedMap;
use crate::project::{Report, Workspace};
use crate::report::{Finding, Fix, apply_fixes};
use crate::source::{FileProvider, Text};

#[derive(Debug, Default, PartialEq, clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// Apply the fixes that keep the meaning, and report what is left
    #[arg(long)]
    fix: bool,
    /// Print those fixes as a patch instead, and exit with 1 if there are any
    #[arg(long, conflicts_with = "fix")]
    diff: bool,
}

impl Arguments {
    /// Runs `check` of `paths`, and again after fixing. Also tells whether a patch was printed.
    pub fn check(
        &self,
        paths: &[PathBuf],
        style: &console::Style,
        check: impl Fn() -> Result<Report, Failure>,
    ) -> Result<(Report, bool), Failure> {
        if self.fix || self.diff { self.check_and_fix(paths, style, &check) } else { Ok((check()?, false)) }
    }

    fn check_and_fix(
        &self,
        paths: &[PathBuf],
        style: &console::Style,
        check: &dyn Fn() -> Result<Report, Failure>,
    ) -> Result<(Report, bool), Failure> {
        if paths.iter().any(|path| path == "-") {
            return Err(Failure::new("standard input cannot be fixed", Some("name a file".into())));
        }
        if self.diff && style.takes_stdout() {
            return Err(Failure::new("this `--format` and `--diff` would both go to standard output", None));
        }
        let (start, mut report) = (SystemTime::now(), check()?);
        for (file, reason) in Workspace::new(Default::default(), &Disk).doubt_fixes(&mut report, paths, &Disk) {
            console::note(&format!("`{}` is not fixed: {reason}", file.display()));
        }
        let changes = changes(&report.findings, start)?;
        let has_changes = !changes.is_empty();
        changes.iter().try_for_each(if self.diff { Change::print } else { Change::write })?;
        Ok(if self.fix && has_changes { (check()?, false) } else { (report, has_changes) })
    }
}

/// One file before and after its fixes.
struct Change<'a> {
    path: &'a Path,
    old: Text,
    new: Vec<u8>,
    fixes: usize,
}

/// What the safe fixes of `findings` do, file by file. The check that found them began at `start`.
fn changes(findings: &[Finding], start: SystemTime) -> Result<Vec<Change<'_>>, Failure> {
    let mut by_file: OrderedMap<PathBuf, (&Path, Vec<&Fix>)> = OrderedMap::default();
    for fix in findings.iter().filter_map(|finding| finding.fix.as_ref()).filter(|fix| fix.keeps_meaning) {
        let Some(path) = fix.edits.first().map(|edit| &*edit.place.path) else { continue };
        // The macros of the command line have a name and no file.
        if fix.edits.iter().all(|edit| *edit.place.path == *path) && path.is_file() {
            by_file.entry(Disk.identity(path)).or_insert((path, Vec::new())).1.push(fix);
        }
    }
    let mut changes = Vec::new();
    for (path, fixes) in by_file.into_values() {
        let unreadable = |error| Failure::io("read", path, &error);
        let old = Disk.read(path).map_err(unreadable)?;
        let modified = fs::metadata(path).and_then(|metadata| metadata.modified()).map_err(unreadable)?;
        if (start..=SystemTime::now()).contains(&modified) {
            return Err(Failure::new(
                format!("`{}` changed during the check", path.display()),
                Some("run again".into()),
            ));
        }
        let (new, fixes) = apply_fixes(&old, fixes);
        changes.extend((new != *old).then_some(Change { path, old, new, fixes }));
    }
    Ok(changes)
}

impl Change<'_> {
    fn write(&self) -> Result<(), Failure> {
        output::replace(self.path, Some(&self.old), &self.new)?;
        let noun = if self.fixes == 1 { "fix" } else { "fixes" };
        console::line(&format!("applied {} {noun} to `{}`", self.fixes, self.path.display()));
        Ok(())
    }

    /// Prints a unified diff in the file's own bytes, for `git apply` or `patch -p1`.
    fn print(&self) -> Result<(), Failure> {
        // Those programs take no absolute path, `..` or symbolic link.
        let path = console::relative_to_current(self.path);
        let path = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        let name = |side| {
            let plain = format!("{side}/{path}");
            let escaped = plain.as_bytes().iter().map(|&byte| match byte {
                b'"' | b'\\' | ..b' ' | 0x7f.. => format!("\\{byte:03o}"),
                _ => char::from(byte).into(),
            });
            let escaped: String = escaped.collect();
            if escaped == plain && !plain.contains(' ') { plain } else { format!("\"{escaped}\"") }
        };
        let (lines, mut diff) = (TextDiff::from_lines(self.old.as_slice(), self.new.as_slice()), Vec::new());
        // Writing to memory cannot fail. Written as a whole, the diff would pass through UTF-8.
        diff.extend(format!("--- {}\n+++ {}\n", name("a"), name("b")).bytes());
        lines.unified_diff().iter_hunks().for_each(|hunk| _ = hunk.to_writer(&mut diff));
        output::print(diff)
    }
}
