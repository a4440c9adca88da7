#error N must be defined
//~^ E0118
#pragma GCC error "unsupported" //~ E0118

// Accepted: in a skipped group.
#ifndef CHAR_BIT
#error not reached
#endif
