//! The grammar's terminals, and the keywords and punctuation that stand for them.

use strum::VariantArray;

use super::ast::{Basic, ExprId, Modifier, StmtId, TagKeyword, TypeTrait};
use super::builder::Infix;
use super::chain::Chain;
use super::{BinaryOp, UnaryOp};
use crate::base::Symbol;
use crate::lex::TokenKind;

/// Tokens that the grammar treats alike share a variant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Terminal {
    Name(Symbol),
    TypeName(Symbol),
    Number(Symbol),
    Char(Symbol),
    String(Symbol),
    Bool(bool),
    /// An operand that repair inserts.
    Missing,
    /// A whole assignment expression, from the fast path.
    ParsedExpression(ExprId),
    /// Consecutive expression statements, from the fast path.
    ParsedStatements(Chain<StmtId>),
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    /// The `{` of a block literal. `{` is read as this only where nothing else fits, which disambiguates `^struct S {`.
    OpenBlock,
    Semicolon,
    Comma,
    Colon,
    Question,
    Dot,
    Arrow,
    Ellipsis,
    Star,
    Amp,
    Caret,
    Equal,
    /// `+` or `-`
    Sign(BinaryOp),
    /// `++` or `--`
    IncDec(BinaryOp),
    /// `!` or `~`
    Prefix(UnaryOp),
    /// An operator that is always binary.
    Infix(Infix),
    Basic(Basic),
    /// A modifier that may follow `*`. Its spelling may name an attribute.
    Qualifier(Modifier, Symbol),
    /// Any other modifier.
    Storage(Modifier, Symbol),
    /// `struct` or `union`
    Record(TagKeyword),
    Enum,
    TypeTrait(TypeTrait),
    Typeof,
    Atomic,
    AlignAs,
    Generic,
    StaticAssert,
    Attribute,
    LocalLabel,
    /// With the name of the attribute that an `asm` label becomes.
    Asm(Symbol),
    AsType,
    ConvertVector,
    OffsetOf,
    TypesCompatible,
    If,
    Else,
    Switch,
    Case,
    Default,
    While,
    Do,
    For,
    Goto,
    Break,
    Continue,
    Return,
    /// `#pragma unroll`, or with `false`, `#pragma nounroll`. Its count and an `EndOfPragma` follow.
    Unroll(bool),
    EndOfPragma,
    /// A token that no rule accepts. It has been reported.
    #[default]
    Stray,
    End,
}

/// Defines `keywords` and `Terminal::of_keyword` from rows of `usual spellings; other spellings => terminal`.
macro_rules! keywords {
    (|$symbol:ident| $($($usual:literal)* ; $($other:literal)* => $terminal:expr,)+) => {
        /// The keywords in their usual spellings.
        pub fn keywords() -> &'static [&'static str] {
            &[$($($usual,)*)+]
        }

        impl Terminal {
            pub fn of_keyword(spelling: &str, $symbol: Symbol) -> Option<Self> {
                Some(match spelling {
                    $($(| $usual)* $(| $other)* => $terminal,)+
                    _ => return None,
                })
            }
        }
    };
}

