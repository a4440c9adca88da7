//! The state that all stages of one compilation share.

use crate::base::Interner;
use crate::diagnostic::Diagnostics;
use crate::source::SourceMap;

/// Stages borrow this for each call and never hold it, so that a compilation can be cloned between two declarations.
#[derive(Clone, Debug, Default)]
pub struct Context {
    pub names: Interner,
    pub sources: SourceMap,
    pub diagnostics: Diagnostics,
    /// An upper bound on the depth of the trees parsed so far, for [`with_room`](crate::base::stack::with_room).
    pub max_nesting: usize,
}

impl Context {
    /// A copy for another thread, with no diagnostics yet.
    pub fn fork(&self) -> Self {
        let Self { names, sources, diagnostics, max_nesting } = self;
        Self {
            names: names.clone(),
            sources: sources.clone(),
            diagnostics: diagnostics.fork(),
            max_nesting: *max_nesting,
        }
    }
}
