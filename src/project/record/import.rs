//! From the builds of a run to entries that point at the project.
//!
//! Each build is first compiled as the driver got it, which shows its headers and the types of its kernels' parameters.
//! It is then described by the project's files and strings, and compiled again to confirm that it is the same program.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::{Document, Entry, Launch, Part, hash};
use super::events::{self, Argument, Build, Observed};
use super::matching::Index;
use super::relocation::Relocation;
use super::{Record, parse};
use crate::base::OrderedSet;
use crate::driver::{self, Checked, FrontEnd};
use crate::host::HostString;
use crate::layer::{Logs, device};
use crate::options::{Request, split_words};
use crate::preprocess::limits::FILE_SIZE;
use crate::preprocess::rules::MISSING_INCLUDE;
use crate::project::hosts::{HostCache, HostStrings};
use crate::project::{
    CachedFiles, Error, Input, Overrides, Program, Project, RECORD, Workspace, parallel, read_text, versioned,
    with_slashes,
};
use crate::source::{FileProvider, without_dots};
use crate::types::{Scalar, Space};

/// How deep templates may lie within one another.
const MAX_TEMPLATE_DEPTH: usize = 3;

/// The entries for one run.
pub struct Import {
    path: PathBuf,
    document: Document,
    /// How many distinct builds the run had, and how many of them both the drivers and clspir rejected.
    pub builds: usize,
    pub rejected: usize,
    /// The names of the programs that only the drivers rejected, and of those that only clspir did.
    pub rejected_by_driver: OrderedSet<String>,
    pub rejected_by_clspir: OrderedSet<String>,
    /// Why each build that has no entry was left out.
    pub failures: Vec<String>,
}

/// What a run has changed in the record.
#[derive(Default)]
pub struct Additions {
    pub added: usize,
    /// Left out because they differ from others only in numbers.
    pub thinned: usize,
    /// Dropped because their sources are gone.
    pub dropped: usize,
    /// The names of the earlier programs whose sources this run has built only in other ways.
    pub superseded: Vec<String>,
    pub total: usize,
    /// How many programs of the record have no source in the project.
    pub stored: usize,
}

impl Import {
    /// Fails if the record at `path`, or its project's config, cannot be used.
    pub fn check_project(path: &Path, files: &dyn FileProvider) -> Result<(), Error> {
        let mut workspace = Workspace::new(Overrides::default(), files);
        workspace.project(path, files).and_then(|_| workspace.record(path, files)).map(drop)
    }

    /// `path` is that of the record, whose folder is the project's root.
    pub fn new(logs: &Logs, path: &Path, files: &dyn FileProvider) -> Result<Self, Error> {
        let files = &CachedFiles::for_one_run(files);
        let (builds, importer) = (events::builds(logs), Importer::new(path, files)?);
        let (document, rejected, rejected_by_driver, rejected_by_clspir, failures) = Default::default();
        let mut this = Self {
            path: path.into(),
            document,
            builds: builds.len(),
            rejected,
            rejected_by_driver,
            rejected_by_clspir,
            failures,
        };
        let mut entries = BTreeMap::<_, Entry>::new();
        let builds = Vec::from_iter(builds);
        let imported = parallel::map(&builds, |(build, observed)| importer.import(build, observed));
        for ((_, observed), imported) in builds.iter().zip(imported) {
            let (entry, has_errors, Document { texts, devices, .. }) = match imported {
                Ok(imported) => imported,
                Err(error) => {
                    this.failures.push(error.message);
                    continue;
                }
            };
            this.document.texts.extend(texts);
            this.document.devices.extend(devices);
            match (observed.has_succeeded, has_errors) {
                (true, false) => {}
                (true, true) => _ = this.rejected_by_clspir.insert(entry.name.clone()),
                (false, false) => _ = this.rejected_by_driver.insert(entry.name.clone()),
                (false, true) => this.rejected += 1,
            }
            match entries.get_mut(&entry.name) {
                Some(known) => known.absorb(entry),
                None => _ = entries.insert(entry.name.clone(), entry),
            }
        }
        this.document.programs = entries.into_values().collect();
        Ok(this)
    }