keywords! { |symbol|
    "void"; => Self::Basic(Basic::Void),
    "bool"; "_Bool" => Self::Basic(Basic::Bool),
    "char"; => Self::Basic(Basic::Char),
    "short"; => Self::Basic(Basic::Short),
    "int"; => Self::Basic(Basic::Int),
    "long"; => Self::Basic(Basic::Long),
    "half"; "__fp16" "_Float16" => Self::Basic(Basic::Half),
    "float"; => Self::Basic(Basic::Float),
    "double"; => Self::Basic(Basic::Double),
    "signed"; "__signed" "__signed__" => Self::Basic(Basic::Signed),
    "unsigned"; => Self::Basic(Basic::Unsigned),
    ; "_Complex" "__complex" "__complex__" => Self::Basic(Basic::Complex),
    ; "__auto_type" => Self::Basic(Basic::AutoType),
    "typedef"; => Self::Storage(Modifier::Typedef, symbol),
    "extern"; => Self::Storage(Modifier::Extern, symbol),
    "static"; => Self::Storage(Modifier::Static, symbol),
    ; "auto" => Self::Storage(Modifier::Auto, symbol),
    ; "register" => Self::Storage(Modifier::Register, symbol),
    "inline"; "__inline" "__inline__" => Self::Storage(Modifier::Inline, symbol),
    ; "_Noreturn" => Self::Storage(Modifier::NoReturn, symbol),
    "kernel" "__kernel"; => Self::Storage(Modifier::Kernel, symbol),
    "pipe"; => Self::Storage(Modifier::Pipe, symbol),
    "const"; "__const" "__const__" => Self::Qualifier(Modifier::Const, symbol),
    "volatile"; "__volatile" "__volatile__" => Self::Qualifier(Modifier::Volatile, symbol),
    "restrict"; "__restrict" "__restrict__" => Self::Qualifier(Modifier::Restrict, symbol),
    "global" "__global"; => Self::Qualifier(Modifier::Global, symbol),
    "local" "__local"; => Self::Qualifier(Modifier::Local, symbol),
    "constant" "__constant"; => Self::Qualifier(Modifier::Constant, symbol),
    "private" "__private"; => Self::Qualifier(Modifier::Private, symbol),
    "generic" "__generic"; => Self::Qualifier(Modifier::Generic, symbol),
    "read_only" "__read_only"; => Self::Qualifier(Modifier::ReadOnly, symbol),
    "write_only" "__write_only"; => Self::Qualifier(Modifier::WriteOnly, symbol),
    "read_write" "__read_write"; => Self::Qualifier(Modifier::ReadWrite, symbol),
    "struct"; => Self::Record(TagKeyword::Struct),
    "union"; => Self::Record(TagKeyword::Union),
    "enum"; => Self::Enum,
    "true"; => Self::Bool(true),
    "false"; => Self::Bool(false),
    "sizeof"; => Self::TypeTrait(TypeTrait::Size),
    "vec_step"; => Self::TypeTrait(TypeTrait::VecStep),
    "_Alignof"; "__alignof" "__alignof__" => Self::TypeTrait(TypeTrait::Align),
    "__typeof__"; "typeof" "__typeof" => Self::Typeof,
    ; "_Atomic" => Self::Atomic,
    "_Alignas"; => Self::AlignAs,
    "_Generic"; => Self::Generic,
    "_Static_assert"; => Self::StaticAssert,
    "__attribute__"; "__attribute" => Self::Attribute,
    ; "__label__" => Self::LocalLabel,
    ; "asm" "__asm" "__asm__" => Self::Asm(symbol),
    ; "__builtin_astype" => Self::AsType,
    ; "__builtin_convertvector" => Self::ConvertVector,
    ; "__builtin_offsetof" => Self::OffsetOf,
    ; "__builtin_types_compatible_p" => Self::TypesCompatible,
    "if"; => Self::If,
    "else"; => Self::Else,
    "switch"; => Self::Switch,
    "case"; => Self::Case,
    "default"; => Self::Default,
    "while"; => Self::While,
    "do"; => Self::Do,
    "for"; => Self::For,
    "goto"; => Self::Goto,
    "break"; => Self::Break,
    "continue"; => Self::Continue,
    "return"; => Self::Return,
}

