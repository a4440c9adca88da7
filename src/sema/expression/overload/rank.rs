//! Ranks the conversions that a candidate needs, and finds the best viable candidate.
//!
//! The ranks are clang's, which extend those of C++17 [over.ics.rank] to the conversions of C99 6.3 and OpenCL C 6.4.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::hir::FunctionId;
use crate::target::Requirement;
use crate::types::{Kind, Opaque, PointerConversion, Scalar, Type, Types};

/// All that resolution needs to know of an argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Argument {
    /// Canonical and unqualified.
    pub ty: Type,
    pub is_null_pointer_constant: bool,
}

/// How well an argument converts to a parameter, from best to worst. A number counts the qualifiers that the pointee
/// gains, and the conversion to the generic address space as one more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Exact,
    Qualification(u8),
    Promotion,
    Conversion,
    /// To a pointer to `void` or to a compatible type.
    PointerConversion(u8),
    PointerToBool,
    FromVoidPointer(u8),
    Splat,
    /// A pointer conversion that gets a warning.
    IncompatiblePointer,
    NotViable,
}

#[derive(Clone, Copy)]
pub enum Origin {
    /// By its index among the overloads of the built-in function.
    Builtin(usize),
    Declared(FunctionId),
}

/// One function that a call might mean.
#[derive(Clone, Copy)]
pub struct Prototype<'a> {
    pub origin: Origin,
    pub result: Type,
    pub parameters: &'a [Type],
    pub requirement: Requirement,
}

impl Prototype<'_> {
    pub fn matches_exactly(&self, arguments: &[Argument], types: &Types) -> bool {
        self.parameters.iter().map(|&ty| types.canonical_unqualified(ty)).eq(arguments.iter().map(|it| it.ty))
    }
}

/// A prototype with the rank of each argument.
pub struct Candidate<'a> {
    pub prototype: Prototype<'a>,
    pub ranks: SmallVec<[Rank; 6]>,
}

impl<'a> Candidate<'a> {
    pub fn new(prototype: Prototype<'a>, arguments: &[Argument], types: &Types) -> Self {
        let ranks = if prototype.parameters.len() == arguments.len() {
            arguments.iter().zip(prototype.parameters).map(|(&argument, &ty)| rank(argument, ty, types)).collect()
        } else {
            // One more than the arguments, so that this holds for none too.
            smallvec::smallvec![Rank::NotViable; arguments.len() + 1]
        };
        Self { prototype, ranks }
    }

    /// Whether every argument has a better rank than `rank`.
    pub fn is_within(&self, rank: Rank) -> bool {
        self.ranks.iter().all(|&own| own < rank)
    }

    /// No argument has a worse rank and one has a better rank, or this is a declared function that ties with a
    /// built-in. But first, a candidate loses if it needs an incompatible pointer conversion where the other does not.
    fn is_better_than(&self, other: &Self) -> bool {
        let pairs = || self.ranks.iter().zip(&other.ranks);
        let is_incompatible = |rank: &Rank| *rank == Rank::IncompatiblePointer;
        if pairs().any(|(own, other)| is_incompatible(own) && !is_incompatible(other)) {
            return false;
        }
        if pairs().any(|(own, other)| is_incompatible(other) && !is_incompatible(own)) {
            return true;
        }
        let mut orders = pairs().map(|(own, other)| own.cmp(other));
        let wins_ties =
            matches!((self.prototype.origin, other.prototype.origin), (Origin::Declared(_), Origin::Builtin(_)));
        !orders.clone().any(Ordering::is_gt) && (wins_ties || orders.any(Ordering::is_lt))
    }
}

/// The viable candidate that is better than all the others, if there is one.
pub fn best_viable<'a>(
    prototypes: impl Iterator<Item = Prototype<'a>>,
    arguments: &[Argument],
    types: &Types,
) -> Option<Candidate<'a>> {
    let candidates = prototypes.map(|prototype| Candidate::new(prototype, arguments, types));
    let mut viable: Vec<_> = candidates.filter(|candidate| candidate.is_within(Rank::NotViable)).collect();
    let best =
        (0..viable.len()).reduce(|best, next| if viable[next].is_better_than(&viable[best]) { next } else { best })?;
    let best = viable.swap_remove(best);
    viable.iter().all(|other| best.is_better_than(other)).then_some(best)
}

fn rank(argument: Argument, parameter: Type, types: &Types) -> Rank {
    if types.same(argument.ty, parameter) {
        return Rank::Exact;
    }
    let (scalar, kind) = (types.scalar(argument.ty), types.kind(argument.ty));
    match (scalar, kind, types.kind(parameter)) {
        (Some(from), Kind::Enum(_), Kind::Scalar(to)) if to == from.promoted() => Rank::Promotion,
        (Some(from), Kind::Scalar(_), Kind::Scalar(Scalar::Int)) if from < Scalar::Int => Rank::Promotion,
        (Some(Scalar::Float), _, Kind::Scalar(Scalar::Double)) => Rank::Promotion,
        (Some(_), _, Kind::Scalar(_) | Kind::Enum(_)) => Rank::Conversion,
        (Some(_), _, Kind::Vector(..)) => Rank::Splat,
        (Some(from), _, Kind::Opaque(Opaque::Sampler)) if from.is_integer() => Rank::Conversion,
        (Some(_), _, Kind::Opaque(Opaque::Event)) | (_, _, Kind::Pointer(_) | Kind::Opaque(Opaque::Queue))
            if argument.is_null_pointer_constant =>
        {
            Rank::Conversion
        }
        (_, Kind::Pointer(_), Kind::Scalar(Scalar::Bool)) => Rank::PointerToBool,
        (_, Kind::Pointer(from), Kind::Pointer(to)) => pointer_rank(from, to, types),
        _ => Rank::NotViable,
    }
}

/// `from` and `to` are the pointees.
fn pointer_rank(from: Type, to: Type, types: &Types) -> Rank {
    let gained = (to.qualifiers() - from.qualifiers()).iter().count() as u8 + u8::from(from.space() != to.space());
    match types.pointer_conversion(from, to) {
        PointerConversion::Compatible if types.same(from, to) => Rank::Qualification(gained),
        PointerConversion::Compatible if types.is_void(from) => Rank::FromVoidPointer(gained),
        PointerConversion::Compatible => Rank::PointerConversion(gained),
        PointerConversion::ChangesAddressSpace => Rank::NotViable,
        _ => Rank::IncompatiblePointer,
    }
}
