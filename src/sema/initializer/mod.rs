//! Initialization (C99 6.7.8), with designators, brace elision and GNU C's range designators.
//!
//! A [`Cursor`] walks the subobjects in order. The values collect in a [`Tree`], where later ones can override earlier
//! ones, and the finished tree becomes an [`ExprKind::Aggregate`].

mod cursor;
mod tree;

use smallvec::SmallVec;

use self::cursor::{Cursor, Step, subobject_count};
use self::tree::Tree;
use super::expression::ConversionContext;
use super::{Sema, rules, warnings};
use crate::base::List;
use crate::hir::{ExprId, ExprKind, StringId, Subobject};
use crate::source::Span;
use crate::syntax::ast::{self, Designator};
use crate::types::{Kind, Scalar, Type};

/// How many elements the range designators of a translation unit may initialize, as in `[0 ... 99] = 1`.
const MAX_RANGE_ELEMENTS: u64 = 1 << 22;

impl Sema<'_> {
    /// The initial value of an object, and its type. That completes an array of unknown size.
    pub fn initializer(&mut self, ty: Type, syntax: ast::ExprId) -> (ExprId, Type) {
        let span = self.ast.exprs[syntax].span;
        let tree = self.initialize(ty, syntax);
        let ty = match (self.kind(ty), &tree) {
            (Kind::Array(_, None), Tree::Value(_)) => Type::ERROR,
            (Kind::Array(element, None), _) => self.array_type(element.qualified_as(ty), Some(tree.length()), span),
            _ => ty,
        };
        (self.tree_to_expr(&tree, ty, span), ty)
    }

    /// Checks only the expressions in initializers that have no valid object.
    pub fn skip_initializers(&mut self, initializers: &[ast::ExprId]) {
        for &syntax in initializers {
            match self.ast.exprs[syntax].kind {
                ast::ExprKind::Braces(items) => self.skip_initializers(&self.ast.expr_lists[items]),
                ast::ExprKind::Designated(_, value) => self.skip_initializers(&[value]),
                _ => _ = self.expression(syntax),
            }
        }
    }

    fn initialize(&mut self, ty: Type, syntax: ast::ExprId) -> Tree {
        if let ast::Expr { kind: ast::ExprKind::Braces(items), span } = self.ast.exprs[syntax] {
            return self.initialize_from_list(ty, &self.ast.expr_lists[items], span);
        }
        let value = self.expression(syntax);
        self.initialize_from_expression(ty, value)
    }

    fn initialize_from_expression(&mut self, ty: Type, value: ExprId) -> Tree {
        if let Some(string) = self.string_initializer(ty, value) {
            return self.initialize_from_string(ty, string, self.span(value));
        }
        if matches!(self.kind(ty), Kind::Array(..)) && !self.ty(value).is_error() {
            let message = "an array must be initialized with an initializer list in braces";
            return Tree::Value(self.reject(&rules::INVALID_INITIALIZER, self.span(value), message));
        }
        let value = self.lvalue_conversion(value);
        Tree::Value(self.assignment_conversion(value, ty, ConversionContext::Initializer))
    }

    /// The string literal that `value` is, if `ty` is a character array.
    fn string_initializer(&self, ty: Type, value: ExprId) -> Option<StringId> {
        let ExprKind::String(string) = self.expr(value).kind else { return None };
        self.character_type(ty).map(|_| string)
    }

    /// The element type of a character array.
    fn character_type(&self, array: Type) -> Option<Scalar> {
        match self.kind(self.types().element(array)?) {
            Kind::Scalar(scalar @ (Scalar::Char | Scalar::UChar)) => Some(scalar),
            _ => None,
        }
    }

    /// The terminating null is stored only if there is room for it.
    fn initialize_from_string(&mut self, ty: Type, string: StringId, span: Span) -> Tree {
        let (bytes, length) = (self.unit.strings[string].clone(), subobject_count(ty, self.types()));
        if bytes.len() as u64 > length {
            let message = format!("string literal is too long to initialize {}", self.show(ty));
            self.report(&warnings::EXCESS_INITIALIZERS, span, message);
        }
        let (element, scalar) = (Step::new(ty, 0).ty(self.types()), self.character_type(ty).unwrap_or(Scalar::Char));
        let mut tree = Tree::Zero;
        for (index, &byte) in (0..length).zip(bytes.iter().chain(&[0])) {
            *tree.child_mut(index as u32) = Tree::Value(self.add_integer(scalar.wrap(byte.into()), element, span));
        }
        tree
    }

    fn initialize_from_list(&mut self, ty: Type, items: &[ast::ExprId], span: Span) -> Tree {
        if ty.is_error() {
            self.skip_initializers(items);
            return Tree::Value(self.error_expr(span));
        }
        let is_string = |&item: &ast::ExprId| matches!(self.skip_parentheses(item).kind, ast::ExprKind::String(_));
        let is_string_in_braces = items.first().is_some_and(is_string) && self.character_type(ty).is_some();
        match items {
            _ if self.types().is_aggregate(ty) && !is_string_in_braces => self.initialize_aggregate(ty, items),
            [] => {
                let zero = self.add_integer(0, Type::INT, span);
                self.initialize_from_expression(ty, zero)
            }
            _ if self.types().is_vector(ty) => Tree::Value(self.vector_literal(ty, items, span)),
            [first, rest @ ..] => {
                self.excess_initializers(ty, rest);
                self.initialize(ty, *first)
            }
        }
    }

    fn excess_initializers(&mut self, ty: Type, items: &[ast::ExprId]) {
        if let Some(&first) = items.first() {
            let message = format!("too many initializers for {}; the rest are ignored", self.show(ty.unqualified()));
            self.report(&warnings::EXCESS_INITIALIZERS, self.ast.exprs[first].span, message);
        }
        self.skip_initializers(items);
    }

    fn initialize_aggregate(&mut self, ty: Type, items: &[ast::ExprId]) -> Tree {
        let (mut tree, mut cursor) = (Tree::Zero, Cursor::default());
        cursor.descend(ty, self.types());
        // After an invalid designator, nothing has a position until the next one.
        let mut has_position = true;
        let mut designated_depth = 0;
        for (position, &item) in items.iter().enumerate() {
            let mut value = item;
            if let ast::ExprKind::Designated(designators, designated) = self.ast.exprs[item].kind {
                (cursor, value) = (self.designation(ty, designators).unwrap_or_default(), designated);
                (has_position, designated_depth) = (!cursor.path.is_empty(), cursor.path.len());
            }
            if !has_position {
                self.skip_initializers(&[value]);
                continue;
            }
            // The first excess initializer ends the list, even if designators follow.
            if cursor.path.is_empty() {
                self.excess_initializers(ty, &items[position..]);
                break;
            }
            let subobject = self.initialize_subobject(&mut cursor, value);
            self.store_subobject(&mut tree, &cursor, subobject, self.ast.exprs[item].span);
            cursor.advance(self.types());
            // A range repeats all the values of the subobject that it designates, even if their braces are elided.
            if cursor.path.len() <= designated_depth {
                cursor.end_ranges();
                designated_depth = 0;
            }
        }
        tree
    }

    /// Initializes the subobject at the cursor. Without braces, the cursor first descends to one that the value fits.
    fn initialize_subobject(&mut self, cursor: &mut Cursor, syntax: ast::ExprId) -> Tree {
        let ast::Expr { kind, span } = self.ast.exprs[syntax];
        let ty = cursor.path.last().map_or(Type::ERROR, |step| step.ty(self.types()));
        let mut ty = self.forbid_flexible_array(ty, span);
        if let ast::ExprKind::Braces(_) = kind {
            return self.initialize(ty, syntax);
        }
        let value = self.expression(syntax);
        while self.types().is_aggregate(ty) && !self.initializes_whole(ty, value) {
            let Some(first) = cursor.descend(ty, self.types()) else { break };
            ty = self.forbid_flexible_array(first, span);
        }
        self.initialize_from_expression(ty, value)
    }

    fn initializes_whole(&self, aggregate: Type, value: ExprId) -> bool {
        match self.kind(aggregate) {
            Kind::Record(_) => self.types().same(self.ty(value), aggregate),
            _ => self.string_initializer(aggregate, value).is_some(),
        }
    }

    /// The type of a subobject that is about to be initialized, or the error type for a flexible array member.
    fn forbid_flexible_array(&mut self, ty: Type, span: Span) -> Type {
        if !matches!(self.kind(ty), Kind::Array(_, None)) {
            return ty;
        }
        self.reject_type(&rules::INVALID_INITIALIZER, span, "a flexible array member cannot be initialized")
    }

    fn store_subobject(&mut self, tree: &mut Tree, cursor: &Cursor, value: Tree, span: Span) {
        if tree.enters_value(&cursor.path) {
            let message = "overriding part of a subobject that an earlier expression initializes is not supported";
            self.report(&rules::NOT_SUPPORTED, span, message)
                .note("compilers differ on whether the other members keep their values")
                .help("assign the member afterwards");
        } else if self.can_repeat(cursor.multiplicity(), &value, span) && tree.store(&cursor.path, value, self.types())
        {
            self.report(&warnings::INITIALIZER_OVERRIDES, span, "initializer overrides an earlier initializer");
        }
    }

    /// Whether range designators may make this many copies of `value`. Reports it if not.
    fn can_repeat(&mut self, copies: u64, value: &Tree, span: Span) -> bool {
        if copies == 1 {
            return true;
        }
        let Some(nodes) = self.constant_node_count(value) else {
            self.report(&rules::NOT_SUPPORTED, span, "a range designator is supported only with a constant value");
            return false;
        };
        let total = self.range_elements.saturating_add(copies.saturating_mul(nodes));
        if total > MAX_RANGE_ELEMENTS {
            let message = format!("range designators initialize more than {MAX_RANGE_ELEMENTS} elements");
            self.report(&rules::LIMIT_EXCEEDED, span, message);
            return false;
        }
        *self.range_elements = total;
        true
    }

    /// How many nodes a tree has, if all its values are constant.
    fn constant_node_count(&self, tree: &Tree) -> Option<u64> {
        match *tree {
            Tree::Value(value) => (self.ty(value).is_error() || self.evaluator().value(value).is_some()).then_some(1),
            _ => tree.children().try_fold(1, |count, (_, child)| Some(count + self.constant_node_count(child)?)),
        }
    }

    /// The subobject of `ty` that a list of designators denotes.
    fn designation(&mut self, mut ty: Type, designators: List<Designator>) -> Option<Cursor> {
        let mut cursor = Cursor::default();
        for &designator in &self.ast.designators[designators] {
            let (span, message) = match (designator, self.kind(ty)) {
                (_, Kind::Error) => return None,
                (Designator::Member(name), Kind::Record(id)) => {
                    for member in self.member_path(id, name)? {
                        cursor.path.push(Step::new(ty, member.index));
                        ty = member.field.ty;
                    }
                    ty = self.forbid_flexible_array(ty, name.span);
                    continue;
                }
                (Designator::Index(first, last), Kind::Array(element, _)) => {
                    let first = self.designated_index(ty, first, 0)?;
                    let last = last.map_or(Some(first), |last| self.designated_index(ty, last, first))?;
                    cursor.path.push(Step { aggregate: ty, first, last });
                    ty = element;
                    continue;
                }
                (Designator::Member(name), _) => (name.span, "a member designator requires a struct or union type"),
                (Designator::Index(index, _), _) => {
                    (self.ast.exprs[index].span, "an array designator requires an array type")
                }
            };
            self.report(&rules::INVALID_INITIALIZER, span, format!("{message}, not {}", self.show(ty.unqualified())));
            return None;
        }
        (!ty.is_error()).then_some(cursor)
    }

    fn designated_index(&mut self, array: Type, index: ast::ExprId, min: u32) -> Option<u32> {
        let value = self.integer_constant(index, "an array designator")?;
        let end = subobject_count(array, self.types());
        if !(i128::from(min)..end.into()).contains(&value) {
            let message =
                format!("array designator {value} is out of range: it must be at least {min} and less than {end}");
            self.report(&rules::INVALID_INITIALIZER, self.ast.exprs[index].span, message);
            return None;
        }
        Some(value as u32)
    }

    fn tree_to_expr(&mut self, tree: &Tree, ty: Type, span: Span) -> ExprId {
        match *tree {
            Tree::Value(value) => return value,
            _ if ty.is_error() => return self.error_expr(span),
            _ => {}
        }
        let subobject = |(index, child)| {
            let ty = Step::new(ty, index).ty(self.types());
            Subobject { index, value: self.tree_to_expr(child, ty, span) }
        };
        let subobjects: SmallVec<[Subobject; 16]> = tree.children().map(subobject).collect();
        let subobjects = self.frame.body.subobjects.add(subobjects);
        self.add_expr(ExprKind::Aggregate(subobjects), ty.unqualified(), span)
    }
}