    /// The text of the record with this run added to what it holds now.
    pub fn merge(self, files: &dyn FileProvider) -> Result<(String, Additions), Error> {
        let (files, mut document, mut dropped) = (&CachedFiles::for_one_run(files), Document::default(), 0);
        if let Some(text) = read_text(&self.path, files)? {
            document = parse(&self.path, &text)?;
            let (record, workspace) = (Record::new(&self.path, text)?, Workspace::new(Overrides::default(), files));
            let is_gone =
                |entry: &mut Entry| entry.parts().any(|part| workspace.resolve(&record, entry, part, files).is_err());
            dropped = document.programs.extract_if(.., is_gone).count();
        }
        let superseded = document.superseded_by(&self.document);
        let (added, thinned) = document.add(self.document);
        let stored = document.programs.iter().filter(|entry| entry.sources.iter().all(|part| part.file().is_none()));
        let additions =
            Additions { added, thinned, dropped, superseded, total: document.programs.len(), stored: stored.count() };
        Ok((versioned::to_text(&document), additions))
    }
}

struct Importer<'a> {
    files: &'a dyn FileProvider,
    /// The identity of the project's root.
    root: PathBuf,
    /// From the root. Ignored files are not among them, as another checkout lacks those.
    project_files: OrderedSet<PathBuf>,
    index: Index,
    /// Each build has its own workspace, and all of them share these.
    hosts: HostCache,
}

/// What compiling an entry shows.
#[derive(Default)]
struct Compiled {
    /// For each device, whether there are errors.
    verdicts: Vec<bool>,
    kernels: BTreeMap<String, Vec<(String, Parameter)>>,
    /// The path of each header on the disk, by the name that `#include` gives.
    headers: BTreeMap<String, PathBuf>,
    missing_include: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Parameter {
    Integer(Scalar),
    LocalPointer,
    Other,
}

impl<'a> Importer<'a> {
    fn new(record: &Path, files: &'a dyn FileProvider) -> Result<Self, Error> {
        let mut workspace = Workspace::new(Overrides::default(), files);
        let root = files.identity(&workspace.absolute(&record.with_file_name("")));
        let walk = workspace.walk(&root, files)?;
        let (project_files, index) = Default::default();
        let mut importer = Self { files, root, project_files, index, hosts: workspace.hosts.clone() };
        let sources = walk.sources.iter().map(|path| (path, true));
        for (path, is_source) in sources.chain(walk.files.iter().map(|path| (path, false))) {
            let inner = path.strip_prefix(&importer.root).unwrap_or(path);
            let is_small = || files.metadata(path).is_ok_and(|metadata| metadata.size <= FILE_SIZE as u64);
            if inner.ends_with(RECORD) || !importer.project_files.insert(inner.into()) || !is_small() {
                continue;
            }
            let file = with_slashes(inner);
            match is_source.then(|| workspace.host_strings(path, files).ok().flatten()).flatten() {
                Some(strings) => {
                    for string in strings.all.iter().filter(|string| string.placeholders.is_empty()) {
                        let (name, occurrence) = identify(string, &strings);
                        let part = Part::String { file: file.clone(), string: name, occurrence };
                        importer.index.add(part, &string.source.text);
                    }
                }
                None => importer.add_file(path, file),
            }
        }
        Ok(importer)
    }

    fn add_file(&mut self, path: &Path, file: String) {
        let Ok((source, _)) = Input::File(path.into()).read(&[], self.files) else { return };
        if !source.text.contains(&0) {
            self.index.add(Part::of_file(file), &source.text);
        }
    }

