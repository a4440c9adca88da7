//! From the text of `clspir.toml` to a [`Config`], or to an error with its line.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::document::{
    Document, FilesTable, KernelTable, Level, ProgramTable, Strings, Table, VariantOrAxis, in_order, strings,
};
use super::patterns::{PatternIndex, is_glob};
use super::spanned::Spanned;
use super::variants::MAX_COMBINATIONS;
use super::{Choice, Config, Layer, Patterns, ProgramEntry, Section, Variants, each_or_none};
use crate::base::{OrderedMap, OrderedSet, nearest};
use crate::diagnostic::{LevelChange, Levels};
use crate::driver::{Source, rules};
use crate::host::Language;
use crate::options::{Launch, Request, split_words};
use crate::project::{Error, Location};
use crate::source::{lookalike_advice, without_dots};

/// In options, this stands for the absolute path of the config's folder.
const ROOT: &str = "${root}";

struct Reader<'a> {
    path: &'a Path,
    text: &'a str,
    /// The absolute path of the config's folder.
    root: &'a Path,
    /// The offset of each line feed.
    line_ends: Vec<usize>,
}

impl Config {
    /// `root` is the absolute path of the folder of `path`.
    pub fn parse(path: &Path, text: &str, root: &Path) -> Result<Self, Error> {
        let line_ends = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        Reader { path, text, root, line_ends }.config().map_err(|error| {
            let line = error.location.as_ref().and_then(|location| text.lines().nth(location.line - 1));
            Error { help: error.help.or_else(|| lookalike_advice(line?)), ..error }
        })
    }
}

fn by_name<T: Copy>(table: &Table<T>) -> BTreeMap<String, T> {
    table.iter().map(|(name, &value)| (name.get_ref().clone(), value)).collect()
}

