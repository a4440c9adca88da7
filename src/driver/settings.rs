//! Options that are ready for any number of compilations.

use std::sync::Arc;

use super::rules::{UNKNOWN_WARNING_OPTION, rules};
use crate::base::nearest;
use crate::context::Context;
use crate::diagnostic::{Diagnostic, Diagnostics, LevelChange, Levels};
use crate::options::{OptionError, Options, Request};
use crate::source::{FileProvider, MemoryFiles, Span};

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub options: Arc<Options>,
    /// The warnings about the options.
    warnings: Vec<Diagnostic>,
}

impl Settings {
    pub fn new(request: &Request) -> Result<Self, OptionError> {
        Self::with_files(request, &MemoryFiles::default())
    }

    /// The same, where `files` may hold the device.
    pub fn with_files(request: &Request, files: &dyn FileProvider) -> Result<Self, OptionError> {
        let (mut options, mut warnings) = request.validate_with(files)?;
        let changes = &mut options.levels.changes;
        let unknown: Vec<_> = changes.iter().filter_map(|(name, change)| warn_if_unknown(name, *change)).collect();
        if !unknown.is_empty() {
            changes.insert(0, (UNKNOWN_WARNING_OPTION.name.into(), LevelChange::MakeWarning));
            warnings.extend(unknown);
        }
        Ok(Self { options: Arc::new(options), warnings })
    }

    /// The state in which a compilation starts.
    pub fn context(&self) -> Context {
        let mut diagnostics = Diagnostics::new(self.options.levels.clone());
        for warning in &self.warnings {
            diagnostics.push(warning.clone());
        }
        Context { diagnostics, ..Context::default() }
    }
}

impl From<Options> for Settings {
    fn from(options: Options) -> Self {
        Self { options: Arc::new(options), warnings: Vec::new() }
    }
}

fn warn_if_unknown(name: &str, change: LevelChange) -> Option<Diagnostic> {
    let names = || rules().flat_map(|rule| [rule.name, rule.code]).chain(Levels::GROUPS).chain(["pedantic"]);
    if names().any(|known| known == name) {
        return None;
    }
    let likely = nearest(name, names());
    let prefix = match change {
        LevelChange::Enable => "-W",
        LevelChange::MakeError => "-Werror=",
        LevelChange::Disable => likely.and(Some("-Wno-"))?,
        LevelChange::MakeWarning => likely.and(Some("-Wno-error="))?,
    };
    let message = format!("unknown warning option `{prefix}{name}`");
    let help = likely.map(|likely| format!("did you mean `{prefix}{likely}`?"));
    Some(Diagnostic { help, ..Diagnostic::new(&UNKNOWN_WARNING_OPTION, Span::NONE, message) })
}
