//! Lowers the body of one function.
//!
//! An expression is lowered as a value, as an lvalue, or as a branch condition. Structs, unions and
//! arrays are never values: they stay in memory and are copied with `llvm.memcpy`. Any other local is an SSA variable,
//! unless its address is taken or it is `volatile`. Operations on constants are folded, and the code that a constant
//! condition makes unreachable is skipped.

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
mod lvalues;
mod memory;
mod passing;
mod statements;
mod vectors;

use super::ModuleBuilder;
use super::abi::Passing;
use super::ssa::SsaBuilder;
use crate::base::Id;
use crate::hir::{self, ExprId, FunctionFlags, LocalFlags, LocalId};
use crate::ir::{self, BlockId, Op, Value, ValueKind};
use crate::options::Flags;
use crate::source::Span;
use crate::types::{Type, Types};
use lvalues::Storage;
use memory::Address;

pub struct BodyBuilder<'a, 'm> {
    parent: &'m mut ModuleBuilder<'a>,
    ssa: &'m mut SsaBuilder,
    types: &'a Types,
    body: &'a hir::Body,
    function: ir::FunctionId,
    result_type: Type,
    /// Where a struct or union is returned.
    result: Option<Address>,
    /// Each local gets its storage when it is first named.
    locals: Vec<Option<Storage>>,
    labels: Vec<BlockId>,
    break_target: Option<BlockId>,
    continue_target: Option<BlockId>,
    /// The fast-math flags that the options allow.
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
    /// Fills `ssa` with the code of `function`.
    pub(super) fn build(
        parent: &'m mut ModuleBuilder<'a>,
        ssa: &'m mut SsaBuilder,
        source: &'a hir::Function,
        body: &'a hir::Body,
        function: ir::FunctionId,
    ) {
        ssa.start(parent.is_for_analysis());
        let mut builder = Self {
            types: parent.types,
            body,
            function,
            result_type: parent.types.signature(source.signature).result,
            result: None,
            locals: vec![None; body.locals.len()],
            labels: body.labels.ids().map(|_| ssa.block()).collect(),
            break_target: None,
            continue_target: None,
            float_flags: float_flags(parent.options.flags, body.contracts),
            parent,
            ssa,
        };
        builder.mark_line(source.span);
        builder.receive_parameters(source.flags.contains(FunctionFlags::BLOCK));
        match builder.parent.prefix_of(source) {
            Some(count) => body.stmt_lists[body.statements][..count].iter().for_each(|&id| builder.statement(id)),
            None => builder.statements(body.statements),
        }
        builder.return_statement(None);
    }

    fn receive_parameters(&mut self, is_block: bool) {
        let mut count = 0;
        let mut next = || {
            count += 1;
            Value::parameter(count - 1)
        };
        if self.types.is_aggregate(self.result_type) {
            self.result = Some(match self.parent.passing(self.function, 0) {
                Passing::Coerce(coerced) => {
                    let slot = self.slot(coerced, self.full_align(self.result_type));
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
                let passing = self.parent.passing(self.function, slot);
                let copy = self.receive(self.types.canonical_unqualified(ty), passing, &mut next);
                let variable = &self.body.locals[local];
                let is_shared = matches!(self.parent.module.functions[self.function].role, ir::Role::Kernel(_));
                if copy.align.bytes() >= variable.align
                    && !(is_shared && variable.may_change() || matches!(passing, Passing::IndirectAliased(_)))
                {
                    self.locals[local.index()] = Some(Storage::Memory(copy));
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
    fn local(&mut self, id: LocalId) -> Storage {
        self.locals[id.index()].unwrap_or_else(|| self.new_local(id))
    }

    fn new_local(&mut self, id: LocalId) -> Storage {
        let local = &self.body.locals[id];
        let storage = if self.needs_memory(local) {
            let contents = self.parent.memory_type(local.ty);
            let outer = self.ssa.set_span(local.span);
            let slot = self.slot(contents, ir::Align::new(local.align));
            self.ssa.set_span(outer);
            Storage::Memory(slot)
        } else if let Some(constant) = local.constant.filter(|_| self.types.scalar(local.ty).is_some()) {
            // A constant keeps its value even where a jump has passed its declaration.
            Storage::Value(self.value(constant))
        } else {
            Storage::Variable(self.ssa.variable(self.parent.value_type(local.ty)))
        };
        *self.locals[id.index()].insert(storage)
    }

    /// Initializes a local. If it is never assigned and the initializer `dominates` every use, it needs no variable.
    fn bind(&mut self, id: LocalId, value: Value, dominates: bool) {
        let local = &self.body.locals[id];
        let stays = !local.flags.contains(LocalFlags::ASSIGNED) && !self.needs_memory(local);
        if stays && (dominates || value.constant().is_some()) {
            self.locals[id.index()] = Some(Storage::Value(value));
            return;
        }
        match self.local(id) {
            Storage::Value(_) => {}
            storage => self.write_storage(storage, local.ty, value),
        }
    }

    /// Starts a local aggregate as a copy of `source`.
    fn bind_copy(&mut self, id: LocalId, source: Address) {
        if let Storage::Memory(slot) = self.local(id) {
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
            ValueKind::Inst(inst) => self.ssa.insts[inst].ty,
            ValueKind::Constant(constant) => self.parent.module.constants.type_of(constant),
            ValueKind::Parameter(index) => self.parent.module.functions[self.function].parameters[index as usize].ty,
        }
    }

    /// The instruction that defines `value`.
    #[inline]
    fn definition(&self, value: Value) -> Option<Op> {
        Some(self.ssa.insts[value.inst()?].op)
    }

    /// The bits of a constant integer.
    #[inline]
    fn known_int(&self, value: Value) -> Option<u64> {
        self.parent.module.constants.int(value.constant()?)
    }

    #[inline]
    fn int32(&mut self, value: u32) -> Value {
        self.parent.int(ir::Type::I32, value.into()).into()
    }

    fn boolean(&mut self, holds: bool) -> Value {
        self.parent.int(ir::Type::I1, holds.into()).into()
    }

    /// A dummy value for a `void` expression.
    fn void_value(&mut self) -> Value {
        self.int32(0)
    }

    fn mark_line(&mut self, span: Span) {
        self.ssa.set_span(span);
        let sources = &self.parent.cx.sources;
        if self.parent.options.flags.contains(Flags::DEBUG_INFO)
            && let Some(range) = sources.locate(span)
        {
            let range = sources.as_written(range);
            let file = &sources[range.file];
            let index = file.line_index(range.bytes.start);
            let column = (range.bytes.start as u32 + 1).saturating_sub(file.line_starts()[index]);
            let (line, name) = sources.presumed_line(range.file, index);
            let path = name.map_or_else(|| file.path.to_string_lossy(), |name| (&**name).into());
            let (file, _) = self.parent.files.insert_full(self.parent.options.recorded_path(&path).into_owned());
            self.ssa.set_line(ir::Line { file: file as u32, line: line as u32, column });
        }
    }
}
