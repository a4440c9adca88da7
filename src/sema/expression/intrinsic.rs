//! The built-ins whose types no list of overloads can give: printf, pipes, device enqueue and the like.

use super::Purpose;
use super::call::Call;
use crate::hir::{ExprId, ExprKind, Intrinsic};
use crate::sema::{Sema, rules};
use crate::source::Span;
use crate::target::{Requirement, Version};
use crate::types::{Access, Kind, Opaque, Qualifiers, Scalar, Space, Type};

/// What one argument must be.
#[derive(Clone, Copy)]
enum Slot {
    /// Anything that converts to this type.
    Value(Type),
    /// An integer, which is converted to this type.
    Integer(Type),
    Pipe(Option<Access>),
    /// A pointer to the packet type of the pipe in the first argument.
    Packet,
    Pointer,
    Range,
    /// A pointer to events, or null.
    Events,
    /// A block whose parameters are all `local void *`.
    Block,
}

const RESERVATION: Type = Type::opaque(Opaque::ReserveId);

impl Sema<'_> {
    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, mut call: Call) -> ExprId {
        let name = call.name;
        if !self.require(requirement(intrinsic), name.span, |sema| sema.quote(name.symbol))
            || call.arguments.iter().any(|&argument| self.ty(argument).is_error())
        {
            return self.invalid(call.span);
        }
        let (slots, result) = self.shape(intrinsic, &call);
        if intrinsic == Intrinsic::EnqueueKernel && slots.len() != call.arguments.len() {
            let message =
                format!("`enqueue_kernel` takes {} arguments here, not {}", slots.len(), call.arguments.len());
            let error = self.report(&rules::ARGUMENT_COUNT, name.span, message);
            error.note("it takes a queue, flags, a range, perhaps three arguments for events, a block, and a size for each of the block's parameters");
            return self.invalid(call.span);
        }
        if !self.require_arguments(&call, slots.len(), intrinsic == Intrinsic::Printf, Span::NONE) {
            return self.invalid(call.span);
        }
        for index in 0..call.arguments.len() {
            let argument = call.arguments[index];
            call.arguments[index] = match slots.get(index) {
                Some(&slot) => self.fill(slot, &call, index),
                None => self.variadic_argument(argument),
            };
            if self.ty(call.arguments[index]).is_error() {
                return self.invalid(call.span);
            }
        }
        let result = result.unwrap_or_else(|| self.result_from_pointer(intrinsic, &mut call));
        let arguments = self.frame.body.expr_lists.add(call.arguments);
        self.push(ExprKind::Intrinsic(intrinsic, arguments), result, call.span)
    }

    /// The arguments that the call should have, and the result unless the first argument decides it.
    fn shape(&mut self, intrinsic: Intrinsic, call: &Call) -> (Vec<Slot>, Option<Type>) {
        use Intrinsic::*;
        let reads = intrinsic.to_string().contains("read");
        let (pipe, uint) =
            (Slot::Pipe(Some(if reads { Access::ReadOnly } else { Access::WriteOnly })), Slot::Integer(Type::UINT));
        let (slots, result) = match intrinsic {
            Printf => {
                let format = self.unit.types.pointer(Type::CHAR.with(Qualifiers::CONST).in_space(Space::Constant));
                (vec![Slot::Value(format)], Type::INT)
            }
            ToGlobal | ToLocal | ToPrivate => return (vec![Slot::Pointer], None),
            Memcpy => return (vec![Slot::Pointer, Slot::Pointer, Slot::Value(Type::SIZE)], None),
            Memset => {
                return (vec![Slot::Pointer, Slot::Value(Type::scalar(Scalar::UChar)), Slot::Value(Type::SIZE)], None);
            }
            Unreachable | Trap => (vec![], Type::VOID),
            ReadPipe | WritePipe if call.arguments.len() <= 3 => (vec![pipe, Slot::Packet], Type::INT),
            ReadPipe | WritePipe => (vec![pipe, Slot::Value(RESERVATION), uint, Slot::Packet], Type::INT),
            ReserveReadPipe
            | ReserveWritePipe
            | WorkGroupReserveReadPipe
            | WorkGroupReserveWritePipe
            | SubGroupReserveReadPipe
            | SubGroupReserveWritePipe => (vec![pipe, uint], RESERVATION),
            CommitReadPipe
            | CommitWritePipe
            | WorkGroupCommitReadPipe
            | WorkGroupCommitWritePipe
            | SubGroupCommitReadPipe
            | SubGroupCommitWritePipe => (vec![pipe, Slot::Value(RESERVATION)], Type::VOID),
            GetPipeNumPackets | GetPipeMaxPackets => (vec![Slot::Pipe(None)], Type::UINT),
            GetKernelWorkGroupSize | GetKernelPreferredWorkGroupSizeMultiple => (vec![Slot::Block], Type::UINT),
            GetKernelSubGroupCountForNdrange | GetKernelMaxSubGroupSizeForNdrange => {
                (vec![Slot::Range, Slot::Block], Type::UINT)
            }
            EnqueueKernel => (self.enqueue_slots(call), Type::INT),
        };
        (slots, Some(result))
    }

    fn enqueue_slots(&self, call: &Call) -> Vec<Slot> {
        let block_at = |index: usize| match self.kind(self.ty(*call.arguments.get(index)?)) {
            Kind::Block(signature) => Some(self.types().signature(signature).parameters.len()),
            _ => None,
        };
        let mut slots = vec![Slot::Value(Type::opaque(Opaque::Queue)), Slot::Integer(Type::INT), Slot::Range];
        if block_at(slots.len()).is_none() && call.arguments.len() > 4 {
            slots.extend([Slot::Integer(Type::UINT), Slot::Events, Slot::Events]);
        }
        let sizes = block_at(slots.len()).unwrap_or(0);
        slots.push(Slot::Block);
        slots.extend(std::iter::repeat_n(Slot::Integer(Type::SIZE), sizes));
        slots
    }

    /// Converts an argument for its slot.
    fn fill(&mut self, slot: Slot, call: &Call, index: usize) -> ExprId {
        let argument = call.arguments[index];
        let (ty, purpose) = (self.ty(argument), Purpose::Argument(call.name.symbol, index));
        let wanted = match (slot, self.kind(ty)) {
            (Slot::Value(to), _) => return self.coerce(argument, to, purpose),
            (Slot::Integer(to), _) if self.types().is_integer(ty) => return self.numeric(argument, to),
            (Slot::Integer(_), _) => "an integer".to_owned(),
            (Slot::Pipe(wanted), Kind::Pipe(_, access)) if wanted.is_none_or(|wanted| wanted == access) => {
                return argument;
            }
            (Slot::Pipe(wanted), _) => wanted.map_or("a pipe".to_owned(), |access| format!("a `{access}` pipe")),
            (Slot::Packet, kind) => {
                let Kind::Pipe(packet, _) = self.kind(self.ty(call.arguments[0])) else { return argument };
                if matches!(kind, Kind::Pointer(pointee) if self.types().same(pointee, packet)) {
                    return argument;
                }
                format!("a pointer to {}", self.show(packet))
            }
            (Slot::Pointer, Kind::Pointer(_)) => return argument,
            (Slot::Pointer, _) => "a pointer".to_owned(),
            (Slot::Range, Kind::Record(id)) if self.types().records[id].name == self.cx.names.find(b"ndrange_t") => {
                return argument;
            }
            (Slot::Range, _) => "an `ndrange_t`".to_owned(),
            (Slot::Events, kind) => {
                let event = Type::opaque(Opaque::DeviceEvent);
                let events = self.unit.types.pointer(event.in_space(Space::Generic));
                if self.is_null(argument) {
                    return self.null(argument, events);
                }
                if matches!(kind, Kind::Pointer(pointee) if self.types().same(pointee, event)) {
                    return self.repointed(argument, events);
                }
                "a pointer to `clk_event_t`, or `NULL`".to_owned()
            }
            (Slot::Block, kind) => {
                let is_local = |&ty: &Type| {
                    self.types()
                        .pointee(ty)
                        .is_some_and(|to| self.types().is_void(to) && to.space() == Some(Space::Local))
                };
                if matches!(kind, Kind::Block(signature) if self.types().signature(signature).parameters.iter().all(is_local))
                {
                    return if self.known_block(argument).is_some() { argument } else { self.invalid(call.span) };
                }
                "a block whose parameters are all `local void *`".to_owned()
            }
        };
        let message = format!(
            "argument {} of {} must be {wanted}, not {}",
            index + 1,
            self.quote(call.name.symbol),
            self.show_type_of(argument)
        );
        self.reject(&rules::TYPE_MISMATCH, self.span(argument), message)
    }

    fn result_from_pointer(&mut self, intrinsic: Intrinsic, call: &mut Call) -> Type {
        let pointer = self.ty(call.arguments[0]).unqualified();
        let pointee = self.types().pointee(pointer).unwrap_or(Type::ERROR);
        let space = match intrinsic {
            Intrinsic::ToGlobal => Space::Global,
            Intrinsic::ToLocal => Space::Local,
            Intrinsic::ToPrivate => Space::Private,
            _ => return pointer,
        };
        let generic = self.unit.types.pointer(pointee.in_space(Space::Generic));
        call.arguments[0] = self.coerce(call.arguments[0], generic, Purpose::Argument(call.name.symbol, 0));
        self.unit.types.pointer(pointee.in_space(space))
    }
}

pub fn requirement(intrinsic: Intrinsic) -> Requirement {
    use Intrinsic::*;
    match intrinsic {
        Unreachable | Trap | Memcpy | Memset => Requirement::NONE,
        Printf => Requirement::since(Version::V1_2),
        ToGlobal | ToLocal | ToPrivate => Requirement::GENERIC_SPACE,
        EnqueueKernel | GetKernelWorkGroupSize | GetKernelPreferredWorkGroupSizeMultiple => Requirement::BLOCKS,
        GetKernelSubGroupCountForNdrange | GetKernelMaxSubGroupSizeForNdrange => {
            Requirement::BLOCKS.and(Requirement::SUB_GROUPS)
        }
        SubGroupReserveReadPipe | SubGroupReserveWritePipe | SubGroupCommitReadPipe | SubGroupCommitWritePipe => {
            Requirement::PIPES.and(Requirement::SUB_GROUPS)
        }
        _ => Requirement::PIPES,
    }
}
