//! Source files, and locations in them.
//!
//! A [`SourceLoc`] is an offset into one address space. Each inclusion of a file takes a range of the lower half. Each
//! macro expansion takes a range of the upper half as long as the macro's body, so a token from a body has both a
//! spelling location and an expansion location. A token from a macro argument keeps its own location.

mod encoding;
mod files;
mod lines;
mod map;
mod origin;

pub use encoding::{is_wide, lookalike, lookalike_advice, without_bom};
pub use files::{EmbeddedHeader, FileKind, FileProvider, MemoryFiles, Metadata, Text, is_file, without_dots};
pub use map::{File, FileId, FileRange, SUPPRESSION_MARK, SourceMap, count_line_breaks, later_line_starts};
pub use origin::{Embedding, HostComment, HostFile, Origin, Quoting, Segment};

/// A source location: a position in a file or in a macro expansion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceLoc(pub u32);

impl SourceLoc {
    const FIRST_EXPANDED: u32 = 1 << 31;

    /// Whether the token here came from a macro's body.
    #[inline]
    pub fn is_expanded(self) -> bool {
        self.0 >= Self::FIRST_EXPANDED
    }

    /// The location `bytes` further on.
    #[inline]
    pub fn offset(self, bytes: usize) -> Self {
        Self(self.0 + bytes as u32)
    }

    /// The span of the `len` bytes that start here.
    #[inline]
    pub fn spanning(self, len: usize) -> Span {
        Span { start: self, end: self.offset(len) }
    }

    /// The span of `bytes` of the text that starts here.
    pub fn span_of(self, bytes: std::ops::Range<usize>) -> Span {
        Self(self.0 + bytes.start as u32).spanning(bytes.len())
    }
}

/// From the start of one token to the end of another. The two may lie in different files or expansions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: SourceLoc,
    pub end: SourceLoc,
}

impl Span {
    /// The span of something that is in no file, such as an option or a built-in.
    pub const NONE: Self = Self { start: SourceLoc(0), end: SourceLoc(0) };

    #[inline]
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    /// The closing bracket of a span that ends with one.
    pub fn last_byte(self) -> Span {
        Span { start: SourceLoc(self.end.0.saturating_sub(1)), end: self.end }
    }

    /// The empty span before the first token.
    pub fn before(self) -> Span {
        self.start.spanning(0)
    }

    /// The empty span after the last token.
    pub fn after(self) -> Span {
        self.end.spanning(0)
    }
}

/// The lengths of the longest prefix that two texts share, and of the longest suffix that the rest of them share.
pub fn common_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    /// Comparing whole blocks is many times as fast as comparing bytes.
    const BLOCK: usize = 256;
    let is_same = |(a, b): &(&[u8], &[u8])| a == b;
    let blocks = old.chunks_exact(BLOCK).zip(new.chunks_exact(BLOCK)).take_while(is_same).count() * BLOCK;
    let prefix = blocks + old[blocks..].chunks(1).zip(new[blocks..].chunks(1)).take_while(is_same).count();
    let (old, new) = (&old[prefix..], &new[prefix..]);
    let blocks = old.rchunks_exact(BLOCK).zip(new.rchunks_exact(BLOCK)).take_while(is_same).count() * BLOCK;
    let rest = old.rchunks(1).skip(blocks).zip(new.rchunks(1).skip(blocks));
    (prefix, blocks + rest.take_while(is_same).count())
}