    /// The entry for a build, whether it has errors for each of its devices, and a document with its texts and devices.
    fn import(&self, build: &Build, observed: &Observed) -> Result<(Entry, bool, Document), Error> {
        let options = HostOptions::parse(build)?;
        let mut scratch = Document::default();
        scratch.devices.extend(observed.devices.iter().map(|it| (device::name(it).to_owned(), it.clone())));
        let mut entry = Entry {
            name: "recorded".into(),
            sources: vec![scratch.store(&build.source)],
            options: options.words(|path| Some(with_slashes(path)), str::to_owned, true),
            headers: build.headers.iter().map(|(name, text)| (name.clone(), scratch.store(text))).collect(),
            devices: scratch.devices.keys().cloned().collect(),
            launches: BTreeMap::new(),
        };
        // A driver may take options that its device does not advertise.
        let original = self.compile(&entry, &scratch).or_else(|_| {
            entry.devices.clear();
            self.compile(&entry, &scratch)
        })?;
        if let Some(message) = original.missing_include.as_ref().filter(|_| observed.has_succeeded) {
            return Err(Error::new(format!("a header was gone when the command ended: {message}")));
        }

        let (relocation, copies) = self.relocation(&original);
        let relocate = |path: &Path| relocation.path(&self.files.identity(path)).or_else(|| relocation.path(path));
        entry.options = options.words(relocate, |word| relocation.apply(word), !original.headers.is_empty());
        // The later attempts depend less on the project.
        let attempts = [(Some(MAX_TEMPLATE_DEPTH), false), (Some(0), false), (Some(0), true), (None, true)];
        for (template_depth, names_all_headers) in attempts {
            let mut store = |text: &[u8]| scratch.store(relocation.apply(&String::from_utf8_lossy(text)).as_bytes());
            entry.sources = match template_depth {
                Some(depth) => self.index.split(&build.source, depth, &mut store),
                None => vec![store(&build.source)],
            };
            let mut whole = |text: &[u8]| self.index.equal_to(text).next().map_or_else(|| store(text), Part::clone);
            entry.headers = build.headers.iter().map(|(name, text)| (name.clone(), whole(text))).collect();
            for (name, path) in &original.headers {
                let part = match copies.get(path) {
                    Some(copy) if !names_all_headers && relocation.path(path).as_ref() == Some(copy) => continue,
                    Some(copy) => Part::of_file(copy.clone()),
                    None => whole(&self.files.read(path).map_err(|error| Error::unreadable(path, error))?),
                };
                entry.headers.insert(relocation.apply(name), part);
            }
            let compiled = self.compile(&entry, &scratch)?;
            if (&compiled.verdicts, &compiled.kernels) == (&original.verdicts, &original.kernels) {
                entry.name = name(&entry, &original);
                for launch in &observed.launches {
                    let Some(parameters) = original.kernels.get(&launch.kernel) else { continue };
                    entry.launches.entry(launch.kernel.clone()).or_default().insert(interpret(launch, parameters));
                }
                let used: OrderedSet<_> = entry.parts().filter_map(Part::text).collect();
                scratch.texts.retain(|key, _| used.contains(key.as_str()));
                return Ok((entry, !original.verdicts.contains(&false), scratch));
            }
        }
        Err(Error::new("its headers cannot be found without this machine's folders"))
    }

    /// How this machine's folders map to the project's, and the project's file for each header that has one.
    fn relocation<'c>(&self, compiled: &'c Compiled) -> (Relocation, BTreeMap<&'c PathBuf, String>) {
        let (mut relocation, mut copies) = (Relocation::new(&self.root), BTreeMap::new());
        for path in compiled.headers.values() {
            let identity = self.files.identity(path);
            let own = identity.strip_prefix(&self.root).ok().filter(|inner| self.project_files.contains(*inner));
            let installed = || {
                let equal = self.index.equal_to(&self.files.read(path).ok()?);
                equal.filter_map(Part::file).map(Path::new).find(|file| file.file_name() == path.file_name())
            };
            if let Some(inner) = own.or_else(installed) {
                relocation.add(path, inner);
                copies.insert(path, with_slashes(inner));
            }
        }
        (relocation, copies)
    }

    /// Checks `entry` as a record with the texts and devices of `scratch` would have it checked.
    fn compile(&self, entry: &Entry, scratch: &Document) -> Result<Compiled, Error> {
        let (files, request) = (self.files, Request { suppress_warnings: true, ..Request::default() });
        let mut workspace = Workspace::new(Overrides { request, ..Overrides::default() }, files);
        workspace.hosts = self.hosts.clone();
        let record = Record::new(&self.root.join(RECORD), versioned::to_text(scratch))?;
        let sources = workspace.recorded_sources(&record, entry, files)?;
        let mut compiled = Compiled::default();
        for program in workspace.configure_recorded(&record, entry, sources, &Project::default(), files)? {
            let sources = program.read(files)?;
            driver::on_deep_stack(|| {
                let mut front_end = FrontEnd::new(&program.settings).with_sources(&sources);
                front_end.preprocessor.keep_record();
                front_end.error_limit.lift();
                front_end.verifies_fixes = false;
                while front_end.step(files) {}
                compiled.add_headers(&front_end, &program);
                compiled.add_verdict(&front_end.check(files));
            })?;
        }
        Ok(compiled)
    }
}

