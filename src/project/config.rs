//! `clspir.toml`: its keys, and the checks on their values.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::value::SeqAccessDeserializer;
use serde::de::{Deserializer, SeqAccess, Visitor};
use toml::Spanned;

use super::patterns::Patterns;
use super::unit::Layer;
use super::{Error, Location};
use crate::base::nearest;
use crate::diagnostic::Levels;
use crate::driver::rules;
use crate::options::{Request, split_words};
use crate::source::{lookalike_advice, without_dots};

/// In options, this stands for the absolute path of the config's folder.
const ROOT: &str = "${root}";

#[derive(Debug, Default)]
pub struct Config {
    pub sources: Patterns,
    pub exclude: Patterns,
    pub fragments: Patterns,
    pub concatenations: Vec<Concatenation>,
    /// The top level first.
    pub sections: Vec<Section>,
}

/// What holds for some files.
#[derive(Debug)]
pub struct Section {
    /// `None` for all.
    pub files: Option<Patterns>,
    pub options: Vec<Layer>,
    pub variants: Option<Vec<Choice>>,
    pub devices: Option<Vec<Choice>>,
}

/// A variant or a device.
#[derive(Clone, Debug)]
pub struct Choice {
    pub name: Arc<str>,
    pub options: Layer,
}

#[derive(Debug)]
pub struct Concatenation {
    /// From the config's folder.
    pub files: Vec<PathBuf>,
    /// Each file that matches makes a concatenation of its own, in which it stands before the file at this index.
    pub pattern: Option<(usize, Patterns)>,
    pub location: Location,
}

type Table<T> = std::collections::BTreeMap<Spanned<String>, T>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    options: Option<Spanned<Strings>>,
    sources: Option<Spanned<Strings>>,
    exclude: Option<Spanned<Strings>>,
    fragments: Option<Spanned<Strings>>,
    #[serde(default)]
    concatenations: Vec<Spanned<Vec<String>>>,
    devices: Option<Spanned<Strings>>,
    variants: Option<Table<Spanned<Strings>>>,
    #[serde(default)]
    lints: Table<Level>,
    #[serde(default)]
    files: Vec<Files>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Files {
    r#match: Spanned<Strings>,
    options: Option<Spanned<Strings>>,
    devices: Option<Spanned<Strings>>,
    variants: Option<Table<Spanned<Strings>>>,
    #[serde(default)]
    lints: Table<Level>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Off,
    #[serde(alias = "warn")]
    Warning,
    Error,
}

enum Strings {
    One(String),
    List(Vec<String>),
}

impl Strings {
    fn as_slice(&self) -> &[String] {
        match self {
            Self::One(text) => std::slice::from_ref(text),
            Self::List(list) => list,
        }
    }
}

impl<'de> Deserialize<'de> for Strings {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Strings;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a string or a list of strings")
            }

            fn visit_str<E>(self, text: &str) -> Result<Strings, E> {
                Ok(Strings::One(text.into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Strings, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(Strings::List)
            }
        }
        input.deserialize_any(Either)
    }
}

/// A config that is being read.
pub struct Reader<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    /// The absolute path of its folder.
    pub root: &'a Path,
}

