//! Hides what only the C preprocessor understands from the C++ grammar.
//!
//! The call of a stringifying macro, a macro beside a literal and a directive within an expression each become a
//! literal of the same length.
//! The grammar then sees plain C++ at the same offsets, and the evaluator reads the original bytes there.

use std::ops::Range;

use crate::base::{OrderedMap, OrderedSet};
use crate::host::scan::{self, Kind, Token};
use crate::host::{Language, detect};

#[derive(Default)]
pub struct Masked<'a> {
    pub text: Vec<u8>,
    /// For each literal that hides the use of a macro beside another literal, its offset and the macro's name.
    pub macros: OrderedMap<usize, &'a str>,
    stringifiers: OrderedSet<&'a [u8]>,
}

/// The text of another language only has each line ended by LF, as the grammars know no lone CR.
pub fn mask(language: Language, text: &[u8]) -> Masked<'_> {
    let tokens: Vec<_> = scan::code(text).take_while(|_| language == Language::C).collect();
    let mut masked = Masked { text: text.to_vec(), stringifiers: stringifiers(&tokens), ..Masked::default() };
    for at in memchr::memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n')) {
        masked.text[at] = b'\n';
    }
    masked.mask(&tokens);
    masked
}

/// The macros that the file defines with `#`, and those whose argument is a kernel.
fn stringifiers<'a>(tokens: &[Token<'a>]) -> OrderedSet<&'a [u8]> {
    let mut names = OrderedSet::default();
    let closers = scan::matching_parentheses(tokens);
    let mut next_call = 0;
    for (index, token) in tokens.iter().enumerate() {
        if token.directive() == "define" {
            let operands: Vec<_> = token.operands().collect();
            if let [_, name, open, parameter, rest @ ..] = &operands[..]
                && open.is("(")
                && (parameter.is(".") || rest.first().is_some_and(|next| next.is_any(&[")", "."])))
            {
                let body = &rest[rest.iter().position(|token| token.is(")")).map_or(0, |close| close + 1)..];
                let stringifies = match body {
                    [hash, _] => hash.is("#"),
                    [inner, open, _, _] => open.is("(") && names.contains(inner.text),
                    _ => false,
                };
                names.extend(stringifies.then_some(name.text));
            }
        } else if let Some(&Some(close)) =
            closers.get(index + 1).filter(|_| token.is_upper_case() && index >= next_call)
        {
            next_call = close;
            let argument = &tokens[index + 2..close];
            let follows_operator = tokens[..index].last().is_some_and(continues_expression);
            let starts_kernel = |two: &[Token]| two[0].is_any(&["kernel", "__kernel"]) && two[1].is("void");
            let has_kernel = argument.windows(2).any(starts_kernel) || !detect::kernels(argument).is_empty();
            names.extend((follows_operator && has_kernel).then_some(token.text));
        }
    }
    names
}

/// Whether an operand may follow `token`.
fn continues_expression(token: &Token) -> bool {
    token.kind == Kind::String || token.is_any(&["=", "(", "+", ",", "<", "{", "return"])
}

impl<'a> Masked<'a> {
    fn mask(&mut self, tokens: &[Token<'a>]) {
        let closers = scan::matching_parentheses(tokens);
        let (mut index, mut is_in_expression) = (0, false);
        while let Some(token) = tokens.get(index) {
            index += 1;
            match closers.get(index) {
                _ if token.kind == Kind::Directive => {
                    let opens_block = index > 1 && tokens[index - 2].is("{");
                    is_in_expression &= !opens_block || token.directive() == "include";
                    self.directive(token, is_in_expression);
                }
                // The name of a macro as the argument may stand for anything.
                Some(&Some(close))
                    if self.stringifiers.contains(token.text) && !is_lone_name(&tokens[index + 1..close]) =>
                {
                    self.make_literal(token.start..tokens[close].end());
                    (index, is_in_expression) = (close + 1, true);
                }
                closer if is_in_expression && token.is_upper_case() && token.text.len() > 1 => {
                    let last = closer.copied().flatten().unwrap_or(index - 1);
                    let follows_literal = index > 1 && self.text[tokens[index - 2].end() - 1] == b'"';
                    is_in_expression =
                        follows_literal || tokens.get(last + 1).is_some_and(|next| next.kind == Kind::String);
                    if is_in_expression {
                        self.make_literal(token.start..tokens[last].end());
                        self.macros.insert(token.start, token.spelling());
                        index = last + 1;
                    }
                }
                _ if token.kind == Kind::String && index > 1 && tokens[index - 2].is("extern") => {
                    is_in_expression = false
                }
                // The grammar does not know a line splice that ends in CRLF.
                _ if token.kind == Kind::String && token.text.contains(&b'\r') => {
                    self.make_literal(token.range());
                    is_in_expression = true;
                }
                _ => is_in_expression = continues_expression(token),
            }
        }
    }

    fn directive(&mut self, directive: &Token<'a>, is_in_expression: bool) {
        let operands: Vec<_> = directive.operands().collect();
        match &operands[..] {
            [_, ..] if is_in_expression => self.make_literal(directive.range()),
            // `#define NAME "text"` becomes `auto NAME="text";`.
            [keyword, name, body @ ..]
                if keyword.is("define")
                    && body.first().is_some_and(|first| {
                        first.start > name.end()
                            && (first.kind == Kind::String || self.stringifiers.contains(first.text))
                    }) =>
            {
                let mut gap = name.end();
                for token in body {
                    self.text[gap..token.start].fill(b' ');
                    gap = token.end();
                }
                self.text[directive.start..name.start].fill(b' ');
                self.text[directive.start..][..4].copy_from_slice(b"auto");
                self.text[name.end()] = b'=';
                if let Some(end) = self.text.get_mut(gap) {
                    *end = b';';
                } else {
                    self.text.push(b';');
                }
                self.text[directive.end().min(gap + 1)..directive.end()].fill(b' ');
                self.mask(body);
            }
            _ => {}
        }
    }

    fn make_literal(&mut self, bytes: Range<usize>) {
        self.text[bytes.clone()].fill(b' ');
        (self.text[bytes.start], self.text[bytes.end - 1]) = (b'"', b'"');
    }
}

fn is_lone_name(tokens: &[Token]) -> bool {
    matches!(tokens, [only] if only.kind == Kind::Name)
}
