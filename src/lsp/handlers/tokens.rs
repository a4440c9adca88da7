//! Semantic tokens.

use std::ops::Range;

use gen_lsp_types::{Position, SemanticToken, SemanticTokens, SemanticTokensParams};

use crate::ide::{self, LexicalClass, NameKind};
use crate::lsp::Result;
use crate::lsp::lines::Lines;
use crate::lsp::snapshot::Snapshot;

pub const TOKEN_TYPES: [&str; 14] = [
    "function",
    "parameter",
    "variable",
    "property",
    "enumMember",
    "type",
    "struct",
    "enum",
    "label",
    "macro",
    "comment",
    "keyword",
    "number",
    "operator",
];
/// In the order of `ide::highlight::Modifiers`.
pub const TOKEN_MODIFIERS: [&str; 4] = ["declaration", "readonly", "defaultLibrary", "static"];

/// Bytes of the document, a token type and a set of modifiers.
type AbsoluteToken = (Range<usize>, &'static str, u8);

impl Snapshot {
    pub fn semantic_tokens(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokens>> {
        let (document, capabilities) = (self.document(&params.text_document.uri)?, &self.client.capabilities);
        let is_known = |&bit: &usize| capabilities.token_modifiers.allows(TOKEN_MODIFIERS[bit]);
        let known_modifiers: u8 = (0..TOKEN_MODIFIERS.len()).filter(is_known).map(|bit| 1 << bit).sum();
        let (regions, mut tokens) = (self.regions(document), Vec::new());
        for region in &regions {
            let model = self.model(region)?;
            let view = model.view(&region.source);
            let inactive = view.inactive().into_iter().filter(|_| !self.client.dims_inactive);
            let names = view.highlights().into_iter().map(|it| (it.bytes, token_type(it.kind), it.modifiers.bits()));
            // The editor's own grammar colours a source file, but sees only a string in a host file.
            let lexical = region.source.origin.iter().flat_map(|_| ide::lexical_highlights(&region.source.text));
            let lexical = lexical.map(|(bytes, class)| (bytes, lexical_type(class), 0));
            for (bytes, token_type, modifiers) in
                inactive.map(|bytes| (bytes, "comment", 0)).chain(names).chain(lexical)
            {
                let bytes = region.bytes(&bytes).filter(|_| capabilities.token_types.allows(token_type));
                let lines = bytes.into_iter().flat_map(|bytes| document.lines.split(bytes));
                tokens.extend(lines.map(|bytes| (bytes, token_type, modifiers & known_modifiers)));
            }
        }
        tokens.sort_by_key(|(bytes, ..)| bytes.start);
        tokens.dedup_by(|next, kept| next.0.start < kept.0.end);
        Ok((!regions.is_empty()).then(|| SemanticTokens { result_id: None, data: encode(tokens, &document.lines) }))
    }
}

/// Columns are counted on from the previous token, because a line may hold thousands of tokens.
fn encode(tokens: Vec<AbsoluteToken>, lines: &Lines) -> Vec<SemanticToken> {
    let (mut line, mut previous_start) = (0, 0);
    let token = |(bytes, token_type, modifiers): AbsoluteToken| {
        let previous_line = line;
        if bytes.start > lines.line(line).end {
            Position { line, .. } = lines.position(bytes.start);
            previous_start = lines.line(line).start;
        }
        SemanticToken {
            delta_line: line - previous_line,
            delta_start: lines.columns(std::mem::replace(&mut previous_start, bytes.start)..bytes.start),
            length: lines.columns(bytes),
            token_type: TOKEN_TYPES.iter().position(|&known| known == token_type).unwrap_or(0) as u32,
            token_modifiers_bitset: modifiers.into(),
        }
    };
    tokens.into_iter().map(token).collect()
}

fn token_type(kind: NameKind) -> &'static str {
    match kind {
        NameKind::Function => "function",
        NameKind::Parameter => "parameter",
        NameKind::Member => "property",
        NameKind::Enumerator => "enumMember",
        NameKind::Type => "type",
        NameKind::Struct => "struct",
        NameKind::Enum => "enum",
        NameKind::Label => "label",
        NameKind::Macro => "macro",
        NameKind::Variable | NameKind::Keyword | NameKind::File | NameKind::Folder => "variable",
    }
}

fn lexical_type(class: LexicalClass) -> &'static str {
    match class {
        LexicalClass::Comment => "comment",
        LexicalClass::Keyword => "keyword",
        LexicalClass::Number => "number",
        LexicalClass::Punctuator => "operator",
    }
}
