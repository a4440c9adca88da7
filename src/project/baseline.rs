//! Baselines: the known findings of a project, which are not shown.
//!
//! A baseline counts findings by file, code and the text of their line, without its spaces. So an entry still
//! matches when lines move or are re-indented, and not when its line is edited.
//! Paths start from the baseline's own folder.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::directives::{Directive, directives};
use super::workspace::relative;
use super::{
    BASELINE, BaselineChoice, Error, Includers, Report, UnseenReaders, Workspace, read_text, versioned, with_slashes,
};
use crate::base::{OrderedMap, OrderedSet};
use crate::diagnostic::Level;
use crate::driver::{Phase, registry};
use crate::report::Finding;
use crate::source::{FileProvider, is_file};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Document {
    version: u64,
    findings: Vec<Entry>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    path: String,
    code: String,
    source: String,
    count: usize,
}

/// By path, code and the source without spaces.
type Entries = BTreeMap<(String, String, String), Entry>;

/// The baselines that have been read so far.
pub struct Baselines<'a> {
    workspace: &'a Workspace,
    files: &'a dyn FileProvider,
    /// The one for all files, if the user names one.
    named: Option<PathBuf>,
    /// By absolute path; `None` where there is no such file.
    known: OrderedMap<PathBuf, Option<Entries>>,
}

/// A baseline that is about to be rewritten.
pub struct Update<'a> {
    pub path: PathBuf,
    found: Entries,
    report: &'a Report,
    checked: &'a [PathBuf],
    workspace: &'a Workspace,
    files: &'a dyn FileProvider,
}

impl Entry {
    /// The entry for `finding` in the baseline at `baseline`.
    fn of(finding: &Finding, file: &Path, baseline: &Path) -> Self {
        let path = with_slashes(&relative(file, baseline.parent().unwrap_or(baseline)));
        let words: Vec<_> = finding.place.iter().flat_map(|place| place.line().split_whitespace()).collect();
        Self { path, code: finding.code.into(), source: words.join(" "), count: 1 }
    }

    fn key(&self) -> (String, String, String) {
        (self.path.clone(), self.code.clone(), self.source.split_whitespace().collect())
    }

    fn add_to(self, entries: &mut Entries) {
        entries.entry(self.key()).and_modify(|old| old.count = old.count.saturating_add(self.count)).or_insert(self);
    }
}

impl<'a> Baselines<'a> {
    /// Those that the command line of `workspace` chooses. One that it names must exist.
    pub fn new(workspace: &'a Workspace, files: &'a dyn FileProvider) -> Result<Self, Error> {
        let mut baselines = Self::for_update(workspace, files);
        if let Some(named) = baselines.named.clone()
            && baselines.load(&named)?.is_none()
        {
            let missing = Error::new(format!("there is no baseline `{}`", named.display()));
            return Err(missing.with_help("`--update-baseline` writes it"));
        }
        Ok(baselines)
    }

    pub fn for_update(workspace: &'a Workspace, files: &'a dyn FileProvider) -> Self {
        let named = match &workspace.overrides.baseline {
            BaselineChoice::Named(path) => Some(workspace.absolute(path)),
            BaselineChoice::Nearest | BaselineChoice::None => None,
        };
        Self { workspace, files, named, known: OrderedMap::default() }
    }

    /// Whether a baseline holds `finding`, which then uses up one count of its entry.
    pub fn hides(&mut self, finding: &Finding) -> Result<bool, Error> {
        if self.workspace.overrides.baseline == BaselineChoice::None {
            return Ok(false);
        }
        let Some((baseline, entry)) = self.entry(finding)? else { return Ok(false) };
        let held = self.load(&baseline)?.and_then(|entries| entries.get_mut(&entry.key()));
        Ok(held.filter(|held| held.count > 0).map(|held| held.count -= 1).is_some())
    }

    /// What becomes of each baseline after a check of `checked` has given `report`.
    pub fn updates(mut self, report: &'a Report, checked: &'a [PathBuf]) -> Result<Vec<Update<'a>>, Error> {
        let mut found: OrderedMap<PathBuf, Entries> = OrderedMap::default();
        for path in checked {
            found.entry(self.baseline_of(&self.workspace.absolute(path))?).or_default();
        }
        for finding in &report.findings {
            if let Some((baseline, entry)) = self.entry(finding)? {
                entry.add_to(found.entry(baseline).or_default());
            }
        }
        let Self { workspace, files, .. } = self;
        Ok(found.into_iter().map(|(path, found)| Update { path, found, report, checked, workspace, files }).collect())
    }

    /// The baseline and the entry for a finding. An error that no option relaxes has none.
    fn entry(&mut self, finding: &Finding) -> Result<Option<(PathBuf, Entry)>, Error> {
        let Some(place) = finding.place.as_ref().filter(|_| finding.flag.is_some()) else { return Ok(None) };
        let file = self.workspace.absolute(&place.path);
        let baseline = self.baseline_of(&file)?;
        let entry = Entry::of(finding, &file, &baseline);
        Ok(Some((baseline, entry)))
    }

    /// The nearest one at or above `path`, or else at or above the current folder, or else a new one in that folder.
    fn baseline_of(&mut self, path: &Path) -> Result<PathBuf, Error> {
        if let Some(named) = &self.named {
            return Ok(named.clone());
        }
        let current = self.workspace.absolute("".as_ref());
        for candidate in path.ancestors().chain(current.ancestors()).map(|folder| folder.join(BASELINE)) {
            if self.load(&candidate)?.is_some() {
                return Ok(candidate);
            }
        }
        Ok(current.join(BASELINE))
    }

    fn load(&mut self, path: &Path) -> Result<Option<&mut Entries>, Error> {
        if !self.known.contains_key(path) {
            self.known.insert(path.into(), read(path, self.files)?);
        }
        Ok(self.known[path].as_mut())
    }
}

