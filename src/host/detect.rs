//! Tells host code from OpenCL C, and OpenCL C from other languages and from prose.

use std::cmp::Ordering;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

use super::PLACEHOLDER_PREFIX;
use super::scan::{self, Kind, Token};
use crate::lex::characters::is_newline;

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
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "c" | "h" | "cc" | "hh" | "cpp" | "hpp" | "cxx" | "hxx" | "inl" | "inc" => Some(Self::C),
            "py" => Some(Self::Python),
            "rs" => Some(Self::Rust),
            _ => None,
        }
    }
}

/// Whether `path` has a suffix that only sources of OpenCL C have.
pub fn has_source_extension(path: &Path) -> bool {
    has_extension(path, &["cl", "clc", "ocl", "opencl"])
}

/// Whether only sources and headers of OpenCL C have the suffix of `path`.
pub fn has_opencl_extension(path: &Path) -> bool {
    has_source_extension(path) || has_extension(path, &["clh"])
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// A quick test that every host file with a kernel in a string passes, and few others.
pub fn may_hold_kernels(text: &[u8]) -> bool {
    static FINDERS: LazyLock<[Finder; 3]> = LazyLock::new(|| ["kernel", "KERNEL", "#include \""].map(Finder::new));
    let [keyword, macro_name, include] = &*FINDERS;
    let is_keyword = |at: usize| {
        let (before, rest) = (&text[..at], &text[at + keyword.needle().len()..]);
        let mut next = 0;
        // Between two words of a string there may be escapes, quotes and operators.
        while let Some(&byte) = rest.get(next).filter(|byte| byte.is_ascii_whitespace() || b"\\\"',+<".contains(byte)) {
            next = rest.len().min(next + if byte == b'\\' { 2 } else { 1 });
        }
        // A comment may end with the word, just before a function.
        let ends_sentence =
            rest[..next].iter().any(|&byte| is_newline(byte)) && matches!(before, [.., b'a'..=b'z', b' ']);
        let follows = |word: &&str| rest[next..].starts_with(word.as_bytes());
        next > 0
            && (before.ends_with(b"__")
                || !ends_sentence && ["void", "__attribute__", "#if", "% if", "${"].iter().any(follows))
    };
    let includes_opencl = |at: usize| {
        let name = text[at + include.needle().len()..].split(|byte| b"\"\n".contains(byte)).next().unwrap_or_default();
        has_opencl_extension(Path::new(&*String::from_utf8_lossy(name)))
    };
    keyword.find_iter(text).any(is_keyword)
        || macro_name.find(text).is_some() && has_opencl_marks(text)
        || include.find_iter(text).any(includes_opencl)
}

/// Whether `text` calls a work-item function, or has the comment by which PyOpenCL marks its sources.
fn has_opencl_marks(text: &[u8]) -> bool {
    ["get_global_id", "get_local_id", "//CL//"].iter().any(|name| memmem::find(text, name.as_bytes()).is_some())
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
    tokens.iter().any(is_function) && kernels(&tokens).is_empty()
}

/// Whether the value of a string is C, and not prose, C++ or Metal.
pub(super) fn is_c(tokens: &[Token]) -> bool {
    let is_foreign = |window: &[Token]| match [window[0].text, window[1].text] {
        [b"[", b"["] | [b"using", b"namespace"] | [b"template", b"<"] => true,
        [word, b"kernel" | b"__kernel"] if word[0].is_ascii_lowercase() => {
            !window[0].is_any(&["void", "static", "inline", "extern"])
        }
        [b"(", b"device"] => window[2].kind == Kind::Name,
        _ => window[0].directive() == "include" && window[0].spelling().contains("metal_"),
    };
    let mut first_declaration = tokens.iter().take_while(|token| !token.is_any(&["(", "{", ";", "=", "["]));
    !tokens.windows(3).any(is_foreign)
        && first_declaration.all(|token| matches!(token.kind, Kind::Name | Kind::Directive) || token.is("*"))
}

/// Whether a file of OpenCL C, which may be wrapped as a string, defines a kernel.
pub fn has_kernel(text: &[u8]) -> bool {
    if is_wrapped(text) { may_hold_kernels(text) } else { !kernel_names(text).is_empty() }
}

/// The bytes of the name in each definition of a kernel, in text that need not compile.
pub fn kernel_names(text: &[u8]) -> Vec<Range<usize>> {
    let is_mentioned = ["kernel", "KERNEL"].iter().any(|word| memmem::find(text, word.as_bytes()).is_some());
    let tokens: Vec<_> = if is_mentioned { scan::code(text).collect() } else { Vec::new() };
    kernels(&tokens).iter().map(Token::range).collect()
}

/// The name in each `kernel void NAME(...) {`. Attributes may stand between these, and directives are passed over. A
/// macro with `KERNEL` in its name, such as `KERNEL_FQ`, counts as the qualifier.
pub(super) fn kernels<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let last_brace = tokens.iter().rposition(|token| token.is_any(&["{", "}"])).map_or(0, |last| last + 1);
    let kernel = |declaration: &[Token<'a>]| {
        let (mut depth, mut is_kernel, mut has_void, mut name) = (0_usize, false, false, None);
        let mut tokens = declaration.iter().filter(|token| token.kind != Kind::Directive).peekable();
        while let Some(token) = tokens.next() {
            match token.text {
                b"(" => depth += 1,
                b")" => depth = depth.saturating_sub(1),
                _ if depth > 0 || token.kind != Kind::Name || token.text.starts_with(b"__attribute") => {}
                b"void" => has_void = true,
                b"kernel" | b"__kernel" => is_kernel = true,
                _ if has_void => name = name.or(tokens.peek().filter(|next| next.is("(")).and(Some(*token))),
                _ => is_kernel |= token.spelling().contains("KERNEL"),
            }
        }
        // A definition that lacks its `{` is no prototype.
        let is_prototype = matches!(declaration, [.., close, end] if close.is(")") && end.is(";"));
        name.filter(|_| is_kernel && !is_prototype)
    };
    tokens[..last_brace].split_inclusive(Token::ends_statement).filter_map(kernel).collect()
}

