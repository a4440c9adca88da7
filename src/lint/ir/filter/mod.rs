//! Cheap tests on the typed tree that spare most functions the lowering. None of them reports anything.

mod elements;
mod prologue;
mod subscripts;
mod variables;

pub use elements::may_share_elements;
pub use prologue::prologue_length;
pub use subscripts::may_leave_arrays;
pub use variables::may_read_uninitialized;
