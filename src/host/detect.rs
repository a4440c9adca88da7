//! Tells host code from OpenCL C, and OpenCL C from other languages and from prose.

use std::path::Path;
use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

use super::PLACEHOLDER_PREFIX;
use super::scan::{self, Kind, Token, is_name_byte, run_end};

/// How many tokens may stand between `kernel` and `void`.
const MAX_SPECIFIER_TOKENS: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C or C++.
    C,
    Python,
    Rust,
}

impl Language {
    /// The host language that the suffix of `path` stands for.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "c" | "h" | "cc" | "hh" | "cpp" | "hpp" | "cxx" | "hxx" | "inl" | "inc" => Some(Self::C),
            "py" => Some(Self::Python),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }
}

/// A quick test that every host file with a kernel in a string passes, and few others.
pub fn may_hold_kernels(text: &[u8]) -> bool {
    static FINDERS: LazyLock<[Finder; 4]> = LazyLock::new(|| ["kernel", "KERNEL", "cl\"", ".clc\""].map(Finder::new));
    let [keyword, macro_name, suffix, other_suffix] = &*FINDERS;
    let is_keyword = |at: usize| {
        let rest = &text[at + keyword.needle().len()..];
        let mut next = 0;
        // Between two words of a string there may be escapes, quotes and operators.
        while let Some(&byte) = rest.get(next).filter(|&&byte| !is_name_byte(byte)) {
            next += if byte == b'\\' { 2 } else { 1 };
        }
        let is_declared =
            ["void", "__attribute__"].iter().any(|word| rest[next.min(rest.len())..].starts_with(word.as_bytes()));
        next > 0 && (is_declared || text[..at].ends_with(b"__"))
    };
    keyword.find_iter(text).any(is_keyword)
        || macro_name.find(text).is_some() && uses_work_item_functions(text)
        || suffix
            .find_iter(text)
            .any(|at| [".", ".o", ".open"].iter().any(|stem| text[..at].ends_with(stem.as_bytes())))
        || other_suffix.find(text).is_some()
}

fn uses_work_item_functions(text: &[u8]) -> bool {
    ["get_global_id", "get_local_id"].iter().any(|name| memmem::find(text, name.as_bytes()).is_some())
}

/// Whether a file that is given as a source is host code rather than OpenCL C, going by all but its strings.
pub fn is_host_code(path: &Path, text: &[u8]) -> bool {
    match Language::of(path) {
        Some(Language::Python | Language::Rust) => true,
        Some(Language::C) => is_wrapped(text) || needs_host_headers(text) || only_quotes_code(text),
        None => is_wrapped(text),
    }
}

/// Whether the file is made to be included where a string is wanted: it starts with a literal, or is one call of a
/// stringifying macro.
pub fn is_wrapped(text: &[u8]) -> bool {
    let mut tokens = scan::code(text);
    match tokens.next() {
        Some(first) if first.is_upper_case() && first.spelling().contains("STRING") => {
            let rest: Vec<_> = tokens.collect();
            let last = rest.iter().rposition(|token| !token.is(";"));
            last.is_some() && scan::matching_parentheses(&rest)[0] == last
        }
        first => first.is_some_and(|first| first.kind == Kind::String),
    }
}

/// Whether it includes, under no condition, a header that only a host has.
fn needs_host_headers(text: &[u8]) -> bool {
    let mut depth = 0;
    scan::code(text).any(|token| {
        depth += token.conditional_nesting();
        let name = token.spelling().split(['<', '>']).nth(1).filter(|_| depth == 0 && token.directive() == "include");
        name.is_some_and(|name| {
            let is_standard = ["stdio.h", "stdlib.h", "string.h"].contains(&name) || !name.contains('.');
            is_standard || name.starts_with("CL/") || name.starts_with("OpenCL/")
        })
    })
}

/// Whether it has a function in a literal, and no kernel outside of one.
fn only_quotes_code(text: &[u8]) -> bool {
    let tokens: Vec<_> = scan::code(text).collect();
    let is_function = |token: &Token| {
        token.kind == Kind::String && memmem::find(token.text, b"void ").is_some() && token.text.contains(&b'(')
    };
    tokens.iter().any(is_function) && kernels(text, &tokens).is_empty()
}

