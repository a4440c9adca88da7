//! Sets of files, written as in `.gitignore`.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Error;

#[derive(Debug, Default)]
pub struct Patterns(Option<Gitignore>);

impl Patterns {
    pub fn new<'a>(lines: impl IntoIterator<Item = &'a String>) -> Result<Self, Error> {
        let refuse = |error: ignore::Error| Error::new(error.to_string());
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for line in lines {
            if line.contains('\\') || line.split('/').any(|part| part == "..") || line.trim().is_empty() {
                let help = "name files below the config's folder, with `/` between folders";
                return Err(Error::new(format!("the pattern `{line}` can match nothing")).with_help(help));
            }
            let anchored = line.strip_prefix('.').filter(|rest| rest.starts_with('/'));
            builder.add_line(None, anchored.unwrap_or(line)).map_err(refuse)?;
        }
        Ok(Self(Some(builder.build().map_err(refuse)?)))
    }

    /// Whether `path`, which starts at the config's folder, or a folder above it is in the set.
    pub fn matches(&self, path: &Path) -> bool {
        let is_inside = !path.has_root() && !path.starts_with("..");
        is_inside && self.0.as_ref().is_some_and(|set| set.matched_path_or_any_parents(path, false).is_ignore())
    }
}
