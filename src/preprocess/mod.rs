//! The preprocessor (C99 6.10): runs directives and expands macros, and gives the parser a stream of tokens.
//!
//! Tokens come from the lexer of the innermost open file, unless an expansion is pending. A macro invocation pushes the
//! macro's body, with the arguments substituted, as a frame of `pending` tokens, which are then rescanned. While its
//! frame is on the stack a macro is *active*, and its own name is painted so that it never expands. To expand an
//! argument or the rest of a directive, the tokens are pushed as a frame that ends with an `End` token, so that nothing
//! reads past them. All frames share one buffer and all arguments another, so an expansion allocates nothing.
//!
//! The macro table is indexed by symbol. A predefined macro is added to it when its name is first used.

mod builtin_macros;
mod compiler_pragmas;
mod condition;
mod conditional;
mod define;
mod directive;
mod expand;
pub mod extensions;
mod include;
mod leading;
pub mod limits;
mod lines;
mod macros;
mod missing_include;
mod once;
mod pending;
mod pragma;
pub mod print;
mod record;
pub mod rules;
mod substitute;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

pub use leading::LeadingDirectives;
pub use record::{Include, MacroDefinition, MacroUse, Record};

use crate::context::Context;
use crate::diagnostic::{Diagnostic, Rule};
use crate::lex::{self, Pragma, Token, TokenFlags, TokenKind};
use crate::options::Options;
use crate::source::{FileProvider, Span, Text};

/// The name of the files that hold the predefined macros. Nothing by that name is on disk.
pub const BUILT_IN: &str = "<built-in>";
/// The name of the file that holds `-D`, `-U` and `-include` as directives. Nothing by that name is on disk.
pub const COMMAND_LINE: &str = "<command line>";

/// The most tokens that one [`Preprocessor::fill`] gives.
const BATCH: usize = 512;

#[derive(Clone, Debug)]
pub struct Preprocessor {
    options: Arc<Options>,
    input: include::Input,
    conditionals: Vec<conditional::Conditional>,
    macros: macros::Macros,
    expansion: expand::State,
    pragmas: pragma::State,
    queued_pragmas: VecDeque<Pragma>,
    /// The pragma tokens that [`Self::run_directives`] has produced, for the next `fill`.
    pragma_tokens: Vec<Token>,
    /// The spacing of a macro's name, which passes to the first token of its expansion.
    carried_spacing: TokenFlags,
    is_in_directive: bool,
    strays: usize,
    /// Whether the output is text, as for `-E`: then all pragmas are kept, and stray characters are not errors.
    is_printing: bool,
    record: Option<Record>,
}

impl Preprocessor {
    pub fn new(options: Arc<Options>, cx: &mut Context) -> Self {
        let command_line = define::command_line(&options);
        let mut preprocessor = Self {
            options,
            input: Default::default(),
            conditionals: Vec::new(),
            macros: Default::default(),
            expansion: Default::default(),
            pragmas: Default::default(),
            queued_pragmas: VecDeque::new(),
            pragma_tokens: Vec::new(),
            carried_spacing: TokenFlags::empty(),
            is_in_directive: false,
            strays: 0,
            is_printing: false,
            record: None,
        };
        if !command_line.is_empty() {
            preprocessor.add_source(cx, Path::new(COMMAND_LINE).into(), Arc::new(command_line.into()));
        }
        preprocessor
    }

    /// Queues a top-level file, to be read after those before it.
    pub fn add_source(&mut self, cx: &mut Context, path: Arc<Path>, text: Text) {
        self.input.queue(cx, path, text);
    }

    /// The next token. After the last file, or once the compilation is stopped, it is always `End`.
    pub fn next(&mut self, cx: &mut Context, files: &dyn FileProvider) -> Token {
        let mut session = Session { pp: self, cx, files };
        loop {
            let token = session.source_token();
            if let Some(token) = session.step(token) {
                return token;
            }
        }
    }

    /// Appends at least one token. The batch ends after an `End`, before a directive in a top-level file, and before
    /// the end of such a file or of a header that it includes.
    pub fn fill(&mut self, cx: &mut Context, files: &dyn FileProvider, out: &mut Vec<Token>) {
        out.append(&mut self.pragma_tokens);
        let mut session = Session { pp: self, cx, files };
        let first = out.len();
        out.reserve(BATCH);
        while let Some(token) = session.pass_plain_tokens::<false>(out, first + BATCH) {
            let touches_top_level = session.pp.input.depth() <= usize::from(token.kind == TokenKind::End);
            if is_directive_or_end(token) && out.len() > first && touches_top_level {
                return session.pp.input.lexer.unread(token);
            }
            if let Some(token) = session.step(token) {
                out.push(token);
                if token.kind == TokenKind::End {
                    return;
                }
            }
        }
    }

    /// The pragma for the earliest `Pragma` token whose pragma has not been taken.
    pub fn take_pragma(&mut self) -> Option<Pragma> {
        self.queued_pragmas.pop_front()
    }

    /// Starts a [`Record`].
    pub fn keep_record(&mut self) {
        self.record.get_or_insert_default();
    }

