//! The columns that `headers/` would have for the built-ins that it cannot describe.

use super::Intrinsic::{self, *};
use crate::ir::builtin::Scope::{SubGroup, WorkGroup};
use crate::ir::builtin::{Attributes, Enqueue, Operation, Pipe};

impl Intrinsic {
    /// The `__builtin_*` functions become instructions or LLVM intrinsics, and count as a vendor's here.
    pub fn operation(self) -> Operation {
        match self {
            Printf => Operation::Printf,
            ToGlobal => Operation::ToGlobal,
            ToLocal => Operation::ToLocal,
            ToPrivate => Operation::ToPrivate,
            ReadPipe => Operation::Pipe(Pipe::Read),
            WritePipe => Operation::Pipe(Pipe::Write),
            ReserveReadPipe => Operation::Pipe(Pipe::ReserveRead(None)),
            ReserveWritePipe => Operation::Pipe(Pipe::ReserveWrite(None)),
            CommitReadPipe => Operation::Pipe(Pipe::CommitRead(None)),
            CommitWritePipe => Operation::Pipe(Pipe::CommitWrite(None)),
            WorkGroupReserveReadPipe => Operation::Pipe(Pipe::ReserveRead(Some(WorkGroup))),
            WorkGroupReserveWritePipe => Operation::Pipe(Pipe::ReserveWrite(Some(WorkGroup))),
            WorkGroupCommitReadPipe => Operation::Pipe(Pipe::CommitRead(Some(WorkGroup))),
            WorkGroupCommitWritePipe => Operation::Pipe(Pipe::CommitWrite(Some(WorkGroup))),
            SubGroupReserveReadPipe => Operation::Pipe(Pipe::ReserveRead(Some(SubGroup))),
            SubGroupReserveWritePipe => Operation::Pipe(Pipe::ReserveWrite(Some(SubGroup))),
            SubGroupCommitReadPipe => Operation::Pipe(Pipe::CommitRead(Some(SubGroup))),
            SubGroupCommitWritePipe => Operation::Pipe(Pipe::CommitWrite(Some(SubGroup))),
            GetPipeNumPackets => Operation::Pipe(Pipe::NumPackets),
            GetPipeMaxPackets => Operation::Pipe(Pipe::MaxPackets),
            EnqueueKernel => Operation::Enqueue(Enqueue::Kernel),
            GetKernelWorkGroupSize => Operation::Enqueue(Enqueue::KernelWorkGroupSize),
            GetKernelPreferredWorkGroupSizeMultiple => {
                Operation::Enqueue(Enqueue::KernelPreferredWorkGroupSizeMultiple)
            }
            GetKernelSubGroupCountForNdrange => Operation::Enqueue(Enqueue::KernelSubGroupCount),
            GetKernelMaxSubGroupSizeForNdrange => Operation::Enqueue(Enqueue::KernelMaxSubGroupSize),
            Unreachable | Trap | Memcpy | Memset => Operation::Vendor,
        }
    }

    pub fn attributes(self) -> Attributes {
        use Pipe::{CommitRead, CommitWrite, Read, ReserveRead, ReserveWrite, Write};
        let Operation::Pipe(function) = self.operation() else { return Attributes::empty() };
        match function {
            ReserveRead(Some(scope))
            | ReserveWrite(Some(scope))
            | CommitRead(Some(scope))
            | CommitWrite(Some(scope)) => {
                if scope == WorkGroup {
                    Attributes::WORK_GROUP
                } else {
                    Attributes::SUB_GROUP
                }
            }
            Read | Write | ReserveRead(None) | ReserveWrite(None) => Attributes::VARYING,
            _ => Attributes::empty(),
        }
    }
}
