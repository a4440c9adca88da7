//! Definitions, references and links.

use gen_lsp_types::{
    DefinitionParams, DocumentHighlight, DocumentHighlightParams, DocumentLink, DocumentLinkParams, Location,
    ReferenceParams, TextDocumentPositionParams, TypeDefinitionParams,
};

use crate::base::OrderedSet;
use crate::ide::{self, Definition, Entity};
use crate::lsp::Result;
use crate::lsp::region::Region;
use crate::lsp::snapshot::Snapshot;
use crate::project::Program;
use crate::source::FileProvider;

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
    fn definition_in_settings(&self, name: &str, program: &Program) -> Option<ide::Location> {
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
            Some(ide::Location { path: path.clone(), bytes: offset..offset + name.len() })
        })
    }

    pub fn type_definition(&self, params: TypeDefinitionParams) -> Result<Option<Location>> {
        let Some((region, offset)) = self.region_at(&params.text_document_position_params)? else { return Ok(None) };
        let found = self.query_at(&region, offset, |view| view.type_definition(offset))?;
        Ok(found.map(|found| self.locator()(&found.path, &found.bytes)))
    }

    pub fn document_links(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        let Some(region) = self.whole_region(&params.text_document.uri)? else { return Ok(None) };
        let model = self.model(&region)?;
        let view = model.view(&region.source);
        let link = |(bytes, path)| {
            Some(DocumentLink {
                range: region.range(&bytes)?,
                target: Some(self.uri_of(path)),
                ..DocumentLink::default()
            })
        };
        Ok(Some(view.includes().collect::<crate::base::OrderedMap<_, _>>().into_iter().filter_map(link).collect()))
    }

    /// The entity at a position in a source file.
    pub(super) fn entity_at(&self, at: &TextDocumentPositionParams) -> Result<Option<(Region<'_>, Entity)>> {
        let Some(region) = self.whole_region(&at.text_document.uri)? else { return Ok(None) };
        let entity = self.model(&region)?.view(&region.source).entity(region.document.lines.offset(at.position));
        Ok(entity.map(|entity| (region, entity)))
    }

    pub fn document_highlights(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        let Some((region, mut entity)) = self.entity_at(&params.text_document_position_params)? else {
            return Ok(None);
        };
        let found = entity.occurrences(&*self.model(&region)?).into_iter().map(|it| it.location);
        let own: OrderedSet<_> = found.filter(|location| location.path == entity.origin.path).collect();
        Ok(own.iter().map(|it| Some(DocumentHighlight { range: region.range(&it.bytes)?, kind: None })).collect())
    }

    pub fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let Some((_, origin)) = self.entity_at(&params.text_document_position_params)? else { return Ok(None) };
        let (mut entity, mut found) = (origin.clone(), OrderedSet::default());
        self.visit_programs(&origin, &[&origin.name], |_, model| {
            let occurrences = entity.occurrences(model);
            let occurs = !occurrences.is_empty();
            let wanted = occurrences.into_iter().filter(|it| params.context.include_declaration || !it.is_declaration);
            found.extend(wanted.map(|it| it.location));
            Ok(occurs)
        })?;
        found.sort_by(|a, b| (&a.path, a.bytes.start).cmp(&(&b.path, b.bytes.start)));
        let mut locate = self.locator();
        Ok(Some(found.iter().map(|it| locate(&it.path, &it.bytes)).collect()))
    }
}
