//! LLVM 3.2 bitcode, which is what SPIR is and what every later LLVM still reads.
//!
//! There are three layers: `stream` packs bits, `records` names LLVM's blocks and records, and `module` says which
//! of them make up a module, with the help of `attributes`, `body` and `numbering`. Records refer to types, values
//! and metadata by position, so a first pass numbers those and a second one writes.

mod attributes;
mod body;
mod module;
mod numbering;
mod records;
mod stream;

pub use module::write;
