//! The built-in functions that no list of overloads can describe: `printf` (OpenCL C 6.15.14), the address space
//! functions (6.15.10), pipes (6.15.18) and enqueuing kernels (6.15.19).

use super::ConversionContext;
use super::call::Call;
use crate::hir::{ExprId, ExprKind, Intrinsic};
use crate::sema::{Sema, rules};
use crate::source::Span;
use crate::target::{Requirement, Version};
use crate::types::{Access, Kind, Opaque, Qualifiers, Scalar, Space, Type};

/// What one parameter accepts.
#[derive(Clone, Copy)]
enum Parameter {
    /// Anything that converts to this type as if by assignment.
    Value(Type),
    /// An integer, which is converted to this type.
    Integer(Type),
    /// A pipe with this access qualifier, or with any.
    Pipe(Option<Access>),
    /// A pointer to the packet type of the pipe in the first argument.
    Packet,
    AnyPointer,
    NdRange,
    /// A pointer to `clk_event_t`, or a null pointer constant.
    Events,
    /// A block whose parameters are all `local void *`.
    Block,
}

const RESERVE_ID: Type = Type::opaque(Opaque::ReserveId);

impl Sema<'_> {
    pub(super) fn call_intrinsic(&mut self, intrinsic: Intrinsic, mut call: Call) -> ExprId {
        let name = call.name;
        if !self.require(requirement(intrinsic), name.span, |sema| sema.quote(name.symbol))
            || call.arguments.iter().any(|&argument| self.ty(argument).is_error())
        {
            return self.error_expr(call.span);
        }
        let (parameters, result) = self.intrinsic_signature(intrinsic, &call);
        let (expected, given) = (parameters.len(), call.arguments.len());
        if intrinsic == Intrinsic::EnqueueKernel && expected != given {
            let message = format!(
                "wrong number of arguments in a call to `enqueue_kernel`: this form takes {expected}, not {given}"
            );
            self.report(&rules::ARGUMENT_COUNT, name.span, message).note(
                "it takes a queue, flags, an `ndrange_t`, optionally three arguments for events, a block, \
                 and a size for each parameter of the block",
            );
            return self.error_expr(call.span);
        }
        if !self.require_argument_count(&call, expected, intrinsic == Intrinsic::Printf, Span::NONE) {
            return self.error_expr(call.span);
        }
        for index in 0..given {
            call.arguments[index] = match parameters.get(index) {
                Some(&parameter) => self.intrinsic_argument(parameter, &call, index),
                None => self.default_argument_promotion(call.arguments[index]),
            };
            if self.ty(call.arguments[index]).is_error() {
                return self.error_expr(call.span);
            }
        }
        let result = result.unwrap_or_else(|| self.pointer_result(intrinsic, &mut call));
        let arguments = self.frame.body.expr_lists.add(call.arguments);
        self.add_expr(ExprKind::Intrinsic(intrinsic, arguments), result, call.span)
    }

    /// The parameters of the form that `call` uses, and the return type unless it depends on the first argument.
    fn intrinsic_signature(&mut self, intrinsic: Intrinsic, call: &Call) -> (Vec<Parameter>, Option<Type>) {
        use Intrinsic::*;
        use Parameter::{AnyPointer, Block, Integer, NdRange, Packet, Pipe, Value};
        let (pipe, uint, size) = (Pipe(pipe_access(intrinsic)), Integer(Type::UINT), Value(Type::SIZE));
        let (parameters, result) = match intrinsic {
            Printf => {
                let format = self.unit.types.pointer(Type::CHAR.with(Qualifiers::CONST).in_space(Space::Constant));
                (vec![Value(format)], Type::INT)
            }
            ToGlobal | ToLocal | ToPrivate => return (vec![AnyPointer], None),
            Memcpy => return (vec![AnyPointer, AnyPointer, size], None),
            Memset => return (vec![AnyPointer, Value(Type::scalar(Scalar::UChar)), size], None),
            Unreachable | Trap => (vec![], Type::VOID),
            ReadPipe | WritePipe if call.arguments.len() <= 3 => (vec![pipe, Packet], Type::INT),
            ReadPipe | WritePipe => (vec![pipe, Value(RESERVE_ID), uint, Packet], Type::INT),
            ReserveReadPipe
            | ReserveWritePipe
            | WorkGroupReserveReadPipe
            | WorkGroupReserveWritePipe
            | SubGroupReserveReadPipe
            | SubGroupReserveWritePipe => (vec![pipe, uint], RESERVE_ID),
            CommitReadPipe
            | CommitWritePipe
            | WorkGroupCommitReadPipe
            | WorkGroupCommitWritePipe
            | SubGroupCommitReadPipe
            | SubGroupCommitWritePipe => (vec![pipe, Value(RESERVE_ID)], Type::VOID),
            GetPipeNumPackets | GetPipeMaxPackets => (vec![pipe], Type::UINT),
            GetKernelWorkGroupSize | GetKernelPreferredWorkGroupSizeMultiple => (vec![Block], Type::UINT),
            GetKernelSubGroupCountForNdrange | GetKernelMaxSubGroupSizeForNdrange => (vec![NdRange, Block], Type::UINT),
            EnqueueKernel => (self.enqueue_kernel_parameters(call), Type::INT),
        };
        (parameters, Some(result))
    }

    /// OpenCL C 6.15.19.1. The position of the block tells the form with events from the one without.
    fn enqueue_kernel_parameters(&self, call: &Call) -> Vec<Parameter> {
        use Parameter::{Block, Events, Integer, NdRange, Value};
        let block_arity = |index: usize| match self.kind(self.ty(*call.arguments.get(index)?)) {
            Kind::Block(signature) => Some(self.types().signature(signature).parameters.len()),
            _ => None,
        };
        let mut parameters = vec![Value(Type::opaque(Opaque::Queue)), Integer(Type::INT), NdRange];
        if block_arity(parameters.len()).is_none() && call.arguments.len() > parameters.len() + 1 {
            parameters.extend([Integer(Type::UINT), Events, Events]);
        }
        let local_sizes = block_arity(parameters.len()).unwrap_or(0);
        parameters.push(Block);
        parameters.extend(std::iter::repeat_n(Integer(Type::SIZE), local_sizes));
        parameters
    }

    /// Checks and converts one argument.
    fn intrinsic_argument(&mut self, parameter: Parameter, call: &Call, index: usize) -> ExprId {
        let argument = call.arguments[index];
        let ty = self.ty(argument);
        let points_to =
            |sema: &Self, to| sema.types().pointee(ty).is_some_and(|pointee| sema.types().same(pointee, to));
        let expected = match (parameter, self.kind(ty)) {
            (Parameter::Value(to), _) => {
                return self.assignment_conversion(argument, to, ConversionContext::Argument(call.name.symbol, index));
            }
            (Parameter::Integer(to), _) if self.types().is_integer(ty) => return self.convert_arithmetic(argument, to),
            (Parameter::Integer(_), _) => "an integer".to_owned(),
            (Parameter::Pipe(needed), Kind::Pipe(_, access)) if needed.is_none_or(|it| it == access) => {
                return argument;
            }
            (Parameter::Pipe(Some(access)), _) => format!("a `{access}` pipe"),
            (Parameter::Pipe(None), _) => "a pipe".to_owned(),
            (Parameter::Packet, _) => match self.kind(self.ty(call.arguments[0])) {
                Kind::Pipe(packet, _) if !points_to(self, packet) => format!("a pointer to {}", self.show(packet)),
                _ => return argument,
            },
            (Parameter::AnyPointer, Kind::Pointer(_)) => return argument,
            (Parameter::AnyPointer, _) => "a pointer".to_owned(),
            (Parameter::NdRange, Kind::Record(id))
                if self.types().records[id].name.is_some_and(|name| &self.names[name] == "ndrange_t") =>
            {
                return argument;
            }
            (Parameter::NdRange, _) => "an `ndrange_t`".to_owned(),
            (Parameter::Events, _) => {
                let event = Type::opaque(Opaque::DeviceEvent);
                let events = self.unit.types.pointer(event.in_space(Space::Generic));
                if self.is_null_pointer_constant(argument) {
                    return self.add_null(argument, events);
                } else if points_to(self, event) {
                    return self.convert_pointer(argument, events);
                }
                "a pointer to `clk_event_t`, or `NULL`".to_owned()
            }
            (Parameter::Block, Kind::Block(signature))
                if self.types().signature(signature).parameters.iter().all(|&ty| self.is_local_void_pointer(ty)) =>
            {
                return if self.block_function(argument).is_some() { argument } else { self.error_expr(call.span) };
            }
            (Parameter::Block, _) => "a block whose parameters are all `local void *`".to_owned(),
        };
        let (name, given) = (self.quote(call.name.symbol), self.show_type_of(argument));
        let message = format!("argument {} of {name} must be {expected}, not {given}", index + 1);
        self.reject(&rules::TYPE_MISMATCH, self.span(argument), message)
    }

    fn is_local_void_pointer(&self, ty: Type) -> bool {
        self.types().pointee(ty).is_some_and(|to| self.types().is_void(to) && to.space() == Some(Space::Local))
    }

    /// The type of the first argument, moved to another address space by `to_global` and the like. Those take it as a
    /// generic pointer.
    fn pointer_result(&mut self, intrinsic: Intrinsic, call: &mut Call) -> Type {
        let pointer = self.ty(call.arguments[0]).unqualified();
        let space = match intrinsic {
            Intrinsic::ToGlobal => Space::Global,
            Intrinsic::ToLocal => Space::Local,
            Intrinsic::ToPrivate => Space::Private,
            _ => return pointer,
        };
        let pointee = self.types().pointee(pointer).unwrap_or(Type::ERROR);
        let generic = self.unit.types.pointer(pointee.in_space(Space::Generic));
        let context = ConversionContext::Argument(call.name.symbol, 0);
        call.arguments[0] = self.assignment_conversion(call.arguments[0], generic, context);
        self.unit.types.pointer(pointee.in_space(space))
    }
}

/// The access qualifier that a pipe function requires of its pipe.
fn pipe_access(intrinsic: Intrinsic) -> Option<Access> {
    use crate::ir::builtin::{Operation, Pipe};
    match intrinsic.operation() {
        Operation::Pipe(Pipe::Read | Pipe::ReserveRead(_) | Pipe::CommitRead(_)) => Some(Access::ReadOnly),
        Operation::Pipe(Pipe::Write | Pipe::ReserveWrite(_) | Pipe::CommitWrite(_)) => Some(Access::WriteOnly),
        _ => None,
    }
}

/// The version and features that an intrinsic requires.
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
