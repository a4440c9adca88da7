//! Semantic analysis: checks each external declaration, and builds its typed tree in [`hir`].
//!
//! There is one pass, in source order. An expression or type that cannot be checked gets `Type::ERROR`, and no rule
//! applies to an operand of that type, so one mistake gives one error.
//!
//! [`Sema`] holds the rules of the language, in `declaration`, `expression`, `initializer`, `statement` and `features`,
//! with their shared helpers in `diagnose`. The other modules each own one piece of state, and know nothing of `Sema`:
//!
//! | Module | State |
//! |---|---|
//! | `scope` | What each identifier means here. |
//! | `linkage` | The functions and variables with linkage, and the overload sets. |
//! | `tags` | The members and enumerators of structs, unions and enums. |
//! | `builtins` | The built-ins that have been looked up so far. |
//! | `frame` | The function being checked. |
//! | `pragmas` | The pragmas in force. |
//! | `reporter` | What has been reported, so that follow-on errors are left out. |
//! | `index` | The references to names, for the editor. |
//! | `warnings` | None: it reads the tree and reports, and cannot change the result. |
//!
//! Comments cite ISO/IEC 9899:1999 as "C99", and the unified OpenCL C specification as "OpenCL C".

mod builtins;
mod declaration;
mod diagnose;
mod expression;
mod features;
mod frame;
pub mod index;
mod initializer;
mod linkage;
mod pragmas;
mod reporter;
pub mod rules;
mod scope;
mod statement;
mod tags;
pub mod warnings;

pub use expression::intrinsic_requirement;

use std::sync::Arc;

use self::builtins::Builtins;
use self::expression::{LiteralCache, ResolutionCache};
use self::frame::Frame;
use self::index::{Index, Indexer};
use self::linkage::LinkedNames;
use self::pragmas::Pragmas;
use self::reporter::{Recovery, Reporter};
use self::scope::{Entity, Scopes};
use self::tags::Tags;
use self::warnings::Warnings;
use crate::base::{Arena, Interner};
use crate::context::Context;
use crate::hir::{self, Evaluator, ExprId, ExprKind, TranslationUnit};
use crate::options::Options;
use crate::source::{SourceMap, Span};
use crate::syntax::ast::{Ast, Ident, Item};
use crate::target::Requirement;
use crate::types::{Kind, Space, Type, Types};

/// How deep expressions and statements may nest. Each term of a sum, and each `else if`, is one level.
pub const MAX_DEPTH: u32 = 40_000;
/// The size of the largest object, in bytes.
pub const MAX_OBJECT_SIZE: u64 = u32::MAX as u64;

/// The state of semantic analysis between two external declarations. A clone resumes from the same point.
#[derive(Clone)]
pub struct Checker {
    options: Arc<Options>,
    unit: TranslationUnit,
    scopes: Scopes,
    linked: LinkedNames,
    tags: Tags,
    builtins: Builtins,
    resolutions: ResolutionCache,
    literals: LiteralCache,
    pragmas: Pragmas,
    recovery: Recovery,
    indexer: Indexer,
    frame: Frame,
    range_elements: u64,
}

impl Checker {
    pub fn new(options: Arc<Options>, cx: &mut Context) -> Self {
        let mut types = Types::new(options.target.address_bits, &mut cx.names);
        types.short_pointer_size = options.target.short_pointer_bits / 8;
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
        Self {
            options,
            unit,
            scopes: Scopes::default(),
            linked: LinkedNames::default(),
            tags: Tags::default(),
            builtins: Builtins::default(),
            resolutions: ResolutionCache::default(),
            literals: LiteralCache::default(),
            pragmas: Pragmas::default(),
            recovery: Recovery::default(),
            indexer: Indexer::default(),
            frame: Frame::default(),
            range_elements: 0,
        }
    }

    /// Checks the next external declaration (C99 6.9).
    pub fn check_item(&mut self, cx: &mut Context, ast: &Ast, item: Item) {
        self.pragmas.begin_item(&ast.pragmas, &cx.names);
        if !matches!(item, Item::Function { .. }) {
            self.recovery.drop_at_program_scope(&ast.dropped_names);
        }
        let mut sema = self.sema(cx, ast);
        match item {
            Item::Declaration(declaration) => sema.declaration(declaration),
            Item::Function { specifiers, declarator, attributes, body } => {
                sema.function_definition(specifiers, declarator, attributes, body);
            }
            Item::Empty => {}
        }
        self.frame.clear();
        self.pragmas.end_item();
    }

