use super::{Parser, TokenSource};
use crate::context::Context;
#[derive(Clone, Default)]
pub struct Recovery;
impl Recovery {
    pub fn start_item(&mut self) {}
}
impl Parser {
    pub(super) fn repair(&mut self, cx: &mut Context, _: &mut impl TokenSource) {
        cx.diagnostics.stop(&super::rules::UNEXPECTED_TOKEN, self.feed.lexemes[self.cursor].span, "unexpected token");
    }
    pub(super) fn repair_early_end(&mut self, _: &mut Context, _: &mut impl TokenSource) -> bool {
        false
    }
    pub(super) fn note_dropped_names(&mut self) {}
}
