//! Collects the diagnostics of one compilation.

use rustc_hash::FxHashSet;

use super::{Class, Diagnostic, Level, Levels, Rule, Severity};
use crate::source::{SourceLoc, SourceMap, Span};

/// How many diagnostics are kept from macros, which can repeat an error millions of times in a small file.
pub const MAX_FROM_MACROS: usize = 500_000;

#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    reported: Vec<Diagnostic>,
    levels: Levels,
    /// The levels that hold from each diagnostic pragma on, in source order.
    regions: Vec<(SourceLoc, Levels)>,
    /// `levels`, with every rule on that some pragma has turned on.
    widest: Levels,
    errors: usize,
    /// How many came from macros, less those that are turned off everywhere.
    from_macros: usize,
    /// Holds the latest diagnostic that is not kept, so that its reporter can still add labels to it.
    dropped: Option<Diagnostic>,
    stopped: bool,
}

impl Diagnostics {
    pub fn new(levels: Levels) -> Self {
        Self { widest: levels.clone(), levels, ..Self::default() }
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
        self.reported.push_mut(diagnostic)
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

    /// Drops the diagnostics for which `keep` is false, which must be ones that an option could relax.
    pub fn retain(&mut self, keep: impl FnMut(&Diagnostic) -> bool) {
        self.reported.retain(keep);
    }

    /// All that was kept, whatever its level.
    pub fn into_reported(self) -> Vec<Diagnostic> {
        self.reported
    }

    pub fn is_empty(&self) -> bool {
        self.reported.is_empty()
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
        self.widest.level(rule) != Level::Off
    }

    /// Whether `rule` is shown wherever no pragma turns it off.
    pub fn is_on_by_options(&self, rule: &Rule) -> bool {
        self.levels.level(rule) != Level::Off
    }

    /// The levels after the last diagnostic pragma.
    pub fn current_levels(&self) -> &Levels {
        self.regions.last().map_or(&self.levels, |(_, levels)| levels)
    }

    /// Makes `levels` hold for all that is read after `start`.
    pub fn set_levels_from(&mut self, start: SourceLoc, levels: Levels) {
        self.widest.widen(&levels);
        self.regions.push((start, levels));
    }

    /// The diagnostics to show, in source order, each at the severity that holds at its location.
    pub fn finish(self, sources: &SourceMap) -> Vec<Diagnostic> {
        // Pragmas from macros can stand out of order. No region starts before the one that it follows.
        let mut starts: Vec<Vec<u32>> = Vec::new();
        for &(start, _) in &self.regions {
            starts.push(sources.reading_order(start).max(starts.last().cloned().unwrap_or_default()));
        }
        let mut shown = Vec::new();
        for mut diagnostic in self.reported {
            let order = sources.reading_order(diagnostic.span.start);
            let region = self.regions[..starts.partition_point(|start| *start <= order)].last();
            diagnostic.severity = match region.map_or(&self.levels, |(_, levels)| levels).level(diagnostic.rule) {
                Level::Off => continue,
                Level::Warning => Severity::Warning,
                Level::Error => Severity::Error,
            };
            if self.levels.is_rejected_by_device(diagnostic.rule) {
                diagnostic.note("the device's compiler rejects this");
            }
            shown.push((order, diagnostic));
        }
        shown.sort_by(|(a, _), (b, _)| a.cmp(b));
        // A macro that uses an argument twice repeats its diagnostics.
        shown.dedup_by(|(a, later), (b, first)| a == b && later.message == first.message);
        // So does each use of a macro with an error in its body.
        let mut seen = FxHashSet::default();
        let is_first = |diagnostic: &Diagnostic| {
            let is_in_body = diagnostic.span.start.is_expanded() && diagnostic.rule.class == Class::Error;
            !is_in_body
                || seen.insert((
                    sources.spelling(diagnostic.span.start),
                    diagnostic.message.clone(),
                    diagnostic.notes.clone(),
                ))
        };
        shown.into_iter().map(|(_, diagnostic)| diagnostic).filter(is_first).collect()
    }
}
