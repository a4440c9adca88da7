//! Compiles a string under one guess, and compares the diagnostics of two such compilations.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Input;
use crate::base::{OrderedMap, OrderedSet};
use crate::diagnostic::{Class, Diagnostic};
use crate::driver::{Checked, FrontEnd, Phase, Settings, Source, registry};
use crate::host::HostString;
use crate::host::scan::{self, Kind, Token};
use crate::source::{FileId, FileProvider, Span, Text};
use crate::{builtins, lex, preprocess, syntax};

/// The name of the text that holds a guess.
const PRELUDE: &str = "<guess>";
/// The last include folder, in which every header exists and is empty.
const HOST_HEADERS: &str = "<host>";
/// How many times a string may be compiled, and how many bytes of it in all.
const MAX_COMPILATIONS: usize = 2000;
const MAX_BYTES: usize = 64 << 20;
/// How many tokens to either side still count as a token's statement.
const MAX_STATEMENT: usize = 200;

/// How a diagnostic can depend on unknowns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// An error about the values of macros, such as `#error`, about the target, or about a limit.
    Configuration,
    Syntax,
    Semantics,
    Warning,
}

impl Stage {
    pub fn of(diagnostic: &Diagnostic) -> Self {
        use preprocess::rules::{INVALID_PASTE, MALFORMED_CONDITION, USER_ERROR};
        let rule = diagnostic.rule;
        let is_for_target = || registry().any(|(known, phase)| known == rule && phase == Phase::BackEnd);
        match rule.class {
            Class::Error | Class::Strict
                if [&USER_ERROR, &MALFORMED_CONDITION, &INVALID_PASTE, &syntax::rules::LIMIT].contains(&rule)
                    || is_for_target() =>
            {
                Self::Configuration
            }
            Class::Error
                if [lex::rules::RULES, preprocess::rules::RULES, syntax::rules::RULES]
                    .iter()
                    .any(|rules| rules.contains(&rule)) =>
            {
                Self::Syntax
            }
            Class::Error | Class::Strict => Self::Semantics,
            _ => Self::Warning,
        }
    }
}

pub struct Compiler<'a> {
    pub string: &'a HostString,
    pub tokens: Vec<Token<'a>>,
    pub input: &'a Input<'a>,
    closers: Vec<Option<usize>>,
    /// The last definition of each macro.
    macros: OrderedMap<&'a [u8], Token<'a>>,
    /// The indices of the tokens of each name.
    uses: OrderedMap<&'a [u8], Vec<usize>>,
    compilations: AtomicUsize,
}

pub struct Compilation {
    pub checked: Checked,
    /// The string among its files, unless it has stopped before that.
    string: Option<FileId>,
    /// Whether a header was not found, which the host may supply.
    pub lacks_header: bool,
    /// The bytes of the string in which a syntax error may be due to a placeholder.
    pub doubts: Vec<Range<usize>>,
    /// The bytes of the string that conditionals skip, in order.
    skipped: Vec<Range<usize>>,
    /// The offset and the rule's code of each diagnostic in the string. All syntax errors have the same code.
    places: OrderedSet<(usize, &'static str)>,
}

impl<'a> Compiler<'a> {
    pub fn new(input: &'a Input<'a>) -> Self {
        let string = input.string;
        let tokens: Vec<_> = scan::code(&string.source.text).collect();
        let definitions = tokens.iter().filter(|token| token.directive() == "define");
        let macros =
            definitions.filter_map(|directive| Some((directive.operands().nth(1)?.text, *directive))).collect();
        let mut uses = OrderedMap::<_, Vec<_>>::default();
        for (index, name) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Name) {
            uses.entry(name.text).or_default().push(index);
        }
        Self {
            string,
            uses,
            closers: scan::matching_parentheses(&tokens),
            tokens,
            input,
            macros,
            compilations: AtomicUsize::new(0),
        }
    }

    pub fn is_exhausted(&self) -> bool {
        let count = self.compilations.load(Ordering::Relaxed);
        count > MAX_COMPILATIONS || count * self.string.source.text.len() > MAX_BYTES
    }

    pub fn compile(&self, prelude: &str) -> Compilation {
        self.compile_with(self.input.settings, prelude)
    }

    pub fn compile_with(&self, settings: &Settings, prelude: &str) -> Compilation {
        self.run(settings, prelude, |_| ())
    }

