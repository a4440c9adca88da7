//! Prints a tree with every grouping made visible.

use crate::base::{Interner, List};
use crate::syntax::ast::*;

pub struct Printer<'a> {
    pub ast: &'a Ast,
    pub names: &'a Interner,
}

fn join<T: Copy>(items: &[T], print: impl Fn(T) -> String) -> String {
    items.iter().map(|&item| print(item)).collect::<Vec<_>>().join(" ")
}

fn maybe<T>(item: Option<T>, print: impl Fn(T) -> String) -> String {
    item.map_or("_".to_owned(), print)
}

impl Printer<'_> {
    pub fn item(&self, item: Item) -> String {
        match item {
            Item::Declaration(id) => self.declaration(id),
            Item::Function { specifiers, declarator, body, .. } => {
                format!("{}{} {}", self.specifiers(specifiers), self.declarator(Some(declarator)), self.stmt(body))
            }
            Item::Empty => ";".to_owned(),
        }
    }

    fn declaration(&self, id: DeclarationId) -> String {
        match self.ast.declarations[id] {
            Declaration::Names { specifiers, declarators, .. } => {
                let declarators = join(&self.ast.init_declarators[declarators], |one| {
                    let value = one.value.map_or(String::new(), |value| format!("={}", self.expr(value)));
                    format!("{}{}{value}", self.specifiers(one.attributes), self.declarator(one.declarator))
                });
                format!("{}{declarators};", self.specifiers(specifiers))
            }
            Declaration::StaticAssert { condition, .. } => format!("assert {};", self.expr(condition)),
        }
    }

    fn specifiers(&self, list: List<Specifier>) -> String {
        let text = join(&self.ast.specifiers[list], |specifier| match specifier.kind {
            SpecifierKind::Basic(basic) => basic.to_string(),
            SpecifierKind::Modifier(modifier) => modifier.to_string(),
            SpecifierKind::Named(name) => self.names[name].to_owned(),
            SpecifierKind::Tag(id) => self.tag(self.ast.tags[id]),
            SpecifierKind::Typeof(of) => format!("typeof {}", self.either(of)),
            SpecifierKind::AlignAs(of) => format!("alignas {}", self.either(of)),
            SpecifierKind::Atomic(of) => format!("atomic {}", self.type_name(self.ast.type_names[of])),
            SpecifierKind::Attribute { name, arguments } => format!("@{}({})", &self.names[name], self.all(arguments)),
        });
        if text.is_empty() { text } else { format!("<{text}>") }
    }

    fn tag(&self, tag: Tag) -> String {
        let body = maybe(tag.body, |body| match body {
            TagBody::Members(list) => join(&self.ast.declaration_lists[list], |id| self.declaration(id)),
            TagBody::Enumerators(list) => join(&self.ast.enumerators[list], |one| self.word(one.name)),
        });
        let name = maybe(tag.name, |name| self.word(name));
        format!("{}{} {name} {{{body}}}", tag.keyword, self.specifiers(tag.attributes))
    }

    fn word(&self, word: Ident) -> String {
        self.names[word.symbol].to_owned()
    }

    /// From the specifiers towards the name.
    fn declarator(&self, id: Option<DeclaratorId>) -> String {
        let Some(declarator) = id.map(|id| self.ast.declarators[id]) else { return String::new() };
        let step = match declarator.kind {
            DeclaratorKind::Name(name) => self.names[name].to_owned(),
            DeclaratorKind::Pointer(list) => format!("*{}", self.specifiers(list)),
            DeclaratorKind::Block(list) => format!("^{}", self.specifiers(list)),
            DeclaratorKind::Array { qualifiers, length } => {
                format!("[{}{}]", self.specifiers(qualifiers), self.optional(length))
            }
            DeclaratorKind::Function { parameters, is_variadic } => {
                let parameters = join(&self.ast.parameters[parameters], |one| self.type_name(one));
                format!("({parameters}{})", if is_variadic { " ..." } else { "" })
            }
        };
        step + &self.declarator(declarator.inner)
    }

    fn type_name(&self, ty: TypeName) -> String {
        self.specifiers(ty.specifiers) + &self.declarator(ty.declarator)
    }

    fn either(&self, of: TypeOrExpr) -> String {
        match of {
            TypeOrExpr::Type(id) => self.type_name(self.ast.type_names[id]),
            TypeOrExpr::Expr(id) => self.expr(id),
        }
    }

    fn all(&self, list: List<ExprId>) -> String {
        join(&self.ast.expr_lists[list], |id| self.expr(id))
    }

    fn optional(&self, id: Option<ExprId>) -> String {
        maybe(id, |id| self.expr(id))
    }

    fn path(&self, list: List<Designator>) -> String {
        join(&self.ast.designators[list], |designator| match designator {
            Designator::Member(name) => format!(".{}", self.word(name)),
            Designator::Index(first, last) => format!("[{} {}]", self.expr(first), self.optional(last)),
        })
    }

    fn expr(&self, id: ExprId) -> String {
        let e = |id| self.expr(id);
        let t = |id| self.type_name(self.ast.type_names[id]);
        match self.ast.exprs[id].kind {
            ExprKind::Missing => "?".to_owned(),
            ExprKind::Name(text) | ExprKind::Number(text) | ExprKind::Char(text) => self.names[text].to_owned(),
            ExprKind::Bool(value) => value.to_string(),
            ExprKind::String(list) => join(&self.ast.words[list], |word| self.word(word)),
            ExprKind::Paren(inner) => format!("(paren {})", e(inner)),
            ExprKind::Comma(list) => format!("(, {})", self.all(list)),
            ExprKind::Unary(op, operand) => format!("({op}{})", e(operand)),
            ExprKind::AddressOf(operand) => format!("(&{})", e(operand)),
            ExprKind::Deref(operand) => format!("(*{})", e(operand)),
            ExprKind::IncDec { op, is_postfix: true, operand } => format!("({}{op}{op})", e(operand)),
            ExprKind::IncDec { op, operand, .. } => format!("({op}{op}{})", e(operand)),
            ExprKind::Binary { op, left, right, .. } => format!("({} {op} {})", e(left), e(right)),
            ExprKind::Assign { op, left, right, .. } => {
                format!("({} {}= {})", e(left), op.map_or(String::new(), |op| op.to_string()), e(right))
            }
            ExprKind::Conditional { condition, then, otherwise, .. } => {
                format!("({} ? {} : {})", e(condition), self.optional(then), e(otherwise))
            }
            ExprKind::Call { callee, arguments } => format!("{}({})", e(callee), self.all(arguments)),
            ExprKind::Index { base, index } => format!("{}[{}]", e(base), e(index)),
            ExprKind::Member { base, name, is_arrow, .. } => {
                format!("{}{}{}", e(base), if is_arrow { "->" } else { "." }, &self.names[name])
            }
            ExprKind::Cast(ty, operand) | ExprKind::CompoundLiteral(ty, operand) => {
                format!("({} {})", t(ty), e(operand))
            }
            ExprKind::Braces(list) => format!("{{{}}}", self.all(list)),
            ExprKind::Designated(path, value) => format!("{}={}", self.path(path), e(value)),
            ExprKind::TypeTrait(measure, of) => format!("({measure} {})", self.either(of)),
            ExprKind::Statements(body) => format!("({})", self.stmt(body)),
            ExprKind::Block { head, body } => format!("(^{} {})", t(head), self.stmt(body)),
            ExprKind::Generic { selector, associations } => {
                let arms = join(&self.ast.associations[associations], |arm| maybe(arm.ty, t) + &e(arm.value));
                format!("(generic {} {arms})", e(selector))
            }
            ExprKind::AsType(value, ty) | ExprKind::ConvertVector(value, ty) => format!("({} as {})", e(value), t(ty)),
            ExprKind::OffsetOf(ty, path) => format!("(offsetof {} {})", t(ty), self.path(path)),
            ExprKind::TypesCompatible(left, right) => format!("({} is {})", t(left), t(right)),
        }
    }

    fn stmt(&self, id: StmtId) -> String {
        let (e, s, o) = (|id| self.expr(id), |id| self.stmt(id), |id| self.optional(id));
        match self.ast.stmts[id].kind {
            StmtKind::Empty => ";".to_owned(),
            StmtKind::Expr(value) => e(value) + ";",
            StmtKind::Declaration(id) => self.declaration(id),
            StmtKind::Compound(list) => format!("{{{}}}", join(&self.ast.stmt_lists[list], s)),
            StmtKind::If { condition, then, otherwise } => {
                format!("[if {} {} {}]", e(condition), s(then), maybe(otherwise, s))
            }
            StmtKind::Switch { value, body } => format!("[switch {} {}]", e(value), s(body)),
            StmtKind::While { condition, body } => format!("[while {} {}]", e(condition), s(body)),
            StmtKind::DoWhile { body, condition } => format!("[do {} {}]", s(body), e(condition)),
            StmtKind::For { init, condition, step, body } => {
                format!("[for {} {} {} {}]", s(init), o(condition), o(step), s(body))
            }
            StmtKind::Case { first, last, body } => format!("[case {} {} {}]", e(first), o(last), s(body)),
            StmtKind::Default(body) => format!("[default {}]", s(body)),
            StmtKind::Label(name, body) => format!("[{}: {}]", self.word(name), s(body)),
            StmtKind::Goto(name) => format!("goto {};", self.word(name)),
            StmtKind::Break => "break;".to_owned(),
            StmtKind::Continue => "continue;".to_owned(),
            StmtKind::Return(value) => format!("return {};", o(value)),
            StmtKind::Attributed(list, body) => format!("[{} {}]", self.specifiers(list), s(body)),
            StmtKind::Unroll { enable, count, body } => format!("[unroll {enable} {} {}]", o(count), s(body)),
            StmtKind::Asm { is_volatile, template, operands } => {
                let operands = join(&self.ast.asm_operands[operands], |one| format!("{:?}:{}", one.role, o(one.value)));
                format!("[asm {is_volatile} {} {operands}]", e(template))
            }
        }
    }
}
