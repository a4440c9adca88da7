//! Decides whether `check` must run the back end to reach the verdict of `build`.
//!
//! Lowering and the SPIR-V writer refuse a few constructs, and only where the code is reachable. This filter looks for
//! those constructs anywhere, and errs only on the side of finding one. Ordinary sources have none. A debug build
//! asserts that it has found something whenever the back end reports an error.

use crate::base::Interner;
use crate::emit::spirv::{MAX_PARAMETERS, is_addressing_mode_known, is_vector_size_supported};
use crate::hir::{self, Body, Conversion, Expr, ExprKind, FunctionFlags, Intrinsic, Linkage, TranslationUnit, Value};
use crate::ir::builtin::{Operation, WorkItem};
use crate::lower::{LARGEST_WITH_NULLS, WIDEST_LISTED_RANGE, is_unpublished};
use crate::options::Options;
use crate::target::{Abi, Format, Runtime};
use crate::types::{Kind, Opaque, Type, Types};

/// A SPIR-V instruction has at most 65,535 words, and an entry of a list takes up to three. Shorter lists always fit.
const LONG_LIST: usize = 16_000;

/// It sees each body once, as it is checked, so compilations that share a header share that work.
#[derive(Clone, Default)]
pub struct Prefilter {
    /// How many of the translation unit's definitions have been scanned.
    scanned: usize,
    /// How many braced initializers they have. Each may become a variable.
    initializers: usize,
    has_match: bool,
}

impl Prefilter {
    pub fn scan_new_bodies(&mut self, unit: &TranslationUnit, options: &Options) {
        let scan = Scan { unit, types: &unit.types, options };
        for &id in &unit.definitions[self.scanned..] {
            let Some(body) = unit.functions[id].body.as_deref() else { continue };
            self.has_match = self.has_match
                || scan.lowering_may_refuse(body)
                || scan.is_spirv() && scan.spirv_may_refuse(body, &mut self.initializers);
        }
        self.scanned = unit.definitions.len();
    }

    /// Whether the back end may report an error for a valid translation unit.
    pub fn may_fail(mut self, unit: &TranslationUnit, names: &Interner, options: &Options) -> bool {
        self.scan_new_bodies(unit, options);
        let scan = Scan { unit, types: &unit.types, options };
        // An entry point lists the variables that it uses.
        let variables = unit.globals.len() + unit.strings.len() + self.initializers;
        self.has_match
            || scan.lowering_may_refuse_declarations(names)
            || scan.is_spirv() && (variables > LONG_LIST || scan.spirv_may_refuse_declarations(names))
    }
}

struct Scan<'a> {
    unit: &'a TranslationUnit,
    types: &'a Types,
    options: &'a Options,
}

