//! `clspir check --fix` and `--diff`
//!
//! Fixes are applied in memory to the very bytes that were checked, and the result is checked again. Only then is a
//! file replaced, and only if it still has those bytes.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use diffy::PatchFormatter;

use super::check::check;
use super::{Failure, Status, console, output};
use crate::base::{OrderedMap, OrderedSet};
use crate::diagnostic::Severity;
use crate::project::{Includers, Overrides, Report, UnseenReaders, with_slashes};
use crate::report::{Finding, Fix, apply_fixes};
use crate::source::{FileKind, FileProvider, Metadata, Text};

/// One fix may touch another or lead to a new one, so fixing repeats. This bounds the checks that follow the first.
const MAX_CHECKS: usize = 10;

#[derive(Debug, clap::Args)]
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
    pub fn is_requested(&self) -> bool {
        self.fix || self.diff
    }

    /// Fixes `paths`, or prints the patch. Returns the report on the files as they are then, and the status of fixing.
    pub fn run(
        &self,
        paths: &[PathBuf],
        overrides: Overrides,
        files: &dyn FileProvider,
        style: &console::Style,
    ) -> Result<(Report, Status), Failure> {
        if paths.iter().any(|path| path == "-") {
            return Err(Failure::new("standard input cannot be fixed", Some("name a file".into())));
        }
        if self.diff && style.takes_stdout() {
            return Err(Failure::new("this `--format` and `--diff` would both go to standard output", None));
        }
        let mut unlimited = Overrides { verifies_fixes: true, ..overrides.clone() };
        unlimited.request.error_limit = Some(0);
        let snapshot = Snapshot { disk: files, checked: Mutex::default(), fixed: OrderedMap::default() };
        let mut fixer = Fixer { paths, overrides: unlimited, snapshot, changes: OrderedMap::default() };
        fixer.run()?;

        let mut status = Status::Success;
        for (identity, change) in &fixer.changes {
            let new = &fixer.snapshot.fixed[identity];
            status = status.max(match self.diff {
                true => change.print(new).map(|()| Status::BadSource)?,
                false => change.write(new).map_or_else(console::fail, |()| Status::Success),
            });
        }
        Ok((check(paths, overrides, files)?, status))
    }
}

struct Fixer<'a> {
    paths: &'a [PathBuf],
    overrides: Overrides,
    snapshot: Snapshot<'a>,
    /// By the file's identity.
    changes: OrderedMap<PathBuf, Change>,
}

/// A file that has been fixed in memory.
struct Change {
    path: PathBuf,
    old: Text,
    fixes: usize,
}

/// The fixes to try, by the identity of their file.
type Candidates<'a> = OrderedMap<PathBuf, (&'a Path, Vec<&'a Fix>)>;

impl Fixer<'_> {
    fn run(&mut self) -> Result<(), Failure> {
        let mut report = self.check()?;
        // The files that must not change, and the lines whose fixes were undone.
        let (mut skipped_files, mut skipped_lines) = (OrderedSet::default(), OrderedSet::default());
        for _ in 0..MAX_CHECKS {
            let mut candidates = self.candidates(&report, &skipped_lines);
            let mut readers = UnseenReaders::new(&report, self.paths, Includers::All, self.snapshot.disk);
            candidates.retain(|identity, (path, _)| {
                if !skipped_files.contains(identity)
                    && let Some(reason) = readers.reason(path)
                {
                    console::note(&format!("`{}` is not fixed: {reason}", path.display()));
                    skipped_files.insert(identity.clone());
                }
                !skipped_files.contains(identity)
            });
            let earlier = self.snapshot.fixed.clone();
            let changes = self.apply(&candidates)?;
            if changes.is_empty() {
                break;
            }
            let after = self.check()?;
            let errors = new_errors(&report, &after);
            if errors.is_empty() {
                for (identity, change) in changes {
                    self.changes.entry(identity).and_modify(|known| known.fixes += change.fixes).or_insert(change);
                }
                report = after;
                continue;
            }
            self.snapshot.fixed = earlier;
            for (error, identity, fix) in self.suspects(&errors, &candidates) {
                if skipped_lines.insert((identity.to_owned(), first_line(fix))) {
                    let place = &fix.edits[0].place;
                    console::note(&format!(
                        "the fix at {place} is not applied, as it adds an error: {}",
                        error.message
                    ));
                }
            }
        }
        Ok(())
    }

    /// A crash ends the run: the program's findings are lost, and the last check may not repeat it.
    fn check(&self) -> Result<Report, Failure> {
        let report = check(self.paths, self.overrides.clone(), &self.snapshot)?;
        match report.failures.iter().find(|failure| failure.is_crash) {
            Some(crash) => Err(crash.clone().into()),
            None => Ok(report),
        }
    }

    fn candidates<'r>(&self, report: &'r Report, skipped_lines: &OrderedSet<(PathBuf, usize)>) -> Candidates<'r> {
        let (mut candidates, mut identities) = (Candidates::default(), OrderedMap::default());
        for fix in report.findings.iter().filter_map(|finding| finding.fix.as_ref()).filter(|fix| fix.keeps_meaning) {
            let Some(path) = fix.edits.first().map(|edit| &*edit.place.path) else { continue };
            let identity = identities.entry(path).or_insert_with(|| self.snapshot.identity(path)).clone();
            if !skipped_lines.contains(&(identity.clone(), first_line(fix))) {
                candidates.entry(identity).or_insert((path, Vec::new())).1.push(fix);
            }
        }
        candidates
    }

    fn apply(&mut self, candidates: &Candidates) -> Result<Vec<(PathBuf, Change)>, Failure> {
        let mut changes = Vec::new();
        for (identity, &(path, ref fixes)) in candidates {
            let old = self.snapshot.read(path).map_err(|error| Failure::io("read", path, &error))?;
            let (new, fixes) = apply_fixes(&old, fixes.iter().copied());
            if new != *old {
                self.snapshot.fixed.insert(identity.clone(), new.into());
                changes.push((identity.clone(), Change { path: path.into(), old, fixes }));
            }
        }
        Ok(changes)
    }

    /// The fixes that may have caused `errors`: those on an error's line, or else in its file, or else all.
    fn suspects<'r>(
        &self,
        errors: &[&'r Finding],
        candidates: &'r Candidates,
    ) -> Vec<(&'r Finding, &'r Path, &'r Fix)> {
        let all =
            || candidates.iter().flat_map(|(identity, (_, fixes))| fixes.iter().map(move |&fix| (&**identity, fix)));
        let locate = |&error: &&'r Finding| {
            let place = error.place.as_ref()?;
            Some(((self.snapshot.identity(&place.path), place.start.line), error))
        };
        let by_line: OrderedMap<_, _> = errors.iter().filter_map(locate).collect();
        let by_file: OrderedMap<_, _> = by_line.iter().map(|((file, _), &error)| (&**file, error)).collect();
        let blame = |error: &dyn Fn(&Path, &Fix) -> Option<&'r Finding>| {
            let suspects: Vec<_> = all().filter_map(|(file, fix)| Some((error(file, fix)?, file, fix))).collect();
            Some(suspects).filter(|suspects| !suspects.is_empty())
        };
        blame(&|file, fix| by_line.get(&(file.to_owned(), first_line(fix))).copied())
            .or_else(|| blame(&|file, _| by_file.get(file).copied()))
            .or_else(|| blame(&|_, _| errors.first().copied()))
            .unwrap_or_default()
    }
}

