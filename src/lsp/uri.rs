//! `file:` URIs.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use url::{Url, form_urlencoded};

use crate::source::without_dots;

/// `None` for any other scheme.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    let url = Url::parse(uri).ok().filter(|url| url.scheme() == "file")?;
    Some(without_dots(&url.to_file_path().ok()?))
}

/// A relative path starts at the current folder.
pub fn from_path(path: &Path) -> Uri {
    let url = std::path::absolute(path).ok().and_then(|path| Url::from_file_path(path).ok());
    url.map(String::from).unwrap_or_default().into()
}

/// A file name for a document that is not a file, such as `untitled:Untitled-1`.
pub fn virtual_file_name(uri: &str) -> String {
    form_urlencoded::byte_serialize(uri.as_bytes()).collect()
}
