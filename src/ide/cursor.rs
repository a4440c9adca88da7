//! The surroundings of a cursor in unfinished text.
//!
//! Only what comes before a name can give it a meaning. So the probe is the text up to the cursor, a placeholder, and
//! whatever closes the open brackets. Open calls lose their names, as a macro or a function might reject too few
//! arguments. Offsets before the cursor stay as they are.

use std::ops::Range;
use std::sync::Arc;

use super::tokens::{Token, code, directive, tokens, word_at};
use super::{FileView, SemanticModel};
use crate::base::{OrderedMap, Symbol};
use crate::lex::TokenKind;
use crate::sema::index::{Reference, Referent};
use crate::source::Text;

/// Long enough that the checker does not search for a similar name to suggest.
const PLACEHOLDER: &str = "__clspir_placeholder_for_the_name_that_is_being_typed_at_the_cursor_in_an_editor";

/// What may be written at a cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CursorContext {
    /// In a comment, a literal or a directive's free text.
    Nothing,
    /// The folder that has been typed so far in an `#include`.
    Include {
        folder: String,
        is_quoted: bool,
    },
    /// One of these words.
    Words(&'static [&'static str]),
    Extension,
    Macro,
    /// After `.` or `->`.
    Member,
    /// After `struct`, `union` or `enum`.
    Tag,
    Label,
    Name,
}

/// A call whose closing parenthesis has not come yet.
#[derive(Clone, Debug)]
pub(super) struct OpenCall {
    pub name: String,
    /// The arguments that are complete.
    pub arguments: Vec<Range<usize>>,
}

#[derive(Clone, Debug)]
pub struct Cursor {
    pub context: CursorContext,
    /// The part of a name that has been typed.
    pub typed: Range<usize>,
    pub prefix: String,
    pub(super) call: Option<OpenCall>,
    /// For [`CursorContext::Label`], the labels of the function.
    pub(super) labels: Vec<String>,
    /// False in a directive, comment or literal.
    is_code: bool,
    is_in_function: bool,
    /// Whether a function's name here would start a call that has no parentheses yet.
    pub(super) can_start_call: bool,
    /// The text to analyse in place of the file's.
    pub probe: Text,
}

const DIRECTIVES: &[&str] = &[
    "define", "elif", "else", "endif", "error", "if", "ifdef", "ifndef", "include", "line", "pragma", "undef",
    "warning",
];

impl Cursor {
    pub fn new(text: &Text, offset: usize) -> Self {
        let (context, start) =
            include_context(&text[..offset]).unwrap_or((CursorContext::Name, word_at(text, offset).start));
        let head = Arc::new([&text[..start], PLACEHOLDER.as_bytes()].concat());
        let all = tokens(&head);
        let (code, prefix) = (code(&all), String::from_utf8_lossy(&text[start..offset]).into_owned());
        let open = open_brackets(&code);
        let context = match all.split_last() {
            _ if context != CursorContext::Name => context,
            None => CursorContext::Nothing,
            Some((last, _)) if !last.is(PLACEHOLDER) || last.start != start => CursorContext::Nothing,
            _ if prefix.starts_with(|first: char| first.is_ascii_digit()) => CursorContext::Nothing,
            Some((Token { directive: Some(hash), .. }, before)) => directive_context(directive(before, *hash)),
            _ => match code.iter().rev().nth(1).map(|token| token.text) {
                Some(b"." | b"->") => CursorContext::Member,
                Some(b"struct" | b"union" | b"enum") => CursorContext::Tag,
                Some(b"goto") => CursorContext::Label,
                _ => CursorContext::Name,
            },
        };
        let body = open.iter().find(|&&index| code[index].is("{"));
        let is_code = code.last().is_some_and(|last| last.start == start);
        let probe = if is_code { probe(&head, &code, &open) } else { head.to_vec() };
        Self {
            labels: body
                .filter(|_| context == CursorContext::Label)
                .map(|&body| labels(text, code[body].start))
                .unwrap_or_default(),
            call: if all.last().is_some_and(|last| last.directive.is_none()) { open_call(&code, &open) } else { None },
            is_code,
            is_in_function: body.is_some(),
            can_start_call: is_code
                && body.is_some()
                && !text[word_at(text, offset).end..].trim_ascii_start().starts_with(b"("),
            probe: Arc::new(probe),
            typed: start..offset,
            prefix,
            context,
        }
    }

