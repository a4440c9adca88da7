//! Hover, inlay hints and code lenses.

use gen_lsp_types::{CodeLens, CodeLensParams, Command, Hover, HoverParams, InlayHint, InlayHintKind, InlayHintParams};

use crate::ide::{self, KernelSummary, ParameterHint};
use crate::lsp::Result;
use crate::lsp::capabilities::Format;
use crate::lsp::snapshot::Snapshot;

impl Snapshot {
    pub fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let at = &params.text_document_position_params;
        let Some((region, offset)) = self.region_at(at)? else { return Ok(self.config_hover(at)) };
        let Some(hover) = self.query_at(&region, offset, |view| view.hover(offset))? else { return Ok(None) };
        let (ide::Hover { bytes, mut code, paragraphs, mut comment }, format) =
            (hover, self.client.capabilities.hover_format);
        if format == Format::Markdown {
            let fence = "`".repeat(code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
            (code, comment) = (format!("{fence}c\n{code}\n{fence}"), comment.as_deref().map(escape_markdown));
        }
        let text = [code].into_iter().chain(comment).chain(paragraphs).collect::<Vec<_>>().join("\n\n");
        Ok(Some(Hover { contents: format.markup(text).into(), range: region.range(&bytes) }))
    }

    /// A kernel with errors keeps a lens, so that the lines below it do not jump while the user types. In a string the
    /// errors may only be names that the host supplies, so there it has none.
    pub fn code_lenses(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let (regions, mut lenses) = (self.regions(self.document(&params.text_document.uri)?), Vec::<CodeLens>::new());
        for region in &regions {
            let lens = |KernelSummary { bytes, text }| {
                let title = text.or_else(|| region.source.origin.is_none().then(|| "has errors".into()))?;
                Some(CodeLens {
                    range: region.range(&bytes)?,
                    command: Some(Command { title, ..Command::default() }),
                    data: None,
                })
            };
            lenses.extend(self.model(region)?.view(&region.source).kernel_summaries().into_iter().filter_map(lens));
        }
        lenses.sort_by_key(|lens| lens.range.start);
        lenses.dedup_by_key(|lens| lens.range.start);
        Ok((!regions.is_empty()).then_some(lenses))
    }

    pub fn inlay_hints(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let Some(region) = self.whole_region(&params.text_document.uri)? else { return Ok(None) };
        let (model, lines) = (self.model(&region)?, &region.document.lines);
        let hint = |ParameterHint { offset, name }| InlayHint {
            position: lines.position(offset),
            label: format!("{name}:").into(),
            kind: Some(InlayHintKind::Parameter),
            padding_left: None,
            padding_right: Some(true),
            text_edits: None,
            tooltip: None,
            data: None,
        };
        let range = lines.offset(params.range.start)..lines.offset(params.range.end);
        Ok(Some(model.view(&region.source).parameter_hints(range).into_iter().map(hint).collect()))
    }
}

fn escape_markdown(text: &str) -> String {
    let escaped = |letter: char| "\\`*_[]<>#|~&".contains(letter).then_some('\\').into_iter().chain([letter]);
    text.chars().flat_map(escaped).collect()
}
