//! A host file and the files that it includes as strings.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use memchr::{memchr2, memmem, memrchr2};

use super::evaluate::Value;
use super::literal;
use super::mapped::{MappedText, PLACEHOLDER};
use crate::base::{OrderedMap, OrderedSet};
use crate::host::scan::{self, Kind};
use crate::host::{Language, detect};
use crate::source::{
    FileProvider, HostComment, HostFile, Origin, Quoting, SUPPRESSION_MARK, Segment, Text, without_bom, without_dots,
};

pub struct HostFiles<'f> {
    provider: &'f dyn FileProvider,
    /// The host file comes first.
    files: OrderedMap<Arc<Path>, HostFile>,
    /// The value of each included file.
    included: OrderedMap<usize, MappedText>,
    /// Those of the host file, by their start.
    literals: Vec<Range<usize>>,
    comments: Vec<HostComment>,
}

impl<'f> HostFiles<'f> {
    pub fn new(path: &Path, text: &Text, provider: &'f dyn FileProvider) -> Self {
        let (files, included, literals, comments) = Default::default();
        let mut this = Self { provider, files, included, literals, comments };
        this.add(path.into(), text.clone());
        this
    }

    /// Returns the file's index.
    fn add(&mut self, path: Arc<Path>, text: Text) -> usize {
        let entry = self.files.entry(path.clone());
        let index = entry.index();
        entry.or_insert_with(|| HostFile::new(path, text));
        index
    }

    /// The value of what the host file has at `bytes`: a literal, or what [`mask`](super::mask) has made one.
    pub fn literal(&mut self, language: Language, bytes: Range<usize>) -> Value {
        let text = self.files[0].text.clone();
        let bytes = bytes.start.min(text.len())..bytes.end.min(text.len());
        self.literals.push(bytes.clone());
        let first = scan::tokens(&text[bytes.clone()]).next().filter(|_| language == Language::C);
        match first {
            Some(directive) if directive.kind == Kind::Directive => {
                let name = directive.operands().nth(1).filter(|name| name.kind == Kind::String);
                let value = match directive.directive() {
                    "include" => name.and_then(|name| self.include(name.spelling().trim_matches('"'))),
                    // The host's conditional chooses among literals as it would among their lines.
                    _ => {
                        let mut line = MappedText::new(b"\n", 0, bytes.start..bytes.start, Quoting::SYNTHETIC);
                        line.append(&MappedText::new(directive.text, 0, bytes.clone(), Quoting::SYNTHETIC));
                        line.push_synthetic(b"\n");
                        Some(line)
                    }
                };
                let value = value.unwrap_or_else(|| MappedText::new(PLACEHOLDER, 0, bytes, Quoting::SYNTHETIC));
                Value { is_assembled: true, ..Value::of(value) }
            }
            Some(name) if name.kind == Kind::Name && text[..bytes.end].ends_with(b")") => {
                Value::of(literal::stringified(&text, 0, bytes))
            }
            _ => Value::of(literal::decode(language, &text, 0, bytes)),
        }
    }

    /// The value of the file `name`, if it is wrapped as a string. It lies beside the host file or a folder above it.
    fn include(&mut self, name: &str) -> Option<MappedText> {
        let (host, _) = self.files.first()?;
        let mut paths = host.ancestors().skip(1).map(|folder| without_dots(&folder.join(name)));
        let (path, text) = paths.find_map(|path| Some((path.clone(), self.provider.read(&path).ok()?)))?;
        let file = detect::is_wrapped(&text).then(|| self.add(path.into(), text))?;
        if !self.included.contains_key(&file) {
            let value = self.wrapped(file);
            self.included.insert(file, value);
        }
        self.included.get(&file).cloned()
    }