    pub fn is_in_call(&self) -> bool {
        self.call.is_some()
    }

    /// Whether the probe's model has skipped the placeholder, as it does in an inactive branch.
    pub fn is_skipped(&self, probe: &SemanticModel) -> bool {
        self.is_code && self.placeholder(probe).is_none()
    }

    /// What the checker made of the placeholder.
    pub(super) fn placeholder<'a>(&self, model: &'a SemanticModel) -> Option<&'a Reference> {
        let name = model.cx.names.find(PLACEHOLDER.as_bytes())?;
        model.index.references.iter().rfind(|reference| reference.name == name)
    }

    /// The declarations in scope, innermost first: either the tags or the ordinary names.
    pub(super) fn visible<'a>(&self, probe: &FileView<'a>, tags: bool) -> OrderedMap<Symbol, &'a Reference> {
        let model = probe.model;
        let all = model.index.references.iter().rev();
        let placeholder = model.cx.names.find(PLACEHOLDER.as_bytes());
        // In a directive or an inactive branch there is no placeholder, and the file's last name stands in for it.
        let skipped = all.clone().position(|reference| Some(reference.name) == placeholder);
        let skipped = skipped.or_else(|| all.clone().position(|reference| probe.written(reference.span).is_some()));
        let mut depth = if self.is_in_function { u16::MAX } else { 0 };
        let mut visible = OrderedMap::default();
        for reference in all.skip(skipped.unwrap_or(0)) {
            let is_wanted = match reference.referent {
                Referent::Tag(_) => tags,
                Referent::Member(_) | Referent::Label => false,
                _ => !tags,
            };
            if reference.is_declaration && reference.depth <= depth && is_wanted && Some(reference.name) != placeholder
            {
                visible.entry(reference.name).or_insert(reference);
            }
            depth = depth.min(reference.min_depth);
        }
        visible
    }
}

/// The context and the start of the last part of the path, if `before` ends within the name of an included file.
fn include_context(before: &[u8]) -> Option<(CursorContext, usize)> {
    let line = before.rsplit(|byte| b"\r\n".contains(byte)).next()?;
    let operand = line.trim_ascii_start().strip_prefix(b"#")?.trim_ascii_start().strip_prefix(b"include")?;
    let (opener, path) = str::from_utf8(operand.trim_ascii_start()).ok()?.split_at_checked(1)?;
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let context = CursorContext::Include { folder: folder.to_owned(), is_quoted: opener == "\"" };
    (["\"", "<"].contains(&opener) && !path.contains(['"', '>'])).then_some((context, before.len() - name.len()))
}

fn directive_context(before: &[Token]) -> CursorContext {
    match before.iter().map(|token| token.text).collect::<Vec<_>>()[..] {
        [] => CursorContext::Words(DIRECTIVES),
        [b"pragma"] => CursorContext::Words(&["OPENCL", "nounroll", "once", "unroll"]),
        [b"pragma", b"OPENCL"] => CursorContext::Words(&["EXTENSION", "FP_CONTRACT"]),
        [b"pragma", b"OPENCL", b"FP_CONTRACT"] => CursorContext::Words(&["DEFAULT", "OFF", "ON"]),
        [b"pragma", b"OPENCL", b"EXTENSION"] => CursorContext::Extension,
        [b"pragma", b"OPENCL", b"EXTENSION", _, b":"] => CursorContext::Words(&["disable", "enable"]),
        [b"if" | b"elif", ..] | [b"ifdef" | b"ifndef" | b"undef"] | [b"pragma", b"unroll", ..] => CursorContext::Macro,
        [b"define", .., b"." | b"->"] => CursorContext::Nothing,
        [b"define", _, ..] => CursorContext::Name,
        _ => CursorContext::Nothing,
    }
}

