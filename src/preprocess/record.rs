//! The preprocessing record: the definitions, macro uses and includes that an editor needs.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::base::{ChunkedList, Symbol};
use crate::source::Span;

/// Kept only after [`keep_record`](super::Preprocessor::keep_record). Each list is in reading order.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// A predefined macro is listed from its first use.
    pub definitions: ChunkedList<MacroDefinition>,
    pub uses: ChunkedList<MacroUse>,
    pub includes: Vec<Include>,
    /// The spellings of the tokens that `#` or `##` has been applied to.
    pub operands: FxHashSet<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MacroDefinition {
    pub name: Symbol,
    pub name_span: Span,
    /// From the name to the end of the body.
    pub span: Span,
    pub is_function: bool,
}

/// A macro's name where it is expanded, tested or undefined. It may lie in the expansion of another macro.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MacroUse {
    pub span: Span,
    /// The `name_span` of the definition that is in effect.
    pub definition: Span,
}

/// An `#include` whose file was found, whether or not it had to be read again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Include {
    /// The file's name, with its delimiters.
    pub span: Span,
    pub target: Arc<Path>,
}
