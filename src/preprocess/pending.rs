//! The tokens that are read before the file continues: a stack of frames in one buffer.

use crate::base::Symbol;
use crate::lex::{Token, TokenFlags, TokenKind};

#[derive(Clone, Copy, Debug, Default)]
struct Frame {
    start: usize,
    next: usize,
    end: usize,
    /// The macro that is active while this frame is on the stack.
    owner: Option<Symbol>,
}

#[derive(Clone, Debug, Default)]
pub struct Pending {
    /// The frames' tokens, and after them those of frames that are being built.
    pub tokens: Vec<Token>,
    top: Frame,
    below: Vec<Frame>,
}

impl Pending {
    #[inline]
    pub fn depth(&self) -> usize {
        self.below.len()
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        self.below.is_empty()
    }

    /// Makes a frame of the tokens from `start` on.
    #[inline]
    pub fn push(&mut self, start: usize, owner: Option<Symbol>) {
        self.below.push(self.top);
        self.top = Frame { start, next: start, end: self.tokens.len(), owner };
    }

    /// Drops the top frame and returns its macro.
    #[inline]
    pub fn pop(&mut self) -> Option<Symbol> {
        let below = self.below.pop()?;
        self.tokens.truncate(self.top.start);
        std::mem::replace(&mut self.top, below).owner
    }

    /// The next token of the top frame.
    #[inline]
    pub fn peek(&self) -> Option<Token> {
        (self.top.next < self.top.end).then(|| self.tokens[self.top.next])
    }

    /// The rest of a bounded top frame, without its `End`.
    pub fn rest(&self) -> &[Token] {
        &self.tokens[self.top.next..self.top.end - 1]
    }

    /// Consumes the token that `peek` gave, unless it is an `End`.
    #[inline]
    pub fn advance(&mut self, token: Token) {
        self.top.next += usize::from(token.kind != TokenKind::End);
    }

    /// Puts a space before the token that `peek` gives.
    #[inline]
    pub fn space_next(&mut self) {
        self.tokens[self.top.next].flags |= TokenFlags::AFTER_SPACE;
    }

    /// Takes at most `max_count` tokens from the top frame.
    #[inline]
    pub fn take_while(&mut self, max_count: usize, mut is_wanted: impl FnMut(Token) -> bool) -> &[Token] {
        let rest = &self.tokens[self.top.next..self.top.end];
        let count = rest[..rest.len().min(max_count)].iter().take_while(|&&token| is_wanted(token)).count();
        self.top.next += count;
        &rest[..count]
    }
}
