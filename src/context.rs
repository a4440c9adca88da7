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
