//! The rules of optional features and vendors' built-ins that the tables in `headers/` cannot express.

use super::{Sema, warnings};
use crate::base::Symbol;
use crate::builtins;
use crate::hir::{BuiltinId, ExprId};
use crate::source::Span;
use crate::target::{Feature, Requirement, Version};
use crate::types::{Image, Kind, Scalar, Type};

impl Sema<'_> {
    /// For the use of `what`, which only a vendor's extension allows.
    #[cold]
    pub(super) fn warn_about_vendor_extension(&mut self, requirement: Requirement, what: &str, span: Span) {
        let lack = self.options.lack(requirement);
        let message = format!("{what} is not portable: it needs {}", lack.needs);
        let help = format!("test for the extension with `#ifdef`, name a `--device` that has it, or {}", lack.help);
        self.report(&warnings::VENDOR_EXTENSION, span, message).help(help);
    }

    /// OpenCL C "Other Built-in Data Types": a depth image needs OpenCL C 2.0 or `cl_khr_depth_images`.
    pub(super) fn check_depth_image(&mut self, name: Symbol, ty: Type, span: Span) {
        let is_depth = matches!(self.kind(ty), Kind::Image(Image::D2Depth | Image::D2ArrayDepth, _));
        if is_depth && self.options.version >= Version::V1_2 {
            self.expect_feature(Feature::KhrDepthImages, span, |sema| sema.quote(name));
        }
    }

    /// OpenCL C "Memory Scope": `memory_scope_device` needs its feature.
    pub(super) fn check_memory_scope(&mut self, name: Symbol, span: Span) {
        if &self.cx.names[name] == "memory_scope_device" && self.options.version >= Version::V2_0 {
            self.expect_feature(Feature::AtomicScopeDevice, span, |sema| sema.quote(name));
        }
    }

    /// OpenCL C "Atomic Functions", "Restrictions": acquire and release order need their feature, except in a fence.
    pub(super) fn check_memory_orders(&mut self, function: Symbol, arguments: &[ExprId]) {
        const ORDERS: [&str; 3] = ["memory_order_acquire", "memory_order_release", "memory_order_acq_rel"];
        let name = &self.cx.names[function];
        if !name.ends_with("_explicit") {
            return;
        }
        let Some(builtins::Entry::Function(builtin)) = builtins::find(name) else { return };
        let Some(form) = builtin.forms().find(|form| form.parameter_names().count() == arguments.len()) else { return };
        for (parameter, &argument) in form.parameter_names().zip(arguments) {
            let value =
                matches!(parameter, "order" | "success" | "failure").then(|| self.evaluator().integer(argument));
            let is_given = |order: &&str| matches!(builtins::find(order), Some(builtins::Entry::Constant(it)) if value == Some(Some(it.value().into())));
            if let Some(order) = ORDERS.into_iter().find(is_given) {
                self.expect_feature(Feature::AtomicOrderAcqRel, self.node(argument).span, |_| format!("`{order}`"));
            }
        }
    }

    /// Replaces the arguments that the instruction of a target's built-in encodes with their values. Reports one that
    /// is not an integer constant, and then returns false.
    pub(super) fn fold_immediate_arguments(&mut self, id: BuiltinId, arguments: &mut [ExprId]) -> bool {
        let (name, signature) = (self.unit.builtins[id].name, self.unit.builtins[id].signature);
        let first = self.options.target.builtin(&self.cx.names[name]).and_then(|builtin| builtin.first_constant);
        for index in first.unwrap_or(arguments.len())..arguments.len() {
            let (argument, ty) = (arguments[index], self.types().signature(signature).parameters[index]);
            let Some(value) = self.evaluator().integer(argument) else {
                self.report_not_constant(argument, &format!("argument {} of {}", index + 1, self.quote(name)));
                return false;
            };
            let bits = if ty == Type::BOOL { u64::from(value != 0) } else { Scalar::Int.wrap(value as u64) };
            arguments[index] = self.integer(bits, ty, self.node(argument).span);
        }
        true
    }

    fn expect_feature(&mut self, feature: Feature, span: Span, what: impl FnOnce(&Self) -> String) {
        let requirement = Requirement::of(feature);
        self.frame.body.needs = self.frame.body.needs.and(requirement);
        if !self.options.meets(requirement) {
            let (what, lack) = (what(self), self.options.lack(requirement));
            self.report(&warnings::MISSING_FEATURE, span, format!("{what} needs {}", lack.needs)).help(lack.help);
        }
    }
}
