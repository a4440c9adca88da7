//! `-ferror-limit`: when a compilation stops, and how many of its errors are shown.

/// The error limit of one compilation.
#[derive(Clone, Copy, Debug, Default)]
pub struct ErrorLimit {
    /// `None` for no limit.
    limit: Option<usize>,
    /// External declarations are counted in place of errors, because the preprocessor reads ahead of the checker and
    /// the errors to show are the first in the source.
    failed_declarations: usize,
}

impl ErrorLimit {
    /// 0 means no limit.
    pub fn new(limit: usize) -> Self {
        Self { limit: Some(limit).filter(|&limit| limit > 0), failed_declarations: 0 }
    }

    pub fn lift(&mut self) {
        self.limit = None;
    }

    pub fn count_failed_declaration(&mut self) {
        self.failed_declarations += 1;
    }

    /// Whether there are certainly more errors than will be shown.
    pub fn is_exceeded(&self) -> bool {
        self.limit.is_some_and(|limit| self.failed_declarations > limit)
    }

    pub fn get(&self) -> Option<usize> {
        self.limit
    }

    /// Cuts `list` at the first error beyond the limit, and returns the rest.
    pub fn split_off<T>(&self, list: &mut Vec<T>, is_error: impl Fn(&T) -> bool) -> Vec<T> {
        let mut errors = (0..list.len()).filter(|&index| is_error(&list[index]));
        let first_beyond = self.limit.and_then(|limit| errors.nth(limit));
        first_beyond.map_or(Vec::new(), |index| list.split_off(index))
    }
}
