//! Symbols and folding ranges.

use std::path::Path;

use gen_lsp_types::{
    BaseSymbolInformation, DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, FoldingRange,
    FoldingRangeKind, FoldingRangeParams, SymbolInformation, SymbolKind, WorkspaceSymbolParams,
};

use crate::base::OrderedMap;
use crate::ide::{self, Fold, FoldKind, NameKind, OutlineItem};
use crate::lsp::Result;
use crate::lsp::capabilities::ValueSet;
use crate::lsp::lines::Lines;
use crate::lsp::snapshot::Snapshot;

const MAX_WORKSPACE_SYMBOLS: usize = 200;

/// An item with its file and its parent.
type FlatSymbol<'a> = (&'a Path, &'a OutlineItem, Option<&'a OutlineItem>);

impl Snapshot {
    pub fn document_symbols(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        let capabilities = &self.client.capabilities;
        let Some(region) = self.whole_region(&params.text_document.uri)? else { return Ok(None) };
        let (document, kinds) = (region.document, &capabilities.document_symbol_kinds);
        let items = self
            .model(&region)
            .map_or_else(|_| ide::outline(&region.source.text), |it| it.view(&region.source).outline());
        let items: Vec<_> = items.into_iter().filter_map(|item| item.relocate(&|bytes| region.bytes(bytes))).collect();
        Ok(Some(if capabilities.hierarchical_symbols {
            items.into_iter().map(|item| document_symbol(item, &document.lines, kinds)).collect::<Vec<_>>().into()
        } else {
            self.symbol_information(flatten(&document.path, &items, None), kinds).into()
        }))
    }

    pub fn workspace_symbols(&self, params: WorkspaceSymbolParams) -> Result<Vec<SymbolInformation>> {
        let mut summaries: OrderedMap<_, _> = self.open_summaries().collect();
        for folder in &self.client.folders {
            summaries.extend(self.project_files(folder)?.summaries);
        }
        let mut found = Vec::new();
        for (path, summary) in &summaries {
            self.cancellation.check()?;
            let symbols = flatten(path, summary.outline(path, self), None).into_iter();
            found.extend(symbols.filter_map(|symbol| Some((ide::match_rank(&params.query, &symbol.1.name)?, symbol))));
        }
        found.sort_by_key(|&(rank, (_, item, _))| (rank, item.name.len()));
        let best = found.into_iter().take(MAX_WORKSPACE_SYMBOLS).map(|(_, symbol)| symbol).collect();
        Ok(self.symbol_information(best, &self.client.capabilities.workspace_symbol_kinds))
    }

    fn symbol_information(&self, symbols: Vec<FlatSymbol>, kinds: &ValueSet) -> Vec<SymbolInformation> {
        let mut locate = self.locator();
        let convert = |(path, item, parent): FlatSymbol| {
            let (name, container_name) = (item.name.clone(), parent.map(|parent| parent.name.clone()));
            let base = BaseSymbolInformation { name, kind: symbol_kind(item.kind, kinds), tags: None, container_name };
            SymbolInformation::new(None, locate(path, &item.name_bytes), base)
        };
        symbols.into_iter().map(convert).collect()
    }

    /// Whole lines, which every client can fold.
    pub fn folding_ranges(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        let Some(region) = self.whole_region(&params.text_document.uri)? else { return Ok(None) };
        let convert = |Fold { bytes, kind }| {
            let bytes = region.bytes(&bytes)?;
            let [start_line, last_line] = [bytes.start, bytes.end].map(|offset| region.document.lines.line_of(offset));
            let end_line = last_line.saturating_sub((kind == FoldKind::Block).into());
            let kind = match kind {
                FoldKind::Block | FoldKind::Macro => None,
                FoldKind::Comment => Some(FoldingRangeKind::Comment),
                FoldKind::Includes => Some(FoldingRangeKind::Imports),
            };
            (start_line < end_line).then(|| FoldingRange { start_line, end_line, kind, ..FoldingRange::default() })
        };
        let limit = self.client.capabilities.folding_range_limit.unwrap_or(usize::MAX);
        Ok(Some(ide::folds(&region.source.text).into_iter().filter_map(convert).take(limit).collect()))
    }
}

fn flatten<'a>(path: &'a Path, items: &'a [OutlineItem], parent: Option<&'a OutlineItem>) -> Vec<FlatSymbol<'a>> {
    let with_children =
        |item: &'a OutlineItem| [(path, item, parent)].into_iter().chain(flatten(path, &item.children, Some(item)));
    items.iter().flat_map(with_children).collect()
}

fn document_symbol(item: OutlineItem, lines: &Lines, kinds: &ValueSet) -> DocumentSymbol {
    let children = item.children.into_iter().map(|child| document_symbol(child, lines, kinds)).collect();
    let [range, name_range] = [item.bytes, item.name_bytes].map(|bytes| lines.range(&bytes));
    DocumentSymbol::new(
        item.name,
        item.detail,
        symbol_kind(item.kind, kinds),
        None,
        None,
        range,
        name_range,
        Some(children),
    )
}

fn symbol_kind(kind: NameKind, supported: &ValueSet) -> SymbolKind {
    supported.symbol_kind(match kind {
        NameKind::Function => SymbolKind::Function,
        NameKind::Member => SymbolKind::Field,
        NameKind::Enumerator => SymbolKind::EnumMember,
        NameKind::Type => SymbolKind::Class,
        NameKind::Struct => SymbolKind::Struct,
        NameKind::Enum => SymbolKind::Enum,
        NameKind::Macro => SymbolKind::Constant,
        _ => SymbolKind::Variable,
    })
}
