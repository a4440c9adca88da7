//! From a host file to its strings.

mod calls;
mod evaluate;
mod files;
mod fill;
mod literal;
mod mapped;
mod mask;
mod syntax;
mod template;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::evaluate::{Evaluator, Found, Value};
use self::files::HostFiles;
pub use self::mapped::MappedText;
use self::mapped::PLACEHOLDER;
use super::{Completeness, HostString, Language, detect, respell, scan};
use crate::driver::{Source, on_deep_stack};
use crate::options::Request;
use crate::source::{FileProvider, Text};

/// The size of the largest host file, in bytes.
pub const MAX_FILE_SIZE: usize = 16 << 20;

/// Why a host file's strings cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// The strings of the host file `path` that have a name or are programs. `provider` has the files that it includes
/// as strings. A file with no host language's suffix is read as C.
pub fn strings(path: &Path, text: &Text, provider: &dyn FileProvider) -> Result<Vec<HostString>, Error> {
    if text.len() > MAX_FILE_SIZE {
        return Err(Error(format!("it is larger than {} MiB", MAX_FILE_SIZE >> 20)));
    }
    let language = Language::of(path).unwrap_or(Language::C);
    let mut files = HostFiles::new(path, text, provider);
    if language == Language::C && detect::is_wrapped(text) {
        let value = Value { is_assembled: true, ..Value::of(files.wrapped(0)) };
        let mut strings = finish(path, vec![Found::new(value, None)], &files, true);
        strings.iter_mut().for_each(|string| string.is_program = true);
        return Ok(strings);
    }
    let masked = &mask::mask(language, text);
    let evaluate = || {
        let tree =
            syntax::parse(language, &masked.text).ok_or_else(|| Error("it has too many syntax errors".into()))?;
        let root = tree.root_node();
        let found = Evaluator::run(language, masked, root, &mut files)?;
        files.find_comments(|at| {
            let node = root.descendant_for_byte_range(at, at + 1)?;
            node.kind().ends_with("comment").then(|| node.byte_range())
        });
        Ok(finish(path, found, &files, false))
    };
    on_deep_stack(evaluate).map_err(|crash| Error(crash.to_string()))?
}

fn finish(path: &Path, found: Vec<Found>, files: &HostFiles, keeps_all: bool) -> Vec<HostString> {
    let mut is_part = vec![false; found.len()];
    let mut strings: Vec<HostString> = Vec::new();
    // The literals that also go where they are not checked.
    let mut unseen = FxHashSet::default();
    // A part mostly comes before the strings that hold it.
    for (index, mut found) in found.into_iter().enumerate().rev() {
        let parts = std::mem::take(&mut found.value.parts);
        let mut covers_parts = is_part[index];
        for text in texts(&mut found).into_iter().rev() {
            let mut string = host_string(path, text, &found, files);
            covers_parts |= string.is_program && string.completeness != Completeness::Fragment;
            let is_unchecked_whole = !string.is_program && !is_part[index] && !parts.is_empty();
            if is_unchecked_whole || is_part[index] && found.is_passed_on {
                unseen.extend(literals(&string));
            }
            string.is_program &= !is_part[index] || found.build.is_some();
            strings.push(string);
        }
        parts.into_iter().for_each(|part| is_part[part] |= covers_parts);
    }
    mark_unseen_uses(&mut strings, unseen);
    // Beside a string that only closes braces, one that leaves them open is the start of a program.
    let closing = |string: &HostString| detect::closing(&Vec::from_iter(scan::code(&string.source.text)));
    if strings.iter().any(|string| string.kernels.is_empty() && closing(string).is_gt()) {
        let starts =
            strings.iter_mut().filter(|string| string.completeness == Completeness::Open && closing(string).is_lt());
        starts.for_each(|string| string.completeness = Completeness::Fragment);
    }
    strings.retain(|string| keeps_all || string.is_program || string.name.is_some());
    strings.reverse();
    strings
}

