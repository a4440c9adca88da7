//! Initialisers, with designators and elided braces.
//!
//! A cursor walks the object as C describes: it is the path of indices from the braces to the next part. A value
//! that does not fit an aggregate part steps into it. The values collect in a sparse tree, so that later ones can
//! replace earlier ones and the zeros cost nothing.

mod tree;

use smallvec::SmallVec;

use self::tree::Tree;
use super::expression::Purpose;
use super::{MAX_OBJECT_SIZE, Sema, rules, warnings};
use crate::base::List;
use crate::hir::{ExprId, ExprKind, StringId, Subobject};
use crate::source::Span;
use crate::syntax::ast::{self, Designator};
use crate::types::{Kind, Scalar, Type};

/// How many elements the ranges of one program may fill, as in `[0 ... 99] = 1`.
const MAX_RANGE_ELEMENTS: u64 = 1 << 22;

/// A part of an aggregate.
#[derive(Clone, Copy)]
struct Step {
    whole: Type,
    index: u32,
    /// The first index of a range that ends at `index`.
    first: u32,
}

impl Step {
    fn new(whole: Type, index: u32) -> Self {
        Self { whole, index, first: index }
    }
}

type Cursor = SmallVec<[Step; 4]>;

impl Sema<'_> {
    /// The initial value of an object, and the object's type with an open length filled in.
    pub(super) fn initializer(&mut self, ty: Type, value: ast::ExprId) -> (ExprId, Type) {
        let span = self.ast.exprs[value].span;
        let tree = match self.ast.exprs[value].kind {
            ast::ExprKind::Braces(items) => self.braces(ty, items, span),
            _ => {
                let value = self.expr(value);
                self.single(ty, value)
            }
        };
        let ty = match (self.kind(ty), &tree) {
            (Kind::Array(_, None), Tree::Value(_)) => Type::ERROR,
            (Kind::Array(element, None), _) => self.sized_array(element.qualified_as(ty), Some(tree.length()), span),
            _ => ty,
        };
        (self.flatten(&tree, ty, span), ty)
    }

    /// Checks an initialiser whose object is in error.
    pub(super) fn check_loosely(&mut self, value: ast::ExprId) {
        match self.ast.exprs[value].kind {
            ast::ExprKind::Braces(items) => {
                self.ast.expr_lists[items].iter().for_each(|&item| self.check_loosely(item))
            }
            ast::ExprKind::Designated(_, value) => self.check_loosely(value),
            _ => _ = self.expr(value),
        }
    }

    /// An object from one expression.
    fn single(&mut self, ty: Type, value: ExprId) -> Tree {
        if let Some(string) = self.string_for(ty, value) {
            return self.characters(ty, string, self.span(value));
        }
        if matches!(self.kind(ty), Kind::Array(..)) && !self.ty(value).is_error() {
            return Tree::Value(self.reject(
                &rules::INVALID_INITIALIZER,
                self.span(value),
                "an array's initialiser is a list in braces",
            ));
        }
        let value = self.read(value);
        Tree::Value(self.coerce(value, ty, Purpose::Initializer))
    }

    fn string_for(&self, ty: Type, value: ExprId) -> Option<StringId> {
        let ExprKind::String(string) = self.node(value).kind else { return None };
        self.holds_characters(ty).then_some(string)
    }

    fn holds_characters(&self, ty: Type) -> bool {
        let element = self.types().element(ty).map(|element| self.kind(element));
        matches!(element, Some(Kind::Scalar(Scalar::Char | Scalar::UChar)))
    }

    fn characters(&mut self, ty: Type, string: StringId, span: Span) -> Tree {
        let (bytes, room) = (self.unit.strings[string].clone(), self.part_count(ty));
        if bytes.len() as u64 > room {
            self.report(&warnings::EXCESS_INITIALIZERS, span, format!("this string is too long for {}", self.show(ty)));
        }
        let element = self.part_type(Step::new(ty, 0)).unqualified();
        let scalar = self.types().scalar(element).unwrap_or(Scalar::Char);
        let mut tree = Tree::Zero;
        for (index, &byte) in (0..room).zip(bytes.iter().chain(&[0])) {
            *tree.part_mut(index as u32) = Tree::Value(self.integer(scalar.wrap(byte.into()), element, span));
        }
        tree
    }

    fn braces(&mut self, ty: Type, items: List<ast::ExprId>, span: Span) -> Tree {
        let items = &self.ast.expr_lists[items];
        if ty.is_error() {
            items.iter().for_each(|&item| self.check_loosely(item));
            return Tree::Value(self.invalid(span));
        }
        let is_string = |&item: &ast::ExprId| matches!(self.bare(item).kind, ast::ExprKind::String(_));
        match items {
            _ if self.types().is_aggregate(ty)
                && !(items.first().is_some_and(is_string) && self.holds_characters(ty)) =>
            {
                self.aggregate(ty, items)
            }
            [] => Tree::Value(self.zero(ty, span)),
            _ if self.types().is_vector(ty) => Tree::Value(self.vector_from(ty, items, span)),
            [first, rest @ ..] => {
                self.excess(ty, rest);
                match self.ast.exprs[*first].kind {
                    ast::ExprKind::Braces(inner) => self.braces(ty, inner, span),
                    _ => {
                        let value = self.expr(*first);
                        self.single(ty, value)
                    }
                }
            }
        }
    }

    fn zero(&mut self, ty: Type, span: Span) -> ExprId {
        let zero = self.integer(0, Type::INT, span);
        self.coerce(zero, ty, Purpose::Initializer)
    }

    fn excess(&mut self, ty: Type, items: &[ast::ExprId]) {
        if let Some(&first) = items.first() {
            let message = format!("{} has no room for this, so it is ignored", self.show(ty.unqualified()));
            self.report(&warnings::EXCESS_INITIALIZERS, self.ast.exprs[first].span, message);
        }
        items.iter().for_each(|&item| self.check_loosely(item));
    }

    fn aggregate(&mut self, ty: Type, items: &[ast::ExprId]) -> Tree {
        let mut tree = Tree::Zero;
        let mut cursor = Cursor::from_iter((self.part_count(ty) > 0).then_some(Step::new(ty, 0)));
        let (mut is_lost, mut designated) = (false, 0);
        for (position, &item) in items.iter().enumerate() {
            let mut value = item;
            if let ast::ExprKind::Designated(designators, inner) = self.ast.exprs[item].kind {
                (cursor, value) = (self.designate(ty, designators).unwrap_or_default(), inner);
                (is_lost, designated) = (cursor.is_empty(), cursor.len());
            }
            if is_lost {
                self.check_loosely(value);
                continue;
            }
            // The first value too many ends the list, even if designators follow.
            if cursor.is_empty() {
                self.excess(ty, &items[position..]);
                break;
            }
            let (part, span) = (self.part(&mut cursor, value), self.ast.exprs[item].span);
            if changes_a_value(&tree, &cursor) {
                let error = self.report(
                    &rules::NOT_SUPPORTED,
                    span,
                    "clspir cannot change a part of what an earlier expression initialises",
                );
                error
                    .note("compilers differ on whether the other parts keep their values")
                    .help("assign the part afterwards");
            } else if self.can_repeat(&cursor, &part, span) && self.store(&mut tree, &cursor, part) {
                self.report(&warnings::INITIALIZER_OVERRIDES, span, "this replaces an earlier initialiser");
            }
            self.advance(&mut cursor);
            // A range takes all the values of the part that it designates, even if their braces are left out.
            if cursor.len() <= designated {
                cursor.iter_mut().for_each(|step| step.first = step.index);
                designated = 0;
            }
        }
        tree
    }

    /// Whether the ranges on the way to the cursor, if there are any, can be filled with `part`. Reports it if not.
    fn can_repeat(&mut self, cursor: &Cursor, part: &Tree, span: Span) -> bool {
        let copies =
            cursor.iter().fold(1u64, |copies, step| copies.saturating_mul(u64::from(step.index - step.first) + 1));
        if copies == 1 {
            return true;
        }
        let Some(size) = self.constant_size(part) else {
            self.report(&rules::NOT_SUPPORTED, span, "clspir fills a range only with a constant");
            return false;
        };
        let filled = self.tables.range_elements.saturating_add(copies.saturating_mul(size));
        if filled > MAX_RANGE_ELEMENTS {
            self.report(
                &rules::OVER_LIMIT,
                span,
                format!("the ranges in initialisers fill more than {MAX_RANGE_ELEMENTS} elements"),
            );
            return false;
        }
        self.tables.range_elements = filled;
        true
    }

    /// How many nodes a tree has, if all its values are constant.
    fn constant_size(&self, tree: &Tree) -> Option<u64> {
        match *tree {
            Tree::Value(value) => (self.ty(value).is_error() || self.evaluator().value(value).is_some()).then_some(1),
            _ => tree.parts().try_fold(1, |size, (_, part)| Some(size + self.constant_size(part)?)),
        }
    }

    /// The part at the cursor, which steps into aggregates until `value` fits.
    fn part(&mut self, cursor: &mut Cursor, value: ast::ExprId) -> Tree {
        let ast::Expr { kind, span } = self.ast.exprs[value];
        let mut ty = cursor.last().map_or(Type::ERROR, |&step| self.enter(self.part_type(step), span));
        if let ast::ExprKind::Braces(items) = kind {
            return self.braces(ty, items, span);
        }
        let value = self.expr(value);
        let fits = |sema: &Self, ty| {
            sema.string_for(ty, value).is_some()
                || (sema.types().record(ty).is_some() && sema.types().same(sema.ty(value), ty))
        };
        while self.types().is_aggregate(ty) && !fits(self, ty) && self.part_count(ty) > 0 {
            cursor.push(Step::new(ty, 0));
            ty = self.enter(self.part_type(Step::new(ty, 0)), span);
        }
        self.single(ty, value)
    }

    /// The type of a part that is about to get a value, or the error type if it has no room for any.
    fn enter(&mut self, part: Type, span: Span) -> Type {
        if !matches!(self.kind(part), Kind::Array(_, None)) {
            return part;
        }
        self.reject_type(&rules::INVALID_INITIALIZER, span, "an array member of open length cannot be initialised")
    }

    fn part_count(&self, whole: Type) -> u64 {
        match self.kind(whole) {
            Kind::Array(_, length) => length.map_or(MAX_OBJECT_SIZE, u64::from),
            Kind::Record(id) => self.types().records[id].fields.len() as u64,
            _ => 0,
        }
    }

    fn part_type(&self, step: Step) -> Type {
        match self.kind(step.whole) {
            Kind::Array(element, _) => element,
            Kind::Record(id) => self.types().records[id].fields[step.index as usize].ty,
            _ => Type::ERROR,
        }
    }

    fn is_union(&self, ty: Type) -> bool {
        self.types().record(ty).is_some_and(|record| record.is_union)
    }

    fn advance(&self, cursor: &mut Cursor) {
        while let Some(Step { whole, index, .. }) = cursor.pop() {
            if u64::from(index) + 1 < self.part_count(whole) && !self.is_union(whole) {
                return cursor.push(Step::new(whole, index + 1));
            }
        }
    }

    /// Puts `part` at `path`. Returns whether it replaces something.
    fn store(&self, tree: &mut Tree, path: &[Step], part: Tree) -> bool {
        let [step, rest @ ..] = path else { return !matches!(std::mem::replace(tree, part), Tree::Zero) };
        let mut replaces = self.is_union(step.whole) && tree.parts().any(|(index, _)| index != step.index);
        if replaces {
            *tree = Tree::Zero;
        }
        let mut put = |index, part| replaces |= self.store(tree.part_mut(index), rest, part);
        (step.first..step.index).for_each(|index| put(index, part.clone()));
        put(step.index, part);
        replaces
    }

    fn designate(&mut self, mut ty: Type, designators: List<Designator>) -> Option<Cursor> {
        let mut cursor = Cursor::new();
        for &designator in &self.ast.designators[designators] {
            match (designator, self.kind(ty)) {
                (_, Kind::Error) => return None,
                (Designator::Member(name), Kind::Record(id)) => {
                    for (index, inner) in self.member_path(id, name)? {
                        cursor.push(Step::new(std::mem::replace(&mut ty, inner), index));
                    }
                    ty = self.enter(ty, name.span);
                }
                (Designator::Index(from, to), Kind::Array(element, _)) => {
                    let first = self.designated_index(ty, from, 0)?;
                    let index = to.map_or(Some(first), |to| self.designated_index(ty, to, first))?;
                    cursor.push(Step { whole: std::mem::replace(&mut ty, element), index, first });
                }
                (Designator::Member(ast::Word { span, .. }), _) => return self.bad_designator(span, "members", ty),
                (Designator::Index(index, _), _) => {
                    return self.bad_designator(self.ast.exprs[index].span, "elements", ty);
                }
            }
        }
        (!ty.is_error()).then_some(cursor)
    }

    fn bad_designator(&mut self, span: Span, parts: &str, ty: Type) -> Option<Cursor> {
        self.report(&rules::INVALID_INITIALIZER, span, format!("{} has no {parts}", self.show(ty.unqualified())));
        None
    }

    fn designated_index(&mut self, array: Type, index: ast::ExprId, least: u32) -> Option<u32> {
        let (value, span) = (self.integer_constant(index, "a designator")?, self.ast.exprs[index].span);
        let allowed = i128::from(least)..self.part_count(array).into();
        if !allowed.contains(&value) {
            let message =
                format!("this index must be at least {} and less than {}, not {value}", allowed.start, allowed.end);
            self.report(&rules::INVALID_INITIALIZER, span, message);
            return None;
        }
        Some(value as u32)
    }

    fn flatten(&mut self, tree: &Tree, ty: Type, span: Span) -> ExprId {
        match *tree {
            Tree::Value(value) => return value,
            _ if ty.is_error() => return self.invalid(span),
            _ => {}
        }
        let part =
            |(index, tree)| Subobject { index, value: self.flatten(tree, self.part_type(Step::new(ty, index)), span) };
        let parts: SmallVec<[Subobject; 16]> = tree.parts().map(part).collect();
        let parts = self.frame.body.subobjects.add(parts);
        self.push(ExprKind::Aggregate(parts), ty.unqualified(), span)
    }
}

/// Whether `path` leads into a struct or union that one expression gives as a whole.
fn changes_a_value(tree: &Tree, path: &[Step]) -> bool {
    match (tree, path) {
        (_, []) => false,
        (Tree::Value(_), _) => true,
        (_, [step, rest @ ..]) => {
            !rest.is_empty() && tree.parts_in(step.first..=step.index).any(|part| changes_a_value(part, rest))
        }
    }
}