impl Update<'_> {
    /// The new text, given what the file holds now. An old entry is dropped only if it is certainly stale.
    pub fn text(&self) -> Result<String, Error> {
        let Self { workspace, files, report, .. } = *self;
        let checked: OrderedSet<_> = self.checked.iter().map(|path| workspace.absolute(path)).collect();
        let paths = [self.checked, &[self.path.with_file_name("")]].concat();
        let mut readers = UnseenReaders::new(report, &paths, Includers::Sources, files);
        let is_complete = report.is_complete(&workspace.overrides);

        let (mut entries, old) = (self.found.clone(), Vec::from_iter(read(&self.path, files)?.unwrap_or_default()));
        for of_file in old.chunk_by(|(_, a), (_, b)| a.path == b.path) {
            let file = workspace.absolute(&self.path.with_file_name(&of_file[0].1.path));
            if is_file(&file) && files.metadata(&file).is_err_and(|error| error.kind() == ErrorKind::NotFound) {
                continue;
            }
            let is_checked = file.ancestors().any(|path| checked.contains(path));
            let lines = is_checked.then(|| files.read(&file).ok()).flatten().map(|text| Lines::new(&text));
            let is_fully_seen = is_checked && is_complete && readers.reason(&file).is_none();
            for (key, old) in of_file {
                let is_stale = lines.as_ref().is_some_and(|lines| !lines.may_have(&old.source))
                    || is_fully_seen
                        && lines.as_ref().is_some_and(|lines| !lines.is_conditional(&old.source))
                        && self.was_enabled(&old.code, &file);
                if !is_stale {
                    let new = entries.entry(key.clone()).or_insert_with(|| old.clone());
                    new.count = new.count.max(old.count);
                }
            }
        }
        Ok(versioned::to_text(&Document { version: VERSION, findings: entries.into_values().collect() }))
    }

    /// Whether the rule with `code` was on in each program that read `file`. A code that no rule has is never found.
    fn was_enabled(&self, code: &str, file: &Path) -> bool {
        let Some((rule, phase)) = registry().find(|(rule, _)| rule.code == code) else { return true };
        let table = &self.report.files;
        let mut jobs = table.find(file, self.files).into_iter().flat_map(|file| table.readers(file));
        jobs.all(|job| {
            let options = &self.report.options[job];
            let has_run = match phase {
                Phase::DeviceLimits => options.device.is_some(),
                Phase::Project => !self.report.folders.is_empty(),
                _ => true,
            };
            has_run && options.levels.level(rule) != Level::Off
        })
    }
}

/// The lines of a file, reduced to their visible ASCII characters, each with whether it stands under an `#if` anywhere.
struct Lines(OrderedMap<Vec<u8>, bool>);

impl Lines {
    fn new(text: &[u8]) -> Self {
        let all: Vec<_> = directives(text).collect();
        let has_guard = matches!(&all[..], [test, define, ..]
            if (test.name(), define.name()) == ("ifndef", "define") && test.operands() == define.operands());
        let (mut lines, mut depth, mut start) = (OrderedMap::<_, bool>::default(), 0_usize, 0);
        for directive in all.iter().skip(has_guard.into()).map(Some).chain([None]) {
            let end = directive.map_or(text.len(), |directive| directive.bytes(text).end.max(start));
            for line in text[start..end].split(|byte| b"\r\n".contains(byte)) {
                *lines.entry(Self::reduce(line)).or_default() |= depth > 0;
            }
            depth += usize::from(directive.is_some_and(Directive::opens_conditional));
            depth = depth.saturating_sub(directive.is_some_and(|directive| directive.name() == "endif").into());
            start = end;
        }
        Self(lines)
    }

    /// Whether other macros may compile the line where this run has skipped it.
    fn is_conditional(&self, source: &str) -> bool {
        self.0.get(&Self::reduce(source.as_bytes())) == Some(&true)
    }

    fn reduce(line: &[u8]) -> Vec<u8> {
        line.iter().copied().filter(u8::is_ascii_graphic).collect()
    }

    /// An entry holds only a part of a long line.
    fn may_have(&self, source: &str) -> bool {
        source.starts_with("...") || source.ends_with("...") || self.0.contains_key(&Self::reduce(source.as_bytes()))
    }
}

fn read(path: &Path, files: &dyn FileProvider) -> Result<Option<Entries>, Error> {
    let Some(text) = read_text(path, files)? else { return Ok(None) };
    let document: Document = versioned::parse(path, &text, "baseline", VERSION, "clspir check --update-baseline")?;
    let mut entries = Entries::new();
    document.findings.into_iter().for_each(|entry| entry.add_to(&mut entries));
    Ok(Some(entries))
}
