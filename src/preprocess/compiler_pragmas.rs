//! Parses the pragmas that later stages act on: extensions, contraction, unrolling and packing.

use super::{Reported, Result, Session, rules};
use crate::base::Symbol;
use crate::diagnostic::Rule;
use crate::lex::literal::{self, Number};
use crate::lex::{Pragma, Token, TokenKind};
use crate::options::ExtensionStatus;
use crate::target::Feature;

/// The state of `#pragma pack`.
#[derive(Clone, Debug, Default)]
pub struct Packing {
    current: Option<u32>,
    /// Each saved value, with its label.
    pushed: Vec<(Option<Symbol>, Option<u32>)>,
}

impl Session<'_> {
    /// Reads the rest of the pragma `name`, whose last token is `word`.
    pub(super) fn compiler_pragma(&mut self, name: &str, word: Token) -> Result<Option<Pragma>> {
        let pragma = match name {
            "OPENCL EXTENSION" => return self.extension(),
            "clang loop" => return self.loop_options(),
            "OPENCL FP_CONTRACT" | "STDC FP_CONTRACT" => {
                Pragma::FpContract(self.one_of(&["ON", "OFF", "DEFAULT"], &rules::IGNORED_PRAGMA)? != "OFF")
            }
            "clang fp" => return self.floating_point_options(),
            "unroll" | "GCC unroll" => return self.unroll().map(Some),
            "nounroll" | "GCC nounroll" => Pragma::NoUnroll,
            "pack" => self.pack()?,
            "region" | "endregion" | "mark" | "unroll_and_jam" | "nounroll_and_jam" => return Ok(None),
            "GCC system_header" | "clang system_header" | "GCC visibility" | "STDC FENV_ACCESS" => return Ok(None),
            _ if word.kind == TokenKind::End => return Ok(None),
            _ => return Err(self.report(&rules::UNKNOWN_PRAGMA, word.span, format!("unknown pragma `{name}`")).into()),
        };
        self.end_of_pragma().map(|()| Some(pragma))
    }

    fn end_of_pragma(&mut self) -> Result {
        match self.expanded() {
            Token { kind: TokenKind::End, .. } => Ok(()),
            extra => Err(self.expected(&rules::IGNORED_PRAGMA, "the end of the pragma", extra)),
        }
    }

    /// Reads one of `words`.
    fn one_of(&mut self, words: &[&'static str], rule: &'static Rule) -> Result<&'static str> {
        let token = self.unexpanded();
        let chosen = words.iter().find(|&&word| word == self.spelling(token));
        chosen.copied().ok_or_else(|| self.expected(rule, &format!("one of `{}`", words.join("`, `")), token))
    }

    fn extension(&mut self) -> Result<Option<Pragma>> {
        let rule = &rules::IGNORED_PRAGMA;
        let token = self.unexpanded();
        let name = token.name().ok_or_else(|| self.expected(rule, "an extension name", token))?;
        self.expect(TokenKind::Colon, rule)?;
        let behavior = self.expanded();
        let is_all = &self.cx.names[name] == "all";
        let enable = match self.spelling(behavior) {
            "disable" => false,
            _ if is_all => return Err(self.expected(rule, "`disable` after `all`", behavior)),
            "enable" => true,
            "begin" | "end" => return Ok(None),
            _ => return Err(self.expected(rule, "`enable` or `disable`", behavior)),
        };
        self.end_of_pragma()?;
        let spelling = &self.cx.names[name];
        let (message, meant) = match self.pp.options.extension_status(spelling) {
            ExtensionStatus::Unsupported => (format!("extension `{spelling}` is not supported; pragma ignored"), None),
            ExtensionStatus::NeedsNoPragma => (format!("extension `{spelling}` needs no pragma; pragma ignored"), None),
            ExtensionStatus::Unknown if !is_all => {
                (format!("unknown extension `{spelling}`"), Feature::nearest(spelling))
            }
            _ => return Ok(Some(Pragma::Extension { name, enable })),
        };
        let diagnostic = self.report(rule, token.span, message);
        if let Some(meant) = meant.map(Feature::name) {
            diagnostic.suggest(format!("did you mean `{meant}`?"), [(token.span, meant.into())]);
        }
        Err(Reported)
    }

    fn unroll(&mut self) -> Result<Pragma> {
        let mut count = self.rest_expanded();
        let is_operand = |token: &Token| matches!(token.kind, TokenKind::Name | TokenKind::Number);
        let is_past_end = |pair: &[Token]| pair[1].kind == TokenKind::Semicolon || pair.iter().all(is_operand);
        if let Some(last) = count.windows(2).position(is_past_end) {
            self.expected(&rules::IGNORED_PRAGMA, "the end of the pragma", count[last + 1]);
            count.truncate(last + 1);
        }
        self.check_count(count).map(Pragma::Unroll)
    }

    /// Reports a stray token in an unroll count, which the parser would take as already reported.
    fn check_count(&mut self, count: Vec<Token>) -> Result<Vec<Token>> {
        match count.iter().find(|token| token.kind == TokenKind::Stray) {
            Some(&stray) => Err(self.expected(&rules::MALFORMED_PRAGMA, "a count", stray)),
            None => Ok(count),
        }
    }

    /// Reads one or more of `NAME(ARGUMENT)`. `read` gets each name and reads its argument with the closing `)`.
    fn options(
        &mut self,
        names: &[&'static str],
        read: impl Fn(&mut Self, &str) -> Result<Option<Pragma>>,
    ) -> Result<Option<Pragma>> {
        let mut pragma = None;
        loop {
            let name = self.one_of(names, &rules::MALFORMED_PRAGMA)?;
            self.expect(TokenKind::OpenParen, &rules::MALFORMED_PRAGMA)?;
            pragma = read(self, name)?.or(pragma);
            if self.peek_pending().is_none_or(|next| next.kind == TokenKind::End) {
                return Ok(pragma);
            }
        }
    }

    /// Reads one of `words` and a `)`.
    fn word_argument(&mut self, words: &[&'static str]) -> Result<&'static str> {
        let word = self.one_of(words, &rules::MALFORMED_PRAGMA)?;
        self.expect(TokenKind::CloseParen, &rules::MALFORMED_PRAGMA).map(|_| word)
    }

    /// Reads up to the `)` that closes an argument.
    fn argument(&mut self) -> Result<Vec<Token>> {
        let (mut tokens, mut depth) = (Vec::new(), 0);
        loop {
            let token = self.expanded();
            match token.kind {
                TokenKind::End => return Err(self.expected(&rules::MALFORMED_PRAGMA, "`)`", token)),
                TokenKind::CloseParen if tokens.is_empty() => {
                    return Err(self.expected(&rules::MALFORMED_PRAGMA, "an argument", token));
                }
                TokenKind::CloseParen if depth == 0 => return self.check_count(tokens),
                TokenKind::CloseParen => depth -= 1,
                TokenKind::OpenParen => depth += 1,
                _ => {}
            }
            tokens.push(token);
        }
    }

    fn loop_options(&mut self) -> Result<Option<Pragma>> {
        #[rustfmt::skip]
        const NAMES: &[&str] = &[
            "unroll", "unroll_count", "vectorize", "vectorize_width", "vectorize_predicate", "interleave",
            "interleave_count", "distribute", "pipeline", "pipeline_initiation_interval",
        ];
        self.options(NAMES, |session, name| match name {
            "unroll" => Ok(Some(match session.word_argument(&["enable", "full", "disable"])? {
                "disable" => Pragma::NoUnroll,
                _ => Pragma::Unroll(Vec::new()),
            })),
            _ => session.argument().map(|count| (name == "unroll_count").then_some(Pragma::Unroll(count))),
        })
    }

    fn floating_point_options(&mut self) -> Result<Option<Pragma>> {
        self.options(
            &["contract", "reassociate", "reciprocal", "exceptions", "eval_method"],
            |session, name| match name {
                "contract" => Ok(Some(Pragma::FpContract(session.word_argument(&["on", "off", "fast"])? != "off"))),
                _ => session.argument().map(|_| None),
            },
        )
    }

    /// Reads `()`, `(N)`, or `(push)` or `(pop)` with an optional label and an optional `N`.
    fn pack(&mut self) -> Result<Pragma> {
        let rule = &rules::IGNORED_PRAGMA;
        self.expect(TokenKind::OpenParen, rule)?;
        let first = self.expanded();
        let (is_push, is_pop) = (self.spelling(first) == "push", self.spelling(first) == "pop");
        let (mut label, mut alignment, mut next) = (None, None, first);
        if is_push || is_pop {
            next = self.expanded();
            while next.kind == TokenKind::Comma && alignment.is_none() {
                match self.expanded() {
                    token if token.kind == TokenKind::Name && label.is_none() => label = token.text,
                    token => alignment = Some(self.alignment(token)?),
                }
                next = self.expanded();
            }
        } else if first.kind == TokenKind::CloseParen {
            alignment = Some(None);
        } else {
            alignment = Some(self.alignment(first)?);
            next = self.expanded();
        }
        if next.kind != TokenKind::CloseParen {
            return Err(self.expected(rule, "`)`", next));
        }
        let packing = &mut self.pp.pragmas.packing;
        if is_push {
            packing.pushed.push((label, packing.current));
        } else if is_pop {
            match packing.pushed.iter().rposition(|&(saved, _)| label.is_none() || saved == label) {
                Some(index) => {
                    packing.current = packing.pushed[index].1;
                    packing.pushed.truncate(index);
                }
                None => {
                    _ = self.cx.diagnostics.report(rule, first.span, "`#pragma pack(pop)` without a matching `push`")
                }
            }
        }
        packing.current = alignment.unwrap_or(packing.current);
        Ok(Pragma::Pack(packing.current))
    }

    fn alignment(&mut self, token: Token) -> Result<Option<u32>> {
        match literal::number(self.spelling(token)) {
            Ok(Number::Int { value: 0, .. }) => Ok(None),
            Ok(Number::Int { value: value @ (1 | 2 | 4 | 8 | 16), .. }) => Ok(Some(value as u32)),
            _ => Err(self.expected(&rules::IGNORED_PRAGMA, "an alignment of 1, 2, 4, 8 or 16", token)),
        }
    }
}
