//! Explains why an `#include` found no file.

use std::path::{Component, Path, PathBuf};

use super::include::HeaderName;
use super::{Reported, Session, rules};
use crate::source::FileProvider;

/// The headers of the C standard library that kernels include by mistake, without their `.h`.
const C_HEADERS: [&str; 10] =
    ["assert", "float", "limits", "math", "stdbool", "stddef", "stdint", "stdio", "stdlib", "string"];

impl Session<'_> {
    pub(super) fn report_missing_include(&mut self, header: &HeaderName) -> Reported {
        let HeaderName { name, span, .. } = header;
        let advice = self.respelling(header);
        let is_literal = self.cx.sources.snippet(*span).is_some_and(|text| text.starts_with(['"', '<']));
        let diagnostic =
            self.cx.diagnostics.stop(&rules::MISSING_INCLUDE, *span, format!("cannot find the included file `{name}`"));
        match advice {
            Some((title, delimited)) if is_literal => diagnostic.suggest(title, [(*span, delimited)]),
            Some((title, _)) => diagnostic.help(title),
            None if name.strip_suffix(".h").is_some_and(|stem| C_HEADERS.contains(&stem)) => {
                diagnostic.help("OpenCL C has no C standard library, and its built-in functions need no header")
            }
            None => diagnostic.help("add the folder that contains it with `-I`"),
        };
        Reported
    }

    /// Another way to write `header` that finds a file: what to tell the user, and the name with its delimiters.
    fn respelling(&self, header: &HeaderName) -> Option<(String, String)> {
        let with_slashes = header.name.replace(r"\\", "/").replace('\\', "/");
        let include_folders = self.pp.options.include_folders.iter().map(|folder| (folder.as_path(), header.is_quoted));
        let mut folders: Vec<_> = include_folders.collect();
        folders.insert(if header.is_quoted { 0 } else { folders.len() }, (self.includer_folder(), true));
        let (actual, is_quoted) = folders.into_iter().find_map(|(folder, is_quoted)| {
            Some((find_ignoring_case(self.files, folder, with_slashes.as_ref())?, is_quoted))
        })?;
        let delimited = if is_quoted { format!("\"{actual}\"") } else { format!("<{actual}>") };
        let causes = [
            (Path::new(&actual) != Path::new(&with_slashes), "the file name differs in letter case"),
            (with_slashes != header.name, "a backslash separates folders only on Windows"),
            (is_quoted != header.is_quoted, "only `\"...\"` searches the folder of the including file"),
        ];
        let causes: Vec<_> = causes.into_iter().filter_map(|(applies, cause)| applies.then_some(cause)).collect();
        (!causes.is_empty()).then(|| (format!("{}: write `{delimited}`", causes.join(", and ")), delimited))
    }
}

/// The actual spelling of `name` below `folder`, if a file system that ignores letter case would find it.
fn find_ignoring_case(files: &dyn FileProvider, folder: &Path, name: &Path) -> Option<String> {
    let mut actual = PathBuf::new();
    for component in name.components() {
        let entries = match component {
            Component::Normal(_) => files.list(&folder.join(&actual)).unwrap_or_default(),
            _ => Vec::new(),
        };
        let written = component.as_os_str();
        let lowercase = written.to_string_lossy().to_lowercase();
        let matches = entries.iter().map(|(entry, _)| entry.as_os_str());
        let matches = matches.filter(|entry| entry.to_string_lossy().to_lowercase() == lowercase);
        actual.push(matches.min_by_key(|&entry| (entry != written, entry)).unwrap_or(written));
    }
    files.read(&folder.join(&actual)).ok()?;
    Some(actual.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
}
