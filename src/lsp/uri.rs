//! `file:` URIs.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use crate::source::without_dots;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Absent for another scheme.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    let (_, rest) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    // No host and `localhost` both mean this machine.
    let local =
        ["//localhost/", "///"].iter().find_map(|start| rest.starts_with(start).then(|| &rest[start.len() - 1..]));
    Some(without_dots(&from_bytes(percent_decode_str(local.unwrap_or(rest)).collect())))
}

pub fn from_path(path: &Path) -> Uri {
    format!("file://{}", percent_encode(&to_bytes(path), ESCAPED)).into()
}

/// A file name that stands for a document that is no file.
pub fn stand_in(uri: &str) -> String {
    percent_encode(uri.as_bytes(), NON_ALPHANUMERIC).to_string()
}

#[cfg(unix)]
fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into()
}

#[cfg(unix)]
fn to_bytes(path: &Path) -> Vec<u8> {
    path.as_os_str().as_encoded_bytes().to_vec()
}

/// `/c:/a` is on a drive, and `//host/a` on another machine.
#[cfg(not(unix))]
fn from_bytes(bytes: Vec<u8>) -> PathBuf {
    let text = String::from_utf8_lossy(&bytes).replace('/', "\\");
    if text.starts_with("\\\\") { text.into() } else { text.trim_start_matches('\\').into() }
}

#[cfg(not(unix))]
fn to_bytes(path: &Path) -> Vec<u8> {
    let text = path.to_string_lossy().replace('\\', "/");
    text.strip_prefix("//").map_or_else(|| format!("/{text}"), str::to_owned).into_bytes()
}
