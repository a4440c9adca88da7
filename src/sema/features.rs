//! Optional features and extensions (OpenCL C 6.2): what happens when a construct needs one that is not enabled.

use super::{Sema, rules, warnings};
use crate::builtins;
use crate::diagnostic::Diagnostic;
use crate::hir::{BuiltinId, ExprId};
use crate::ir::builtin::Operation;
use crate::source::Span;
use crate::syntax::ast::Ident;
use crate::target::{Feature, Requirement, Version};
use crate::types::{Image, Kind, Scalar, Type};

impl Sema<'_> {
    /// Whether the options allow a construct with this requirement. If they do not meet it, reports `construct`.
    #[inline]
    pub fn require(&mut self, requirement: Requirement, span: Span, construct: impl FnOnce(&Self) -> String) -> bool {
        self.frame.body.needs = self.frame.body.needs.and(requirement);
        self.options.meets(requirement) || self.report_unmet(requirement, span, &construct(self))
    }

    /// Returns whether the construct is allowed all the same, as a vendor's extension is unless the options exclude it.
    #[cold]
    fn report_unmet(&mut self, requirement: Requirement, span: Span, construct: &str) -> bool {
        if !self.options.allows(requirement) {
            self.reporter.submit(self.unmet_requirement(requirement, span, construct));
            return false;
        }
        let unmet = self.options.explain_unmet(requirement);
        self.report(
            &warnings::VENDOR_EXTENSION,
            span,
            format!("{construct} is not portable: it requires {}", unmet.needs),
        )
        .help(format!("test for the extension with `#ifdef`, name a `--device` that has it, or {}", unmet.help));
        true
    }

    pub fn unmet_requirement(&self, requirement: Requirement, span: Span, construct: &str) -> Diagnostic {
        let unmet = self.options.explain_unmet(requirement);
        let mut error = Diagnostic::new(&rules::UNAVAILABLE, span, format!("{construct} requires {}", unmet.needs));
        error.help(unmet.help);
        error
    }

    /// Whether `half` is an arithmetic type at `span` (OpenCL C 6.3.1.2). If not, reports `construct`.
    pub fn require_half(&mut self, span: Span, construct: &str) -> bool {
        let is_supported = self.options.meets(Requirement::HALF);
        if is_supported && self.pragmas.at(span.start, self.sources).half_enabled {
            return true;
        }
        let help = if is_supported {
            "put `#pragma OPENCL EXTENSION cl_khr_fp16 : enable` before this".to_owned()
        } else {
            self.options.explain_unmet(Requirement::HALF).help
        };
        self.report(
            &rules::HALF_VALUE,
            span,
            format!("{construct} requires the `cl_khr_fp16` extension to be enabled"),
        )
        .note("without it, `half` is only a storage format for `vload_half` and `vstore_half`")
        .help(help);
        false
    }

    /// The rules for a call of the built-in `id` that its overloads cannot express. Returns false after an error.
    #[inline]
    pub fn check_builtin_call(&mut self, id: BuiltinId, name: Ident, arguments: &mut [ExprId]) -> bool {
        let (needs, operation) = (self.unit.builtins[id].needs, self.unit.builtins[id].operation);
        if !self.options.meets(needs) {
            self.report_unmet(needs, name.span, &self.quote(name.symbol));
        }
        if matches!(operation, Operation::Atomic { .. }) {
            self.check_memory_orders(name, arguments);
        }
        !needs.includes(Requirement::AMDGCN) || self.fold_immediate_arguments(id, arguments)
    }

    /// Replaces the arguments that the instruction of a target's built-in encodes with their values. Reports one that
    /// is not an integer constant, and then returns false.
    fn fold_immediate_arguments(&mut self, id: BuiltinId, arguments: &mut [ExprId]) -> bool {
        let (name, signature) = (self.unit.builtins[id].name, self.unit.builtins[id].signature);
        let first = self.options.target.builtin(&self.names[name]).and_then(|builtin| builtin.first_constant);
        for (index, argument) in arguments.iter_mut().enumerate().skip(first.unwrap_or(usize::MAX)) {
            let Some(value) = self.evaluator().integer(*argument) else {
                self.report_not_constant(*argument, &format!("argument {} of {}", index + 1, self.quote(name)));
                return false;
            };
            let ty = self.types().signature(signature).parameters[index];
            let bits = if ty == Type::BOOL { u64::from(value != 0) } else { Scalar::Int.wrap(value as u64) };
            *argument = self.add_integer(bits, ty, self.span(*argument));
        }
        true
    }

    /// OpenCL C 6.3.3: a depth image requires OpenCL C 2.0 or `cl_khr_depth_images`.
    pub fn check_depth_image(&mut self, name: Ident, ty: Type) {
        let is_depth = matches!(self.kind(ty), Kind::Image(Image::D2Depth | Image::D2ArrayDepth, _));
        if is_depth && self.options.version >= Version::V1_2 {
            self.expect_feature(Feature::KhrDepthImages, name.span, &self.quote(name.symbol));
        }
    }

    /// OpenCL C 6.15.12.4: `memory_scope_device` requires its feature.
    pub fn check_memory_scope(&mut self, constant: Ident) {
        if &self.names[constant.symbol] == "memory_scope_device" && self.options.version >= Version::V2_0 {
            self.expect_feature(Feature::AtomicScopeDevice, constant.span, "`memory_scope_device`");
        }
    }

    /// OpenCL C 6.15.12.10: acquire and release order require their feature, except in a fence.
    fn check_memory_orders(&mut self, function: Ident, arguments: &[ExprId]) {
        const ORDERS: [&str; 3] = ["memory_order_acquire", "memory_order_release", "memory_order_acq_rel"];
        let value_of = |order| match builtins::find(order)? {
            builtins::Entry::Constant(constant) => Some(i128::from(constant.value())),
            _ => None,
        };
        let name = Some(&self.names[function.symbol]).filter(|name| name.ends_with("_explicit"));
        let Some(builtins::Entry::Function(builtin)) = name.and_then(builtins::find) else { return };
        let Some(form) = builtin.forms().find(|form| form.parameter_names().count() == arguments.len()) else { return };
        for (parameter, &argument) in form.parameter_names().zip(arguments) {
            if matches!(parameter, "order" | "success" | "failure")
                && let Some(value) = self.evaluator().integer(argument)
                && let Some(order) = ORDERS.into_iter().find(|order| value_of(order) == Some(value))
            {
                self.expect_feature(Feature::AtomicOrderAcqRel, self.span(argument), &format!("`{order}`"));
            }
        }
    }

    /// A warning, for a feature that the specification requires and clang does not check.
    fn expect_feature(&mut self, feature: Feature, span: Span, construct: &str) {
        let requirement = Requirement::of(feature);
        self.frame.body.needs = self.frame.body.needs.and(requirement);
        if !self.options.meets(requirement) {
            let unmet = self.options.explain_unmet(requirement);
            self.report(&warnings::MISSING_FEATURE, span, format!("{construct} requires {}", unmet.needs))
                .help(unmet.help);
        }
    }
}
