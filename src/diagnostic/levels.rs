//! Which warnings are off, on or errors: the `-W` options and the diagnostic pragmas.

use super::{Class, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Off,
    Warning,
    Error,
}

/// What one option or pragma does to the rules that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LevelChange {
    /// `-WNAME`
    Enable,
    /// `-Wno-NAME`
    Disable,
    /// `-Werror=NAME`
    MakeError,
    /// `-Wno-error=NAME`
    MakeWarning,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Levels {
    /// `-w`
    pub silent: bool,
    /// `-Werror`
    pub warnings_are_errors: bool,
    /// The names or codes of the warnings that are errors on the device.
    pub refused: &'static [&'static str],
    /// Rule names, codes or groups with their changes, in order.
    pub changes: Vec<(String, LevelChange)>,
}

impl Levels {
    /// The names that stand for several rules.
    pub const GROUPS: [&str; 5] = ["all", "most", "extra", "unused", "everything"];

    /// Whether the device's compiler rejects what `rule` warns of.
    pub(super) fn is_rejected_by_device(&self, rule: &Rule) -> bool {
        self.refused.iter().any(|name| covers(name, rule))
    }

    /// Turns on what the last pragma of `other` turns on.
    pub(super) fn widen(&mut self, other: &Self) {
        let Some((last, _)) = other.changes.last() else { return };
        for entry @ (_, change) in other.changes.iter().rev().take_while(|(name, _)| name == last) {
            if matches!(change, LevelChange::Enable | LevelChange::MakeError) {
                self.changes.retain(|earlier| earlier != entry);
                self.changes.push(entry.clone());
            }
        }
    }

    pub fn level(&self, rule: &Rule) -> Level {
        if rule.class == Class::Error {
            return Level::Error;
        }
        let is_strict = rule.class == Class::Strict || self.is_rejected_by_device(rule);
        let mut enabled = is_strict || rule.default_level() != Level::Off;
        let mut is_error = is_strict || self.warnings_are_errors;
        for (_, change) in self.changes.iter().filter(|(name, _)| covers(name, rule)) {
            match change {
                LevelChange::Enable => enabled = true,
                LevelChange::Disable => enabled = false,
                LevelChange::MakeError => (enabled, is_error) = (true, true),
                LevelChange::MakeWarning => is_error = false,
            }
        }
        match enabled {
            true if is_error && (is_strict || !self.silent) => Level::Error,
            true if !self.silent => Level::Warning,
            _ => Level::Off,
        }
    }
}

fn covers(name: &str, rule: &Rule) -> bool {
    match name {
        "all" | "most" | "extra" => rule.class == Class::All,
        "unused" => rule.name.starts_with("unused-") && rule.class != Class::Optional,
        "everything" => rule.class != Class::Strict,
        _ => name == rule.name || name == rule.code,
    }
}
