//! The questions whose answers may lie in other files: definitions, references, symbols and renaming.

use std::path::{Path, PathBuf};

use gen_lsp_types::{
    BaseSymbolInformation, DefinitionParams, DocumentHighlight, DocumentHighlightParams, DocumentSymbol,
    DocumentSymbolParams, DocumentSymbolResponse, Location, PrepareRenameParams, Range, ReferenceParams, RenameParams,
    SymbolInformation, SymbolKind, TextDocumentPositionParams, WorkspaceEdit, WorkspaceSymbolParams,
};
use lsp_server::{ErrorCode, ResponseError};

use super::capabilities::ValueSet;
use super::files::{Stamp, stamp};
use super::lines::Lines;
use super::{Result, Server, error};
use crate::base::{OrderedMap, OrderedSet};
use crate::driver::Source;
use crate::ide::{self, Analysis, Item, Refusal, Renaming, Role, Subject};
use crate::project::Program;
use crate::source::{FileProvider, Text, without_dots};

const MOST_SYMBOLS: usize = 200;

/// Those of the saved files that a search has gone through.
pub type Outlines = OrderedMap<PathBuf, (Stamp, Vec<Item>)>;

impl Server<'_> {
    pub(super) fn definition(&mut self, params: DefinitionParams) -> Result<Option<Location>> {
        let (source, offset) = self.point(&params.text_document_position_params)?;
        let found = self.analysis(&source)?.view(&source).definition(offset);
        Ok(found.map(|found| self.locator()(&found.path, &found.bytes)))
    }

    fn subject(&mut self, params: &TextDocumentPositionParams) -> Result<Option<(Source, Subject)>> {
        let (source, offset) = self.point(params)?;
        let subject = self.analysis(&source)?.view(&source).subject(offset);
        Ok(subject.map(|subject| (source, subject)))
    }

    pub(super) fn document_highlights(&mut self, params: DocumentHighlightParams) -> Result<Vec<DocumentHighlight>> {
        let Some((source, mut subject)) = self.subject(&params.text_document_position_params)? else {
            return Ok(Vec::new());
        };
        let found = subject.occurrences(&*self.analysis(&source)?).into_iter().map(|it| it.location);
        let own: OrderedSet<_> = found.filter(|location| location.path == subject.place.path).collect();
        Ok(own.iter().map(|it| DocumentHighlight { range: self.lines(&source).range(&it.bytes), kind: None }).collect())
    }

    pub(super) fn references(&mut self, params: ReferenceParams) -> Result<Vec<Location>> {
        let Some((source, mut subject)) = self.subject(&params.text_document_position_params)? else {
            return Ok(Vec::new());
        };
        let mut found = OrderedSet::default();
        self.search(&source, &subject.clone(), None, |_, _, analysis| {
            let occurrences = subject.occurrences(analysis);
            let is_any = !occurrences.is_empty();
            let wanted = occurrences.into_iter().filter(|it| params.context.include_declaration || !it.is_declaration);
            found.extend(wanted.map(|it| it.location));
            Ok(is_any)
        })?;
        found.sort_by(|a, b| (&a.path, a.bytes.start).cmp(&(&b.path, b.bytes.start)));
        let mut locate = self.locator();
        Ok(found.iter().map(|it| locate(&it.path, &it.bytes)).collect())
    }

    /// Visits the units of `source`, and then enough others to cover each file that spells the subject's name, or the
    /// `new_name` with which it might clash. `visit` tells whether the unit knows the subject.
    fn search(
        &mut self,
        source: &Source,
        subject: &Subject,
        new_name: Option<&str>,
        mut visit: impl FnMut(&Self, &Program, &Analysis) -> Result<bool>,
    ) -> Result<()> {
        let mut paths = vec![source.path.to_path_buf()];
        if subject.is_shared() {
            paths.extend(self.documents.keys().cloned());
            paths.extend(self.neighbours(&source.path));
        }
        let (mut covered, mut visited) = (OrderedSet::default(), OrderedSet::default());
        for path in paths {
            let spells_it =
                |text: Text| new_name.into_iter().chain([&*subject.name]).any(|name| ide::spells(&text, name));
            if covered.contains(&path) || !self.files.read(&path).is_ok_and(spells_it) {
                continue;
            }
            for unit in self.all_units(&path) {
                self.transport.go_on()?;
                if visited.insert((
                    unit.sources.name.clone(),
                    Vec::from_iter(unit.sources.files().cloned()),
                    unit.variant.clone(),
                    unit.device.clone(),
                )) {
                    let analysis = self.analyse(&unit, &[])?;
                    if visit(self, &unit, &analysis)? {
                        covered.extend(analysis.files().map(|file| without_dots(&file.path)));
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn prepare_rename(&mut self, params: PrepareRenameParams) -> Result<Option<Range>> {
        let Some((source, subject)) = self.subject(&params.text_document_position_params)? else { return Ok(None) };
        subject.check_renamable(&*self.analysis(&source)?).map_err(|refusal| self.refuse(refusal))?;
        Ok(Some(self.lines(&source).range(&subject.place.bytes)))
    }

    pub(super) fn rename(&mut self, params: RenameParams) -> Result<WorkspaceEdit> {
        let found = self.subject(&params.text_document_position_params)?;
        let (source, subject) =
            found.ok_or_else(|| error(ErrorCode::RequestFailed, "there is nothing to rename here"))?;
        if subject.name == params.new_name {
            return Ok(WorkspaceEdit::default());
        }
        let renaming = self.try_renaming(&source, subject, params.new_name)?;
        let edits = renaming.paths().flat_map(|path| renaming.places(path).into_iter().map(move |bytes| (path, bytes)));
        Ok(self.workspace_edit(edits.map(|(path, bytes)| (path, bytes, renaming.new_name.as_str()))))
    }

    fn try_renaming(&mut self, source: &Source, subject: Subject, name: String) -> Result<Renaming> {
        let mut renaming = Renaming::new(subject.clone(), name.clone()).map_err(|refusal| self.refuse(refusal))?;
        let mut units = Vec::new();
        self.search(source, &subject, Some(&name), |server, unit, analysis| {
            let is_known = renaming.gather(analysis).map_err(|refusal| server.refuse(refusal))?;
            units.extend(is_known.then(|| unit.clone()));
            Ok(is_known)
        })?;
        renaming.check_complete().map_err(|refusal| self.refuse(refusal))?;
        let renamed = |path: &Path| {
            let text = self.files.read(path).map_err(|fault| error(ErrorCode::RequestFailed, fault))?;
            Ok(Source { path: path.into(), text: renaming.apply(path, &text).into(), origin: None })
        };
        let renamed = renaming.paths().map(renamed).collect::<Result<Vec<_>>>()?;
        for unit in &units {
            self.transport.go_on()?;
            let (before, after) = (self.analyse(unit, &[])?, self.analyse(unit, &renamed)?);
            renaming.check_same(&before, &after).map_err(|refusal| self.refuse(refusal))?;
        }
        Ok(renaming)
    }

    fn refuse(&self, Refusal { reason, location }: Refusal) -> ResponseError {
        let place = location.map(|at| {
            let line = self.locator()(&at.path, &at.bytes).range.start.line + 1;
            format!(" ({}:{line})", at.path.file_name().unwrap_or_default().display())
        });
        error(ErrorCode::RequestFailed, format!("cannot rename: {reason}{}", place.unwrap_or_default()))
    }

    pub(super) fn document_symbols(&mut self, params: DocumentSymbolParams) -> Result<DocumentSymbolResponse> {
        let source = self.source(&params.text_document.uri)?;
        let items = ide::outline(&source.text);
        let kinds = &self.client.capabilities.document_symbol_kinds;
        Ok(if self.client.capabilities.hierarchical_symbols {
            items.into_iter().map(|item| document_symbol(item, self.lines(&source), kinds)).collect::<Vec<_>>().into()
        } else {
            self.symbols(flatten(&items, None).into_iter().map(|(item, parent)| (&*source.path, item, parent)), kinds)
                .into()
        })
    }

    pub(super) fn workspace_symbols(&mut self, params: WorkspaceSymbolParams) -> Result<Vec<SymbolInformation>> {
        let mut paths: OrderedSet<_> =
            self.client.folders.clone().iter().flat_map(|folder| self.files_in(folder)).collect();
        paths.retain(|path| !self.documents.contains_key(path));
        self.outlines.retain(|path, (old, _)| paths.contains(path) && stamp(path) == *old);
        for path in paths {
            self.transport.go_on()?;
            let outline = |path: &PathBuf| (stamp(path), ide::outline(&self.files.read(path).unwrap_or_default()));
            self.outlines.entry(path).or_insert_with_key(outline);
        }
        let sources = self.documents.iter().rev().filter(|(path, _)| !crate::project::is_config(path));
        let open: Vec<_> = sources.map(|(path, document)| (path, ide::outline(&document.lines.text))).collect();
        let all =
            open.iter().map(|(path, items)| (*path, items)).chain(self.outlines.iter().map(|(path, it)| (path, &it.1)));
        let mut found = Vec::new();
        for (path, items) in all {
            for (item, parent) in flatten(items, None) {
                found.extend(ide::fit(&params.query, &item.name).map(|fit| (fit, (path.as_path(), item, parent))));
            }
        }
        found.sort_by_key(|&(fit, (_, item, _))| (fit, item.name.len()));
        Ok(self.symbols(
            found.into_iter().take(MOST_SYMBOLS).map(|(_, symbol)| symbol),
            &self.client.capabilities.workspace_symbol_kinds,
        ))
    }

    fn symbols<'i>(
        &self,
        items: impl Iterator<Item = (&'i Path, &'i Item, Option<&'i Item>)>,
        kinds: &ValueSet,
    ) -> Vec<SymbolInformation> {
        let mut locate = self.locator();
        let symbol = |(path, item, parent): (_, &Item, Option<&Item>)| {
            let (name, container_name) = (item.name.clone(), parent.map(|parent| parent.name.clone()));
            let base = BaseSymbolInformation {
                name,
                kind: kinds.symbol_kind(symbol_kind(item.role)),
                tags: None,
                container_name,
            };
            SymbolInformation::new(None, locate(path, &item.name_bytes), base)
        };
        items.map(symbol).collect()
    }
}

/// Each item with its parent.
fn flatten<'i>(items: &'i [Item], parent: Option<&'i Item>) -> Vec<(&'i Item, Option<&'i Item>)> {
    items.iter().flat_map(|item| [(item, parent)].into_iter().chain(flatten(&item.children, Some(item)))).collect()
}

fn document_symbol(item: Item, lines: &Lines, kinds: &ValueSet) -> DocumentSymbol {
    let children = item.children.into_iter().map(|child| document_symbol(child, lines, kinds)).collect();
    let [range, name_range] = [item.bytes, item.name_bytes].map(|bytes| lines.range(&bytes));
    DocumentSymbol::new(
        item.name,
        item.detail,
        kinds.symbol_kind(symbol_kind(item.role)),
        None,
        None,
        range,
        name_range,
        Some(children),
    )
}

fn symbol_kind(role: Role) -> SymbolKind {
    match role {
        Role::Function => SymbolKind::Function,
        Role::Member => SymbolKind::Field,
        Role::Enumerator => SymbolKind::EnumMember,
        Role::Type => SymbolKind::Class,
        Role::Struct => SymbolKind::Struct,
        Role::Enum => SymbolKind::Enum,
        Role::Macro => SymbolKind::Constant,
        _ => SymbolKind::Variable,
    }
}
