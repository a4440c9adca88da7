//! The options as given, and the setters that the table of options calls.

use std::path::PathBuf;

use strum::VariantArray;

use super::extensions::ExtensionSwitch;
use super::offload::OffloadChange;
use super::table::{CODE_OBJECT_VERSIONS, SPIRV_VERSIONS, processor_names, target_names, version_names};
use super::{Flags, MacroOption, OptionError};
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
    /// The entries of `-cl-ext` in order.
    pub extensions: Vec<ExtensionSwitch>,
    pub macros: Vec<MacroOption>,
    /// `-I`
    pub include_folders: Vec<PathBuf>,
    /// `-isystem`
    pub system_folders: Vec<PathBuf>,
    /// `-idirafter`
    pub after_folders: Vec<PathBuf>,
    pub forced_includes: Vec<PathBuf>,
    /// No option sets these: they come from a record.
    pub embedded_headers: Vec<crate::source::EmbeddedHeader>,
    pub prefix_maps: Vec<(String, String)>,
    /// `-w`
    pub suppress_warnings: bool,
    /// `-Werror` or `-Wno-error`
    pub warnings_are_errors: Option<bool>,
    /// The other `-W` options in order: a rule's name or code, or a group, and its change.
    pub level_changes: Vec<(String, LevelChange)>,
    /// `-g` or `-g0`
    pub debug_info: Option<bool>,
    /// `--whole-program` or `--no-whole-program`
    pub whole_program: Option<bool>,
    pub flags: Flags,
    pub vendor_options: Vec<String>,
    pub compile_options: Option<String>,
    pub error_limit: Option<usize>,
    /// No option sets these: they come from a config or a record.
    pub launches: super::Launches,
}