    /// Finds only the syntax errors.
    pub fn parse(&self, prelude: &str) -> Compilation {
        self.run(self.input.settings, prelude, |front_end| while front_end.parse_item(self).is_some() {})
    }

    /// Checks what `skip` leaves of the program.
    fn run(&self, settings: &Settings, prelude: &str, skip: impl FnOnce(&mut FrontEnd)) -> Compilation {
        self.compilations.fetch_add(1, Ordering::Relaxed);
        let mut settings = settings.clone();
        let options = Arc::make_mut(&mut settings.options);
        options.include_folders.push(HOST_HEADERS.into());
        options.error_limit = 0;
        let Input { before, string, after, .. } = *self.input;
        let sources = [before, &[Source::new(Path::new(PRELUDE), prelude), string.source.clone()], after].concat();
        let mut front_end = FrontEnd::new(&settings).with_sources(&sources);
        skip(&mut front_end);
        let checked = front_end.check(self);
        let string = checked
            .log
            .cx
            .sources
            .files()
            .find(|(_, file)| Arc::ptr_eq(&file.text, &string.source.text))
            .map(|(id, _)| id);
        let lacks_header = checked.log.cx.sources.included().any(|path| path.starts_with(HOST_HEADERS));
        let (doubts, skipped, places) = Default::default();
        let mut this = Compilation { checked, string, lacks_header, doubts, skipped, places };
        this.skipped = this.checked.log.cx.sources.skipped.iter().filter_map(|&span| this.range(span)).collect();
        this.places = this.checked.log.diagnostics.iter().filter_map(|diagnostic| this.place(diagnostic)).collect();
        this
    }

    /// The tokens that touch `bytes`, or the next one.
    pub fn tokens_in(&self, bytes: Range<usize>) -> &[Token<'a>] {
        let rest = &self.tokens[self.index_at(bytes.start)..];
        &rest[..rest.partition_point(|token| token.start < bytes.end).max(1).min(rest.len())]
    }

    /// The index of the first token that ends after `offset`.
    pub fn index_at(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.end() <= offset)
    }

    /// The indices of the tokens outside of directives that are `name`.
    pub fn uses(&self, name: &str) -> &[usize] {
        self.uses.get(name.as_bytes()).map_or(&[], Vec::as_slice)
    }

    /// The index of the `)` for the `(` at `index`.
    pub fn closer(&self, index: usize) -> Option<usize> {
        *self.closers.get(index)?
    }

    /// The tokens around `offset`, between two of `;`, `{` and `}`.
    pub fn statement_at(&self, offset: usize) -> &[Token<'a>] {
        let (before, after) = self.tokens.split_at(self.index_at(offset));
        let length = |tokens: &mut dyn Iterator<Item = &Token>| {
            tokens.take(MAX_STATEMENT).take_while(|token| !token.ends_statement()).count()
        };
        &self.tokens[before.len() - length(&mut before.iter().rev())..before.len() + length(&mut after.iter())]
    }

    /// The end of the first `}` from `offset` on that leaves no brace open.
    pub fn definition_end(&self, offset: usize) -> usize {
        let mut depth = 0;
        let end = self.tokens.iter().find(|token| {
            depth += isize::from(token.is("{")) - isize::from(token.is("}"));
            depth == 0 && token.is("}") && token.start >= offset
        });
        end.map_or(usize::MAX, Token::end)
    }

    /// Whether `token` is a name to which the language gives no meaning.
    pub fn is_free(&self, token: &Token) -> bool {
        let name = token.spelling();
        token.kind == Kind::Name
            && !syntax::keywords().contains(&name)
            && builtins::find(name).is_none()
            && self.input.settings.options.predefined_macro(name).is_none()
    }

    /// The tokens after `name` in its definition as a macro.
    pub fn definition(&self, name: &Token) -> impl Iterator<Item = Token<'a>> + use<'a> {
        self.macros.get(name.text).copied().into_iter().flat_map(|directive| directive.operands().skip(2))
    }

    /// Whether `token` is spelt like a macro, and the string does not define it.
    pub fn may_be_macro(&self, token: &Token) -> bool {
        token.is_upper_case() && token.text.len() > 1 && self.is_free(token) && !self.macros.contains_key(token.text)
    }
}

