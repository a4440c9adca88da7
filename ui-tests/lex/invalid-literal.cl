#if 08 //~ E0103
#elif 1f //~ E0103
#elif 18446744073709551616 //~ E0103
#elif '\x100' //~ E0103
#endif
constant float no_exponent = 0x1.8; //~ E0103
constant float empty_exponent = 1e+; //~ E0103
constant float bad_suffix = 1.0q; //~ E0103
constant char empty = ''; //~ E0103

// Accepted.
constant ulong largest = 18446744073709551615UL, octal = 017, binary = 0b101;
constant float decimal = 09.5f, hexadecimal = 0x1.8p1f;
constant char byte = '\xff';