impl Terminal {
    /// The terminal of a punctuator. It is `Stray` for `#`, `##` and any other token.
    #[inline]
    pub const fn of_punctuation(kind: TokenKind) -> &'static Self {
        // A table, because a jump on the kind is hard to predict.
        static TABLE: [Terminal; TokenKind::VARIANTS.len()] = {
            let mut table = [Terminal::Stray; _];
            let mut index = 0;
            while index < table.len() {
                table[index] = Terminal::look_up(TokenKind::VARIANTS[index]);
                index += 1;
            }
            table
        };
        &TABLE[kind as usize]
    }

    const fn look_up(kind: TokenKind) -> Self {
        use BinaryOp::*;
        const fn binary(op: BinaryOp) -> Terminal {
            Terminal::Infix(Infix::Binary(op))
        }
        const fn assign(op: BinaryOp) -> Terminal {
            Terminal::Infix(Infix::Assign(Some(op)))
        }
        match kind {
            TokenKind::End => Self::End,
            TokenKind::OpenParen => Self::OpenParen,
            TokenKind::CloseParen => Self::CloseParen,
            TokenKind::OpenBracket => Self::OpenBracket,
            TokenKind::CloseBracket => Self::CloseBracket,
            TokenKind::OpenBrace => Self::OpenBrace,
            TokenKind::CloseBrace => Self::CloseBrace,
            TokenKind::Semicolon => Self::Semicolon,
            TokenKind::Comma => Self::Comma,
            TokenKind::Colon => Self::Colon,
            TokenKind::Question => Self::Question,
            TokenKind::Dot => Self::Dot,
            TokenKind::Ellipsis => Self::Ellipsis,
            TokenKind::Arrow => Self::Arrow,
            TokenKind::PlusPlus => Self::IncDec(Add),
            TokenKind::MinusMinus => Self::IncDec(Sub),
            TokenKind::Tilde => Self::Prefix(UnaryOp::Complement),
            TokenKind::Bang => Self::Prefix(UnaryOp::Not),
            TokenKind::Plus => Self::Sign(Add),
            TokenKind::Minus => Self::Sign(Sub),
            TokenKind::Star => Self::Star,
            TokenKind::Amp => Self::Amp,
            TokenKind::Caret => Self::Caret,
            TokenKind::Equal => Self::Equal,
            TokenKind::Slash => binary(Div),
            TokenKind::Percent => binary(Rem),
            TokenKind::Pipe => binary(BitOr),
            TokenKind::LessLess => binary(Shl),
            TokenKind::GreaterGreater => binary(Shr),
            TokenKind::Less => binary(Less),
            TokenKind::Greater => binary(Greater),
            TokenKind::LessEqual => binary(LessEqual),
            TokenKind::GreaterEqual => binary(GreaterEqual),
            TokenKind::EqualEqual => binary(Equal),
            TokenKind::BangEqual => binary(NotEqual),
            TokenKind::AmpAmp => binary(And),
            TokenKind::PipePipe => binary(Or),
            TokenKind::PlusEqual => assign(Add),
            TokenKind::MinusEqual => assign(Sub),
            TokenKind::StarEqual => assign(Mul),
            TokenKind::SlashEqual => assign(Div),
            TokenKind::PercentEqual => assign(Rem),
            TokenKind::AmpEqual => assign(BitAnd),
            TokenKind::PipeEqual => assign(BitOr),
            TokenKind::CaretEqual => assign(BitXor),
            TokenKind::LessLessEqual => assign(Shl),
            TokenKind::GreaterGreaterEqual => assign(Shr),
            _ => Self::Stray,
        }
    }

    /// The operator that it is after an operand.
    #[inline(always)]
    pub fn infix(self) -> Option<Infix> {
        Some(match self {
            Self::Infix(op) => op,
            Self::Sign(op) => Infix::Binary(op),
            Self::Star => Infix::Binary(BinaryOp::Mul),
            Self::Amp => Infix::Binary(BinaryOp::BitAnd),
            Self::Caret => Infix::Binary(BinaryOp::BitXor),
            Self::Equal => Infix::Assign(None),
            Self::Question => Infix::Conditional,
            _ => return None,
        })
    }

    /// How it changes the depth of brackets.
    #[inline]
    pub const fn nesting(self) -> i32 {
        match self {
            Self::OpenParen | Self::OpenBracket | Self::OpenBrace => 1,
            Self::CloseParen | Self::CloseBracket | Self::CloseBrace => -1,
            _ => 0,
        }
    }

    pub fn is_specifier(self) -> bool {
        use Terminal::*;
        matches!(self, TypeName(_) | Basic(_) | Qualifier(..) | Storage(..) | Record(_) | Enum | Typeof | Atomic)
    }

    /// Whether a new statement may start after it.
    pub fn ends_statement(self) -> bool {
        matches!(self, Self::Semicolon | Self::OpenBrace | Self::CloseBrace)
    }
}
