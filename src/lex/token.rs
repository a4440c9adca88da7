//! Preprocessing tokens (C99 6.4).

use logos::Logos;

use crate::base::{Interner, Symbol};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub flags: TokenFlags,
    /// The spelling of a name, a literal or a stray character, with quotes and prefixes and without line splices.
    pub text: Option<Symbol>,
    pub span: Span,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct TokenFlags: u8 {
        const STARTS_LINE = 1;
        const AFTER_SPACE = 2;
        /// A macro name that is no longer available for replacement (C99 6.10.3.4p2), or a stray token that has been
        /// reported.
        const PAINTED = 4;
        /// A bracket or a hash written as a digraph, such as `<:` (C99 6.4.6p3).
        const DIGRAPH = 8;
        const SPACING = Self::STARTS_LINE.bits() | Self::AFTER_SPACE.bits();
    }
}

impl Token {
    pub fn new(kind: TokenKind, text: Option<Symbol>, span: Span) -> Self {
        Self { kind, flags: TokenFlags::empty(), text, span }
    }

    /// The symbol of an identifier or a keyword.
    #[inline]
    pub fn name(self) -> Option<Symbol> {
        self.text.filter(|_| self.kind == TokenKind::Name)
    }

    /// Whether white space, a comment or a line break comes before the token.
    #[inline]
    pub fn is_spaced(self) -> bool {
        self.flags.intersects(TokenFlags::SPACING)
    }

    #[inline(always)]
    pub fn spelling(self, names: &Interner) -> &str {
        match self.text {
            Some(text) => &names[text],
            None if self.flags.contains(TokenFlags::DIGRAPH) => digraph_spelling(self.kind),
            None => <TokenKind as strum::VariantNames>::VARIANTS[self.kind as usize],
        }
    }
}

#[cold]
fn digraph_spelling(kind: TokenKind) -> &'static str {
    match kind {
        TokenKind::OpenBracket => "<:",
        TokenKind::CloseBracket => ":>",
        TokenKind::OpenBrace => "<%",
        TokenKind::CloseBrace => "%>",
        TokenKind::Hash => "%:",
        TokenKind::HashHash => "%:%:",
        _ => kind.into(),
    }
}

fn digraph(lexer: &mut logos::Lexer<'_, TokenKind>) {
    lexer.extras = true;
}

/// Converts to its spelling, where it has only one.
///
/// The patterns cover plain ASCII, and only the opening of a quoted literal. The lexer's `extras` is set for a digraph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Logos, strum::IntoStaticStr, strum::VariantArray, strum::VariantNames)]
#[logos(utf8 = false, extras = bool)]
#[rustfmt::skip]
pub enum TokenKind {
    /// An identifier or a keyword.
    #[regex("[A-Za-z_$][A-Za-z0-9_$]*")]
    Name,
    /// A preprocessing number (C99 6.4.8).
    #[regex(r"\.?[0-9]([A-Za-z0-9_$.]|[eEpP][+-])*")]
    Number,
    #[regex("L?'")]
    Char,
    #[regex("L?\"")]
    String,
    /// A character or an unterminated quote that starts no token. It is reported before the parser gets it.
    Stray,
    /// A pragma that later stages act on; see `Preprocessor::take_pragma`.
    Pragma,
    End,
    #[strum(serialize = "(")] #[token("(")] OpenParen,
    #[strum(serialize = ")")] #[token(")")] CloseParen,
    #[strum(serialize = "[")] #[token("[")] #[token("<:", digraph)] OpenBracket,
    #[strum(serialize = "]")] #[token("]")] #[token(":>", digraph)] CloseBracket,
    #[strum(serialize = "{")] #[token("{")] #[token("<%", digraph)] OpenBrace,
    #[strum(serialize = "}")] #[token("}")] #[token("%>", digraph)] CloseBrace,
    #[strum(serialize = ";")] #[token(";")] Semicolon,
    #[strum(serialize = ",")] #[token(",")] Comma,
    #[strum(serialize = ":")] #[token(":")] Colon,
    #[strum(serialize = "?")] #[token("?")] Question,
    #[strum(serialize = ".")] #[token(".")] Dot,
    #[strum(serialize = "...")] #[token("...")] Ellipsis,
    #[strum(serialize = "->")] #[token("->")] Arrow,
    #[strum(serialize = "++")] #[token("++")] PlusPlus,
    #[strum(serialize = "--")] #[token("--")] MinusMinus,
    #[strum(serialize = "~")] #[token("~")] Tilde,
    #[strum(serialize = "!")] #[token("!")] Bang,
    #[strum(serialize = "+")] #[token("+")] Plus,
    #[strum(serialize = "-")] #[token("-")] Minus,
    #[strum(serialize = "*")] #[token("*")] Star,
    #[strum(serialize = "/")] #[token("/")] Slash,
    #[strum(serialize = "%")] #[token("%")] Percent,
    #[strum(serialize = "&")] #[token("&")] Amp,
    #[strum(serialize = "|")] #[token("|")] Pipe,
    #[strum(serialize = "^")] #[token("^")] Caret,
    #[strum(serialize = "<<")] #[token("<<")] LessLess,
    #[strum(serialize = ">>")] #[token(">>")] GreaterGreater,
    #[strum(serialize = "<")] #[token("<")] Less,
    #[strum(serialize = ">")] #[token(">")] Greater,
    #[strum(serialize = "<=")] #[token("<=")] LessEqual,
    #[strum(serialize = ">=")] #[token(">=")] GreaterEqual,
    #[strum(serialize = "==")] #[token("==")] EqualEqual,
    #[strum(serialize = "!=")] #[token("!=")] BangEqual,
    #[strum(serialize = "&&")] #[token("&&")] AmpAmp,
    #[strum(serialize = "||")] #[token("||")] PipePipe,
    #[strum(serialize = "=")] #[token("=")] Equal,
    #[strum(serialize = "+=")] #[token("+=")] PlusEqual,
    #[strum(serialize = "-=")] #[token("-=")] MinusEqual,
    #[strum(serialize = "*=")] #[token("*=")] StarEqual,
    #[strum(serialize = "/=")] #[token("/=")] SlashEqual,
    #[strum(serialize = "%=")] #[token("%=")] PercentEqual,
    #[strum(serialize = "&=")] #[token("&=")] AmpEqual,
    #[strum(serialize = "|=")] #[token("|=")] PipeEqual,
    #[strum(serialize = "^=")] #[token("^=")] CaretEqual,
    #[strum(serialize = "<<=")] #[token("<<=")] LessLessEqual,
    #[strum(serialize = ">>=")] #[token(">>=")] GreaterGreaterEqual,
    #[strum(serialize = "#")] #[token("#")] #[token("%:", digraph)] Hash,
    #[strum(serialize = "##")] #[token("##")] #[token("%:%:", digraph)] HashHash,
}

/// A pragma that matters after preprocessing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pragma {
    /// `OPENCL EXTENSION name : enable` or `disable`, for a supported extension or `all`.
    Extension {
        name: Symbol,
        enable: bool,
    },
    /// `OPENCL FP_CONTRACT`; `DEFAULT` counts as on.
    FpContract(bool),
    /// `unroll`, with the macro-expanded tokens of its count, if any.
    Unroll(Vec<Token>),
    NoUnroll,
    /// `pack`: the largest alignment of the members declared from here on.
    Pack(Option<u32>),
}
