//! Parses the common forms of expression by precedence climbing, several times as fast as the LR tables do.
//!
//! Where the automaton could start an assignment expression or a block item, the parser tries this first, and shifts the
//! result as one terminal. It builds the same tree as the grammar, which a property test checks. At a rarer form, a syntax
//! error or the end of the lexemes read so far it gives up, and the automaton reads the same lexemes.

use std::mem::discriminant;

use smallvec::{SmallVec, smallvec};

use super::ast::{ExprId, ExprKind, Specifier, SpecifierKind, StmtId, StmtKind};
use super::builder::{Builder, Infix, PendingOperator};
use super::chain::Chain;
use super::input::Lexeme;
use super::terminal::Terminal;
use super::{BinaryOp, UnaryOp};
use crate::base::List;
use crate::source::Span;

/// The deepest recursion. The automaton, which does not recurse, takes anything deeper.
const MAX_DEPTH: u32 = 64;

/// Parses the assignment expression (C99 6.5.16) that `lexemes` start with. Also returns how many of them it read.
pub fn expression(lexemes: &[Lexeme], builder: &mut Builder) -> (Option<Terminal>, usize) {
    use Terminal::{CloseBrace, CloseBracket, CloseParen, Comma, Semicolon};
    let mut parser = FastPath { lexemes, next: 0, builder };
    let expression = parser.expression(0, 0);
    // Before anything else, the lexemes may be no expression at all: `a:` is a label.
    let is_complete = matches!(parser.peek(), Semicolon | Comma | CloseParen | CloseBracket | CloseBrace);
    (expression.filter(|_| is_complete).map(Terminal::ParsedExpression), parser.next)
}

/// The same for one or more expression statements (C99 6.8.3).
pub fn statements(lexemes: &[Lexeme], builder: &mut Builder) -> (Option<Terminal>, usize) {
    let mut parser = FastPath { lexemes, next: 0, builder };
    let (mut statements, mut len) = (Chain::EMPTY, 0);
    while let Some(statement) = parser.statement() {
        (statements, len) = (parser.builder.push(statements, statement), parser.next);
    }
    if len > 0 { (Some(Terminal::ParsedStatements(statements)), len) } else { (None, parser.next) }
}

struct FastPath<'a> {
    lexemes: &'a [Lexeme],
    next: usize,
    builder: &'a mut Builder,
}

