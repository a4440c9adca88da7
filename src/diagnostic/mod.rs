//! Errors and warnings as data. `report` renders them.

mod levels;
mod limit;
mod rule;
mod sink;

pub use levels::{Level, LevelChange, Levels};
pub use limit::ErrorLimit;
pub(crate) use rule::rules;
pub use rule::{Class, Rule};
pub use sink::{Diagnostics, MAX_FROM_MACROS};

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Warning,
    Error,
}

/// A secondary location of a diagnostic.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// A change to the source that resolves a diagnostic.
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    /// Shown as the help line, and as the title of an editor's quick fix.
    pub title: String,
    /// Each span with the text that replaces it.
    pub edits: Vec<(Span, String)>,
    /// Whether the program means the same afterwards under the current macros.
    pub is_automatic: bool,
    /// Whether it does under any macros, so that the fix may be applied without review. Only `fix::verify` sets this.
    pub keeps_meaning: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub message: String,
    /// Its start gives the line and column. [`Span::NONE`] for a diagnostic about the options.
    pub span: Span,
    /// The text under `span`; may be empty.
    pub caption: String,
    pub labels: Vec<Label>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub fix: Option<Fix>,
    /// The identifier, if the error is that it has no declaration. A macro from the host could supply it.
    pub undeclared: Option<String>,
}

impl Diagnostic {
    #[cold]
    pub fn new(rule: &'static Rule, span: Span, message: impl Into<String>) -> Self {
        let severity = if rule.default_level() == Level::Error { Severity::Error } else { Severity::Warning };
        let (caption, labels, notes, help, fix, undeclared) = Default::default();
        Self { rule, severity, message: message.into(), span, caption, labels, notes, help, fix, undeclared }
    }

    pub fn undeclared(&mut self, identifier: impl Into<String>) -> &mut Self {
        self.undeclared = Some(identifier.into());
        self
    }

    pub fn caption(&mut self, text: impl Into<String>) -> &mut Self {
        self.caption = text.into();
        self
    }

    /// Points at a related location. Does nothing for [`Span::NONE`].
    pub fn label(&mut self, span: Span, text: impl Into<String>) -> &mut Self {
        if span != Span::NONE {
            self.labels.push(Label { span, text: text.into() });
        }
        self
    }

    pub fn note(&mut self, text: impl Into<String>) -> &mut Self {
        self.notes.push(text.into());
        self
    }

    pub fn help(&mut self, text: impl Into<String>) -> &mut Self {
        self.help = Some(text.into());
        self
    }

    /// Offers a change that a person should look at. Where it would edit a macro's body, only its title is kept.
    pub fn suggest(&mut self, title: impl Into<String>, edits: impl IntoIterator<Item = (Span, String)>) -> &mut Self {
        let edits: Vec<_> = edits.into_iter().collect();
        if edits.iter().any(|(span, _)| span.start.is_expanded() || span.end.is_expanded()) {
            return self.help(title);
        }
        self.fix = Some(Fix { title: title.into(), edits, is_automatic: false, keeps_meaning: false });
        self
    }

    /// Offers a machine-applicable change: one that keeps the program's meaning.
    pub fn auto_fix(&mut self, title: impl Into<String>, edits: impl IntoIterator<Item = (Span, String)>) -> &mut Self {
        if let Some(fix) = &mut self.suggest(title, edits).fix {
            fix.is_automatic = true;
        }
        self
    }
}
