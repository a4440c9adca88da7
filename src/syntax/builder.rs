//! The grammar's actions: they add nodes to the tree and bind names.
//!
//! Error repair may run an action again, so none of them reports anything or depends on being run once.

use super::BinaryOp;
use super::ast::*;
use super::chain::{Chain, Links};
use super::scopes::{Scope, Scopes};
use crate::base::{List, Pool, Symbol};
use crate::source::{SourceLoc, Span};

pub type Specifiers = Chain<Specifier>;

/// A member's declarator, and what follows it.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub declarator: Option<DeclaratorId>,
    pub width: Option<ExprId>,
    pub attributes: Specifiers,
}

/// A declaration up to one of its declarators.
#[derive(Clone, Copy, Debug, Default)]
pub struct PartialDeclaration {
    pub specifiers: Specifiers,
    pub declarators: Chain<InitDeclarator>,
}

impl PartialDeclaration {
    pub fn new(specifiers: Specifiers) -> Self {
        Self { specifiers, declarators: Chain::EMPTY }
    }
}

/// A list that has a scope of its own, with the scope to return to.
#[derive(Clone, Copy)]
pub struct Scoped<T> {
    pub items: Chain<T>,
    pub outer: Scope,
}

pub type Block = Scoped<StmtId>;
pub type Parameters = Scoped<TypeName>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
    Conditional,
}

impl Infix {
    /// Its binding power towards the left and the right operand (C99 6.5.5 to 6.5.16).
    #[inline]
    pub fn binding(self) -> (u8, u8) {
        use BinaryOp::*;
        let level = match self {
            Self::Assign(_) => return (2, 1),
            Self::Conditional => return (4, 3),
            Self::Binary(Or) => 5,
            Self::Binary(And) => 6,
            Self::Binary(BitOr) => 7,
            Self::Binary(BitXor) => 8,
            Self::Binary(BitAnd) => 9,
            Self::Binary(Equal | NotEqual) => 10,
            Self::Binary(Less | Greater | LessEqual | GreaterEqual) => 11,
            Self::Binary(Shl | Shr) => 12,
            Self::Binary(Add | Sub) => 13,
            Self::Binary(Mul | Div | Rem) => 14,
        };
        (level, level)
    }
}

/// An operator that waits for its right operand.
#[derive(Clone, Copy, Debug)]
pub struct PendingOperator {
    pub left: ExprId,
    pub op: Infix,
    pub at: SourceLoc,
    /// The middle operand of `?:`.
    pub then: Option<ExprId>,
}

/// A type that the tree has lists of.
pub trait Listed: Copy {
    fn storage(builder: &mut Builder) -> (&mut Links<Self>, &mut Pool<Self>);
}

macro_rules! lists {
    ($($pool:ident: $entry:ty,)+) => {
        #[derive(Clone, Debug, Default)]
        struct Lists {
            $($pool: Links<$entry>,)+
        }

        impl Builder {
            fn clear_lists(&mut self) {
                $(self.lists.$pool.clear(); self.ast.$pool.clear();)+
            }
        }

        $(impl Listed for $entry {
            #[inline]
            fn storage(builder: &mut Builder) -> (&mut Links<Self>, &mut Pool<Self>) {
                (&mut builder.lists.$pool, &mut builder.ast.$pool)
            }
        })+
    };
}

lists! {
    expr_lists: ExprId,
    stmt_lists: StmtId,
    declaration_lists: DeclarationId,
    words: Ident,
    specifiers: Specifier,
    init_declarators: InitDeclarator,
    parameters: TypeName,
    enumerators: Enumerator,
    designators: Designator,
    associations: Association,
    asm_operands: AsmOperand,
}

#[derive(Clone, Debug, Default)]
pub struct Builder {
    pub ast: Ast,
    pub item: Item,
    pub scopes: Scopes,
    /// The ends of last members that lack their `;`.
    pub unterminated_members: Vec<SourceLoc>,
    /// The head of the function that is being defined.
    function: PartialDeclaration,
    lists: Lists,
    pending: Links<PendingOperator>,
    /// The operators since the end of the last statement, and the most that any statement of this item has had.
    operators: usize,
    max_operators: usize,
}

impl Builder {
    /// Drops all nodes, and keeps their storage.
    pub fn clear(&mut self) {
        self.clear_lists();
        self.pending.clear();
        self.unterminated_members.clear();
        self.item = Item::Empty;
        (self.operators, self.max_operators) = (0, 0);
        let ast = &mut self.ast;
        ast.exprs.clear();
        ast.stmts.clear();
        ast.declarations.clear();
        ast.declarators.clear();
        ast.type_names.clear();
        ast.tags.clear();
    }

    /// An upper bound on the depth of this item's expressions.
    pub fn expression_depth(&self) -> usize {
        self.max_operators.max(self.operators)
    }

    #[inline]
    pub fn push<T: Listed>(&mut self, list: Chain<T>, last: T) -> Chain<T> {
        T::storage(self).0.push(list, last)
    }

