//! Macro definitions (C99 6.10.3): from `#define`, from the options and from the table of predefined macros.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use super::macros::{BodyToken, Macro, MacroId, Meaning, Role};
use super::{BUILT_IN, MacroDefinition, Reported, Result, Session, limits, rules};
use crate::base::{OrderedSet, Symbol};
use crate::lex::{Lexer, Token, TokenFlags, TokenKind};
use crate::options::{MacroOption, Options};
use crate::source::Span;
use crate::target::Version;

/// The name of an unnamed variadic parameter.
pub const VARIADIC: &str = "__VA_ARGS__";

#[derive(Clone, Debug, Default)]
pub struct DefinitionBuffer {
    parameters: OrderedSet<Symbol>,
    body: Vec<BodyToken>,
}

/// The directives that `-D`, `-U` and `-include` stand for.
pub fn command_line(options: &Options) -> String {
    let mut text = String::new();
    for option in &options.macros {
        let (MacroOption::Define(given) | MacroOption::Undefine(given)) = option;
        let given = given.split(['\n', '\r']).next().unwrap_or_default();
        _ = match (option, given.split_once('=')) {
            (MacroOption::Undefine(_), _) => write!(text, "#undef {given}"),
            (_, Some((name, value))) => write!(text, "#define {name} {value}"),
            (_, None) => write!(text, "#define {given} 1"),
        };
        // The comment keeps a final backslash from joining the next line.
        text.push_str(if text.trim_end().ends_with('\\') { "/**/\n" } else { "\n" });
    }
    for path in options.forced_includes.iter().map(|path| path.to_string_lossy()) {
        _ = if path.contains('"') {
            writeln!(text, "#include <{path}>")
        } else {
            writeln!(text, "#include \"{path}\"")
        };
    }
    text
}

