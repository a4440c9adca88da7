//! Lowering for the analyses, which read the module and never write it out.
//!
//! Such a module differs from one that is built:
//!
//! - Only the selected functions get bodies, so others may have errors. A kernel is lowered as a plain function.
//! - Each instruction has a source span. That of an `alloca` is the variable's name in its declaration.
//! - A variable without an initializer is in memory, and its declaration stores `undef` to it.
//! - Parameters are passed as in SPIR on every target, and a vector in memory is accessed by component.
//! - A read of local memory is volatile, as it can race even if its value is not used.
//! - A large variable at program scope has no initializer.

use rustc_hash::FxHashMap;

use super::ModuleBuilder;
use super::functions::Entry;
use crate::base::Id;
use crate::context::Context;
use crate::hir::{self, TranslationUnit};
use crate::ir;
use crate::options::Options;

/// The size in bytes of the largest variable that keeps its initializer.
pub const LARGEST_INITIALIZER: u64 = 512;

/// What to lower.
#[derive(Clone, Copy)]
pub struct Selection<'a> {
    pub roots: &'a [hir::FunctionId],
    /// Whether a function that the roots reach gets its body. It must hold only for functions without errors.
    pub has_body: &'a dyn Fn(hir::FunctionId) -> bool,
    /// The functions of which only the first statements are lowered, with their number.
    pub prefixes: &'a [(hir::FunctionId, usize)],
    /// An expression whose value is passed to [`AnalysisModule::probe`] each time that it is evaluated.
    pub probe: Option<(hir::FunctionId, hir::ExprId)>,
}

impl ModuleBuilder<'_> {
    /// How many of the statements of a body are lowered, if not all.
    pub(super) fn prefix_of(&self, function: &hir::Function) -> Option<usize> {
        let mut prefixes = self.selection?.prefixes.iter();
        prefixes.find(|&&(id, _)| std::ptr::eq(&self.unit.functions[id], function)).map(|&(_, count)| count)
    }
}

/// A module, with the way back to the declarations of its functions and variables.
pub struct AnalysisModule {
    pub module: ir::Module,
    /// One for each of the selection's roots.
    pub roots: Vec<ir::FunctionId>,
    pub functions: FxHashMap<ir::FunctionId, hir::FunctionId>,
    pub globals: FxHashMap<ir::GlobalId, hir::GlobalId>,
    pub probe: Option<ir::FunctionId>,
}

/// What the target cannot express is not reported.
pub fn lower_for_analysis(
    unit: &TranslationUnit,
    cx: &Context,
    options: &Options,
    selection: Selection,
) -> AnalysisModule {
    let mut builder = ModuleBuilder::new(unit, cx, options);
    builder.selection = Some(selection);
    let roots = selection.roots.iter().map(|&root| builder.function(root, Entry::Call)).collect();
    builder.define_all();
    builder.complete_records();
    let ModuleBuilder { module, functions, globals, probe, .. } = builder;
    let function = |(source, entries): (usize, [Option<_>; 2])| Some((entries[Entry::Call as usize]?, Id::new(source)));
    let global = |(source, address): (usize, Option<_>)| Some((global_at(&module, address?)?, Id::new(source)));
    let functions = functions.into_iter().enumerate().filter_map(function).collect();
    let globals = globals.into_iter().enumerate().filter_map(global).collect();
    AnalysisModule { module, roots, functions, globals, probe }
}

fn global_at(module: &ir::Module, address: ir::Constant) -> Option<ir::GlobalId> {
    match module.constants[address] {
        ir::ConstantKind::Global(global) => Some(global),
        ir::ConstantKind::Cast(_, inner) => global_at(module, inner),
        _ => None,
    }
}