    pub fn join<T: Listed>(&mut self, list: Chain<T>, more: Chain<T>) -> Chain<T> {
        let more = self.list(more);
        let (links, pool) = T::storage(self);
        pool[more].iter().fold(list, |list, &entry| links.push(list, entry))
    }

    /// Moves a finished list into the tree.
    #[inline]
    pub fn list<T: Listed>(&mut self, chain: Chain<T>) -> List<T> {
        let (links, pool) = T::storage(self);
        let list = pool.add(links.backwards(chain));
        pool[list].reverse();
        list
    }

    #[inline(always)]
    pub fn expr(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.operators += match kind {
            ExprKind::Name(_) | ExprKind::Number(_) => 0,
            ExprKind::Statements(_) | ExprKind::Block { .. } => self.max_operators.min(self.ast.exprs.len()) + 1,
            _ => 1,
        };
        self.ast.exprs.push(Expr { kind, span })
    }

    /// Adds an operator, after applying the waiting ones that bind at least as tightly.
    #[inline]
    pub fn operator(&mut self, list: Chain<PendingOperator>, next: PendingOperator) -> Chain<PendingOperator> {
        let (list, left) = self.apply(list, next.left, next.op.binding().0);
        self.pending.push(list, PendingOperator { left, ..next })
    }

    #[inline]
    pub fn last_operand(&mut self, list: Chain<PendingOperator>, last: ExprId) -> ExprId {
        self.apply(list, last, 0).1
    }

    fn apply(
        &mut self,
        mut list: Chain<PendingOperator>,
        mut right: ExprId,
        min_power: u8,
    ) -> (Chain<PendingOperator>, ExprId) {
        while let Some((before, operator)) = self.pending.split(list)
            && operator.op.binding().1 >= min_power
        {
            right = self.operation(operator, right);
            list = before;
        }
        (list, right)
    }

    #[inline]
    pub fn operation(&mut self, PendingOperator { left, op, at, then }: PendingOperator, right: ExprId) -> ExprId {
        let kind = match op {
            Infix::Binary(op) => ExprKind::Binary { op, at, left, right },
            Infix::Assign(op) => ExprKind::Assign { op, at, left, right },
            Infix::Conditional => ExprKind::Conditional { at, condition: left, then, otherwise: right },
        };
        self.expr(kind, self.ast.exprs[left].span.to(self.ast.exprs[right].span))
    }

    #[inline]
    pub fn stmt(&mut self, kind: StmtKind, span: Span) -> StmtId {
        self.max_operators = self.max_operators.max(std::mem::take(&mut self.operators));
        self.ast.stmts.push(Stmt { kind, span })
    }

    pub fn empty(&mut self, at: SourceLoc) -> StmtId {
        self.stmt(StmtKind::Empty, at.spanning(0))
    }

    pub fn label(&mut self, label: StmtId, statement: StmtId) -> StmtId {
        let Stmt { mut kind, span } = self.ast.stmts[label];
        if let StmtKind::Label(_, body)
        | StmtKind::Default(body)
        | StmtKind::Case { body, .. }
        | StmtKind::Unroll { body, .. } = &mut kind
        {
            *body = statement;
        }
        self.stmt(kind, span.to(self.ast.stmts[statement].span))
    }

    pub fn open_compound(&self) -> Block {
        Block { items: Chain::EMPTY, outer: self.scopes.scope() }
    }

    pub fn compound(&mut self, block: Block, last: Option<StmtId>, span: Span) -> StmtId {
        self.scopes.enter(block.outer);
        let items = last.map_or(block.items, |last| self.push(block.items, last));
        let items = self.list(items);
        self.stmt(StmtKind::Compound(items), span)
    }

    /// Joins the outputs, the inputs and the clobbers.
    pub fn asm_operands(&mut self, sections: &[Chain<AsmOperand>]) -> List<AsmOperand> {
        let all = sections.iter().fold(Chain::EMPTY, |all, &section| self.join(all, section));
        let all = self.list(all);
        let outputs = self.lists.asm_operands.backwards(sections[0]).count();
        self.ast.asm_operands[all][..outputs].iter_mut().for_each(|output| output.role = AsmRole::Output);
        all
    }

    pub fn attribute(&mut self, name: Symbol, arguments: Chain<ExprId>, span: Span) -> Specifiers {
        let kind = SpecifierKind::Attribute { name, arguments: self.list(arguments) };
        self.push(Chain::EMPTY, Specifier { kind, span })
    }

    pub fn tag(
        &mut self,
        keyword: TagKeyword,
        attributes: Specifiers,
        name: Option<Ident>,
        body: Option<TagBody>,
    ) -> TagId {
        let attributes = self.list(attributes);
        self.ast.tags.push(Tag { keyword, name, attributes, body })
    }

    pub fn type_name(&mut self, specifiers: Specifiers, declarator: Option<DeclaratorId>, span: Span) -> TypeNameId {
        let specifiers = self.list(specifiers);
        self.ast.type_names.push(TypeName { specifiers, declarator, span })
    }

    pub fn declarator(&mut self, kind: DeclaratorKind, span: Span) -> DeclaratorId {
        self.ast.declarators.push(Declarator { kind, inner: None, span })
    }

