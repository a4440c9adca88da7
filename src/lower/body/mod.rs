//! Lowers the body of one function.
//!
//! An expression is lowered for its value, for the place that it designates, or as a branch. Structs, unions and
//! arrays are never values: they stay in memory and are copied from place to place. Any other local is an SSA variable,
//! unless its address is taken or it is `volatile`. Operations on constants are folded, and the code that a constant
//! condition cuts off is skipped.

mod analysis;
mod arithmetic;
mod asm;
mod blocks;
mod calls;
mod conversions;
mod expressions;
mod hostcall;
mod initializers;
mod intrinsics;
mod memory;
mod passing;
mod places;
mod statements;
mod vectors;

use super::ModuleBuilder;
use super::abi::Passing;
use super::ssa::Draft;
use crate::base::Id;
use crate::hir::{self, ExprId, FunctionFlags, LocalFlags, LocalId};
use crate::ir::{self, BlockId, Op, Value, ValueKind};
use crate::options::Flags;
use crate::source::Span;
use crate::types::{Type, Types};
use memory::Address;
use places::Root;

pub struct BodyBuilder<'a, 'm> {
    unit: &'m mut ModuleBuilder<'a>,
    draft: &'m mut Draft,
    types: &'a Types,
    body: &'a hir::Body,
    function: ir::FunctionId,
    result_type: Type,
    /// Where a struct or union is returned.
    result: Option<Address>,
    /// Each local gets its storage when it is first named.
    locals: Vec<Option<Root>>,
    labels: Vec<BlockId>,
    break_target: Option<BlockId>,
    continue_target: Option<BlockId>,
    /// What the options let floating arithmetic assume.
    float_flags: ir::Flags,
}

fn float_flags(options: Flags, contracts: bool) -> ir::Flags {
    let mut flags = ir::Flags::empty();
    let is_unsafe = options.contains(Flags::UNSAFE_MATH_OPTIMIZATIONS);
    flags.set(ir::Flags::NNAN | ir::Flags::NINF, options.contains(Flags::FINITE_MATH_ONLY));
    flags.set(ir::Flags::NSZ, options.contains(Flags::NO_SIGNED_ZEROS));
    flags.set(ir::Flags::ARCP | ir::Flags::REASSOC, is_unsafe);
    flags.set(ir::Flags::CONTRACT, is_unsafe && contracts);
    flags
}

impl<'a, 'm> BodyBuilder<'a, 'm> {
    /// Fills `draft` with the code of `function`.
    pub(super) fn build(
        unit: &'m mut ModuleBuilder<'a>,
        draft: &'m mut Draft,
        source: &'a hir::Function,
        body: &'a hir::Body,
        function: ir::FunctionId,
    ) {
        draft.start(unit.is_for_analysis());
        let mut builder = Self {
            types: unit.types,
            body,
            function,
            result_type: unit.types.signature(source.signature).result,
            result: None,
            locals: vec![None; body.locals.len()],
            labels: body.labels.ids().map(|_| draft.block()).collect(),
            break_target: None,
            continue_target: None,
            float_flags: float_flags(unit.options.flags, body.contracts),
            unit,
            draft,
        };
        builder.mark_line(source.span);
        builder.receive_parameters(source.flags.contains(FunctionFlags::BLOCK));
        builder.statements(body.statements);
        builder.leave(None);
    }

    fn receive_parameters(&mut self, is_block: bool) {
        let mut count = 0;
        let mut next = || {
            count += 1;
            Value::parameter(count - 1)
        };
        if self.types.is_aggregate(self.result_type) {
            self.result = Some(match self.unit.passing(self.function, 0) {
                Passing::Whole(carrier) => {
                    let slot = self.slot(carrier, self.full_align(self.result_type));
                    self.retyped(slot, self.result_type)
                }
                passing => self.receive(self.result_type, passing, &mut next),
            });
        }
        if is_block {
            self.receive_captures(next());
        }
        for (&local, slot) in self.body.parameters.iter().zip(1 + usize::from(is_block)..) {
            let ty = self.body.locals[local].ty;
            if self.types.is_aggregate(ty) {
                // The copy that the caller made is the variable, unless an attribute asks for more alignment.
                // PoCL gives a kernel one copy for all its work-items, so there it must not change.
                let passing = self.unit.passing(self.function, slot);
                let copy = self.receive(self.types.canonical_unqualified(ty), passing, &mut next);
                let hir::Local { align, flags, .. } = self.body.locals[local];
                let is_shared = matches!(self.unit.module.functions[self.function].role, ir::Role::Kernel(_));
                let may_change = flags.intersects(LocalFlags::ASSIGNED | LocalFlags::ADDRESS_TAKEN);
                if copy.align.bytes() >= align && !(is_shared && may_change || matches!(passing, Passing::Reference(_)))
                {
                    self.locals[local.index()] = Some(Root::Memory(copy));
                } else {
                    self.bind_copy(local, copy);
                }
            } else {
                self.bind(local, next(), true);
            }
        }
    }

