//! What a file declares at program scope, found from its tokens.
//!
//! Nothing is preprocessed or checked. So it is quick enough for all files of a workspace, needs no options, and
//! covers inactive branches too. A file that has a model also lists what its macros declare.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{Token, code, collapse_whitespace, directive, directives, tokens};
use super::{FileView, NameKind};
use crate::driver::Source;
use crate::lex::TokenKind;
use crate::sema::index::Referent;
use crate::source::Text;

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

/// What the `strings` of one host file declare in that file, with its bytes.
pub fn outline_of_strings<'a>(strings: impl Iterator<Item = &'a Source>) -> Vec<OutlineItem> {
    let mut items = Vec::new();
    for Source { text, origin, .. } in strings {
        let in_host = |bytes: &_| origin.as_ref()?.locate(text, bytes).filter(|&(file, _)| file == 0).map(|(_, it)| it);
        items.extend(outline(text).into_iter().filter_map(|item| item.relocate(&in_host)));
    }
    // A name may hold a placeholder, and several strings may share a part.
    items.retain(|item| item.name.len() == item.name_bytes.len());
    items.sort_by_key(|item| item.name_bytes.start);
    items.dedup_by_key(|item| item.name_bytes.start);
    items
}

impl OutlineItem {
    /// The item with its bytes, and those of its children, mapped to another text.
    pub fn relocate(self, map: &impl Fn(&Range<usize>) -> Option<Range<usize>>) -> Option<Self> {
        let (bytes, name_bytes) = (map(&self.bytes)?, map(&self.name_bytes)?);
        let children = self.children.into_iter().filter_map(|child| child.relocate(map)).collect();
        Some(Self { bytes, name_bytes, children, ..self })
    }
}

impl FileView<'_> {
    /// The file's [`outline`], with the functions, variables and typedefs that its uses of macros declare.
    pub fn outline(&self) -> Vec<OutlineItem> {
        let (model, mut items) = (self.model, outline(self.text));
        let mut listed: FxHashSet<_> = items.iter().map(|item| (item.name.clone(), item.name_bytes.start)).collect();
        let mut by_name: FxHashMap<_, _> = items.iter().map(|item| item.name_bytes.clone()).zip(0..).collect();
        for reference in model.index.references.iter().filter(|it| it.is_declaration && it.depth == 0) {
            if let Referent::Function(_) | Referent::Global(_) | Referent::Typedef(_) = reference.referent
                && let (Some(bytes), Some(kind)) = (self.locate(reference.span), model.kind(reference.referent))
                && let name = model.cx.names[reference.name].to_owned()
                && listed.insert((name.clone(), bytes.start))
            {
                // The declared name may itself be a macro.
                match by_name.remove(&bytes) {
                    Some(index) => items[index].name = name,
                    None => items.push(OutlineItem {
                        name,
                        kind,
                        detail: None,
                        name_bytes: bytes.clone(),
                        bytes,
                        children: vec![],
                    }),
                }
            }
        }
        items.sort_by_key(|item| item.bytes.start);
        items
    }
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
    token.kind == TokenKind::Name && !token.is_keyword()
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
