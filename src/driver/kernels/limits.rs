//! Checks each kernel against the limits of a device.

use std::cmp::Reverse;

use super::graph::ReferenceGraph;
use super::{Usage, rules};
use crate::context::Context;
use crate::diagnostic::Rule;
use crate::hir::TranslationUnit;
use crate::target::Limits;
use crate::types::{Access, Kind, Space};

/// Of the variables that fill a memory, only this many get a label.
const MAX_LABELS: usize = 4;

pub fn check_limits(unit: &TranslationUnit, limits: &Limits, cx: &mut Context) {
    let graph = ReferenceGraph::new(unit).into_resources();
    for kernel in unit.kernels() {
        let usage = Usage::new(kernel, &graph, unit);
        usage.check_memory(&rules::LOCAL_MEMORY, Space::Local, limits.local_memory, cx);
        usage.check_memory(&rules::CONSTANT_MEMORY, Space::Constant, limits.constant_memory, cx);
        usage.check_arguments(limits, cx);
        usage.check_work_group(limits, cx);
    }
}

impl Usage<'_> {
    /// The error is reported at the largest variable.
    fn check_memory(&self, rule: &'static Rule, space: Space, limit: u64, cx: &mut Context) {
        let used = self.memory(space);
        if used <= limit {
            return;
        }
        let mut variables: Vec<_> =
            self.variables(space).map(|(id, size)| (self.unit.globals[id].span, size)).collect();
        variables.sort_by_key(|&(_, size)| Reverse(size));
        let (name, (span, size)) = (&cx.names[self.kernel.name], variables[0]);
        let message = format!("`{name}` uses {used} bytes of {space} memory, and the device has {limit}");
        let error = cx.diagnostics.report(rule, span, message).caption(format!("{size} bytes"));
        for &(span, size) in variables.iter().take(MAX_LABELS).skip(1) {
            error.label(span, format!("{size} bytes"));
        }
    }

    fn check_arguments(&self, limits: &Limits, cx: &mut Context) {
        let images = |access| self.count_parameters(|kind| matches!(kind, Kind::Image(_, given) if given == access));
        let [read, written, both] = [Access::ReadOnly, Access::WriteOnly, Access::ReadWrite].map(images);
        let constant =
            self.count_parameters(|kind| matches!(kind, Kind::Pointer(to) if to.space() == Some(Space::Constant)));
        let writable = if both > 0 { both + written } else { 0 };
        let counts = [
            (&rules::ARGUMENT_COUNT, constant, limits.constant_arguments, "`constant` pointers as arguments"),
            (&rules::ARGUMENT_COUNT, read, limits.read_images, "`read_only` images"),
            (&rules::ARGUMENT_COUNT, written, limits.write_images, "`write_only` images"),
            (&rules::ARGUMENT_COUNT, writable, limits.read_write_images, "`read_write` and `write_only` images"),
            (&rules::ARGUMENT_COUNT, self.samplers(), limits.samplers, "samplers"),
            (&rules::PARAMETER_SIZE, self.parameter_size(), limits.parameter_size, "bytes of arguments"),
        ];
        for (rule, count, limit, what) in counts.into_iter().filter(|&(_, count, limit, _)| count > limit) {
            let message =
                format!("`{}` has {count} {what}, and the device allows {limit}", &cx.names[self.kernel.name]);
            cx.diagnostics.report(rule, self.kernel.span, message);
        }
    }

    fn check_work_group(&self, limits: &Limits, cx: &mut Context) {
        let Some(sizes) = self.kernel.kernel_attributes.required_size.map(|sizes| sizes.map(u64::from)) else { return };
        let items: u128 = sizes.into_iter().map(u128::from).product();
        let (size, limit) = match (0..3).find(|&dimension| sizes[dimension] > limits.work_item_sizes[dimension]) {
            _ if items > limits.work_group_size.into() => (format!("{items} work-items"), limits.work_group_size),
            Some(dimension) => {
                (format!("{} work-items in dimension {dimension}", sizes[dimension]), limits.work_item_sizes[dimension])
            }
            None => return,
        };
        let message =
            format!("`{}` requires a work-group of {size}, and the device allows {limit}", &cx.names[self.kernel.name]);
        cx.diagnostics.report(&rules::WORK_GROUP_SIZE, self.kernel.span, message);
    }
}