impl FastPath<'_> {
    #[inline(always)]
    fn peek(&self) -> Terminal {
        self.lexemes.get(self.next).map_or(Terminal::End, |lexeme| lexeme.terminal)
    }

    /// Steps over the next lexeme if it is of the kind of `wanted`, and returns its span.
    #[inline(always)]
    fn take(&mut self, wanted: Terminal) -> Option<Span> {
        let lexeme =
            self.lexemes.get(self.next).filter(|lexeme| discriminant(&lexeme.terminal) == discriminant(&wanted))?;
        self.next += 1;
        Some(lexeme.span)
    }

    #[inline(always)]
    fn span(&self, expression: ExprId) -> Span {
        self.builder.ast.exprs[expression].span
    }

    #[inline(always)]
    fn statement(&mut self) -> Option<StmtId> {
        let expression = self.expression(0, 0)?;
        let semicolon = self.take(Terminal::Semicolon)?;
        Some(self.builder.stmt(StmtKind::Expr(expression), self.span(expression).to(semicolon)))
    }

    /// An operand, and the operators after it that bind more tightly than `precedence`.
    #[inline(always)]
    fn expression(&mut self, precedence: u8, depth: u32) -> Option<ExprId> {
        let operand = self.operand(depth)?;
        if self.peek().infix().is_none() { Some(operand) } else { self.operations(operand, precedence, depth) }
    }

    fn operations(&mut self, mut left: ExprId, precedence: u8, depth: u32) -> Option<ExprId> {
        while let Some(op) = self.peek().infix().filter(|op| op.binding().0 > precedence) {
            let at = self.lexemes[self.next].span.start;
            self.next += 1;
            let mut then = None;
            if op == Infix::Conditional {
                then = Some(self.expression(0, depth + 1)?);
                self.take(Terminal::Colon)?;
            }
            let right = self.expression(op.binding().1, depth + 1)?;
            left = self.builder.operation(PendingOperator { left, op, at, then }, right);
        }
        Some(left)
    }

    /// A cast expression (C99 6.5.4).
    fn operand(&mut self, depth: u32) -> Option<ExprId> {
        let &Lexeme { terminal, span: first } = self.lexemes.get(self.next).filter(|_| depth < MAX_DEPTH)?;
        self.next += 1;
        let mut operand = match self.builder.scopes.classify(terminal) {
            Terminal::Name(name) => self.builder.expr(ExprKind::Name(name), first),
            Terminal::Number(number) => self.builder.expr(ExprKind::Number(number), first),
            Terminal::OpenParen => self.parenthesized_or_cast(first, depth + 1)?,
            prefix => return self.unary(prefix, first, depth + 1),
        };
        // After a cast, the cast's own operand has taken all postfix operators.
        loop {
            operand = match self.peek() {
                Terminal::OpenBracket => {
                    self.next += 1;
                    let index = self.expression(0, depth + 1)?;
                    let last = self.take(Terminal::CloseBracket)?;
                    self.builder.expr(ExprKind::Index { base: operand, index }, first.to(last))
                }
                Terminal::OpenParen => self.call(operand, depth + 1)?,
                access @ (Terminal::Dot | Terminal::Arrow) => {
                    let &Lexeme { terminal: Terminal::Name(name), span } = self.lexemes.get(self.next + 1)? else {
                        return None;
                    };
                    self.next += 2;
                    let is_arrow = matches!(access, Terminal::Arrow);
                    self.builder
                        .expr(ExprKind::Member { base: operand, name, at: span.start, is_arrow }, first.to(span))
                }
                terminal @ Terminal::IncDec(op) => {
                    let last = self.take(terminal)?;
                    self.builder.expr(ExprKind::IncDec { op, is_postfix: true, operand }, first.to(last))
                }
                _ => return Some(operand),
            };
        }
    }

    #[inline(never)]
    fn unary(&mut self, operator: Terminal, first: Span, depth: u32) -> Option<ExprId> {
        let kind = match operator {
            Terminal::IncDec(op) => ExprKind::IncDec { op, is_postfix: false, operand: self.operand(depth)? },
            Terminal::Prefix(op) => ExprKind::Unary(op, self.operand(depth)?),
            Terminal::Sign(BinaryOp::Add) => ExprKind::Unary(UnaryOp::Plus, self.operand(depth)?),
            Terminal::Sign(_) => ExprKind::Unary(UnaryOp::Negate, self.operand(depth)?),
            Terminal::Star => ExprKind::Deref(self.operand(depth)?),
            Terminal::Amp => ExprKind::AddressOf(self.operand(depth)?),
            _ => return None,
        };
        Some(self.builder.expr(kind, first.to(self.lexemes[self.next - 1].span)))
    }

    /// What follows the `(` at `open`. The only casts are those to a type of one word.
    #[inline(never)]
    fn parenthesized_or_cast(&mut self, open: Span, depth: u32) -> Option<ExprId> {
        let kind = match self.builder.scopes.classify(self.peek()) {
            Terminal::TypeName(name) => SpecifierKind::Named(name),
            Terminal::Basic(basic) => SpecifierKind::Basic(basic),
            _ => return self.parenthesized(open, depth),
        };
        let span = self.take(self.peek())?;
        self.take(Terminal::CloseParen)?;
        let specifiers = self.builder.push(Chain::EMPTY, Specifier { kind, span });
        let ty = self.builder.type_name(specifiers, None, span);
        let operand = self.operand(depth)?;
        Some(self.builder.expr(ExprKind::Cast(ty, operand), open.to(self.span(operand))))
    }

    fn parenthesized(&mut self, open: Span, depth: u32) -> Option<ExprId> {
        let mut inner = self.expression(0, depth)?;
        if matches!(self.peek(), Terminal::Comma) {
            let operands = self.list(inner, depth)?;
            let span = self.span(inner).to(self.lexemes[self.next - 1].span);
            inner = self.builder.expr(ExprKind::Comma(operands), span);
        }
        let close = self.take(Terminal::CloseParen)?;
        Some(self.builder.expr(ExprKind::Paren(inner), open.to(close)))
    }

    #[inline(never)]
    fn call(&mut self, callee: ExprId, depth: u32) -> Option<ExprId> {
        self.next += 1;
        let mut arguments = List::EMPTY;
        if !matches!(self.peek(), Terminal::CloseParen) {
            let first = self.expression(0, depth)?;
            arguments = self.list(first, depth)?;
        }
        let close = self.take(Terminal::CloseParen)?;
        Some(self.builder.expr(ExprKind::Call { callee, arguments }, self.span(callee).to(close)))
    }

    /// `first`, and each expression that follows after a comma.
    #[inline(always)]
    fn list(&mut self, first: ExprId, depth: u32) -> Option<List<ExprId>> {
        let mut items: SmallVec<[ExprId; 16]> = smallvec![first];
        while self.take(Terminal::Comma).is_some() {
            items.push(self.expression(0, depth)?);
        }
        Some(self.builder.ast.expr_lists.add(items.iter().copied()))
    }
}
