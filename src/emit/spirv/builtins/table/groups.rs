//! The instructions for collective functions.

use spirv::Capability::{self, *};
use spirv::{GroupOperation, Op, Scope};

use super::Mapping;
use crate::emit::spirv::builtins::groups::{Convention, Group};
use crate::ir::builtin::{Collective, Combiner, ReductionKind};

pub fn plain_group(scope: Scope, op: Op, capability: Capability) -> Mapping {
    Mapping::Group(Group { scope, ops: [op; 3], capability, operation: None, convention: Convention::Plain })
}

pub fn collective(scope: Scope, function: Collective) -> Mapping {
    use Collective::*;
    use GroupOperation::{ExclusiveScan, InclusiveScan, Reduce};
    let count =
        |operation| (Op::GroupNonUniformBallotBitCount, GroupNonUniformBallot, Some(operation), Convention::Plain);
    let ballot = |op, convention| (op, GroupNonUniformBallot, None, convention);
    let vote = |op, convention| (op, GroupNonUniformVote, None, convention);
    let (op, capability, operation, convention) = match function {
        All => (Op::GroupAll, Groups, None, Convention::Logical),
        Any => (Op::GroupAny, Groups, None, Convention::Logical),
        Broadcast => (Op::GroupBroadcast, Groups, None, Convention::Broadcast),
        Elect => (Op::GroupNonUniformElect, GroupNonUniform, None, Convention::Test),
        NonUniformAll => vote(Op::GroupNonUniformAll, Convention::Logical),
        NonUniformAny => vote(Op::GroupNonUniformAny, Convention::Logical),
        NonUniformAllEqual => vote(Op::GroupNonUniformAllEqual, Convention::Test),
        NonUniformBroadcast => ballot(Op::GroupNonUniformBroadcast, Convention::ConstantId),
        BroadcastFirst => ballot(Op::GroupNonUniformBroadcastFirst, Convention::Plain),
        Ballot => ballot(Op::GroupNonUniformBallot, Convention::Ballot),
        InverseBallot => ballot(Op::GroupNonUniformInverseBallot, Convention::Test),
        BallotBitExtract => ballot(Op::GroupNonUniformBallotBitExtract, Convention::Test),
        BallotFindLsb => ballot(Op::GroupNonUniformBallotFindLSB, Convention::Plain),
        BallotFindMsb => ballot(Op::GroupNonUniformBallotFindMSB, Convention::Plain),
        BallotBitCount => count(Reduce),
        BallotInclusiveScan => count(InclusiveScan),
        BallotExclusiveScan => count(ExclusiveScan),
        Shuffle => (Op::GroupNonUniformShuffle, GroupNonUniformShuffle, None, Convention::Plain),
        ShuffleXor => (Op::GroupNonUniformShuffleXor, GroupNonUniformShuffle, None, Convention::Plain),
        ShuffleUp => (Op::GroupNonUniformShuffleUp, GroupNonUniformShuffleRelative, None, Convention::Plain),
        ShuffleDown => (Op::GroupNonUniformShuffleDown, GroupNonUniformShuffleRelative, None, Convention::Plain),
        Rotate | ClusteredRotate => (Op::GroupNonUniformRotateKHR, GroupNonUniformRotateKHR, None, Convention::Plain),
        IntelShuffle => return Mapping::Core(Op::SubgroupShuffleINTEL, SubgroupShuffleINTEL),
        IntelShuffleXor => return Mapping::Core(Op::SubgroupShuffleXorINTEL, SubgroupShuffleINTEL),
        IntelShuffleUp => return Mapping::Core(Op::SubgroupShuffleUpINTEL, SubgroupShuffleINTEL),
        IntelShuffleDown => return Mapping::Core(Op::SubgroupShuffleDownINTEL, SubgroupShuffleINTEL),
    };
    Mapping::Group(Group { scope, ops: [op; 3], capability, operation, convention })
}

pub fn reduction(scope: Scope, is_uniform: bool, scan: ReductionKind, combiner: Combiner) -> Mapping {
    use Combiner::{Add, Max, Min, Mul};
    use Op::*;
    let operation = match scan {
        ReductionKind::Reduce => GroupOperation::Reduce,
        ReductionKind::ScanInclusive => GroupOperation::InclusiveScan,
        ReductionKind::ScanExclusive => GroupOperation::ExclusiveScan,
        ReductionKind::ClusteredReduce => GroupOperation::ClusteredReduce,
    };
    let (uniform, non_uniform) = match combiner {
        Add => ([GroupIAdd, GroupIAdd, GroupFAdd], [GroupNonUniformIAdd, GroupNonUniformIAdd, GroupNonUniformFAdd]),
        Min => ([GroupSMin, GroupUMin, GroupFMin], [GroupNonUniformSMin, GroupNonUniformUMin, GroupNonUniformFMin]),
        Max => ([GroupSMax, GroupUMax, GroupFMax], [GroupNonUniformSMax, GroupNonUniformUMax, GroupNonUniformFMax]),
        Mul => (
            [GroupIMulKHR, GroupIMulKHR, GroupFMulKHR],
            [GroupNonUniformIMul, GroupNonUniformIMul, GroupNonUniformFMul],
        ),
        Combiner::And => ([GroupBitwiseAndKHR; 3], [GroupNonUniformBitwiseAnd; 3]),
        Combiner::Or => ([GroupBitwiseOrKHR; 3], [GroupNonUniformBitwiseOr; 3]),
        Combiner::Xor => ([GroupBitwiseXorKHR; 3], [GroupNonUniformBitwiseXor; 3]),
        Combiner::LogicalAnd => ([GroupLogicalAndKHR; 3], [GroupNonUniformLogicalAnd; 3]),
        Combiner::LogicalOr => ([GroupLogicalOrKHR; 3], [GroupNonUniformLogicalOr; 3]),
        Combiner::LogicalXor => ([GroupLogicalXorKHR; 3], [GroupNonUniformLogicalXor; 3]),
    };
    let (ops, capability) = match combiner {
        _ if scan == ReductionKind::ClusteredReduce => (non_uniform, GroupNonUniformClustered),
        _ if !is_uniform => (non_uniform, GroupNonUniformArithmetic),
        Add | Min | Max => (uniform, Groups),
        _ => (uniform, GroupUniformArithmeticKHR),
    };
    let is_logical = matches!(combiner, Combiner::LogicalAnd | Combiner::LogicalOr | Combiner::LogicalXor);
    let convention = if is_logical { Convention::Logical } else { Convention::Plain };
    Mapping::Group(Group { scope, ops, capability, operation: Some(operation), convention })
}