impl Session<'_> {
    pub(super) fn define(&mut self) -> Result {
        let (name, span) = self.definable_name()?;
        let (id, ellipsis) = self.definition(name, span)?;
        self.pp.input.state.first_defined.get_or_insert((name, span));
        if let Some(ellipsis) = ellipsis
            && self.pp.options.version < Version::V3_0
        {
            let message = "variadic macros are not part of OpenCL C before 3.0";
            if self.pp.macros.buffer.parameters.last().is_some_and(|&last| &self.cx.names[last] == VARIADIC) {
                self.report(&rules::VARIADIC_MACRO, ellipsis, message)
                    .note("most compilers accept them, but NVIDIA's driver does not");
            } else {
                self.report(&rules::NAMED_VARIADIC_MACRO, ellipsis, message);
            }
        }
        match self.meaning(name) {
            old if self.pp.macros.pushed.get(&name).is_some_and(|stack| stack.last() == Some(&old)) => {}
            Meaning::Macro(old) => {
                let definitions = &self.pp.macros.definitions;
                let old = definitions.macros[old];
                if !definitions.are_same(old, definitions.macros[id]) {
                    let name = self.cx.names[name].to_owned();
                    self.report(&rules::MACRO_REDEFINED, span, format!("macro `{name}` redefined"))
                        .label(old.name_span, "previous definition is here")
                        .help(format!("write `#undef {name}` first, or put this definition under `#ifndef {name}`"));
                }
            }
            Meaning::Builtin(_) => self.report_builtin_changed(name, span),
            _ => {}
        }
        self.pp.macros.meanings.set(name, Meaning::Macro(id));
        Ok(())
    }

    pub(super) fn undefine(&mut self) -> Result {
        let (name, span) = self.definable_name()?;
        match self.meaning(name) {
            Meaning::Macro(id) => self.record_use(id, span),
            Meaning::Builtin(_) => self.report_builtin_changed(name, span),
            _ => {}
        }
        self.pp.macros.meanings.set(name, Meaning::Undefined);
        self.end_of_directive();
        Ok(())
    }

    /// Defines `name` if the options predefine it.
    pub(super) fn predefine(&mut self, name: Symbol) -> Option<MacroId> {
        let spelling = &self.cx.names[name];
        let text = ["#define ", spelling, &self.pp.options.predefined_macro(spelling)?].concat();
        let text = Arc::new(text.into_bytes());
        let file = self.cx.sources.add_file(Path::new(BUILT_IN).into(), Arc::clone(&text), None)?;
        let mut lexer = Lexer::new(text, self.cx.sources[file].start, self.cx);
        let [_hash, _define, token] = std::array::from_fn(|_| lexer.next_on_line(self.cx));
        let interrupted = std::mem::replace(&mut self.pp.input.lexer, lexer);
        let definition = self.definition(name, token.span);
        self.pp.input.lexer = interrupted;
        definition.ok().map(|(id, _)| id)
    }

    /// Reads the macro name that a directive takes.
    pub(super) fn macro_name(&mut self) -> Result<(Symbol, Span)> {
        let token = self.line_token();
        let name = token.name().ok_or_else(|| self.expected(&rules::MALFORMED_DIRECTIVE, "a macro name", token))?;
        Ok((name, token.span))
    }

    fn definable_name(&mut self) -> Result<(Symbol, Span)> {
        let (name, span) = self.macro_name()?;
        if &self.cx.names[name] == "defined" {
            return Err(self.report(&rules::MALFORMED_MACRO, span, "`defined` cannot be used as a macro name").into());
        }
        Ok((name, span))
    }

    fn report_builtin_changed(&mut self, name: Symbol, span: Span) {
        let message = format!("redefining or undefining the built-in macro `{}`", &self.cx.names[name]);
        self.report(&rules::BUILT_IN_REDEFINED, span, message);
    }

    /// Reads the parameters and replacement list after a macro's name. Also returns the span of its `...`.
    fn definition(&mut self, name: Symbol, name_span: Span) -> Result<(MacroId, Option<Span>)> {
        self.pp.macros.buffer.parameters.clear();
        self.pp.macros.buffer.body.clear();
        let mut token = self.line_token();
        let is_function = token.kind == TokenKind::OpenParen && !token.is_spaced();
        let (mut head, mut ellipsis) = (name_span, None);
        if is_function {
            (head.end, ellipsis) = self.parameters().map(|(close, ellipsis)| (close.end, ellipsis))?;
            token = self.line_token();
        } else if !token.is_spaced() && token.kind != TokenKind::End {
            self.report(&rules::NO_SPACE_AFTER_NAME, token.span, "missing white space after the macro name");
        }
        token.flags -= TokenFlags::SPACING;
        let is_verbatim = self.body(token, is_function, ellipsis.is_some())?;

        let DefinitionBuffer { parameters, body } = &self.pp.macros.buffer;
        let ends = body.first().zip(body.last());
        let body_span = ends.map_or(head.after(), |(first, last)| first.token.span.to(last.token.span));
        if let Some(record) = &mut self.pp.record {
            record.definitions.push(MacroDefinition { name, name_span, span: head.to(body_span), is_function });
        }
        let definitions = Arc::make_mut(&mut self.pp.macros.definitions);
        let parameters = definitions.parameters.add(parameters.iter().copied());
        let body = definitions.body_tokens.add(body.iter().copied());
        let is_variadic = ellipsis.is_some();
        let new = Macro { name_span, is_function, is_variadic, parameters, body, body_span, is_verbatim };
        Ok((definitions.macros.push(new), ellipsis))
    }

    /// Reads the parameters into the buffer, and returns the spans of the `)` and of the `...`.
    fn parameters(&mut self) -> Result<(Span, Option<Span>)> {
        loop {
            let first = self.line_token();
            let (name, mut next) = match (first.kind, first.name()) {
                (TokenKind::CloseParen, _) if self.pp.macros.buffer.parameters.is_empty() => {
                    return Ok((first.span, None));
                }
                (TokenKind::Ellipsis, _) => (self.cx.names.intern(VARIADIC), first),
                (_, Some(name)) => (name, self.line_token()),
                _ => return Err(self.expected(&rules::MALFORMED_MACRO, "a parameter name", first)),
            };
            if self.pp.macros.buffer.parameters.len() == limits::PARAMETERS {
                return Err(
                    self.report_limit(first.span, format!("macro has more than {} parameters", limits::PARAMETERS))
                );
            }
            if !self.pp.macros.buffer.parameters.insert(name) {
                let message = format!("duplicate macro parameter `{}`", &self.cx.names[name]);
                return Err(self.report(&rules::MALFORMED_MACRO, first.span, message).into());
            }
            let ellipsis = (next.kind == TokenKind::Ellipsis).then_some(next.span);
            if ellipsis.is_some() {
                next = self.line_token();
            }
            match (next.kind, ellipsis) {
                (TokenKind::CloseParen, _) => return Ok((next.span, ellipsis)),
                (TokenKind::Comma, None) => {}
                (_, None) => return Err(self.expected(&rules::MALFORMED_MACRO, "`,` or `)`", next)),
                (_, Some(_)) => return Err(self.expected(&rules::MALFORMED_MACRO, "`)`", next)),
            }
        }
    }

    /// Reads the replacement list that starts with `token` into the buffer, and returns whether it has no parameter or
    /// operator.
    fn body(&mut self, mut token: Token, is_function: bool, is_variadic: bool) -> Result<bool> {
        let (mut is_verbatim, mut has_operators) = (true, false);
        while token.kind != TokenKind::End {
            let parameter = token.name().and_then(|name| self.pp.macros.buffer.parameters.get_index_of(&name));
            let role = match token.kind {
                _ if let Some(index) = parameter => Role::Expanded(index as u16),
                TokenKind::Name if is_variadic && self.spelling(token) == "__VA_OPT__" => Role::Optional,
                TokenKind::Hash if is_function => Role::Stringize,
                TokenKind::HashHash => Role::Paste,
                TokenKind::Stray if self.spelling(token).contains(['"', '\'']) => {
                    self.report(&rules::UNCLOSED_QUOTE, token.span, "unterminated quote in macro definition");
                    Role::Ordinary
                }
                _ => Role::Ordinary,
            };
            is_verbatim &= role == Role::Ordinary;
            has_operators |= !matches!(role, Role::Ordinary | Role::Expanded(_));
            self.pp.macros.buffer.body.push(BodyToken { token, role });
            token = self.line_token();
        }
        let DefinitionBuffer { parameters, body } = &mut self.pp.macros.buffer;
        let variadic = is_variadic.then(|| parameters.len() as u16 - 1);
        if has_operators && let Err((span, message)) = bind_operators(body, variadic) {
            self.report(&rules::MALFORMED_MACRO, span, message);
            return Err(Reported);
        }
        Ok(is_verbatim)
    }
}