    /// The value of a file that is [wrapped](detect::is_wrapped).
    pub fn wrapped(&mut self, file: usize) -> MappedText {
        let text = self.files[file].text.clone();
        let tokens: Vec<_> = scan::code(&text).collect();
        let mut value = MappedText::default();
        match (tokens.first(), tokens.iter().rfind(|token| token.is(")"))) {
            (Some(name), Some(close)) if name.kind == Kind::Name => {
                value = literal::stringified(&text, file, name.start..close.end())
            }
            _ => {
                let literals = tokens.iter().filter(|token| token.kind == Kind::String);
                literals.for_each(|token| value.append(&literal::decode(Language::C, &text, file, token.range())));
            }
        }
        for comment in scan::tokens(&text).filter(|token| token.kind == Kind::Comment) {
            let ends = value.segments.first().zip(value.segments.last());
            if ends
                .is_some_and(|(first, last)| comment.end() <= first.written.start || comment.start >= last.written.end)
            {
                self.add_comment(file, comment.range(), |_| 0..text.len());
            }
        }
        value
    }

    /// Notes the suppression comments of the host file. `comment_at` gives the comment that holds an offset.
    pub fn find_comments(&mut self, comment_at: impl Fn(usize) -> Option<Range<usize>>) {
        let text = self.files[0].text.clone();
        let mut literals = std::mem::take(&mut self.literals);
        literals.sort_by_key(|literal| literal.start);
        let line = |at: usize| {
            memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1)
                ..memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |end| at + end)
        };
        for comment in memmem::find_iter(&text, SUPPRESSION_MARK).filter_map(&comment_at) {
            self.add_comment(0, comment, |comment| {
                // It stands by the code before it on its line, or else by the next code.
                let mut at = comment.start;
                if without_bom(&text[line(at).start..at]).trim_ascii().is_empty() {
                    while let Some(comment) = comment_at(at) {
                        at = scan::run_end(&text, comment.end, |byte| byte.is_ascii_whitespace());
                    }
                }
                let line = line(at);
                let rest = &literals[literals.partition_point(|literal| literal.end <= line.start)..];
                let touched = rest.iter().take_while(|literal| literal.start < line.end);
                touched.fold(line.clone(), |code, literal| code.start.min(literal.start)..code.end.max(literal.end))
            });
        }
    }

    fn add_comment(&mut self, file: usize, comment: Range<usize>, code: impl FnOnce(&Range<usize>) -> Range<usize>) {
        let text = &self.files[file].text[..comment.end];
        let words = scan::run_end(text, comment.start, |byte| byte.is_ascii_whitespace() || b"/*!#".contains(&byte));
        if let Some(request) = text[words..].strip_prefix(SUPPRESSION_MARK) {
            let is_for_file = request.trim_ascii_start().starts_with(b"allow-file");
            let code = if is_for_file { 0..self.files[file].text.len() } else { code(&comment) };
            self.comments.push(HostComment { file, words: words..comment.end, code });
        }
    }

    pub fn spelling(&self, file: usize, bytes: Range<usize>) -> String {
        String::from_utf8_lossy(&self.files[file].text[bytes]).into_owned()
    }

    /// The origin of a text with these segments, which lists only the files and comments that concern it.
    pub fn origin(&self, mut segments: Vec<Segment>, has_unseen_uses: bool) -> Origin {
        let mut used = OrderedSet::default();
        used.insert(0);
        let applies = |comment: &&HostComment| {
            let HostComment { file, code, .. } = comment;
            segments.iter().any(|segment| {
                segment.file == *file && segment.written.start < code.end && code.start < segment.written.end
            })
        };
        let mut comments: Vec<_> = self.comments.iter().filter(applies).cloned().collect();
        let indices = segments
            .iter_mut()
            .map(|segment| &mut segment.file)
            .chain(comments.iter_mut().map(|comment| &mut comment.file));
        indices.for_each(|file| *file = used.insert_full(*file).0);
        Origin {
            files: used.into_iter().map(|file| self.files[file].clone()).collect(),
            segments,
            comments,
            has_unseen_uses,
        }
    }
}