impl Reader<'_> {
    fn config(&self) -> Result<Config, Error> {
        let document: Document = toml::from_str(self.text).map_err(|error| {
            // serde's words for TOML's keys, and for the values of the only enum.
            let message =
                error.message().replace("unknown field", "unknown key").replace("missing field", "missing key");
            self.error(message.replace("unknown variant", "unknown level"), error.span().unwrap_or(0..0))
        })?;
        let by_pattern = |FilesTable { r#match, options, devices, variants, lints }| {
            Ok((self.patterns(Some(r#match))?, self.section(options, lints, variants, devices)?))
        };
        let mut programs = Vec::new();
        for files in document.concatenations {
            let names = files.get_ref().iter().map(|name| Spanned::new(files.span(), name.clone()));
            programs.push(self.concatenation(names, files.span())?);
        }
        let mut names = OrderedSet::default();
        for table in document.programs {
            if !names.insert(table.name.get_ref().clone()) {
                return Err(self.error(format!("two programs are named `{}`", table.name.get_ref()), table.name.span()));
            }
            programs.push(self.program(table)?);
        }
        let mut members = OrderedMap::<_, Vec<_>>::default();
        for (index, entry) in programs.iter().enumerate() {
            let files: OrderedSet<_> = entry.files.iter().cloned().collect();
            files.into_iter().for_each(|file| members.entry(file).or_default().push(index));
        }
        let top_level = self.section(document.options, document.lints, document.variants, document.devices)?;
        let kernels = document.kernels.keys().map(|name| (name.get_ref().clone(), name.span())).collect();
        let parameters = document.kernels.iter().flat_map(|(kernel, table)| {
            let names = table.arguments.iter().flat_map(Table::keys).chain(table.local_sizes.keys());
            names.map(|name| (kernel.get_ref().clone(), name.get_ref().clone(), name.span()))
        });
        let parameters = parameters.collect();
        let launches = document.kernels.into_iter().map(|(name, table)| Ok((name.into_inner(), self.launches(table)?)));
        let launches = launches.collect::<Result<_, Error>>()?;
        let by_pattern: Vec<_> = document.files.into_iter().map(by_pattern).collect::<Result<_, Error>>()?;
        let patterns = programs.iter().enumerate().filter_map(|(index, it)| Some((index, &it.pattern.as_ref()?.1)));
        Ok(Config {
            source: Some(Source::new(self.path, self.text)),
            top_level,
            table_index: PatternIndex::new(by_pattern.iter().map(|(patterns, _)| patterns).enumerate()),
            program_index: PatternIndex::new(patterns),
            by_pattern,
            kernels,
            parameters,
            launches,
            sources: self.patterns(document.sources)?,
            exclude: self.patterns(document.exclude)?,
            fragments: self.patterns(document.fragments)?,
            programs,
            members,
        })
    }

    fn program(&self, table: ProgramTable) -> Result<ProgramEntry, Error> {
        let ProgramTable { name, files, prelude, options, devices, variants, lints } = table;
        if name.get_ref().is_empty() || strings(&files).is_empty() {
            return Err(self.error("a program needs a name and at least one file", name.span()));
        }
        let name = name.into_inner();
        Ok(ProgramEntry {
            prelude: prelude.map(|text| Source::new(self.folder().join(format!("<prelude of {name}>")), text)),
            name: Some(name.into()),
            section: self.section(options, lints, variants, devices)?,
            ..self.concatenation(strings(&files), files.span())?
        })
    }

    fn concatenation(
        &self,
        names: impl IntoIterator<Item = Spanned<String>>,
        span: Range<usize>,
    ) -> Result<ProgramEntry, Error> {
        let (mut files, mut strings, mut pattern, location) = (Vec::new(), Vec::new(), None, self.at(span));
        for name in names {
            if !is_glob(name.get_ref()) {
                let parts = name.get_ref().rsplit_once('#').filter(|(file, _)| Language::of(file.as_ref()).is_some());
                files.push(without_dots(parts.map_or(name.get_ref().as_str(), |(file, _)| file).as_ref()));
                strings.push(parts.map(|(_, string)| string.to_owned()));
            } else if pattern.is_none() {
                pattern = Some((files.len(), Patterns::new(vec![name]).map_err(|error| error.at(location.clone()))?));
            } else {
                return Err(Error::new("a list of files can hold only one pattern").at(location));
            }
        }
        Ok(ProgramEntry { name: None, prelude: None, files, strings, pattern, section: Section::default(), location })
    }

    fn section(
        &self,
        options: Option<Spanned<Strings>>,
        lints: Table<Level>,
        variants: Option<Table<Spanned<VariantOrAxis>>>,
        devices: Option<Spanned<Strings>>,
    ) -> Result<Section, Error> {
        let options = options.iter().map(|options| self.options(options.get_ref(), options.span()));
        let options = options.chain(in_order(lints).map(|(name, level)| self.level(&name, level)));
        let device = |name: &Spanned<String>| Choice::device(name.get_ref(), self.folder(), Some(self.at(name.span())));
        Ok(Section {
            options: options.collect::<Result<_, _>>()?,
            variants: variants.map(|table| self.variants(table)).transpose()?,
            devices: devices.map(|names| strings(&names).iter().map(device).collect()),
        })
    }

    /// The variants that stand directly in `table` are its first axis.
    fn variants(&self, table: Table<Spanned<VariantOrAxis>>) -> Result<Variants, Error> {
        let choice = |name: Spanned<String>, options: &Strings, span| {
            Ok::<_, Error>(Choice { name: Arc::from(name.into_inner()), options: self.options(options, span)? })
        };
        let mut variants = Variants(vec![Vec::new()]);
        let mut last = 0..0;
        for (name, value) in in_order(table) {
            last = value.span();
            match value.into_inner() {
                VariantOrAxis::Variant(options) => variants.0[0].push(choice(name, &options, last.clone())?),
                VariantOrAxis::Axis(axis) => {
                    let values = in_order(axis).map(|(name, options)| choice(name, options.get_ref(), options.span()));
                    variants.0.push(values.collect::<Result<_, _>>()?);
                }
            }
        }
        variants.0.retain(|axis| !axis.is_empty());
        if variants.0.len() > 1 && variants.count() > MAX_COMBINATIONS {
            return Err(self.error(format!("these axes have more than {MAX_COMBINATIONS} combinations"), last));
        }
        Ok(variants)
    }

    /// One for each work-group size with each set of arguments.
    fn launches(
        &self,
        KernelTable { work_group_sizes, arguments, local_sizes }: KernelTable,
    ) -> Result<Vec<Launch>, Error> {
        let size = |sides: &Spanned<Vec<NonZeroU32>>| match sides.get_ref().len() {
            1..=3 => Ok(std::array::from_fn(|dimension| sides.get_ref().get(dimension).map_or(1, |side| side.get()))),
            _ => Err(self.error("a work-group size has one to three dimensions", sides.span())),
        };
        let sizes = work_group_sizes.iter().map(size).collect::<Result<Vec<_>, _>>()?;
        let launch = |size: Option<&[u32; 3]>, arguments: Option<&Table<i64>>| Launch {
            work_group_size: size.copied(),
            arguments: arguments.map(by_name).unwrap_or_default(),
            local_sizes: by_name(&local_sizes),
        };
        Ok(each_or_none(&sizes)
            .flat_map(|size| each_or_none(&arguments).map(move |values| launch(size, values)))
            .collect())
    }

    fn options(&self, options: &Strings, span: Range<usize>) -> Result<Layer, Error> {
        let location = self.at(span);
        let invalid = |error| Error::from(error).at(location.clone());
        let words = match options {
            Strings::One(line) => split_words(line).map_err(invalid)?,
            Strings::List(words) => words.iter().map(|word| word.get_ref().clone()).collect(),
        };
        if self.root.to_str().is_none() && words.iter().any(|word| word.contains(ROOT)) {
            return Err(Error::new(format!("`{ROOT}` stands for a path that is not UTF-8")).at(location));
        }
        let words = words.iter().map(|word| word.replace(ROOT, &self.root.to_string_lossy()));
        let mut request = Request::parse(words).map_err(invalid)?;
        request.rebase_paths(self.folder());
        Ok(Layer { request, location: Some(location) })
    }

    fn level(&self, key: &Spanned<String>, level: Level) -> Result<Layer, Error> {
        let name = key.get_ref();
        let adjustable = || rules().filter(|rule| rule.flag().is_some());
        let names = || adjustable().flat_map(|rule| [rule.name, rule.code]).chain(Levels::GROUPS);
        if !names().any(|known| known == name) {
            let help = nearest(name, names()).map(|likely| format!("did you mean `{likely}`?"));
            let error = self.error(format!("unknown lint or warning `{name}`"), key.span());
            return Err(error.with_help(help.unwrap_or("`clspir explain` lists them".into())));
        }
        let changes: &[_] = match level {
            Level::Off => &[LevelChange::Disable],
            Level::Warning => &[LevelChange::Enable, LevelChange::MakeWarning],
            Level::Error => &[LevelChange::MakeError],
        };
        let level_changes = changes.iter().map(|&change| (name.clone(), change)).collect();
        Ok(Layer { request: Request { level_changes, ..Request::default() }, location: Some(self.at(key.span())) })
    }

    fn patterns(&self, lines: Option<Spanned<Strings>>) -> Result<Patterns, Error> {
        let Some(lines) = lines else { return Ok(Patterns::default()) };
        Patterns::new(strings(&lines)).map_err(|error| error.at(self.at(lines.span())))
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(self.path)
    }

    fn error(&self, message: impl Into<String>, span: Range<usize>) -> Error {
        Error::new(message).at(self.at(span))
    }

    fn at(&self, span: Range<usize>) -> Location {
        Location { path: self.path.into(), line: self.line_ends.partition_point(|&end| end < span.start) + 1 }
    }
}