/// Checks that `#`, `##` and `__VA_OPT__` have their operands (C99 6.10.3.2p1, 6.10.3.3p1), and marks those.
fn bind_operators(body: &mut [BodyToken], variadic: Option<u16>) -> std::result::Result<(), (Span, &'static str)> {
    // Inside `__VA_OPT__`: its index, and how many parentheses are open.
    let mut optional: Option<(usize, usize)> = None;
    for index in 0..body.len() {
        let BodyToken { token, role } = body[index];
        let before = index.checked_sub(1).map(|before| body[before].role);
        let after = body.get(index + 1).copied();
        let error = |message| Err((token.span, message));
        match (role, &mut optional) {
            (Role::Paste, _) if before.is_none() || after.is_none() => {
                return error("`##` cannot appear at either end of a macro definition");
            }
            (Role::Paste, Some((start, depth)))
                if index == *start + 2
                    || *depth == 1 && after.is_some_and(|it| it.token.kind == TokenKind::CloseParen) =>
            {
                return error("`##` cannot appear at either end of `__VA_OPT__`");
            }
            (Role::Stringize, _) if !after.is_some_and(|it| matches!(it.role, Role::Expanded(_) | Role::Optional)) => {
                return error("`#` is not followed by a macro parameter");
            }
            (Role::Expanded(parameter), _)
                if matches!(before, Some(Role::Paste | Role::Stringize))
                    || after.is_some_and(|it| it.role == Role::Paste) =>
            {
                body[index].role = Role::Unexpanded(parameter);
                if Some(parameter) == variadic
                    && before == Some(Role::Paste)
                    && body[index - 2].token.kind == TokenKind::Comma
                {
                    body[index - 2].role = Role::OptionalComma;
                }
            }
            (Role::Optional, Some(_)) => return error("`__VA_OPT__` cannot be nested"),
            (Role::Optional, None) if after.is_none_or(|it| it.token.kind != TokenKind::OpenParen) => {
                return error("expected `(` after `__VA_OPT__`");
            }
            (Role::Optional, None) => optional = Some((index, 0)),
            (_, Some((_, depth))) if token.kind == TokenKind::OpenParen => *depth += 1,
            (_, Some((_, 1))) if token.kind == TokenKind::CloseParen => {
                (body[index].role, optional) = (Role::OptionalEnd, None)
            }
            (_, Some((_, depth))) if token.kind == TokenKind::CloseParen => *depth -= 1,
            _ => {}
        }
    }
    optional.map_or(Ok(()), |(start, _)| Err((body[start].token.span, "unterminated `__VA_OPT__`: missing `)`")))
}
