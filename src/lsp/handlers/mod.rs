//! The handlers of requests. Each converts between the protocol's types and a query of `ide`.

mod actions;
mod calls;
mod completion;
mod config;
mod edits;
mod hover;
mod navigation;
mod rename;
mod selection;
mod structure;
mod tokens;

pub use selection::commands;
pub use tokens::{TOKEN_MODIFIERS, TOKEN_TYPES};
