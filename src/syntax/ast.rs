//! The syntax tree of one top-level item. It is checked as soon as it is parsed, and its storage is then reused.

use super::{BinaryOp, UnaryOp};
use crate::base::{Arena, List, Pool, Symbol, id};
use crate::lex::Pragma;
use crate::source::{SourceLoc, Span};

id! {
    pub struct ExprId;
    pub struct StmtId;
    pub struct DeclarationId;
    pub struct DeclaratorId;
    pub struct TypeNameId;
    pub struct TagId;
}

#[derive(Clone, Debug, Default)]
pub struct Ast {
    pub exprs: Arena<ExprId, Expr>,
    pub stmts: Arena<StmtId, Stmt>,
    pub declarations: Arena<DeclarationId, Declaration>,
    pub declarators: Arena<DeclaratorId, Declarator>,
    pub type_names: Arena<TypeNameId, TypeName>,
    pub tags: Arena<TagId, Tag>,
    pub expr_lists: Pool<ExprId>,
    pub stmt_lists: Pool<StmtId>,
    pub declaration_lists: Pool<DeclarationId>,
    pub words: Pool<Ident>,
    pub specifiers: Pool<Specifier>,
    pub init_declarators: Pool<InitDeclarator>,
    pub parameters: Pool<TypeName>,
    pub enumerators: Pool<Enumerator>,
    pub designators: Pool<Designator>,
    pub associations: Pool<Association>,
    pub asm_operands: Pool<AsmOperand>,
    /// The extension, contraction and packing pragmas read since the end of the previous item.
    pub pragmas: Vec<PlacedPragma>,
    /// Whether a syntax error was reported in this item. Tokens may then have been inserted or dropped.
    pub repaired: bool,
    /// The span of each repair, and of the statement around it. A name or a type name that repair inserted is spelled
    /// as the empty string.
    pub repairs: Vec<Span>,
    /// The names in the statements that were repaired, sorted. They may have been declared or used there.
    pub dropped_names: Vec<Symbol>,
}

#[derive(Clone, Debug)]
pub struct PlacedPragma {
    pub pragma: Pragma,
    /// Its location, if that is after the item's first token.
    pub inside: Option<SourceLoc>,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Item {
    Declaration(DeclarationId),
    Function {
        specifiers: List<Specifier>,
        declarator: DeclaratorId,
        attributes: List<Specifier>,
        body: StmtId,
    },
    /// A stray `;`, or tokens that could not be repaired.
    #[default]
    Empty,
}

/// An identifier, or one of several adjacent string literals.
#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub symbol: Symbol,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    /// An expression that is missing or malformed. The error has been reported.
    Missing,
    Name(Symbol),
    Number(Symbol),
    Char(Symbol),
    Bool(bool),
    /// Adjacent string literals.
    String(List<Ident>),
    Paren(ExprId),
    /// Two or more operands of the comma operator.
    Comma(List<ExprId>),
    Unary(UnaryOp, ExprId),
    AddressOf(ExprId),
    Deref(ExprId),
    /// `++` (with `op` as `Add`) or `--` (`Sub`).
    IncDec {
        op: BinaryOp,
        is_postfix: bool,
        operand: ExprId,
    },
    /// `at` is where the operator starts, here and below.
    Binary {
        op: BinaryOp,
        at: SourceLoc,
        left: ExprId,
        right: ExprId,
    },
    Assign {
        op: Option<BinaryOp>,
        at: SourceLoc,
        left: ExprId,
        right: ExprId,
    },
    /// `then` is absent in `a ?: b`.
    Conditional {
        at: SourceLoc,
        condition: ExprId,
        then: Option<ExprId>,
        otherwise: ExprId,
    },
    Call {
        callee: ExprId,
        arguments: List<ExprId>,
    },
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// `at` is where the member's name starts.
    Member {
        base: ExprId,
        name: Symbol,
        at: SourceLoc,
        is_arrow: bool,
    },
    /// Also a vector literal, which the checker tells apart: its operand's postfix chain starts at a `Paren`.
    Cast(TypeNameId, ExprId),
    /// The operand is a `Braces`.
    CompoundLiteral(TypeNameId, ExprId),
    /// An initializer list.
    Braces(List<ExprId>),
    /// An element of `Braces` with designators.
    Designated(List<Designator>, ExprId),
    /// In `sizeof (float4)(a, b)` the operand is a `Cast`.
    TypeTrait(TypeTrait, TypeOrExpr),
    /// `({ ... })`
    Statements(StmtId),
    /// `^ type (parameters) { ... }`. The head may lack specifiers, a function declarator or both.
    Block {
        head: TypeNameId,
        body: StmtId,
    },
    Generic {
        selector: ExprId,
        associations: List<Association>,
    },
    /// `__builtin_astype(value, type)`
    AsType(ExprId, TypeNameId),
    /// `__builtin_convertvector(value, type)`
    ConvertVector(ExprId, TypeNameId),
    /// `__builtin_offsetof(type, a.b[1])`
    OffsetOf(TypeNameId, List<Designator>),
    /// `__builtin_types_compatible_p(a, b)`
    TypesCompatible(TypeNameId, TypeNameId),
}

