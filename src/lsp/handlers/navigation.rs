//! Definitions, references and links.

use std::sync::Arc;

use gen_lsp_types::{
    DefinitionParams, DocumentHighlight, DocumentHighlightParams, DocumentLink, DocumentLinkParams, Location,
    ReferenceParams, TextDocumentPositionParams, TypeDefinitionParams,
};

use crate::base::{OrderedMap, OrderedSet};
use crate::driver::Source;
use crate::ide::{self, Definition, Entity, SemanticModel};
use crate::lsp::Result;
use crate::lsp::region::Region;
use crate::lsp::search::ProgramSearch;
use crate::lsp::snapshot::{Activated, Snapshot};
use crate::project::Program;
use crate::source::FileProvider;

/// The entity at a position, and the model that has resolved it.
pub(super) struct EntityAt<'a> {
    pub region: Region<'a>,
    pub entity: Entity,
    pub model: Arc<SemanticModel>,
    /// The region's text in that model, if a branch had to be activated.
    pub activated: Option<Source>,
}

impl Snapshot {
    pub fn definition(&self, params: DefinitionParams) -> Result<Option<Location>> {
        let Some((region, offset)) = self.region_at(&params.text_document_position_params)? else { return Ok(None) };
        let found = self.query_at(&region, offset, |view| view.definition(offset))?.and_then(|found| match found {
            Definition::InSource(location) => Some(location),
            Definition::External(name) => self.definition_in_settings(&name, &region.program),
        });
        Ok(found.map(|found| self.locator()(&found.path, &found.bytes)))
    }

    /// Where a config or record defines `name`. Of several definitions, one on the line of the program's variant wins,
    /// and then the first after the program's name.
    fn definition_in_settings(&self, name: &str, program: &Program) -> Option<ide::PathRange> {
        program.settings_files.iter().find_map(|path| {
            let (text, attached) = (self.files.read(path).ok()?, format!("D{name}"));
            let program_name = program.sources.name.as_ref().map(|name| format!("\"{name}\""));
            let program_start = program_name.and_then(|name| memchr::memmem::find(&text, name.as_bytes())).unwrap_or(0);
            let is_in_variant = |offset: usize| {
                let line = text[..offset].rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
                program.variant.iter().flat_map(|name| name.split('-')).any(|value| ide::contains_word(line, value))
            };
            let offsets = ide::find_words(&text, name).chain(ide::find_words(&text, &attached).map(|at| at + 1));
            let offset = offsets.min_by_key(|&offset| (!is_in_variant(offset), offset < program_start, offset))?;
            Some(ide::PathRange { path: path.clone(), bytes: offset..offset + name.len() })
        })
    }

    pub fn type_definition(&self, params: TypeDefinitionParams) -> Result<Option<Location>> {
        let Some((region, offset)) = self.region_at(&params.text_document_position_params)? else { return Ok(None) };
        let found = self.query_at(&region, offset, |view| view.type_definition(offset))?;
        Ok(found.map(|found| self.locator()(&found.path, &found.bytes)))
    }

    pub fn document_links(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        let (regions, mut links) = (self.regions(self.document(&params.text_document.uri)?), OrderedMap::default());
        for region in &regions {
            let model = self.model(region)?;
            for (bytes, path) in model.view(&region.source).includes() {
                links.extend(region.range(&bytes).map(|range| (range, self.uri_of(path))));
            }
        }
        let link = |(range, uri)| DocumentLink { range, target: Some(uri), ..DocumentLink::default() };
        Ok((!regions.is_empty()).then(|| links.into_iter().map(link).collect()))
    }

    pub(super) fn entity_at(&self, at: &TextDocumentPositionParams) -> Result<Option<EntityAt<'_>>> {
        let Some((region, offset)) = self.region_at(at)? else { return Ok(None) };
        let model = self.model(&region)?;
        if let Some(entity) = model.view(&region.source).entity(offset) {
            return Ok(Some(EntityAt { region, entity, model, activated: None }));
        }
        let Some(Activated { source, model }) = self.activate(&region, offset)? else { return Ok(None) };
        let entity = model.view(&source).entity(offset);
        Ok(entity.map(|entity| EntityAt { region, entity, model, activated: Some(source) }))
    }

    pub fn document_highlights(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        let Some(EntityAt { region, mut entity, model, .. }) = self.entity_at(&params.text_document_position_params)?
        else {
            return Ok(None);
        };
        let found = entity.occurrences(&model).into_iter().map(|it| it.location);
        let own: OrderedSet<_> = found.filter(|location| location.path == entity.start.path).collect();
        Ok(Some(
            own.iter()
                .map(|it| DocumentHighlight { range: region.document.lines.range(&it.bytes), kind: None })
                .collect(),
        ))
    }

    pub fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let Some(at) = self.entity_at(&params.text_document_position_params)? else { return Ok(None) };
        let (mut entity, mut found) = (at.entity.clone(), OrderedSet::default());
        let mut add = |model: &SemanticModel| {
            let occurrences = entity.occurrences(model);
            let occurs = !occurrences.is_empty();
            let wanted = occurrences.into_iter().filter(|it| params.context.include_declaration || !it.is_declaration);
            found.extend(wanted.map(|it| it.location));
            occurs
        };
        if at.activated.is_some() {
            add(&at.model);
        }
        ProgramSearch::new(self, &at.entity).visit_users(&at.entity, &[&at.entity.name], |_, model| Ok(add(model)))?;
        found.sort_by(|a, b| (&a.path, a.bytes.start).cmp(&(&b.path, b.bytes.start)));
        let mut locate = self.locator();
        Ok(Some(found.iter().map(|it| locate(&it.path, &it.bytes)).collect()))
    }
}