    pub fn link(&mut self, outer: DeclaratorId, inner: Option<DeclaratorId>) -> DeclaratorId {
        self.ast.declarators[outer].inner = inner;
        outer
    }

    pub fn name(&mut self, name: Ident) -> DeclaratorId {
        self.declarator(DeclaratorKind::Name(name.symbol), name.span)
    }

    pub fn pointer(
        &mut self,
        kind: fn(List<Specifier>) -> DeclaratorKind,
        list: Specifiers,
        span: Span,
    ) -> DeclaratorId {
        let qualifiers = self.list(list);
        self.declarator(kind(qualifiers), span)
    }

    pub fn parameter(&mut self, list: Option<Parameters>, last: TypeNameId) -> Parameters {
        let list = list.unwrap_or(Parameters { items: Chain::EMPTY, outer: self.scopes.scope() });
        let last = self.ast.type_names[last];
        // A bare name may be a misspelled type.
        if !last.specifiers.is_empty() {
            bind(&self.ast, &mut self.scopes, last.declarator, false);
        }
        Parameters { items: self.push(list.items, last), ..list }
    }

    pub fn function(&mut self, list: Option<Parameters>, is_variadic: bool, span: Span) -> DeclaratorId {
        let parameters = list.map_or(List::EMPTY, |list| {
            self.scopes.enter(list.outer);
            self.list(list.items)
        });
        self.declarator(DeclaratorKind::Function { parameters, is_variadic }, span)
    }

    pub fn field(&mut self, list: PartialDeclaration, before: Specifiers, field: Field) -> PartialDeclaration {
        let attributes = self.join(before, field.attributes);
        let last =
            InitDeclarator { declarator: field.declarator, attributes: self.list(attributes), value: field.width };
        PartialDeclaration { declarators: self.push(list.declarators, last), ..list }
    }

    pub fn declare(
        &mut self,
        list: PartialDeclaration,
        declarator: DeclaratorId,
        attributes: Specifiers,
    ) -> PartialDeclaration {
        let is_typedef = |specifier: Specifier| matches!(specifier.kind, SpecifierKind::Modifier(Modifier::Typedef));
        let is_type = self.lists.specifiers.backwards(list.specifiers).any(is_typedef);
        bind(&self.ast, &mut self.scopes, Some(declarator), is_type);
        let last = InitDeclarator { declarator: Some(declarator), attributes: self.list(attributes), value: None };
        PartialDeclaration { declarators: self.push(list.declarators, last), ..list }
    }

    pub fn initialize(&mut self, list: PartialDeclaration, value: ExprId) -> PartialDeclaration {
        let (before, last) = self.lists.init_declarators.split(list.declarators).expect("a declarator before `=`");
        PartialDeclaration { declarators: self.push(before, InitDeclarator { value: Some(value), ..last }), ..list }
    }

    pub fn declaration(&mut self, list: PartialDeclaration, span: Span) -> DeclarationId {
        let (specifiers, declarators) = (self.list(list.specifiers), self.list(list.declarators));
        self.ast.declarations.push(Declaration::Names { specifiers, declarators, span })
    }

    /// Binds the parameters for a body, and returns the scope to go back to after it.
    fn open_body(&mut self, declarator: Option<DeclaratorId>) -> Scope {
        let outer = self.scopes.scope();
        let lists = derivations(&self.ast, declarator).filter_map(|kind| match kind {
            DeclaratorKind::Function { parameters, .. } => Some(parameters),
            _ => None,
        });
        for parameter in &self.ast.parameters[lists.last().unwrap_or_default()] {
            bind(&self.ast, &mut self.scopes, parameter.declarator, false);
        }
        outer
    }

    pub fn open_block(
        &mut self,
        list: Specifiers,
        declarator: Option<DeclaratorId>,
        span: Span,
    ) -> (TypeNameId, Scope) {
        (self.type_name(list, declarator, span), self.open_body(declarator))
    }

    pub fn open_function(&mut self, head: PartialDeclaration) -> Scope {
        self.function = head;
        self.open_body(self.lists.init_declarators.split(head.declarators).and_then(|(_, only)| only.declarator))
    }

    pub fn define_function(&mut self, outer: Scope, body: StmtId) {
        self.scopes.enter(outer);
        if let Some((_, only)) = self.lists.init_declarators.split(self.function.declarators)
            && let InitDeclarator { declarator: Some(declarator), attributes, .. } = only
        {
            self.item =
                Item::Function { specifiers: self.list(self.function.specifiers), declarator, attributes, body };
        }
    }
}

fn derivations(ast: &Ast, declarator: Option<DeclaratorId>) -> impl Iterator<Item = DeclaratorKind> {
    std::iter::successors(declarator, |&id| ast.declarators[id].inner).map(|id| ast.declarators[id].kind)
}

fn bind(ast: &Ast, scopes: &mut Scopes, declarator: Option<DeclaratorId>, is_type: bool) {
    if let Some(DeclaratorKind::Name(name)) = derivations(ast, declarator).last() {
        scopes.bind(name, is_type);
    }
}
