//! The checker: turns each syntax tree into [`hir`], and reports what is wrong with it.
//!
//! It makes one pass, item by item. Whatever cannot be checked gets `Type::ERROR`, and no rule speaks about an
//! operand of that type, so one slip draws one error. Built-ins are looked up only when no declaration has the name.

mod declaration;
mod expression;
mod frame;
pub mod index;
mod initializer;
mod optional;
mod pragmas;
mod report;
pub mod rules;
mod scope;
mod statement;
pub mod warnings;

pub use expression::intrinsic_requirement;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::declaration::Attributes;
use self::expression::Builtins;
use self::frame::Frame;
use self::pragmas::Pragmas;
use self::scope::{Entity, Scopes};
use crate::base::{Arena, Symbol};
use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::hir::{self, Evaluator, ExprId, ExprKind, FunctionId, GlobalId, StringId, TranslationUnit};
use crate::options::Options;
use crate::source::{Pos, Span};
use crate::syntax::ast::{Ast, Item};
use crate::target::Requirement;
use crate::types::{EnumId, Kind, RecordId, Space, Type, Types};

/// How deep expressions and statements may nest. Each term of a sum, and each `else if`, is one level.
pub const MAX_DEPTH: u32 = 40_000;
/// The size of the largest object, in bytes.
pub const MAX_OBJECT_SIZE: u64 = u32::MAX as u64;

/// What is known between one item and the next.
#[derive(Clone)]
pub struct Checker {
    options: Arc<Options>,
    unit: TranslationUnit,
    tables: Tables,
    frame: Frame,
}

#[derive(Clone, Default)]
struct Tables {
    names: Scopes<Entity>,
    tags: Scopes<Type>,
    /// The functions and variables with linkage, whichever scope declared them.
    functions: FxHashMap<Symbol, SmallVec<[FunctionId; 1]>>,
    variables: FxHashMap<Symbol, GlobalId>,
    /// The index of each member, or of the anonymous member that holds it.
    members: FxHashMap<(RecordId, Symbol), u32>,
    enumerators: FxHashMap<EnumId, Arc<[(Symbol, i128)]>>,
    /// The attributes that tags were given before their definitions.
    declared_tags: FxHashMap<Type, Attributes>,
    /// The structs and unions with a `const` member somewhere inside.
    read_only_records: FxHashSet<RecordId>,
    builtins: Builtins,
    /// The kind and type of numbers that have been read without a diagnostic.
    numbers: FxHashMap<Symbol, (ExprKind, Type)>,
    strings: FxHashMap<Arc<[u8]>, StringId>,
    /// Names that a syntax error may have kept from being declared at file scope.
    dropped: FxHashSet<Symbol>,
    /// How many unknown names have been given a spelling suggestion, each of which looks at every name.
    suggestions: u32,
    /// How many elements the ranges in initialisers have filled.
    range_elements: u64,
    pragmas: Pragmas,
    indexer: Option<Box<index::Indexer>>,
}

impl Checker {
    pub fn new(options: Arc<Options>, cx: &mut Context) -> Self {
        let mut types = Types::new(options.target.address_bits, &mut cx.names);
        types.short_pointer_size = options.target.near_address_bits / 8;
        types.has_nonzero_nulls = !options.target.nonzero_nulls.is_empty();
        if options.meets(Requirement::GENERIC_SPACE) {
            types.default_space = Space::Generic;
        }
        let unit = TranslationUnit {
            types,
            functions: Arena::default(),
            definitions: Vec::new(),
            globals: Arena::default(),
            strings: Arena::default(),
            builtins: Arena::default(),
            contracts_everywhere: true,
        };
        Self { options, unit, tables: Tables::default(), frame: Frame::default() }
    }

    pub fn check_item(&mut self, cx: &mut Context, ast: &Ast, item: Item) {
        self.sema(cx, ast).item(item);
    }

    /// Starts an [`index::Index`].
    pub fn keep_index(&mut self) {
        self.tables.indexer.get_or_insert_default();
    }

    pub fn index(&self) -> Option<&index::Index> {
        self.tables.indexer.as_deref().map(|indexer| &indexer.index)
    }

    /// What has been checked so far.
    pub fn unit(&self) -> &TranslationUnit {
        &self.unit
    }

    pub fn finish(mut self, cx: &mut Context) -> TranslationUnit {
        self.sema(cx, &Ast::default()).end_of_program();
        self.unit
    }

    fn sema<'a>(&'a mut self, cx: &'a mut Context, ast: &'a Ast) -> Sema<'a> {
        let Self { options, unit, tables, frame } = self;
        Sema {
            cx,
            ast,
            options,
            unit,
            tables,
            frame,
            outer: Vec::new(),
            depth: 0,
            unevaluated: 0,
            open_tags: Vec::new(),
            unknown: FxHashSet::default(),
            inner_pragmas: Vec::new(),
            reports: 0,
            muted: None,
        }
    }
}

/// The checker at work on one item.
struct Sema<'a> {
    cx: &'a mut Context,
    ast: &'a Ast,
    options: &'a Options,
    unit: &'a mut TranslationUnit,
    tables: &'a mut Tables,
    /// The function or block being checked. At program scope it holds only initialisers.
    frame: &'a mut Frame,
    /// The frames around the block being checked, outermost first.
    outer: Vec<Frame>,
    depth: u32,
    /// How many operands that are never run, as of `sizeof`, are open.
    unevaluated: u32,
    /// The structs, unions and enums that are being defined.
    open_tags: Vec<Type>,
    /// What holds after each pragma that stands inside this item.
    inner_pragmas: Vec<(Pos, Pragmas)>,
    /// How many diagnostics this item has drawn, shown or not.
    reports: u32,
    /// The undeclared names that this item has reported.
    unknown: FxHashSet<Symbol>,
    /// The last diagnostic that was held back.
    muted: Option<Box<Diagnostic>>,
}

impl Sema<'_> {
    fn item(&mut self, item: Item) {
        if !matches!(item, Item::Function { .. }) {
            self.tables.dropped.extend(&self.ast.dropped_names);
        }
        self.enter_pragmas();
        match item {
            Item::Declaration(declaration) => self.declaration(declaration),
            Item::Function { specifiers, declarator, attributes, body } => {
                self.function_definition(specifiers, declarator, attributes, body);
            }
            Item::Empty => {}
        }
        self.frame.clear();
        self.leave_pragmas();
    }

    /// Counts one level of nesting, or refuses it. The caller takes `depth` down again.
    #[inline]
    fn descend(&mut self, span: Span) -> bool {
        if self.depth >= MAX_DEPTH {
            self.too_deep(span);
            return false;
        }
        self.depth += 1;
        true
    }

    #[inline]
    fn push(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        self.frame.body.exprs.push(hir::Expr { kind, ty, span })
    }

    fn invalid(&mut self, span: Span) -> ExprId {
        self.push(ExprKind::Error, Type::ERROR, span)
    }

    #[inline]
    fn node(&self, id: ExprId) -> hir::Expr {
        self.frame.body.exprs[id]
    }

    #[inline]
    fn ty(&self, id: ExprId) -> Type {
        self.frame.body.exprs[id].ty
    }

    fn span(&self, id: ExprId) -> Span {
        self.frame.body.exprs[id].span
    }

    #[inline]
    fn types(&self) -> &Types {
        &self.unit.types
    }

    #[inline]
    fn kind(&self, ty: Type) -> Kind {
        self.unit.types.kind(ty)
    }

    fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { unit: self.unit, body: &self.frame.body }
    }
}