impl Reader<'_> {
    #[cold]
    pub fn read(&self) -> Result<Config, Error> {
        self.parse().map_err(|error| {
            let line = error.location.as_ref().and_then(|location| self.text.lines().nth(location.line - 1));
            Error { help: error.help.or_else(|| lookalike_advice(line?)), ..error }
        })
    }

    fn parse(&self) -> Result<Config, Error> {
        let document: Document = toml::from_str(self.text).map_err(|error| {
            let message =
                error.message().replace("unknown field", "unknown key").replace("missing field", "missing key");
            Error::new(message.replace("unknown variant", "unknown level")).at(self.at(error.span().unwrap_or(0..0)))
        })?;
        let mut sections =
            vec![self.section(None, document.options, document.lints, document.variants, document.devices)?];
        for Files { r#match, options, devices, variants, lints } in document.files {
            sections.push(self.section(Some(self.patterns(Some(r#match))?), options, lints, variants, devices)?);
        }
        let concatenations = document.concatenations.iter().map(|names| self.concatenation(names));
        Ok(Config {
            sources: self.patterns(document.sources)?,
            exclude: self.patterns(document.exclude)?,
            fragments: self.patterns(document.fragments)?,
            concatenations: concatenations.collect::<Result<_, _>>()?,
            sections,
        })
    }

    fn section(
        &self,
        files: Option<Patterns>,
        options: Option<Spanned<Strings>>,
        lints: Table<Level>,
        variants: Option<Table<Spanned<Strings>>>,
        devices: Option<Spanned<Strings>>,
    ) -> Result<Section, Error> {
        let options = options.iter().map(|options| self.options(options));
        let options = options.chain(in_order(lints).map(|(name, level)| self.level(&name, level)));
        let variant = |(name, options): (Spanned<String>, _)| {
            Ok::<_, Error>(Choice { name: name.into_inner().into(), options: self.options(&options)? })
        };
        let devices = devices.map(|names| {
            let device = |name: &String| Choice::device(name, self.layer(Vec::new(), names.span()));
            names.get_ref().as_slice().iter().map(device).collect()
        });
        Ok(Section {
            files,
            options: options.collect::<Result<_, _>>()?,
            variants: variants.map(|table| in_order(table).map(variant).collect()).transpose()?,
            devices,
        })
    }

    fn options(&self, options: &Spanned<Strings>) -> Result<Layer, Error> {
        let refuse = |error| Error::from(error).at(self.at(options.span()));
        let words = match options.get_ref() {
            Strings::One(line) => split_words(line).map_err(refuse)?,
            Strings::List(words) => words.clone(),
        };
        let words: Vec<_> = words.iter().map(|word| word.replace(ROOT, &self.root.to_string_lossy())).collect();
        Request::parse(&words).map_err(refuse)?;
        Ok(self.layer(words, options.span()))
    }

    fn level(&self, key: &Spanned<String>, level: Level) -> Result<Layer, Error> {
        let name = key.get_ref();
        let adjustable = || rules().filter(|rule| rule.flag().is_some());
        let names = || adjustable().flat_map(|rule| [rule.name, rule.code]).chain(Levels::GROUPS);
        if !names().any(|known| known == name) {
            let help = nearest(name, names()).map(|likely| format!("did you mean `{likely}`?"));
            let error = Error::new(format!("no lint or warning is called `{name}`")).at(self.at(key.span()));
            return Err(error.with_help(help.unwrap_or("`clspir explain` lists them".into())));
        }
        let prefixes: &[_] = match level {
            Level::Off => &["-Wno-"],
            Level::Warning => &["-W", "-Wno-error="],
            Level::Error => &["-Werror="],
        };
        Ok(self.layer(prefixes.iter().map(|prefix| format!("{prefix}{name}")).collect(), key.span()))
    }

    fn patterns(&self, lines: Option<Spanned<Strings>>) -> Result<Patterns, Error> {
        let Some(lines) = lines else { return Ok(Patterns::default()) };
        Patterns::new(lines.get_ref().as_slice()).map_err(|error| error.at(self.at(lines.span())))
    }

    fn concatenation(&self, names: &Spanned<Vec<String>>) -> Result<Concatenation, Error> {
        let (mut files, mut pattern, location) = (Vec::new(), None, self.at(names.span()));
        for name in names.get_ref() {
            if !name.contains(['*', '?', '[', '{']) {
                files.push(without_dots(name.as_ref()));
            } else if pattern.is_none() {
                pattern = Some((files.len(), Patterns::new([name]).map_err(|error| error.at(location.clone()))?));
            } else {
                return Err(Error::new("a concatenation can hold only one pattern").at(location));
            }
        }
        Ok(Concatenation { files, pattern, location })
    }

    fn layer(&self, words: Vec<String>, span: Range<usize>) -> Layer {
        Layer { words, folder: self.path.parent().unwrap_or(self.path).into(), location: Some(self.at(span)) }
    }

    fn at(&self, span: Range<usize>) -> Location {
        Location::new(self.path, self.text.as_bytes(), span.start)
    }
}

impl Choice {
    /// A device that is named in the place of `origin`. A path starts from there.
    pub fn device(name: &str, origin: Layer) -> Self {
        let value = if crate::target::Device::is_file(name) { origin.folder.join(name) } else { name.into() };
        Self { name: name.into(), options: Layer { words: vec![format!("--device={}", value.display())], ..origin } }
    }
}

/// The entries as they are written.
fn in_order<T>(table: Table<T>) -> impl Iterator<Item = (Spanned<String>, T)> {
    let mut entries: Vec<_> = table.into_iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries.into_iter()
}

impl Concatenation {
    pub fn holds(&self, file: &Path) -> bool {
        self.files.iter().any(|named| named == file)
    }
}