impl Scan<'_> {
    fn is_spirv(&self) -> bool {
        self.options.target.format == Format::SpirV
    }

    fn lowering_may_refuse(&self, body: &Body) -> bool {
        let is_refused = |expr: &Expr| {
            let ExprKind::Intrinsic(intrinsic, arguments) = expr.kind else { return false };
            match intrinsic.operation() {
                Operation::Printf => {
                    self.options.runtime == Runtime::Hip
                        || body.expr_lists[arguments].iter().any(|&id| self.types.is_aggregate(body.exprs[id].ty))
                }
                Operation::Enqueue(_) => self.options.target.abi != Abi::Spir,
                _ => intrinsic == Intrinsic::Trap && self.is_spirv(),
            }
        };
        !body.asms.is_empty()
            || body.exprs.values().iter().any(is_refused)
            || self.may_hold_too_many_nulls(body.locals.values().iter().map(|local| local.ty))
    }

    fn may_hold_too_many_nulls(&self, mut objects: impl Iterator<Item = Type>) -> bool {
        self.types.has_nonzero_nulls && objects.any(|ty| self.types.size(ty) > LARGEST_WITH_NULLS)
    }

    fn lowering_may_refuse_declarations(&self, names: &Interner) -> bool {
        // These may clash with the symbol of a built-in, of an overload or of a block.
        let is_reserved = |name: &str| name.starts_with("_Z") || name.starts_with("__") || name == "printf";
        let function_may_fail = |function: &hir::Function| {
            let is_visible = function.linkage == Linkage::External || function.body.is_none();
            let is_renamed = function.label.is_some() || function.flags.contains(FunctionFlags::OVERLOADABLE);
            (is_visible || function.is_kernel()) && (is_renamed || is_reserved(&names[function.name]))
                || function.is_kernel() && function.body.is_none()
                || self.types.signature(function.signature).is_variadic
        };
        let global_may_fail = |global: &hir::Global| {
            global.label.is_some() || global.linkage != Linkage::Internal && is_reserved(&names[global.name])
        };
        let globals = self.unit.globals.values();
        self.unit.functions.values().iter().any(function_may_fail)
            || globals.iter().any(global_may_fail)
            || self.may_hold_too_many_nulls(globals.iter().map(|global| global.ty))
            || self.unit.builtins.values().iter().any(|builtin| is_unpublished(builtin, self.options))
    }

    fn spirv_may_refuse(&self, body: &Body, initializers: &mut usize) -> bool {
        // Each may add an entry to a phi.
        let mut branches = body.stmts.len();
        let is_refused = |expr: &Expr| match expr.kind {
            ExprKind::Int(bits) => self.types.is_sampler(expr.ty) && !is_addressing_mode_known(bits.get()),
            ExprKind::Convert(Conversion::Sampler, operand) => {
                !matches!(body.exprs[operand].kind, ExprKind::Int(bits) if is_addressing_mode_known(bits.get()))
            }
            ExprKind::Intrinsic(_, arguments) => arguments.len() > LONG_LIST,
            kind => {
                branches += usize::from(matches!(kind, ExprKind::Binary(op, ..) if op.is_logical()));
                *initializers += usize::from(matches!(kind, ExprKind::Aggregate(_)));
                self.spirv_may_lack(expr.ty)
            }
        };
        body.exprs.values().iter().any(is_refused)
            || branches + body.labels.len() * WIDEST_LISTED_RANGE as usize > LONG_LIST
            || body.parameters.len() >= MAX_PARAMETERS - 1
            || body.locals.values().iter().any(|local| self.spirv_may_lack(local.ty))
    }

    fn spirv_may_refuse_declarations(&self, names: &Interner) -> bool {
        // The latest version that any built-in or attribute needs is 1.3.
        let is_old = self.options.spirv_minor.is_some_and(|minor| minor < 3);
        let function_may_fail = |function: &hir::Function| {
            let signature = self.types.signature(function.signature);
            // A result in memory and a block's literal are parameters too.
            signature.parameters.len() >= MAX_PARAMETERS - 1
                || signature.parameters.iter().chain([&signature.result]).any(|&ty| self.spirv_may_lack(ty))
                || names[function.name].len() > LONG_LIST
                || is_old && function.kernel_attributes.sub_group_size.is_some()
        };
        let global_may_fail = |global: &hir::Global| {
            let initializer_may_fail = match global.initializer.as_deref() {
                Some(&Value::Int(bits)) if self.types.is_sampler(global.ty) => !is_addressing_mode_known(bits),
                _ if self.types.is_sampler(global.ty) => true,
                // An address may lead back to the variable, and an opaque value needs a cast.
                Some(value) => value.holds_address() || self.is_opaque(global.ty),
                None => false,
            };
            initializer_may_fail || self.spirv_may_lack(global.ty) || names[global.name].len() > LONG_LIST
        };
        let member_may_fail =
            |ty| self.spirv_may_lack(ty) || self.is_opaque(ty) || matches!(self.types.kind(ty), Kind::Array(_, None));
        self.unit.functions.values().iter().any(function_may_fail)
            || self.unit.globals.values().iter().any(global_may_fail)
            || self.types.records.values().iter().any(|record| {
                record.fields.len() > LONG_LIST || record.fields.iter().any(|member| member_may_fail(member.ty))
            })
            || is_old && self.unit.builtins.values().iter().any(|builtin| may_need_spirv_1_3(builtin.operation))
    }

    /// Whether SPIR-V may have no form for a type or its constants. The members of records are scanned on their own.
    fn spirv_may_lack(&self, ty: Type) -> bool {
        use Opaque::{DeviceEvent, Event, Queue, ReserveId, Sampler};
        match self.types.kind(ty) {
            Kind::Vector(_, size) => !is_vector_size_supported(size),
            Kind::Pointer(pointee) => self.spirv_may_lack(pointee),
            Kind::Array(element, length) => {
                length.is_some_and(|length| length == 0 || length as usize > LONG_LIST) || self.spirv_may_lack(element)
            }
            Kind::Opaque(opaque) => !matches!(opaque, Sampler | Event | DeviceEvent | Queue | ReserveId),
            _ => false,
        }
    }

    fn is_opaque(&self, ty: Type) -> bool {
        matches!(self.types.kind(self.types.innermost(ty)), Kind::Opaque(_))
    }
}

fn may_need_spirv_1_3(operation: Operation) -> bool {
    use WorkItem::{SubGroupEqMask, SubGroupGeMask, SubGroupGtMask, SubGroupLeMask, SubGroupLtMask};
    matches!(
        operation,
        Operation::Collective(..)
            | Operation::NonUniformReduction(..)
            | Operation::WorkItem(SubGroupEqMask | SubGroupGeMask | SubGroupGtMask | SubGroupLeMask | SubGroupLtMask)
    )
}
