//! The programs that lie in the strings of host files.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use super::config::Layer;
use super::{Error, Input, Program, SourceList, Workspace};
use crate::base::{OrderedMap, OrderedSet, list, nearest};
use crate::driver::Source;
use crate::host::{self, HostString, Language};
use crate::options::MacroOption;
use crate::source::{FileProvider, Text, is_wide};

const NAMING_HELP: &str = "name a variable, a macro or a function that has a constant string as its value";

/// The strings of each file with a host language's suffix, kept while its text stays the same. Clones share them.
pub type HostCache = Arc<Mutex<OrderedMap<Arc<Path>, Arc<HostStrings>>>>;

/// The strings of one file.
#[derive(Debug)]
pub struct HostStrings {
    pub all: Vec<Arc<HostString>>,
    /// The file, and those that its strings include.
    read: OrderedMap<Arc<Path>, Text>,
    /// Whether the file is not OpenCL C itself.
    is_host_code: bool,
    /// The strings that each name stands for, by a number for each distinct text. Of those with one text the last counts,
    /// since the call that builds a variable has a copy of it with the options.
    by_name: OrderedMap<(NameKind, String), OrderedMap<usize, Arc<HostString>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum NameKind {
    Variable,
    Kernel,
    Label,
}

/// The texts of a program.
pub struct Texts {
    pub sources: Vec<Source>,
    /// The string among them of which the host may supply a part, after its index.
    pub string_with_unknowns: Option<(usize, Arc<HostString>)>,
}

impl HostStrings {
    fn new(file: &Path, text: Text, files: &dyn FileProvider) -> Result<Self, Error> {
        let all = host::strings(file, &text, files).map_err(|error| unreadable(file, &error))?;
        let all: Vec<_> = all.into_iter().map(Arc::new).collect();
        // UTF-16 is passed on as OpenCL C, so that the preprocessor names the encoding.
        let is_host_code = !is_wide(&text) && (all.iter().any(|it| it.is_program) || host::is_host_code(file, &text));
        let hosts = all.iter().flat_map(|string| &string.source.origin).flat_map(|origin| &origin.files);
        let read = hosts.map(|host| (host.path.clone(), host.text.clone())).chain([(file.into(), text)]).collect();
        let (mut texts, mut by_name) = (OrderedSet::default(), OrderedMap::<_, OrderedMap<_, _>>::default());
        for string in &all {
            let (number, _) = texts.insert_full(&string.source.text);
            let variable = string.name.iter().map(|name| (NameKind::Variable, name.clone()));
            let kernels =
                string.kernels.iter().filter(|_| string.is_program).map(|name| (NameKind::Kernel, name.clone()));
            for key in variable.chain(kernels).chain([(NameKind::Label, string.label().into())]) {
                by_name.entry(key).or_default().insert(number, string.clone());
            }
        }
        Ok(Self { all, read, is_host_code, by_name })
    }

    pub fn programs(&self) -> impl Iterator<Item = &Arc<HostString>> + Clone {
        self.all.iter().filter(|string| string.is_program)
    }

    fn has_kernel(&self) -> bool {
        self.programs().any(|string| !string.kernels.is_empty())
    }

    fn with(&self, kind: NameKind, name: &str) -> Option<impl Iterator<Item = &Arc<HostString>> + use<'_>> {
        self.by_name.get(&(kind, name.into())).map(OrderedMap::values)
    }

    /// The distinct strings that the variables `name` hold, or else the programs that define the kernel `name`.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Arc<HostString>> + use<'_> {
        self.with(NameKind::Variable, name).or_else(|| self.with(NameKind::Kernel, name)).into_iter().flatten()
    }

    /// The distinct strings with this [label](HostString::label).
    pub fn labelled(&self, label: &str) -> impl Iterator<Item = &Arc<HostString>> + use<'_> {
        self.with(NameKind::Label, label).into_iter().flatten()
    }

    /// What to write in the place of `name`, which no string has.
    fn suggestion(&self, name: &str) -> String {
        let labels = self.programs().map(|string| format!("`{}`", string.label()));
        match nearest(name, self.by_name.keys().map(|(_, name)| name)) {
            Some(likely) => format!("did you mean `{likely}`?"),
            None if labels.clone().next().is_some() => format!("its kernels are in {}", list(labels.take(8), "and")),
            None => NAMING_HELP.into(),
        }
    }
}

impl Workspace {
    /// The strings of `file`, or `None` if it has no host language's suffix.
    fn strings_of(&self, file: &Path, files: &dyn FileProvider) -> Result<Option<Arc<HostStrings>>, Error> {
        let is_unchanged = |(path, known): (&Arc<Path>, &Text)| files.read(path).is_ok_and(|text| text == *known);
        let cache = || self.hosts.lock().unwrap_or_else(PoisonError::into_inner);
        let known = cache().get(file).cloned();
        if let Some(strings) = known.filter(|strings| strings.read.iter().all(is_unchanged)) {
            return Ok(Some(strings));
        }
        // A file that cannot be read is reported when it is compiled.
        let Some(text) = Language::of(file).and_then(|_| files.read(file).ok()) else { return Ok(None) };
        let strings = Arc::new(HostStrings::new(file, text, files)?);
        cache().insert(file.into(), strings.clone());
        Ok(Some(strings))
    }

    /// The same, but also `None` if it is OpenCL C itself.
    pub fn host_strings(&self, file: &Path, files: &dyn FileProvider) -> Result<Option<Arc<HostStrings>>, Error> {
        Ok(self.strings_of(file, files)?.filter(|strings| strings.is_host_code))
    }

