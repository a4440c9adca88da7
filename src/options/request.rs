//! Options as they are spelt for `clBuildProgram` and clang.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use strum::VariantArray;

use super::offload::OffloadChange;
use super::{Flags, MacroOption};
use crate::base::{list, nearest};
use crate::diagnostic::LevelChange;
use crate::target::{Dialect, Processor, Runtime, SPIR64, Target, Version};

/// Options that are not yet validated. The fields are those of [`Options`](super::Options).
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Request {
    pub version: Option<Version>,
    pub target: Option<&'static Target>,
    pub processor: Option<Processor>,
    /// The entries of `--offload` and `--no-offload` in order. See [`Request::for_each_target`].
    pub offloads: Vec<OffloadChange>,
    pub runtime: Option<Runtime>,
    pub code_object_version: Option<u32>,
    /// The values of `--device`, of which one compilation takes one.
    pub devices: Vec<String>,
    pub dialect: Option<Dialect>,
    pub spirv_minor: Option<u8>,
    /// The entries of `-cl-ext` in order: a name or `all`, and whether it is turned on.
    pub extensions: Vec<(String, bool)>,
    pub macros: Vec<MacroOption>,
    pub include_folders: Vec<PathBuf>,
    pub forced_includes: Vec<PathBuf>,
    pub prefix_maps: Vec<(String, String)>,
    /// `-w`
    pub suppress_warnings: bool,
    /// `-Werror` or `-Wno-error`
    pub warnings_are_errors: Option<bool>,
    /// The other `-W` options in order: a rule's name or code, or a group, and its change.
    pub level_changes: Vec<(String, LevelChange)>,
    /// `-g` or `-g0`
    pub debug_info: Option<bool>,
    pub flags: Flags,
    pub compile_options: Option<String>,
    pub error_limit: Option<usize>,
    /// No option sets these: they come from a config or a record.
    pub launches: super::Launches,
}

/// Options that cannot be used. Displays as its message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OptionError {
    pub message: String,
    pub help: Option<String>,
}

pub const SPIRV_VERSIONS: [&str; 7] = ["1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"];

pub const SWITCHES: [(&str, Flags); 13] = [
    ("-cl-single-precision-constant", Flags::SINGLE_PRECISION_CONSTANT),
    ("-cl-denorms-are-zero", Flags::DENORMS_ARE_ZERO),
    ("-cl-fp32-correctly-rounded-divide-sqrt", Flags::FP32_CORRECTLY_ROUNDED_DIVIDE_SQRT),
    ("-cl-opt-disable", Flags::OPT_DISABLE),
    ("-cl-strict-aliasing", Flags::STRICT_ALIASING),
    ("-cl-uniform-work-group-size", Flags::UNIFORM_WORK_GROUP_SIZE),
    ("-cl-no-subgroup-ifp", Flags::NO_SUBGROUP_IFP),
    ("-cl-mad-enable", Flags::MAD_ENABLE),
    ("-cl-no-signed-zeros", Flags::NO_SIGNED_ZEROS),
    ("-cl-unsafe-math-optimizations", Flags::UNSAFE_MATH_OPTIMIZATIONS),
    ("-cl-finite-math-only", Flags::FINITE_MATH_ONLY),
    ("-cl-fast-relaxed-math", Flags::FAST_RELAXED_MATH),
    ("-cl-kernel-arg-info", Flags::KERNEL_ARG_INFO),
];

/// Options of clang that change nothing here: the built-ins are always declared, and the runtime optimises.
#[rustfmt::skip]
const IGNORED: &[&str] = &[
    "-Xclang", "-finclude-default-header", "-fdeclare-opencl-builtins", "-cl-no-stdinc", "-nostdinc", "-nostdlib",
    "-nogpulib", "-fno-builtin", "-ffreestanding", "-fno-discard-value-names", "-disable-llvm-passes",
    "-O", "-O0", "-O1", "-O2", "-O3", "-O4", "-Os", "-Oz", "-Og",
];