fn first_line(fix: &Fix) -> usize {
    fix.edits.first().map_or(0, |edit| edit.place.start.line)
}

/// The errors of `after` beyond those that `before` has with the same code on the same line. No fix moves a line.
fn new_errors<'a>(before: &Report, after: &'a Report) -> Vec<&'a Finding> {
    let key = |finding: &Finding| (finding.code, finding.place.as_ref().map(|at| (at.path.clone(), at.start.line)));
    let is_error = |finding: &&Finding| finding.severity == Severity::Error;
    let mut known = OrderedMap::<_, isize>::default();
    before.findings.iter().filter(is_error).for_each(|error| *known.entry(key(error)).or_default() += 1);
    let is_new = |error: &&Finding| *known.entry(key(error)).and_modify(|count| *count -= 1).or_insert(-1) < 0;
    after.findings.iter().filter(is_error).filter(is_new).collect()
}

impl Change {
    fn write(&self, new: &[u8]) -> Result<(), Failure> {
        output::replace(&self.path, Some(&self.old), new)?;
        let noun = if self.fixes == 1 { "fix" } else { "fixes" };
        console::line(&format!("applied {} {noun} to `{}`", self.fixes, self.path.display()));
        Ok(())
    }

    /// Prints a unified diff in the file's own bytes, for `git apply` or `patch -p1`.
    fn print(&self, new: &[u8]) -> Result<(), Failure> {
        // Those programs take no absolute path, `..` or symbolic link.
        let path = with_slashes(&console::relative_to_current(&self.path));
        let name = |side| {
            let plain = format!("{side}/{path}");
            let escaped = plain.as_bytes().iter().map(|&byte| match byte {
                b'"' | b'\\' | ..b' ' | 0x7f.. => format!("\\{byte:03o}"),
                _ => char::from(byte).into(),
            });
            let escaped: String = escaped.collect();
            if escaped == plain && !plain.contains(' ') { plain } else { format!("\"{escaped}\"") }
        };
        let (patch, mut diff) = (diffy::create_patch_bytes(&self.old, new), Vec::new());
        // Writing to memory cannot fail.
        _ = PatchFormatter::new().suppress_blank_empty(false).write_patch_into(&patch, &mut diff);
        // diffy does not quote a name with a space, so its two lines of names are replaced.
        let hunks = memchr::memchr_iter(b'\n', &diff).nth(1).map_or(0, |end| end + 1);
        diff.splice(..hunks, format!("--- {}\n+++ {}\n", name("a"), name("b")).bytes());
        output::print(diff)
    }
}

/// The disk, with each file as it was when first read or as it has been fixed since. Both maps are by identity.
struct Snapshot<'a> {
    disk: &'a dyn FileProvider,
    checked: Mutex<OrderedMap<PathBuf, Text>>,
    fixed: OrderedMap<PathBuf, Text>,
}

impl FileProvider for Snapshot<'_> {
    fn read(&self, path: &Path) -> io::Result<Text> {
        let (identity, checked) = (self.identity(path), || self.checked.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(text) = self.fixed.get(&identity).cloned().or_else(|| checked().get(&identity).cloned()) {
            return Ok(text);
        }
        let text = self.disk.read(path)?;
        Ok(checked().entry(identity).or_insert(text).clone())
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.disk.identity(path)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.disk.metadata(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        self.disk.list(folder)
    }
}