/// Whether the value of a string is C, and not prose, C++ or Metal.
pub(super) fn is_c(tokens: &[Token]) -> bool {
    let is_foreign = |window: &[Token]| match [window[0].text, window[1].text] {
        [b"[", b"["] | [b"using", b"namespace"] | [b"template", b"<"] => true,
        [b"(", b"device"] => window[2].kind == Kind::Name,
        _ => window[0].directive() == "include" && window[0].spelling().contains("metal_"),
    };
    let mut first_declaration = tokens.iter().take_while(|token| !token.is_any(&["(", "{", ";", "=", "["]));
    !tokens.windows(3).any(is_foreign)
        && first_declaration.all(|token| matches!(token.kind, Kind::Name | Kind::Directive) || token.is("*"))
}

/// The name of each kernel that `tokens`, which are those of `text`, define.
pub(super) fn kernels<'a>(text: &[u8], tokens: &[Token<'a>]) -> Vec<&'a str> {
    let trusts_macros = uses_work_item_functions(text);
    let last_brace = tokens.iter().rposition(|token| token.is_any(&["{", "}"])).unwrap_or(0);
    let is_specifier = |token: &Token| match token.kind {
        Kind::Name => {
            token.is_upper_case() || token.text.starts_with(b"__") || token.is_any(&["static", "inline", "extern"])
        }
        _ => false,
    };
    let mut names: Vec<Token> = Vec::new();
    for (index, token) in tokens[..last_brace].iter().enumerate() {
        let is_macro =
            trusts_macros && token.is_upper_case() && token.spelling().split('_').any(|word| word == "KERNEL");
        if !is_macro && !token.is_any(&["kernel", "__kernel"]) {
            continue;
        }
        let before = tokens[..index].last();
        if before.is_some_and(|before| before.kind == Kind::Name && !is_specifier(before)) {
            continue;
        }
        let (mut depth, mut seen_void) = (0, false);
        let rest = tokens[index + 1..].iter().take(MAX_SPECIFIER_TOKENS).take_while(|token| !token.ends_statement());
        let name = rest.copied().find(|next| {
            depth += isize::from(next.is("(")) - isize::from(next.is(")"));
            let is_name = seen_void && depth == 0 && next.kind == Kind::Name && !next.is("__attribute__");
            seen_void |= next.is("void");
            is_name
        });
        let is_definition = |name: &Token| {
            let after = &tokens[tokens.partition_point(|token| token.start <= name.start)..];
            after
                .iter()
                .find(|token| token.ends_statement())
                .is_some_and(|end| !end.is(";") || !follows_parameters(tokens, end))
        };
        names.extend(name.filter(|name| names.last().is_none_or(|last| last.start < name.start)).filter(is_definition));
    }
    names.iter().map(Token::spelling).collect()
}

/// Whether `token` comes straight after a `)`, as the `;` of a prototype does.
fn follows_parameters(tokens: &[Token], token: &Token) -> bool {
    tokens[..tokens.partition_point(|other| other.start < token.start)].last().is_some_and(|before| before.is(")"))
}

/// Whether the braces and conditionals of `tokens` are all closed. Only the first group of each conditional counts.
pub(super) fn is_balanced(tokens: &[Token]) -> bool {
    let (mut braces, mut conditionals, mut skipped_from) = (0, 0, None);
    for token in tokens {
        conditionals += token.conditional_nesting();
        skipped_from = skipped_from.filter(|&depth| conditionals >= depth);
        if token.directive().starts_with("el") {
            skipped_from.get_or_insert(conditionals);
        } else if skipped_from.is_none() {
            braces += isize::from(token.is("{")) - isize::from(token.is("}"));
        }
        if braces < 0 || conditionals < 0 {
            return false;
        }
    }
    braces == 0 && conditionals == 0
}

pub(super) fn is_placeholder(token: &Token) -> bool {
    token.text.starts_with(PLACEHOLDER_PREFIX.as_bytes()) && run_end(token.text, 0, is_name_byte) == token.text.len()
}