impl FileProvider for Compiler<'_> {
    fn read(&self, path: &Path) -> io::Result<Text> {
        if path.starts_with(HOST_HEADERS) { Ok(Text::default()) } else { self.input.files.read(path) }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.input.files.identity(path)
    }
}

impl Compilation {
    /// The bytes of the string at which `span` is shown.
    pub fn range(&self, span: Span) -> Option<Range<usize>> {
        let sources = &self.checked.log.cx.sources;
        sources.locate(span).filter(|range| Some(range.file) == self.string).map(|range| range.bytes)
    }

    /// The span of `bytes` of the string.
    pub fn span(&self, bytes: Range<usize>) -> Span {
        let start = self.string.map(|string| self.checked.log.cx.sources[string].start);
        start.map_or(Span::NONE, |start| start.spanning(bytes.start).end.spanning(bytes.len()))
    }

    pub fn offset(&self, span: Span) -> Option<usize> {
        self.range(span).map(|range| range.start)
    }

    /// The same for where `span` is spelt, which may be in a macro's definition.
    pub fn spelling_offset(&self, span: Span) -> Option<usize> {
        self.offset(self.checked.log.cx.sources.spelling(span.start).spanning(0))
    }

    pub fn is_in_prelude(&self, diagnostic: &Diagnostic) -> bool {
        let sources = &self.checked.log.cx.sources;
        sources.locate(diagnostic.span).is_some_and(|range| *sources[range.file].path == *Path::new(PRELUDE))
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.checked.log.diagnostics.iter().filter(|diagnostic| Stage::of(diagnostic) != Stage::Warning)
    }

    /// The syntax errors in the string, each after its offset.
    pub fn syntax_errors(&self) -> impl Iterator<Item = (usize, &Diagnostic)> {
        self.errors()
            .filter(|error| Stage::of(error) == Stage::Syntax)
            .filter_map(|error| Some((self.offset(error.span)?, error)))
    }

    fn place(&self, diagnostic: &Diagnostic) -> Option<(usize, &'static str)> {
        Some((
            self.offset(diagnostic.span)?,
            if Stage::of(diagnostic) == Stage::Syntax { "" } else { diagnostic.rule.code },
        ))
    }

    pub fn compiles(&self, offset: usize) -> bool {
        self.skipped
            .get(self.skipped.partition_point(|range| range.end <= offset))
            .is_none_or(|range| offset < range.start)
    }

    /// Whether text that only `guess` compiles lies between the places of `warning`, and so may answer it.
    pub fn spans_guess(&self, warning: &Diagnostic, guess: &Self) -> bool {
        let spans = warning.labels.iter().map(|label| label.span).chain([warning.span]);
        let offsets = spans.filter_map(|span| self.offset(span));
        let (start, end) = (offsets.clone().min().unwrap_or(0), offsets.max().unwrap_or(0));
        let later = &self.skipped[self.skipped.partition_point(|text| text.start < start)..];
        later.iter().take_while(|text| text.end <= end).any(|text| guess.compiles(text.start + 1))
    }

    /// Whether this compilation has `diagnostic` of `other` too, or does not read the text that it is about.
    pub fn agrees(&self, other: &Self, diagnostic: &Diagnostic) -> bool {
        other.place(diagnostic).is_none_or(|place| !self.compiles(place.0) || self.places.contains(&place))
    }

    /// Whether a syntax error lies in the string, and away from the placeholders that no role explains.
    pub fn is_trusted(&self, error: &Diagnostic) -> bool {
        self.offset(error.span).is_some_and(|offset| !self.doubts.iter().any(|doubt| doubt.contains(&offset)))
    }

    /// Keeps the diagnostics for which `kept` is true. If they rest on a guess, no fix is safe to apply unseen.
    pub fn retain(&mut self, kept: &[bool], string: &HostString, is_guess: bool) {
        let (mut kept, diagnostics) = (kept.iter(), &mut self.checked.log.diagnostics);
        diagnostics.retain(|_| kept.next() == Some(&true));
        for Diagnostic { message, caption, labels, notes, help, fix, .. } in diagnostics {
            let texts = [message, caption].into_iter().chain(labels.iter_mut().map(|label| &mut label.text));
            texts.chain(notes).chain(help).for_each(|text| *text = string.with_host_spellings(text));
            fix.iter_mut().for_each(|fix| fix.keeps_meaning &= !is_guess);
        }
    }
}