/// Whether the value of a string has a word that only OpenCL C has. CUDA has macros named `KERNEL` too.
pub(super) fn is_opencl(text: &[u8]) -> bool {
    let tokens = scan::code(text).flat_map(Token::with_operands);
    has_opencl_marks(text) || tokens.into_iter().any(|token| token.is_any(&["kernel", "__kernel", "__global"]))
}

/// Whether `tokens` close fewer braces and conditionals than they open, just those, or one that they have not opened.
/// Only the first group of each conditional counts.
pub(super) fn closing(tokens: &[Token]) -> Ordering {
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
            return Ordering::Greater;
        }
    }
    0.cmp(&(braces + conditionals))
}

pub(super) fn is_placeholder(token: &Token) -> bool {
    token.text.starts_with(PLACEHOLDER_PREFIX.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_are_found_and_nothing_else() {
        let text = "kernel void a() {}\nvoid helper(int kernel_size) {}\n__kernel void declared(int);\n\
                    // kernel void commented() {}\n#define K kernel void in_macro() {}\n\
                    #if A\n__kernel\n#else\n__kernel __attribute__((reqd_work_group_size(1, 1, 1)))\n#endif\nvoid b(void) {}\n\
                    KERNEL_FQ void c (ATTR (x)) { if (x) {} }\nvoid kernel __attribute__((x)) d() __attribute__((y)) {}\n\
                    void RUN_KERNEL(int x) {}";
        let names: Vec<_> = kernel_names(text.as_bytes()).into_iter().map(|name| &text[name]).collect();
        assert_eq!(names, ["a", "b", "c", "d"]);
    }
}
