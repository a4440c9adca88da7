//! The findings that a project has chosen to live with.
//!
//! A baseline counts findings by file, code and the text of their line, without its spaces. So an entry holds when
//! lines move or are indented anew, and lapses when its line is edited. Paths start from the baseline's own folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::workspace::relative;
use super::{BASELINE, BaselineChoice, Error, Workspace, read_text};
use crate::base::OrderedMap;
use crate::diagnostic::Severity;
use crate::report::Finding;
use crate::source::FileProvider;

const VERSION: u64 = 1;

#[derive(Deserialize)]
struct Header {
    version: u64,
}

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

/// The baselines that have been met so far.
pub struct Baselines<'a> {
    workspace: &'a Workspace,
    files: &'a dyn FileProvider,
    /// The one for all files, if the user names one.
    named: Option<PathBuf>,
    /// By absolute path; `None` where there is no such file.
    known: OrderedMap<PathBuf, Option<Entries>>,
}

impl Entry {
    /// What stands for `finding` in the baseline at `baseline`.
    fn of(finding: &Finding, file: &Path, baseline: &Path) -> Self {
        let path = relative(file, baseline.parent().unwrap_or(baseline));
        let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
        let words: Vec<_> = finding.place.iter().flat_map(|place| place.line().split_whitespace()).collect();
        Self { path: parts.join("/"), code: finding.code.into(), source: words.join(" "), count: 1 }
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

    /// The path and new text of each baseline, after a check of `checked` has found `findings`. The entries of other
    /// files stay, as long as those files exist. So do all entries while an error may be hiding findings.
    pub fn updated(mut self, findings: &[Finding], checked: &[PathBuf]) -> Result<Vec<(PathBuf, String)>, Error> {
        let checked: Vec<_> = checked.iter().map(|path| self.workspace.absolute(path)).collect();
        let mut fresh: OrderedMap<PathBuf, Entries> = OrderedMap::default();
        for path in &checked {
            fresh.entry(self.baseline_of(path)?).or_default();
        }
        for finding in findings {
            if let Some((baseline, entry)) = self.entry(finding)? {
                entry.add_to(fresh.entry(baseline).or_default());
            }
        }
        let is_complete = findings.iter().all(|finding| finding.severity != Severity::Error || finding.flag.is_some());
        let mut texts = Vec::new();
        for (baseline, mut entries) in fresh {
            for (key, old) in self.load(&baseline)?.map(std::mem::take).unwrap_or_default() {
                let file = self.workspace.absolute(&baseline.with_file_name(&old.path));
                let is_replaced = is_complete && checked.iter().any(|path| file.starts_with(path));
                if !is_replaced && self.files.metadata(&file).is_ok() {
                    entries.entry(key).and_modify(|new| new.count = new.count.max(old.count)).or_insert(old);
                }
            }
            let document = Document { version: VERSION, findings: entries.into_values().collect() };
            let text = serde_json::to_string_pretty(&document).map_err(|error| Error::new(error.to_string()))?;
            texts.push((baseline, text + "\n"));
        }
        Ok(texts)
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
            let entries = read_text(path, self.files)?.map(|text| parse(path, &text)).transpose()?;
            self.known.insert(path.into(), entries);
        }
        Ok(self.known[path].as_mut())
    }
}

fn parse(path: &Path, text: &str) -> Result<Entries, Error> {
    let refusal = |cause: String| Error::new(format!("cannot use the baseline `{}`: {cause}", path.display()));
    let malformed = |error: serde_json::Error| {
        refusal(error.to_string()).with_help("mend it, or remove it and run `clspir check --update-baseline`")
    };
    let Header { version } = serde_json::from_str(text).map_err(malformed)?;
    if version != VERSION {
        let help = if version > VERSION { "a newer clspir wrote it: upgrade" } else { "remove it and write it anew" };
        return Err(refusal(format!("it has version {version}, and this clspir reads {VERSION}")).with_help(help));
    }
    let (document, mut entries) = (serde_json::from_str::<Document>(text).map_err(malformed)?, Entries::new());
    document.findings.into_iter().for_each(|entry| entry.add_to(&mut entries));
    Ok(entries)
}