/// An operator that gives a property of a type, or of an expression's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum TypeTrait {
    #[strum(serialize = "sizeof")]
    Size,
    #[strum(serialize = "_Alignof")]
    Align,
    #[strum(serialize = "vec_step")]
    VecStep,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeOrExpr {
    Type(TypeNameId),
    Expr(ExprId),
}

#[derive(Clone, Copy, Debug)]
pub enum Designator {
    Member(Ident),
    /// `[first]` or `[first ... last]`
    Index(ExprId, Option<ExprId>),
}

/// An arm of `_Generic`; the `default` arm has no type.
#[derive(Clone, Copy, Debug)]
pub struct Association {
    pub ty: Option<TypeNameId>,
    pub value: ExprId,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Empty,
    Expr(ExprId),
    Declaration(DeclarationId),
    Compound(List<StmtId>),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    Switch {
        value: ExprId,
        body: StmtId,
    },
    While {
        condition: ExprId,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    /// `init` is an `Empty`, `Expr` or `Declaration` statement.
    For {
        init: StmtId,
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
    },
    /// A label before `}` has an `Empty` body. The body of a label may be a declaration.
    Case {
        first: ExprId,
        last: Option<ExprId>,
        body: StmtId,
    },
    Default(StmtId),
    Label(Ident, StmtId),
    Goto(Ident),
    Break,
    Continue,
    Return(Option<ExprId>),
    /// Attributes before a statement that is no declaration.
    Attributed(List<Specifier>, StmtId),
    /// `#pragma unroll` or `#pragma nounroll`, and the statement after it.
    Unroll {
        enable: bool,
        count: Option<ExprId>,
        body: StmtId,
    },
    /// `template` is a `String`.
    Asm {
        is_volatile: bool,
        template: ExprId,
        operands: List<AsmOperand>,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct AsmOperand {
    pub role: AsmRole,
    /// `[name]`
    pub name: Option<Symbol>,
    /// A `String`.
    pub constraint: ExprId,
    /// Absent in a clobber.
    pub value: Option<ExprId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AsmRole {
    Output,
    Input,
    Clobber,
}

/// A declaration at any scope, or of a struct's members.
#[derive(Clone, Copy, Debug)]
pub enum Declaration {
    /// The specifiers may name no type, as in `const x;`; the checker reports that.
    Names {
        specifiers: List<Specifier>,
        declarators: List<InitDeclarator>,
        span: Span,
    },
    StaticAssert {
        condition: ExprId,
        message: Option<ExprId>,
        span: Span,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct InitDeclarator {
    /// Absent only in a bit-field with no name.
    pub declarator: Option<DeclaratorId>,
    /// The attributes before and after the declarator. An `asm("name")` label is the attribute `asm`.
    pub attributes: List<Specifier>,
    /// The initializer, or for a member its width in bits.
    pub value: Option<ExprId>,
}

/// A type as written in a cast, or a parameter, whose declarator may hold a name.
#[derive(Clone, Copy, Debug)]
pub struct TypeName {
    /// For a parameter, with the attributes that follow its declarator.
    pub specifiers: List<Specifier>,
    pub declarator: Option<DeclaratorId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Specifier {
    pub kind: SpecifierKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum SpecifierKind {
    Basic(Basic),
    Modifier(Modifier),
    /// A typedef name, or a built-in type such as `uint`, `float4` or `image2d_t`. It may be undeclared: an unknown
    /// name that can only be meant as a type is parsed as one, and the checker reports it.
    Named(Symbol),
    Tag(TagId),
    Typeof(TypeOrExpr),
    /// `_Atomic(type)`
    Atomic(#[allow(dead_code, reason = "the checker rejects it whatever the type")] TypeNameId),
    /// `_Alignas(...)`
    AlignAs(TypeOrExpr),
    /// One attribute of an `__attribute__((...))`. The argument of `vec_type_hint` is a `TypeTrait` of the type.
    Attribute {
        name: Symbol,
        arguments: List<ExprId>,
    },
}

/// The keywords that make up a basic type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Basic {
    Void,
    Bool,
    Char,
    Short,
    Int,
    Long,
    Half,
    Float,
    Double,
    Signed,
    Unsigned,
    #[strum(serialize = "_Complex")]
    Complex,
    #[strum(serialize = "__auto_type")]
    AutoType,
}

/// The other keywords of a declaration, with their `__` spellings folded in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Modifier {
    Typedef,
    Extern,
    Static,
    Auto,
    Register,
    Inline,
    #[strum(serialize = "_Noreturn")]
    NoReturn,
    Kernel,
    Const,
    Volatile,
    Restrict,
    Global,
    Local,
    Constant,
    Private,
    Generic,
    ReadOnly,
    WriteOnly,
    ReadWrite,
    Pipe,
}

/// `struct`, `union` or `enum`, with or without a body.
#[derive(Clone, Copy, Debug)]
pub struct Tag {
    pub keyword: TagKeyword,
    pub name: Option<Ident>,
    /// The attributes after the keyword. Those after the closing brace are the specifiers that follow this one.
    pub attributes: List<Specifier>,
    pub body: Option<TagBody>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum TagKeyword {
    Struct,
    Union,
    Enum,
}

#[derive(Clone, Copy, Debug)]
pub enum TagBody {
    Members(List<DeclarationId>),
    Enumerators(List<Enumerator>),
}

#[derive(Clone, Copy, Debug)]
pub struct Enumerator {
    pub name: Ident,
    pub value: Option<ExprId>,
}

/// One derivation from the specifiers' type towards the name (C99 6.7.5): `*a[2]` is a `Pointer` whose `inner` is an
/// `Array` whose `inner` is a `Name`. Parentheses leave no node, and an abstract declarator ends with no `Name`.
#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    pub kind: DeclaratorKind,
    pub inner: Option<DeclaratorId>,
    /// The name, the `*` or `^`, or the brackets with their contents.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclaratorKind {
    Name(Symbol),
    /// `*` with its qualifiers and attributes.
    Pointer(List<Specifier>),
    /// `^` with its qualifiers and attributes.
    Block(List<Specifier>),
    /// The qualifiers include `static`. `[*]` has no length.
    Array {
        qualifiers: List<Specifier>,
        length: Option<ExprId>,
    },
    /// `(void)` has one parameter. A bare name, as in `f(x)`, is a parameter with no specifiers.
    Function {
        parameters: List<TypeName>,
        is_variadic: bool,
    },
}
