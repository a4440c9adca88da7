//! The built-in macros and operators, such as `__LINE__` (C99 6.10.8) and `__has_include`.

use std::path::Path;

use super::substitute::escaped;
use super::{Result, Session, rules};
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

    /// The space-separated names for which a query is true. The checker implements each of them.
    fn answers(self) -> &'static [&'static str] {
        const FEATURES: &str = "attribute_deprecated_with_message attribute_ext_vector_type attribute_overloadable \
            attribute_unavailable_with_message enumerator_attributes";
        match self {
            Self::HasBuiltin => &["__builtin_astype __builtin_convertvector __builtin_memcpy __builtin_memset \
                __builtin_offsetof __builtin_trap __builtin_types_compatible_p __builtin_unreachable \
                __builtin_expect __builtin_assume __builtin_constant_p __builtin_choose_expr __builtin_clz __builtin_bswap32 \
                __builtin_popcount __builtin_inff __builtin_nanf __builtin_fabsf __builtin_sqrtf __builtin_fmaf"],
            Self::HasAttribute => &["aligned always_inline const deprecated ext_vector_type noinline nosvm \
                opencl_unroll_hint overloadable packed pure reqd_work_group_size unused vec_type_hint vector_size \
                work_group_size_hint intel_reqd_sub_group_size"],
            Self::HasFeature => &[FEATURES],
            Self::HasExtension => &[FEATURES, "c_alignas c_alignof c_generic_selections c_static_assert"],
            _ => &[],
        }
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
            let name = name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).unwrap_or(name);
            query.answers().iter().flat_map(|words| words.split(' ')).any(|word| word == name)
                || query == BuiltinMacro::HasBuiltin && self.pp.options.target.builtin(name).is_some()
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