    /// Records an [`Index`] from here on.
    pub fn keep_index(&mut self) {
        self.indexer.enable();
    }

    pub fn index(&self) -> Option<&Index> {
        self.indexer.index()
    }

    /// What has been checked so far.
    pub fn unit(&self) -> &TranslationUnit {
        &self.unit
    }

    pub fn into_unit(self) -> TranslationUnit {
        self.unit
    }

    pub fn finish(mut self, cx: &mut Context) -> TranslationUnit {
        self.sema(cx, &Ast::default()).end_of_translation_unit();
        self.unit
    }

    fn sema<'a>(&'a mut self, cx: &'a mut Context, ast: &'a Ast) -> Sema<'a> {
        Sema {
            ast,
            options: &self.options,
            sources: &cx.sources,
            names: &mut cx.names,
            unit: &mut self.unit,
            scopes: &mut self.scopes,
            linked: &mut self.linked,
            tags: &mut self.tags,
            builtins: &mut self.builtins,
            resolutions: &mut self.resolutions,
            literals: &mut self.literals,
            pragmas: &self.pragmas,
            indexer: &mut self.indexer,
            reporter: Reporter::new(&mut cx.diagnostics, &cx.sources, ast, &mut self.recovery),
            frame: &mut self.frame,
            outer_frames: Vec::new(),
            nesting: 0,
            unevaluated_operands: 0,
            range_elements: &mut self.range_elements,
        }
    }
}

/// A [`Checker`] applied to one external declaration.
struct Sema<'a> {
    ast: &'a Ast,
    options: &'a Options,
    sources: &'a SourceMap,
    names: &'a mut Interner,
    unit: &'a mut TranslationUnit,
    scopes: &'a mut Scopes,
    linked: &'a mut LinkedNames,
    tags: &'a mut Tags,
    builtins: &'a mut Builtins,
    resolutions: &'a mut ResolutionCache,
    literals: &'a mut LiteralCache,
    pragmas: &'a Pragmas,
    indexer: &'a mut Indexer,
    reporter: Reporter<'a>,
    /// The function or block literal being checked. At program scope it holds only initializers.
    frame: &'a mut Frame,
    /// The frames around the block literal being checked, outermost first.
    outer_frames: Vec<Frame>,
    /// How many expressions and statements enclose the current one.
    nesting: u32,
    /// How many operands of `sizeof` and the like enclose the current expression.
    unevaluated_operands: u32,
    /// How many elements the range designators of the translation unit have initialized.
    range_elements: &'a mut u64,
}

impl<'a> Sema<'a> {
    /// Enters one level of nesting, unless that exceeds the limit. The caller decrements `nesting` afterwards.
    #[inline]
    fn enter_nested(&mut self, span: Span) -> bool {
        if self.nesting >= MAX_DEPTH {
            self.reporter.nesting_limit(span);
            return false;
        }
        self.nesting += 1;
        true
    }

    fn in_scope<R>(&mut self, check: impl FnOnce(&mut Self) -> R) -> R {
        self.scopes.open();
        let result = check(self);
        self.scopes.close();
        self.indexer.scope_closed(self.scopes);
        result
    }

    /// Declares an ordinary identifier in the innermost scope.
    fn declare(&mut self, name: Ident, entity: Entity) {
        self.scopes.ordinary.bind(name, entity);
        self.index_identifier(name);
    }

    #[inline(always)]
    fn index_identifier(&mut self, name: Ident) {
        self.indexer.identifier(name, self.scopes, &self.outer_frames, self.frame);
    }

    #[inline]
    fn warnings(&mut self) -> Warnings<'_, 'a> {
        Warnings {
            ast: self.ast,
            options: self.options,
            sources: self.sources,
            names: self.names,
            unit: self.unit,
            body: &self.frame.body,
            is_evaluated: self.unevaluated_operands == 0,
            reporter: &mut self.reporter,
        }
    }

    #[inline(always)]
    fn add_expr(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        self.frame.body.exprs.push(hir::Expr { kind, ty, span })
    }

    /// Stands for an expression whose error has been reported.
    fn error_expr(&mut self, span: Span) -> ExprId {
        self.add_expr(ExprKind::Error, Type::ERROR, span)
    }

    #[inline]
    fn expr(&self, id: ExprId) -> hir::Expr {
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
