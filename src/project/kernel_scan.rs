//! Finds the definitions of kernels in text that is not compiled, from its tokens alone.

use std::ops::Range;
use std::sync::Arc;

use memchr::memmem;

use crate::context::Context;
use crate::lex::{Lexer, TokenFlags, TokenKind};
use crate::source::SourceLoc;

pub fn has_kernel(text: &[u8]) -> bool {
    !kernel_names(text).is_empty()
}

/// The bytes of the name in each `kernel void NAME(...) {`. Attributes may stand between these, and directives are
/// passed over. A macro with `KERNEL` in its name, such as `KERNEL_FQ`, counts as the qualifier.
pub fn kernel_names(text: &[u8]) -> Vec<Range<usize>> {
    let mut names = Vec::new();
    if memmem::find(text, b"kernel").or_else(|| memmem::find(text, b"KERNEL")).is_none() {
        return names;
    }
    let mut declaration = Declaration::default();
    let (mut depth, mut previous) = (0_usize, 0..0);
    for (kind, bytes) in tokens_outside_directives(text) {
        let spelling = &text[bytes.clone()];
        match kind {
            TokenKind::OpenParen => {
                // The name may be a macro's call, as in `NAME(blur)(global float *p)`.
                let is_name = !text[previous.clone()].starts_with(b"__attribute") && &text[previous.clone()] != b")";
                if depth == 0 && declaration.has_void && is_name {
                    declaration.name = Some(previous);
                }
                depth += 1;
            }
            TokenKind::CloseParen => depth = depth.saturating_sub(1),
            TokenKind::OpenBrace | TokenKind::CloseBrace | TokenKind::Semicolon => {
                let Declaration { is_kernel, name, .. } = std::mem::take(&mut declaration);
                names.extend(name.filter(|_| is_kernel && kind == TokenKind::OpenBrace));
                depth = 0;
            }
            _ if depth > 0 => {}
            _ if spelling == b"void" => declaration.has_void = true,
            _ if matches!(spelling, b"kernel" | b"__kernel") => declaration.is_kernel = true,
            _ => declaration.is_kernel |= !declaration.has_void && memmem::find(spelling, b"KERNEL").is_some(),
        }
        previous = bytes;
    }
    names
}

/// What has been seen of a declaration, outside parentheses.
#[derive(Default)]
struct Declaration {
    is_kernel: bool,
    has_void: bool,
    name: Option<Range<usize>>,
}

fn tokens_outside_directives(text: &[u8]) -> impl Iterator<Item = (TokenKind, Range<usize>)> + use<> {
    let mut cx = Context::default();
    let mut lexer = Lexer::new(Arc::new(text.into()), SourceLoc(0), &mut cx);
    let mut is_in_directive = false;
    let tokens = std::iter::from_fn(move || Some(lexer.next(&mut cx)).filter(|token| token.kind != TokenKind::End));
    tokens.filter_map(move |token| {
        if token.flags.contains(TokenFlags::STARTS_LINE) {
            is_in_directive = token.kind == TokenKind::Hash;
        }
        (!is_in_directive).then_some((token.kind, token.span.start.0 as usize..token.span.end.0 as usize))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_are_found_and_nothing_else() {
        let text = "kernel void a() {}\nvoid helper(int kernel_size) {}\n__kernel void declared(int);\n\
                    // kernel void commented() {}\n#define K kernel void in_macro() {}\n\
                    #if A\n__kernel\n#else\n__kernel __attribute__((reqd_work_group_size(1, 1, 1)))\n#endif\nvoid b(void) {}\n\
                    KERNEL_FQ void c (ATTR (x)) { if (x) {} }\nvoid kernel __attribute__((x)) d() __attribute__((y)) {}\n\
                    void RUN_KERNEL(int x) {}";
        let names: Vec<_> = kernel_names(text.as_bytes()).into_iter().map(|name| &text[name]).collect();
        assert_eq!(names, ["a", "b", "c", "d"]);
    }
}