impl Compiled {
    fn add_headers(&mut self, front_end: &FrontEnd, program: &Program) {
        let (sources, options) = (&front_end.cx.sources, &program.settings.options);
        for include in front_end.preprocessor.record().iter().flat_map(|record| &record.includes) {
            let literal = sources.snippet(include.span).filter(|text| text.starts_with(['"', '<']));
            // A computed name is either absolute, or what the search has put after one of its folders.
            let computed = || {
                let includer = sources.locate(include.span).and_then(|range| sources[range.file].path.parent());
                let mut folders = includer.into_iter().chain(options.include_folders.iter().map(PathBuf::as_path));
                let below = folders.find_map(|folder| include.target.strip_prefix(folder).ok());
                below.into_iter().chain([&*include.target]).map(with_slashes).collect()
            };
            if !options.embedded_headers.iter().any(|header| header.path == include.target) {
                let names: Vec<String> = literal.map_or_else(computed, |text| vec![text[1..text.len() - 1].into()]);
                self.headers.extend(names.into_iter().map(|name| (name, without_dots(&include.target))));
            }
        }
    }

    fn add_verdict(&mut self, Checked { log, unit }: &Checked) {
        self.verdicts.push(log.has_errors());
        let missing = log.diagnostics.iter().find(|found| *found.rule == MISSING_INCLUDE);
        self.missing_include = missing.map(|found| found.message.clone()).or(self.missing_include.take());
        for kernel in unit.functions.values().iter().filter(|function| function.is_kernel()) {
            let Some(body) = &kernel.body else { continue };
            let parameters = body.parameters.iter().map(|&id| body.locals[id]).map(|local| {
                let kind = match (unit.types.scalar(local.ty), unit.types.pointee(local.ty)) {
                    (Some(scalar), _) if scalar.is_integer() => Parameter::Integer(scalar),
                    (_, Some(pointee)) if pointee.space() == Some(Space::Local) => Parameter::LocalPointer,
                    _ => Parameter::Other,
                };
                (local.name.map_or("", |name| &log.cx.names[name]).to_owned(), kind)
            });
            self.kernels.insert(log.cx.names[kernel.name].into(), parameters.collect());
        }
    }
}

/// The name of a variable or kernel that leads to this one of a file's `strings` alone, or else its label and which
/// occurrence of that it is.
fn identify(string: &HostString, strings: &HostStrings) -> (String, Option<usize>) {
    let is_same = |other: &Arc<HostString>| other.source.text == string.source.text;
    let leads_here = |name: &&String| strings.named(name).map(is_same).eq([true]);
    match string.name.iter().chain(&string.kernels).find(leads_here) {
        Some(name) => (name.clone(), None),
        None => (string.label().into(), strings.labelled(string.label()).position(is_same).map(|index| index + 1)),
    }
}

/// The options of one build, with those that name paths set apart.
struct HostOptions<'a> {
    build: &'a Build,
    others: Vec<String>,
    /// Absolute, each after its option.
    paths: Vec<(&'static str, PathBuf)>,
}

impl<'a> HostOptions<'a> {
    fn parse(build: &'a Build) -> Result<Self, Error> {
        let (mut words, mut options) =
            (split_words(&build.options)?.into_iter(), Self { build, others: Vec::new(), paths: Vec::new() });
        while let Some(word) = words.next() {
            let (mut request, mut option) = (Request::default(), vec![word.clone()]);
            request.take(&word, &mut words.by_ref().inspect(|value| option.push(value.clone())))?;
            request.rebase_paths(&build.folder);
            let Request { include_folders, system_folders, after_folders, forced_includes, .. } = request;
            let folders =
                [include_folders, system_folders, after_folders].concat().into_iter().map(|path| ("-I", path));
            let paths: Vec<_> = folders.chain(forced_includes.into_iter().map(|path| ("-include", path))).collect();
            options.others.extend(option.into_iter().filter(|_| paths.is_empty()));
            options.paths.extend(paths.into_iter().map(|(option, path)| (option, without_dots(&path))));
        }
        Ok(options)
    }

