//! The programs that lie in the strings of host files.

use std::path::Path;
use std::sync::Arc;

use super::config::Layer;
use super::{Error, Input, Program, SourceList, Workspace};
use crate::base::{OrderedMap, OrderedSet, list, nearest};
use crate::driver::Source;
use crate::host::{self, HostString, Language};
use crate::source::FileProvider;

type Strings = Arc<[Arc<HostString>]>;

/// The strings of each host file that has any, kept while its text stays the same.
#[derive(Debug, Default)]
pub struct HostCache(OrderedMap<Arc<Path>, Strings>);

/// The texts of a program.
pub struct Texts {
    pub sources: Vec<Source>,
    /// The string among them of which the host may supply a part, after its index.
    pub open_string: Option<(usize, Arc<HostString>)>,
}

impl Workspace {
    /// The strings of `file`, or `None` if it is OpenCL C itself or has no host language's suffix.
    pub fn host_strings(&mut self, file: &Path, files: &dyn FileProvider) -> Result<Option<Strings>, Error> {
        // A file that cannot be read is reported when it is compiled.
        let Some(text) = Language::of(file).and_then(|_| files.read(file).ok()) else { return Ok(None) };
        let is_current = |strings: &&Strings| {
            let read: OrderedMap<_, _> = strings
                .iter()
                .flat_map(|it| &it.source.origin)
                .flat_map(|it| &it.files)
                .map(|(path, text)| (path, text))
                .collect();
            !read.is_empty() && read.into_iter().all(|(path, known)| files.read(path).is_ok_and(|text| text == *known))
        };
        let strings = match self.hosts.0.get(file).filter(is_current) {
            Some(known) => known.clone(),
            None => {
                let strings = host::strings(file, &text, files).map_err(|error| unreadable(file, &error))?;
                let strings: Strings = strings.into_iter().map(Arc::new).collect();
                self.hosts.0.insert(file.into(), strings.clone());
                strings
            }
        };
        Ok((strings.iter().any(|string| string.is_program) || host::is_host_code(file, &text)).then_some(strings))
    }

    /// Whether `file`, which a search has come upon, is a host file with a kernel in a string.
    pub(super) fn hosts_kernels(&mut self, file: &Path, files: &dyn FileProvider) -> bool {
        Language::of(file).is_some()
            && files.read(file).is_ok_and(|text| host::may_hold_kernels(&text))
            && self.host_strings(file, files).map_or(true, |strings| {
                strings.iter().flat_map(|it| it.iter()).any(|it| !it.kernels.is_empty() && it.is_program)
            })
    }

    /// What the member `file#name` of a program stands for. A host file with no name after it stands for each of its
    /// programs in turn.
    pub(super) fn alternatives(
        &mut self,
        file: &Path,
        name: Option<&str>,
        files: &dyn FileProvider,
    ) -> Result<Vec<Input>, Error> {
        let strings = self.host_strings(file, files)?;
        let Some(name) = name else {
            let Some(strings) = strings else { return Ok(vec![Input::File(file.into())]) };
            return Ok(strings.iter().filter(|string| string.is_program).cloned().map(Input::String).collect());
        };
        let strings = strings.or_else(|| self.hosts.0.get(file).cloned()).unwrap_or_default();
        let named: Vec<_> = strings.iter().filter(|string| string.name.as_deref() == Some(name)).collect();
        let defining =
            || strings.iter().filter(|string| string.is_program && string.kernels.iter().any(|kernel| kernel == name));
        let candidates = if named.is_empty() { defining().collect() } else { named };
        match candidates[..] {
            // The call that builds a variable has a copy of it, with the options.
            [.., last] if candidates.iter().all(|other| other.source.text == last.source.text) => {
                Ok(vec![Input::String(last.clone())])
            }
            [] => {
                let names: OrderedSet<_> =
                    strings.iter().flat_map(|string| string.name.iter().chain(&string.kernels)).collect();
                let labels =
                    strings.iter().filter(|string| string.is_program).map(|string| format!("`{}`", string.label()));
                let help = match nearest(name, names) {
                    Some(likely) => format!("did you mean `{likely}`?"),
                    None if labels.clone().next().is_some() => {
                        format!("its kernels are in {}", list(labels.take(8), "and"))
                    }
                    None => "name a variable, a macro or a function that has a constant string as its value".into(),
                };
                Err(Error::new(format!("`{}` has no string or kernel named `{name}`", file.display())).with_help(help))
            }
            _ => Err(Error::new(format!("`{}` has several strings named `{name}`", file.display()))
                .with_help("name a kernel that only the wanted string defines")),
        }
    }
}

fn unreadable(file: &Path, error: &host::Error) -> Error {
    Error::new(format!("cannot read the strings of `{}`: {error}", file.display()))
        .with_help("list it under `exclude` in `clspir.toml`")
}

impl SourceList {
    /// One list for each of `strings`, a host file's, that is a program.
    pub(super) fn of_strings<'a>(strings: impl Iterator<Item = &'a Arc<HostString>>) -> Vec<Self> {
        let list = |string: &Arc<HostString>| Self {
            inputs: vec![Input::String(string.clone())],
            ..Self::of_file(&string.source.path)
        };
        let mut lists: Vec<_> = strings.filter(|string| string.is_program).map(list).collect();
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

impl Program {
    /// Reads its files. One that is wrapped as a string gives that string.
    pub fn texts(&self, files: &dyn FileProvider) -> Result<Texts, Error> {
        let SourceList { name, inputs, .. } = &*self.sources;
        let is_configured = name.is_some() || inputs.len() > 1;
        let mut texts = Texts { sources: Vec::new(), open_string: None };
        for input in inputs {
            let (source, string) = match input {
                Input::Text(source) => (source.clone(), None),
                Input::String(string) => {
                    let string = string.filled(&self.request.macros).map_or_else(|| string.clone(), Arc::new);
                    (string.source.clone(), Some(string))
                }
                Input::File(path) => {
                    let source = Source::read(path.clone(), files).map_err(|error| Error::unreadable(path, error))?;
                    let strings = host::is_wrapped(&source.text).then(|| host::strings(path, &source.text, files));
                    match strings
                        .transpose()
                        .map_err(|error| unreadable(path, &error))?
                        .and_then(|mut strings| strings.pop())
                    {
                        Some(string) => (string.source.clone(), Some(string.into())),
                        None => (source, None),
                    }
                }
            };
            if let Some(string) = string.filter(|string| !is_configured || !string.placeholders.is_empty()) {
                texts.open_string = Some((texts.sources.len(), string));
            }
            texts.sources.push(source);
        }
        Ok(texts)
    }
}
