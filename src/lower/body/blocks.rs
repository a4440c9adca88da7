//! Blocks, and enqueuing them as kernels.
//!
//! The value of a block is the generic address of its literal: its size and alignment, a pointer, and copies of what
//! it captures. The pointer is where clang keeps the block's function. Ours is null, since that function is always
//! known where it is needed, and SPIR-V has no function pointers.

use super::BodyBuilder;
use super::memory::Address;
use crate::base::List;
use crate::hir::{self, ExprId, Intrinsic};
use crate::ir::{self, Align, TypeKind, Value};
use crate::lower::builtins::Callee;
use crate::lower::functions::Entry;
use crate::lower::types::scalar_type;
use crate::source::Span;
use crate::target::Abi;
use crate::types::{Field, Kind, Layout, Space, Type};

/// The size, the alignment and the pointer.
const HEADER_MEMBERS: usize = 3;

struct Literal {
    ty: ir::Type,
    layout: Layout,
    /// Each with the index of its field.
    members: Vec<(Field, u32)>,
}

impl BodyBuilder<'_, '_> {
    fn literal_of(&mut self, block: &hir::Body) -> Literal {
        let captured = block.captures.iter().map(|&local| block.locals[local].ty.unqualified());
        // The pointer is never followed, so an integer of its size will do.
        let types = [Type::UINT, Type::UINT, Type::SIZE].into_iter().chain(captured);
        let member = |ty| Field { name: None, ty, offset: 0, align: self.types.align(ty), span: Span::NONE };
        let mut members: Vec<_> = types.map(member).collect();
        let layout = self.types.lay_out_fields(&mut members, false, 1);
        let lowered_struct = self.parent.struct_layout(&members, layout);
        let ty = self.parent.module.types.intern(TypeKind::Struct(lowered_struct.fields));
        Literal { ty, layout, members: members.into_iter().zip(lowered_struct.indices).collect() }
    }

    pub fn block_literal(&mut self, function: hir::FunctionId, captures: List<ExprId>) -> Value {
        let block = self.parent.unit.functions[function].body.as_deref();
        let Some(block) = block.filter(|_| !captures.is_empty()) else { return self.parent.empty_block().into() };
        let Literal { ty, layout, members } = self.literal_of(block);
        let literal = self.slot(ty, Align::new(layout.align));
        let header = [self.int32(layout.size as u32), self.int32(layout.align), self.parent.size_constant(0).into()];
        for (position, (member, field)) in members.into_iter().enumerate() {
            let address = self.field(literal, field, member.ty, member.offset);
            match position.checked_sub(HEADER_MEMBERS) {
                Some(capture) => self.initialize(address, member.ty, self.body.expr_lists[captures][capture]),
                None => self.store(address, member.ty, header[position]),
            }
        }
        let bytes = self.parent.generic_bytes_type();
        self.cast_pointer(literal.pointer, bytes)
    }

    /// Initializes the captured variables of the current block from its literal.
    pub fn receive_captures(&mut self, literal: Value) {
        let Literal { ty, layout, members } = self.literal_of(self.body);
        let pointer = self.parent.pointer_type(ty, Space::Generic);
        let literal = Address {
            pointer: self.cast_pointer(literal, pointer),
            space: Space::Generic,
            align: Align::new(layout.align),
        };
        for (&local, &(member, field)) in self.body.captures.iter().zip(&members[HEADER_MEMBERS..]) {
            let address = self.field(literal, field, member.ty, member.offset);
            if self.types.is_aggregate(member.ty) {
                self.bind_copy(local, address);
            } else {
                let value = self.load(address, member.ty);
                self.bind(local, value, true);
            }
        }
    }

    /// The arguments up to a block, then the block's kernel and literal; and the arguments that follow.
    fn kernel_arguments<'e>(&mut self, arguments: &'e [ExprId]) -> (Vec<Value>, &'e [ExprId]) {
        let is_block = |&id: &ExprId| matches!(self.types.kind(self.ty(id)), Kind::Block(_));
        let position = arguments.iter().position(is_block).expect("one argument is a block");
        if self.parent.options.target.abi != Abi::Spir {
            self.parent.report_unsupported(
                self.body.exprs[arguments[position]].span,
                "enqueuing or querying a block as a kernel",
            );
        }
        let function = self.parent.unit.block_function(self.body, arguments[position]).expect("every block is known");
        let mut values: Vec<_> = arguments[..position].iter().map(|&argument| self.argument(argument)).collect();
        let (kernel, bytes) = (self.parent.function(function, Entry::Launch), self.parent.generic_bytes_type());
        values.push(self.parent.cast_address(self.parent.module.functions[kernel].address, bytes).into());
        values.push(self.value(arguments[position]));
        (values, &arguments[position + 1..])
    }

    pub fn query_kernel(&mut self, intrinsic: Intrinsic, arguments: &[ExprId]) -> Value {
        let (values, _) = self.kernel_arguments(arguments);
        self.call_runtime(&format!("__{intrinsic}_impl"), Callee::Intrinsic(intrinsic), ir::Type::I32, &values)
    }

    pub fn enqueue(&mut self, arguments: &[ExprId]) -> Value {
        const RANGE: usize = 2;
        let (mut values, sizes) = self.kernel_arguments(arguments);
        let has_events = values.len() > 5;
        if !sizes.is_empty() {
            let (size, align) = (scalar_type(self.parent.size_scalar()), Align::new(self.types.address_size));
            let array = self.parent.array_type(size, sizes.len() as u64);
            let array = self.slot(array, align);
            let mut first = None;
            for (&size, index) in sizes.iter().zip(0..) {
                let element = self.field(array, index, Type::SIZE, u64::from(index * align.bytes()));
                self.initialize(element, Type::SIZE, size);
                first.get_or_insert(element.pointer);
            }
            values.extend([self.int32(sizes.len() as u32)].into_iter().chain(first));
        }
        let name = match (has_events, sizes.is_empty()) {
            (false, true) => "__enqueue_kernel_basic",
            (true, true) => "__enqueue_kernel_basic_events",
            (false, false) => "__enqueue_kernel_varargs",
            (true, false) => "__enqueue_kernel_events_varargs",
        };
        let mut declaration =
            self.runtime_function(name, Callee::Intrinsic(Intrinsic::EnqueueKernel), ir::Type::I32, &values);
        if !has_events && sizes.is_empty() {
            declaration.parameters[RANGE] = self.parent.parameter(self.ty(arguments[RANGE]));
        }
        self.call_declared(declaration, &values)
    }
}