type Setter = fn(&mut Request, &str) -> Result<(), OptionError>;

/// The options with a value. It is the next word, or follows `=`, or follows a one-letter option directly.
const WITH_VALUE: &[(&[&str], Setter)] = &[
    (&["-D"], Request::define),
    (&["-U"], Request::undefine),
    (&["-I", "-isystem", "-iquote"], Request::add_folder),
    (&["-include", "--include"], Request::add_include),
    (&["-cl-std", "-std", "--std"], Request::set_version),
    (&["-cl-ext"], Request::add_extensions),
    (&["--target", "-target", "-triple"], Request::set_target),
    (&["-mcpu", "-target-cpu"], Request::set_processor),
    (&["--offload", "--offload-arch"], Request::add_offloads),
    (&["--no-offload", "--no-offload-arch"], Request::remove_offloads),
    (&["--runtime"], Request::set_runtime),
    (&["-mcode-object-version"], Request::set_code_object_version),
    (&["-ffile-prefix-map"], Request::add_prefix_map),
    (&["--device"], Request::add_device),
    (&["--dialect"], Request::set_dialect),
    (&["--spirv-version"], Request::set_spirv_version),
    (&["-cl-spir-compile-options"], Request::set_compile_options),
    (&["-ferror-limit"], Request::set_error_limit),
    (&["-x"], Request::check_language),
];

impl Request {
    /// Reads a list that holds nothing but compiler options.
    pub fn parse(words: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, OptionError> {
        let mut request = Self::default();
        request.extend(words)?;
        Ok(request)
    }

    /// Adds such a list.
    pub fn extend(&mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), OptionError> {
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            if !self.take(word.as_ref(), &mut words)? {
                return Err(OptionError::unknown(word.as_ref(), []));
            }
        }
        Ok(())
    }

    /// Applies `word` if it is a compiler option, with its value from `rest` if need be, and tells whether it was.
    pub fn take(&mut self, word: &str, rest: &mut impl Iterator<Item = impl AsRef<str>>) -> Result<bool, OptionError> {
        for (spellings, set) in WITH_VALUE {
            for spelling in *spellings {
                match word.strip_prefix(spelling) {
                    Some("") => {
                        let value = rest.next().ok_or_else(|| OptionError::new(format!("`{word}` needs a value")))?;
                        set(self, value.as_ref())?;
                    }
                    Some(value) if spelling.len() == 2 => set(self, value.trim_start())?,
                    Some(value) if value.starts_with('=') => set(self, &value[1..])?,
                    _ => continue,
                }
                return Ok(true);
            }
        }
        match word {
            "-w" => self.suppress_warnings = true,
            "-Werror" => self.warnings_are_errors = Some(true),
            "-Wno-error" => self.warnings_are_errors = Some(false),
            "-W" => self.change_level("extra"),
            "-pedantic" => self.change_level("pedantic"),
            "-g" | "-g1" | "-g2" | "-g3" | "-gline-tables-only" => self.debug_info = Some(true),
            "-g0" => self.debug_info = Some(false),
            _ if word.starts_with("-W") => self.change_level(&word[2..]),
            _ => match SWITCHES.iter().find(|(spelling, _)| *spelling == word) {
                Some(&(_, flag)) => self.flags.insert(flag),
                None => return Ok(IGNORED.contains(&word)),
            },
        }
        Ok(true)
    }

