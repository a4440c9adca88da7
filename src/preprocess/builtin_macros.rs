//! The built-in macros and operators, such as `__LINE__` (C99 6.10.8) and `__has_include`.

use std::path::Path;

use super::substitute::escaped;
use super::{Result, Session, extensions, rules};
use crate::diagnostic::Rule;
use crate::lex::{Token, TokenFlags, TokenKind, literal};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[rustfmt::skip]
pub enum BuiltinMacro {
    #[strum(serialize = "__LINE__")] Line,
    #[strum(serialize = "__FILE__")] File,
    #[strum(serialize = "__FILE_NAME__")] FileName,
    #[strum(serialize = "__BASE_FILE__")] BaseFile,
    #[strum(serialize = "__INCLUDE_LEVEL__")] IncludeLevel,
    #[strum(serialize = "__COUNTER__")] Counter,
    #[strum(serialize = "__DATE__")] Date,
    #[strum(serialize = "__TIME__")] Time,
    #[strum(serialize = "__TIMESTAMP__")] Timestamp,
    #[strum(serialize = "_Pragma")] Pragma,
    #[strum(serialize = "__has_include")] HasInclude,
    #[strum(serialize = "__has_include_next")] HasIncludeNext,
    #[strum(serialize = "__has_builtin")] HasBuiltin,
    #[strum(serialize = "__has_attribute")] HasAttribute,
    #[strum(serialize = "__has_feature")] HasFeature,
    #[strum(serialize = "__has_extension")] HasExtension,
    /// A query to which the answer is always no.
    #[strum(serialize = "__has_c_attribute", serialize = "__has_declspec_attribute", serialize = "__has_warning")]
    HasOther,
}

impl BuiltinMacro {
    #[inline]
    pub fn named(name: &str) -> Option<Self> {
        name.starts_with('_').then(|| name.parse().ok())?
    }
}

impl Session<'_> {
    /// Turns `token` into the value of the built-in macro that it names, or returns true if it expands to nothing.
    #[inline(never)]
    pub(super) fn expand_builtin(&mut self, token: &mut Token, builtin: BuiltinMacro) -> Result<bool> {
        self.start_budget();
        let number = |value: usize| (TokenKind::Number, value.to_string());
        let string = |text: &str| (TokenKind::String, format!("\"{}\"", escaped(text)));
        let depends_on_location = matches!(builtin, BuiltinMacro::Line | BuiltinMacro::File | BuiltinMacro::FileName);
        self.pp.input.depends_on_last_source |=
            builtin == BuiltinMacro::BaseFile || depends_on_location && self.pp.input.is_in_last_source();
        let (kind, text) = match builtin {
            BuiltinMacro::Line => number(self.presumed(token.span).0),
            BuiltinMacro::File => {
                let (_, path) = self.presumed(token.span);
                string(&self.pp.options.recorded_path(&path))
            }
            BuiltinMacro::FileName => {
                string(&Path::new(&self.presumed(token.span).1).file_name().unwrap_or_default().to_string_lossy())
            }
            BuiltinMacro::BaseFile => {
                let path = self.pp.input.base_file().map(|file| self.cx.sources[file].path.to_string_lossy());
                string(&self.pp.options.recorded_path(&path.unwrap_or_default()))
            }
            BuiltinMacro::IncludeLevel => number(self.pp.input.depth()),
            BuiltinMacro::Counter => {
                self.pp.expansion.counter += 1;
                number(self.pp.expansion.counter - 1)
            }
            // The date and time are fixed, so that builds are reproducible.
            BuiltinMacro::Date => string("Jan  1 1970"),
            BuiltinMacro::Time => string("00:00:00"),
            BuiltinMacro::Timestamp => string("Thu Jan  1 00:00:00 1970"),
            // In an argument it is deferred, and then runs once for each use of the parameter.
            BuiltinMacro::Pragma if self.pp.expansion.nesting > 0 => return Ok(false),
            BuiltinMacro::Pragma => {
                return Ok(self.pragma_operator(token.span)?.map(|pragma| *token = pragma).is_none());
            }
            BuiltinMacro::HasInclude | BuiltinMacro::HasIncludeNext if !self.pp.is_in_directive => {
                let message = format!("`{}` can only be used in a preprocessing directive", self.spelling(*token));
                return Err(self.report(&rules::MALFORMED_OPERATOR, token.span, message).into());
            }
            _ => number(self.nested(token.span, |session| session.query(builtin))?.into()),
        };
        // Finding the line took a step for each macro around the token.
        self.charge(text.len() + self.pp.expansion.pending.depth(), token.span)?;
        let text = Some(self.cx.names.intern(&text));
        *token = Token { kind, text, flags: token.flags & TokenFlags::SPACING, span: token.span };
        Ok(false)
    }

    /// The presumed line and file in which the outermost macro invocation ends.
    fn presumed(&self, span: Span) -> (usize, String) {
        let Some(range) = self.cx.sources.locate(span) else { return Default::default() };
        let (line, name) = self.cx.sources.presume(range.file, range.bytes.end);
        (line, name.map_or_else(|| self.cx.sources[range.file].path.to_string_lossy().into(), |name| name.to_string()))
    }

    fn query(&mut self, query: BuiltinMacro) -> Result<bool> {
        let rule = &rules::MALFORMED_OPERATOR;
        self.expect(TokenKind::OpenParen, rule)?;
        let answer = if matches!(query, BuiltinMacro::HasInclude | BuiltinMacro::HasIncludeNext) {
            let name = self.header_name()?;
            self.can_include(&name, query == BuiltinMacro::HasIncludeNext)?
        } else if query == BuiltinMacro::HasOther {
            while !matches!(self.unexpanded().kind, TokenKind::CloseParen | TokenKind::End) {}
            return Ok(false);
        } else {
            let token = if query == BuiltinMacro::HasAttribute { self.expanded() } else { self.unexpanded() };
            let name = token.name().ok_or_else(|| self.expected(rule, "a name", token))?;
            let name = &self.cx.names[name];
            match query {
                BuiltinMacro::HasBuiltin => extensions::has_builtin(name, &self.pp.options),
                BuiltinMacro::HasAttribute => extensions::has_attribute(name),
                BuiltinMacro::HasFeature => extensions::has_feature(name),
                _ => extensions::has_extension(name),
            }
        };
        self.expect(TokenKind::CloseParen, rule)?;
        Ok(answer)
    }

    /// Reads one token, which must be the punctuator `kind`.
    pub(super) fn expect(&mut self, kind: TokenKind, rule: &'static Rule) -> Result<Span> {
        match self.expanded() {
            token if token.kind == kind => Ok(token.span),
            token => Err(self.expected(rule, &format!("`{}`", <&str>::from(kind)), token)),
        }
    }

    /// Reads one string literal.
    pub(super) fn string(&mut self, rule: &'static Rule) -> Result<String> {
        let token = self.expanded();
        self.string_value(token, rule)
    }

    pub(super) fn string_value(&mut self, token: Token, rule: &'static Rule) -> Result<String> {
        if token.kind != TokenKind::String {
            return Err(self.expected(rule, "a string literal", token));
        }
        let mut bytes = Vec::new();
        literal::string(self.spelling(token), &mut bytes).map_err(|error| self.invalid_literal(token, &error))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}
