//! Recognizes macro invocations, and collects and expands their arguments (C99 6.10.3).

use std::ops::Range;

use super::macros::{Macro, MacroId, Meaning};
use super::pending::Pending;
use super::{Reported, Result, Session, is_directive_or_end, limits, rules};
use crate::base::Symbol;
use crate::lex::{Token, TokenFlags, TokenKind};
use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub struct State {
    pub pending: Pending,
    /// The arguments of the invocations that are being expanded, outermost first.
    pub arguments: Vec<Argument>,
    pub argument_tokens: Vec<Token>,
    /// The nesting depth of the arguments, operands and directive lines that are being read.
    pub nesting: usize,
    /// The number of tokens that macros have processed, and the most that it may be after the current invocation.
    pub token_count: usize,
    token_limit: usize,
    /// The buffer in which `##` joins two spellings.
    pub pasted: String,
    /// The value of `__COUNTER__`.
    pub counter: usize,
}

/// Ranges of `argument_tokens`.
#[derive(Clone, Debug)]
pub struct Argument {
    pub written: Range<usize>,
    expanded: Option<Range<usize>>,
}

/// One macro invocation.
pub struct Invocation {
    pub definition: Macro,
    pub span: Span,
    /// The index of its first argument.
    pub arguments: usize,
    /// Whether the variadic argument is left out together with its comma.
    pub omits_variadic: bool,
    /// The offset from a location in the definition to the one in this expansion.
    pub shift: u32,
}

