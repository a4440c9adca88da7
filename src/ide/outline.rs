//! What a file declares at program scope, read off its tokens.
//!
//! Nothing is preprocessed or checked. So it is quick enough for all files of a workspace, needs no options, and
//! covers inactive branches too.

use std::ops::Range;

use super::Role;
use super::tokens::{Token, code, directive, squeeze, tokens};
use crate::lex::TokenKind;
use crate::source::Text;
use crate::syntax::keywords;

/// How deep structs within structs are followed.
const DEEPEST: usize = 16;

#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    pub role: Role,
    /// A function's parameters.
    pub detail: Option<String>,
    pub name_bytes: Range<usize>,
    pub bytes: Range<usize>,
    pub children: Vec<Item>,
}

/// A token, or a pair of brackets with all that is between them.
type Part<'t, 'a> = &'t [Token<'a>];

pub fn outline(text: &Text) -> Vec<Item> {
    let tokens = tokens(text);
    let mut items = declarations(text, &code(&tokens), 0);
    for hash in (0..tokens.len()).filter(|&index| tokens[index].directive == Some(index)) {
        if let whole @ [word, name, ..] = directive(&tokens, hash)
            && word.is("define")
        {
            items.push(item(name, Role::Macro, tokens[hash].start..whole[whole.len() - 1].end()));
        }
    }
    items.sort_by_key(|item| item.bytes.start);
    items
}

fn item(name: &Token, role: Role, bytes: Range<usize>) -> Item {
    Item { name: name.spelling(), role, detail: None, name_bytes: name.bytes(), bytes, children: Vec::new() }
}

fn parts<'t, 'a>(code: &'t [Token<'a>]) -> Vec<Part<'t, 'a>> {
    let (mut parts, mut start, mut depth) = (Vec::<Part>::new(), 0, 0);
    for (index, token) in code.iter().enumerate() {
        depth = (depth + token.nesting()).max(0);
        if depth == 0 || index + 1 == code.len() {
            if parts.pop_if(|last| last[0].is("__attribute__")).is_none() {
                parts.push(&code[start..=index]);
            }
            start = index + 1;
        }
    }
    parts
}

fn extent(parts: &[Part]) -> Range<usize> {
    let last = parts[parts.len() - 1];
    parts[0][0].start..last[last.len() - 1].end()
}

fn is_name(token: &Token) -> bool {
    token.kind == TokenKind::Name && !keywords().iter().any(|keyword| token.is(keyword))
}

fn declarations(text: &[u8], code: &[Token], depth: usize) -> Vec<Item> {
    let (parts, mut items, mut start) = (parts(code), Vec::new(), 0);
    for end in 0..parts.len() {
        let whole = &parts[start..=end];
        match whole {
            [.., name, list, body] if body[0].is("{") && list[0].is("(") && is_name(&name[0]) => {
                items.push(function(text, name, list, extent(whole)));
            }
            [.., last] if last[0].is(";") => declaration(text, whole, depth, &mut items),
            _ => continue,
        }
        start = end + 1;
    }
    items
}

fn function(text: &[u8], name: Part, list: Part, bytes: Range<usize>) -> Item {
    Item { detail: Some(squeeze(&text[extent(&[list])])), ..item(&name[0], Role::Function, bytes) }
}

/// `whole` ends with its semicolon.
fn declaration(text: &[u8], whole: &[Part], depth: usize, items: &mut Vec<Item>) {
    let (bytes, is_typedef) = (extent(whole), whole.iter().any(|part| part[0].is("typedef")));
    let is_keyword = |part: &Part| ["struct", "union", "enum"].iter().any(|keyword| part[0].is(keyword));
    let (mut rest, mut members) = (&whole[..whole.len() - 1], Vec::new());
    let keyword = rest.iter().position(is_keyword);
    if let Some(at) = keyword {
        let (is_enum, after) = (rest[at][0].is("enum"), &rest[at + 1..]);
        let tag = after.first().map(|part| &part[0]).filter(|tag| is_name(tag));
        rest = &after[usize::from(tag.is_some())..];
        if let Some((body, after)) = rest.split_first().filter(|(body, _)| body[0].is("{") && depth < DEEPEST) {
            let inside = &body[1..body.len().max(2) - 1];
            (rest, members) =
                (after, if is_enum { enumerators(inside) } else { declarations(text, inside, depth + 1) });
            if let Some(tag) = tag {
                let role = if is_enum { Role::Enum } else { Role::Struct };
                items.push(Item { children: std::mem::take(&mut members), ..item(tag, role, bytes.clone()) });
            }
        }
    }
    let role = match depth {
        _ if is_typedef => Role::Type,
        0 => Role::Variable,
        _ => Role::Member,
    };
    for (index, declarator) in rest.split(|part| part[0].is(",")).enumerate() {
        let head = declarator.split(|part| part[0].is("=") || part[0].is("[")).next().unwrap_or_default();
        match head {
            // With no type before it, a name is the use of a macro.
            [_] if index == 0 && keyword.is_none() => {}
            [_, .., name, list] if list[0].is("(") && is_name(&name[0]) => {
                items.push(function(text, name, list, bytes.clone()))
            }
            [.., name] if is_name(&name[0]) => {
                items.push(Item { children: std::mem::take(&mut members), ..item(&name[0], role, bytes.clone()) });
            }
            _ => {}
        }
    }
    items.append(&mut members);
}

fn enumerators(code: &[Token]) -> Vec<Item> {
    let parts = parts(code);
    let entries =
        parts.split(|part| part[0].is(",")).filter(|entry| entry.first().is_some_and(|name| is_name(&name[0])));
    entries.map(|entry| item(&entry[0][0], Role::Enumerator, extent(entry))).collect()
}
