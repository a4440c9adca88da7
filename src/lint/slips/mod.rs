//! Expressions that do not do what they seem to.

pub mod bounds;
pub mod comma;
pub mod escape;
pub mod format;
pub mod mask;
pub mod promotion;
pub mod shift;
pub mod sometimes_uninitialized;
pub mod uninitialized;
