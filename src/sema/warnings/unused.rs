//! Warnings about what is declared and never used, or used and never defined.

use super::*;
use crate::diagnostic::Rule;
use crate::hir::{FunctionFlags, FunctionId, Linkage, LocalFlags};
use crate::sema::{Entity, Sema};
use crate::source::Span;

impl Sema<'_> {
    /// A header serves many files, so what it declares may well be unused in this one.
    pub fn should_warn_unused(&self, rule: &Rule, span: Span) -> bool {
        let is_in_header =
            || self.cx.sources.locate(span).is_none_or(|range| self.cx.sources[range.file].included_at.is_some());
        self.cx.diagnostics.wants(rule) && self.cx.diagnostics.errors() == 0 && !is_in_header()
    }

    /// For the variables of the scope that is about to close.
    pub fn warn_about_unused_locals(&mut self) {
        let (body, used) = (&self.frame.body, LocalFlags::READ | LocalFlags::MAY_BE_UNUSED);
        let unused = self.tables.names.iter_here().filter_map(|binding| match binding.meaning {
            Entity::Local(id, _) if !body.locals[id].flags.intersects(used) && !body.has_errors => {
                Some((binding.name, id))
            }
            _ => None,
        });
        for (name, id) in unused.collect::<Vec<_>>() {
            let local = self.frame.body.locals[id];
            let (rule, problem) = match local.flags.contains(LocalFlags::ASSIGNED) {
                _ if self.frame.body.parameters.last().is_some_and(|&last| id <= last) => {
                    (&UNUSED_PARAMETER, "never used")
                }
                true => (&UNUSED_BUT_SET, "assigned, but never read"),
                false => (&UNUSED_VARIABLE, "never used"),
            };
            if self.cx.diagnostics.wants(rule) {
                self.report(rule, local.span, format!("{} is {problem}", self.quote(name)));
            }
        }
    }

    /// For a function that only this program can define or call.
    pub fn warn_about_private_function(&mut self, id: FunctionId) {
        let function = &self.unit.functions[id];
        let (name, span, is_used) = (function.name, function.span, function.flags.contains(FunctionFlags::USED));
        if is_used && function.body.is_none() && self.cx.diagnostics.errors() == 0 {
            self.report(&UNDEFINED_INTERNAL, span, format!("{} is called, but never defined", self.quote(name)));
        } else if !is_used && function.linkage == Linkage::Internal && self.should_warn_unused(&UNUSED_FUNCTION, span) {
            self.report(&UNUSED_FUNCTION, span, format!("{} is never called", self.quote(name)));
        }
    }
}
