constant int octal = 08; //~ E0103
constant int suffix = 1f; //~ E0103
constant float exponent = 0x1p; //~ E0103
constant int empty = ''; //~ E0103
// Unlike clang: there is no 128-bit integer type.
constant ulong large = 0x10000000000000000; //~ E0103