    /// Whether `file`, which a search has come upon, is a host file with a kernel in a string.
    pub(super) fn hosts_kernels(&self, file: &Path, files: &dyn FileProvider) -> bool {
        let Some(text) = Language::of(file).and_then(|_| files.read(file).ok()) else { return false };
        if is_wide(&text) {
            let ascii = Arc::new(text.iter().copied().filter(|byte| (1..0x80).contains(byte)).collect());
            return HostStrings::new(file, ascii, files).is_ok_and(|strings| strings.has_kernel());
        }
        host::may_hold_kernels(&text)
            && self.host_strings(file, files).map_or(true, |strings| strings.is_some_and(|it| it.has_kernel()))
    }

    /// What the member `file#name` of a program stands for. A host file with no name after it stands for each of its
    /// programs in turn.
    pub(super) fn alternatives(
        &self,
        file: &Path,
        name: Option<&str>,
        files: &dyn FileProvider,
    ) -> Result<Vec<Input>, Error> {
        Ok(match name {
            Some(name) => vec![Input::String(self.named_string(file, name, files)?)],
            None => match self.host_strings(file, files)? {
                Some(strings) => strings.programs().cloned().map(Input::String).collect(),
                None => vec![Input::File(file.into())],
            },
        })
    }

    /// The string `file#name`.
    pub(super) fn named_string(
        &self,
        file: &Path,
        name: &str,
        files: &dyn FileProvider,
    ) -> Result<Arc<HostString>, Error> {
        let strings = self.strings_of(file, files)?;
        let mut found = strings.iter().flat_map(|strings| strings.named(name));
        match (found.next(), found.next()) {
            (Some(string), None) => Ok(string.clone()),
            (Some(_), Some(_)) => Err(Error::new(format!("`{}` has several strings named `{name}`", file.display()))
                .with_help("name a kernel that only the wanted string defines")),
            (None, _) => Err(Error::new(format!("`{}` has no string or kernel named `{name}`", file.display()))
                .with_help(strings.as_ref().map_or(NAMING_HELP.into(), |strings| strings.suggestion(name)))),
        }
    }
}

fn unreadable(file: &Path, error: &host::Error) -> Error {
    Error::new(format!("cannot read the strings of `{}`: {error}", file.display()))
        .with_help("list it under `exclude` in `clspir.toml`")
}

impl SourceList {
    /// One list for each of `strings`, which are programs of one host file.
    pub(super) fn of_strings<'a>(strings: impl Iterator<Item = &'a Arc<HostString>>) -> Vec<Self> {
        let list = |string: &Arc<HostString>| Self {
            inputs: vec![Input::String(string.clone())],
            ..Self::of_file(&string.source.path)
        };
        let mut lists: Vec<_> = strings.map(list).collect();
        Self::label(&mut lists, 0);
        lists
    }

    /// Tells `lists` apart by their strings at `index`, if there are several.
    pub(super) fn label(lists: &mut [Self], index: usize) {
        let mut counts = OrderedMap::<_, usize>::default();
        let are_several = lists.len() > 1;
        for list in lists.iter_mut().filter(|_| are_several) {
            let Some(Input::String(string)) = list.inputs.get(index) else { continue };
            let count = counts.entry(string.label().to_owned()).or_default();
            *count += 1;
            list.string =
                Some(if *count == 1 { string.label().into() } else { format!("{}-{count}", string.label()).into() });
        }
    }

    pub fn strings(&self) -> impl Iterator<Item = &Arc<HostString>> {
        self.inputs.iter().filter_map(|input| if let Input::String(string) = input { Some(string) } else { None })
    }

    /// The options that the host gives to its strings.
    pub(super) fn host_options(&self) -> impl Iterator<Item = Layer> {
        self.strings().map(|string| Layer { request: string.options.clone(), location: None })
    }
}

impl Input {
    /// Its text, and the string that this is the value of. A file that is wrapped as a string gives that string. `macros`
    /// fill in placeholders.
    pub(super) fn read(
        &self,
        macros: &[MacroOption],
        files: &dyn FileProvider,
    ) -> Result<(Source, Option<Arc<HostString>>), Error> {
        let string = match self {
            Self::Text(source) => return Ok((source.clone(), None)),
            Self::Template(template) => return Ok((template.read(files)?, None)),
            Self::String(string) => string.filled(macros).map_or_else(|| string.clone(), Arc::new),
            Self::File(path) => {
                let source = Source::read(path.clone(), files).map_err(|error| Error::unreadable(path, error))?;
                let strings = host::is_wrapped(&source.text).then(|| host::strings(path, &source.text, files));
                match strings.transpose().map_err(|error| unreadable(path, &error))?.and_then(|mut all| all.pop()) {
                    Some(string) => string.into(),
                    None => return Ok((source, None)),
                }
            }
        };
        Ok((string.source.clone(), Some(string)))
    }
}

impl Program {
    pub fn texts(&self, files: &dyn FileProvider) -> Result<Texts, Error> {
        let SourceList { name, inputs, .. } = &*self.sources;
        let is_configured = name.is_some() || inputs.len() > 1;
        let mut texts = Texts { sources: Vec::new(), string_with_unknowns: None };
        for input in inputs {
            let (source, string) = input.read(&self.request.macros, files)?;
            if let Some(string) = string.filter(|string| !is_configured || !string.placeholders.is_empty()) {
                texts.string_with_unknowns = Some((texts.sources.len(), string));
            }
            texts.sources.push(source);
        }
        Ok(texts)
    }
}