    pub(super) fn target(&self) -> &'static Target {
        self.chosen_target().unwrap_or(&SPIR64)
    }

    /// A processor implies its target.
    pub(super) fn chosen_target(&self) -> Option<&'static Target> {
        self.target.or(self.processor.map(|processor| processor.target))
    }

    fn change_level(&mut self, text: &str) {
        let prefixes = [
            ("no-error=", LevelChange::MakeWarning),
            ("error=", LevelChange::MakeError),
            ("no-", LevelChange::Disable),
        ];
        let prefixed = prefixes.into_iter().find_map(|(prefix, change)| Some((text.strip_prefix(prefix)?, change)));
        let (name, change) = prefixed.unwrap_or((text, LevelChange::Enable));
        self.level_changes.push((name.to_owned(), change));
    }

    fn define(&mut self, definition: &str) -> Result<(), OptionError> {
        check_name(self.macros.push_mut(MacroOption::Define(definition.to_owned())).name(), "-D")
    }

    fn undefine(&mut self, name: &str) -> Result<(), OptionError> {
        check_name(name, "-U")?;
        self.macros.push(MacroOption::Undefine(name.to_owned()));
        Ok(())
    }

    fn add_folder(&mut self, path: &str) -> Result<(), OptionError> {
        self.include_folders.push(path.into());
        Ok(())
    }

    fn add_include(&mut self, path: &str) -> Result<(), OptionError> {
        self.forced_includes.push(path.into());
        Ok(())
    }

    fn set_version(&mut self, name: &str) -> Result<(), OptionError> {
        refuse_cpp(name)?;
        let version = match name.to_ascii_uppercase().strip_prefix("CL") {
            Some("") => Some(Version::V1_0),
            number => number.and_then(|number| number.parse().ok()),
        };
        let choices = Version::VARIANTS.iter().map(|version| format!("CL{version}"));
        self.version = Some(version.ok_or_else(|| OptionError::not_among("OpenCL C version", name, choices))?);
        Ok(())
    }

    fn add_extensions(&mut self, entries: &str) -> Result<(), OptionError> {
        for entry in entries.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
            let name = entry.strip_prefix(['+', '-']).unwrap_or(entry);
            check_name(name, "-cl-ext")?;
            self.extensions.push((name.to_owned(), !entry.starts_with('-')));
        }
        Ok(())
    }

    fn set_target(&mut self, name: &str) -> Result<(), OptionError> {
        self.target = Some(Target::find(name).ok_or_else(|| OptionError::not_among("target", name, target_names()))?);
        Ok(())
    }

    fn set_processor(&mut self, name: &str) -> Result<(), OptionError> {
        let unknown = || {
            let help = match nearest(name, Processor::all().map(|(name, _)| name)) {
                Some(likely) => format!("did you mean `{likely}`?"),
                None => "name it as LLVM does, such as `gfx1030`, `cypress` or `sm_90`".to_owned(),
            };
            OptionError::new(format!("unknown processor `{name}`")).with_help(help)
        };
        self.processor = Some(Processor::find(name).ok_or_else(unknown)?);
        Ok(())
    }

    fn set_runtime(&mut self, name: &str) -> Result<(), OptionError> {
        self.runtime = Some(name.parse().map_err(|_| OptionError::not_among("runtime", name, Runtime::VARIANTS))?);
        Ok(())
    }

    fn set_code_object_version(&mut self, name: &str) -> Result<(), OptionError> {
        const VERSIONS: [u32; 3] = [4, 5, 6];
        let version = name.parse().ok().filter(|version| VERSIONS.contains(version));
        self.code_object_version =
            Some(version.ok_or_else(|| OptionError::not_among("code object version", name, VERSIONS))?);
        Ok(())
    }

    fn add_prefix_map(&mut self, pair: &str) -> Result<(), OptionError> {
        let refusal = || OptionError::new(format!("`-ffile-prefix-map` takes `OLD=NEW`, not `{pair}`"));
        let (old, new) = pair.rsplit_once('=').ok_or_else(refusal)?;
        self.prefix_maps.push((old.to_owned(), new.to_owned()));
        Ok(())
    }

    fn add_device(&mut self, value: &str) -> Result<(), OptionError> {
        self.devices.push(value.to_owned());
        Ok(())
    }

    fn set_dialect(&mut self, name: &str) -> Result<(), OptionError> {
        self.dialect = Some(name.parse().map_err(|_| OptionError::not_among("dialect", name, Dialect::VARIANTS))?);
        Ok(())
    }

    fn set_spirv_version(&mut self, name: &str) -> Result<(), OptionError> {
        let minor = SPIRV_VERSIONS.iter().position(|&known| known == name);
        self.spirv_minor =
            Some(minor.ok_or_else(|| OptionError::not_among("SPIR-V version", name, SPIRV_VERSIONS))? as u8);
        Ok(())
    }

    fn set_compile_options(&mut self, text: &str) -> Result<(), OptionError> {
        self.compile_options = Some(text.to_owned());
        Ok(())
    }

    fn set_error_limit(&mut self, count: &str) -> Result<(), OptionError> {
        let refusal = |_| OptionError::new(format!("`-ferror-limit` takes a number, not `{count}`"));
        self.error_limit = Some(count.parse().map_err(refusal)?);
        Ok(())
    }

    fn check_language(&mut self, name: &str) -> Result<(), OptionError> {
        refuse_cpp(name)?;
        if name == "cl" { Ok(()) } else { Err(OptionError::not_among("language", name, ["cl"])) }
    }
}