    fn needs_memory(&self, local: &hir::Local) -> bool {
        local.flags.contains(LocalFlags::ADDRESS_TAKEN) || local.ty.is_volatile() || self.types.is_aggregate(local.ty)
    }

    #[inline]
    fn local(&mut self, id: LocalId) -> Root {
        self.locals[id.index()].unwrap_or_else(|| self.new_local(id))
    }

    fn new_local(&mut self, id: LocalId) -> Root {
        let local = &self.body.locals[id];
        let root = if self.needs_memory(local) {
            let contents = self.unit.memory_type(local.ty);
            let outer = self.draft.set_span(local.span);
            let slot = self.slot(contents, ir::Align::new(local.align));
            self.draft.set_span(outer);
            Root::Memory(slot)
        } else if let Some(constant) = local.constant.filter(|_| self.types.scalar(local.ty).is_some()) {
            // A constant keeps its value even where a jump has passed its declaration.
            Root::Value(self.value(constant))
        } else {
            Root::Variable(self.draft.variable(self.unit.value_type(local.ty)))
        };
        *self.locals[id.index()].insert(root)
    }

    /// Gives a local its first value. If that stays, and `dominates` every use, the local is just a name for it.
    fn bind(&mut self, id: LocalId, value: Value, dominates: bool) {
        let local = &self.body.locals[id];
        let stays = !local.flags.contains(LocalFlags::ASSIGNED) && !self.needs_memory(local);
        if stays && (dominates || value.constant().is_some()) {
            self.locals[id.index()] = Some(Root::Value(value));
            return;
        }
        match self.local(id) {
            Root::Value(_) => {}
            root => self.write_root(root, local.ty, value),
        }
    }

    /// Starts a local aggregate as a copy of `source`.
    fn bind_copy(&mut self, id: LocalId, source: Address) {
        if let Root::Memory(slot) = self.local(id) {
            self.copy(slot, source, self.types.size(self.body.locals[id].ty), false);
        }
    }

    #[inline]
    fn ty(&self, id: ExprId) -> Type {
        self.body.exprs[id].ty
    }

    #[inline]
    fn type_of(&self, value: Value) -> ir::Type {
        match value.kind() {
            ValueKind::Inst(inst) => self.draft.insts[inst].ty,
            ValueKind::Constant(constant) => self.unit.module.constants.type_of(constant),
            ValueKind::Parameter(index) => self.unit.module.functions[self.function].parameters[index as usize].ty,
        }
    }

    /// The instruction that made `value`.
    #[inline]
    fn origin(&self, value: Value) -> Option<Op> {
        Some(self.draft.insts[value.inst()?].op)
    }

    /// The bits of a constant integer.
    #[inline]
    fn known_int(&self, value: Value) -> Option<u64> {
        self.unit.module.constants.int(value.constant()?)
    }

    #[inline]
    fn int32(&mut self, value: u32) -> Value {
        self.unit.int(ir::Type::I32, value.into()).into()
    }

    fn boolean(&mut self, holds: bool) -> Value {
        self.unit.int(ir::Type::I1, holds.into()).into()
    }

    /// What stands for the value of a `void` expression.
    fn nothing(&mut self) -> Value {
        self.int32(0)
    }

    fn mark_line(&mut self, span: Span) {
        self.draft.set_span(span);
        let sources = &self.unit.cx.sources;
        if self.unit.options.flags.contains(Flags::DEBUG_INFO)
            && let Some(range) = sources.locate(span)
        {
            let file = &sources[range.file];
            let line = file.line_index(range.bytes.start);
            let column = (range.bytes.start as u32 + 1).saturating_sub(file.line_starts()[line]);
            let file = self
                .unit
                .files
                .insert_full(self.unit.options.recorded_path(&file.path.to_string_lossy()).into_owned())
                .0 as u32;
            self.draft.set_line(ir::Line { file, line: line as u32 + 1, column });
        }
    }
}