    /// A folder that `path` gives no name for is left out. Drivers search the current folder too.
    fn words(
        &self,
        path: impl Fn(&Path) -> Option<String>,
        word: impl Fn(&str) -> String,
        has_includes: bool,
    ) -> Vec<String> {
        let current = has_includes.then(|| ("-I", self.build.folder.clone()));
        let paths = self.paths.iter().chain(&current).filter_map(|(option, old)| {
            Some([(*option).to_owned(), path(old).or_else(|| (*option == "-include").then(|| with_slashes(old)))?])
        });
        self.others.iter().map(|other| word(other)).chain(OrderedSet::from_iter(paths).into_iter().flatten()).collect()
    }
}

/// The last string or file of the program, or else its first kernel, and a hash of all that the compiler is given.
fn name(entry: &Entry, compiled: &Compiled) -> String {
    let label = entry.sources.iter().rev().find_map(|part| match part {
        Part::String { file, .. } | Part::File { file, .. } => Path::new(file).file_stem()?.to_str(),
        Part::Stored { .. } => None,
    });
    let label = label.or(compiled.kernels.keys().next().map(String::as_str)).unwrap_or("program");
    let contents = versioned::to_text(&(&entry.sources, &entry.options, &entry.headers));
    format!("{label}-{:012x}", hash(contents.as_bytes()) >> 16)
}

/// Keeps the sizes of `local` buffers and the integers. The other values are handles, addresses and data.
fn interpret(raw: &events::Launch, parameters: &[(String, Parameter)]) -> Launch {
    let side = |dimension: usize| raw.work_group_size.get(dimension).map_or(1, |&side| side as u32);
    let mut launch =
        Launch { work_group_size: (!raw.work_group_size.is_empty()).then(|| [0, 1, 2].map(side)), ..Launch::default() };
    for ((name, parameter), argument) in parameters.iter().zip(&raw.arguments).filter(|((name, _), _)| !name.is_empty())
    {
        match (*parameter, *argument) {
            (Parameter::Integer(ty), Argument::Value(bits)) => {
                _ = launch.arguments.insert(name.clone(), ty.wrap(bits) as i64)
            }
            (Parameter::LocalPointer, Argument::SizeOnly(size)) => _ = launch.local_sizes.insert(name.clone(), size),
            _ => {}
        }
    }
    launch
}

#[cfg(test)]
mod tests {
    use std::ffi::OsString;
    use std::sync::atomic::{AtomicUsize, Ordering};
    use std::{fs, io};

    use super::*;
    use crate::layer::protocol::{BUILD, LOG_EXTENSION, SOURCE, encode};
    use crate::source::{FileKind, MemoryFiles, Text};

    #[derive(Default)]
    struct Counting {
        files: MemoryFiles,
        host_reads: AtomicUsize,
    }

    impl FileProvider for Counting {
        fn read(&self, path: &Path) -> io::Result<Text> {
            self.host_reads.fetch_add(path.ends_with("host.py").into(), Ordering::Relaxed);
            self.files.read(path)
        }

        fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
            self.files.list(folder)
        }
    }

    fn host_reads(builds: usize) -> usize {
        let (folder, mut files, mut host) = (tempfile::tempdir().unwrap(), Counting::default(), String::new());
        for index in 0..builds {
            let source = format!("kernel void k{index}(global int *p) {{ *p = 1; }}");
            let events = [encode([SOURCE, source.as_bytes()]), encode([BUILD, &[0; 4], b"", b"", b""])];
            fs::write(folder.path().join(format!("{index}.{LOG_EXTENSION}")), encode(events)).unwrap();
            host += &format!("s{index} = '{source}'\n");
        }
        files.files.insert(folder.path().join("host.py"), host);
        let import = Import::new(&Logs::read(folder.path()).unwrap(), &folder.path().join(RECORD), &files).unwrap();
        assert_eq!((import.document.programs.len(), import.document.texts.len()), (builds, 0));
        files.host_reads.into_inner()
    }

    #[test]
    fn a_host_file_is_not_read_again_for_each_build() {
        assert_eq!(host_reads(10), host_reads(1));
    }
}