    pub fn record(&self) -> Option<&Record> {
        self.record.as_ref()
    }
}

/// The preprocessor, with the context and the files that it borrows for one invocation.
struct Session<'a> {
    pp: &'a mut Preprocessor,
    cx: &'a mut Context,
    files: &'a dyn FileProvider,
}

/// An error has been reported, and the rest of the directive or macro invocation is abandoned.
struct Reported;

impl From<&mut Diagnostic> for Reported {
    fn from(_: &mut Diagnostic) -> Self {
        Self
    }
}

type Result<T = ()> = std::result::Result<T, Reported>;

impl Session<'_> {
    /// Processes one token, and returns the token that the parser gets for it, if any.
    #[inline]
    fn step(&mut self, mut token: Token) -> Option<Token> {
        if self.cx.diagnostics.is_stopped() || token.kind == TokenKind::End && !self.leave_file() {
            return Some(Token::new(TokenKind::End, None, self.pp.input.end));
        }
        if is_directive_or_end(token) {
            return if token.kind == TokenKind::Hash { self.directive(token, false) } else { None };
        }
        token.flags |= std::mem::take(&mut self.pp.carried_spacing);
        if self.expand(&mut token) {
            self.pp.carried_spacing = token.flags & TokenFlags::SPACING;
            return None;
        }
        if token.kind == TokenKind::Stray {
            self.stray(token);
        }
        Some(token)
    }

    /// The fast path: moves tokens to `out` until it has `len` of them, or returns the first that needs a `step`.
    /// With `STOPS_AT_LINES`, it also returns the first token of each line.
    #[inline]
    fn pass_plain_tokens<const STOPS_AT_LINES: bool>(&mut self, out: &mut Vec<Token>, len: usize) -> Option<Token> {
        if self.cx.diagnostics.is_stopped() {
            return Some(self.source_token());
        }
        let first = out.len();
        let next = loop {
            let Preprocessor { input, macros, expansion, .. } = &mut *self.pp;
            if expansion.pending.is_idle() {
                if !STOPS_AT_LINES && out.len() < len {
                    input.lexer.ordinary_tokens(&mut self.cx.names, out, len, |name| macros.is_ordinary(name));
                }
                if out.len() == len {
                    break None;
                }
                let token = input.lexer.next(self.cx);
                if !macros.is_plain(token) || STOPS_AT_LINES && token.flags.contains(TokenFlags::STARTS_LINE) {
                    break Some(token);
                }
                out.push(token);
                continue;
            }
            out.extend_from_slice(expansion.pending.take_while(len - out.len(), |token| macros.is_plain(token)));
            match expansion.pending.peek() {
                _ if out.len() == len => break None,
                Some(token) => {
                    expansion.pending.advance(token);
                    break Some(token);
                }
                None => self.pop_frame(),
            }
        };
        if let Some(token) = out.get_mut(first) {
            token.flags |= std::mem::take(&mut self.pp.carried_spacing);
        }
        next
    }

    fn source_token(&mut self) -> Token {
        self.pending_token().unwrap_or_else(|| self.pp.input.lexer.next(self.cx))
    }

    #[cold]
    fn stray(&mut self, token: Token) {
        if self.pp.is_printing || token.flags.contains(TokenFlags::PAINTED) {
            return;
        }
        lex::report_stray(token, self.cx);
        self.pp.strays += 1;
        if self.pp.strays == limits::STRAY_CHARACTERS {
            self.report_limit(
                token.span,
                format!("too many stray characters ({}); is this a text file?", self.pp.strays),
            );
        }
    }

    fn report(&mut self, rule: &'static Rule, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.pp.expansion.token_count += limits::DIAGNOSTIC_COST;
        self.cx.diagnostics.report(rule, span, message)
    }

    /// Reports that `wanted` was expected instead of `found`.
    #[cold]
    fn expected(&mut self, rule: &'static Rule, wanted: &str, found: Token) -> Reported {
        let message = match found.kind {
            _ if self.cx.diagnostics.is_stopped() => return Reported,
            TokenKind::Stray if found.flags.contains(TokenFlags::PAINTED) => return Reported,
            TokenKind::End => format!("expected {wanted} before the end of the line"),
            _ => format!("expected {wanted}, found `{}`", self.spelling(found)),
        };
        self.report(rule, found.span, message).into()
    }

    /// Stops the compilation at a limit.
    #[cold]
    fn report_limit(&mut self, span: Span, message: String) -> Reported {
        if !self.cx.diagnostics.is_stopped() {
            self.cx.diagnostics.stop(&rules::LIMIT, span, message);
        }
        Reported
    }

    fn spelling(&self, token: Token) -> &str {
        token.spelling(&self.cx.names)
    }
}

/// Whether a token starts a directive or ends a file. Pending tokens never start a line.
fn is_directive_or_end(token: Token) -> bool {
    token.kind == TokenKind::End || token.kind == TokenKind::Hash && token.flags.contains(TokenFlags::STARTS_LINE)
}
