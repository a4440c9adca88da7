//! The macros and operators that are built into the preprocessor, such as `__LINE__` and `__has_include`.

use std::path::Path;

use super::substitute::escaped;
use super::{Result, Run, rules};
use crate::diagnostic::Rule;
use crate::lex::{Token, TokenFlags, TokenKind, literal};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[rustfmt::skip]
pub enum Special {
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

impl Special {
    #[inline]
    pub fn named(name: &str) -> Option<Self> {
        name.starts_with('_').then(|| name.parse().ok())?
    }

    /// The words, separated by blanks, of which a query is true. Each is one that the checker honours.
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

impl Run<'_> {
    /// Turns `token` into the value of the special macro that it names, or returns true if it has none.
    #[inline(never)]
    pub(super) fn expand_special(&mut self, token: &mut Token, special: Special) -> Result<bool> {
        self.renew_allowance();
        let number = |value: usize| (TokenKind::Number, value.to_string());
        let string = |text: &str| (TokenKind::String, format!("\"{}\"", escaped(text)));
        let tells_place = matches!(special, Special::Line | Special::File | Special::FileName);
        self.pp.input.knows_last_source |=
            special == Special::BaseFile || tells_place && self.pp.input.is_in_last_source();
        let (kind, text) = match special {
            Special::Line => number(self.presumed(token.span).0),
            Special::File => {
                let (_, path) = self.presumed(token.span);
                string(&self.pp.options.recorded_path(&path))
            }
            Special::FileName => {
                string(&Path::new(&self.presumed(token.span).1).file_name().unwrap_or_default().to_string_lossy())
            }
            Special::BaseFile => {
                let path = self.pp.input.base_file().map(|file| self.cx.sources[file].path.to_string_lossy());
                string(&self.pp.options.recorded_path(&path.unwrap_or_default()))
            }
            Special::IncludeLevel => number(self.pp.input.depth()),
            Special::Counter => {
                self.pp.expansion.counter += 1;
                number(self.pp.expansion.counter - 1)
            }
            // The clock stands still, so that the same source always gives the same output.
            Special::Date => string("Jan  1 1970"),
            Special::Time => string("00:00:00"),
            Special::Timestamp => string("Thu Jan  1 00:00:00 1970"),
            // In an argument it waits, to act once for each place where the argument ends up.
            Special::Pragma if self.pp.expansion.nesting > 0 => return Ok(false),
            Special::Pragma => return Ok(self.pragma_operator(token.span)?.map(|left| *token = left).is_none()),
            Special::HasInclude | Special::HasIncludeNext if !self.pp.is_in_directive => {
                let message = format!("`{}` works only in a directive such as `#if`", self.spelling(*token));
                return Err(self.report(&rules::MALFORMED_OPERATOR, token.span, message).into());
            }
            _ => number(self.nested(token.span, |run| run.query(special))?.into()),
        };
        // Finding the line took a step for each macro around the token.
        self.charge(text.len() + self.pp.expansion.pending.depth(), token.span)?;
        let text = Some(self.cx.names.intern(&text));
        *token = Token { kind, text, flags: token.flags & TokenFlags::SPACING, span: token.span };
        Ok(false)
    }

    /// The line and the file in which the outermost macro's use ends.
    fn presumed(&self, span: Span) -> (usize, String) {
        let Some(place) = self.cx.sources.locate(span) else { return Default::default() };
        let (line, name) = self.cx.sources.presume(place.file, place.bytes.end);
        (line, name.map_or_else(|| self.cx.sources[place.file].path.to_string_lossy().into(), |name| name.to_string()))
    }

    fn query(&mut self, query: Special) -> Result<bool> {
        let rule = &rules::MALFORMED_OPERATOR;
        self.expect(TokenKind::OpenParen, rule)?;
        let answer = if matches!(query, Special::HasInclude | Special::HasIncludeNext) {
            let name = self.header_name()?;
            self.can_include(&name, query == Special::HasIncludeNext)?
        } else if query == Special::HasOther {
            while !matches!(self.unexpanded().kind, TokenKind::CloseParen | TokenKind::End) {}
            return Ok(false);
        } else {
            let token = if query == Special::HasAttribute { self.expanded() } else { self.unexpanded() };
            let name = token.name().ok_or_else(|| self.expected(rule, "a name", token))?;
            let name = &self.cx.names[name];
            let name = name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).unwrap_or(name);
            query.answers().iter().flat_map(|words| words.split(' ')).any(|word| word == name)
                || query == Special::HasBuiltin && self.pp.options.target.builtin(name).is_some()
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
            return Err(self.expected(rule, "a string", token));
        }
        let mut bytes = Vec::new();
        literal::string(self.spelling(token), &mut bytes).map_err(|error| self.invalid_literal(token, &error))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}
