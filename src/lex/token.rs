//! Tokens as the preprocessor hands them on.

use crate::base::Symbol;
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
        /// The name of a macro that may never expand here.
        const PAINTED = 4;
    }
}

/// Displays as its spelling, where it has only one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::IntoStaticStr)]
#[rustfmt::skip]
pub enum TokenKind {
    /// An identifier or a keyword.
    Name,
    /// A preprocessing number.
    Number,
    Char,
    String,
    /// A character or an unclosed quote that starts no token. Whoever hands it to the parser has reported it.
    Stray,
    /// A pragma that later stages act on; see `Preprocessor::take_pragma`.
    Pragma,
    End,
    #[strum(serialize = "(")] OpenParen,
    #[strum(serialize = ")")] CloseParen,
    #[strum(serialize = "[")] OpenBracket,
    #[strum(serialize = "]")] CloseBracket,
    #[strum(serialize = "{")] OpenBrace,
    #[strum(serialize = "}")] CloseBrace,
    #[strum(serialize = ";")] Semicolon,
    #[strum(serialize = ",")] Comma,
    #[strum(serialize = ":")] Colon,
    #[strum(serialize = "?")] Question,
    #[strum(serialize = ".")] Dot,
    #[strum(serialize = "...")] Ellipsis,
    #[strum(serialize = "->")] Arrow,
    #[strum(serialize = "++")] PlusPlus,
    #[strum(serialize = "--")] MinusMinus,
    #[strum(serialize = "~")] Tilde,
    #[strum(serialize = "!")] Bang,
    #[strum(serialize = "+")] Plus,
    #[strum(serialize = "-")] Minus,
    #[strum(serialize = "*")] Star,
    #[strum(serialize = "/")] Slash,
    #[strum(serialize = "%")] Percent,
    #[strum(serialize = "&")] Amp,
    #[strum(serialize = "|")] Pipe,
    #[strum(serialize = "^")] Caret,
    #[strum(serialize = "<<")] LessLess,
    #[strum(serialize = ">>")] GreaterGreater,
    #[strum(serialize = "<")] Less,
    #[strum(serialize = ">")] Greater,
    #[strum(serialize = "<=")] LessEqual,
    #[strum(serialize = ">=")] GreaterEqual,
    #[strum(serialize = "==")] EqualEqual,
    #[strum(serialize = "!=")] BangEqual,
    #[strum(serialize = "&&")] AmpAmp,
    #[strum(serialize = "||")] PipePipe,
    #[strum(serialize = "=")] Equal,
    #[strum(serialize = "+=")] PlusEqual,
    #[strum(serialize = "-=")] MinusEqual,
    #[strum(serialize = "*=")] StarEqual,
    #[strum(serialize = "/=")] SlashEqual,
    #[strum(serialize = "%=")] PercentEqual,
    #[strum(serialize = "&=")] AmpEqual,
    #[strum(serialize = "|=")] PipeEqual,
    #[strum(serialize = "^=")] CaretEqual,
    #[strum(serialize = "<<=")] LessLessEqual,
    #[strum(serialize = ">>=")] GreaterGreaterEqual,
    #[strum(serialize = "#")] Hash,
    #[strum(serialize = "##")] HashHash,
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
