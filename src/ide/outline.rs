//! What a file declares at program scope, found from its tokens.
//!
//! Nothing is preprocessed or checked. So it is quick enough for all files of a workspace, needs no options, and
//! covers inactive branches too.

use std::ops::Range;

use super::NameKind;
use super::tokens::{Token, code, collapse_whitespace, directive, directives, tokens};
use crate::lex::TokenKind;
use crate::source::Text;
use crate::syntax::keywords;

/// The deepest nesting of structs whose members are listed.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug)]
pub struct OutlineItem {
    pub name: String,
    pub kind: NameKind,
    /// A function's parameters.
    pub detail: Option<String>,
    pub name_bytes: Range<usize>,
    pub bytes: Range<usize>,
    pub children: Vec<OutlineItem>,
}

/// A token, or a pair of brackets with all that is between them.
type TokenTree<'t, 'a> = &'t [Token<'a>];

pub fn outline(text: &Text) -> Vec<OutlineItem> {
    let tokens = tokens(text);
    let mut items = declarations(text, &code(&tokens), 0);
    for hash in directives(&tokens) {
        if let whole @ [word, name, ..] = directive(&tokens, hash)
            && word.is("define")
        {
            items.push(item(name, NameKind::Macro, tokens[hash].start..whole[whole.len() - 1].end()));
        }
    }
    items.sort_by_key(|item| item.bytes.start);
    items
}

fn item(name: &Token, kind: NameKind, bytes: Range<usize>) -> OutlineItem {
    OutlineItem { name: name.spelling(), kind, detail: None, name_bytes: name.bytes(), bytes, children: Vec::new() }
}

fn token_trees<'t, 'a>(code: &'t [Token<'a>]) -> Vec<TokenTree<'t, 'a>> {
    let (mut trees, mut start, mut depth) = (Vec::<TokenTree>::new(), 0, 0);
    for (index, token) in code.iter().enumerate() {
        depth = (depth + token.nesting()).max(0);
        if depth == 0 || index + 1 == code.len() {
            if trees.pop_if(|last| last[0].is("__attribute__")).is_none() {
                trees.push(&code[start..=index]);
            }
            start = index + 1;
        }
    }
    trees
}

fn extent(trees: &[TokenTree]) -> Range<usize> {
    let last = trees[trees.len() - 1];
    trees[0][0].start..last[last.len() - 1].end()
}

fn is_name(token: &Token) -> bool {
    token.kind == TokenKind::Name && !keywords().iter().any(|keyword| token.is(keyword))
}

fn declarations(text: &[u8], code: &[Token], depth: usize) -> Vec<OutlineItem> {
    let (trees, mut items, mut start) = (token_trees(code), Vec::new(), 0);
    for end in 0..trees.len() {
        let whole = &trees[start..=end];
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

fn function(text: &[u8], name: TokenTree, list: TokenTree, bytes: Range<usize>) -> OutlineItem {
    OutlineItem {
        detail: Some(collapse_whitespace(&text[extent(&[list])])),
        ..item(&name[0], NameKind::Function, bytes)
    }
}

/// `whole` ends with its semicolon.
fn declaration(text: &[u8], whole: &[TokenTree], depth: usize, items: &mut Vec<OutlineItem>) {
    let (bytes, is_typedef) = (extent(whole), whole.iter().any(|tree| tree[0].is("typedef")));
    let is_keyword = |tree: &TokenTree| ["struct", "union", "enum"].iter().any(|keyword| tree[0].is(keyword));
    let (mut rest, mut members) = (&whole[..whole.len() - 1], Vec::new());
    let keyword = rest.iter().position(is_keyword);
    if let Some(at) = keyword {
        let (is_enum, after) = (rest[at][0].is("enum"), &rest[at + 1..]);
        let tag = after.first().map(|tree| &tree[0]).filter(|tag| is_name(tag));
        rest = &after[usize::from(tag.is_some())..];
        if let Some((body, after)) = rest.split_first().filter(|(body, _)| body[0].is("{") && depth < MAX_DEPTH) {
            let inside = &body[1..body.len().max(2) - 1];
            (rest, members) =
                (after, if is_enum { enumerators(inside) } else { declarations(text, inside, depth + 1) });
            if let Some(tag) = tag {
                let kind = if is_enum { NameKind::Enum } else { NameKind::Struct };
                items.push(OutlineItem { children: std::mem::take(&mut members), ..item(tag, kind, bytes.clone()) });
            }
        }
    }
    let kind = match depth {
        _ if is_typedef => NameKind::Type,
        0 => NameKind::Variable,
        _ => NameKind::Member,
    };
    for (index, declarator) in rest.split(|tree| tree[0].is(",")).enumerate() {
        let head = declarator.split(|tree| tree[0].is("=") || tree[0].is("[")).next().unwrap_or_default();
        match head {
            // With no type before it, a name is the use of a macro.
            [_] if index == 0 && keyword.is_none() => {}
            [_, .., name, list] if list[0].is("(") && is_name(&name[0]) => {
                items.push(function(text, name, list, bytes.clone()))
            }
            [.., name] if is_name(&name[0]) => {
                items.push(OutlineItem {
                    children: std::mem::take(&mut members),
                    ..item(&name[0], kind, bytes.clone())
                });
            }
            _ => {}
        }
    }
    items.append(&mut members);
}

fn enumerators(code: &[Token]) -> Vec<OutlineItem> {
    let trees = token_trees(code);
    let entries =
        trees.split(|tree| tree[0].is(",")).filter(|entry| entry.first().is_some_and(|name| is_name(&name[0])));
    entries.map(|entry| item(&entry[0][0], NameKind::Enumerator, extent(entry))).collect()
}
