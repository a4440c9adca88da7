//! Finds bytes in a source, many at a time.
//!
//! On x86-64, `memchr`'s own functions first ask the processor what it can do. In a virtual machine that takes longer
//! than lexing a small file, so these use SSE2, which is always there.

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub use memchr::{memchr2, memrchr2};
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub use sse2::{memchr2, memrchr2};

/// The offset of each byte that is `one` or `other`.
#[inline]
pub fn memchr2_iter(one: u8, other: u8, text: &[u8]) -> impl Iterator<Item = usize> {
    let mut from = 0;
    std::iter::from_fn(move || {
        from += memchr2(one, other, &text[from..])? + 1;
        Some(from - 1)
    })
}

/// The offset of each `byte`.
#[inline]
pub fn memchr_iter(byte: u8, text: &[u8]) -> impl Iterator<Item = usize> {
    memchr2_iter(byte, byte, text)
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod sse2 {
    use memchr::arch::x86_64::sse2::memchr::Two;

    #[inline]
    fn either(one: u8, other: u8) -> Two {
        Two::new(one, other).expect("the target has SSE2")
    }

    /// The offset of the first byte that is `one` or `other`.
    #[inline]
    pub fn memchr2(one: u8, other: u8, text: &[u8]) -> Option<usize> {
        either(one, other).find(text)
    }

    /// The offset of the last.
    #[inline]
    pub fn memrchr2(one: u8, other: u8, text: &[u8]) -> Option<usize> {
        either(one, other).rfind(text)
    }
}
