#inclde "a.h" //~ E0110
#import "a.h" //~ E0110

// Accepted: the null directive, a line marker, `#ident`, and anything in a skipped group.
#
#ident "version 1"
#if 0
#import "a.h"
#endif
# 20 "other.cl"
