//! The kinds of diagnostic. Each stage declares its own in a `rules.rs`.

use super::Level;

/// The default level of a rule, and which options can change it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Always an error.
    Error,
    /// An error that `-Wno-NAME` or `-Wno-error=NAME` relaxes.
    Strict,
    /// A warning.
    Warning,
    /// A warning under `-Wall`.
    All,
    /// A warning only when asked for by name.
    Optional,
}

#[derive(Debug)]
pub struct Rule {
    /// Stable, and never reused.
    pub code: &'static str,
    /// For a warning, what follows `-W`; clang's name where clang has the warning.
    pub name: &'static str,
    pub class: Class,
    /// The rule in prose, as Markdown.
    pub explanation: &'static str,
    /// A source that breaks the rule. A first line `// options: ...` gives the options that it needs.
    pub bad: &'static str,
    /// The same source, corrected.
    pub good: &'static str,
}

impl Rule {
    /// What follows `-W` in the options that control it; `None` for an error that nothing relaxes.
    pub fn flag(&self) -> Option<&'static str> {
        (self.class != Class::Error).then_some(self.name)
    }

    pub fn default_level(&self) -> Level {
        match self.class {
            Class::Error | Class::Strict => Level::Error,
            Class::Warning => Level::Warning,
            Class::All | Class::Optional => Level::Off,
        }
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.code == other.code
    }
}

/// Declares a stage's rules, and `RULES`, which lists them. Each doc comment is the user's explanation.
macro_rules! rules {
    ($($(#[doc = $doc:literal])+ $item:ident = $class:ident $code:literal $name:literal,
        bad $bad:expr, good $good:expr;)+) => {
        $(
            $(#[doc = $doc])+
            pub static $item: $crate::diagnostic::Rule = $crate::diagnostic::Rule {
                code: $code,
                name: $name,
                class: $crate::diagnostic::Class::$class,
                explanation: concat!($($doc, "\n"),+),
                bad: $bad,
                good: $good,
            };
        )+
        pub static RULES: &[&$crate::diagnostic::Rule] = &[$(&$item),+];
    };
}
pub(crate) use rules;
