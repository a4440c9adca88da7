//! Remembers the strings of a host file that have no findings, so that an edit elsewhere does not check them again.
//!
//! Such a result holds wherever the string moves. A string that reads other files is always checked.

use std::sync::Arc;

use memchr::memmem;

use crate::base::OrderedMap;
use crate::driver::{BuildLog, Settings, Source};
use crate::host::Completeness;
use crate::options::Request;
use crate::project::Task;
use crate::source::Text;

#[derive(Default)]
pub struct CleanPrograms(OrderedMap<Contents, Clean>);

/// What decides the findings of a program, but for its settings.
#[derive(PartialEq, Eq, Hash)]
pub struct Contents {
    texts: Vec<Text>,
    /// The index of the string with unknowns, its completeness and its placeholders.
    unknowns: Option<(usize, Completeness, Vec<String>)>,
    request: Arc<Request>,
}

#[derive(Clone)]
pub struct Clean {
    /// A device's report can change them under the same request.
    settings: Settings,
    pub is_partial: bool,
}

impl Contents {
    /// `None` if the program has no string, or if more than its texts may matter.
    pub fn of(task: &Task) -> Option<Self> {
        let is_self_contained = |source: &Source| {
            memmem::find(&source.text, b"include").is_none() && source.origin.iter().all(|it| it.comments.is_empty())
        };
        let unknowns = task.string_with_unknowns.as_ref();
        (task.program.sources.strings().next().is_some() && task.sources.iter().all(is_self_contained)).then(|| Self {
            texts: task.sources.iter().map(|source| source.text.clone()).collect(),
            unknowns: unknowns.map(|(index, string)| (*index, string.completeness, string.placeholders.clone())),
            request: task.program.request.clone(),
        })
    }
}

impl Clean {
    /// `None` if the check has found anything, or has read a header that the options name.
    pub fn of(log: &BuildLog, other_logs: &[BuildLog], settings: &Settings, is_partial: bool) -> Option<Self> {
        let is_clean = |log: &BuildLog| {
            let has_header = log.cx.sources.files().any(|(_, file)| file.included_at.is_some());
            log.diagnostics.is_empty() && log.used_suppressions.is_empty() && !has_header
        };
        (is_clean(log) && other_logs.iter().all(is_clean)).then(|| Self { settings: settings.clone(), is_partial })
    }
}

impl CleanPrograms {
    pub fn get(&self, contents: &Contents, settings: &Settings) -> Option<&Clean> {
        self.0.get(contents).filter(|clean| clean.settings == *settings)
    }

    pub fn insert(&mut self, contents: Contents, clean: Clean) {
        self.0.insert(contents, clean);
    }
}
