constant ulong most = 18446744073709551615; //~ W0402
constant ulong least = 9223372036854775808L; //~ W0402

// Accepted.
constant ulong fine[] = {9223372036854775807, 18446744073709551615U, 0xffffffffffffffff};