impl Session<'_> {
    #[inline(always)]
    pub(super) fn peek_pending(&mut self) -> Option<Token> {
        loop {
            match self.pp.expansion.pending.peek() {
                None if !self.pp.expansion.pending.is_idle() => self.pop_frame(),
                token => return token,
            }
        }
    }

    #[inline(always)]
    pub(super) fn pending_token(&mut self) -> Option<Token> {
        self.peek_pending().inspect(|&token| self.pp.expansion.pending.advance(token))
    }

    #[inline]
    pub(super) fn pop_frame(&mut self) {
        if let Some(name) = self.pp.expansion.pending.pop() {
            self.pp.macros.active.set(name, false);
        }
    }

    /// The next token of an invocation or of a bounded frame, unexpanded.
    #[inline(always)]
    pub(super) fn unexpanded(&mut self) -> Token {
        self.pending_token().unwrap_or_else(|| self.file_token_in_invocation())
    }

    fn file_token_in_invocation(&mut self) -> Token {
        loop {
            let mut token = self.pp.input.lexer.next(self.cx);
            if token.kind == TokenKind::Hash && is_directive_or_end(token) {
                self.directive(token, true);
                continue;
            }
            if token.is_spaced() {
                token.flags = (token.flags - TokenFlags::STARTS_LINE) | TokenFlags::AFTER_SPACE;
            }
            return token;
        }
    }

    /// The next token of an invocation or of a bounded frame, after macro expansion.
    pub(super) fn expanded(&mut self) -> Token {
        let mut carried_spacing = TokenFlags::empty();
        loop {
            let mut token = self.unexpanded();
            token.flags |= carried_spacing;
            if !self.expand(&mut token) {
                return token;
            }
            carried_spacing = token.flags & TokenFlags::SPACING;
        }
    }

    /// Runs `read` on a bounded frame of the pending tokens from `start` on, and drops those that it leaves.
    pub(super) fn with_bounded_frame<T>(
        &mut self,
        start: usize,
        end: Span,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let pending = &mut self.pp.expansion.pending;
        let depth = pending.depth();
        pending.tokens.push(Token::new(TokenKind::End, None, end));
        pending.push(start, None);
        let result = self.nested(end, read);
        while self.pp.expansion.pending.depth() > depth {
            self.pop_frame();
        }
        result
    }

    /// Runs `read` one level deeper, within the limit on nesting.
    pub(super) fn nested<T>(&mut self, span: Span, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.pp.expansion.nesting == limits::NESTING {
            return Err(self.report_limit(
                span,
                format!("macro invocations or operators nest more than {} deep", limits::NESTING),
            ));
        }
        self.pp.expansion.nesting += 1;
        let result = read(self);
        self.pp.expansion.nesting -= 1;
        result
    }

    /// Starts the token budget of an outermost invocation.
    #[inline]
    pub(super) fn start_budget(&mut self) {
        let state = &mut self.pp.expansion;
        if state.pending.is_idle() {
            state.token_limit = (state.token_count + limits::TOKENS_PER_INVOCATION).min(limits::EXPANDED_TOKENS);
        }
    }

    /// Counts tokens, or bytes of new spellings, against the limits.
    #[inline]
    pub(super) fn charge(&mut self, amount: usize, span: Span) -> Result {
        self.pp.expansion.token_count += amount;
        if self.pp.expansion.token_count > self.pp.expansion.token_limit {
            Err(self.too_much_expansion(span))
        } else {
            Ok(())
        }
    }

    /// The cost of copying `tokens`. A long one is cheap to copy, but not for the stage that reads it.
    #[inline]
    pub(super) fn cost<'a>(&self, tokens: impl ExactSizeIterator<Item = &'a Token>) -> usize {
        if self.cx.names.longest() <= limits::LONG_TOKEN {
            return tokens.len();
        }
        let lengths = tokens.map(|&token| self.spelling(token).len());
        lengths.map(|len| 1 + if len > limits::LONG_TOKEN { len / limits::BYTES_PER_TOKEN } else { 0 }).sum()
    }

    #[cold]
    fn too_much_expansion(&mut self, span: Span) -> Reported {
        let message = match self.pp.expansion.token_limit {
            limits::EXPANDED_TOKENS => format!("macros expand to more than {} tokens in all", limits::EXPANDED_TOKENS),
            _ => format!("macro invocation expands to more than {} tokens", limits::TOKENS_PER_INVOCATION),
        };
        self.report_limit(span, message)
    }

    /// If the token just read starts a macro invocation, makes its expansion pending and returns true. Otherwise the
    /// token stands for itself, though it may have been changed.
    #[inline]
    pub(super) fn expand(&mut self, token: &mut Token) -> bool {
        let Some(name) = token.name().filter(|_| !token.flags.contains(TokenFlags::PAINTED)) else { return false };
        let outcome = match self.meaning(name) {
            Meaning::Macro(id) => self.expand_macro(token, name, id),
            Meaning::Builtin(builtin) => self.expand_builtin(token, builtin),
            _ => return false,
        };
        outcome.unwrap_or_else(|Reported| {
            token.kind = TokenKind::Stray;
            token.flags |= TokenFlags::PAINTED;
            // Past a limit, no more tokens are produced.
            self.cx.diagnostics.is_stopped()
        })
    }

    fn expand_macro(&mut self, token: &mut Token, name: Symbol, id: MacroId) -> Result<bool> {
        if self.pp.macros.active.get(name) {
            token.flags |= TokenFlags::PAINTED;
            return Ok(false);
        }
        if self.cx.diagnostics.is_stopped() {
            return Err(Reported);
        }
        self.start_budget();
        let definition = self.pp.macros.definitions.macros[id];
        if definition.is_function && !self.is_before_parenthesis() {
            return Ok(false);
        }
        self.record_use(id, token.span);
        let (arguments, argument_tokens) = (self.pp.expansion.arguments.len(), self.pp.expansion.argument_tokens.len());
        let result =
            self.invoke(name, Invocation { definition, span: token.span, arguments, omits_variadic: false, shift: 0 });
        self.pp.expansion.arguments.truncate(arguments);
        self.pp.expansion.argument_tokens.truncate(argument_tokens);
        result.map(|()| true)
    }

    fn is_before_parenthesis(&mut self) -> bool {
        match self.peek_pending() {
            Some(token) => token.kind == TokenKind::OpenParen,
            None => self.pp.input.lexer.peek(self.cx) == Some(b'('),
        }
    }

    fn invoke(&mut self, name: Symbol, mut invocation: Invocation) -> Result {
        if invocation.definition.is_function {
            self.collect_arguments(name, &mut invocation)?;
        }
        let Macro { body, body_span, .. } = invocation.definition;
        let cost = self.cost(self.pp.macros.definitions.body_tokens[body].iter().map(|entry| &entry.token));
        self.charge(cost + limits::EXPANSION_COST, invocation.span)?;
        if body.is_empty() {
            return Ok(());
        }
        let Some(position) = self.cx.sources.add_expansion(name, invocation.span, body_span) else {
            return Err(self.report_limit(invocation.span, "macros expand to more than 2 GiB of text".into()));
        };
        invocation.shift = position.0 - body_span.start.0;
        let start = self.pp.expansion.pending.tokens.len();
        self.substitute(&invocation).inspect_err(|_| self.pp.expansion.pending.tokens.truncate(start))?;
        self.pp.expansion.pending.push(start, Some(name));
        self.pp.macros.active.set(name, true);
        Ok(())
    }

    /// Reads from `(` to `)`, leaving one argument for each parameter.
    fn collect_arguments(&mut self, name: Symbol, invocation: &mut Invocation) -> Result {
        let Macro { parameters, is_variadic, .. } = invocation.definition;
        let last_argument = invocation.arguments + parameters.len().saturating_sub(1);
        self.unexpanded();
        let mut start = self.pp.expansion.argument_tokens.len();
        let (mut depth, mut has_macros, mut surplus) = (0_usize, false, None);
        let close = loop {
            let State { pending, argument_tokens, .. } = &mut self.pp.expansion;
            argument_tokens.extend_from_slice(pending.take_while(usize::MAX, |token| {
                let ends = depth == 0 && matches!(token.kind, TokenKind::Comma | TokenKind::CloseParen);
                depth += usize::from(token.kind == TokenKind::OpenParen);
                depth -= usize::from(token.kind == TokenKind::CloseParen && !ends);
                !ends && self.pp.macros.is_plain(token)
            }));
            let mut token = self.unexpanded();
            match token.kind {
                TokenKind::Name
                    if let Some(name) = token.text
                        && self.meaning(name) != Meaning::Undefined =>
                {
                    has_macros = true;
                    // The macro may no longer be active when the argument is rescanned.
                    if self.pp.macros.active.get(name) {
                        token.flags |= TokenFlags::PAINTED;
                    }
                }
                TokenKind::OpenParen => depth += 1,
                TokenKind::CloseParen if depth > 0 => depth -= 1,
                TokenKind::Comma if depth > 0 || is_variadic && self.pp.expansion.arguments.len() == last_argument => {}
                TokenKind::Comma | TokenKind::CloseParen => {
                    let written = start..self.pp.expansion.argument_tokens.len();
                    start = written.end;
                    let expanded = (!std::mem::take(&mut has_macros)).then(|| written.clone());
                    self.pp.expansion.arguments.push(Argument { written, expanded });
                    if token.kind == TokenKind::CloseParen {
                        break token.span;
                    } else if self.pp.expansion.arguments.len() == last_argument + 1 {
                        surplus = Some(token.span);
                    }
                    continue;
                }
                TokenKind::End => {
                    let message = format!("unterminated invocation of macro `{}`: missing `)`", &self.cx.names[name]);
                    return Err(self.report(&rules::MACRO_ARGUMENTS, invocation.span, message).into());
                }
                _ => {}
            }
            self.pp.expansion.argument_tokens.push(token);
        };
        invocation.span = invocation.span.to(close);
        self.check_argument_count(name, invocation, surplus.unwrap_or(close))
    }

    /// Checks the number of arguments (C99 6.10.3p4), and adds a variadic one that is left out. `end` is the comma or
    /// parenthesis after the last argument that has a parameter.
    fn check_argument_count(&mut self, name: Symbol, invocation: &mut Invocation, end: Span) -> Result {
        let Macro { parameters, is_variadic, name_span, .. } = invocation.definition;
        let State { arguments, argument_tokens, .. } = &mut self.pp.expansion;
        let given = &arguments[invocation.arguments..];
        let is_empty = matches!(given, [only] if only.written.is_empty());
        if is_variadic && given.len() + 1 == parameters.len() {
            invocation.omits_variadic = true;
            arguments.push(Argument { written: 0..0, expanded: Some(0..0) });
        } else if given.len() != parameters.len() && !(is_empty && parameters.is_empty()) {
            let first_surplus = given.get(parameters.len()).and_then(|it| argument_tokens[it.written.clone()].first());
            let (wanted, given) = (parameters.len() - usize::from(is_variadic), if is_empty { 0 } else { given.len() });
            let message = format!(
                "wrong number of arguments to macro `{}`: expected {}{wanted}, found {given}",
                &self.cx.names[name],
                if is_variadic { "at least " } else { "" },
            );
            let span = first_surplus.map_or(end, |token| token.span);
            return Err(self.report(&rules::MACRO_ARGUMENTS, span, message).label(name_span, "defined here").into());
        }
        Ok(())
    }

    /// The tokens of an argument after macro expansion (C99 6.10.3.1), which is done once, when first needed.
    #[inline]
    pub(super) fn expanded_argument(&mut self, invocation: &Invocation, parameter: usize) -> Result<Range<usize>> {
        let index = invocation.arguments + parameter;
        match self.pp.expansion.arguments[index].clone() {
            Argument { expanded: Some(expanded), .. } => Ok(expanded),
            Argument { written, .. } => {
                let expanded = self.expand_argument(written, invocation.span)?;
                Ok(self.pp.expansion.arguments[index].expanded.insert(expanded).clone())
            }
        }
    }

    /// Passes the space before a macro's name on to the next pending token.
    fn space_next(&mut self) {
        self.peek_pending();
        self.pp.expansion.pending.space_next();
    }

    fn expand_argument(&mut self, written: Range<usize>, invocation: Span) -> Result<Range<usize>> {
        self.charge(written.len(), invocation)?;
        let State { pending, argument_tokens, .. } = &mut self.pp.expansion;
        let (frame, start) = (pending.tokens.len(), argument_tokens.len());
        pending.tokens.extend_from_slice(&argument_tokens[written]);
        self.with_bounded_frame(frame, invocation, |session| {
            loop {
                let State { pending, argument_tokens, .. } = &mut session.pp.expansion;
                argument_tokens
                    .extend_from_slice(pending.take_while(usize::MAX, |token| session.pp.macros.is_plain(token)));
                let Some(mut token) = pending.peek() else {
                    session.pop_frame();
                    continue;
                };
                if token.kind == TokenKind::End {
                    return Ok(start..argument_tokens.len());
                }
                pending.advance(token);
                if !session.expand(&mut token) {
                    session.pp.expansion.argument_tokens.push(token);
                } else if token.is_spaced() {
                    session.space_next();
                }
            }
        })
    }
}
