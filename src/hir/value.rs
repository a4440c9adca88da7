//! Values that are known at compile time.

use super::{FunctionId, GlobalId, StringId};

/// A constant. Its type is known from where it stands.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// An integer, extended to 64 bits as its type asks; a sampler; or a pointer made from an integer.
    Int(u64),
    /// Already rounded to its type.
    Float(f64),
    /// The null pointer.
    Null,
    Address(Address),
    /// Every lane of a vector.
    Vector(Box<[Value]>),
    /// Elements or members by rising index; the others are zero. A union has one at most.
    Aggregate(Box<[(u32, Value)]>),
    /// A block that captures nothing.
    Block(FunctionId),
}

/// A place inside an object that lives as long as the program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Address {
    pub base: Base,
    /// In bytes.
    pub offset: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Base {
    Global(GlobalId),
    String(StringId),
}