/// The indices of the brackets that are not closed, outermost first. A `}` closes all that its block left open.
fn open_brackets(code: &[Token]) -> Vec<usize> {
    let mut open: Vec<usize> = Vec::new();
    for (index, token) in code.iter().enumerate() {
        match token.kind {
            _ if token.nesting() > 0 => open.push(index),
            TokenKind::CloseBrace => while open.pop().is_some_and(|opener| !code[opener].is("{")) {},
            TokenKind::Semicolon => {
                while open
                    .pop_if(|opener| !code[*opener].is("{") && !code[opener.saturating_sub(1)].is("for"))
                    .is_some()
                {}
            }
            _ if token.nesting() < 0 => _ = open.pop_if(|opener| !code[*opener].is("{")),
            _ => {}
        }
    }
    open
}

/// The name before the bracket at `index`, if the two start a call.
fn callee<'t, 'a>(code: &'t [Token<'a>], index: usize) -> Option<&'t Token<'a>> {
    code[..index].last().filter(|name| code[index].is("(") && name.kind == TokenKind::Name && !name.is_keyword())
}

/// The bytes of each argument that a comma ends, in the bracket `open[level]`. The scan stops at the next open bracket,
/// so that scanning all levels takes linear time.
fn arguments(code: &[Token], open: &[usize], level: usize) -> Vec<Range<usize>> {
    let (mut arguments, mut start, mut depth) = (Vec::new(), code[open[level]].end(), 0);
    for token in &code[open[level] + 1..open.get(level + 1).copied().unwrap_or(code.len())] {
        depth += token.nesting();
        if depth == 0 && token.is(",") {
            arguments.push(start..token.start);
            start = token.end();
        }
    }
    arguments
}

fn open_call(code: &[Token], open: &[usize]) -> Option<OpenCall> {
    let mut inner = open.iter().enumerate().rev().take_while(|&(_, &index)| !code[index].is("{"));
    inner.find_map(|(level, &index)| {
        Some(OpenCall { name: callee(code, index)?.spelling(), arguments: arguments(code, open, level) })
    })
}

fn probe(head: &[u8], code: &[Token], open: &[usize]) -> Vec<u8> {
    let mut probe = head.to_vec();
    for (level, &index) in open.iter().enumerate().skip_while(|&(_, &index)| !code[index].is("{")) {
        let Some(name) = callee(code, index) else { continue };
        probe[name.bytes()].fill(b' ');
        // A built-in's arguments are wanted for their types. A macro's may not be expressions at all.
        if crate::builtins::find(&name.spelling()).is_none() {
            let end = arguments(code, open, level).last().map_or(code[index].end(), |last| last.end + 1);
            let earlier = code[index + 1..].iter().take_while(|token| token.start < end);
            earlier.for_each(|token| probe[token.bytes()].fill(b' '));
        }
    }
    if matches!(code, [.., before, dot, _] if dot.is(".") && (before.is("{") || before.is(","))) {
        probe.extend(b"=0");
    }
    let mut is_initializer = false;
    let closer = |&index: &usize| match code[index].kind {
        TokenKind::OpenParen => ")",
        TokenKind::OpenBracket => "]",
        _ => {
            is_initializer |= code[index.saturating_sub(1)].is("=");
            if is_initializer { "}" } else { ";}" }
        }
    };
    let closers: Vec<_> = open.iter().map(closer).collect();
    probe.extend(closers.iter().rev().flat_map(|closer| closer.bytes()).chain(*b";\n"));
    probe
}

/// The labels in the body that starts at `start`.
fn labels(text: &Text, start: usize) -> Vec<String> {
    let (code, mut depth) = (code(&tokens(text)), 0);
    let body = code.windows(3).skip_while(|three| three[0].start < start).take_while(|three| {
        depth += three[0].nesting();
        depth > 0
    });
    let is_label = |three: &&[Token]| {
        let ends_statement = [";", "{", "}"].iter().any(|end| three[0].is(end));
        ends_statement && three[1].kind == TokenKind::Name && three[2].is(":") && !three[1].is("default")
    };
    body.filter(is_label).map(|three| three[1].spelling()).collect()
}
