//! The programs that an edit may break although their own files spell neither name.
//!
//! They meet the name in a macro's body, in two headers that no other program brings together, in their options or
//! their prelude, or by token pasting. Compiling every includer of a header would take seconds, so the text decides which
//! of them are compiled.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;

use super::Renamer;
use crate::base::{OrderedMap, OrderedSet};
use crate::ide::{Rename, contains_word, words};
use crate::lsp::Result;
use crate::lsp::search::{FileSummary, MacroText, ProjectFiles, pastes};
use crate::options::MacroOption;
use crate::project::{Input, Program, is_config};
use crate::source::{FileProvider, Text};

/// A longer name is taken for a concatenation, as the search for its pieces is quadratic.
const MAX_SPLIT_LENGTH: usize = 128;

impl Renamer<'_> {
    pub(super) fn indirect_users(&self) -> Result<Vec<Program>> {
        let Rename { entity, new_name, is_ambiguous, .. } = &self.rename;
        let edited: OrderedSet<_> = self.rename.edits().map(|edit| edit.path).collect();
        let is_input = |path: &Path| self.units.iter().all(|unit| unit.program.sources.files().any(|it| **it == *path));
        if !entity.is_shared() && edited.iter().all(|&path| path == entity.start.path && is_input(path)) {
            return Ok(Vec::new());
        }
        let project = self.search.project()?;
        let settings = self.settings_texts(project);
        let may_be_pasted = entity.is_shared() && is_concatenation(&entity.name, project, &settings);

        // The macros and names through which a file may come to depend on the rename.
        let mut names = if *is_ambiguous { self.edited_macros() } else { OrderedSet::default() };
        for (path, summary) in project.summaries.iter().filter(|(_, summary)| may_be_pasted && summary.may_paste) {
            names.extend(self.macros(path, summary).iter().filter(|it| pastes(&it.rest)).map(|it| it.name.clone()));
        }
        self.add_macros_that_use(&mut names, project);
        let own_names = [&entity.name, new_name].into_iter().skip(usize::from(!entity.is_shared()));
        let in_options: Vec<_> = names.iter().chain(own_names.clone()).cloned().collect();
        names.extend(own_names.filter(|_| *is_ambiguous && entity.is_shared()).cloned());

        let is_relevant = |(path, summary): &(&PathBuf, &Arc<FileSummary>)| {
            names.iter().any(|name| summary.may_contain(name))
                || summary.may_contain(new_name) && self.macros(path, summary).iter().any(|it| it.name == *new_name)
        };
        let relevant = project.summaries.iter().filter(is_relevant).map(|(path, _)| path.as_path());
        let (relevant, graph): (Vec<_>, _) = (relevant.collect(), &project.graph);
        let has_names =
            |text: &[u8]| may_be_pasted && pastes(text) || in_options.iter().any(|it| contains_word(text, it));
        let has_in_options = |program: &Program| self.options_texts(program).iter().any(|text| has_names(text));
        let needles = in_options.iter().map(String::as_str).chain(["-include"]).chain(may_be_pasted.then_some("##"));
        let options_matter = self.units.iter().any(|unit| has_in_options(&unit.program))
            || needles
                .into_iter()
                .any(|needle| settings.iter().any(|text| memmem::find(text, needle.as_bytes()).is_some()));
        if relevant.is_empty() && !options_matter {
            return Ok(Vec::new());
        }

        let readers: OrderedSet<_> =
            edited.iter().flat_map(|&path| graph.likely_includers(path).chain([path])).collect();
        let mut programs = Vec::new();
        for source in self.sources_combining(&relevant, &edited, project) {
            programs.extend(self.search.programs_of(source, Some(graph))?);
        }
        for source in graph.sources().filter(|source| options_matter && !graph.is_mentioned(source)) {
            programs.extend(self.search.programs_of(source, Some(graph))?.into_iter().filter(has_in_options));
        }
        programs.retain(|program| {
            !program.request.forced_includes.is_empty() || program.sources.files().any(|file| readers.contains(&**file))
        });
        Ok(programs)
    }

    fn macros<'s>(&self, path: &Path, summary: &'s FileSummary) -> &'s [MacroText] {
        &summary.directives(path, &self.snapshot.files).macros
    }

    /// The macros whose bodies may have an edit.
    fn edited_macros(&self) -> OrderedSet<String> {
        let around = |path, offset| {
            let summary = self.snapshot.summary(path).0;
            let macros = self.macros(path, &summary);
            let last = macros[..macros.partition_point(|it| it.start < offset)].last()?;
            contains_word(&last.rest, &self.rename.entity.name).then(|| last.name.clone())
        };
        self.rename.edits().filter_map(|edit| around(edit.path, edit.bytes.start)).collect()
    }

    fn add_macros_that_use(&self, names: &mut OrderedSet<String>, project: &ProjectFiles) {
        for index in 0.. {
            let Some(name) = names.get_index(index).cloned() else { break };
            for (path, summary) in project.summaries.iter().filter(|(_, summary)| summary.may_contain(&name)) {
                let users = self.macros(path, summary).iter().filter(|it| contains_word(&it.rest, &name));
                names.extend(users.map(|it| it.name.clone()));
            }
        }
    }

    /// The sources among `relevant`, and one includer for each set of relevant or edited headers that no unit has read.
    fn sources_combining<'p>(
        &self,
        relevant: &[&'p Path],
        edited: &OrderedSet<&'p Path>,
        project: &'p ProjectFiles,
    ) -> Vec<&'p Path> {
        let is_header = |path: &&Path| project.graph.is_mentioned(path);
        let (mut headers, mut sources): (OrderedSet<&Path>, OrderedSet<&Path>) =
            relevant.iter().copied().partition(is_header);
        headers.extend(edited.iter().copied().filter(is_header));
        let mut included = OrderedMap::<&Path, Vec<&Path>>::default();
        for &header in &headers {
            project.graph.likely_includers(header).for_each(|source| included.entry(source).or_default().push(header));
        }
        let is_read = |headers: &[&Path]| {
            let mut units = self.units.iter().map(|unit| &unit.summary.sources);
            units.any(|read| headers.iter().all(|&header| read.iter().any(|source| *source.path == *header)))
        };
        let mut seen = OrderedSet::default();
        sources
            .extend(included.iter().filter(|(_, all)| seen.insert(*all) && !is_read(all)).map(|(&source, _)| source));
        sources.into_iter().collect()
    }

    /// The texts from which the options and preludes of the project's programs come.
    fn settings_texts(&self, project: &ProjectFiles) -> Vec<Text> {
        let mut paths = self.settings_files();
        paths.extend(project.graph.walk.files.iter().map(PathBuf::as_path).filter(|path| is_config(path)));
        paths.iter().filter_map(|path| self.snapshot.files.read(path).ok()).collect()
    }

    /// What a program compiles before its files.
    fn options_texts(&self, program: &Program) -> Vec<Text> {
        let macros =
            program.request.macros.iter().map(|(MacroOption::Define(text) | MacroOption::Undefine(text))| text);
        let forced = program.request.forced_includes.iter().filter_map(|path| self.snapshot.files.read(path).ok());
        let prelude = |input: &Input| if let Input::Text(source) = input { Some(source.text.clone()) } else { None };
        let preludes = program.sources.inputs.iter().filter_map(prelude);
        macros.map(|text| Text::new(text.clone().into())).chain(forced).chain(preludes).collect()
    }
}

/// Whether `name` is made of several pieces, each a number or a word of the project. Only then can `##` form it.
fn is_concatenation(name: &str, project: &ProjectFiles, settings: &[Text]) -> bool {
    if name.len() > MAX_SPLIT_LENGTH {
        return true;
    }
    let in_settings: OrderedSet<_> = settings.iter().flat_map(|text| words(text)).collect();
    let is_piece = |piece: &str| {
        piece.bytes().all(|byte| byte.is_ascii_digit())
            || in_settings.contains(piece.as_bytes())
            || project.summaries.values().any(|summary| summary.may_contain(piece))
    };
    let mut starts = vec![0];
    for end in (1..=name.len()).filter(|&end| name.is_char_boundary(end)) {
        if starts.iter().any(|&start| end - start < name.len() && is_piece(&name[start..end])) {
            starts.push(end);
        }
    }
    starts.last() == Some(&name.len())
}