impl FromStr for Request {
    type Err = OptionError;

    fn from_str(line: &str) -> Result<Self, OptionError> {
        Self::parse(split_words(line)?)
    }
}

/// Splits options as `clBuildProgram` does: spaces part them, except between double quotes.
pub fn split_words(line: &str) -> Result<Vec<String>, OptionError> {
    let mut is_quoted = false;
    let words = line.split(|letter: char| {
        is_quoted ^= letter == '"';
        !is_quoted && letter.is_ascii_whitespace()
    });
    let words = words.filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect();
    if is_quoted { Err(OptionError::new("the options have a `\"` that is never closed")) } else { Ok(words) }
}

pub(super) fn target_names() -> impl Iterator<Item = &'static str> {
    Target::ALL.iter().map(|target| target.name)
}

fn check_name(name: &str, option: &str) -> Result<(), OptionError> {
    let is_letter = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '$');
    if name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_letter) {
        return Ok(());
    }
    Err(OptionError::new(format!("`{option}` takes a name, and `{name}` is not one")))
}

fn refuse_cpp(name: &str) -> Result<(), OptionError> {
    if name.contains("++") || name.eq_ignore_ascii_case("clcpp") {
        let refusal = OptionError::new(format!("`{name}` asks for C++ for OpenCL, which is not supported"));
        return Err(refusal.with_help(format!("only OpenCL C 1.0 to {} can be compiled", Version::LATEST)));
    }
    Ok(())
}

impl OptionError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// For a word that is no option. It suggests the nearest of the compiler's options and the caller's `others`.
    pub fn unknown<'a>(word: &str, others: impl IntoIterator<Item = &'a str>) -> Self {
        let (name, value) = word.split_at(word.find('=').unwrap_or(word.len()));
        let with_value = WITH_VALUE.iter().flat_map(|(spellings, _)| spellings.iter().copied());
        let plain = SWITCHES.iter().map(|&(spelling, _)| spelling).chain(["-Werror", "-Wall"]);
        let mut spellings: Vec<&str> = with_value.chain(plain).chain(IGNORED.iter().copied()).collect();
        spellings.extend(others);
        let help = nearest(name, spellings).map(|spelling| format!("did you mean `{spelling}{value}`?"));
        Self { message: format!("unknown option `{word}`"), help }
    }

    fn not_among(kind: &str, name: &str, choices: impl IntoIterator<Item = impl fmt::Display>) -> Self {
        let choices = list(choices.into_iter().map(|choice| format!("`{choice}`")), "or");
        Self::new(format!("unknown {kind} `{name}`")).with_help(format!("use {choices}"))
    }
}

impl fmt::Display for OptionError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for OptionError {}
