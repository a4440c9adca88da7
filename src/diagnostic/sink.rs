//! Collects the diagnostics of one compilation.

use rustc_hash::FxHashSet;

use super::{Class, Diagnostic, Level, Levels, Rule, Severity};
use crate::source::{Pos, SourceMap, Span};

/// How many diagnostics are kept from macros, which can repeat an error millions of times in a small file.
pub const MAX_FROM_MACROS: usize = 500_000;

#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    found: Vec<Diagnostic>,
    levels: Levels,
    /// The levels that hold from each diagnostic pragma on, in reading order.
    regions: Vec<(Pos, Levels)>,
    errors: usize,
    /// How many came from macros, less those that are turned off everywhere.
    from_macros: usize,
    /// The latest of those that are not kept.
    dropped: Option<Diagnostic>,
    stopped: bool,
}

impl Diagnostics {
    pub fn new(levels: Levels) -> Self {
        Self { levels, ..Self::default() }
    }

    /// Records a diagnostic, and returns it for labels and notes.
    pub fn report(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.push(Diagnostic::new(rule, span, message))
    }

    pub fn push(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        self.errors += usize::from(diagnostic.rule.class == Class::Error);
        if diagnostic.span.start.is_expanded() {
            let is_wanted = self.wants(diagnostic.rule);
            self.from_macros += usize::from(is_wanted);
            if !is_wanted || self.has_overflowed() {
                return self.dropped.insert(diagnostic);
            }
        }
        self.found.push_mut(diagnostic)
    }

    /// Whether some that may be shown were not kept. The caller must then stop the compilation.
    pub fn has_overflowed(&self) -> bool {
        self.from_macros > MAX_FROM_MACROS
    }

    /// Records an error after which nothing more is read, such as a missing include or a limit.
    pub fn stop(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.stopped = true;
        self.report(rule, span, message)
    }

    /// Drops the diagnostics that `keep` refuses, which must be ones that an option could relax.
    pub fn retain(&mut self, keep: impl FnMut(&Diagnostic) -> bool) {
        self.found.retain(keep);
    }

    /// All that was kept, whatever its level.
    pub fn into_reported(self) -> Vec<Diagnostic> {
        self.found
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    /// How many errors there are so far that no option can relax.
    pub fn errors(&self) -> usize {
        self.errors
    }

    /// Whether `rule` may be shown anywhere. Ask before costly work on its behalf.
    pub fn wants(&self, rule: &Rule) -> bool {
        !self.regions.is_empty() || self.levels.level(rule) != Level::Off
    }

    /// The levels after the last diagnostic pragma.
    pub fn current_levels(&self) -> &Levels {
        self.regions.last().map_or(&self.levels, |(_, levels)| levels)
    }

    /// Makes `levels` hold for all that is read after `pos`.
    pub fn set_levels_from(&mut self, pos: Pos, levels: Levels) {
        self.regions.push((pos, levels));
    }

    /// The diagnostics to show, in reading order, each at the severity that holds in its place.
    pub fn finish(self, sources: &SourceMap) -> Vec<Diagnostic> {
        // Pragmas from macros can stand out of order. No region starts before the one that it follows.
        let mut starts: Vec<Vec<u32>> = Vec::new();
        for &(pos, _) in &self.regions {
            starts.push(sources.reading_order(pos).max(starts.last().cloned().unwrap_or_default()));
        }
        let mut shown = Vec::new();
        for mut diagnostic in self.found {
            let order = sources.reading_order(diagnostic.span.start);
            let region = self.regions[..starts.partition_point(|start| *start <= order)].last();
            diagnostic.severity = match region.map_or(&self.levels, |(_, levels)| levels).level(diagnostic.rule) {
                Level::Off => continue,
                Level::Warning => Severity::Warning,
                Level::Error => Severity::Error,
            };
            if self.levels.is_refused(diagnostic.rule) {
                diagnostic.note("the device refuses this");
            }
            shown.push((order, diagnostic));
        }
        shown.sort_by(|(a, _), (b, _)| a.cmp(b));
        // A macro that uses an argument twice repeats its diagnostics.
        shown.dedup_by(|(a, later), (b, first)| a == b && later.message == first.message);
        // So does each use of a macro with an error in its body.
        let mut seen = FxHashSet::default();
        let is_first = |found: &Diagnostic| {
            let is_in_body = found.span.start.is_expanded() && found.rule.class == Class::Error;
            !is_in_body || seen.insert((sources.spelling(found.span.start), found.message.clone(), found.notes.clone()))
        };
        shown.into_iter().map(|(_, diagnostic)| diagnostic).filter(is_first).collect()
    }
}
