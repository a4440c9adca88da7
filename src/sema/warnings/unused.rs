//! What is declared and never used, or used and never defined. An error may hide a use, so it silences these.

use super::*;
use crate::base::Symbol;
use crate::hir::{FunctionFlags, Linkage, LocalFlags, LocalId};
use crate::syntax::ast::Ident;

impl Warnings<'_, '_> {
    /// For a variable or parameter that is never read, at the end of its scope.
    pub fn unused_local(&mut self, name: Ident, id: LocalId) {
        let is_parameter = self.body.parameters.last().is_some_and(|&last| id <= last);
        let is_assigned = self.body.locals[id].flags.contains(LocalFlags::ASSIGNED);
        let rule = match is_assigned {
            _ if is_parameter => &UNUSED_PARAMETER,
            true => &UNUSED_BUT_SET,
            false => &UNUSED_VARIABLE,
        };
        if self.reporter.is_enabled(rule) && !self.reporter.has_errors() {
            let spelling = &self.names[name.symbol];
            let message = match is_assigned {
                _ if is_parameter => format!("unused parameter `{spelling}`"),
                true => format!("the variable `{spelling}` is assigned but never read"),
                false => format!("unused variable `{spelling}`"),
            };
            self.warn(rule, name.span, message);
        }
    }

    /// At the end of the translation unit, for the functions and variables that no other one can use or define.
    pub fn unused_and_undefined(&mut self) {
        if self.reporter.unit_has_errors() {
            return;
        }
        for function in self.unit.functions.values().iter().filter(|function| function.linkage != Linkage::External) {
            let is_used = function.flags.contains(FunctionFlags::USED);
            // C99 6.9.
            if is_used && function.body.is_none() {
                let message = format!("the function `{}` is used but never defined", &self.names[function.name]);
                self.warn(&UNDEFINED_INTERNAL, function.span, message);
            } else if !is_used && function.linkage == Linkage::Internal {
                self.unused_outside_header(&UNUSED_FUNCTION, "function", function.name, function.span);
            }
        }
        for global in self.unit.globals.values().iter().filter(|it| it.linkage == Linkage::Internal && !it.is_used) {
            self.unused_outside_header(&UNUSED_VARIABLE, "variable", global.name, global.span);
        }
    }

    /// A header serves many files, so what it declares may well be unused in this one.
    fn unused_outside_header(&mut self, rule: &'static Rule, kind: &str, name: Symbol, span: Span) {
        let is_in_main_file =
            || self.sources.locate(span).is_some_and(|it| self.sources[it.file].included_at.is_none());
        if self.reporter.is_enabled(rule) && is_in_main_file() {
            self.warn(rule, span, format!("unused {kind} `{}`", &self.names[name]));
        }
    }
}
