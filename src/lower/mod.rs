//! Lowers a checked translation unit to LLVM IR.
//!
//! Lowering starts from what other modules can see: kernels and, but for `--whole-program`, the other external
//! definitions. A function, variable, string or built-in is declared when reachable code first names it, and the bodies
//! of declared functions are lowered from a worklist, so unreachable definitions cost nothing. Each body is walked
//! once, into SSA form (see [`ssa`]).
//!
//! [`ModuleBuilder`] holds what functions share, and [`body::BodyBuilder`] walks one of them.

mod abi;
pub mod analysis;
mod body;
mod builtins;
mod constants;
mod functions;
mod globals;
mod kernels;
mod mangle;
mod metadata;
pub mod rules;
mod ssa;
mod symbols;
mod types;

pub use builtins::is_unpublished;
pub use constants::LARGEST_WITH_NULLS;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::base::OrderedSet;
use crate::context::Context;
use crate::diagnostic::Diagnostic;
use crate::hir::{self, FunctionFlags, Linkage, TranslationUnit};
use crate::ir;
use crate::options::Options;
use crate::source::Span;
use crate::target::{Dialect, Hints};
use crate::types::Types;
use functions::{Entry, PendingBody};

/// A case range with more values than this is tested by comparison.
pub const WIDEST_LISTED_RANGE: u64 = 16;

/// Lowers a translation unit that has no errors. Returns `None` after reporting what the target does not support.
pub fn lower(unit: &TranslationUnit, cx: &mut Context, options: &Options) -> Option<ir::Module> {
    let mut builder = ModuleBuilder::new(unit, cx, options);
    builder.declare_roots();
    builder.define_all();
    builder.complete_records();
    builder.infer_convergence();
    builder.module.allows_contraction = builder.allows_contraction();
    builder.add_metadata();
    let ModuleBuilder { module, errors, .. } = builder;
    let is_valid = errors.is_empty();
    for error in errors {
        cx.diagnostics.push(error);
    }
    is_valid.then_some(module)
}

struct ModuleBuilder<'a> {
    unit: &'a TranslationUnit,
    types: &'a Types,
    cx: &'a Context,
    options: &'a Options,
    module: ir::Module,
    errors: Vec<Diagnostic>,
    type_cache: types::Cache,
    symbols: symbols::Symbols,
    /// A cache of the small `i32` and `i64` constants, interleaved.
    small_ints: Vec<Option<ir::Constant>>,
    /// By function and [`Entry`].
    functions: Vec<[Option<ir::FunctionId>; 2]>,
    builtins: Vec<Option<ir::FunctionId>>,
    /// The ABI classification of each function that does not use [`abi::Passing::Default`] throughout.
    passings: FxHashMap<ir::FunctionId, Vec<abi::Passing>>,
    intrinsics: FxHashMap<(ir::Intrinsic, [ir::Type; 2]), ir::FunctionId>,
    globals: Vec<Option<ir::Constant>>,
    strings: Vec<Option<ir::Constant>>,
    /// The address of each constant that has no name in the source.
    literals: FxHashMap<(ir::Constant, ir::Align, ir::AddressSpace), ir::Constant>,
    /// The functions that still need their bodies.
    pending_bodies: VecDeque<PendingBody>,
    /// The variables whose initializers still lack the addresses in them.
    pending_initializers: Vec<(hir::GlobalId, ir::GlobalId)>,
    /// Whether constants get `undef` in place of an address.
    omits_addresses: bool,
    /// The edges of the call graph, from callee to caller.
    calls: Vec<(u32, ir::FunctionId)>,
    /// The extensions and optional features in use, as SPIR names them.
    used: OrderedSet<&'static str>,
    files: OrderedSet<String>,
    /// Present when lowering for the analyses.
    selection: Option<analysis::Selection<'a>>,
    /// See [`analysis::AnalysisModule::probe`].
    probe: Option<ir::FunctionId>,
}

impl<'a> ModuleBuilder<'a> {
    fn new(unit: &'a TranslationUnit, cx: &'a Context, options: &'a Options) -> Self {
        let module = ir::Module {
            triple: options.target.triple.to_owned(),
            data_layout: options.target.data_layout.to_owned(),
            address_bits: options.target.address_bits,
            language_version: options.version.number(),
            ..ir::Module::default()
        };
        Self {
            unit,
            types: &unit.types,
            cx,
            options,
            module,
            errors: Vec::new(),
            type_cache: types::Cache::default(),
            symbols: symbols::Symbols::default(),
            small_ints: Vec::new(),
            functions: vec![[None; 2]; unit.functions.len()],
            builtins: vec![None; unit.builtins.len()],
            passings: FxHashMap::default(),
            intrinsics: FxHashMap::default(),
            globals: vec![None; unit.globals.len()],
            strings: vec![None; unit.strings.len()],
            literals: FxHashMap::default(),
            pending_bodies: VecDeque::new(),
            pending_initializers: Vec::new(),
            omits_addresses: false,
            calls: Vec::new(),
            used: OrderedSet::default(),
            files: OrderedSet::default(),
            selection: None,
            probe: None,
        }
    }

    fn is_for_analysis(&self) -> bool {
        self.selection.is_some()
    }

    fn is_khronos(&self) -> bool {
        self.options.dialect == Dialect::Khronos
    }

    fn hints(&self) -> Hints {
        let device = self.options.device.as_ref().filter(|_| !self.is_for_analysis());
        device.map_or(Hints::NONE, |device| device.driver.hints)
    }

    /// Reports valid source that a GPU target does not support.
    #[cold]
    fn report_unsupported(&mut self, span: Span, what: &str) {
        let message = format!("{what} is not supported on the target `{}`", self.options.target.name);
        self.errors.push(Diagnostic::new(&rules::NOT_FOR_GPU, span, message));
    }

    /// Whether other modules may refer to a definition with this linkage.
    fn is_exported(&self, linkage: Linkage, is_kept: bool) -> bool {
        linkage == Linkage::External && (is_kept || !self.options.is_whole_program)
    }

    fn declare_roots(&mut self) {
        let unit = self.unit;
        for (id, function) in unit.functions.iter().filter(|(_, function)| function.body.is_some()) {
            let is_kept = function.flags.contains(FunctionFlags::KEEP);
            if function.is_kernel() {
                self.function(id, Entry::Launch);
            } else if is_kept || self.is_exported(function.linkage, is_kept) {
                self.function(id, Entry::Call);
            }
        }
        for (id, global) in unit.globals.iter() {
            // Where a sampler is an object, every use makes its own from the constant.
            let has_storage = self.is_khronos() || !self.types.is_sampler(global.ty);
            let is_root = global.is_kept || self.is_exported(global.linkage, global.is_kept);
            if global.is_defined && is_root && has_storage {
                self.global(id);
            }
        }
    }

    fn define_all(&mut self) {
        let mut ssa = ssa::SsaBuilder::default();
        loop {
            if let Some(pending) = self.pending_bodies.pop_front() {
                self.define(pending, &mut ssa);
            } else if let Some((source, global)) = self.pending_initializers.pop() {
                self.module.globals[global].initializer = self.initializer(&self.unit.globals[source]);
            } else {
                return;
            }
        }
    }
}

/// The entry at `index` of a table that grows on demand.
#[inline]
fn entry<T: Clone + Default>(table: &mut Vec<T>, index: usize) -> &mut T {
    if index >= table.len() {
        table.resize(index + 1, T::default());
    }
    &mut table[index]
}