/// Marks the strings that have one of the `unseen` literals, or one of a variable that a placeholder names.
fn mark_unseen_uses(strings: &mut [HostString], mut unseen: FxHashSet<usize>) {
    let placeholders = strings.iter().flat_map(|string| &string.placeholders);
    let named: FxHashSet<_> =
        placeholders.flat_map(|word| word.as_bytes().split(|&it| !scan::is_name_byte(it))).collect();
    let is_named = |string: &&HostString| string.name.as_ref().is_some_and(|name| named.contains(name.as_bytes()));
    unseen.extend(strings.iter().filter(is_named).flat_map(literals));
    for string in strings.iter_mut().filter(|string| literals(string).any(|it| unseen.contains(&it))) {
        string.source.origin.iter_mut().for_each(|origin| Arc::make_mut(origin).has_unseen_uses = true);
    }
}

/// The offset of each run of `string` that is written in the host file itself.
fn literals(string: &HostString) -> impl Iterator<Item = usize> {
    let segments = string.source.origin.iter().flat_map(|origin| &origin.segments);
    segments.filter(|segment| segment.file == 0).map(|segment| segment.written.start)
}

/// A list is the lines or parts of one program, unless it holds whole programs and is not seen to be built as one.
fn texts(found: &mut Found) -> Vec<MappedText> {
    let value = Value { items: std::mem::take(&mut found.value.items), ..Value::default() };
    if found.build.is_some() || !found.value.is_list {
        return vec![value.joined(b"")];
    }
    let is_included = |item: &MappedText| item.segments.iter().any(|segment| segment.file > 0);
    let is_whole = |item: &MappedText| {
        let tokens: Vec<_> = scan::code(&item.text).collect();
        !detect::kernels(&tokens).is_empty() && detect::closing(&tokens).is_eq()
    };
    if value.items.iter().any(|item| is_whole(item) && !is_included(item)) {
        return value.items;
    }
    let has_line_breaks = value.items.iter().any(|item| item.text.ends_with(b"\n"));
    let mut text = MappedText::default();
    for item in &value.items {
        let is_beside_placeholder = text.text.ends_with(PLACEHOLDER) || item.text.starts_with(PLACEHOLDER);
        match text.text.last() {
            _ if is_beside_placeholder => {}
            _ if !has_line_breaks => text.push_synthetic(b"\n"),
            None | Some(b'\n' | b';' | b'{' | b'}') => {}
            // Among lines, a break within one is where the host puts something in.
            Some(_) => text.push_synthetic(&[b" ", PLACEHOLDER, b" "].concat()),
        }
        text.append(item);
    }
    vec![text]
}

fn host_string(path: &Path, text: MappedText, found: &Found, files: &HostFiles) -> HostString {
    let (words, knows_options) = found.build.clone().unwrap_or_default();
    let (mut options, takes_options) = Request::from_host(&words);
    options.rebase_paths(path.parent().unwrap_or(path));
    let is_final = found.build.is_some() && !found.may_be_changed;
    let template = if is_final { text } else { template::inferred(text) };
    let (MappedText { text, segments }, placeholders) =
        template::name_placeholders(&template, |file, bytes| files.spelling(file, bytes));
    let tokens: Vec<_> = scan::code(&text).collect();
    let kernels: Vec<_> = detect::kernels(&tokens).iter().map(|name| respell(name.spelling(), &placeholders)).collect();
    let is_cpp = words.iter().any(|word| word.to_lowercase().starts_with("-cl-std=clc++"));
    let is_program = !is_cpp && detect::is_c(&tokens) && detect::is_opencl(&text) && (is_final || !kernels.is_empty());
    let completeness = match () {
        () if is_final && knows_options && takes_options && placeholders.is_empty() => Completeness::Complete,
        () if found.value.is_assembled && detect::closing(&tokens).is_ne() => Completeness::Fragment,
        () => Completeness::Open,
    };
    let source = Source {
        path: path.into(),
        text: Arc::new(text),
        origin: Some(Arc::new(files.origin(segments, found.has_fixed_length))),
    };
    HostString { name: found.name.map(String::from), source, placeholders, kernels, options, completeness, is_program }
}
