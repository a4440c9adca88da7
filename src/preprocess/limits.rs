//! How much the preprocessor takes on. Each limit lies far above real use; past one, it stops with an error.

/// Bytes in one file.
pub const FILE_SIZE: usize = 256 << 20;
/// Bytes in all files, each counted as often as it is read.
pub const SOURCE_SIZE: usize = 512 << 20;
/// Files open inside one another.
pub const INCLUDE_DEPTH: usize = 200;
/// Times that a file is entered.
pub const INCLUSIONS: usize = 200_000;
/// Macro calls inside the arguments of other calls, and operators inside one another in an `#if`.
pub const NESTING: usize = 1024;
/// Parameters of one macro.
pub const PARAMETERS: usize = u16::MAX as usize;
/// Tokens that one use of a macro handles, with all the macros that it calls.
pub const TOKENS_PER_USE: usize = 1 << 24;
/// Tokens that all uses of macros handle together.
pub const EXPANDED_TOKENS: usize = 1 << 26;
/// A token of more bytes than this counts once more for every [`BYTES_PER_TOKEN`].
pub(super) const LONG_TOKEN: usize = 128;
pub(super) const BYTES_PER_TOKEN: usize = 8;
/// Bytes that `-E` writes.
pub const PRINTED_SIZE: usize = 512 << 20;
/// What the record of one expansion counts for, in tokens.
pub(super) const EXPANSION_COST: usize = 4;
/// What a diagnostic or a change of warning levels counts for, since a macro can repeat it too.
pub(super) const DIAGNOSTIC_COST: usize = 256;
/// Characters that are no token. A file with more is not source text.
pub const STRAY_CHARACTERS: usize = 1000;
