//! A store to global memory that every work-item makes to the same address.

use super::Program;
use super::rules::SAME_ADDRESS_WRITE;
use super::uniformity::{self, Interest};
use crate::context::Context;

pub fn check(cx: &mut Context, whole: Program) {
    if !cx.diagnostics.wants(&SAME_ADDRESS_WRITE) {
        return;
    }
    let is_parallel = |id| whole.unit.functions[id].kernel_attributes.required_size != Some([1; 3]);
    let summaries = uniformity::analyse(whole, Interest::CommonStores, is_parallel);
    for (id, body) in whole.kernels().filter(|&(id, _)| is_parallel(id)) {
        for &place in summaries.get(&id).into_iter().flat_map(|summary| &summary.common_stores) {
            cx.diagnostics
                .report(&SAME_ADDRESS_WRITE, body.exprs[place].span, "every work-item of a group writes this address")
                .note("neither the address nor a condition around it depends on the work-item")
                .help("let one work-item write it, or use an atomic operation");
        }
    }
}
