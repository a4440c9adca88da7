//! The preprocessor's limits. Each lies far above real use; past one, it stops with an error.

/// Bytes in one file.
pub const FILE_SIZE: usize = 256 << 20;
/// Bytes in all files, each counted as often as it is read.
pub const SOURCE_SIZE: usize = 512 << 20;
/// Nesting of includes.
pub const INCLUDE_DEPTH: usize = 200;
/// Inclusions in all.
pub const INCLUSIONS: usize = 200_000;
/// Nesting of macro invocations within arguments, and of operators in an `#if`.
pub const NESTING: usize = 1024;
/// Parameters of one macro.
pub const PARAMETERS: usize = u16::MAX as usize;
/// Tokens that one macro invocation processes, with all the macros that it invokes.
pub const TOKENS_PER_INVOCATION: usize = 1 << 24;
/// Tokens that all macro invocations process together.
pub const EXPANDED_TOKENS: usize = 1 << 26;
/// A token of more bytes than this counts once more for every [`BYTES_PER_TOKEN`].
pub(super) const LONG_TOKEN: usize = 128;
pub(super) const BYTES_PER_TOKEN: usize = 8;
/// Bytes that `-E` writes.
pub const PRINTED_SIZE: usize = 512 << 20;
/// The cost of recording one expansion, in tokens.
pub(super) const EXPANSION_COST: usize = 4;
/// The cost of a diagnostic or a change of warning levels, in tokens, since a macro can repeat those too.
pub(super) const DIAGNOSTIC_COST: usize = 256;
/// Stray characters. A file with more is not source text.
pub const STRAY_CHARACTERS: usize = 1000;