impl Request {
    pub(super) fn target(&self) -> &'static Target {
        self.chosen_target().unwrap_or(&SPIR64)
    }

    /// A processor implies its target.
    pub(super) fn chosen_target(&self) -> Option<&'static Target> {
        self.target.or(self.processor.map(|processor| processor.target))
    }

    pub(super) fn change_level(&mut self, word: &str) -> Result<(), OptionError> {
        let text = if word == "-W" { "extra" } else { &word["-W".len()..] };
        let prefixes = [
            ("no-error=", LevelChange::MakeWarning),
            ("error=", LevelChange::MakeError),
            ("no-", LevelChange::Disable),
        ];
        let prefixed = prefixes.into_iter().find_map(|(prefix, change)| Some((text.strip_prefix(prefix)?, change)));
        let (name, change) = prefixed.unwrap_or((text, LevelChange::Enable));
        self.level_changes.push((name.to_owned(), change));
        Ok(())
    }

    pub(super) fn define(&mut self, definition: &str) -> Result<(), OptionError> {
        check_name(self.macros.push_mut(MacroOption::Define(definition.to_owned())).name(), "-D")
    }

    pub(super) fn undefine(&mut self, name: &str) -> Result<(), OptionError> {
        check_name(name, "-U")?;
        self.macros.push(MacroOption::Undefine(name.to_owned()));
        Ok(())
    }

    pub(super) fn add_system_folder(&mut self, path: &str) -> Result<(), OptionError> {
        self.system_folders.push(path.into());
        Ok(())
    }

    pub(super) fn add_after_folder(&mut self, path: &str) -> Result<(), OptionError> {
        self.after_folders.push(path.into());
        Ok(())
    }

    pub(super) fn add_vendor_option(&mut self, option: &str) -> Result<(), OptionError> {
        self.vendor_options.push(option.to_owned());
        Ok(())
    }

    pub(super) fn add_include_folder(&mut self, path: &str) -> Result<(), OptionError> {
        self.include_folders.push(path.into());
        Ok(())
    }

    pub(super) fn add_forced_include(&mut self, path: &str) -> Result<(), OptionError> {
        self.forced_includes.push(path.into());
        Ok(())
    }

    pub(super) fn set_version(&mut self, name: &str) -> Result<(), OptionError> {
        reject_cpp(name)?;
        let version = match name.to_ascii_uppercase().strip_prefix("CL") {
            Some("") => Some(Version::V1_0),
            number => number.and_then(|number| number.parse().ok()),
        };
        self.version = Some(version.ok_or_else(|| OptionError::not_among("OpenCL C version", name, version_names()))?);
        Ok(())
    }

    pub(super) fn add_extensions(&mut self, entries: &str) -> Result<(), OptionError> {
        for entry in entries.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
            let name = entry.strip_prefix(['+', '-']).unwrap_or(entry);
            check_name(name, "-cl-ext")?;
            self.extensions.push(ExtensionSwitch::new(name, !entry.starts_with('-')));
        }
        Ok(())
    }

    pub(super) fn set_target(&mut self, name: &str) -> Result<(), OptionError> {
        self.target = Some(Target::find(name).ok_or_else(|| OptionError::not_among("target", name, target_names()))?);
        Ok(())
    }

    pub(super) fn set_processor(&mut self, name: &str) -> Result<(), OptionError> {
        let advice = "name it as LLVM does, such as `gfx1030`, `cypress` or `sm_90`";
        let unknown = || OptionError::misspelled("processor", name, processor_names(), advice);
        self.processor = Some(Processor::find(name).ok_or_else(unknown)?);
        Ok(())
    }

    pub(super) fn set_runtime(&mut self, name: &str) -> Result<(), OptionError> {
        self.runtime = Some(name.parse().map_err(|_| OptionError::not_among("runtime", name, Runtime::VARIANTS))?);
        Ok(())
    }

    pub(super) fn set_code_object_version(&mut self, name: &str) -> Result<(), OptionError> {
        let version = name.parse().ok().filter(|version| CODE_OBJECT_VERSIONS.contains(version));
        self.code_object_version =
            Some(version.ok_or_else(|| OptionError::not_among("code object version", name, CODE_OBJECT_VERSIONS))?);
        Ok(())
    }

    pub(super) fn add_prefix_map(&mut self, pair: &str) -> Result<(), OptionError> {
        let error = || OptionError::new(format!("`-ffile-prefix-map` takes `OLD=NEW`, not `{pair}`"));
        let (old, new) = pair.rsplit_once('=').ok_or_else(error)?;
        self.prefix_maps.push((old.to_owned(), new.to_owned()));
        Ok(())
    }

    pub(super) fn add_device(&mut self, value: &str) -> Result<(), OptionError> {
        self.devices.push(value.to_owned());
        Ok(())
    }

    pub(super) fn set_dialect(&mut self, name: &str) -> Result<(), OptionError> {
        self.dialect = Some(name.parse().map_err(|_| OptionError::not_among("dialect", name, Dialect::VARIANTS))?);
        Ok(())
    }

    pub(super) fn set_spirv_version(&mut self, name: &str) -> Result<(), OptionError> {
        let minor = SPIRV_VERSIONS.iter().position(|&known| known == name);
        self.spirv_minor =
            Some(minor.ok_or_else(|| OptionError::not_among("SPIR-V version", name, SPIRV_VERSIONS))? as u8);
        Ok(())
    }

    pub(super) fn set_compile_options(&mut self, text: &str) -> Result<(), OptionError> {
        self.compile_options = Some(text.to_owned());
        Ok(())
    }

    pub(super) fn set_error_limit(&mut self, count: &str) -> Result<(), OptionError> {
        let error = |_| OptionError::new(format!("`-ferror-limit` takes a number, not `{count}`"));
        self.error_limit = Some(count.parse().map_err(error)?);
        Ok(())
    }

    pub(super) fn check_language(&mut self, name: &str) -> Result<(), OptionError> {
        reject_cpp(name)?;
        if name == "cl" { Ok(()) } else { Err(OptionError::not_among("language", name, ["cl"])) }
    }
}

fn check_name(name: &str, option: &str) -> Result<(), OptionError> {
    let is_letter = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '$');
    if name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_letter) {
        return Ok(());
    }
    Err(OptionError::new(format!("`{option}` takes an identifier, not `{name}`")))
}

fn reject_cpp(name: &str) -> Result<(), OptionError> {
    if name.contains("++") || name.eq_ignore_ascii_case("clcpp") {
        let error = OptionError::new(format!("`{name}` asks for C++ for OpenCL, which is not supported"));
        return Err(error.with_help(format!("only OpenCL C 1.0 to {} can be compiled", Version::LATEST)));
    }
    Ok(())
}
