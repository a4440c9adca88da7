//! Hover, inlay hints and code lenses.

use std::collections::BTreeMap;

use gen_lsp_types::{CodeLens, CodeLensParams, Command, Hover, HoverParams, InlayHint, InlayHintKind, InlayHintParams};

use crate::base::OrderedSet;
use crate::host;
use crate::ide::{self, KernelSummary, ParameterHint};
use crate::lsp::Result;
use crate::lsp::capabilities::MarkupFormat;
use crate::lsp::snapshot::Snapshot;

impl Snapshot {
    pub fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let at = &params.text_document_position_params;
        let Some((region, offset)) = self.region_at(at)? else { return Ok(self.config_hover(at)) };
        let Some(hover) = self.query_at(&region, offset, |view| view.hover(offset))? else { return Ok(None) };
        let (ide::Hover { bytes, mut code, paragraphs, mut comment }, format) =
            (hover, self.client.capabilities.hover_format);
        if format == MarkupFormat::Markdown {
            let fence = "`".repeat(code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
            (code, comment) = (format!("{fence}c\n{code}\n{fence}"), comment.as_deref().map(escape_markdown));
        }
        let text = [code].into_iter().chain(comment).chain(paragraphs).collect::<Vec<_>>().join("\n\n");
        Ok(Some(Hover { contents: format.markup(text).into(), range: region.range(&bytes) }))
    }

    /// A kernel with errors keeps a lens, so that the lines below it do not jump while the user types.
    pub fn code_lenses(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let (regions, mut lenses) = (self.regions(self.document(&params.text_document.uri)?), Vec::<CodeLens>::new());
        for region in &regions {
            let mut summaries = self.model(region)?.view(&region.source).kernel_summaries();
            // A placeholder may keep a kernel from being parsed at all.
            let names = region.source.origin.iter().flat_map(|_| host::kernel_names(&region.source.text));
            let parsed: OrderedSet<_> = summaries.iter().map(|summary| summary.bytes.clone()).collect();
            let unparsed = names.filter(|name| !parsed.contains(name));
            let is_partial = region.document.partly_checked.contains(&region.program.key());
            summaries.extend(unparsed.filter(|_| is_partial).map(|bytes| KernelSummary { bytes, text: None }));
            let fallback = if is_partial { "partly checked: the host supplies part of it" } else { "has errors" };
            lenses.extend(summaries.into_iter().filter_map(|KernelSummary { bytes, text }| {
                let command = Some(Command { title: text.unwrap_or(fallback.into()), ..Command::default() });
                Some(CodeLens { range: region.range(&bytes)?, command, data: None })
            }));
        }
        lenses.sort_by_key(|lens| lens.range.start);
        lenses.dedup_by_key(|lens| lens.range.start);
        Ok((!regions.is_empty()).then_some(lenses))
    }

    pub fn inlay_hints(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let document = self.document(&params.text_document.uri)?;
        let (regions, lines, mut names) = (self.regions(document), &document.lines, BTreeMap::new());
        let wanted = lines.offset(params.range.start)..lines.offset(params.range.end);
        for region in &regions {
            let range = if region.source.origin.is_some() { 0..region.source.text.len() } else { wanted.clone() };
            for ParameterHint { offset, name } in self.model(region)?.view(&region.source).parameter_hints(range) {
                let offset = region.bytes(&(offset..offset + 1)).map(|bytes| bytes.start);
                names
                    .extend(offset.filter(|offset| wanted.contains(offset)).map(|offset| (offset, format!("{name}:"))));
            }
        }
        let hint = |(offset, label): (usize, String)| InlayHint {
            position: lines.position(offset),
            label: label.into(),
            kind: Some(InlayHintKind::Parameter),
            padding_left: None,
            padding_right: Some(true),
            text_edits: None,
            tooltip: None,
            data: None,
        };
        Ok((!regions.is_empty()).then(|| names.into_iter().map(hint).collect()))
    }
}

fn escape_markdown(text: &str) -> String {
    let escaped = |letter: char| "\\`*_[]<>#|~&".contains(letter).then_some('\\').into_iter().chain([letter]);
    text.chars().flat_map(escaped).collect()
}
