//! A text under construction, with the place in the host's files of each of its bytes.

use std::ops::Range;

use crate::source::{Quoting, Segment};

/// The byte that stands for a placeholder until it is given a name: ASCII's substitute character.
pub const PLACEHOLDER: &[u8] = b"\x1a";

#[derive(Clone, Debug, Default)]
pub struct MappedText {
    pub text: Vec<u8>,
    pub segments: Vec<Segment>,
}

/// What [`MappedText::rewrite`] puts in place of the bytes from the current one up to `end`.
pub struct Replacement {
    end: usize,
    text: Vec<u8>,
    kind: Quoting,
}

impl Replacement {
    /// The value of an escape.
    pub fn decoded(end: usize, text: impl Into<Vec<u8>>) -> Option<Self> {
        Some(Self { end, text: text.into(), kind: Quoting::DECODED })
    }

    /// Text that stands for what the host computes.
    pub fn synthetic(end: usize, text: impl Into<Vec<u8>>) -> Option<Self> {
        Some(Self { end, text: text.into(), kind: Quoting::SYNTHETIC })
    }

    pub fn placeholder(end: usize) -> Option<Self> {
        Self::synthetic(end, PLACEHOLDER)
    }
}

impl MappedText {
    pub fn new(text: &[u8], file: usize, written: Range<usize>, quoting: Quoting) -> Self {
        let mut mapped = Self::default();
        mapped.push(text, file, written, quoting);
        mapped
    }

    /// Appends `text`, which is the value of the bytes `written` of a host file.
    pub fn push(&mut self, text: &[u8], file: usize, written: Range<usize>, quoting: Quoting) {
        if !text.is_empty() {
            self.segments.push(Segment {
                value: self.text.len()..self.text.len() + text.len(),
                file,
                written,
                quoting,
            });
            self.text.extend(text);
        }
    }

    /// Appends text that is written nowhere, such as a line break.
    pub fn push_synthetic(&mut self, text: &[u8]) {
        if let Some(Segment { file, written, .. }) = self.segments.last() {
            self.push(text, *file, written.end..written.end, Quoting::SYNTHETIC);
        }
    }

    pub fn append(&mut self, other: &Self) {
        self.append_part(other, 0..other.text.len());
    }

    pub fn append_part(&mut self, other: &Self, bytes: Range<usize>) {
        for segment in Segment::overlapping(&other.segments, &bytes) {
            let value = segment.value.start.max(bytes.start)..segment.value.end.min(bytes.end);
            self.push(&other.text[value], segment.file, segment.written_part(&bytes), segment.quoting);
        }
    }

    /// The file and the bytes at which `bytes`, which must not be empty, are written.
    pub fn written(&self, bytes: &Range<usize>) -> (usize, Range<usize>) {
        Segment::span(Segment::overlapping(&self.segments, bytes), bytes).unwrap_or_default()
    }

    /// Asks `replace` at each offset that an earlier replacement has not taken.
    pub fn rewrite(&self, mut replace: impl FnMut(&[u8], usize) -> Option<Replacement>) -> Self {
        let (mut result, mut copied, mut at) = (Self::default(), 0, 0);
        while at < self.text.len() {
            let Some(Replacement { end, text, kind }) = replace(&self.text, at) else {
                at += 1;
                continue;
            };
            result.append_part(self, copied..at);
            let quoting = Segment::overlapping(&self.segments, &(at..end))[0].quoting;
            let (file, written) = self.written(&(at..end));
            result.push(&text, file, written, quoting | kind);
            (copied, at) = (end, end);
        }
        result.append_part(self, copied..at);
        result
    }

    pub fn with_quoting(mut self, quoting: Quoting) -> Self {
        self.segments.iter_mut().for_each(|segment| segment.quoting |= quoting);
        self
    }

    /// About how much memory it takes.
    pub fn size(&self) -> usize {
        self.text.len() + size_of_val(self.segments.as_slice())
    }
}
